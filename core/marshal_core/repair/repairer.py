"""The repairs of a procedure and their  Each repair is validated before it is offered."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile
from typing import TypeVar

from marshal_core.model.assessment import Fault, FaultKind, Repair, RepairKind, unwaived
from marshal_core.model.messages import counted, listed
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Procedure, StepKind, arguments_of, numbers, outline
from marshal_core.repair.engines import Engine, best_engine
from marshal_core.repair.insertion import fill_gaps, insertion
from marshal_core.repair.planned_insertion import planned_insertion
from marshal_core.repair.problem import Failure, RepairProblem
from marshal_core.repair.single_edits import moves, repetitions, swaps
from marshal_core.repair.variants import Variant
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.phrasing import is_one_action
from marshal_core.text.wording import step_text, term_text

T = TypeVar("T")

# How many of the failing steps get repairs of their own, and how many of each kind.
MOST_STEPS = 3
MOST_ALIKE = 3
# Budgets, in steps simulated, so that the same repairs are found on any machine.
EDIT_BUDGET = 1_500
STEP_BUDGET = 5_000
WHOLE_BUDGET = 30_000
# They grow by as much again for each this many steps that one trial of the procedure runs.
STEPS_PER_BUDGET = 60
MOST_RUNS_OF_A_STEP = 5
MOST_NAMED = 3  # steps or places in one label


def repairs(world: World, procedure: Procedure, engine: Engine | None = None) -> Iterator[Repair]:
    """The repairs of the first failing steps, smallest first, then one of every fault if none was that.

    Each mends the step or the goal that it addresses, and adds no fault. Where more steps fail than get
    repairs of their own, the one of every fault comes first.
    """
    problem = RepairProblem(world, procedure)
    failing = {fault.place: fault for fault in reversed(problem.faults)}
    places = list(dict.fromkeys(fault.place for fault in problem.faults))
    # No inserted step mends a wrong name, a conflict, or a need that no action can meet.
    stuck = {f.place for f in problem.faults if not _is_achievable(world, f)}
    targets = [place for place in places if place not in stuck]
    has_many_gaps = (
        bool(targets) and len({failure.place for failure in problem.failures(problem.original)}) > MOST_STEPS
    )
    whole = fill_gaps(problem, targets, WHOLE_BUDGET * _scale(problem)) if has_many_gaps else None
    found: dict[Procedure, Repair] = {}
    # What seems to mend a late step then rests on guesses about all that is missing before it.
    for place in places[: 1 if whole else MOST_STEPS]:
        for repair in _of_step(problem, failing[place]):
            found.setdefault(repair.procedure, repair)
    left = {mended: len(problem.failures(Variant(mended))) for mended in found}
    one_mends_all = 0 in left.values()
    if whole and not one_mends_all:
        yield _inserted(problem, whole, targets)
        found = {mended: repair for mended, repair in found.items() if repair.kind is not RepairKind.INSERT}
    # Where one repair mends everything, the faults are one mistake, and to mend part of it would mislead.
    worthwhile = (repair for repair in found.values() if not one_mends_all or not left[repair.procedure])
    yield from sorted(worthwhile, key=lambda repair: _rank(procedure, repair, left[repair.procedure]))
    if (whole and not problem.remaining(whole, targets)) or not targets or one_mends_all:
        return
    engine, budget = engine or best_engine(), WHOLE_BUDGET * _scale(problem)
    whole = insertion(problem, problem.original, targets, budget) or planned_insertion(
        problem, targets, engine
    )
    if whole is None and len(targets) > 1 and not found:
        whole = planned_insertion(problem, targets := targets[:1], engine)
    if whole and (repair := _inserted(problem, whole, targets)).procedure not in found:
        yield repair


def why_none(world: World, procedure: Procedure) -> str:
    """The sentence that says why there are no repairs."""
    faults = unwaived(assess(world, procedure))
    if not faults:
        return "There is nothing to repair."
    if all(fault.kind is FaultKind.WORDS for fault in faults):
        return "No repair was found: correct the words or their links, whichever is wrong."
    if all(fault.kind is FaultKind.REFERENCE for fault in faults):
        return "No repair was found: refer to something else, or take the reference out."
    if any(_is_achievable(world, fault) for fault in faults):
        return "No repair was found: nothing that was tried meets the need without breaking another step."
    if any(fault.kind in (FaultKind.NEED, FaultKind.GOAL) for fault in faults):
        return "No repair was found: no action can bring about what is needed, and no other argument fits."
    return "No repair was found: moving a step or swapping an argument does not mend this."


def _rank(original: Procedure, repair: Repair, left: int) -> tuple[int, int, int]:
    """Small ones first, then those that leave fewest faults, then those that bring in fewest new things."""
    before, after = (
        {name for _, step in outline(each.steps) for name in arguments_of(step)}
        for each in (original, repair.procedure)
    )
    return len(repair.changed) or 1, left, len(after - before)


def _of_step(problem: RepairProblem, fault: Fault) -> Iterator[Repair]:
    procedure, ontology, targets = problem.original.procedure, problem.world.ontology, [fault.place]
    scale = _scale(problem)
    if fault.kind is FaultKind.WORDS:
        return  # Only the author knows whether the words or the links are meant.

    def mends(variant: Variant) -> bool:
        changed = variant.procedure != procedure
        return changed and not problem.remaining(variant, targets) and problem.is_repair(variant, targets)

    removals = [
        Repair(RepairKind.REMOVE, _removal_label(procedure, surplus, twin), less.procedure, (), surplus)
        for surplus, twin in repetitions(problem, fault)
        if mends(less := problem.original.removing(surplus))
    ][:1]
    # Twice in a row is a mistake. With other work between the two, a step may as well be missing.
    if fault.place and fault.culprit == (*fault.place[:-1], fault.place[-1] - 1):
        yield from removals
    if _is_achievable(problem.world, fault) and (
        v := insertion(problem, problem.original, targets, STEP_BUDGET * scale)
    ):
        yield _inserted(problem, v, targets)
    yield from removals
    for tries in islice(moves(problem, fault), MOST_ALIKE):
        for variant, source, gap in _within(problem, EDIT_BUDGET * scale // 2, tries):
            if mends(variant):
                label = _move_label(procedure, source, gap)
                yield Repair(RepairKind.REORDER, label, variant.procedure, variant.changed)
                break
    swapped = list(
        islice(filter(mends, _within(problem, EDIT_BUDGET * scale, swaps(problem, fault))), MOST_ALIKE)
    )
    for variant in (_phrased(problem, each, _lost_words(procedure, each)) for each in swapped):
        label = _swap_label(ontology, procedure, variant)
        yield Repair(RepairKind.SWAP, label, variant.procedure, variant.changed)
    if not swapped and not all(
        _is_achievable(problem.world, f) for f in problem.faults if f.place == fault.place
    ):
        yield from islice(_swaps_with_steps(problem, fault), 1)


def _swaps_with_steps(problem: RepairProblem, fault: Fault) -> Iterator[Repair]:
    """The argument that fits may need steps of its own, as the right tool must be fetched."""
    procedure, ontology, targets = problem.original.procedure, problem.world.ontology, [fault.place]

    def promises(variant: Variant) -> bool:
        return all(_is_achievable(problem.world, failure) for failure in problem.remaining(variant, targets))

    tries = _within(problem, (EDIT_BUDGET + 2 * STEP_BUDGET) * _scale(problem), swaps(problem, fault))
    for swap in filter(promises, tries):
        if whole := insertion(problem, Variant(swap.procedure), targets, STEP_BUDGET * _scale(problem)):
            label = _swap_label(ontology, procedure, swap)
            whole = _phrased(
                problem, whole, [*whole.changed, *map(whole.where, _lost_words(procedure, swap))]
            )
            if whole.changed:
                inserting = _insertion_label(ontology, procedure, whole, completes=False)
                label += f", and {inserting[0].lower()}{inserting[1:]}"
            changed = sorted({*whole.changed, *filter(None, map(whole.where, swap.changed))})
            yield Repair(RepairKind.SWAP, label, whole.procedure, tuple(changed))


def _inserted(problem: RepairProblem, variant: Variant, targets: Collection[Place | None]) -> Repair:
    original, variant = problem.original.procedure, _phrased(problem, variant, variant.changed)
    completes = list(targets) == [None] and variant.procedure.steps[: len(original.steps)] == original.steps
    label = _insertion_label(problem.world.ontology, original, variant, completes)
    return Repair(
        RepairKind.COMPLETE if completes else RepairKind.INSERT, label, variant.procedure, variant.changed
    )


def _phrased(problem: RepairProblem, variant: Variant, places: Iterable[Place | None]) -> Variant:
    """With the library's words for the actions at these places."""
    steps = {place: variant.procedure.step(place) for place in places if place}
    phrased = {place: problem.phrasebook.step(step) for place, step in steps.items() if is_one_action(step)}
    return variant._replace(procedure=variant.replacing(phrased).procedure)


