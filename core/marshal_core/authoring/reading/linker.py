"""From a procedure's words to its kinds of step, actions and arguments.

docs/methods/reading.md describes how.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property, lru_cache, partial
from heapq import nlargest
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from marshal_core.authoring.reading.completions import completions
from marshal_core.authoring.reading.context import Context, Contexts
from marshal_core.authoring.reading.glosses import Glosses
from marshal_core.authoring.reading.paths import FOLLOWED, MOST_FOLLOWED
from marshal_core.authoring.reading.plain_actions import PlainLinker, is_linkable
from marshal_core.authoring.reading.precedents import Precedents
from marshal_core.authoring.reading.readings import Completion, Reading
from marshal_core.authoring.reading.steps import Candidate, StepReader
from marshal_core.authoring.reading.updates import is_open, with_readings
from marshal_core.authoring.reading.weights import WORTH
from marshal_core.model.edits import Edit
from marshal_core.model.formulas import is_plain
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Choice, Place, Procedure, Step, outline
from marshal_core.simulation.places import siblings
from marshal_core.simulation.world import World
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.materials import with_materials_linked
from marshal_core.text.mentions import SUBJECT, Scope
from marshal_core.text.parsing import LONGEST_STEP, Parse, parse
from marshal_core.text.tagging.tagger import Tagger
from marshal_core.text.tagging.tags import Tags

if TYPE_CHECKING:
    from marshal_core.text.meaning import Meanings

_MOST_PARSED = 1024
_FAR_BEHIND = 500  # procedures, which take a tenth of a second
_MOST_PENDING = 8  # steps that a choice between readings may wait for


class _Story(NamedTuple):
    """One way to read the steps that are not settled yet, and the context that it leaves."""

    score: float
    readings: tuple[tuple[Place, Reading], ...]
    context: Context


class Linker:
    """Without `meanings` it links only exact and confirmed wording. A `tagger` reads plain actions.

    The ontology is read in place, so pass every later edit to `follow`.
    """

    def __init__(
        self,
        ontology: Ontology,
        meanings: Meanings | None = None,
        lexicon: Lexicon | None = None,
        tagger: Tagger | None = None,
    ) -> None:
        self.ontology, self.meanings = ontology, meanings
        self.lexicon = lexicon or Lexicon(ontology)
        self._precedents, self._contexts = Precedents(self.lexicon), Contexts()
        self.tagger = tagger or (Tagger.installed() if meanings else None)
        self._plain, self._tags = PlainLinker(self.lexicon), lru_cache(_MOST_PARSED)(self._tag)
        self._glosses: Glosses | None = None
        self._parsed = lru_cache(_MOST_PARSED)(self._parse)
        self._last_world: World | None = None

    def follow(self, edits: Sequence[Edit]) -> None:
        self.lexicon.follow(edits)
        self._precedents.follow(edits)
        if "_own_world" in vars(self):
            self._own_world.follow(edits)
        self._contexts.follow(self.ontology, edits)

    @property
    def is_far_behind(self) -> bool:
        """Whether so much of the library waits for `prepare` that linking a step now would take long."""
        return self._precedents.waiting > _FAR_BEHIND

    def prepare(self) -> bool:
        """A little indexing, for idle time. False once there is none left."""
        glosses = None if (indexing := self.lexicon.prepare()) else self._current_glosses()
        if indexing or self._precedents.prepare() or self._current_plain().prepare():
            return True
        return (glosses is not None and glosses.prepare()) or self.ontology.prepare()

    def link(self, text: str, procedure: Procedure, place: Place, world: World | None = None) -> Reading:
        """What the words say of the step at the place, which may be one past the last.

        Of the step that is there, its children and pictures stay, and an actor that was set by hand.
        """
        context = self._context(procedure, place, world)
        return self._readings(text, procedure, place, context)[0].reading

    def read(
        self, procedure: Procedure, world: World | None = None, places: Collection[Place] | None = None
    ) -> Iterator[tuple[Place, Reading]]:
        """The readings of some steps, in order. By default, of those that are free text or assumed.

        They are chosen together, since a later step often settles an earlier one.
        """
        steps = list(outline(procedure.steps))
        wanted = {place for place, step in steps if is_open(step)} if places is None else set(places)
        if not wanted:
            return
        first, last = min(wanted), max(wanted)
        stories = [_Story(0, (), self._context(procedure, first, world))]
        for place, step in (item for item in steps if item[0] >= first):
            if place > last and len(stories) == 1:
                break
            stories = self._grown(stories, procedure, place, step, place in wanted)
            while stories[0].readings:
                oldest = stories[0].readings[0]
                agreeing = [story for story in stories if story.readings[0] is oldest]
                if len(agreeing) < len(stories) and len(stories[0].readings) < _MOST_PENDING:
                    break
                yield oldest
                stories = [story._replace(readings=story.readings[1:]) for story in agreeing]
        yield from stories[0].readings

    def link_all(self, procedure: Procedure, world: World | None = None) -> Procedure:
        """With its free-text and assumed steps read. Exact and confirmed ones stay as they are."""
        steps = dict(outline(procedure.steps))
        # Without meanings, nothing better can be said of a step that was read with them.
        places = [
            p for p, s in steps.items() if is_open(s) and (self.meanings or s.basis is not Basis.ASSUMED)
        ]
        read = with_readings(procedure, dict(self.read(procedure, world, places)))
        return with_materials_linked(self.lexicon, read)

    def complete(
        self, text: str, cursor: int, procedure: Procedure, place: Place, world: World | None = None
    ) -> list[Completion]:
        """What could come at the cursor, the best first."""
        if cursor > LONGEST_STEP:
            return []
        context = self._context(procedure, place, world)
        read = partial(self._readings, procedure=procedure, place=place, context=context)
        return completions(text[:cursor], context, procedure, place, lambda words: read(words)[0].reading)

    def _grown(
        self, stories: Sequence[_Story], procedure: Procedure, place: Place, step: Step, is_wanted: bool
    ) -> list[_Story]:
        if not is_wanted:
            passed = [(story, story.context.after(step, place)) for story in stories]
            moved = [
                _Story(
                    story.score + WORTH["unmet"].which * (after.unmet > story.context.unmet),
                    story.readings,
                    after,
                )
                for story, after in passed
            ]
            best = max(story.score for story in moved)
            return sorted((s for s in moved if s.score >= best - FOLLOWED), key=lambda story: -story.score)
        ways = [
            (story.score + candidate.score, story, candidate)
            for story in stories
            for candidate in self._readings(step.text, procedure, place, story.context)
        ]
        kept, grown = nlargest(MOST_FOLLOWED, ways, key=lambda way: way[0]), []
        for score, story, (_, reading) in (way for way in kept if way[0] >= kept[0][0] - FOLLOWED):
            after = story.context.after(reading.step, place)
            grown.append(_Story(score, (*story.readings, (place, reading)), after))
        return grown

    def _readings(self, text: str, procedure: Procedure, place: Place, context: Context) -> list[Candidate]:
        scope, steps = context.discourse.scope, siblings(procedure, place)
        old = steps[place[-1]] if place[-1] < len(steps) else Step()
        kept = Step(text=text, pictures=old.pictures, children=old.children)
        if old.actor and not _names(scope, old):
            kept = structs.replace(kept, actor=old.actor)
        if len(text) > LONGEST_STEP:
            return [Candidate(0, self._plainly(Reading(kept)))]
        said = self._parsed(text, procedure.parameters, self.lexicon.version)
        reader = StepReader(said, procedure, place, kept, context, self._precedents)
        with self.meanings.one_thread() if self.meanings else nullcontext():
            candidates = reader.readings(self._current_glosses())
        return [each._replace(reading=self._plainly(each.reading)) for each in candidates]

    def _plainly(self, reading: Reading) -> Reading:
        """What is left as free text may still be plain actions."""
        plain = self._current_plain()
        if not is_linkable(self.ontology, reading.step) or not (plain.has_actions or reading.unknown):
            return reading
        return plain.improved(reading, self._tags(reading.step.text))

    def _current_plain(self) -> PlainLinker:
        if self._plain.version != self.lexicon.version:
            self._plain = PlainLinker(self.lexicon)
        return self._plain

    def _tag(self, text: str) -> Tags | None:
        return self.tagger.tag([text])[text] if self.tagger else None

    def _parse(self, text: str, parameters: tuple[Choice, ...], version: int) -> Parse:
        """The version of the lexicon is there to tell cached results apart."""
        return parse(Scope(self.lexicon, parameters), text, self.meanings.is_word if self.meanings else None)

    def _context(self, procedure: Procedure, place: Place, world: World | None) -> Context:
        self._last_world = world or self._last_world or self._own_world
        return self._contexts.at(
            Scope(self.lexicon, procedure.parameters), self._last_world, procedure, place
        )

    def _current_glosses(self) -> Glosses | None:
        if not (self.meanings and self.lexicon.frames.modelled):
            return None
        if self._glosses is None or self._glosses.version != self.lexicon.version:
            self._glosses = Glosses(self.lexicon, self.meanings)
        return self._glosses

    @cached_property
    def _own_world(self) -> World:
        return World(self.ontology)


def import_linker(ontology: Ontology, meanings: Meanings | None) -> Linker:
    """A linker for many steps whose readings nobody sees. With nothing to mean, no step is encoded."""
    tagger = Tagger.installed() if any(map(is_plain, ontology.actions.values())) else None
    return Linker(ontology, meanings if ontology.actions or ontology.predicates else None, tagger=tagger)


def _names(scope: Scope, step: Step) -> bool:
    """Whether the step's words say who its actor is, so that it was not set by hand."""
    said = parse(scope, step.text[:LONGEST_STEP])
    subjects = [m for clause in said.clauses for m in clause.mentions if m.role == SUBJECT]
    named = any(step.actor in m.names or step.actor == said.passage(m.tokens) for m in subjects)
    return named or said.actor.name == step.actor
