"""What the window says without interrupting: the banner and the status bar."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QLabel, QStatusBar, QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.session.training import TrainingController, time_left
from marshal_app.ui.widgets.controls import (
    button,
    column,
    delayed,
    frame,
    icon_button,
    progress_bar,
    retitle,
    row,
)
from marshal_app.ui.widgets.dialogs import tell
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, icon
from marshal_core.model.messages import counted


class NoticeStack(QWidget):
    """Bars that show and hide themselves. Only the latest is in sight, and closing it uncovers the next."""

    def __init__(self, *bars: QWidget) -> None:
        super().__init__()
        self._holders = {bar: frame(column(bar)) for bar in bars}
        self._shown: list[QObject] = [bar for bar in bars if not bar.isHidden()]
        self.setLayout(column(*self._holders.values(), gap=0))
        for bar in bars:
            bar.installEventFilter(self)
        self._uncover()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._shown = [bar for bar in self._shown if bar is not watched]
            if event.type() is QEvent.Type.ShowToParent:
                self._shown.append(watched)
            self._uncover()
        return False

    def _uncover(self) -> None:
        for bar, holder in self._holders.items():
            holder.setVisible(bar in self._shown[-1:])


def show_on_top(bar: QWidget) -> None:
    """Bring a bar of a `NoticeStack` into sight, even if a later one covers it."""
    if not bar.isVisible():
        bar.hide()
        bar.show()


class Banner(QFrame):
    """A warning that stays until it is closed, or until the next thing goes well."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.message = Paragraph()
        self._remedy: Callable[[], object] | None = None
        self._button = button("", self._act)
        sign = QLabel()
        sign.setPixmap(icon("warning-fill", Tone.WARN).pixmap(L, L))
        closer = icon_button("x", "Close this notice", self.hide, 14)
        self.setLayout(row(sign, (self.message, 1), self._button, closer, margin=(L, XS + 2)))
        self.hide()

    def warn(self, text: str, verb: str = "", remedy: Callable[[], object] | None = None) -> None:
        """Show the first line of the text, with the rest behind a button."""
        first, _, rest = text.partition("\n")
        if remedy is None and (rest or len(first) > 300):
            verb, remedy = "Details", lambda: tell(self, "Details", rest or first)
        self.message.setText(shortened(first, 300))
        self._remedy = remedy
        retitle(self._button, verb)
        self._button.setVisible(remedy is not None)
        show_on_top(self)

    def _act(self) -> None:
        self.hide()
        if self._remedy:
            self._remedy()


class StatusBar(QStatusBar):
    """What was last done, the workspace's size, and the analyser's work."""

    def __init__(self) -> None:
        super().__init__()
        self.session: Session | None = None
        self.notice, self.counts, self.activity = Label(), Label(role="muted"), Label(role="muted")
        self._fade = delayed(self, 8000, lambda: self.say(""))
        self.bar = progress_bar("Progress of the analysis", 120)
        self.stop, self.resume = button("Stop", self._switch, "link"), button("Resume", self._switch, "link")
        self.training = TrainingIndicator()
        parts = (
            self.counts,
            self.notice,
            None,
            self.training,
            self.activity,
            self.bar,
            self.stop,
            self.resume,
        )
        line = frame(row(*parts, gap=M, margin=(M, 0)))
        line.setFixedHeight(self.stop.sizeHint().height())
        self.addWidget(line, 1)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(0, 0, S, 0)

    def follow(self, session: Session | None) -> None:
        self.session = session
        self.setVisible(session is not None)
        self.say("")
        self.training.follow(session.training if session else None)
        if session:
            session.told.connect(self.say)
            session.progressed.connect(self._refresh)
            self._refresh()

    def say(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        self.counts.setVisible(not text)
        if text:
            self._fade.start()

    def _switch(self) -> None:
        if (session := self.session) and session.paused:
            session.configure(session.settings)
        elif session:
            session.pause()

    def _refresh(self) -> None:
        if session := self.session:
            ontology, progress = session.ontology, session.progress
            sizes = len(ontology.categories), len(ontology.instances), len(ontology.facts)
            self.counts.setText("  ·  ".join(map(counted, sizes, ("category", "instance", "fact"))))
            busy = not session.paused and bool(progress.activity or not session.settled)
            idle = "Analysis stopped" if session.paused else "Analysis up to date"
            self.activity.setText(f"{progress.activity or 'Analysing'}…" if busy else idle)
            self.bar.setValue(round(100 * progress.fraction) if progress.activity else 0)
            self.bar.setVisible(busy)
            self.stop.setVisible(busy)
            self.resume.setVisible(session.paused)


class TrainingIndicator(QWidget):
    """The progress of the slowest training, and a link that stops all. It is hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self._training: TrainingController | None = None
        self._activity = Label(role="muted")
        self.bar = progress_bar("Progress of training", 80)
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
