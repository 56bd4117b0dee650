"""A redline: one version of a procedure, marked with what came and went since another."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Mark(StrEnum):
    """What became of some words, or of a passage."""

    SAME = ""
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    MOVED = "moved"


Words = tuple[tuple[Mark, str], ...]


class RedlineRow(NamedTuple):
    """A passage, or a part of the head. `details` are what differs besides its words, each under a name."""

    mark: Mark
    label: str  # its number, or what it is
    words: Words
    details: tuple[tuple[str, Words], ...] = ()
    depth: int = 0
    is_heading: bool = False


class Redline(NamedTuple):
    """The rows in the newer version's order, with those that went where they stood."""

    title: str
    old: str  # as in "Revision 3 · Approved by Ann, 2027-01-03"
    new: str
    rows: tuple[RedlineRow, ...]

    @property
    def changes(self) -> list[RedlineRow]:
        return [row for row in self.rows if row.mark]
