"""The part of a form that says which procedures its change would break."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from time import monotonic

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import Part, boxed, column, row
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.sentences import LineIcon
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.messages import counted
from marshal_core.simulation import Impact, ImpactCheck, ImpactKind

_LOOKS = {
    ImpactKind.BREAKS: ("x-circle-fill", Tone.BAD, "Breaks {}."),
    ImpactKind.UNCHECKS: ("circle-dashed", Tone.WARN, "Leaves steps unchecked in {}."),
    ImpactKind.MENDS: ("check-circle-fill", Tone.GOOD, "Mends {}."),
}
_SLICE_SECONDS, _QUICK_CHECK_SECONDS, _PAUSE_MS, _ROWS = 0.015, 0.15, 120, 3


class ImpactPreview(QWidget):
    """A list of the procedures that a change would break or mend.

    The `signals` tell when `changes` would give others. It checks between keys, a slice at a time.
    """

    def __init__(
        self, session: Session, changes: Callable[[], Sequence[Change]], *signals: SignalInstance
    ) -> None:
        super().__init__()
        self.session, self._changes = session, changes
        self._check: ImpactCheck | None = None
        self._checked = 0
        self._impacts: list[Impact] = []
        self._sign, self.summary = LineIcon("hourglass", Tone.MUTED), Paragraph(role="strong")
        self.list: Rows[Impact] = Rows("Procedures that this affects", Column("", self._cell), lines=2)
        self._box = boxed(self.list)
        self.setLayout(column(row(self._sign, (self.summary, 1), gap=XS + 2), self._box, gap=XS))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)
        self._box.hide()
        for signal in signals:
            signal.connect(lambda: self.check_again())
        if not session.ontology.procedures:
            self.hide()

    def check_again(self, pause: int = _PAUSE_MS) -> None:
        self._check = None
        if self.session.ontology.procedures:
            self._say("hourglass", Tone.MUTED, "Checking the procedures…")
            self._timer.start(pause)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.check_again(0)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._timer.stop()

    def _work(self) -> None:
        deadline, checks = monotonic() + _SLICE_SECONDS, self.session.checks
        if self._check is None:
            self._checked, self._impacts = 0, []
            try:
                self._check = ImpactCheck(checks.world, self._changes(), checks.assessment)
            except ChangeError:  # The form says why when it is confirmed.
                self._say("circle-dashed", Tone.MUTED, "The procedures cannot be checked against this yet.")
                self._box.hide()
                return
        suspects = self._check.suspects
        while self._checked < len(suspects) and monotonic() < deadline:
            if impact := self._check.impact(suspects[self._checked]):
                self._impacts.append(impact)
            self._checked += 1
        self._report(len(suspects))
        if self._checked < len(suspects):
            self._timer.start(0)

    def _report(self, suspects: int) -> None:
        tally = Counter(impact.effect for impact in self._impacts)
        effects = [effect for effect in ImpactKind if tally[effect]]
        said = [_LOOKS[effect][2].format(counted(tally[effect], "procedure")) for effect in effects]
        symbol, tone = _LOOKS[effects[0]][:2] if effects else ("check-circle-fill", Tone.GOOD)
        if self._checked < suspects:
            symbol, tone = "hourglass", Tone.MUTED
            said.append(f"Checked {self._checked:,} of {suspects:,} so far…")
        elif not tally[ImpactKind.BREAKS]:
            said.insert(0, "Breaks no procedure.")
        self._say(symbol, tone, " ".join(said))
        self.list.show_rows(
            [impact for effect in effects for impact in self._impacts if impact.effect is effect]
        )
        self.list.fit_rows(_ROWS)
        self._box.setVisible(bool(self._impacts))

    def _say(self, symbol: str, tone: Tone, text: str) -> None:
        self._sign.symbol, self._sign.tone = symbol, tone
        self._sign.update()
        self.summary.setText(text)

    def _cell(self, impact: Impact) -> Cell:
        symbol, tone, _ = _LOOKS[impact.effect]
        title = self.session.titles(impact.procedure)
        return Cell(title, symbol, symbol_tone=tone, detail=impact.message)


def confirm_changes(
    parent: QWidget, session: Session, label: str, verb: str, changes: Sequence[Change], *parts: Part
) -> bool:
    """Make the changes if the user still wants them after seeing what they break."""
    form = Form(parent, f"{label}?", verb, 620)
    return form.ask(
        *parts, ImpactPreview(session, lambda: changes), None, commit=lambda: session.do(label, changes)
    )


def attempt_or_confirm(parent: QWidget, session: Session, label: str, changes: Sequence[Change]) -> bool:
    """Make the changes, asking first unless a quick check shows that no procedure breaks."""
    if session.ontology.procedures:
        deadline = monotonic() + _QUICK_CHECK_SECONDS
        try:
            check = ImpactCheck(session.checks.world, changes, session.checks.assessment)
        except ChangeError:
            return session.attempt(label, changes)
        for impact in map(check.impact, check.suspects):
            if monotonic() > deadline or (impact and impact.effect is ImpactKind.BREAKS):
                return confirm_changes(parent, session, label, "Go ahead", changes)
    return session.attempt(label, changes)
