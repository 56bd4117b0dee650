"""The similarity map: one dot an instance, coloured by category."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPen, QPolygon
from PySide6.QtWidgets import QToolTip

from marshal_app.ui.panels.looks import filing
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.canvas import Canvas
from marshal_app.ui.widgets.cells import paint_line
from marshal_app.ui.widgets.text import shortened, tooltip
from marshal_app.ui.widgets.theme import XS, S, Tone, colour, scaled
from marshal_core.model.advice import SimilarityMap
from marshal_core.model.names import Kind, Ref

_SIZE = 1000
_MOST_DOTS = 5000  # in a frame: beyond that, dots that nearly cover each other are drawn once
_MOST_LABELS = 60
_HUES = [QColor.fromHslF((0.62 + 0.382 * n) % 1, 0.62, (0.52, 0.42, 0.62)[n % 3]) for n in range(21)]


class SimilarityMapView(Canvas):
    """A canvas of the instances. A click selects one, and a drag with Shift those that it goes round."""

    def __init__(self, session: Session) -> None:
        super().__init__("Similarity map", (0.01, 10), 400)
        self.session = session
        self.names: tuple[str, ...] = ()
        self.message = ""
        self._places = np.zeros((0, 2))
        self._groups = np.zeros(0, int)  # each dot's category, by rank in size, or -1
        self._highlighted = np.zeros(0, bool)
        self._labels: list[tuple[str, int]] = []
        self._lasso = QPolygon()
        self.tapped.connect(self._tapped)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._lasso = QPolygon([event.position().toPoint()])
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso.isEmpty():
            super().mouseMoveEvent(event)
        else:
            self._lasso.append(event.position().toPoint())
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso = self._lasso, QPolygon()
        if lasso.isEmpty():
            super().mouseReleaseEvent(event)
            return
        spots = zip(self.names, self._on_screen().round().astype(int).tolist(), strict=True)
        inside = (name for name, spot in spots if lasso.containsPoint(QPoint(*spot), Qt.FillRule.WindingFill))
        self.session.select(
            Ref(Kind.INSTANCE, name) for name in inside if name in self.session.ontology.instances
        )
        self.viewport().update()

    def show_places(self, drawn: SimilarityMap) -> None:
        instances = self.session.ontology.instances
        self.names = drawn.instances
        places = np.array(drawn.places, float).reshape(-1, 2)
        if len(places):
            places -= places.min(axis=0)
            places *= _SIZE / max(places.max(), 1e-9)
            self.set_extent(QRectF(0, 0, *np.maximum(places.max(axis=0), 1)))
        homes = [min(instances.get(name, ()), default="") for name in self.names]
        ranks = {home: rank for rank, (home, _) in enumerate(Counter(homes).most_common())}
        self._places, self._groups = places, np.array([ranks[home] if home else -1 for home in homes], int)
        self._labels = [
            (home, self._middle(self._groups == rank))
            for home, rank in list(ranks.items())[:_MOST_LABELS]
            if home
        ]
        self.highlight(())

    def highlight(self, names: Collection[str]) -> None:
        self._highlighted = np.fromiter(map(set(names).__contains__, self.names), bool, len(self.names))
        self.viewport().update()

    def point_of(self, name: str) -> QPoint:
        return QPoint(*map(round, self._on_screen()[self.names.index(name)]))

    def _middle(self, members: NDArray[np.bool_]) -> int:
        dots = np.flatnonzero(members)
        offsets = self._places[dots] - np.median(self._places[dots], axis=0)
        return int(dots[np.abs(offsets).sum(axis=1).argmin()])

    def _on_screen(self) -> NDArray[np.float64]:
        view = self.viewportTransform()
        return np.asarray(self._places * view.m11() + (view.dx(), view.dy()))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.resetTransform()
        area, spots = self.viewport().rect(), self._on_screen()
        if not self.names:
            painter.setPen(colour(Tone.MUTED))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.message)
            return
        seen = np.asarray(((spots >= 0) & (spots < (area.width(), area.height()))).all(axis=1))
        size, highlighted = 8 if seen.sum() < 1500 else 5, int(self._highlighted.sum())
        painter.setOpacity(0.25 if highlighted > 1 else 0.85)
        self._paint_dots(painter, spots, seen & ~self._highlighted, size)
        painter.setOpacity(1)
        self._paint_dots(
            painter, spots, seen & self._highlighted, size + (9 if highlighted == 1 else 4), colour(Tone.TEXT)
        )
        self._paint_dots(painter, spots, seen & self._highlighted, size + (4 if highlighted == 1 else 1))
        self._paint_labels(painter, spots, seen)
        painter.setPen(QPen(colour(Tone.ACCENT), 1.5, Qt.PenStyle.DashLine))
        painter.drawPolygon(self._lasso)

    def _paint_dots(
        self,
        painter: QPainter,
        spots: NDArray[np.float64],
        which: NDArray[np.bool_],
        size: int,
        shade: QColor | None = None,
    ) -> None:
        dots, cell = np.flatnonzero(which), 2
        while len(dots) > _MOST_DOTS:
            cells = (spots[dots] // cell).astype(int)
            grid = np.full(cells.max(axis=0) + 1, -1)
            grid[cells[:, 0], cells[:, 1]] = dots
            dots, cell = grid[grid >= 0], cell + 2
        hues = np.where(self._groups[dots] < 0, len(_HUES), self._groups[dots] % len(_HUES))
        for hue in np.flatnonzero(np.bincount(hues)):
            painter.setPen(QPen(shade or [*_HUES, colour(Tone.FAINT)][hue], size, c=Qt.PenCapStyle.RoundCap))
            painter.drawPointsNp(*np.ascontiguousarray(spots[dots[hues == hue]].T))

    def _paint_labels(self, painter: QPainter, spots: NDArray[np.float64], seen: NDArray[np.bool_]) -> None:
        """The lit instance, then the largest categories, wherever there is room."""
        title, font = self.session.names.title, scaled(self.font(), 0.9)
        labels = [(title(Ref(Kind.CATEGORY, name)), dot) for name, dot in self._labels]
        if len(highlighted := np.flatnonzero(self._highlighted)) == 1:
            labels.insert(0, (title(Ref(Kind.INSTANCE, self.names[highlighted[0]])), highlighted[0]))
        elif len(highlighted):
            labels = [(text, dot) for text, dot in labels if self._highlighted[dot]]
        backing, taken = QColor(colour(Tone.SURFACE)), list[QRect]()
        backing.setAlpha(200)
        for text, dot in labels:
            text = shortened(text, 28)
            box = QRect(
                int(spots[dot, 0]),
                int(spots[dot, 1]) - 26,
                QFontMetrics(font).horizontalAdvance(text) + S + 2,
                16,
            )
            box.moveLeft(max(min(box.left() - box.width() // 2, self.viewport().width() - box.width()), 0))
            if seen[dot] and not any(map(box.adjusted(-S, -S, S, S).intersects, taken)):
                taken.append(box)
                painter.fillRect(box, backing)
                paint_line(painter, box.adjusted(XS, 0, 0, 0), text, font)

    def _at(self, point: QPoint) -> str | None:
        distances = np.hypot(*(self._on_screen() - (point.x(), point.y())).T)
        name = self.names[distances.argmin()] if self.names and distances.min() <= S else None
        return name if name in self.session.ontology.instances else None

    def _tapped(self, point: QPoint) -> None:
        name = self._at(point)
        self.session.select([Ref(Kind.INSTANCE, name)] if name else [])

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            name = self._at(event.pos())
            QToolTip.showText(
                event.globalPos(), tooltip(f"{name}\n{filing(self.session, name)}" if name else ""), self
            )
            return True
        return super().viewportEvent(event)
