"""The known words that a typed one may be a slip or a short form for."""

from __future__ import annotations

import re
from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import OSA

from marshal_core.text.english import REVERSING
from marshal_core.text.stemming import stem

_VOWELS = frozenset("aeiouy")


class Speller:
    """Some known words, and those of them that another may stand for."""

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

    def meant(self, word: str) -> str | None:
        """The known word that one which is in no dictionary is a slip or a short form for."""
        known, singular = sorted(self._by_initial[word[0]]), word.removesuffix("s")
        most = typos_allowed(word)
        for typed in dict.fromkeys((word, singular, re.sub("ed$|ing$", "", word))):
            near = process.extract(typed, known, scorer=OSA.distance, score_cutoff=most, limit=None)
            if found := [other for other, _, _ in near if _reversal(other) == _reversal(word)]:
                return found[0] + ("s" if typed == singular != word and not found[0].endswith("s") else "")
        longer = [other for other in known if _is_short_for(word, other) or _is_short_for(other, word)]
        return min(longer, key=len, default=None)


def typos_allowed(word: str) -> int:
    """How many letters of a word or a name may be wrong, missing, surplus or swapped."""
    return 2 if len(word) > 8 else 1 if len(word) > 3 else 0


def _reversal(word: str) -> str:
    """No slip of the fingers adds, drops or swaps a prefix that reverses a word."""
    return next((prefix for prefix in REVERSING if word.startswith(prefix)), "")


def _is_short_for(short: str, full: str) -> bool:
    """As "stbd", "vlv" and "exch" are."""
    if len(short) >= len(full) - 1:
        return False
    letters = iter(full)
    skeleton = _VOWELS.isdisjoint(short[1:]) and full.rstrip("e").endswith(short[-1])
    return (len(short) > 3 and full.startswith(short)) or (skeleton and all(c in letters for c in short))
