"""Repairs of a procedure, each validated before it is offered."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile
from typing import TypeVar

from marshal_core.model.assessment import Fault, FaultKind, Repair, RepairKind, unwaived
from marshal_core.model.procedures import Place, Procedure, arguments_of, outline
from marshal_core.repair import labels
from marshal_core.repair.bridging import bridged
from marshal_core.repair.engines import Engine, best_engine
from marshal_core.repair.inserting import insertion
from marshal_core.repair.probing import Case, Failure
from marshal_core.repair.rearranging import moves, repetitions, swaps
from marshal_core.repair.sweeping import swept
from marshal_core.repair.variants import Variant
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.phrasing import is_one_action

T = TypeVar("T")

# How many of the failing steps get repairs of their own, and how many of each kind.
MOST_STEPS = 3
MOST_ALIKE = 3
# Budgets, in steps simulated, so that the same repairs are found on any machine.
EDIT_BUDGET = 1_500
STEP_BUDGET = 5_000
WHOLE_BUDGET = 30_000


def repairs(world: World, procedure: Procedure, engine: Engine | None = None) -> Iterator[Repair]:
    """Smallest first: those of the first failing steps, then one of every fault at once if none was that.

    Each mends the step or the goal that it addresses, and adds no fault. Where more steps fail than get
    repairs of their own, the one of every fault comes first.
    """
    case = Case(world, procedure)
    failing = {fault.place: fault for fault in reversed(case.faults)}
    places = list(dict.fromkeys(fault.place for fault in case.faults))
    # No inserted step mends a wrong name, a conflict, or a need that no action can meet.
    stuck = {f.place for f in case.faults if not _is_achievable(world, f)}
    targets = [place for place in places if place not in stuck]
    is_sketch = (
        bool(targets) and len({failure.place for failure in case.failures(case.original)}) > MOST_STEPS
    )
    whole = swept(case, targets, WHOLE_BUDGET * _scale(case)) if is_sketch else None
    found: dict[Procedure, Repair] = {}
    # What seems to mend a late step of a sketch rests on guesses about all that is missing before it.
    for repair in (
        r for place in places[: 1 if whole else MOST_STEPS] for r in _of_step(case, failing[place])
    ):
        found.setdefault(repair.procedure, repair)
    left = {mended: len(case.failures(Variant(mended))) for mended in found}
    if whole and 0 not in left.values():
        yield _inserted(case, whole, targets)
        found = {mended: repair for mended, repair in found.items() if repair.kind is not RepairKind.INSERT}
    # Where one repair mends everything, the faults are one mistake, and to mend part of it would mislead.
    worthwhile = (repair for repair in found.values() if 0 not in left.values() or not left[repair.procedure])
    yield from sorted(worthwhile, key=lambda repair: _rank(procedure, repair, left[repair.procedure]))
    if (whole and not case.remaining(whole, targets)) or not targets or 0 in left.values():
        return
    engine, budget = engine or best_engine(), WHOLE_BUDGET * _scale(case)
    whole = insertion(case, case.original, targets, budget) or bridged(case, targets, engine)
    if whole is None and len(targets) > 1 and not found:
        whole = bridged(case, targets := targets[:1], engine)
    if whole and (repair := _inserted(case, whole, targets)).procedure not in found:
        yield repair


def why_none(world: World, procedure: Procedure) -> str:
    """What to say when there are no repairs."""
    faults = unwaived(assess(world, procedure))
    if not faults:
        return "There is nothing to repair."
    if all(fault.kind is FaultKind.WORDS for fault in faults):
        return "No repair was found: correct the words or their links, whichever is wrong."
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


def _of_step(case: Case, fault: Fault) -> Iterator[Repair]:
    procedure, ontology, targets = case.original.procedure, case.world.ontology, [fault.place]
    scale = _scale(case)
    if fault.kind is FaultKind.WORDS:
        return  # Only the author knows whether the words or the links are meant.

    def mends(variant: Variant) -> bool:
        changed = variant.procedure != procedure
        return changed and not case.remaining(variant, targets) and case.is_repair(variant, targets)

    removals = [
        Repair(RepairKind.REMOVE, labels.removal_label(procedure, surplus, twin), less.procedure, (), surplus)
        for surplus, twin in repetitions(case, fault)
        if mends(less := case.original.removing(surplus))
    ][:1]
    # Twice in a row is a slip. With other work between the two, a step may as well be missing.
    if fault.place and fault.culprit == (*fault.place[:-1], fault.place[-1] - 1):
        yield from removals
    if _is_achievable(case.world, fault) and (
        v := insertion(case, case.original, targets, STEP_BUDGET * scale)
    ):
        yield _inserted(case, v, targets)
    yield from removals
    for tries in islice(moves(case, fault), MOST_ALIKE):
        for variant, source, gap in _within(case, EDIT_BUDGET * scale // 2, tries):
            if mends(variant):
                label = labels.move_label(procedure, source, gap)
                yield Repair(RepairKind.REORDER, label, variant.procedure, variant.changed)
                break
    swapped = list(islice(filter(mends, _within(case, EDIT_BUDGET * scale, swaps(case, fault))), MOST_ALIKE))
    for variant in (_phrased(case, each, _silenced(procedure, each)) for each in swapped):
        label = labels.swap_label(ontology, procedure, variant)
        yield Repair(RepairKind.SWAP, label, variant.procedure, variant.changed)
    if not swapped and not all(_is_achievable(case.world, f) for f in case.faults if f.place == fault.place):
        yield from islice(_swaps_with_steps(case, fault), 1)


def _swaps_with_steps(case: Case, fault: Fault) -> Iterator[Repair]:
    """The argument that fits may need steps of its own, as the right tool must be fetched."""
    procedure, ontology, targets = case.original.procedure, case.world.ontology, [fault.place]

    def promises(variant: Variant) -> bool:
        return all(_is_achievable(case.world, failure) for failure in case.remaining(variant, targets))

    tries = _within(case, (EDIT_BUDGET + 2 * STEP_BUDGET) * _scale(case), swaps(case, fault))
    for swap in filter(promises, tries):
        if whole := insertion(case, Variant(swap.procedure), targets, STEP_BUDGET * _scale(case)):
            label = labels.swap_label(ontology, procedure, swap)
            whole = _phrased(case, whole, [*whole.changed, *map(whole.where, _silenced(procedure, swap))])
            if whole.changed:
                label += f", and i{labels.insertion_label(ontology, procedure, whole, completes=False)[1:]}"
            changed = sorted({*whole.changed, *filter(None, map(whole.where, swap.changed))})
            yield Repair(RepairKind.SWAP, label, whole.procedure, tuple(changed))


def _inserted(case: Case, variant: Variant, targets: Collection[Place | None]) -> Repair:
    original, variant = case.original.procedure, _phrased(case, variant, variant.changed)
    completes = list(targets) == [None] and variant.procedure.steps[: len(original.steps)] == original.steps
    label = labels.insertion_label(case.world.ontology, original, variant, completes)
    return Repair(
        RepairKind.COMPLETE if completes else RepairKind.INSERT, label, variant.procedure, variant.changed
    )


def _phrased(case: Case, variant: Variant, places: Iterable[Place | None]) -> Variant:
    """With the library's words for the actions at these places."""
    steps = {place: variant.procedure.step(place) for place in places if place}
    phrased = {place: case.phrasebook.step(step) for place, step in steps.items() if is_one_action(step)}
    return variant._replace(procedure=variant.replacing(phrased).procedure)


def _silenced(original: Procedure, swap: Variant) -> list[Place]:
    """The steps whose words did not survive a swap. One with a value shows that best without any."""
    steps = ((place, original.step(place), swap.procedure.step(place)) for place in swap.changed)
    return [place for place, was, now in steps if was.text and not now.text and not now.quantity]


def _is_achievable(world: World, fault: Fault | Failure) -> bool:
    need = fault.kind in (FaultKind.NEED, FaultKind.GOAL)
    return need and fault.unmet is not None and not world.schema.is_static(fault.unmet)


def _scale(case: Case) -> int:
    """A longer procedure takes more steps to try as many variants."""
    return 1 + min(case.length, 5 * len(case.assessment.statuses)) * len(case.choices) // 60


def _within(case: Case, budget: int, tries: Iterable[T]) -> Iterator[T]:
    limit = case.spent + budget
    return takewhile(lambda _: case.spent < limit, tries)
