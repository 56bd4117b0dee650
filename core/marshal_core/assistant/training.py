"""Training in a disposable process. Importing this loads neither torch nor the reasoning."""

from __future__ import annotations

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Generator
from multiprocessing.connection import Connection
from typing import NamedTuple

from marshal_core.assistant.logs import log_path
from marshal_core.assistant.processes import spawn
from marshal_core.model.errors import MarshalError
from marshal_core.model.ontology import Ontology
from marshal_core.model.training import Subject, WorkspacePaths
from marshal_core.neural.progress import TrainingProgress

REPORT_SECONDS = 0.25
# A run that takes longer than this to stop is killed, and later goes on from its last checkpoint.
GRACE_SECONDS = 3

log = logging.getLogger(__name__)


class TrainingJob(NamedTuple):
    subject: Subject
    site: WorkspacePaths
    ontology: Ontology


class TrainingEnded(NamedTuple):
    """Neither `finished` nor in `trouble`, it was stopped."""

    finished: bool = False
    trouble: str = ""


class TrainingProcess:
    """Starts at once. `hear` is called on a thread of the run's, last with Ended once the process is gone."""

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
    from marshal_core.assistant.standings import plainly

    told, activity = 0.0, ""
    with contextlib.closing(_steps(job)) as steps:
        for progress in steps:
            if connection.poll():
                return TrainingEnded()
            if time.monotonic() > told + REPORT_SECONDS or progress.activity != activity:
                connection.send(progress._replace(activity=plainly(progress.activity)))
                told, activity = time.monotonic(), progress.activity
    return TrainingEnded(finished=True)


def _steps(job: TrainingJob) -> Generator[TrainingProgress, None, None]:
    from marshal_core.assistant.standings import cache_of, measures_of

    folder = cache_of(job.site, job.subject)
    if job.subject is Subject.ONTOLOGY:
        from marshal_core.assistant.instance_model import train

        return train(job.ontology, folder)

    from marshal_core.neural.training import Training
    from marshal_core.retrieval.index import ProcedureIndex, library_of

    graphs = ProcedureIndex(job.ontology).graphs().values()
    return Training(library_of(job.ontology, graphs, measures_of(job.site)), folder).steps()
