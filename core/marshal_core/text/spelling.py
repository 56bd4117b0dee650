"""The known words that a typed one may be a slip or a short form for."""

from __future__ import annotations

import re
from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import OSA

from marshal_core.model.stemming import stem
from marshal_core.text.english import FUNCTION_WORDS, REVERSING

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column + row / 2) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_VOWELS = frozenset("aeiou")
# Steps are full of these, and each is a slip away from some other.
_REAL_WORDS = FUNCTION_WORDS | frozenset(
    ("stop", "step", "show", "slow", "lose", "rack", "lock", "pull", "push", "fill", "press", "plug", "vent")
)


class Speller:
    def __init__(self) -> None:
        # A slip seldom touches the first letter, and a short form never does.
        self._by_initial: dict[str, set[str]] = defaultdict(set)

    def add(self, word: str) -> None:
        if len(word) > 2 and word.isalpha():
            self._by_initial[word[0]].add(word)

    def __contains__(self, word: str) -> bool:
        return word in self._by_initial[word[:1]]

    def starting(self, letters: str) -> set[str]:
        return {stem(letters), *(stem(w) for w in self._by_initial[letters[0]] if w.startswith(letters))}

    def slips(self, word: str) -> set[str]:
        """The stems of the nearest known words, if any is near enough."""
        if len(word) < 4 or word in _REAL_WORDS:
            return set()
        for typed in dict.fromkeys((word, re.sub("s$", "", word), re.sub("ed$|ing$", "", word))):
            known, most = self._by_initial[word[0]], 2 if len(typed) > 8 else 1
            near = process.extract(typed, known, scorer=OSA.distance, score_cutoff=most, limit=None)
            if found := [(distance, other) for other, distance, _ in near if is_slip(typed, other)]:
                return {stem(other) for distance, other in found if distance == min(found)[0]}
        return set()

    def skeletons(self, word: str) -> set[str]:
        """The stems that "stbd" or "vlv" may be short for, and the short form that a name has for a word."""
        if len(word) < 3:
            return set()
        ending = (other for other in self._by_initial[word[0]] if other.rstrip("e")[-1:] in word[-2:])
        return {stem(other) for other in ending if _is_skeleton(word, other) or _is_skeleton(other, word)}

    def continuations(self, word: str) -> set[str]:
        """The stems that "temp" or "accum" may be the start of."""
        known = self._by_initial[word[0]] if len(word) > 2 and word not in _REAL_WORDS - {"press"} else ()
        return {stem(other) for other in known if other.startswith(word) and len(other) > len(word) + 2}


def is_slip(typed: str, known: str) -> bool:
    """Whether a word that is one or two edits from another is more likely a slip than a word of its own."""
    reversed_ = [any(word.startswith(prefix) for prefix in REVERSING) for word in (typed, known)]
    if min(len(typed), len(known)) < 4 or (any(reversed_) and typed[:2] != known[:2]):
        return False
    if len(typed) != len(known) or sorted(typed) == sorted(known):
        # A short word with one more letter is often another word: plate and plane from plan.
        return max(len(typed), len(known)) > 5 or len(typed) < len(known) or set(typed) == set(known)
    swaps = [(a, b) for a, b in zip(typed, known, strict=True) if a != b]
    if len(typed) > 6:
        return len(swaps) == 1 or typed[:3] == known[:3]
    return all(_are_neighbours(a, b) or (len(typed) > 5 and {a, b} <= _VOWELS) for a, b in swaps)


def _are_neighbours(a: str, b: str) -> bool:
    return a in _KEYS and b in _KEYS and all(abs(x - y) <= 1 for x, y in zip(_KEYS[a], _KEYS[b], strict=True))


def _is_skeleton(short: str, full: str) -> bool:
    letters = iter(full)
    return (
        len(short) < len(full)
        and (_VOWELS | {"y"}).isdisjoint(short[len(short) > 3 :])
        and full.rstrip("e").endswith(short[-1])
        and all(letter in letters for letter in short)
    )
