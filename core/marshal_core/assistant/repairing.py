"""The search for repairs, in a process that can be killed. Importing this loads none of the reasoning."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from marshal_core.assistant.processes import spawn
from marshal_core.model.assessment import Repair
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure
from marshal_core.repair.engines import Engine

STOPPED = "The search for repairs stopped unexpectedly."


class _Job(NamedTuple):
    ontology: Ontology
    procedure: Procedure
    timed: tuple[Fact, ...]
    engine: Engine | None


class Repairer:
    """One search at a time. Callbacks come on a thread of the repairer's, and never for a cancelled search.

    `on_done` gets "" if there were repairs, and else the reason why not. The process stays between searches.
    """

    def __init__(
        self,
        on_repair: Callable[[Repair], None],
        on_done: Callable[[str], None],
        engine: Engine | None = None,
    ) -> None:
        self._on_repair, self._on_done, self._engine = on_repair, on_done, engine
        self._worker: _Worker | None = None
        self._busy = False
        self._lock = threading.RLock()

    def start(self, ontology: Ontology, procedure: Procedure, timed: tuple[Fact, ...] = ()) -> None:
        """Cancels the search before it. `timed` is the world's."""
        self.cancel()
        with self._lock:
            self._worker = self._worker or _Worker(self._hear)
            self._busy = True
            self._worker.jobs.put(_Job(ontology.copy(), procedure, timed, self._engine))

    def cancel(self) -> None:
        self._stop(even_if_idle=False)

    def close(self) -> None:
        self._stop(even_if_idle=True)

    def _stop(self, even_if_idle: bool) -> None:
        with self._lock:
            worker = self._worker if self._busy or even_if_idle else None
            if worker:
                self._worker, self._busy = None, False
        if worker:
            worker.stop()

    def _hear(self, worker: _Worker, reply: Repair | str | None) -> None:
        with self._lock:
            if worker is not self._worker:
                return
            was_busy, self._busy = self._busy, isinstance(reply, Repair)
            if reply is None:
                self.close()
            if isinstance(reply, Repair):
                self._on_repair(reply)
            elif was_busy:
                self._on_done(STOPPED if reply is None else reply)


class _Worker:
    """A process that leads a group of its own, with the planners in it, and their scratch directory."""

    def __init__(self, hear: Callable[[_Worker, Repair | str | None], None]) -> None:
        self.jobs: SimpleQueue[_Job | None] = SimpleQueue()
        # The process makes it for each search, so that a death while starting or idle leaves nothing.
        self.scratch = str(Path(tempfile.gettempdir(), f"marshal-repair-{secrets.token_hex(8)}"))
        serve, tidy = partial(_serve, self.scratch), partial(_tidy, self.scratch)
        self.process, self._connection = spawn("repairer", 5, serve, tidy)
        self._threads = [
            threading.Thread(target=self._send_all, name="repairer sender", daemon=True),
            threading.Thread(target=self._receive_all, args=(hear,), name="repairer receiver", daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        if self.process.pid:
            _kill_group(self.process.pid)
        self.process.kill()  # It may not lead a group yet.
        self.process.join()
        self.jobs.put(None)
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join()
        self._connection.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _send_all(self) -> None:
        with contextlib.suppress(OSError):
            while job := self.jobs.get():
                self._connection.send(job)

    def _receive_all(self, hear: Callable[[_Worker, Repair | str | None], None]) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                hear(self, self._connection.recv())
        hear(self, None)


def _kill_group(leader: int) -> None:
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(leader)]
        subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _serve(scratch: str, connection: Connection) -> None:
    if sys.platform != "win32":
        os.setsid()
    tempfile.tempdir = scratch
    while True:
        connection.send(_search(connection.recv(), Path(scratch), connection.send))


def _search(job: _Job, scratch: Path, reply: Callable[[Repair], None]) -> str:
    """Returns what `on_done` is to be told."""
    from marshal_core.repair.repairs import repairs, why_none
    from marshal_core.simulation.world import World

    world, found = World(job.ontology, job.timed), False
    try:
        scratch.mkdir(mode=0o700)
        for repair in repairs(world, job.procedure, job.engine):
            found = True
            reply(repair)
    except Exception as error:
        return f"{STOPPED} ({type(error).__name__}: {error})"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return "" if found else why_none(world, job.procedure)


def _tidy(scratch: str) -> None:
    """The files go first, since this process dies with its group. A planner may be writing one meanwhile."""
    for _ in range(3):
        shutil.rmtree(scratch, ignore_errors=True)
    _kill_group(os.getpid())
