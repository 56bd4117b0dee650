"""The paper's similarities (vectors, structure-mapping and their portfolio), and retrieval by them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from marshal_core.analogy.descriptions import AnalogyCase, PackedCases, describe, joined
from marshal_core.analogy.mapping import StructureSimilarity, scores
from marshal_core.analogy.sage import Generalisation, Role, generalise, sketch
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Rows, Scores, Similarity

G = TypeVar("G")
H = TypeVar("H")


class Measure(Similarity, Protocol[G]):
    """A similarity that can also generalise a group of instances into a G."""

    def generalise(self, rows: Rows) -> G: ...

    def fit(self, group: G, rows: Rows) -> Scores:
        """Each row's similarity to the group without that row: for a member, its omission score."""

    def likeness(self, group: G, others: Sequence[G]) -> Scores: ...


@dataclass(frozen=True)
class Portfolio(Generic[G, H]):
    """The mean of two measures over the same names."""

    one: Measure[G]
    other: Measure[H]

    def pairs(self, base: Rows, target: Rows) -> Scores:
        return _mean(self.one.pairs(base, target), self.other.pairs(base, target))

    def probe(self, name: str, facts: Collection[Fact], target: Rows) -> Scores:
        return _mean(self.one.probe(name, facts, target), self.other.probe(name, facts, target))

    def generalise(self, rows: Rows) -> tuple[G, H]:
        return self.one.generalise(rows), self.other.generalise(rows)

    def fit(self, group: tuple[G, H], rows: Rows) -> Scores:
        return _mean(self.one.fit(group[0], rows), self.other.fit(group[1], rows))

    def likeness(self, group: tuple[G, H], others: Sequence[tuple[G, H]]) -> Scores:
        return _mean(
            self.one.likeness(group[0], [first for first, _ in others]),
            self.other.likeness(group[1], [second for _, second in others]),
        )


def _mean(one: Scores, other: Scores) -> Scores:
    return (one + other) / 2


Encoding = Callable[[str, Collection[Fact]], Mapping[Role, int]]
Vector = NDArray[np.float64]


def predicate_vector(name: str, facts: Collection[Fact]) -> Mapping[Role, int]:
    """Which predicates describe the instance, at any argument."""
    return {(fact.predicate, 0): 1 for fact in facts if name in fact.args}


def argument_vector(name: str, facts: Collection[Fact]) -> Mapping[Role, int]:
    """How often the instance is each argument of each predicate."""
    return Counter((f.predicate, place) for f in facts for place, arg in enumerate(f.args) if arg == name)


class Centroid(NamedTuple):
    """A group of instances, with the sum of their unit vectors."""

    members: Rows
    direction: Vector  # of the members' sum
    length: float


class VectorMeasure:
    """A `Measure` by dot product. `vectors` holds each distinct vector, and `kinds` each row's."""

    def __init__(self, ontology: Ontology, names: Sequence[str], encoding: Encoding) -> None:
        self._encoding = encoding
        distinct: dict[tuple[tuple[Role, int], ...], int] = {}
        encoded = (tuple(sorted(encoding(name, ontology.facts_about(name)).items())) for name in names)
        self.kinds = np.array([distinct.setdefault(counts, len(distinct)) for counts in encoded], np.intp)
        roles = sorted({role for counts in distinct for role, _ in counts})
        self._columns = {role: column for column, role in enumerate(roles)}
        units = [_unit(dict(counts)) for counts in distinct]
        weights = np.array([weight for unit in units for weight in unit.values()], np.float64)
        columns = np.array([self._columns[role] for unit in units for role in unit], np.intp)
        starts = np.cumsum([0, *map(len, units)])
        self.vectors = csr_array((weights, columns, starts), shape=(len(units), len(roles)))

    def pairs(self, base: Rows, target: Rows) -> Scores:
        return _scores(self.vectors[self.kinds[base]].multiply(self.vectors[self.kinds[target]]).sum(axis=1))

    def probe(self, name: str, facts: Collection[Fact], target: Rows) -> Scores:
        vector = np.zeros(len(self._columns))
        for role, weight in _unit(self._encoding(name, facts)).items():
            if role in self._columns:
                vector[self._columns[role]] = weight
        return _scores(self._dot(vector, target))

    def generalise(self, rows: Rows) -> Centroid:
        total = np.bincount(self.kinds[rows], minlength=self.vectors.shape[0]) @ self.vectors
        length = float(np.linalg.norm(total))
        return Centroid(rows, total / (length or 1), length)

    def fit(self, group: Centroid, rows: Rows) -> Scores:
        dots = self._dot(group.direction, rows) * group.length
        # A member's unit vector is taken from the sum first.
        own = np.isin(rows, group.members) & (dots > 0)
        lengths = np.sqrt(np.maximum(group.length**2 - own * (2 * dots - 1), 0))
        return _scores(np.divide(dots - own, lengths, out=np.zeros(len(rows)), where=lengths > 1e-4))

    def likeness(self, group: Centroid, others: Sequence[Centroid]) -> Scores:
        return _scores(np.array([other.direction for other in others]) @ group.direction)

    def _dot(self, vector: Vector, rows: Rows) -> Vector:
        dots: Vector = (self.vectors @ vector)[self.kinds[rows]]
        return dots


