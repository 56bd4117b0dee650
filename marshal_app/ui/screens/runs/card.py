"""The step at hand: its cautions, its words, what speaks against it, and the ways to mark it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from marshal_app.ui.panels.procedures.captions import reading_phrase
from marshal_app.ui.panels.procedures.looks import KINDS, STATUSES, labelled
from marshal_app.ui.panels.procedures.run_looks import RESULTS
from marshal_app.ui.screens.runs.timer import StepTimer
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, Slot, button, column, field, frame, row, scrolling
from marshal_app.ui.widgets.sentences import LineIcon, icon_line
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XL, XS, L, M, S, Tone
from marshal_app.ui.widgets.thumbnails import read_thumbnail
from marshal_core.authoring.runs import (
    ALERTS,
    Input,
    InputNeeded,
    RunState,
    as_done,
    asks_for_a_value,
    is_witnessed,
    substitution_text,
    takes_a_value,
    takes_words,
    value_text,
    with_typed,
)
from marshal_core.model.assessment import Status
from marshal_core.model.errors import FileError
from marshal_core.model.messages import listed
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    CONTENT,
    NOTICES,
    UNNUMBERED,
    Basis,
    Place,
    Step,
    StepKind,
    actor_of,
    arguments_of,
    told_text,
)
from marshal_core.model.records import moment
from marshal_core.model.runs import LogEntry, Result
from marshal_core.model.spans import plain
from marshal_core.model.tables import Table, extents
from marshal_core.text.wording import duration_text, is_heading, quantity_text, step_text, term_text
from marshal_core.workspace import stamp

PICTURE_HEIGHT = 120
_BANNERS = {StepKind.NOTE: "well", StepKind.CAUTION: "caution", StepKind.WARNING: "danger"}


def caption(step: Step, result: Result) -> tuple[str, str]:
    """A mark's button, and its key. A caution and a warned step have keys that no run of ticks will hit."""
    if step.kind in ALERTS:
        return "I have read it", "C"
    if step.kind is StepKind.REPEAT and result is not Result.FAILED:
        if result is Result.SKIPPED:
            return "Leave the repeat", "S"
        return ("Go round again", "G") if result is Result.AGAIN else ("The repeat is over", "Space")
    verbs = {Result.DESPITE: "Done despite the warning", Result.SKIPPED: "Skip"}
    if step.kind is StepKind.WAIT:
        verbs[Result.DESPITE] = "End the wait early"
    keys = {Result.DONE: "Enter" if asks_for_a_value(step) else "Space", Result.DESPITE: "W"}
    return verbs.get(result, RESULTS[result].title), keys.get(result, result[0].upper())


class Typed(NamedTuple):
    """What has been entered for a step that is not marked yet."""

    value: str = ""
    remark: str = ""
    witness: str = ""
    arguments: tuple[str, ...] = ()


