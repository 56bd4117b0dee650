"""What people say about an ontology: notes, decisions and preferences, with who said them and when."""

from __future__ import annotations

import hashlib
import math
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from marshal_core.model.names import Kind, Ref

ENGLISH = "en"  # the language of labels, unless another is chosen


class Stamp(Struct, frozen=True):
    """Who did something, and when, in ISO 8601."""

    who: str
    when: str

    @property
    def order(self) -> float:
        """For sorting, since stamps from different time zones do not sort as text."""
        return time.timestamp() if (time := _local_time(self.when)) else -math.inf


def _local_time(when: str) -> datetime | None:
    """A stamp's time in this zone, or None if it is no time, since the files may have been edited."""
    try:
        return datetime.fromisoformat(when).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def moment(when: str, form: str = "%d %b %Y, %H:%M") -> str:
    """A stamp's time as it is shown, or its text if it is no time."""
    return time.strftime(form) if (time := _local_time(when)) else when


class Origin(Struct, frozen=True):
    """Who added a term while writing, when, and the procedure that they were writing."""

    stamp: Stamp
    procedure: str


class Note(Struct, frozen=True, omit_defaults=True):
    """What people have written about a name.

    `origin` is set until a curator has seen the term. A `draft` action has yet to say what it does.
    """

    label: str = ""
    definition: str = ""
    synonyms: tuple[str, ...] = ()
    origin: Origin | None = None
    draft: bool = False


class Topic(NamedTuple):
    """A finding's identity: its kind and what it is about, the main subject first.

    `key` tells apart the findings about different parts of the same subjects. It is a digest of that part.
    """

    kind: str
    subjects: tuple[Ref, ...]
    key: str = ""


def short_digest(value: object) -> str:
    """A short code for some plain values, such as a topic's key. It is the same in every process."""
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:12]


class Verdict(StrEnum):
    """What a curator decided about a finding."""

    ACCEPTED = "accepted"
    DISMISSED = "dismissed"
    DEFERRED = "deferred"


class Decision(Struct, frozen=True, omit_defaults=True):
    """A verdict, with who gave it and why.

    `when` is in ISO 8601. `fingerprint` digests the subjects' facts as they were then. `summary` says what
    was accepted, since that finding is then gone.
    """

    verdict: Verdict
    who: str
    when: str
    reason: str = ""
    fingerprint: str = ""
    summary: str = ""


class Editing(StrEnum):
    """What the user has said of a source file: whether a save may change it."""

    EDITED = "edited"
    PROTECTED = "protected"


class Matter(StrEnum):
    """What was being chosen."""

    CATEGORY = "category"  # for an instance
    REPAIR = "repair"  # a kind of repair, for a procedure
    PRECEDENT = "precedent"  # another procedure to take after, for a procedure


# What the solutions are names of, so that they follow renames.
SOLUTION_KINDS = {Matter.CATEGORY: Kind.CATEGORY, Matter.PRECEDENT: Kind.PROCEDURE}


class Preference(NamedTuple):
    """For one problem, the solution that was chosen over another."""

    matter: Matter
    problem: Ref
    better: str
    worse: str
