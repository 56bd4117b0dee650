"""The outline as it is typed in: words become steps, and steps become edits in the shared history."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from msgspec import structs
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.procedures.captions import UNREAD
from marshal_app.ui.screens.procedures.outline import Outline, Spot
from marshal_app.ui.screens.procedures.rows import LINE_BREAK, Row
from marshal_app.ui.session.session import Session
from marshal_core.authoring.lines import BLANK, Line, aligned_else, nested, traced
from marshal_core.authoring.reading.confirming import Doubt
from marshal_core.authoring.reading.readings import Reading, Unknown
from marshal_core.authoring.reading.retyping import retyped
from marshal_core.authoring.reading.updating import meaning, with_reading
from marshal_core.model.changes import SetProcedure
from marshal_core.model.edits import Table
from marshal_core.model.procedures import Basis, Procedure, Step, StepKind, differing, outline
from marshal_core.text.tokens import Span

_GLANCE_MS, _PAUSE_MS = 30, 500
Mark = TypeVar("Mark", Span, Unknown)


class Trace(NamedTuple):
    """Where the caret was around an edit. It holds the old procedure, whose identity is its key."""

    procedure: Procedure
    before: Spot
    after: Spot


class Manuscript(Outline):
    """Typed words wait in their block until a pause, or until anything else is about to happen."""

    glanced = Signal()  # the words at the caret have been read

    def __init__(self, session: Session, heading: QWidget) -> None:
        super().__init__(session, heading)
        self.name = ""
        self._typed: int | None = None  # the row whose words are not in the procedure yet
        self._original: tuple[int, Step, str] | None = None  # that row, and its step and words before typing
        self._marked = "", Reading(Step())  # that row's words when they were last read, and their marks
        self._traces: dict[tuple[str, int], Trace] = {}  # by the label, and the identity of the procedure
        self._resting = Spot(0)  # the caret before the typing
        self._wanted: tuple[Spot, Spot | None] | None = None
        self._done = len(session.history.done)
        self._glance = QTimer(self, singleShot=True, interval=_GLANCE_MS)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._glance.timeout.connect(self.glance)
        self._pause.timeout.connect(self.paused)
        self.textChanged.connect(self._note_typing)
        self.cursorPositionChanged.connect(self._note_rest)
        session.flushing.connect(self.settle)

    @property
    def lines(self) -> list[Line]:
        return [row.line for row in self.rows]

    @property
    def is_typing(self) -> bool:
        """Whether words wait to go into the procedure."""
        return self._typed is not None

    def untyped_lines(self) -> list[Line]:
        """With the step that is being typed in as it was before, which is what its words are read against."""
        lines = self.lines
        if self._original:
            row, step, _ = self._original
            lines[row] = lines[row]._replace(step=step)
        return lines

    def open(self, name: str) -> None:
        self.settle()
        self.name, self._original = name, None
        self._show()
        self.put_caret(Spot(0))
        self.verticalScrollBar().setValue(0)

    def history_moved(self) -> tuple[str, Spot | None] | None:
        """The procedure that was just undone or redone in, if it was only one, and the caret that it had."""
        history = self.session.history
        before, self._done = self._done, len(history.done)
        if before == self._done:
            return None
        undone = self._done < before
        label, edits = (history.undone if undone else history.done)[-1]
        if not Table.PROCEDURES.owns(first := edits[0]):
            return None
        if (trace := self._traces.get((label, id(first.before)))) and self._wanted is None:
            return first.key, trace.before if undone else trace.after
        return (first.key, None) if undone and len(edits) == 1 and first.before else None

    def refresh(self) -> None:
        """Follow the procedure, with the caret and any waiting words on the step that they were on."""
        if self.session.reader.applying:
            self._show_readings()
            return
        old, spot, typed = self.lines, self.spot, self._typed
        if self._wanted:
            self._show()
            self.put_caret(*self._wanted)
            return
        words, anchor = self.rows[spot.row].text, self.anchor
        self._typed = self._original = None
        self._show()
        row = traced(old, self.lines, spot.row)
        if row is None and typed is not None:
            row = min(spot.row, len(self.rows))
            self.show_procedure(self.written([*self.lines[:row], old[spot.row], *self.lines[row:]]))
        spot = spot._replace(row=spot.row if row is None else row)
        if old != self.lines or spot != self.spot:
            self.put_caret(spot, anchor if old == self.lines else None)
        if typed is not None:
            cursor = QTextCursor(self.block(spot.row))
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(words)
            self.put_caret(spot)

    def written(self, lines: Sequence[Line]) -> Procedure:
        return structs.replace(self.procedure, steps=() if list(lines) == [BLANK] else nested(lines))

    def commit(self, label: str, lines: Sequence[Line], spot: Spot, anchor: Spot | None = None) -> None:
        """Make the lines the procedure's steps, as one undo step, and put the caret at the spot."""
        self._original, self._wanted, before = None, (spot, anchor), self._resting
        try:
            edits = Table.PROCEDURES.edits_in(
                self.session.history.do(label, [SetProcedure(self.name, self.written(lines))])
            )
            if edits and (old := edits[0].before):
                self._traces[label, id(old)] = Trace(old, before, spot)
                if old.approval:
                    self.session.told.emit(f"Revision {self.procedure.revision} is begun, as a draft.")
            else:
                self.refresh()
        finally:
            self._wanted, self._resting = None, self.spot

    def change(self, label: str, step: Step) -> None:
        """Replace the step at the caret. Any waiting words must be in it already."""
        lines, spot = self.lines, self.spot
        lines[spot.row] = lines[spot.row]._replace(step=step)
        self.commit(label, lines, spot)

    def take_typing(self) -> list[Line]:
        """The lines with any waiting words read into them, which the caller must commit."""
        lines, row = self.lines, self._typed
        self._typed = None
        self._pause.stop()
        if row is not None:
            lines[row] = lines[row]._replace(step=self._reading(row))
            if lines[row].step.kind is StepKind.ELSE and self.rows[row].step.kind is not StepKind.ELSE:
                return aligned_else(lines, row)
        return lines

    def paused(self) -> None:
        self.settle()

    def settle(self) -> None:
        if self._typed is not None:
            original, scroll = self._original, self.verticalScrollBar().value()
            in_sight = self.viewport().rect().intersects(self.cursorRect())
            self.commit("Typing", self.take_typing(), self.spot, self.anchor)
            self._original = original
            if not in_sight:
                self.verticalScrollBar().setValue(scroll)

    def reworded(self, lines: Sequence[Line], row: int, old: str, new: str) -> Step:
        """The step of a line, whose words were the old ones, as it is with the new ones."""
        checks, step = self.session.checks, lines[row].step
        procedure = structs.replace(self.procedure, steps=nested(lines))
        place = next(islice(outline(procedure.steps), row, None))[0]
        before, now = (checks.read(text.replace(LINE_BREAK, "\n"), procedure, place) for text in (old, new))
        chosen = self.session.reader.chosen
        if step.basis is Basis.ASSUMED and step not in chosen:
            return retyped(with_reading(step, before), before, now)  # That reading was of the old words.
        step = retyped(step, before, now)
        if before.kind is not StepKind.TEXT and meaning(step) != meaning(now):
            chosen.add(step)  # The author corrected the reading, and the new words do not say otherwise.
        return step

    def marks(self, row: Row) -> Reading:
        """A key must show at once, so until the next glance the marks only move with their words."""
        if self._typed is None or row is not self.rows[self._typed]:
            return super().marks(row)
        words, reading = self._marked
        change = differing(words, row.text)
        return Reading(reading.step, _moved(reading.spans, *change), _moved(reading.unknown, *change))

    def follow_caret(self) -> None:
        if not self.setting and self._typed not in (None, self.spot.row) and self._is_whole():
            self.settle()
        if not self.setting and self._original and self._original[0] != self.spot.row and self._is_whole():
            self._original = None
        super().follow_caret()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.settle()

    def _show(self, typed: int | None = None) -> None:
        checks, name = self.session.checks, self.name
        doubted = {place for place, doubt in checks.doubts(name).items() if doubt is Doubt.READING}
        self.show_procedure(checks.ontology.procedures[name], checks.assessment(name), doubted, typed)

    def _show_readings(self) -> None:
        """No words have changed, so typing and selecting go on, and the caret stays where it is seen."""
        caret, bar = self.cursorRect(), self.verticalScrollBar()
        self._show(self._typed)
        if self.viewport().rect().intersects(caret):
            if bar.value():
                bar.setValue(bar.value() + self.cursorRect().top() - caret.top())
            self.bring_into_sight()

    def _is_whole(self) -> bool:
        return self.document().blockCount() == len(self.rows)

    def _note_rest(self) -> None:
        row, idle = self.spot.row, self._typed is None and not self.setting
        if idle and self._is_whole() and self.block(row).text() == self.rows[row].text:
            self._resting = self.spot

    def _note_typing(self) -> None:
        if self.setting:
            return
        row = self.spot.row
        if not self._is_whole():
            self._adopt_blocks(row)
        elif (words := self.block(row).text()) != self.rows[row].text:
            if not self._original or self._original[0] != row:
                self._original = row, self.rows[row].step, self.rows[row].text
            if self._typed != row:
                self._marked = self.rows[row].text, super().marks(self.rows[row])
            self._typed = row
            # The status and the faults were those of the old words.
            self.show_row(row, self.rows[row]._replace(text=words, status=None, faults=()))
            self._glance.start()
            self._pause.start()

    def _adopt_blocks(self, row: int) -> None:
        """Qt itself joined or split blocks, as when a word is deleted across the end of a step."""
        added, lines, spot = self.document().blockCount() - len(self.rows), self.lines, self.spot
        first = min(row, row - added)
        words = [self.block(index).text() for index in range(first, row + 1)]
        old, self._typed = self.rows[first], None
        lines[first + 1 : first + 1 - min(added, 0)] = [Line(old.line.depth, Step())] * max(added, 0)
        for index, text in enumerate(words, first):
            lines[index] = lines[index]._replace(
                step=self.reworded(lines, index, old.text * (index == first), text)
            )
        self.clear_blocks()
        self.commit("Typing", lines, spot)

    def _reading(self, row: int) -> Step:
        lines, words = self.untyped_lines(), self.rows[row].text
        old = self._original[2] if self._original else words
        return lines[row].step if old == words else self.reworded(lines, row, old, words)

    def glance(self) -> None:
        """Show how the waiting words would be understood."""
        self._glance.stop()
        if (row := self._typed) is not None and self.hasFocus():
            step = self._reading(row)
            understood = self.typesetter.understanding(
                step, step.basis is Basis.ASSUMED, self.rows[row].doer_before
            )
            self._marked = self.rows[row].text, super().marks(self.rows[row])
            # A line that came and went with each pause would shake the steps below.
            understood = understood or ((UNREAD,) if self.rows[row].understood else ())
            self.show_row(row, self.rows[row]._replace(understood=understood))
            self.bring_into_sight()
            self.glanced.emit()
            self.session.drafted.emit(step)


def _moved(marks: Sequence[Mark], start: int, old_stop: int, new_stop: int) -> tuple[Mark, ...]:
    """Those outside a stretch of text that was replaced."""
    by, kept = new_stop - old_stop, [mark for mark in marks if mark.end <= start]
    kept += [m._replace(start=m.start + by, end=m.end + by) for m in marks if m.start >= old_stop]
    return tuple(kept)
