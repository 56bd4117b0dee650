"""The world before a step, kept while the author types in that step and carried on to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from marshal_core.model.edits import Edit, Table
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import REMARKS, Choice, Place, Procedure, Step, StepKind
from marshal_core.simulation.checking import Situation, onward, situation
from marshal_core.simulation.choices import choices
from marshal_core.simulation.world import World

# An argument is filled in if it comes out the same for this many choices of the procedure's parameters.
_MOST_SITUATIONS = 8


class Recall:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._asked: object = None
        self._found: list[Situation] = []
        # The top steps that have been run, what they began from, and the situations that they leave.
        self._behind: tuple[Step, ...] = ()
        self._beginning: object = None
        self._reached: list[Situation] = []

    def follow(self, edits: Sequence[Edit]) -> None:
        """A procedure's own steps are compared when it is asked about, but not those that it calls."""
        called = self._ontology.procedures_mentioning
        if any(edit.table is not Table.PROCEDURES or called(edit.key) for edit in edits):
            self._asked = self._beginning = None

    def situations(self, world: World, procedure: Procedure, place: Place) -> list[Situation]:
        """One for each of the first few choices of the procedure's parameters."""
        # Within a parallel part, later steps can come first.
        leading = procedure.steps[: place[0] + (len(place) > 1)]
        if (asked := (world, place, procedure.parameters, procedure.start, leading)) != self._asked:
            self._asked, top = None, place[0]
            while top and procedure.steps[top - 1].kind in (StepKind.IF, *REMARKS):
                top -= 1  # An if is run together with its else.
            rest, within = procedure.steps[top : place[0] + 1], (place[0] - top, *place[1:])
            self._found = [onward(here, rest, within) for here in self._after(world, procedure, top)]
            self._asked = asked
        return self._found

    def _after(self, world: World, procedure: Procedure, count: int) -> list[Situation]:
        """So many top steps. Linking one step after another runs each of them once."""
        behind, beginning = procedure.steps[:count], (world, procedure.parameters, procedure.start)
        if beginning != self._beginning or behind[: len(self._behind)] != self._behind:
            self._behind, self._reached = (), [*_beginnings(world, procedure)]
        if more := behind[len(self._behind) :]:
            self._reached = [onward(here, more, None) for here in self._reached]
        self._behind, self._beginning = behind, beginning
        return self._reached


def _beginnings(world: World, procedure: Procedure) -> Iterator[Situation]:
    for binding in islice(choices(world, procedure), _MOST_SITUATIONS):
        chosen = tuple(Choice(name, options=(option,)) for name, option in (binding or {}).items())
        yield situation(world, Procedure(parameters=chosen, start=procedure.start), None)
