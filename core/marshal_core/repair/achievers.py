"""The actions, with their arguments, that could help to meet an unmet need."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Compound, Formula, Term, conjuncts, ground, is_variable
from marshal_core.simulation.conditions import Binding, holds, pattern
from marshal_core.simulation.explanations import narrowed
from marshal_core.simulation.schema import ActionEffect, literals
from marshal_core.simulation.state import State, TooMuch, Touch
from marshal_core.simulation.step_options import solutions
from marshal_core.simulation.world import Argument, Pattern, World

# How many ways to fill in one action's other arguments are considered.
MOST_WAYS = 200
# Where there are more, each argument is one of this many instances, within this many facts of the subgoal's.
MOST_RELATED = 4
RELATED_WITHIN = 3


class Subgoal(NamedTuple):
    """The aim that some fact which fits the pattern should take `value`. None asks for any change."""

    predicate: str
    pattern: Pattern
    value: bool | None


class GroundAction(NamedTuple):
    """An action with all of its arguments."""

    action: str
    arguments: tuple[str, ...]

    def binding(self, world: World) -> dict[str, str]:
        parameters = world.ontology.actions[self.action].parameters
        return {parameter.name: arg for parameter, arg in zip(parameters, self.arguments, strict=True)}


def subgoals(state: State, unmet: Formula) -> list[Subgoal]:
    """A change to each changeable thing that the need reads, and to the conditions of such changes."""
    touches: list[Touch] = []
    formula, _ = narrowed(state, unmet, True)
    state.touches = touches
    state.derived.clear()
    holds(state, formula, {})
    state.touches = None
    found = dict.fromkeys(
        _flip(state, t.predicate, t.pattern) for t in touches if t.predicate in state.schema.changed
    )
    for subgoal in list(found):
        for _, outcome, given in causes(state.world, subgoal):
            for atom, helps in literals(Compound("and", outcome.conditions)):
                if atom.predicate in state.schema.changed and holds(state, atom, given) is not helps:
                    function = atom.predicate in state.schema.functions
                    found[
                        Subgoal(
                            atom.predicate, pattern(state, atom.terms, given), None if function else helps
                        )
                    ] = None
    return list(found)


def causes(world: World, subgoal: Subgoal) -> Iterator[tuple[str, ActionEffect, dict[str, Argument]]]:
    """The outcomes of checkable actions that may meet a subgoal, with the arguments that this fixes."""
    for name, outcome in world.schema.changers.get(subgoal.predicate, ()):
        action = world.ontology.actions[name]
        if action.duration is not None or not outcome.certain:
            continue
        if subgoal.value is not None and outcome.operator != ("add" if subgoal.value else "delete"):
            continue
        if (given := _unified(outcome.atom.terms, subgoal.pattern)) is not None:
            typed = (p for p in action.parameters + outcome.variables if p.name in given)
            if all(given[p.name] in world.instances(p.categories) for p in typed):
                yield name, outcome, given


def achievers(
    state: State, subgoal: Subgoal, among: Collection[str] | None = None
) -> Iterator[tuple[GroundAction, Formula]]:
    """The ground actions that the unchanging facts allow, each with the condition on its helping.

    Some come more than once. Where there are too many, it gives those that lack at most one need in this
    state, and those with the instances that are most closely related to the subgoal.
    """
    world, schema = state.world, state.schema
    for name, outcome, given in causes(world, subgoal):
        action = world.ontology.actions[name]
        free = [p for p in action.parameters + action.variables + outcome.variables if p.name not in given]
        allowed = {p.name: world.instances(p.categories) for p in free}
        if among is not None:
            allowed = {v: dict.fromkeys(n for n in sorted(among) if n in each) for v, each in allowed.items()}
        needs = [*schema.needs[name], *conjuncts(Compound("and", outcome.conditions))]
        fixed = [need for need in needs if schema.is_static(need)]
        found, whole = _ways(state, free, fixed, given, allowed)
        if not whole:
            joins = (
                needs,
                *(needs[:i] + needs[i + 1 :] for i, need in enumerate(needs) if need not in fixed),
            )
            nearly = [way for join in joins for way in _ways(state, free, join, given, allowed)[0]]
            related = _related(state, [arg for arg in subgoal.pattern if isinstance(arg, str)])
            for variable in sorted(allowed, key=lambda v: -len(allowed[v])):
                nearest = dict.fromkeys(
                    chain((n for n in related if n in allowed[variable]), allowed[variable])
                )
                allowed[variable] = list(islice(nearest, MOST_RELATED))
                found, whole = _ways(state, free, fixed, given, allowed)
                if whole:
                    break
            found += nearly
        for way in found:
            achiever = GroundAction(name, tuple(str(way[p.name]) for p in action.parameters))
            yield achiever, ground(Compound("and", outcome.conditions), way)


def _ways(
    state: State,
    free: Sequence[Parameter],
    needs: Iterable[Term],
    given: Binding,
    among: Mapping[str, Collection[str]],
) -> tuple[list[Binding], bool]:
    """The bindings under which the needs may hold, if there are not too many, and whether there are not."""
    try:
        found = list(
            islice(solutions(state, free, Compound("and", tuple(needs)), given, among), MOST_WAYS + 1)
        )
    except TooMuch:
        return [], False
    if len(found) > MOST_WAYS:
        return [], False
    return sorted(found, key=lambda way: [str(way[p.name]) for p in free]), True


def _related(state: State, names: Sequence[str]) -> list[str]:
    """The instances that a few of the ontology's facts link to these, nearest first."""
    ontology = state.world.ontology
    found, ring = dict.fromkeys(names), names
    for _ in range(RELATED_WITHIN):
        links = Counter(n for name in ring for fact in ontology.facts_about(name) for n in fact.names)
        ring = sorted(links.keys() - found.keys(), key=lambda name: (-links[name], name))[:MOST_WAYS]
        found |= dict.fromkeys(ring)
    return list(found)


def _flip(state: State, predicate: str, read: Pattern) -> Subgoal:
    args = tuple(arg for arg in read if arg is not None)
    now = state.cell(predicate, args).value if len(args) == len(read) else None
    return Subgoal(predicate, read, not now if isinstance(now, bool) else None)


def _unified(terms: Sequence[Term], wanted: Pattern) -> dict[str, Argument] | None:
    given: dict[str, Argument] = {}
    if len(terms) != len(wanted):
        return None
    for term, arg in zip(terms, wanted, strict=True):
        if arg is None or not isinstance(term, str):
            continue
        if (given.setdefault(term, arg) if is_variable(term) else term) != arg:
            return None
    return given
