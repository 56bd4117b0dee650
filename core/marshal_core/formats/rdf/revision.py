"""A graph as it is being changed: IRIs that move, triples that go and triples that come."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from zlib import crc32

import pyoxigraph as ox

from marshal_core.formats.rdf.sources import RdfSources
from marshal_core.formats.rdf.triples import OWL, RDF, Triple, Value, is_blank, quoted, term, within

REIFIES = f"{RDF}reifies"
_SOURCE, _PROPERTY, _TARGET = (f"{OWL}annotated{part}" for part in ("Source", "Property", "Target"))


class Revision:
    """Changes to the triples of RDF sources. First IRIs are replaced as in `moves`, which gives `graph`.

    Then `removed` goes and `added` comes. `replaced` pairs some of the first with their successors.
    No change is made to a `protected` file.
    """

    def __init__(self, sources: RdfSources, moves: Mapping[str, str], protected: Collection[Path]) -> None:
        self.sources, self.moves, self.protected = sources, moves, protected
        self.removed: dict[Triple, None] = {}
        self.added: dict[Triple, None] = {}
        self.replaced: dict[Triple, Triple] = {}
        self.unannotated = 0  # annotations that went with the triples that they were about
        self.moved = {t: new for t in _mentioning(sources.triples, moves) if (new := self._moved(t)) != t}
        self._blank_nodes: set[str] = set()
        self.graph = sources.graph
        if subjects := {t[0] for pair in self.moved.items() for t in pair}:
            said = (t for subject in sorted(subjects) for t in sources.graph.triples(subject))
            self.graph = self.graph.updated(subjects, dict.fromkeys(self.moved.get(t, t) for t in said))

    def triples(self) -> list[Triple]:
        """The whole graph, with the changes made."""
        moved = (self.moved.get(triple, triple) for triple in self.sources.triples)
        return [*(triple for triple in moved if triple not in self.removed), *self.added]

    def values(self, subject: str, predicate: str) -> list[Value]:
        """What the sources say, and has not been removed."""
        said = dict.fromkeys(self.graph.values(subject, predicate))
        return [value for value in said if (subject, predicate, value) not in self.removed]

    def referrers(self, node: str) -> list[Triple]:
        """The triples that have the node as their value, less those removed."""
        index = self._blank_referrers if is_blank(node) else self._named_referrers
        return [triple for triple in dict.fromkeys(index.get(node, ())) if triple not in self.removed]

    def add(self, *triples: Triple) -> None:
        self.added |= {t: None for t in triples if t[2] not in self.values(t[0], t[1])}

    def remove(self, triples: Iterable[Triple]) -> None:
        """Remove them, with all that is said of the blank nodes that nothing else leads to."""
        todo = list(triples)
        while todo:
            if (triple := todo.pop()) not in self.removed:
                self.removed[triple] = None
                if isinstance(node := triple[2], str) and is_blank(node) and not self.referrers(node):
                    todo += self.graph.triples(node)

    def replace(self, old: Triple, value: Value) -> None:
        """Give a statement another value. What annotates it goes on doing so."""
        self.remove([old])
        self.add(new := (old[0], old[1], value))
        self.replaced[old] = new

    def blank_node(self, *about: object) -> str:
        """A new blank node, whose label differs from those that another curator makes."""
        number = crc32(repr(about).encode())
        while (node := f"_:n{number:08x}") in self._blank_nodes:
            number += 1
        self._blank_nodes.add(node)
        return node

    def new_list(self, members: Sequence[Value]) -> str:
        """Add a list that is not empty, and return its head."""
        cells = [self.blank_node(*map(str, members), at) for at in range(len(members))]
        for cell, member, rest in zip(cells, members, [*cells[1:], f"{RDF}nil"], strict=True):
            self.add((cell, f"{RDF}first", member), (cell, f"{RDF}rest", rest))
        return cells[0]

    def is_new(self, node: Value) -> bool:
        """Whether it is a blank node that this revision made."""
        return node in self._blank_nodes

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        """A block whose changes are taken back if it raises ValueError, as it does at a protected file."""
        tables: tuple[dict[Triple, Any], ...] = self.removed, self.added, self.replaced
        sizes = [len(table) for table in tables]
        try:
            yield
            removed, added = (
                _last(table, len(table) - size) for table, size in zip(tables[:2], sizes, strict=False)
            )
            if any(self._is_protected(t[0]) for t in added) or any(map(self._lies_in_protected, removed)):
                raise ValueError("It would change a protected file.")
        except ValueError:
            for table, size in zip(tables, sizes, strict=True):
                while len(table) > size:
                    table.popitem()
            raise

    def follow_with_annotations(self) -> None:
        """An annotation goes with its triple. OWL's tools would otherwise bring a removed one back."""
        if not self.removed:
            return
        for node in [s for s, p, _ in self.sources.triples if p in (_SOURCE, REIFIES)]:
            for link, about in self._annotated(self.moves.get(node, node)):
                if about not in self.removed or self._lies_in_protected(link):
                    continue
                if (new := self.replaced.get(about)) is None:
                    self.unannotated += 1
                    alone = link[1] == _TARGET or len(self.values(link[0], REIFIES)) == 1
                    self.remove(self.graph.triples(node) if is_blank(node) and alone else [link])
                elif isinstance(old := link[2], ox.Triple):
                    self.replace(link, ox.Triple(old.subject, old.predicate, term(new[2])))
                else:
                    self.replace(link, new[2])

    def _annotated(self, node: str) -> list[tuple[Triple, Triple]]:
        """Each triple that the node is about, after the statement that names its value."""
        found: list[tuple[Triple, Triple]] = [
            ((node, REIFIES, v), quoted(v)) for v in self.values(node, REIFIES) if isinstance(v, ox.Triple)
        ]
        for subject in self.graph.named(node, _SOURCE):
            for link in self.graph.named(node, _PROPERTY):
                found += [((node, _TARGET, v), (subject, link, v)) for v in self.values(node, _TARGET)]
        return found

    def _moved(self, triple: Triple) -> Triple:
        (s, p, o), moves = triple, self.moves
        if isinstance(o, ox.Triple):
            o = within(o, lambda node: moves.get(node, node))
        return moves.get(s, s), moves.get(p, p), moves.get(o, o) if isinstance(o, str) else o

    def _is_protected(self, subject: str) -> bool:
        files = [path for path, subjects in self.sources.subjects.items() if subject in subjects]
        return bool(files) and all(path in self.protected for path in files)

    def _lies_in_protected(self, triple: Triple) -> bool:
        described = any(triple[0] in self.sources.subjects[path] for path in self.protected)
        return described and triple in self._protected_triples

    @cached_property
    def _protected_triples(self) -> set[Triple]:
        return {triple for path in self.protected for triple in self.sources.parsed[path]}

    @cached_property
    def _blank_referrers(self) -> dict[Value, list[Triple]]:
        return self._by_value(t for t in self.sources.triples if type(t[2]) is str and t[2][0] == "_")

    @cached_property
    def _named_referrers(self) -> dict[Value, list[Triple]]:
        return self._by_value(t for t in self.sources.triples if type(t[2]) is str and t[2][0] != "_")

    def _by_value(self, triples: Iterable[Triple]) -> dict[Value, list[Triple]]:
        index = defaultdict(list)
        for triple in (self.moved.get(t, t) for t in triples) if self.moved else triples:
            index[triple[2]].append(triple)
        return index


def _mentioning(triples: Iterable[Triple], iris: Collection[str]) -> list[Triple]:
    """The triples that have one of the IRIs, or a triple term that might."""
    if not iris:
        return []
    return [
        t
        for t in triples
        if t[0] in iris or t[1] in iris or (t[2] in iris if type(t[2]) is str else type(t[2]) is ox.Triple)
    ]


def _last(table: dict[Triple, None], count: int) -> list[Triple]:
    return [*islice(reversed(table), count)]
