"""A set of RDF files, and the ontology that they hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from marshal_core.formats.rdf.axioms import AxiomReader
from marshal_core.formats.rdf.graph import (
    BROADER,
    BUILT_IN,
    DEPRECATED,
    DOMAIN,
    EQUIVALENT,
    IMPORTS,
    LABELS,
    NARROWER,
    NOTES,
    RANGE,
    SUBCLASS,
    TYPE,
    TripleIndex,
    from_rdf,
    short_names,
    split,
)
from marshal_core.formats.rdf.kinds import IriKinds, leaders_of, states_fact
from marshal_core.formats.rdf.notes import label_axioms, primary, read_deprecations, read_note
from marshal_core.formats.rdf.triples import OWL, Triple, Value, is_blank, parse
from marshal_core.model.facts import Fact, Literal, Parameter, Predicate
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import ENGLISH, Note

_VERSION, _INTERSECTION = f"{OWL}versionIRI", f"{OWL}intersectionOf"
_GIVE_PARENTS = frozenset((SUBCLASS, EQUIVALENT, _INTERSECTION))


class Rereading(NamedTuple):
    """What spares reading edited files afresh: their triples, and the subjects of those that changed."""

    earlier: RdfSources
    parsed: dict[Path, list[Triple]]
    touched: set[str]


class RdfSources:
    """RDF files, and the ontology that they hold.

    `names` gives the name of each IRI, by kind. Equivalent classes share one.
    `imported` are the files that were opened only because another imports them. Notes are read in `language`
    where they can be. `concepts` are the categories that belong to a thesaurus.

    Every save reads its result, so this must stay quick. With a `Rereading`, a note or an instance's rows
    are read again only if its own triples, or the names in them, have changed.
    """

    def __init__(
        self,
        files: Mapping[Path, bytes],
        again: Rereading | None = None,
        imported: Collection[Path] = (),
        language: str = ENGLISH,
    ) -> None:
        self.files = dict(files)
        self.imported: set[Path] = again.earlier.imported if again else set(imported)
        self.language: str = again.earlier.language if again else language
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
        earlier, touched = (again.earlier.kinds, again.touched) if again else (None, set())
        self.kinds: IriKinds = IriKinds(self.graph, self.subjects, earlier, touched)
        kinds = self.kinds
        self.concepts = kinds.concepts
        self.vocabulary = {iri for iris in kinds.vocabulary.values() for iri in iris}
        leaders = leaders_of(self.graph, kinds)
        same = again.earlier if again and again.earlier.kinds.individuals == kinds.individuals else None
        self.names: dict[Kind, dict[str, str]] = {kind: dict[str, str]() for kind in Kind} | {
            Kind.CATEGORY: short_names(sorted(set(leaders.values()))),
            Kind.INSTANCE: same.names[Kind.INSTANCE] if same else short_names(sorted(kinds.individuals)),
            Kind.PREDICATE: short_names(sorted(kinds.properties)),
        }
        self.iris = {
            Ref(kind, name): iri for kind, named in self.names.items() for iri, name in named.items()
        }
        categories = self.names[Kind.CATEGORY]
        categories |= {iri: categories[leader] for iri, leader in sorted(leaders.items())}
        self.ontology = Ontology()
        self._notes: dict[tuple[str, ...], Note] = {}  # by the IRIs that each was read from
        self._read_hierarchy()
        self._read_signatures()
        self._read_instances(self._carry_over(again) if again else self.names[Kind.INSTANCE])
        self._read_notes(again)
        self.ontology.deprecated.update(read_deprecations(self.graph, self.iris, self.names))
        # A save compares no axioms, so it need not read them.
        self.warnings = [] if again else [*self._read_axioms(), *self._warnings(kinds)]

    def name_of(self, kind: Kind, iri: str) -> str | None:
        return self.names[kind].get(iri)

    def home(self, ref: Ref | None) -> Path:
        if ref in self.iris:
            return self._homes[self.iris[ref]]
        return self._main_files[ref.kind if ref else Kind.INSTANCE]

    def unmet_imports(self) -> dict[str, Path]:
        """The imports that none of the files answers to, each with a file that asks for it."""
        headers = [iri for iri, said in self.graph.about.items() if IMPORTS in said]
        wanted = [(iri, other) for iri in headers for other in self.graph.named(iri, IMPORTS)]
        unmet = [(iri, other) for iri, other in wanted if not self.declares_ontology(other)]
        return {other: path for iri, other in unmet for path, said in self.subjects.items() if iri in said}

    def declares_ontology(self, iri: str) -> bool:
        """Whether one of the files is the ontology, or the version of it, that an IRI names."""
        return iri in self._versions or any(iri.rstrip("#/") + end in self.graph.about for end in ("", *"#/"))

    @cached_property
    def _versions(self) -> set[Value]:
        return {
            version for said in self.graph.about.values() if _VERSION in said for version in said[_VERSION]
        }

    def annotations(self, iri: str) -> list[tuple[str, Literal]]:
        """What is said of a class or a property besides its axioms, each value after its property's name."""
        said = ((link, value) for _, link, value in self.graph.triples(iri) if link != DEPRECATED)
        shown = (pair for pair in said if isinstance(pair[1], ox.Literal) or not pair[0].startswith(BUILT_IN))
        return [
            (self._title(link), from_rdf(value))
            for link, value in shown
            if link not in (BROADER, NARROWER) and not (is_blank(value) or isinstance(value, ox.Triple))
        ]

    def _title(self, iri: str) -> str:
        return read_note(self.graph, iri, (), self.language).label or " ".join(words(split(iri)[1]))

    def languages(self) -> list[str]:
        """Those that the labels are in, the commonest first."""
        labels = (
            value for _, link, value in self.triples if link in LABELS and isinstance(value, ox.Literal)
        )
        tags = Counter(primary(label.language) for label in labels if label.language)
        return [tag for tag, _ in tags.most_common()]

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
        own = {path: subjects for path, subjects in self.subjects.items() if path not in self.imported}
        counts = {
            kind: {path: len(named.keys() & subjects) for path, subjects in own.items()}
            for kind, named in self.names.items()
        }
        instances = counts[Kind.INSTANCE]
        return {kind: max((n, instances[p], p) for p, n in counts[kind].items())[2] for kind in Kind}

    def _categories(self, iris: Iterable[str]) -> tuple[str, ...]:
        names = self.names[Kind.CATEGORY]
        return tuple(sorted({names[iri] for iri in iris if iri in names}))

    def _read_hierarchy(self) -> None:
        graph, named = self.graph, self.names[Kind.CATEGORY]
        parents = {name: set[str]() for name in named.values()}
        for iri, name in named.items():
            if not _GIVE_PARENTS.isdisjoint(graph.about.get(iri, ())):
                above = [c for p in (SUBCLASS, EQUIVALENT) for c in graph.classes(iri, p, "intersectionOf")]
                above += (c for head in graph.values(iri, _INTERSECTION) for c in graph.items(head))
                parents[name].update(named[c] for c in above if named.get(c, name) != name)
        for iri in self.concepts:
            upward = [(iri, parent) for parent in graph.named(iri, BROADER)]
            for child, parent in (*upward, *((child, iri) for child in graph.named(iri, NARROWER))):
                if child in named and parent in named:
                    parents[named[child]].add(named[parent])
        self.ontology.categories.update({name: tuple(sorted(above)) for name, above in parents.items()})

    def _read_signatures(self) -> None:
        graph = self.graph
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
        return {iri: instances[iri] for iri in sorted(stale) if iri in instances}

    def _read_instances(self, unread: Mapping[str, str]) -> None:
        graph, instances, facts = self.graph, self.names[Kind.INSTANCE], self.ontology.facts
        predicates = {iri: name for iri, name in self.names[Kind.PREDICATE].items() if states_fact(iri)}
        for iri, name in unread.items():
            self.ontology.instances[name] = self._categories(graph.named(iri, TYPE))
            for link, values in graph.about.get(iri, {}).items():
                if predicate := predicates.get(link):
                    for value in values:
                        if (plain := graph.unwrapped(value)) is not None:
                            known = instances.get(plain) if isinstance(plain, str) else None
                            facts[Fact(predicate, (name, known or from_rdf(plain)))] = True

    def _read_notes(self, again: Rereading | None) -> None:
        others: dict[Ref, list[str]] = {}
        for iri, name in self.names[Kind.CATEGORY].items():
            if iri != self.iris[ref := Ref(Kind.CATEGORY, name)]:
                others.setdefault(ref, []).append(iri)
        known, touched = (again.earlier._notes, again.touched) if again else ({}, set())
        for ref, iri in self.iris.items():
            aliases = others.get(ref, ())
            if aliases or not NOTES.isdisjoint(self.graph.about.get(iri, ())):
                note = known.get(iris := (iri, *aliases))
                if note is None or not touched.isdisjoint(iris):
                    note = read_note(self.graph, iri, aliases, self.language)
                self._notes[iris] = note
                if note != Note():
                    self.ontology.notes[ref] = note

    def _read_axioms(self) -> Iterator[str]:
        """Returns a warning if some cannot be read."""
        reader = AxiomReader(self.graph, self.names)
        self.ontology.axioms.update(reader.read(self.ontology.predicates))
        own = set[str]().union(*(said for path, said in self.subjects.items() if path not in self.imported))
        self.ontology.axioms.update(dict.fromkeys(label_axioms(self.graph, self.iris, own), True))
        if reader.unread:
            yield f"Not shown or checked, as they are not well-formed OWL: {counted(reader.unread, 'axiom')}."

    def _warnings(self, kinds: IriKinds) -> Iterable[str]:
        yield from (f"{path.name} is empty." for path, triples in self.parsed.items() if not triples)
        for path, names in kinds.vocabulary.items():
            yield f"{path.name} is read as a schema: its {len(names)} individuals count as vocabulary."
