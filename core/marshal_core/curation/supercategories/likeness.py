"""How alike two categories are, by what their instances do and by the nouns that name them."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from marshal_core.curation.evidence.arrays import incidence
from marshal_core.curation.evidence.census import Census
from marshal_core.curation.evidence.traits import View, wording
from marshal_core.model.names import Kind, Ref, words

Matrix = NDArray[np.float64]


class Likeness:
    """With `pooled`, a category stands for everything under it; without, for its direct members."""

    def __init__(self, census: Census, *, pooled: bool) -> None:
        lattice = census.lattice
        self._numbers = lattice.numbers
        shares = _scaled(lattice.labels.T @ census.traits, lattice.sizes)
        if pooled:
            shares = _scaled(lattice.supers.T @ shares, lattice.supers.T @ (lattice.sizes > 0).astype(float))
        # That nothing is said of two categories does not make them alike.
        telling = np.ones(len(census.views), bool)
        telling[census.vocabulary.number(View.ROLES, [None])] = False
        self._views = {
            view: csr_array(shares[:, np.flatnonzero(telling & (census.views == view))]).sqrt()
            for view in (View.ROLES, View.KINDS, View.TWO_HOP)
        }
        self._learnt = _learnt(census, pooled)
        roles = self._views[View.ROLES]
        self._rarity = np.log1p(np.count_nonzero(lattice.sizes) / ((roles > 0).sum(axis=0) + 1))
        self.nouns = [nouns(wording(census.ontology, Ref(Kind.CATEGORY, name))) for name in lattice.names]

    def __call__(self, categories: Sequence[str]) -> Matrix:
        """All pairs, in [0, 1]."""
        heads = self.heads(categories)
        # Head nouns count for up to half, as far as these names are built on shared ones.
        weight = min(float((heads.sum(axis=1) > 1.5).mean()), 0.5)
        return (1 - weight) * self.behaviour(categories) + weight * heads

    def behaviour(self, categories: Sequence[str]) -> Matrix:
        rows = [self._numbers[name] for name in categories]
        roles = csr_array(self._views[View.ROLES][rows] @ diags_array(self._rarity))
        # A subcategory inherits roles and adds its own, so one's roles within the other's count as kinship.
        shared = (roles @ ((roles > 0) @ diags_array(self._rarity)).T).toarray()
        within = shared / np.maximum(roles @ self._rarity, 1e-9)[:, None]
        others = sum(_cosines(self._views[view][rows]) for view in (View.KINDS, View.TWO_HOP))
        total = 3 * _cosines(roles) + np.maximum(within, within.T) + others
        if self._learnt is None:
            return np.asarray(total / 6)
        return np.asarray((total + (self._learnt[rows] @ self._learnt[rows].T).clip(0, 1)) / 7)

    def heads(self, categories: Sequence[str]) -> Matrix:
        return _overlap([self.nouns[self._numbers[name]][-1:] for name in categories])

    def wording(self, categories: Sequence[str]) -> Matrix:
        return _overlap([self.nouns[self._numbers[name]] for name in categories])


def nouns(name: str) -> tuple[str, ...]:
    """A name's words in the singular, its head noun last: "Bags of tools (large)" gives tool and bag."""
    found = [word for word in words(re.sub(r"(?<=.)[\[(].*", "", name)) if len(word) > 1 and word.isalpha()]
    for place, word in enumerate(found[1:], 1):
        if word in ("of", "for", "with"):
            found = found[place + 1 :] + found[:place]
            break
    return tuple(re.sub(r"(?<=..[^sui])s$", "", word) for word in found)


def _learnt(census: Census, pooled: bool) -> Matrix | None:
    """Each category's direction from the middle of all instances, in a trained network's vectors."""
    if not (census.embedded and census.names):
        return None
    vectors = census.embedded.vectors.reshape(len(census.names), -1)
    totals = census.lattice.labels.T @ (vectors - vectors.mean(axis=0))
    totals = census.lattice.supers.T @ totals if pooled else totals
    return np.asarray(totals / np.maximum(np.linalg.norm(totals, axis=1, keepdims=True), 1e-9), float)


def _overlap(bags: Sequence[Sequence[str]]) -> Matrix:
    numbers: dict[str, int] = {}
    rows = [{numbers.setdefault(word, len(numbers)) for word in bag} for bag in bags]
    return _cosines(incidence(rows, len(numbers)))


def _cosines(vectors: csr_array) -> Matrix:
    unit = _scaled(vectors, np.sqrt(vectors.power(2).sum(axis=1)))
    return np.asarray((unit @ unit.T).toarray(), float)


def _scaled(matrix: csr_array, divisors: NDArray[np.floating]) -> csr_array:
    return csr_array(diags_array(1 / np.maximum(divisors, 1e-9)) @ matrix)
