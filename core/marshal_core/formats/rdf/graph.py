"""Triples indexed by subject, RDF's idioms for values and lists, and short names for IRIs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

import pyoxigraph as ox

from marshal_core.formats.rdf.triples import OWL, RDF, RDFS, SHACL, SKOS, XSD, Triple, Value, is_blank
from marshal_core.model.facts import BOOLEAN, LINK, NUMBER, NUMERAL, TEXT, Literal
from marshal_core.model.formulas import is_variable
from marshal_core.model.names import name_fault

TYPE, SUBCLASS, EQUIVALENT = f"{RDF}type", f"{RDFS}subClassOf", f"{OWL}equivalentClass"
DOMAIN, RANGE = f"{RDFS}domain", f"{RDFS}range"
CONCEPT, BROADER, NARROWER = f"{SKOS}Concept", f"{SKOS}broader", f"{SKOS}narrower"
IMPORTS, DEPRECATED = f"{OWL}imports", f"{OWL}deprecated"
REPLACED_BY = ("http://purl.org/dc/terms/isReplacedBy", "http://purl.obolibrary.org/obo/IAO_0100001")
LABELS = (f"{RDFS}label", f"{SKOS}prefLabel")
DEFINITIONS = (
    f"{SKOS}definition",
    "http://purl.obolibrary.org/obo/IAO_0000115",
    "https://spec.industrialontologies.org/ontology/annotation/naturalLanguageDefinition",
    f"{RDFS}comment",
)
SYNONYMS = (f"{SKOS}altLabel", "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym")
NOTES = frozenset((*LABELS, *DEFINITIONS, *SYNONYMS))
# The languages that ontologies are written in, as against what they are about.
BUILT_IN = (RDF, RDFS, OWL, XSD, SHACL, "http://www.w3.org/2003/11/swrl")

_INTEGERS = ("integer", "int", "long", "short", "byte", "nonNegativeInteger", "positiveInteger")
_NUMERIC = (*_INTEGERS, "negativeInteger", "nonPositiveInteger", "decimal", "double", "float")
_UNSIGNED = ("unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte")
_TYPES = {f"{XSD}{name}": NUMBER for name in (*_NUMERIC, *_UNSIGNED)} | {
    f"{XSD}boolean": BOOLEAN,
    f"{XSD}string": TEXT,
    f"{RDF}langString": TEXT,
}

_VALUE = ("#value", "/value", "/numericValue")

OWN = "urn:marshal:"  # begins the IRIs that Marshal makes where the sources have none


class TripleIndex:
    """Triples by subject and predicate."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.about: dict[str, dict[str, list[Value]]] = {}
        for subject, predicate, value in triples:
            if (said := self.about.get(subject)) is None:
                self.about[subject] = {predicate: [value]}
            elif predicate in said:
                said[predicate].append(value)
            else:
                said[predicate] = [value]

    def updated(self, subjects: Collection[str], triples: Iterable[Triple]) -> TripleIndex:
        """A copy in which what is said of some subjects is taken from the triples."""
        index = TripleIndex([triple for triple in triples if triple[0] in subjects])
        index.about, fresh = self.about.copy(), index.about
        for subject in subjects:
            index.about.pop(subject, None)
        index.about |= fresh
        return index

    def values(self, subject: Value, predicate: str) -> list[Value]:
        said = self.about.get(subject) if isinstance(subject, str) else None
        return said.get(predicate, []) if said else []

    def named(self, subject: str, predicate: str) -> list[str]:
        return [v for v in self.values(subject, predicate) if isinstance(v, str) and not v.startswith("_:")]

    def triples(self, subject: str) -> list[Triple]:
        return [(subject, p, value) for p, values in self.about.get(subject, {}).items() for value in values]

    def unwrapped(self, value: Value) -> str | ox.Literal | None:
        """A blank node stands for its "value", or for the only thing that is said of it, if either."""
        if isinstance(value, str) and value.startswith("_:"):
            said = {p: values for p, values in self.about.get(value, {}).items() if p != TYPE}
            chosen = [v for p, vs in said.items() if len(said) == 1 or p.endswith(_VALUE) for v in vs]
            if len(chosen) != 1 or is_blank(chosen[0]):
                return None
            value = chosen[0]
        return None if isinstance(value, ox.Triple) else value

    def classes(self, subject: str, predicate: str, operator: str) -> list[str]:
        """The named classes that are values, or operands of a value such as [ owl:unionOf (A B) ]."""
        blank = (value for value in self.values(subject, predicate) if is_blank(value))
        lists = (head for value in blank for head in self.values(value, f"{OWL}{operator}"))
        return [*self.named(subject, predicate), *(item for head in lists for item in self.items(head))]

    def items(self, head: Value) -> Iterator[str]:
        """The IRIs in a list."""
        return (item for item in self.cells(head) if isinstance(item, str) and not is_blank(item))

    def cells(self, head: Value) -> Iterator[Value]:
        """All that is in a list."""
        seen = set()
        while isinstance(head, str) and head not in seen:
            seen.add(head)
            yield from self.values(head, f"{RDF}first")
            head = next(iter(self.values(head, f"{RDF}rest")), head)


