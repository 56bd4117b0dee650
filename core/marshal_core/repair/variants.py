"""Edited versions of a procedure that remember where its steps have gone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.procedures import (
    REMARKS,
    Place,
    Procedure,
    Step,
    StepKind,
    actor_of,
    outline,
    replaced,
    spliced,
)
from marshal_core.simulation.places import remarks_of, siblings

_ENCLOSURES = frozenset({StepKind.IF, StepKind.ELSE, StepKind.REPEAT})


class _Shift(NamedTuple):
    """An edit that renumbers: steps put in or taken out at `to`, or one moved there from `source`."""

    to: Place
    added: int = 1
    source: Place | None = None

    def moved(self, place: Place) -> Place:
        if self.source is not None:
            if within(place, self.source):
                return self.to + place[len(self.source) :]
            place = _shifted(place, self.source, -1)
        return _shifted(place, self.to, self.added)


class Variant(NamedTuple):
    """An edited procedure. `changed` are the places of its new, moved or altered steps."""

    procedure: Procedure
    changed: tuple[Place, ...] = ()
    shifts: tuple[_Shift, ...] = ()

    def where(self, place: Place | None) -> Place | None:
        """Where a step of the original now is. None, the goal, stays."""
        if place is None:
            return None
        for shift in self.shifts:
            place = shift.moved(place)
        return place

    def inserting(self, place: Place, steps: Sequence[Step]) -> Variant:
        new = [(*place[:-1], place[-1] + p[0], *p[1:]) for p, _ in outline(steps)]
        return self._after(spliced(self.procedure, place, 0, steps), _Shift(place, len(steps)), new)

    def moving(self, source: Place, before: Place) -> Variant:
        """With a step moved, along with its cautions and notes. Both places are as before the move."""
        moved = Variant(self.procedure)
        for place in (*remarks_of(self.procedure, source), source):
            moved = moved._moving(moved.where(place) or (), moved.where(before) or ())
        changed = (*filter(None, map(moved.where, (*self.changed, source))),)
        return Variant(moved.procedure, tuple(sorted(changed)), self.shifts + moved.shifts)

    def removing(self, place: Place) -> Variant:
        return self._after(spliced(self.procedure, place, 1, []), _Shift(place, -1), [])

    def replacing(self, steps: Mapping[Place, Step]) -> Variant:
        procedure = self.procedure
        for place, step in steps.items():
            procedure = replaced(
                procedure, place, structs.replace(step, children=procedure.step(place).children)
            )
        return Variant(procedure, (*self.changed, *steps), self.shifts)

    def then(self, later: Variant) -> Variant:
        """With the edits of a variant of this one's procedure."""
        changed = {*filter(None, map(later.where, self.changed)), *later.changed}
        return Variant(later.procedure, tuple(sorted(changed)), self.shifts + later.shifts)

    def _moving(self, source: Place, before: Place) -> Variant:
        """The step keeps the actor that it inherited."""
        step, to = self.procedure.step(source), _shifted(before, source, -1)
        without = spliced(self.procedure, source, 1, [])
        if (actor := actor_of(self.procedure, source)) != (step.actor or actor_of(without, to[:-1])):
            step = structs.replace(step, actor=actor)
        return self._after(spliced(without, to, 0, [step]), _Shift(to, 1, source), [])

    def _after(self, procedure: Procedure, shift: _Shift, new: Sequence[Place]) -> Variant:
        return Variant(
            procedure, tuple(sorted([*map(shift.moved, self.changed), *new])), (*self.shifts, shift)
        )


def within(place: Place, outer: Place) -> bool:
    """Whether the place is the outer one, or under it."""
    return place[: len(outer)] == outer


def is_gap(procedure: Procedure, place: Place) -> bool:
    """Whether a step may go in here without parting a remark from its step, or an else from its if."""
    steps, index = siblings(procedure, place), place[-1]
    if not steps and len(place) > 1:
        return procedure.step(place[:-1]).kind in _ENCLOSURES
    following = next((step for step in steps[index:] if step.kind not in REMARKS), None)
    if following is None:
        return True
    return following.kind is not StepKind.ELSE and not (index and steps[index - 1].kind in REMARKS)


def gap_before(procedure: Procedure, place: Place | None) -> Place:
    """The nearest place at or before this one where a step may go in. None stands for the end."""
    place = place or (len(procedure.steps),)
    while place[-1] and not is_gap(procedure, place):
        place = (*place[:-1], place[-1] - 1)
    return place


def enclosure(procedure: Procedure, place: Place) -> Place:
    """The innermost branch or repeat around a place, or () if there is none."""
    above = (place[:depth] for depth in range(len(place) - 1, 0, -1))
    return next((outer for outer in above if procedure.step(outer).kind in _ENCLOSURES), ())


def _shifted(place: Place, at: Place, by: int) -> Place:
    depth = len(at) - 1
    first_moved = at[depth] + 1 if by < 0 else at[depth]
    if len(place) > depth and place[:depth] == at[:depth] and place[depth] >= first_moved:
        return (*place[:depth], place[depth] + by, *place[depth + 1 :])
    return place
