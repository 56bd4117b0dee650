"""Predicate vectors and weighted predicate-argument vectors, normalised and compared by dot product."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from marshal_core.analogy.sage import Role
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Rows, Scores

Encoding = Callable[[str, Collection[Fact]], Mapping[Role, int]]
Vector = NDArray[np.float64]


def predicate_vector(name: str, facts: Collection[Fact]) -> Mapping[Role, int]:
    """Which predicates describe the instance, at any argument."""
    return {(fact.predicate, 0): 1 for fact in facts if name in fact.args}


def argument_vector(name: str, facts: Collection[Fact]) -> Mapping[Role, int]:
    """How often the instance is each argument of each predicate."""
    return Counter((f.predicate, place) for f in facts for place, arg in enumerate(f.args) if arg == name)


class Centroid(NamedTuple):
    members: Rows
    direction: Vector  # of the members' sum
    length: float


class VectorMeasure:
    """`vectors` holds each distinct vector once, and `kinds[row]` says which is that row's."""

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
