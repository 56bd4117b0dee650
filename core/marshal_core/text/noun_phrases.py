"""The words of a category's label, and which of them says what kind of thing it is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from marshal_core.model.names import words
from marshal_core.text.english import CONJUNCTIONS, DETERMINERS
from marshal_core.text.terms import singular

_LINKS = frozenset({"of", "for", "with", "in", "from", "to", "by", "against", "on"})
_ASIDE = re.compile(r"(?<=.)[\[(].*")
_CODE = re.compile(r"[A-Z]+(?:_[A-Z]+)?[_:-]?\d{4,}|[A-Za-z]+[_:]?\d{6,}")


def is_bare_code(label: str) -> bool:
    """Whether a label is only a serial number with its prefix, as IAO_0000030 is."""
    return bool(_CODE.fullmatch(label))


def without_aside(label: str) -> str:
    """The label up to any bracket."""
    return _ASIDE.sub("", label)


@lru_cache(maxsize=1 << 16)
def nouns(label: str) -> tuple[str, ...]:
    """A label's words in the singular, its head noun last: "Bags of tools (large)" gives tool and bag."""
    said = () if is_bare_code(label) else words(without_aside(label))
    found = [word for word in said if len(word) > 1 and word.isalpha()]
    for place, word in enumerate(found[1:-1], 1):
        if word in _LINKS:
            found = found[place + 1 :] + found[:place]
            break
    return tuple(map(singular, found))


class HeadNouns:
    """Finds the word of a name that says what kind of thing it is: the one that most often ends other names.

    A maker comes before it, and a model or a remark may come after.
    """

    def __init__(self, names: Iterable[Sequence[str]]) -> None:
        plain = [self._nouns(name) for name in {*map(tuple, names)}]
        self._uses = Counter(word for name in plain for word in set(name))
        self._ends = Counter(name[-1] for name in plain if name)

    def __call__(self, name: Sequence[str]) -> str:
        return max(
            reversed(self._nouns(name)), key=lambda w: self._ends[w] ** 2 / (self._uses[w] + 1), default=""
        )

    def _nouns(self, name: Sequence[str]) -> list[str]:
        return [word for word in nouns(" ".join(name)) if len(word) > 2]


@lru_cache(maxsize=1 << 16)
def content_words(text: str) -> tuple[str, ...]:
    """The words and numbers that say something, in the singular and in their order."""
    every = words(text)
    kept = [w for w in every if w not in DETERMINERS and w not in CONJUNCTIONS and w != "of"]
    return tuple(map(singular, kept or every))
