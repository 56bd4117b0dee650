"""The window's side of training: the processes that run, and the statuses that come back."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from marshal_app.ui.widgets.controls import delayed
from marshal_core.assistant import TRAINER, Adoption, AdoptionPolicy, AskModels, TaskEnd, Train, Worker
from marshal_core.model.training import ModelStatus, Subject, TrainingProgress, WorkspacePaths

if TYPE_CHECKING:
    from marshal_app.ui.session.session import Session

# After edits, the models' statuses are asked for again once the user has paused for this long.
QUIET_MS = 3000


class TrainingController(QObject):
    """A session's training processes and model statuses. `progress` has the subjects being trained."""

    changed = Signal()
    progressed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._policy = AdoptionPolicy()
        self.statuses = self._policy.statuses
        self.progress: dict[Subject, TrainingProgress] = {}
        self._trainers: dict[Subject, Worker] = {}
        self._reached: dict[Subject, float] = {}  # by training that was stopped
        self._quiet = delayed(self, QUIET_MS, self.ask)
        session.answered.connect(self._hear_status)
        session.edited.connect(self._note_edit)
        session.closing.connect(self._close)
        self.ask()

    def ask(self, renewed: bool = False) -> None:
        self._session.assistant.send(AskModels(self._paths(), renewed))

    def train(self, subject: Subject) -> None:
        if subject not in self._trainers:
            trainer = self._trainers[subject] = Worker(TRAINER, self._session.post)
            request = Train(subject, self._paths(), self._session.ontology.copy())
            trainer.start(request, partial(self._hear_progress, subject), partial(self._hear_end, subject))
            self.progress[subject] = TrainingProgress("Getting ready", self._reached.get(subject, 0), None)
            self.changed.emit()

    def stop(self, subject: Subject) -> None:
        if trainer := self._trainers.get(subject):
            trainer.stop()
            self.progress[subject] = TrainingProgress("Stopping", self.progress[subject].done, None)
            self.progressed.emit()

    def method_chosen(self) -> None:
        self._adopt(self._policy.method_chosen(self._session.settings.method))

    def _paths(self) -> WorkspacePaths:
        return WorkspacePaths(tuple(self._session.workspace.paths), self._session.workspace.folder)

    def _adopt(self, adoption: Adoption) -> None:
        session = self._session
        if adoption.train:
            self.train(adoption.train)
        if adoption.warning:
            session.warned.emit(adoption.warning)
        if adoption.method is not session.settings.method:
            session.configure(replace(session.settings, method=adoption.method))
        if adoption.notice:
            session.told.emit(adoption.notice)

    def _note_edit(self) -> None:
        if self._policy.depends_on_edits:
            self._quiet.start()

    def _hear_status(self, status: object) -> None:
        if isinstance(status, ModelStatus) and status != self.statuses.get(status.subject):
            self._adopt(self._policy.status_arrived(status, self._session.settings.method))
            self.changed.emit()

    def _hear_progress(self, subject: Subject, progress: TrainingProgress) -> None:
        self.progress[subject] = progress
        self.progressed.emit()

    def _hear_end(self, subject: Subject, end: TaskEnd) -> None:
        finished = bool(end.result)
        self._trainers.pop(subject).close()
        session, done = self._session, self.progress.pop(subject).done
        self._reached[subject] = 0 if finished else done
        renewed = finished and subject is Subject.ONTOLOGY
        if renewed and session.settings.method.trained:
            session.settled = False
        self.ask(renewed)
        if finished:
            session.told.emit("Training is finished. The verdict is in Insights, under Trained models.")
        else:
            adoption = self._policy.training_unfinished(subject, session.settings.method)
            self._adopt(adoption._replace(warning=end.trouble))
        self.changed.emit()

    def _close(self) -> None:
        self._quiet.stop()
        while self._trainers:
            self._trainers.popitem()[1].close()


def time_left(progress: TrainingProgress) -> str:
    """An activity with its rounded time, such as “Learning the categories, about 20 s left”."""
    if (seconds := progress.seconds_left) is None:
        return f"{progress.activity}…"
    left = f"{round(seconds / 60)} min" if seconds > 90 else f"{5 * (int(seconds) // 5 + 1)} s"
    return f"{progress.activity}, about {left} left"
