"""In Review: the question that picks between two corrections, and what the chosen one would change."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from marshal_app.ui.widgets.controls import button, column, row
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import M, S
from marshal_core.model.findings import DecidingQuestion


class QuestionBox(QFrame):
    """An answer only selects a resolution. Accepting it is a step of its own."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "well")
        self._question: DecidingQuestion | None = None
        self._text, self._outcome = Paragraph(role="strong"), Label(role="muted")
        answers = (
            button(text, partial(self.answer, yes)) for text, yes in (("Yes (Y)", True), ("No (N)", False))
        )
        self.setLayout(column(self._text, row(*answers, (self._outcome, 1)), gap=S, margin=M))

    def ask(self, question: DecidingQuestion | None) -> None:
        self.setVisible(question is not None)
        if question != self._question:
            self._question = question
            self._text.setText(question.text if question else "")
            self._outcome.setText("Your answer picks the fix.")

    def answer(self, yes: bool) -> None:
        if self._question:
            self.picked.emit(at := self._question.yes if yes else self._question.no)
            self._outcome.setText(f"{'Yes' if yes else 'No'}: that is fix {at + 1}. Accept to make it.")
