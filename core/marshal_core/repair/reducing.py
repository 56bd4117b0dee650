"""Small ground problems for a planner: only the things and the deeds that bear on a goal."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from marshal_core.model.formulas import TRUE, Atom, Compound, Formula, Term, walk
from marshal_core.repair.achieving import Deed, Want, achievers
from marshal_core.repair.relaxing import Condition, Operator, Relaxation, conditions
from marshal_core.repair.simplifying import FALSE, Unsupported, effects_of, simplified
from marshal_core.simulation.conditions import holds, pattern, value
from marshal_core.simulation.effects import needs
from marshal_core.simulation.state import State

# How many operators a problem may have, and how many are looked at to choose its things.
MOST_DEEDS = 3_000
MOST_EXPLORED = 10_000
MOST_ROUNDS = 200
# How much dearer the relaxed plan may get for the sake of a smaller problem.
SLACK = 1.5


class Task(NamedTuple):
    """Everything in it is ground, and nothing in it is static or derived."""

    initial: Mapping[Atom, bool | float]
    operators: tuple[Operator, ...]
    goal: Term


class Reduction:
    """Raises Unsupported where the goal cannot be put to a planner."""

    def __init__(self, state: State, goal: Formula, familiar: Collection[str]) -> None:
        self.familiar = familiar
        self.state, self.goal = state, simplified(state, goal, {})
        self._operators: dict[Deed, Operator | None] = {}

    def scopes(self) -> Iterator[list[Operator]]:
        """Ever larger sets of operators. There are none if the goal is out of reach even with no deletes.

        The first is over the fewest things that a relaxed plan needs, and the last is over any.
        """
        relaxed = self._explored()
        if relaxed is None:
            return
        size = 0
        for operators in self._widening(relaxed):
            if len(operators) > size:
                size = len(operators)
                yield operators

    def _widening(self, relaxed: Relaxation) -> Iterator[list[Operator]]:
        near = self._closure(relaxed.plan(self.goal)[0], everything=False)
        yield self._thinned(near)
        yield near
        yield (wide := self._closure(relaxed.reachable(), everything=False))
        yield self._closure(wide, everything=True)

    def _closure(self, basis: list[Operator], everything: bool) -> list[Operator]:
        """With the other operators over the same things, or over any."""
        more = islice(self._backwards(None if everything else _things(basis)), MOST_DEEDS)
        return Relaxation(self.state, {each.deed: each for each in (*basis, *more)}.values()).reachable()

    def _thinned(self, operators: list[Operator]) -> list[Operator]:
        """Without the things that make little difference, such as a second worker. Strangers go first."""
        bound = SLACK * Relaxation(self.state, operators).cost(self.goal)
        for thing in sorted(_things(operators), key=lambda thing: (thing in self.familiar, thing)):
            without = Relaxation(self.state, [each for each in operators if thing not in each.deed.arguments])
            if without.cost(self.goal) <= bound:
                operators = without.reachable()
        return operators

    def task(self, operators: Iterable[Operator]) -> Task:
        """Without the effects that nothing reads."""
        operators = sorted(operators, key=lambda operator: operator.deed)
        read = _atoms(self.goal, *(operator.precondition for operator in operators))
        every = [effect for operator in operators for effect in operator.effects]
        while (
            more := _atoms(*(t for e in every if e.atom in read for t in (e.condition, e.amount or TRUE)))
            - read
        ):
            read |= more
        trimmed = (o._replace(effects=tuple(e for e in o.effects if e.atom in read)) for o in operators)
        initial = {atom: self._initial(atom) for atom in sorted(read, key=repr)}
        return Task(initial, tuple(operator for operator in trimmed if operator.effects), self.goal)

    def _initial(self, atom: Atom) -> bool | float:
        if atom.predicate not in self.state.schema.functions:
            return holds(self.state, atom, {}) is True
        if not isinstance(number := value(self.state, atom, {}), float):
            raise Unsupported
        return number

    def _explored(self) -> Relaxation | None:
        """Looks for ways to what the cheapest relaxed plan so far takes on trust, until that is nothing."""
        operators: dict[Deed, Operator] = {}
        explored: set[Condition] = set()
        for _ in range(MOST_ROUNDS):
            relaxed = Relaxation(self.state, operators.values(), explored)
            if relaxed.cost(self.goal) == math.inf or len(operators) > MOST_EXPLORED:
                break
            if not (trusted := relaxed.plan(self.goal)[1]):
                return relaxed
            explored.update(trusted)
            operators |= {each.deed: each for wanted in trusted for each in self._helping(wanted, None)}
        return None

    def _backwards(self, among: Collection[str] | None) -> Iterator[Operator]:
        """The operators that bear on the goal, nearest first."""
        found, seen, todo = set[Deed](), set[Condition](), deque([self.goal])
        while todo:
            for wanted in conditions(self.state, todo.popleft()):
                if wanted not in seen:
                    seen.add(wanted)
                    for operator in self._helping(wanted, among):
                        todo += (effect.condition for effect in operator.effects if effect.atom == wanted[0])
                        if operator.deed not in found:
                            found.add(operator.deed)
                            todo.append(operator.precondition)
                            yield operator

    def _helping(self, wanted: Condition, among: Collection[str] | None) -> Iterator[Operator]:
        atom, helps = wanted
        function = atom.predicate in self.state.schema.functions
        want = Want(atom.predicate, pattern(self.state, atom.terms, {}), None if function else helps)
        for deed, _ in achievers(self.state, want, among):
            inside = among is None or all(arg in among for arg in deed.arguments)
            if inside and (operator := self._operator(deed)):
                yield operator

    def _operator(self, deed: Deed) -> Operator | None:
        if deed not in self._operators:
            state, binding = self.state, deed.binding(self.state.world)
            self._operators[deed] = None
            with suppress(Unsupported):
                precondition = simplified(state, Compound("and", tuple(needs(state, deed.action))), binding)
                if precondition != FALSE:
                    self._operators[deed] = Operator(
                        deed, precondition, effects_of(state, deed.action, binding)
                    )
        return self._operators[deed]


def _atoms(*formulas: Term) -> set[Atom]:
    return {part for formula in formulas for part in walk(formula) if isinstance(part, Atom)}


def _things(operators: Iterable[Operator]) -> set[str]:
    return {arg for operator in operators for arg in operator.deed.arguments}
