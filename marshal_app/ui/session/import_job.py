"""Files that are being read in the background, and their way into the workspace."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marshal_app.ui.session.session import Session
from marshal_core.assistant.messages import AskImport
from marshal_core.assistant.services import IMPORTER
from marshal_core.assistant.tasks import TaskEnd
from marshal_core.assistant.worker import Worker
from marshal_core.model.procedures import outline
from marshal_core.text.materials import with_materials_linked
from marshal_core.workspace.adopting import Collected, adopted
from marshal_core.workspace.importing import ImportedFile


class ImportJob(QObject):
    """The reading of files and folders, which begins at once. The workspace is not changed until `commit`.

    `paths` are all the files, once they are known, and `files` those that have been read or refused so far.
    """

    progressed = Signal()
    finished = Signal()  # every file has been tried, or the job was stopped

    def __init__(self, parent: QObject, session: Session, paths: Sequence[Path]) -> None:
        super().__init__(parent)
        self.session = session
        self.paths: list[Path] = []
        self.files: list[ImportedFile] = []
        self.trouble = ""  # why not even the files could be listed
        # A text file that was picked by hand is meant as a procedure, whatever it looks like.
        self._any_text = not any(path.is_dir() for path in paths)
        self._worker = Worker(IMPORTER, session.post)
        session.closing.connect(self._worker.close)
        self._start(paths)

    @property
    def running(self) -> bool:
        return self._worker.is_running()

    def stop(self) -> None:
        """Read no more, and keep what has been read."""
        if self.running:
            self._finish()

    def commit(self, files: Iterable[ImportedFile] | None = None, unread: Collection[Path] = ()) -> Collected:
        """Add the procedures of these files, or of all that were read, as one undo step.

        `unread` are the files whose steps have yet to be linked.
        """
        session = self.session
        found = adopted(session.workspace, self.files if files is None else files)
        later = {at: new for at, new in enumerate(found.procedures) if new.source in unread}
        for at, new in later.items():
            listed = with_materials_linked(session.checks.world.lexicon, new.procedure)
            found.procedures[at] = new._replace(procedure=listed)
        session.do(found.label, found.changes)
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
