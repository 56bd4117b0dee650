"""The similarity of a trained network's vectors, as one more measure."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding, Rows, Scores

# Training puts the members of a category within a narrow cone, so similarity falls quickly with the angle.
SHARPNESS = 4


class Pool(NamedTuple):
    """A group of instances, with the sum of their vectors."""

    members: Rows
    total: Scores  # of their vectors, by network


class EmbeddedMeasure:
    """A `Measure` by trained networks. A base is compared only in the networks that may judge it.

    `queries` are the `vectors` weighted to that end, so one product gives the mean cosine in those networks.
    """

    def __init__(self, ontology: Ontology, names: Sequence[str], embedding: Embedding) -> None:
        self._ontology, self._embedding = ontology, embedding
        self._rows = {name: row for row, name in enumerate(names)}
        self.vectors = embedding.vectors(names)
        self._weights = np.zeros(self.vectors.shape[:2], np.float32)
        for row, name in enumerate(names):
            self._weights[row] = self._say(name)

    def queries(self, rows: Rows) -> Scores:
        """The rows' vectors, weighted by the networks that may judge each."""
        return self.vectors[rows] * self._weights[rows][:, :, None]

    def query(self, name: str, facts: Collection[Fact]) -> Scores:
        """The weighted vector of an instance as the facts describe it, indexed or not."""
        known = self._ontology.facts_about(name)
        if name in self._rows and (facts is known or set(facts) == set(known)):
            return self.queries(np.array([self._rows[name]]))
        return self._embedding.vectors([name], facts) * self._say(name)[:, None]

    def cosines(self, queries: Scores, target: Rows) -> Scores:
        """The mean cosines, queries by targets."""
        return np.tensordot(queries, self.vectors[target], ((1, 2), (1, 2)))

    def pairs(self, base: Rows, target: Rows) -> Scores:
        return _scores((self.queries(base) * self.vectors[target]).sum(axis=(1, 2)))

    def probe(self, name: str, facts: Collection[Fact], target: Rows) -> Scores:
        return _scores(self.cosines(self.query(name, facts), target)[0])

    def generalise(self, rows: Rows) -> Pool:
        return Pool(rows, self.vectors[rows].sum(axis=0))

    def fit(self, group: Pool, rows: Rows) -> Scores:
        others = _unit(group.total - self.vectors[rows] * np.isin(rows, group.members)[:, None, None])
        return _scores((self.queries(rows) * others).sum(axis=(1, 2)))

    def likeness(self, group: Pool, others: Sequence[Pool]) -> Scores:
        directions = _unit(np.array([other.total for other in others]))
        return _scores((directions * _unit(group.total)).sum(axis=2).mean(axis=1))

    def _say(self, name: str) -> Scores:
        weights, judges = np.zeros(self.vectors.shape[1], np.float32), list(self._embedding.judges(name))
        weights[judges] = 1 / len(judges)
        return weights


def _unit(vectors: Scores) -> Scores:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-3))


def _scores(cosines: Scores) -> Scores:
    return np.asarray(np.exp(SHARPNESS * (np.minimum(cosines, 1) - 1)).round(5), np.float32)
