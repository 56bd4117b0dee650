"""The numbered outline on screen: its painting, its caret and its selection."""

from __future__ import annotations

from collections.abc import Container, Sequence

from PySide6.QtCore import QEvent, QLineF, QMimeData, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QResizeEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QToolTip, QWidget

from marshal_app.ui.panels.procedures.captions import filled_in
from marshal_app.ui.panels.procedures.looks import KINDS, STATUSES
from marshal_app.ui.panels.procedures.targets import target_title
from marshal_app.ui.screens.procedures.clipboard import packed, packed_words
from marshal_app.ui.screens.procedures.gutter import filled
from marshal_app.ui.screens.procedures.outline_text import OutlineText, Spot
from marshal_app.ui.screens.procedures.rows import Row, moved_marks
from marshal_app.ui.screens.procedures.table_view import paint_table
from marshal_app.ui.screens.procedures.typography import BOXED, STATUS_WIDTH, number_left
from marshal_app.ui.screens.procedures.underlines import Offsets, misspelt_in, paint_marks, paint_misspelt
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.paint_budget import PaintBudget
from marshal_app.ui.widgets.text import tooltip
from marshal_app.ui.widgets.theme import XL, XS, L, Tone, colour, glyph
from marshal_core.authoring.lines import BLANK
from marshal_core.authoring.parts import Stretch, target_at
from marshal_core.authoring.reading import Reading
from marshal_core.authoring.sections import levels
from marshal_core.model.assessment import Assessment
from marshal_core.model.procedures import Place, Procedure, Step, StepKind
from marshal_core.model.slips import Slip
from marshal_core.model.spans import Target, sliced
from marshal_core.text.grammar import spaced

_FIRST_HINT = "Type the first step, or paste a whole procedure"
_HINTS = {
    StepKind.TEXT: "Type a step, or / for another kind of passage",
    StepKind.HEADING: "Type a heading",
    StepKind.PROSE: "Write a paragraph",
    StepKind.MATERIAL: "Name a material or a tool",
    StepKind.CODE: "Type or paste code",
    StepKind.TABLE: "Add a caption",
    StepKind.FIGURE: "Add a caption",
}


