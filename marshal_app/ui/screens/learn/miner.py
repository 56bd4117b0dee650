"""The window's side of mining: the latest proposal, with what the user has done to it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from marshal_app.ui.session.session import Session
from marshal_core.assistant import MINER, AskAcceptance, AskTerms, TaskEnd, Worker
from marshal_core.authoring.vocabulary import LABEL, Proposal
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import first_few
from marshal_core.model.records import Verdict
from marshal_core.workspace import decision

Amendment = Callable[[Proposal], Proposal]


class MinerClient(QObject):
    """Amendments are made again on each new proposal, so the user can work while steps are still read."""

    changed = Signal()
    accepted = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self._worker = session, Worker(MINER, session.post)
        self.proposal = self._mined = Proposal()
        self.amendments: list[Amendment] = []
        self.trouble, self.is_stopped = "", False
        session.closing.connect(self._worker.close)
        session.edited.connect(self._outdate)

    @property
    def is_mining(self) -> bool:
        return self._worker.is_running(AskTerms)

    @property
    def is_accepting(self) -> bool:
        return self._worker.is_running(AskAcceptance)

    def mine(self) -> None:
        self.trouble, self.is_stopped = "", False
        if self.session.ontology.procedures:
            self._worker.start(AskTerms(self.session.ontology.copy()), self._hear, self._hear_end, AskTerms)
            self.changed.emit()
        else:
            self._hear(Proposal())

    def stop(self) -> None:
        self._worker.cancel(AskTerms)
        self.is_stopped = True
        self.changed.emit()

    def amend(self, amendment: Amendment) -> None:
        """Raises MarshalError if it does not fit."""
        self.proposal = amendment(self.proposal)
        self.amendments.append(amendment)
        self.changed.emit()

    def take_back(self) -> None:
        """Undo the latest amendment."""
        del self.amendments[-1:]
        self._hear(self._mined)

    def accept(self) -> None:
        question = AskAcceptance(self.session.ontology.copy(), self.proposal, decision(Verdict.DISMISSED))
        self._worker.start(question, on_end=self._store, topic=AskAcceptance)
        self.changed.emit()

    def _outdate(self) -> None:
        self._worker.cancel(AskTerms)
        if self.is_accepting:
            self._worker.cancel(AskAcceptance)
            self.session.warned.emit(
                "The vocabulary was not accepted, since the workspace changed meanwhile."
            )

    def _hear(self, proposal: Proposal) -> None:
        self.proposal = self._mined = proposal
        for amendment in self.amendments:
            with suppress(MarshalError):  # Its term may have gone.
                self.proposal = amendment(self.proposal)
        self.changed.emit()

    def _hear_end(self, end: TaskEnd) -> None:
        self.trouble = end.trouble
        self._hear(end.result or Proposal())

    def _store(self, end: TaskEnd) -> None:
        session = self.session
        if end.trouble:
            session.warned.emit(end.trouble)
            self.changed.emit()
            return
        changes, coverage, approved = end.result
        self.amendments.clear()
        self._hear(Proposal())
        self.accepted.emit()
        if not session.attempt(LABEL, changes):
            return
        session.told.emit(f"Done: {LABEL}. Now {coverage}.")
        if approved:
            titles = first_few([f"“{session.titles(name)}”" for name in approved], 3)
            session.warned.emit(
                f"The links of {titles} are in new drafts. The approved revisions stay in force."
            )
