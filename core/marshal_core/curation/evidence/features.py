"""For each instance, a shortlist of categories and the evidence for each, as numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array, diags_array

from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, floats, ints
from marshal_core.curation.evidence.index import Batch, EvidenceIndex
from marshal_core.curation.evidence.instances import Hint
from marshal_core.curation.evidence.meanings import Reading
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS, EvidenceSource, TraitView

LIKELIEST = 15
SHORTLIST = 22  # the rest are drawn by lot, and stand for all other categories
FLOOR = 0.003  # added to a share before its logarithm is taken
# The members that a category is credited with before any is counted: a leaf, and any category.
LEAF_MEMBERS, ANY_MEMBERS = 0.2, 0.02
# What each thing counts for in the rough score that picks the shortlist, against a neighbour's vote.
WHOLE_TRAIT, PARTNER_TRAIT, SIBLING_VOTE, NAME_MATCH, PRIOR, SIGNATURE_MATCH = 0.2, 0.05, 0.3, 2, 0.05, 0.2
MEANING_VOTE = 0.5
LOT_OFFSETS = 4096  # an instance's name picks one of these into a fixed run of random numbers
LEADERS = 5  # the best voted categories, whose kin gain from them

# The structure-mapping score of each instance of a batch, by its place there, with a row of the index.
Mapper = Callable[[Ints, Ints], Floats]


class Shortlist(NamedTuple):
    """Each instance's candidate categories. Each array is instances by candidates."""

    categories: Ints
    filed: Mask
    drawn: Mask  # whether it would be here wherever the instance were filed
    inverse_chance: Floats  # of being drawn, had the instance's own categories been left to the lots too

    @property
    def multiplicity(self) -> Floats:
        """How many categories each stands for."""
        return np.where(self.filed, np.float32(1), self.inverse_chance)


class Feature(NamedTuple):
    """One piece of evidence for each candidate. `start` is its weight before any example is seen."""

    source: EvidenceSource | None
    start: float
    values: Floats
    is_absolute: bool = False  # it would be the same with other candidates


class Measurements(NamedTuple):
    """A batch's shortlist, with the evidence for each candidate."""

    shortlist: Shortlist
    features: Floats  # instances by candidates by features
    start: Floats  # the features' weights before any example is seen
    hinted: Floats  # each candidate's score from its name and its definitions alone
    grounded: Mask  # whether anything speaks for the candidate
    fit: Floats  # the features that say how well a candidate fits, whatever its rivals are


