"""Adding, removing, merging and splitting the rows, columns and cells of a table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from marshal_core.model.spans import Span, Spans
from marshal_core.model.tables import Cell, Extent, Join, Table, extents, table_of


class Block(NamedTuple):
    """A rectangle of cells."""

    rows: range
    columns: range


def blank_table(rows: int = 3, columns: int = 3) -> Table:
    return table_of([[""] * columns] * rows)


def table_from(cells: Iterable[Extent], header: int) -> Table:
    """The table that these cells make. Any place that they leave is an empty cell."""
    grid: dict[tuple[int, int], Cell] = {}
    for top, left, rows, columns, spans in cells:
        for down in range(top, top + rows):
            grid |= {(down, across): Cell(joins=Join.LEFT) for across in range(left + 1, left + columns)}
            grid[down, left] = Cell(joins=Join.UP) if down > top else Cell(spans)
    height, width = (max((place[axis] + 1 for place in grid), default=0) for axis in (0, 1))
    return table_of([[grid.get((r, c), Cell()) for c in range(width)] for r in range(height)], header)


def with_row(table: Table, at: int) -> Table:
    """The table with an empty row before the one at an index, which may be one past the last."""
    cells = [
        cell._replace(
            row=cell.row + (cell.row >= at), rows=cell.rows + (cell.row < at < cell.row + cell.rows)
        )
        for cell in extents(table)
    ]
    empty = [Extent(at, across, 1, 1, ()) for across in range(len(table.rows[0]))]
    return table_from([*empty, *cells], table.header + (at < table.header))


def without_rows(table: Table, gone: range) -> Table:
    """The table without some rows. A merged cell that reaches beyond them keeps its words."""

    def moved(index: int) -> int:
        return index - len(range(gone.start, min(gone.stop, index)))

    cells = (
        cell._replace(row=moved(cell.row), rows=moved(cell.row + cell.rows) - moved(cell.row))
        for cell in extents(table)
    )
    return table_from(cells, moved(table.header))


def with_column(table: Table, at: int) -> Table:
    return _transposed(with_row(_transposed(table), at), table.header)


def without_columns(table: Table, gone: range) -> Table:
    return _transposed(without_rows(_transposed(table), gone), table.header)


def cropped(table: Table, block: Block) -> Table:
    """The table that a block's cells make alone."""
    for rest in (range(block.rows.stop, len(table.rows)), range(block.rows.start)):
        table = without_rows(table, rest)
    for rest in (range(block.columns.stop, len(table.rows[0])), range(block.columns.start)):
        table = without_columns(table, rest)
    return table


def merged(table: Table, block: Block) -> Table:
    """The table with the cells that begin in a block as one, which has all their words."""
    inside, outside = list[Extent](), list[Extent]()
    for cell in extents(table):
        (inside if cell.row in block.rows and cell.column in block.columns else outside).append(cell)
    spans: Spans = tuple(span for cell in inside if cell.spans for span in (Span("\n"), *cell.spans))[1:]
    whole = Extent(block.rows.start, block.columns.start, len(block.rows), len(block.columns), spans)
    return table_from([*outside, whole], table.header)


def unmerged(table: Table, block: Block) -> Table:
    """The table with each place of a block a cell of its own."""
    rows = [list(row) for row in table.rows]
    for down in block.rows:
        for across in block.columns:
            rows[down][across] = Cell(rows[down][across].spans)
    return table_of(rows, table.header)


def pasted(table: Table, other: Table, top: int, left: int) -> Table:
    """The table with another written over it from a cell on. It grows to hold that."""
    block = Block(range(top, top + len(other.rows)), range(left, left + len(other.rows[0])))
    covered = (cell._replace(rows=1, columns=1) if _meets(cell, block) else cell for cell in extents(table))
    new = (cell._replace(row=cell.row + top, column=cell.column + left) for cell in extents(other))
    return table_from([*covered, *new], table.header)


def _meets(cell: Extent, block: Block) -> bool:
    down = cell.row < block.rows.stop and block.rows.start < cell.row + cell.rows
    return down and cell.column < block.columns.stop and block.columns.start < cell.column + cell.columns


def _transposed(table: Table, header: int = 0) -> Table:
    return table_from((Extent(c.column, c.row, c.columns, c.rows, c.spans) for c in extents(table)), header)
