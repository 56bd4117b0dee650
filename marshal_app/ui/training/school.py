"""A session's trained models: how they stand, which are being trained, and whether they are used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from marshal_core.assistant.messages import AskModels
from marshal_core.assistant.training import Ended, Job, Run
from marshal_core.model.advice import Method
from marshal_core.model.training import Site, Standing, State, Subject
from marshal_core.neural.progress import Progress

if TYPE_CHECKING:
    from marshal_app.ui.session import Session

# After edits, trained models are checked for drift once the user has paused for this long.
QUIET_MS = 3000
_TAKEN_UP = "The trained network helps here, so it is now part of the evidence."
_SET_ASIDE = "The trained network is no longer used. Insights says why, under Trained models."
_WAITING = "The network is being trained. Until then, Marshal goes by the other evidence."


class School(QObject):
    """`progress` has the subjects that are being trained."""

    changed = Signal()
    progressed = Signal()
    _reported = Signal(object, object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.standings: dict[Subject, Standing] = {}
        self.progress: dict[Subject, Progress] = {}
        self._runs: dict[Subject, Run] = {}
        self._reached: dict[Subject, float] = {}  # by runs that were stopped
        self._rebuilt: set[Subject] = set()
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self.ask)
        self._reported.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        session.answered.connect(self._hear)
        session.edited.connect(self._note_edit)
        session.closing.connect(self._close)
        self.ask()

    def ask(self, renewed: bool = False) -> None:
        self._session.assistant.send(AskModels(self._site(), renewed))

    def train(self, subject: Subject) -> None:
        if subject not in self._runs:
            job = Job(subject, self._site(), self._session.ontology)
            self._runs[subject] = Run(job, lambda news: self._reported.emit(subject, news))
            self.progress[subject] = Progress("Getting ready", self._reached.get(subject, 0), None)
            self.changed.emit()

    def stop(self, subject: Subject) -> None:
        if run := self._runs.get(subject):
            run.stop()
            self.progress[subject] = Progress("Stopping", self.progress[subject].done, None)
            self.progressed.emit()

    def provide(self) -> None:
        """The user has chosen a method. If it needs a network and there is none, one is trained."""
        standing = self.standings.get(Subject.ONTOLOGY)
        if self._session.settings.method.trained and not (standing and standing.state.trained):
            if standing and standing.state is State.TOO_LITTLE:
                self._session.warned.emit(" ".join(standing.lines))
                self._use(Method.EVIDENCE)
            else:
                self.train(Subject.ONTOLOGY)
                self._session.told.emit(_WAITING)

    def _site(self) -> Site:
        return Site(tuple(self._session.workspace.paths), self._session.workspace.folder)

    def _use(self, method: Method) -> None:
        self._session.configure(replace(self._session.settings, method=method))

    def _note_edit(self) -> None:
        if any(s.state.trained or s.state is State.TOO_LITTLE for s in self.standings.values()):
            self._quiet.start()

    def _hear(self, standing: object) -> None:
        if not isinstance(standing, Standing) or standing == (before := self.standings.get(standing.subject)):
            return
        self.standings[standing.subject] = standing
        if standing.state is State.DAMAGED and standing.subject not in self._rebuilt:
            self._rebuilt.add(standing.subject)
            self.train(standing.subject)
        helped, helps = bool(before and before.state is State.HELPS), standing.state is State.HELPS
        # Only a change of verdict moves the method, so the user's own choice holds in between.
        if standing.subject is Subject.ONTOLOGY and helps != helped:
            old, new = (Method.EVIDENCE, Method.COMBINED) if helps else (Method.COMBINED, Method.EVIDENCE)
            if self._session.settings.method is old:
                self._use(new)
                self._session.told.emit(_TAKEN_UP if helps else _SET_ASIDE)
        self.changed.emit()

    def _follow(self, subject: Subject, news: Progress | Ended) -> None:
        if subject not in self._runs:
            return
        if isinstance(news, Progress):
            if not self._runs[subject].stopping:
                self.progress[subject] = news
                self.progressed.emit()
            return
        self._runs.pop(subject).close()
        self._reached[subject] = self.progress.pop(subject).done * (not news.finished)
        session, standing = self._session, self.standings.get(subject)
        if subject is Subject.ONTOLOGY and session.settings.method.trained:
            if news.finished:
                session.settled = False
            elif not (standing and standing.state.trained):
                self._use(Method.EVIDENCE)
        self.ask(renewed=news.finished and subject is Subject.ONTOLOGY)
        if news.trouble:
            session.warned.emit(news.trouble)
        elif news.finished:
            session.told.emit("Training is finished. The verdict is in Insights, under Trained models.")
        self.changed.emit()

    def _close(self) -> None:
        self._quiet.stop()
        while self._runs:
            self._runs.popitem()[1].close()


def time_left(progress: Progress) -> str:
    """ "Learning the categories, about 20 s left"."""
    if (seconds := progress.seconds_left) is None:
        return f"{progress.activity}…"
    left = f"{round(seconds / 60)} min" if seconds > 90 else f"{5 * (int(seconds) // 5 + 1)} s"
    return f"{progress.activity}, about {left} left"
