"""The window in which an import is looked over and corrected before anything is added."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from marshal_app.ui.panels.importing.comparison import Comparison
from marshal_app.ui.panels.importing.review_view import ReviewView, contents_of
from marshal_app.ui.session.import_job import ImportJob, refusal_of
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, button, column, delayed, frame, progress_bar, retitle, row
from marshal_app.ui.widgets.dialogs import Form, ask, fill_window
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XL, L, M, S, Tone
from marshal_core.formats.documents import Role
from marshal_core.model.approval import begins_draft
from marshal_core.model.messages import counted
from marshal_core.model.procedures import UNNUMBERED, StepKind, outline
from marshal_core.workspace import Collected, ImportedFile, Review, with_roles

_LIST_WIDTH = 250
_HAZARDS = (StepKind.WARNING, StepKind.CAUTION)


class ImportWindow(Form):
    """A job's files, which can be looked at while others are still being read. A row is a file's place."""

    def __init__(self, parent: QWidget, job: ImportJob) -> None:
        super().__init__(parent, "Import", "Import", 760)
        self.job = job
        self.imported: Collected | None = None
        self._skipped: set[int] = set()
        self._corrections: list[tuple[int, ImportedFile, int]] = []  # each file as it was, and its passage
        self._shown: int | None = None
        self.files: Rows[int] = Rows("Files", Column("", self._cell), lines=2)
        self.comparison = Comparison(job.session.ontology)
        self.review_view = ReviewView()
        self._status, self._bar = Label(role="muted"), progress_bar("Reading the files", 160, 0)
        self._stop = button("Stop", job.stop)
        self._next = button("Next marked passage", self._go_to_next, symbol="arrow-down")
        self._next.setText("Next marked passage (F8)")
        self._undo = button("Undo", self._take_back, symbol="arrow-counter-clockwise")
        self._skip = button("Skip this file", self._toggle_skipped)
        self._as_new = button("Import as a new procedure", self._take_as_new)
        self._headline, self._cause = Paragraph(role="heading"), Paragraph(role="muted")
        self._stack = QStackedWidget()
        self._stack.addWidget(frame(column(None, self._headline, self._cause, None, margin=4 * XL), "well"))
        self._stack.addWidget(self.comparison)
        self._stack.addWidget(self.review_view)
        self._list = boxed(self.files)
        self._list.setFixedWidth(_LIST_WIDTH)
        for message in (self._headline, self._cause):
            message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.files.keys = {Qt.Key.Key_Space: self._toggle_skipped}
        self.files.chosen.connect(self._show_file)
        self.files.opened.connect(self._take_focus)
        self.review_view.decided.connect(self._show_totals)
        self.comparison.recast.connect(self._recast)
        # Files may come by the hundred each second.
        self._soon = delayed(self, 50, self._follow_job)
        job.progressed.connect(self._follow_soon)
        job.finished.connect(self._follow_job)
        for keys, run in (
            ("F8", self._go_to_next),
            ("Ctrl+Z", self._take_back),
            ("Ctrl+Return", self.confirm.click),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(run)

    def show_form(self) -> Collected | None:
        """Wait for the user, and return what was imported, if anything."""
        self._commit = self._import
        heading = row(Label("Import", "title"), (self._status, 1), self._bar, self._stop, gap=M)
        buttons = row(
            self._next,
            self._undo,
            self._skip,
            self._as_new,
            None,
            button("Cancel", self.reject),
            self.confirm,
        )
        body = row(self._list, (self._stack, 1), gap=M)
        self.setLayout(column(heading, (body, 1), self.problem, buttons, gap=M, margin=(L, L - S + 4)))
        self.show_error("")
        self._follow_job()
        fill_window(self)
        try:
            self.run()
        finally:
            self.job.stop()
            self.comparison.pages.close_thread()
        return self.imported

    def reject(self) -> None:
        decided = sum(len(review.decisions) for review in self.job.reviews.values())
        counts = {"correction": len(self._corrections), "decision": decided}
        lost = " and ".join(counted(count, what) for what, count in counts.items() if count)
        text = f"Nothing is imported, and {lost} will be lost."
        if not lost or ask(self, "Cancel the import?", text, "Discard", cancel="Go back"):
            super().reject()

    def _wanted(self) -> list[ImportedFile]:
        """The files whose procedures will be added."""
        return [file for at, file in self.job.new_files().items() if at not in self._skipped]

    def _review(self) -> Review | None:
        return None if self._shown is None else self.job.reviews.get(self._shown)

    def _take_as_new(self) -> None:
        if self._shown is not None:
            del self.job.reviews[self._shown]
            self._show_file()

    def _take_focus(self) -> None:
        if self._review():
            self.review_view.list.setFocus()
        else:
            self.comparison.take_focus()

    def _import(self) -> None:
        corrected = {self.job.files[at].source for at, _, _ in self._corrections}
        self.imported = self.job.commit(self._wanted(), unread=corrected)

    def _follow_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _follow_job(self) -> None:
        job = self.job
        self.files.show_rows(range(len(job.paths)))
        self._list.setVisible(len(job.paths) > 1)
        self._bar.setMaximum(len(job.paths) if len(job.paths) > 1 else 0)
        self._bar.setValue(len(job.files))
        for widget in (self._bar, self._stop):
            widget.setVisible(job.running)
        if job.paths and self.files.current() is None:
            self.files.select([0])
        if self._shown is None:
            self._show_file()
            self._take_focus()
        self._show_totals()

    def _current(self) -> ImportedFile | None:
        at = self.files.current()
        return self.job.files[at] if at is not None and at < len(self.job.files) else None

    def _show_file(self) -> None:
        file, job = self._current(), self.job
        self._shown = self.files.current() if file else None
        if (review := self._review()) and (review.changes or review.remarks):
            ontology = self.job.session.ontology
            self.review_view.show_review(
                review, review.name in ontology.procedures and begins_draft(ontology, review.name)
            )
            self._stack.setCurrentWidget(self.review_view)
        elif review:
            self._say(f"{review.source.name} has come back as it was sent", "There is nothing to accept.")
        elif file and self._shown in job.postponed:
            cause = "Another of these files has changes to the same procedure, and those are decided first."
            self._say(f"{file.source.name} comes next", cause)
        elif file and not file.error:
            self.comparison.summary.setText(_contents(file))
            self._stack.setCurrentWidget(self.comparison)
            self.comparison.show_file(file)
        else:
            waiting = "Reading…" if job.running else "Not read" if job.paths else "There is nothing to import"
            headline = f"{file.source.name} cannot be imported" if file else waiting
            self._say(headline, refusal_of(file) if file else job.trouble)
        self._show_totals()

    def _say(self, headline: str, cause: str) -> None:
        self._stack.setCurrentIndex(0)
        self._headline.setText(headline)
        self._cause.setText(cause)

    def _show_totals(self) -> None:
        job, file = self.job, self._current()
        wanted, refused = self._wanted(), sum(bool(each.error) for each in job.files)
        count = sum(len(each.procedures) for each in wanted)
        if job.running:
            self._status.setText(
                f"Read {len(job.files):,} of {counted(len(job.paths), 'file')}" if len(job.paths) > 1 else ""
            )
        else:
            unread = len(job.paths) - len(job.files)
            parts = [
                f"{counted(len(job.files) - refused, 'file')} read" if len(job.paths) > 1 else "",
                f"{refused:,} cannot be imported" if refused and len(job.paths) > 1 else "",
                f"stopped before {unread:,} more" if unread else "",
                _marks(wanted) or ("nothing left out or in doubt" if count else ""),
            ]
            said = " · ".join(filter(None, parts))
            self._status.setText(said[:1].upper() + said[1:])
        self.confirm.setText(_verb(count, job.accepted if job.reviews else None))
        self.confirm.setAccessibleName(self.confirm.text().split()[0])
        self.confirm.setEnabled(bool(count or job.accepted or job.postponed) and not job.running)
        self._as_new.setVisible(bool(self._review()))
        self._next.setVisible(not self._review())
        self._next.setEnabled(
            any(e.notice for each in wanted if each.document for e in each.document.original)
        )
        self._undo.setVisible(bool(self._corrections))
        is_new = self._shown in job.new_files()
        self._skip.setVisible(len(job.paths) > 1 and bool(file and not file.error) and is_new)
        self.files.viewport().update()
        retitle(self._skip, "Import this file" if self.files.current() in self._skipped else "Skip this file")

    def _cell(self, at: int) -> Cell:
        name = self.job.paths[at].name
        if at >= len(self.job.files):
            return Cell(
                name, "circle-dashed", Tone.MUTED, detail="Waiting" if self.job.running else "Not read"
            )
        if (file := self.job.files[at]).error:
            return Cell(name, "x-circle-fill", symbol_tone=Tone.BAD, detail=refusal_of(file))
        if review := self.job.reviews.get(at):
            return Cell(name, "chat-text", symbol_tone=Tone.ACCENT, detail=contents_of(review))
        if at in self.job.postponed:
            return Cell(name, "circle-dashed", Tone.MUTED, detail="Comes next")
        if at in self._skipped:
            return Cell(name, "minus-circle", Tone.MUTED, detail="Skipped")
        if marks := _marks([file]):
            return Cell(name, "warning", symbol_tone=Tone.WARN, detail=marks)
        return Cell(name, "check", symbol_tone=Tone.GOOD, detail=_contents(file))

    def _toggle_skipped(self) -> None:
        if (at := self.files.current()) is not None:
            self._skipped ^= {at} - {*self.job.reviews, *self.job.postponed}
            self._show_totals()

    def _recast(self, passages: Sequence[int], role: Role) -> None:
        if (at := self._shown) is not None:
            self._corrections.append((at, file := self.job.files[at], passages[0]))
            self.job.files[at] = with_roles(file, self.job.session.ontology, passages, role)
            self._show_file()

    def _take_back(self) -> None:
        if self._corrections:
            at, self.job.files[at], passage = self._corrections.pop()
            self._go_to(at, passage)

    def _go_to_next(self) -> None:
        """Go to the next passage that is left out or in doubt, in this file or a later one, and round."""
        marked = [
            (at, passage)
            for at, file in enumerate(self.job.files)
            if file.document and at not in self._skipped
            for passage, excerpt in enumerate(file.document.original)
            if excerpt.notice
        ]
        passage = self.comparison.original.current() if self.comparison.isVisible() else None
        here = self.files.current() or 0, -1 if passage is None else passage
        if marked:
            self._go_to(*next((place for place in marked if place > here), marked[0]))

    def _go_to(self, at: int, passage: int) -> None:
        self.files.select([at])
        self._show_file()
        self.comparison.go_to(passage)


def _verb(procedures: int, accepted: int | None) -> str:
    """What the main button does. `accepted` is None where no file is a reviewer's."""
    if accepted is None:
        return f"Import {counted(procedures, 'procedure')}" if procedures > 1 else "Import"
    changes = counted(accepted, "change")
    return (
        f"Import {counted(procedures, 'procedure')} and apply {changes}" if procedures else f"Apply {changes}"
    )


def _marks(files: Sequence[ImportedFile]) -> str:
    counts = {"in doubt": sum(len(f.doubts) for f in files), "left out": sum(len(f.left_out) for f in files)}
    return " · ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def _contents(file: ImportedFile) -> str:
    kinds = Counter(step.kind for each in file.procedures.values() for _, step in outline(each.steps))
    counts = {
        "step": sum(count for kind, count in kinds.items() if kind not in UNNUMBERED),
        "material": kinds[StepKind.MATERIAL],
        "warning": sum(kinds[kind] for kind in _HAZARDS),
    }
    return " · ".join(counted(count, what) for what, count in counts.items() if count or what == "step")
