"""Checking spelling against English, the ontology and the words that the workspace accepts."""

from __future__ import annotations

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from string import ascii_lowercase
from typing import Any

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import OSA

from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import AnyTable, Edit, Table
from marshal_core.model.names import Kind, unaccented, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.spans import Spans, Style
from marshal_core.text.dictionary import word_counts
from marshal_core.text.english import REVERSING

_NAMING: tuple[AnyTable, ...] = (
    *(Table.CATEGORIES, Table.INSTANCES, Table.PREDICATES, Table.ACTIONS),
    *(Table.NOTES, Table.WORDS),
)
_ROWS_AT_ONCE = 2000
_LONGEST = 30
_LITERAL = Style.CODE | Style.SUB | Style.SUPER
# Addresses, paths and codes are matched whole, so that no part of one is taken for a word.
_WORD = re.compile(r"\S*(?:://|www\.|[@_\\])\S*|\S+\.[a-z]{2,4}\b|(?P<word>\w+(?:['’]\w+)*)")
_PREFIX = re.compile("re|un|de|pre|non|anti|sub|multi|micro|nano|bio|auto|thermo|cryo|over|under")
_ENDING = re.compile("(?:e?s|ed|ing|ers?)$")

_english: dict[str, int] = {}  # each word with its count, once `_load_english` has run


class SetWord(Change, frozen=True):
    """Add a word to those that the workspace accepts, or take it out."""

    word: str
    accepted: bool = True

    def apply(self, draft: Draft) -> None:
        draft.put(Table.WORDS, _plain(self.word), self.accepted or None)


class SpellingChecker:
    """The finder of misspelt words, in British or American English. Pass every edit to `follow`.

    It finds none until `prepare` has returned False.
    """

    def __init__(self, ontology: Ontology) -> None:
        self._own: Counter[str] = Counter()
        self._loading = self._load([(table, ontology.table(table).copy()) for table in _NAMING])
        self._ready = False
        self._is_misspelt = lru_cache(8192)(self._judge)

    def prepare(self) -> bool:
        """Load a little more. False once there is nothing left to do."""
        self._ready = next(self._loading, True) is True
        return not self._ready

    def follow(self, edits: Sequence[Edit]) -> None:
        for table, key, before, after in edits:
            if table in _NAMING:
                self._own.subtract(_words_of(table, key, before))
                self._own.update(_words_of(table, key, after))
                self._is_misspelt.cache_clear()

    def misspelt(self, text: str) -> list[tuple[int, int]]:
        """Where each misspelt word starts and ends."""
        found = _WORD.finditer(text) if self._ready else ()
        return [each.span() for each in found if each["word"] and self._is_misspelt(each["word"])]

    def misspelt_spans(self, spans: Spans) -> list[tuple[int, int]]:
        """Likewise in formatted words, where code and what is raised or lowered are no words."""
        return self.misspelt("".join(s.text if not s.style & _LITERAL else "0" * len(s.text) for s in spans))

    def suggestions(self, word: str, most: int = 5) -> list[str]:
        """The nearest known words, in the same case. Of equally near ones, the ontology's come first."""
        typed = _plain(word)
        near = process.extract(
            typed, [*+self._own, *_english], scorer=OSA.distance, score_cutoff=2, limit=None
        )
        distances = {
            other: float(distance) for other, distance, _ in near if other.isalpha() or "'" in other[-2:]
        }
        halves = ((typed[:at], typed[at:]) for at in range(2, len(typed) - 1))
        distances |= {f"{a} {b}": 1.5 for a, b in halves if self._knows(a) and self._knows(b)}

        def rank(other: str) -> tuple[object, ...]:
            # The opposite of what was meant must not be the first offer: "unlok" is not "lock".
            flips = any(typed.startswith(prefix) != other.startswith(prefix) for prefix in REVERSING)
            count = min(_english.get(part, 0) for part in other.split())
            return distances[other], flips, self._own[other] <= 0, other[0] != typed[0], -count, other

        best = sorted(distances, key=rank)[:most]
        return [other.capitalize() for other in best] if word[:1].isupper() else best

    def _load(self, tables: Sequence[tuple[AnyTable, dict[Any, Any]]]) -> Iterator[None]:
        yield from _load_english()
        for table, rows in tables:
            for count, (key, value) in enumerate(rows.items(), 1):
                self._own.update(_words_of(table, key, value))
                if not count % _ROWS_AT_ONCE:
                    yield

    def _knows(self, word: str) -> bool:
        return word in _english or self._own[word] > 0

    def _judge(self, typed: str) -> bool:
        """A name, or a word made from a known one, passes unless it is one slip away from a known word."""
        word = _plain(typed)
        is_code = not word.replace("'", "").isalpha() or not word.isascii() or typed[1:] != typed[1:].lower()
        if is_code or not 2 < len(word) <= _LONGEST or self._knows(word):
            return False
        if self._own[word.removesuffix("s")] > 0 or _PREFIX.fullmatch(word):
            return False
        if typed[0].isupper() or any(len(root) > 3 and self._knows(root) for root in _roots(word)):
            return any(map(self._knows, _slips(word)))
        return True


def _plain(word: str) -> str:
    return unaccented(word).lower().replace("’", "'").removesuffix("'s")


def _roots(word: str) -> Iterator[str]:
    """What is left without a prefix, an ending or both."""
    for start in {word, word[prefix.end() :] if (prefix := _PREFIX.match(word)) else word}:
        yield from (start, bare := _ENDING.sub("", start))
        if bare != start:
            yield f"{bare}e"


def _slips(word: str) -> Iterator[str]:
    """The spellings with one letter dropped, added, changed or swapped, but for the word's other forms."""
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        if tail != "s":
            yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        yield from (head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:]))


def _words_of(table: AnyTable, key: Any, value: Any) -> Iterable[str]:
    if value is None or (table is Table.NOTES and key.kind is Kind.PROCEDURE):
        return ()
    if table is Table.NOTES:
        return [word for text in (value.label, *value.synonyms) for word in words(text)]
    return (key,) if table is Table.WORDS else words(key)


def is_english(word: str) -> bool:
    """Whether a word is in the dictionary. The first call loads that."""
    for _ in _load_english():
        pass
    return word.lower() in _english


def _load_english() -> Iterator[None]:
    """pyspellchecker's words are American, and symspellpy's British. Their own loaders take too long."""
    if not _english:
        american = gzip.decompress(files("spellchecker").joinpath("resources/en.json.gz").read_bytes())
        yield
        counts = msgspec.json.decode(american, type=dict[str, int])
        yield
        british = word_counts()
        yield
        # Its counts are of books, which are nearer to procedures than the other's subtitles are.
        counts.update(british)
        yield
        _english.update(counts)
        yield
