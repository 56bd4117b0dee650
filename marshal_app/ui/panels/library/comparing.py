"""A procedure beside a similar one, and the ways on from there."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.library.reusing import Borrowing, Starting, roomy
from marshal_app.ui.panels.library.sides import Sides
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.text import shortened
from marshal_core.authoring.reuse.comparison import Comparison, PairVerdict
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind
from marshal_core.model.precedents import Neighbour
from marshal_core.model.procedures import Place


class Comparing(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, name: str, other: str, near: Neighbour | None
    ) -> None:
        ontology, named = session.ontology, partial(session.desk.named, kind=Kind.PROCEDURE)
        super().__init__(parent, f"Compared with “{shortened(named(other), 90)}”")
        self.session, self.name, self.other = session, name, other
        ours, theirs = ontology.procedures[name], ontology.procedures[other]
        self.comparison = Comparison(ontology, ours, theirs, near.mapping if near else ())
        self.sides = Sides(session.desk)
        self.borrow = button("", self._borrow, "primary", "arrow-right")
        self.borrow.setAccessibleName("Borrow steps…")
        self.outcome: Caret | None = None
        others = (
            button("Open it", partial(self._leave_for, Caret(other))),
            button("Start from it…", self._start),
        )
        self.arrange((self.sides, 1), buttons=[*others, button("Close", self.reject), self.borrow])
        roomy(self)
        self.sides.chosen.connect(self._count)
        self.sides.list.opened.connect(self._borrow_selected)
        self.sides.show_comparison(self.comparison, named(other), f"{named(name)} (this one)")
        self.sides.list.setFocus()

    def _missing(self, *, selected: bool) -> list[Place]:
        pairings = self.sides.list.selected() if selected else self.sides.pairings
        return [p.theirs for p in pairings if p.verdict is PairVerdict.MISSING and p.theirs]

    def _count(self) -> None:
        some, every = self._missing(selected=True), self._missing(selected=False)
        self.borrow.setEnabled(bool(every))
        self.borrow.setText(f"Borrow {counted(len(some), 'step')}…" if some else "Borrow the missing steps…")

    def _borrow_selected(self) -> None:
        if self._missing(selected=True):
            self._borrow()

    def _borrow(self) -> None:
        places = self._missing(selected=True) or self._missing(selected=False)
        self._leave_for(
            Borrowing(self, self.session, self.name, self.other, self.comparison, places).settle()
        )

    def _start(self) -> None:
        self._leave_for(Starting(self, self.session, self.other, self.comparison.objects).settle())

    def _leave_for(self, caret: Caret | None) -> None:
        self.outcome = caret
        if caret:
            self.accept()


def compare_procedures(
    parent: QWidget, session: Session, name: str, other: str, near: Neighbour | None
) -> None:
    dialog = Comparing(parent, session, name, other, near)
    if dialog.run():
        session.reveal(dialog.outcome)
