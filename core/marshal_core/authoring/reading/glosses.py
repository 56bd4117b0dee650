"""How like a clause each action is in meaning, and how like a strange noun each known one is."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice, takewhile
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from marshal_core.model.names import Kind, Ref
from marshal_core.text import english
from marshal_core.text.clauses import Clause
from marshal_core.text.frames import Frame
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.meaning import Meanings, Vector
from marshal_core.text.mentions import ASIDE, NEW, OLD, Sort
from marshal_core.text.nouns import Names, spellings
from marshal_core.text.parsing import Parse
from marshal_core.text.stemming import base_form
from marshal_core.text.tokens import name_stems, name_words

_PREPARED_AT_ONCE = 10
_MOST_NOUNS = 600
_MOST_NAMED = 200  # instances of one category whose own nouns are compared
_FAINTEST, _ENDS_ALIKE = 0.3, 0.8
_AS_GOOD = 0.06  # a noun this much less like than the best is a candidate too


class Likeness(NamedTuple):
    """Cosines between a clause and an action's best gloss."""

    deed: float
    topic: float
    plain: float  # the deed's, without the clause's reasons
    bare: float  # the deed's, without its strange words either
    result: float  # the topic's, with the closest of the things that the action needs or changes


class Glosses:
    """The actions and the nouns of an ontology as vectors. It holds until the lexicon's version changes."""

    def __init__(self, lexicon: Lexicon, meanings: Meanings) -> None:
        self._lexicon, self._ontology, self._meanings = lexicon, lexicon.ontology, meanings
        self.version, self._actions = lexicon.version, lexicon.frames.modelled
        self.alike = lru_cache(maxsize=4096)(self._alike)
        self._nearest = lru_cache(maxsize=4096)(self._find_nearest)
        self.takers = lru_cache(maxsize=4096)(self._takers)
        self.fit = lru_cache(maxsize=4096)(self._fit)

    def prepare(self) -> bool:
        """Encode a few more of the ontology's words. False once there are none left."""
        with self._meanings.one_thread():
            return bool([self._meanings.of(words) for words in islice(self._unprepared, _PREPARED_AT_ONCE)])

    @cached_property
    def _unprepared(self) -> Iterator[str]:
        for name, frame in self._actions.items():
            yield from (*self._glosses(frame), *self._about(name))
        yield from self._members

    def likenesses(self, said: Parse, clause: Clause) -> dict[str, Likeness]:
        """By action."""
        if not self._actions:
            return {}
        # The first verb says what is done in "go there to fetch it", and the last in "turn it to shut it".
        reason = next((min(m.tokens) - 1 for m in clause.mentions if m.role == ASIDE), None)
        plain = tuple(takewhile(lambda index: index != reason, clause.order)) or clause.order
        strange = {i for m in clause.mentions if m.sort in (Sort.UNKNOWN, Sort.HINTED) for i in m.tokens}
        verb = said.sentence.word(clause.verb[0]) if clause.verb else "do"
        strange = set() if base_form(verb, self._meanings.is_word) in english.LIGHT_VERBS else strange
        whole, main, bare = (
            self._meanings.of(plain_words(said, clause._replace(order=order), self._meanings.is_word, hidden))
            for order, hidden in ((clause.order, ()), (plain, ()), (plain, strange))
        )
        deeds, topics, results = self._vectors
        cosines = (
            _best(deeds, whole.deed, main.deed),
            _best(topics, whole.topic, main.topic),
            _best(deeds, main.deed),
            _best(deeds, bare.deed),
            _best(results, whole.topic, main.topic),
        )
        return dict(zip(self._actions, map(Likeness, *cosines), strict=True))

    def _takers(self, names: Names) -> tuple[str, ...]:
        """The actions that have a place for one of some things."""
        within = self._lexicon.nouns.within
        return tuple(
            name
            for name, frame in self._actions.items()
            if any(within(names, slot.categories) for slot in frame.slots if not slot.agent)
        )

    def rarity(self, names: Names) -> float:
        """How much naming one of some things tells of the action, in nats."""
        return math.log(len(self._actions) / max(len(self.takers(names)), 1))

    def _alike(self, noun: str, categories: tuple[str, ...], but: Names) -> tuple[float, Names]:
        """The instances under the categories that a strange noun most likely means, and how likely."""
        members = self._members
        best, found = 0.0, set[str]()
        for score, word in self._nearest(noun):
            if score < best - _AS_GOOD:
                break
            if fitting := self._lexicon.nouns.within(members[word] - but, categories):
                best = max(best, score)
                found |= fitting
        return best, frozenset(found)

    def _find_nearest(self, noun: str) -> list[tuple[float, str]]:
        words, vectors = self._members, self._nouns
        scores = (vectors @ self._meanings.of(noun).topic).tolist() if words else []
        last = noun.split()[-1].removesuffix("s")
        # "Meter" is a multimeter, whatever the encoder makes of the longer word.
        ending = (
            len(last) > 3 and word.endswith(last) and not word.endswith(f" {last}") and word != last
            for word in words
        )
        ranked = (
            (max(score, _ENDS_ALIKE * ends), word)
            for score, word, ends in zip(scores, words, ending, strict=True)
        )
        # To the encoder, "tape" is much like "tap".
        apart = (each for each in ranked if each[0] > _FAINTEST and OSA.distance(each[1], last) != 1)
        return sorted(apart, reverse=True)

    def _fit(self, noun: str, frame: Frame) -> float:
        """How well a noun goes with what an action says of itself, as "bolts" does with unbolt."""
        meaning, (deeds, _, results) = self._meanings.of(noun), self._vectors
        row = list(self._actions).index(frame.ref.name)
        return max(_best(results, meaning.topic)[row], _best(deeds, meaning.deed)[row])

    def _about(self, action: str) -> list[str]:
        """Its name, and those of the predicates that it changes."""
        frame = self._lexicon.frames.actions[action]
        return [" ".join(name_words(name)) for name in (action, *sorted(frame.adds | frame.deletes))]

    @cached_property
    def _vectors(self) -> list[tuple[Vector, list[int]]]:
        """For each part of a likeness, the actions' vectors one after another, and where each one's begin."""
        of = self._meanings.of
        glosses = [[of(gloss) for gloss in self._glosses(frame)] for frame in self._actions.values()]
        parts = (
            [[meaning.deed for meaning in own] for own in glosses],
            [[meaning.topic for meaning in own] for own in glosses],
            [[of(words).topic for words in self._about(name)] for name in self._actions],
        )
        return [(np.array([*chain(*part)]), [0, *accumulate(map(len, part[:-1]))]) for part in parts]

    @cached_property
    def _members(self) -> dict[str, Names]:
        """What the things that actions take are called, without their numbers."""
        ontology, members = self._ontology, defaultdict[str, set[str]](set)
        frames = self._lexicon.frames.actions.values()
        taken = {
            c
            for frame in frames
            for slot in frame.slots
            for own in slot.categories
            for c in ontology.subs(own)
        }
        for category in sorted(taken):
            for spelling in spellings(ontology, Ref(Kind.CATEGORY, category)):
                members[_noun(spelling)] |= self._lexicon.nouns.within(None, (category,))
        for category in sorted(taken):
            for name in islice(sorted(ontology.members(category)), _MOST_NAMED):
                for spelling in spellings(ontology, Ref(Kind.INSTANCE, name)):
                    members[_noun(spelling)].add(name)
                    members["".join(_noun(spelling).split()[-1:])].add(name)
        words = [word for word in members if word and members[word]][:_MOST_NOUNS]
        return {word: frozenset(members[word]) for word in words}

    @cached_property
    def _nouns(self) -> Vector:
        return np.array([self._meanings.of(word).topic for word in self._members])

    def _glosses(self, frame: Frame) -> list[str]:
        """Each spelling, with the thing that it acts on where it names none: "power off the breaker"."""
        found = []
        for spelling in spellings(self._ontology, frame.ref):
            words = name_words(spelling)
            slot = None if frame.patient is None else frame.slots[frame.patient]
            nouns = [word for word in name_stems(spelling)[1:] if word not in english.FUNCTION_WORDS]
            if slot and not nouns:
                noun = _noun(slot.categories[0] if slot.categories else slot.name)
                lead = (
                    "to "
                    if slot.role == "to" and any(s.role == "from" for s in frame.slots) and len(words) == 1
                    else ""
                )
                words.append(f"{lead}the {noun or 'item'}")
            found.append(" ".join(words))
        return found


