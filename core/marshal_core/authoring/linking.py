"""From a step's words to its kind, action and arguments. docs/step-text.md describes how."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import structs

from marshal_core.authoring.completing import completions
from marshal_core.authoring.inferring import Setting
from marshal_core.authoring.lessons import Example, examples, lessons
from marshal_core.authoring.lexicon import Lexicon
from marshal_core.authoring.mentions import Scope
from marshal_core.authoring.readings import Completion, Reading
from marshal_core.authoring.steps import StepReader
from marshal_core.authoring.tagging import Tagger
from marshal_core.model.edits import Edit, Table
from marshal_core.model.ontology import Ontology
from marshal_core.model.outlining import replaced
from marshal_core.model.procedures import REMARKS, Place, Procedure, Step, StepKind, outline
from marshal_core.simulation.world import World

# Longer text is prose, and is left as it is.
LONGEST_STEP = 600
# Learning starts again once this share of the linked steps, and this many, have changed.
_STALE_SHARE, _STALE_STEPS = 0.1, 10
_SAID = ("actor", "tools", "seconds", "quantity")
_OF_ITS_KIND = ("target", "arguments", "condition", "times")


class Linker:
    """The ontology is read in place, so pass every later edit to `follow`."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.lexicon = Lexicon(ontology)
        self._tagger = Tagger()
        self._examples: Counter[Example] = Counter()
        for procedure in ontology.procedures.values():
            self._examples.update(examples(procedure))
        self._relearn()

    def follow(self, edits: Sequence[Edit]) -> None:
        self.lexicon.follow(edits)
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
        return [sentence.extent(index, index) for index in self._tagger.action_words(sentence)]

    def link(self, text: str, procedure: Procedure, place: Place, world: World | None = None) -> Reading:
        """The step at the place, which may be one past the last, as it is with this text.

        Its children and pictures stay, as does whatever was set by hand and the text is silent about.
        """
        self.prepare()
        setting = Setting(Scope(self.lexicon, procedure.parameters), procedure, place, world)
        old = _existing(procedure, place)
        manual = self._set_by_hand(old, setting, text)
        if len(text) > LONGEST_STEP or not text.strip():
            return Reading(structs.replace(manual, text=text))
        reading = StepReader(text, setting, self._tagger, manual).read()
        if manual.kind in REMARKS and reading.step.kind not in REMARKS:
            return Reading(structs.replace(manual, text=text), reading.spans)
        return reading._replace(step=_merged(reading.step, manual, old))

    def link_all(self, procedure: Procedure, world: World | None = None) -> Procedure:
        """With every free-text step linked, each in the world that those before it leave."""
        for place, step in list(outline(procedure.steps)):
            if step.kind is StepKind.TEXT and step.text:
                procedure = replaced(procedure, place, self.link(step.text, procedure, place, world).step)
        return procedure

    def complete(
        self, text: str, cursor: int, procedure: Procedure, place: Place, world: World | None = None
    ) -> list[Completion]:
        """What could come at the cursor, the best first."""
        setting = Setting(Scope(self.lexicon, procedure.parameters), procedure, place, world)
        manual = Step(actor=_existing(procedure, place).actor)

        def read(words: str) -> Reading:
            return StepReader(words, setting, self._tagger, manual).read()

        return completions(text[:cursor], setting, read) if cursor <= LONGEST_STEP else []

    def _relearn(self) -> None:
        self._examples, self._news = +self._examples, 0
        self._learning: Iterator[None] = self._tagger.learn(lessons(self.lexicon, list(self._examples)))

    def _set_by_hand(self, old: Step, setting: Setting, text: str) -> Step:
        """The step without what its words and its place account for."""
        bare = Step(pictures=old.pictures, children=old.children)
        if structs.replace(old, text="") == bare or len(old.text) > LONGEST_STEP:
            return old
        if not old.text:  # It was worded from its links, and now the words decide.
            return old if old.kind is not StepKind.ACTION or not text.strip() else _unlinked(old)
        said = StepReader(old.text, setting, self._tagger, bare).read().step
        if (said.kind, said.target) == (old.kind, old.target):
            chosen = tuple(a if a != b else "" for a, b in zip(old.arguments, said.arguments, strict=False))
            same = {
                f: getattr(bare, f) for f in ("condition", "times") if getattr(said, f) == getattr(old, f)
            }
            old = structs.replace(old, kind=StepKind.TEXT, arguments=chosen, **same)
        if text != old.text and old.kind in (StepKind.ACTION, StepKind.CALL):
            old = _unlinked(old)
        return structs.replace(
            old, **{f: getattr(bare, f) for f in _SAID if getattr(said, f) == getattr(old, f)}
        )


def _unlinked(step: Step) -> Step:
    """Its target and arguments then count only if the words name the same action."""
    return structs.replace(step, kind=StepKind.TEXT)


def _merged(said: Step, manual: Step, old: Step) -> Step:
    kept = {field: getattr(manual, field) for field in _SAID if not getattr(said, field)}
    if said.kind is StepKind.TEXT and manual.kind is not StepKind.TEXT:
        kept |= {field: getattr(manual, field) for field in ("kind", *_OF_ITS_KIND)}
    elif said.kind is old.kind:
        kept |= {
            field: getattr(manual, field) for field in ("condition", "times") if not getattr(said, field)
        }
    step = structs.replace(said, pictures=old.pictures, children=old.children, **kept)
    same = (step.kind, step.target) == (old.kind, old.target)
    return structs.replace(step, waivers=old.waivers) if same else step


def _existing(procedure: Procedure, place: Place) -> Step:
    siblings = procedure.step(place[:-1]).children if place[:-1] else procedure.steps
    return siblings[place[-1]] if place and place[-1] < len(siblings) else Step()
