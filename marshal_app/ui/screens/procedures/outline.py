"""The numbered outline on screen: its layout, its painting, its caret and its selection."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import contextmanager
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QMimeData, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QToolTip, QWidget

from marshal_app.ui.panels.procedures.captions import filled_in
from marshal_app.ui.panels.procedures.looks import STATUSES
from marshal_app.ui.screens.procedures.clipboard import packed
from marshal_app.ui.screens.procedures.gutter import (
    SPACING,
    STATUS_WIDTH,
    Gutter,
    number_left,
    paint_marks,
    text_left,
)
from marshal_app.ui.screens.procedures.rows import Row, RowBuilder, characters, moved_marks, units
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.text import tooltip
from marshal_app.ui.widgets.theme import XL, XS, L, Tone, colour, glyph, scaled
from marshal_core.authoring.lines import Line
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.typing_buffer import LINE_BREAK
from marshal_core.model.assessment import Assessment
from marshal_core.model.procedures import REMARKS, Place, Procedure, Step, StepKind, differing
from marshal_core.text.grammar import spaced

_WIDEST = 820  # beyond which a line is hard to read
_FOOT = 96
_HINTS = "Type the first step, or paste a whole procedure", "Type a step, or / for a kind of step"
END = 1 << 30  # a column past any step's last


class Spot(NamedTuple):
    """A position in the outline, by row and by character."""

    row: int
    column: int = 0


class OutlineView(QTextEdit):
    """A procedure's steps as text. Each is a block, and all else is painted in the block's margins.

    A selection that reaches beyond one step takes whole steps. `header` scrolls with the steps, above them.
    """

    caret_placed = Signal()  # anywhere, and just before `moved`
    moved = Signal()  # the caret, to another step
    pasted = Signal(QMimeData)
    laid_out = Signal()  # a row, or the room that it takes, has changed

    def __init__(self, session: Session, header: QWidget) -> None:
        super().__init__()
        self.session, self.header = session, header
        self.builder = RowBuilder(session.checks)
        self.procedure = Procedure()
        self.assessment: Assessment | None = None
        self.rows = self.builder.rows(self.procedure, None)
        self.setting = False  # the text is being changed by the program
        self._shapes: list[tuple[float, float, float] | None] = [None]
        self._place: Place | None = None
        self._pinned: tuple[int, str, Reading] | None = None  # a row, with earlier words and their marks
        self._held: tuple[Spot, Spot] | None = None  # a selection that was made by a step's number
        self._hovered: int | None = None
        self._drop: tuple[int, int] | None = None
        self._banded = False
        self.gutter = Gutter(scaled(self.font(), 1.1), session.workspace.pictures.path)
        self.setFont(self.gutter.font)
        self.setAccessibleName("Steps")
        self.setUndoRedoEnabled(False)
        self.setAcceptRichText(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumWidth(360)
        # The bar keeps its room, since a change of width lays out every step anew.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setStyleSheet("::handle:disabled { background: transparent }")
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.cursorPositionChanged.connect(self.follow_caret)
        self.selectionChanged.connect(self._dress_selection)
        self.setAcceptDrops(False)
        self.viewport().setMouseTracking(True)
        header.setParent(self.viewport())
        header.setCursor(Qt.CursorShape.ArrowCursor)

    def show_procedure(
        self,
        procedure: Procedure,
        assessment: Assessment | None = None,
        doubted: Container[Place] = (),
        typed: int | None = None,
    ) -> None:
        """Show the steps, setting again only those that differ. The `typed` row stays as it looks."""
        self.procedure, self.assessment = procedure, assessment
        rows = self.builder.rows(procedure, assessment, doubted)
        if typed is None:
            self._pinned = None
        else:
            rows[typed] = self.rows[typed]._replace(line=rows[typed].line)
        start, old_stop, new_stop = differing([row.text for row in self.rows], [row.text for row in rows])
        with self._changing() as cursor:
            if start < max(old_stop, new_stop):
                # With a step to either side, so that there is always one to replace.
                start, more = max(start - 1, 0), old_stop < len(self.rows)
                cursor.setPosition(self.block(start).position())
                last = self.block(old_stop + more - 1)
                cursor.setPosition(last.position() + last.length() - 1, QTextCursor.MoveMode.KeepAnchor)
                cursor.insertText("\n".join(row.text for row in rows[start : new_stop + more]))
                self._shapes[start : old_stop + more] = [None] * (new_stop + more - start)
            self.rows = rows
            self._shape(cursor, range(len(rows)))
        self._describe()
        self.viewport().update()

    def show_row(self, index: int, row: Row) -> None:
        """Change what is around one step's text."""
        self.rows[index] = row
        with self._changing() as cursor:
            self._shape(cursor, range(index, index + 1))
        self.viewport().update(self.band(index).toAlignedRect())

    def clear_blocks(self) -> None:
        """Start from an empty document, since its blocks no longer answer to the rows."""
        self.rows, self._shapes, self._pinned = self.builder.rows(Procedure(), None), [None], None
        with self._changing() as cursor:
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.removeSelectedText()

    def has_block_for_each_row(self) -> bool:
        return self.document().blockCount() == len(self.rows)

    @property
    def lines(self) -> list[Line]:
        return [row.line for row in self.rows]

    @property
    def spot(self) -> Spot:
        return self.spot_at(self.textCursor().position())

    @property
    def anchor(self) -> Spot:
        return self.spot_at(self.textCursor().anchor())

    @property
    def place(self) -> Place:
        return self.rows[self.spot.row].place

    @property
    def step(self) -> Step:
        """The step at the caret, without its children."""
        return self.rows[self.spot.row].step

    def spot_at(self, position: int) -> Spot:
        block = self.document().findBlock(position)
        return Spot(block.blockNumber(), characters(block.text(), position - block.position()))

    def go(self, place: Place) -> None:
        if (index := next((at for at, row in enumerate(self.rows) if row.place == place), None)) is not None:
            self.put_caret(Spot(index, len(self.rows[index].text)))

    def put_caret(self, spot: Spot, anchor: Spot | None = None) -> None:
        cursor = self.textCursor()
        cursor.setPosition(self.position(anchor or spot))
        cursor.setPosition(self.position(spot), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self.bring_into_sight()
        self.follow_caret()

    def position(self, spot: Spot) -> int:
        block = self.block(min(spot.row, len(self.rows) - 1))
        return block.position() + units(block.text()[: spot.column])

    def bring_into_sight(self) -> None:
        """Show the whole of the caret's step, if it fits."""
        band, room, bar = self.band(self.spot.row), self.viewport().height(), self.verticalScrollBar()
        if band.height() + 2 * XL < room:
            bar.setValue(bar.value() + int(max(band.bottom() + XL - room, 0) + min(band.top() - XL, 0)))

    def follow_caret(self) -> None:
        if self.setting or not self.has_block_for_each_row():
            return
        self.caret_placed.emit()
        if self.place != self._place:
            self._place = self.place
            self.viewport().update()
            self._describe()
            self.moved.emit()

    @contextmanager
    def keeping_still(self) -> Iterator[None]:
        """Undo any scrolling that the block does."""
        scroll = self.verticalScrollBar().value()
        yield
        self.verticalScrollBar().setValue(scroll)

    def chosen(self) -> range:
        """The rows that the selection touches, or else the caret's."""
        first, last = sorted((self.anchor, self.spot))
        return self._touched(first, last) or range(self.spot.row, self.spot.row + 1)

    def whole_steps(self) -> range | None:
        """The rows that are selected as steps, and not as words."""
        first, last = sorted((self.anchor, self.spot))
        if first.row == last.row:
            return self.chosen() if self._held == (self.anchor, self.spot) else None
        return self._touched(first, last) or None

    def hold_selection(self, held: bool) -> None:
        """Say whether the present selection is of whole steps, even if it lies within one."""
        self._held = (self.anchor, self.spot) if held else None
        self._dress_selection()

    def copies_steps(self) -> bool:
        return bool(self.whole_steps()) or not self.textCursor().hasSelection()

    def createMimeDataFromSelection(self) -> QMimeData:
        if self.copies_steps():
            return packed(self.rows[self.chosen().start : self.chosen().stop])
        data = QMimeData()
        data.setText(self.textCursor().selectedText().replace(LINE_BREAK, "\n"))
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasUrls() or source.hasImage()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.pasted.emit(source)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.hasFocus():
            super().keyPressEvent(event)
        else:
            event.ignore()  # It was meant for a field of the header.

    def hover(self, row: int | None) -> None:
        if row != self._hovered:
            self._hovered = row
            self.viewport().update()

    def show_drop(self, drop: tuple[int, int] | None) -> None:
        """Draw a line before a row and at a depth, where dragged steps would land."""
        self._drop = drop
        self.viewport().update()

    def block(self, index: int) -> QTextBlock:
        return self.document().findBlockByNumber(index)

    def text_area(self, index: int) -> QRectF:
        area = self.document().documentLayout().blockBoundingRect(self.block(index))
        left = text_left(self.rows[index].line.depth)
        return QRectF(left, area.top() - self.verticalScrollBar().value(), self._width(index), area.height())

    def band(self, index: int) -> QRectF:
        """The area of a step with its captions, from side to side."""
        text = self.text_area(index)
        height = text.height() + self.gutter.room_below(self.rows[index], text.width())
        return QRectF(0, text.top() - SPACING / 2, text.right() + L, height)

    def row_at(self, point: QPoint) -> int:
        index = self.cursorForPosition(point).blockNumber()
        return max(index - (point.y() < self.band(index).top()), 0)

    def in_sight(self) -> range:
        first, last = (self.row_at(QPoint(0, y)) for y in (0, self.viewport().height()))
        return range(first, min(last + 2, len(self.rows)))

    def marks(self, row: Row) -> Reading:
        """The words of a row that are names, and those that are unknown."""
        if self._pinned and row is self.rows[self._pinned[0]]:
            return moved_marks(self._pinned[2], self._pinned[1], row.text)
        return self.builder.marks(row, self.procedure)

    def pin_marks(self, index: int) -> None:
        """Read a row's words now. A key must show at once, so later typing only moves their marks."""
        row = self.rows[index]
        self._pinned = index, row.text, self.builder.marks(row, self.procedure)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in self.in_sight():
                if (band := self.band(index)).intersects(QRectF(event.rect())):
                    row, text = self.rows[index], self.text_area(index)
                    self._paint_behind(painter, index, band)
                    self.gutter.paint(painter, row, text, band)
                    paint_marks(painter, self.block(index), QPointF(0, text.top()), self.marks(row))
        super().paintEvent(event)
        if self._drop:
            self._paint_drop(*self._drop)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:
            self._fit_header()
        elif isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._explanation(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        following = self.isVisible() and 0 <= self.cursorRect().top() < event.oldSize().height()
        super().resizeEvent(event)
        # At the very start, it is the header that should stay in sight.
        if following and self.spot != Spot(0) and event.size().height() < event.oldSize().height():
            self.bring_into_sight()
        if event.size().width() != event.oldSize().width():
            self._fit_header()
            with self._changing() as cursor:
                self._shape(cursor, range(len(self.rows)))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.header.move(0, -self.verticalScrollBar().value())

    def _paint_behind(self, painter: QPainter, index: int, band: QRectF) -> None:
        row, text = self.rows[index], self.text_area(index)
        if index in (self.whole_steps() or ()):
            painter.fillRect(band.adjusted(XS, 0, 0, 0).toRect(), colour(Tone.TINT))
        elif index == self.spot.row and row.step.kind not in REMARKS:
            paint_pill(painter, band.adjusted(XS, 1, 0, -1), Tone.CHROME)
        if index == self._hovered:
            grip = glyph("dots-six-vertical-bold", Tone.FAINT, 14, self.devicePixelRatioF())
            painter.drawPixmap(1, int(text.top()) + 2, grip)
        if index == self.spot.row and not row.text and row.step.kind is StepKind.TEXT:
            painter.setFont(self.gutter.font)
            painter.setPen(colour(Tone.FAINT))
            hint = _HINTS[len(self.rows) > 1]
            painter.drawText(
                text, painter.fontMetrics().elidedText(hint, Qt.TextElideMode.ElideRight, int(text.width()))
            )

    def _paint_drop(self, row: int, depth: int) -> None:
        band = self.band(max(row - 1, 0))
        start = QPointF(number_left(depth), band.bottom() if row else band.top())
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(Tone.ACCENT), 2))
            painter.setBrush(colour(Tone.SURFACE))
            painter.drawLine(QLineF(start, QPointF(band.right() - L, start.y())))
            painter.drawEllipse(start, 3, 3)

    def _touched(self, first: Spot, last: Spot) -> range:
        """A selection that only reaches the edge of a step's words leaves that step out."""
        passed = 0 < len(self.rows[first.row].text) == first.column
        unreached = bool(self.rows[last.row].text) and not last.column
        return range(first.row + passed, last.row + 1 - unreached)

    def _dress_selection(self) -> None:
        """Whole steps have a band behind them, in place of Qt's highlight on their words."""
        whole = self.has_block_for_each_row() and bool(self.whole_steps())
        if whole or self._banded:
            self.viewport().update()
        if whole != self._banded:
            self._banded, palette = whole, QPalette()
            if whole:
                palette.setColor(QPalette.ColorRole.Highlight, Qt.GlobalColor.transparent)
                palette.setColor(QPalette.ColorRole.HighlightedText, colour(Tone.TEXT))
            self.setPalette(palette)

    def _describe(self) -> None:
        """A screen reader finds only the words in the document, so it is told the rest of the step."""
        row = self.rows[self.spot.row]
        parts = (row.number and f"Step {row.number}", row.status, *(caption.text for caption in row.captions))
        self.setAccessibleDescription(". ".join(filter(None, parts)))

    def _explanation(self, point: QPoint) -> str:
        row = self.rows[index := self.row_at(point)]
        if not self.band(index).contains(QPointF(point)):
            return ""
        if point.x() < STATUS_WIDTH and row.status and self.assessment:
            why = self.assessment.unchecked.get(row.place) or self.assessment.assumed.get(row.place, "")
            return f"{STATUSES[row.status].title}. {why}".strip()
        if point.y() > self.text_area(index).bottom():
            said = spaced(filled_in(self.session.ontology, row.step), "Click to correct the reading.")
            return said if row.understood else ""
        column, marks = self.spot_at(self.cursorForPosition(point).position()).column, self.marks(row)
        for start, end, (kind, name) in marks.spans:
            if start <= column < end:
                return f"{self.session.checks.named(name, kind)} ({kind})"
        return next((f"“{w.text}” is not known yet." for w in marks.unknown if w.start <= column < w.end), "")

    def _width(self, index: int) -> float:
        return max(min(self.viewport().width(), _WIDEST) - text_left(self.rows[index].line.depth) - XL, 60)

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

    def _shape(self, cursor: QTextCursor, indexes: range) -> None:
        for index in indexes:
            row = self.rows[index]
            below = self.gutter.room_below(row, self._width(index))
            shape = (text_left(row.line.depth), self.gutter.label_width(row), below)
            if shape != self._shapes[index]:
                self._shapes[index], margins = shape, QTextBlockFormat()
                margins.setLeftMargin(shape[0])
                margins.setTextIndent(shape[1])
                margins.setBottomMargin(below)
                cursor.setPosition(self.block(index).position())
                cursor.setBlockFormat(margins)
        self._frame()
        self.laid_out.emit()

    def _fit_header(self) -> None:
        width = min(self.viewport().width(), _WIDEST)
        height = self.header.heightForWidth(width) if self.header.hasHeightForWidth() else 0
        height = height or self.header.sizeHint().height()
        self.header.setGeometry(0, -self.verticalScrollBar().value(), width, height)
        with self._changing():
            self._frame()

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
