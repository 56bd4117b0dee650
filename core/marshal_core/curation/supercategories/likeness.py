"""How alike categories are, by what is said of their members and by their names."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from marshal_core.curation.bags import Bags
from marshal_core.curation.categories import category_label
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import TraitView
from marshal_core.curation.unit_rows import sparse_unit_rows, unit_rows
from marshal_core.text.noun_phrases import nouns

Matrix = NDArray[np.float64]


class CategoryLikeness:
    """How alike categories are, by their direct members or, if `pooled`, by all under them."""

    def __init__(self, instances: InstanceTraits, *, pooled: bool) -> None:
        lattice = instances.lattice
        self._numbers = lattice.numbers
        shares = _scaled(lattice.labels.T @ instances.traits, lattice.sizes)
        if pooled:
            shares = _scaled(lattice.supers.T @ shares, lattice.supers.T @ (lattice.sizes > 0).astype(float))
        # That nothing is said of two categories does not make them alike.
        telling = np.ones(len(instances.views), bool)
        telling[instances.vocabulary.number(TraitView.ROLES, [None])] = False
        self._views = {
            view: csr_array(shares[:, np.flatnonzero(telling & (instances.views == view))]).sqrt()
            for view in (TraitView.ROLES, TraitView.KINDS, TraitView.TWO_HOP)
        }
        self._learnt = _learnt(instances, pooled)
        roles = self._views[TraitView.ROLES]
        self._rarity = np.log1p(np.count_nonzero(lattice.sizes) / ((roles > 0).sum(axis=0) + 1))
        self.nouns = [nouns(category_label(instances.ontology, name)) for name in lattice.names]

    def __call__(self, categories: Sequence[str]) -> Matrix:
        """All pairs, in [0, 1]."""
        heads = self.heads(categories)
        # Head nouns count for up to half, as far as these names are built on shared ones.
        weight = min(float((heads.sum(axis=1) > 1.5).mean()), 0.5)
        return (1 - weight) * self.behaviour(categories) + weight * heads

    def behaviour(self, categories: Sequence[str]) -> Matrix:
        rows = [self._numbers[name] for name in categories]
        roles = csr_array(self._views[TraitView.ROLES][rows] @ diags_array(self._rarity))
        # A subcategory inherits roles and adds its own, so one's roles within the other's count as kinship.
        shared = (roles @ ((roles > 0) @ diags_array(self._rarity)).T).toarray()
        within = shared / np.maximum(roles @ self._rarity, 1e-9)[:, None]
        others = sum(_cosines(self._views[view][rows]) for view in (TraitView.KINDS, TraitView.TWO_HOP))
        total = 3 * _cosines(roles) + np.maximum(within, within.T) + others
        if self._learnt is None:
            return np.asarray(total / 6)
        return np.asarray((total + (self._learnt[rows] @ self._learnt[rows].T).clip(0, 1)) / 7)

    def heads(self, categories: Sequence[str]) -> Matrix:
        return _overlap([self.nouns[self._numbers[name]][-1:] for name in categories])

    def naming(self, categories: Sequence[str]) -> Matrix:
        """Their likeness by the last nouns of their names, and by all."""
        own = [self.nouns[self._numbers[name]] for name in categories]
        return (_overlap([each[-1:] for each in own]) + _overlap(own)) / 2


def _learnt(instances: InstanceTraits, pooled: bool) -> Matrix | None:
    """Each category's direction from the middle of all instances, in a trained network's vectors."""
    if not (instances.embedded and instances.names):
        return None
    vectors = instances.embedded.vectors.reshape(len(instances.names), -1)
    totals = instances.lattice.labels.T @ (vectors - vectors.mean(axis=0))
    totals = instances.lattice.supers.T @ totals if pooled else totals
    return np.asarray(unit_rows(totals), float)


def _overlap(bags: Sequence[Sequence[str]]) -> Matrix:
    return _cosines(Bags(bags).marks(bags))


def _cosines(vectors: csr_array) -> Matrix:
    unit = sparse_unit_rows(vectors)
    return np.asarray((unit @ unit.T).toarray(), float)


def _scaled(matrix: csr_array, divisors: NDArray[np.floating]) -> csr_array:
    return csr_array(diags_array(1 / np.maximum(divisors, 1e-9)) @ matrix)
