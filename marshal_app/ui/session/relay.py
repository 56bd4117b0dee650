"""The way from a worker's threads to the window's."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from marshal_app.ui.widgets.dialogs import ProgressDialog

_RETRY_MS = 50


class Relay(QObject):
    """A queue of calls that any thread can `post` to, and that are made on the window's thread, in order.

    They wait for a progress dialog to close: a step's reading edits the ontology, which a save is reading.
    """

    _posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._calls: deque[Callable[[], None]] = deque()
        self._posted.connect(self._call_next, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], None]) -> None:
        self._calls.append(call)
        self._posted.emit()

    def _call_next(self) -> None:
        if isinstance(QApplication.activeModalWidget(), ProgressDialog):
            QTimer.singleShot(_RETRY_MS, self, self._call_next)
        else:
            self._calls.popleft()()
