"""The search for a procedure's repairs, as the window follows it."""

from __future__ import annotations

from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from marshal_app.ui.session.session import Session
from marshal_core.assistant import REPAIRER, AskRepairs, TaskEnd, Worker
from marshal_core.model.assessment import Repair
from marshal_core.model.procedures import Procedure


class SearchStage(Enum):
    """How far a search for repairs has come."""

    IDLE = auto()
    SEARCHING = auto()
    DONE = auto()


class RepairSearch(QObject):
    """One search at a time. `repairs` are those of the latest, and `message` says why there are none."""

    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.session = session
        self.stage, self.message = SearchStage.IDLE, ""
        self.repairs: tuple[Repair, ...] = ()
        self._repairer = Worker(REPAIRER, session.post)
        session.closing.connect(self._repairer.close)

    def start(self, procedure: Procedure) -> None:
        self.forget()
        question = AskRepairs(self.session.ontology.copy(), procedure, self.session.checks.world.timed)
        self._repairer.start(question, self._hear_repair, self._hear_end)
        self.stage = SearchStage.SEARCHING
        self.changed.emit()

    def cancel(self) -> None:
        """Stop searching, and keep what was found so far."""
        if self.stage is SearchStage.SEARCHING:
            self._repairer.cancel()
            self.stage = SearchStage.IDLE

    def forget(self) -> None:
        self.cancel()
        self.stage, self.message, self.repairs = SearchStage.IDLE, "", ()

    def _hear_repair(self, repair: Repair) -> None:
        self.repairs += (repair,)
        self.changed.emit()

    def _hear_end(self, end: TaskEnd) -> None:
        self.stage, self.message = SearchStage.DONE, end.trouble or end.result
        self.changed.emit()
