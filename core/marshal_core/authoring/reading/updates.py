"""Which steps an edit leaves to be read, and how their readings go into the procedure."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from msgspec import structs

from marshal_core.authoring.reading.overrides import retyped
from marshal_core.authoring.reading.readings import Reading
from marshal_core.model.assessment import Assessment, Status
from marshal_core.model.formulas import TRUE
from marshal_core.model.procedures import (
    UNNUMBERED,
    Basis,
    Place,
    Procedure,
    Step,
    StepKind,
    differing,
    map_steps,
    outline,
)

# How far before and after an edit, in steps, an assumed reading may change with it.
_BEFORE, _AFTER = 4, 12
_TESTING = frozenset({StepKind.IF, StepKind.REPEAT, StepKind.WAIT})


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
    """Whether a new reading may replace its links: it is free text, assumed, or a test with no condition."""
    untested = step.kind in _TESTING and step.condition is None
    is_loose = step.kind is StepKind.TEXT or step.basis is Basis.ASSUMED or untested
    return bool(step.text) and step.basis is not Basis.CONFIRMED and is_loose


def meaning(step: Step) -> tuple[object, ...]:
    """What two readings of the same words are told apart by."""
    return step.kind, step.links, step.condition, step.times


def with_reading(step: Step, read: Step) -> Step:
    """The step with another reading of the same words, and the details that it had."""
    before = Step(step.kind, step.text, step.links, step.condition, step.times, unread=step.unread)
    return retyped(structs.replace(step, basis=Basis.WORDS), before, structs.replace(read, text=step.text))


def with_readings(procedure: Procedure, readings: Mapping[Place, Reading]) -> Procedure:
    def updated(steps: tuple[Step, ...], above: Place) -> Iterator[Step]:
        for index, step in enumerate(steps):
            if reading := readings.get(place := (*above, index)):
                step = _merged(step, reading.step)
            yield (
                structs.replace(step, children=tuple(updated(step.children, place)))
                if step.children
                else step
            )

    return structs.replace(procedure, steps=tuple(updated(procedure.steps, ())))


def _merged(step: Step, read: Step) -> Step:
    if step.kind not in _TESTING:
        return with_reading(step, read)
    # A diagram or the author gives the kind, and leaves the condition in words.
    if read.kind is not step.kind or not read.condition:
        return step
    return structs.replace(step, condition=read.condition, times=step.times or read.times, basis=read.basis)


def read_so_far(procedure: Procedure, awaited: Collection[str]) -> Procedure:
    """Without its goal, and without its top steps from the first that holds free text with these words."""
    count = next(
        (
            at[0]
            for at, step in outline(procedure.steps)
            if step.kind is StepKind.TEXT and step.text in awaited
        ),
        len(procedure.steps),
    )
    # The words are left plain, since what they refer to may come later.
    return map_steps(structs.replace(procedure, steps=procedure.steps[:count], goal=TRUE), _unformatted)


def _unformatted(step: Step) -> Step:
    return structs.replace(step, spans=(), table=None)


def with_rest_unchecked(assessment: Assessment, procedure: Procedure) -> Assessment:
    """The assessment of what was `read_so_far`, as one of the whole procedure."""
    rest = [
        at
        for at, step in outline(procedure.steps)
        if at not in assessment.statuses and step.kind not in UNNUMBERED
    ]
    return structs.replace(
        assessment,
        valid=False if assessment.valid is False else None,
        statuses=assessment.statuses | dict.fromkeys(rest, Status.UNCHECKED),
        unchecked=assessment.unchecked | dict.fromkeys(rest, "It is still being read."),
    )
