"""How an instance's traits fit each category's generalisation, with the instance itself left out.

As in SAGE, a generalisation holds each trait with the share of the members that have it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from marshal_core.curation.evidence.arrays import Floats, Ints, Rows, floats, ragged
from marshal_core.curation.evidence.traits import View

VIEWS = len(View)


class Counts(NamedTuple):
    traits: Rows  # of each instance
    labels: Rows  # of each instance
    categories: Rows  # of each trait, with how many of their members have it
    holders: Floats  # of each trait, among the categorised
    views: Ints
    rarity: Floats
    sizes: Floats
    mass: Floats  # categories by views: the rarity of all of their members' traits


class Fit(NamedTuple):
    """Each is instances by candidates by views."""

    votes: Floats  # the mean over the instance's traits of P(category | trait), shrunk for rare traits
    matched: Floats  # the mean probability of the instance's traits in the generalisation
    covered: Floats  # the share of the generalisation that the instance has
    evidence: Floats  # naive Bayes: the log-likelihood ratio of the traits that it has


def count(traits: csr_array, labels: csr_array, views: Ints, rarity: Floats, norms: Floats) -> Counts:
    table = traits.T @ labels
    holders, sizes, mass = floats(table.sum(axis=1)), floats(labels.sum(axis=0)), floats(labels.T @ norms**2)
    return Counts(ragged(traits), ragged(labels), ragged(table), holders, views, rarity, sizes, mass)


def fit(counts: Counts, traits: csr_array, selves: Ints, candidates: Ints) -> Fit:
    return Fit(*_fit(counts, ragged(traits), selves, candidates))


@njit(cache=True, nogil=True)
def _fit(counts: Counts, queries: Rows, selves: Ints, candidates: Ints) -> Floats:
    width = candidates.shape[1]
    result = np.zeros((4, len(selves), width, VIEWS), np.float32)
    slots = np.full(len(counts.sizes), -1, np.int32)
    mine = np.zeros(len(counts.views), np.float32)
    own, sums = np.zeros(width, np.float32), np.zeros((4, VIEWS), np.float32)
    population = np.float32(1)
    for size in counts.sizes:
        population += size
    for query in range(len(selves)):
        me, labels = selves[query], 0
        own[:] = 0
        sums[:] = 0
        for slot in range(width):
            slots[candidates[query, slot]] = slot
        if me >= 0:
            for at in range(counts.labels.starts[me], counts.labels.starts[me + 1]):
                labels += 1
                if slots[counts.labels.items[at]] >= 0:
                    own[slots[counts.labels.items[at]]] = 1
            for at in range(counts.traits.starts[me], counts.traits.starts[me + 1]):
                trait = counts.traits.items[at]
                mine[trait] = 1
                sums[0, counts.views[trait]] += counts.rarity[trait]
        for at in range(queries.starts[query], queries.starts[query + 1]):
            trait = queries.items[at]
            view, rarity = counts.views[trait], counts.rarity[trait]
            holders = counts.holders[trait] - labels * mine[trait]
            if holders < 1:
                continue
            sums[1, view] += rarity
            sums[2, view] += 1
            sums[3, view] += rarity * holders / (holders + 0.5)
            for entry in range(counts.categories.starts[trait], counts.categories.starts[trait + 1]):
                slot = slots[counts.categories.items[entry]]
                if slot >= 0:
                    have = counts.categories.values[entry] - own[slot] * mine[trait]
                    result[0, query, slot, view] += rarity * have / (holders + 0.5)
                    result[1, query, slot, view] += rarity * have
                    result[3, query, slot, view] += np.log(np.float32(1 + have * population / holders))
        for slot in range(width):
            category = candidates[query, slot]
            size, slots[category] = counts.sizes[category] - own[slot], -1
            prior, dilution = (size + 0.2) / (population + 0.2 * len(slots)), np.log(1 + size)
            for view in range(VIEWS):
                weight, shared = max(sums[1, view], 1e-6), result[1, query, slot, view]
                expected = counts.mass[category, view] - own[slot] * sums[0, view]
                result[0, query, slot, view] /= weight
                result[0, query, slot, view] += prior * (1 - sums[3, view] / weight)
                result[1, query, slot, view] = shared / weight / max(size, 1)
                result[2, query, slot, view] = shared / max(expected, 0.1)
                result[3, query, slot, view] -= sums[2, view] * dilution
        if me >= 0:
            for at in range(counts.traits.starts[me], counts.traits.starts[me + 1]):
                mine[counts.traits.items[at]] = 0
    return result
