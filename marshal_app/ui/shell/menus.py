"""The menu bar, the shortcuts and the palette, all made from commands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command, Entry, dispatch
from marshal_app.ui.widgets.completion import SearchList
from marshal_app.ui.widgets.controls import column, frame
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.text import no_mnemonic, shortened
from marshal_app.ui.widgets.theme import S, icon
from marshal_core.text.name_index import folded, matches


class Menus(QMenuBar):
    """The menu bar, whose actions also carry the shortcuts."""

    def __init__(self) -> None:
        super().__init__()
        self.commands: dict[QAction, Command] = {}
        self._menus: list[QMenu] = []

    def show_commands(self, commands: Sequence[Command]) -> None:
        self.clear()
        for action in self.commands:
            action.setEnabled(False)
        for menu in self._menus:
            menu.deleteLater()
        self.commands, self._menus = {}, []
        grouped: dict[str, dict[str, list[Command]]] = {"File": {}, "Edit": {}, "View": {}}
        for command in commands:
            title, _, group = command.menu.partition("/")
            grouped.setdefault(title, {}).setdefault(group, []).append(command)
        letters: set[str] = set()
        for title, groups in grouped.items():
            if groups:
                letters.add(letter := next(each for each in title.lower() if each not in letters))
                at = title.lower().index(letter)
                self._menus.append(menu := QMenu(f"{title[:at]}&{title[at:]}", self))
                self.addMenu(menu)
                menu.aboutToShow.connect(self.refresh)
                for members in groups.values():
                    menu.addSeparator()
                    self.commands |= {_action(self, menu, command): command for command in members}
        self.refresh()

    def refresh(self) -> None:
        for action, command in self.commands.items():
            action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())
            if command.caption:
                action.setText(no_mnemonic(shortened(command.caption())))


def _action(bar: QMenuBar, menu: QMenu, command: Command) -> QAction:
    action = menu.addAction(no_mnemonic(command.title))
    if command.keys:
        action.setShortcuts(QKeySequence.listFromString(command.keys))
    if command.in_text:
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    action.setAutoRepeat(command.repeats)
    action.setCheckable(command.checked is not None)
    if command.symbol:
        action.setIcon(icon(command.symbol))
    action.triggered.connect(lambda: dispatch(bar, command.run) if command.flushes else command.run())
    return action


def show_palette(window: QWidget, commands: Iterable[Command], names: Callable[[str], list[Entry]]) -> None:
    """Show the palette, which finds any command or name, and run what is chosen."""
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
    keys = QKeySequence(command.keys.partition("; ")[0]).toString(QKeySequence.SequenceFormat.NativeText)
    title = command.caption() if command.caption else command.title
    return Entry(Cell(title, command.symbol or "blank", aside=keys), command.run)
