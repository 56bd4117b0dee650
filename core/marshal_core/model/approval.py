"""Whether a procedure is approved. This is the one place that says so: all that shows it asks `standing`."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.contents import content_of, differences, lapses
from marshal_core.model.ledger import Ledger, Revision, approvals_of, ledger, person
from marshal_core.model.messages import listed
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Stamp
from marshal_core.model.revisions import Act, Content, Record, digest_of

NAMES_ARE_STATED = "Names are as people stated them. Marshal does not authenticate them."


class State(StrEnum):
    """Where a procedure's working copy stands."""

    DRAFT = "draft"
    IN_REVIEW = "in review"
    CHANGES_REQUESTED = "changes requested"
    APPROVED = "approved"
    UNRECORDED = "approved, content not recorded"
    CHANGED = "changed since approval"
    WITHDRAWN = "withdrawn"


class Standing(NamedTuple):
    """Where a working copy stands, and which revision is the one to print and to run."""

    state: State
    revision: int  # the working copy's
    in_force: Revision | None = None
    reasons: tuple[str, ...] = ()  # why it is not approved, or why nothing is in force
    review: tuple[Record, ...] = ()  # the submissions, requests and approvals of the draft as it now is
    earlier_request: Record | None = None  # the last one for changes, if the draft has changed since

    @property
    def is_approved(self) -> bool:
        """Whether the working copy is just what was approved."""
        return self.state is State.APPROVED

    @property
    def summary(self) -> str:
        """As in "Revision 4, draft; 3 is in force"."""
        own = f"Revision {self.revision}"
        if self.in_force and self.state in (State.APPROVED, State.UNRECORDED):
            return f"{own}, a{approved_by(self.in_force)[1:]}"
        if self.in_force and self.state is State.CHANGED:
            return f"{own}, {self.state}; the approved copy is in force"
        return f"{own}, {self.state}" + (f"; {self.in_force.number} is in force" if self.in_force else "")

    @property
    def reminders(self) -> list[str]:
        """What a reviewer asked for before the draft was last changed."""
        asked = self.earlier_request
        return [f"{asked.stamp.who} asked for changes to an earlier draft: {asked.reason}"] if asked else []

    @property
    def approvals(self) -> list[Record]:
        """Those that a draft has so far, where it needs more than one."""
        return approvals_of(list(self.review), self.review[0].digest) if self.review else []


def standing(ontology: Ontology, name: str) -> Standing:
    """Where a procedure stands. It is approved only if all of it equals a record whose digest holds."""
    procedure, records = ontology.procedures.header(name), full_ledger(ontology, name)
    latest, reasons = records.latest, records.doubts
    if latest:
        reasons += lapses(ontology, name, latest.content)
    in_force = None if reasons else latest
    if latest and procedure.revision <= latest.number:
        if reasons := [*differences(ontology, name, latest.content), *reasons]:
            return Standing(State.CHANGED, procedure.revision, in_force, tuple(reasons))
        state = State.APPROVED if latest.approvals else State.UNRECORDED
        review = () if latest.approvals else _review(ontology, name, records, latest.number)
        return Standing(state, procedure.revision, in_force, (), review)
    if withdrawal := records.withdrawal:
        reasons.insert(0, _withdrawn(withdrawal))
    review = _review(ontology, name, records, procedure.revision)
    if last := next((each for each in reversed(review) if each.act is not Act.APPROVED), None):
        state = State.IN_REVIEW if last.act is Act.SUBMITTED else State.CHANGES_REQUESTED
    elif withdrawal and procedure.revision <= withdrawal.revision:
        state = State.WITHDRAWN
    else:
        state = State.CHANGED if records.doubts else State.DRAFT
    requests = (r for r in reversed(records.records) if r.act is Act.CHANGES_REQUESTED)
    request = next((r for r in requests if r.revision == procedure.revision), None)
    earlier = None if request in review else request
    return Standing(state, procedure.revision, in_force, tuple(reasons), review, earlier)


def full_ledger(ontology: Ontology, name: str) -> Ledger:
    """A ledger with the approval that the procedure's own file states, which counts only if no other does."""
    stated, found = ontology.procedures.header(name).approval, ledger(ontology, name)
    if stated and not found.revisions:
        content = content_of(ontology, name, ontology.procedures[name])
        found.revisions.append(Revision(content, "", (), stated))
    return found


def begins_draft(ontology: Ontology, name: str) -> bool:
    """Whether an edit would begin a new revision, because this one's number was approved."""
    procedure, found = ontology.procedures[name], ledger(ontology, name)
    return procedure.revision <= found.last_number if found.revisions else procedure.approval is not None


def candidate(ontology: Ontology, name: str) -> Content:
    """What approving a procedure would approve, under the number that it would get."""
    procedure = ontology.procedures[name]
    if standing(ontology, name).state not in (State.APPROVED, State.UNRECORDED):
        number = max(procedure.revision, full_ledger(ontology, name).last_number + 1)
        procedure = structs.replace(procedure, revision=number)
    return content_of(ontology, name, procedure)


def authors(ontology: Ontology, name: str) -> set[str]:
    """Those who submitted the working revision, as `person` gives their names."""
    number, records = ontology.procedures[name].revision, ledger(ontology, name).records
    return {person(r.stamp.who) for r in records if r.act is Act.SUBMITTED and r.revision == number}


def approved_by(revision: Revision) -> str:
    """Who approved a revision and when, as in "Approved by Ann and Bob, 2027-01-03"."""
    stamps = [record.stamp for record in revision.approvals]
    if revision.unbound is None:
        return f"Approved by {_signed(stamps)}"
    rest = f"confirmed by {_signed(stamps)}" if stamps else "content not recorded"
    return f"Approved by {_signed([revision.unbound])}; {rest}"


def _review(ontology: Ontology, name: str, records: Ledger, number: int) -> tuple[Record, ...]:
    acts = (Act.SUBMITTED, Act.CHANGES_REQUESTED, Act.APPROVED)
    if not (found := [each for each in records.records if each.act in acts and each.revision == number]):
        return ()
    if number <= records.last_number and not records.latest:
        return ()
    digest = digest_of(content_of(ontology, name, ontology.procedures[name]))
    return tuple(each for each in found if each.digest == digest)


def _signed(stamps: list[Stamp]) -> str:
    return f"{listed([stamp.who for stamp in stamps])}, {stamps[-1].when[:10]}".removesuffix(", ")


def _withdrawn(record: Record) -> str:
    return f"Revision {record.revision} was withdrawn by {_signed([record.stamp])}: {record.reason}"
