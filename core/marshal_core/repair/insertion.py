"""The search for missing steps: best first, and backwards from each unmet need."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.formulas import TRUE, Compound, Formula, Term, conjuncts, ground, walk
from marshal_core.model.procedures import (
    Link,
    Place,
    Procedure,
    Step,
    StepKind,
    actor_of,
    arguments_of,
    outline,
)
from marshal_core.repair.achievers import GroundAction, achievers, subgoals
from marshal_core.repair.problem import Failure, RepairProblem, weight
from marshal_core.repair.variants import Variant, enclosure, gap_before, is_gap, within
from marshal_core.simulation import effects
from marshal_core.simulation.conditions import Binding, holds
from marshal_core.simulation.places import siblings
from marshal_core.simulation.simulator import Simulation
from marshal_core.text.roles import doer_of, is_person

# How far back from a failure, in gaps between steps, a missing step is looked for.
MOST_GAPS = 80
MOST_CANDIDATES = 400
_FORMS = 3  # that `as_steps` gives, where the parameters have several choices
# What an unmet need counts for, against 1 for an inserted step. Above 1, the search is greedy.
NEED_COST = 1.5
# What a step counts for besides, if it calls on a person who has no part in the procedure.
NEW_PERSON_COST = 4
# Ties go to a step in the plainest form, in the failure's own branch, with known arguments, and near it.
FORM_COST = 0.6
OTHER_BRANCH_COST = 0.1
NEW_ARGUMENT_COST = 0.02
DISTANCE_COST = 0.001
# `fill_gaps` gives up after this many gaps, or once this many budgets are spent in all.
MOST_FILLED = 60
MOST_BUDGETS = 3


class _Candidate(NamedTuple):
    """A ground action that may help, and a gap to put it in."""

    lacks: int  # the ground action's own unmet needs at the gap
    penalty: float
    gap: Place
    achiever: GroundAction


class _SearchNode(NamedTuple):
    """A variant with its failures or, until it is tried, its parent's with the step that is to go in."""

    priority: float
    order: int
    cost: float
    variant: Variant
    pending: tuple[Place, GroundAction, Binding, int] | None
    failures: Sequence[Failure] = ()


def insertion(
    problem: RepairProblem,
    start: Variant,
    targets: Collection[Place | None],
    budget: int,
    earliest: Place = (),
) -> Variant | None:
    """A variant with few more steps that mends the targets, if running `budget` steps finds one.

    No step goes in before the place `earliest`.
    """
    limit, order = problem.spent + budget, count()
    queue = [_SearchNode(0, next(order), 0, start, None, problem.remaining(start, targets))]
    seen = {start.procedure}
    while queue and problem.spent < limit:
        node = heapq.heappop(queue)
        if node.pending:
            gap, achiever, choice, form = node.pending
            variant = node.variant.inserting(
                gap, as_steps(problem, node.variant.procedure, gap, [achiever], choice)[form]
            )
            if variant.procedure not in seen:
                seen.add(variant.procedure)
                failures = problem.remaining(variant, targets)
                priority = node.cost + NEED_COST * weight(failures)
                heapq.heappush(queue, _SearchNode(priority, -next(order), node.cost, variant, None, failures))
        elif not node.failures:
            if problem.is_repair(node.variant, targets):
                return node.variant
        elif all(
            failure.unmet and not problem.world.schema.is_static(failure.unmet) for failure in node.failures
        ):
            failure = node.failures[0]
            alike = weight(each for each in node.failures if each.place == failure.place)
            left = weight(node.failures) - min(alike, len(problem.choices))
            for lacks, penalty, gap, achiever in _candidates(problem, node.variant, failure, earliest):
                for form in range(_FORMS if len(problem.choices) > 1 else 1):
                    cost = node.cost + 1 + penalty + FORM_COST * form
                    priority = cost + NEED_COST * (left + lacks * len(problem.choices))
                    pending = gap, achiever, failure.choice, form
                    heapq.heappush(queue, _SearchNode(priority, next(order), cost, node.variant, pending))
    return None


def as_steps(
    problem: RepairProblem,
    procedure: Procedure,
    gap: Place,
    ground_actions: Sequence[GroundAction],
    choice: Binding,
) -> list[list[Step]]:
    """The forms of the actions as steps: with the parameters, only for this choice, or with the instances."""
    parameters = {arg: name for name, arg in reversed(list(choice.items()))}
    actors = {step.actor for _, step in outline(procedure.steps)}
    near = siblings(procedure, gap)[max(gap[-1] - 1, 0) : gap[-1] + 1]
    inherited = actor_of(procedure, gap[:-1])

    def step(action: str, args: Sequence[str]) -> Step:
        link = Link(action, tuple(args))
        actor = doer_of(problem.world.ontology, link) or next(
            (arg for arg in args if arg in actors), near[-1].actor if near else ""
        )
        return Step(StepKind.ACTION, links=(link,), actor="" if actor == inherited else actor)

    general = [step(action, [parameters.get(arg, arg) for arg in args]) for action, args in ground_actions]
    varying = (
        (name, arg) for name, arg in choice.items() if any(other[name] != arg for other in problem.choices)
    )
    tests = tuple(Compound("=", (name, str(arg))) for name, arg in varying)
    test = tests[0] if len(tests) == 1 else Compound("and", tests)
    guarded = Step(StepKind.IF, condition=test, children=tuple(general))
    if len(problem.choices) == 1:
        return [general]
    return [general, [guarded], [step(*each) for each in ground_actions]]


