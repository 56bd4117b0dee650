"""Dragging instances and categories onto a category."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication

from marshal_app.ui.panels.looks import SYMBOLS
from marshal_app.ui.widgets.rows import Row, Rows
from marshal_app.ui.widgets.theme import XL, Tone, icon
from marshal_core.model.names import Kind


class Cargo(NamedTuple):
    """`source` is the category that the names are dragged out of, if they were listed under one."""

    kind: Kind
    names: tuple[str, ...]
    source: str | None


class Draggable(Rows[Row]):
    """Qt's own item dragging would ask the model for the flags and data of every selected cell."""

    cargo: Callable[[], Cargo | None]
    _grip: QPoint | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        plain = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        self._grip = point if plain and self.indexAt(point).isValid() else None
        # A press on a selected row may start a drag, so it narrows the selection only on release.
        if self._grip is None or not self.selectionModel().isSelected(self.indexAt(point)):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            super().mouseMoveEvent(event)
        elif (event.position().toPoint() - self._grip).manhattanLength() > QApplication.startDragDistance():
            self._grip = None
            if cargo := self.cargo():
                drag, parcel = QDrag(self), QMimeData()
                parcel.setData("application/x-marshal-names", b"")
                drag.setMimeData(parcel)
                drag.setPixmap(icon(SYMBOLS[cargo.kind], Tone.ACCENT).pixmap(XL, XL))
                drag.exec(Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, Qt.DropAction.MoveAction)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            super().mousePressEvent(event)
        self._grip = None
        super().mouseReleaseEvent(event)
