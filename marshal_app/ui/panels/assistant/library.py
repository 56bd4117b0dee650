"""The Assistant's page on a procedure in the library, and the list of similar procedures."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.library.commands import compare
from marshal_app.ui.panels.library.precedents import PrecedentSearch
from marshal_app.ui.session.selection import LibrarySelection
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage
from marshal_app.ui.widgets.controls import Part, column, frame, row, section
from marshal_app.ui.widgets.sentences import OptionalSlot, WideButton
from marshal_app.ui.widgets.text import Label, Paragraph, percent, tooltip
from marshal_app.ui.widgets.theme import XS, M
from marshal_core.model.messages import counted
from marshal_core.model.precedents import LibraryAdvice, Neighbour


class LibraryPage(AssistantPage):
    """The page with a procedure's title, its purpose and those like it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited)
        self.heading, self.purpose = Paragraph(role="strong"), Paragraph(role="muted")
        self.neighbours = SimilarProcedures(session)
        self.setLayout(column(column(self.heading, self.purpose, gap=XS), self.neighbours, gap=M))

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, LibrarySelection) and subject.procedure in self.session.ontology.procedures

    def refresh(self) -> None:
        if isinstance(subject := self.session.subject, LibrarySelection) and self.speaks_about(subject):
            self.heading.setText(self.session.titles(subject.procedure))
            self.purpose.show_text(self.session.ontology.procedures[subject.procedure].purpose)
            self.neighbours.refresh()


_UNPROVEN = (
    "The search ran out of time, so these are the best so far, and ≥ marks a figure that may be higher."
)


class SimilarProcedures(OptionalSlot):
    """The list of procedures like the selected one. A click compares the two."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.precedents = session, PrecedentSearch.of(session)
        self.precedents.changed.connect(self.refresh)

    def refresh(self) -> None:
        answer, procedures = self.precedents.answer, self.session.ontology.procedures
        found = [*(times := self.precedents.neighbours())]
        shown = [(n.name, self._title(n), percent(n.similarity), n.proven, n.shared) for n in found]
        notes = list(self._notes(answer, found))
        if found and times[found[0]]:
            notes.append(f"You chose the first for {counted(times[found[0]], 'similar procedure')}.")

        def build() -> QLayout:
            listed: list[Part] = (
                [frame(column(*map(self._line, found), gap=0, margin=2), "card")] if found else []
            )
            return section("Similar procedures", *listed, *(Paragraph(note, "muted") for note in notes))

        self.show_if(len(procedures) > 1 and (shown, notes), build)

    def _notes(self, answer: LibraryAdvice | None, found: list[Neighbour]) -> Iterator[str]:
        if answer is None:
            yield "Looking through the library…"
        elif answer.caveat:
            yield answer.caveat
        elif not found:
            yield (
                "None has a step like these."
                if self.precedents.about.steps
                else "Write a step or two to see them."
            )
        if answer and found and not answer.proven:
            yield _UNPROVEN

    def _title(self, neighbour: Neighbour) -> str:
        return self.session.titles(neighbour.name)

    def _line(self, neighbour: Neighbour) -> QWidget:
        title, figure = self._title(neighbour), percent(neighbour.similarity)
        shared = (
            f"{counted(neighbour.shared, 'step')} in common"
            if neighbour.shared
            else "Alike in title or meaning"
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
        if self.precedents.answer:
            compare(self, self.session, self.precedents.answer.procedure, other)
