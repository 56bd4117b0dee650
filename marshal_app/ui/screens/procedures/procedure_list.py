"""The list of procedures. Only those in sight are checked, so it may be of any length."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame

from marshal_app.ui.panels.procedures.looks import fitted, standing
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import choice, column, search_field
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, glyph, scaled
from marshal_core.model.edits import Edit, Table
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Procedure
from marshal_core.text.name_index import folded, reading_order
from marshal_core.workspace.history import Phase

_SHOWN: dict[str, Callable[[Procedure], object]] = {
    "All procedures": lambda _: True,
    "Drafts": lambda procedure: not procedure.approval,
    "Approved": lambda procedure: procedure.approval,
}


class ProcedureList(QFrame):
    """The searchable list of procedures, each with its verdict."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.search, self.shown = search_field("Search procedures"), choice("Show", _SHOWN)
        self.list: Rows[str] = Rows("Procedures", Column("", self._cell), lines=3)
        self.list.paint_cell = _paint
        self._entries: dict[str, tuple[str, str]] = {}  # each name's order and searched text, once known
        self._stale = True
        self.setMinimumWidth(180)
        filters = column(self.search, self.shown, gap=XS, margin=S)
        self.setLayout(column(filters, self.list, gap=0))
        self.list.follow_search(self.search)
        self.search.textChanged.connect(self._fill)
        self.shown.currentIndexChanged.connect(self._fill)
        session.history.listen(Phase.CACHES, self._follow)

    def refresh(self) -> None:
        if self._stale:
            self._fill()
        self.list.viewport().update()

    def matching(self, query: str) -> list[str]:
        """The procedures whose title, name or purpose has the words, in reading order."""
        procedures = self.session.ontology.procedures
        if missing := procedures.keys() - self._entries.keys():
            self._entries |= {name: _entry(name, procedures[name]) for name in missing}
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
        procedures, wanted = self.session.ontology.procedures, _SHOWN[self.shown.currentText()]
        self._stale = False
        self.list.empty_text = "Nothing matches." if procedures else ""
        self.list.show_rows([name for name in self.matching(self.search.text()) if wanted(procedures[name])])

    def _follow(self, edits: Sequence[Edit]) -> None:
        for _, name, before, after in Table.PROCEDURES.edits_in(edits):
            if _label(before) != _label(after):
                self._entries.pop(name, None)
                self._stale = True

    def _cell(self, name: str) -> Cell:
        checks = self.session.checks
        if (procedure := self.session.ontology.procedures.get(name)) is None:
            return Cell("", "circle-dashed")
        title, symbol, tone = standing(procedure, checks.assessment(name))
        detail = f"{'Approved' if procedure.approval else 'Draft'} · {title}"
        return Cell(checks.named(name, Kind.PROCEDURE), symbol, symbol_tone=tone, detail=detail)


def _paint(painter: QPainter, area: QRect, cell: Cell, font: QFont) -> None:
    """Titles are long and alike, so they get two lines."""
    text, metrics = area.adjusted(M + L + S, 0, -S, 0), QFontMetrics(font)
    title = fitted(metrics, " ".join(cell.text[:200].split()), text.width())
    height = metrics.height() * (1 + title.count("\n"))
    text.setTop(area.top() + (area.height() - height - metrics.height()) // 2)
    sign = glyph(cell.symbol, cell.symbol_tone, L, painter.device().devicePixelRatioF())
    painter.drawPixmap(area.left() + M, text.top(), sign)
    painter.setFont(font)
    painter.setPen(colour(Tone.TEXT))
    painter.drawText(text, Qt.AlignmentFlag.AlignTop, title)
    painter.setFont(scaled(font, 0.85))
    painter.setPen(colour(Tone.MUTED))
    detail = fitted(painter.fontMetrics(), cell.detail, text.width(), two_lines=False)
    painter.drawText(text.adjusted(0, height + 1, 0, 0), Qt.AlignmentFlag.AlignTop, detail)


def _entry(name: str, procedure: Procedure) -> tuple[str, str]:
    return f"{reading_order(procedure.title or name)}\0{name}", folded(
        f"{procedure.title}\n{name}\n{procedure.purpose}"
    )


def _label(procedure: Procedure | None) -> object:
    return procedure and (procedure.title, procedure.purpose, procedure.approval)
