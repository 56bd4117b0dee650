"""What each fact costs to bring about if nothing that holds is ever lost (the additive heuristic)."""

from __future__ import annotations

import math
from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

from marshal_core.model.formulas import Atom, Compound, Term
from marshal_core.repair.achieving import Deed
from marshal_core.repair.simplifying import Effect
from marshal_core.simulation.conditions import holds
from marshal_core.simulation.schema import literals
from marshal_core.simulation.state import State

# The cost of what has not been looked into. It is high, so that what has been is preferred.
TRUST = 10

# A ground atom and the truth that it should have. For a function, true stands for its being changed.
Condition = tuple[Atom, bool]


class Operator(NamedTuple):
    deed: Deed
    precondition: Term
    effects: tuple[Effect, ...]


def conditions(state: State, formula: Term) -> Iterator[Condition]:
    return ((atom, helps or atom.predicate in state.schema.functions) for atom, helps in literals(formula))


class Relaxation:
    """With `explored`, the operators are all that there are only for those conditions."""

    def __init__(
        self, state: State, operators: Collection[Operator], explored: Container[Condition] | None = None
    ) -> None:
        self.state, self.operators, self.explored = state, list(operators), explored
        self._costs: dict[Condition, float] = {}
        self._support: dict[Condition, tuple[Operator, Term]] = {}
        improved = True
        while improved:
            improved = False
            # They were found from the goal backwards, so this order is nearly that of a plan.
            for operator in reversed(self.operators):
                base = self.cost(operator.precondition) + 1
                for effect in operator.effects if base < math.inf else ():
                    gained = effect.atom, effect.operator != "delete"
                    if (cost := base + self.cost(effect.condition)) < self._cost(gained):
                        self._costs[gained], self._support[gained] = cost, (operator, effect.condition)
                        improved = True

    def cost(self, formula: Term) -> float:
        if isinstance(formula, Atom):
            return self._cost((formula, True))
        if isinstance(formula, Compound):
            if formula.operator == "and":
                return sum(map(self.cost, formula.parts))
            if formula.operator == "or":
                return min(map(self.cost, formula.parts), default=math.inf)
            if formula.operator == "not" and isinstance(atom := formula.parts[0], Atom):
                return self._cost((atom, False))
        if holds(self.state, formula, {}) is True:
            return 0
        return min(map(self._cost, conditions(self.state, formula)), default=math.inf)

    def reachable(self) -> list[Operator]:
        return [operator for operator in self.operators if self.cost(operator.precondition) < math.inf]

    def plan(self, goal: Term) -> tuple[list[Operator], list[Condition]]:
        """A cheapest relaxed plan, and the conditions that it takes on trust."""
        chosen: dict[Condition, Operator | None] = {}
        todo = [goal]
        while todo:
            match formula := todo.pop():
                case Compound("and", parts):
                    todo += parts
                case Compound("or", parts):
                    todo.append(min(parts, key=self.cost))
                case _ if self.cost(formula):
                    wanted = min(conditions(self.state, formula), key=self._cost)
                    if wanted not in chosen:
                        operator, condition = self._support.get(wanted, (None, goal))
                        chosen[wanted] = operator
                        todo += [operator.precondition, condition] if operator else []
        return list(filter(None, chosen.values())), [wanted for wanted, by in chosen.items() if by is None]

    def _cost(self, wanted: Condition) -> float:
        if (cost := self._costs.get(wanted)) is None:
            trusted = self.explored is not None and wanted not in self.explored
            met = holds(self.state, wanted[0], {}) is wanted[1]
            cost = self._costs[wanted] = 0 if met else TRUST if trusted else math.inf
        return cost
