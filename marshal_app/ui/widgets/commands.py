"""Commands as data. One list feeds the menus, the shortcuts and the palette."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from marshal_app.ui.widgets.cells import Cell

# Sent to a window just before one of its commands runs.
BEFORE_COMMAND = QEvent.Type(QEvent.registerEventType())


# In place of those that the Mac keeps for itself.
_MAC_KEYS = {"Ctrl+Space": "Alt+Esc", "Ctrl+M": "Meta+M", "Ctrl+Alt+M": "Meta+Alt+M", "Ctrl+H": "Ctrl+Alt+F"}


@dataclass(frozen=True)
class Command:
    """Something that the user can do, from a menu, a shortcut or the palette.

    `menu` is a menu's title, then after a slash a group in it. Groups are parted by lines.
    """

    title: str
    menu: str
    run: Callable[[], object]
    shortcut: str = ""
    symbol: str = ""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    caption: Callable[[], str] | None = None  # where the title follows the state: "Undo Rename"
    repeats: bool = False  # while its key is held down
    flushes: bool = True  # False for one that works on the words as they are being typed
    in_text: bool = False  # its keys are the editor's own to take, since they mean something else outside it

    @property
    def keys(self) -> str:
        return native_keys(self.shortcut)


def native_keys(shortcut: str, platform: str = sys.platform) -> str:
    """The keys on this system. On a Mac, Option alone types characters, so Control, Qt's Meta, joins it."""
    if platform != "darwin":
        return shortcut
    chords = (
        _MAC_KEYS.get(chord, f"Meta+{chord}" if chord.startswith("Alt+") else chord)
        for chord in shortcut.split("; ")
    )
    return "; ".join(chords)


class Entry(NamedTuple):
    """A line of the palette."""

    cell: Cell
    run: Callable[[], object]


def dispatch(source: QWidget, run: Callable[[], object]) -> None:
    """Run the command of a menu or a button, once the window has committed all that was typed.

    A button that this removes stood for the old words, so it does nothing.
    """
    was_shown = source.isVisible()
    QApplication.sendEvent(source.window(), QEvent(BEFORE_COMMAND))
    if source.isVisible() or not was_shown:
        run()