def _unit(counts: Mapping[Role, int]) -> dict[Role, float]:
    length = math.hypot(*counts.values())
    return {role: count / length for role, count in counts.items()}


def _scores(dots: Vector) -> Scores:
    # Rounded, so that equal vectors tie whatever the order of the sum.
    return np.clip(dots.round(6), 0, 1).astype(np.float32)


class StructureMeasure(StructureSimilarity):
    """A `Measure` by structure-mapping, with SAGE for its groups."""

    def __init__(self, ontology: Ontology, names: Sequence[str]) -> None:
        super().__init__(ontology, names)
        self._ontology, self._names = ontology, names
        self._rows = {name: row for row, name in enumerate(names)}

    def generalise(self, rows: Rows) -> Generalisation:
        return generalise(self._ontology, [self._names[row] for row in rows.tolist()])

    def fit(self, group: Generalisation, rows: Rows) -> Scores:
        fits = scores(group.description().arrays, self._sketches, np.zeros_like(rows), rows)
        for place in np.flatnonzero(np.isin(rows, [self._rows[name] for name in group.members])):
            rest = group.description(without=self._names[rows[place]]).arrays
            fits[place] = scores(rest, self._sketches, np.zeros(1, np.intp), rows[place : place + 1])[0]
        return fits

    def likeness(self, group: Generalisation, others: Sequence[Generalisation]) -> Scores:
        targets, rows = joined([other.description().arrays for other in others]), np.arange(len(others))
        return scores(group.description().arrays, targets, np.zeros_like(rows), rows)

    @cached_property
    def _sketches(self) -> PackedCases:
        """A generalisation holds only a sketch of a hub, so only a sketch can fit it."""
        return describe(
            AnalogyCase(sketch(name, self._ontology.facts_about(name)), name) for name in self._names
        )


# A library no larger than this is ranked whole by the finer measure.
SHORTLIST = 2000


class MacFac:
    """MAC/FAC (Forbus, Gentner and Law, 1995): vectors shortlist the `library`, and a finer measure ranks."""

    def __init__(
        self, coarse: VectorMeasure, fine: Similarity, library: Rows, shortlist: int = SHORTLIST
    ) -> None:
        self._coarse, self._fine, self._shortlist = coarse, fine, shortlist
        # Of rows with one vector, no more than a shortlist's worth can ever be picked.
        kinds = coarse.kinds[library]
        order = np.argsort(kinds, kind="stable")
        ranks = np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order])
        self._library = library[np.sort(order[ranks <= shortlist])]

    def nearest(self, name: str, facts: Collection[Fact], k: int, own: int | None) -> tuple[Rows, Scores]:
        """The k most similar rows, best first, but not its `own` nor any with nothing in common."""
        rows = self._library if own is None else self._library[self._library != own]
        if len(rows) > self._shortlist:
            rows = rows[np.sort(_best(self._coarse.probe(name, facts, rows), self._shortlist))]
        scores = self._fine.probe(name, facts, rows)
        best = _best(scores, k)
        return rows[best], scores[best]


def _best(scores: Scores, k: int) -> Rows:
    least = np.partition(scores, -k)[-k] if len(scores) > k else 0
    places = np.flatnonzero((scores >= least) & (scores > 0))
    return places[np.argsort(-scores[places], kind="stable")[:k]]
