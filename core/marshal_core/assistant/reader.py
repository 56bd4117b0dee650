"""The reader's process, which reads steps by their meaning. It loads the encoder, and never numba."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Iterator
from multiprocessing.connection import Connection
from time import monotonic

from marshal_core.assistant.messages import (
    Apply,
    AskAlternatives,
    AskReadings,
    AskRereading,
    Load,
    Readings,
    Reply,
    Request,
    Reread,
    Trouble,
)
from marshal_core.authoring.reading.linking import Linker
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.rereading import reread
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Place
from marshal_core.simulation.world import World
from marshal_core.text.encoder import Encoder
from marshal_core.text.meaning import Meanings

log = logging.getLogger(__name__)

# The window checks the procedure again after each reply, so the readings of a long paste go in batches.
_BATCH_SECONDS = 0.4


class Reader:
    """Takes requests in order, so that each is answered from the ontology as it was when it was asked."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._waiting: deque[Request] = deque()
        self._ontology, self._by_meaning = Ontology(), False
        self._linker, self._world = Linker(self._ontology), World(self._ontology)

    def serve(self) -> None:
        while True:
            while not self._waiting and not self._connection.poll() and self._linker.prepare():
                pass
            request = self._waiting.popleft() if self._waiting else self._connection.recv()
            for reply in self._replies(request):
                self._connection.send(reply)

    def _replies(self, request: Request) -> Iterator[Reply]:
        try:
            match request:
                case Load(_, ontology):
                    encoder = Encoder.installed()
                    self._ontology, self._world, self._by_meaning = ontology, World(ontology), bool(encoder)
                    self._linker = Linker(ontology, Meanings(encoder) if encoder else None)
                case Apply(_, edits):
                    self._ontology.apply(edits)
                    self._world.follow(edits)
                    self._linker.follow(edits)
                case AskReadings() if not self._is_ended(request):
                    yield from self._readings(request)
                case AskRereading(name):
                    yield Reread(name, reread(self._linker, self._world, name))
        except Exception as error:
            log.error("The reader failed", exc_info=error)
            yield Trouble(f"Reading the steps failed: {error}")
            if isinstance(request, AskReadings):
                yield Readings(request.ticket, {}, settled=True)
            elif isinstance(request, AskRereading):
                yield Reread(request.procedure, None)

    def _readings(self, question: AskReadings) -> Iterator[Readings]:
        procedure = self._ontology.procedures[question.procedure]
        batch: dict[Place, Reading] = {}
        began = monotonic()
        for place, reading in self._linker.read(procedure, self._world, question.places):
            if self._is_ended(question):
                return
            # Without the encoder, nothing is known that is better than what was assumed.
            if self._by_meaning or procedure.step(place).basis is not Basis.ASSUMED:
                batch[place] = reading
            if monotonic() - began > _BATCH_SECONDS:
                yield Readings(question.ticket, batch, settled=False)
                batch, began = {}, monotonic()
        yield Readings(question.ticket, batch, settled=True)

    def _is_ended(self, question: AskReadings) -> bool:
        while self._connection.poll():
            self._waiting.append(self._connection.recv())
        return any(_ends(later, question) for later in self._waiting)


def _ends(later: Request, question: AskReadings) -> bool:
    if not isinstance(later, AskReadings) or type(later) is not type(question):
        return False
    return isinstance(question, AskAlternatives) or later.procedure == question.procedure
