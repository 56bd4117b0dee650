"""The evidence in a census, indexed so that any instance can be held against it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from marshal_core.analogy.mapping import StructureSimilarity
from marshal_core.curation.evidence import tallies
from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, incidence, ints
from marshal_core.curation.evidence.census import Census
from marshal_core.curation.evidence.hints import HINTS_OF, Hint, expectations
from marshal_core.curation.evidence.learnt import Learnt
from marshal_core.curation.evidence.neighbours import Neighbours
from marshal_core.curation.evidence.sources import Source
from marshal_core.curation.evidence.traits import VIEWS_OF, Observer


class Batch(NamedTuple):
    """Instances to be judged. `selves` are their rows in the dossier, or -1 for those that it lacks."""

    names: Sequence[str]
    selves: Ints
    traits: csr_array
    labels: csr_array
    described: Mask  # whether any fact mentions it
    neighbours: Ints
    cosines: Floats
    learnt: Floats | None  # the trained network's vote for each category


class Dossier:
    def __init__(self, census: Census, without: Collection[Source] = ()) -> None:
        self.census, self.without = census, frozenset(without)
        self.names, self.lattice, views = census.names, census.lattice, census.views
        muted = {hint for source in without for hint in HINTS_OF.get(source, ())}
        self.hints = [
            expectations(hint, [[] for _ in rows] if hint in muted else rows, views)
            for hint, rows in zip(Hint, census.expected, strict=True)
        ]
        self._heeded = ~np.isin(views, [view for source in without for view in VIEWS_OF.get(source, ())])
        traits = self.heeded(census.traits)
        self.neighbours = Neighbours(traits, views, census.categorised)
        norms = self.neighbours.norms(traits)
        self.counts = tallies.count(traits, self.lattice.labels, views, self.neighbours.rarity, norms)
        self.structure = StructureSimilarity(census.ontology, self.names)
        network = None if Source.NETWORK in without else census.embedded
        self._learnt = Learnt(census, network) if network else None

    def heeded(self, traits: csr_array) -> csr_array:
        """Without the views that are left out. Hints still see them."""
        if self._heeded.all():
            return traits
        kept = traits.multiply(self._heeded[None, :]).tocsr()
        kept.eliminate_zeros()
        return kept

    def batch(self, rows: Ints) -> Batch:
        """Instances as they were indexed."""
        traits, names = self.census.traits[rows], [self.names[row] for row in rows]
        near = self.neighbours.search(self.heeded(traits), rows, rows)
        described = _described(self.census.observer, names)
        labels, learnt = self.lattice.labels[rows], self._learnt.indexed(rows) if self._learnt else None
        return Batch(names, rows, traits, labels, described, *near, learnt)

    def observe(self, observer: Observer, names: Sequence[str]) -> Batch:
        """Instances as an observer of a later or a supposed state sees them."""
        selves = ints([self.census.rows.get(name, -1) for name in names])
        places = ints([self.census.place(observer, name) for name in names])
        traits = incidence([observer.traits(name) for name in names], len(self.census.views))
        filed = [self.lattice.filed(observer.ontology, name) for name in names]
        labels = incidence(filed, len(self.lattice.names))
        near = self.neighbours.search(self.heeded(traits), selves, places)
        learnt = self._learnt.observed(observer, names, selves) if self._learnt else None
        return Batch(names, selves, traits, labels, _described(observer, names), *near, learnt)


def _described(observer: Observer, names: Sequence[str]) -> Mask:
    return np.array([bool(observer.surroundings(name).roles) for name in names])
