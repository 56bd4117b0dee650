"""A table within a procedure."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct, structs

from marshal_core.model.spans import Span, Spans, joined, plain


class Join(StrEnum):
    """Which neighbour a cell is merged into."""

    NONE = ""
    LEFT = "left"
    UP = "up"


class Cell(Struct, frozen=True, omit_defaults=True):
    """One place in a table's grid. One that joins a neighbour has no words of its own."""

    spans: Spans = ()
    joins: Join = Join.NONE


class Table(Struct, frozen=True, omit_defaults=True):
    """Rows of as many cells each. The first `header` rows name the columns."""

    rows: tuple[tuple[Cell, ...], ...] = ()
    header: int = 0


def table_of(rows: Iterable[Iterable[Cell | str]], header: int = 1) -> Table:
    """A table in its proper form, with short rows filled out. A cell may be given as plain words."""
    given = [[Cell((Span(cell),)) if isinstance(cell, str) else cell for cell in row] for row in rows]
    width = max(map(len, given), default=0)
    grid = tuple(
        (*(_proper(cell, down, across) for across, cell in enumerate(row)), *[Cell()] * (width - len(row)))
        for down, row in enumerate(given if width else ())
    )
    return Table(grid, min(header, len(grid)))


def _proper(cell: Cell, down: int, across: int) -> Cell:
    spans = joined(cell.spans)
    return Cell(spans, cell.joins if not spans and (down if cell.joins is Join.UP else across) else Join.NONE)


def map_cells(table: Table, change: Callable[[Spans], Spans]) -> Table:
    """The table with a change made to the words of every cell."""
    rows = tuple(tuple(Cell(change(cell.spans), cell.joins) for cell in row) for row in table.rows)
    return structs.replace(table, rows=rows)


def table_text(table: Table) -> str:
    """A table as plain words, with a line for each row."""
    return "\n".join(" | ".join(plain(cell.spans) for cell in row if not cell.joins) for row in table.rows)


class Extent(NamedTuple):
    """A cell as it is seen: where it begins, and how many rows and columns it covers."""

    row: int
    column: int
    rows: int
    columns: int
    spans: Spans


def extents(table: Table) -> Iterator[Extent]:
    """Rectangles that cover the grid once, in reading order."""
    covered: set[tuple[int, int]] = set()
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row):
            if (top, left) in covered:
                continue
            right, bottom = left + 1, top + 1
            while right < len(row) and row[right].joins is Join.LEFT and (top, right) not in covered:
                right += 1
            while bottom < len(table.rows) and _continues(table.rows[bottom][left:right]):
                bottom += 1
            covered.update((down, across) for down in range(top, bottom) for across in range(left, right))
            yield Extent(top, left, bottom - top, right - left, cell.spans)


def _continues(cells: tuple[Cell, ...]) -> bool:
    return cells[0].joins is Join.UP and all(cell.joins for cell in cells)
