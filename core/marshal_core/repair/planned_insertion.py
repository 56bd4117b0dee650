"""Missing steps found by a planner, where there are too many for the direct search."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from marshal_core.model.formulas import Atom, Compound, Formula, Term, conjuncts, is_variable
from marshal_core.model.procedures import Place, arguments_of, outline
from marshal_core.repair.achievers import GroundAction
from marshal_core.repair.engines import Engine, PlannerError
from marshal_core.repair.ground_formulas import Unsupported
from marshal_core.repair.insertion import as_steps, insertion
from marshal_core.repair.problem import Failure, FailureRecorder, RepairProblem
from marshal_core.repair.reduction import Reduction
from marshal_core.repair.variants import Variant, gap_before
from marshal_core.simulation import effects
from marshal_core.simulation.conditions import holds
from marshal_core.simulation.schema import literals
from marshal_core.simulation.simulator import Simulation, TooManySteps, Watch
from marshal_core.simulation.state import State, Touch

MOST_PLANS = 6
# The planner's time for each problem, and for all of them.
SECONDS_EACH = 5.0
SECONDS_IN_ALL = 30.0
FINISHING_BUDGET = 10_000


class _PlannerCalls(NamedTuple):
    """What all calls to the planner for one repair share."""

    engine: Engine
    deadline: float
    familiar: Collection[str]  # the instances that the procedure already uses
    errors: list[PlannerError]


def planned_insertion(
    problem: RepairProblem, targets: Collection[Place | None], engine: Engine
) -> Variant | None:
    """A variant that mends the targets, with a plan for the needs of each failing step in turn.

    Raises PlannerError if no plan was found for one of them, and the planner broke down on the way.
    """
    variant = problem.original
    familiar = {arg for _, step in outline(variant.procedure.steps) for arg in arguments_of(step)}
    calls = _PlannerCalls(
        engine, time.monotonic() + SECONDS_IN_ALL, familiar.union(map(str, problem.choices[0].values())), []
    )
    for _ in range(MOST_PLANS):
        failures = problem.remaining(variant, targets)
        if not failures or any(not f.unmet or problem.world.schema.is_static(f.unmet) for f in failures):
            return None
        first, gap = failures[0], gap_before(variant.procedure, failures[0].place)
        try:
            ground_actions = _plan_for_gap(problem, variant, first, gap, calls)
        except Unsupported:
            ground_actions = None
        if not ground_actions:
            return None
        ways = as_steps(problem, variant.procedure, gap, ground_actions, first.choice)
        tried = [variant.inserting(gap, steps) for steps in ways]
        variant = min(
            tried, key=lambda each: len({failure.key for failure in problem.remaining(each, targets)})
        )
        if finished := insertion(problem, variant, targets, FINISHING_BUDGET):
            return finished
    return None


def _plan_for_gap(
    problem: RepairProblem, variant: Variant, failure: Failure, gap: Place, calls: _PlannerCalls
) -> list[GroundAction] | None:
    """A plan that keeps what the later steps rely on if it can, and else what the failing step does."""
    state, goals = _goals(problem, variant, failure, gap)
    # Aries slows sharply with a plan's length, and Fast Downward's plans are shorter when made whole.
    ways = (_in_stages, _at_once) if calls.engine is Engine.ARIES else (_at_once, _in_stages)
    for goal, way in product(dict.fromkeys(goals), ways):
        if plan := way(state, goal, calls):
            return _shortened(state, plan, goal)
    if calls.errors:
        raise calls.errors[0]
    return None


def _in_stages(state: State, goal: Formula, calls: _PlannerCalls) -> list[GroundAction] | None:
    """One more of the unmet parts at a time, and then whatever that has undone."""
    unmet = [part for part in conjuncts(goal) if holds(state, part, {}) is not True]
    if len(unmet) < 2:
        return None
    start, plan = state.mark(), list[GroundAction]()
    try:
        for stage in (*(Compound("and", tuple(unmet[: n + 1])) for n in range(len(unmet))), goal):
            if (more := _at_once(state, stage, calls)) is None:
                return None
            for ground_action in more:
                effects.apply(
                    state,
                    ground_action.action,
                    effects.bind(state, ground_action.action, ground_action.arguments),
                )
            plan += more
        return plan
    finally:
        state.undo(start)


def _at_once(state: State, goal: Formula, calls: _PlannerCalls) -> list[GroundAction] | None:
    if holds(state, goal, {}) is True:
        return []
    if time.monotonic() > calls.deadline:
        return None
    reduction = Reduction(state, goal, calls.familiar)
    for operators in reduction.scopes():
        from marshal_core.repair.planners import solve

        began = time.monotonic()
        try:
            if plan := solve(reduction.task(operators), calls.engine, SECONDS_EACH):
                return _shortened(state, plan, goal)
        except PlannerError as error:  # It may still manage another form of the task.
            calls.errors.append(error)
        # A larger problem helps where a smaller one had no plan, not where it took too long.
        if time.monotonic() > min(began + SECONDS_EACH, calls.deadline):
            break
    return None


def _goals(
    problem: RepairProblem, variant: Variant, failure: Failure, gap: Place
) -> tuple[State, tuple[Formula, Formula]]:
    failures: list[Failure] = []
    touches: list[Touch] = []
    simulation = Simulation(problem.world, variant.procedure, failure.choice)
    states: list[State] = []

    def arrive(_: Place) -> None:
        if not states:
            states.append(simulation.state.copy())
            failures.clear()
            simulation.state.touches = touches

    simulation.executor = FailureRecorder(simulation, failure.choice, failures.append)
    simulation.watch = Watch(gap, arrive)
    with suppress(TooManySteps):
        simulation.run()
    if not states:
        raise Unsupported
    unmet = [each.unmet for each in failures if each.unmet]
    here = [each.unmet for each in failures if each.unmet and each.place == failure.place]
    kept = list(_relied_on(states[0], touches, unmet))
    own = (need for place, need in kept if place == failure.place)
    return states[0], (Compound("and", (*here, *(need for _, need in kept))), Compound("and", (*here, *own)))


def _relied_on(
    state: State, touches: Sequence[Touch], unmet: Sequence[Formula]
) -> Iterator[tuple[Place | None, Term]]:
    """The facts that are read before they are written, as they now are, but for those that must change."""
    seen = {atom for need in unmet for atom, _ in literals(need)}
    keepable = state.schema.changed - {atom.predicate for atom in seen if any(map(is_variable, atom.terms))}
    for touch in (touch for touch in touches if not touch.vague):
        atom = Atom(touch.predicate, tuple(arg or "" for arg in touch.pattern))
        first_read = atom not in seen and touch.value is None and touch.predicate in keepable
        if first_read and isinstance(now := holds(state, atom, {}), bool):
            yield touch.site.place if touch.site else None, atom if now else Compound("not", (atom,))
        seen.add(atom)


def _shortened(state: State, plan: list[GroundAction], goal: Formula) -> list[GroundAction]:
    """Without each step that the goal can do without, and the steps that then cannot be done."""
    start, index = state.mark(), 0
    while index < len(plan):
        shorter = []
        for ground_action in plan[:index] + plan[index + 1 :]:
            binding = effects.bind(state, ground_action.action, ground_action.arguments)
            if not effects.unmet(state, ground_action.action, binding):
                effects.apply(state, ground_action.action, binding)
                shorter.append(ground_action)
        if holds(state, goal, {}) is True:
            plan = shorter
        else:
            index += 1
        state.undo(start)
    return plan
