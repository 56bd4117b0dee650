"""Nearest neighbours by MAC/FAC (Forbus, Gentner and Law, 1995): vectors shortlist, a finer measure ranks."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from marshal_core.curation.paper.vectors import VectorMeasure
from marshal_core.model.facts import Fact
from marshal_core.model.similarity import Rows, Scores, Similarity

# A library no larger than this is ranked whole by the finer measure.
SHORTLIST = 2000


class Retriever:
    """Searches the `library` rows. Ties go to the row that comes first in it."""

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
