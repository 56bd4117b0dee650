"""The index of the evidence, and the batches of instances that are held against it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from marshal_core.analogy.mapping import StructureSimilarity
from marshal_core.analogy.sage import sample
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, floats, incidence, ints
from marshal_core.curation.evidence.generalisations import TraitCounts
from marshal_core.curation.evidence.instances import HINTS_OF, Hint, InstanceTraits, expectations
from marshal_core.curation.evidence.meanings import Meanings
from marshal_core.curation.evidence.neighbours import NeighbourSearch
from marshal_core.curation.evidence.traits import VIEWS_OF, Describer, EvidenceSource

MOST_VOTERS = 6000
VOTE_SHARPNESS = 16
# The sources that rest on an instance's neighbours. Without them, the evidence runs no kernel.
COMPILED = frozenset({EvidenceSource.NEAREST, EvidenceSource.STRUCTURE})


class _NetworkVotes:
    """A trained network's vote for each category, by how near its members' vectors lie."""

    def __init__(self, instances: InstanceTraits, measure: EmbeddedMeasure) -> None:
        self._measure = measure
        voters = sample((instances.names[row] for row in np.flatnonzero(instances.categorised)), MOST_VOTERS)
        self._voters = np.array([instances.rows[name] for name in voters], np.intp)
        self._labels = instances.lattice.labels[self._voters]

    def indexed(self, rows: Ints, absent: csr_array) -> Floats:
        return self._votes(self._measure.queries(rows.astype(np.intp)), absent)

    def observed(self, describer: Describer, names: Sequence[str], absent: csr_array) -> Floats:
        queries = [self._measure.query(name, describer.surroundings(name).facts) for name in names]
        return self._votes(np.concatenate(queries), absent)

    def _votes(self, queries: Floats, absent: csr_array) -> Floats:
        """Instances by categories."""
        pull = np.exp(VOTE_SHARPNESS * (self._measure.cosines(queries, self._voters) - 1))
        votes = (pull * (absent[:, self._voters].toarray() == 0)) @ self._labels
        return floats(votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-30))


class Batch(NamedTuple):
    """Instances to be judged. `selves` are their rows in the index, or -1 for those that it lacks."""

    names: Sequence[str]
    selves: Ints
    absent: csr_array  # the rows that each is judged without: its own, and any others in doubt with it
    traits: csr_array
    labels: csr_array
    described: Mask  # whether any fact mentions it
    neighbours: Ints
    cosines: Floats
    learnt: Floats | None  # the trained network's vote for each category
    meant: Floats | None  # the vector of each one's label


class EvidenceIndex:
    """The evidence about one state of an ontology, against which any instance can be held."""

    def __init__(
        self,
        instances: InstanceTraits,
        without: Collection[EvidenceSource] = (),
        meanings: Meanings | None = None,
    ) -> None:
        self.meanings = None if EvidenceSource.MEANING in without else meanings
        self.instances, self.without = instances, frozenset(without)
        self.names, self.lattice, views = instances.names, instances.lattice, instances.views
        muted = {hint for source in without for hint in HINTS_OF.get(source, ())}
        self.hints = [
            expectations(hint, [[] for _ in rows] if hint in muted else rows, views)
            for hint, rows in zip(Hint, instances.expected, strict=True)
        ]
        self._heeded = ~np.isin(views, [view for source in without for view in VIEWS_OF.get(source, ())])
        traits = self.heeded(instances.traits)
        self.neighbours = NeighbourSearch(
            traits, views, instances.categorised & (not self.without >= COMPILED)
        )
        norms = self.neighbours.norms(traits)
        self.counts = TraitCounts(traits, self.lattice.labels, views, self.neighbours.rarity, norms)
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

    def batch(self, rows: Ints, without: Sequence[Collection[int]] | None = None) -> Batch:
        """A batch of instances as they were indexed, each judged `without` some rows, or else its own."""
        absent = incidence(without or rows[:, None].tolist(), len(self.names))
        traits, names = self.instances.traits[rows], [self.names[row] for row in rows]
        near = self.neighbours.search(self.heeded(traits), absent, rows)
        described = _described(self.instances.describer, names)
        learnt = self._learnt.indexed(rows, absent) if self._learnt else None
        meant = self.meanings.indexed(rows) if self.meanings else None
        return Batch(names, rows, absent, traits, self.lattice.labels[rows], described, *near, learnt, meant)

    def observe(self, describer: Describer, names: Sequence[str], edited: Collection[str] = ()) -> Batch:
        """A batch of instances as they are in a later or a supposed state. The `edited` have no say."""
        rows = self.instances.rows
        selves = ints([rows.get(name, -1) for name in names])
        absent = incidence([{rows[n] for n in (name, *edited) if n in rows} for name in names], len(rows))
        places = ints([self.instances.place(describer, name) for name in names])
        traits = incidence([describer.traits(name) for name in names], len(self.instances.views))
        filed = [self.lattice.filed(describer.ontology, name) for name in names]
        labels = incidence(filed, len(self.lattice.names))
        near = self.neighbours.search(self.heeded(traits), absent, places)
        learnt = self._learnt.observed(describer, names, absent) if self._learnt else None
        meant = self.meanings.observed(describer.ontology, names) if self.meanings else None
        return Batch(
            names, selves, absent, traits, labels, _described(describer, names), *near, learnt, meant
        )


def _described(describer: Describer, names: Sequence[str]) -> Mask:
    return np.array([bool(describer.surroundings(name).roles) for name in names])
