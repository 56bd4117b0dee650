"""A procedure's records in order, and the approved revisions that they add up to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Stamp
from marshal_core.model.revisions import POLICY_FOLDER, Act, Content, Record

MOST_OTHERS = 2


class Revision(NamedTuple):
    """A revision that was approved. Whether it is still in force is for `approval.standing` to say."""

    content: Content  # under the names as they now are
    digest: str
    approvals: tuple[Record, ...]  # none until somebody confirms an approval that recorded no content
    unbound: Stamp | None = None  # that approval
    since: int = 0  # the number of the record that completed it

    @property
    def number(self) -> int:
        return self.content.procedure.revision


class Ledger(NamedTuple):
    """A procedure's records and its revisions, both from the oldest."""

    records: list[Record]
    revisions: list[Revision]

    @property
    def last_number(self) -> int:
        """The highest number that a revision was approved under, or 0."""
        return self.revisions[-1].number if self.revisions else 0

    @property
    def withdrawal(self) -> Record | None:
        """The record that withdrew the last revision, if one did."""
        found = (r for r in self.records if r.act is Act.WITHDRAWN and r.revision >= self.last_number)
        return next(found, None)

    @property
    def doubts(self) -> list[str]:
        """Why it cannot be told which revision was approved last."""
        since = self.revisions[-1].since if self.revisions else 0
        doubts = [r.reason for r in self.records if r.act is Act.DAMAGED and r.number >= since]
        if sum(each.number == self.last_number for each in self.revisions) > 1:
            doubts.append(f"Two different versions were approved as revision {self.last_number}.")
        return doubts

    @property
    def latest(self) -> Revision | None:
        """The last revision, unless it is withdrawn or in doubt."""
        return self.revisions[-1] if self.revisions and not (self.withdrawal or self.doubts) else None


def ledger(ontology: Ontology, name: str) -> Ledger:
    """A procedure's ledger. It is empty if the folder is another's, as when a file was copied."""
    folder = folder_of(ontology, name)
    records = records_in(ontology, folder)
    return Ledger(records, _revisions(records)) if owner(folder, records) == name else Ledger([], [])


def folder_of(ontology: Ontology, name: str) -> str:
    """The folder that a procedure claims for its records."""
    return (name in ontology.procedures and ontology.procedures.header(name).history) or name


def owner(folder: str, records: list[Record]) -> str:
    """The name of the procedure that a folder's records are about."""
    return next((record.name for record in reversed(records) if record.act is Act.MOVED), folder)


def records_in(ontology: Ontology, folder: str) -> list[Record]:
    """A folder's stored records and new ones, in order."""
    found = dict(ontology.archive.records(folder))
    found |= {key.rpartition("/")[2]: ontology.records[key] for key in ontology.records_added(folder)}
    return [found[stem] for stem in sorted(found, key=lambda s: (found[s].number, found[s].stamp.order, s))]


def with_records(ontology: Ontology, mentioning: str = "") -> Iterator[str]:
    """The procedures that may have records, or may have some text in them."""
    folders = {*ontology.archive.folders(mentioning), *(key.rpartition("/")[0] for key in ontology.records)}
    for folder in sorted(folders):
        name = owner(folder, records_in(ontology, folder))
        if name in ontology.procedures and folder_of(ontology, name) == folder:
            yield name


def others_needed(ontology: Ontology) -> int:
    """How many people besides the author the workspace asks to approve. With none, anybody may."""
    if not (records := records_in(ontology, POLICY_FOLDER)):
        return 0
    # A damaged policy may have been the strictest.
    return records[-1].others if records[-1].act is Act.POLICY else MOST_OTHERS


def person(name: str) -> str:
    """A name in the form in which two are compared."""
    return " ".join(name.casefold().split())


def approvals_of(records: list[Record], digest: str) -> list[Record]:
    """Each person's approval of some content, unless they have asked for changes since."""
    given: dict[str, Record] = {}
    for record in records:
        if record.digest == digest and record.act is Act.APPROVED:
            given.setdefault(person(record.stamp.who), record)
        elif record.digest == digest and record.act is Act.CHANGES_REQUESTED:
            given.pop(person(record.stamp.who), None)
    return list(given.values())


def _revisions(records: list[Record]) -> list[Revision]:
    found: dict[str, Revision] = {}  # by the digest that each first had
    for at, record in enumerate(records):
        content, digest = record.content, record.digest
        if content is None:
            continue
        if record.act is Act.KEPT:
            found.setdefault(digest, Revision(content, digest, (), record.stamp, record.number))
        elif record.act is Act.RENAMED:
            for first in [first for first, each in found.items() if each.digest == record.former]:
                found[first] = found[first]._replace(content=content, digest=digest)
        elif len(given := approvals_of(records[: at + 1], digest)) >= max(record.others, 1):
            found[digest] = (found.get(digest) or Revision(content, digest, ()))._replace(
                approvals=tuple(given), since=record.number
            )
    unbound = {each.number: each.unbound for each in found.values() if each.unbound}
    bound = {each.number for each in found.values() if each.approvals}
    kept = (each for each in found.values() if each.approvals or each.number not in bound)
    return sorted(
        (each._replace(unbound=unbound.get(each.number)) for each in kept), key=lambda r: (r.number, r.since)
    )
