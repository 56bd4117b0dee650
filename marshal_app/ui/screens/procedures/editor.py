"""The outline's keys, mouse and clipboard."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
)
from PySide6.QtWidgets import QApplication, QWidget

from marshal_app.ui.panels.procedures.looks import remark_label
from marshal_app.ui.screens.procedures import arranging
from marshal_app.ui.screens.procedures.clipboard import packed, png, unpacked
from marshal_app.ui.screens.procedures.dragging import Drag
from marshal_app.ui.screens.procedures.gutter import text_left
from marshal_app.ui.screens.procedures.manuscript import Manuscript
from marshal_app.ui.screens.procedures.offers import Offers
from marshal_app.ui.screens.procedures.outline import END, Spot
from marshal_app.ui.screens.procedures.rows import LINE_BREAK
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.theme import XS, Tone, colour, glyph
from marshal_core.authoring.lines import families
from marshal_core.formats.documents.reader import steps_from_text
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import REMARKS, StepKind

Key, Standard, Modifier = Qt.Key, QKeySequence.StandardKey, Qt.KeyboardModifier
_READING_MS = 1500
_HINTS = "Type the first step, or paste a whole procedure", "Type a step, or / for a kind of step"


class Editor(Manuscript):
    """A selection that reaches beyond one step takes whole steps."""

    kinds_wanted = Signal()
    details_wanted = Signal()
    pictures_pasted = Signal(object)  # from each one's path to its content, or to None for a file

    def __init__(self, session: Session, heading: QWidget) -> None:
        super().__init__(session, heading)
        self.offers = Offers(self)
        self._drag: Drag | None = None
        self._held: tuple[Spot, Spot] | None = None  # a selection that was made by a step's number
        self._hovered, self._banded = -1, False
        self._reading_offers = QTimer(self, singleShot=True, interval=_READING_MS)
        self._reading_offers.timeout.connect(self.settle)
        self.textChanged.connect(self._reading_offers.stop)
        self.selectionChanged.connect(self._dress_selection)
        self.setAcceptDrops(False)
        self.viewport().setMouseTracking(True)

    def chosen(self) -> range:
        """The rows that the selection touches, or else the caret's."""
        first, last = sorted((self.anchor, self.spot))
        return self._touched(first, last) or range(self.spot.row, self.spot.row + 1)

    def whole_steps(self) -> range | None:
        first, last = sorted((self.anchor, self.spot))
        if first.row == last.row:
            return self.chosen() if self._held == (self.anchor, self.spot) else None
        return self._touched(first, last) or None

    def select_steps(self, rows: range) -> None:
        self.put_caret(Spot(rows[-1], len(self.rows[rows[-1]].text)), Spot(rows.start))
        self._hold()

    def copy_selection(self) -> None:
        """With nothing selected, the step at the caret."""
        self.settle()
        QApplication.clipboard().setMimeData(self.createMimeDataFromSelection())

    def cut_selection(self) -> None:
        self.copy_selection()
        if self._takes_steps():
            arranging.delete(self, self.chosen(), "Cut")
        else:
            self.textCursor().removeSelectedText()

    def complete(self) -> None:
        self.setFocus()
        self.offers.wanted = True
        self.offers.offer()

    def paused(self) -> None:
        """A word whose completions are being read may not be finished, so it gets longer."""
        if self.offers.isHidden():
            self.settle()
        else:
            self._reading_offers.start()

    def createMimeDataFromSelection(self) -> QMimeData:
        if self._takes_steps():
            return packed(self.rows[self.chosen().start : self.chosen().stop])
        data = QMimeData()
        data.setText(self.textCursor().selectedText().replace(LINE_BREAK, "\n"))
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasUrls() or source.hasImage()

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = source.text()
        if source.hasUrls() or source.hasImage():
            self.settle()
        if files := [Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]:
            self.pictures_pasted.emit(dict.fromkeys(files))
        elif source.hasImage() and not text:
            self.pictures_pasted.emit({Path("pasted.png"): png(source.imageData())})
        elif steps := unpacked(source):
            arranging.paste(self, steps, self.whole_steps())
        elif len(text.strip().splitlines()) > 1:
            try:
                if not self.whole_steps():
                    self.textCursor().removeSelectedText()
                if steps := steps_from_text(text):
                    arranging.paste(self, steps, self.whole_steps())
            except MarshalError as error:
                self.session.warned.emit(str(error))
        elif text := " ".join(text.splitlines()).replace("\t", " "):
            self._make_room()
            self.insertPlainText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.hasFocus():
            event.ignore()  # It was meant for a field of the heading.
        elif self._drag:
            self._end_drag(drop=False)
        elif not self.offers.takes(event):
            chord = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier)
            typing = bool(event.text()) and event.text().isprintable() and chord != Modifier.ControlModifier
            if command := self._command(event):
                self.offers.dismiss()
                command()
                return
            if typing:
                self._make_room()
            elif event.key() not in (Key.Key_Backspace, Key.Key_Shift):
                self.offers.dismiss()
            self.offers.wanted |= typing
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.commitString() or event.preeditString():
            self._make_room()
        super().inputMethodEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.offers.dismiss()
        super().focusOutEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        self.offers.dismiss()
        row = self.row_at(point)
        if event.button() is Qt.MouseButton.RightButton:
            if row not in self.chosen():
                self.put_caret(self.spot_at(self.cursorForPosition(point).position()))
        elif self._is_handle(row, event.position()):
            self.settle()
            taken = self.whole_steps()
            if event.modifiers() & Modifier.ShiftModifier:
                taken = range(min(row, self.chosen().start), max(row + 1, self.chosen().stop))
            rows = families(self.lines, taken if taken and row in taken else range(row, row + 1))
            self._keeping_still(partial(self.select_steps, rows))
            self._drag = Drag(self, rows, point)
        elif self._is_caption(row, event.position()):
            self._keeping_still(partial(self.go, self.rows[row].place))
            self.details_wanted.emit()
        else:
            self._held = None
            self._keeping_still(partial(super().mousePressEvent, event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shapes = event.position(), Qt.CursorShape
        if self._drag:
            self.viewport().setCursor(shapes.ClosedHandCursor)
            self._drag.move(point.toPoint())
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            row = self.row_at(point.toPoint())
            shape = shapes.PointingHandCursor if self._is_caption(row, point) else shapes.IBeamCursor
            self.viewport().setCursor(shapes.OpenHandCursor if self._is_handle(row, point) else shape)
            self._hover(row if self.band(row).contains(point) else -1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._end_drag(drop=True)
        else:
            super().mouseReleaseEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def paint_behind(self, painter: QPainter, index: int, band: QRectF) -> None:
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

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drag:
            with QPainter(self.viewport()) as painter:
                self._drag.paint(painter)

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        """What a key does beyond Qt's own editing within a step."""
        key, whole, (row, column) = event.key(), self.whole_steps(), self.spot
        bare, words = not self.textCursor().hasSelection(), self.rows[row].text
        for standard, run in (
            (Standard.Undo, self.session.undo),
            (Standard.Redo, self.session.redo),
            (Standard.Copy, self.copy_selection),
            (Standard.Cut, self.cut_selection),
        ):
            if event.matches(standard):
                return run
        if key in (Key.Key_Return, Key.Key_Enter) and not event.modifiers() & Modifier.ShiftModifier:
            return self._enter
        if key in (Key.Key_Tab, Key.Key_Backtab):
            outwards = key == Key.Key_Backtab or event.modifiers() & Modifier.ShiftModifier
            return partial(arranging.indent, self, self.chosen(), -1 if outwards else 1)
        if key in (Key.Key_Backspace, Key.Key_Delete) and whole:
            return partial(arranging.delete, self, whole)
        if key == Key.Key_Backspace and bare and not column:
            if remark_label(self.step, words):
                return partial(arranging.set_kind, self, self.chosen(), StepKind.TEXT)
            return partial(arranging.join, self, row)
        if key == Key.Key_Delete and bare and column == len(words):
            return partial(arranging.join, self, row + 1)
        if key == Key.Key_Escape:
            return partial(self.put_caret, self.spot)
        return self.kinds_wanted.emit if event.text() == "/" and not words else None

    def _enter(self) -> None:
        if self.whole_steps():
            self.put_caret(Spot(self.chosen()[-1], END))
        self.textCursor().removeSelectedText()
        arranging.split(self)

    def _make_room(self) -> None:
        if rows := self.whole_steps():
            self._held = None
            arranging.delete(self, rows, "Replace", leave_blank=True)

    def _touched(self, first: Spot, last: Spot) -> range:
        """A selection that only reaches the edge of a step's words leaves that step out."""
        passed = 0 < len(self.rows[first.row].text) == first.column
        unreached = bool(self.rows[last.row].text) and not last.column
        return range(first.row + passed, last.row + 1 - unreached)

    def _dress_selection(self) -> None:
        """Whole steps have a band behind them, in place of Qt's highlight on their words."""
        whole = self.document().blockCount() == len(self.rows) and bool(self.whole_steps())
        if whole or self._banded:
            self.viewport().update()
        if whole != self._banded:
            self._banded, palette = whole, QPalette()
            if whole:
                palette.setColor(QPalette.ColorRole.Highlight, Qt.GlobalColor.transparent)
                palette.setColor(QPalette.ColorRole.HighlightedText, colour(Tone.TEXT))
            self.setPalette(palette)

    def _takes_steps(self) -> bool:
        return bool(self.whole_steps()) or not self.textCursor().hasSelection()

    def _is_handle(self, row: int, point: QPointF) -> bool:
        return point.x() < text_left(self.rows[row].line.depth) - XS and self.band(row).contains(point)

    def _is_caption(self, row: int, point: QPointF) -> bool:
        text = self.text_area(row)
        return self.gutter.understood_area(self.rows[row], text).contains(point)

    def _keeping_still(self, run: Callable[[], object]) -> None:
        """What is under the pointer must not scroll away from it."""
        scroll = self.verticalScrollBar().value()
        run()
        self.verticalScrollBar().setValue(scroll)

    def _hover(self, row: int) -> None:
        if row != self._hovered:
            self._hovered = row
            self.viewport().update()

    def _end_drag(self, drop: bool) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.end(drop)
            self._hold()

    def _hold(self) -> None:
        self._held = self.anchor, self.spot
        self._dress_selection()