class StepCard(QFrame):
    """The step at hand in a run. `offers` are the marks that may be made now, by their keys."""

    marked = Signal(object)
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self.session = session
        self.offers: dict[str, Result] = {}
        self.arguments: tuple[str, ...] = ()
        self.takes_words = False  # in its value
        self.awaited: Result | None = None  # the mark that waits for a reason or for initials
        self._shown: tuple[RunState, Place] | None = None
        self._at: Hashable = None  # the run and the step that the fields are filled in for
        self._drafts: dict[Hashable, Typed] = {}
        self._words, self._objections, self._buttons = Slot(), Slot(), Slot()
        self.value, self._unit = field("Value", "Value"), Label()
        self.remark = field("Remark", "Remark or reason (R)")
        self.witness = field("Second person’s initials", "Second person’s initials")
        self.witness.setFixedWidth(170)
        self.inputs = {Input.VALUE: self.value, Input.REASON: self.remark, Input.WITNESS: self.witness}
        self.timer, self._problem = StepTimer(), Paragraph(role="error")
        self._inputs = frame(row(self.value, self._unit, (self.remark, 1), self.witness))
        parts = self._words, self.timer, self._objections, self._problem, self._inputs, self._buttons
        self.setLayout(column(*parts, margin=(L, M)))
        self.value.textEdited.connect(self._revalue)
        self.timer.due.connect(self.judge)

    def show_message(self, title: str, text: str, *buttons: QWidget, role: str = "muted") -> None:
        self._shown, self.offers = None, {}
        self.timer.follow(None, None, 0)
        self._words.fill(column(Paragraph(title, "heading"), Paragraph(text, role), gap=XS))
        self._buttons.fill(row(*buttons, None))
        self._show_parts(objections=False, inputs=False, buttons=bool(buttons))

    def show_step(self, name: str, ontology: Ontology, state: RunState, place: Place) -> None:
        """What was typed waits with its step until that is marked. `ontology` gives the words."""
        if (at := (name, state.run.began, place)) != self._at:
            typed = Typed(self.value.text(), self.remark.text(), self.witness.text(), self.arguments)
            self._drafts[self._at] = typed
            self._at = at
            self.fill_in(self._drafts.pop(at, Typed()))
        self._shown, step = (state, place), state.run.script.step(place)
        self.takes_words = takes_words(step)
        self.value.setFixedWidth(220 if self.takes_words else 110)
        self._unit.setText(step.quantity.unit if step.quantity else "")
        self._show_value(asks_for_a_value(step) or bool(self.value.text()))
        self.witness.setVisible(is_witnessed(state.run.script, place))
        timed = step if place in state.due else None
        waited = state.waited(self._blank(Result.DONE)) if timed and step.kind is StepKind.WAIT else None
        self.timer.follow(timed, (at, state.progress.marks.get(place)), waited)
        self._words.fill(column(*self._described(ontology, state, place)))
        self.judge()

    def fill_in(self, typed: Typed) -> None:
        for line, text in zip(self.inputs.values(), typed[:3], strict=True):
            line.setText(text)
        self.arguments, self.awaited = typed.arguments, None

    def offer_value(self) -> None:
        """A setting asks for no value, but the person may note one."""
        if self._shown and self.offers and takes_a_value(self._shown[0].run.script.step(self._shown[1])):
            self._show_value(True)
            self.value.setFocus()

    def entry(self, result: Result = Result.DONE) -> LogEntry:
        """Raises InputNeeded if the value is not a number."""
        entry = self._blank(result)
        step = self._shown[0].run.script.step(entry.place) if self._shown else Step()
        return with_typed(entry, step, self.value.text())

    def judge(self) -> None:
        """Show what speaks against the step as it is now filled in, and the marks that it may get."""
        if self._shown is None:
            return
        state, place = self._shown
        try:
            entry = self.entry()
        except InputNeeded:
            entry = self._blank(Result.DONE)
        step, results = state.run.script.step(place), state.results(entry)
        banners = [*self._against(state, entry)] if results else []
        self._objections.fill(column(*banners, gap=XS))
        self.offers = {caption(step, result)[1]: result for result in results}
        plain = results[:1] != (Result.DESPITE,) and step.kind is not StepKind.IF
        buttons = [
            button(
                "{} ({})".format(*caption(step, result)),
                partial(self.marked.emit, result),
                "primary" if plain and not at else "",
            )
            for at, result in enumerate(results)
        ]
        self._buttons.fill(row(*buttons, None))
        has_inputs = step.kind not in ALERTS or step.witnessed
        self._show_parts(bool(banners), bool(results) and has_inputs, bool(results))

    def _blank(self, result: Result) -> LogEntry:
        now, remark, witness = stamp(), self.remark.text().strip(), self.witness.text().strip()
        place = self._shown[1] if self._shown else ()
        return LogEntry(place, result, now.when, None, self.arguments, (), remark, "", now.who, witness)

    def _revalue(self) -> None:
        self.awaited = None
        self.judge()

    def _show_value(self, shown: bool) -> None:
        self.value.setVisible(shown)
        self._unit.setVisible(shown and bool(self._unit.text()))

    def show_error(self, text: str) -> None:
        self.judge()
        self._problem.show_text(text)

    def _show_parts(self, objections: bool, inputs: bool, buttons: bool) -> None:
        for part, shown in ((self._objections, objections), (self._inputs, inputs), (self._buttons, buttons)):
            part.setVisible(shown)
        self._problem.hide()
        self.changed.emit()

    def _described(self, ontology: Ontology, state: RunState, place: Place) -> Iterator[Part]:
        script = state.run.script
        step, mark = script.step(place), state.progress.marks.get(place)
        if step.kind in UNNUMBERED:
            yield _limited([self._remark(step)]) if step.kind in CONTENT else self._remark(step, "lead")
            return
        leading = state.progress.remarks_before(place) if place in state.due else []
        yield from (self._remark(script.step(each)) for each in leading)
        heading = [state.labels[place].capitalize()]
        heading += [term_text(ontology, actor)] if (actor := actor_of(script, place)) else []
        if step.kind is StepKind.REPEAT and place in state.due:
            heading.append(f"round {state.progress.round(place)} is done")
        # A heading gets no mark, but its words may say whether the step is done at all.
        above = (script.step(place[:depth]) for depth in range(1, len(place)))
        words: list[Part] = [
            Label("  ·  ".join(heading), "caption"),
            *(Paragraph(each.text, "muted") for each in above if each.text and is_heading(each)),
            Paragraph(step_text(ontology, step), "lead"),
        ]
        details = [
            quantity_text(step.quantity) if step.quantity else "",
            f"Tools: {listed([term_text(ontology, tool) for tool in step.tools])}" if step.tools else "",
            f"Takes {duration_text(step.seconds)}" if step.seconds and self.timer.isHidden() else "",
        ]
        words += [Paragraph(text, "muted")] if (text := "  ·  ".join(filter(None, details))) else []
        if step.basis is Basis.ASSUMED and not state.run.is_closed:
            _, symbol, tone = STATUSES[Status.ASSUMED]
            unconfirmed = f"Assumed, and not confirmed: {reading_phrase(ontology, step)}"
            words.append(icon_line(symbol, tone, unconfirmed, "muted"))
        used = self.arguments or arguments_of(as_done(step, mark) if mark else step)
        if used != arguments_of(step):
            words.append(Paragraph(substitution_text(ontology, step, used), "warn"))
        words += [Paragraph(_record(step, mark, place in state.due), "strong")] if mark else []
        yield row((column(*words, None, gap=XS), 1), *self._pictures(step))
        # What is said under a step is needed while it is done.
        if content := [self._remark(child) for child in step.children if child.kind in CONTENT]:
            yield _limited(content)
        yield from (self._remark(child) for child in step.children if child.kind in NOTICES)

    def _remark(self, step: Step, role: str = "") -> QWidget:
        _, symbol, tone = KINDS[step.kind]
        text = labelled(step, step.text if step.table else told_text(step))
        if step.kind in _BANNERS:
            words: list[Part] = [_banner(_BANNERS[step.kind], f"{symbol}-fill", tone, text, role)]
        else:
            words = [Paragraph(text, role)] if text else []
        words += [_table(step.table)] if step.table else []
        return frame(row((column(*words, gap=XS), 1), *self._pictures(step)))

    def _against(self, state: RunState, entry: LogEntry) -> Iterator[QWidget]:
        for text, need, waiver in state.objections(entry):
            if need is None and entry.value is None:
                continue  # The timer shows a wait that is not over.
            if waiver:
                yield _banner(
                    "well", "hand-palm", Tone.WARN, f"{text} Waived by {waiver.stamp.who}: {waiver.reason}"
                )
            else:
                yield _banner("danger", "x-circle-fill", Tone.BAD, text)

    def _pictures(self, step: Step) -> Iterator[QWidget]:
        box, ratio = QSize(2 * PICTURE_HEIGHT, PICTURE_HEIGHT), self.devicePixelRatioF()
        for relative in step.pictures[:2]:
            try:
                picture = read_thumbnail(self.session.workspace.pictures.path(relative), box, ratio)
            except FileError:
                picture = QPixmap()
            if picture.isNull():
                yield Label("A picture is missing", "warn")
                continue
            shown = QLabel()
            shown.setPixmap(picture)
            shown.setAccessibleName(f"Picture: {relative}")
            yield shown


