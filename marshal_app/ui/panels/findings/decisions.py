"""Decisions on findings, each one undo step, and the offer to decide the like cases in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QWidget

from marshal_app.ui.panels.impact import attempt_or_confirm
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, row
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import L, S
from marshal_core.curation import (
    REWRITING,
    ReviewStatus,
    acceptable,
    acceptance_changes,
    like_cases,
    transferred,
    verdict_changes,
)
from marshal_core.model.findings import Finding, Resolution
from marshal_core.model.messages import counted, say
from marshal_core.model.records import Verdict
from marshal_core.workspace import UndoEntry, decision, stamp

_VERBS = {Verdict.DISMISSED: "Dismiss", Verdict.DEFERRED: "Defer", None: "Reopen"}


def accept(
    parent: QWidget, session: Session, choices: Sequence[tuple[Finding, Resolution | None]], reason: str
) -> bool:
    """Apply the resolutions that fit after those before them, and say which did not. True if any did."""
    fitting, skipped = acceptable(session.ontology, choices)
    if fitting:
        first, fix = fitting[0]
        label = (
            f"Accept {counted(len(fitting), 'finding')}"
            if fitting[1:]
            else say("{} ({})", fix.label, first.subject)
        )
        changes = acceptance_changes(fitting, decision(Verdict.ACCEPTED, reason), stamp())
        session.queue.remember([finding for finding, _ in fitting])
        if not fitting[1:]:  # Its card has said what it breaks.
            session.do(label, changes)
        elif not attempt_or_confirm(parent, session, label, changes):
            return False
        if fix.consequence and first.kind not in REWRITING:  # Those are too long for a notice.
            session.told.emit(f"Done: {label}. {fix.consequence}")
    if len(choices) > 1 and skipped:
        summary = f"Accepted {len(fitting):,}, and skipped {len(skipped):,} that could not be applied."
        session.warned.emit("\n".join([summary, *skipped]))
    elif skipped:
        session.warned.emit(skipped[0])
    return bool(fitting)


def record(session: Session, findings: Sequence[Finding], verdict: Verdict | None, reason: str) -> None:
    """Dismiss or defer findings or, with no verdict, open them again."""
    made = decision(verdict, reason) if verdict else None
    what = (
        counted(len(findings), "finding") if findings[1:] else f"the finding on “{findings[0].subject.name}”"
    )
    session.do(f"{_VERBS[verdict]} {what}", verdict_changes(findings, made, stamp()))


class _LastDecision(NamedTuple):
    """The decision that can be repeated, with its undo step."""

    finding: Finding
    resolution: Resolution | None  # none, if it was dismissed
    reason: str
    step: UndoEntry


class LikeCasesOffer(QFrame):
    """The offer to decide the like cases too. It stands until anything else is done or undone."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self._session = session
        self._last: _LastDecision | None = None
        self._text = Paragraph()
        self.setLayout(row((self._text, 1), button("Do the same (S)", self.apply), margin=(L, S)))
        self.hide()
        session.edited.connect(self._show)
        session.found.connect(self._show)

    def offer(self, finding: Finding, resolution: Resolution | None, reason: str) -> None:
        """For the decision that has just been made."""
        done = self._session.history.done
        if done and (resolution is None or transferred(resolution, finding, finding)):
            self._last = _LastDecision(finding, resolution, reason, done[-1])
        self._show()

    def cases(self) -> list[Finding]:
        queue, done = self._session.queue, self._session.history.done
        if not (self._last and done and done[-1] is self._last.step):
            return []
        return like_cases(self._last.finding, (queue.findings[t] for t in queue.topics[ReviewStatus.OPEN]))

    def apply(self) -> None:
        if self._last and (cases := self.cases()):
            source, resolution, reason, _ = self._last
            if resolution:
                accept(self, self._session, [(c, transferred(resolution, source, c)) for c in cases], reason)
            else:
                record(self._session, cases, Verdict.DISMISSED, reason)

    def _show(self) -> None:
        if (cases := self.cases()) and self._last:
            names = ", ".join(case.subject.name for case in cases[:3]) + ("…" if cases[3:] else "")
            verb = self._last.resolution.label if self._last.resolution else "Dismiss"
            offer = f"{verb}, for {counted(len(cases), 'like case')} too? {names}"
            self._text.setText(self._session.names.spoken(offer))
        self.setVisible(bool(cases))
