"""A drawing that can be zoomed and dragged, with the mouse or the keys."""

from __future__ import annotations

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from marshal_app.ui.widgets.controls import frame, icon_button, row
from marshal_app.ui.widgets.theme import XL, M, S


class Canvas(QGraphicsView):
    """A view that zooms and pans.

    It keeps `extent` fitted until the user moves it. `tapped` is a click that was no drag.
    """

    tapped = Signal(QPoint)

    def __init__(self, name: str, fitted_zoom: tuple[float, float], closest: float) -> None:
        super().__init__()
        self.drawing = QGraphicsScene(self)
        self.extent = QRectF()
        self.focus: QRectF | None = None  # what to keep in sight when the whole would be too small to read
        self.moved = False
        self._fitted_zoom, self._closest = fitted_zoom, closest
        self._pressed = QPoint()
        self.setScene(self.drawing)
        self.setAccessibleName(name)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(self.DragMode.ScrollHandDrag)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        controls = (
            icon_button("minus", "Zoom out", lambda: self.zoom(1 / 1.4), 14),
            icon_button("plus", "Zoom in", lambda: self.zoom(1.4), 14),
            icon_button("corners-out", "Fit to view", lambda: self.fit(whole=True), 14),
        )
        self._controls = frame(row(*controls, gap=0, margin=2), "card")
        self._controls.setParent(self)

    def set_extent(self, extent: QRectF) -> None:
        self.extent = extent
        slack = max(extent.width(), extent.height(), 2000)
        self.setSceneRect(extent.adjusted(-slack, -slack, slack, slack))
        if not self.moved:
            self.fit()
        self.viewport().update()

    def fit(self, *, whole: bool = False) -> None:
        self.moved = whole
        least, most = self._fitted_zoom
        zoom = min(self._zoom_for_all(), most)
        cropped = zoom < least and not whole
        scale = least if cropped else zoom
        self.setTransform(QTransform.fromScale(scale, scale))
        centre = self.extent.center()
        if cropped and self.focus:
            # Towards the focus, but never so far that empty space takes the place of the drawing.
            room, wanted = self.viewport().rect().adjusted(M, M, -M, -M), self.focus.center() - centre
            across = max(self.extent.width() - room.width() / scale, 0) / 2
            down = max(self.extent.height() - room.height() / scale, 0) / 2
            centre += QPointF(min(max(wanted.x(), -across), across), min(max(wanted.y(), -down), down))
        self.centerOn(centre)

    def zoom(self, factor: float, around: QPoint | None = None) -> None:
        self.moved = True
        around = self.viewport().rect().center() if around is None else around
        anchor, now = self.mapToScene(around), self.transform().m11()
        factor = min(max(now * factor, min(self._zoom_for_all(), 1) / 2), self._closest) / now
        self.scale(factor, factor)
        drift = self.mapFromScene(anchor) - around
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + drift.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + drift.y())

    def _zoom_for_all(self) -> float:
        room = self.viewport().rect().adjusted(XL, XL, -XL, -XL)
        across = room.width() / max(self.extent.width(), 1)
        down = room.height() / max(self.extent.height(), 1)
        return max(min(across, down), 0.01)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), event.position().toPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("+", "=", "-"):
            self.zoom(1 / 1.4 if event.text() == "-" else 1.4)
        elif event.text() == "0":
            self.fit(whole=True)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position().toPoint() - self._pressed).manhattanLength() < QApplication.startDragDistance():
            self.tapped.emit(self._pressed)
        else:
            self.moved = True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._controls.adjustSize()
        self._controls.move(self.rect().bottomRight() - self._controls.rect().bottomRight() - QPoint(S, S))
        if not self.moved:
            self.fit()
