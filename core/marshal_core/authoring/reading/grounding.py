"""The arguments that a sentence leaves open, from what its action needs of the world.

What is possible is evidence and never a filter: a bolted pump is in its rack all the same. So this is a
search for the arguments that leave the fewest needs unmet, and that were spoken of most lately.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from marshal_core.model.formulas import is_variable
from marshal_core.simulation.conditions import Guard, guards, truth
from marshal_core.simulation.state import MOST_TRIES, State, TooMuch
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


class _Search:
    def __init__(
        self, state: State, frame: Frame, domains: Mapping[str, Collection[str]], preference: Preference
    ) -> None:
        self.state, self.preference, self.nodes = state, preference, 0
        self.found: list[Grounding] = []
        every = {
            slot.name: domains.get(slot.name, state.world.instances(slot.categories)) for slot in frame.slots
        }
        self.variables, self.domains = list(every), {name: values for name, values in every.items() if values}
        self.given = {name: min(values) for name, values in self.domains.items() if len(values) == 1}
        self.patient = None if frame.patient is None else frame.slots[frame.patient].name
        needs = guards(state.world.ontology.actions[frame.ref.name].precondition)
        self.needs = [need for need in needs if need.variables <= self.domains.keys()]
        agent = None if frame.agent is None else frame.slots[frame.agent].name
        # That the doer skipped a step is likelier than that a thing is not where the facts have it.
        self.costs = {
            id(n): _MOVED if n.plain and len(n.variables) > 1 and agent not in n.variables else 1
            for n in self.needs
        }
        self.static = {id(need) for need in self.needs if state.schema.is_static(need.formula)}

    def run(self) -> None:
        cost = sum(self.preference(name, value) for name, value in self.given.items())
        self._visit(self.given, self.needs, cost, 0, 0)

    def _visit(
        self, bound: dict[str, str], needs: Sequence[Guard], cost: float, unmet: int, impossible: int
    ) -> None:
        self.nodes += 1
        waiting = []
        for need in needs:
            if not need.variables <= bound.keys():
                waiting.append(need)
            elif truth(self.state, need.formula, bound) is (not need.holds):
                fixed = id(need) in self.static
                cost, unmet, impossible = (
                    cost + (IMPOSSIBLE if fixed else self.costs[id(need)]),
                    unmet + (not fixed),
                    impossible + fixed,
                )
        if self._is_hopeless(cost):
            return
        if len(bound) == len(self.domains):
            # One thing seldom fills two places: nobody goes from the lab to the lab.
            cost += _TWICE * (len(bound) - len(set(bound.values())))
            self._enter(
                Grounding(cost, tuple(bound.get(name, "") for name in self.variables), unmet, impossible)
            )
            return
        joins = [need for need in waiting if need.plain and self.state.is_listed(need.plain.predicate)]
        need = min(
            joins, key=lambda n: (n.variables.isdisjoint(bound), id(n) not in self.static), default=None
        )
        open_ = next(
            name for name in (self.patient, *self.domains) if name in self.domains and name not in bound
        )
        if need is None or (need.variables.isdisjoint(bound) and len(self.domains[open_]) <= _MOST_TRIED):
            values = islice(self.domains[open_], _MOST_SCANNED)
            for extra, value in nsmallest(_MOST_TRIED, ((self.preference(open_, v), v) for v in values)):
                self._visit({**bound, open_: value}, waiting, cost + extra, unmet, impossible)
            return
        rest, ways = [other for other in waiting if other is not need], sorted(self._ways(need, bound))
        for extra, more in ways:
            if self._is_hopeless(cost + extra):
                break
            self._visit({**bound, **dict(more)}, rest, cost + extra, unmet, impossible)
        if id(need) not in self.static:
            self._visit(bound, rest, cost + self.costs[id(need)], unmet + 1, impossible)
        elif not ways:
            self._visit(bound, rest, cost + IMPOSSIBLE, unmet, impossible + 1)

    def _ways(self, need: Guard, bound: Mapping[str, str]) -> Iterator[tuple[float, list[tuple[str, str]]]]:
        """The values with which the facts meet a need, each with its cost."""
        assert need.plain is not None
        terms = need.plain.terms
        free = [(at, str(term)) for at, term in enumerate(terms) if is_variable(term) and term not in bound]
        pattern = tuple(bound.get(str(term)) if is_variable(term) else str(term) for term in terms)
        for row in islice(self.state.matching(need.plain.predicate, pattern), _MOST_SCANNED):
            if all(row[at] in self.domains[name] for at, name in free):
                more = [(name, str(row[at])) for at, name in free]
                if len(set(more)) == len(dict(more)):
                    yield sum(self.preference(name, value) for name, value in more), more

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
