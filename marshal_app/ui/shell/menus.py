"""The menu bar and the shortcuts, made from commands."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.text import no_mnemonic, shortened
from marshal_app.ui.widgets.theme import icon


class Menus(QMenuBar):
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
                    self.commands |= {_action(menu, command): command for command in members}
        self.refresh()

    def refresh(self) -> None:
        for action, command in self.commands.items():
            action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())
            if command.caption:
                action.setText(no_mnemonic(shortened(command.caption())))


def _action(menu: QMenu, command: Command) -> QAction:
    action = menu.addAction(no_mnemonic(command.title))
    if command.shortcut:
        action.setShortcuts(QKeySequence.listFromString(command.shortcut))
    action.setAutoRepeat(command.repeats)
    action.setCheckable(command.checked is not None)
    if command.symbol:
        action.setIcon(icon(command.symbol))
    action.triggered.connect(lambda: command.run())
    return action
