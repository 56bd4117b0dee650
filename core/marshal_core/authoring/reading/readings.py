"""What Marshal makes of a step's words."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Step
from marshal_core.text.tokens import Span


class Unknown(NamedTuple):
    """Words that name nothing known, with their role in the sentence.

    For an instance, `action` and `arguments` are the step's and `slot` is the argument that the words
    stand for; they are empty and None where no action linked. For an action, `arguments` are an instance
    of each thing that the sentence speaks of, the actor first, and `gap` is where among them the
    verb's object belongs if that is unknown too.
    """

    start: int
    end: int
    text: str
    kind: Kind
    action: str = ""
    arguments: tuple[str, ...] = ()
    slot: int | None = None
    gap: int | None = None


class Reading(NamedTuple):
    """`alternatives` are the next best, which for free text are what its author may have meant."""

    step: Step
    spans: tuple[Span, ...] = ()
    unknown: tuple[Unknown, ...] = ()
    alternatives: tuple[Step, ...] = ()


class Completion(NamedTuple):
    """`text` would replace the step's text from `start` to the cursor.

    `possible` is false for an action that cannot be done there, or an argument that it cannot be done with.
    """

    start: int
    text: str
    ref: Ref
    possible: bool = True
