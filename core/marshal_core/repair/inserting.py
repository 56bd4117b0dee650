"""A best-first search for missing steps, backwards from each unmet need."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

from marshal_core.model.formulas import TRUE, Compound, Formula, Term, conjuncts, ground, walk
from marshal_core.model.procedures import Link, Place, Procedure, Step, StepKind, arguments_of, outline
from marshal_core.repair.achieving import Deed, achievers, wants
from marshal_core.repair.probing import Case, Failure, weight
from marshal_core.repair.variants import Variant, enclosure, is_gap, within
from marshal_core.simulation import effects
from marshal_core.simulation.conditions import Binding, holds
from marshal_core.simulation.places import actor_of, siblings
from marshal_core.simulation.simulator import Simulation
from marshal_core.text.roles import doer_of, is_person

# How far back from a failure, in gaps between steps, a missing step is looked for.
MOST_GAPS = 80
MOST_OPTIONS = 400
# What an unmet need counts for, against 1 for an inserted step. Above 1, the search is greedy.
GREED = 1.5
# What a step counts for besides, if it calls on a person who has no part in the procedure.
NEWCOMER = 4


class _Option(NamedTuple):
    lacks: int  # the deed's own unmet needs at the gap
    oddness: float  # breaks ties: near the failure, and with the things that the procedure already uses
    gap: Place
    deed: Deed


class _Node(NamedTuple):
    """Until it is tried, a node is its parent's variant with the step that is to go in."""

    priority: float
    order: int
    cost: float
    variant: Variant
    pending: tuple[Place, Deed, Binding, int] | None
    failures: Sequence[Failure] = ()


def insertion(
    case: Case, start: Variant, targets: Collection[Place | None], budget: int, earliest: Place = ()
) -> Variant | None:
    """A variant with few more steps that mends the targets, if running `budget` steps finds one.

    No step goes in before the place `earliest`.
    """
    limit, order = case.spent + budget, count()
    queue = [_Node(0, next(order), 0, start, None, case.remaining(start, targets))]
    seen = {start.procedure}
    while queue and case.spent < limit:
        node = heapq.heappop(queue)
        if node.pending:
            gap, deed, choice, manner = node.pending
            variant = node.variant.inserting(
                gap, as_steps(case, node.variant.procedure, gap, [deed], choice)[manner]
            )
            if variant.procedure not in seen:
                seen.add(variant.procedure)
                failures = case.remaining(variant, targets)
                priority = node.cost + GREED * weight(failures)
                heapq.heappush(queue, _Node(priority, -next(order), node.cost, variant, None, failures))
        elif not node.failures:
            if case.is_repair(node.variant, targets):
                return node.variant
        elif all(
            failure.unmet and not case.world.schema.is_static(failure.unmet) for failure in node.failures
        ):
            failure = node.failures[0]
            alike = weight(each for each in node.failures if each.place == failure.place)
            left = weight(node.failures) - min(alike, len(case.choices))
            for lacks, oddness, gap, deed in _options(case, node.variant, failure, earliest):
                for manner in range(3 if len(case.choices) > 1 else 1):
                    cost = node.cost + 1 + oddness + manner * 0.6
                    priority = cost + GREED * (left + lacks * len(case.choices))
                    pending = gap, deed, failure.choice, manner
                    heapq.heappush(queue, _Node(priority, next(order), cost, node.variant, pending))
    return None


def as_steps(
    case: Case, procedure: Procedure, gap: Place, deeds: Sequence[Deed], choice: Binding
) -> list[list[Step]]:
    """Ways to write deeds as steps: with the parameters, only for this choice, or with the instances."""
    parameters = {arg: name for name, arg in reversed(list(choice.items()))}
    actors = {step.actor for _, step in outline(procedure.steps)}
    near = siblings(procedure, gap)[max(gap[-1] - 1, 0) : gap[-1] + 1]
    inherited = actor_of(procedure, gap[:-1])

    def step(action: str, args: Sequence[str]) -> Step:
        link = Link(action, tuple(args))
        actor = doer_of(case.world.ontology, link) or next(
            (arg for arg in args if arg in actors), near[-1].actor if near else ""
        )
        return Step(StepKind.ACTION, links=(link,), actor="" if actor == inherited else actor)

    general = [step(action, [parameters.get(arg, arg) for arg in args]) for action, args in deeds]
    varying = (
        (name, arg) for name, arg in choice.items() if any(other[name] != arg for other in case.choices)
    )
    tests = tuple(Compound("=", (name, str(arg))) for name, arg in varying)
    test = tests[0] if len(tests) == 1 else Compound("and", tests)
    guarded = Step(StepKind.IF, condition=test, children=tuple(general))
    return [general, [guarded], [step(*deed) for deed in deeds]]


def _options(case: Case, variant: Variant, failure: Failure, earliest: Place) -> list[_Option]:
    """Each deed that may help, at each gap since the need last held."""
    procedure, state = variant.procedure, case.state_at(variant, failure)
    if state is None or failure.unmet is None:
        return []
    needs: dict[Term, int] = {}
    masks: dict[Deed, set[int]] = {}
    for want in wants(state, failure.unmet):
        for deed, condition in achievers(state, want):
            binding = deed.binding(case.world)
            own = (
                ground(need, binding)
                for need in effects.needs(state, deed.action)
                if isinstance(need, Formula)
            )
            changing = (need for need in (*own, *conjuncts(condition)) if not state.schema.is_static(need))
            masks.setdefault(deed, set()).add(
                sum({needs.setdefault(need, 1 << len(needs)) for need in changing})
            )
    named = {term for term in walk(failure.unmet) if isinstance(term, str)} | {*failure.choice.values()}
    used = named | {arg for _, step in outline(procedure.steps) for arg in arguments_of(step)}
    near = named.union(arguments_of(procedure.step(failure.place))) if failure.place else used
    strange = {
        deed: sum((arg not in used) + (arg not in near) / 4 for arg in deed.arguments) for deed in masks
    }
    ontology = case.world.ontology
    has_people = any(is_person(ontology, name) for name in used if isinstance(name, str))
    newcomers = {
        deed: has_people * sum(arg not in used and is_person(ontology, arg) for arg in deed.arguments)
        for deed in masks
    }
    options = []
    gaps = _lacking(case, variant, failure, needs, earliest)
    for distance, (gap, lacking) in enumerate(gaps):
        aside = not within(failure.place or (), enclosure(procedure, gap))
        for deed, ways in masks.items():
            lacks = min((mask & lacking).bit_count() for mask in ways)
            oddness = 0.001 * distance + 0.02 * strange[deed] + 0.1 * aside + NEWCOMER * newcomers[deed]
            options.append(_Option(lacks, oddness, gap, deed))
    case.spent += (len(options) + len(needs) * len(gaps)) // 10 + 2 * len(masks)
    return heapq.nsmallest(MOST_OPTIONS, options)


def _lacking(
    case: Case, variant: Variant, failure: Failure, needs: dict[Term, int], earliest: Place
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

    case.state_at(variant, failure, gather)
    lacking = dict.fromkeys([gap for gap in gaps if gap >= earliest][: -MOST_GAPS - 1 : -1], 0)

    def measure(place: Place, simulation: Simulation) -> None:
        if place in lacking:
            lacking[place] = sum(
                bit for need, bit in needs.items() if holds(simulation.state, need, {}) is not True
            )

    case.state_at(variant, failure, measure)
    return list(lacking.items())
