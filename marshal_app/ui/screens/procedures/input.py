"""What the keys and the mouse do in the outline."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from marshal_app.ui.panels.procedures.looks import remark_label
from marshal_app.ui.panels.procedures.targets import go_to
from marshal_app.ui.screens.procedures import step_commands
from marshal_app.ui.screens.procedures.completions import CompletionList
from marshal_app.ui.screens.procedures.editor import PAUSE_MS, Editor
from marshal_app.ui.screens.procedures.outline_text import END, Spot
from marshal_app.ui.screens.procedures.pasting import Pasting
from marshal_app.ui.screens.procedures.typography import number_left, text_left
from marshal_app.ui.widgets.controls import delayed
from marshal_app.ui.widgets.theme import XL, XS
from marshal_core.authoring.lines import depths_at, families, without
from marshal_core.authoring.typing_buffer import LINE_BREAK
from marshal_core.model.procedures import StepKind

Key, Standard, Modifier = Qt.Key, QKeySequence.StandardKey, Qt.KeyboardModifier
# A word whose completions are being read may not be finished, so it gets this much longer.
_COMPLETING_MS = 1500


class OutlineInput(QObject):
    """The filter of the outline's events. What it does not take is Qt's own editing within a step."""

    kinds_wanted = Signal()
    details_wanted = Signal()

    def __init__(self, pasting: Pasting) -> None:
        super().__init__(editor := pasting.editor)
        self.editor, self.view, self.pasting, self.tables = editor, editor.view, pasting, pasting.tables
        self.completions = CompletionList(editor)
        self._drag: StepDrag | None = None
        self._pause = delayed(self, PAUSE_MS, self._paused)
        self._completing = delayed(self, _COMPLETING_MS, editor.flush)
        editor.typed.connect(self._pause.start)
        editor.typed.connect(self._completing.stop)
        self._table_parts = self.tables.view, self.tables.view.viewport()
        for watched in (self.view, self.view.viewport(), *self._table_parts):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched in self._table_parts:
            return self._filter_table(event)
        on_viewport = watched is not self.view
        match event.type(), event:
            case QEvent.Type.KeyPress, QKeyEvent() as key if not on_viewport and self.view.hasFocus():
                return self._press_key(key)
            case QEvent.Type.InputMethod, QInputMethodEvent() as text:
                if text.commitString() or text.preeditString():
                    step_commands.make_room(self.editor)
            case QEvent.Type.FocusOut, _:
                self.completions.dismiss()
                self.editor.flush()
            case QEvent.Type.MouseButtonPress, QMouseEvent() as mouse if on_viewport:
                return self._press_mouse(mouse)
            case QEvent.Type.MouseMove, QMouseEvent() as mouse if on_viewport:
                return self._move_mouse(mouse)
            case QEvent.Type.MouseButtonRelease, _ if self._drag:
                self._end_drag(drop=True)
                return True
            case QEvent.Type.Leave, _ if not on_viewport:
                self.view.hover(None)
        return False

    def _filter_table(self, event: QEvent) -> bool:
        match event.type(), event:
            case QEvent.Type.KeyPress, QKeyEvent() as key if command := self._standard(key):
                command()
                return True
            case QEvent.Type.MouseButtonRelease, QMouseEvent() as mouse if _follows_link(mouse):
                self.pasting.formatting.follow()
        return False

    def _paused(self) -> None:
        if self.completions.isHidden():
            self.editor.flush()
        else:
            self._completing.start()

    def _press_key(self, event: QKeyEvent) -> bool:
        if self._drag:
            self._end_drag(drop=False)
            return True
        if self.completions.takes(event):
            return True
        if command := self._command(event):
            self.completions.dismiss()
            command()
            return True
        chord = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier)
        if event.text() and event.text().isprintable() and chord != Modifier.ControlModifier:
            step_commands.make_room(self.editor)
            self.completions.wanted = True
        elif event.key() not in (Key.Key_Backspace, Key.Key_Shift):
            self.completions.dismiss()
        return False

    def _standard(self, event: QKeyEvent) -> Callable[[], object] | None:
        session = self.editor.session
        runs = {
            Standard.Undo: session.undo,
            Standard.Redo: session.redo,
            Standard.Copy: self.pasting.copy,
            Standard.Cut: self.pasting.cut,
        }
        return next((run for standard, run in runs.items() if event.matches(standard)), None)

    def _into_table(self, event: QKeyEvent) -> Callable[[], object] | None:
        """The arrows go through a table's cells on their way past it."""
        view, by = self.view, {Key.Key_Up: -1, Key.Key_Down: 1}.get(Key(event.key()))
        if not by or event.modifiers() & ~Modifier.KeypadModifier or view.whole_steps():
            return None
        row, cursor = view.spot.row - (by < 0), view.textCursor()
        moved = cursor.movePosition(cursor.MoveOperation.Up if by < 0 else cursor.MoveOperation.Down)
        if row < 0 or (moved and cursor.blockNumber() == view.spot.row):
            return None
        table = view.rows[row].step.table
        return partial(self.tables.enter, row, ((len(table.rows) - 1) * (by < 0), 0)) if table else None

    def _in_code(self, event: QKeyEvent) -> Callable[[], object] | None:
        """Tab and Enter are part of code. Enter on an empty last line ends it."""
        view = self.view
        if view.step.kind is not StepKind.CODE or view.whole_steps() or not view.spot.column:
            return None
        if event.key() not in (Key.Key_Return, Key.Key_Enter):
            return partial(view.insertPlainText, "\t") if event.key() == Key.Key_Tab else None
        if view.textCursor().atBlockEnd() and view.rows[view.spot.row].text.endswith(LINE_BREAK):
            return partial(step_commands.end_code, self.editor)
        return partial(view.insertPlainText, LINE_BREAK)

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        editor, view = self.editor, self.view
        key, whole, (row, column) = event.key(), view.whole_steps(), view.spot
        bare, words = not view.textCursor().hasSelection(), view.rows[row].text
        if run := self._standard(event) or self._into_table(event) or self._in_code(event):
            return run
        if key in (Key.Key_Return, Key.Key_Enter) and not event.modifiers() & Modifier.ShiftModifier:
            return self.enter
        if key in (Key.Key_Tab, Key.Key_Backtab):
            outwards = key == Key.Key_Backtab or event.modifiers() & Modifier.ShiftModifier
            if view.step.kind is StepKind.MATERIAL and column and not (outwards or whole):
                return self.details_wanted.emit
            return partial(step_commands.indent, editor, view.chosen(), -1 if outwards else 1)
        if key in (Key.Key_Backspace, Key.Key_Delete) and whole:
            return partial(step_commands.delete, editor, whole)
        if key == Key.Key_Backspace and bare and not column:
            if remark_label(view.step, words) or (view.step.kind is StepKind.HEADING and not words):
                return partial(step_commands.set_kind, editor, view.chosen(), StepKind.TEXT)
            return partial(step_commands.join, editor, row)
        if key == Key.Key_Delete and bare and column == len(words):
            return partial(step_commands.join, editor, row + 1)
        if key == Key.Key_Escape:
            return partial(view.put_caret, view.spot)
        return self.kinds_wanted.emit if event.text() == "/" and not words else None

    def enter(self) -> None:
        if self.view.whole_steps():
            self.view.put_caret(Spot(self.view.chosen()[-1], END))
        self.view.textCursor().removeSelectedText()
        step_commands.split(self.editor)

    def _press_mouse(self, event: QMouseEvent) -> bool:
        view, point = self.view, event.position().toPoint()
        self.completions.dismiss()
        row = view.row_at(point)
        if view.gutter.table_area(view.rows[row], view.text_area(row)).contains(point):
            self.tables.enter_at(row, point)
            return True
        self.tables.close()
        if _follows_link(event) and (target := view.target_under(point)):
            self.editor.flush()
            go_to(view.session, self.editor.name, target)
        elif event.button() is Qt.MouseButton.RightButton:
            if row not in view.chosen() or not (view.whole_steps() or view.textCursor().hasSelection()):
                view.put_caret(view.spot_at(view.cursorForPosition(point).position()))
        elif self._is_on_number(row, event.position()):
            lines, taken = self.editor.lines(), view.whole_steps()
            if event.modifiers() & Modifier.ShiftModifier:
                taken = range(min(row, view.chosen().start), max(row + 1, view.chosen().stop))
            rows = families(lines, taken if taken and row in taken else range(row, row + 1))
            with view.keeping_still():
                view.put_caret(Spot(rows[-1], END), Spot(rows.start))
            view.hold_selection(True)
            self._drag = StepDrag(self.editor, rows, point)
        elif self._is_on_caption(row, event.position()):
            with view.keeping_still():
                view.go(view.rows[row].place)
            self.details_wanted.emit()
        else:
            view.hold_selection(False)
            with view.keeping_still():
                view.mousePressEvent(event)
        return True

    def _move_mouse(self, event: QMouseEvent) -> bool:
        view, point, shapes = self.view, event.position(), Qt.CursorShape
        if self._drag:
            view.viewport().setCursor(shapes.ClosedHandCursor)
            self._drag.move(point.toPoint())
        elif event.buttons():
            return False
        else:
            row = view.row_at(point.toPoint())
            is_link = event.modifiers() & Modifier.ControlModifier and view.target_under(point.toPoint())
            shape = (
                shapes.PointingHandCursor
                if is_link or self._is_on_caption(row, point)
                else shapes.IBeamCursor
            )
            view.viewport().setCursor(shapes.OpenHandCursor if self._is_on_number(row, point) else shape)
            view.hover(row if view.band(row).contains(point) else None)
        return True

    def _is_on_number(self, row: int, point: QPointF) -> bool:
        view = self.view
        return point.x() < text_left(view.rows[row].step, view.rows[row].level.indent) - XS and view.band(
            row
        ).contains(point)

    def _is_on_caption(self, row: int, point: QPointF) -> bool:
        view = self.view
        return view.gutter.understood_area(view.rows[row], view.text_area(row)).contains(point)

    def _end_drag(self, drop: bool) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.end(drop)
            self.view.hold_selection(True)


