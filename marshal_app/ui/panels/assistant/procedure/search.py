"""One search for repairs at a time, heard on the window's thread."""

from __future__ import annotations

from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from marshal_app.ui.session.session import Session
from marshal_core.model.assessment import Repair
from marshal_core.model.procedures import Procedure

if TYPE_CHECKING:
    from marshal_core.assistant.repairing import Repairer


class Stage(Enum):
    IDLE = auto()
    SEARCHING = auto()
    DONE = auto()


class Search(QObject):
    """`repairs` are those of the latest `start`, and `message` says why there are none."""

    changed = Signal()
    _heard = Signal(int, object)

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.session = session
        self.stage, self.message = Stage.IDLE, ""
        self.repairs: tuple[Repair, ...] = ()
        self._serial = 0  # A reply may already be in the queue when its search is cancelled.
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        session.closing.connect(self._close)

    def start(self, procedure: Procedure) -> None:
        self.forget()
        self._repairer.start(self.session.ontology, procedure, self.session.checks.world.timed)
        self.stage = Stage.SEARCHING
        self.changed.emit()

    def cancel(self) -> None:
        """What was found so far stays."""
        if self.stage is Stage.SEARCHING:
            self._repairer.cancel()
            self.stage = Stage.IDLE
        self._serial += 1

    def forget(self) -> None:
        self.cancel()
        self.stage, self.message, self.repairs = Stage.IDLE, "", ()

    @cached_property
    def _repairer(self) -> Repairer:
        from marshal_core.assistant.repairing import Repairer

        return Repairer(self._relay, self._relay)

    def _relay(self, reply: Repair | str) -> None:
        self._heard.emit(self._serial, reply)

    def _hear(self, serial: int, reply: Repair | str) -> None:
        if serial == self._serial:
            if isinstance(reply, Repair):
                self.repairs += (reply,)
            else:
                self.stage, self.message = Stage.DONE, reply
            self.changed.emit()

    def _close(self) -> None:
        self.forget()
        if "_repairer" in vars(self):
            self._repairer.close()