def _banner(look: str, symbol: str, tone: Tone, text: str, role: str = "") -> QWidget:
    sign = LineIcon(symbol, tone, XL + S if role else L + XS)
    sign.setFixedHeight(sign.width())
    return frame(row(sign, (Paragraph(text, role), 1), gap=M, margin=L if role else (M, S)), look)


def _limited(parts: Sequence[QWidget]) -> QWidget:
    """A long table or text scrolls, so that the buttons stay in sight."""
    area = scrolling(*parts, gap=S, margin=0)
    area.setSizeAdjustPolicy(area.SizeAdjustPolicy.AdjustToContents)
    area.setMaximumHeight(2 * PICTURE_HEIGHT)
    return area


def _table(table: Table) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(M, S, M, S)
    for top, left, down, across, spans in extents(table):
        grid.addWidget(
            Paragraph(plain(spans), "strong" if top < table.header else ""), top, left, down, across
        )
        grid.setColumnStretch(left, 1)
    return frame(grid, "well")


def _record(step: Step, mark: LogEntry, due: bool) -> str:
    if mark.result is Result.AGAIN:
        return ""
    said = [RESULTS[mark.result].title, moment(mark.when, "%H:%M"), value_text(step, mark)]
    said += [mark.who, mark.witness and f"Second person: {mark.witness}"]
    said += [f"“{mark.remark}”"] if mark.remark else []
    return "  ·  ".join(filter(None, said)) + (". Try again, skip it, or stop the run." if due else "")
