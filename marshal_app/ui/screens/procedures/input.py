"""What the keys, the mouse and the clipboard do in the outline."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from marshal_app.ui.panels.procedures.looks import remark_label
from marshal_app.ui.screens.procedures import step_commands
from marshal_app.ui.screens.procedures.clipboard import png, unpacked
from marshal_app.ui.screens.procedures.completions import CompletionList
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.gutter import number_left, text_left
from marshal_app.ui.screens.procedures.outline import END, Spot
from marshal_app.ui.widgets.controls import delayed
from marshal_app.ui.widgets.theme import XL, XS
from marshal_core.authoring.lines import depths_at, families, without
from marshal_core.formats.documents.reader import steps_from_text
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import StepKind

Key, Standard, Modifier = Qt.Key, QKeySequence.StandardKey, Qt.KeyboardModifier
_PAUSE_MS = 500
# A word whose completions are being read may not be finished, so it gets this much longer.
_COMPLETING_MS = 1500


class OutlineInput(QObject):
    """The filter of the outline's events. What it does not take is Qt's own editing within a step."""

    kinds_wanted = Signal()
    details_wanted = Signal()
    pictures_pasted = Signal(object)  # from each one's path to its content, or to None for a file

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor, self.view = editor, editor.view
        self.completions = CompletionList(editor)
        self._drag: StepDrag | None = None
        self._pause = delayed(self, _PAUSE_MS, self._paused)
        self._completing = delayed(self, _COMPLETING_MS, editor.flush)
        editor.typed.connect(self._pause.start)
        editor.typed.connect(self._completing.stop)
        self.view.pasted.connect(self._paste)
        self.view.installEventFilter(self)
        self.view.viewport().installEventFilter(self)

    def copy(self) -> None:
        """Copy the selection or, with nothing selected, the step at the caret."""
        self.editor.flush()
        QApplication.clipboard().setMimeData(self.view.createMimeDataFromSelection())

    def cut(self) -> None:
        self.copy()
        if self.view.copies_steps():
            step_commands.delete(self.editor, self.view.chosen(), "Cut")
        else:
            self.view.textCursor().removeSelectedText()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        on_viewport = watched is not self.view
        match event.type(), event:
            case QEvent.Type.KeyPress, QKeyEvent() as key if not on_viewport and self.view.hasFocus():
                return self._press_key(key)
            case QEvent.Type.InputMethod, QInputMethodEvent() as text:
                if text.commitString() or text.preeditString():
                    self._make_room()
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
            self._make_room()
            self.completions.wanted = True
        elif event.key() not in (Key.Key_Backspace, Key.Key_Shift):
            self.completions.dismiss()
        return False

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        editor, view = self.editor, self.view
        key, whole, (row, column) = event.key(), view.whole_steps(), view.spot
        bare, words = not view.textCursor().hasSelection(), view.rows[row].text
        for standard, run in (
            (Standard.Undo, editor.session.undo),
            (Standard.Redo, editor.session.redo),
            (Standard.Copy, self.copy),
            (Standard.Cut, self.cut),
        ):
            if event.matches(standard):
                return run
        if key in (Key.Key_Return, Key.Key_Enter) and not event.modifiers() & Modifier.ShiftModifier:
            return self._enter
        if key in (Key.Key_Tab, Key.Key_Backtab):
            outwards = key == Key.Key_Backtab or event.modifiers() & Modifier.ShiftModifier
            return partial(step_commands.indent, editor, view.chosen(), -1 if outwards else 1)
        if key in (Key.Key_Backspace, Key.Key_Delete) and whole:
            return partial(step_commands.delete, editor, whole)
        if key == Key.Key_Backspace and bare and not column:
            if remark_label(view.step, words):
                return partial(step_commands.set_kind, editor, view.chosen(), StepKind.TEXT)
            return partial(step_commands.join, editor, row)
        if key == Key.Key_Delete and bare and column == len(words):
            return partial(step_commands.join, editor, row + 1)
        if key == Key.Key_Escape:
            return partial(view.put_caret, view.spot)
        return self.kinds_wanted.emit if event.text() == "/" and not words else None

    def _enter(self) -> None:
        if self.view.whole_steps():
            self.view.put_caret(Spot(self.view.chosen()[-1], END))
        self.view.textCursor().removeSelectedText()
        step_commands.split(self.editor)

    def _make_room(self) -> None:
        """Before words replace whole steps, which Qt would join."""
        if rows := self.view.whole_steps():
            self.view.hold_selection(False)
            step_commands.delete(self.editor, rows, "Replace", leave_blank=True)

    def _paste(self, source: QMimeData) -> None:
        editor, view, text = self.editor, self.view, source.text()
        files = [Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]
        if files or (source.hasImage() and not text):
            editor.flush()
            self.pictures_pasted.emit(dict.fromkeys(files) or {Path("pasted.png"): png(source.imageData())})
        elif steps := unpacked(source):
            step_commands.paste(editor, steps, view.whole_steps())
        elif len(text.strip().splitlines()) > 1:
            try:
                if not view.whole_steps():
                    view.textCursor().removeSelectedText()
                if steps := steps_from_text(text):
                    step_commands.paste(editor, steps, view.whole_steps())
            except MarshalError as error:
                editor.session.warned.emit(str(error))
        elif text := " ".join(text.splitlines()).replace("\t", " "):
            self._make_room()
            view.insertPlainText(text)

    def _press_mouse(self, event: QMouseEvent) -> bool:
        view, point = self.view, event.position().toPoint()
        self.completions.dismiss()
        row = view.row_at(point)
        if event.button() is Qt.MouseButton.RightButton:
            if row not in view.chosen():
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
            shape = shapes.PointingHandCursor if self._is_on_caption(row, point) else shapes.IBeamCursor
            view.viewport().setCursor(shapes.OpenHandCursor if self._is_on_number(row, point) else shape)
            view.hover(row if view.band(row).contains(point) else None)
        return True

    def _is_on_number(self, row: int, point: QPointF) -> bool:
        view = self.view
        return point.x() < text_left(view.rows[row].line.depth) - XS and view.band(row).contains(point)

    def _is_on_caption(self, row: int, point: QPointF) -> bool:
        view = self.view
        return view.gutter.understood_area(view.rows[row], view.text_area(row)).contains(point)

    def _end_drag(self, drop: bool) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.end(drop)
            self.view.hold_selection(True)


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
