"""Changing labels, definitions, synonyms and deprecations, with the properties that the sources use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import DEFINITIONS, DEPRECATED, LABELS, NOTES, REPLACED_BY, SYNONYMS, TYPE
from marshal_core.formats.rdf.notes import DEPRECATED_TYPES, primary
from marshal_core.formats.rdf.revision import Revision
from marshal_core.formats.rdf.triples import RDFS, Triple
from marshal_core.model.records import ENGLISH, Note

_Text = tuple[str, str, ox.Literal]
_OBO = "http://purl.obolibrary.org/obo/"


class NoteWriter:
    """Writes notes in the language that the sources are read in, and leaves their translations alone."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision

    def write(self, iri: str, old: Note, new: Note) -> None:
        revision = self._revision
        for links, was, now in (
            (LABELS, old.label, new.label),
            (DEFINITIONS, old.definition, new.definition),
        ):
            if was == now:
                continue
            found = self._found(iri, links, {was})
            # The same word may be the label in several languages, of which only one is being edited.
            own = [text for text in found if _primary(text[2].language) == self._language]
            if not now:
                revision.remove(own or found[:1])
            elif not own:
                self._add(iri, links, now)
            else:
                for text in own:
                    revision.replace(text, ox.Literal(now, language=text[2].language))
        dropped = {*old.synonyms} - {*new.synonyms}
        revision.remove(self._found(iri, SYNONYMS, dropped))
        revision.remove(self._found(iri, LABELS, dropped - {new.label}))
        for synonym in sorted({*new.synonyms} - {*old.synonyms, ""}):
            self._add(iri, SYNONYMS, synonym)

    def deprecate(self, iri: str, replacements: Sequence[str] | None) -> None:
        """Deprecate a term in favour of some others, or with None put it back into use."""
        revision, said = self._revision, _deprecation(self._revision.graph.triples(iri))
        if replacements is None:
            revision.remove(said)
            return
        used = {link for _, link, _ in revision.sources.triples if link in REPLACED_BY}
        link = max(
            REPLACED_BY, key=lambda link: (link in used, link.startswith(_OBO) == iri.startswith(_OBO))
        )
        wanted: list[Triple] = [(iri, DEPRECATED, ox.Literal(True)), *((iri, link, r) for r in replacements)]
        revision.remove(triple for triple in said if triple not in wanted and triple[1] != TYPE)
        revision.add(*wanted)

    def merge(self, old: str, new: str, kept: str) -> None:
        """When a term becomes one with the `kept`, that keeps its labels and its standing."""
        revision, before = self._revision, self._revision.sources.graph
        own = [value for link in LABELS for value in before.values(kept, link)]
        for link in LABELS:
            for label in before.values(old, link):
                if (
                    isinstance(label, ox.Literal)
                    and label not in own
                    and (new, link, label) not in revision.removed
                ):
                    revision.remove([(new, link, label)])
                    revision.add((new, self._usual(SYNONYMS), label))
        gone, stays = (
            {revision.moved.get(t, t) for t in _deprecation(before.triples(i))} for i in (old, kept)
        )
        revision.remove(sorted(gone - stays, key=str))

    def join_definitions(self, iri: str, texts: Collection[str], joined: str) -> None:
        """Give a merged term the one definition that the window shows, in place of its parts."""
        found = sorted(self._found(iri, DEFINITIONS, set(texts)), key=lambda text: text[2].value != joined)
        self._revision.remove(found[1:] if joined else found)
        if found and joined not in ("", found[0][2].value):
            self._revision.replace(found[0], ox.Literal(joined, language=found[0][2].language))

    def _found(self, iri: str, links: Iterable[str], texts: set[str]) -> list[_Text]:
        said = ((link, value) for link in links for value in self._revision.values(iri, link))
        return [(iri, link, v) for link, v in said if isinstance(v, ox.Literal) and v.value in texts]

    def _add(self, iri: str, links: tuple[str, ...], text: str) -> None:
        link, tags = self._usual(links), Counter[str | None]()
        for (used, tag), count in self._uses.items():
            if _primary(tag) == self._language and (used == link or not self._count(link)):
                tags[tag] += count
        is_plain = self._language == ENGLISH and not self._uses
        language = max(tags, key=tags.__getitem__, default=None if is_plain else self._language)
        self._revision.add((iri, link, ox.Literal(text, language=language)))

    def _usual(self, links: tuple[str, ...]) -> str:
        """The one that the sources use most. A comment need not be a definition, so it is never chosen."""
        return max(links, key=lambda link: link != f"{RDFS}comment" and self._count(link))

    def _count(self, link: str) -> int:
        return sum(count for (used, _), count in self._uses.items() if used == link)

    @cached_property
    def _language(self) -> str:
        """English is only a default: sources that are shown in another language are written in it."""
        if (chosen := _primary(self._revision.sources.language)) != ENGLISH:
            return chosen
        languages = Counter[str]()
        for (_, tag), count in self._uses.items():
            languages[_primary(tag)] += count
        shown = sum(bool(note.label) for note in self._revision.sources.ontology.notes.values())
        if 2 * shown < len(self._revision.sources.ontology.notes):
            return ENGLISH
        return max(languages, key=lambda each: (each == ENGLISH, languages[each]), default=ENGLISH)

    @cached_property
    def _uses(self) -> Counter[tuple[str, str | None]]:
        """How often the editable files use each property in each language."""
        revision = self._revision
        files = (said for path, said in revision.sources.parsed.items() if path not in revision.protected)
        return Counter(
            (p, o.language) for said in files for _, p, o in said if p in NOTES and isinstance(o, ox.Literal)
        )


def _primary(tag: str | None) -> str:
    """A language without its region. A text that names none counts as English, as it does when it is read."""
    return primary(tag or ENGLISH)


def _deprecation(triples: Iterable[Triple]) -> list[Triple]:
    return [
        t
        for t in triples
        if t[1] in (DEPRECATED, *REPLACED_BY) or (t[1] == TYPE and t[2] in DEPRECATED_TYPES)
    ]
