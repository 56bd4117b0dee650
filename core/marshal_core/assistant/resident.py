"""The worker for the analyser and the reader, whose processes follow the ontology's edits."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from marshal_core.assistant.messages import Apply, AskModels, Findings, Load, Question, Request, Trouble
from marshal_core.assistant.tasks import NO_TASK, Service, TaskEnd
from marshal_core.assistant.worker import Post, Worker
from marshal_core.model.advice import Settings
from marshal_core.model.edits import Edit
from marshal_core.model.ontology import Ontology

# A process that dies this many times without finishing any work would only go on dying.
MOST_RESTARTS = 3


class ResidentWorker(Worker):
    """A worker whose process keeps a copy of the ontology, and is started again if it dies.

    Pass each edit of the loaded ontology to `apply`, at once. `on_reply` hears whatever belongs to no task.
    """

    def __init__(self, service: Service, post: Post, on_reply: Callable[[object], None]) -> None:
        super().__init__(service, post)
        self.revision = 0
        self._on_reply = on_reply
        self._ontology = Ontology()
        self._in_force: dict[type, Request] = {}  # what a new process must be told again
        self._deaths = 0

    def load(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self.revision += 1
        self.send(Load(self.revision, ontology.copy()))

    def apply(self, edits: Sequence[Edit]) -> None:
        self.revision += 1
        self.send(Apply(self.revision, list(edits)))

    def send(self, request: Request) -> None:
        """Send a request whose replies go to `on_reply`. A question replaces the last of its type."""
        if isinstance(request, Settings | AskModels):
            self._in_force[type(request)] = request
        if isinstance(request, Question):
            self.start(request, self._on_reply, topic=type(request))
        else:
            self._send(NO_TASK, request)

    def _hear(self, number: int, reply: object) -> None:
        finished_task = isinstance(reply, TaskEnd) and number != NO_TASK and not reply.trouble
        if finished_task or (isinstance(reply, Findings) and reply.settled):
            self._deaths = 0
        if number != NO_TASK:
            super()._hear(number, reply)
        elif not isinstance(reply, TaskEnd):
            self._on_reply(reply)
        elif reply.trouble:
            self._on_reply(Trouble(reply.trouble))

    def _died(self) -> None:
        self._deaths += 1
        if self._deaths > MOST_RESTARTS:
            self._closed = True
            super()._died()
            self._on_reply(Trouble(f"{self._service.work} keeps stopping. You can still edit and save."))
            return
        self._kill()
        for request in (Load(self.revision, self._ontology.copy()), *self._in_force.values()):
            self._send(NO_TASK, request)
        for task in list(self._tasks.values()):
            if task.repeated:  # It may be what the process dies of.
                self._abandon(task)
            else:
                task.repeated = True
                self._send(task.number, task.request)
