"""The link between the outline on screen and its procedure: typing and rearranging become edits."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from msgspec import structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor

from marshal_app.ui.panels.procedures.captions import UNREAD
from marshal_app.ui.panels.procedures.rich_text import insert_spans, spans_in
from marshal_app.ui.screens.procedures.outline import OutlineView
from marshal_app.ui.screens.procedures.outline_text import Spot
from marshal_app.ui.widgets.controls import delayed
from marshal_core.authoring.lines import BLANK, Line, families, nested, traced
from marshal_core.authoring.reading import Confirmable
from marshal_core.authoring.typing_buffer import TypingBuffer
from marshal_core.model.changes import SetProcedure
from marshal_core.model.edits import Table
from marshal_core.model.procedures import Basis, Procedure, Step
from marshal_core.model.slips import Slip
from marshal_core.model.spans import Spans, is_formatted, plain

PAUSE_MS = 500  # in typing, after which the words are committed
_PREVIEW_MS, _READ_AHEAD_MS = 30, 200


class CaretTrace(NamedTuple):
    """Where the caret was around an edit. It holds the old procedure, whose identity is its key."""

    procedure: Procedure
    before: Spot
    after: Spot


class Editor(QObject):
    """What keeps a view and a procedure the same. Typed words wait in `typing` until they are flushed."""

    typed = Signal()
    previewed = Signal()  # the words at the caret have been read

    def __init__(self, view: OutlineView) -> None:
        super().__init__(view)
        self.view, self.session, self.name = view, view.session, ""
        self.typing = TypingBuffer(self.session.checks, self.session.reader.chosen)
        self._traces: dict[tuple[str, int], CaretTrace] = {}  # by the label, and the procedure's identity
        self._resting = Spot(0)  # the caret before the typing
        self._wanted: tuple[Spot, Spot | None] | None = None  # the caret and anchor after the edit at hand
        self._slips: list[Slip] = []  # those that are shown
        self._done = len(self.session.history.done)
        self._preview = delayed(self, _PREVIEW_MS, self.preview)
        self._ahead = delayed(self, _READ_AHEAD_MS, self._read_ahead)
        view.textChanged.connect(self._note_typing)
        view.caret_placed.connect(self._follow_caret)
        self.session.flushing.connect(self.flush)
        self.session.found.connect(self._show_slips)

    @property
    def is_typing(self) -> bool:
        return self.typing.row is not None

    def open(self, name: str) -> None:
        self.flush()
        self.typing.clear()
        self.name = name
        self._show()
        self.view.put_caret(Spot(0))
        self.view.verticalScrollBar().setValue(0)

    def history_moved(self) -> tuple[str, Spot | None] | None:
        """The procedure that was just undone or redone in, if it was only one, and the caret that it had."""
        history = self.session.history
        before, self._done = self._done, len(history.done)
        # Sealing a run takes entries away without undoing them.
        if before == self._done or (self._done < before and not history.undone):
            return None
        undone = self._done < before
        label, edits = (history.undone if undone else history.done)[-1]
        if not Table.PROCEDURES.owns(first := edits[0]):
            return None
        if (trace := self._traces.get((label, id(first.before)))) and self._wanted is None:
            return first.key, trace.before if undone else trace.after
        return (first.key, None) if undone and len(edits) == 1 and first.before else None

    def refresh(self) -> None:
        """Show the procedure as it now is, with the caret and any waiting words on their own step."""
        if self.session.reader.applying:
            self._show_readings()
        elif self._wanted:
            self._show()
            self.view.put_caret(*self._wanted)
        else:
            self._show_outside_edit()

    def lines(self) -> list[Line]:
        """The procedure's lines, to change and then commit. Any waiting words are flushed first."""
        self.flush()
        return self.view.lines

    def commit(self, label: str, lines: Sequence[Line], spot: Spot, anchor: Spot | None = None) -> None:
        """Make the lines the procedure's steps, as one undo step, and put the caret at the spot."""
        self.typing.clear()
        self._store(label, lines, spot, anchor)

    def change(self, label: str, step: Step) -> None:
        """Replace the step at the caret."""
        lines, spot = self.lines(), self.view.spot
        lines[spot.row] = lines[spot.row]._replace(step=step)
        self.commit(label, lines, spot)

    def add_line_after(self, row: int) -> None:
        """Begin an empty step beside a line, after all that is under it."""
        lines = self.lines()
        lines.insert(gap := families(lines, range(row, row + 1)).stop, Line(lines[row].depth, Step()))
        self.commit("New step", lines, Spot(gap))

    def flush(self) -> None:
        """Commit any waiting words."""
        if self.is_typing:
            view = self.view
            in_sight = view.viewport().rect().intersects(view.cursorRect())
            with nullcontext() if in_sight else view.keeping_still():
                self._store("Typing", self.typing.take(view.procedure, view.lines), view.spot, view.anchor)

    def reworded(self, lines: Sequence[Line], row: int, old: str, new: Spans) -> Step:
        return self.typing.reworded(self.view.procedure, lines, row, old, new)

    def preview(self) -> None:
        """Show how the waiting words would be understood."""
        self._preview.stop()
        view, index = self.view, self.typing.row
        if (
            index is not None
            and view.hasFocus()
            and (step := self.typing.preview(view.procedure, view.lines))
        ):
            row = view.rows[index]
            understood = view.builder.understanding(step, step.basis is Basis.ASSUMED, row.doer_before)
            # A line that came and went with each pause would shake the steps below.
            understood = understood or ((UNREAD,) if row.understood else ())
            view.pin_marks(index)
            view.show_row(index, row._replace(understood=understood))
            view.bring_into_sight()
            self.previewed.emit()
            self.session.drafted.emit(step)

    def _read_ahead(self) -> None:
        view, row = self.view, self.typing.row
        step = self.typing.preview(view.procedure, lines := view.lines)
        if row is not None and step and step.text and step != lines[row].step:
            lines[row] = lines[row]._replace(step=step)
            self.session.reader.read_ahead(self.name, self._with_lines(lines), view.rows[row].place)

    def _store(self, label: str, lines: Sequence[Line], spot: Spot, anchor: Spot | None) -> None:
        self._wanted, before = (spot, anchor), self._resting
        try:
            procedure = self.session.reader.with_reading_ahead(self._with_lines(lines))
            done = self.session.history.do(label, [SetProcedure(self.name, procedure)])
            edits = Table.PROCEDURES.edits_in(done)
            if edits and (old := edits[0].before):
                self._traces[label, id(old)] = CaretTrace(old, before, spot)
                if old.revision != self.view.procedure.revision:
                    self.session.told.emit(f"Revision {self.view.procedure.revision} is begun, as a draft.")
            else:
                self.refresh()
        finally:
            self._wanted, self._resting = None, self.view.spot

    def _with_lines(self, lines: Sequence[Line]) -> Procedure:
        return structs.replace(self.view.procedure, steps=() if list(lines) == [BLANK] else nested(lines))

    def _show(self, typed: int | None = None) -> None:
        checks, name = self.session.checks, self.name
        doubted = {place for place, doubt in checks.doubts(name).items() if doubt is Confirmable.READING}
        procedure, self._slips = checks.ontology.procedures[name], self._open_slips()
        self.view.show_procedure(procedure, checks.assessment(name), doubted, typed, self._slips)

    def _open_slips(self) -> list[Slip]:
        return [slip for slip, _ in self.session.queue.slips_in(self.name)]

    def _show_slips(self) -> None:
        """A view that is out of date gets them with its next refresh."""
        is_current = self.view.procedure is self.session.ontology.procedures.get(self.name)
        if is_current and self._open_slips() != self._slips:
            self._show_readings()

    def _show_readings(self) -> None:
        """No words have changed, so typing and selecting go on, and the caret stays where it is seen."""
        view = self.view
        caret, bar = view.cursorRect(), view.verticalScrollBar()
        self._show(self.typing.row)
        if view.viewport().rect().intersects(caret):
            if bar.value():
                bar.setValue(bar.value() + view.cursorRect().top() - caret.top())
            view.bring_into_sight()

    def _show_outside_edit(self) -> None:
        """Waiting words are typed again in their step, which is put back if the edit removed it."""
        view, was_typing = self.view, self.is_typing
        old, spot, anchor, words = view.lines, view.spot, view.anchor, view.rows[view.spot.row].words
        self.typing.clear()
        self._show()
        row = traced(old, view.lines, spot.row)
        if row is None and was_typing:
            row = min(spot.row, len(view.rows))
            view.show_procedure(self._with_lines([*view.lines[:row], old[spot.row], *view.lines[row:]]))
        spot = spot._replace(row=spot.row if row is None else row)
        if old != view.lines or spot != view.spot:
            view.put_caret(spot, anchor if old == view.lines else None)
        if was_typing:
            cursor = QTextCursor(view.block(spot.row))
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            cursor.beginEditBlock()
            cursor.removeSelectedText()
            insert_spans(cursor, words, view.face(spot.row))
            cursor.endEditBlock()
            view.put_caret(spot)

    def _follow_caret(self) -> None:
        view = self.view
        if self.typing.row != view.spot.row:
            self.flush()
        self.typing.move_to(row := view.spot.row)
        if not self.is_typing and spans_in(view.block(row)) == view.rows[row].words:
            self._resting = view.spot

    def _note_typing(self) -> None:
        view = self.view
        if view.setting:
            return
        index = view.spot.row
        if not view.has_block_for_each_row():
            self._adopt_blocks(index)
        elif (words := spans_in(view.block(index))) != (row := view.rows[index]).words:
            if self.typing.row != index:
                view.pin_marks(index)
            self.typing.type(index, row.step, row.words, words)
            # The status and the faults were those of the old words.
            spans = words if is_formatted(words) else ()
            view.show_row(index, row._replace(text=plain(words), spans=spans, status=None, faults=()))
            self._preview.start()
            self._ahead.start()
            self.typed.emit()

    def _adopt_blocks(self, row: int) -> None:
        """Qt itself joined or split blocks, as when a word is deleted across the end of a step."""
        view = self.view
        added, lines, spot = view.document().blockCount() - len(view.rows), view.lines, view.spot
        first = min(row, row - added)
        lines[first + 1 : first + 1 - min(added, 0)] = [Line(lines[first].depth, Step())] * max(added, 0)
        for index in range(first, row + 1):
            old = view.rows[first].text if index == first else ""
            step = self.reworded(lines, index, old, spans_in(view.block(index)))
            lines[index] = lines[index]._replace(step=step)
        self.typing.clear()
        view.clear_blocks()
        self.commit("Typing", lines, spot)
