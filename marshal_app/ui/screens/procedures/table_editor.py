"""The link between the open table and its step: typing and changes to its grid become edits."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import structs
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Signal

from marshal_app.ui.screens.procedures.editor import PAUSE_MS, Editor
from marshal_app.ui.screens.procedures.outline_text import END, Spot
from marshal_app.ui.screens.procedures.table_view import TableView
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import delayed
from marshal_app.ui.widgets.theme import XL
from marshal_core.authoring import table_edits as edits
from marshal_core.authoring.parts import Stretch
from marshal_core.authoring.table_edits import Block
from marshal_core.model.procedures import Step
from marshal_core.model.tables import Table, extents

_CHANGES: dict[str, Callable[[Table, Block], Table]] = {
    "Insert a row above": lambda table, block: edits.with_row(table, block.rows.start),
    "Insert a row below": lambda table, block: edits.with_row(table, block.rows.stop),
    "Insert a column before": lambda table, block: edits.with_column(table, block.columns.start),
    "Insert a column after": lambda table, block: edits.with_column(table, block.columns.stop),
    "Delete the row": lambda table, block: edits.without_rows(table, block.rows),
    "Delete the column": lambda table, block: edits.without_columns(table, block.columns),
    "Merge the cells": edits.merged,
    "Split the cell": edits.unmerged,
    "Header row on or off": lambda table, _: structs.replace(table, header=int(not table.header)),
}


class TableEditor(QObject):
    """What opens a table for typing. It is open only while the outline's caret is in its caption."""

    changed = Signal()  # it has opened or closed

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor, self.outline = editor, editor.view
        self.view = view = TableView(
            self.outline.viewport(), self.outline.gutter.cells, editor.session.spelling
        )
        self._row = -1
        self._is_typing = False
        self._pause = delayed(self, PAUSE_MS, self.flush)
        view.installEventFilter(self)
        view.textChanged.connect(self._note_typing)
        view.cursorPositionChanged.connect(self._bring_into_sight)
        view.left.connect(self._leave)
        view.overflowed.connect(self._add_row)
        self.outline.laid_out.connect(self._follow)
        self.outline.caret_placed.connect(self._follow)
        self.outline.verticalScrollBar().valueChanged.connect(self._follow)
        editor.session.flushing.connect(self.flush)

    @property
    def is_open(self) -> bool:
        return not self.view.isHidden()

    def open(self, row: int, cell: tuple[int, int], start: int = 0, stop: int = 0) -> None:
        """Show a row's table with some of a cell's words selected. It does not take the keyboard."""
        self.close()
        self.editor.flush()
        with self.outline.keeping_still():
            self.outline.put_caret(Spot(row, END))
        if table := self.outline.step.table:
            self._row = row
            self.view.load(table)
            self.view.show()
            self._follow()
            self.view.select(*cell, start, stop)
            self._bring_into_sight()
            self.changed.emit()

    def enter(self, row: int, cell: tuple[int, int]) -> None:
        self.open(row, cell)
        self.view.setFocus()

    def enter_at(self, row: int, point: QPoint) -> None:
        """Open a row's table with the caret at a point of the outline."""
        with self.outline.keeping_still():
            self.enter(row, (0, 0))
        self.view.setTextCursor(self.view.cursorForPosition(point - self.view.pos()))

    def close(self) -> None:
        self.flush()
        self._hide()

    def flush(self) -> None:
        """Commit the words that were typed in the cells."""
        if self._is_typing:
            self._is_typing = False
            self.view.table = self.view.typed()
            self._store("Typing", self.view.table)

    def selection(self) -> list[Stretch]:
        """The selected words, or all the words of the selected cells."""
        cursor, (rows, columns) = self.view.textCursor(), self.view.block()
        if cursor.hasComplexSelection():
            cells = (c for c in extents(self.view.table) if c.row in rows and c.column in columns)
            return [Stretch(self._row, (cell.row, cell.column), 0, END) for cell in cells]
        ends = map(self.view.offset, (cursor.selectionStart(), cursor.selectionEnd()))
        return [Stretch(self._row, (rows.start, columns.start), *ends)]

    def change(self, label: str, change: Callable[[Table, Block], Table]) -> None:
        self.flush()
        self._store(label, change(self.view.table, self.view.block()))

    def commands(self) -> list[Command]:
        def command(title: str) -> Command:
            def run() -> None:
                self.change(title, _CHANGES[title])

            return Command(title, f"Format/table {title[:3]}", run, enabled=lambda: self.is_open)

        return [command(title) for title in _CHANGES]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusOut:
            self.flush()
        return False

    def _store(self, label: str, table: Table) -> None:
        lines, spot = self.editor.lines(), self.outline.spot
        step = structs.replace(lines[self._row].step, table=table)
        # Without any cell it is no table, and its caption is ordinary words.
        lines[self._row] = lines[self._row]._replace(step=step if table.rows else Step(text=step.text))
        with self.outline.keeping_still():
            self.editor.commit(label, lines, spot)

    def _follow(self) -> None:
        outline, view = self.outline, self.view
        if not self.is_open:
            return
        if outline.spot.row != self._row or not (table := outline.step.table):
            self._is_typing = False
            self._hide()
            return
        if table != view.table:
            (rows, columns), offset = view.block(), view.offset(view.textCursor().position())
            self._is_typing = False
            view.load(table)
            view.select(rows.start, columns.start, offset, offset)
        row = outline.rows[self._row]
        area = outline.gutter.table_area(row._replace(grown=0), outline.text_area(self._row))
        view.resize(int(area.width()), view.height())
        height = view.document().size().height()
        view.setGeometry(*area.topLeft().toPoint().toTuple(), int(area.width()), int(height) + 1)
        if (grown := int(height - area.height())) != row.grown:
            outline.show_row(self._row, row._replace(grown=grown))

    def _hide(self) -> None:
        if self.view.hasFocus():
            self.outline.setFocus()
        if self.is_open:
            self.view.hide()
            self.changed.emit()

    def _note_typing(self) -> None:
        if not self.view.loading:
            self._is_typing = True
            self._pause.start()
            self._follow()

    def _bring_into_sight(self) -> None:
        if self.is_open and not self.view.loading:
            caret = QRectF(self.view.cursorRect().translated(self.view.pos()))
            self.outline.scroll_to(caret.adjusted(0, -XL, 0, XL))

    def _leave(self, by: int) -> None:
        self.close()
        if by > 0 and self._row + 1 == len(self.outline.rows):
            self.editor.add_line_after(self._row)
        else:
            self.outline.put_caret(Spot(self._row + 1) if by > 0 else Spot(self._row, END))

    def _add_row(self) -> None:
        self.change("Insert a row below", lambda table, _: edits.with_row(table, len(table.rows)))
        self.view.select(END, 0)
