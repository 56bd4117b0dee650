"""Supercategories from average-linkage clusters of categories."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage

from marshal_core.curation.evidence.census import Census
from marshal_core.curation.supercategories.likeness import Likeness, Matrix
from marshal_core.curation.supercategories.naming import Namer
from marshal_core.model.advice import Proposal
from marshal_core.model.errors import MarshalError
from marshal_core.model.ontology import Ontology

# A level of the hierarchy must be this much more alike than the level above it.
STEP = 0.15
FAINTEST = 0.03
MOST_CATEGORIES = 5000
MOST_SIBLINGS = 1000
MOST_PROPOSALS = 20


class Cluster(NamedTuple):
    leaves: list[int]
    likeness: float  # between its two halves
    halves: tuple[Cluster, ...]


def hierarchy(census: Census) -> list[Proposal]:
    """A whole hierarchy over the categories that have members, ignoring the one that they are in."""
    names = [name for name, size in zip(census.lattice.names, census.lattice.sizes, strict=True) if size]
    if len(names) > MOST_CATEGORIES:
        raise MarshalError(f"A whole hierarchy is induced for at most {MOST_CATEGORIES:,} categories in use.")
    if len(names) < 3:
        return []
    root = _clusters(Likeness(census, pooled=False)(names))[-1]
    namer, members = Namer(census.ontology), list[list[str]]()
    kept: list[tuple[Cluster, list[str]]] = []
    todo = [(half, FAINTEST - STEP, list[str]()) for half in root.halves]
    while todo:
        cluster, above, siblings = todo.pop()
        if not cluster.halves:
            siblings.append(names[cluster.leaves[0]])
            continue
        if cluster.likeness - above >= STEP:
            kept.append((cluster, siblings))
            members.append(siblings := [])
            above = cluster.likeness
        todo += [(half, above, siblings) for half in cluster.halves]
    proposals = []
    for (cluster, siblings), own in zip(reversed(kept), reversed(members), strict=True):
        leaves = [names[leaf] for leaf in cluster.leaves]
        siblings.append(name := namer.name(leaves))
        confidence = round(min(cluster.likeness, 1), 3)
        proposals.append(Proposal(name, tuple(sorted(own)), confidence, namer.shared(leaves)))
    return proposals


def lacking(census: Census) -> list[Proposal]:
    """Groups of siblings that are like one another and unlike the rest, the clearest first."""
    likeness = Likeness(census, pooled=True)
    found = [
        (clarity, members, siblings)
        for parent, siblings in _families(census)
        for clarity, members in _groups(likeness, siblings, parent)
    ]
    namer, grouped, proposals = Namer(census.ontology), set[str](), list[Proposal]()
    for clarity, members, siblings in sorted(found, key=lambda group: (-group[0], group[1])):
        if grouped.isdisjoint(members) and len(proposals) < MOST_PROPOSALS:
            grouped.update(members)
            others = set(siblings) - set(members)
            name, shared = namer.name(members, others), namer.shared(members, others)
            proposals.append(Proposal(name, members, round(clarity, 3), shared))
    return proposals


def is_lacking(ontology: Ontology, members: Sequence[str]) -> bool:
    """Whether the categories are siblings, and not all of them."""
    if not all(member in ontology.categories for member in members):
        return False
    parents = [set(ontology.categories[member]) for member in members]
    shared = set.intersection(*parents)
    return not any(parents) or (
        bool(shared) and all(len(ontology.children(p)) > len(members) for p in shared)
    )


def _families(census: Census) -> Iterator[tuple[str, list[str]]]:
    """Each parent with its children, the roots too. A schema's unused categories are left alone."""
    ontology: Ontology = census.ontology
    lattice = census.lattice
    extents = lattice.supers.T @ lattice.sizes
    used = {name for name, extent in zip(lattice.names, extents, strict=True) if extent or not extents.any()}
    families = {parent: used.intersection(ontology.children(parent)) for parent in sorted(used)}
    families[""] = {name for name in used if not ontology.categories[name]}
    for parent, children in families.items():
        if len(children) > 2:
            yield parent, sorted(children)[:MOST_SIBLINGS]


def _groups(
    likeness: Likeness, siblings: Sequence[str], parent: str
) -> Iterator[tuple[float, tuple[str, ...]]]:
    behaviour, heads, wording = (
        likeness.behaviour(siblings),
        likeness.heads(siblings),
        likeness.wording(siblings),
    )
    naming = (heads + wording) / 2
    blend = (behaviour + naming) / 2
    clusters = {tuple(sorted(c.leaves)) for view in (blend, behaviour, naming) for c in _clusters(view)}
    for leaves in clusters:
        if 1 < len(leaves) < len(siblings) and len(leaves) <= 60:
            members = tuple(siblings[leaf] for leaf in leaves)
            clarity = _clarity(leaves, behaviour, naming, len(siblings))
            if clarity >= 0.1:
                yield clarity, members


def _clarity(leaves: Sequence[int], behaviour: Matrix, naming: Matrix, n: int) -> float:
    a, b = _contrast(behaviour, leaves), _contrast(naming, leaves)
    return (1 - (1 - 0.7 * a) * (1 - 0.7 * b)) * (1 - 0.5 / len(leaves))


def _contrast(likeness: Matrix, leaves: Sequence[int]) -> float:
    """How much more the members are like one another than like their nearest outsiders."""
    rows = likeness[list(leaves)]
    inside = rows[:, leaves]
    within = (inside.sum() - inside.trace()) / (len(leaves) * (len(leaves) - 1))
    outside = np.delete(rows, leaves, axis=1).mean(axis=0)
    return float(max(within - (outside.max() + outside.mean()) / 2, 0))


def _clusters(likeness: Matrix) -> list[Cluster]:
    """The leaves, then each merge in turn."""
    clusters = [Cluster([leaf], 1, ()) for leaf in range(len(likeness))]
    distances = np.round(np.maximum(1 - likeness[np.triu_indices(len(likeness), 1)], 0), 5)
    for first, second, distance, _ in linkage(distances, "average").tolist():
        halves = clusters[int(first)], clusters[int(second)]
        clusters.append(Cluster(halves[0].leaves + halves[1].leaves, 1 - distance, halves))
    return clusters
