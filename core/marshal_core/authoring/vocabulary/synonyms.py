"""Which variants are one term: slips of the fingers, and verbs that mean the same and are used alike."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from marshal_core.authoring.proofing import is_english
from marshal_core.authoring.vocabulary.proposal import Variant, key_of
from marshal_core.model.names import Kind
from marshal_core.text import english
from marshal_core.text.encoder import Encoder
from marshal_core.text.meaning import Meanings
from marshal_core.text.orders import Order
from marshal_core.text.tagging.tags import Role
from marshal_core.text.terms import singular

# Abbreviations and serials are told apart by just such letters as a slip changes: ATP and APT, II and III.
_LONG_WORD = re.compile(r"\b[A-Za-z][a-z]{5,}\b")
# Cosines. The less alike two verbs' usage is, the more alike their deeds and topics must be.
_RELATED, _SAME_DEED, _SURELY_THE_SAME = 0.5, 0.83, 0.9
_USED_AT_ALL, _USED_ALIKE, _SAME_TOPIC, _SAME_WORDS = 0.3, 0.55, 0.6, 0.85
_MOST_COMPARED = 300  # verbs
_SIDE_BY_SIDE = 0.05  # of the rarer verb's steps


class Usage:
    """What each verb is used with, and which verbs are used side by side in one step."""

    def __init__(self) -> None:
        self._contexts: dict[str, Counter[str]] = defaultdict(Counter)
        self._together: Counter[frozenset[str]] = Counter()
        self._steps: Counter[str] = Counter()

    def add(self, orders: Mapping[str, Order]) -> None:
        """One step's orders, by their verbs' keys."""
        self._steps.update(orders.keys())
        self._together.update(map(frozenset, combinations(orders, 2)))
        for key, order in orders.items():
            context = self._contexts[key]
            context.update(f"{n.role is Role.THING} {n.noun.head}" for n in order.named if n.noun)
            context.update(re.sub(r"[\W\d]", "", value.words.lower())[:3] for value in order.verb.values)

    def likeness(self, one: str, other: str) -> float:
        """The cosine of the square roots of their counts."""
        a, b = self._contexts[one], self._contexts[other]
        shared = sum(math.sqrt(count * b[word]) for word, count in a.items() if word in b)
        return shared / math.sqrt(a.total() * b.total()) if shared else 0

    def contrasts(self, one: str, other: str) -> bool:
        """Whether authors tell them apart, as in "Vortex, and then shake"."""
        together = self._together[frozenset((one, other))]
        return together > _SIDE_BY_SIDE * min(self._steps[one], self._steps[other])


def misspellings(variants: Sequence[Variant], kind: Kind) -> list[list[Variant]]:
    """The variants in groups, each led by an earlier one that it is a misspelling of.

    Only a doubled or swapped letter is mended, and only in what is no word. Ethanol is not methanol, a
    sulfate is no sulfite, and a blot no bolt.
    """
    groups: dict[str, list[Variant]] = {}
    spellings = " ".join(spelling for variant in variants for spelling in variant.spellings)
    used = {singular(word).lower() for word in set(re.findall("[A-Za-z]+", spellings))}
    for variant in variants:
        meant = (key_of(kind, words) for words in _mended(variant.spellings[0], used))
        groups.setdefault(next(filter(groups.__contains__, meant), variant.key), []).append(variant)
    return list(groups.values())


def _mended(spelling: str, used: Container[str]) -> Iterator[str]:
    """The spelling with a slip mended, in each way that gives a word that is used."""
    for found in _LONG_WORD.finditer(spelling):
        if not is_english(found[0]):
            meant = (word for word in _slips(found[0]) if singular(word).lower() in used)
            yield from (spelling[: found.start()] + word + spelling[found.end() :] for word in meant)


def _slips(word: str) -> Iterator[str]:
    """The word with two letters swapped, or with a letter doubled or made single."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield head + tail if head.endswith(letter) else head + 2 * letter + tail


