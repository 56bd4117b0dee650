"""The result of reading a document: the procedure, and an account of every passage of the original."""

from __future__ import annotations

import textwrap

from msgspec import Struct

from marshal_core.formats.documents.blocks import Role
from marshal_core.model.procedures import Place, Procedure, Step
from marshal_core.model.spans import plain

__all__ = ["Excerpt", "ImportedDocument", "Role"]


class Excerpt(Struct, frozen=True):
    """A paragraph, a picture or a table of the original."""

    content: Step  # its words, table and pictures, with no kind and no children
    role: Role
    marker: str = ""  # the number or bullet that the original shows beside it
    heading: int = 0  # its level, from 1
    depth: int = 0  # in its list
    page: int = 0  # of a PDF, from 1
    notice: str = ""  # why it is left out, or what is in doubt
    place: Place | None = None  # among the procedure's steps

    @property
    def text(self) -> str:
        return self.content.text

    @property
    def pictures(self) -> tuple[str, ...]:
        return self.content.pictures

    @property
    def rows(self) -> tuple[tuple[str, ...], ...]:
        table = self.content.table
        return tuple(tuple(plain(cell.spans) for cell in row) for row in table.rows) if table else ()


class ImportedDocument(Struct, frozen=True):
    """A procedure with the passages that it was made of, and the content of the pictures that it names."""

    procedure: Procedure
    original: tuple[Excerpt, ...]
    pictures: dict[str, bytes]

    @property
    def left_out(self) -> list[str]:
        """A sentence on each passage that is not in the procedure."""
        return [_told(each) for each in self.original if each.role is Role.LEFT_OUT]

    @property
    def doubts(self) -> list[str]:
        """A sentence on each passage that is kept, and that a person should look at."""
        return [_told(each) for each in self.original if each.notice and each.role is not Role.LEFT_OUT]


def _told(excerpt: Excerpt) -> str:
    opening = textwrap.shorten(excerpt.text[:300], 80, placeholder="…")
    notice = excerpt.notice or "It is left out."
    return f"“{opening if opening != '…' else excerpt.text[:80]}”: {notice}" if opening else notice
