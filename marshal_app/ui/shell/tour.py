"""A few words on each screen, above it, the first time that a workspace is open."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from marshal_app.ui.screens.learn.screen import LearnScreen
from marshal_app.ui.session.views import Screen
from marshal_app.ui.shell.notices import show_on_top
from marshal_app.ui.shell.workbench import Workbench
from marshal_app.ui.widgets.controls import button, column, row
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import L, S

_LAST_WORD = " Ctrl+K finds any command or name, and F1 opens the manual."


class Tour(QFrame):
    """The bar that introduces the screens one by one.

    It never takes the keyboard, so work can begin at any point of it.
    """

    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "tour")
        self._bench: Workbench | None = None
        self._stop = 0
        self._route: list[Screen] = []
        self._title, self._text = Label(role="strong"), Paragraph()
        self._next = button("Next", lambda: self._show(self._stop + 1), "primary")
        words = column(self._title, self._text, gap=0)
        self.setLayout(row((words, 1), button("End the tour", self._end, "link"), self._next, margin=(L, S)))
        self.hide()

    def start(self, bench: Workbench) -> None:
        """It begins where a new user should, with learning from their documents."""
        self._bench = bench
        introduced = [screen for screen in bench.screens if screen.introduction]
        self._route = sorted(introduced, key=lambda screen: not isinstance(screen, LearnScreen))
        self._show(0)

    def _show(self, stop: int) -> None:
        if stop == len(self._route) or self._bench is None:
            self._end()
            return
        self._stop, screen, last = stop, self._route[stop], stop + 1 == len(self._route)
        self._title.setText(f"A quick tour, {stop + 1} of {len(self._route)}: {screen.title}")
        self._text.setText(screen.introduction + (_LAST_WORD if last else ""))
        self._next.setText("Done" if last else "Next")
        show_on_top(self)
        if screen is not self._bench.current:
            self._bench.go(screen)

    def _end(self) -> None:
        self.hide()
        self.ended.emit()
