"""Reading the whole library again, with a preview of each step that would change."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QWidget

from marshal_app.ui.panels.procedures.captions import understanding_text
from marshal_app.ui.panels.procedures.looks import STATUSES
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import Slot, boxed, button, column, frame, progress_bar, row
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.sentences import icon_line
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, M, S, Tone
from marshal_core.assistant import AskRereading, TaskEnd
from marshal_core.authoring.reading import LABEL, Rereading
from marshal_core.model.assessment import Status
from marshal_core.model.messages import counted, first_few
from marshal_core.model.procedures import Basis, Step

_ABOUT = (
    "Free text and assumed steps are read again, with all that has been confirmed since. "
    "Their words and values, and confirmed steps, stay as they are."
)


class _ChangedStep(NamedTuple):
    """One step of a procedure's rereading."""

    procedure: str
    step: int


class RereadForm(Form):
    """The form that reads the whole library again.

    It asks the reader about one procedure at a time, so Stop only has to stop asking.
    """

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, LABEL, "Apply", 720)
        self.session = session
        self._left = deque(sorted(session.ontology.procedures))
        self._found: dict[str, Rereading] = {}
        self._failed: list[str] = []  # the titles of the procedures that could not be read
        self._read, self._total = 0, len(self._left)
        self._summary = Label(role="strong")
        self._bar = progress_bar("Progress of the reading", maximum=self._total)
        self._working = frame(row((self._bar, 1), button("Stop", self._stop, "link")))
        self.list: Rows[_ChangedStep] = Rows(
            "Steps that would change",
            Column("Step", self._step),
            Column("New reading", self._reading),
            lines=2,
        )
        self._preview = Slot()
        self._approved = QCheckBox(
            "Change approved procedures too. Each gets a draft, and its revision stays in force."
        )
        self._approved.setChecked(True)
        self._approved.setAccessibleName("Change approved procedures too")
        self._approved.toggled.connect(self._show)
        self.list.chosen.connect(self._show_preview)

    def show_form(self) -> None:
        self.resize(860, 600)
        self._ask()
        parts = (
            row((self._summary, 1), (self._working, 1)),
            (boxed(self.list), 1),
            self._preview,
            self._approved,
        )
        self.ask(Paragraph(_ABOUT, "muted"), *parts, commit=self._apply)
        self.session.reader.worker().cancel(AskRereading)

    def _ask(self) -> None:
        if self._left:
            question = AskRereading(self._left[0])
            self.session.reader.worker().start(question, on_end=self._hear, topic=AskRereading)
        self._show()

    def _hear(self, end: TaskEnd) -> None:
        name = self._left.popleft()
        if end.trouble:
            self._failed.append(f"“{self.session.titles(name)}”")
            self.show_error(f"{end.trouble} Not read again: {first_few(self._failed, 5)}.")
        else:
            self._read += 1
            if end.result.steps:
                self._found[name] = end.result
        self._ask()

    def _stop(self) -> None:
        self.session.reader.worker().cancel(AskRereading)
        self._left.clear()
        self._show()

    def _taken(self) -> list[Rereading]:
        return [each for each in self._found.values() if self._approved.isChecked() or not each.becomes_draft]

    def _apply(self) -> None:
        with self.session.reader.storing():
            self.session.do(LABEL, self._taken())

    def _show(self) -> None:
        self.list.empty_text = "" if self._left or self._failed else "No step would change."
        self.list.show_rows(
            [_ChangedStep(name, i) for name, each in self._found.items() for i in range(len(each.steps))]
        )
        if not self.list.selected():
            self.list.select(self.list.rows[:1])
        read = f"{self._read:,} of " if self._read < self._total else ""
        differently = f"{counted(len(self.list.rows), 'step')} read differently"
        self._summary.setText(f"{differently} in {read}{counted(self._total, 'procedure')}")
        self._bar.setValue(self._read)
        self._working.setVisible(bool(self._left))
        self._approved.setEnabled(any(each.becomes_draft for each in self._found.values()))
        taken = sum(len(each.steps) for each in self._taken())
        self.confirm.setText(f"Change {counted(taken, 'step')}")
        self.confirm.setEnabled(bool(taken) and not self._left)
        self._show_preview()

    def _show_preview(self) -> None:
        if change := self.list.current():
            step = self._found[change.procedure].steps[change.step]
            lines = (
                Paragraph(step.before.text, "strong"),
                icon_line("minus", Tone.BAD, self._said(step.before), "muted"),
                icon_line("plus", Tone.GOOD, self._said(step.after)),
            )
            self._preview.fill(column(frame(column(*lines, gap=XS, margin=(M, S)), "well")))

    def _said(self, step: Step) -> str:
        said = understanding_text(self.session.ontology, step)
        return f"{said} (assumed)" if step.basis is Basis.ASSUMED else said

    def _step(self, change: _ChangedStep) -> Cell:
        step = self._found[change.procedure].steps[change.step]
        title = self.session.titles(change.procedure)
        return Cell(step.before.text, detail=f"{title}, step {step.number}")

    def _reading(self, change: _ChangedStep) -> Cell:
        rereading = self._found[change.procedure]
        step = rereading.steps[change.step]
        if rereading.becomes_draft and not self._approved.isChecked():
            return Cell(self._said(step.after), "lock", Tone.MUTED, detail="Approved, so it is left as it is")
        _, symbol, tone = STATUSES[Status.ASSUMED]
        symbol = symbol if step.after.basis is Basis.ASSUMED else "arrow-right"
        return Cell(
            self._said(step.after), symbol, symbol_tone=tone, detail=f"Was: {self._said(step.before)}"
        )


def read_library(parent: QWidget, session: Session) -> None:
    """Open the form that reads the whole library again."""
    RereadForm(parent, session).show_form()
