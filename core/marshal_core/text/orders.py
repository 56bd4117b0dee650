"""What a step orders to be done and to what, from its tags, and whether it orders that outright."""

from __future__ import annotations

import re
from bisect import bisect
from functools import lru_cache
from typing import NamedTuple

from marshal_core.text import english
from marshal_core.text.stemming import stem
from marshal_core.text.tagging.tags import Phrase, Purport, Role, Tags, Verb
from marshal_core.text.terms import AMOUNT, MEASURE, Noun, noun_of

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bapprox)[.!?](?=\s+[^a-z\d]|[A-Z][a-z]|\s*$)|\n")
_CONDITION = re.compile(
    r"(?i)\b(?:if|unless|whether|otherwise|optional(?:ly)?|alternatively|instead|in case"
    r"|(?:as|when|where) (?:needed|necessary|required|desired)|^\W*should)\b|\?"
)
_MODAL = re.compile(r"(?i)\b(?:may|might|can|could|would)\b(?! now\b)")
_NOT = r"(?:\b(?:not|never|cannot|dont|avoid|without|no need)\b|n['’]t\b)"
# A sentence that opens with a ban may list several verbs. Elsewhere a comma ends the ban.
_BAN = re.compile(
    rf"(?i)(?:^\W*(?:do ?n[o'’]?t|never)\b(?:(?!\b(?:but|then)\b)[^;])*|{_NOT}(?:(?!\bbut\b)[^,;:)])*)$"
)
_OR = re.compile(r"(?i)\bor\s+(?:\w+ly\s+|the\s+|an?\s+)?$")
_MEASURES_BEFORE = re.compile(rf"(?<![\w.,])(?:{MEASURE.pattern})\s+$")
_ARTICLE_BEFORE = re.compile(rf"(?i)\b(?:an?|the|each|new|clean|{'|'.join(english.NUMERALS)})\s+$")
_PARTICLES = english.PARTICLES | {"apart", "aside", "open", "shut", "closed", "free", "loose", "together"}
# These only lead to another verb, or speak to the reader.
_IDLE = frozenset(
    english.stems("be see refer note remember try need want begin continue proceed ensure consider recommend")
)
_IDLE_PHRASE = re.compile(r"(?i)(?:make|take)\s+(?:sure|certain|care|note)\b")
# These stand for work that is described elsewhere.
_REPEATING = frozenset(english.stems("repeat do follow go"))
_NEAR = 40  # characters before a phrase that may still belong to it


class Named(NamedTuple):
    """A phrase of an order. It has no `noun` if it is a pronoun, or names no thing."""

    role: Role
    start: int
    end: int
    noun: Noun | None
    is_pronoun: bool = False
    is_measured: bool = False  # out, as in "5 ml of buffer"
    preposition: str = ""


class Order(NamedTuple):
    """One verb that is an order. It is not `outright` under a condition or a ban, or as one of a choice."""

    verb: Verb
    lemma: str  # with its particle, if that is one
    named: tuple[Named, ...]
    outright: bool

    @property
    def things(self) -> list[Named]:
        return [each for each in self.named if each.role is Role.THING]

    @property
    def extent(self) -> tuple[int, int]:
        parts = [(self.verb.start, self.verb.end), *((each.start, each.end) for each in self.verb.phrases)]
        return min(start for start, _ in parts), max(end for _, end in parts)


def orders_in(text: str, tags: Tags) -> tuple[Order, ...]:
    """The orders of a text, in its order. A purpose, a manner or a prohibition is none."""
    return _orders(text, tags.verbs)


@lru_cache(maxsize=1 << 14)  # Mining, linking and the search for slips each ask for them.
def _orders(text: str, tagged: tuple[Verb, ...]) -> tuple[Order, ...]:
    verbs = [verb for verb in tagged if _is_an_order(text, verb)]
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)] if verbs else []
    orders = []
    for verb in verbs:
        number = bisect(ends, verb.start)
        start, end = ends[number - 1], ends[number]
        sentence, before = text[start:end], text[start : verb.start]
        fellows = [other for other in verbs if start <= other.start < end]
        choices = [other.start for other in fellows] + [thing.start for thing in verb.things[1:]]
        is_hedged = _CONDITION.search(sentence) or _MODAL.search(before) or _BAN.search(before)
        is_choice = any(_OR.search(text, max(at - _NEAR, 0), at) for at in choices)
        is_choice = is_choice or any(re.search(r"(?i)\bor\b", thing.words) for thing in verb.things)
        phrases = (p for p in verb.phrases if p.role is not Role.VALUE and p.preposition != "by")
        named = tuple(_named(text, phrase) for phrase in phrases)
        is_vague = stem(verb.lemma.partition(" ")[0]) in _REPEATING
        orders.append(Order(verb, _lemma(verb), named, not (is_hedged or is_choice or is_vague)))
    return tuple(orders)


def _is_an_order(text: str, verb: Verb) -> bool:
    is_idle = stem(verb.lemma.partition(" ")[0]) in _IDLE or _IDLE_PHRASE.match(text, verb.start)
    return verb.purport is Purport.ORDER and not is_idle and verb.words[:1].isalpha()


def _lemma(verb: Verb) -> str:
    """In "incubate on ice", what follows the verb leads to a place."""
    bare, particle = verb.lemma.removesuffix(verb.particle).strip(), re.sub("wards?$", "", verb.particle)
    leads = any(phrase.preposition == particle for phrase in verb.phrases)
    is_particle = particle in _PARTICLES and not (leads and particle in ("on", "in", "over"))
    return f"{bare} {particle}" if is_particle else bare


def _named(text: str, phrase: Phrase) -> Named:
    """A size or a strength before the noun is part of its name, and an amount is not."""
    start = phrase.start
    while found := _MEASURES_BEFORE.search(text, max(start - _NEAR, 0), start):
        start = found.start()
    is_measured = text[:start].endswith(" of ") and bool(AMOUNT.search(text, max(start - 16, 0), start))
    if amount := AMOUNT.match(text, start):
        is_size = phrase.role is Role.PLACE or _ARTICLE_BEFORE.search(text, max(start - _NEAR, 0), start)
        if is_measured := not is_size or text.startswith(" of ", amount.end()):
            start = amount.end()
    words = text[start : phrase.end].strip()
    is_pronoun = words.lower() in ("it", "them", "this", "these", "both")
    noun = None if is_pronoun else noun_of(words)
    return Named(phrase.role, start, phrase.end, noun, is_pronoun, is_measured, phrase.preposition)
