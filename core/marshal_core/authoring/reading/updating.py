"""Which steps an edit leaves to be read, and how their readings go into the procedure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping

from msgspec import structs

from marshal_core.authoring.reading.readings import Reading
from marshal_core.model.outlining import differing
from marshal_core.model.procedures import REMARKS, Basis, Place, Procedure, Step, StepKind, outline

# How far before and after an edit, in steps, an assumed reading may change with it.
_BEFORE, _AFTER = 4, 12
_CONDITIONAL = frozenset({StepKind.VERIFY, StepKind.WAIT, StepKind.IF, StepKind.REPEAT})


def affected(before: Procedure, after: Procedure) -> set[str]:
    """The words of the steps that are newly worded, and of the assumed steps around what changed.

    To confirm a reading changes nothing, so the next step stays as the author has seen it.
    """
    old, new = ([(len(at), step) for at, step in outline(each.steps)] for each in (before, after))
    start, old_stop, new_stop = differing(
        *([(depth, step.text, step.actor, meaning(step)) for depth, step in rows] for rows in (old, new))
    )
    if start == old_stop == new_stop:
        return set()
    worded = Counter(step.text for _, step in new[start:new_stop])
    worded -= Counter(step.text for _, step in old[start:old_stop])
    around = new[max(start - _BEFORE, 0) : new_stop + _AFTER]
    return {*worded, *(step.text for _, step in around if step.basis is Basis.ASSUMED)}


def places_to_read(
    procedure: Procedure, texts: Collection[str], chosen: Collection[Step]
) -> tuple[Place, ...]:
    """The open steps that have these words. `chosen` are readings that the author picked."""
    return tuple(
        place
        for place, step in outline(procedure.steps)
        if step.text in texts and is_open(step) and structs.replace(step, children=()) not in chosen
    )


def is_open(step: Step) -> bool:
    """Whether a reading may replace the step's own: no person and no exact wording has settled it."""
    if not step.text or step.kind in REMARKS or step.basis is Basis.CONFIRMED or step.waivers:
        return False
    untested = step.kind in _CONDITIONAL and step.condition is None
    return step.basis is Basis.ASSUMED or step.kind is StepKind.TEXT or untested or bool(step.unread)


def meaning(step: Step) -> tuple[object, ...]:
    """What two readings of the same words are told apart by."""
    return step.kind, step.links, step.condition, step.times


def with_reading(step: Step, read: Step) -> Step:
    """The step as it was read, with the details that it had."""
    return structs.replace(
        read,
        text=step.text,
        quantity=step.quantity or read.quantity,
        actor=read.actor or step.actor,
        tools=step.tools or read.tools,
        seconds=read.seconds if step.seconds is None else step.seconds,
        pictures=step.pictures,
        waivers=step.waivers if read.links == step.links else (),
        children=step.children,
    )


def with_readings(procedure: Procedure, readings: Mapping[Place, Reading]) -> Procedure:
    def updated(steps: tuple[Step, ...], above: Place) -> tuple[Step, ...]:
        found = []
        for index, step in enumerate(steps):
            if reading := readings.get(place := (*above, index)):
                step = with_reading(step, reading.step)
            found.append(
                structs.replace(step, children=updated(step.children, place)) if step.children else step
            )
        return tuple(found)

    return structs.replace(procedure, steps=updated(procedure.steps, ()))
