"""The list of procedures. Only those in sight are checked, so it may be of any length."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame

from marshal_app.ui.panels.procedures.looks import standing
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import choice, column, search_field
from marshal_app.ui.widgets.dialogs import run_with_progress
from marshal_app.ui.widgets.paint_budget import PaintBudget
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.theme import XS, S, Tone, icon
from marshal_core.authoring.filing import folder_sizes, folders_of
from marshal_core.authoring.review import waiting_for
from marshal_core.model import approval
from marshal_core.model.approval import State
from marshal_core.model.edits import Edit, Table
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Procedure, ProcedureHeader
from marshal_core.text.name_index import folded, reading_order
from marshal_core.workspace import Phase, stamp

_MINE = "Waiting for me"
_STATES = {
    "Drafts": (State.DRAFT, State.IN_REVIEW, State.CHANGES_REQUESTED),
    "In review": (State.IN_REVIEW, State.CHANGES_REQUESTED),
    "Approved": (State.APPROVED,),
    "Content not recorded": (State.UNRECORDED,),
    "Changed or withdrawn": (State.CHANGED, State.WITHDRAWN),
}
_SHOWN = ("All procedures", _MINE, *_STATES)


class ProcedureList(QFrame):
    """The searchable list of procedures or of one folder's, each with its verdict."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.search, self.shown = search_field("Search procedures"), choice("Show", _SHOWN)
        self.shown.setSizeAdjustPolicy(self.shown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list = _BudgetedRows(self._cell)
        self._entries: dict[str, tuple[str, str]] = {}  # each name's order and searched text, once known
        self._passing: dict[str, set[str]] = {}  # each filter's, once known
        self._stale = True
        self.setMinimumWidth(180)
        filters = column(self.search, self.shown, gap=XS, margin=S)
        self.setLayout(column(filters, self.list, gap=0))
        self.list.follow_search(self.search)
        self.search.textChanged.connect(self._fill)
        self.shown.currentIndexChanged.connect(self._refilter)
        session.history.listen(Phase.CACHES, self._follow)

    @property
    def folder(self) -> str:
        """The folder that is shown, if one is."""
        return self.shown.currentData() or ""

    def refresh(self) -> None:
        if self._stale:
            self._fill()
        self.list.viewport().update()

    def matching(self, query: str) -> list[str]:
        """Those with the words in their title, name, purpose, number, owner or tags, in reading order."""
        procedures = self.session.ontology.procedures
        if missing := procedures.keys() - self._entries.keys():
            self._entries |= {name: _entry(name, procedures.header(name)) for name in missing}
            self._entries = dict(sorted(self._entries.items(), key=lambda item: item[1]))
        found = list(self._entries)
        for word in folded(query).split():
            found = [name for name in found if word in self._entries[name][1]]
        return found

    def go(self, name: str) -> None:
        if name not in self.list.rows:
            self.search.clear()
            self.shown.setCurrentIndex(0)
            self._fill()
        self.list.select([name])

    def _fill(self) -> None:
        procedures = self.session.ontology.procedures
        if self._stale:
            self._stale = False
            self._list_folders()
        if folder := self.folder:
            is_inside = cache(lambda tags: folder in folders_of(tags))
            names = [
                name for name in self.matching(self.search.text()) if is_inside(procedures.header(name).tags)
            ]
        else:
            names = self._filtered(self.matching(self.search.text()))
        self.list.empty_text = "Nothing matches." if procedures else ""
        self.list.show_rows(names)

    def _refilter(self) -> None:
        self._passing = {}
        self._fill()

    def _filtered(self, names: list[str]) -> list[str]:
        if not self.shown.currentIndex():
            return names
        if (shown := self.shown.currentText()) not in self._passing:
            self._passing[shown] = run_with_progress(
                self, "Reading the revisions", partial(self._passes, shown)
            )
        return [name for name in names if name in self._passing[shown]]

    def _passes(self, shown: str) -> set[str]:
        ontology = self.session.ontology
        if shown == _MINE:
            waiting = (each.subject for each in waiting_for(ontology, stamp().who))
            return {name for kind, name in waiting if kind is Kind.PROCEDURE}
        return {
            name
            for name in [*ontology.procedures]
            if approval.standing(ontology, name).state in _STATES[shown]
        }

    def _list_folders(self) -> None:
        shown, index, current = self.shown, self.shown.currentIndex(), self.folder
        with QSignalBlocker(shown):
            shown.clear()
            shown.addItems(list(_SHOWN))
            for folder, size in folder_sizes(self.session.ontology.procedures.headers().values()).items():
                *above, name = folder.split("/")
                shown.addItem(icon("folder-simple"), f"{'    ' * len(above)}{name} ({size:,})", folder)
            shown.setCurrentIndex(max(shown.findData(current), 0) if current else index)

    def _follow(self, edits: Sequence[Edit]) -> None:
        for _, name, before, after in Table.PROCEDURES.edits_in(edits):
            if _label(before) != _label(after):
                self._entries.pop(name, None)
                self._stale = True
        if self._stale or any(edit.table in (Table.RECORDS, Table.COMMENTS) for edit in edits):
            self._stale |= bool(self.shown.currentIndex())
            self._passing = {}

    def _cell(self, name: str) -> Cell:
        checks, title = self.session.checks, self.session.titles(name, numbered=True)
        if (procedure := self.session.ontology.procedures.get(name)) is None:
            return Cell("", "circle-dashed")
        if not checks.has_assessed(name) and not self.list.budget.allows():
            return Cell(title, "circle-dashed", symbol_tone=Tone.FAINT, detail="Checking…")
        verdict, symbol, tone = standing(procedure, checks.assessment(name))
        detail = f"{checks.standing(name).state.capitalize()} · {verdict}"
        return Cell(title, symbol, symbol_tone=tone, detail=detail)


class _BudgetedRows(Rows[str]):
    """A list whose cells may leave slow work to its next painting."""

    def __init__(self, cell: Callable[[str], Cell]) -> None:
        super().__init__("Procedures", Column("", cell), lines=2)
        self.budget = PaintBudget(self.viewport())

    def paintEvent(self, event: QPaintEvent) -> None:
        with self.budget:
            super().paintEvent(event)


def _entry(name: str, procedure: Procedure | ProcedureHeader) -> tuple[str, str]:
    searched = "\n".join(
        (procedure.title, name, procedure.purpose, procedure.number, procedure.owner, *procedure.tags)
    )
    return f"{reading_order(f'{procedure.number} {procedure.title or name}'.strip())}\0{name}", folded(
        searched
    )


def _label(each: Procedure | None) -> object:
    return each and (each.title, each.purpose, each.number, each.owner, each.tags, each.revision)
