"""The paper's three tasks, by any of its similarities: induction, anomalies and classification."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

import numpy as np

from marshal_core.analogy.explain import usual_roles
from marshal_core.analogy.sage import SAMPLE, lot
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.paper.measures import (
    SHORTLIST,
    G,
    MacFac,
    Measure,
    Portfolio,
    StructureMeasure,
    VectorMeasure,
    argument_vector,
    predicate_vector,
)
from marshal_core.model.advice import Method, Proposal, Scored, Suggestion
from marshal_core.model.facts import Fact
from marshal_core.model.messages import first_of, say
from marshal_core.model.names import Kind, Ref, free_name, legal_name, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding, Rows, Scores


@dataclass(eq=False)
class _InducedCategory:
    """A leaf category, or an induced one with the similarity of the pair that founded it."""

    number: int
    rows: Rows
    similarity: float = 1.0
    children: list[_InducedCategory] = field(default_factory=list)
    parent: _InducedCategory | None = None


def _induce(measure: Measure[G], leaves: Sequence[Rows]) -> list[_InducedCategory]:
    """The induced categories, children before parents. A leaf's number is its place in `leaves`."""
    induction = _Induction(measure, leaves)
    induction.run()
    roots = [cluster for cluster in induction.clusters if cluster.parent is None]
    return [cluster for cluster in reversed(_descendants(roots)) if cluster.children]


def _descendants(clusters: Sequence[_InducedCategory]) -> list[_InducedCategory]:
    """The clusters and all under them, from the top down."""
    found = list(clusters)
    for cluster in found:
        found += cluster.children
    return found


class _Induction(Generic[G]):
    """The greedy induction of supercategories (the paper's experiment 1).

    Only the best pair of each category that has no parent is queued, so no matrix of all pairs is held.
    """

    def __init__(self, measure: Measure[G], leaves: Sequence[Rows]) -> None:
        self.measure = measure
        self.clusters = [_InducedCategory(number, rows) for number, rows in enumerate(leaves)]
        self.groups = [measure.generalise(rows) for rows in leaves]
        self.best = np.zeros(2 * len(leaves))
        self.queue: list[tuple[float, int, int]] = []

    def run(self) -> None:
        for leaf in self.clusters:
            self._seek_partner(leaf)
        while self.queue:
            negated, first, second = heapq.heappop(self.queue)
            orphan, other = self.clusters[first], self.clusters[second]
            if orphan.parent is not None:
                continue
            if _root(other) is orphan:
                self._seek_partner(orphan)
            elif other.children and not orphan.children:
                _adopt(other, orphan)
            elif other.parent is not None:
                _adopt(other.parent, orphan)
            elif orphan.children and not other.children:
                _adopt(orphan, other)
                self._seek_partner(orphan)
            else:
                self._found(orphan, other, -negated)

    def _found(self, one: _InducedCategory, other: _InducedCategory, similarity: float) -> None:
        rows = np.unique(np.concatenate([c.rows for c in _descendants([one, other]) if not c.children]))
        self.clusters.append(parent := _InducedCategory(len(self.clusters), rows, similarity))
        self.groups.append(self.measure.generalise(rows))
        _adopt(parent, one)
        _adopt(parent, other)
        scores = self._seek_partner(parent)
        for number in np.flatnonzero(scores > self.best[: len(scores)]).tolist():
            self._offer(number, parent.number, float(scores[number]))

    def _seek_partner(self, orphan: _InducedCategory) -> Scores:
        scores = self.measure.likeness(self.groups[orphan.number], self.groups)
        scores[[cluster.number for cluster in _descendants([orphan])]] = 0
        self._offer(orphan.number, int(scores.argmax()), float(scores.max()))
        return scores

    def _offer(self, orphan: int, other: int, score: float) -> None:
        self.best[orphan] = score
        if score > 0:
            heapq.heappush(self.queue, (-score, orphan, other))


def _adopt(parent: _InducedCategory, child: _InducedCategory) -> None:
    parent.children.append(child)
    child.parent = parent


def _root(cluster: _InducedCategory) -> _InducedCategory:
    while cluster.parent is not None:
        cluster = cluster.parent
    return cluster


DEVIATIONS = 1.5
_NOISE = 1e-4


