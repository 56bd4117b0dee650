"""A document's paragraphs and tables as its format gives them, before they are understood."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property

from msgspec import Struct, structs

from marshal_core.formats.documents.markers import split_marker
from marshal_core.model.spans import Span, Spans, Style, joined, plain, sliced
from marshal_core.model.tables import Join


class Role(StrEnum):
    """What a passage is to its procedure."""

    TITLE = "title"
    PURPOSE = "purpose"
    NUMBER = "number"
    OWNER = "owner"
    HEADING = "heading"
    STEP = "step"
    PROSE = "prose"
    MATERIAL = "material"
    NOTE = "note"
    CAUTION = "caution"
    WARNING = "warning"
    TABLE = "table"
    FIGURE = "figure"
    CODE = "code"
    LEFT_OUT = "left out"


NOTICE_ROLES = frozenset({Role.NOTE, Role.CAUTION, Role.WARNING})
HAZARD_ROLES = frozenset({Role.CAUTION, Role.WARNING})
STRUCK = "Text that is struck through is left out."


class BlockCell(Struct, frozen=True):
    """One place in a table's grid."""

    blocks: tuple[Block, ...] = ()
    joins: Join = Join.NONE


class Block(Struct, frozen=True, dict=True):
    """A paragraph, a line of plain text, or a table."""

    spans: Spans = ()
    marker: str = ""  # the number or bullet that is shown beside it, such as "1.", "(a)" or "•"
    level: int = 0  # in its list, where the format tells
    indent: int = 0  # in characters
    heading: int = 0  # its level, from 1
    role: Role | None = None  # where a style, a column or a signal word tells
    runs_on: bool = False  # it is right below the last line, which it may continue
    wrapped: bool = False  # it does continue the last line
    hyphenated: bool = False  # its last word goes on in the next line
    within: bool = False  # the format puts it inside the item above
    depth: int = 0  # how many passages it comes under in its section
    width: int = 0  # of the line as it was typed
    size: float = 0  # of its type, in points
    rows: tuple[tuple[BlockCell, ...], ...] = ()
    pictures: tuple[str, ...] = ()
    notice: str = ""  # why it is left out, or what is in doubt
    page: int = 0
    actor: str = ""
    tools: tuple[str, ...] = ()
    seconds: float | None = None

    @cached_property
    def text(self) -> str:
        return plain(self.spans)

    def cut(self, start: int, stop: int | None = None) -> Block:
        """The block with only a part of its text."""
        return structs.replace(self, spans=sliced(self.spans, start, stop))

    def is_all(self, style: Style) -> bool:
        """Whether it has words, and all of them are in a style."""
        words = [span for span in self.spans if any(map(str.isalnum, span.text))]
        return bool(words) and all(span.style & style for span in words)


def worded(text: str, role: Role | None = None, indent: int = 0) -> Block:
    """A paragraph of plain words."""
    return Block((Span(text),), role=role, indent=indent)


def left_out(text: str, reason: str) -> Block:
    """A passage that cannot be kept, or that the author does not mean to be read."""
    return Block((Span(" ".join(text.split())),), role=Role.LEFT_OUT, notice=reason)


def doubted(block: Block, *notices: str) -> Block:
    """The block with more sentences on what is in doubt."""
    new = (notice for notice in dict.fromkeys(notices) if notice not in block.notice)
    return structs.replace(block, notice=" ".join(filter(None, (block.notice, *new))))


def trimmed(spans: Iterable[Span]) -> Spans:
    """The spans with no space at either end."""
    text = plain(spans := joined(spans))
    return (
        spans if text == text.strip() else sliced(spans, len(text) - len(text.lstrip()), len(text.rstrip()))
    )


def split(spans: Spans, pattern: str) -> list[Spans]:
    """The spans between the matches of a pattern."""
    parts: list[list[Span]] = [[]]
    for span in spans:
        first, *others = re.split(pattern, span.text)
        parts[-1].append(Span(first, span.style, span.target))
        parts += [[Span(text, span.style, span.target)] for text in others]
    return [joined(part) for part in parts]


def single_spaced(spans: Spans) -> Spans:
    """The spans with each run of white space as one space, or as one line break."""
    if " ".join((text := plain(spans)).split()) == text:
        return spans
    found, spaced = [], True
    for span in spans:
        text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", span.text)
        if text := text.lstrip(" ") if spaced else text:
            found.append(Span(text, span.style, span.target))
            spaced = text[-1].isspace()
    return trimmed(found)


def marked(block: Block) -> Block:
    """The block with the number or bullet that was typed before its text, if any, as its marker."""
    marker, rest = split_marker(block.text)
    return structs.replace(block.cut(len(block.text) - len(rest)), marker=marker) if marker else block