def synonymous_verbs(verbs: Sequence[Variant], usage: Usage, encoder: Encoder | None) -> list[list[Variant]]:
    """The verbs in groups, each led by the earliest. Without an encoder, only misspellings are merged."""
    groups = misspellings(verbs, Kind.ACTION)
    if encoder is None or not groups:
        return groups
    compared = groups[:_MOST_COMPARED]
    likeness = _VerbLikeness([group[0] for group in compared], usage, Meanings(encoder))
    led: dict[int, list[int]] = {}
    leaders: list[int] = []
    for at in range(len(compared)):
        # A chain of synonyms drifts, so only another form of the same verb joins by way of a follower.
        near = (leaders[b] for b in likeness.synonyms(at) if b in led or likeness.share_a_verb(at, b))
        leaders.append(next((b for b in near if all(likeness.agree(at, m) for m in led[b])), at))
        led.setdefault(leaders[at], []).append(at)
    merged = [[variant for at in members for variant in compared[at]] for members in led.values()]
    return [*merged, *groups[_MOST_COMPARED:]]


class _VerbLikeness:
    """Verbs by their places in a list. Each is heard with "it", since a real object would sway the head."""

    def __init__(self, verbs: Sequence[Variant], usage: Usage, meanings: Meanings) -> None:
        self._keys, self._lemmas = [verb.key for verb in verbs], [verb.spellings[0] for verb in verbs]
        self._usage, self._opposites = usage, meanings.opposites
        with meanings.one_thread():
            heard = [meanings.of(re.sub("( |$)", r" it\1", lemma, count=1)) for lemma in self._lemmas]
            # The "down" of "spin down" may only say that it is done thoroughly, unless there is an "up" too.
            bare = [
                meanings.of(f"{re.sub(' (up|down)$', '', lemma)} it")
                if lemma.endswith((" up", " down")) and not self._has_an_opposite(lemma)
                else own
                for lemma, own in zip(self._lemmas, heard, strict=True)
            ]
            topics, deeds = (np.array(vectors) for vectors in zip(*heard, strict=True))
            self._topics, self._deeds = topics @ topics.T, deeds @ deeds.T
            self._bare = np.array([each.deed for each in bare]) @ deeds.T
            self._senses = [meanings.sense(deed).row for deed in deeds]

    def synonyms(self, at: int) -> list[int]:
        """The earlier verbs that it is a variant of, the most like it first."""
        near = np.flatnonzero(self._deeds[at, :at] >= _RELATED).tolist()
        return sorted((b for b in near if self._is_variant(at, b)), key=lambda b: -self._deeds[at, b])

    def agree(self, a: int, b: int) -> bool:
        """Whether nothing sets the two against each other."""
        has_opposite_sense = self._opposites[self._senses[a]] == self._senses[b]
        if has_opposite_sense or are_opposed(self._lemmas[a], self._lemmas[b]):
            return False
        return self.share_a_verb(a, b) or not self._usage.contrasts(self._keys[a], self._keys[b])

    def _is_variant(self, a: int, b: int) -> bool:
        deed, used = self._deeds[a, b], self._usage.likeness(self._keys[a], self._keys[b])
        is_a_form = self.share_a_verb(a, b) and self._topics[a, b] >= _SAME_WORDS
        if used >= (_USED_AT_ALL if is_a_form else _USED_ALIKE):
            return bool(max(deed, self._bare[a, b], self._bare[b, a]) >= _SAME_DEED)
        alike = self.share_a_verb(a, b) or (used >= _USED_AT_ALL and self._topics[a, b] >= _SAME_TOPIC)
        return bool(alike and deed >= _SURELY_THE_SAME)

    def _has_an_opposite(self, lemma: str) -> bool:
        verb = lemma.rpartition(" ")[0]
        return f"{verb} up" in self._lemmas and f"{verb} down" in self._lemmas

    def share_a_verb(self, a: int, b: int) -> bool:
        return self._keys[a].split()[0] == self._keys[b].split()[0]


def are_opposed(one: str, other: str) -> bool:
    """Whether their forms alone oppose two verbs: "screw" and "unscrew", or "turn on" and "turn off"."""
    return _reverses(one, other) or _reverses(other, one)


def _reverses(one: str, other: str) -> bool:
    verb, *particles = one.replace("-", "").split()
    other_verb, *other_particles = other.replace("-", "").split()
    pairs = {f"{a}, {b}" for a in particles for b in other_particles}
    has_prefix = any(prefix + other_verb == verb for prefix in english.REVERSING)
    return has_prefix or not pairs.isdisjoint(english.OPPOSITE_STATES)
