"""The phrases whose reading an author has confirmed, so that they link outright the next time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from marshal_core.model.edits import Edit, Table
from marshal_core.model.ontology import PROCEDURES_AT_ONCE
from marshal_core.model.procedures import Basis, Choice, Link, Procedure, StepKind
from marshal_core.text import english
from marshal_core.text.clauses import Clause, Mood
from marshal_core.text.frames import Frame
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.matching import means
from marshal_core.text.mentions import SUBJECT, Mention, Scope, Sort
from marshal_core.text.nouns import Names
from marshal_core.text.parsing import LONGEST_STEP, Parse, parse
from marshal_core.text.tokens import name_stems

_MOST_READ = 200  # of the confirmed steps that share a word, the commonest
_IDLE = english.DEFINITE | english.FILLERS | {"a", "an"}

# A clause's stems, with "#" for each thing that it names.
Phrase = tuple[str, ...]


class Precedent(NamedTuple):
    """How a phrase was read. Each of its things filled a slot, or was just those words for no argument.

    Where the words did not name what was acted on, `kinds` are its categories.
    """

    action: str
    things: tuple[int | Names, ...]
    kinds: tuple[str, ...] | None


class _Confirmed(NamedTuple):
    text: str
    links: tuple[Link, ...]
    unread: tuple[str, ...]
    parameters: tuple[Choice, ...]
    actor: str


class Precedents:
    """The ontology is read in place, so pass every later edit to `follow`. Steps are parsed when needed."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._steps: Counter[_Confirmed] = Counter()
        self._counted: dict[str, Procedure | None] = {}  # the procedures as `_steps` has them
        self._uncounted = dict.fromkeys(lexicon.ontology.procedures)
        self._by_word: dict[str, dict[Phrase, set[Precedent]]] = {}
        self._holders: dict[str, list[_Confirmed]] = {}  # by a word as it is typed
        self._typed: dict[str, set[str]] = {}  # those words, by their stems
        self._version = lexicon.version

    def follow(self, edits: Sequence[Edit]) -> None:
        self._uncounted |= dict.fromkeys(edit.key for edit in Table.PROCEDURES.edits_in(edits))

    @property
    def waiting(self) -> int:
        """How many procedures it has yet to take in."""
        return len(self._uncounted)

    def prepare(self, most: int | None = PROCEDURES_AT_ONCE) -> bool:
        """Take in a few more procedures, for idle time. False once there are none left."""
        for name in list(islice(self._uncounted, most)):
            changes = Counter(_confirmed(procedure := self._lexicon.ontology.procedures.get(name)))
            changes.subtract(_confirmed(self._counted.get(name)))
            self._counted[name] = procedure
            for step in filter(changes.get, changes):
                if step not in self._steps:
                    self._index(step)
                self._steps[step] += changes[step]
                if self._by_word:
                    for word in name_stems(step.text):
                        self._by_word.pop(word, None)
            del self._uncounted[name]
        return bool(self._uncounted)

    def of(self, said: Parse, clause: Clause) -> set[Precedent]:
        self.prepare(None)
        wanted = phrase(said, clause)
        word = next((word for word in wanted if word.isalpha()), "")
        if self._version != self._lexicon.version:
            self._version, self._by_word = self._lexicon.version, {}
        if word and word not in self._by_word:
            self._by_word[word] = self._read(word)
        return self._by_word[word].get(wanted, set()) if word else set()

    def has_actor(self, name: str) -> bool:
        """Whether a confirmed step is that person's."""
        self.prepare(None)
        return any(step.actor == name and n > 0 for step, n in self._steps.items())

    def _index(self, step: _Confirmed) -> None:
        for typed in step.text.split():
            if typed not in self._holders:
                self._holders[typed] = []
                for stem in name_stems(typed):
                    self._typed.setdefault(stem, set()).add(typed)
            self._holders[typed].append(step)

    def _read(self, word: str) -> dict[Phrase, set[Precedent]]:
        holders = dict.fromkeys(
            step for typed in sorted(self._typed.get(word, ())) for step in self._holders[typed]
        )
        sharing = [(-n, step.text, step) for step in holders if (n := self._steps[step]) > 0]
        found: dict[Phrase, set[Precedent]] = defaultdict(set)
        frames = self._lexicon.frames.actions
        for _, _, step in sorted(sharing, key=lambda each: each[:2])[:_MOST_READ]:
            scope = Scope(self._lexicon, step.parameters)
            said = parse(scope, step.text)
            orders = [
                c for c in said.clauses if c.mood is Mood.ORDER and said.passage(c.own) not in step.unread
            ]
            if len(orders) == len(step.links):
                for clause, link in zip(orders, step.links, strict=True):
                    frame = frames.get(link.target)
                    if frame and len(frame.slots) == len(link.arguments) and all(link.arguments):
                        found[phrase(said, clause)].update(_precedent(scope, clause, frame, link))
        return found


def things_of(clause: Clause) -> list[Mention]:
    """The mentions that a phrase leaves open."""
    return [m for m in clause.mentions if m.sort is Sort.NAMED and m.role != SUBJECT and not m.several]


def phrase(said: Parse, clause: Clause) -> Phrase:
    tokens, things = said.sentence.tokens, things_of(clause)
    doer = [index for m in clause.mentions if m.role == SUBJECT and m.names for index in m.tokens]
    hidden = {*doer, *(index for mention in things for index in mention.tokens[1:])}
    firsts, values = {mention.tokens[0] for mention in things}, said.measures.tokens
    return tuple(
        "#"
        if index in firsts
        else "0"
        if index in values and tokens[index].word.isdigit()
        else tokens[index].stem
        for index in clause.tokens
        if index in firsts
        or (index not in hidden and tokens[index].is_word and tokens[index].word not in _IDLE)
    )


def _precedent(scope: Scope, clause: Clause, frame: Frame, link: Link) -> Iterator[Precedent]:
    things: list[int | Names] = []
    for mention in things_of(clause):
        slots = [
            i for i, name in enumerate(link.arguments) if means(scope, mention, name) and i not in things
        ]
        things.append(frame.patient if frame.patient in slots else next(iter(slots), mention.names))
    if frame.patient is None or frame.patient in things:
        yield Precedent(link.target, tuple(things), None)
    elif not any(
        mention.several and mention.names and mention.sort is Sort.NAMED for mention in clause.mentions
    ):
        name = min(scope.options(link.arguments[frame.patient]), default="")
        yield Precedent(link.target, tuple(things), scope.ontology.instances.get(name, ()))


def _confirmed(procedure: Procedure | None) -> Iterator[_Confirmed]:
    steps = list(procedure.steps) if procedure else []
    for step in steps:  # `outline` would work out each place too, for every step of the library.
        steps += step.children
        if (
            step.basis is Basis.CONFIRMED
            and step.kind is StepKind.ACTION
            and 0 < len(step.text) <= LONGEST_STEP
        ):
            yield _Confirmed(
                step.text, step.links, step.unread, procedure.parameters if procedure else (), step.actor
            )
