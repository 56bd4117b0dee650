"""The first stage: the documents that Marshal learns from."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from marshal_app.ui.screens.learn.stage import Stage, footer
from marshal_app.ui.session.import_job import ImportJob, refusal_of
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, column, frame, progress_bar
from marshal_app.ui.widgets.dialogs import tell
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.sentences import empty_state
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.authoring.vocabulary import coverage
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.text.name_index import reading_order
from marshal_core.workspace import ImportedFile

_FORMATS = "Marshal reads Word, PDF, Markdown and plain text. It never changes your files."


class DocumentsStage(Stage):
    """The files as they are read, and then those that need a look, above the library's procedures."""

    title = "Documents"
    advice = (
        "Marshal learns from what your documents have in common, so give it all that you have of one kind. "
        "Thirty are a good start.\n\nYour files are only read, and nothing leaves this computer."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.job: ImportJob | None = None
        self._files: dict[Path, ImportedFile] = {}
        self.list: Rows[str | Path] = Rows("Documents", Column("", self._cell), lines=2)
        self.list.opened.connect(self._open)
        self._status, self._progress = Label(role="muted"), progress_bar("Progress of the import", 120)
        self._stop = button("Stop", lambda: self.job.stop() if self.job else None, "link")
        self._more = button("Add a folder…", self._choose, symbol="folder-open")
        self._next = button("Find the vocabulary", self.finished.emit, "primary")
        self._first = button("Choose a folder…", self._choose, "primary", "folder-open")
        self._empty = empty_state("files", "Start from your documents", _FORMATS, self._first)
        bar = footer(self._progress, self._status, self._stop, None, self._more, self._next)
        self._full = frame(column((column(self.list, margin=(0, XS)), 1), bar, gap=0))
        self.setLayout(column(self._empty, self._full, gap=0))

    def add(self, paths: Sequence[Path]) -> None:
        """Import files and folders, unless others are still being read."""
        if self.job:
            self.session.warned.emit("Other files are still being read. Add these once they are done.")
            return
        self.job = ImportJob(self, self.session, paths)
        self.job.progressed.connect(self.invalidate)
        self.job.finished.connect(self._store)
        self.invalidate()

    def refresh(self) -> None:
        procedures, job = self.session.ontology.procedures, self.job
        if job:
            self._files = {file.source: file for file in reversed(job.files)}
            self._status.setText(
                f"Read {len(job.files):,} of {counted(len(job.paths), 'file')}" if job.paths else "Reading…"
            )
            self._progress.setMaximum(len(job.paths))
            self._progress.setValue(len(job.files))
        else:
            self._status.setText(f"{counted(len(procedures), 'procedure')}: {coverage(procedures.values())}")
        names = (
            ()
            if job
            else sorted(procedures, key=lambda name: (reading_order(self.session.titles(name)), name))
        )
        self.list.show_rows([*self._files, *names])
        self._full.setVisible(is_begun := bool(job or self.list.rows))
        self._empty.setVisible(not is_begun)
        self._progress.setVisible(bool(job))
        self._stop.setVisible(bool(job))
        self._more.setEnabled(not job)
        self._next.setEnabled(bool(procedures) and not job)

    def is_done(self) -> bool:
        return bool(self.session.ontology.procedures)

    def enter(self) -> None:
        (self._next if self.is_done() else self._first).setFocus()

    def _choose(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose the folder of your documents"):
            self.add([Path(folder)])

    def _store(self) -> None:
        """It goes on by itself only if there is nothing to tell of the files."""
        job, self.job = self.job, None
        if job is None:
            return
        noted = sorted(filter(_remarks, job.files), key=lambda file: (not file.error, file.source))
        self._files = {file.source: file for file in noted}
        try:
            if not job.commit().procedures:
                raise MarshalError(job.trouble or "No procedure was found in these files.")
        except MarshalError as error:
            self.session.warned.emit(str(error))
        else:
            if not noted:
                self.finished.emit()
        self.invalidate()
        if self.isVisible():
            self.enter()
        job.deleteLater()

    def _open(self, row: str | Path) -> None:
        if isinstance(row, str):
            self.session.reveal(Caret(row))
        elif remarks := _remarks(self._files[row]):
            tell(self, row.name, "\n\n".join(remarks))

    def _cell(self, row: str | Path) -> Cell:
        if isinstance(row, Path):
            return _file_cell(self._files[row]) if row in self._files else Cell("")
        procedure = self.session.ontology.procedures.get(row)
        return Cell(
            self.session.titles(row), "list-numbers", detail=str(coverage([procedure] if procedure else []))
        )


def _remarks(file: ImportedFile) -> list[str]:
    return [refusal_of(file)] if file.error else [*file.doubts, *file.left_out]


def _file_cell(file: ImportedFile) -> Cell:
    if not (remarks := _remarks(file)):
        steps = counted(coverage(file.procedures.values()).instructions, "instruction")
        return Cell(file.source.name, "check-circle", symbol_tone=Tone.GOOD, detail=steps)
    aside = "Not read" if file.error else counted(len(remarks), "remark")
    symbol, tone = ("x-circle", Tone.BAD) if file.error else ("info", Tone.WARN)
    return Cell(file.source.name, symbol, symbol_tone=tone, detail=remarks[0], aside=aside)
