"""From a step's words to its kind, action and arguments."""

from __future__ import annotations

from collections.abc import Sequence

from marshal_core.authoring.readings import Completion, Reading
from marshal_core.model.edits import Edit
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Procedure, Step


class Linker:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology

    def follow(self, edits: Sequence[Edit]) -> None:
        """Keep up with edits that the ontology has already had."""

    def link(self, text: str, procedure: Procedure, place: Place, world: object = None) -> Reading:
        """The step at the place, which may be one past the last, as it is with this text.

        Its children and pictures stay, as does whatever the text is silent about and did not say before.
        """
        return Reading(Step(text=text))

    def link_all(self, procedure: Procedure, world: object = None) -> Procedure:
        """With every free-text step linked, each in the world that those before it leave."""
        return procedure

    def complete(
        self, text: str, cursor: int, procedure: Procedure, place: Place, world: object = None
    ) -> list[Completion]:
        """What could come at the cursor, the best first."""
        return []
