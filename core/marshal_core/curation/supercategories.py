"""Proposed supercategories, from average-linkage clusters of the categories."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array, diags_array

from marshal_core.analogy.explain import Pattern, usual_roles
from marshal_core.analogy.sage import sample
from marshal_core.curation.evidence.arrays import incidence
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import TraitView, name_and_label
from marshal_core.model.advice import Proposal
from marshal_core.model.errors import MarshalError
from marshal_core.model.names import Kind, Ref, legal_name, words
from marshal_core.model.ontology import Ontology

# A level of the hierarchy must be this much more alike than the level above it.
STEP = 0.15
FAINTEST = 0.03
MOST_CATEGORIES = 5000
MOST_SIBLINGS = 1000
MOST_MEMBERS = 100
MOST_PROPOSALS = 20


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
    root = _clusters(_CategoryLikeness(instances, pooled=False)(names))[-1]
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
        siblings.append(name := namer.name(leaves))
        proposals.append(Proposal(name, tuple(sorted(own)), round(cluster.likeness, 3), namer.shared(leaves)))
    return proposals


def lacking(instances: InstanceTraits) -> list[Proposal]:
    """Groups of siblings that are like one another and unlike the rest, the clearest first."""
    likeness = _CategoryLikeness(instances, pooled=True)
    found = [
        (clarity, members, siblings)
        for siblings in _families(instances)
        for clarity, members in _groups(likeness, siblings)
    ]
    namer, proposals, contested = GroupNamer(instances.ontology), list[Proposal](), set[Proposal]()
    for clarity, members, siblings in sorted(found, key=lambda group: (-group[0], group[1])):
        # A clearer grouping of the same categories gets one rival, which is the less likely to be wanted.
        clearer = {proposal for proposal in proposals if set(members) & set(proposal.members)}
        if len(proposals) == MOST_PROPOSALS:
            break
        if contested.isdisjoint(clearer) and not any(_much_the_same(members, p.members) for p in clearer):
            others, clarity = set(siblings) - set(members), clarity * (0.6 if clearer else 1)
            name, shared = namer.name(members, others), namer.shared(members, others)
            proposals.append(Proposal(name, members, round(clarity / (1 + clarity), 3), shared))
            contested |= clearer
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


def _groups(likeness: _CategoryLikeness, siblings: Sequence[str]) -> Iterator[tuple[float, tuple[str, ...]]]:
    behaviour, count = likeness.behaviour(siblings), len(siblings)
    naming = (likeness.heads(siblings) + likeness.shared_nouns(siblings)) / 2
    views = (behaviour, naming, (behaviour + naming) / 2) if naming.any() else (behaviour,)
    for leaves in {tuple(sorted(cluster.leaves)) for view in views for cluster in _clusters(view)}:
        if 1 < len(leaves) < min(count, MOST_MEMBERS):
            # As in a t-test, a difference means more with several on each side of it.
            support = min(len(leaves) * (count - len(leaves)) / count, 2) ** 0.5
            clarity = support * (_contrast(behaviour, leaves) + 1.4 * _contrast(naming, leaves))
            if clarity >= 0.33:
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


Matrix = NDArray[np.float64]


class _CategoryLikeness:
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
        self.nouns = [
            nouns(name_and_label(instances.ontology, Ref(Kind.CATEGORY, name))) for name in lattice.names
        ]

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

    def shared_nouns(self, categories: Sequence[str]) -> Matrix:
        return _overlap([self.nouns[self._numbers[name]] for name in categories])


def nouns(name: str) -> tuple[str, ...]:
    """A name's words in the singular, its head noun last: "Bags of tools (large)" gives tool and bag."""
    found = [word for word in words(re.sub(r"(?<=.)[\[(].*", "", name)) if len(word) > 1 and word.isalpha()]
    for place, word in enumerate(found[1:], 1):
        if word in ("of", "for", "with"):
            found = found[place + 1 :] + found[:place]
            break
    return tuple(re.sub(r"(?<=..[^sui])s$", "", word) for word in found)


