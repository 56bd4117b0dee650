"""Changing labels, definitions and synonyms, with the properties and the language that the sources use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import DEFINITIONS, LABELS, NOTES, SYNONYMS
from marshal_core.formats.rdf.revision import Revision
from marshal_core.formats.rdf.triples import RDFS
from marshal_core.model.records import Note

_Text = tuple[str, str, ox.Literal]


class NoteWriter:
    """Writes notes in one `language`, and leaves their translations alone."""

    def __init__(self, revision: Revision, language: str = "en") -> None:
        self._revision, self._language = revision, language

    def write(self, iri: str, old: Note, new: Note) -> None:
        revision = self._revision
        for links, was, now in ((LABELS, old.label, new.label), (DEFINITIONS, old.definition, new.definition)):
            if was == now:
                continue
            found = self._found(iri, links, {was})
            # The same word may be the label in several languages, of which only one is being edited.
            shown = [text for text in found if self._is_own(text[2].language)] or found[:1]
            if not now:
                revision.remove(shown)
            elif not shown:
                self._add(iri, links, now)
            else:
                for text in shown:
                    revision.replace(text, ox.Literal(now, language=text[2].language))
        had, has = {*old.synonyms} - ({old.label} & {new.label}), {*new.synonyms}
        revision.remove(self._found(iri, (*SYNONYMS, *LABELS), had - has))
        for synonym in sorted(has - had - {""}):
            self._add(iri, SYNONYMS, synonym)

    def keep_one_label(self, old: str, new: str) -> None:
        """When one term is merged into another, its label in a language that the other has is a synonym."""
        revision, before = self._revision, self._revision.sources.graph
        own = [v for link in LABELS for v in before.values(new, link) if new not in revision.moves]
        taken = {self._key(label.language) for label in own if isinstance(label, ox.Literal)}
        for link in LABELS:
            for label in before.values(old, link):
                if not isinstance(label, ox.Literal) or label in own or (new, link, label) in revision.removed:
                    continue
                if self._key(label.language) in taken:
                    revision.remove([(new, link, label)])
                    revision.add((new, self._usual(SYNONYMS), label))

    def _found(self, iri: str, links: Iterable[str], texts: set[str]) -> list[_Text]:
        said = ((link, value) for link in links for value in self._revision.values(iri, link))
        return [(iri, link, v) for link, v in said if isinstance(v, ox.Literal) and v.value in texts]

    def _add(self, iri: str, links: tuple[str, ...], text: str) -> None:
        link = self._usual(links)
        tags = Counter[str | None]()
        for (used, tag), count in self._uses.items():
            tags[tag] += count if self._is_own(tag) and (used == link or not self._count(link)) else 0
        language = max(+tags, key=tags.__getitem__, default=None)
        self._revision.add((iri, link, ox.Literal(text, language=language)))

    def _key(self, tag: str | None) -> str:
        return (tag or self._language).partition("-")[0]

    def _is_own(self, tag: str | None) -> bool:
        return self._key(tag) == self._key(None)

    def _usual(self, links: tuple[str, ...]) -> str:
        """The one that the sources use most. A comment need not be a definition, so it is never chosen."""
        return max(links, key=lambda link: link != f"{RDFS}comment" and self._count(link))

    def _count(self, link: str) -> int:
        return sum(count for (used, _), count in self._uses.items() if used == link)

    @cached_property
    def _uses(self) -> Counter[tuple[str, str | None]]:
        """How often the editable files use each property in each language."""
        revision = self._revision
        files = (said for path, said in revision.sources.parsed.items() if path not in revision.protected)
        return Counter((p, o.language) for said in files for _, p, o in said if p in NOTES and isinstance(o, ox.Literal))
