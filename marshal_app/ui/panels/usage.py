"""Where something is used: in procedures, in actions and in the ontology's other definitions."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.looks import SYMBOLS
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import SearchList
from marshal_app.ui.widgets.controls import button
from marshal_app.ui.widgets.dialogs import Dialog, run_with_progress
from marshal_app.ui.widgets.sentences import WideButton, icon_line
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.axiom_wording import axiom_sentence
from marshal_core.model.messages import first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, numbers
from marshal_core.model.usage import UseSite, usage_summary, uses, uses_of
from marshal_core.text.name_index import matches
from marshal_core.text.wording import display, step_text


class UsageDialog(Dialog):
    """A searchable list of the places where a name is used."""

    def __init__(self, parent: QWidget, session: Session, ref: Ref) -> None:
        super().__init__(parent, f"Where “{display(session.ontology, ref)}” is used")
        self.ontology = ontology = session.ontology
        self._labels, self._titles = session.names.labels, session.titles
        self._texts: dict[UseSite, str] = {}
        self._found = run_with_progress(parent, "Searching the procedures", partial(uses_of, ontology, ref))
        self.finder = SearchList("Search the uses", self._find, self._cell, lines=2)
        self.finder.list.empty_text = (
            "Nothing matches." if self._found else "No procedure, action or axiom uses it."
        )
        summary = Paragraph(usage_summary(ontology, ref, self._found), "muted")
        self.arrange(summary, (self.finder, 1), buttons=[button("Close", self.reject)])
        self.resize(720, 540)
        self.finder.list.clicked.connect(self.accept)
        self.finder.list.opened.connect(self.accept)

    def destination(self) -> object:
        if (use := self.finder.list.current()) is None or use.user.kind is not Kind.PROCEDURE:
            return use and use.user
        name = use.user.name
        places = (
            place for each in use.through[:1] for user, place in uses(self.ontology, each) if user == name
        )
        return Caret(name, next(places, use.place))

    def _find(self, query: str) -> list[UseSite]:
        if query.strip() and not self._texts:
            self._texts = {use: self._cell(use).accessible_text() for use in self._found}
        return [use for use in self._found if not query.strip() or matches(query, self._texts[use])]

    def _cell(self, use: UseSite) -> Cell:
        ontology, (user, place, through, axiom) = self.ontology, use
        if axiom:
            detail: str = self._labels.spoken(axiom_sentence(ontology, axiom, user))
        elif user.kind is not Kind.PROCEDURE:
            detail = "In what it involves, needs or does" if user.kind is Kind.ACTION else "In what it takes"
        elif through:
            detail = f"Through {first_few([display(ontology, each) for each in through])}"
        elif place is None:
            detail = "In its parameters, starting conditions or goal"
        else:
            detail = _quoted(ontology, user.name, place)
        title = self._titles(user.name) if user.kind is Kind.PROCEDURE else display(ontology, user)
        return Cell(title, SYMBOLS[user.kind], detail=detail, aside=user.kind)


def _quoted(ontology: Ontology, name: str, place: Place) -> str:
    procedure = ontology.procedures[name]
    step = procedure.step(place)
    number = numbers(procedure.steps[: place[0] + 1])[place]
    return f"{f'Step {number}' if number else step.kind.capitalize()}: {step_text(ontology, step)}"


def first_uses(session: Session, ref: Ref) -> list[QWidget]:
    """The first few steps that use something, in their authors' words, each a way to that step."""
    ontology, lines = session.ontology, list[QWidget]()
    for name, place in [(name, place) for name, place in uses(ontology, ref) if place][:3]:
        text, title = _quoted(ontology, name, place), session.titles(name)
        contents = icon_line(SYMBOLS[Kind.PROCEDURE], Tone.ACCENT, text, detail=title)
        lines.append(WideButton(text, contents, partial(session.reveal, Caret(name, place))))
    return lines


def show_usage(parent: QWidget, session: Session, ref: Ref) -> None:
    """Show where a name is used, and go to the place that the user picks."""
    dialog = UsageDialog(parent, session, ref)
    if dialog.run() and (destination := dialog.destination()):
        session.reveal(destination)