class Features:
    """The measurer of the evidence in one index."""

    def __init__(self, index: EvidenceIndex) -> None:
        self._index, self._lattice = index, index.lattice
        lattice, counts = index.lattice, index.counts
        width = len(lattice.names)
        self._prior = floats(
            (lattice.sizes + LEAF_MEMBERS * lattice.leaves + ANY_MEMBERS)
            / (lattice.sizes.sum() + LEAF_MEMBERS * width)
        )
        self._hints = [(h.traits @ diags_array(h.weights)).T.tocsr() for h in index.hints]
        self._hint_totals = [floats(np.maximum(matrix.sum(axis=0), 1e-6)) for matrix in self._hints]
        whole = (counts.views >= PARTIAL_VIEWS) * WHOLE_TRAIT + (
            counts.views == TraitView.PARTNERS
        ) * PARTNER_TRAIT
        self._pointing = floats(whole / (counts.holders + 1))
        self._pointers = csr_array(diags_array(self._pointing) @ counts.table)
        self._pointers.eliminate_zeros()
        self._lots = sliding_window_view(
            floats(1 - np.random.default_rng(0).random(width + LOT_OFFSETS)), width
        )
        self._families = lattice.parents @ diags_array(floats(1 / np.maximum(lattice.parents.sum(axis=0), 1)))
        self._first_label = ints(np.append(lattice.labels.indices, 0)[lattice.labels.indptr[:-1]])

    def measure(self, batch: Batch, pull: Floats, mapper: Mapper) -> Measurements:
        """The measurements of a batch. `pull` is each neighbour's share of the vote."""
        rows, count = batch.neighbours.shape
        starts, shape = np.arange(rows + 1) * count, (rows, len(self._index.names))
        near = csr_array((pull.ravel(), np.maximum(batch.neighbours, 0).ravel(), starts), shape)
        votes = near @ self._lattice.labels
        shared = [floats((batch.traits @ matrix).toarray()) for matrix in self._hints]
        meanings = self._index.meanings
        reading = meanings.read(batch.meant, batch.absent) if meanings and batch.meant is not None else None
        shortlist = self._shortlist(batch, self._promise(batch, votes, shared, reading))
        matches = list(self._matches(batch, shortlist, shared))
        features = [
            *self._sizes(batch, shortlist),
            *self._tallies(batch, shortlist),
            *self._nearness(batch, shortlist, votes, pull, mapper),
            *matches,
            *self._learnt(batch, shortlist),
            *self._meant(batch, shortlist, reading),
        ]
        kept = [feature for feature in features if feature.source not in self._index.without]
        blocks = [feature.values.reshape(*shortlist.categories.shape, -1) for feature in kept]
        # Having no facts is no evidence against a category, since any member may be undescribed.
        named = self._covered(Hint.WORDS, shortlist, shared) > 0.5
        return Measurements(
            shortlist,
            np.concatenate(blocks, axis=2, dtype=np.float32),
            floats(np.repeat([feature.start for feature in kept], [block.shape[2] for block in blocks])),
            floats(sum(feature.start * feature.values for feature in matches)),
            batch.described[:, None] | named,
            floats(np.stack([feature.values for feature in features if feature.is_absolute], axis=2)),
        )

    def _shortlist(self, batch: Batch, promise: Floats) -> Shortlist:
        """Priority sampling (Duffield, Lund and Thorup), with the likeliest and the own ones for certain."""
        filed = batch.labels.toarray() > 0
        rows, width = filed.shape
        if width <= SHORTLIST:
            every = ints(np.tile(np.arange(width), (rows, 1)))
            return Shortlist(every, filed, np.ones_like(filed), np.ones(filed.shape, np.float32))
        likeliest = promise >= np.partition(promise, -LIKELIEST, axis=1)[:, [-LIKELIEST]]
        # Half of the lots ignore the evidence, so that categories without any are heard too.
        weights = _normalised(promise * ~likeliest + 1e-30) + (self._prior + 1 / width) / 2
        weights[likeliest] = 1e9 * (1 + promise[likeliest])
        lots = self._lots[[crc32(name.encode(errors="replace")) % LOT_OFFSETS for name in batch.names]]
        priority = np.where(filed, np.inf, weights / lots)
        drawn = np.argpartition(priority, -SHORTLIST - 1, axis=1)[:, -SHORTLIST - 1 :]
        bar, chosen = np.minimum(_at(priority, drawn[:, :1]), 1e3), np.sort(drawn[:, 1:], axis=1)
        inverse_chance = floats(np.maximum(bar / _at(weights, chosen), 1))
        by_lot = _at(weights / lots, chosen) >= bar
        return Shortlist(ints(chosen), _at(filed, chosen) > 0, by_lot, inverse_chance)

    def _promise(
        self, batch: Batch, votes: csr_array, shared: list[Floats], reading: Reading | None
    ) -> Floats:
        """A rough score for every category, which owes nothing to where the instance itself is filed."""
        pointed = batch.traits @ self._pointers
        pointed -= self._counted(batch).multiply((batch.traits @ self._pointing)[:, None])
        rough = votes + pointed.maximum(0)
        rough += SIBLING_VOTE * ((votes @ self._families) @ self._lattice.parents.T)
        promise = floats(rough.toarray()) + PRIOR * self._prior
        for hint in (Hint.WORDS, Hint.SPELLING, Hint.INITIALS):
            match = shared[hint] * (1 / self._shown(batch, hint) + 1 / self._hint_totals[hint])
            promise += NAME_MATCH * match * match * match
        if reading:
            promise += MEANING_VOTE * (reading.votes + reading.naming)
        if (admitted := shared[Hint.SIGNATURE]).any():
            promise += SIGNATURE_MATCH * _normalised(
                (admitted >= admitted.max(axis=1, keepdims=True)) * self._prior
            )
        return promise

    def _counted(self, batch: Batch) -> csr_array:
        """How many of each category's members each instance is judged without."""
        return csr_array(batch.absent @ self._lattice.labels)

    def _sizes(self, batch: Batch, shortlist: Shortlist) -> Iterator[Feature]:
        sizes = self._others(batch, shortlist)
        leaves = self._lattice.leaves[shortlist.categories]
        yield Feature(None, 0, np.log(sizes + 0.5))
        yield Feature(None, 0, floats(sizes == 0))
        yield Feature(None, 0, floats(sizes == 1))
        yield Feature(None, -2, floats((sizes == 0) & ~leaves))
        yield Feature(None, 0.2, np.log((sizes + LEAF_MEMBERS) / (self._lattice.sizes.sum() + 1) + FLOOR))

    def _tallies(self, batch: Batch, shortlist: Shortlist) -> Iterator[Feature]:
        traits = self._index.heeded(batch.traits)
        fit = self._index.counts.fit(traits, batch.absent, shortlist.categories)
        evidence = fit.evidence[..., :PARTIAL_VIEWS]
        yield Feature(EvidenceSource.GENERALISATIONS, 0.03, np.log(fit.votes + FLOOR))
        yield Feature(EvidenceSource.GENERALISATIONS, 0.2, fit.matched[..., :PARTIAL_VIEWS])
        yield Feature(EvidenceSource.GENERALISATIONS, 0.2, fit.covered[..., :PARTIAL_VIEWS])
        yield Feature(EvidenceSource.GENERALISATIONS, 0.05, np.arcsinh(evidence))

    def _nearness(
        self, batch: Batch, shortlist: Shortlist, votes: csr_array, pull: Floats, mapper: Mapper
    ) -> Iterator[Feature]:
        empty = self._others(batch, shortlist) == 0
        yield Feature(EvidenceSource.NEAREST, 0.3, np.log(_at(votes.toarray(), shortlist.categories) + FLOOR))
        homes = np.where(batch.neighbours >= 0, self._first_label[batch.neighbours], -1)
        within = (homes[:, None, :] == shortlist.categories[:, :, None]) * (pull[:, None, :] + 1e-20)
        nearest, present = within.argmax(axis=2), within.any(axis=2)
        likeness = _at(batch.cosines.mean(axis=2), nearest) * present
        yield Feature(EvidenceSource.NEAREST, 1, likeness, True)
        yield Feature(EvidenceSource.NEAREST, 0, empty * (1 - likeness.max(axis=1, keepdims=True)))
        mapped = np.zeros(present.shape, np.float32)
        if present.any():
            mapped[present] = mapper(
                ints(present.nonzero()[0]), ints(_at(batch.neighbours, nearest)[present])
            )
        yield Feature(EvidenceSource.STRUCTURE, 1, mapped)

        # A tiny category has little to show, so it borrows from those that lie near it.
        shares = within.sum(axis=2)
        leading = np.argsort(-shares, axis=1, kind="stable")[:, :LEADERS]
        leaders = ints(_at(shortlist.categories, leading))
        proximity = self._lattice.proximity(shortlist.categories[:, :, None], leaders[:, None, :])
        kin = np.log((proximity**2 * _at(shares, leading)[:, None, :]).sum(axis=2) + FLOOR)
        yield Feature(EvidenceSource.HIERARCHY, 0.1, kin)
        yield Feature(EvidenceSource.HIERARCHY, 0, kin * empty)

    def _learnt(self, batch: Batch, shortlist: Shortlist) -> Iterator[Feature]:
        if batch.learnt is not None:
            yield Feature(
                EvidenceSource.NETWORK, 0.1, np.log(_at(batch.learnt, shortlist.categories) + FLOOR)
            )

    def _meant(self, batch: Batch, shortlist: Shortlist, reading: Reading | None) -> Iterator[Feature]:
        if reading:
            source, empty = EvidenceSource.MEANING, self._others(batch, shortlist) == 0
            label, naming, definition, votes, nearest, typical = (
                _at(t, shortlist.categories) for t in reading
            )
            yield Feature(source, 2, label, True)
            yield Feature(source, 0, label * empty)
            yield Feature(source, 0.3, np.log(naming + FLOOR))
            yield Feature(source, 0.5, definition)
            yield Feature(source, 0.1, np.log(votes + FLOOR))
            yield Feature(source, 0.5, nearest, True)
            yield Feature(source, 2, typical)

    def _matches(self, batch: Batch, shortlist: Shortlist, shared: list[Floats]) -> Iterator[Feature]:
        """Hints that are left out expect nothing, so their features need no source."""
        for hint, start in _HINT_STARTS.items():
            yield Feature(None, start, _at(shared[hint], shortlist.categories) / self._shown(batch, hint))
        for hint in (Hint.WORDS, Hint.SPELLING, Hint.HEAD_NOUN):
            yield Feature(None, 1.5, self._covered(hint, shortlist, shared), hint is Hint.HEAD_NOUN)

    def _covered(self, hint: Hint, shortlist: Shortlist, shared: list[Floats]) -> Floats:
        """How much of what the category expects the instance shows."""
        totals = self._hint_totals[hint][shortlist.categories]
        return floats(_at(shared[hint], shortlist.categories) / totals)

    def _shown(self, batch: Batch, hint: Hint) -> Floats:
        """The weight of all that each instance shows, as a column."""
        return floats(np.maximum(batch.traits @ self._index.hints[hint].weights, 1e-6)[:, None])

    def _others(self, batch: Batch, shortlist: Shortlist) -> Floats:
        """The size of each candidate, less the absent."""
        counted = _at(self._counted(batch).toarray(), shortlist.categories)
        return floats(self._lattice.sizes[shortlist.categories] - counted)


_HINT_STARTS = {
    Hint.WORDS: 0.5,
    Hint.SPELLING: 2.0,
    Hint.INITIALS: 2.5,
    Hint.INHERITED_WORDS: 0.5,
    Hint.SIGNATURE: 4.0,
    Hint.ACTIONS: 2.0,
}


def _at(table: np.typing.NDArray[np.number | np.bool_], columns: np.typing.NDArray[np.integer]) -> Floats:
    return floats(np.take_along_axis(table, columns, axis=1))


def _normalised(weights: Floats) -> Floats:
    return floats(weights / weights.sum(axis=1, keepdims=True))
