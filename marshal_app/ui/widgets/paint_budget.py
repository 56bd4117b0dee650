"""The time that one painting may spend on working things out."""

from __future__ import annotations

from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

_SECONDS = 0.05


class PaintBudget:
    """A block around a widget's painting. What does not fit is left to the next, which follows at once."""

    def __init__(self, widget: QWidget) -> None:
        self._widget, self._is_painting = widget, False
        self._deadline: float | None = None

    def __enter__(self) -> None:
        self._is_painting, self._deadline = True, None

    def __exit__(self, *_: object) -> None:
        self._is_painting = False

    def allows(self) -> bool:
        """Whether some slow work may be done now. The first always may, and so may any outside a painting."""
        self._deadline = self._deadline or monotonic() + _SECONDS
        if is_late := self._is_painting and monotonic() > self._deadline:
            QTimer.singleShot(0, self._widget, self._widget.update)
        return not is_late
