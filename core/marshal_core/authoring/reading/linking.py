"""From a step's words to its kind, action and arguments. docs/step-text.md describes how."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import structs

from marshal_core.authoring.reading.completing import completions
from marshal_core.authoring.reading.inferring import Setting
from marshal_core.authoring.reading.lessons import Example, examples, lessons
from marshal_core.authoring.reading.readings import Completion, Reading
from marshal_core.authoring.reading.recalling import Recall
from marshal_core.authoring.reading.retyping import retyped
from marshal_core.authoring.reading.steps import read_step
from marshal_core.authoring.reading.tagging import Tagger
from marshal_core.model.edits import Edit, Table
from marshal_core.model.ontology import Ontology
from marshal_core.model.outlining import replaced
from marshal_core.model.procedures import Place, Procedure, Step, StepKind, outline
from marshal_core.simulation.places import siblings
from marshal_core.simulation.world import World
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.mentions import Scope

# Longer text is prose, and is left as it is.
LONGEST_STEP = 600
# Learning starts again once this share of the linked steps, and this many, have changed.
_STALE_SHARE, _STALE_STEPS = 0.1, 10
_TESTING = frozenset({StepKind.IF, StepKind.REPEAT, StepKind.WAIT})


class Linker:
    """The ontology is read in place, so pass every later edit to `follow`."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.lexicon = Lexicon(ontology)
        self._tagger, self._recall = Tagger(), Recall(ontology)
        self._examples: Counter[Example] = Counter()
        for procedure in ontology.procedures.values():
            self._examples.update(examples(procedure))
        self._relearn()

    def follow(self, edits: Sequence[Edit]) -> None:
        self.lexicon.follow(edits)
        self._recall.follow(edits)
        for table, _, before, after in edits:
            if table is Table.PROCEDURES:
                old, new = examples(before), examples(after)
                self._examples.subtract(old)
                self._examples.update(new)
                self._news += (new - old).total() or (old - new).total()
        if self._news >= max(_STALE_STEPS, _STALE_SHARE * len(self._examples)):
            self._relearn()

    def prepare(self) -> bool:
        """A few milliseconds of indexing or learning, for idle time. False once there is none left."""
        return self.lexicon.prepare() or next(self._learning, False) is None

    def action_words(self, text: str) -> list[tuple[int, int]]:
        """Where the words are that say to do something, be they known actions or not."""
        sentence = self.lexicon.sentence(text)
        phrases = map(sentence.verb_phrase, self._tagger.action_words(sentence))
        return list(dict.fromkeys(sentence.extent(*phrase) for phrase in phrases))

    def link(self, text: str, procedure: Procedure, place: Place, world: World | None = None) -> Reading:
        """What the words say of the step at the place, which may be one past the last.

        Of the step that is there, its children and pictures stay, and an actor that was set by hand.
        """
        self.prepare()
        setting, frame = self._setting(procedure, place, world)
        if len(text) > LONGEST_STEP:
            return Reading(structs.replace(frame, text=text))
        reading = read_step(text, setting, self._tagger, frame)
        step = structs.replace(reading.step, pictures=frame.pictures, children=frame.children)
        return reading._replace(step=step)

    def link_all(self, procedure: Procedure, world: World | None = None) -> Procedure:
        """With every free-text step linked, each in the world that those before it leave."""
        for place, step in list(outline(procedure.steps)):
            if step.kind is StepKind.TEXT and step.text:
                read = self.link(step.text, procedure, place, world).step
                procedure = replaced(procedure, place, retyped(step, Step(text=step.text), read))
            elif step.kind in _TESTING and step.text and step.condition is None:
                # A diagram gives the kind, and leaves the condition in words.
                read = self.link(step.text, procedure, place, world).step
                if read.kind is step.kind and read.condition:
                    tested = structs.replace(step, condition=read.condition, times=step.times or read.times)
                    procedure = replaced(procedure, place, tested)
        return procedure

    def complete(
        self, text: str, cursor: int, procedure: Procedure, place: Place, world: World | None = None
    ) -> list[Completion]:
        """What could come at the cursor, the best first."""
        setting, frame = self._setting(procedure, place, world)
        read = partial(read_step, setting=setting, tagger=self._tagger, frame=frame)
        return completions(text[:cursor], setting, read) if cursor <= LONGEST_STEP else []

    def _relearn(self) -> None:
        self._examples, self._news = +self._examples, 0
        self._learning: Iterator[None] = self._tagger.learn(lessons(self.lexicon, list(self._examples)))

    def _setting(self, procedure: Procedure, place: Place, world: World | None) -> tuple[Setting, Step]:
        """With what stays of the step that is there."""
        scope = Scope(self.lexicon, procedure.parameters)
        steps = siblings(procedure, place)
        old = steps[place[-1]] if place[-1] < len(steps) else Step()
        frame = Step(pictures=old.pictures, children=old.children)
        if old.actor:
            said = read_step(
                old.text[:LONGEST_STEP],
                Setting(scope, procedure, place, None, self._recall),
                self._tagger,
                frame,
            )
            frame = frame if said.step.actor == old.actor else structs.replace(frame, actor=old.actor)
        return Setting(scope, procedure, place, world, self._recall), frame
