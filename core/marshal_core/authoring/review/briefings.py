"""What an approver should know before approving, and the change that approves just that."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.approval import Standing, State, candidate, full_ledger, standing
from marshal_core.model.assessment import Assessment, headline, unwaived
from marshal_core.model.editions import view
from marshal_core.model.ledger import Revision, ledger, others_needed
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, numbers
from marshal_core.model.records import Stamp
from marshal_core.model.reviewing import Approve
from marshal_core.model.revisions import Content, digest_of
from marshal_core.model.threads import Thread, on_term, threads
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World


class Concern(NamedTuple):
    """Something for an approver to weigh, and the step that it is about."""

    text: str
    place: Place | None = None


class Briefing(NamedTuple):
    """A procedure as it would be approved, checked with the revisions that it would call."""

    name: str
    standing: Standing
    content: Content
    before: Revision | None  # the last that was approved
    assessment: Assessment
    verdict: str
    concerns: dict[str, list[Concern]]  # under their headings, none of them empty
    threads: list[Thread]  # the open ones
    others: int  # how many besides the author must approve

    @property
    def number(self) -> int:
        return self.content.procedure.revision

    @property
    def is_clean(self) -> bool:
        """Whether it is valid, and nothing about it is open."""
        is_contested = self.standing.state is State.CHANGES_REQUESTED
        return bool(self.assessment.valid) and not (self.concerns or self.threads or is_contested)

    @property
    def is_plain(self) -> bool:
        """Whether one person's own draft has nothing open, so that no page need be shown first."""
        alone = self.standing.state is State.DRAFT and not (self.others or self.standing.reasons)
        return alone and self.is_clean and not self.standing.earlier_request

    def approval(self, stamp: Stamp, reason: str = "") -> Approve:
        """The change that approves what this shows. It is refused if any of that has changed since."""
        seen, checking = digest_of(self.content), headline(self.assessment)
        return Approve(self.name, stamp, seen, reason.strip(), checking, self.verdict)


def briefing(world: World, name: str) -> Briefing:
    """The briefing on a procedure's working copy."""
    ontology = world.ontology
    content, now = candidate(ontology, name), standing(ontology, name)
    assessment = assess(world.over(view(ontology, name, content)), content.procedure)
    verdict = verdict_of(assessment)
    if world.timed or world.caveat:
        verdict = verdict_of(assess(World(view(ontology, name, content)), content.procedure))
    revisions = full_ledger(ontology, name).revisions
    return Briefing(
        name,
        now,
        content,
        revisions[-1] if revisions and now.state is not State.UNRECORDED else None,
        assessment,
        verdict,
        {heading: found for heading, found in _concerns(ontology, content, assessment).items() if found},
        [thread for thread in threads(ontology, on_term(Ref(Kind.PROCEDURE, name))) if thread.is_open],
        others_needed(ontology),
    )


def verdict_of(assessment: Assessment) -> str:
    """A verdict in the words that records store, and that must therefore never change."""
    if faults := unwaived(assessment):
        return f"invalid, with {counted(len(faults), 'fault')}"
    return "valid" if assessment.valid else "not wholly checked"


def _concerns(ontology: Ontology, content: Content, assessment: Assessment) -> dict[str, list[Concern]]:
    numbered = numbers(content.procedure.steps)

    def grouped(reasons: dict[Place | None, str]) -> list[Concern]:
        alike: dict[str, list[Place | None]] = {}
        for place in sorted(reasons, key=lambda place: (place is None, place or ())):
            alike.setdefault(reasons[place], []).append(place)
        return [
            Concern(f"{_steps([numbered.get(p or (), '') for p in at])}: {why}", at[0])
            for why, at in alike.items()
        ]

    unapproved = (
        f"“{procedure.title or callee}” is not approved. Any change to it will end this approval."
        for callee, procedure in content.called
        if not full_ledger(ontology, callee).latest
    )
    drafted = (
        f"“{procedure.title or callee}” has a draft. This approval is with its revision {procedure.revision}."
        for callee, procedure in content.called
        if ledger(ontology, callee).latest and ontology.procedures[callee].revision != procedure.revision
    )
    return {
        "Faults": [Concern(fault.message, fault.place) for fault in unwaived(assessment)],
        "Waivers": [
            Concern(f"{fault.message} Waived by {fault.waiver.stamp.who}: {fault.waiver.reason}", fault.place)
            for fault in assessment.faults
            if fault.waiver
        ],
        "Assumed": grouped(assessment.assumed),
        "Not checked": grouped(assessment.unchecked),
        "Called procedures": [*map(Concern, (*unapproved, *drafted))],
        "Missing pictures": [Concern(path) for path, digest in content.pictures if not digest],
    }


def _steps(labels: list[str]) -> str:
    if not (found := [label for label in labels if label]):
        return "As a whole"
    return f"{'Steps' if found[1:] else 'Step'} {', '.join(found)}"
