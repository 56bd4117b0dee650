"""The IRI that each name of an ontology has, or gets, and where in the sources a new one belongs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from heapq import merge
from itertools import count, groupby, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from marshal_core.formats.rdf.graph import qualifier, split
from marshal_core.formats.rdf.sources import RdfSources
from marshal_core.formats.rdf.triples import OWL, RDF, is_blank
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

KINDS = (Kind.CATEGORY, Kind.INSTANCE, Kind.PREDICATE)
_SAMPLE = 200  # of a term's kin: enough to show their habits


class Place(NamedTuple):
    """Where a new term goes: its kind, its file, its namespace, and the IRIs of some terms like it there."""

    kind: Kind
    path: Path | None
    namespace: str
    kin: list[str]


class Naming:
    """The IRIs of an ontology's names. `moves` are the renames that change an IRI.

    A rename that `stays`, or whose IRI a protected file has, changes only the name. New terms go into files
    that are not protected, and into `namespace` if the sources suggest none.
    """

    def __init__(
        self,
        sources: RdfSources,
        wanted: Ontology,
        namespace: str,
        protected: Collection[Path],
        stays: Callable[[Ref, str], bool],
    ) -> None:
        self._sources, self._wanted, self._namespace, self._protected = sources, wanted, namespace, protected
        self.renames = {r: new for r, new in wanted.renamed.items() if r in sources.iris and new != r.name}
        self.places: dict[str, Place] = {}
        self.moves: dict[str, str] = {}
        self.given: dict[Ref, str] = {}  # to the names that the sources lack
        self._places: dict[tuple[Kind, tuple[str, ...]], Place] = {}
        moving = {}
        for ref, new in sorted(self.renames.items()):
            if not (stays(ref, new) or sources.iris[ref] in self._in_protected):
                moving[ref] = new
            elif self._known(Ref(ref.kind, new)) is None:
                self.given[Ref(ref.kind, new)] = sources.iris[ref]
        self._freed = {sources.iris[ref] for ref in moving}
        self._minted: set[str] = set()
        for ref, new in moving.items():
            old, target = sources.iris[ref], Ref(ref.kind, new)
            if (iri := self._known(target)) is None:
                iri = self.given[target] = self._mint(new, split(old)[0], ref)
            if iri != old:
                self.moves[old] = iri

    def iri(self, kind: Kind, name: str) -> str:
        if (iri := self._known(ref := Ref(kind, name))) is None:
            place = self._place(ref)
            iri = self.given[ref] = self._mint(name, place.namespace)
            self.places[iri] = place
        # One IRI can be both a class and an individual, and moves as both.
        return iri if ref in self.given else self.moves.get(iri, iri)

    def classes(self, name: str) -> set[str]:
        """Equivalent classes are one category, which any of their IRIs may stand for."""
        return self._equivalents.get(name) or {self.iri(Kind.CATEGORY, name)}

    def prefixes(self) -> dict[str, str]:
        """For the namespaces that are made where there are no sources."""
        return {} if self._sources.files else {str(kind): self.namespace(kind) for kind in KINDS}

    def namespace(self, kind: Kind) -> str:
        """Where names of a kind go if the sources suggest nothing."""
        return f"{self._namespace}/{kind}#"

    def _known(self, ref: Ref) -> str | None:
        return self.given.get(ref) or (None if ref in self.renames else self._sources.iris.get(ref))

    def _mint(self, name: str, namespace: str, renamed: Ref | None = None) -> str:
        base = namespace + _escaped(name.removeprefix(f"{qualifier(namespace)}:"))
        # A category may take the name of one of its equivalents, and then nothing moves.
        if renamed and base not in self._freed and self._sources.name_of(renamed.kind, base) == renamed.name:
            return self._sources.iris[renamed]
        candidates = (base if number == 1 else f"{base}_{number}" for number in count(1))
        self._minted.add(iri := next(each for each in candidates if not self._is_taken(each)))
        return iri

    def _is_taken(self, iri: str) -> bool:
        used = iri in self._sources.graph.about or any(iri in names for names in self._sources.names.values())
        return iri in self._minted or (used and iri not in self._freed)

    def _place(self, ref: Ref) -> Place:
        """With its siblings; and an instance among those of them that are where its facts lead."""
        wanted, kind = self._wanted, ref.kind
        filed = kind in (Kind.CATEGORY, Kind.INSTANCE)
        above = wanted.table(DECLARED_IN[kind]).get(ref.name, ()) if filed else ()
        linked = (
            (n for fact in self._new_facts.get(ref.name, ()) for n in fact) if kind is Kind.INSTANCE else ()
        )
        home = self._commonest(kind, self._own(kind, linked))
        if (key := (kind, (*above, str(home and home.path)))) not in self._places:
            rows = self._sources.ontology.table(DECLARED_IN[kind])
            in_order = merge(*(self._filed.get((kind, parent), ()) for parent in above))
            siblings = (name for (_, name), _ in groupby(in_order))
            found = (
                self._commonest(kind, self._own(kind, names, home))
                for names in (siblings, above if kind is Kind.CATEGORY else (), rows)
            )
            self._places[key] = next(filter(None, found), None) or self._first_place(kind)
        return self._places[key]

    def _own(self, kind: Kind, names: Iterable[str], home: Place | None = None) -> list[tuple[Path, str]]:
        """Some of the terms that an editable file describes, each after that file."""
        files = [home.path] if home and home.path else self._editable
        iris = (self._sources.iris.get(Ref(kind, name)) for name in names)
        found = ((p, iri) for iri in iris for p in files if iri and iri in self._sources.subjects[p])
        return [*islice(found, _SAMPLE)]

    def _commonest(self, kind: Kind, terms: list[tuple[Path, str]]) -> Place | None:
        for (path, namespace), _ in Counter((path, split(iri)[0]) for path, iri in terms).most_common(1):
            return Place(kind, path, namespace, [iri for file, iri in terms if file == path])
        return None

    def _first_place(self, kind: Kind) -> Place:
        """For the first of its kind: the fullest file, and the namespace of its subjects or its own."""
        sources = self._sources
        if not self._editable:
            return Place(kind, None, self.namespace(kind), [])
        path = max(self._editable, key=lambda path: len(sources.parsed[path]))
        terms = {iri for names in sources.names.values() for iri in names.keys() & sources.subjects[path]}
        if place := self._commonest(kind, [(path, iri) for iri in sorted(terms)[:_SAMPLE]]):
            return place._replace(kin=[])
        headers = (s for s, *said in sources.parsed[path] if said == [f"{RDF}type", f"{OWL}Ontology"])
        own = next((s if s[-1] in "#/" else f"{s}#" for s in headers if not is_blank(s)), None)
        return Place(kind, path, own or sources.prefixes.get("") or self.namespace(kind), [])

    @cached_property
    def _editable(self) -> list[Path]:
        return [path for path in self._sources.parsed if path not in self._protected]

    @cached_property
    def _filed(self) -> dict[tuple[Kind, str], list[tuple[int, str]]]:
        """What the sources have directly under each category, each name after its position."""
        found: dict[tuple[Kind, str], list[tuple[int, str]]] = {}
        for kind in (Kind.CATEGORY, Kind.INSTANCE):
            for at, (name, above) in enumerate(self._sources.ontology.table(DECLARED_IN[kind]).items()):
                for parent in above:
                    found.setdefault((kind, parent), []).append((at, name))
        return found

    @cached_property
    def _in_protected(self) -> set[object]:
        iris = {self._sources.iris[ref] for ref in self.renames}
        triples = (triple for path in self._protected for triple in self._sources.parsed[path])
        return {node for triple in triples for node in triple if type(node) is str and node in iris}

    @cached_property
    def _new_facts(self) -> dict[str, list[tuple[str, ...]]]:
        """The names in each new fact, under each of them."""
        found: dict[str, list[tuple[str, ...]]] = {}
        for fact in (fact for fact in self._wanted.facts if fact not in self._sources.ontology.facts):
            for name in fact.names:
                found.setdefault(name, []).append(fact.names)
        return found

    @cached_property
    def _equivalents(self) -> dict[str, set[str]]:
        groups: dict[str, set[str]] = {}
        for iri, name in self._sources.names[Kind.CATEGORY].items():
            now = self.renames.get(Ref(Kind.CATEGORY, name), name)
            groups.setdefault(now, set()).add(self.moves.get(iri, iri))
        return groups


def _escaped(name: str) -> str:
    return "".join(c if c.isalnum() else quote(c, safe="&!$@~:+", errors="surrogateescape") for c in name)
