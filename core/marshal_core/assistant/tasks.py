"""The inside of a background process: how it starts and ends, and the tasks that it is given."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import cached_property, partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from marshal_core.assistant.logs import log_failure, start_logging
from marshal_core.model.errors import MarshalError

NO_TASK = 0  # the number of a request or a reply that belongs to no task
PROGRESS_SECONDS = 0.25
_SWITCH_SECONDS = 0.001  # so that a request is heard at once, while another thread is busy
_OBJECTS_PER_COLLECTION = 100_000  # An ontology is many objects, and has no cycles to look for.


class Service(NamedTuple):
    """What a background process does. `work` names that in a message.

    A `disposable` one is killed to cancel its task. One that `runs_programs` takes them with it when it ends,
    along with their temporary files.
    """

    name: str
    work: str
    niceness: int
    serve: Callable[[Inbox], None]
    disposable: bool = False
    runs_programs: bool = False


class TaskEnd(NamedTuple):
    """The last word on a task: what its work returned, or why it failed."""

    result: Any = None
    trouble: str = ""


class TaskState:
    """A task as its work sees it. `send` passes a partial result to its owner, from any thread."""

    def __init__(self, pickled_request: bytes, send: Callable[[object], None]) -> None:
        self._pickled_request, self.send = pickled_request, send
        self.cancelled = False
        self._reported = 0.0

    @cached_property
    def request(self) -> Any:
        # Unpickling imports modules, which is not safe on the listening thread while the main one imports.
        return pickle.loads(self._pickled_request)

    def report(self, progress: object, urgent: bool = False) -> None:
        """Send progress, unless some has only just been sent."""
        if urgent or time.monotonic() > self._reported + PROGRESS_SECONDS:
            self._reported = time.monotonic()
            self.send(progress)


class Inbox:
    """The tasks that have come to this process, in order."""

    def __init__(self, service: Service, connection: Connection, scratch: Path | None) -> None:
        self._service, self._connection, self._scratch = service, connection, scratch
        self._waiting: SimpleQueue[TaskState] = SimpleQueue()
        self._sending = threading.Lock()

    @property
    def is_empty(self) -> bool:
        return self._waiting.empty()

    def take(self) -> TaskState:
        """Return the next task, once there is one."""
        return self._waiting.get()

    def announce(self, reply: object) -> None:
        """Send something that belongs to no task."""
        self._send(NO_TASK, reply)

    def run_next(self, work: Callable[[TaskState], object]) -> None:
        """Do the next task, and send its end."""
        if (task := self.take()).cancelled:
            task.send(TaskEnd())
            return
        try:
            if self._scratch:  # It is there only during a task, so an idle process's death leaves nothing.
                self._scratch.mkdir(mode=0o700)
            end = TaskEnd(work(task))
        except MarshalError as error:
            end = TaskEnd(trouble=str(error))
        except Exception as error:
            end = TaskEnd(trouble=log_failure(self._service.work, error))
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        task.send(end)

    def _send(self, number: int, reply: object) -> None:
        with self._sending, contextlib.suppress(OSError):
            self._connection.send((number, reply))

    def _listen(self) -> None:
        tasks: WeakValueDictionary[int, TaskState] = WeakValueDictionary()
        with contextlib.suppress(EOFError, OSError):
            while True:
                number, request = self._connection.recv()
                if request is not None:
                    tasks[number] = task = TaskState(request, partial(self._send, number))
                    self._waiting.put(task)
                elif stopped := tasks.get(number):
                    stopped.cancelled = True
        self._exit()

    def _exit(self, *_: object) -> None:
        if self._scratch:
            # The files go first, since this process dies with its group. A program may still be writing one.
            for _attempt in range(3):
                shutil.rmtree(self._scratch, ignore_errors=True)
            kill_group(os.getpid())
        os._exit(0)  # Without waiting for work that nobody will read.


def run_each(work: Callable[[TaskState], object], inbox: Inbox) -> None:
    """Serve by doing the same work for every task."""
    while True:
        inbox.run_next(work)


def live(service: Service, connection: Connection, scratch: Path | None) -> None:
    """Serve in a new process, until its pipe closes, as it does when the owner dies."""
    inbox = Inbox(service, connection, scratch)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if scratch:
        tempfile.tempdir = str(scratch)
        signal.signal(signal.SIGTERM, inbox._exit)
    if sys.platform != "win32":
        os.nice(service.niceness)
        if scratch:
            os.setsid()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    sys.setswitchinterval(_SWITCH_SECONDS)
    start_logging()
    threading.Thread(target=inbox._listen, daemon=True).start()
    service.serve(inbox)


def kill_group(leader: int) -> None:
    """Kill a process and all that it has started."""
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(leader)]
        subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
