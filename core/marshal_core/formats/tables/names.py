"""Finding what a cell names, despite letter case, spacing and accents."""

from __future__ import annotations

import re
from collections.abc import Iterable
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
_SIGN = re.compile(r"^-(?=\d)|-$")
_ANY_GAP = re.compile(_GAP)


@lru_cache(maxsize=1 << 16)
def loose(text: str) -> str:
    """A key under which "Check valve 2", "CHECK_VALVE-2" and "checkValve2" agree."""
    text = unaccented(text.strip().translate(FULL_WIDTH)).casefold()
    return _ANY_GAP.sub("", _SIGN.sub("−", _BETWEEN_DIGITS.sub("·", text)))


class NameLookup:
    """The names of one kind, by every spelling that leads to them. New ones can be added."""

    def __init__(self, ontology: Ontology, kind: Kind) -> None:
        names = set(ontology.table(DECLARED_IN[kind]))
        if kind is Kind.PREDICATE:
            names |= {fact.predicate for fact in ontology.facts}
        self._names: set[str] = set()
        self._by_case: dict[str, dict[str, None]] = {}
        self._by_label: dict[str, dict[str, None]] = {}
        self._by_key: dict[str, dict[str, None]] = {}
        self._suffixes: dict[str, count[int]] = {}
        for name in sorted(names):
            note = ontology.notes.get(Ref(kind, name))
            self._enter(name, filter(None, (note.label, *note.synonyms)) if note else ())

    def matches(self, text: str) -> list[str]:
        """The name that fits best, if any; or two of them if the text is ambiguous."""
        if text in self._names:
            return [text]
        folded = text.casefold()
        best = self._by_label.get(folded) or self._by_case.get(folded) or self._by_key.get(loose(text), {})
        return list(islice(best, 2))

    def add(self, text: str) -> str:
        """Enter something new under a free, legal name. The text leads to it from now on."""
        name = stem = plain_name(text)
        while name.casefold() in self._by_case:
            name = f"{stem}_{next(self._suffixes.setdefault(stem, count(2)))}"
        self._enter(name, (text,))
        return name

    def add_label(self, name: str, label: str) -> None:
        if label.casefold() != name.casefold():
            self._by_label.setdefault(label.casefold(), {})[name] = None
        self._by_key.setdefault(loose(label), {})[name] = None

    def _enter(self, name: str, labels: Iterable[str]) -> None:
        self._names.add(name)
        self._by_case.setdefault(name.casefold(), {})[name] = None
        for label in (name, *labels):
            self.add_label(name, label)
