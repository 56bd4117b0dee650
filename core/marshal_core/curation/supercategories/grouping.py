"""Proposed supercategories, from average-linkage clusters of the categories."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage

from marshal_core.curation.categories import general_one
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.supercategories.likeness import CategoryLikeness, Matrix
from marshal_core.curation.supercategories.naming import Basis, GroupNamer
from marshal_core.model.advice import Proposal
from marshal_core.model.decisions import standing_decision
from marshal_core.model.errors import MarshalError
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Topic

# A level of the hierarchy must be this much more alike than the level above it.
STEP = 0.15
FAINTEST = 0.03
MOST_CATEGORIES = 5000
MOST_SIBLINGS = 1000
MOST_MEMBERS = 100
MOST_PROPOSALS = 5  # that are open at once. Others come as these are decided.
_MOST_NAMED = 100
_LEAST_CLARITY = 0.33
_NAMES, _RIVAL = 1.4, 0.6  # the weights of likeness by names, and of a group that has a clearer rival
# A group for which no name suggests itself is seldom one that a curator would make.
_NAMED_BY = {Basis.WORDS: 1, Basis.ROLE: 0.6, Basis.MEMBERS: 0.45}


class _LinkageNode(NamedTuple):
    """A cluster of categories."""

    leaves: list[int]
    likeness: float  # between its two halves
    halves: tuple[_LinkageNode, ...]


def hierarchy(instances: InstanceTraits) -> list[Proposal]:
    """A whole hierarchy over the categories that have members, ignoring the one that they are in."""
    names = [
        name for name, size in zip(instances.lattice.names, instances.lattice.sizes, strict=True) if size
    ]
    if len(names) > MOST_CATEGORIES:
        raise MarshalError(f"A whole hierarchy is induced for at most {MOST_CATEGORIES:,} categories in use.")
    if len(names) < 3:
        return []
    root = _clusters(CategoryLikeness(instances, pooled=False)(names))[-1]
    # Each level that is kept, with its own members and those of the level above, which it joins once named.
    levels: list[tuple[_LinkageNode, list[str], list[str]]] = []
    todo = [(half, FAINTEST - STEP, list[str]()) for half in root.halves]
    while todo:
        cluster, above, members = todo.pop()
        if not cluster.halves:
            members.append(names[cluster.leaves[0]])
        elif cluster.likeness - above >= STEP:
            levels.append((cluster, own := list[str](), members))
            todo += [(half, cluster.likeness, own) for half in cluster.halves]
        else:
            todo += [(half, above, members) for half in cluster.halves]
    namer, proposals = GroupNamer(instances.ontology), []
    for cluster, own, siblings in reversed(levels):
        leaves = [names[leaf] for leaf in cluster.leaves]
        siblings.append(name := namer.name(leaves).name)
        proposals.append(Proposal(name, tuple(sorted(own)), round(cluster.likeness, 3), namer.shared(leaves)))
    return proposals


def lacking(instances: InstanceTraits) -> list[Proposal]:
    """Groups of siblings that are like one another and unlike the rest, the clearest first."""
    likeness = CategoryLikeness(instances, pooled=True)
    found = [
        (clarity, members, siblings)
        for siblings in _families(instances)
        for clarity, members in _groups(likeness, siblings)
        if not general_one(instances.ontology, members)
    ]
    namer, proposals, contested = GroupNamer(instances.ontology), list[Proposal](), set[Proposal]()
    found = [
        (clarity * _NAMED_BY[namer.basis(members, set(siblings) - set(members))], members, siblings)
        for clarity, members, siblings in sorted(found, key=lambda group: (-group[0], group[1]))[:_MOST_NAMED]
    ]
    for clarity, members, siblings in sorted(found, key=lambda group: (-group[0], group[1])):
        # A clearer grouping of the same categories gets one rival, which is the less likely to be wanted.
        clearer = {proposal for proposal in proposals if set(members) & set(proposal.members)}
        if sum(not _is_decided(instances.ontology, each) for each in proposals) == MOST_PROPOSALS:
            break
        if contested.isdisjoint(clearer) and not any(_much_the_same(members, p.members) for p in clearer):
            others, clarity = set(siblings) - set(members), clarity * (_RIVAL if clearer else 1)
            name, shared = namer.name(members, others), namer.shared(members, others)
            proposals.append(
                Proposal(name.name, members, round(clarity / (1 + clarity), 3), shared, name.label)
            )
            contested |= clearer
    return proposals


def _is_decided(ontology: Ontology, proposal: Proposal) -> bool:
    subjects = tuple(Ref(Kind.CATEGORY, member) for member in proposal.members)
    return bool(standing_decision(ontology, Topic(FindingKind.SUPERCATEGORY.value, subjects, "")))


def is_lacking(ontology: Ontology, members: Sequence[str]) -> bool:
    """Whether the categories are siblings, and not all of them."""
    if not all(member in ontology.categories for member in members):
        return False
    parents = [set(ontology.categories[member]) for member in members]
    shared = set.intersection(*parents)
    return not any(parents) or (
        bool(shared) and all(len(ontology.children(p)) > len(members) for p in shared)
    )


def _families(instances: InstanceTraits) -> Iterator[list[str]]:
    """The children of each parent, and the roots. A schema's unused categories are left alone."""
    ontology, lattice = instances.ontology, instances.lattice
    extents = lattice.supers.T @ lattice.sizes
    used = {name for name, extent in zip(lattice.names, extents, strict=True) if extent or not extents.any()}
    families = {parent: used.intersection(ontology.children(parent)) for parent in sorted(used)}
    families[""] = {name for name in used if not ontology.categories[name]}
    for children in families.values():
        if len(children) > 2:
            yield sorted(children)[:MOST_SIBLINGS]


