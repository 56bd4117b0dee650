"""What an author can confirm of a step, and the readings to choose among."""

from __future__ import annotations

from enum import Enum, auto

from msgspec import structs

from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.updates import meaning, with_reading
from marshal_core.model.procedures import Basis, Place, Procedure, Step, StepKind, outline
from marshal_core.simulation.gaps import NO_GAPS, gaps_in
from marshal_core.simulation.world import World
from marshal_core.text.wording import is_heading


class Confirmable(Enum):
    """What confirming a step would say."""

    READING = auto()  # its links are what its words mean
    HEADING = auto()  # it does not govern the steps under it
    FREE_TEXT = auto()  # it changes nothing that is checked


def doubts(world: World, procedure: Procedure) -> dict[Place, Confirmable]:
    """The steps that a person can confirm, in order. Those that only rely on one are left out."""
    found, gaps = {}, gaps_in(world, procedure)
    for place, step in outline(procedure.steps):
        own = gaps.get(place, NO_GAPS)
        if step.basis is Basis.CONFIRMED or not step.text:
            continue
        if step.kind not in (StepKind.TEXT, StepKind.HEADING):
            if own.assumed or step.unread or step.basis is Basis.ASSUMED:
                found[place] = Confirmable.READING
        elif not is_heading(step):
            found[place] = Confirmable.FREE_TEXT
        elif own.assumed or own.unchecked:
            found[place] = Confirmable.HEADING
    return found


def confirmed(step: Step) -> Step:
    return structs.replace(step, basis=Basis.CONFIRMED)


def as_free_text(step: Step) -> Step:
    """With its words and its details, and no reading."""
    return structs.replace(with_reading(step, Step()), waivers=())


def choices(step: Step, reading: Reading) -> tuple[Step, ...]:
    """The step as it is, then as each other reading would make it, the best first.

    Free text comes last, unless the step is that already.
    """
    found = {meaning(step): step}
    for read in (reading.step, *reading.alternatives):
        if read.kind is not StepKind.TEXT:
            found.setdefault(meaning(read), structs.replace(with_reading(step, read), basis=Basis.ASSUMED))
    found.setdefault(meaning(free := as_free_text(step)), free)
    return tuple(found.values())
