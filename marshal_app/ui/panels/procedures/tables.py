"""A procedure's table as a text document, which is the same whether it is painted or edited."""

from __future__ import annotations

from collections.abc import Iterator

from PySide6.QtGui import (
    QFont,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextOption,
    QTextTable,
    QTextTableCell,
    QTextTableFormat,
)

from marshal_app.ui.panels.procedures.rich_text import insert_spans
from marshal_app.ui.widgets.theme import Tone, colour
from marshal_core.model.tables import Table, extents

_PADDING = 5


def cell_face(is_header: bool) -> QTextCharFormat:
    face = QTextCharFormat()
    if is_header:
        face.setFontWeight(QFont.Weight.DemiBold)
    return face


def insert_table(cursor: QTextCursor, table: Table) -> QTextTable:
    shape = QTextTableFormat()
    shape.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    shape.setBorderCollapse(True)
    shape.setBorder(1)
    shape.setBorderStyle(shape.BorderStyle.BorderStyle_Solid)
    shape.setBorderBrush(colour(Tone.BORDER))
    shape.setCellPadding(_PADDING)
    grid = cursor.insertTable(len(table.rows), len(table.rows[0]), shape)
    for top, left, rows, columns, spans in extents(table):
        if rows * columns > 1:
            grid.mergeCells(top, left, rows, columns)
        cell, face = grid.cellAt(top, left), cell_face(top < table.header)
        lines = cell.format().toTableCellFormat()
        lines.merge(face)
        lines.setBorder(1)
        lines.setBorderStyle(shape.BorderStyle.BorderStyle_Solid)
        lines.setBorderBrush(colour(Tone.BORDER))
        if top < table.header:
            lines.setBackground(colour(Tone.CHROME))
        cell.setFormat(lines)
        insert_spans(cell.firstCursorPosition(), spans, face)
    return grid


def set_table(document: QTextDocument, table: Table, font: QFont) -> QTextTable:
    """Make a table all that a document holds."""
    document.clear()
    document.setUndoRedoEnabled(False)
    document.setDefaultFont(font)
    document.setDocumentMargin(1)
    options = QTextOption()
    options.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    document.setDefaultTextOption(options)
    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    grid = insert_table(cursor, table)
    # Qt keeps an empty block to either side of a table.
    document.firstBlock().setVisible(False)
    document.lastBlock().setVisible(False)
    cursor.endEditBlock()
    return grid


def cells_of(grid: QTextTable) -> Iterator[QTextTableCell]:
    """Each cell once, in reading order."""
    for row in range(grid.rows()):
        cells = (grid.cellAt(row, column) for column in range(grid.columns()))
        yield from (cell for at, cell in enumerate(cells) if (cell.row(), cell.column()) == (row, at))


def blocks_of(cell: QTextTableCell) -> Iterator[QTextBlock]:
    block = cell.firstCursorPosition().block()
    while block.isValid() and block.position() <= cell.lastPosition():
        yield block
        block = block.next()
