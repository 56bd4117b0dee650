"""A map of the instances, on which similar ones lie close together."""

from __future__ import annotations

from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import diags_array
from sklearn.decomposition import TruncatedSVD
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from marshal_core.analogy.sage import lot
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import PARTIAL_VIEWS
from marshal_core.model.advice import SimilarityMap

LANDMARKS = 800


def similarity_map(instances: InstanceTraits) -> SimilarityMap:
    """A place in the plane for each instance."""
    # With a core busy elsewhere, t-SNE's threads spin waiting for each other, and take many times as long.
    with threadpool_limits(1):
        return SimilarityMap(tuple(instances.names), tuple((x, y) for x, y in _places(instances).tolist()))


def _places(instances: InstanceTraits) -> NDArray[np.float64]:
    """t-SNE of landmarks drawn from every category, with the other instances placed among their nearest."""
    count, rng = len(instances.names), np.random.default_rng(0)
    spread = instances.traits.sum(axis=0)
    columns = np.flatnonzero((spread > 1) & (instances.views < PARTIAL_VIEWS))
    if count < 5 or len(columns) < 3:
        return rng.normal(size=(count, 2))
    weighted = instances.traits[:, columns] @ diags_array(np.log1p(count / spread[columns]))
    # Each view has the same say, however many traits it has.
    views = instances.views[columns]
    weighted = weighted @ diags_array(1 / np.sqrt(np.bincount(views, weighted.power(2).sum(axis=0))[views]))
    reduction = TruncatedSVD(min(32, count - 1, len(columns) - 1), random_state=0)
    with np.errstate(invalid="ignore", divide="ignore"):  # Identical instances have no variance to explain.
        vectors = normalize(reduction.fit_transform(normalize(weighted)))
    vectors += rng.normal(0, 0.01, vectors.shape)
    landmarks = _landmarks(instances)
    perplexity = min(30, (len(landmarks) - 1) / 3)
    anchors = TSNE(perplexity=perplexity, max_iter=400, random_state=0).fit_transform(vectors[landmarks])
    places = KNeighborsRegressor(3, weights=lambda d: 1 / (d + 1e-3) ** 3).fit(vectors[landmarks], anchors)
    return np.asarray(places.predict(vectors) + rng.normal(0, 0.012 * anchors.std(), (count, 2)))


def _landmarks(instances: InstanceTraits) -> list[int]:
    groups: dict[tuple[str, ...], list[int]] = {}
    for name in sorted(instances.names, key=lot):
        groups.setdefault(tuple(sorted(instances.ontology.instances[name])), []).append(instances.rows[name])
    rounds = zip_longest(*(rows[:LANDMARKS] for rows in groups.values()))
    return [row for turn in rounds for row in turn if row is not None][:LANDMARKS]
