"""Which IRIs are classes, properties and the individuals to curate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from marshal_core.formats.rdf.graph import BUILT_IN, DOMAIN, EQUIVALENT, NOTES, RANGE, SUBCLASS, TYPE, Graph
from marshal_core.formats.rdf.naming import OWN, split
from marshal_core.formats.rdf.triples import OWL, RDF, RDFS
from marshal_core.model.ontology import reach

_CLASS_TYPES = {f"{OWL}Class", f"{RDFS}Class", f"{OWL}DeprecatedClass"}
_CLASS_AXIOMS = (SUBCLASS, EQUIVALENT, f"{OWL}disjointWith")
_PROPERTY_AXIOMS = (DOMAIN, RANGE, f"{RDFS}subPropertyOf", f"{OWL}inverseOf", f"{OWL}equivalentProperty")
_ANYTHING = {f"{OWL}NamedIndividual", f"{OWL}Thing", f"{RDFS}Resource"}
# A file that has individuals for fewer of its classes than this describes a field, not a world.
_SCHEMA_SHARE = 0.1
# Said of a schema's individual, so that it stays vocabulary in one file with the data.
DEFINED_BY, VOCABULARY = f"{RDFS}isDefinedBy", f"{OWN}vocabulary"


def states_fact(predicate: str) -> bool:
    return predicate == f"{RDF}value" or not (predicate.startswith(BUILT_IN) or predicate in NOTES)


class Roles:
    """`subjects` are the IRIs that each file describes. `vocabulary` holds each schema's individuals."""

    def __init__(self, graph: Graph, subjects: Mapping[Path, Collection[str]]) -> None:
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
                for parent in graph.named(subject, SUBCLASS) if SUBCLASS in said else ():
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
            elif not own and not any(map(states_fact, links)):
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
        for path in schemas if data else ():
            if names := {n for n in own[path] - data if alike.isdisjoint(self.graph.named(n, TYPE))}:
                self.vocabulary[path] = names
                self.individuals -= names

    def _follow_individuals(self) -> None:
        """RDF needs no declarations: whatever they use as a class or a property is one."""
        graph, used, mentioned = self.graph, set[str](), set[str]()
        for name in self.individuals:
            for predicate, values in graph.about[name].items():
                if predicate in used or states_fact(predicate):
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
