"""The index of the evidence: nearest neighbours, each category's generalisation, and a network's votes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from scipy.sparse import csr_array

from marshal_core.analogy.mapping import StructureSimilarity
from marshal_core.analogy.sage import sample
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.evidence.arrays import (
    Floats,
    Ints,
    Mask,
    RaggedRows,
    floats,
    incidence,
    ints,
    ragged,
)
from marshal_core.curation.evidence.instances import HINTS_OF, Hint, InstanceTraits, expectations
from marshal_core.curation.evidence.traits import (
    PARTIAL_VIEWS,
    VIEWS_OF,
    Describer,
    EvidenceSource,
    TraitView,
)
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

    def search(self, traits: csr_array, selves: Ints, places: Ints) -> tuple[Ints, Floats]:
        """Each query's neighbours (-1 where they run out), and its cosine with them in each view."""
        return _search(self._index, ragged(traits), self.norms(traits), selves, places, max(self._count, 1))


@kernel
def _search(
    index: _InvertedIndex, queries: RaggedRows, norms: Floats, selves: Ints, places: Ints, count: int
) -> tuple[Ints, Floats]:
    found = np.full((len(selves), count), -1, np.int32)
    cosines = np.zeros((len(selves), count, PARTIAL_VIEWS), np.float32)
    scores, best = np.zeros(len(index.norms), np.float32), np.zeros(count, np.float32)
    touched, asked = np.zeros(len(scores) + 1, np.int32), np.zeros(len(index.views), np.float32)
    holders = index.holders
    for query in range(len(selves)):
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
        best[:] = 0
        for at in range(visited):
            other = touched[at]
            score, scores[other] = scores[other], 0
            if other != selves[query] and score > best[count - 1]:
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


def _count_traits(
    traits: csr_array, labels: csr_array, views: Ints, rarity: Floats, norms: Floats
) -> TraitCounts:
    table = traits.T @ labels
    holders, sizes, mass = floats(table.sum(axis=1)), floats(labels.sum(axis=0)), floats(labels.T @ norms**2)
    return TraitCounts(ragged(traits), ragged(labels), ragged(table), holders, views, rarity, sizes, mass)


def fit_traits(counts: TraitCounts, traits: csr_array, selves: Ints, candidates: Ints) -> TraitFit:
    """The fit of each instance to each of its candidates, with the instance itself left out."""
    return TraitFit(*_fit(counts, ragged(traits), selves, candidates))


@kernel
def _fit(counts: TraitCounts, queries: RaggedRows, selves: Ints, candidates: Ints) -> Floats:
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


MOST_VOTERS = 6000
VOTE_SHARPNESS = 16


class _NetworkVotes:
    """A trained network's vote for each category, by how near its members' vectors lie."""

    def __init__(self, instances: InstanceTraits, measure: EmbeddedMeasure) -> None:
        self._measure = measure
        voters = sample((instances.names[row] for row in np.flatnonzero(instances.categorised)), MOST_VOTERS)
        self._voters = np.array([instances.rows[name] for name in voters], np.intp)
        self._labels = instances.lattice.labels[self._voters]

    def indexed(self, rows: Ints) -> Floats:
        return self._votes(self._measure.queries(rows.astype(np.intp)), rows)

    def observed(self, describer: Describer, names: Sequence[str], selves: Ints) -> Floats:
        queries = [self._measure.query(name, describer.surroundings(name).facts) for name in names]
        return self._votes(np.concatenate(queries), selves)

    def _votes(self, queries: Floats, selves: Ints) -> Floats:
        """Instances by categories. Nobody votes on itself."""
        pull = np.exp(VOTE_SHARPNESS * (self._measure.cosines(queries, self._voters) - 1))
        votes = (pull * (self._voters != selves[:, None])) @ self._labels
        return floats(votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-30))


class Batch(NamedTuple):
    """Instances to be judged. `selves` are their rows in the index, or -1 for those that it lacks."""

    names: Sequence[str]
    selves: Ints
    traits: csr_array
    labels: csr_array
    described: Mask  # whether any fact mentions it
    neighbours: Ints
    cosines: Floats
    learnt: Floats | None  # the trained network's vote for each category


class EvidenceIndex:
    """The evidence about one state of an ontology, against which any instance can be held."""

    def __init__(self, instances: InstanceTraits, without: Collection[EvidenceSource] = ()) -> None:
        self.instances, self.without = instances, frozenset(without)
        self.names, self.lattice, views = instances.names, instances.lattice, instances.views
        muted = {hint for source in without for hint in HINTS_OF.get(source, ())}
        self.hints = [
            expectations(hint, [[] for _ in rows] if hint in muted else rows, views)
            for hint, rows in zip(Hint, instances.expected, strict=True)
        ]
        self._heeded = ~np.isin(views, [view for source in without for view in VIEWS_OF.get(source, ())])
        traits = self.heeded(instances.traits)
        self.neighbours = NeighbourSearch(traits, views, instances.categorised)
        norms = self.neighbours.norms(traits)
        self.counts = _count_traits(traits, self.lattice.labels, views, self.neighbours.rarity, norms)
        self.structure = StructureSimilarity(instances.ontology, self.names)
        network = None if EvidenceSource.NETWORK in without else instances.embedded
        self._learnt = _NetworkVotes(instances, network) if network else None

    def heeded(self, traits: csr_array) -> csr_array:
        """The traits without the views that are left out. Hints still see those."""
        if self._heeded.all():
            return traits
        kept = traits.multiply(self._heeded[None, :]).tocsr()
        kept.eliminate_zeros()
        return kept

    def batch(self, rows: Ints) -> Batch:
        """A batch of instances as they were indexed."""
        traits, names = self.instances.traits[rows], [self.names[row] for row in rows]
        near = self.neighbours.search(self.heeded(traits), rows, rows)
        described = _described(self.instances.describer, names)
        labels, learnt = self.lattice.labels[rows], self._learnt.indexed(rows) if self._learnt else None
        return Batch(names, rows, traits, labels, described, *near, learnt)

    def observe(self, describer: Describer, names: Sequence[str]) -> Batch:
        """A batch of instances as they are in a later or a supposed state."""
        selves = ints([self.instances.rows.get(name, -1) for name in names])
        places = ints([self.instances.place(describer, name) for name in names])
        traits = incidence([describer.traits(name) for name in names], len(self.instances.views))
        filed = [self.lattice.filed(describer.ontology, name) for name in names]
        labels = incidence(filed, len(self.lattice.names))
        near = self.neighbours.search(self.heeded(traits), selves, places)
        learnt = self._learnt.observed(describer, names, selves) if self._learnt else None
        return Batch(names, selves, traits, labels, _described(describer, names), *near, learnt)


def _described(describer: Describer, names: Sequence[str]) -> Mask:
    return np.array([bool(describer.surroundings(name).roles) for name in names])
