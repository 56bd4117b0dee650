"""A background process and its tasks, as their owner sees them. tasks.py is the process's own side."""

from __future__ import annotations

import contextlib
import multiprocessing
import pickle
import secrets
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from itertools import count
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from marshal_core.assistant.tasks import NO_TASK, Service, TaskEnd, kill_group, live

# A task that takes longer than this to stop is killed.
GRACE_SECONDS = 3

# Has a function called soon, on the owner's thread. It is itself called on other threads.
Post = Callable[[Callable[[], None]], None]


def _ignore(_: object) -> None:
    pass


@dataclass
class _Task:
    """An open task, with those who hear of it. `repeated` if a second process has been given it."""

    number: int
    request: object
    on_result: Callable[[Any], None]
    on_end: Callable[[TaskEnd], None]
    stopping: bool = False
    repeated: bool = False


class Worker:
    """A service's process, started when it is first needed, with at most one open task for each topic.

    It belongs to one thread, on which all callbacks run. No method waits for the process's work.
    """

    def __init__(self, service: Service, post: Post) -> None:
        self._service, self._post = service, post
        self._tasks: dict[Hashable, _Task] = {}
        self._numbers = count(NO_TASK + 1)
        self._child: _Child | None = None
        self._grace: threading.Timer | None = None
        self._closed = False

    @property
    def process(self) -> BaseProcess | None:
        return self._child.process if self._child else None

    def start(
        self,
        request: object,
        on_result: Callable[[Any], None] = _ignore,
        on_end: Callable[[TaskEnd], None] = _ignore,
        topic: Hashable = None,
    ) -> None:
        """Begin a task, in place of the one on the same topic. `on_result` hears each partial result."""
        self.cancel(topic)
        task = self._tasks[topic] = _Task(next(self._numbers), request, on_result, on_end)
        self._send(task.number, request)
        if self._closed:  # No process will answer, and the caller must not wait for ever.
            self._post(partial(self._abandon, task))

    def is_running(self, topic: Hashable = None) -> bool:
        return topic in self._tasks

    def cancel(self, topic: Hashable = None) -> None:
        """End a task now. Nothing more is heard of it, not even what is already on its way."""
        if task := self._tasks.pop(topic, None):
            if self._service.disposable:
                self._kill()
            else:
                self._send(task.number, None)

    def stop(self, topic: Hashable = None) -> None:
        """Ask a task to finish early, so that it can save its work. Only its end is still heard."""
        if (task := self._tasks.get(topic)) and not task.stopping:
            task.stopping = True
            self._send(task.number, None)
            self._grace = threading.Timer(GRACE_SECONDS, self._post, [partial(self._overdue, topic, task)])
            self._grace.start()

    def close(self) -> None:
        """Kill the process, which holds nothing that its owner lacks."""
        self._closed = True
        self._tasks.clear()
        self._kill()

    def _send(self, number: int, request: object) -> None:
        """A request of None stops the task."""
        if not self._closed:
            self._child = self._child or _Child(self._service, self._post, self._hear, self._died)
            self._child.outbox.put((number, request))

    def _hear(self, number: int, reply: object) -> None:
        for topic, task in list(self._tasks.items()):
            if task.number == number and isinstance(reply, TaskEnd):
                self._tasks.pop(topic).on_end(reply)
            elif task.number == number and not task.stopping:
                task.on_result(reply)

    def _died(self) -> None:
        self._kill()
        for task in list(self._tasks.values()):
            self._abandon(task)

    def _abandon(self, task: _Task) -> None:
        trouble = "" if task.stopping else f"{self._service.work} stopped unexpectedly."
        self._hear(task.number, TaskEnd(trouble=trouble))

    def _overdue(self, topic: Hashable, task: _Task) -> None:
        if self._tasks.get(topic) is task:
            self._died()

    def _kill(self) -> None:
        if self._grace:
            self._grace.cancel()
            self._grace.join()
        if self._child:
            self._child.kill()
        self._child = self._grace = None


class _Child:
    """One process, with the two threads that write to its pipe and read from it."""

    def __init__(
        self, service: Service, post: Post, hear: Callable[[int, object], None], died: Callable[[], None]
    ) -> None:
        self.outbox: SimpleQueue[tuple[int, object] | None] = SimpleQueue()
        self._killed = False
        # Packing a large request would hold up an owner that is still busy, as a window is while it is built.
        self._owner_is_idle = threading.Event()
        post(self._owner_is_idle.set)
        self._scratch = None
        if service.runs_programs:
            self._scratch = Path(tempfile.gettempdir(), f"marshal-{service.name}-{secrets.token_hex(8)}")
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        arguments = service, theirs, self._scratch
        self.process = context.Process(target=live, args=arguments, name=service.name, daemon=True)
        self.process.start()
        theirs.close()
        self._threads = [
            threading.Thread(target=work, name=service.name, daemon=True)
            for work in (self._send_all, partial(self._receive_all, post, hear, died))
        ]
        for thread in self._threads:
            thread.start()

    def kill(self) -> None:
        self._killed = True
        self._owner_is_idle.set()
        if self._scratch and self.process.pid:
            kill_group(self.process.pid)
        self.process.kill()  # It may not lead a group yet.
        self.process.join()
        self.outbox.put(None)
        sender, receiver = self._threads
        receiver.join()
        while sys.platform == "win32" and sender.is_alive():
            self._connection.close()  # This ends a write that nobody will read.
            sender.join(0.05)
        sender.join()
        self._connection.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _send_all(self) -> None:
        self._owner_is_idle.wait(2)
        with contextlib.suppress(OSError):  # The other thread notices the death.
            for number, request in iter(self.outbox.get, None):
                self._connection.send((number, None if request is None else pickle.dumps(request)))

    def _receive_all(self, post: Post, hear: Callable[[int, object], None], died: Callable[[], None]) -> None:
        with contextlib.suppress(EOFError, OSError):
            # On Windows, a process that dies before it has taken its end of the pipe leaves that open.
            while self._connection in wait([self._connection, self.process.sentinel]):
                post(partial(self._unless_killed, hear, *self._connection.recv()))
        post(partial(self._unless_killed, died))

    def _unless_killed(self, callback: Callable[..., None], *arguments: object) -> None:
        if not self._killed:
            callback(*arguments)
