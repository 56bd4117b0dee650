"""The compiled searches of the evidence: nearest neighbours, and the fit to each generalisation."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from scipy.sparse import csr_array

from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, RaggedRows, floats, incidence, ragged
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS, TraitView
from marshal_core.kernels import kernel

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

    def norms(self, traits: csr_array) -> Floats:
        """The length of each instance's vector in each view."""
        return floats(np.sqrt(np.maximum((traits @ self._by_view).toarray(), 1e-6)))

    def search(self, traits: csr_array, absent: csr_array, places: Ints) -> tuple[Ints, Floats]:
        """Each query's neighbours (-1 where they run out), and its cosine with them in each view."""
        norms, count = self.norms(traits), max(self._count, 1)
        return _search(self._index, ragged(traits), norms, ragged(absent), places, count)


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


VIEWS = len(TraitView)


class TraitCounts(NamedTuple):
    """Each category's generalisation, which as in SAGE counts the members that have each trait."""

    traits: RaggedRows  # of each instance
    labels: RaggedRows  # of each instance
    categories: RaggedRows  # of each trait, with how many of their members have it
    holders: Floats  # of each trait, among the categorised
    views: Ints
    rarity: Floats
    sizes: Floats
    mass: Floats  # categories by views: the rarity of all of their members' traits


class TraitFit(NamedTuple):
    """How instances fit generalisations. Each array is instances by candidates by views."""

    votes: Floats  # the mean over the instance's traits of P(category | trait), shrunk for rare traits
    matched: Floats  # the mean probability of the instance's traits in the generalisation
    covered: Floats  # the share of the generalisation that the instance has
    evidence: Floats  # naive Bayes: the log-likelihood ratio of the traits that it has


def count_traits(
    traits: csr_array, labels: csr_array, views: Ints, rarity: Floats, norms: Floats
) -> TraitCounts:
    table = traits.T @ labels
    holders, sizes, mass = floats(table.sum(axis=1)), floats(labels.sum(axis=0)), floats(labels.T @ norms**2)
    return TraitCounts(ragged(traits), ragged(labels), ragged(table), holders, views, rarity, sizes, mass)


def fit_traits(counts: TraitCounts, traits: csr_array, absent: csr_array, candidates: Ints) -> TraitFit:
    """The fit of each instance to each of its candidates, with its `absent` rows left out of them."""
    longest = int(np.diff(traits.indptr).max(initial=0))
    return TraitFit(*_fit(counts, ragged(traits), ragged(absent), candidates, longest))


@kernel
def _fit(counts: TraitCounts, queries: RaggedRows, absent: RaggedRows, candidates: Ints, most: int) -> Floats:
    width = candidates.shape[1]
    result = np.zeros((4, len(candidates), width, VIEWS), np.float32)
    # The last slot stands for every other category, and the last place for every other trait.
    slots, places = np.full(len(counts.sizes), width, np.int32), np.full(len(counts.views), most, np.int32)
    lost, lost_holders = np.zeros((most + 1, width + 1), np.float32), np.zeros(most + 1, np.float32)
    lost_members, lost_mass = np.zeros(width + 1, np.float32), np.zeros((width + 1, VIEWS), np.float32)
    sums = np.zeros((3, VIEWS), np.float32)
    population = np.float32(1)
    for size in counts.sizes:
        population += size
    for query in range(len(candidates)):
        first, last = queries.starts[query], queries.starts[query + 1]
        lost[: last - first], lost_holders[: last - first] = 0, 0
        lost_members[:], lost_mass[:], sums[:] = 0, 0, 0
        for slot in range(width):
            slots[candidates[query, slot]] = slot
        for at in range(first, last):
            places[queries.items[at]] = at - first
        for row in absent.items[absent.starts[query] : absent.starts[query + 1]]:
            for label in counts.labels.items[counts.labels.starts[row] : counts.labels.starts[row + 1]]:
                lost_members[slots[label]] += 1
                for trait in counts.traits.items[counts.traits.starts[row] : counts.traits.starts[row + 1]]:
                    lost[places[trait], slots[label]] += 1
                    lost_holders[places[trait]] += 1
                    lost_mass[slots[label], counts.views[trait]] += counts.rarity[trait]
        for at in range(first, last):
            trait = queries.items[at]
            view, rarity, places[trait] = counts.views[trait], counts.rarity[trait], most
            holders = counts.holders[trait] - lost_holders[at - first]
            if holders < 1:
                continue
            sums[0, view] += rarity
            sums[1, view] += 1
            sums[2, view] += rarity * holders / (holders + 0.5)
            for entry in range(counts.categories.starts[trait], counts.categories.starts[trait + 1]):
                slot = slots[counts.categories.items[entry]]
                if slot < width:
                    have = counts.categories.values[entry] - lost[at - first, slot]
                    result[0, query, slot, view] += rarity * have / (holders + 0.5)
                    result[1, query, slot, view] += rarity * have
                    result[3, query, slot, view] += np.log(np.float32(1 + have * population / holders))
        for slot in range(width):
            category = candidates[query, slot]
            size, slots[category] = counts.sizes[category] - lost_members[slot], width
            prior, dilution = (size + 0.2) / (population + 0.2 * len(slots)), np.log(1 + size)
            for view in range(VIEWS):
                weight, shared = max(sums[0, view], 1e-6), result[1, query, slot, view]
                expected = counts.mass[category, view] - lost_mass[slot, view]
                result[0, query, slot, view] /= weight
                result[0, query, slot, view] += prior * (1 - sums[2, view] / weight)
                result[1, query, slot, view] = shared / weight / max(size, 1)
                result[2, query, slot, view] = shared / max(expected, 0.1)
                result[3, query, slot, view] -= sums[1, view] * dilution
    return result
