"""The forms that make one category, or a pasted list of them, under the parents that Marshal suggests."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from marshal_app.ui.panels.ontology.forms import category_field, described, name_field
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, choice, delayed, frame, row, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Paragraph, percent
from marshal_app.ui.widgets.theme import M, Tone
from marshal_core.assistant import AskParents, Placements
from marshal_core.authoring.fields import existing_name, terms_in
from marshal_core.model.advice import Placement
from marshal_core.model.changes import AddCategory, Recategorise
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref

MOST_TERMS = 2000
_SUGGESTED = 3
_LEAST_SCORE = 0.2  # of a parent that a listed term gets unasked


class NewCategoryForm(Form):
    """The form that makes a category. It suggests parents as the name is typed, and files any `members`."""

    def __init__(
        self, parent: QWidget, session: Session, under: str | None, members: Sequence[str] = ()
    ) -> None:
        title = f"New category for {described(Kind.INSTANCE, members)}" if members else "New category"
        super().__init__(parent, session.names.spoken(title), "Create", 680)
        self._session, self._members = session, members
        self._placement = Placement("", ())
        self.name, self._name_box = name_field(spell=partial(session.new_name.spelling, Kind.CATEGORY))
        self.above = category_field(session, "Under", "Nothing: at the top", under or "")
        self.suggested: Rows[str] = Rows("Suggested parents", Column("", self._cell), lines=2)
        self._same = Paragraph(role="warn")
        self._advice = frame(section("Suggested parents", boxed(self.suggested)))
        self.above.entered.connect(self.accept)
        self.suggested.chosen.connect(self._take)
        self.suggested.opened.connect(self.accept)
        _after_pause(self, self.name.textChanged, 150, self._ask)
        session.answered.connect(self._hear)

    def show_form(self) -> bool:
        self._ask()
        self._advice.hide()
        self._same.hide()
        return self.ask(
            self._name_box, self._same, section("Under", self.above), self._advice, None, commit=self._save
        )

    def _ask(self) -> None:
        self._session.assistant.send(AskParents(tuple(terms_in(self.name.text()))))

    def _hear(self, answer: object) -> None:
        typed = terms_in(self.name.text())
        if isinstance(answer, Placements) and [each.category for each in answer.placements] == typed:
            self._placement = next(iter(answer.placements), Placement("", ()))
            same, names = self._placement.same, self._session.names[Kind.CATEGORY]
            self._same.show_text(f"“{names.title(same)}” may mean the same already." if same else "")
            self.suggested.show_rows(
                [p.name for p in self._placement.parents[:_SUGGESTED] if p.score >= 0.02]
            )
            self.suggested.fit_rows()
            self._advice.setVisible(bool(self.suggested.rows))
            self.show_error(self.problem.text())  # which makes room

    def _cell(self, name: str) -> Cell:
        names, placement = self._session.names, self._placement
        for parent, reasons in zip(placement.parents, placement.reasons, strict=False):
            if parent.name == name:
                title = names[Kind.CATEGORY].title(name)
                return Cell(
                    title, "folder-simple", detail=names.spoken(reasons[0]), aside=percent(parent.score)
                )
        return Cell("")

    def _take(self) -> None:
        if name := self.suggested.current():
            self.above.setText(self._session.names[Kind.CATEGORY].typed(name))

    def _save(self) -> None:
        session, typed = self._session, self.above.text().strip()
        name, labelling = session.new_name(Kind.CATEGORY, self.name.text())
        parents = (existing_name(session.names, Kind.CATEGORY, typed),) if typed else ()
        implied, filings = {above for each in parents for above in session.ontology.supers(each)}, []
        for member in self._members:
            own = session.ontology.instances[member]  # Of several, it keeps those that say something else.
            filings.append(
                Recategorise(member, tuple(c for c in own if c in implied or not own[1:]), (name,))
            )
        changes = [AddCategory(name, parents), *labelling, *filings]
        session.do(f"Create the category “{self.name.text().strip()}”", changes)
        session.reveal(Ref(Kind.CATEGORY, name))


class TermListForm(Form):
    """The form that makes a category of each term in a list, as one undo step."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "New categories from a list", "Create", 860)
        self._session = session
        self._placements: dict[str, Placement] = {}
        self._chosen: dict[str, str | None] = {}  # a parent, "" for the top, or None to leave the term out
        self.text = QPlainTextEdit()
        self.text.setAccessibleName("Terms")
        self.text.setPlaceholderText("Paste or type the terms, one on each line")
        self.text.setTabChangesFocus(True)
        self.list: Rows[str] = Rows("Where they go", Column("", self._cell), lines=2)
        self.list.empty_text = "Marshal suggests a parent for each."
        self.place = choice("Place of the chosen term", [])
        self.place.setPlaceholderText("Select a term to give it another place")
        self.list.chosen.connect(self._offer)
        self.place.activated.connect(self._choose)
        _after_pause(self, self.text.textChanged, 250, self._ask)
        session.answered.connect(self._hear)

    def show_form(self) -> bool:
        self._ask()
        self._offer()
        self.resize(860, 560)
        places = section("Where they go", (boxed(self.list), 1), self.place)
        return self.ask(
            (row((section("Terms", (self.text, 1)), 2), (places, 3), gap=M), 1), commit=self._save
        )

    def _terms(self) -> list[str]:
        return terms_in(self.text.toPlainText())

    def _ask(self) -> None:
        is_long = len(terms := self._terms()) > MOST_TERMS
        self.show_error(f"At most {MOST_TERMS:,} terms are placed in one go." if is_long else "")
        self._session.assistant.send(AskParents(() if is_long else tuple(terms)))

    def _hear(self, answer: object) -> None:
        if isinstance(answer, Placements) and [each.category for each in answer.placements] == self._terms():
            self._placements = {each.category: each for each in answer.placements}
            self.list.show_rows(list(self._placements))
            self._offer()

    def _parent(self, term: str) -> str | None:
        placement = self._placements[term]
        likely = (each.name for each in placement.parents[:1] if each.score >= _LEAST_SCORE)
        return self._chosen.get(term, None if placement.same else next(likely, ""))

    def _wording(self, term: str, parent: str | None) -> str:
        title, placement = self._session.names[Kind.CATEGORY].title, self._placements[term]
        if parent is None:
            return f"Left out: “{title(placement.same)}” may mean the same" if placement.same else "Left out"
        return f"Under {title(parent)}" if parent else "At the top"

    def _cell(self, term: str) -> Cell:
        if term not in self._placements:
            return Cell("")
        parent = self._parent(term)
        scores = (percent(each.score) for each in self._placements[term].parents if each.name == parent)
        symbol, tone = ("minus", Tone.MUTED) if parent is None else ("folder-simple", Tone.TEXT)
        return Cell(term, symbol, tone, detail=self._wording(term, parent), aside=next(scores, ""))

    def _options(self, term: str) -> list[str | None]:
        return [*(each.name for each in self._placements[term].parents), "", None]

    def _offer(self) -> None:
        self.place.clear()
        self.place.setEnabled(bool(term := self.list.current()))
        if term:
            self.place.addItems([self._wording(term, parent) for parent in self._options(term)])
            self.place.setCurrentText(self._wording(term, self._parent(term)))

    def _choose(self, number: int) -> None:
        if term := self.list.current():
            self._chosen[term] = self._options(term)[number]
            self.list.viewport().update()

    def _save(self) -> None:
        if self._terms() != list(self._placements):
            raise ChangeError("Marshal has not placed these terms yet.")
        wanted = {term: parent for term in self._placements if (parent := self._parent(term)) is not None}
        if not wanted:
            raise ChangeError("There is no term to create.")
        changes: list[Change] = []
        for term, parent in wanted.items():
            name, labelling = self._session.new_name(Kind.CATEGORY, term)
            changes += [AddCategory(name, (parent,) if parent else ()), *labelling]
        self._session.do(f"Create {counted(len(wanted), 'category')}", changes)


def _after_pause(form: Form, typed: SignalInstance, milliseconds: int, act: Callable[[], None]) -> None:
    """Act whenever typing pauses, for as long as the form is open."""
    pause = delayed(form, milliseconds, act)
    typed.connect(pause.start)
    form.finished.connect(pause.stop)
