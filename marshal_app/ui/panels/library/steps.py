"""Steps as lines of a list that is only read."""

from __future__ import annotations

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QPainter

from marshal_app.ui.panels.procedures.looks import KINDS, fitted
from marshal_app.ui.widgets.cells import INDENT, Cell
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, glyph
from marshal_core.authoring.check_cache import CheckCache
from marshal_core.model.procedures import UNNUMBERED, Place, Procedure, full_text, numbers

_DEEPEST = 6


class NumberedSteps:
    """A procedure with its steps' numbers."""

    def __init__(self, checks: CheckCache, procedure: Procedure) -> None:
        self.checks, self.procedure, self.numbers = checks, procedure, numbers(procedure.steps)

    def text(self, place: Place) -> str:
        step = self.procedure.step(place)
        return f"{self.numbers[place]}  {full_text(step) or self.checks.worded(step)}".strip()

    def cell(self, place: Place | None) -> Cell:
        if place is None:
            return Cell("")
        kind = self.procedure.step(place).kind
        _, symbol, tone = KINDS[kind] if kind in UNNUMBERED else ("", "", Tone.MUTED)
        return Cell(self.text(place), symbol, symbol_tone=tone, depth=min(len(place) - 1, _DEEPEST))


def paint_wrapped(painter: QPainter, area: QRect, cell: Cell, font: QFont) -> None:
    """Paint a cell on two lines, where the row has room for them."""
    area = area.adjusted(M + cell.depth * INDENT, 0, -S, 0)
    if cell.symbol:
        sign = glyph(cell.symbol, cell.symbol_tone, L, painter.device().devicePixelRatioF())
        painter.drawPixmap(area.left(), area.center().y() - S + 1, sign)
        area.setLeft(area.left() + L + XS + 2)
    painter.setFont(font)
    painter.setPen(colour(cell.tone))
    metrics = painter.fontMetrics()
    text = fitted(
        metrics, cell.text[:400].replace("\n", " "), area.width(), area.height() > 2 * metrics.height()
    )
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)
