"""Hypotheses that explain a symptom: a need is relaxed, a need is missing, or an effect is missing."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from marshal_core.authoring.drift.attempts import (
    Attempt,
    AttemptReader,
    Surprise,
    SuspectedEffect,
    can_bring_about,
    surprises,
)
from marshal_core.authoring.drift.symptoms import (
    Circumstance,
    ConditionFinder,
    Hypothesis,
    Symptom,
    chance,
    code_length,
    distinct,
    predicates_in,
    revisited,
    surprisal,
)
from marshal_core.authoring.runs.replay import category_test
from marshal_core.model.changes import nearest_shared
from marshal_core.model.drift import Drift, DriftKind
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Compound, Formula, as_test, conjuncts, denial, ground
from marshal_core.simulation.state import TooMuch
from marshal_core.simulation.step_options import solutions
from marshal_core.simulation.world import World

# In nats.
DENIAL = 1.0
INDEPENDENT = 4.0
ENTANGLED = 1.5
EACH_LEFT = 0.7
SURPLUS = 0.25
EACH_CATEGORY = 1.0


def relaxations(symptom: Symptom, need: Formula) -> Iterator[Hypothesis]:
    """The hypotheses that a need is dropped, is waived in a context, or allows a wider category."""
    if (test := category_test(need)) and symptom.surprises[0].attempt.binding.get(test.name):
        yield from _widenings(symptom, need, test)
        return
    if need not in symptom.world.schema.needs[symptom.action]:
        return  # It binds the action's own variables, which its effects could not do without.
    everything = symptom.surprising | symptom.usual | symptom.enforced
    yield _hypothesis(symptom, Drift(DriftKind.DROPPED, symptom.action, need), everything, 0)
    opportunities = _Opportunities(symptom, need)
    for found in symptom.circumstances():
        for context, extra in ((found, 0), (found.denial(), DENIAL)):
            covered = len(symptom.surprising & context.present)
            if 2 * covered > len(symptom.surprising) and context.formula != denial(need):
                yield from _within(symptom, need, context._replace(cost=context.cost + extra), opportunities)


def _within(
    symptom: Symptom, need: Formula, context: Circumstance, opportunities: _Opportunities
) -> Iterator[Hypothesis]:
    """A context earns its place if the need was kept outside it, although it could have been broken there."""
    unmet, met = distinct(symptom.surprising, context.present), distinct(symptom.usual, context.present)
    kept = distinct(symptom.usual, context.absent)
    if not kept and symptom.enforced.isdisjoint(context.absent):
        return
    contrast = code_length(unmet, met + kept) - code_length(unmet, met)
    restraint = -unmet * math.log(opportunities.share(context.formula))
    apart = not symptom.world.schema.is_static(need) and not _are_entangled(symptom, need, context.predicates)
    least, most = sorted((contrast, restraint + INDEPENDENT * apart))
    gain = least + SURPLUS * min(most - least, max(least, 0)) - ENTANGLED * (not apart)
    gain -= EACH_LEFT * (distinct(symptom.surprising) - unmet)
    drift = Drift(DriftKind.WAIVED, symptom.action, need, context.formula)
    found = _hypothesis(symptom, drift, context.present, context.cost - gain)
    if apart:  # A mistake leaves traces, and among entangled facts one of them could pass for a context.
        covered = symptom.surprising & context.present
        within = chance(covered, covered | (symptom.usual & context.present), symptom.rate)
        found = replace(found, chance=min(found.chance, within * 2 * math.exp(context.cost)))
    yield found


def _are_entangled(symptom: Symptom, need: Formula, predicates: Collection[str]) -> bool:
    """Whether they change together, as a held tool and an empty hand do. Then one only restates the other."""
    changers = symptom.world.schema.changers
    theirs, ours = (
        {action for name in names for action, _ in changers.get(name, ())}
        for names in (predicates, predicates_in(need))
    )
    return bool(theirs & ours) or not predicates_in(need).isdisjoint(predicates)


def _widenings(symptom: Symptom, need: Formula, test: Parameter) -> Iterator[Hypothesis]:
    """The narrower, the likelier that just these instances were seen; but each listed category costs."""
    world, ontology = symptom.world, symptom.world.ontology
    users: dict[tuple[str, ...], set[Attempt]] = {}
    for attempt in symptom.surprising:
        users.setdefault(ontology.instances[str(attempt.binding[test.name])], set()).add(attempt)
    repeated = sorted(own for own, found in users.items() if own and len({a.source for a in found}) > 1)
    options = {(), *(_together(symptom, test, own[:1]) for own in repeated)}
    options.add(_together(symptom, test, tuple(own[0] for own in repeated)))
    for own in users:
        options.update((name,) for name in nearest_shared(ontology, (*test.categories, *own[:1])))
        options.update((name,) for name in own if all(name in ontology.supers(c) for c in test.categories))
    for categories in sorted(options - {test.categories}):
        allowed = world.instances(categories)
        scope = frozenset(a for a in symptom.attempts if a.binding[test.name] in allowed)
        seen = {attempt.binding[test.name] for attempt in scope & symptom.surprising}
        let_in = max(len(allowed) - len(world.instances(test.categories)), 1)
        cost = EACH_CATEGORY * (len(categories) or 3) + math.log(let_in) * min(len(seen), 2) / 4
        drift = Drift(DriftKind.WIDER, symptom.action, as_test(Parameter(test.name, categories)))
        if seen:
            yield _hypothesis(symptom, drift, scope, cost)


def _together(symptom: Symptom, test: Parameter, more: tuple[str, ...]) -> tuple[str, ...]:
    names, supers = dict.fromkeys((*test.categories, *more)), symptom.world.ontology.supers
    return tuple(name for name in names if not any(o != name and o in supers(name) for o in names)) or more


def _hypothesis(symptom: Symptom, drift: Drift, scope: frozenset[Attempt], cost: float) -> Hypothesis:
    """`scope` holds the attempts for which the need would be lifted."""
    covered, against = symptom.surprising & scope, symptom.enforced & scope
    left = symptom.surprising - covered
    # One stray argument is no reason to let in a wider category still.
    strays = len({a.source for a in left}) - 1 if drift.kind is DriftKind.WIDER else len(left)
    cost += surprisal(strays, len(left) + len(symptom.usual - scope), symptom.rate)
    cost += surprisal(len(against), len(against) + len(covered), symptom.rate)
    by_chance = chance(covered, symptom.surprising | symptom.usual, symptom.rate)
    explained = frozenset(Surprise(attempt, symptom.need) for attempt in covered)
    return Hypothesis(drift, explained, cost, by_chance, against, symptom.need)


MOST_MOMENTS, MOST_EACH, MOST_TRIES = 60, 6, 4_000


class _Opportunities:
    """A sample of the arguments that met all of an action's needs but this one, at the times it was done.

    If the need were simply gone, people would break it in all of these ways. A context that holds in all of
    them only restates that the need is unmet.
    """

    def __init__(self, symptom: Symptom, need: Formula) -> None:
        self._symptom, self._need = symptom, need

    def share(self, context: Formula) -> float:
        """The share of the opportunities that are in the context. It is never 0."""
        weights, total = self._weights
        within = total - weights[denial(context)] if isinstance(context, Compound) else weights[context]
        return (max(within, 0) + 1) / (total + 1)

    @cached_property
    def _weights(self) -> tuple[Counter[Formula], int]:
        world, name = self._symptom.world, self._symptom.action
        action, survey = world.ontology.actions[name], ConditionFinder(world, name)
        others = (part for part in conjuncts(action.precondition) if part != self._need)
        condition = Compound("and", (*others, denial(self._need)))
        weights, total, draw = Counter[Formula](), 0, random.Random(0)
        attempts = self._symptom.attempts
        for _, state in revisited(world, draw.sample(attempts, min(len(attempts), MOST_MOMENTS))):
            try:
                ways = list(solutions(state, action.parameters, condition, {}, tries=MOST_TRIES))
            except TooMuch:
                continue
            if not ways:
                continue
            ways.sort(key=lambda way: [str(way[p.name]) for p in action.parameters])
            for way in draw.choices(ways, k=MOST_EACH):
                weights.update(survey.look(state, way)[0])
                total += 1
        return weights, total


# In nats.
USED_UP = 2.0


def requirements(symptom: Symptom) -> Iterator[Hypothesis]:
    """The hypotheses that an action which fails needs something more."""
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
            yield Hypothesis(drift, explained, cost, by_chance, against)


def _is_used_up(symptom: Symptom, needed: Circumstance) -> bool:
    """An action mostly needs what it goes on to undo."""
    outcomes = symptom.world.schema.outcomes[symptom.action]
    undone = (o.atom if o.operator == "delete" else denial(o.atom) for o in outcomes if o.amount is None)
    return needed.formula in undone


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


class _EffectTest(NamedTuple):
    """What a replay with one more effect explained and contradicted."""

    explained: frozenset[Surprise]
    against: frozenset[Attempt]
    tried: int
    idle: int


class MissingEffects:
    """The hypotheses that an earlier step has a further effect, each tried by a replay with it."""

    def __init__(self, world: World, attempts: Sequence[Attempt]) -> None:
        self._world, self._attempts = world, attempts
        self._trial = cache(self._try)

    def hypotheses(self, symptom: Symptom) -> Iterator[Hypothesis]:
        """Those that explain most of a symptom."""
        support = Counter(effect for attempt, need in symptom.surprises for effect in attempt.clues[need])
        likely = [e for e, n in support.items() if 2 * n > len(symptom.surprises) and self._is_new(e)]
        likely.sort(key=lambda effect: (-support[effect], self._prior(effect), repr(effect)))
        for effect in likely[:MOST_TRIED]:
            yield from self._hypothesis(symptom, effect, self._trial(effect))

    def _hypothesis(
        self, symptom: Symptom, effect: SuspectedEffect, trial: _EffectTest
    ) -> Iterator[Hypothesis]:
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
        yield Hypothesis(drift, trial.explained, cost, by_chance, trial.against)

    def _try(self, effect: SuspectedEffect) -> _EffectTest:
        explained, against, tried, idle = set[Surprise](), set[Attempt](), 0, 0
        for _, group in groupby(self._attempts, lambda attempt: id(attempt.record)):
            attempts = list(group)
            if all(attempt.action != effect.action for attempt in attempts):
                continue
            reader = AttemptReader(self._world, attempts[0].record, effect)
            for before, after in zip(attempts, reader.attempts(), strict=True):
                if before.failed:
                    explained.update(surprises(before) if after.false else ())
                    contradicts = bool(before.false and not after.false)
                else:
                    explained.update(s for s in surprises(before) if s.need not in after.false | after.unsure)
                    contradicts = not after.false <= before.false
                if contradicts:
                    against.add(before)
            tried, idle = tried + reader.tried, idle + reader.idle
        return _EffectTest(frozenset(explained), frozenset(against), tried, idle)

    def _is_new(self, effect: SuspectedEffect) -> bool:
        """Not what the action is already said to change, either way, nor what it asks for."""
        schema = self._world.schema
        wanted = effect.atom if effect.holds else denial(effect.atom)
        return (
            self._world.ontology.actions[effect.action].duration is None
            and wanted not in schema.needs[effect.action]
            and all(o.atom != effect.atom or o.conditions for o in schema.outcomes[effect.action])
        )

    def _prior(self, effect: SuspectedEffect) -> float:
        schema, predicate = self._world.schema, effect.atom.predicate
        is_data = predicate not in schema.changed and bool(self._world.rows(predicate, ()))
        no_other_way = not is_data and not can_bring_about(schema, predicate, effect.holds)
        kindred = any(outcome.atom.predicate == predicate for outcome in schema.outcomes[effect.action])
        return EFFECT - NO_OTHER_WAY * no_other_way - MIRRORED * self._is_mirrored(effect) - KINDRED * kindred

    def _is_mirrored(self, effect: SuspectedEffect) -> bool:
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
