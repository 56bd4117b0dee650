"""The result of reading a document: the procedure, and an account of every passage of the original."""

from __future__ import annotations

import textwrap
from enum import StrEnum

from msgspec import Struct

from marshal_core.model.procedures import Place, Procedure


class Fate(StrEnum):
    """What became of a passage."""

    TITLE = "title"
    DETAIL = "detail"  # the procedure's purpose, number or owner
    KEPT = "kept"  # at the passage's `places`
    LEFT_OUT = "left out"


class Excerpt(Struct, frozen=True):
    """A paragraph or a table of the original."""

    text: str
    marker: str = ""  # the number or bullet that the original shows beside it
    heading: int = 0  # its level, from 1
    depth: int = 0  # in its list
    rows: tuple[tuple[str, ...], ...] = ()
    pictures: tuple[str, ...] = ()
    fate: Fate = Fate.KEPT
    places: tuple[Place, ...] = ()
    notice: str = ""  # why it is left out, or what is in doubt


class ImportedDocument(Struct, frozen=True):
    """A procedure with the passages that it was made of, and the content of the pictures that it names."""

    procedure: Procedure
    original: tuple[Excerpt, ...]
    pictures: dict[str, bytes]

    @property
    def left_out(self) -> list[str]:
        """A sentence on each passage that is not in the procedure."""
        return [_told(each) for each in self.original if each.fate is Fate.LEFT_OUT]

    @property
    def doubts(self) -> list[str]:
        """A sentence on each passage that is kept, and that a person should look at."""
        return [_told(each) for each in self.original if each.notice and each.fate is not Fate.LEFT_OUT]


def _told(excerpt: Excerpt) -> str:
    opening = textwrap.shorten(excerpt.text[:300], 80, placeholder="…")
    return f"“{opening}”: {excerpt.notice}" if opening else excerpt.notice
