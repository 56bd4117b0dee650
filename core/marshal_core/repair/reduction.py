"""Small ground tasks for a planner, with only the instances and the actions that bear on a goal."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from marshal_core.model.formulas import TRUE, Atom, Compound, Formula, Term, walk
from marshal_core.repair.achievers import GroundAction, Subgoal, achievers
from marshal_core.repair.ground_formulas import FALSE, GroundEffect, Unsupported, effects_of, simplified
from marshal_core.simulation.conditions import holds, pattern, value
from marshal_core.simulation.effects import needs
from marshal_core.simulation.schema import literals
from marshal_core.simulation.state import State

# How many operators a problem may have, and how many are looked at to choose its instances.
MOST_OPERATORS = 3_000
MOST_EXPLORED = 10_000
MOST_ROUNDS = 200
# How much dearer the relaxed plan may get for the sake of a smaller problem.
SLACK = 1.5
# The cost of what has not been looked into. It is high, so that what has been is preferred.
UNEXPLORED_COST = 10

# A ground atom and the truth that it should have. For a function, true stands for its being changed.
Condition = tuple[Atom, bool]


class Operator(NamedTuple):
    """A ground action with its simplified precondition and effects."""

    ground_action: GroundAction
    precondition: Term
    effects: tuple[GroundEffect, ...]


def conditions(state: State, formula: Term) -> Iterator[Condition]:
    """The conditions that would help the formula to hold."""
    return ((atom, helps or atom.predicate in state.schema.functions) for atom, helps in literals(formula))


class Relaxation:
    """The cost of bringing about each fact if nothing that holds is ever lost (the additive heuristic).

    With `explored`, the operators are all that there are only for those conditions.
    """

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
                if base == math.inf:
                    continue
                for effect in operator.effects:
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
        """A cheapest relaxed plan, and the conditions in it that are unexplored."""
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
            unexplored = self.explored is not None and wanted not in self.explored
            met = holds(self.state, wanted[0], {}) is wanted[1]
            cost = self._costs[wanted] = 0 if met else UNEXPLORED_COST if unexplored else math.inf
        return cost


class GroundTask(NamedTuple):
    """A planner's input, in which everything is ground, and nothing is static or derived."""

    initial: Mapping[Atom, bool | float]
    operators: tuple[Operator, ...]
    goal: Term


class Reduction:
    """The choice of operators for a goal. It raises Unsupported where that cannot be put to a planner."""

    def __init__(self, state: State, goal: Formula, familiar: Collection[str]) -> None:
        self.familiar = familiar
        self.state, self.goal = state, simplified(state, goal, {})
        self._operators: dict[GroundAction, Operator | None] = {}

    def scopes(self) -> Iterator[list[Operator]]:
        """Ever larger sets of operators. There are none if the goal is out of reach even with no deletes.

        The first is over the fewest instances that a relaxed plan needs, and the last is over any.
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
        """With the other operators over the same instances, or over any."""
        more = islice(self._backwards(None if everything else _instances(basis)), MOST_OPERATORS)
        return Relaxation(
            self.state, {each.ground_action: each for each in (*basis, *more)}.values()
        ).reachable()

    def _thinned(self, operators: list[Operator]) -> list[Operator]:
        """Without the instances that make little difference, such as a second person. New ones go first."""
        bound = SLACK * Relaxation(self.state, operators).cost(self.goal)
        for instance in sorted(
            _instances(operators), key=lambda instance: (instance in self.familiar, instance)
        ):
            without = Relaxation(
                self.state, [each for each in operators if instance not in each.ground_action.arguments]
            )
            if without.cost(self.goal) <= bound:
                operators = without.reachable()
        return operators

    def task(self, operators: Iterable[Operator]) -> GroundTask:
        """The task with these operators, less the effects that nothing reads."""
        operators = sorted(operators, key=lambda operator: operator.ground_action)
        read = _atoms(self.goal, *(operator.precondition for operator in operators))
        every = [effect for operator in operators for effect in operator.effects]
        while (
            more := _atoms(*(t for e in every if e.atom in read for t in (e.condition, e.amount or TRUE)))
            - read
        ):
            read |= more
        trimmed = (o._replace(effects=tuple(e for e in o.effects if e.atom in read)) for o in operators)
        initial = {atom: self._initial(atom) for atom in sorted(read, key=repr)}
        return GroundTask(initial, tuple(operator for operator in trimmed if operator.effects), self.goal)

    def _initial(self, atom: Atom) -> bool | float:
        if atom.predicate not in self.state.schema.functions:
            return holds(self.state, atom, {}) is True
        if not isinstance(number := value(self.state, atom, {}), float):
            raise Unsupported
        return number

    def _explored(self) -> Relaxation | None:
        """A relaxation that is grown until its cheapest plan rests on nothing unexplored."""
        operators: dict[GroundAction, Operator] = {}
        explored: set[Condition] = set()
        for _ in range(MOST_ROUNDS):
            relaxed = Relaxation(self.state, operators.values(), explored)
            if relaxed.cost(self.goal) == math.inf or len(operators) > MOST_EXPLORED:
                break
            if not (unexplored := relaxed.plan(self.goal)[1]):
                return relaxed
            explored.update(unexplored)
            operators |= {
                each.ground_action: each for wanted in unexplored for each in self._helping(wanted, None)
            }
        return None

    def _backwards(self, among: Collection[str] | None) -> Iterator[Operator]:
        """The operators that bear on the goal, nearest first."""
        found, seen, todo = set[GroundAction](), set[Condition](), deque([self.goal])
        while todo:
            for wanted in conditions(self.state, todo.popleft()):
                if wanted not in seen:
                    seen.add(wanted)
                    for operator in self._helping(wanted, among):
                        todo += (effect.condition for effect in operator.effects if effect.atom == wanted[0])
                        if operator.ground_action not in found:
                            found.add(operator.ground_action)
                            todo.append(operator.precondition)
                            yield operator

    def _helping(self, wanted: Condition, among: Collection[str] | None) -> Iterator[Operator]:
        atom, helps = wanted
        function = atom.predicate in self.state.schema.functions
        subgoal = Subgoal(atom.predicate, pattern(self.state, atom.terms, {}), None if function else helps)
        for ground_action, _ in achievers(self.state, subgoal, among):
            inside = among is None or all(arg in among for arg in ground_action.arguments)
            if inside and (operator := self._operator(ground_action)):
                yield operator

    def _operator(self, ground_action: GroundAction) -> Operator | None:
        if ground_action not in self._operators:
            state, binding = self.state, ground_action.binding(self.state.world)
            self._operators[ground_action] = None
            with suppress(Unsupported):
                precondition = simplified(
                    state, Compound("and", tuple(needs(state, ground_action.action))), binding
                )
                if precondition != FALSE:
                    self._operators[ground_action] = Operator(
                        ground_action, precondition, effects_of(state, ground_action.action, binding)
                    )
        return self._operators[ground_action]


def _atoms(*formulas: Term) -> set[Atom]:
    return {part for formula in formulas for part in walk(formula) if isinstance(part, Atom)}


def _instances(operators: Iterable[Operator]) -> set[str]:
    return {arg for operator in operators for arg in operator.ground_action.arguments}
