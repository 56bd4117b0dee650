"""A reviewer's edits of a table or of a table of materials, row by row."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from msgspec import structs

from marshal_core.formats.returns.alignment import aligned, edited, is_edited, key_of
from marshal_core.formats.returns.revision import (
    ChangeKind,
    Passage,
    ProposedChange,
    Revision,
    TableRow,
    proposed,
)
from marshal_core.model.procedures import Material, Step, StepKind, full_text, spans_of, with_spans
from marshal_core.model.spans import Span, Spans, joined, plain
from marshal_core.model.tables import Cell, Table, table_text


def row_edits(old: Sequence[TableRow], new: Sequence[TableRow]) -> Iterator[tuple[ChangeKind, int, TableRow]]:
    """Each row that was changed or removed, by its old place, and each that was added, by the one before."""
    keys = ([key_of(plain(row_spans(row)), lone=True) for row in side] for side in (old, new))
    steady, last = aligned(*keys).steady, -1
    for at, cells in [*enumerate(new), (len(new), ())]:
        if (was := steady.get(at, None if cells else len(old))) is None:
            yield ChangeKind.ADDED, last, cells
            continue
        yield from ((ChangeKind.REMOVED, gone, ()) for gone in range(last + 1, was))
        last = was
        if cells and not _is_same(old[was], cells):
            yield ChangeKind.CHANGED, was, cells


def _is_same(old: TableRow, new: TableRow) -> bool:
    return len(old) == len(new) and not any(
        is_edited(a.spans, b.spans) for a, b in zip(old, new, strict=True)
    )


def row_spans(cells: TableRow) -> Spans:
    """A row's words on one line."""
    return joined([span for cell in cells for span in (Span(" | "), *cell.spans)][1:])


def table_changes(
    row: int, name: str, own: Table | None, base: Table, old: Sequence[TableRow], new: Sequence[TableRow]
) -> Iterator[ProposedChange]:
    """The changes to the table at a row. It was `base` when it was shown as `old`, and is `own` now."""
    if own != base or len(old) != len(base.rows) or not new or len(new[0]) != len(base.rows[0]):
        whole = Table(tuple(new), min(base.header, len(new)))
        before, after = table_text(own or Table()), table_text(whole)
        yield proposed(
            ChangeKind.CHANGED, name, before, after, lambda r: r.change(row, table=whole), own != base
        )
        return
    for kind, at, seen in row_edits(old, new):
        cells = tuple(map(_edited_cell, base.rows[at], old[at], seen)) if kind is ChangeKind.CHANGED else seen
        before_row = () if kind is ChangeKind.ADDED else base.rows[at]
        yield proposed(
            kind,
            f"a row of {name}",
            row_spans(before_row),
            row_spans(cells),
            _row_change(kind, row, at, cells),
        )


def _edited_cell(own: Cell, sent: Cell, now: Cell) -> Cell:
    return (
        Cell(edited(own.spans, sent.spans, now.spans), now.joins) if is_edited(sent.spans, now.spans) else own
    )


def _row_change(kind: ChangeKind, row: int, at: int, cells: TableRow) -> Callable[[Revision], None]:
    def make(revision: Revision) -> None:
        slot = revision.table_rows(row)[at + 1]
        if kind is ChangeKind.ADDED:
            slot.append(cells)
        else:
            slot[:1] = [cells] if cells else []

    return make


def added_material(after: int, depth: int, fields: Sequence[str], cells: TableRow) -> ProposedChange:
    """The change that lists a new row of materials. `fields` are those of its cells after the first."""
    step = _with_cells(Step(StepKind.MATERIAL), fields, cells[0].spans, cells[1:])
    return proposed(
        ChangeKind.ADDED,
        "a material",
        (),
        full_text(step),
        lambda r: r.added[after].append(Passage(depth, step)),
    )


def changed_material(
    row: int, name: str, own: Step, fields: Sequence[str], old: TableRow, new: TableRow
) -> ProposedChange:
    """The change that gives a material what the reviewer wrote in its row."""
    changed = [is_edited(a.spans, b.spans) for a, b in zip(old, new, strict=True)]
    spans = edited(spans_of(own), old[0].spans, new[0].spans) if changed[0] else spans_of(own)
    pairs = [
        (field, cell) for field, cell, differs in zip(fields, new[1:], changed[1:], strict=True) if differs
    ]
    step = _with_cells(own, [field for field, _ in pairs], spans, [cell for _, cell in pairs])

    def make(revision: Revision) -> None:
        revision.change(row, material=step.material)
        revision.reword(row, spans, own.text)

    return proposed(ChangeKind.CHANGED, name, full_text(own), full_text(step), make)


def _with_cells(step: Step, fields: Sequence[str], spans: Spans, cells: Sequence[Cell]) -> Step:
    given = {field: plain(cell.spans).strip() for field, cell in zip(fields, cells, strict=True)}
    return with_spans(
        structs.replace(step, material=structs.replace(step.material or Material(), **given)), spans
    )
