"""Reading what people have written about an IRI: labels, definitions, deprecation and other annotations."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import (
    DEFINITIONS,
    DEPRECATED,
    LABELS,
    REPLACED_BY,
    SYNONYMS,
    TYPE,
    TripleIndex,
    split,
)
from marshal_core.formats.rdf.triples import OWL, SKOS
from marshal_core.model.axioms import Axiom, Claim
from marshal_core.model.facts import Literal
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.records import ENGLISH, Note

_FOREIGN = 4
DEPRECATED_TYPES = (f"{OWL}DeprecatedClass", f"{OWL}DeprecatedProperty")


def primary(tag: str) -> str:
    """A language without its region."""
    return tag.partition("-")[0].lower()


def read_note(graph: TripleIndex, iri: str, aliases: Collection[str], language: str) -> Note:
    """The note of an IRI and of its equivalents. The labels that are not chosen are synonyms."""

    def texts(iris: Iterable[str], links: Iterable[str]) -> list[str]:
        """Best first: by IRI, by language, then by link."""
        found: list[str] = []
        for each in iris:
            said = (v for link in links for v in sorted(_literals(graph, each, link), key=lambda v: v.value))
            found += [text.value for text in sorted(said, key=lambda text: _remoteness(text, language))]
        return [*dict.fromkeys(found)]

    labels, definitions = texts([iri], LABELS), texts([iri, *aliases], DEFINITIONS)
    is_foreign = all(
        _remoteness(v, language) == _FOREIGN for link in LABELS for v in _literals(graph, iri, link)
    )
    # "CheeseTopping" says more to a reader of English than its only label, "Cobertura de queijo".
    if labels and is_foreign and _says_more(split(iri)[1], labels[0]):
        labels.insert(0, "")
    synonyms = [*labels[1:], *texts([iri], SYNONYMS), *(split(alias)[1] for alias in aliases)]
    synonyms += (text for text in texts(aliases, (*LABELS, *SYNONYMS)) if text not in labels)
    return Note("".join(labels[:1]), "".join(definitions[:1]), tuple(sorted(set(synonyms))))


def _says_more(name: str, label: str) -> bool:
    own, other = set(words(name)), set(words(label))
    return not (any(map(str.isdigit, name)) or own <= other or other <= own)


def read_deprecations(
    graph: TripleIndex, iris: Mapping[Ref, str], names: Mapping[Kind, Mapping[str, str]]
) -> Iterator[tuple[Ref, tuple[str, ...]]]:
    """The deprecated terms, each with the terms of its kind that replace it."""
    for ref, iri in iris.items():
        said = graph.about.get(iri, {})
        if DEPRECATED in said or ref.kind is not Kind.INSTANCE:
            marks = (mark.value.strip().lower() for mark in _literals(graph, iri, DEPRECATED))
            if {"true", "1"}.intersection(marks) or any(t in DEPRECATED_TYPES for t in said.get(TYPE, ())):
                others = (_address(value) for link in REPLACED_BY for value in said.get(link, ()))
                named = {names[ref.kind].get(other, ref.name) for other in others}
                yield ref, tuple(sorted(named - {ref.name}))


def label_axioms(graph: TripleIndex, iris: Mapping[Ref, str], own: Collection[str]) -> Iterator[Axiom]:
    """For the `own` terms, where they have several labels in a language, or none while most have one."""
    unlabelled: dict[Kind, list[Ref]] = {kind: [] for kind in Kind}
    labelled = dict.fromkeys(Kind, 0)
    for ref, iri in iris.items():
        if iri not in own:
            continue
        said = graph.about[iri]
        preferred = f"{SKOS}prefLabel" if f"{SKOS}prefLabel" in said else LABELS[0]
        if preferred not in said:
            unlabelled[ref.kind].append(ref)
            continue
        labelled[ref.kind] += 1
        if len(said[preferred]) > 1:
            by_language: dict[str, set[str]] = {}
            for text in _literals(graph, iri, preferred):
                by_language.setdefault(text.language or "", set()).add(text.value)
            for language, texts in by_language.items():
                if len(texts) > 1:
                    yield Axiom(Claim.LABELS, (ref, *(Literal(t, language=language) for t in sorted(texts))))
    for kind in (Kind.CATEGORY, Kind.PREDICATE):
        if labelled[kind] > len(unlabelled[kind]):
            yield from (Axiom(Claim.LABELS, (ref,)) for ref in unlabelled[kind])


def _literals(graph: TripleIndex, iri: str, link: str) -> list[ox.Literal]:
    return [value for value in graph.values(iri, link) if isinstance(value, ox.Literal) and value.value]


def _remoteness(text: ox.Literal, language: str) -> int:
    """The language itself, a form of it, no language, English, and then any other."""
    if not (tag := text.language):
        return 0 if language == ENGLISH else 2
    if primary(tag) == primary(language):
        return 1 if "-" in language and tag.lower() != language.lower() else 0
    return 3 if primary(tag) == ENGLISH else _FOREIGN


def _address(value: object) -> str:
    """OBO's files often give a replacement as a text such as "GO:0005575"."""
    if not isinstance(value, ox.Literal):
        return str(value)
    text = value.value.strip()
    return text if "/" in text else f"http://purl.obolibrary.org/obo/{text.replace(':', '_', 1)}"
