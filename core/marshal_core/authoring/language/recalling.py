"""The world before a step, kept while the author types in that step."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from msgspec import structs

from marshal_core.model.edits import Edit, Table
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Choice, Place, Procedure
from marshal_core.simulation.checking import Situation, situation
from marshal_core.simulation.choices import choices
from marshal_core.simulation.world import World

# An argument is filled in if it comes out the same for this many choices of the procedure's parameters.
_MOST_SITUATIONS = 8


class Recall:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._asked: object = None
        self._found: list[Situation] = []

    def follow(self, edits: Sequence[Edit]) -> None:
        """A procedure's own steps are compared when it is asked about, but not those that it calls."""
        called = self._ontology.procedures_mentioning
        if any(edit.table is not Table.PROCEDURES or called(edit.key) for edit in edits):
            self._asked = None

    def situations(self, world: World, procedure: Procedure, place: Place) -> list[Situation]:
        """One for each of the first few choices of the procedure's parameters."""
        # Within a parallel part, later steps can come first.
        leading = procedure.steps[: place[0] + (len(place) > 1)]
        if (asked := (world, place, procedure.parameters, procedure.start, leading)) != self._asked:
            self._asked, self._found = None, []
            for binding in islice(choices(world, procedure), _MOST_SITUATIONS):
                chosen = tuple(Choice(name, options=(option,)) for name, option in (binding or {}).items())
                self._found.append(situation(world, structs.replace(procedure, parameters=chosen), place))
            self._asked = asked
        return self._found
