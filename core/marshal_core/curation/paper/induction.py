"""Greedy induction of supercategories from leaf categories (the paper's experiment 1)."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic

import numpy as np

from marshal_core.curation.paper.measure import G, Measure
from marshal_core.model.similarity import Rows, Scores


@dataclass(eq=False)
class Cluster:
    """A leaf category, or an induced one with the similarity of the pair that founded it."""

    number: int
    rows: Rows
    similarity: float = 1.0
    children: list[Cluster] = field(default_factory=list)
    parent: Cluster | None = None


def induce(measure: Measure[G], leaves: Sequence[Rows]) -> list[Cluster]:
    """The induced categories, children before parents. A leaf's number is its place in `leaves`."""
    induction = _Induction(measure, leaves)
    induction.run()
    roots = [cluster for cluster in induction.clusters if cluster.parent is None]
    return [cluster for cluster in reversed(descendants(roots)) if cluster.children]


def descendants(clusters: Sequence[Cluster]) -> list[Cluster]:
    """The clusters and all under them, from the top down."""
    found = list(clusters)
    for cluster in found:
        found += cluster.children
    return found


class _Induction(Generic[G]):
    """Only the best pair of each category that has no parent is queued, so no matrix of all pairs is held."""

    def __init__(self, measure: Measure[G], leaves: Sequence[Rows]) -> None:
        self.measure = measure
        self.clusters = [Cluster(number, rows) for number, rows in enumerate(leaves)]
        self.groups = [measure.generalise(rows) for rows in leaves]
        self.best = np.zeros(2 * len(leaves))
        self.queue: list[tuple[float, int, int]] = []

    def run(self) -> None:
        for leaf in self.clusters:
            self._seek_partner(leaf)
        while self.queue:
            negated, first, second = heapq.heappop(self.queue)
            orphan, other = self.clusters[first], self.clusters[second]
            if orphan.parent is not None:
                continue
            if _root(other) is orphan:
                self._seek_partner(orphan)
            elif other.children and not orphan.children:
                _adopt(other, orphan)
            elif other.parent is not None:
                _adopt(other.parent, orphan)
            elif orphan.children and not other.children:
                _adopt(orphan, other)
                self._seek_partner(orphan)
            else:
                self._found(orphan, other, -negated)

    def _found(self, one: Cluster, other: Cluster, similarity: float) -> None:
        rows = np.unique(np.concatenate([c.rows for c in descendants([one, other]) if not c.children]))
        self.clusters.append(parent := Cluster(len(self.clusters), rows, similarity))
        self.groups.append(self.measure.generalise(rows))
        _adopt(parent, one)
        _adopt(parent, other)
        scores = self._seek_partner(parent)
        for number in np.flatnonzero(scores > self.best[: len(scores)]).tolist():
            self._offer(number, parent.number, float(scores[number]))

    def _seek_partner(self, orphan: Cluster) -> Scores:
        scores = self.measure.likeness(self.groups[orphan.number], self.groups)
        scores[[cluster.number for cluster in descendants([orphan])]] = 0
        self._offer(orphan.number, int(scores.argmax()), float(scores.max()))
        return scores

    def _offer(self, orphan: int, other: int, score: float) -> None:
        self.best[orphan] = score
        if score > 0:
            heapq.heappush(self.queue, (-score, orphan, other))


def _adopt(parent: Cluster, child: Cluster) -> None:
    parent.children.append(child)
    child.parent = parent


def _root(cluster: Cluster) -> Cluster:
    while cluster.parent is not None:
        cluster = cluster.parent
    return cluster
