"""A set of RDF files, and the ontology that they hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import (
    DEFINITIONS,
    DOMAIN,
    EQUIVALENT,
    LABELS,
    NOTES,
    RANGE,
    SUBCLASS,
    SYNONYMS,
    TYPE,
    Graph,
    from_rdf,
)
from marshal_core.formats.rdf.naming import short_names, split
from marshal_core.formats.rdf.roles import Roles, states_fact
from marshal_core.formats.rdf.triples import OWL, Triple, Value, parse
from marshal_core.model.facts import Fact, Parameter, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note

_IMPORTS = f"{OWL}imports"


class RdfSources:
    """`names` gives the name of each IRI, by kind. Equivalent classes share one."""

    def __init__(self, files: Mapping[Path, bytes]) -> None:
        self.files = dict(files)
        self.prefixes: dict[str, str] = {}
        self._subjects: dict[Path, set[str]] = {}
        self._parsed: dict[Path, list[Triple]] = {}
        for scope, path in enumerate(sorted(files, key=lambda path: (path.name, path))):
            triples, prefixes = parse(path, files[path], scope)
            self._parsed[path] = triples
            self.prefixes = prefixes | self.prefixes
            self._subjects[path] = {triple[0] for triple in triples}
        self.triples = [triple for triples in self._parsed.values() for triple in triples]
        self.graph = Graph(self.triples)
        roles = Roles(self.graph, self._subjects)
        self.vocabulary = {iri for iris in roles.vocabulary.values() for iri in iris}
        leaders = _leaders(self.graph, roles)
        self.names = {kind: dict[str, str]() for kind in Kind} | {
            Kind.CATEGORY: short_names(sorted(set(leaders.values()))),
            Kind.INSTANCE: short_names(sorted(roles.individuals)),
            Kind.PREDICATE: short_names(sorted(roles.properties)),
        }
        self.iris = {
            Ref(kind, name): iri for kind, named in self.names.items() for iri, name in named.items()
        }
        categories = self.names[Kind.CATEGORY]
        categories |= {iri: categories[leader] for iri, leader in sorted(leaders.items())}
        self.ontology = Ontology()
        self._read_schema()
        self._read_instances()
        self._read_notes()
        self.warnings = [*self._warnings(roles)]

    def name_of(self, kind: Kind, iri: str) -> str | None:
        return self.names[kind].get(iri)

    def home(self, ref: Ref | None) -> Path:
        if ref in self.iris:
            return self._homes[self.iris[ref]]
        return self._main_files[ref.kind if ref else Kind.INSTANCE]

    def holding(self, wanted: Ontology) -> RdfSources:
        return self

    def counts(self, ontology: Ontology) -> dict[str, int]:
        return {"facts": len(ontology.facts), "numeric_values": 0, "timed_literals": 0}

    @cached_property
    def _homes(self) -> dict[Value, Path]:
        """The first file that describes each IRI, or failing that mentions it."""
        files = [*reversed(self._parsed.items())]
        mentions = {node: path for path, triples in files for triple in triples for node in triple[1:]}
        return mentions | {subject: path for path, _ in files for subject in self._subjects[path]}

    @cached_property
    def _main_files(self) -> dict[Kind, Path]:
        """The file that describes most names of each kind, or failing that most instances."""
        counts = {
            kind: {path: len(named.keys() & subjects) for path, subjects in self._subjects.items()}
            for kind, named in self.names.items()
        }
        instances = counts[Kind.INSTANCE]
        return {kind: max((n, instances[p], p) for p, n in counts[kind].items())[2] for kind in Kind}

    def _categories(self, iris: Iterable[str]) -> tuple[str, ...]:
        names = self.names[Kind.CATEGORY]
        return tuple(sorted({names[iri] for iri in iris if iri in names}))

    def _read_schema(self) -> None:
        graph, categories = self.graph, self.ontology.categories
        for iri, name in self.names[Kind.CATEGORY].items():
            above = [c for link in (SUBCLASS, EQUIVALENT) for c in graph.classes(iri, link, "intersectionOf")]
            categories[name] = tuple(sorted({*categories.get(name, ()), *self._categories(above)} - {name}))
        for iri, name in self.names[Kind.PREDICATE].items():
            parameters = []
            for variable, link in (("?subject", DOMAIN), ("?value", RANGE)):
                allowed = graph.classes(iri, link, "unionOf")
                known = all(each in self.names[Kind.CATEGORY] for each in allowed)
                parameters.append(Parameter(variable, self._categories(allowed) if known else ()))
            self.ontology.predicates[name] = Predicate(tuple(parameters))

    def _read_instances(self) -> None:
        graph, instances, facts = self.graph, self.names[Kind.INSTANCE], self.ontology.facts
        predicates = {iri: name for iri, name in self.names[Kind.PREDICATE].items() if states_fact(iri)}
        for iri, name in instances.items():
            self.ontology.instances[name] = self._categories(graph.named(iri, TYPE))
            for link, values in graph.about.get(iri, {}).items():
                if predicate := predicates.get(link):
                    for value in values:
                        if (plain := graph.unwrapped(value)) is not None:
                            known = instances.get(plain) if isinstance(plain, str) else None
                            facts[Fact(predicate, (name, known or from_rdf(plain)))] = True

    def _read_notes(self) -> None:
        others: dict[str, list[str]] = {}
        for iri, name in self.names[Kind.CATEGORY].items():
            if iri != self.iris[Ref(Kind.CATEGORY, name)]:
                others.setdefault(name, []).append(iri)
        for ref, iri in self.iris.items():
            aliases = others.get(ref.name, []) if ref.kind is Kind.CATEGORY else []
            if aliases or not NOTES.isdisjoint(self.graph.about.get(iri, ())):
                labels = self._texts([iri], LABELS)
                definitions = self._texts([iri, *aliases], DEFINITIONS)
                synonyms = [*labels[1:], *self._texts([iri], SYNONYMS), *(split(a)[1] for a in aliases)]
                synonyms += (
                    text for text in self._texts(aliases, (*LABELS, *SYNONYMS)) if text not in labels
                )
                note = Note("".join(labels[:1]), "".join(definitions[:1]), tuple(sorted(set(synonyms))))
                if note != Note():
                    self.ontology.notes[ref] = note

    def _texts(self, iris: Iterable[str], links: Iterable[str]) -> list[str]:
        """Best first: by IRI, by link, then English or no language before any other."""
        texts: list[str] = []
        for iri in iris:
            for link in links:
                if values := self.graph.values(iri, link):
                    literals = (value for value in values if isinstance(value, ox.Literal))
                    ranked = sorted(((v.language or "en")[:2] != "en", v.value) for v in literals)
                    texts += [text for _, text in ranked if text and text not in texts[:1]]
        return texts

    def _warnings(self, roles: Roles) -> Iterable[str]:
        yield from (f"{path.name} is empty." for path, triples in self._parsed.items() if not triples)
        for path, names in roles.vocabulary.items():
            yield f"{path.name} is read as a schema: its {len(names)} individuals count as vocabulary."
        imported = {value for _, link, value in self.triples if link == _IMPORTS and isinstance(value, str)}
        if missing := sorted(imported - self.graph.about.keys()):
            yield f"Imports are not fetched: {', '.join(missing)}. Open a copy together with these files."


def _leaders(graph: Graph, roles: Roles) -> dict[str, str]:
    """For each class, the one of its equivalents that most individuals have as their type."""
    groups = {iri: [iri] for iri in roles.classes}
    for iri in roles.classes:
        for other in graph.named(iri, EQUIVALENT):
            if other in groups and groups[other] is not groups[iri]:
                small, large = sorted((groups[iri], groups[other]), key=len)
                large += small
                groups |= dict.fromkeys(small, large)
    uses = Counter(category for name in roles.individuals for category in graph.named(name, TYPE))
    leaders: dict[str, str] = {}
    for iri, group in groups.items():
        if iri not in leaders:
            # Of unused names, the longest is the one that is no abbreviation.
            leaders |= dict.fromkeys(
                group, min(group, key=lambda c: (-uses[c], c not in graph.about, -len(c), c))
            )
    return leaders
