"""The words that an author is typing in a step, and the step that they make."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.lines import Line, aligned_else, nested
from marshal_core.authoring.reading.overrides import retyped
from marshal_core.authoring.reading.updates import meaning, with_reading
from marshal_core.model.procedures import Basis, Place, Procedure, Step, StepKind, outline

# An editor shows each step as one paragraph, so a step's own line breaks are typed as this character.
LINE_BREAK = "\u2028"


class _BeforeTyping(NamedTuple):
    """A row as it was when typing in it began."""

    row: int
    step: Step
    words: str


class TypingBuffer:
    """The words typed in one row of an outline, which are not in the procedure until they are taken.

    They are read against the step as it was before the typing, however often they are taken meanwhile, so
    a half-typed word loses nothing that was set by hand. `read` links exact wording. A step whose
    correction outlasts its new words is added to `chosen`.
    """

    def __init__(self, read: Callable[[str, Procedure, Place], Step], chosen: set[Step]) -> None:
        self._read, self._chosen = read, chosen
        self.row: int | None = None  # whose words are waiting
        self._words = ""
        self._before: _BeforeTyping | None = None

    def type(self, row: int, step: Step, old: str, new: str) -> None:
        """Note that the words in a row, which holds this step, have changed from the old to the new."""
        if self._before is None or self._before.row != row:
            self._before = _BeforeTyping(row, step, old)
        self.row, self._words = row, new

    def move_to(self, row: int) -> None:
        """Note the caret's row. Typing ends when it leaves, so any waiting words must be taken first."""
        if self._before and self._before.row != row:
            self.clear()

    def clear(self) -> None:
        self.row = self._before = None

    def untyped(self, lines: Sequence[Line]) -> list[Line]:
        """The lines with the step that is being typed in as it was before."""
        restored = list(lines)
        if before := self._before:
            restored[before.row] = lines[before.row]._replace(step=before.step)
        return restored

    def preview(self, procedure: Procedure, lines: Sequence[Line]) -> Step | None:
        """The step that the waiting words make, if there are any."""
        if self.row is None or (before := self._before) is None:
            return None
        if self._words == before.words:
            return before.step
        return self.reworded(procedure, self.untyped(lines), self.row, before.words, self._words)

    def take(self, procedure: Procedure, lines: Sequence[Line]) -> list[Line]:
        """The lines with any waiting words read into them, for the caller to store."""
        step, row, taken = self.preview(procedure, lines), self.row, list(lines)
        if step is None or row is None:
            return taken
        self.row, taken[row] = None, lines[row]._replace(step=step)
        is_new_else = step.kind is StepKind.ELSE and lines[row].step.kind is not StepKind.ELSE
        return aligned_else(taken, row) if is_new_else else taken

    def reworded(self, procedure: Procedure, lines: Sequence[Line], row: int, old: str, new: str) -> Step:
        """The step of a line, whose words were the old ones, as it is with the new ones."""
        step, procedure = lines[row].step, structs.replace(procedure, steps=nested(lines))
        place = next(islice(outline(procedure.steps), row, None))[0]
        before, now = (self._read(text.replace(LINE_BREAK, "\n"), procedure, place) for text in (old, new))
        if step.basis is Basis.ASSUMED and step not in self._chosen:
            return retyped(with_reading(step, before), before, now)  # That reading was of the old words.
        step = retyped(step, before, now)
        if before.kind is not StepKind.TEXT and meaning(step) != meaning(now):
            self._chosen.add(step)
        return step
