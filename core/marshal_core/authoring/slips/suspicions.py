"""What a check for slips finds, before it is put into words."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.model.slips import SlipKind

# Suspicions below these odds are not kept, since no sensitivity shows them.
LEAST_ODDS = 1 / 9


class Citation(NamedTuple):
    """The rows of another procedure that a suspicion rests on."""

    text: ProcedureText
    rows: range

    @property
    def wording(self) -> str:
        """Their symbols, which case, punctuation, small words and the division into steps do not change."""
        return self.text.symbols(self.rows.start, self.rows.stop)


class Insert(NamedTuple):
    """The first precedent's rows belong before one of ours, or else a step with these `words` does."""

    before: int
    words: str = ""


class Move(NamedTuple):
    """Some of our rows belong before another."""

    rows: range
    before: int


class Swap(NamedTuple):
    """Two runs of our rows, the earlier first, belong in each other's places."""

    first: range
    second: range


class Reword(NamedTuple):
    """`text[start:end]` of the suspected row should be other words."""

    start: int
    end: int
    words: str


class Suspicion(NamedTuple):
    """A likely slip at a row, with the odds that it is one. `against` procedures do as this one does.

    `cue` is the row whose need is unmet, or that is left open, and `thing` is what that is about.
    """

    kind: SlipKind
    row: int
    odds: float
    precedents: tuple[Citation, ...]
    remedy: Insert | Move | Swap | Reword
    against: int = 0
    cue: int | None = None
    thing: str = ""

    def is_same_slip(self, other: Suspicion) -> bool:
        """Whether two suspicions are at one place, or would exchange or bring in the same steps."""
        if isinstance(self.remedy, Reword) and isinstance(other.remedy, Reword):
            return (self.row, self.remedy.start) == (other.row, other.remedy.start)
        if self.row == other.row or (self.cue, other.cue) == (None, None):
            return self.row == other.row
        if isinstance(self.remedy, Move) and isinstance(other.remedy, Move):
            return self.row == other.cue or other.row == self.cue
        inserts = isinstance(self.remedy, Insert) and isinstance(other.remedy, Insert)
        return inserts and not set(self.precedents).isdisjoint(other.precedents)
