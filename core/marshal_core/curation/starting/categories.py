"""Grouping instances that have no category into first categories, with names and a hierarchy."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, zip_longest

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from marshal_core.analogy.sage import lot
from marshal_core.curation.evidence.arrays import incidence, ints
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.starting.likeness import KindLikeness
from marshal_core.curation.starting.naming import CategoryNamer
from marshal_core.curation.usage import grouped
from marshal_core.model.advice import NewCategory
from marshal_core.text.name_vectors import NameVectors

LEAST_CHANCE = 0.3  # of being of one kind, on average over the pairs of two groups that are joined
MOST_CLUSTERED = 2500  # instances. The others join the group that they are most like.
_BLOCK = 2000


def first_categories(
    instances: InstanceTraits, names: Sequence[str], vectors: NameVectors
) -> list[NewCategory]:
    """Categories for some instances, each parent before its children. One that is like no other gets none."""
    if len(names) < 2:
        return []
    likeness = KindLikeness(instances, names, vectors)
    groups = sorted(_groups(likeness, names), key=lambda group: (-len(group[0]), group[0]))
    namer = CategoryNamer(instances.ontology, likeness, names, vectors)
    return namer.categories([group for group in groups if len(group[0]) > 1])


def _groups(likeness: KindLikeness, names: Sequence[str]) -> list[tuple[list[int], float]]:
    """Each group's rows, with the mean chance that two of them are of one kind."""
    alike = grouped(
        sorted(range(len(names)), key=lambda row: lot(names[row])), likeness.signatures.__getitem__
    )
    turns = (row for turn in zip_longest(*alike.values()) for row in turn if row is not None)
    rows = ints(sorted(islice(turns, MOST_CLUSTERED)))
    chances = likeness.chances(rows, rows)
    tree = linkage(1 - squareform(chances, checks=False), "average")
    labels = fcluster(tree, 1 - LEAST_CHANCE, "distance") - 1
    members = incidence([[label] for label in labels], labels.max() + 1)
    sizes = members.sum(axis=0)
    np.fill_diagonal(chances, 0)
    inside = members.T @ (chances @ members)[np.arange(len(rows)), labels]
    homes = dict(zip(rows.tolist(), labels.tolist(), strict=True))
    unmet = [twins[0] for twins in alike.values() if twins[0] not in homes]
    for start in range(0, len(unmet), _BLOCK):
        means = likeness.chances(ints(block := unmet[start : start + _BLOCK]), rows) @ members / sizes
        homes |= {
            row: int(own.argmax()) for row, own in zip(block, means, strict=True) if own.max() >= LEAST_CHANCE
        }
    homes = {row: homes[twins[0]] for twins in alike.values() if twins[0] in homes for row in twins} | homes
    cohesion = inside / np.maximum(sizes * (sizes - 1), 1)
    return [
        (rows, max(float(cohesion[label]), LEAST_CHANCE))
        for label, rows in grouped(sorted(homes), homes.__getitem__).items()
    ]