def _learnt(instances: InstanceTraits, pooled: bool) -> Matrix | None:
    """Each category's direction from the middle of all instances, in a trained network's vectors."""
    if not (instances.embedded and instances.names):
        return None
    vectors = instances.embedded.vectors.reshape(len(instances.names), -1)
    totals = instances.lattice.labels.T @ (vectors - vectors.mean(axis=0))
    totals = instances.lattice.supers.T @ totals if pooled else totals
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


_FILLER = frozenset({"has", "is", "was", "of", "for", "to", "by", "in", "at", "on"})


class GroupNamer:
    """A source of names for groups of categories, never the same twice nor one that the ontology has."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._taken = {words(name) for name in ontology.categories}
        self._usual_roles = cache(
            lambda category: set(usual_roles(ontology, ontology.extension(category), 12))
        )

    def name(self, members: Sequence[str], others: Collection[str] = ()) -> str:
        """A name after the nouns that the members share, or else a role that sets them apart."""
        options = [*self._options(members, others)]
        numbered = ((*options[0], "group", *([str(n)] if n > 1 else [])) for n in count(1))
        chosen = next(
            option for source in (options, numbered) for option in source if option not in self._taken
        )
        self._taken.add(chosen)
        return legal_name(_styled(chosen, members))

    def shared(self, members: Sequence[str], others: Collection[str] = ()) -> tuple[str, ...]:
        """What the members have in common, as lines of evidence."""
        common = _common_words(members)
        lines = [f"“{' '.join(common)}” in their names"] if common else []
        return (*lines, *map(str, self._marks(members, others)[:4]))

    def _options(self, members: Sequence[str], others: Collection[str]) -> Iterator[tuple[str, ...]]:
        if common := _common_words(members):
            yield common
            yield (*common, "family")
        above = frozenset.intersection(*map(self._ontology.supers, members)) - set(members)
        parent = max(sorted(above), key=lambda name: len(self._ontology.supers(name)), default="")
        noun = nouns(parent)[-1:] or ("item",)
        for predicate, place, arity in self._marks(members, others, telling=True)[:2]:
            core = tuple(word for word in words(predicate) if word not in _FILLER) or words(predicate)
            if arity == 1:
                yield (*core, *noun)
            elif words(predicate)[:1] == ("has",):
                yield core if place else (*noun, "with", *core)
            else:
                yield (*core, "target" if place else noun[0])
        first, second = (nouns(name)[-2:] or words(name) for name in sorted(members)[:2])
        yield (*first, "or", *second) if len(members) == 2 and first != second else (*first, "family")

    def _marks(self, members: Sequence[str], others: Collection[str], telling: bool = False) -> list[Pattern]:
        """The roles that most members play, the rarest in the others first; if `telling`, only those."""
        compared = sample(others, 50)
        inside = Counter(role for member in members for role in self._usual_roles(member))
        outside = Counter(role for other in compared for role in self._usual_roles(other))
        common = [role for role, times in inside.items() if times >= 0.7 * len(members)]
        kept = (role for role in common if not telling or outside[role] <= 0.2 * len(compared))
        return sorted(kept, key=lambda role: (outside[role], -inside[role], role))


def _common_words(members: Sequence[str]) -> tuple[str, ...]:
    """The words that most of the names have, in their order: "high pressure tank" for N2 and O2 ones."""
    named = [nouns(member) for member in sorted(members)]
    uses = Counter(word for name in named for word in set(name))
    enough = max(2, 0.6 * len(members), 0.9 * max(uses.values(), default=0))
    shared = (tuple(dict.fromkeys(word for word in name if uses[word] >= enough)) for name in named)
    return max(shared, key=len)[-5:]


def _styled(parts: Sequence[str], members: Sequence[str]) -> str:
    """Spelled as the members are: with hyphens or underscores, in capitals or not."""
    text = " ".join(members)
    if 2 * sum(member[:1].isupper() for member in members) > len(members):
        capitals = {word.lower(): word for word in re.findall(r"[A-Z]{2,}(?![a-z])", text)}
        return ("_" if "_" in text else "").join(capitals.get(part, part.capitalize()) for part in parts)
    return ("-" if text.count("-") > text.count("_") else "_").join(parts)
