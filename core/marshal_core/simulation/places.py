"""What stands around a place in an outline."""

from __future__ import annotations

from marshal_core.model.procedures import REMARKS, Place, Procedure, Step


def siblings(procedure: Procedure, place: Place) -> tuple[Step, ...]:
    return procedure.step(place[:-1]).children if place[1:] else procedure.steps


def actor_of(procedure: Procedure, place: Place) -> str:
    """A step's own actor, or else that of the nearest step above it that has one."""
    actors = (procedure.step(place[:depth]).actor for depth in range(len(place), 0, -1))
    return next(filter(None, actors), "")


def remarks_of(procedure: Procedure, place: Place) -> list[Place]:
    """The notes, cautions and warnings that stand right before the step, and so belong to it."""
    steps, first = siblings(procedure, place), place[-1]
    while first and steps[first - 1].kind in REMARKS and not steps[first - 1].children:
        first -= 1
    return [(*place[:-1], index) for index in range(first, place[-1])]
