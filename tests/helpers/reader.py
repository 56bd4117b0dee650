"""A reader in the test's own process, which links exact wording, and reads by meaning as the test says."""

from functools import cached_property

from msgspec import structs

from marshal_core.assistant.messages import AskReadings, AskRereading
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.assistant.tasks import TaskEnd
from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.rereading import Rereading, RereadStep
from marshal_core.authoring.reading.updates import is_open
from marshal_core.model.procedures import Basis, Link, Step, StepKind, numbers, outline
from marshal_core.simulation.world import World
from tests.helpers.workers import ScriptedWorker


def assumed(*links, unread=()):
    """As in assumed("stop feed_pump", "close inlet_valve feed_pump")."""
    links = tuple(Link(target, tuple(arguments)) for target, *arguments in map(str.split, links))
    return Step(StepKind.ACTION, links=links, basis=Basis.ASSUMED, unread=unread)


class ScriptedReader(ScriptedWorker, ResidentWorker):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.meanings = {}  # from words to their readings, the best first
        self.held = None  # a list, while answers are held back

    def load(self, ontology):
        self.ontology = ontology

    def apply(self, edits):
        for follower in vars(self).get("exact", ()):
            follower.follow(edits)

    @cached_property
    def exact(self):
        return Linker(self.ontology), World(self.ontology)

    def answer(self, number, request):
        procedure = self.ontology.procedures[request.procedure]
        if isinstance(request, AskReadings):
            procedure = request.draft or procedure
            reply = {at: self.read(procedure, at) for at in request.places}
        else:
            assert isinstance(request, AskRereading)
            steps = tuple(
                RereadStep(place, numbers(procedure.steps)[place], step, self.read(procedure, place).step)
                for place, step in outline(procedure.steps)
                if is_open(step) and step.text in self.meanings
            )
            reply = Rereading(request.procedure, procedure, steps, procedure.approval is not None)
        self.reply(TaskEnd(reply), number) if self.held is None else self.held.append((reply, number))

    def read(self, procedure, place):
        (linker, world), text = self.exact, procedure.step(place).text
        exact = linker.link(text, procedure, place, world)
        if text not in self.meanings:
            return exact
        best, *others = (structs.replace(step, text=text) for step in self.meanings[text])
        return Reading(best, unknown=() if best.links else exact.unknown, alternatives=tuple(others))

    def release(self):
        held, self.held = self.held, None
        for reply, number in held:
            self.reply(TaskEnd(reply), number)
