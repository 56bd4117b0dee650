"""A reviewer's changes, and a procedure to which they are being made in any combination."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.procedures import (
    UNNUMBERED,
    Basis,
    Place,
    Procedure,
    Step,
    StepKind,
    outline,
    replaced,
    spans_of,
    with_spans,
)
from marshal_core.model.references import followed
from marshal_core.model.spans import Span, Spans, joined
from marshal_core.model.tables import Cell, table_of

# From a step, its old words, its new ones and where it stands, to the step with those read.
Reword = Callable[[Step, str, str, Procedure, Place], Step]
TableRow = tuple[Cell, ...]


_CHANGED_SINCE = "You have changed this since the export. Accepting puts the reviewer's version in its place."


class ChangeKind(StrEnum):
    """What a reviewer did."""

    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"


class ProposedChange(NamedTuple):
    """One thing that a reviewer did. `subject` is as in "step 3", and `before` is what stands there now."""

    kind: ChangeKind
    subject: str
    before: Spans
    after: Spans
    make: Callable[[Revision], object]
    conflict: str = ""
    follows: str = ""  # the words of the passage that it is put after

    @property
    def title(self) -> str:
        return f"{self.kind.capitalize()} {self.subject}"


def proposed(
    kind: ChangeKind,
    subject: str,
    before: Spans | str,
    after: Spans | str,
    make: Callable[[Revision], object],
    is_stale: bool = False,
) -> ProposedChange:
    """A change, whose sides may be given as plain words."""
    old, new = (joined([Span(side)]) if isinstance(side, str) else side for side in (before, after))
    return ProposedChange(kind, subject, old, new, make, _CHANGED_SINCE if is_stale else "")


class Passage(NamedTuple):
    """A step without its children, and its depth. `former` is what it said, if its words are new."""

    depth: int
    step: Step
    former: str | None = None


def passages_of(procedure: Procedure) -> list[Passage]:
    """A procedure's passages in reading order."""
    return [Passage(len(at) - 1, structs.replace(step, children=())) for at, step in outline(procedure.steps)]


class Revision:
    """Edits of a procedure's passages. Each names its row as it first was, so none upsets another."""

    def __init__(self, procedure: Procedure) -> None:
        self.procedure, self.passages = procedure, passages_of(procedure)
        self.removed: set[int] = set()
        # What is new after each row, or after -1. A number is a row that has moved there, with its depth.
        self.added: dict[int, list[Passage | tuple[int, int]]] = defaultdict(list)
        self._table_rows: dict[int, list[list[TableRow]]] = {}

    def change(self, row: int, **fields: object) -> None:
        self.passages[row] = (own := self.passages[row])._replace(step=structs.replace(own.step, **fields))

    def reword(self, row: int, spans: Spans, former: str) -> None:
        depth, step, _ = self.passages[row]
        self.passages[row] = Passage(
            depth, new := with_spans(step, spans), None if new.text == former else former
        )

    def recast(self, row: int, kind: StepKind) -> None:
        """Make it another kind of passage, which keeps nothing that was read from its words."""
        depth, old, _ = self.passages[row]
        new = Step(kind, actor=old.actor, pictures=old.pictures, anchor=old.anchor, table=old.table)
        self.passages[row] = Passage(depth, with_spans(new, spans_of(old)), "")

    def remove(self, row: int) -> None:
        """Remove a passage. What was under it comes out a level, or joins the section before."""
        self.removed.add(row)
        depth, step, _ = self.passages[row]
        if step.kind is StepKind.HEADING and self._sibling_before(row) is StepKind.HEADING:
            return
        for below in range(row + 1, len(self.passages)):
            if self.passages[below].depth <= depth:
                break
            self.passages[below] = self.passages[below]._replace(depth=self.passages[below].depth - 1)

    def table_rows(self, row: int) -> list[list[TableRow]]:
        """What stands before a table's first row, and then what stands for each of its rows."""
        table = self.passages[row].step.table
        return self._table_rows.setdefault(row, [[], *([cells] for cells in (table.rows if table else ()))])

    def result(self, reword: Reword | None) -> Procedure:
        """The procedure as edited. Without `reword`, a person has to confirm the links of new words."""
        passages = list(self._in_order())
        procedure = structs.replace(self.procedure, steps=_nested(passages))
        for (place, step), (_, _, former) in zip(list(outline(procedure.steps)), passages, strict=True):
            if former is None:
                continue
            if step.kind in UNNUMBERED:  # Neither a confirmation nor a material's link is of the new words.
                material = step.material and structs.replace(step.material, term=None)
                read = structs.replace(step, basis=Basis.WORDS, material=material)
            elif reword:
                read = reword(structs.replace(step, text=former), former, step.text, procedure, place)
                read = structs.replace(with_spans(read, spans_of(step)), children=step.children)
            else:
                basis = Basis.ASSUMED if step.links or step.condition else Basis.WORDS
                read = structs.replace(step, basis=basis, unread=())
            procedure = replaced(procedure, place, read)
        return followed(procedure, self.procedure)

    def _sibling_before(self, row: int) -> StepKind | None:
        depth = self.passages[row].depth
        above = (self.passages[at] for at in reversed(range(row)) if at not in self.removed)
        nearest = next((each for each in above if each.depth <= depth), None)
        return nearest.step.kind if nearest and nearest.depth == depth else None

    def _in_order(self) -> Iterator[Passage]:
        for row, slots in self._table_rows.items():
            table = self.passages[row].step.table
            self.change(row, table=table and table_of(chain.from_iterable(slots), table.header))
        for row in range(-1, len(self.passages)):
            if row >= 0 and row not in self.removed:
                yield self.passages[row]
            for new in self.added.get(row, ()):
                yield new if isinstance(new, Passage) else self.passages[new[0]]._replace(depth=new[1])


def _nested(passages: Sequence[Passage]) -> tuple[Step, ...]:
    waiting: list[Passage] = []
    for depth, step, _ in reversed(passages):
        children = []
        while waiting and waiting[-1].depth > depth:
            children.append(waiting.pop().step)
        waiting.append(Passage(depth, structs.replace(step, children=tuple(children))))
    return tuple(passage.step for passage in reversed(waiting))
