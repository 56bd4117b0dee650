"""Deciding on findings, each time as one undo step."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.checking.breakage import attempt_with_care
from marshal_app.ui.session.session import Session
from marshal_core.curation.review import acceptable, acceptance_changes, verdict_changes
from marshal_core.model.changes import AddSupercategory
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.messages import counted, say
from marshal_core.model.records import Verdict
from marshal_core.workspace.stamps import decision, stamp

_VERBS = {Verdict.DISMISSED: "Dismiss", Verdict.DEFERRED: "Defer", None: "Reopen"}


def proposal_of(finding: Finding) -> AddSupercategory | None:
    """The supercategory that a finding proposes, which the user may rename or trim."""
    if finding.kind is FindingKind.SUPERCATEGORY and finding.resolutions:
        change = finding.resolutions[0].changes[0]
        return change if isinstance(change, AddSupercategory) else None
    return None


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
        elif not attempt_with_care(parent, session, label, changes):
            return False
        if fix.consequence:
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
