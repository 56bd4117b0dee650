"""Each category's generalisation as counts of traits, and how instances fit them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from marshal_core.curation.evidence.arrays import Floats, Ints, floats, row_numbers
from marshal_core.curation.evidence.traits import TraitView

VIEWS = len(TraitView)
PRIOR_MEMBERS = 0.2  # what each category is credited with before any is counted


class TraitFit(NamedTuple):
    """How instances fit generalisations. Each array is instances by candidates by views."""

    votes: Floats  # the mean over the instance's traits of P(category | trait), shrunk for rare traits
    matched: Floats  # the mean probability of the instance's traits in the generalisation
    covered: Floats  # the share of the generalisation that the instance has
    evidence: Floats  # naive Bayes: the log-likelihood ratio of the traits that it has


class TraitCounts:
    """Each category's generalisation, which as in SAGE counts the members that have each trait."""

    def __init__(self, traits: csr_array, labels: csr_array, views: Ints, rarity: Floats, norms: Floats):
        self._traits, self._labels, self.views, self._rarity = traits, labels, views, rarity
        self.table = csr_array(traits.T @ labels)  # traits by categories
        self.holders, self._sizes = floats(self.table.sum(axis=1)), floats(labels.sum(axis=0))
        self._own_mass = norms**2  # instances by views: the rarity of all of their traits
        self._mass = floats(labels.T @ self._own_mass)

    def fit(self, queries: csr_array, absent: csr_array, candidates: Ints) -> TraitFit:
        """The fit of each instance to each of its candidates, with its `absent` rows left out of them."""
        count, width = candidates.shape
        filings = absent.multiply(self._labels.sum(axis=1)[None, :])
        holders = csr_array(
            queries.multiply(self.holders[None, :]) - queries.multiply(filings @ self._traits)
        )
        holders.eliminate_zeros()  # A trait that nobody else has says nothing.
        holders.sort_indices()
        gone = self._absent_members(absent, candidates)
        have, held = self._members_with(holders, gone, candidates), floats(holders.data)

        groups = row_numbers(holders) * VIEWS + self.views[holders.indices]

        def total(weights: Floats, values: Floats) -> Floats:
            """The weighted sum over each instance's traits in each view."""
            adding = csc_array((weights, groups, np.arange(len(held) + 1)), (count * VIEWS, len(held)))
            return floats(adding @ values).reshape(count, VIEWS, values.shape[1]).swapaxes(1, 2)

        rarity, ones = self._rarity[holders.indices], np.ones_like(held)
        shrunk, population = rarity / (held + 0.5), 1 + self._sizes.sum()
        weight, shared = np.maximum(total(rarity, ones[:, None]), 1e-6), total(rarity, have)
        size = (self._sizes[candidates] - floats(gone.sum(axis=1)).reshape(count, width))[..., None]
        prior = (size + PRIOR_MEMBERS) / (population + PRIOR_MEMBERS * len(self._sizes))
        expected = self._mass[candidates] - (gone @ self._own_mass).reshape(count, width, VIEWS)
        ratios = np.log(1 + have * (population / held)[:, None])
        return TraitFit(
            total(shrunk, have) / weight + prior * (1 - total(shrunk, held[:, None]) / weight),
            shared / weight / np.maximum(size, 1),
            shared / np.maximum(expected, 0.1),
            total(ones, ratios) - total(ones, ones[:, None]) * np.log(1 + size),
        )

    def _absent_members(self, absent: csr_array, candidates: Ints) -> csr_array:
        """A row for each candidate of each instance, with those of its members that are absent."""
        filed = self._labels[absent.indices]
        pairs = row_numbers(filed)
        queries, members = row_numbers(absent)[pairs], absent.indices[pairs]
        hits, slots = np.nonzero(candidates[queries] == filed.indices[:, None])
        cells = queries[hits] * candidates.shape[1] + slots, members[hits]
        return csr_array((np.ones(len(hits), np.float32), cells), (candidates.size, absent.shape[1]))

    def _members_with(self, queries: csr_array, gone: csr_array, candidates: Ints) -> Floats:
        """For each trait of each instance, how many present members of each of its candidates have it."""
        count, width = candidates.shape
        # A last slot stands for every other category.
        slots = np.full((count, len(self._sizes)), width, np.int16)
        np.put_along_axis(slots, candidates, np.arange(width), axis=1)
        counts = self.table[queries.indices]
        lengths = np.diff(counts.indptr[queries.indptr])
        cells = np.repeat(np.arange(count) * len(self._sizes), lengths) + counts.indices
        shape = queries.nnz, width + 1
        have = csr_array((counts.data, slots.ravel()[cells], counts.indptr), shape).toarray()[:, :width]
        entries = csr_array((np.arange(queries.nnz) + 1, queries.indices, queries.indptr), queries.shape)
        lost = (gone @ self._traits).tocoo()
        if lost.nnz:
            at = entries[lost.row // width, lost.col]
            have[at[at > 0] - 1, lost.row[at > 0] % width] -= lost.data[at > 0]
        return floats(have)
