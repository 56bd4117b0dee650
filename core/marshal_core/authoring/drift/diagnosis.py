"""Diagnoses from runs and waivers: what keeps surprising the model, and what explains it most simply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from marshal_core.authoring.drift.attempts import Attempt, Surprise, observe, run_records, surprises
from marshal_core.authoring.drift.hypotheses import MissingEffects, relaxations, requirements
from marshal_core.authoring.drift.symptoms import (
    Circumstance,
    Hypothesis,
    Symptom,
    chance,
    circumstances,
    noise_rate,
    predicates_in,
)
from marshal_core.model.formulas import Formula
from marshal_core.model.runs import Run
from marshal_core.simulation.world import World

# Nothing is proposed that noise alone would show more often than this.
MOST_CHANCE = 0.002


class Diagnosis(NamedTuple):
    """A symptom, its hypotheses with the simplest first, and the chance that it is only noise."""

    symptom: Symptom
    hypotheses: Sequence[Hypothesis]
    chance: float


def diagnose(world: World, runs: Mapping[str, Run]) -> Iterator[Diagnosis]:
    """The diagnoses, the surest first. What one explains is not reported again, nor counted as noise."""
    attempts = observe(world, run_records(world, runs))
    effects, explained = MissingEffects(world, attempts), set[Surprise]()
    background = _Background(attempts)
    for symptom in sorted(_symptoms(world, attempts, background), key=_urgency):
        if 2 * len(explained.intersection(symptom.surprises)) > len(symptom.surprises):
            continue
        symptom.rate = background.rate(symptom.action, symptom.need)
        found = _ranked(symptom, list(effects.hypotheses(symptom)))
        if found and (by_chance := min(_chance(symptom), found[0].chance)) <= MOST_CHANCE:
            background.discount(found[0].explained - explained)
            explained |= found[0].explained
            yield Diagnosis(symptom, found, by_chance)


def _ranked(symptom: Symptom, effects: Sequence[Hypothesis]) -> list[Hypothesis]:
    found = list(effects)
    if symptom.action:
        found += requirements(symptom) if symptom.need is None else relaxations(symptom, symptom.need)
    found = [e for e in found if len(e.against) < len(e.explained) and _sources(e.explained) > 1]
    # A missing effect leaves a hole in its own predicate, such as a rover that is nowhere: no true context.
    holes = set[str]().union(*(predicates_in(e.drift.condition) for e in effects if e.cost < 0))

    def cost(hypothesis: Hypothesis) -> float:
        context = hypothesis.drift.context
        return max(hypothesis.cost, 0) if context and holes & predicates_in(context) else hypothesis.cost

    return sorted((replace(e, cost=cost(e)) for e in found), key=lambda e: (round(e.cost, 6), repr(e.drift)))


class _Background:
    """How often the steps of runs are surprises that nothing explains."""

    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self._steps = Counter(attempt.action for attempt in attempts if attempt.source.is_run)
        self._open = {attempt for attempt in attempts if attempt.source.is_run and surprises(attempt)}
        self._unexplained = Counter((attempt.action, _about(attempt)) for attempt in self._open)

    def discount(self, explained: Iterable[Surprise]) -> None:
        gone = self._open.intersection(attempt for attempt, _ in explained)
        self._open -= gone
        self._unexplained.subtract((attempt.action, _about(attempt)) for attempt in gone)

    def rate(self, action: str, need: Formula | None) -> float:
        """The noise in other actions and about other predicates, where this cause cannot be at work."""
        about = predicates_in(need) if need else set()
        unexplained = sum(
            n for (other, names), n in self._unexplained.items() if other != action and not about & names
        )
        return noise_rate(unexplained, self._steps.total() - self._steps[action])


def _symptoms(world: World, attempts: Sequence[Attempt], background: _Background) -> Iterator[Symptom]:
    tried: dict[str, list[Attempt]] = {}
    groups: dict[tuple[str, object], list[Surprise]] = {}
    for attempt in attempts:
        tried.setdefault(attempt.action, []).append(attempt)
        for surprise in surprises(attempt):
            groups.setdefault((attempt.action, _likeness(surprise)), []).append(surprise)

    @cache
    def around(action: str) -> Sequence[Circumstance]:
        return circumstances(world, tried[action])

    for (action, _), found in groups.items():
        if _sources(found) > 1:
            rate = background.rate(action, need := found[0].need)
            yield Symptom(world, action, need, found, tried[action], rate, partial(around, action))


def _chance(symptom: Symptom) -> float:
    return chance(symptom.surprising, symptom.surprising | symptom.usual, symptom.rate)


def _urgency(symptom: Symptom) -> tuple[float, str, str]:
    return _chance(symptom), symptom.action, repr(symptom.need)


def _likeness(surprise: Surprise) -> Formula | frozenset[str] | None:
    """Verifications and goals name instances, so they are alike if their predicates are."""
    attempt, need = surprise
    return need if attempt.action or need is None else frozenset(predicates_in(need))


def _about(attempt: Attempt) -> frozenset[str]:
    return frozenset[str]().union(*map(predicates_in, attempt.unmet))


def _sources(found: Sequence[Surprise] | frozenset[Surprise]) -> int:
    return len({attempt.source for attempt, _ in found})
