"""Training, as the status bar shows it on every screen."""

from __future__ import annotations

from PySide6.QtWidgets import QProgressBar, QWidget

from marshal_app.ui.session.training import TrainingController, time_left
from marshal_app.ui.widgets.controls import button, row
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import M


class TrainingIndicator(QWidget):
    """The progress of the slowest training, and a link that stops all. It is hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self._training: TrainingController | None = None
        self._activity, self.bar = Label(role="muted"), QProgressBar(textVisible=False)
        self.bar.setFixedWidth(80)
        self.bar.setAccessibleName("Progress of training")
        self.setLayout(row(self._activity, self.bar, button("Stop training", self._stop, "link"), gap=M))
        self.hide()

    def follow(self, training: TrainingController | None) -> None:
        self._training = training
        if training:
            training.changed.connect(self._refresh)
            training.progressed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        runs = self._training.progress.values() if self._training else ()
        slowest = max(runs, key=lambda progress: progress.seconds_left or 0, default=None)
        self.setVisible(slowest is not None)
        if slowest:
            self._activity.setText(time_left(slowest))
            self.bar.setValue(round(100 * slowest.done))

    def _stop(self) -> None:
        if training := self._training:
            for subject in list(training.progress):
                training.stop(subject)
