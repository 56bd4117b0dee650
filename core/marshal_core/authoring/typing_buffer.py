"""The words that an author is typing in a step, and the step that they make."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.lines import Line, aligned_else, nested
from marshal_core.authoring.parts import edited
from marshal_core.authoring.reading.overrides import retyped
from marshal_core.authoring.reading.updates import meaning, with_reading
from marshal_core.model.procedures import (
    CONTENT,
    Basis,
    Place,
    Procedure,
    Step,
    StepKind,
    outline,
    with_spans,
)
from marshal_core.model.spans import Spans, joined, plain, refitted
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.materials import linked_material, term_named

# An editor shows each step as one paragraph, so a step's own line breaks are typed as this character.
LINE_BREAK = "\u2028"


class _BeforeTyping(NamedTuple):
    """A row as it was when typing in it began."""

    row: int
    step: Step
    words: Spans


class TypingBuffer:
    """The words typed in one row of an outline, which are not in the procedure until they are taken.

    They are read against the step as it was before the typing, however often they are taken meanwhile, so
    a half-typed word loses nothing that was set by hand. A step whose correction outlasts its new words is
    added to `chosen`.
    """

    def __init__(self, checks: CheckCache, chosen: set[Step]) -> None:
        self._checks, self._chosen = checks, chosen
        self.row: int | None = None  # whose words are waiting
        self._words: Spans = ()
        self._before: _BeforeTyping | None = None

    def type(self, row: int, step: Step, old: Spans, new: Spans) -> None:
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
        words = edited(before.words, self._words)
        return self.reworded(procedure, self.untyped(lines), self.row, plain(before.words), words)

    def take(self, procedure: Procedure, lines: Sequence[Line]) -> list[Line]:
        """The lines with any waiting words read into them, for the caller to store."""
        step, row, taken = self.preview(procedure, lines), self.row, list(lines)
        if step is None or row is None:
            return taken
        self.row, taken[row] = None, lines[row]._replace(step=step)
        is_new_else = step.kind is StepKind.ELSE and lines[row].step.kind is not StepKind.ELSE
        return aligned_else(taken, row) if is_new_else else taken

    def reworded(self, procedure: Procedure, lines: Sequence[Line], row: int, old: str, new: Spans) -> Step:
        """The step of a line, whose words were the old ones, as it is with the new ones."""
        procedure = structs.replace(procedure, steps=nested(lines))
        place = next(islice(outline(procedure.steps), row, None))[0]
        new = tuple(structs.replace(span, text=span.text.replace(LINE_BREAK, "\n")) for span in new)
        old = old.replace(LINE_BREAK, "\n")
        return reworded(self._checks, self._chosen, (procedure, procedure), place, old, new)


def reworded(
    checks: CheckCache,
    chosen: set[Step],
    versions: tuple[Procedure, Procedure],
    place: Place,
    old: str,
    new: Spans,
) -> Step:
    """The step at a place with new words, which are read, and without its children.

    The old words are read among the steps of the first of the `versions`, and the new among the second's.
    """
    step, text = structs.replace(versions[0].step(place), children=()), plain(new := joined(new))
    if text == step.text == old:
        return with_spans(step, new)
    if step.kind in CONTENT or step.kind is StepKind.HEADING:
        return _listed(checks.world.lexicon, with_spans(structs.replace(step, basis=Basis.WORDS), new), old)
    before, now = (checks.read(*read, place) for read in zip((old, text), versions, strict=True))
    if step.basis is Basis.ASSUMED and step not in chosen:  # That reading was of the old words.
        return _formatted(retyped(with_reading(step, before), before, now), new)
    step = _formatted(retyped(step, before, now), new)
    if before.kind is not StepKind.TEXT and meaning(step) != meaning(now):
        chosen.add(step)
    return step


def _listed(lexicon: Lexicon, step: Step, old: str) -> Step:
    """A material with the link that its new words give. One that was set by hand stays if they give none."""
    if step.kind is not StepKind.MATERIAL:
        return step
    by_hand = step.material and step.material.term != term_named(lexicon, old)
    return step if by_hand and not term_named(lexicon, step.text) else linked_material(lexicon, step)


def _formatted(step: Step, spans: Spans) -> Step:
    """A reading may have tidied the words."""
    return with_spans(step, refitted(spans, step.text))