class _Outlier(NamedTuple):
    """An instance whose omission score is far below its category's (the paper's experiment 2)."""

    row: int
    category: str
    omission: float
    rival: float  # its best fit with any other category

    @property
    def fits_elsewhere(self) -> bool:
        return self.rival > self.omission + _NOISE

    @property
    def confidence(self) -> float:
        return (1 + self.rival - self.omission) / 2 if self.fits_elsewhere else 0.25


def outliers(omissions: Scores) -> Rows:
    """The places of the omission scores that lie far below their mean, the lowest first."""
    places = np.flatnonzero(omissions < omissions.mean() - DEVIATIONS * omissions.std() - _NOISE)
    return places[np.argsort(omissions[places], kind="stable")]


def _all_outliers(
    measure: Measure[G], members: Mapping[str, Rows], is_rival: Callable[[int, str], bool]
) -> Iterator[_Outlier]:
    """Every category's outliers. `is_rival` says whether a row could be moved to a category."""
    groups = {category: measure.generalise(rows) for category, rows in members.items() if len(rows) > 1}
    odd: list[tuple[int, str, float]] = []
    for category, group in groups.items():
        omissions = measure.fit(group, members[category])
        odd += [(int(members[category][p]), category, float(omissions[p])) for p in outliers(omissions)]
    rows = np.array([row for row, _, _ in odd], np.intp)
    rivals = np.zeros(len(odd))
    for category, group in groups.items():
        fits = measure.fit(group, rows)
        for place in np.flatnonzero(fits > rivals):
            if is_rival(rows[place], category):
                rivals[place] = fits[place]
    return (_Outlier(*found, rival) for found, rival in zip(odd, rivals.tolist(), strict=True))


NEIGHBOURS = 10
DECAY = 0.25
_SHOWN = 5


def spread_activation(ontology: Ontology, neighbours: Iterable[Scored]) -> list[Scored]:
    """Categories, most active first. A neighbour reaches each once, by the shortest way up."""
    activation: dict[str, float] = {}
    for neighbour in neighbours:
        reached: set[str] = set()
        level, energy = set(ontology.instances[neighbour.name]), neighbour.score
        while level:
            for category in sorted(level):
                activation[category] = activation.get(category, 0.0) + energy
            reached |= level
            level = {
                parent for category in level for parent in ontology.categories.get(category, ())
            } - reached
            energy *= DECAY
    # A stable sort, so that a tie goes to the nearer neighbour's category.
    return [Scored(*item) for item in sorted(activation.items(), key=lambda item: -round(item[1], 9))]


def suggestion(ontology: Ontology, instance: str, neighbours: Sequence[Scored]) -> Suggestion:
    """A suggestion from the nearest neighbours (the paper's experiment 3).

    Confidence is a category's share of the vote, scaled by how alike the nearest neighbour is. A
    supercategory that gathers more activation than any neighbour's own category is the safer choice.
    """
    active = [found for found in spread_activation(ontology, neighbours) if found.name in ontology.categories]
    voted = {category for neighbour in neighbours for category in ontology.instances[neighbour.name]}
    if not active:
        return Suggestion(instance, (), reason="No instance with a category has facts like its own.")
    scale = neighbours[0].score / sum(neighbour.score for neighbour in neighbours)
    ranked = [Scored(found.name, min(1.0, found.score * scale)) for found in active]
    categories = tuple(found for found in ranked if found.name in voted)[:_SHOWN]
    voters = [
        Ref(Kind.INSTANCE, n.name) for n in neighbours if categories[0].name in ontology.instances[n.name]
    ]
    reason = say(
        "Its facts are like those of {}, filed under {:category}.", first_of(voters, 2), categories[0].name
    )
    safer = None if ranked[0].name in voted else ranked[0]
    return Suggestion(instance, categories, safer, tuple(neighbours[:_SHOWN]), reason)


