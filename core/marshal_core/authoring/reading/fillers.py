"""Which of a clause's mentions fills which of an action's slots, with the evidence for each way."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from marshal_core.authoring.reading.glosses import Glosses
from marshal_core.authoring.reading.weights import Evidence, which
from marshal_core.text import english
from marshal_core.text.clauses import Clause
from marshal_core.text.discourse import Discourse
from marshal_core.text.frames import Frame
from marshal_core.text.matching import suits
from marshal_core.text.mentions import ASIDE, SUBJECT, Mention, Sort
from marshal_core.text.nouns import FEW, NOTHING, Names
from marshal_core.text.parsing import Parse
from marshal_core.text.tokens import name_stems

_MOST_CASTS, _BEAM = 4, 6
_BEHIND = 4.0  # in log-odds, the furthest behind the best that a cast is kept
_MOST_MENTIONS = 12
_BY_NUMBER = 0.7  # the likeness of a number alone to the things that have it
_NAMED_PART = 0.6  # how well "voltage" must go with an action to be a word of it, and no thing
_POINTED_AT = 0.4  # the greatest distance of what a pronoun may mean


class Filler(NamedTuple):
    """A mention in a slot, and the names that it may take there."""

    mention: Mention
    names: Names


Cast = dict[int, Filler]  # by slot


class Caster:
    """Given glosses, a noun that the ontology lacks may stand for a known one that is like it in meaning."""

    def __init__(self, said: Parse, clause: Clause, discourse: Discourse, glosses: Glosses | None) -> None:
        self.said, self.discourse, self.scope, self.glosses = said, discourse, discourse.scope, glosses
        self.mentions = clause.mentions[:_MOST_MENTIONS]

    def casts(self, frame: Frame) -> list[tuple[Cast, Evidence]]:
        """The best few."""
        own = {word for spelling in frame.spellings for word in spelling}
        beam: list[tuple[float, Cast, Evidence]] = [(0, {}, {})]
        for mention in self.mentions:
            is_the_actions = own.issuperset(self.stems(mention))
            if is_the_actions and mention.sort is not Sort.NAMED:
                continue  # as "power" is in "the power cable"
            left_out = {} if is_the_actions else self._left_out(frame, mention)
            grown = [
                (total + which(left_out), cast, _sum(evidence, left_out)) for total, cast, evidence in beam
            ]
            for index, names, more in self._fillings(frame, mention):
                for total, cast, evidence in (each for each in beam if index not in each[1]):
                    added = {**more, "out of order": _is_out_of_order(frame, cast, index, mention)}
                    filled = {**cast, index: Filler(mention, names)}
                    grown.append((total + which(added), filled, _sum(evidence, added)))
            beam = nlargest(_BEAM, grown, key=itemgetter(0))
        beam = [each for each in beam if not self._passes_over(frame, each[1])]
        return [
            (cast, evidence) for total, cast, evidence in beam[:_MOST_CASTS] if total > beam[0][0] - _BEHIND
        ]

    def _passes_over(self, frame: Frame, cast: Cast) -> bool:
        """Whether the words name the very thing for a slot, which is left for the world to fill otherwise."""
        placed = [filler.mention for filler in cast.values()]
        named = (m for m in self._things if m not in placed and len(m.names) == 1 and m.role != "of")
        return any(
            at not in cast
            and slot.categories
            and suits(frame, at, mention)
            and self.scope.fitting(mention.names, slot.categories)
            for mention in named
            for at, slot in enumerate(frame.slots)
        )

    def stems(self, mention: Mention) -> list[str]:
        return [self.said.sentence.tokens[index].stem for index in mention.tokens]

    def is_a_thing(self, mention: Mention) -> bool:
        """Whether it names something that actions deal with, as "voltage" or "the seal" may not."""
        return mention in self._things

    def qualified(self, mention: Mention) -> Mention | None:
        """The noun that it stands before, as "port" does in "the port genset"."""
        following = (other for other in self.mentions if other.tokens[0] == mention.tokens[-1] + 1)
        return next(following, None) if mention.role == "of" else None

    def _fillings(self, frame: Frame, mention: Mention) -> Iterator[tuple[int, Names, Evidence]]:
        qualifies = self.qualified(mention) is not None
        for index, slot in enumerate(frame.slots):
            if slot.agent and not suits(frame, index, mention) and (mention.role or not mention.names):
                continue
            if mention.role == SUBJECT and not slot.agent and self._is_a_doer(frame, mention):
                continue
            if mention.sort is Sort.PRONOUN:
                if names := self.scope.fitting(self._pointed_at(mention), slot.categories):
                    yield index, names, {"pronoun": 1, **_placing(frame, index, mention)}
                continue
            if names := self.scope.fitting(mention.names, slot.categories):
                sort = "named" if mention.sort is Sort.NAMED else "qualifier" if qualifies else "hinted"
                rarity = self.glosses.rarity(mention.names) if self.glosses and sort == "named" else 0
                yield index, names, {sort: 1, "rare thing": rarity, **_placing(frame, index, mention)}
            if not (slot.agent or qualifies) and (
                guess := self._guess(frame, mention, slot.categories, names)
            ):
                yield index, guess[0], {**guess[1], **_placing(frame, index, mention)}

    def _is_a_doer(self, frame: Frame, mention: Mention) -> bool:
        return any(slot.agent and self.scope.fitting(mention.names, slot.categories) for slot in frame.slots)

    def _guess(
        self, frame: Frame, mention: Mention, categories: tuple[str, ...], named: Names
    ) -> tuple[Names, Evidence] | None:
        """By the meaning of its nouns. A plain noun may be some name's, and yet "the lid" mean a cover."""
        is_named = mention.sort is Sort.NAMED
        is_at_hand = len(named) > FEW or any(self.discourse.distance(name) < 1 for name in named)
        if (
            not self.glosses
            or mention.role in (ASIDE, "for")
            or (is_named and (is_at_hand or mention.tokens[1:]))
        ):
            return None
        tokens = [self.said.sentence.tokens[index] for index in self._phrase(mention)]
        own = {word for spelling in frame.spellings for word in spelling[1:]} - {tokens[-1].stem}
        nouns = " ".join(t.word for t in tokens if not english.is_serial(t.word) and t.stem not in own)
        likeness, names = _BY_NUMBER, self.scope.nouns.within(None, categories)  # as in "number 2"
        if nouns:
            likeness, names = self.glosses.alike(nouns, categories, mention.names if is_named else NOTHING)
        elif len(names) > FEW or not categories:
            return None
        # Numbers and letters are never guessed.
        serials = {token.stem for token in tokens if english.is_serial(token.word)}
        names = frozenset(name for name in names - named if serials.issubset(name_stems(name)))
        evidence = {"guessed": 1, "guess's likeness": likeness, "guessed though named": is_named}
        return (names, evidence) if names else None

    def _phrase(self, mention: Mention) -> tuple[int, ...]:
        """Its tokens, after those of the words that qualify it: "hard drive"."""
        before = (other for other in self.mentions if self.qualified(other) is mention)
        return (*next(map(self._phrase, before), ()), *mention.tokens)

    def _left_out(self, frame: Frame, mention: Mention) -> Evidence:
        if mention.role == ASIDE or (mention.role == SUBJECT and not self.is_a_thing(mention)):
            return {}
        if mention.sort is Sort.MISSING:
            return {"no such thing": 1}
        if mention.sort is Sort.UNKNOWN and mention.role == "for":
            return {}  # It says why, or what to look for.
        if mention.sort is Sort.PRONOUN or self.is_a_thing(mention):
            return {"thing left out" if mention.role else "object left out": 1}
        if self.qualified(mention):
            return {"strange adjective": 1}
        named = {index for other in self._things for index in other.tokens}
        words = " ".join(self.said.sentence.word(i) for i in self._phrase(mention) if i not in named)
        fit = self.glosses.fit(words, frame) if self.glosses else 0
        if not mention.role and mention.sort is Sort.NAMED and fit < _NAMED_PART:
            return {"object left out": 1}
        if not mention.role:
            return {"strange object": 1, "strange object's fit": fit}
        return {"strange tool" if mention.role == "with" else "strange words": 1, "strange words' fit": fit}

    def _pointed_at(self, mention: Mention) -> Names:
        if mention.role == SUBJECT and mention.determiner not in ("it", "this", "that"):
            return frozenset(self.discourse.doers[:1])
        return self._at_hand

    @cached_property
    def _at_hand(self) -> Names:
        near = (name for name in self.discourse.spoken if self.discourse.distance(name) <= _POINTED_AT)
        return frozenset({*near, *self.discourse.focus}).difference(self.discourse.doers)

    @cached_property
    def _things(self) -> list[Mention]:
        changed = self.scope.lexicon.frames.changed
        return [m for m in self.mentions if m.sort is Sort.NAMED and self.scope.fitting(m.names, changed)]


