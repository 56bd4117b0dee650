"""The analyser's and the reader's processes, as the window sees them.

Importing this loads none of the reasoning.
"""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import NamedTuple

from marshal_core.assistant.messages import (
    Apply,
    AskModels,
    Findings,
    Load,
    Question,
    Readings,
    Reply,
    Request,
    Trouble,
)
from marshal_core.assistant.processes import spawn
from marshal_core.model.advice import Settings
from marshal_core.model.edits import Edit
from marshal_core.model.ontology import Ontology

# A process that dies this many times without finishing any work would only go on dying.
MOST_RESTARTS = 3


class Service(NamedTuple):
    """What a resident process does. `work` names that in a message."""

    name: str
    work: str
    niceness: int
    serve: Callable[[Connection], None]


def _analyse(connection: Connection) -> None:
    sys.setswitchinterval(0.001)
    from marshal_core.assistant.analyser import Analyser
    from marshal_core.assistant.retrieval_service import RetrievalService

    sending = threading.Lock()

    def reply(message: Reply) -> None:
        with sending, contextlib.suppress(OSError):
            connection.send(message)

    analyser, retrieval_service = Analyser(reply), RetrievalService(reply)
    while True:
        requests = [connection.recv()]
        while connection.poll():
            requests.append(connection.recv())
        analyser.handle(retrieval_service.handle(requests))


def _read(connection: Connection) -> None:
    from marshal_core.assistant.reader import Reader

    Reader(connection).serve()


ANALYSER = Service("analyser", "The background analysis", 5, _analyse)
READER = Service("reader", "The reading of steps", 1, _read)


class _Died:
    pass


class Assistant:
    """A resident process with its own copy of the ontology, which is started again if it dies.

    No method waits for the process. `on_reply` is called on a thread of the assistant's.
    """

    def __init__(self, on_reply: Callable[[Reply], None], service: Service = ANALYSER) -> None:
        self.revision = 0
        self._on_reply, self._service = on_reply, service
        self._outbox: SimpleQueue[Request | _Died | None] = SimpleQueue()
        self._closing = False
        self._deaths = 0
        self._start()
        self._sender = threading.Thread(target=self._send_all, name="assistant sender", daemon=True)
        self._sender.start()

    def load(self, ontology: Ontology) -> None:
        self.revision += 1
        self.send(Load(self.revision, ontology.copy()))

    def apply(self, edits: Sequence[Edit]) -> None:
        self.revision += 1
        self.send(Apply(self.revision, list(edits)))

    def send(self, request: Request) -> None:
        self._outbox.put(request)

    def close(self) -> None:
        """The process holds nothing that is not here too, so it is simply killed."""
        if not self._closing:
            self._closing = True
            self.process.kill()
            self._outbox.put(None)
            self._sender.join()
            self._stop()

    def _start(self) -> None:
        name, _, niceness, serve = self._service
        self.process, self._connection = spawn(name, niceness, serve)
        self._receiver = threading.Thread(target=self._receive_all, name="assistant receiver", daemon=True)
        self._receiver.start()

    def _stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._receiver.join()
        self._connection.close()

    def _send_all(self) -> None:
        # What a new process would need to take over.
        state, settings = Load(0, Ontology()), Settings()
        models: list[Request] = []
        questions: dict[type, Request] = {}
        while (request := self._outbox.get()) is not None:
            requests: list[Request] = [] if isinstance(request, _Died) else [request]
            match request:
                case Load():
                    state = request
                case Apply():
                    state.ontology.apply(request.edits)
                    state = Load(request.revision, state.ontology)
                case Settings():
                    settings = request
                case AskModels():
                    models = [request]
                case _ if isinstance(request, Question):
                    questions[type(request)] = request
                case _Died() if not self._closing:
                    self._stop()
                    self._start()
                    # A question is put again only once, since it may be what the process died of.
                    requests, questions = [settings, state, *models, *questions.values()], {}
            with contextlib.suppress(OSError):  # The receiver notices the death.
                for message in requests:
                    self._connection.send(message)

    def _receive_all(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while not self._closing:
                reply = self._connection.recv()
                if isinstance(reply, Findings | Readings) and reply.settled:
                    self._deaths = 0
                self._on_reply(reply)
        self._deaths += 1
        if self._deaths <= MOST_RESTARTS:
            self._outbox.put(_Died())
        elif not self._closing:
            self._on_reply(Trouble(f"{self._service.work} keeps stopping. You can still edit and save."))
