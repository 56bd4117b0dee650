"""An export that has come back to the workspace that has its procedure, and what its author accepts."""

from __future__ import annotations

from pathlib import Path

from marshal_core.formats.returns.changes import ReviewerChanges
from marshal_core.formats.returns.revision import ProposedChange, Reword
from marshal_core.formats.returns.sent import Returned, origin_of
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import MarshalError
from marshal_core.model.ontology import Ontology
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.materials import with_materials_linked
from marshal_core.workspace.importing import ImportedFile
from marshal_core.workspace.workspace import Workspace


class Review:
    """A reviewer's `changes` to a procedure. `decisions` says, by their indexes, which are accepted."""

    def __init__(self, ontology: Ontology, name: str, returned: Returned) -> None:
        self.name, self.source, self._returned = name, returned.source, returned
        self.procedure = ontology.procedures[name]
        self._found = ReviewerChanges(returned, self.procedure)
        self.changes, self.remarks = self._found.changes, self._found.remarks
        self.decisions: dict[int, bool] = {}

    @property
    def accepted(self) -> list[int]:
        return sorted(at for at, accepts in self.decisions.items() if accepts)

    @property
    def undisputed(self) -> list[int]:
        """The undecided changes that would undo none of the author's own later edits."""
        return [at for at, each in enumerate(self.changes) if at not in self.decisions and not each.conflict]

    def accept_rest(self) -> None:
        self.decisions |= dict.fromkeys(self.undisputed, True)

    def outcome(self, workspace: Workspace, lexicon: Lexicon, reword: Reword) -> list[SetProcedure]:
        """What makes the accepted changes. The workspace keeps the pictures that they need."""
        if not self.accepted:
            return []
        found, current = self._found, workspace.ontology.procedures.get(self.name)
        if current and current != self.procedure:  # as when its steps were read meanwhile
            found = ReviewerChanges(self._returned, current)
        if not current or list(map(_shown, found.changes)) != list(map(_shown, self.changes)):
            raise MarshalError(f"The procedure has changed meanwhile. Import {self.source.name} again.")
        for path, data in found.pictures.items():
            workspace.pictures.keep(Path(path), data)
        changed = found.applied((found.changes[at] for at in self.accepted), reword)
        return [SetProcedure(self.name, with_materials_linked(lexicon, changed))]


def review_of(file: ImportedFile, ontology: Ontology) -> Review | None:
    """The review of a file, if it is an export of one of the ontology's procedures."""
    if file.returned and (name := origin_of(file.returned, ontology)):
        return Review(ontology, name, file.returned)
    return None


def _shown(change: ProposedChange) -> tuple[object, ...]:
    return change.title, change.before, change.after, change.conflict
