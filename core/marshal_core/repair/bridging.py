"""Planning a way across a gap that is too wide for the direct search."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from marshal_core.model.formulas import Atom, Compound, Formula, Term, conjuncts, is_variable
from marshal_core.model.procedures import Place, arguments_of, outline
from marshal_core.repair.achieving import Deed
from marshal_core.repair.engines import Engine
from marshal_core.repair.inserting import as_steps, insertion
from marshal_core.repair.probing import Case, Failure, Prober
from marshal_core.repair.reducing import Reduction
from marshal_core.repair.simplifying import Unsupported
from marshal_core.repair.variants import Variant, gap_before
from marshal_core.simulation import effects
from marshal_core.simulation.conditions import holds
from marshal_core.simulation.schema import literals
from marshal_core.simulation.simulator import Simulation, TooManySteps, Watch
from marshal_core.simulation.state import State, Touch

MOST_BRIDGES = 6
# The planner's time for each problem, and for all of them.
SECONDS_EACH = 5.0
SECONDS_IN_ALL = 30.0
_FINISHING = 10_000


class _Errand(NamedTuple):
    engine: Engine
    deadline: float
    familiar: Collection[str]  # the instances that the procedure already uses


def bridged(case: Case, targets: Collection[Place | None], engine: Engine) -> Variant | None:
    """Plans from before the first failing step to its needs, and goes on to the next until none is left."""
    variant = case.original
    familiar = {arg for _, step in outline(variant.procedure.steps) for arg in arguments_of(step)}
    errand = _Errand(
        engine, time.monotonic() + SECONDS_IN_ALL, familiar.union(map(str, case.choices[0].values()))
    )
    for _ in range(MOST_BRIDGES):
        failures = case.remaining(variant, targets)
        if not failures or any(not f.unmet or case.world.schema.is_static(f.unmet) for f in failures):
            return None
        first, gap = failures[0], gap_before(variant.procedure, failures[0].place)
        try:
            deeds = _bridge(case, variant, first, gap, errand)
        except Unsupported:
            deeds = None
        if not deeds:
            return None
        ways = as_steps(case, variant.procedure, gap, deeds, first.choice)[
            : 3 if len(case.choices) > 1 else 1
        ]
        tried = [variant.inserting(gap, steps) for steps in ways]
        variant = min(
            tried, key=lambda each: len({failure.mark for failure in case.remaining(each, targets)})
        )
        if finished := insertion(case, variant, targets, _FINISHING):
            return finished
    return None


def _bridge(case: Case, variant: Variant, failure: Failure, gap: Place, errand: _Errand) -> list[Deed] | None:
    """It keeps what the later steps rely on if it can, and else only what the failing step does."""
    state, goals = _goals(case, variant, failure, gap)
    # Aries slows sharply with a plan's length, and Fast Downward's plans are shorter when made whole.
    ways = (_in_stages, _at_once) if errand.engine is Engine.ARIES else (_at_once, _in_stages)
    for goal, way in product(dict.fromkeys(goals), ways):
        if plan := way(state, goal, errand):
            return _shortened(state, plan, goal)
    return None


def _in_stages(state: State, goal: Formula, errand: _Errand) -> list[Deed] | None:
    """One more of the unmet parts at a time, and then whatever that has undone."""
    unmet = [part for part in conjuncts(goal) if holds(state, part, {}) is not True]
    if len(unmet) < 2:
        return None
    start, plan = state.mark(), list[Deed]()
    try:
        for stage in (*(Compound("and", tuple(unmet[: n + 1])) for n in range(len(unmet))), goal):
            if (more := _at_once(state, stage, errand)) is None:
                return None
            for deed in more:
                effects.apply(state, deed.action, effects.bind(state, deed.action, deed.arguments))
            plan += more
        return plan
    finally:
        state.undo(start)


def _at_once(state: State, goal: Formula, errand: _Errand) -> list[Deed] | None:
    if holds(state, goal, {}) is True:
        return []
    if time.monotonic() > errand.deadline:
        return None
    reduction = Reduction(state, goal, errand.familiar)
    for operators in reduction.scopes():
        from marshal_core.repair.planning import solve

        began = time.monotonic()
        if plan := solve(reduction.task(operators), errand.engine, SECONDS_EACH):
            return _shortened(state, plan, goal)
        # A larger problem helps where a smaller one had no plan, not where it took too long.
        if time.monotonic() > min(began + SECONDS_EACH, errand.deadline):
            break
    return None


def _goals(
    case: Case, variant: Variant, failure: Failure, gap: Place
) -> tuple[State, tuple[Formula, Formula]]:
    failures: list[Failure] = []
    touches: list[Touch] = []
    simulation = Simulation(case.world, variant.procedure, failure.choice)
    states: list[State] = []

    def arrive(_: Place) -> None:
        if not states:
            states.append(simulation.state.copy())
            failures.clear()
            simulation.state.touches = touches

    simulation.executor = Prober(simulation, failure.choice, failures.append)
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


def _shortened(state: State, plan: list[Deed], goal: Formula) -> list[Deed]:
    """Without each step that the goal can do without, and the steps that then cannot be done."""
    start, index = state.mark(), 0
    while index < len(plan):
        shorter = []
        for deed in plan[:index] + plan[index + 1 :]:
            binding = effects.bind(state, deed.action, deed.arguments)
            if not effects.unmet(state, deed.action, binding):
                effects.apply(state, deed.action, binding)
                shorter.append(deed)
        if holds(state, goal, {}) is True:
            plan = shorter
        else:
            index += 1
        state.undo(start)
    return plan
