"""The tools and the time that a procedure takes in all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    REMARKS,
    Place,
    Procedure,
    Step,
    StepKind,
    actor_of,
    outline,
    sole_link,
)

MOST_CALLS = 20


class Needs(NamedTuple):
    """The tools and the time that a procedure takes."""

    tools: tuple[str, ...] = ()
    seconds: float = 0


class Totals:
    """The needs of procedures, with those of the procedures that they call."""

    def __init__(self, ontology: Ontology) -> None:
        self._procedures = ontology.procedures
        self._known: dict[str, Needs] = {}
        self._depth = 0

    def of(self, name: str) -> Needs:
        if name not in self._known and name in self._procedures and self._depth < MOST_CALLS:
            self._known[name] = Needs()  # for a procedure that calls itself
            self._depth += 1
            procedure = self._procedures[name]
            seconds = self._in_turn(procedure, [(index,) for index in range(len(procedure.steps))])
            self._known[name] = Needs(tuple(dict.fromkeys(self._tools(procedure.steps))), seconds)
            self._depth -= 1
        return self._known.get(name, Needs())

    def _tools(self, steps: Sequence[Step]) -> Iterator[str]:
        for _, step in outline(steps):
            yield from step.tools
            link = sole_link(step)
            if step.kind is StepKind.CALL and (callee := self._procedures.get(link.target)):
                given = dict(zip((choice.name for choice in callee.parameters), link.arguments, strict=False))
                yield from (given.get(tool) or tool for tool in self.of(link.target).tools)

    def _in_turn(self, procedure: Procedure, places: Sequence[Place]) -> float:
        """The time of some steps one after another, by the longer side of each branch."""
        total = last = 0.0
        for place in places:
            step, seconds = procedure.step(place), self._seconds(procedure, place)
            total += max(0, seconds - last) if step.kind is StepKind.ELSE else seconds
            last = last if step.kind in REMARKS else seconds
        return total

    def _seconds(self, procedure: Procedure, place: Place) -> float:
        """A step's time. A duration of its own covers what is under it."""
        if (step := procedure.step(place)).seconds is not None:
            return step.seconds
        under = [(*place, index) for index in range(len(step.children))]
        if step.kind is StepKind.PARALLEL:
            actors = {child: actor_of(procedure, child) for child in under}
            lanes = ([child for child in under if actors[child] == actor] for actor in {*actors.values()})
            return max((self._in_turn(procedure, lane) for lane in lanes), default=0)
        called = self.of(sole_link(step).target).seconds if step.kind is StepKind.CALL else 0
        return called + self._in_turn(procedure, under) * (1 if step.times is None else step.times)
