"""Dragging instances and categories onto a category."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication

from marshal_app.ui.panels.looks import SYMBOLS
from marshal_app.ui.panels.ontology.forms import NamesToMove
from marshal_app.ui.widgets.rows import Row, Rows
from marshal_app.ui.widgets.theme import XL, Tone, icon


class DraggableRows(Rows[Row]):
    """A list whose names can be dragged.

    Qt's own item dragging would ask the model for the flags and data of every selected cell.
    """

    moving: Callable[[], NamesToMove | None]
    _pressed: QPoint | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        plain = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        self._pressed = point if plain and self.indexAt(point).isValid() else None
        # A press on a selected row may start a drag, so it narrows the selection only on release.
        if self._pressed is None or not self.selectionModel().isSelected(self.indexAt(point)):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            super().mouseMoveEvent(event)
        elif (
            event.position().toPoint() - self._pressed
        ).manhattanLength() > QApplication.startDragDistance():
            self._pressed = None
            if moving := self.moving():
                drag, data = QDrag(self), QMimeData()
                data.setData("application/x-marshal-names", b"")
                drag.setMimeData(data)
                drag.setPixmap(icon(SYMBOLS[moving.kind], Tone.ACCENT).pixmap(XL, XL))
                drag.exec(Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, Qt.DropAction.MoveAction)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            super().mousePressEvent(event)
        self._pressed = None
        super().mouseReleaseEvent(event)