class PaperCurator:
    """Suggestions, anomalies and a hierarchy by one of the paper's methods.

    Indexes the ontology as it is now. After an edit, `suggest` is right at once for the edited instance;
    everything else needs a new curator. `Method.GNN` needs an `embedding`.
    """

    def __init__(
        self,
        ontology: Ontology,
        method: Method,
        shortlist: int = SHORTLIST,
        embedding: Embedding | None = None,
    ) -> None:
        if method.weighs_evidence or method.trained != bool(embedding):
            raise ValueError(f"{method} is not one of the paper's methods")
        self.ontology = ontology
        self.names = sorted(ontology.instances, key=lot)
        self.rows = {name: row for row, name in enumerate(self.names)}
        self.members = {
            category: np.array(sorted(self.rows[name] for name in ontology.members(category)))
            for category in sorted(ontology.categories)
            if ontology.members(category)
        }
        encoding = predicate_vector if method is Method.PREDICATE else argument_vector
        vectors = VectorMeasure(ontology, self.names, encoding)
        self.measure: Measure[Any] = vectors
        if embedding:
            self.measure = EmbeddedMeasure(ontology, self.names, embedding)
        elif method is Method.STRUCTURE:
            self.measure = StructureMeasure(ontology, self.names)
        elif method is Method.PORTFOLIO:
            self.measure = Portfolio(vectors, StructureMeasure(ontology, self.names))
        filed = np.flatnonzero([bool(ontology.instances[name]) for name in self.names])
        self._retriever = MacFac(vectors, self.measure, filed, shortlist)

    def neighbours(
        self, name: str, facts: Collection[Fact] | None = None, k: int = NEIGHBOURS
    ) -> list[Scored]:
        """The most similar other instances that have a category."""
        facts = self.ontology.facts_about(name) if facts is None else facts
        rows, scores = self._retriever.nearest(name, facts, k, self.rows.get(name))
        found = (Scored(self.names[row], score) for row, score in zip(rows, scores.tolist(), strict=True))
        return [neighbour for neighbour in found if neighbour.name in self.ontology.instances]

    def suggest(self, name: str, facts: Collection[Fact] | None = None) -> Suggestion:
        """Categories for an instance, ignoring its own. With `facts`, it need not exist yet."""
        return suggestion(self.ontology, name, self.neighbours(name, facts))

    def classify(self, names: Iterable[str]) -> list[Suggestion]:
        """A suggestion for each instance."""
        return [self.suggest(name) for name in names]

    def anomalies(self, *, must_fit_elsewhere: bool = True) -> list[tuple[str, str, float]]:
        """Each odd instance, the category that it is odd in, and a confidence, the surest first.

        The confidence rises from 0.5 with how much better it fits elsewhere, and is 0.25 if it does not.
        """
        found = [
            (self.names[odd.row], odd.category, odd.confidence)
            for odd in _all_outliers(self.measure, self.members, self._is_rival)
            if odd.fits_elsewhere or not must_fit_elsewhere
        ]
        return sorted(found, key=lambda anomaly: (-anomaly[2], anomaly))

    def hierarchy(self) -> list[Proposal]:
        """A whole hierarchy over the categories that have members, ignoring the one that they are in."""
        names = dict(enumerate(self.members))
        taken = {name.lower() for name in self.ontology.categories}
        proposals = []
        for cluster in _induce(self.measure, list(self.members.values())):
            leaves = [names[leaf.number] for leaf in _descendants([cluster]) if not leaf.children]
            names[cluster.number] = _unused_name(leaves, taken)
            taken.add(names[cluster.number].lower())
            members = tuple(sorted(names[child.number] for child in cluster.children))
            proposals.append(
                Proposal(names[cluster.number], members, cluster.similarity, self._shared(cluster))
            )
        return proposals

    def _is_rival(self, row: int, category: str) -> bool:
        """A category above or below its own is only vaguer or sharper."""
        supers = self.ontology.supers
        own = self.ontology.instances[self.names[row]]
        return not any(category in supers(home) or home in supers(category) for home in own)

    def _shared(self, cluster: _InducedCategory) -> tuple[str, ...]:
        """The roles that most instances under the cluster play."""
        names = [self.names[row] for row in cluster.rows]
        usual = usual_roles(self.ontology, names, SAMPLE)
        common = (pattern for pattern, times in usual.items() if 2 * times > min(len(names), SAMPLE))
        return tuple(map(str, sorted(common, key=lambda pattern: (-usual[pattern], pattern))[:4]))


def _unused_name(leaves: Sequence[str], taken: Collection[str]) -> str:
    """After the word that most of the categories share, or else after the first of them."""
    uses = Counter(word for leaf in leaves for word in set(words(leaf)) if len(word) > 2 and word.isalpha())
    word = min(uses, key=lambda word: (-uses[word], word), default="")
    stem = legal_name(f"{word if uses[word] >= max(2, len(leaves) / 2) else min(leaves)}_group")
    return free_name(stem, taken)
