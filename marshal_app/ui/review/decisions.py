"""Deciding on findings, each time as one undo step."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack

from PySide6.QtWidgets import QWidget

from marshal_app.ui.checking.breakage import attempt_with_care
from marshal_app.ui.session import Session
from marshal_core.curation.review import implied_preferences
from marshal_core.model.changes import AddSupercategory
from marshal_core.model.decisions import Decide
from marshal_core.model.draft import Change, supposing
from marshal_core.model.errors import ChangeError
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.grammar import counted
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
    fitting: list[tuple[Finding, Resolution]] = []
    skipped: list[str] = []
    with ExitStack() as trial:
        for finding, resolution in choices:
            try:
                if resolution is None:
                    raise ChangeError("Marshal has no fix to offer. Mend it by hand, or dismiss it.")
                if len(choices) > 1 and resolution.confidence == 0:
                    raise ChangeError("Its fix is only a placeholder, so it needs a look of its own.")
                if len(choices) > 1 and finding.kind is FindingKind.DRIFT:
                    raise ChangeError("It changes an action's rules, so it needs a look of its own.")
                trial.enter_context(supposing(session.ontology, resolution.changes))
                fitting.append((finding, resolution))
            except ChangeError as error:
                skipped.append(f"{finding.subject.name}: {error}")
    if fitting:
        (first, fix), made, now = fitting[0], decision(Verdict.ACCEPTED, reason), stamp()
        label = (
            f"Accept {counted(len(fitting), 'finding')}"
            if fitting[1:]
            else f"{fix.label} ({first.subject.name})"
        )
        changes = [change for _, resolution in fitting for change in resolution.changes]
        changes += [lesson for choice in fitting for lesson in implied_preferences(*choice, now)]
        session.agenda.remember([finding for finding, _ in fitting])
        changes += [Decide(finding.topic, made) for finding, _ in fitting]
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
    taught = [lesson for finding in findings for lesson in implied_preferences(finding, None, stamp())]
    learning: list[Change] = [*taught] if verdict is Verdict.DISMISSED else [t.retraction() for t in taught]
    session.do(f"{_VERBS[verdict]} {what}", [*learning, *(Decide(f.topic, made) for f in findings)])