def _best(glosses: tuple[Vector, list[int]], *vectors: Vector) -> list[float]:
    """For each action, the highest cosine between one of its glosses and one of the vectors."""
    rows, starts = glosses
    cosines: list[float] = np.maximum.reduceat(np.max([rows @ v for v in vectors], axis=0), starts).tolist()
    return cosines


def plain_words(
    said: Parse, clause: Clause, is_word: Callable[[str], bool], hidden: Collection[int] = ()
) -> str:
    """A clause as an order in lower case, with plain nouns for the things that it names.

    A noun that says nothing stands for the `hidden` tokens.
    """
    sentence, dropped = said.sentence, set(said.measures.sizes)
    for mention in (mention for mention in clause.mentions if mention.sort is Sort.NAMED):
        nouns = [index for index in mention.tokens if not english.is_serial(sentence.word(index))]
        kind = (i for i in nouns if i in sentence.category_names or sentence.tokens[i].stem in NEW | OLD)
        dropped.update(set(mention.tokens).difference(nouns[-1:], kind))
    text = ""
    for index in clause.order:
        token = sentence.tokens[index]
        word = base_form(token.word, is_word) if index in clause.verb[-1:] else token.word
        if index in hidden:
            text += "" if text.endswith(" unit") else " unit"
        elif word == "'s":
            text += word
        elif token.is_word and index not in dropped and word not in english.FILLERS - {"again"}:
            text += f"{'-' if token.hyphenated else ' '}{'using' if word == 'use' else word}"
    return text.strip(" -")


def _noun(name: str) -> str:
    return " ".join(word for word in name_words(name) if not english.is_serial(word))
