"""Explanations by an earlier step: it does something that the model does not know of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from marshal_core.authoring.drift.attempts import (
    Attempt,
    Effect,
    Observer,
    Surprise,
    can_bring_about,
    surprises,
)
from marshal_core.authoring.drift.explanations import Explanation, Symptom
from marshal_core.authoring.drift.slips import chance, surprisal
from marshal_core.model.drift import Drift, DriftKind
from marshal_core.model.formulas import denial
from marshal_core.simulation.explaining import ground
from marshal_core.simulation.world import World

MOST_TRIED = 6  # for one symptom, since each takes a replay
POSSIBLE_EFFECTS = 200  # roughly how many could have foretold some failures by luck
# In nats.
EFFECT = 3.5
IDLE = 5.0
NO_OTHER_WAY = 5.0
MIRRORED = 3.5
KINDRED = 0.5
EACH_FACT, MOST_FACTS = 0.5, 6
ELSEWHERE = 3.0


class _Trial(NamedTuple):
    explained: frozenset[Surprise]
    against: frozenset[Attempt]
    tried: int
    idle: int


class Effects:
    """Tries an effect by replaying everything as if the model had it."""

    def __init__(self, world: World, attempts: Sequence[Attempt]) -> None:
        self._world, self._attempts = world, attempts
        self._trial = cache(self._try)

    def explanations(self, symptom: Symptom) -> Iterator[Explanation]:
        support = Counter(effect for attempt, need in symptom.surprises for effect in attempt.clues[need])
        likely = [e for e, n in support.items() if 2 * n > len(symptom.surprises) and self._is_new(e)]
        likely.sort(key=lambda effect: (-support[effect], self._prior(effect), repr(effect)))
        for effect in likely[:MOST_TRIED]:
            yield from self._explanation(symptom, effect, self._trial(effect))

    def _explanation(self, symptom: Symptom, effect: Effect, trial: _Trial) -> Iterator[Explanation]:
        here = trial.explained.intersection(symptom.surprises)
        if 2 * len(here) <= len(symptom.surprises):
            return
        facts = {(a.arguments if need is None else ground(need, a.binding)) for a, need in here}
        others = {(attempt.action, need) for attempt, need in trial.explained - here}
        left = len(symptom.surprises) - len(here)
        cost = self._prior(effect) + IDLE * trial.idle / max(trial.tried, 1)
        cost -= EACH_FACT * min(len(facts), MOST_FACTS) + ELSEWHERE * len(others)
        cost += surprisal(left, len(symptom.surprising | symptom.usual), symptom.rate)
        cost += surprisal(len(trial.against), trial.tried, symptom.rate / 2)
        shown = {attempt for attempt, _ in trial.explained}
        actions = {attempt.action for attempt in shown}
        by_chance = min(
            chance({attempt for attempt, _ in here}, symptom.surprising | symptom.usual, symptom.rate),
            chance(shown, (a for a in self._attempts if a.action in actions), symptom.rate),
        )
        if symptom.need is None:
            foretold = (shown | trial.against) - {attempt for attempt in trial.against if attempt.failed}
            by_chance = min(by_chance, POSSIBLE_EFFECTS * chance(shown, foretold, symptom.rate))
        drift = Drift(DriftKind.EFFECT, effect.action, effect.atom if effect.holds else denial(effect.atom))
        yield Explanation(drift, trial.explained, cost, by_chance, trial.against)

    def _try(self, effect: Effect) -> _Trial:
        explained, against, tried, idle = set[Surprise](), set[Attempt](), 0, 0
        for _, group in groupby(self._attempts, lambda attempt: id(attempt.account)):
            attempts = list(group)
            if all(attempt.action != effect.action for attempt in attempts):
                continue
            observer = Observer(self._world, attempts[0].account, effect)
            for before, after in zip(attempts, observer.attempts(), strict=True):
                if before.failed:
                    explained.update(surprises(before) if after.false else ())
                    contradicts = bool(before.false and not after.false)
                else:
                    explained.update(s for s in surprises(before) if s.need not in after.false | after.unsure)
                    contradicts = not after.false <= before.false
                against.update([before] if contradicts else ())
            tried, idle = tried + observer.tried, idle + observer.idle
        return _Trial(frozenset(explained), frozenset(against), tried, idle)

    def _is_new(self, effect: Effect) -> bool:
        """Not what the action is already said to change, either way, nor what it asks for."""
        schema = self._world.schema
        wanted = effect.atom if effect.holds else denial(effect.atom)
        return (
            self._world.ontology.actions[effect.action].duration is None
            and wanted not in schema.needs[effect.action]
            and all(o.atom != effect.atom or o.conditions for o in schema.outcomes[effect.action])
        )

    def _prior(self, effect: Effect) -> float:
        schema, predicate = self._world.schema, effect.atom.predicate
        is_data = predicate not in schema.changed and bool(self._world.rows(predicate, ()))
        no_other_way = not is_data and not can_bring_about(schema, predicate, effect.holds)
        kindred = any(outcome.atom.predicate == predicate for outcome in schema.outcomes[effect.action])
        return EFFECT - NO_OTHER_WAY * no_other_way - MIRRORED * self._is_mirrored(effect) - KINDRED * kindred

    def _is_mirrored(self, effect: Effect) -> bool:
        """Whether the action undoes part of what another does, and this effect would undo more of it."""
        schema = self._world.schema
        undoing = "delete" if effect.holds else "add"
        own = {(o.atom.predicate, o.operator == "add") for o in schema.outcomes[effect.action]}
        if not effect.holds and effect.atom in schema.needs[effect.action]:
            return True  # it uses up what it needs
        return (effect.atom.predicate, not effect.holds) in own or any(
            (o.atom.predicate, o.operator == "delete") in own
            for other, opposite in schema.changers.get(effect.atom.predicate, ())
            if opposite.operator == undoing
            for o in schema.outcomes[other]
        )
