"""What people chose for the instances most like this one, as case-based inference has it."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array, diags_array

from marshal_core.curation.evidence.arrays import Floats, Ints, floats, ints
from marshal_core.curation.evidence.census import Census
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS
from marshal_core.model.preferences import Matter
from marshal_core.preferences.casebase import relevance
from marshal_core.preferences.inference import log_likelihood

NEAREST = 8
ALIKE = 0.5


class Experience:
    def __init__(self, census: Census, rarity: Floats) -> None:
        self._lattice = lattice = census.lattice
        known = sorted(
            (census.rows[problem.name], lattice.numbers[better], lattice.numbers[worse])
            for matter, problem, better, worse in census.ontology.preferences
            if matter is Matter.CATEGORY
            and problem.name in census.rows
            and {better, worse} <= lattice.numbers.keys()
        )
        self._problems, self._better, self._worse = ints(known).reshape(-1, 3).T
        # Somebody has looked at these, and put them where they are.
        self.vouched = np.zeros(len(census.names), bool)
        self.vouched[[row for row, better, _ in known if lattice.labels[row, better]]] = True
        self._views = [
            diags_array(np.sqrt(rarity) * (census.views == view)) for view in range(PARTIAL_VIEWS) if known
        ]
        self._known = self._described(census.traits[self._problems])

    def consult(self, traits: csr_array, candidates: Ints) -> tuple[Floats, Ints]:
        """For each candidate, a likelihood ratio, and for how many like instances it was chosen."""
        if not len(self._problems):
            return np.ones(candidates.shape, np.float32), np.zeros(candidates.shape, np.int32)
        views = list(zip(self._described(traits), self._known, strict=True))
        shown = sum(
            np.maximum.outer(np.diff(ours.indptr) > 0, np.diff(theirs.indptr) > 0) * 1.0
            for ours, theirs in views
        )
        similarity = sum((ours @ theirs.T).toarray() for ours, theirs in views) / np.maximum(shown, 1)
        nearest = np.argsort(-similarity, axis=1, kind="stable")[:, :NEAREST]
        similarity = np.take_along_axis(similarity, nearest, axis=1)[:, None, :]
        better, worse = (side[nearest][:, None, :] for side in (self._better, self._worse))
        far_better, far_worse = (
            1 - self._lattice.proximity(candidates[:, :, None], s) for s in (better, worse)
        )
        weights = relevance(similarity) * (similarity >= ALIKE)
        likelihood = np.exp(log_likelihood(far_better, far_worse, weights)).mean(axis=-1)
        agreeing = (candidates[:, :, None] == better) & (similarity >= ALIKE)
        # One instance can have several preferences, which lie side by side.
        problems = self._problems[nearest][:, None, :]
        repeated = np.zeros_like(agreeing)
        repeated[..., 1:] = agreeing[..., :-1] & (problems[..., 1:] == problems[..., :-1])
        return floats(likelihood / likelihood.max(axis=1, keepdims=True)), ints(
            (agreeing & ~repeated).sum(axis=2)
        )

    def _described(self, traits: csr_array) -> list[csr_array]:
        vectors = [csr_array(traits @ view) for view in self._views]
        for vector in vectors:
            vector.eliminate_zeros()
        return [
            csr_array(diags_array(1 / np.sqrt(np.maximum(v.power(2).sum(axis=1), 1e-9))) @ v) for v in vectors
        ]
