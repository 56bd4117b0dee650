"""Confirming the reading of the step at the caret, and going through its other readings."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from marshal_app.ui.panels.procedures.captions import filled_in
from marshal_app.ui.screens.procedures.manuscript import Manuscript
from marshal_app.ui.screens.procedures.outline import END, Spot
from marshal_app.ui.session.selection import Caret
from marshal_core.authoring.reading.confirming import Doubt, choices, confirmed
from marshal_core.model.procedures import REMARKS, Place, Step, StepKind
from marshal_core.text.grammar import spaced

CONFIRM_KEY, NEXT_READING_KEY = "F9", "F7"

_CONFIRMS = {
    Doubt.READING: "Confirm",
    Doubt.HEADING: "Confirm: just a heading",
    Doubt.FREE_TEXT: "Confirm: it changes nothing",
}
_CONFIRMED = {
    Doubt.HEADING: "Confirmed as a heading that changes nothing about the steps under it.",
    Doubt.FREE_TEXT: "Confirmed as changing nothing that is checked.",
}


class Cycle(NamedTuple):
    """The readings of one step that the author is going through. One is free text."""

    caret: Caret
    readings: tuple[Step, ...]


class Confirming(QObject):
    """Only a reading that has been on the screen is confirmed, and moving on stops only at readings."""

    changed = Signal()  # what the two keys would do

    def __init__(self, page: Manuscript) -> None:
        super().__init__(page)
        self.page, self.session, self.reader = page, page.session, page.session.reader
        self._cycle: Cycle | None = None
        self._waiting: Caret | None = None  # the step whose next reading was asked for before it was known
        self.reader.changed.connect(self._resume)
        page.moved.connect(self._leave)

    def labels(self) -> tuple[str, str]:
        """What each key would do with the step at the caret, or "" where there is nothing to hint at."""
        doubt = self._doubt()
        if doubt is None or not self._is_seen():
            return "", ""
        if self._is_declined():
            return "Leave as free text", "Next reading"
        if (position := self._position()) is not None and self._cycle:
            readings = self._cycle.readings
            last = readings[(position + 1) % len(readings)].kind is StepKind.TEXT
            return _CONFIRMS[doubt], "None of these: free text" if last else "Next reading"
        if doubt is Doubt.FREE_TEXT:
            reading = self.reader.alternatives(self._caret())
            return _CONFIRMS[doubt], "Try a reading" if reading and reading.alternatives else ""
        return _CONFIRMS[doubt], "Next reading" if doubt is Doubt.READING else ""

    def confirm(self) -> None:
        page, seen = self.page, self._is_seen()
        self.session.flush()
        if not seen:
            return
        doubt, lines, row = self._doubt(), page.lines, page.spot.row
        if doubt is None or self._is_declined():
            self._go_on()
            return
        lines[row] = lines[row]._replace(step=confirmed(page.step))
        if doubt is Doubt.READING:
            following = self._following()
            page.commit("Confirm a step", lines, page.spot if following is None else Spot(following, END))
            self._say_what_is_left()
        else:
            # The caret stays, so that the author sees what was confirmed.
            page.commit("Confirm a step", lines, page.spot)
            self.session.told.emit(_CONFIRMED[doubt])

    def next_reading(self) -> None:
        page = self.page
        caret, step, self._waiting = self._caret(), page.step, None
        if not step.text or step.kind in REMARKS:
            return
        if self._position() is None:
            awaited = step.text in self.reader.awaited(page.name)
            if awaited or (reading := self.reader.alternatives(caret)) is None:
                self._waiting = caret
                return
            self._cycle = Cycle(caret, choices(step, reading))
        readings = self._cycle.readings if self._cycle else ()
        if len(readings) < 2:
            self._cycle = None
            self.session.told.emit("Marshal has no other reading of this step. Its details can set one.")
            return
        position = ((self._position() or 0) + 1) % len(readings)
        self.reader.chosen.add(readings[position])
        page.change("Show another reading", readings[position])
        tail = filled_in(self.session.ontology, page.step)
        if page.step.kind is StepKind.TEXT:
            self.session.told.emit("None of these: the step is free text.")
        else:
            number = position + (readings[0].kind is not StepKind.TEXT)
            self.session.told.emit(spaced(f"Reading {number} of {len(readings) - 1}.", tail))
        self.changed.emit()

    def _caret(self) -> Caret:
        return Caret(self.page.name, self.page.place)

    def _doubt(self) -> Doubt | None:
        return self._doubts().get(self.page.place)

    def _doubts(self) -> dict[Place, Doubt]:
        name = self.page.name
        return self.session.checks.doubts(name) if name in self.session.ontology.procedures else {}

    def _is_seen(self) -> bool:
        page = self.page
        unread = page.step.text in self.reader.awaited(page.name) and self._doubt() is not Doubt.READING
        return not (page.is_typing or unread)

    def _position(self) -> int | None:
        """Where the step's reading is among those that are being gone through."""
        if self._cycle and self._cycle.caret == self._caret() and self.page.step in self._cycle.readings:
            return self._cycle.readings.index(self.page.step)
        return None

    def _is_declined(self) -> bool:
        """To turn down every reading is not to say that the step changes nothing."""
        return self._position() is not None and self.page.step.kind is StepKind.TEXT

    def _following(self) -> int | None:
        """The next row with a reading to confirm, going round at the end."""
        page, found = self.page, self._doubts()
        rows = [*range(page.spot.row + 1, len(page.rows)), *range(page.spot.row)]
        return next((row for row in rows if found.get(page.rows[row].place) is Doubt.READING), None)

    def _go_on(self) -> None:
        if (row := self._following()) is not None:
            self.page.put_caret(Spot(row, END))
        self._say_what_is_left()

    def _say_what_is_left(self) -> None:
        left = sum(doubt is Doubt.READING for doubt in self._doubts().values())
        self.session.told.emit(f"{left:,} left to confirm" if left else "No reading is left to confirm.")

    def _resume(self) -> None:
        if self._waiting and not self.page.is_typing:
            self.next_reading()
        self.changed.emit()

    def _leave(self) -> None:
        self._cycle = self._waiting = None
        self.changed.emit()
