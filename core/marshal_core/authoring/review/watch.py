"""Findings on approved procedures: those that have changed, and those whose verdict has."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator

from marshal_core.authoring.review.briefings import verdict_of
from marshal_core.model.approval import standing
from marshal_core.model.assessment import unwaived
from marshal_core.model.editions import view
from marshal_core.model.findings import Evidence, Finding, FindingKind
from marshal_core.model.ledger import folder_of, ledger, with_records
from marshal_core.model.messages import Message
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World


class ApprovalWatch:
    """A finder for one state of the terms, facts and actions. It judges again only what was edited."""

    def __init__(self) -> None:
        self.checkpoint: Callable[[], None] = lambda: None  # which may raise to stop the work
        self._known: dict[str, tuple[object, list[Finding]]] = {}

    def findings(self, ontology: Ontology) -> Iterator[Finding]:
        world = World(ontology)
        for name in with_records(ontology):
            self.checkpoint()
            revisions = ledger(ontology, name).revisions
            reached = (name, *(callee for each in revisions[-1:] for callee, _ in each.content.called))
            state = [(ontology.procedures.get(n), ledger(ontology, n).records) for n in reached]
            if self._known.get(name, (None,))[0] != state:
                self._known[name] = state, list(_findings(world, name))
            yield from self._known[name][1]


def _findings(world: World, name: str) -> Iterator[Finding]:
    ontology = world.ontology
    now, records = standing(ontology, name), ledger(ontology, name)
    title, latest = f"“{ontology.procedures[name].title or name}”", records.latest
    # Another process cannot see a picture that is not saved yet.
    unsaved = ontology.records_added(folder_of(ontology, name))
    if latest and unsaved and not all(ontology.archive.picture_digest(p) for p, _ in latest.content.pictures):
        return
    if now.reasons and not records.withdrawal:
        what = "has changed since it was approved" if now.in_force else "has no revision in force any more"
        advice = "Review it and approve it again" + (", or discard the changes." if now.in_force else ".")
        yield _finding(name, f"{title} {what}. {now.reasons[0]}", Evidence(advice, remarks=now.reasons[1:]))
    if (used := now.in_force) and used.approvals and (was := used.approvals[-1].verdict):
        assessment = assess(world.over(view(ontology, name, used.content)), used.content.procedure)
        if (verdict := verdict_of(assessment)) != was:
            said = (
                f"Revision {used.number} of {title} is in force. It was {was} when it was approved. "
                f"The ontology has changed, and it is now {verdict}."
            )
            found = [f.message for f in unwaived(assessment)] or [
                *assessment.unchecked.values(),
                *assessment.assumed.values(),
            ]
            advice = "Mend the ontology, approve a new revision, or withdraw it."
            yield _finding(name, said, Evidence(advice, remarks=tuple(dict.fromkeys(found))))


def _finding(name: str, said: str, evidence: Evidence) -> Finding:
    """A dismissal holds until there is something else to say."""
    key = hashlib.sha256(ascii((said, evidence.remarks)).encode()).hexdigest()[:12]
    return Finding(
        FindingKind.APPROVAL, (Ref(Kind.PROCEDURE, name),), 1.0, Message(said), (evidence,), key=key
    )
