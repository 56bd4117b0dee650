"""Commands as data. One list feeds the menus, the shortcuts and the palette."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from marshal_app.ui.widgets.cells import Cell


@dataclass(frozen=True)
class Command:
    """`menu` is a menu's title, then after a slash a group in it. Groups are parted by lines."""

    title: str
    menu: str
    run: Callable[[], object]
    shortcut: str = ""
    symbol: str = ""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    caption: Callable[[], str] | None = None  # where the title follows the state: "Undo Rename"
    repeats: bool = False  # while its key is held down


class Entry(NamedTuple):
    """A line of the palette."""

    cell: Cell
    run: Callable[[], object]
