"""From runs and waivers to diagnoses: what keeps surprising the model, and what explains it most simply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from marshal_core.authoring.drift.attempts import Attempt, Surprise, observe, surprises
from marshal_core.authoring.drift.circumstances import Circumstance, circumstances, predicates_in
from marshal_core.authoring.drift.effects import Effects
from marshal_core.authoring.drift.explanations import Explanation, Symptom
from marshal_core.authoring.drift.relaxing import relaxations
from marshal_core.authoring.drift.requiring import requirements
from marshal_core.authoring.drift.slips import chance, slip_rate
from marshal_core.authoring.drift.witnesses import accounts
from marshal_core.model.formulas import Formula
from marshal_core.model.runs import Run
from marshal_core.simulation.world import World

# Nothing is proposed that slips alone would show more often than this.
MOST_CHANCE = 0.002


class Diagnosis(NamedTuple):
    """`explanations` are ranked, the simplest first. `chance` is that of the symptom, from slips alone."""

    symptom: Symptom
    explanations: Sequence[Explanation]
    chance: float


def diagnose(world: World, runs: Mapping[str, Run]) -> Iterator[Diagnosis]:
    """The surest first. What one explains is not reported again."""
    attempts = observe(world, accounts(world, runs))
    effects, settled = Effects(world, attempts), set[Surprise]()
    for by_chance, symptom in _symptoms(world, attempts):
        if 2 * len(settled.intersection(symptom.surprises)) > len(symptom.surprises):
            continue
        found = list(effects.explanations(symptom))
        if symptom.action:
            found += requirements(symptom) if symptom.need is None else relaxations(symptom, symptom.need)
        found = [e for e in found if len(e.against) < len(e.explained) and _witnesses(e.explained) > 1]
        found.sort(key=lambda explanation: (round(explanation.cost, 6), repr(explanation.drift)))
        if found and (by_chance := min(by_chance, found[0].chance)) <= MOST_CHANCE:
            settled |= found[0].explained
            yield Diagnosis(symptom, found, by_chance)


def _symptoms(world: World, attempts: Sequence[Attempt]) -> list[tuple[float, Symptom]]:
    tried: dict[str, list[Attempt]] = {}
    groups: dict[tuple[str, object], list[Surprise]] = {}
    for attempt in attempts:
        tried.setdefault(attempt.action, []).append(attempt)
        for surprise in surprises(attempt):
            groups.setdefault((attempt.action, _likeness(surprise)), []).append(surprise)

    @cache
    def around(action: str) -> Sequence[Circumstance]:
        return circumstances(world, tried[action])

    steps = Counter(attempt.action for attempt in attempts if attempt.witness.is_run)
    slips = Counter((a.action, _about(a)) for a in attempts if a.witness.is_run and surprises(a))
    symptoms = []
    for (action, _), found in groups.items():
        if _witnesses(found) > 1:
            need = found[0].need
            about = predicates_in(need) if need else set()
            # The same cause may be at work wherever the same predicate is, so those are not taken for slips.
            elsewhere = sum(n for (other, names), n in slips.items() if other != action and not about & names)
            rate = slip_rate(elsewhere, steps.total() - steps[action])
            symptom = Symptom(world, action, need, found, tried[action], rate, partial(around, action))
            symptoms.append((chance(symptom.surprising, symptom.surprising | symptom.usual, rate), symptom))
    return sorted(symptoms, key=lambda pair: (pair[0], pair[1].action, repr(pair[1].need)))


def _likeness(surprise: Surprise) -> Formula | frozenset[str] | None:
    """Verifications and goals name instances, so they are alike if their predicates are."""
    attempt, need = surprise
    return need if attempt.action or need is None else frozenset(predicates_in(need))


def _about(attempt: Attempt) -> frozenset[str]:
    return frozenset[str]().union(*map(predicates_in, attempt.unmet))


def _witnesses(found: Sequence[Surprise] | frozenset[Surprise]) -> int:
    return len({attempt.witness for attempt, _ in found})
