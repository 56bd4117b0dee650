"""The records of a procedure's review. They are only ever added to, and `approval` says what they come to."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct

from marshal_core.model.formulas import TRUE
from marshal_core.model.names import Ref
from marshal_core.model.procedures import Procedure
from marshal_core.model.records import Stamp

NOBODY = Stamp("", "")
_ASKING_NOTHING = [(field, msgspec.to_builtins(TRUE)) for field in ("start", "goal")]
POLICY_FOLDER = ""  # the workspace's own records lie beside the procedures' folders

# An action's name, and then its parameters'.
Signature = tuple[str, ...]


class Content(Struct, frozen=True, omit_defaults=True):
    """All that an approver sees of a procedure."""

    procedure: Procedure
    called: tuple[tuple[str, Procedure], ...] = ()  # at any depth, by name
    pictures: tuple[tuple[str, str], ...] = ()  # each path with its file's digest, or "" if it is missing
    labels: tuple[tuple[Ref, str], ...] = ()  # of the terms that are not shown by their names
    actions: tuple[Signature, ...] = ()  # those by which steps with no text of their own are worded

    @property
    def procedures(self) -> list[Procedure]:
        return [self.procedure, *(procedure for _, procedure in self.called)]


class Act(StrEnum):
    """What a record says was done."""

    SUBMITTED = "submitted"
    CHANGES_REQUESTED = "changes requested"
    APPROVED = "approved"
    WITHDRAWN = "withdrawn"
    KEPT = "kept"  # a revision whose approval recorded no content, as it was when Marshal first changed it
    RENAMED = "renamed"  # an approved revision, with a term in it under a new name
    MOVED = "moved"  # the records now belong to the procedure `name`, or to none
    POLICY = "policy"
    DAMAGED = "damaged"  # stands for a file that cannot be read, or was altered


class Record(Struct, frozen=True, omit_defaults=True):
    """One thing that was done. `number` orders a folder's records, since clocks may disagree."""

    act: Act
    stamp: Stamp = NOBODY
    revision: int = 0
    reason: str = ""
    digest: str = ""  # of the content that it is about
    content: Content | None = None
    former: str = ""  # the digest before a rename
    others: int = 0  # how many besides the author must approve
    reviewers: tuple[str, ...] = ()
    checking: str = ""  # what the approver was told that checking found
    verdict: str = ""  # in brief and from the ontology alone, to compare with later
    name: str = ""
    number: int = 0


class Archive:
    """Where stored records and pictures are read from, when they are first needed. This one is empty."""

    def records(self, folder: str) -> Mapping[str, Record]:
        """A folder's stored records by their files' names, without those that the ontology itself holds."""
        return {}

    def folders(self, mentioning: str = "") -> Collection[str]:
        """The folders that have records, or those whose records may have some text."""
        return ()

    def picture_digest(self, path: str) -> str:
        """The digest of a step's picture as it is now, or "" if it cannot be read."""
        return ""

    def kept_picture(self, path: str, digest: str) -> str:
        """A path at which the picture with this digest is found, or ""."""
        return ""


def digest_of(value: Content | Record) -> str:
    """A SHA-256 digest of the whole of a value."""
    return hashlib.sha256(json.dumps(_plain(msgspec.to_builtins(value))).encode()).hexdigest()


def file_stem(record: Record) -> str:
    """A name that no other record has, so that two people's never meet in a merge."""
    unique = digest_of(msgspec.structs.replace(record, content=None))[:10]
    return f"{record.number:04}-{record.act.replace(' ', '-')}-{unique}"


def _plain(value: Any) -> Any:
    """The value as a file would give it back: with 2.0 as 2, and no start or goal that asks nothing."""
    match value:
        case dict():
            # msgspec omits a default only if it is the very same object.
            kept = (item for item in sorted(value.items()) if item not in _ASKING_NOTHING)
            return {key: _plain(part) for key, part in kept}
        case list() | tuple():
            return [_plain(part) for part in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
