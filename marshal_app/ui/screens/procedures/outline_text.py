"""A procedure's lines as the blocks of a text document, with room around them for what is painted."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QResizeEvent, QTextBlock, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from marshal_app.ui.panels.procedures.rich_text import characters, insert_spans, units
from marshal_app.ui.screens.procedures.gutter import Gutter
from marshal_app.ui.screens.procedures.rows import Row, RowBuilder, flag_slips
from marshal_app.ui.screens.procedures.typography import Margins, char_face, pad, text_left
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.theme import XL, L, Tone, colour, scaled
from marshal_core.authoring.lines import Line
from marshal_core.model.assessment import Assessment
from marshal_core.model.procedures import Place, Procedure, differing
from marshal_core.model.slips import Slip

_WIDEST = 820  # beyond which a line is hard to read
_FOOT = 96
END = 1 << 30  # a column past any step's last


class Spot(NamedTuple):
    """A position in the outline, by row and by character."""

    row: int
    column: int = 0


class OutlineText(QTextEdit):
    """A procedure's steps as text. Each is a block, and all else goes in the block's margins.

    `header` scrolls with the steps, above them.
    """

    laid_out = Signal()  # a row, or the room that it takes, has changed

    def __init__(self, session: Session, header: QWidget) -> None:
        super().__init__()
        self.session, self.header = session, header
        self.builder = RowBuilder(session.checks)
        self.procedure = Procedure()
        self.assessment: Assessment | None = None
        self.rows = self.builder.rows(self.procedure, None)
        self.setting = False  # the text is being changed by the program
        self._margins: list[Margins | None] = [None]
        self._ink = colour(Tone.TEXT).name()
        self.gutter = Gutter(scaled(self.font(), 1.1), session.workspace.pictures.path)
        self.setFont(self.gutter.font)
        self.setAccessibleName("Steps")
        self.setUndoRedoEnabled(False)
        self.setAcceptRichText(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumWidth(360)
        self.setTabStopDistance(2 * L)
        # The bar keeps its room, since a change of width lays out every step anew.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setStyleSheet("::handle:disabled { background: transparent }")
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        header.setParent(self.viewport())
        header.setCursor(Qt.CursorShape.ArrowCursor)

    def show_procedure(
        self,
        procedure: Procedure,
        assessment: Assessment | None = None,
        doubted: Container[Place] = (),
        typed: int | None = None,
        slips: Sequence[Slip] = (),
    ) -> None:
        """Show the steps, setting again only those that differ. The `typed` row stays as it looks."""
        self.procedure, self.assessment = procedure, assessment
        rows = self.builder.rows(procedure, assessment, doubted)
        flag_slips(rows, slips)
        if typed is not None:
            rows[typed] = self.rows[typed]._replace(line=rows[typed].line)
        start, old_stop, new_stop = differing([row.text for row in self.rows], [row.text for row in rows])
        looks = [(row.spans, row.face) for row in self.rows]
        with self._changing() as cursor:
            if start < max(old_stop, new_stop):
                # With a step to either side, so that there is always one to replace.
                start, more = max(start - 1, 0), old_stop < len(self.rows)
                cursor.setPosition(self.block(start).position())
                last = self.block(old_stop + more - 1)
                cursor.setPosition(last.position() + last.length() - 1, QTextCursor.MoveMode.KeepAnchor)
                cursor.insertText("\n".join(r.text for r in rows[start : new_stop + more]), QTextCharFormat())
                cursor.setPosition(self.block(start).position())
                cursor.setBlockCharFormat(QTextCharFormat())
                self._margins[start : old_stop + more] = [None] * (new_stop + more - start)
                looks[start : old_stop + more] = [((), "")] * (new_stop + more - start)
            self.rows = rows
            for index, row in enumerate(rows):
                if (row.spans, row.face) != looks[index]:
                    self._set_words(cursor, index)
            self._shape(cursor, range(len(rows)))
        self.laid_out.emit()
        self.viewport().update()

    def show_row(self, index: int, row: Row) -> None:
        """Change what is around one step's text."""
        self.rows[index] = row
        with self._changing() as cursor:
            self._shape(cursor, range(index, index + 1))
        self.laid_out.emit()
        self.viewport().update(self.band(index).toAlignedRect())

    def clear_blocks(self) -> None:
        """Start from an empty document, since its blocks no longer answer to the rows."""
        self.rows, self._margins = self.builder.rows(Procedure(), None), [None]
        with self._changing() as cursor:
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.removeSelectedText()

    def has_block_for_each_row(self) -> bool:
        return self.document().blockCount() == len(self.rows)

    @property
    def lines(self) -> list[Line]:
        return [row.line for row in self.rows]

    def face(self, index: int) -> QTextCharFormat:
        """How a row's plain words are set."""
        return char_face(self.rows[index].face, self.gutter.font)

    def spot_at(self, position: int) -> Spot:
        block = self.document().findBlock(position)
        return Spot(block.blockNumber(), characters(block.text(), position - block.position()))

    def position(self, spot: Spot) -> int:
        block = self.block(min(spot.row, len(self.rows) - 1))
        return block.position() + units(block.text()[: spot.column])

    def block(self, index: int) -> QTextBlock:
        return self.document().findBlockByNumber(index)

    def text_area(self, index: int) -> QRectF:
        area = self.document().documentLayout().blockBoundingRect(self.block(index))
        top = area.top() - self.verticalScrollBar().value()
        return QRectF(
            text_left(self.rows[index].step, self.rows[index].level.indent),
            top,
            self._width(index),
            area.height(),
        )

    def band(self, index: int) -> QRectF:
        """The area of a step with its captions, from side to side."""
        row, text = self.rows[index], self.text_area(index)
        height = text.height() + self.gutter.room_below(row, text.width())
        return QRectF(0, text.top() - pad(row.step), text.right() + L, height)

    def row_at(self, point: QPoint) -> int:
        index = self.cursorForPosition(point).blockNumber()
        return max(index - (point.y() < self.band(index).top()), 0)

    def in_sight(self) -> range:
        first, last = (self.row_at(QPoint(0, y)) for y in (0, self.viewport().height()))
        return range(first, min(last + 2, len(self.rows)))

    @contextmanager
    def keeping_still(self) -> Iterator[None]:
        """Undo any scrolling that the block does."""
        scroll = self.verticalScrollBar().value()
        yield
        self.verticalScrollBar().setValue(scroll)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:
            self._fit_header()
        return super().viewportEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Links and tables hold copies of the theme's colours.
        if event.type() is QEvent.Type.PaletteChange and self._ink != colour(Tone.TEXT).name():
            self._ink = colour(Tone.TEXT).name()
            self.gutter.table.cache_clear()
            with self._changing() as cursor:
                for index in (index for index, row in enumerate(self.rows) if row.spans):
                    self._set_words(cursor, index)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_header()
            with self._changing() as cursor:
                self._shape(cursor, range(len(self.rows)))
            self.laid_out.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.header.move(0, -self.verticalScrollBar().value())

    def _width(self, index: int) -> float:
        return max(
            min(self.viewport().width(), _WIDEST)
            - text_left(self.rows[index].step, self.rows[index].level.indent)
            - XL,
            60,
        )

    @contextmanager
    def _changing(self) -> Iterator[QTextCursor]:
        cursor, before = QTextCursor(self.document()), self.setting
        self.setting = True
        cursor.beginEditBlock()
        try:
            yield cursor
        finally:
            cursor.endEditBlock()
            self.setting = before

    def _set_words(self, cursor: QTextCursor, index: int) -> None:
        block, face = self.block(index), self.face(index)
        cursor.setPosition(block.position())
        cursor.setPosition(block.position() + block.length() - 1, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        cursor.setBlockCharFormat(face)
        insert_spans(cursor, self.rows[index].words, face)

    def _shape(self, cursor: QTextCursor, indexes: range) -> None:
        for index in indexes:
            wanted = self.gutter.margins(self.rows[index], self._width(index))
            if wanted != self._margins[index]:
                self._margins[index], margins = wanted, QTextBlockFormat()
                margins.setLeftMargin(wanted.left)
                margins.setTextIndent(wanted.first_line)
                margins.setRightMargin(wanted.right)
                margins.setBottomMargin(wanted.below)
                cursor.setPosition(self.block(index).position())
                cursor.setBlockFormat(margins)
        self._frame()

    def _fit_header(self) -> None:
        width = min(self.viewport().width(), _WIDEST)
        height = self.header.heightForWidth(width) if self.header.hasHeightForWidth() else 0
        height = height or self.header.sizeHint().height()
        self.header.setGeometry(0, -self.verticalScrollBar().value(), width, height)
        with self._changing():
            self._frame()
        self.laid_out.emit()

    def _frame(self) -> None:
        root, width = self.document().rootFrame(), self.viewport().width()
        margins = root.frameFormat()
        # Qt ignores the last block's own margin. Room is added in strides, since it lays out everything anew.
        below = ceil(self.gutter.room_below(self.rows[-1], self._width(-1)) / _FOOT) * _FOOT + _FOOT / 2
        wanted = (self.header.height() + L, max(width - _WIDEST, 0) + XL, below)
        if wanted != (margins.topMargin(), margins.rightMargin(), margins.bottomMargin()):
            margins.setTopMargin(wanted[0])
            margins.setRightMargin(wanted[1])
            margins.setBottomMargin(wanted[2])
            root.setFrameFormat(margins)
            if self.document().isEmpty():  # Qt sees no text that the new margins could move.
                self.document().markContentsDirty(0, 1)
