"""The changes by which a procedure is submitted, sent back, approved and withdrawn."""

from __future__ import annotations

from msgspec import structs

from marshal_core.model.approval import State, authors, candidate, full_ledger, standing
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.ledger import MOST_OTHERS, ledger, others_needed, person
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Stamp
from marshal_core.model.revisions import POLICY_FOLDER, Act, Content, Record, digest_of
from marshal_core.model.succession import add_record, append, keep_unbound


class Submit(Change, frozen=True):
    """Ask some people, or anybody, to review a draft as it now is. Whoever submits it is its author."""

    name: str
    stamp: Stamp
    reason: str = ""
    reviewers: tuple[str, ...] = ()

    def apply(self, draft: Draft) -> None:
        _require_draft(draft, self.name, self.stamp)
        record = Record(Act.SUBMITTED, self.stamp, reason=self.reason, reviewers=self.reviewers)
        _record(draft, self.name, record, candidate(draft.ontology, self.name))


class RequestChanges(Change, frozen=True):
    """Send a draft back to its author."""

    name: str
    stamp: Stamp
    reason: str

    def apply(self, draft: Draft) -> None:
        _require_draft(draft, self.name, self.stamp)
        if not self.reason.strip():
            raise ChangeError("Say what should change.")
        record = Record(Act.CHANGES_REQUESTED, self.stamp, reason=self.reason)
        _record(draft, self.name, record, candidate(draft.ontology, self.name))


class Approve(Change, frozen=True):
    """Approve a procedure, or confirm an approval that recorded no content.

    `seen` is the digest of the `candidate` that the approver was shown. A `Briefing` makes these.
    """

    name: str
    stamp: Stamp
    seen: str
    reason: str = ""
    checking: str = ""
    verdict: str = ""

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        draft.require(Kind.PROCEDURE, self.name)
        if why := refusal(ontology, self.name, self.stamp.who):
            raise ChangeError(why)
        if digest_of(content := candidate(ontology, self.name)) != self.seen:
            raise ChangeError(f"“{self.name}” has changed since it was shown. Look at it again.")
        record = Record(
            Act.APPROVED,
            self.stamp,
            reason=self.reason,
            content=content,
            others=others_needed(ontology),
            checking=self.checking,
            verdict=self.verdict,
        )
        _record(draft, self.name, record, content)


class Withdraw(Change, frozen=True):
    """Take a procedure out of use, until another revision is approved."""

    name: str
    stamp: Stamp
    reason: str

    def apply(self, draft: Draft) -> None:
        draft.require(Kind.PROCEDURE, self.name)
        records = full_ledger(draft.ontology, self.name)
        if not records.revisions or records.withdrawal:
            raise ChangeError(f"“{self.name}” has no approved revision to withdraw.")
        if not self.reason.strip():
            raise ChangeError("Say why it is withdrawn.")
        keep_unbound(draft, self.name)
        add_record(draft, self.name, Record(Act.WITHDRAWN, self.stamp, records.last_number, self.reason))


class DiscardDraft(Change, frozen=True):
    """Make the working copy the last approved revision again."""

    name: str

    def apply(self, draft: Draft) -> None:
        draft.require(Kind.PROCEDURE, self.name)
        if (latest := ledger(draft.ontology, self.name).latest) is None:
            raise ChangeError(f"“{self.name}” has no approved revision to go back to.")
        own = draft.ontology.procedures[self.name]
        restored = structs.replace(latest.content.procedure, tags=own.tags, history=own.history)
        draft.put(Table.PROCEDURES, self.name, restored)


class SetPolicy(Change, frozen=True):
    """Set how many people besides the author must approve from now on."""

    others: int
    stamp: Stamp

    def apply(self, draft: Draft) -> None:
        if self.others not in range(MOST_OTHERS + 1):
            raise ChangeError(f"A workspace can require at most {MOST_OTHERS} approvers.")
        if self.others != others_needed(draft.ontology):
            append(draft, POLICY_FOLDER, Record(Act.POLICY, self.stamp, others=self.others))


def refusal(ontology: Ontology, name: str, who: str) -> str:
    """Why somebody cannot approve a procedure now, or "" if they can."""
    now, others = standing(ontology, name), others_needed(ontology)
    if not who.strip():
        return "An approval needs a name."
    if now.is_approved:
        return f"Revision {now.revision} is approved already."
    for callee, procedure in candidate(ontology, name).called:
        if ledger(ontology, callee).withdrawal:
            return f"It calls “{procedure.title or callee}”, which is withdrawn."
    if others > len(now.approvals) and any(person(r.stamp.who) == person(who) for r in now.approvals):
        return "You have approved it. It needs a second approver."
    if others and now.state is not State.UNRECORDED:
        if not any(record.act is Act.SUBMITTED for record in now.review):
            return (
                "Here, somebody other than the author approves. Its author must first submit it as it now is."
            )
        if person(who) in authors(ontology, name):
            return "You submitted this revision, so somebody else must approve it."
    return ""


def _require_draft(draft: Draft, name: str, stamp: Stamp) -> None:
    draft.require(Kind.PROCEDURE, name)
    if not stamp.who.strip():
        raise ChangeError("A review needs a name.")
    if standing(draft.ontology, name).state in (State.APPROVED, State.UNRECORDED):
        raise ChangeError(f"“{name}” is approved already. Edit it to begin a draft.")


def _record(draft: Draft, name: str, record: Record, content: Content) -> None:
    number = content.procedure.revision
    keep_unbound(draft, name)
    draft.put(Table.PROCEDURES, name, structs.replace(draft.ontology.procedures[name], revision=number))
    add_record(draft, name, structs.replace(record, revision=number, digest=digest_of(content)))
