"""Files that are being read in the background, and their way into the workspace."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marshal_app.ui.session.session import Session
from marshal_core.assistant import IMPORTER, AskImport, TaskEnd, Worker
from marshal_core.authoring.reading import as_if_typed
from marshal_core.model.messages import counted
from marshal_core.model.procedures import outline
from marshal_core.text.materials import with_materials_linked
from marshal_core.workspace import Collected, ImportedFile, Review, adopted, review_of


def refusal_of(file: ImportedFile) -> str:
    """Why a file cannot be imported, without its own path."""
    return file.error.removeprefix(f"{file.source}: ").removeprefix(f"{file.source.parent}{os.sep}")


class ImportJob(QObject):
    """The reading of files and folders, which begins at once. The workspace is not changed until `commit`.

    `paths` are all the files, once they are known, and `files` those that have been read or refused so far.
    `reviews` are of those that are the workspace's own exports, by their indexes. A second export of one
    procedure is `postponed`, since it must be compared with what the first leaves.
    """

    progressed = Signal()
    finished = Signal()  # every file has been tried, or the job was stopped

    def __init__(self, parent: QObject, session: Session, paths: Sequence[Path]) -> None:
        super().__init__(parent)
        self.session = session
        self.paths: list[Path] = []
        self.files: list[ImportedFile] = []
        self.reviews: dict[int, Review] = {}
        self.postponed: dict[int, Path] = {}
        self.trouble = ""  # why not even the files could be listed
        # A text file that was picked by hand is meant as a procedure, whatever it looks like.
        self._any_text = not any(path.is_dir() for path in paths)
        self._worker = Worker(IMPORTER, session.post)
        session.closing.connect(self._worker.close)
        self._start(paths)

    @property
    def running(self) -> bool:
        return self._worker.is_running()

    @property
    def accepted(self) -> int:
        """How many of the reviewers' changes are accepted."""
        return sum(len(review.accepted) for review in self.reviews.values())

    def new_files(self) -> dict[int, ImportedFile]:
        """The files that are not the workspace's own exports, by their indexes."""
        own = {*self.reviews, *self.postponed}
        return {at: file for at, file in enumerate(self.files) if at not in own}

    def stop(self) -> None:
        """Read no more, and keep what has been read."""
        if self.running:
            self._finish()

    def commit(self, files: Iterable[ImportedFile] | None = None, unread: Collection[Path] = ()) -> Collected:
        """Add the procedures of these files, or of all, and make the accepted changes, as one undo step.

        `unread` are the files whose steps have yet to be linked.
        """
        session = self.session
        lexicon, reword = session.checks.world.lexicon, as_if_typed(session.checks.read)
        accepted = [
            change
            for review in self.reviews.values()
            for change in review.outcome(session.workspace, lexicon, reword)
        ]
        found = adopted(session.workspace, self.new_files().values() if files is None else files)
        later = {at: new for at, new in enumerate(found.procedures) if new.source in unread}
        for at, new in later.items():
            listed = with_materials_linked(lexicon, new.procedure)
            found.procedures[at] = new._replace(procedure=listed)
        if found.procedures or accepted:
            label = found.label if found.procedures else f"Accept {counted(self.accepted, 'change')}"
            session.do(label, [*accepted, *found.changes])
        for name, procedure, _ in later.values():
            session.reader.read(name, (step.text for _, step in outline(procedure.steps)))
        return found

    def _start(self, paths: Sequence[Path]) -> None:
        session = self.session
        question = AskImport(
            list(paths), session.workspace.own_paths(), session.ontology.copy(), self._any_text
        )
        self._worker.start(question, self._hear, self._hear_end)

    def _hear(self, result: list[Path] | ImportedFile) -> None:
        if isinstance(result, ImportedFile):
            if review := review_of(result, self.session.ontology):
                if any(other.name == review.name and other.changes for other in self.reviews.values()):
                    self.postponed[len(self.files)] = result.source
                else:
                    self.reviews[len(self.files)] = review
            self.files.append(result)
        else:
            self.paths = self.paths or result
        self.progressed.emit()

    def _hear_end(self, end: TaskEnd) -> None:
        if not self.paths:
            self.trouble = end.trouble
        elif left := self.paths[len(self.files) :]:
            # The process died of the file that it was reading, and a new one takes the others.
            self._hear(ImportedFile(left[0], error=f"{left[0]}: {end.trouble}"))
            if left[1:]:
                self._start(left[1:])
                return
        self._finish()

    def _finish(self) -> None:
        self._worker.close()
        self.finished.emit()
