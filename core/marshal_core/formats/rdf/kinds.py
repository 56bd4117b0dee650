"""Which IRIs of a graph are categories, which are predicates, and which are instances."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from pathlib import Path

from marshal_core.formats.rdf.graph import (
    BROADER,
    BUILT_IN,
    CONCEPT,
    DOMAIN,
    EQUIVALENT,
    NARROWER,
    NOTES,
    OWN,
    RANGE,
    REPLACED_BY,
    SUBCLASS,
    TYPE,
    TripleIndex,
    split,
)
from marshal_core.formats.rdf.triples import OWL, RDF, RDFS, SKOS
from marshal_core.model.ontology import reach

_CLASS_TYPES = {f"{OWL}Class", f"{RDFS}Class", f"{OWL}DeprecatedClass"}
_CLASS_AXIOMS = (SUBCLASS, EQUIVALENT, f"{OWL}disjointWith")
_PROPERTY_AXIOMS = (DOMAIN, RANGE, f"{RDFS}subPropertyOf", f"{OWL}inverseOf", f"{OWL}equivalentProperty")
_ANYTHING = {f"{OWL}NamedIndividual", f"{OWL}Thing", f"{RDFS}Resource"}
_GROUPINGS = {f"{SKOS}ConceptScheme", f"{SKOS}Collection", f"{SKOS}OrderedCollection"}
# A file that has individuals for fewer of its classes than this describes a field, not a world.
_SCHEMA_SHARE = 0.1
# Said of a schema's individual, so that it stays vocabulary in one file with the data.
DEFINED_BY, VOCABULARY = f"{RDFS}isDefinedBy", f"{OWN}vocabulary"


def leaders_of(graph: TripleIndex, kinds: IriKinds) -> dict[str, str]:
    """For each class, the one of its equivalents that most individuals have as their type."""
    groups = {iri: [iri] for iri in kinds.classes}
    for iri in kinds.classes:
        for other in graph.named(iri, EQUIVALENT):
            if other in groups and groups[other] is not groups[iri]:
                small, large = sorted((groups[iri], groups[other]), key=len)
                large += small
                groups |= dict.fromkeys(small, large)
    uses = Counter(chain.from_iterable(kinds.types_of(kinds.individuals)))
    leaders: dict[str, str] = {}
    for iri, group in groups.items():
        if iri not in leaders:
            # Of unused names, the longest is the one that is no abbreviation.
            leaders |= dict.fromkeys(
                group, min(group, key=lambda c: (-uses[c], c not in graph.about, -len(c), c))
            )
    return leaders


@lru_cache(maxsize=4096)
def states_fact(predicate: str) -> bool:
    """Whether a property says something of the world, and not of the ontology or its terms."""
    return predicate == f"{RDF}value" or not (
        predicate.startswith(BUILT_IN) or predicate in (*NOTES, *REPLACED_BY)
    )


class IriKinds:
    """Which IRIs are classes, properties and the individuals to curate.

    `subjects` are the IRIs that each file describes. `vocabulary` holds each schema's individuals, and
    `concepts` those of the classes that are a thesaurus's. With `earlier`, only the `touched` have changed.
    """

    def __init__(
        self,
        graph: TripleIndex,
        subjects: Mapping[Path, Collection[str]],
        earlier: IriKinds | None,
        touched: set[str],
    ) -> None:
        self.graph = graph
        self.classes: set[str] = set()
        self.properties: set[str] = set()
        self.individuals: set[str] = set()
        self.concepts: set[str] = set()
        self.vocabulary: dict[Path, set[str]] = {}
        self._only_labelled: set[str] = set()
        self._types: dict[str, list[str]] = {}
        self._language: tuple[frozenset[str], ...] = ()
        self._sort_subjects(earlier, touched)
        self._described: frozenset[str] = frozenset(self.individuals)
        self._set_vocabulary_aside(subjects)
        self._find_concepts(subjects)
        self._follow_individuals()

    def _sort_subjects(self, earlier: IriKinds | None, touched: set[str]) -> None:
        graph, types = self.graph, self._types
        if earlier:
            types |= earlier._types
        for subject in touched if earlier else graph.about:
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
        if earlier and earlier._language == self._language:
            self.individuals.update(earlier._described.difference(touched, children))
        for subject in types.keys() - self.individuals:
            own = types[subject]
            links = graph.about[subject].keys()
            if subject in children or not (class_types.isdisjoint(own) and links.isdisjoint(_CLASS_AXIOMS)):
                if f"{RDFS}Datatype" not in own:
                    self.classes.update((subject, *graph.named(subject, EQUIVALENT)))
                    self.classes.update(graph.named(subject, SUBCLASS))
                    self.classes.update(graph.named(subject, f"{OWL}disjointWith"))
            elif not (property_types.isdisjoint(own) and links.isdisjoint(_PROPERTY_AXIOMS)):
                self.properties.add(subject)
            elif not own and not any(map(states_fact, links)):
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

    def _find_concepts(self, subjects: Mapping[Path, Collection[str]]) -> None:
        """A file with more concepts than classes is a thesaurus. A flat list that data uses is no tree."""
        graph, about = self.graph, self.graph.about
        linked = {name for name in self.individuals if BROADER in about[name] or NARROWER in about[name]}
        typed = {name for name in self.individuals if CONCEPT in self._types[name]}
        found = typed | {name for name in linked if not self._types[name]}
        if found:
            for described in subjects.values():
                if len(own := found.intersection(described)) > len(self.classes.intersection(described)):
                    self.concepts |= own
        if not self.concepts:
            return
        linked &= self.concepts
        linked |= {
            other for name in linked for link in (BROADER, NARROWER) for other in graph.named(name, link)
        }
        groupings = {name for name in self.individuals if not _GROUPINGS.isdisjoint(self._types[name])}
        data = self.individuals - self.concepts - linked - groupings
        flat = self.concepts - linked
        is_code_list = any(value in flat for name in data for _, _, value in graph.triples(name))
        self.concepts = linked if is_code_list else linked | flat
        self.classes |= self.concepts
        self.individuals -= self.concepts | (set() if is_code_list else groupings)

    def _follow_individuals(self) -> None:
        """RDF needs no declarations: whatever they use as a class or a property is one."""
        graph, described = self.graph, [self.graph.about[name] for name in self.individuals]
        used = set(filter(states_fact, set[str]().union(*described)))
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
