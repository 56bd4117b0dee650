"""The list of similar procedures, in the Assistant panel."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.checking.pieces import WideButton
from marshal_app.ui.panels.checking.section import Remark, Section
from marshal_app.ui.panels.library.commands import compare
from marshal_app.ui.panels.library.enquiry import Enquiry
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, column, frame, row, section
from marshal_app.ui.widgets.text import Label, Paragraph, percent, tooltip
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind
from marshal_core.model.precedents import LibraryAdvice, Neighbour

_UNPROVEN = (
    "The search ran out of time, so these are the best so far, and ≥ marks a figure that may be higher."
)


class Neighbours(Remark):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.enquiry = session, Enquiry.of(session)
        self.enquiry.changed.connect(self.refresh)

    def refresh(self) -> None:
        answer, procedures = self.enquiry.answer, self.session.ontology.procedures
        found = [*(times := self.enquiry.neighbours())]
        shown = [(n.name, self._title(n), percent(n.similarity), n.proven, n.shared) for n in found]
        notes = list(self._notes(answer, found))
        if found and times[found[0]]:
            notes.append(f"You chose the first for {counted(times[found[0]], 'similar procedure')}.")

        def build() -> QLayout:
            listed: list[Part] = (
                [frame(column(*map(self._line, found), gap=0, margin=2), "card")] if found else []
            )
            return section("Similar procedures", *listed, *(Paragraph(note, "muted") for note in notes))

        self.say(len(procedures) > 1 and (shown, notes), build)

    def _notes(self, answer: LibraryAdvice | None, found: list[Neighbour]) -> Iterator[str]:
        if answer is None:
            yield "Looking through the library…"
        elif answer.caveat:
            yield answer.caveat
        elif not found:
            yield (
                "None has a step like these."
                if self.enquiry.about.steps
                else "Write a step or two to see them."
            )
        if answer and found and not answer.proven:
            yield _UNPROVEN

    def _title(self, neighbour: Neighbour) -> str:
        return self.session.desk.named(neighbour.name, Kind.PROCEDURE)

    def _line(self, neighbour: Neighbour) -> QWidget:
        title, figure = self._title(neighbour), percent(neighbour.similarity)
        shared = (
            f"{counted(neighbour.shared, 'step')} in common" if neighbour.shared else "Alike in its title"
        )
        score = Label(figure if neighbour.proven else f"≥ {figure}", "strong")
        score.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        score.setMinimumWidth(score.sizeHint().width())
        contents = row((column(Paragraph(title), Paragraph(shared, "muted"), gap=0), 1), score)
        line = WideButton(f"Compare with {title}", contents, partial(self._compare, neighbour.name))
        line.setAccessibleDescription(f"{'' if neighbour.proven else 'At least '}{figure} similar. {shared}")
        line.setToolTip(tooltip("Compare, borrow steps, or start from it"))
        return line

    def _compare(self, other: str) -> None:
        if self.enquiry.answer:
            compare(self, self.session, self.enquiry.answer.procedure, other)


class Similar(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.neighbours = Neighbours(session)
        self.fill(column(self.neighbours))

    def refresh(self) -> None:
        self.neighbours.refresh()
        self.setVisible(len(self.ontology.procedures) > 1)
