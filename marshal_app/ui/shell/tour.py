"""A few words on each screen, above it, the first time that a workspace is open."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from marshal_app.ui.shell.workbench import Workbench
from marshal_app.ui.widgets.controls import button, column, row
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import L, S

_STOPS = {
    "Procedures": "Type each step in your own words. Marshal links it to the things that it names, checks "
    "it against the steps before it, and offers repairs in the Assistant panel.",
    "Ontology": "These are the things that your procedures speak of, filed under categories. Select one to "
    "see its facts, and where Marshal thinks it belongs.",
    "Review": "What looks wrong or missing waits here, with its evidence. A accepts and D dismisses. Marshal "
    "changes nothing by itself, and Ctrl+Z takes anything back.",
    "Insights": "See which categories hold together, and how often Marshal is right on your data.",
    "Library": "Find the procedures that are like yours, compare two side by side, and reuse their steps.",
    "Runs": "Tick off a procedure as you carry it out. Marshal learns from steps that went otherwise.",
}
_LAST_WORD = " Ctrl+K finds any command or name, and F1 opens the manual."


class Tour(QFrame):
    """It never takes the keyboard, so work can begin at any point of it."""

    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "tour")
        self._bench: Workbench | None = None
        self._stop = 0
        self._route = list(_STOPS)
        self._title, self._text = Label(role="strong"), Paragraph()
        self._next = button("Next", lambda: self._show(self._stop + 1), "primary")
        words = column(self._title, self._text, gap=0)
        self.setLayout(row((words, 1), button("End the tour", self._end, "link"), self._next, margin=(L, S)))
        self.hide()

    def start(self, bench: Workbench) -> None:
        """It begins with the screen that is in sight."""
        self._bench = bench
        self._route = sorted(_STOPS, key=lambda title: title != bench.current.title)
        self._show(0)

    def _show(self, stop: int) -> None:
        if stop == len(_STOPS) or self._bench is None:
            self._end()
            return
        self._stop, title, last = stop, self._route[stop], stop + 1 == len(_STOPS)
        self._title.setText(f"A quick tour, {stop + 1} of {len(_STOPS)}: {title}")
        self._text.setText(_STOPS[title] + _LAST_WORD * last)
        self._next.setText("Done" if last else "Next")
        self.show()
        if title != self._bench.current.title:
            self._bench.go(next(screen for screen in self._bench.screens if screen.title == title))

    def _end(self) -> None:
        self.hide()
        self.ended.emit()
