"""The arguments that a sentence leaves open, from what its action needs of the world.

What is possible is evidence and never a filter: a bolted pump is in its rack all the same. So this is a
search for the arguments that leave the fewest needs unmet, and that were spoken of most lately.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from marshal_core.model.formulas import Atom, is_variable
from marshal_core.simulation.conditions import Guard, guards, truth
from marshal_core.simulation.schema import Schema
from marshal_core.simulation.state import MOST_TRIES, State, TooMuch
from marshal_core.simulation.world import Pattern
from marshal_core.text.frames import Frame

# Costs, in unmet needs.
IMPOSSIBLE = 3.0  # a need that no action can meet
_MOVED, _TWICE = 1.4, 1.2
CLOSE = 0.35  # a grounding within this much of the best is its rival
_MOST_RIVALS = 4
_MOST_TRIED = 12  # values of a variable that no fact narrows down
_MOST_SCANNED = 2_000
_MOST_NODES = 400

# What it costs to give a variable a value.
Preference = Callable[[str, str], float]
# Some variables' values, after their cost.
_Way = tuple[float, list[tuple[str, str]]]


class Grounding(NamedTuple):
    cost: float
    arguments: tuple[str, ...]
    unmet: int
    impossible: int


def groundings(
    state: State, frame: Frame, domains: Mapping[str, Collection[str]], preference: Preference
) -> list[Grounding]:
    """The best, and its rivals. A slot's variable takes a value from its domain, or else of its category.

    It is "" where its domain is empty.
    """
    search = _Search(state, frame, domains, preference)
    state.tries = MOST_TRIES // 10
    with suppress(TooMuch):
        search.run()
    return search.found or [
        Grounding(0, tuple(search.given.get(slot.name, "") for slot in frame.slots), 0, 0)
    ]


class _Need(NamedTuple):
    guard: Guard
    variables: frozenset[str]
    is_static: bool
    cost: float  # if it is unmet


@lru_cache(maxsize=1024)
def _needs(schema: Schema, frame: Frame) -> list[_Need]:
    """In the order that narrows the arguments down best: static ones, and those about the patient, first."""
    patient = None if frame.patient is None else frame.slots[frame.patient].name
    found = []
    for guard in guards(schema.ontology.actions[frame.ref.name].precondition):
        is_static = schema.is_static(guard.formula)
        found.append(_Need(guard, guard.variables, is_static, IMPOSSIBLE if is_static else 1))
    return sorted(found, key=lambda need: (not need.is_static, patient not in need.variables))


class _Search:
    def __init__(
        self, state: State, frame: Frame, domains: Mapping[str, Collection[str]], preference: Preference
    ) -> None:
        self.state, self.preference, self.nodes = state, cache(preference), 0
        # The same join and the same variable come up under many branches.
        self._joined: dict[tuple[int, Pattern], list[_Way]] = {}
        self._likeliest: dict[str, list[tuple[float, str]]] = {}
        self.found: list[Grounding] = []
        every = {
            slot.name: domains.get(slot.name, state.world.instances(slot.categories)) for slot in frame.slots
        }
        self.variables, self.domains = list(every), {name: values for name, values in every.items() if values}
        self.given = {name: min(values) for name, values in self.domains.items() if len(values) == 1}
        self.patient = None if frame.patient is None else frame.slots[frame.patient].name
        self.needs = [need for need in _needs(state.schema, frame) if need.variables <= self.domains.keys()]

    def run(self) -> None:
        cost = sum(self.preference(name, value) for name, value in self.given.items())
        self._visit(self.given, self.needs, cost, ())

    def _visit(
        self, bound: dict[str, str], needs: Sequence[_Need], cost: float, failed: tuple[_Need, ...]
    ) -> None:
        self.nodes += 1
        waiting = []
        for need in needs:
            if not need.variables <= bound.keys():
                waiting.append(need)
            elif truth(self.state, need.guard.formula, bound) is (not need.guard.holds):
                cost, failed = cost + need.cost, (*failed, need)
                if self._is_hopeless(cost):
                    return
        if self._is_hopeless(cost):
            return
        if len(bound) == len(self.domains):
            # One thing seldom fills two places: nobody goes from the lab to the lab.
            cost += _TWICE * (len(bound) - len(set(bound.values())))
            cost += _MOVED * sum(self._is_elsewhere(need, bound) for need in failed)
            impossible = sum(need.is_static for need in failed)
            arguments = tuple(bound.get(name, "") for name in self.variables)
            self._enter(Grounding(cost, arguments, len(failed) - impossible, impossible))
            return
        joins = [
            need for need in waiting if need.guard.plain and self.state.is_listed(need.guard.plain.predicate)
        ]
        join = next((need for need in joins if not need.variables.isdisjoint(bound)), None)
        variable = next(
            name for name in (self.patient, *self.domains) if name in self.domains and name not in bound
        )
        is_few = len(self.domains[variable]) <= _MOST_TRIED
        if (is_few and variable == self.patient) or (join is None and (is_few or not joins)):
            for extra, value in self._values(variable):
                if not self._is_hopeless(cost + extra):
                    self._visit({**bound, variable: value}, waiting, cost + extra, failed)
            return
        join = join or joins[0]
        rest, ways = [other for other in waiting if other is not join], self._ways(join.guard, bound)
        for extra, more in ways:
            if self._is_hopeless(cost + extra):
                break
            self._visit({**bound, **dict(more)}, rest, cost + extra, failed)
        if not (join.is_static and ways) and not self._is_hopeless(cost + join.cost):
            self._visit(bound, rest, cost + join.cost, (*failed, join))

    def _values(self, variable: str) -> list[tuple[float, str]]:
        """The few that cost least, each with its cost."""
        if variable not in self._likeliest:
            values = islice(self.domains[variable], _MOST_SCANNED)
            costs = ((self.preference(variable, value), value) for value in values)
            self._likeliest[variable] = nsmallest(_MOST_TRIED, costs)
        return self._likeliest[variable]

    def _ways(self, need: Guard, bound: Mapping[str, str]) -> list[_Way]:
        """The values with which the facts meet a need, the cheapest first."""
        assert need.plain is not None
        pattern = tuple([bound.get(str(t)) if is_variable(t) else str(t) for t in need.plain.terms])
        if (key := (id(need), pattern)) not in self._joined:
            self._joined[key] = sorted(self._join(need.plain, pattern))
        return self._joined[key]

    def _join(self, atom: Atom, pattern: Pattern) -> Iterator[_Way]:
        rows = self.state.matching(atom.predicate, pattern)[:_MOST_SCANNED]
        free = [(at, str(term)) for at, term in enumerate(atom.terms) if pattern[at] is None]
        for at, name in free:
            rows = [row for row in rows if row[at] in self.domains[name]]
        for row in rows:
            more = [(name, str(row[at])) for at, name in free]
            if len(more) < 2 or len(set(more)) == len(dict(more)):
                yield sum([self.preference(name, value) for name, value in more]), more

    def _is_elsewhere(self, need: _Need, bound: Mapping[str, str]) -> bool:
        """Whether the facts have the patient somewhere else than this guess does, as in another bag."""
        known = {name: bound[name] for name in (*self.given, self.patient) if name and name in bound}
        is_guess = need.guard.plain and self.patient in need.variables and not need.variables <= known.keys()
        return bool(is_guess) and bool(self._ways(need.guard, known))

    def _is_hopeless(self, cost: float) -> bool:
        if not self.found:
            return self.nodes > 10 * _MOST_NODES
        full = len(self.found) == _MOST_RIVALS and cost >= self.found[-1].cost
        return full or cost > self.found[0].cost + CLOSE or self.nodes > _MOST_NODES

    def _enter(self, grounding: Grounding) -> None:
        if all(other.arguments != grounding.arguments or other.cost > grounding.cost for other in self.found):
            self.found = [other for other in self.found if other.arguments != grounding.arguments]
            insort(self.found, grounding)
            self.found = [
                each for each in self.found[:_MOST_RIVALS] if each.cost <= self.found[0].cost + CLOSE
            ]
