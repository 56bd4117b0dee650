"""The Procedures screen: the list and the open procedure put together, and their commands."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QStackedWidget, QWidget

from marshal_app.ui.panels.procedures import operations
from marshal_app.ui.panels.procedures.commands import commands as checking_commands
from marshal_app.ui.panels.procedures.looks import standing
from marshal_app.ui.panels.review import approving
from marshal_app.ui.panels.review.commands import review_commands, show_history
from marshal_app.ui.panels.review.looks import STATES
from marshal_app.ui.screens.procedures.document import Document
from marshal_app.ui.screens.procedures.procedure_list import ProcedureList
from marshal_app.ui.screens.procedures.replace_form import ReplaceForm
from marshal_app.ui.screens.procedures.template_form import choose_template
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command, Entry
from marshal_app.ui.widgets.controls import (
    button,
    column,
    frame,
    header,
    icon_button,
    pop_up,
    retitle,
    row,
    split,
)
from marshal_app.ui.widgets.sentences import empty_state
from marshal_app.ui.widgets.text import Label, tooltip
from marshal_app.ui.widgets.theme import XS, L, M, icon
from marshal_core.model.approval import State
from marshal_core.model.assessment import headline
from marshal_core.model.changes import SetProcedure
from marshal_core.model.ledger import others_needed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure

_EMPTY, _SUBMIT = Procedure(), "Submit…"
_INVITATION = (
    "Type the steps in your own words, or paste them from a document. Marshal checks them as you go."
)


class ProceduresScreen(Screen):
    """The screen where procedures are written."""

    title, symbol = "Procedures", "list-numbers"
    advice = "Once a procedure is open, its faults, their repairs and similar procedures show here."
    introduction = (
        "Type each step in your own words. Marshal links it to the things that it names, checks it against "
        "the steps before it, and offers repairs in the Assistant panel."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.name = ""  # of the open procedure
        self.sidebar, self.document = ProcedureList(session), Document(session)
        self._first = button("Write a procedure", self._new, "primary", "plus")
        self.views = QStackedWidget()
        self.views.addWidget(empty_state(self.symbol, "No procedures yet", _INVITATION, self._first))
        self.views.addWidget(self.document)
        self._sign, self.verdict, self.revision = (
            QLabel(),
            Label(),
            button("", self._with_open(partial(show_history, self, session)), "quiet"),
        )
        self._approve = button("Approve", self._with_open(self._take_further))
        about = row(row(self._sign, self.verdict, gap=XS), row(self.revision, self._approve), gap=M)
        toggles = [icon_button(c.symbol, f"{c.title} ({c.shortcut})", c.run) for c in self._toggles()]
        new = button("New", self._new, "primary", "plus")
        new.setAccessibleName("New procedure")
        self._tools = frame(row(about, row(*toggles, gap=0), new, gap=L))
        bar = header(self.title, None, self._tools)
        self.setLayout(column(bar, (split((self.sidebar, 230), (self.views, 670)), 1), gap=0))
        names = self.sidebar.list
        names.chosen.connect(self._open_chosen)
        names.opened.connect(self.enter)
        names.keys = {Qt.Key.Key_F2: self._rename, Qt.Key.Key_Delete: self._delete}
        names.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        names.customContextMenuRequested.connect(self._offer_changes)
        self.document.moved.connect(self._select)
        self.document.header.template_wanted.connect(self._fill_from_template)
        self.document.find_bar.replace_wanted.connect(self._replace)
        session.renamed.connect(self._follow_rename)

    def refresh(self) -> None:
        procedures, document = self.session.ontology.procedures, self.document
        row = self.sidebar.list.currentIndex().row()
        self.sidebar.refresh()
        name, spot = document.editor.history_moved() or (self.name, None)
        if name in procedures and name != self.name:
            self.open(name)
        elif self.name in procedures:
            self.document.refresh(self.name)
        else:
            listed = self.sidebar.list.rows or self.sidebar.matching("")
            self.open(listed[min(max(row, 0), len(listed) - 1)] if listed else "")
        if spot and name == self.name:
            document.view.put_caret(spot)
        self.sidebar.list.select([self.name])
        self._show_verdict()

    def open(self, name: str) -> None:
        if self.name in self.session.ontology.procedures:
            self.session.flush()
        else:
            self.document.put_away()
        self.name = name
        self.views.setCurrentIndex(bool(name))
        if name:
            self.sidebar.go(name)
            self.document.open(name)
        else:
            self._select()
        self._show_verdict()
        self.changed.emit()

    def commands(self) -> list[Command]:
        side = Command(
            "Go between the list and the steps", "View/go", self._switch_side, "F6", "", self.isVisible
        )
        finding = [
            Command(title, "Edit/find", run, keys, symbol, lambda: self.session.ontology.procedures)
            for title, run, keys, symbol in (
                ("Find and replace…", self._replace, "Ctrl+H", "swap"),
                ("Find in all procedures…", partial(self._replace, True), "Ctrl+Shift+F", "magnifying-glass"),
            )
        ]
        own = [*self._alterations(), side, *finding, *self._toggles(), *self.document.commands()]
        return [*own, *review_commands(self, self.session), *checking_commands(self, self.session)]

    def entries(self, query: str) -> list[Entry]:
        titles, reveal = self.session.titles, self.session.reveal
        return [
            Entry(
                Cell(titles(name), self.symbol, aside=Kind.PROCEDURE),
                partial(reveal, Caret(name)),
            )
            for name in self.sidebar.matching(query)[:50]
        ]

    def shows(self, subject: object) -> bool:
        caret = _as_caret(subject)
        return caret is not None and caret.procedure in self.session.ontology.procedures

    def reveal(self, subject: object) -> None:
        if caret := _as_caret(subject):
            if caret.procedure != self.name:
                self.open(caret.procedure)
            self.enter()
            if caret.place:
                self.document.go(caret.place)
            else:
                self.document.view.verticalScrollBar().setValue(0)

    def enter(self) -> None:
        (self.document.view if self.name else self._first).setFocus()
        self._select()

    def search(self) -> None:
        if self.name and not self.sidebar.isAncestorOf(self.focusWidget()):
            self.document.find_bar.begin()
        else:
            self.sidebar.show()
            self.sidebar.search.setFocus()
            self.sidebar.search.selectAll()

    def _alterations(self) -> list[Command]:
        def is_open() -> bool:
            return self.isVisible() and bool(self.name)

        menu, keep = "Procedure/change", self._with_open(partial(operations.keep_as_template, self.session))
        return [
            Command("New procedure", "Procedure/new", self._new, "Ctrl+T", "plus"),
            Command(
                "New from a template…", "Procedure/new", self._new_from_template, "Ctrl+Shift+T", "file-text"
            ),
            Command("Keep as a template", "Procedure/new", keep, "", "copy-simple", is_open),
            Command("Duplicate procedure", "Procedure/new", self._duplicate, "", "copy", is_open),
            Command("Rename procedure…", menu, self._rename, "", "pencil-simple", is_open),
            Command("File in a folder…", menu, self._edit_folders, "", "folder-simple", is_open),
            Command("Parameters, start and goal", menu, self._edit_terms, "Ctrl+G", "flag", is_open),
            Command("Delete procedure…", menu, self._delete, "", "trash", is_open),
        ]

    def _switch_side(self) -> None:
        """Tab nests steps, so another key has to lead out of the outline."""
        self.sidebar.show()
        (self.enter if self.sidebar.list.hasFocus() else self.sidebar.list.setFocus)()

    def _toggles(self) -> list[Command]:
        def toggle(
            title: str, keys: str, symbol: str, part: QWidget, show: Callable[[bool], None]
        ) -> Command:
            def run() -> None:
                show(part.isHidden())
                self.changed.emit()

            return Command(
                title, "View/panels", run, keys, symbol, self.isVisible, lambda: not part.isHidden()
            )

        return [
            toggle(
                "List of procedures", "Ctrl+Shift+L", "list-bullets", self.sidebar, self.sidebar.setVisible
            ),
            toggle("Flow diagram", "Ctrl+L", "flow-arrow", self.document.flow, self.document.show_flow),
        ]

    def _with_open(self, run: Callable[[str], object]) -> Callable[[], None]:
        def guarded() -> None:
            if self.name:
                run(self.name)

        return guarded

    def _new(self, draft: Procedure = _EMPTY) -> None:
        """It is filed in the folder that the list shows."""
        if self.isVisible() and (folder := self.sidebar.folder):
            draft = structs.replace(draft, tags=(folder,))
        self.session.reveal(Caret(operations.create(self.session, draft)))
        self.document.header.title.setFocus()

    def _new_from_template(self) -> None:
        if draft := choose_template(self, self.session):
            self._new(draft)

    def _fill_from_template(self) -> None:
        if draft := choose_template(self, self.session):
            typed = structs.asdict(self.session.ontology.procedures[self.name])
            kept = {key: value for key, value in typed.items() if value != getattr(_EMPTY, key)}
            self.session.attempt("Use a template", [SetProcedure(self.name, structs.replace(draft, **kept))])

    def _replace(self, everywhere: bool = False) -> None:
        is_open = self.isVisible() and bool(self.name)
        text = self.document.find_bar.wanted() if is_open else ""
        ReplaceForm(self, self.session, self.name if is_open else "", text).show_form(everywhere)

    def _edit_folders(self) -> None:
        self.document.view.verticalScrollBar().setValue(0)
        self.document.header.folders.setFocus()
        self.document.header.folders.offer()

    def _duplicate(self) -> None:
        self._with_open(lambda name: self.open(operations.duplicate(self.session, name)))()

    def _rename(self) -> None:
        self._with_open(partial(operations.rename, self, self.session))()

    def _delete(self) -> None:
        self._with_open(partial(operations.delete, self, self.session))()

    def _edit_terms(self) -> None:
        self.document.header.unfold(True)
        self.document.view.verticalScrollBar().setValue(0)
        self.document.header.parameter.setFocus()

    def _offer_changes(self) -> None:
        pop_up(self, {command.title: command.run for command in self._alterations() if command.enabled()})

    def _open_chosen(self) -> None:
        if (name := self.sidebar.list.current()) and name != self.name:
            self.open(name)

    def _follow_rename(self, renames: Mapping[Ref, str]) -> None:
        self.name = renames.get(Ref(Kind.PROCEDURE, self.name), self.name)

    def _select(self) -> None:
        view = self.document.view
        if self.isVisible():
            place = view.place if view.procedure.steps else None
            self.session.select([Caret(self.name, place)] if self.name else [])

    def _show_verdict(self) -> None:
        self._tools.setVisible(bool(self.name))
        if procedure := self.session.ontology.procedures.get(self.name):
            assessment, now = (
                self.session.checks.assessment(self.name),
                self.session.checks.standing(self.name),
            )
            title, symbol, tone = standing(procedure, assessment)
            self._sign.setPixmap(icon(symbol, tone).pixmap(L, L))
            self._sign.setToolTip(tooltip(f"{headline(assessment)}. {assessment.unchecked.get(None, '')}"))
            self.verdict.setText(title)
            self.revision.setText(f"Revision {now.revision}, {now.state}")
            self.revision.setAccessibleName(now.summary)
            self.revision.setToolTip(tooltip(f"{now.summary}. Click for its history."))
            self.revision.setIcon(icon(*STATES[now.state]))
            retitle(self._approve, self._next_verb())
            self._approve.setVisible(not now.is_approved)

    def _next_verb(self) -> str:
        state = self.session.checks.standing(self.name).state
        if state is State.DRAFT:
            return _SUBMIT if others_needed(self.session.ontology) else "Approve"
        return "Confirm…" if state is State.UNRECORDED else "Review…"

    def _take_further(self, name: str) -> None:
        (approving.submit if self._next_verb() == _SUBMIT else approving.approve)(self, self.session, name)


def _as_caret(subject: object) -> Caret | None:
    if isinstance(subject, Ref) and subject.kind is Kind.PROCEDURE:
        return Caret(subject.name)
    return subject if isinstance(subject, Caret) else None