def _groups(likeness: CategoryLikeness, siblings: Sequence[str]) -> Iterator[tuple[float, tuple[str, ...]]]:
    behaviour, count = likeness.behaviour(siblings), len(siblings)
    naming = likeness.naming(siblings)
    views = (behaviour, naming, (behaviour + naming) / 2) if naming.any() else (behaviour,)
    for leaves in {tuple(sorted(cluster.leaves)) for view in views for cluster in _clusters(view)}:
        if 1 < len(leaves) < min(count, MOST_MEMBERS):
            # As in a t-test, a difference means more with several on each side of it.
            support = min(len(leaves) * (count - len(leaves)) / count, 2) ** 0.5
            # Where only names speak, some of many siblings share a word by chance.
            by_names = _NAMES if behaviour.any() else _NAMES / max(count / 8, 1) ** 0.5
            clarity = support * (_contrast(behaviour, leaves) + by_names * _contrast(naming, leaves))
            if clarity >= _LEAST_CLARITY:
                yield round(clarity, 6), tuple(siblings[leaf] for leaf in leaves)


def _contrast(likeness: Matrix, leaves: Sequence[int]) -> float:
    """How much more the members are like one another than like the outsiders, the nearest above all."""
    rows = likeness[list(leaves)]
    inside = rows[:, leaves]
    within = (inside.sum() - inside.trace()) / (len(leaves) * (len(leaves) - 1))
    outside = np.delete(rows.mean(axis=0), leaves)
    return float(max(within - 0.25 * outside.max() - 0.75 * outside.mean(), 0))


def _much_the_same(one: Sequence[str], other: Sequence[str]) -> bool:
    return 2 * len(set(one) & set(other)) >= len({*one, *other})


def _clusters(likeness: Matrix) -> list[_LinkageNode]:
    """The leaves, then each merge in turn."""
    clusters = [_LinkageNode([leaf], 1, ()) for leaf in range(len(likeness))]
    distances = np.round(np.maximum(1 - likeness[np.triu_indices(len(likeness), 1)], 0), 5)
    for first, second, distance, _ in linkage(distances, "average").tolist():
        halves = clusters[int(first)], clusters[int(second)]
        clusters.append(_LinkageNode(halves[0].leaves + halves[1].leaves, 1 - distance, halves))
    return clusters
