"""A procedure's records as sentences: who did what, when and why."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.approval import full_ledger
from marshal_core.model.messages import listed
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import moment
from marshal_core.model.revisions import Act, Record

POLICIES = (
    "Anybody may approve, the author too",
    "Somebody other than the author approves",
    "Two people other than the author approve",
)


class Event(NamedTuple):
    """A record in words."""

    record: Record
    what: str
    when: str
    why: str


def events(ontology: Ontology, name: str) -> list[Event]:
    """What was done to a procedure, from the first."""
    found = full_ledger(ontology, name)
    stated = [Record(Act.KEPT, r.unbound, r.number) for r in found.revisions if r.unbound and not r.digest]
    confirmed = {each.number for each in found.revisions if each.unbound}
    return [
        Event(record, _what(record, record.revision in confirmed), _when(record.stamp.when), record.reason)
        for record in (*stated, *found.records)
    ]


def _when(when: str) -> str:
    return moment(when) if "T" in when else moment(when, "%d %b %Y")


def described(record: Record) -> str:
    """A record on a draft as a sentence, with its reason."""
    return _what(record, is_unbound=False) + (f": {record.reason}" if record.reason else ".")


def _what(record: Record, is_unbound: bool) -> str:
    who, revision = record.stamp.who, f"revision {record.revision}"
    match record.act:
        case Act.SUBMITTED:
            return f"{who} submitted {revision}" + (
                f" to {listed(record.reviewers)}" if record.reviewers else ""
            )
        case Act.CHANGES_REQUESTED:
            return f"{who} asked for changes to {revision}"
        case Act.APPROVED:
            return f"{who} {'confirmed' if is_unbound else 'approved'} {revision}"
        case Act.KEPT:
            return f"{who} approved {revision}; content not recorded"
        case Act.WITHDRAWN:
            return f"{who} withdrew {revision}"
        case Act.RENAMED:
            return f"A name in {revision} was changed"
        case Act.MOVED:
            return f"Its file was named {record.name}" if record.name else "It was deleted"
    return "A record is damaged"
