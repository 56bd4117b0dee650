"""A table on screen: painted under its caption, or open for typing in the same place."""

from __future__ import annotations

from PySide6.QtCore import QMimeData, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTableCell,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from marshal_app.ui.panels.procedures.rich_text import characters, spans_in, units
from marshal_app.ui.panels.procedures.tables import blocks_of, cell_face, cells_of, set_table
from marshal_app.ui.screens.procedures.underlines import misspelt_in, paint_misspelt
from marshal_app.ui.widgets.theme import Tone, colour
from marshal_core.authoring.parts import edited
from marshal_core.authoring.proofing import SpellingChecker
from marshal_core.authoring.table_edits import Block, blank_table
from marshal_core.authoring.typing_buffer import LINE_BREAK
from marshal_core.model.spans import Span
from marshal_core.model.tables import Cell, Table, table_of

Key, Modifier, Move = Qt.Key, Qt.KeyboardModifier, QTextCursor.MoveOperation


def laid_out(font: QFont, table: Table, width: float) -> QTextDocument:
    set_table(document := QTextDocument(), table, font)
    document.setTextWidth(int(width))
    return document


def paint_table(painter: QPainter, document: QTextDocument, area: QRectF, checker: SpellingChecker) -> None:
    """Paint as much of a table as the painter's clip lets through."""
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, colour(Tone.TEXT))
    painter.save()
    painter.translate(area.topLeft().toPoint())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    context.clip = painter.clipBoundingRect()
    document.documentLayout().draw(painter, context)
    _paint_spelling(painter, document, context.clip, checker)
    painter.restore()


def _paint_spelling(
    painter: QPainter, document: QTextDocument, clip: QRectF, checker: SpellingChecker, caret: int = -1
) -> None:
    layout = document.documentLayout()
    corners = (clip.topLeft(), clip.bottomRight())
    first, last = (document.findBlock(layout.hitTest(at, Qt.HitTestAccuracy.FuzzyHit)) for at in corners)
    for block in map(document.findBlockByNumber, range(first.blockNumber(), last.blockNumber() + 1)):
        if words := misspelt_in(checker, block, caret - block.position()):
            paint_misspelt(painter, block, layout.blockBoundingRect(block).topLeft(), words)


class TableView(QTextEdit):
    """The table being typed in. Its caret never leaves the cells, and only `load` changes its grid."""

    left = Signal(int)  # by the top, -1, or by the bottom, 1
    overflowed = Signal()  # Tab was pressed in the last cell
    pasted = Signal(QMimeData)

    def __init__(self, parent: QWidget, font: QFont, checker: SpellingChecker) -> None:
        super().__init__(parent)
        self._checker, self.loading = checker, False
        self.setFont(font)
        self.setAccessibleName("Table")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        self.load(blank_table())
        self.cursorPositionChanged.connect(self._stay_inside)

    def load(self, table: Table) -> None:
        self.loading, self.table = True, table
        self.grid = set_table(self.document(), table, self.font())
        self.loading = False

    def typed(self) -> Table:
        """The table with the words that its cells now have."""
        rows = [list(row) for row in self.table.rows]
        for cell in cells_of(self.grid):
            lines = (span for block in blocks_of(cell) for span in (Span("\n"), *spans_in(block)))
            words = [Span(span.text.replace(LINE_BREAK, "\n"), span.style, span.target) for span in lines]
            old = rows[cell.row()][cell.column()]
            rows[cell.row()][cell.column()] = Cell(edited(old.spans, tuple(words[1:])), old.joins)
        return table_of(rows, self.table.header)

    @property
    def cell(self) -> QTextTableCell:
        return self.grid.cellAt(self.textCursor())

    def face(self) -> QTextCharFormat:
        return cell_face(self.cell.row() < self.table.header)

    def block(self) -> Block:
        """The selected cells, or else the caret's."""
        ends = [self.grid.cellAt(at) for at in (self.textCursor().anchor(), self.textCursor().position())]
        return Block(
            range(min(c.row() for c in ends), max(c.row() + c.rowSpan() for c in ends)),
            range(min(c.column() for c in ends), max(c.column() + c.columnSpan() for c in ends)),
        )

    def offset(self, position: int) -> int:
        """How many characters of its cell come before a position."""
        cell = self.grid.cellAt(position)
        return characters(_text_of(cell), position - cell.firstPosition())

    def select(self, row: int, column: int, start: int = 0, stop: int | None = None) -> None:
        """Select in the nearest cell, from one offset to another or to its end."""
        cell = self.grid.cellAt(min(row, self.grid.rows() - 1), min(column, self.grid.columns() - 1))
        cursor, text = self.textCursor(), _text_of(cell)
        cursor.setPosition(cell.firstPosition() + units(text[:start]))
        cursor.setPosition(cell.firstPosition() + units(text[:stop]), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.pasted.emit(source)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor, cell = event.key(), self.textCursor(), self.cell
        erasing = {Key.Key_Backspace: cell.firstPosition(), Key.Key_Delete: cell.lastPosition()}
        if key in (Key.Key_Tab, Key.Key_Backtab):
            self._tab(backwards=key == Key.Key_Backtab or bool(event.modifiers() & Modifier.ShiftModifier))
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.insertPlainText(LINE_BREAK)
        elif key == Key.Key_Escape:
            self.left.emit(-1)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select(cell.row(), cell.column())
        elif key in (Key.Key_Up, Key.Key_Down) and not event.modifiers() & Modifier.ShiftModifier:
            self._climb(-1 if key == Key.Key_Up else 1)
        elif cursor.hasSelection() or erasing.get(Key(key)) != cursor.position():
            super().keyPressEvent(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        clip = QRectF(self.viewport().visibleRegion().boundingRect())
        with QPainter(self.viewport()) as painter:
            _paint_spelling(painter, self.document(), clip, self._checker, self.textCursor().position())

    def _tab(self, backwards: bool) -> None:
        cursor = self.textCursor()
        cursor.clearSelection()
        if cursor.movePosition(Move.PreviousCell if backwards else Move.NextCell):
            cell = self.grid.cellAt(cursor)
            self.select(cell.row(), cell.column())
        elif not backwards:
            self.overflowed.emit()

    def _climb(self, by: int) -> None:
        cursor, cell = self.textCursor(), self.cell
        cursor.clearSelection()
        edge = cell.firstCursorPosition() if by < 0 else cell.lastCursorPosition()
        row = cell.row() + (by if by < 0 else cell.rowSpan())
        if (
            abs(self.cursorRect(edge).bottom() - self.cursorRect(cursor).bottom())
            > self.fontMetrics().ascent()
        ):
            self.moveCursor(Move.Up if by < 0 else Move.Down)
        elif 0 <= row < self.grid.rows():
            self.select(row, cell.column(), 0, 0)
        else:
            self.left.emit(by)

    def _stay_inside(self) -> None:
        if not self.loading:
            cursor, first, last = self.textCursor(), self.grid.firstPosition(), self.grid.lastPosition()
            ends = cursor.anchor(), cursor.position()
            if (inside := tuple(min(max(end, first), last) for end in ends)) != ends:
                cursor.setPosition(inside[0])
                cursor.setPosition(inside[1], QTextCursor.MoveMode.KeepAnchor)
                self.setTextCursor(cursor)


def _text_of(cell: QTextTableCell) -> str:
    return "\n".join(block.text() for block in blocks_of(cell))
