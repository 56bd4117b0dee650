"""A document's table as what it is for: steps, a page's layout, a title block, or data."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from marshal_core.formats.documents.blocks import HAZARD_ROLES, Block, BlockCell, Role, doubted, trimmed
from marshal_core.formats.documents.headings import Topic, labelled, topic_of
from marshal_core.formats.documents.markers import is_count
from marshal_core.formats.documents.signals import boxed, signal, signalled
from marshal_core.formats.documents.step_tables import Row, said, table_steps
from marshal_core.model.spans import Span, Style
from marshal_core.model.tables import Cell, Table, table_of
from marshal_core.text.sentence_forms import Form, form_of


def with_tables_read(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with no table left among them but those of data."""
    for block in blocks:
        if not block.rows:
            yield block
            continue
        rows = [row for row in block.rows if any(cell.blocks or cell.joins for cell in row)]
        read = [structs.replace(each, page=block.page) for each in _read(block, rows)]
        yield from (*(doubted(each, block.notice) for each in read[:1]), *read[1:])


def _read(table: Block, rows: Sequence[Row]) -> Iterator[Block]:
    filled = [[cell for cell in row if said(cell) or any(b.rows for b in cell.blocks)] for row in rows]
    cells = [cell for row in filled for cell in row]
    if _is_notice(filled):
        yield from boxed(
            [structs.replace(b, indent=table.indent) for cell in _all(rows) for b in cell.blocks]
        )
    elif (steps := table_steps(rows)) is not None:
        yield from with_tables_read(steps)
    elif all(sum(not cell.joins for cell in row) < 2 for row in rows) or _is_layout(cells):
        for row in rows:
            yield from _details([cell for cell in row if cell.blocks]) or with_tables_read(_unwrapped(row))
    elif pairs := _title_block(filled):
        for pair in pairs:
            yield from _details(pair) or [structs.replace(_field(pair), role=Role.PROSE), *_apart(pair)]
    else:
        details = [_details(row) for row in filled]
        yield from (detail for row in details for detail in row)
        taken = {id(row) for row, found in zip(rows, details, strict=True) if found}
        yield from _data(table, [row for row in table.rows if id(row) not in taken])


def _all(rows: Iterable[Row]) -> Iterator[BlockCell]:
    return (cell for row in rows for cell in row)


def _is_notice(rows: Sequence[Sequence[BlockCell]]) -> bool:
    """A box of one or two cells that begins with a signal word."""
    cells = [cell for row in rows for cell in row]
    if not 0 < len(cells) <= 2 or not (first := next((b for b in cells[0].blocks if b.text), None)):
        return False
    steps = any(is_count(b.marker) and form_of(b.text) is Form.ORDER for cell in cells for b in cell.blocks)
    return bool(signal(first.text)[0]) and not steps


def _is_layout(cells: Sequence[BlockCell]) -> bool:
    """Whether the cells are those of a checklist in columns, or hold what no table of data does."""
    blocks = [block for cell in cells for block in cell.blocks]
    orders = sum(bool(block.marker) and form_of(block.text) is Form.ORDER for block in blocks)
    listed = all(block.marker and block.text for block in blocks if block.role is not Role.LEFT_OUT)
    warned = any(signal(block.text)[0] in HAZARD_ROLES for block in blocks[:1])
    return bool(blocks) and (listed or orders > 2 or warned or any(block.rows for block in blocks))


def _unwrapped(row: Row) -> Iterator[Block]:
    """A row's cells one after the other. A label in the first heads the rest."""
    cells = [cell for cell in row if cell.blocks]
    blocks = [block for cell in cells for block in cell.blocks]
    if len(cells) == 2 and len(cells[0].blocks) == 1 and not blocks[0].marker:
        if signal(blocks[0].text)[0]:
            blocks = boxed(blocks)
        elif topic_of(blocks[0].text) is not Topic.OTHER:
            bold = tuple(Span(span.text, span.style | Style.BOLD, span.target) for span in blocks[0].spans)
            blocks[0] = structs.replace(blocks[0], spans=bold)
    return iter(blocks)


def _details(cells: Sequence[BlockCell]) -> list[Block]:
    """A title block's row, such as "Purpose | Change the pump", as a line."""
    if len(cells) != 2 or not (found := labelled(label := said(cells[0]))) or found[1] < len(label):
        return []
    if said(cells[1]).istitle() and found[0] is Role.TITLE and len(said(cells[1]).split()) == 1:
        return []  # the headings of two columns
    return [_field(cells), *_apart(cells)]


def _field(cells: Sequence[BlockCell]) -> Block:
    return Block(trimmed((Span(f"{said(cells[0]).rstrip(': ')}: "), *_cell(cells[1]).spans)))


def _title_block(rows: Sequence[Sequence[BlockCell]]) -> list[Sequence[BlockCell]]:
    """The labels and values of a table that has them side by side, among them the document's number."""
    if any(len(row) % 2 for row in rows) or all(len(row) == 2 for row in rows):
        return []
    pairs = [row[at : at + 2] for row in rows for at in range(0, len(row), 2)]
    numbers = (
        said(value) for label, value in pairs if labelled(said(label)) == (Role.NUMBER, len(said(label)))
    )
    return pairs if any(re.search(r"\d", number) for number in numbers) else []


def _data(table: Block, rows: Sequence[Row]) -> Iterator[Block]:
    if any(map(said, _all(rows))):
        whole = structs.replace(table, rows=tuple(rows), role=Role.TABLE, notice="")
        yield doubted(
            whole, *(b.notice for cell in _all(rows) for b in cell.blocks if b.role is not Role.LEFT_OUT)
        )
    yield from _apart(_all(rows))


def _apart(cells: Iterable[BlockCell]) -> Iterator[Block]:
    """What a cell of data cannot hold: pictures, and the account of what is left out."""
    for block in (block for cell in cells for block in cell.blocks):
        if block.role is Role.LEFT_OUT:
            yield block
        elif block.pictures:
            yield Block(pictures=block.pictures)


def table_from(block: Block) -> Table:
    """A table of data. Its first row names the columns, unless it reads like those below."""
    rows = [[_cell(cell) for cell in row] for row in block.rows]
    first = [said(cell) for cell in block.rows[0]]
    figures = any(re.match(r"\W*\d", text) for text in first) or any(text.endswith(":") for text in first)
    bold = all(b.is_all(Style.BOLD) for cell in block.rows[0] for b in cell.blocks if b.text)
    return table_of(rows, int(len(rows) > 1 and (bold or not figures)))


def _cell(cell: BlockCell) -> Cell:
    spans: list[Span] = []
    for block in cell.blocks:
        if block.role is not Role.LEFT_OUT and (block.text or block.marker):
            word = (
                f"{block.role.upper()}: "
                if block.role and signalled(block) is block and signal(block.role)[0]
                else ""
            )
            spans += [Span("\n" + word + (f"{block.marker} " if block.marker else "")), *block.spans]
    return Cell(trimmed(spans), cell.joins)
