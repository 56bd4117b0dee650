import numpy as np
import pytest

from marshal_core.curation.evidence.arrays import ints
from marshal_core.curation.evidence.index import EvidenceIndex
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS
from tests.helpers.plant import tangle


@pytest.mark.parametrize("seed", range(3))
def test_the_evidence_agrees_with_brute_force(seed):
    ontology = tangle(seed)
    index = EvidenceIndex(instances := InstanceTraits(ontology))
    traits, labels, names = (
        instances.traits.toarray(),
        instances.lattice.labels.toarray(),
        instances.lattice.names,
    )
    rows, everything = ints(range(len(traits))), ints(range(len(names)))

    proximities = instances.lattice.proximity(everything[:, None], everything[None, :])
    assert proximities == pytest.approx(np.array([[ontology.proximity(a, b) for b in names] for a in names]))

    batch, rarity = index.batch(rows), index.neighbours.rarity
    fit = index.counts.fit(instances.traits, batch.absent, ints(np.tile(everything, (len(rows), 1))))
    for view in range(PARTIAL_VIEWS):
        vectors = traits * np.sqrt(rarity) * (instances.views == view)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-3)
        cosines = np.take_along_axis(vectors @ vectors.T, batch.neighbours, axis=1) * (batch.neighbours >= 0)
        assert batch.cosines[..., view] == pytest.approx(cosines, abs=1e-4)
        for row in rows:
            others = np.delete(labels, row, axis=0)
            have = others.T @ np.delete(traits, row, axis=0)
            weights = traits[row] * rarity * (instances.views == view) * have.any(axis=0)
            matched = have @ weights / np.maximum(others.sum(axis=0), 1) / max(weights.sum(), 1e-6)
            assert fit.matched[row, :, view] == pytest.approx(matched, abs=1e-4)
