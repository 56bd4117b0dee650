"""The command palette, which finds every command and every name."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command, Entry
from marshal_app.ui.widgets.completion import SearchList
from marshal_app.ui.widgets.controls import column, frame
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.theme import S
from marshal_core.text.name_index import folded, matches


def show_palette(window: QWidget, commands: Iterable[Command], names: Callable[[str], list[Entry]]) -> None:
    offers = [(command, _entry(command)) for command in commands if command.enabled()]

    def find(query: str) -> list[Entry]:
        found = [entry for command, entry in offers if matches(query, f"{command.title} {command.menu}")]
        if query.strip():
            found += names(query)
            wanted = folded(query).strip()
            found.sort(
                key=lambda e: (folded(e.cell.text) != wanted, not folded(e.cell.text).startswith(wanted))
            )
        return found

    dialog = Dialog(window, "Find a command or a name", 600)
    dialog.setWindowFlag(Qt.WindowType.FramelessWindowHint)
    finder = SearchList("Type a command or a name", find, lambda entry: entry.cell)
    finder.list.opened.connect(dialog.accept)
    finder.list.clicked.connect(dialog.accept)
    dialog.setLayout(column(frame(column(finder, margin=S), "palette")))
    dialog.resize(600, 400)
    dialog.move(window.mapToGlobal(QPoint((window.width() - 600) // 2, 72)))
    finder.setFocus()
    if dialog.run() and (entry := finder.list.current()):
        entry.run()


def _entry(command: Command) -> Entry:
    keys = QKeySequence(command.shortcut.partition("; ")[0]).toString(QKeySequence.SequenceFormat.NativeText)
    title = command.caption() if command.caption else command.title
    return Entry(Cell(title, command.symbol or "blank", aside=keys), command.run)
