"""Explanations of failures: the action needs something that its precondition does not ask for."""

from __future__ import annotations

import math
from collections.abc import Iterator

from marshal_core.authoring.drift.attempts import Surprise
from marshal_core.authoring.drift.circumstances import Circumstance
from marshal_core.authoring.drift.explanations import Explanation, Symptom
from marshal_core.authoring.drift.slips import chance, surprisal
from marshal_core.model.drift import Drift, DriftKind
from marshal_core.model.formulas import denial

# In nats.
DENIAL = 1.0
USED_UP = 2.0


def requirements(symptom: Symptom) -> Iterator[Explanation]:
    for found in symptom.circumstances():
        for needed, extra in ((found, 0), (found.denial(), DENIAL)):
            covered, against = symptom.surprising & needed.absent, symptom.usual & needed.absent
            if 2 * len(covered) <= len(symptom.surprising) or len(against) >= len(covered):
                continue
            used_up = _is_used_up(symptom, needed)
            if symptom.usual.isdisjoint(needed.present) and not used_up:
                continue
            left = symptom.surprising - covered
            cost = needed.cost + extra - USED_UP * used_up
            cost += surprisal(len(left), len(left) + len(symptom.usual - against), symptom.rate)
            cost += surprisal(len(against), len(against) + len(covered), symptom.rate / 2)
            by_chance = min(
                chance(covered, symptom.surprising | symptom.usual, symptom.rate),
                chance(covered, covered | against, symptom.rate) * 2 * math.exp(needed.cost),
            )
            explained = frozenset(Surprise(attempt, None) for attempt in covered)
            drift = Drift(DriftKind.NEEDED, symptom.action, needed.formula)
            yield Explanation(drift, explained, cost, by_chance, against)


def _is_used_up(symptom: Symptom, needed: Circumstance) -> bool:
    """An action mostly needs what it goes on to undo."""
    outcomes = symptom.world.schema.outcomes[symptom.action]
    undone = (o.atom if o.operator == "delete" else denial(o.atom) for o in outcomes if o.amount is None)
    return needed.formula in undone
