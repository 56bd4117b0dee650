"""A comment: one thing that somebody said or did in a thread. `threads` puts them together."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from marshal_core.model.records import Stamp, Topic


class Move(StrEnum):
    """What a comment does to its thread, besides adding words."""

    NONE = ""
    RESOLVE = "resolved"
    REOPEN = "reopened"
    ASSIGN = "assigned"


class StepQuote(Struct, frozen=True):
    """A step as it was when a thread began, by which it is found again. `row` counts in reading order."""

    text: str
    before: str
    after: str
    row: int


class Comment(Struct, frozen=True, omit_defaults=True):
    """One entry of a thread. The first says what it is `about`: a finding or, with no kind, a term."""

    thread: str
    number: int  # orders a thread, since clocks may disagree
    stamp: Stamp
    text: str = ""
    move: Move = Move.NONE
    assignee: str = ""
    about: Topic | None = None
    step: StepQuote | None = None  # of the procedure that it is about