def _follows_link(event: QMouseEvent) -> bool:
    return event.button() is Qt.MouseButton.LeftButton and bool(event.modifiers() & Modifier.ControlModifier)


class StepDrag:
    """A drag of some rows by their numbers. Moving sideways chooses how deep they land."""

    def __init__(self, editor: Editor, rows: range, start: QPoint) -> None:
        self.editor, self.view, self.rows = editor, editor.view, rows
        self._start = self._point = start
        self._rest = without(self.view.lines, rows)
        self._target: tuple[int, int] | None = None  # the gap among the rows that stay, and the depth
        self._scroller = QTimer(editor, interval=30)
        self._scroller.timeout.connect(self._scroll)

    def move(self, point: QPoint) -> None:
        view, rows, self._point = self.view, self.rows, point
        if self._target or (point - self._start).manhattanLength() >= QApplication.startDragDistance():
            row = view.row_at(point)
            if point.y() > view.band(row).center().y():
                row += 1
            gap = min(row, rows.start) + max(row - rows.stop, 0)
            sideways = round((point.x() - self._start.x()) / (number_left(1) - number_left(0)))
            wanted = view.rows[rows.start].line.depth + sideways
            self._target = gap, min(depths_at(self._rest, gap), key=lambda depth: abs(depth - wanted))
            view.show_drop((gap + len(rows) if gap > rows.start else gap, self._target[1]))
            if not self._scroller.isActive():
                self._scroller.start()

    def end(self, drop: bool) -> None:
        self._scroller.stop()
        self._scroller.deleteLater()
        self.view.show_drop(None)
        if drop and self._target:
            step_commands.move(self.editor, self.rows, *self._target)

    def _scroll(self) -> None:
        y, bar = self._point.y(), self.view.verticalScrollBar()
        if beyond := min(y - XL, 0) + max(y - self.view.viewport().height() + XL, 0):
            bar.setValue(bar.value() + beyond)
            self.move(self._point)
