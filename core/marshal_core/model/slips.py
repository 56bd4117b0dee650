"""Slips: places where a procedure departs from the rest of its library. A slip never makes a step invalid."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from marshal_core.model.procedures import Place


class SlipKind(StrEnum):
    """How a procedure departs from the others."""

    MISSING = "missing"
    WARNING = "warning"
    ORDER = "order"
    VALUE = "value"
    UNCLOSED = "unclosed"
    UNMADE = "unmade"

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    SlipKind.MISSING: "Missing step",
    SlipKind.WARNING: "Missing warning",
    SlipKind.ORDER: "Out of order",
    SlipKind.VALUE: "Unusual value",
    SlipKind.UNCLOSED: "Left open",
    SlipKind.UNMADE: "Used before it is made",
}


class Slip(Struct, frozen=True):
    """Where a slip is. For a missing step, that is the step after the gap, or else the last step.

    `item` counts all of the procedure's passages in reading order, from 1.
    """

    kind: SlipKind
    place: Place
    item: int
    words: str  # of the step that is there
    claim: str  # what may be wrong, for one who has the procedure in front of them
    support: str  # what the other procedures do, unless the claim says so

    @property
    def sentence(self) -> str:
        return f"{self.claim} {self.support}".rstrip()


class Emphasis(StrEnum):
    """Why a line of a quotation is shown."""

    CONTEXT = "context"
    POINT = "point"  # it is what the finding is about
    GAP = "gap"  # nothing is here, where the others have something


class QuotedLine(Struct, frozen=True):
    """A step as it is printed, or a gap."""

    number: str
    text: str
    emphasis: Emphasis = Emphasis.CONTEXT

    def __str__(self) -> str:
        mark = "" if self.emphasis is Emphasis.CONTEXT else "→ "
        return f"{mark}{self.number}. {self.text}" if self.number else mark + self.text


class Quotation(Struct, frozen=True):
    """A few steps of a procedure, to be shown beside those of others. `place` is that of the main one."""

    procedure: str
    title: str
    place: Place
    lines: tuple[QuotedLine, ...]
