"""Small ground problems for a planner: only the things and the deeds that bear on a goal."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from marshal_core.model.formulas import TRUE, Atom, Compound, Formula, Term, walk
from marshal_core.repair.achieving import Deed, Want, achievers
from marshal_core.repair.simplifying import FALSE, Effect, Unsupported, effects_of, simplified
from marshal_core.simulation.conditions import holds, pattern, value
from marshal_core.simulation.effects import needs
from marshal_core.simulation.schema import literals
from marshal_core.simulation.state import State

MOST_DEEDS = 3_000


class Operator(NamedTuple):
    deed: Deed
    precondition: Term
    effects: tuple[Effect, ...]


class Task(NamedTuple):
    """Everything in it is ground, and nothing in it is static or derived."""

    initial: Mapping[Atom, bool | float]
    operators: tuple[Operator, ...]
    goal: Term


class Reduction:
    """Raises Unsupported where the goal cannot be put to a planner."""

    def __init__(self, state: State, goal: Formula) -> None:
        self.state, self.goal = state, simplified(state, goal, {})
        self._operators: dict[Deed, Operator | None] = {}

    def scopes(self) -> Iterator[list[Operator]]:
        """Ever larger sets of operators. There are none if the goal is out of reach even with no deletes.

        The first is over the things in a cheapest relaxed plan, and the last over all that bear on the goal.
        """
        explored = self._backwards(None, lacking_only=True)
        relaxed = _Relaxation(self.state, explored)
        if relaxed.cost(self.goal) == math.inf:
            return
        earlier: list[Operator] = []
        for basis in (relaxed.plan(self.goal), relaxed.reachable(), None):
            things = None if basis is None else {arg for operator in basis for arg in operator.deed.arguments}
            operators = _Relaxation(self.state, self._backwards(things, lacking_only=False)).reachable()
            if len(operators) > len(earlier):
                yield (earlier := operators)

    def task(self, operators: Iterable[Operator], goal: Term) -> Task:
        """Without the effects that nothing reads."""
        operators = sorted(operators, key=lambda operator: operator.deed)
        read = _atoms(goal, *(operator.precondition for operator in operators))
        every = [effect for operator in operators for effect in operator.effects]
        while (
            more := _atoms(*(t for e in every if e.atom in read for t in (e.condition, e.amount or TRUE)))
            - read
        ):
            read |= more
        trimmed = (o._replace(effects=tuple(e for e in o.effects if e.atom in read)) for o in operators)
        initial = {atom: self._initial(atom) for atom in sorted(read, key=repr)}
        return Task(initial, tuple(operator for operator in trimmed if operator.effects), goal)

    def _initial(self, atom: Atom) -> bool | float:
        if atom.predicate not in self.state.schema.functions:
            return holds(self.state, atom, {}) is True
        if not isinstance(number := value(self.state, atom, {}), float):
            raise Unsupported
        return number

    def _backwards(self, among: Collection[str] | None, lacking_only: bool) -> list[Operator]:
        state = self.state
        found: dict[Deed, Operator] = {}
        seen, todo = set[Want](), deque([self.goal])
        while todo and len(found) < MOST_DEEDS:
            for want in self._wants(todo.popleft(), lacking_only):
                if want in seen:
                    continue
                seen.add(want)
                for deed, _ in achievers(state, want, among):
                    inside = among is None or all(arg in among for arg in deed.arguments)
                    if inside and (operator := self._operator(deed)):
                        todo += [] if deed in found else [operator.precondition]
                        found[deed] = operator
                        todo += (
                            e.condition
                            for e in operator.effects
                            if (e.atom.predicate, e.atom.terms) == want[:2]
                        )
        return list(found.values())

    def _wants(self, formula: Term, lacking_only: bool) -> Iterator[Want]:
        state = self.state
        for atom, helps in literals(formula):
            function = atom.predicate in state.schema.functions
            if function or not lacking_only or holds(state, atom, {}) is not helps:
                yield Want(atom.predicate, pattern(state, atom.terms, {}), None if function else helps)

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


class _Relaxation:
    """What each literal costs if nothing that holds is ever lost (the additive heuristic)."""

    def __init__(self, state: State, operators: list[Operator]) -> None:
        self.state, self.operators = state, operators
        self.costs: dict[tuple[Atom, bool], float] = {}
        self.support: dict[tuple[Atom, bool], tuple[Operator, Term]] = {}
        improved = True
        while improved:
            improved = False
            # They were found from the goal backwards, so this order is nearly that of a plan.
            for operator in reversed(operators):
                if (base := self.cost(operator.precondition) + 1) < math.inf:
                    for effect in operator.effects:
                        literal = effect.atom, effect.operator != "delete"
                        if (cost := base + self.cost(effect.condition)) < self._literal(literal):
                            self.costs[literal], self.support[literal] = cost, (operator, effect.condition)
                            improved = True

    def cost(self, formula: Term) -> float:
        match formula:
            case Atom():
                return self._literal((formula, True))
            case Compound("not", (Atom() as atom,)):
                return self._literal((atom, False))
            case Compound("and", parts):
                return sum(map(self.cost, parts))
            case Compound("or", parts):
                return min(map(self.cost, parts), default=math.inf)
        if holds(self.state, formula, {}) is True:
            return 0
        return min((self._literal((atom, True)) for atom in _atoms(formula)), default=math.inf)

    def reachable(self) -> list[Operator]:
        return [operator for operator in self.operators if self.cost(operator.precondition) < math.inf]

    def plan(self, goal: Term) -> list[Operator]:
        chosen: dict[tuple[Atom, bool], Operator] = {}
        todo = [goal]
        while todo:
            match formula := todo.pop():
                case Compound("and", parts):
                    todo += parts
                case Compound("or", parts):
                    todo.append(min(parts, key=self.cost))
                case _ if self.cost(formula):
                    for atom, helps in literals(formula):
                        literal = atom, helps or atom.predicate in self.state.schema.functions
                        if literal in self.support and literal not in chosen:
                            chosen[literal], condition = self.support[literal]
                            todo += [chosen[literal].precondition, condition]
        return list(chosen.values())

    def _literal(self, literal: tuple[Atom, bool]) -> float:
        """For a function, true stands for its being changed."""
        if literal not in self.costs:
            self.costs[literal] = 0 if holds(self.state, literal[0], {}) is literal[1] else math.inf
        return self.costs[literal]


def _atoms(*formulas: Term) -> set[Atom]:
    return {part for formula in formulas for part in walk(formula) if isinstance(part, Atom)}
