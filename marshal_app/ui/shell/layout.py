"""The sizes of the panes, to be put back in the next run."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from marshal_app.ui.shell.preferences import Preferences
from marshal_app.ui.shell.workbench import Workbench


def remember_layout(bench: Workbench, preferences: Preferences) -> None:
    """Put the panes back, and from now on note where the user drags them."""
    bench.panel.setVisible(not preferences.assistant_hidden)
    splitters = {"bench": bench.findChild(QSplitter, options=Qt.FindChildOption.FindDirectChildrenOnly)}
    for screen in bench.screens:
        splitters |= {f"{screen.title} {n}": each for n, each in enumerate(screen.findChildren(QSplitter))}
    for key, splitter in splitters.items():
        if splitter:
            _follow(splitter, key, preferences.panes)


def _follow(splitter: QSplitter, key: str, panes: dict[str, list[int]]) -> None:
    if len(sizes := panes.get(key, [])) == splitter.count() and all(0 < size < 100_000 for size in sizes):
        splitter.setSizes(sizes)
    splitter.splitterMoved.connect(lambda: panes.update({key: splitter.sizes()}))
