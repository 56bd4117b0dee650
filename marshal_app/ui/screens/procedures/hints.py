"""The two keys for a step's reading, as buttons on the lower edge of the step at the caret."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from marshal_app.ui.screens.procedures.confirming import CONFIRM_KEY, NEXT_READING_KEY, Confirming
from marshal_app.ui.widgets.controls import button, row
from marshal_app.ui.widgets.theme import XS, S


class KeyHints(QFrame):
    """They lie in the gap between two steps, so that no step moves when the caret does."""

    def __init__(self, confirming: Confirming) -> None:
        self.page = page = confirming.page
        super().__init__(page.viewport())
        self._confirming = confirming
        self._buttons = {
            CONFIRM_KEY: button("", confirming.confirm, "key"),
            NEXT_READING_KEY: button("", confirming.next_reading, "key"),
        }
        for pressable in self._buttons.values():
            pressable.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(*reversed(self._buttons.values()), gap=XS))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self.refresh)
        for signal in (confirming.changed, page.laid_out):
            signal.connect(self._later.start)
        page.verticalScrollBar().valueChanged.connect(self._position)

    def refresh(self) -> None:
        labels = self._confirming.labels()
        for (key, pressable), label in zip(self._buttons.items(), labels, strict=True):
            pressable.setText(f"{label}  {key}")
            pressable.setAccessibleName(label)
            pressable.setVisible(bool(label))
        self.setVisible(any(labels))
        self._position()

    def _position(self) -> None:
        if not self.isHidden():
            self.adjustSize()
            band = self.page.band(self.page.spot.row)
            self.move(int(band.right()) - self.width() - S, int(band.bottom()) - self.height() // 2 + 1)