class OutlineView(OutlineText):
    """The outline with its caret. A selection that reaches beyond one step takes whole steps."""

    caret_placed = Signal()  # anywhere, and just before `moved`
    moved = Signal()  # the caret, to another step
    pasted = Signal(QMimeData)

    def __init__(self, session: Session, header: QWidget) -> None:
        super().__init__(session, header)
        self._place: Place | None = None
        self._budget = PaintBudget(self.viewport())
        self._pinned: tuple[int, str, Reading] | None = None  # a row, with earlier words and their marks
        self._held: tuple[Spot, Spot] | None = None  # a selection that was made by a step's number
        self._hovered: int | None = None
        self._drop: tuple[int, int] | None = None
        self._banded = False
        self.cursorPositionChanged.connect(self.follow_caret)
        self.selectionChanged.connect(self._dress_selection)
        self.setAcceptDrops(False)
        self.viewport().setMouseTracking(True)

    def show_procedure(
        self,
        procedure: Procedure,
        assessment: Assessment | None = None,
        doubted: Container[Place] = (),
        typed: int | None = None,
        slips: Sequence[Slip] = (),
    ) -> None:
        if typed is None:
            self._pinned = None
        super().show_procedure(procedure, assessment, doubted, typed, slips)
        self._describe()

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

    def bring_into_sight(self) -> None:
        """Show the whole of the caret's step, if it fits."""
        if (band := self.band(self.spot.row).adjusted(0, -XL, 0, XL)).height() < self.viewport().height():
            self.scroll_to(band)

    def scroll_to(self, area: QRectF) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + int(max(area.bottom() - self.viewport().height(), 0) + min(area.top(), 0)))

    def follow_caret(self) -> None:
        if self.setting or not self.has_block_for_each_row():
            return
        self.caret_placed.emit()
        if self.place != self._place:
            self._place = self.place
            self.viewport().update()
            self._describe()
            self.moved.emit()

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

    def selection(self) -> list[Stretch]:
        """The selected words, or all the words of the selected steps."""
        if rows := self.whole_steps():
            return [Stretch(row, "text", 0, len(self.rows[row].text)) for row in rows]
        first, last = sorted((self.anchor, self.spot))
        return [Stretch(last.row, "text", first.column * (first.row == last.row), last.column)]

    def hold_selection(self, held: bool) -> None:
        """Say whether the present selection is of whole steps, even if it lies within one."""
        self._held = (self.anchor, self.spot) if held else None
        self._dress_selection()

    def copies_steps(self) -> bool:
        return bool(self.whole_steps()) or not self.textCursor().hasSelection()

    def createMimeDataFromSelection(self) -> QMimeData:
        if self.copies_steps():
            return packed(self.rows[self.chosen().start : self.chosen().stop])
        ((row, _, start, stop),) = self.selection()
        return packed_words(sliced(self.rows[row].words, start, stop))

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

    def target_under(self, point: QPoint) -> Target | None:
        """What the words at a point refer to."""
        at = point + QPoint(0, self.verticalScrollBar().value())
        position = self.document().documentLayout().hitTest(at, Qt.HitTestAccuracy.ExactHit)
        row, column = self.spot_at(max(position, 0))
        return target_at(self.rows[row].spans, column) if position >= 0 else None

    def misspelt(self, index: int) -> list[Offsets]:
        """A row's misspelt words. The one that is being typed is not finished yet."""
        if self.rows[index].step.kind is StepKind.CODE:
            return []
        is_typed = self._pinned and self._pinned[0] == index == self.spot.row
        return misspelt_in(self.session.spelling, self.block(index), self.spot.column if is_typed else None)

    def marks(self, row: Row) -> Reading:
        """The words of a row that are names, and those that are unknown."""
        if self._pinned and self.rows[self._pinned[0] :][:1] == [row]:
            return moved_marks(self._pinned[2], self._pinned[1], row.text)
        return self.builder.marks(row, self.procedure, self._budget.allows)

    def pin_marks(self, index: int) -> None:
        """Read a row's words now. A key must show at once, so later typing only moves their marks."""
        row = self.rows[index]
        self._pinned = index, row.text, self.builder.marks(row, self.procedure)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter, self._budget:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(event.rect())
            for index in self.in_sight():
                if (band := self.band(index)).adjusted(0, -XS, 0, XS).intersects(QRectF(event.rect())):
                    self._paint_row(painter, index, band)
        super().paintEvent(event)
        if self._drop:
            self._paint_drop(*self._drop)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._explanation(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        following = self.isVisible() and 0 <= self.cursorRect().top() < event.oldSize().height()
        super().resizeEvent(event)
        # At the very start, it is the header that should stay in sight.
        if following and self.spot != Spot(0) and event.size().height() < event.oldSize().height():
            self.bring_into_sight()

    def _paint_row(self, painter: QPainter, index: int, band: QRectF) -> None:
        row, text, block = self.rows[index], self.text_area(index), self.block(index)
        if index in (self.whole_steps() or ()):
            painter.fillRect(band.adjusted(XS, 0, 0, 0).toRect(), colour(Tone.TINT))
        elif index == self.spot.row and row.step.kind not in BOXED and not row.step.table:
            paint_pill(painter, filled(row, band), Tone.CHROME)
        if index == self._hovered:
            grip = glyph("dots-six-vertical-bold", Tone.FAINT, 14, self.devicePixelRatioF())
            painter.drawPixmap(1, int(text.top()) + 2, grip)
        self.gutter.paint(painter, row, text, band)
        if table := row.step.table:
            area = self.gutter.table_area(row, text)
            paint_table(painter, self.gutter.table(table, text.width()), area, self.session.spelling)
        if not row.text:
            self._paint_hint(painter, index, text)
        origin, misspelt = QPointF(0, text.top()), self.misspelt(index)
        paint_marks(painter, block, origin, self.marks(row), misspelt)
        paint_misspelt(painter, block, origin, misspelt)

    def _paint_hint(self, painter: QPainter, index: int, text: QRectF) -> None:
        """An empty passage with no number would not be seen at all, so it always says what it is for."""
        row = self.rows[index]
        if index == self.spot.row or not (row.number or row.step.table or row.step.pictures):
            hint = _FIRST_HINT if self.lines == [BLANK] else _HINTS.get(row.step.kind, "")
            painter.setFont(self.face(index).font().resolve(self.gutter.font))
            painter.setPen(colour(Tone.FAINT))
            painter.drawText(
                text, painter.fontMetrics().elidedText(hint, Qt.TextElideMode.ElideRight, int(text.width()))
            )

    def _paint_drop(self, row: int, depth: int) -> None:
        band = self.band(max(row - 1, 0))
        *_, level = levels([*self.lines[:row], BLANK._replace(depth=depth)])
        start = QPointF(number_left(level.indent), band.bottom() - XS if row else band.top())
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
        what = f"Step {row.number}" if row.number else KINDS[row.step.kind].title
        parts = (what, row.status, *(caption.text for caption in row.captions))
        self.setAccessibleDescription(". ".join(filter(None, parts)))

    def _explanation(self, point: QPoint) -> str:
        row = self.rows[index := self.row_at(point)]
        if not self.band(index).contains(QPointF(point)):
            return ""
        if point.x() < STATUS_WIDTH and row.status and self.assessment:
            why = self.assessment.unchecked.get(row.place) or self.assessment.assumed.get(row.place, "")
            return f"{STATUSES[row.status].title}. {why}".strip()
        if target := self.target_under(point):
            return f"{target_title(self.session.ontology, self.procedure, target)}\nCtrl+click to go there."
        if term := row.step.material and row.step.material.term:
            return f"In the ontology: {self.session.checks.named(term.name, term.kind)} ({term.kind})"
        if point.y() > self.text_area(index).bottom():
            said = spaced(filled_in(self.session.ontology, row.step), "Click to correct the reading.")
            return said if row.understood else ""
        column, marks = self.spot_at(self.cursorForPosition(point).position()).column, self.marks(row)
        for start, end, (kind, name) in marks.spans:
            if start <= column < end:
                return f"{self.session.checks.named(name, kind)} ({kind})"
        return next((f"“{w.text}” is not known yet." for w in marks.unknown if w.start <= column < w.end), "")