def from_rdf(value: str | ox.Literal) -> Literal:
    """A literal, or an address that names no instance."""
    if isinstance(value, str):
        return Literal(value, LINK)
    text, datatype = value.value, value.datatype.value
    kind = _TYPES.get(datatype, datatype)
    return Literal(
        text, datatype if kind == NUMBER and not NUMERAL.fullmatch(text) else kind, value.language or ""
    )


def to_rdf(literal: Literal) -> Value:
    """A literal as an RDF value.

    Raises ValueError for an address, datatype or language that RDF does not allow.
    """
    text, kind = literal.text, literal.type
    if kind == LINK:
        return ox.NamedNode(text).value
    if kind == TEXT:
        return ox.Literal(text, language=literal.language or None)
    if kind == NUMBER:
        kind = XSD + ("double" if "e" in text.lower() else "decimal" if "." in text else "integer")
    return ox.Literal(text, datatype=ox.NamedNode(f"{XSD}boolean" if kind == BOOLEAN else kind))


@lru_cache(maxsize=1 << 16)
def split(iri: str) -> tuple[str, str]:
    """The namespace and the local name."""
    trimmed = iri.rstrip("#/")
    cut = trimmed.find("#") + 1 or trimmed.rfind("/") + 1 or trimmed.rfind(":") + 1
    return trimmed[:cut], trimmed[cut:] or iri


@lru_cache(maxsize=1 << 10)
def qualifier(namespace: str) -> str:
    """The last word of a namespace: "http://example.org/plant/north#" gives "north"."""
    return re.split("[/:#]", namespace.rstrip("#/:"))[-1]


def short_names(iris: Collection[str]) -> dict[str, str]:
    """The local name where no other IRI has it, or else "north:pump_1", or else the whole IRI."""
    names = {iri: _readable(iri) for iri in iris}
    names |= {iri: f"{qualifier(split(iri)[0])}:{names[iri]}" for iri in _ambiguous(names)}
    return names | {iri: iri for iri in _ambiguous(names)}


def _ambiguous(names: dict[str, str]) -> list[str]:
    uses = Counter(names.values())
    return [iri for iri, name in names.items() if uses[name] > 1]


@lru_cache(maxsize=1 << 16)
def _readable(iri: str) -> str:
    if "%" in (local := split(iri)[1]):
        plain = unquote(local, errors="surrogateescape" if (own := iri.startswith(OWN)) else "replace")
        if name_fault(plain) is None or (own and not is_variable(plain)):
            return plain
    # The model would take it for a variable.
    return f"%3F{local[1:]}" if local.startswith("?") else local
