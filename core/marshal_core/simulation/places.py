"""What stands around a place in an outline."""

from __future__ import annotations

from itertools import dropwhile

from marshal_core.model.procedures import NOTICES, REMARKS, Place, Procedure, Step


def siblings(procedure: Procedure, place: Place) -> tuple[Step, ...]:
    return procedure.step(place[:-1]).children if place[1:] else procedure.steps


def remarks_of(procedure: Procedure, place: Place) -> list[Place]:
    """The notes, cautions and warnings right before the step, and so its own, with any figure after one."""
    steps, first = siblings(procedure, place), place[-1]
    while first and steps[first - 1].kind in REMARKS and not steps[first - 1].children:
        first -= 1
    own = dropwhile(lambda index: steps[index].kind not in NOTICES, range(first, place[-1]))
    return [(*place[:-1], index) for index in own]
