"""A set of RDF files, and the ontology that they hold."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import (
    BUILT_IN,
    DEFINITIONS,
    DOMAIN,
    EQUIVALENT,
    LABELS,
    NOTES,
    OWN,
    RANGE,
    SUBCLASS,
    SYNONYMS,
    TYPE,
    TripleIndex,
    from_rdf,
    short_names,
    split,
)
from marshal_core.formats.rdf.triples import OWL, RDF, RDFS, Triple, Value, parse
from marshal_core.model.facts import Fact, Parameter, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology, reach
from marshal_core.model.records import Note

_IMPORTS = f"{OWL}imports"

_CLASS_TYPES = {f"{OWL}Class", f"{RDFS}Class", f"{OWL}DeprecatedClass"}
_CLASS_AXIOMS = (SUBCLASS, EQUIVALENT, f"{OWL}disjointWith")
_PROPERTY_AXIOMS = (DOMAIN, RANGE, f"{RDFS}subPropertyOf", f"{OWL}inverseOf", f"{OWL}equivalentProperty")
_ANYTHING = {f"{OWL}NamedIndividual", f"{OWL}Thing", f"{RDFS}Resource"}
# A file that has individuals for fewer of its classes than this describes a field, not a world.
_SCHEMA_SHARE = 0.1
# Said of a schema's individual, so that it stays vocabulary in one file with the data.
DEFINED_BY, VOCABULARY = f"{RDFS}isDefinedBy", f"{OWN}vocabulary"


class RdfSources:
    """RDF files, and the ontology that they hold.

    `names` gives the name of each IRI, by kind. Equivalent classes share one.
    """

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
        self.graph = TripleIndex(self.triples)
        roles = _IriKinds(self.graph, self._subjects)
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
        predicates = {iri: name for iri, name in self.names[Kind.PREDICATE].items() if _states_fact(iri)}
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

    def _warnings(self, roles: _IriKinds) -> Iterable[str]:
        yield from (f"{path.name} is empty." for path, triples in self._parsed.items() if not triples)
        for path, names in roles.vocabulary.items():
            yield f"{path.name} is read as a schema: its {len(names)} individuals count as vocabulary."
        imported = {value for _, link, value in self.triples if link == _IMPORTS and isinstance(value, str)}
        if missing := sorted(imported - self.graph.about.keys()):
            yield f"Imports are not fetched: {', '.join(missing)}. Open a copy together with these files."


def _leaders(graph: TripleIndex, roles: _IriKinds) -> dict[str, str]:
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


def _states_fact(predicate: str) -> bool:
    return predicate == f"{RDF}value" or not (predicate.startswith(BUILT_IN) or predicate in NOTES)


class _IriKinds:
    """Which IRIs are classes, properties and the individuals to curate.

    `subjects` are the IRIs that each file describes. `vocabulary` holds each schema's individuals.
    """

    def __init__(self, graph: TripleIndex, subjects: Mapping[Path, Collection[str]]) -> None:
        self.graph = graph
        self.classes: set[str] = set()
        self.properties: set[str] = set()
        self.individuals: set[str] = set()
        self.vocabulary: dict[Path, set[str]] = {}
        self._only_labelled: set[str] = set()
        self._sort_subjects()
        self._set_vocabulary_aside(subjects)
        self._follow_individuals()

    def _sort_subjects(self) -> None:
        graph, types = self.graph, dict[str, list[str]]()
        children: dict[str, list[str]] = defaultdict(list)
        for subject, said in graph.about.items():
            if not subject.startswith(("_:", *BUILT_IN)):
                types[subject] = graph.named(subject, TYPE)
                if SUBCLASS in said:
                    for parent in graph.named(subject, SUBCLASS):
                        children[parent].append(subject)
        # Kinds of class or property are part of the language too, and what they type is no individual.
        used = {*children, *(name for names in types.values() for name in names)}
        built_in = {name for name in used if name.startswith(BUILT_IN)} - _ANYTHING
        class_types = reach(_CLASS_TYPES, children)
        property_types = reach((name for name in built_in if name.endswith("Property")), children)
        language = reach(built_in, children)
        for subject, own in types.items():
            links = graph.about[subject].keys()
            if subject in children or not (class_types.isdisjoint(own) and links.isdisjoint(_CLASS_AXIOMS)):
                if f"{RDFS}Datatype" not in own:
                    self.classes.update((subject, *graph.named(subject, EQUIVALENT)))
                    self.classes.update(graph.named(subject, SUBCLASS))
            elif not (property_types.isdisjoint(own) and links.isdisjoint(_PROPERTY_AXIOMS)):
                self.properties.add(subject)
            elif not own and not any(map(_states_fact, links)):
                self._only_labelled.add(subject)
            elif language.isdisjoint(own):
                self.individuals.add(subject)
        self.classes = {name for name in self.classes - language if not name.startswith(BUILT_IN)}

    def _set_vocabulary_aside(self, subjects: Mapping[Path, Collection[str]]) -> None:
        """A schema's individuals are its vocabulary, unless the data describes them or their like."""
        self.individuals -= {n for n in self.individuals if VOCABULARY in self.graph.named(n, DEFINED_BY)}
        own = {path: self.individuals.intersection(described) for path, described in subjects.items()}
        schemas = []
        for path, described in subjects.items():
            if classes := self.classes.intersection(described):
                populated = classes & self._types_of(own[path])
                if len(populated) < _SCHEMA_SHARE * len(classes):
                    schemas.append(path)
        data = {name for path in subjects if path not in schemas for name in own[path]}
        alike = self._types_of(data) - _ANYTHING if schemas else set()
        if not data:
            return
        for path in schemas:
            if names := {n for n in own[path] - data if alike.isdisjoint(self.graph.named(n, TYPE))}:
                self.vocabulary[path] = names
                self.individuals -= names

    def _follow_individuals(self) -> None:
        """RDF needs no declarations: whatever they use as a class or a property is one."""
        graph, used, mentioned = self.graph, set[str](), set[str]()
        for name in self.individuals:
            for predicate, values in graph.about[name].items():
                if predicate in used or _states_fact(predicate):
                    used.add(predicate)
                    mentioned.update(v for v in values if isinstance(v, str))
        self.properties |= used
        self.classes |= {name for name in self._types_of(self.individuals) if not name.startswith(BUILT_IN)}
        # Undescribed IRIs among the individuals' own are individuals too; others are links to elsewhere.
        mentioned = {name for name in mentioned if name not in graph.about or name in self._only_labelled}
        namespaces = {split(name)[0] for name in self.individuals} if mentioned else set()
        self.individuals |= {n for n in mentioned - self.classes if split(n)[0] in namespaces}

    def _types_of(self, names: Iterable[str]) -> set[str]:
        return {category for name in names for category in self.graph.named(name, TYPE)}
