"""Taking steps by their numbers, to select them or to drag them elsewhere."""

from __future__ import annotations

from PySide6.QtCore import QLineF, QPoint, QPointF, QTimer
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QApplication

from marshal_app.ui.screens.procedures import arranging
from marshal_app.ui.screens.procedures.gutter import number_left
from marshal_app.ui.screens.procedures.manuscript import Manuscript
from marshal_app.ui.widgets.theme import XL, L, Tone, colour
from marshal_core.authoring.lines import depths_at, without


class Drag:
    """From the press on some rows until the release. Moving sideways chooses how deep they land."""

    def __init__(self, page: Manuscript, rows: range, start: QPoint) -> None:
        self.page, self.rows = page, rows
        self._start = self._point = start
        self._rest = without(page.lines, rows)
        self._target: tuple[int, int] | None = None  # the gap among the rows that stay, and the depth
        self._scroller = QTimer(page, interval=30)
        self._scroller.timeout.connect(self._scroll)

    def move(self, point: QPoint) -> None:
        page, rows, self._point = self.page, self.rows, point
        if self._target or (point - self._start).manhattanLength() >= QApplication.startDragDistance():
            row = page.row_at(point)
            row += point.y() > page.band(row).center().y()
            gap = min(row, rows.start) + max(row - rows.stop, 0)
            sideways = round((point.x() - self._start.x()) / (number_left(1) - number_left(0)))
            wanted = page.rows[rows.start].line.depth + sideways
            self._target = gap, min(depths_at(self._rest, gap), key=lambda depth: abs(depth - wanted))
            page.viewport().update()
            if not self._scroller.isActive():
                self._scroller.start()

    def end(self, drop: bool) -> None:
        self._scroller.stop()
        self._scroller.deleteLater()
        self.page.viewport().update()
        if drop and self._target:
            arranging.move(self.page, self.rows, *self._target)

    def paint(self, painter: QPainter) -> None:
        if self._target:
            gap, depth = self._target
            above = gap - 1 + len(self.rows) * (gap > self.rows.start)
            band = self.page.band(max(above, 0))
            start = QPointF(number_left(depth), band.bottom() if above >= 0 else band.top())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(Tone.ACCENT), 2))
            painter.setBrush(colour(Tone.SURFACE))
            painter.drawLine(QLineF(start, QPointF(band.right() - L, start.y())))
            painter.drawEllipse(start, 3, 3)

    def _scroll(self) -> None:
        y, bar = self._point.y(), self.page.verticalScrollBar()
        if beyond := min(y - XL, 0) + max(y - self.page.viewport().height() + XL, 0):
            bar.setValue(bar.value() + beyond)
            self.move(self._point)
