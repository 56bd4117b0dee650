"""The work of the reader's process, which reads steps by their meaning. It never loads numba."""

from __future__ import annotations

from time import monotonic

from marshal_core.assistant.messages import Apply, AskReadings, AskRereading, Load, Readings
from marshal_core.assistant.tasks import TaskState
from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.reading.plain_actions import is_linkable
from marshal_core.authoring.reading.rereading import reread
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis
from marshal_core.simulation.world import World
from marshal_core.text.encoder import Encoder
from marshal_core.text.meaning import Meanings
from marshal_core.text.tagging.tagger import Tagger

# The window checks the procedure again after each reply, so the readings of a long paste go in batches.
_BATCH_SECONDS = 0.4


class ReaderService:
    """The answerer of questions about steps, each from the ontology as it was when it was asked."""

    def __init__(self) -> None:
        self._ontology = Ontology()
        self.linker, self._world = Linker(self._ontology), World(self._ontology)

    def handle(self, task: TaskState) -> object:
        """Do one task, and return its last result."""
        match task.request:
            case Load(_, ontology):
                encoder = Encoder.installed()
                self._ontology, self._world = ontology, World(ontology)
                self.linker = Linker(ontology, Meanings(encoder) if encoder else None, tagger=Tagger(encoder))
            case Apply(_, edits):
                self._ontology.apply(edits)
                self._world.follow(edits)
                self.linker.follow(edits)
            case AskReadings():
                return self._read(task)
            case AskRereading(name):
                return reread(self.linker, self._world, name)
        return None

    def _read(self, task: TaskState) -> Readings:
        procedure = task.request.draft or self._ontology.procedures[task.request.procedure]
        batch: Readings = {}
        began = monotonic()
        for place, reading in self.linker.read(procedure, self._world, task.request.places):
            if task.cancelled:
                break
            # Without the encoder, nothing is known that is better than what was assumed.
            step = procedure.step(place)
            if self.linker.meanings or step.basis is not Basis.ASSUMED or is_linkable(self._ontology, step):
                batch[place] = reading
            if monotonic() - began > _BATCH_SECONDS:
                task.send(batch)
                batch, began = {}, monotonic()
        return batch
