"""A set of RDF files, and the ontology that they hold."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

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
from marshal_core.formats.rdf.triples import OWL, RDF, RDFS, Triple, Value, is_blank, parse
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


class Rereading(NamedTuple):
    """What spares reading edited files afresh: their triples, and the subjects of those that changed."""

    earlier: RdfSources
    parsed: dict[Path, list[Triple]]
    touched: set[str]


class RdfSources:
    """RDF files, and the ontology that they hold.

    `names` gives the name of each IRI, by kind. Equivalent classes share one.
    `imported` are the files that were opened only because another imports them.

    Every save reads its result, so this must stay quick. With a `Rereading`, an instance's rows are read
    again only if its own triples, or the names in them, have changed.
    """

    def __init__(self, files: Mapping[Path, bytes], again: Rereading | None = None) -> None:
        self.files = dict(files)
        self.imported: set[Path] = again.earlier.imported if again else set()
        self.prefixes: dict[str, str] = again.earlier.prefixes if again else {}
        self.parsed: dict[Path, list[Triple]] = again.earlier.parsed | again.parsed if again else {}
        for scope, path in enumerate(sorted(files, key=lambda path: (path.name, path))):
            if path not in self.parsed:
                self.parsed[path], prefixes = parse(path, files[path], scope)
                self.prefixes = prefixes | self.prefixes
        self.subjects: dict[Path, set[str]] = {
            path: again.earlier.subjects[path] if again and path not in again.parsed else {t[0] for t in said}
            for path, said in self.parsed.items()
        }
        self.triples = [*chain.from_iterable(self.parsed.values())]
        self.graph: TripleIndex = (
            again.earlier.graph.updated(again.touched, self.triples) if again else TripleIndex(self.triples)
        )
        roles = self.roles = _IriKinds(self.graph, self.subjects, again)
        self.vocabulary = {iri for iris in roles.vocabulary.values() for iri in iris}
        leaders = _leaders(self.graph, roles)
        same = again.earlier if again and again.earlier.roles.individuals == roles.individuals else None
        self.names: dict[Kind, dict[str, str]] = {kind: dict[str, str]() for kind in Kind} | {
            Kind.CATEGORY: short_names(sorted(set(leaders.values()))),
            Kind.INSTANCE: same.names[Kind.INSTANCE] if same else short_names(sorted(roles.individuals)),
            Kind.PREDICATE: short_names(sorted(roles.properties)),
        }
        self.iris = {
            Ref(kind, name): iri for kind, named in self.names.items() for iri, name in named.items()
        }
        categories = self.names[Kind.CATEGORY]
        categories |= {iri: categories[leader] for iri, leader in sorted(leaders.items())}
        self.ontology = Ontology()
        self._read_schema()
        unread = self._carry_over(again) if again else self.names[Kind.INSTANCE]
        self._read_instances(unread)
        self._read_notes(unread)
        self.warnings = [] if again else [*self._warnings(roles)]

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
        files = [*reversed(self.parsed.items())]
        mentions = {node: path for path, triples in files for triple in triples for node in triple[1:]}
        return mentions | {subject: path for path, _ in files for subject in self.subjects[path]}

    @cached_property
    def _main_files(self) -> dict[Kind, Path]:
        """The file that describes most names of each kind, or failing that most instances."""
        counts = {
            kind: {path: len(named.keys() & subjects) for path, subjects in self.subjects.items()}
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

    def _carry_over(self, again: Rereading) -> dict[str, str]:
        """Copy the rows of the instances that read as they did, and return the others with their names."""
        earlier, instances = again.earlier, self.names[Kind.INSTANCE]
        renamed = {iri for kind in Kind for iri, _ in earlier.names[kind].items() ^ self.names[kind].items()}
        stale = again.touched | renamed
        # A value may lie in a blank node, one step away.
        wrappers = {iri for iri in again.touched if is_blank(iri)}
        if renamed:
            stale |= {s for s, p, o in self.triples if p in renamed or (type(o) is str and o in renamed)}
            wrappers |= {iri for iri in stale if is_blank(iri)}
        if wrappers:
            stale |= {s for s, _, o in self.triples if type(o) is str and o in wrappers}
        dropped = {earlier.names[Kind.INSTANCE].get(iri) for iri in stale}
        old, new = earlier.ontology, self.ontology
        new.instances.update({name: above for name, above in old.instances.items() if name not in dropped})
        new.facts.update(old.facts)
        for fact in [fact for fact in old.facts if fact.args[0] in dropped]:
            del new.facts[fact]
        kept = (ref for ref in old.notes if ref.kind is Kind.INSTANCE and ref.name not in dropped)
        new.notes.update({ref: old.notes[ref] for ref in kept})
        return {iri: instances[iri] for iri in sorted(stale) if iri in instances}

    def _read_instances(self, unread: Mapping[str, str]) -> None:
        graph, instances, facts = self.graph, self.names[Kind.INSTANCE], self.ontology.facts
        predicates = {iri: name for iri, name in self.names[Kind.PREDICATE].items() if _states_fact(iri)}
        for iri, name in unread.items():
            self.ontology.instances[name] = self._categories(graph.named(iri, TYPE))
            for link, values in graph.about.get(iri, {}).items():
                if predicate := predicates.get(link):
                    for value in values:
                        if (plain := graph.unwrapped(value)) is not None:
                            known = instances.get(plain) if isinstance(plain, str) else None
                            facts[Fact(predicate, (name, known or from_rdf(plain)))] = True

    def _read_notes(self, unread: Container[str]) -> None:
        others: dict[str, list[str]] = {}
        for iri, name in self.names[Kind.CATEGORY].items():
            if iri != self.iris[Ref(Kind.CATEGORY, name)]:
                others.setdefault(name, []).append(iri)
        for ref, iri in self.iris.items():
            if ref.kind is Kind.INSTANCE and iri not in unread:
                continue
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
        yield from (f"{path.name} is empty." for path, triples in self.parsed.items() if not triples)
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
    uses = Counter(chain.from_iterable(roles.types_of(roles.individuals)))
    leaders: dict[str, str] = {}
    for iri, group in groups.items():
        if iri not in leaders:
            # Of unused names, the longest is the one that is no abbreviation.
            leaders |= dict.fromkeys(
                group, min(group, key=lambda c: (-uses[c], c not in graph.about, -len(c), c))
            )
    return leaders


@lru_cache(maxsize=4096)
def _states_fact(predicate: str) -> bool:
    return predicate == f"{RDF}value" or not (predicate.startswith(BUILT_IN) or predicate in NOTES)


class _IriKinds:
    """Which IRIs are classes, properties and the individuals to curate.

    `subjects` are the IRIs that each file describes. `vocabulary` holds each schema's individuals.
    """

    def __init__(
        self, graph: TripleIndex, subjects: Mapping[Path, Collection[str]], again: Rereading | None
    ) -> None:
        self.graph = graph
        self.classes: set[str] = set()
        self.properties: set[str] = set()
        self.individuals: set[str] = set()
        self.vocabulary: dict[Path, set[str]] = {}
        self._only_labelled: set[str] = set()
        self._types: dict[str, list[str]] = {}
        self._language: tuple[frozenset[str], ...] = ()
        self._sort_subjects(again)
        self._described: frozenset[str] = frozenset(self.individuals)
        self._set_vocabulary_aside(subjects)
        self._follow_individuals()

    def _sort_subjects(self, again: Rereading | None) -> None:
        graph, types = self.graph, self._types
        if again:
            types |= again.earlier.roles._types
        for subject in again.touched if again else graph.about:
            if subject in graph.about and not subject.startswith(("_:", *BUILT_IN)):
                types[subject] = graph.named(subject, TYPE)
            else:
                types.pop(subject, None)
        children: dict[str, list[str]] = defaultdict(list)
        for subject in [subject for subject, said in graph.about.items() if SUBCLASS in said]:
            if subject in types:
                for parent in graph.named(subject, SUBCLASS):
                    children[parent].append(subject)
        # Kinds of class or property are part of the language too, and what they type is no individual.
        used = set(children).union(*types.values())
        built_in = {name for name in used if name.startswith(BUILT_IN)} - _ANYTHING
        class_types = reach(_CLASS_TYPES, children)
        property_types = reach((name for name in built_in if name.endswith("Property")), children)
        language = reach(built_in, children)
        self._language = class_types, property_types, language
        if again and again.earlier.roles._language == self._language:
            self.individuals.update(again.earlier.roles._described.difference(again.touched, children))
        for subject in types.keys() - self.individuals:
            own = types[subject]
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
        about = self.graph.about
        self.individuals -= {n for n in self.individuals if VOCABULARY in about[n].get(DEFINED_BY, ())}
        own = {path: self.individuals.intersection(described) for path, described in subjects.items()}
        schemas = []
        for path, described in subjects.items():
            if classes := self.classes.intersection(described):
                used = self._types_of(own[path])
                # Data does not become a schema by declaring a few classes of its own.
                if len(classes & used) < _SCHEMA_SHARE * len(classes) and len(used) < len(classes):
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
        graph, described = self.graph, [self.graph.about[name] for name in self.individuals]
        used = set(filter(_states_fact, set[str]().union(*described)))
        mentioned = {v for said in described for p in said if p in used for v in said[p] if type(v) is str}
        self.properties |= used
        self.classes |= {name for name in self._types_of(self.individuals) if not name.startswith(BUILT_IN)}
        # Undescribed IRIs among the individuals' own are individuals too; others are links to elsewhere.
        mentioned = {name for name in mentioned if name not in graph.about or name in self._only_labelled}
        namespaces = {split(name)[0] for name in self.individuals} if mentioned else set()
        self.individuals |= {n for n in mentioned - self.classes if split(n)[0] in namespaces}

    def _types_of(self, names: Iterable[str]) -> set[str]:
        return set[str]().union(*self.types_of(names))

    def types_of(self, names: Iterable[str]) -> Iterator[list[str]]:
        """The named types of each that has any."""
        return filter(None, map(self._types.get, names))
