"""What a step's words say by themselves: who does it, its kind, its values and its clauses."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import REMARKS, Link, StepKind
from marshal_core.text import english
from marshal_core.text.clauses import Clause, clauses
from marshal_core.text.measures import Amounts, measures
from marshal_core.text.mentions import Scope
from marshal_core.text.openers import Opener, opener, prefix
from marshal_core.text.sentences import Sentence
from marshal_core.text.tokens import Span, name_stems, name_words

# Longer text is prose, and is not read.
LONGEST_STEP = 600
# An ontology may have an action that begins with the same word.
ALSO_VERBS = frozenset({StepKind.VERIFY, StepKind.RECORD, StepKind.WAIT, StepKind.CALL})
_LONGEST_NAME = 40
_LISTS = frozenset(english.stems("purpose tools materials goal example tip hint optional"))
_LEAD_INS = frozenset(english.stems("step important"))
# Before a colon, these name a stage or a topic, and nobody who does it.
_TOPIC = re.compile(
    r".*(?:[ts]ion|sis|\w{3}ing)|(?:day|week|part|phase|stage) \w+"
    r"|safety|hazards?|critical|ppe|equipment|reagents?|storage|time|temperature|results?|waste",
    re.IGNORECASE,
)


class Actor(NamedTuple):
    """Whom a step begins with. `rest` is where its text goes on."""

    name: str = ""
    rest: int = 0
    spans: tuple[Span, ...] = ()


class Parse(NamedTuple):
    """`text` has blanks in place of an actor's prefix, so that every word keeps its place."""

    text: str
    actor: Actor
    opener: Opener | None
    sentence: Sentence
    measures: Amounts
    clauses: tuple[Clause, ...]
    listed: Link | None = None  # if the text is a line of a plan, such as "drive truck1 depot0 depot1"

    def extent(self, tokens: Iterable[int]) -> tuple[int, int]:
        """Where the words among some tokens begin and end."""
        every = sorted(tokens)
        words = [index for index in every if self.sentence.tokens[index].is_word] or every
        return self.sentence.extent(words[0], words[-1])

    def passage(self, tokens: Iterable[int]) -> str:
        return self.text[slice(*self.extent(tokens))]

    def passages(self, tokens: Collection[int]) -> list[str]:
        """Each run of the tokens."""
        firsts, lasts = ([i for i in sorted({*tokens}) if i + way not in tokens] for way in (-1, 1))
        return [self.passage(run) for run in zip(firsts, lasts, strict=True)]


def parse(scope: Scope, text: str, is_word: Callable[[str], bool] | None = None) -> Parse:
    """Given a dictionary, slips and short forms are taken for the words that they are close to."""
    actor = _prefixed(text, scope)
    body = " " * actor.rest + text[actor.rest :] if actor else text
    sentence, opening = scope.lexicon.sentence(body, is_word), opener(body)
    measured = measures(body, sentence, scope.nouns)
    if actor is None or (opening and opening.kind in REMARKS):
        return Parse(body, actor or Actor(), opening, sentence, measured, ())
    if opening is None and (found := _after_subject(body, sentence, scope)):
        actor, opening = found
    cut = clauses(scope, sentence, measured.tokens | measured.sizes)
    return Parse(body, actor, opening, sentence, measured, tuple(cut), _listed(scope, body))


def _listed(scope: Scope, text: str) -> Link | None:
    verb, *names = text.strip(" ().").split() or [""]
    for frame in (each for word in name_stems(verb) for each in scope.lexicon.frames.by_verb.get(word, ())):
        if frame.ref.name.lower() == verb.lower() and 1 < len(names) == len(frame.slots):
            found = [
                [n for n in scope.nouns.called(name_words(name)) if n.lower() == name.lower()]
                for name in names
            ]
            return Link(frame.ref.name, tuple(each[0] for each in found)) if all(found) else None
    return None


def _prefixed(text: str, scope: Scope) -> Actor | None:
    """As in "EV1: ...". None after a heading such as "Tools:", since a list follows and no order."""
    if (found := prefix(text)) is None or opener(text):
        return _addressed(text, scope)
    start, end, rest = found
    sentence = scope.lexicon.sentence(text[start:end])
    tokens = sentence.tokens
    if not tokens or (0 in sentence.verbs and (0, len(tokens)) not in sentence.name_spans):
        return Actor()
    if tokens[0].stem in _LISTS | _LEAD_INS and not sentence.name_spans:
        return Actor(rest=rest) if tokens[0].stem in _LEAD_INS else None
    names = scope.named(sentence, [i for i, token in enumerate(tokens) if token.word != "the"])
    if len(people := [name for name in sorted(names)[:8] if scope.may_act(name)]) == 1:
        return Actor(people[0], rest, (Span(start, end, Ref(Kind.INSTANCE, people[0])),))
    plain = len(tokens) == len(sentence.content) < 4 and text[end:rest].strip()[0] in ":]"
    words = [token for token in tokens if not english.is_serial(token.word)]
    # Nobody is called "Deleted" or "N/A".
    known = not words or any(
        scope.nouns.knows(token.stem) or (token.word.endswith("ed") and len(token.word) > 5)
        for token in words
    )
    # "Buffer A: 5 mL" gives nobody an order.
    if (
        plain
        and not known
        and text[rest : rest + 1].isalpha()
        and not _TOPIC.fullmatch(text[start:end].strip())
    ):
        return Actor(text[start:end].strip(), rest)
    return Actor()


def _addressed(text: str, scope: Scope) -> Actor:
    """As in "Sally, stow the wrench"."""
    name, comma, _ = text[:_LONGEST_NAME].partition(",")
    names = scope.nouns.called(name_words(name)) if comma else ()
    if len(names) != 1 or not scope.may_act(names[0]):
        return Actor()
    return Actor(names[0], len(name) + 1, (Span(0, len(name), Ref(Kind.INSTANCE, names[0])),))


def _after_subject(text: str, sentence: Sentence, scope: Scope) -> tuple[Actor, Opener] | None:
    """As in "EV1 verifies that..."."""
    first = 1 if sentence.word(0) == "the" else 0
    last = next((end - 1 for start, end in sentence.name_spans if start == first), None)
    if last is None or len(names := scope.named(sentence, range(first, last + 1))) != 1:
        return None
    opening, name = opener(text, sentence.tokens[last].end), min(names)
    # In "Oxygen check valve is...", the word is part of a name.
    if opening is None or opening.kind not in ALSO_VERBS or last + 1 in sentence.category_names:
        return None
    span = Span(*sentence.extent(first, last), Ref(Kind.INSTANCE, name))
    return (Actor(name, 0, (span,)), opening) if scope.may_act(name) else None
