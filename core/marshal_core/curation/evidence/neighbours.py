"""The compiled search for each instance's nearest neighbours."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from scipy.sparse import csr_array

from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, RaggedRows, floats, incidence, ragged
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS, TraitView
from marshal_core.kernels import is_cached, kernel

NEIGHBOURS = 32
# Of the holders of a common trait, only those beside the instance in the index's order are visited.
# That order puts like descriptions together, and the work stays linear.
REACH = 100


class _InvertedIndex(NamedTuple):
    """The traits of each instance, and the holders of each trait."""

    traits: RaggedRows  # of each instance
    holders: RaggedRows  # of each trait, among the categorised, each with one over its norm
    views: Ints
    rarity: Floats
    norms: Floats  # instances by views


class NeighbourSearch:
    """A search for the categorised instances that are most like a given one."""

    def __init__(self, traits: csr_array, views: Ints, categorised: Mask) -> None:
        spread = traits.sum(axis=0)
        self.rarity = floats(np.log1p(traits.shape[0] / (spread + 1)) * np.where(spread > 1, 1, 0.5))
        self._by_view = (
            incidence(views[:, None].tolist(), len(TraitView)).multiply(self.rarity[:, None]).tocsr()
        )
        norms = self.norms(traits)
        holders = traits.multiply(categorised[:, None]).T.tocsr()
        holders.eliminate_zeros()
        holders.data = 1 / norms[holders.indices, np.repeat(views, np.diff(holders.indptr))]
        self._index = _InvertedIndex(ragged(traits), ragged(holders), views, self.rarity, norms)
        self._count = min(NEIGHBOURS, int(categorised.sum()))

    @staticmethod
    def is_compiled() -> bool:
        return is_cached(_search)

    def norms(self, traits: csr_array) -> Floats:
        """The length of each instance's vector in each view."""
        return floats(np.sqrt(np.maximum((traits @ self._by_view).toarray(), 1e-6)))

    def search(self, traits: csr_array, absent: csr_array, places: Ints) -> tuple[Ints, Floats]:
        """Each query's neighbours (-1 where they run out), and its cosine with them in each view."""
        if not self._count:
            return np.full((len(places), 1), -1, np.int32), np.zeros(
                (len(places), 1, PARTIAL_VIEWS), np.float32
            )
        return _search(self._index, ragged(traits), self.norms(traits), ragged(absent), places, self._count)


@kernel
def _search(
    index: _InvertedIndex, queries: RaggedRows, norms: Floats, absent: RaggedRows, places: Ints, count: int
) -> tuple[Ints, Floats]:
    found = np.full((len(places), count), -1, np.int32)
    cosines = np.zeros((len(places), count, PARTIAL_VIEWS), np.float32)
    scores, best = np.zeros(len(index.norms), np.float32), np.zeros(count, np.float32)
    touched, asked = np.zeros(len(scores) + 1, np.int32), np.zeros(len(index.views), np.float32)
    holders = index.holders
    for query in range(len(places)):
        visited = 0
        for at in range(queries.starts[query], queries.starts[query + 1]):
            trait = queries.items[at]
            view = index.views[trait]
            if view >= PARTIAL_VIEWS:
                continue
            weight = asked[trait] = index.rarity[trait] / norms[query, view]
            first, last = _window(holders, trait, places[query])
            for holder in range(first, last):
                other = holders.items[holder]
                touched[visited] = other
                visited += scores[other] == 0
                scores[other] += weight * holders.values[holder]
        for at in range(absent.starts[query], absent.starts[query + 1]):
            scores[absent.items[at]] = 0
        best[:] = 0
        for at in range(visited):
            other = touched[at]
            score, scores[other] = scores[other], 0
            if score > best[count - 1]:
                slot = count - 1
                while slot > 0 and best[slot - 1] < score:
                    best[slot], found[query, slot] = best[slot - 1], found[query, slot - 1]
                    slot -= 1
                best[slot], found[query, slot] = score, other
        for slot in range(count):
            other = found[query, slot]
            if other >= 0:
                for at in range(index.traits.starts[other], index.traits.starts[other + 1]):
                    trait = index.traits.items[at]
                    if asked[trait] > 0:
                        cosines[query, slot, index.views[trait]] += asked[trait]
                for view in range(PARTIAL_VIEWS):
                    cosines[query, slot, view] /= index.norms[other, view]
        for at in range(queries.starts[query], queries.starts[query + 1]):
            asked[queries.items[at]] = 0
    return found, cosines


@register_jitable
def _window(holders: RaggedRows, trait: int, place: int) -> tuple[int, int]:
    first, last = int(holders.starts[trait]), int(holders.starts[trait + 1])
    if last - first <= 2 * REACH:
        return first, last
    low, high = first + REACH, last - REACH
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if holders.items[middle] < place else (low, middle)
    return low - REACH, low + REACH
