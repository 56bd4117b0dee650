"""How like a clause each action is in meaning, and how like a strange noun each known one is."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from marshal_core.model.formulas import Atom, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.text import english
from marshal_core.text.clauses import Clause
from marshal_core.text.frames import Frame
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.meaning import Meanings, Vector
from marshal_core.text.mentions import NEW, OLD, SUBJECT, Sort
from marshal_core.text.nouns import Names, spellings
from marshal_core.text.parsing import Parse
from marshal_core.text.tokens import name_stems, name_words

_MOST_NOUNS = 600
_MOST_NAMED = 200  # instances of one category whose own nouns are compared
_AS_GOOD = 0.06  # a noun this much less like than the best is a candidate too


class Likeness(NamedTuple):
    """Cosines between a clause and an action's best gloss."""

    deed: float
    topic: float


class Glosses:
    """The actions and the nouns of an ontology as vectors. It holds until the lexicon's version changes."""

    def __init__(self, lexicon: Lexicon, meanings: Meanings) -> None:
        self._lexicon, self._ontology, self._meanings = lexicon, lexicon.ontology, meanings
        self.version = lexicon.version
        self.alike = lru_cache(maxsize=4096)(self._alike)
        self.part = lru_cache(maxsize=4096)(self._part)

    def prepare(self) -> None:
        _ = self._actions, self._nouns

    def likenesses(self, said: Parse, clause: Clause) -> dict[str, Likeness]:
        """By action."""
        names, deeds, topics = self._actions
        if not names:
            return {}
        meaning, found = self._meanings.of(plain_words(said, clause)), dict[str, Likeness]()
        for name, deed, topic in zip(
            names, (deeds @ meaning.deed).tolist(), (topics @ meaning.topic).tolist(), strict=True
        ):
            found[name] = max(found.get(name, Likeness(-1, -1)), Likeness(deed, topic))
        return found

    def _alike(self, noun: str, categories: tuple[str, ...]) -> tuple[float, Names]:
        """The instances under the categories that a strange noun most likely means, and how likely."""
        words, vectors, members = self._nouns
        scores = (vectors @ self._meanings.of(noun).topic).tolist() if words else []
        last = noun.split()[-1].removesuffix("s")
        best, found = 0.0, set[str]()
        # "Meter" is a multimeter, whatever the encoder makes of the longer word.
        ranked = (
            (max(s, 0.8 * (len(last) > 3 and w.endswith(last))), w)
            for s, w in zip(scores, words, strict=True)
        )
        for score, word in sorted(ranked, reverse=True):
            if score < max(best - _AS_GOOD, 0.2):
                break
            if fitting := self._lexicon.nouns.within(members[word], categories):
                best = max(best, score)
                found |= fitting
        return best, frozenset(found)

    def _part(self, noun: str, action: str) -> float:
        """How well a noun goes with what an action says of itself, as "bolts" does with unbolt."""
        definition = self._ontology.actions[action]
        predicates = {part.predicate for part in walk(definition.effect) if isinstance(part, Atom)}
        about = [" ".join(name_words(name)) for name in (action, *sorted(predicates))]
        topic = self._meanings.of(noun).topic
        return max(float(self._meanings.of(words).topic @ topic) for words in about)

    @cached_property
    def _actions(self) -> tuple[list[str], Vector, Vector]:
        glosses = [
            (name, gloss) for name, f in self._lexicon.frames.actions.items() for gloss in self._glosses(f)
        ]
        found = [self._meanings.of(gloss) for _, gloss in glosses]
        return (
            [name for name, _ in glosses],
            np.array([m.deed for m in found]),
            np.array([m.topic for m in found]),
        )

    @cached_property
    def _nouns(self) -> tuple[list[str], Vector, dict[str, Names]]:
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
                    members["".join(_noun(spelling).split()[-1:])].add(name)
        words = [word for word in members if word and members[word]][:_MOST_NOUNS]
        vectors = np.array([self._meanings.of(word).topic for word in words])
        return words, vectors, {word: frozenset(members[word]) for word in words}

    def _glosses(self, frame: Frame) -> list[str]:
        """Each spelling, with the thing that it acts on where it names none: "power off the breaker"."""
        found = []
        for spelling in spellings(self._ontology, frame.ref):
            words = name_words(spelling)
            slot = None if frame.patient is None else frame.slots[frame.patient]
            nouns = [word for word in name_stems(spelling)[1:] if word not in english.FUNCTION_WORDS]
            if slot and not nouns:
                noun = _noun(slot.categories[0] if slot.categories else slot.name)
                lead = "to " * (
                    slot.role == "to" and any(s.role == "from" for s in frame.slots) and len(words) == 1
                )
                words.append(f"{lead}the {noun or 'item'}")
            found.append(" ".join(words))
        return found


def plain_words(said: Parse, clause: Clause) -> str:
    """A clause in lower case, without its doer and its values, and with plain nouns for the things named."""
    sentence = said.sentence
    dropped = set(said.measures.sizes)
    for mention in clause.mentions:
        nouns = [index for index in mention.tokens if not english.is_serial(sentence.word(index))]
        if mention.role == SUBJECT and mention.tokens[0] < min(clause.verb, default=0):
            dropped.update(range(clause.verb[0]))
        elif mention.sort is Sort.NAMED:
            kept = [
                i
                for i in nouns
                if i == nouns[-1] or i in sentence.category_names or sentence.tokens[i].stem in NEW | OLD
            ]
            dropped.update(set(mention.tokens).difference(kept))
    text = ""
    for index in clause.tokens:
        token = sentence.tokens[index]
        if index not in dropped and (token.is_word or token.word == "'s"):
            text += f"{'-' if token.hyphenated and text else '' if token.word == chr(39) + 's' else ' '}{token.word}"
    return text.strip()


def _noun(name: str) -> str:
    return " ".join(word for word in name_words(name) if not english.is_serial(word))
