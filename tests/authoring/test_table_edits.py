"""Changes to a table's grid, with merged cells."""

import random

from marshal_core.authoring import table_edits as edits
from marshal_core.authoring.table_edits import Block
from marshal_core.model.spans import plain
from marshal_core.model.tables import extents, table_of, table_text

GRID = table_of(["abc", "def", "ghi"])


def words(table):
    return sorted(word for cell in extents(table) for word in plain(cell.spans).split())


def test_a_merged_cell_grows_and_shrinks_with_its_rows():
    table = edits.with_row(edits.merged(GRID, Block(range(1, 3), range(2))), 2)
    assert [cell[:4] for cell in extents(table) if cell.rows > 1] == [(1, 0, 3, 2)]
    assert table_text(edits.without_rows(table, range(3))) == "d\ne\ng\nh | i"


def test_cells_are_cropped_and_pasted_past_the_edge():
    corner = edits.cropped(GRID, Block(range(1, 3), range(1, 3)))
    assert table_text(edits.pasted(GRID, corner, 2, 2)).splitlines()[2:] == ["g | h | e | f", " |  | h | i"]


def test_no_insertion_merging_or_splitting_loses_a_word():
    chance = random.Random(1)
    for _ in range(200):
        table = GRID
        for _ in range(6):
            ends = chance.choices(list(extents(table)), k=2)
            rows = range(min(c.row for c in ends), max(c.row + c.rows for c in ends))
            columns = range(min(c.column for c in ends), max(c.column + c.columns for c in ends))
            table = chance.choice(
                [
                    edits.with_row(table, rows.stop),
                    edits.with_column(table, columns.start),
                    edits.merged(table, Block(rows, columns)),
                    edits.unmerged(table, Block(rows, columns)),
                ]
            )
            assert words(table) == list("abcdefghi")
