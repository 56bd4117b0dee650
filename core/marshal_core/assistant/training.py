"""Training in a disposable process. Importing this loads neither torch nor the reasoning."""

from __future__ import annotations

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NamedTuple

from marshal_core.assistant.logs import log_path
from marshal_core.assistant.processes import spawn
from marshal_core.model.errors import MarshalError
from marshal_core.model.ontology import Ontology
from marshal_core.model.training import Subject, TrainingProgress, WorkspacePaths

REPORT_SECONDS = 0.25
# A run that takes longer than this to stop is killed, and later goes on from its last checkpoint.
GRACE_SECONDS = 3

log = logging.getLogger(__name__)


class TrainingJob(NamedTuple):
    """What a training process is to train."""

    subject: Subject
    paths: WorkspacePaths
    ontology: Ontology


class TrainingEnded(NamedTuple):
    """The last news of a training process. Neither `finished` nor in `trouble`, it was stopped."""

    finished: bool = False
    trouble: str = ""


class TrainingProcess:
    """A process that starts on a job at once.

    `hear` is called on a thread of its own, last with TrainingEnded once the process is gone.
    """

    def __init__(self, job: TrainingJob, hear: Callable[[TrainingProgress | TrainingEnded], None]) -> None:
        self.process, self._connection = spawn("trainer", 10, _serve)
        self._stopping = threading.Event()
        copied = job._replace(ontology=job.ontology.copy())
        self._thread = threading.Thread(target=self._attend, args=(copied, hear), name="trainer", daemon=True)
        self._thread.start()

    @property
    def stopping(self) -> bool:
        return self._stopping.is_set()

    def stop(self) -> None:
        """Ask for a checkpoint and an end, without waiting."""
        self._stopping.set()

    def close(self) -> None:
        self._stopping.set()
        self.process.kill()
        self._thread.join()

    def _attend(self, job: TrainingJob, hear: Callable[[TrainingProgress | TrainingEnded], None]) -> None:
        try:
            self._connection.send(job)
            ended = self._relay(hear)
        except (EOFError, OSError):
            ended = TrainingEnded(trouble="" if self._stopping.is_set() else "Training stopped unexpectedly.")
        self.process.kill()
        self.process.join()
        self._connection.close()
        hear(ended)

    def _relay(self, hear: Callable[[TrainingProgress], None]) -> TrainingEnded:
        deadline = None
        while deadline is None or time.monotonic() < deadline:
            if deadline is None and self._stopping.is_set():
                deadline = time.monotonic() + GRACE_SECONDS
                self._connection.send(None)
            if self._connection.poll(0.1):
                if isinstance(news := self._connection.recv(), TrainingEnded):
                    return news
                hear(news)
        return TrainingEnded()


def _serve(connection: Connection) -> None:
    job = connection.recv()
    try:
        ended = _train(job, connection)
    except MarshalError as error:
        ended = TrainingEnded(trouble=str(error))
    except Exception as error:
        log.error("Training failed", exc_info=error)
        ended = TrainingEnded(trouble=f"Training failed ({error}). The details are in {log_path()}")
    connection.send(ended)


def _train(job: TrainingJob, connection: Connection) -> TrainingEnded:
    from marshal_core.assistant.models import Models, OntologyModels, library_models
    from marshal_core.neural.cards import DEFAULTS
    from marshal_core.retrieval.index import ProcedureIndex

    models: Models = OntologyModels(job.paths.sources, job.ontology)
    if job.subject is Subject.PROCEDURES:
        models = library_models(job.paths, job.ontology, ProcedureIndex(job.ontology).graphs().values())
    # Only the command line has a use for the models' names.
    plain = {DEFAULTS["sgem"]: "the shortlisting network", DEFAULTS["sgmn"]: "the estimating network"}
    told, activity = 0.0, ""
    with contextlib.closing(models.training().steps()) as steps:
        for progress in steps:
            if connection.poll():
                return TrainingEnded()
            if time.monotonic() > told + REPORT_SECONDS or progress.activity != activity:
                told, activity = time.monotonic(), progress.activity
                connection.send(
                    progress._replace(activity=" ".join(plain.get(w, w) for w in activity.split()))
                )
    return TrainingEnded(finished=True)
