"""Finding and replacing in one procedure or in all, with a preview of every change."""

from __future__ import annotations

import html
from collections.abc import Iterator
from time import perf_counter

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QTextEdit, QWidget

from marshal_app.ui.panels.procedures.captions import understanding_text
from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, button, choice, delayed, field, frame, row, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import L, Tone, colour
from marshal_core.authoring.replacing import Replacement, Search, changes_of, replacements
from marshal_core.authoring.review import marked
from marshal_core.model.approval import begins_draft
from marshal_core.model.messages import counted, listed
from marshal_core.model.procedures import Place, full_text, numbers
from marshal_core.model.redlines import Mark

_PAUSE_MS, _SLICE_S = 200, 0.012
_TICK_WIDTH = 36
_LEAD = 40  # the characters of a long passage that are listed before what is found
_MARKS = {
    Mark.SAME: (Tone.TEXT, ""),
    Mark.REMOVED: (Tone.BAD, "text-decoration:line-through"),
    Mark.ADDED: (Tone.GOOD, "text-decoration:underline; font-weight:600"),
}


class ReplaceForm(Form):
    """The form that lists what is found and what would become of it.

    A passage where more than the wording would change, or in an approved procedure, is not ticked at first.
    """

    def __init__(self, parent: QWidget, session: Session, name: str, text: str) -> None:
        super().__init__(parent, "Find and replace", "Replace", 720)
        self.session, self.name = session, name
        self.old, self.new = field("Find", text=text), field("Replace with")
        self.scope = choice("Where", ["This procedure", "All procedures"])
        self._case, self._whole, self._delete = map(
            _option, ("Match case", "Whole words", "Replace with nothing")
        )
        self.list: Rows[int] = Rows("What is found", Column("", self._cell), lines=2)
        self._summary, self._preview = Label(role="strong"), QTextEdit(readOnly=True)
        self._preview.setAccessibleName("Preview")
        self._preview.setFixedHeight(112)
        self._preview.setFrameShape(QTextEdit.Shape.NoFrame)
        every = button("Tick all", lambda: self._tick_all(True), "link")
        self._ticks = frame(row(every, button("Tick none", lambda: self._tick_all(False), "link"), gap=0))
        self._found: list[Replacement] = []
        self._ticked: set[int] = set()
        self._numbers: dict[str, dict[Place, str]] = {}
        self._search: Iterator[Replacement | None] = iter(())
        self._pause, self._worker = delayed(self, _PAUSE_MS, self._start), QTimer(self)
        self._worker.timeout.connect(self._work)
        for changed in (self.old.textChanged, self.new.textChanged, self.scope.currentIndexChanged):
            changed.connect(self._restart)
        for box in (self._case, self._whole, self._delete):
            box.toggled.connect(self._restart)
        self.list.keys = {Qt.Key.Key_Space: self._toggle}
        self.list.chosen.connect(self._show_preview)
        self.list.viewport().installEventFilter(self)
        self.list.opened.connect(self._go)
        self._visit: Caret | None = None

    def show_form(self, everywhere: bool = False) -> None:
        self.scope.setCurrentIndex(everywhere or not self.name)
        self.scope.setEnabled(bool(self.name))
        self.resize(860, 620)
        self._restart()
        self.old.selectAll()
        self.old.setFocus()
        self.ask(
            row((section("Find", self.old), 1), (section("Replace with", self.new), 1)),
            row(self.scope, self._case, self._whole, self._delete, None, gap=L),
            row((self._summary, 1), self._ticks),
            (boxed(self.list), 1),
            self._preview,
            commit=self._apply,
        )
        if self._visit:
            self.session.reveal(self._visit)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._worker.stop()
        super().done(result)

    @property
    def _wanted(self) -> Search:
        return Search(self.old.text(), self._case.isChecked(), self._whole.isChecked())

    @property
    def _replacement(self) -> str | None:
        """With none, the form only finds."""
        return self.new.text() or ("" if self._delete.isChecked() else None)

    def _restart(self) -> None:
        self._worker.stop()
        self._found, self._ticked = [], set()
        self._pause.start()
        self._show()

    def _start(self) -> None:
        names = sorted(self.session.ontology.procedures) if self.scope.currentIndex() else [self.name]
        names = names if self.old.text() else []
        self._search = replacements(self.session.checks, names, self._wanted, self._replacement)
        self._worker.start()

    def _work(self) -> None:
        """Search for a part of a frame, so that typing and scrolling go on."""
        deadline, before = perf_counter() + _SLICE_S, len(self._found)
        for found in self._search:
            if found:
                if found.after != found.before and not self._reasons(found):
                    self._ticked.add(len(self._found))
                self._found.append(found)
            if perf_counter() > deadline:
                break
        else:
            self._worker.stop()
        if not self._worker.isActive() or before < 20 or before // 50 < len(self._found) // 50:
            self._show()

    def _reasons(self, found: Replacement) -> list[str]:
        approved = found.after != found.before and begins_draft(self.session.ontology, found.procedure)
        return [*found.hazards, *(["an approved procedure, which becomes a draft"] if approved else [])]

    def _show(self) -> None:
        is_busy, count = self._pause.isActive() or self._worker.isActive(), len(self._found)
        self.list.empty_text = "" if is_busy or not self.old.text() else "Nothing is found."
        self.list.show_rows(range(count))
        self.list.select(self.list.selected() or self.list.rows[:1])
        where = counted(len({found.procedure for found in self._found}), "procedure")
        summary = f"{counted(count, 'passage')} in {where}" if count else ""
        replacing = self._replacement is not None
        if replacing and count > len(self._ticked):
            summary += f". {count - len(self._ticked):,} not ticked: look, and tick those that you want"
        self._summary.setText(f"Searching… {summary}" if is_busy and self.old.text() else summary)
        self._ticks.setVisible(replacing and bool(count))
        self._delete.setEnabled(not self.new.text())
        self.confirm.setText(
            f"Replace in {counted(len(self._ticked), 'passage')}" if self._ticked else "Replace"
        )
        self.confirm.setEnabled(bool(self._ticked) and not is_busy)
        self._show_preview()

    def _cell(self, index: int) -> Cell:
        found = self._found[index]
        before, after = (" ".join(full_text(step).split()) for step in (found.before, found.after))
        start = next((start for start, _ in self._wanted.within(before)), 0)
        text = f"…{after[start - _LEAD :]}" if start > 2 * _LEAD else after
        if self._replacement is None:
            return Cell(text, KINDS[found.before.kind].symbol, detail=self._where(found))
        reasons, ticked = self._reasons(found), index in self._ticked
        detail = self._where(found) + (f"  ·  Changes {listed(reasons)}" if reasons else "")
        tone = Tone.WARN if found.hazards else Tone.ACCENT if ticked else Tone.MUTED
        return Cell(text, "check-square-fill" if ticked else "square", symbol_tone=tone, detail=detail)

    def _where(self, found: Replacement) -> str:
        name, place = found.procedure, found.place
        if name not in self._numbers:
            self._numbers[name] = numbers(self.session.ontology.procedures[name].steps)
        if isinstance(place, tuple):
            number = self._numbers[name][place]
            place = f"step {number}" if number else KINDS[found.before.kind].title.lower()
        return f"{self.session.titles(name)}, {place}"

    def _show_preview(self) -> None:
        if (index := self.list.current()) is None or index >= len(self._found):
            self._preview.clear()
            return
        found = self._found[index]
        lines = [_marked(full_text(found.before), full_text(found.after))]
        if reasons := self._reasons(found):
            lines.append(_toned(f"This changes {listed(reasons)}.", Tone.WARN))
        was, now = (understanding_text(self.session.ontology, step) for step in (found.before, found.after))
        if was != now:
            lines.append(_toned(f"Read as: {now}\nWas: {was}", Tone.MUTED))
        self._preview.setHtml("".join(f"<p style='white-space:pre-wrap; margin:3px'>{x}</p>" for x in lines))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() is QEvent.Type.MouseButtonRelease:
            point = event.position().toPoint()
            if point.x() < _TICK_WIDTH and self.list.indexAt(point).isValid():
                self._toggle()
        return False

    def _toggle(self) -> None:
        if (index := self.list.current()) is not None and self._replacement is not None:
            self._ticked ^= {index}
            self._show()

    def _tick_all(self, ticked: bool) -> None:
        self._ticked = set(range(len(self._found))) if ticked else set()
        self._show()

    def _go(self, index: int) -> None:
        """While it only finds, opening a line leads to its passage."""
        if self._replacement is None:
            name, place, *_ = self._found[index]
            self._visit = Caret(name, place if isinstance(place, tuple) else None)
            self.reject()

    def _apply(self) -> None:
        chosen = [self._found[index] for index in sorted(self._ticked)]
        changes = changes_of(chosen)
        self.session.do(f"Replace “{self.old.text()}” with “{self.new.text()}”", changes)
        for change in changes:
            self.session.reader.read(change.name, (each.after.text for each in change.replacements))


def _option(title: str) -> QCheckBox:
    box = QCheckBox(title)
    box.setAccessibleName(title)
    return box


def _toned(text: str, tone: Tone, more: str = "") -> str:
    return f"<span style='color:{colour(tone).name()}; {more}'>{html.escape(text)}</span>"


def _marked(old: str, new: str) -> str:
    """The text in HTML, with the words that go struck out and those that come underlined."""
    pieces = []
    for mark, text in marked(old, new):
        gap = " " if mark is Mark.REMOVED and not text[-1].isspace() else ""  # so 20 and 25 are not 2025
        pieces.append(_toned(text, *_MARKS[mark]) + gap)
    return "".join(pieces)
