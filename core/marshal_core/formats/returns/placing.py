"""Where in an outline a line that a reviewer added or moved belongs, and what it is."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_core.formats.documents.markers import split_marker
from marshal_core.formats.returns.alignment import edited
from marshal_core.formats.returns.lines import SeenLine
from marshal_core.formats.returns.revision import Passage
from marshal_core.model.procedures import UNNUMBERED, Step, StepKind, with_spans
from marshal_core.model.spans import plain, sliced

_SAME_INDENT = 6  # in pixels


class Position:
    """How far a walk through the returned lines has come in the procedure.

    Anything new goes `after` that row. `latest` is the row that the last line showed, which may have moved.
    """

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self.after = self.latest = -1
        self.leaving: set[int] = set()  # the rows that the reviewer removed or moved
        self.indented_anew: set[int] = set()
        self._open: list[tuple[int, Passage]] = []  # those that a new one may go under, with their ranks

    def depth_of(self, line: SeenLine) -> tuple[int, Step | None]:
        """The depth that a line's indent gives it here, and the passage before it at that depth."""
        rank = _rank(line)
        for own, passage in reversed(self._open):
            if abs(own - rank) <= _SAME_INDENT:
                return passage.depth, passage.step
            if own < rank:
                return passage.depth + 1, None
        return 0, None

    def new_depth(self, line: SeenLine) -> tuple[int, Step | None]:
        """As `depth_of`, for a line that was not here. Only a heading takes over the steps that follow it."""
        depth, beside = self.depth_of(line)
        for row in range(self.after + 1, len(self._passages)):
            following = self._passages[row]
            if following.depth <= depth or line.kind is StepKind.HEADING or row in self.indented_anew:
                break
            if row not in self.leaving:
                return following.depth, following.step
            self.after = row  # so that it stays where it is, if its going is rejected
        return depth, beside

    def pass_over(self, line: SeenLine, passage: Passage) -> None:
        self._open = [*(pair for pair in self._open if pair[1].depth < passage.depth), (_rank(line), passage)]


def is_indented_anew(sent: SeenLine, now: SeenLine) -> bool:
    """Whether a line's indent or its level as a heading has changed."""
    return abs(_rank(sent) - _rank(now)) > _SAME_INDENT


def _rank(line: SeenLine) -> int:
    """Its indent. A heading ranks above the lines that are level with it."""
    return line.indent or (100 * (line.level - 10) if line.kind is StepKind.HEADING else 0)


def new_passage(line: SeenLine, beside: Step | None, picture: str) -> Step:
    """The passage that a new line makes. An item of a list is of the same kind as the one beside it."""
    if line.table or picture:
        return Step(
            line.kind,
            table=line.table and structs.replace(line.table, header=1),
            pictures=(picture,) if picture else (),
        )
    kind, spans = line.kind, line.spans if line.kind is StepKind.CODE else edited((), (), line.spans)
    marker, rest = split_marker(text := plain(spans))
    if marker and kind is StepKind.PROSE and beside:
        if beside.kind not in UNNUMBERED:
            kind = StepKind.TEXT
        elif beside.kind is StepKind.MATERIAL:
            kind = StepKind.MATERIAL
    if kind in (StepKind.TEXT, StepKind.MATERIAL):
        spans = sliced(spans, len(text) - len(rest))
    return with_spans(Step(kind), spans)