def _placing(frame: Frame, index: int, mention: Mention) -> Evidence:
    """How well a mention's place in the sentence suits a slot."""
    role, slot = mention.role, frame.slots[index]
    if index == frame.patient and slot.preposition == "to" and role in ("to", "for"):
        return {"right role": 1}  # "Go to the lab", "Head for the lab"
    if not suits(frame, index, mention):
        if index == frame.patient and role in ("in", "from", "to", "of", "for"):
            return {"patient after a preposition": 1 + (not frame.has_noun)}
        return {"near" if role in ("near", ASIDE) else "wrong role" if role else "object in another slot": 1}
    return {
        "right role": bool(role) and (role in (slot.role, SUBJECT) or (role == "with" and slot.tool)),
        "patient after a preposition": index == frame.patient and role not in ("", "of"),
    }


def _sum(evidence: Evidence, more: Evidence) -> Evidence:
    return {**evidence, **{name: evidence.get(name, 0) + amount for name, amount in more.items() if amount}}


def _is_out_of_order(frame: Frame, cast: Cast, index: int, mention: Mention) -> bool:
    """Of two slots for one kind of thing, the first mention takes the first, unless its role says not."""
    twins = (at for at in cast if frame.slots[at].categories == frame.slots[index].categories)
    return mention.role not in ("from", "to") and any(at > index for at in twins)