def _lost_words(original: Procedure, swap: Variant) -> list[Place]:
    """The steps whose words did not survive a swap. One with a value shows that best without any."""
    steps = ((place, original.step(place), swap.procedure.step(place)) for place in swap.changed)
    return [place for place, was, now in steps if was.text and not now.text and not now.quantity]


def _is_achievable(world: World, fault: Fault | Failure) -> bool:
    need = fault.kind in (FaultKind.NEED, FaultKind.GOAL)
    return need and fault.unmet is not None and not world.schema.is_static(fault.unmet)


def _scale(problem: RepairProblem) -> int:
    """A longer procedure takes more steps to try as many variants."""
    return (
        1
        + min(problem.length, MOST_RUNS_OF_A_STEP * len(problem.assessment.statuses))
        * len(problem.choices)
        // STEPS_PER_BUDGET
    )


def _within(problem: RepairProblem, budget: int, tries: Iterable[T]) -> Iterator[T]:
    limit = problem.spent + budget
    return takewhile(lambda _: problem.spent < limit, tries)


def _insertion_label(ontology: Ontology, original: Procedure, variant: Variant, completes: bool) -> str:
    """As in every label, step numbers are those of the procedure before the repair."""
    steps = [step for step in map(variant.procedure.step, variant.changed) if step.kind is StepKind.ACTION]
    named = [f"“{step_text(ontology, step)}”" for step in steps]
    what = (
        listed(named)
        if len(named) <= MOST_NAMED
        else f"{counted(len(named), 'step')}, from {named[0]} to {named[-1]}"
    )
    if completes:
        return f"Complete the procedure with {what}"
    numbered = numbers(original.steps)
    old = {variant.where(place): number for place, number in numbered.items() if number}
    following = [place for place, _ in outline(variant.procedure.steps) if place in old]
    wheres = dict.fromkeys(_beside(old, following, place) for place in variant.changed)
    if len(wheres) > MOST_NAMED:
        return f"Insert {counted(len(named), 'step')} in {len(wheres)} places, beginning with {named[0]}"
    return f"Insert {what} {listed(list(wheres))}"


