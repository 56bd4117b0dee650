"""The countdown of the step at hand."""

from __future__ import annotations

import math
import time
from collections.abc import Hashable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame

from marshal_app.ui.widgets.controls import button, progress_bar, row
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import M, S
from marshal_core.authoring.runs import least_wait
from marshal_core.model.procedures import Step, StepKind
from marshal_core.text.quantities import durations
from marshal_core.text.wording import duration_text

_STEPS = 1000  # of the bar
_LONGEST = 1e9  # seconds


class StepTimer(QFrame):
    """A wait's timer runs from when it fell due. That of "Stir for 5 min" is started by hand."""

    due = Signal()  # the wait has lasted long enough

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "well")
        self._clock, self._note = Label(role="title"), Label(role="muted")
        self._bar, self._start = progress_bar("Time passed", maximum=_STEPS), button("Start (T)", self.begin)
        self.setLayout(row(self._clock, self._note, (self._bar, 1), self._start, gap=M, margin=(M, S)))
        self._began: dict[Hashable, float] = {}
        self._key: Hashable = None
        self._seconds = self._least = self._passed = 0.0
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._tick)
        self.hide()

    def follow(self, step: Step | None, key: Hashable, waited: float | None) -> None:
        """Time a step that is due, or none. `waited` is given for a wait."""
        self._key, self._seconds, self._least = key, _length(step) if step else 0, least_wait(step or Step())
        self.setVisible(bool(self._seconds))
        self._start.setVisible(waited is None)
        if waited is not None:
            self._began[key] = time.time() - math.floor(waited)  # A mark is stamped in whole seconds.
        self._passed = time.time() - self._began.get(key, time.time())
        self._tick()

    def begin(self) -> None:
        if self._seconds and not self._start.isHidden():
            self._began[self._key], self._passed = time.time(), 0
            self._tick()

    def _tick(self) -> None:
        is_running, before = bool(self._seconds) and self._key in self._began, self._passed
        self._passed = max(time.time() - self._began[self._key], 0) if is_running else 0
        left, whole = math.ceil(self._seconds - self._passed), duration_text(self._seconds)
        hours, rest = divmod(max(left, 0), 3600)
        self._clock.setText((f"{hours}:{rest // 60:02}" if hours else str(rest // 60)) + f":{rest % 60:02}")
        self._note.setText("Time is up" if left <= 0 else f"left of {whole}" if is_running else "Timer")
        self._bar.setValue(int(_STEPS * min(self._passed / (self._seconds or 1), 1)))
        self._ticker.start() if is_running and left > 0 else self._ticker.stop()
        if before < self._least <= self._passed:
            self.due.emit()
        if before < self._seconds <= self._passed:
            QApplication.beep()
            QApplication.alert(self.window())


def _length(step: Step) -> float:
    """How long a wait is, or another step whose words say so. An estimate of its duration needs no timer."""
    if step.kind is StepKind.WAIT and step.seconds:
        return min(max(step.seconds, 0), _LONGEST)
    said = [each.seconds for each in durations(step.text)]
    return min(said[0], _LONGEST) if len(said) == 1 else 0
