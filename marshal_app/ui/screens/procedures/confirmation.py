"""Confirming the reading of the step at the caret, and going through its other readings."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFrame

from marshal_app.ui.panels.procedures.captions import filled_in
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.outline_text import END, Spot
from marshal_app.ui.screens.procedures.typography import HINT_HEIGHT
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.widgets.controls import button, delayed, row
from marshal_app.ui.widgets.theme import XS, S
from marshal_core.authoring.reading import Confirmable, choices, confirmed
from marshal_core.model.procedures import UNNUMBERED, Place, Step, StepKind
from marshal_core.text.grammar import spaced

CONFIRM_KEY, NEXT_READING_KEY = "F9", "F7"

_CONFIRMS = {
    Confirmable.READING: "Confirm",
    Confirmable.HEADING: "Confirm: just a heading",
    Confirmable.FREE_TEXT: "Confirm: it changes nothing",
}
_CONFIRMED = {
    Confirmable.HEADING: "Confirmed as a heading that changes nothing about the steps under it.",
    Confirmable.FREE_TEXT: "Confirmed as changing nothing that is checked.",
}


class ReadingCycle(NamedTuple):
    """The readings of one step that the author is going through. One is free text."""

    caret: Caret
    readings: tuple[Step, ...]


class Confirmation(QObject):
    """What the two keys for readings do. Only a reading that has been on the screen is confirmed."""

    changed = Signal()  # what the two keys would do

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor, self.session, self.reader = editor, editor.session, editor.session.reader
        self._cycle: ReadingCycle | None = None
        self._waiting: Caret | None = None  # the step whose next reading was asked for before it was known
        self.reader.changed.connect(self._resume)
        editor.view.moved.connect(self._leave)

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
        if doubt is Confirmable.FREE_TEXT:
            reading = self.reader.alternatives(self._caret())
            return _CONFIRMS[doubt], "Try a reading" if reading and reading.alternatives else ""
        return _CONFIRMS[doubt], "Next reading" if doubt is Confirmable.READING else ""

    def confirm(self) -> None:
        editor, seen = self.editor, self._is_seen()
        lines = editor.lines()
        if not seen:
            return
        doubt, row = self._doubt(), editor.view.spot.row
        if doubt is None or self._is_declined():
            self._go_on()
            return
        lines[row] = lines[row]._replace(step=confirmed(editor.view.step))
        if doubt is Confirmable.READING:
            following = self._following()
            editor.commit(
                "Confirm a step", lines, editor.view.spot if following is None else Spot(following, END)
            )
            self._say_what_is_left()
        else:
            # The caret stays, so that the author sees what was confirmed.
            editor.commit("Confirm a step", lines, editor.view.spot)
            self.session.told.emit(_CONFIRMED[doubt])

    def next_reading(self) -> None:
        editor = self.editor
        caret, step, self._waiting = self._caret(), editor.view.step, None
        if not step.text or step.kind in UNNUMBERED:
            return
        if self._position() is None:
            awaited = step.text in self.reader.awaited(editor.name)
            if awaited or (reading := self.reader.alternatives(caret)) is None:
                self._waiting = caret
                return
            self._cycle = ReadingCycle(caret, choices(step, reading))
        readings = self._cycle.readings if self._cycle else ()
        if len(readings) < 2:
            self._cycle = None
            self.session.told.emit("Marshal has no other reading of this step. Its details can set one.")
            return
        position = ((self._position() or 0) + 1) % len(readings)
        self.reader.chosen.add(readings[position])
        editor.change("Show another reading", readings[position])
        tail = filled_in(self.session.ontology, editor.view.step)
        if editor.view.step.kind is StepKind.TEXT:
            self.session.told.emit("None of these: the step is free text.")
        else:
            number = position + (readings[0].kind is not StepKind.TEXT)
            self.session.told.emit(spaced(f"Reading {number} of {len(readings) - 1}.", tail))
        self.changed.emit()

    def _caret(self) -> Caret:
        return Caret(self.editor.name, self.editor.view.place)

    def _doubt(self) -> Confirmable | None:
        return self._doubts().get(self.editor.view.place)

    def _doubts(self) -> dict[Place, Confirmable]:
        name = self.editor.name
        return self.session.checks.doubts(name) if name in self.session.ontology.procedures else {}

    def _is_seen(self) -> bool:
        editor = self.editor
        unread = (
            editor.view.step.text in self.reader.awaited(editor.name)
            and self._doubt() is not Confirmable.READING
        )
        return not (editor.is_typing or unread)

    def _position(self) -> int | None:
        """Where the step's reading is among those that are being gone through."""
        if (
            self._cycle
            and self._cycle.caret == self._caret()
            and self.editor.view.step in self._cycle.readings
        ):
            return self._cycle.readings.index(self.editor.view.step)
        return None

    def _is_declined(self) -> bool:
        """To turn down every reading is not to say that the step changes nothing."""
        return self._position() is not None and self.editor.view.step.kind is StepKind.TEXT

    def _following(self) -> int | None:
        """The next row with a reading to confirm, going round at the end."""
        editor, found = self.editor, self._doubts()
        rows = [*range(editor.view.spot.row + 1, len(editor.view.rows)), *range(editor.view.spot.row)]
        return next(
            (row for row in rows if found.get(editor.view.rows[row].place) is Confirmable.READING), None
        )

    def _go_on(self) -> None:
        if (row := self._following()) is not None:
            self.editor.view.put_caret(Spot(row, END))
        self._say_what_is_left()

    def _say_what_is_left(self) -> None:
        left = sum(doubt is Confirmable.READING for doubt in self._doubts().values())
        self.session.told.emit(f"{left:,} left to confirm" if left else "No reading is left to confirm.")

    def _resume(self) -> None:
        if self._waiting and not self.editor.is_typing:
            self.next_reading()
        self.changed.emit()

    def _leave(self) -> None:
        self._cycle = self._waiting = None
        self.changed.emit()


class KeyHints(QFrame):
    """The two keys as buttons, in the gap under the caret's step, so that no step moves when they do."""

    def __init__(self, confirmation: Confirmation) -> None:
        self.editor = editor = confirmation.editor
        super().__init__(editor.view.viewport())
        self._confirmation = confirmation
        self._buttons = {
            CONFIRM_KEY: button("", confirmation.confirm, "key"),
            NEXT_READING_KEY: button("", confirmation.next_reading, "key"),
        }
        for pressable in self._buttons.values():
            pressable.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            pressable.setFixedHeight(HINT_HEIGHT)
        self.setLayout(row(*reversed(self._buttons.values()), gap=XS))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        self._later = delayed(self, 0, self.refresh)
        for signal in (confirmation.changed, editor.view.laid_out):
            signal.connect(self._later.start)
        editor.view.verticalScrollBar().valueChanged.connect(self._position)

    def refresh(self) -> None:
        labels = self._confirmation.labels()
        for (key, pressable), label in zip(self._buttons.items(), labels, strict=True):
            pressable.setText(f"{label}  {key}")
            pressable.setAccessibleName(label)
            pressable.setVisible(bool(label))
        self.setVisible(any(labels))
        self._position()

    def _position(self) -> None:
        if not self.isHidden():
            self.adjustSize()
            view = self.editor.view
            band, below = view.band(view.spot.row), view.spot.row + 1
            bottom = view.band(below).top() if below < len(view.rows) else band.bottom()
            self.move(int(band.right()) - self.width() - S, int(bottom) - 2 - self.height())