def _move_label(procedure: Procedure, source: Place, gap: Place) -> str:
    numbered = numbers(procedure.steps)
    old: dict[Place | None, str] = {place: n for place, n in numbered.items() if n and place != source}
    places = [place for place, _ in outline(procedure.steps) if place in old]
    return f"Move step {numbered[source]} {_beside(old, places, gap, later=gap > source)}"


def _removal_label(procedure: Procedure, surplus: Place, twin: Place) -> str:
    numbered = numbers(procedure.steps)
    return f"Remove step {numbered[surplus]}, which does the same as step {numbered[twin]}"


def _swap_label(ontology: Ontology, original: Procedure, variant: Variant) -> str:
    numbered = numbers(original.steps)
    pairs = dict.fromkeys(
        (term_text(ontology, old), term_text(ontology, new))
        for place in variant.changed
        for old, new in zip(
            arguments_of(original.step(place)), arguments_of(variant.procedure.step(place)), strict=True
        )
        if old != new
    )
    noun = "steps" if len(variant.changed) > 1 else "step"
    where = f"{noun} {listed([numbered[place] for place in variant.changed])}"
    old, new = next(iter(pairs))
    return (
        f"Exchange {old} and {new} in {where}" if len(pairs) > 1 else f"Use {new} instead of {old} in {where}"
    )


def _beside(old: dict[Place | None, str], places: list[Place], gap: Place, later: bool = False) -> str:
    """By a sibling of the gap if it has one, and else by the step that it is in."""
    family = [place for place in places if place[:-1] == gap[:-1]]
    before = [place for place in family if place < gap]
    after = [place for place in family if place >= gap]
    if after and not (later and before):
        return f"before step {old[after[0]]}"
    if before:
        return f"after step {old[before[-1]]}"
    if gap[:-1] in old:
        return f"under step {old[gap[:-1]]}"
    return _beside(old, places, gap[:-1], later) if len(gap) > 1 else "as the first step"
