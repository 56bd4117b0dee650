"""After a decision, the offer to settle the like cases in the same way."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtWidgets import QFrame

from marshal_app.ui.screens.review import decisions
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, row
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import L, S
from marshal_core.curation.review import like_cases, transferred
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.findings import Finding, Resolution
from marshal_core.model.messages import counted
from marshal_core.model.records import Verdict
from marshal_core.workspace.history import UndoEntry


class _Precedent(NamedTuple):
    finding: Finding
    resolution: Resolution | None  # none, if it was dismissed
    reason: str
    step: UndoEntry


class Likewise(QFrame):
    """The offer stands until anything else is done or undone."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self._session = session
        self._precedent: _Precedent | None = None
        self._text = Paragraph()
        self.setLayout(row((self._text, 1), button("Do the same (S)", self.apply), margin=(L, S)))
        self.hide()
        session.edited.connect(self._show)
        session.found.connect(self._show)

    def offer(self, finding: Finding, resolution: Resolution | None, reason: str) -> None:
        """For the decision that has just been made."""
        done = self._session.history.done
        if done and (resolution is None or transferred(resolution, finding, finding)):
            self._precedent = _Precedent(finding, resolution, reason, done[-1])
        self._show()

    def cases(self) -> list[Finding]:
        queue, done = self._session.queue, self._session.history.done
        if not (self._precedent and done and done[-1] is self._precedent.step):
            return []
        return like_cases(
            self._precedent.finding, (queue.findings[t] for t in queue.topics[ReviewStatus.OPEN])
        )

    def apply(self) -> None:
        if self._precedent and (cases := self.cases()):
            source, resolution, reason, _ = self._precedent
            if resolution:
                decisions.accept(
                    self, self._session, [(c, transferred(resolution, source, c)) for c in cases], reason
                )
            else:
                decisions.record(self._session, cases, Verdict.DISMISSED, reason)

    def _show(self) -> None:
        if (cases := self.cases()) and self._precedent:
            names = ", ".join(case.subject.name for case in cases[:3]) + ("…" if cases[3:] else "")
            verb = self._precedent.resolution.label if self._precedent.resolution else "Dismiss"
            offer = f"{verb}, for {counted(len(cases), 'like case')} too? {names}"
            self._text.setText(self._session.names.spoken(offer))
        self.setVisible(bool(cases))
