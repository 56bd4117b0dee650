"""Finding what a cell names, despite letter case, spacing and accents."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, islice

from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.names import Kind, Ref, plain_name, unaccented
from marshal_core.model.ontology import Ontology

# From the forms that East Asian keyboards type to ASCII.
FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
_GAP = r"[\s_\-–./,:;()\[\]'’\"]+"
# "1-12" is not "11-2", and the signs of "bus A-" and "-5 V" tell things apart.
_BETWEEN_DIGITS = re.compile(rf"(?<=\d){_GAP}(?=\d)")
_SIGN = re.compile(r"(?<![^\s_(\[])[-–](?=\d)|[-–]$")
# K1' is not K1, and 6" is not 6'.
_PRIMES = re.compile(r"(?<=\d)['’\"]+|(?<=\w)['’]+$")
_ANY_GAP = re.compile(_GAP)


@lru_cache(maxsize=1 << 16)
def loose(text: str) -> str:
    """A key under which "Check valve 2", "CHECK_VALVE-2" and "checkValve2" agree."""
    text = unaccented(text.strip().translate(FULL_WIDTH)).casefold()
    text = _PRIMES.sub(lambda marks: "′" * (len(marks[0]) + marks[0].count('"')), text)
    return _ANY_GAP.sub("", _SIGN.sub("−", _BETWEEN_DIGITS.sub("·", text)))


def one_line(text: str) -> str:
    """A name on one line, and an identifier as it was before some program made a float of it."""
    return text[:-2] if re.fullmatch(r"\d\d+\.0", text) else " ".join(text.split())


def _same_marks(one: str, other: str) -> bool:
    """Whether two spellings part their digits alike: 1.2 is not 1-2, though 1_2 may be either."""
    marks = ([mark.strip(" _") for mark in _BETWEEN_DIGITS.findall(text)] for text in (one, other))
    return all(a == b for a, b in zip(*marks, strict=False) if a and b)


class NameLookup:
    """The names of one kind, by every spelling that leads to them. New ones can be added."""

    def __init__(self, ontology: Ontology, kind: Kind) -> None:
        names = set(ontology.table(DECLARED_IN[kind]))
        if kind is Kind.PREDICATE:
            names |= {fact.predicate for fact in ontology.facts}
        self._names: set[str] = set()
        self._by_text: dict[str, dict[str, None]] = {}
        self._by_case: dict[str, dict[str, None]] = {}
        self._by_label: dict[str, dict[str, None]] = {}
        self._by_key: dict[str, dict[str, str]] = {}  # each name with the spelling that has the key
        self._suffixes: dict[str, count[int]] = {}
        # By length, namesakes stand in the order in which they were numbered.
        for name in sorted(names, key=lambda name: (len(name), name)):
            note = ontology.notes.get(Ref(kind, name))
            self._enter(name, [*filter(None, (note.label, *note.synonyms))] if note else [])

    def spelled(self, text: str, most: int | None = None) -> list[str]:
        """The names that are the text, or have it as a label or a synonym, to the letter."""
        return list(islice(self._by_text.get(text, ()), most))

    def matches(self, text: str) -> list[str]:
        """The name that fits best, if any; or two of them if the text is ambiguous."""
        if text in self._names:
            return [text]
        folded = text.casefold()
        if best := self._by_text.get(text) or self._by_label.get(folded) or self._by_case.get(folded):
            return list(islice(best, 2))
        near = self._by_key.get(loose(text), {}).items()
        return list(islice((name for name, spelling in near if _same_marks(text, spelling)), 2))

    def add(self, text: str) -> str:
        """Enter something new under a free, legal name. The text leads to it from now on."""
        name = stem = plain_name(text)
        while name.casefold() in self._by_case:
            name = f"{stem}_{next(self._suffixes.setdefault(stem, count(2)))}"
        self._enter(name, [text])
        return name

    def add_label(self, name: str, label: str) -> None:
        self._by_text.setdefault(label, {})[name] = None
        if label.casefold() != name.casefold():
            self._by_label.setdefault(label.casefold(), {})[name] = None
        self._by_key.setdefault(loose(label), {})[name] = label

    def _enter(self, name: str, labels: Sequence[str]) -> None:
        self._names.add(name)
        self._by_text.setdefault(name, {})[name] = None
        self._by_case.setdefault(name.casefold(), {})[name] = None
        # A name that was made from its label has lost the signs that tell it from others.
        stems = name, name.rstrip("0123456789").removesuffix("_")
        made = any(plain_name(label) in stems for label in labels)
        for label in labels if made else (name, *labels):
            self.add_label(name, label)
