"""A procedure as a flat list of its passages, each with its kind and the verdict on it."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.formats.procedures.references import is_reference_note
from marshal_core.model.assessment import Status
from marshal_core.model.procedures import Procedure, Step, numbers, outline
from marshal_core.model.wording import is_heading
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World

HEADING = "heading"


class Passage(NamedTuple):
    """`kind` is the step's, or HEADING. A fault is INVALID even if it is waived, and a remark UNCHECKED."""

    step: Step
    depth: int
    number: str
    kind: str
    status: Status


def passages(world: World, procedure: Procedure) -> list[Passage]:
    """In reading order. The notes that an import adds about changed numbers are not the author's."""
    statuses, numbered = assess(world, procedure).statuses, numbers(procedure.steps)
    return [
        Passage(
            step,
            len(place) - 1,
            numbered[place],
            HEADING if is_heading(step) else step.kind,
            Status.INVALID if status is Status.WAIVED else status,
        )
        for place, step in outline(procedure.steps)
        if not is_reference_note(step)
        for status in [statuses.get(place, Status.UNCHECKED)]
    ]