def _candidates(
    problem: RepairProblem, variant: Variant, failure: Failure, earliest: Place
) -> list[_Candidate]:
    """Each ground action that may help, at each gap since the need last held."""
    procedure, state = variant.procedure, problem.state_at(variant, failure)
    if state is None or failure.unmet is None:
        return []
    needs: dict[Term, int] = {}
    masks: dict[GroundAction, set[int]] = {}
    for subgoal in subgoals(state, failure.unmet):
        for achiever, condition in achievers(state, subgoal):
            binding = achiever.binding(problem.world)
            own = (
                ground(need, binding)
                for need in effects.needs(state, achiever.action)
                if isinstance(need, Formula)
            )
            changing = (need for need in (*own, *conjuncts(condition)) if not state.schema.is_static(need))
            masks.setdefault(achiever, set()).add(
                sum({needs.setdefault(need, 1 << len(needs)) for need in changing})
            )
    named = {term for term in walk(failure.unmet) if isinstance(term, str)} | {*failure.choice.values()}
    used = named | {arg for _, step in outline(procedure.steps) for arg in arguments_of(step)}
    near = named.union(arguments_of(procedure.step(failure.place))) if failure.place else used
    unfamiliar = {
        achiever: sum((arg not in used) + (arg not in near) / 4 for arg in achiever.arguments)
        for achiever in masks
    }
    ontology = problem.world.ontology
    has_people = any(is_person(ontology, name) for name in used if isinstance(name, str))
    new_people = {
        each: sum(arg not in used and is_person(ontology, arg) for arg in each.arguments) if has_people else 0
        for each in masks
    }
    candidates = []
    gaps = _lacking(problem, variant, failure, needs, earliest)
    for distance, (gap, lacking) in enumerate(gaps):
        aside = not within(failure.place or (), enclosure(procedure, gap))
        for achiever, ways in masks.items():
            lacks = min((mask & lacking).bit_count() for mask in ways)
            penalty = (
                DISTANCE_COST * distance
                + NEW_ARGUMENT_COST * unfamiliar[achiever]
                + OTHER_BRANCH_COST * aside
                + NEW_PERSON_COST * new_people[achiever]
            )
            candidates.append(_Candidate(lacks, penalty, gap, achiever))
    problem.spent += (len(candidates) + len(needs) * len(gaps)) // 10 + 2 * len(masks)
    return heapq.nsmallest(MOST_CANDIDATES, candidates)


def _lacking(
    problem: RepairProblem, variant: Variant, failure: Failure, needs: dict[Term, int], earliest: Place
) -> Sequence[tuple[Place, int]]:
    """The gaps, nearest first, each with a bit for every one of the needs that is not met there."""
    procedure = variant.procedure
    gaps: dict[Place, None] = {}

    def gather(place: Place, simulation: Simulation) -> None:
        real = simulation.executor.found is simulation.results.taken
        if real and not simulation.state.sides and holds(simulation.state, failure.unmet or TRUE, {}) is True:
            gaps.clear()
        # A branch that is not taken can only help its own steps.
        if is_gap(procedure, place) and (real or within(failure.place or (), enclosure(procedure, place))):
            gaps.pop(place, None)
            gaps[place] = None

    problem.state_at(variant, failure, gather)
    lacking = dict.fromkeys(reversed([gap for gap in gaps if gap >= earliest][-MOST_GAPS:]), 0)

    def measure(place: Place, simulation: Simulation) -> None:
        if place in lacking:
            lacking[place] = sum(
                bit for need, bit in needs.items() if holds(simulation.state, need, {}) is not True
            )

    problem.state_at(variant, failure, measure)
    return list(lacking.items())


def fill_gaps(problem: RepairProblem, targets: Collection[Place | None], budget: int) -> Variant | None:
    """A variant that mends the targets for which `budget` steps are enough to find what is missing.

    Each gap is filled as if the procedure ended there. That may break a later step, as going back for a tool
    does, which is then the next gap. A target that no steps mend, such as one about the wrong thing, is left.
    """
    variant, limit = problem.original, problem.spent + MOST_BUDGETS * budget
    for _ in range(MOST_FILLED):
        if not (failures := problem.remaining(variant, targets)):
            return variant if variant.changed and problem.is_repair(variant, targets) else None
        procedure, place = variant.procedure, failures[0].place
        cut = place[0] + 1 if place else len(procedure.steps)
        head = structs.replace(procedure, steps=procedure.steps[:cut], goal=TRUE) if place else procedure
        part = RepairProblem(problem.world, head)
        failing = {f.place for f in failures if not place or (f.place and f.place[0] < cut)}
        # A quick look everywhere finds the tool that could be fetched in passing. A long way round is found
        # sooner at one gap.
        tries = ((budget // 6, ()), (budget, gap_before(head, place)), (budget, ())) if part.choices else ()
        filled = next(filter(None, (insertion(part, part.original, failing, *each) for each in tries)), None)
        problem.spent += part.spent
        if problem.spent > limit:
            return None
        if filled is None or not filled.changed:
            others = [target for target in targets if variant.where(target) != place]
            if len(others) == len(targets) or not others:
                return None
            targets = others
            continue
        whole = structs.replace(procedure, steps=filled.procedure.steps + procedure.steps[cut:])
        variant = variant.then(filled._replace(procedure=whole))
    return None
