"""What a trained network says for each category: how near its members lie in the network's eyes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from marshal_core.analogy.sage import sample
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.evidence.arrays import Floats, Ints, floats
from marshal_core.curation.evidence.census import Census
from marshal_core.curation.evidence.traits import Observer

MOST_VOTERS = 6000
SHARPNESS = 16


class Learnt:
    def __init__(self, census: Census, measure: EmbeddedMeasure) -> None:
        self._measure = measure
        voters = sample((census.names[row] for row in np.flatnonzero(census.categorised)), MOST_VOTERS)
        self._voters = np.array([census.rows[name] for name in voters], np.intp)
        self._labels = census.lattice.labels[self._voters]

    def indexed(self, rows: Ints) -> Floats:
        return self._votes(self._measure.queries(rows.astype(np.intp)), rows)

    def observed(self, observer: Observer, names: Sequence[str], selves: Ints) -> Floats:
        queries = [self._measure.query(name, observer.surroundings(name).facts) for name in names]
        return self._votes(np.concatenate(queries), selves)

    def _votes(self, queries: Floats, selves: Ints) -> Floats:
        """Instances by categories. Nobody votes on itself."""
        pull = np.exp(SHARPNESS * (self._measure.cosines(queries, self._voters) - 1))
        votes = (pull * (self._voters != selves[:, None])) @ self._labels
        return floats(votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-30))
