"""Which variants are one term: slips of the fingers, and verbs that mean the same and are used alike."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from marshal_core.authoring.vocabulary.proposal import Variant
from marshal_core.text import english
from marshal_core.text.orders import Order
from marshal_core.text.tagging.tags import Role

if TYPE_CHECKING:
    from marshal_core.text.encoder import Encoder

_SHORTEST_MISSPELT = 6  # letters
# Cosines: of two verbs' deeds, of those of one verb with and without a particle, and of their usage.
_SAME_DEED, _SAME_VERB, _USED_ALIKE = 0.85, 0.8, 0.5
_MOST_COMPARED = 1000  # verbs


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
        return 20 * together > min(self._steps[one], self._steps[other])


def misspellings(variants: Sequence[Variant]) -> list[list[Variant]]:
    """The variants in groups, each after the first that it differs from by a doubled or swapped letter.

    No other slip is safe to mend: ethanol is not methanol, nor a sulfate a sulfite.
    """
    groups: dict[str, list[Variant]] = {}
    for variant in variants:
        codes, bar, words = variant.key.rpartition("|")
        spelled = re.sub(r"([a-z])\1", r"\1", words) if _may_be_misspelt(variant) else words
        meant = (codes + bar + each for each in _swaps(spelled)) if _may_be_misspelt(variant) else ()
        groups.setdefault(next(filter(groups.__contains__, meant), codes + bar + spelled), []).append(variant)
    return list(groups.values())


def _may_be_misspelt(variant: Variant) -> bool:
    """Abbreviations and serials are told apart by just such letters: ATP and APT, class II and class I."""
    words = variant.spellings[0].split()
    is_plain = all(word[1:].islower() and word.strip("ivx") for word in words if word.isalpha())
    return is_plain and len(variant.key) >= _SHORTEST_MISSPELT


def _swaps(word: str) -> Iterator[str]:
    for at in range(1, len(word) - 1):
        if word[at : at + 2].isalpha():
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def synonymous_verbs(verbs: Sequence[Variant], usage: Usage, encoder: Encoder | None) -> list[list[Variant]]:
    """The verbs in groups, each led by the earliest. Without an encoder, only misspellings are merged."""
    groups = misspellings(verbs)
    if encoder is None or not groups:
        return groups
    import numpy as np

    from marshal_core.text.meaning import Meanings

    meanings, compared = Meanings(encoder), groups[:_MOST_COMPARED]
    lemmas = [group[0].spellings[0] for group in compared]
    with meanings.one_thread():
        deeds = np.array([meanings.of(re.sub("( |$)", r" it\1", lemma, count=1)).deed for lemma in lemmas])
        cosines, senses = deeds @ deeds.T, [meanings.sense(deed).row for deed in deeds]
    led: dict[int, list[int]] = {}

    def agree(a: int, b: int) -> bool:
        one, other = compared[a][0].key, compared[b][0].key
        is_opposed = are_opposed(lemmas[a], lemmas[b]) or meanings.opposites[senses[a]] == senses[b]
        return not (is_opposed or usage.contrasts(one, other))

    def is_variant(at: int, leader: int) -> bool:
        one, other = compared[at][0].key, compared[leader][0].key
        if one.split()[0] != other.split()[0] and (
            cosines[at, leader] < _SAME_DEED or usage.likeness(one, other) < _USED_ALIKE
        ):
            return False
        return all(agree(at, member) for member in led[leader])

    for at in range(len(compared)):
        near = sorted(np.flatnonzero(cosines[at, :at] >= _SAME_VERB).tolist(), key=lambda b: -cosines[at, b])
        led.setdefault(next((b for b in near if b in led and is_variant(at, b)), at), []).append(at)
    merged = [[variant for at in members for variant in compared[at]] for members in led.values()]
    return [*merged, *groups[_MOST_COMPARED:]]


def are_opposed(one: str, other: str) -> bool:
    """Whether their forms alone oppose two verbs: "screw" and "unscrew", or "turn on" and "turn off"."""
    (verb, *particles), (other_verb, *other_particles) = (
        one.replace("-", "").split(),
        other.replace("-", "").split(),
    )
    reversed_ = any(
        prefix + a == b for prefix in english.REVERSING for a, b in ((verb, other_verb), (other_verb, verb))
    )
    pairs = {f"{a}, {b}" for one in particles for two in other_particles for a, b in ((one, two), (two, one))}
    return reversed_ or not pairs.isdisjoint(english.OPPOSITE_STATES)
