"""Carrying a rename into an author's own words."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from marshal_core.model.mentions import identifiers
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology


class Respelling:
    """Replaces a name only where the text spells all of it, and not as a part of a longer name."""

    def __init__(self, ontology: Ontology, names: Mapping[Ref, str]) -> None:
        self._ontology, self._names = ontology, names
        self._longer: dict[str, list[str]] = {}

    def __call__(self, text: str, linked: Collection[Ref]) -> str:
        """`linked` is what the text is known to be about. An identifier needs no link."""
        if not linked and "_" not in text:
            return text
        written = [self._identified(word) for word in identifiers(text)]
        refs = sorted({ref for ref in (*linked, *written) if ref in self._names and ref is not None})
        spans = [
            (found.start(), found.end(), self._in_the_same_style(found[0], ref))
            for ref in refs
            for found in _spelling(ref.name).finditer(text)
            if (ref in linked or found[0] == ref.name) and not self._is_part(found, ref.name)
        ]
        limit = len(text)
        for start, end, new in sorted(spans, reverse=True):
            if end <= limit:
                text, limit = text[:start] + new + text[end:], start
        return text

    def _identified(self, word: str) -> Ref | None:
        """What an identifier names, unless things of several kinds share it."""
        refs = [ref for kind in Kind if self._ontology.declares(ref := Ref(kind, word))]
        return refs[0] if len(refs) == 1 else None

    def _is_part(self, found: re.Match[str], name: str) -> bool:
        """Whether "cold loop" is here the start of "cold loop pump", say."""
        if name not in self._longer:
            key, own = max(words(name), key=len, default=name), f" {' '.join(words(name))} "
            known = (*self._ontology.instances, *self._ontology.categories)
            alike = {other: f" {' '.join(words(other))} " for other in known if key in other.lower()}
            self._longer[name] = [other for other, said in alike.items() if own in said and own != said]
        lowered = found.string.lower()
        return any(
            wider.start() <= found.start() and found.end() <= wider.end()
            for other in self._longer[name]
            if all(word in lowered for word in words(other))
            for wider in _spelling(other).finditer(found.string)
        )

    def _in_the_same_style(self, old: str, ref: Ref) -> str:
        new = self._names[ref]
        if "_" in old or (old == ref.name and not old.isalpha()):
            return new
        note = self._ontology.notes.get(ref)
        if note and words(note.label) == words(old) and not self._ontology.declares(Ref(ref.kind, new)):
            return old  # it is the label, which a rename keeps
        first, *rest = new.replace("_", " ").split() or [new]
        if old.isupper() and old != ref.name and sum(map(str.isalpha, old)) > 3:
            return " ".join((first, *rest)).upper()
        if old[0].isupper() and not ref.name[0].isupper():
            first = first[0].upper() + first[1:]
        return " ".join((first, *(word.upper() if len(word) == 1 else word for word in rest)))


@lru_cache(maxsize=4096)
def _spelling(name: str) -> re.Pattern[str]:
    # Words may run together, but numbers may not: "panel 12" is not "panel_1_2".
    spoken = r"(?:[ _-]|(?!(?<=\d)\d))".join(map(re.escape, words(name))) or re.escape(name)
    return re.compile(rf"(?<![\w?-])(?:{re.escape(name)}|{spoken})(?![\w-]|\.\d)", re.IGNORECASE)
