"""The bar above the outline, and the menus that pop up from it and at the caret."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QMenu, QPushButton, QWidget

from marshal_app.ui.panels.procedures.looks import Look
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import button, frame, icon_button, row
from marshal_app.ui.widgets.text import no_mnemonic, tooltip
from marshal_app.ui.widgets.theme import S, icon

_SIGNS = {"Subscript": "x₂", "Superscript": "x²"}


class Toolbar(QFrame):
    """The kind of the passage at the caret, and the commonest commands. It shows those that fit."""

    def __init__(
        self,
        kinds: Sequence[Command],
        styles: Sequence[Command],
        insertions: Callable[[], Sequence[Command]],
        movements: Sequence[Command],
        details: Callable[[], object],
    ) -> None:
        super().__init__()
        self._kind = _menu_button("Change the kind of step", lambda: kinds)
        self._kind.setToolTip("Change the kind of step or passage")
        self._insert = _menu_button("Insert", insertions)
        opener = button("Details", details, "quiet", "sliders-horizontal")
        opener.setToolTip("Correct the step, or add an actor, tools, a value or pictures (Ctrl+Enter)")
        self._groups = [frame(row(*map(_tool, tools), gap=0, margin=(S, 0))) for tools in (styles, movements)]
        styling, moving = self._groups
        self.setLayout(
            bar := row(self._kind, None, styling, self._insert, moving, opener, gap=0, margin=(S, 0))
        )
        bar.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setProperty("role", "header")
        self.setFixedHeight(38)
        self.setMinimumWidth(1)

    def show_kind(self, look: Look, in_table: bool) -> None:
        self._kind.setText(f"{look.title}  ▾")
        self._kind.setIcon(icon(look.symbol, look.tone))
        self._insert.setText("Rows and columns  ▾" if in_table else "Insert  ▾")
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        buttons = self.findChildren(QPushButton, options=Qt.FindChildOption.FindDirectChildrenOnly)
        room = self.width() - 2 * S - sum(each.sizeHint().width() for each in buttons)
        for group in self._groups:
            room -= group.sizeHint().width()
            group.setVisible(room >= 0)


def pop_up_commands(parent: QWidget, commands: Sequence[Command], at: QPoint) -> None:
    """A menu of commands at a point of the screen, with a line between their groups."""
    menu, group = QMenu(parent), commands[0].menu
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for command in commands:
        if command.menu != group:
            group = command.menu
            menu.addSeparator()
        title = f"{no_mnemonic(command.title.removeprefix('Kind: '))}\t{command.keys}"
        action = menu.addAction(title, command.run)
        if command.symbol:
            action.setIcon(icon(command.symbol))
    menu.setActiveAction(menu.actions()[0])
    menu.popup(at)


def _menu_button(name: str, commands: Callable[[], Sequence[Command]]) -> QPushButton:
    def offer() -> None:
        pop_up_commands(pressable, commands(), pressable.mapToGlobal(pressable.rect().bottomLeft()))

    pressable = button("", offer, "quiet")
    pressable.setAccessibleName(name)
    return pressable


def _tool(command: Command) -> QPushButton:
    name = f"{command.title} ({command.keys})"
    if command.symbol:
        return icon_button(command.symbol, name, command.run, 16)
    pressable = button(_SIGNS[command.title], command.run, "quiet")
    pressable.setAccessibleName(name)
    pressable.setToolTip(tooltip(name))
    return pressable
