"""How well a term fits under each category that could be its parent.

Matrices here have a row for each category, and a column for each term that is asked about.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, floats, incidence, ints
from marshal_core.curation.placing.wording import Vocabulary, Wording
from marshal_core.model.advice import TermText
from marshal_core.model.ontology import reach
from marshal_core.text.name_vectors import NameVectors

OPTIONS = 40
NEW = -1
_MOST_CELLS = 500_000  # in one matrix
_RIDGE = 1.5

# What each feature counts for until the hierarchy has shown otherwise. The others begin at nothing.
PRIOR = {
    "meaning": 3.0,
    "meaning, best child": 2.0,
    "meaning, mean child": 2.0,
    "definition": 1.0,
    "definition, mean child": 1.0,
    "spelling": 1.0,
    "regression": 2.0,
    "lowest within": 1.0,
    "ends in it": 1.0,
    "narrower": -2.0,
    "same head": 0.5,
    "same head, children": 1.0,
    "breaks the habit of words": -2.0,
    "breaks the habit of heads": -1.0,
    "genus": 3.0,
    "childless": -1.5,
    "leaves": 0.5,
}

_Features = Iterator[tuple[str, Any]]


class Options(NamedTuple):
    """The likeliest parents of some terms, a row for each term."""

    parents: Ints
    features: Floats  # terms by options by features
    possible: Mask  # nothing goes under itself
    present: Mask  # whether the term is under that parent now
    prior: Floats  # a weight for each feature


class NumberedHierarchy:
    """The categories of a hierarchy by number, with their wording."""

    def __init__(
        self,
        parents: Mapping[str, Sequence[str]],
        texts: Sequence[TermText],
        vectors: NameVectors,
        checkpoint: Callable[[float], None],
    ) -> None:
        self.names, self.texts, self.checkpoint = list(parents), texts, checkpoint
        self.numbers = numbers = {name: number for number, name in enumerate(parents)}
        self.up = incidence([[numbers[p] for p in own] for own in parents.values()], len(numbers))
        ancestors = (reach(own, parents) - {name} for name, own in parents.items())
        self.above = incidence([[numbers[name] for name in own] for own in ancestors], len(numbers))
        self.down, self.below = csr_array(self.up.T), csr_array(self.above.T)
        self.is_leaf = np.diff(self.down.indptr) == 0
        self.vocabulary = Vocabulary(texts, vectors, checkpoint)
        self.known = known = self.vocabulary.wording(texts)
        self.weight = np.maximum(known.words @ self.vocabulary.rarity, 1e-6)[:, None]
        # A ridge regression from a label to its place is a sum of these likenesses over that place's terms.
        spread = known.joint.T @ known.joint + _RIDGE * np.eye(known.joint.shape[1], dtype=np.float32)
        self.whitened = floats(np.linalg.solve(spread, known.joint.T).T)
        # For each link, how far the child repeats the parent's words, and whether it has its head noun.
        child, parent = self.up.nonzero()
        repeated = (known.words[child] * known.words[parent]) @ self.vocabulary.rarity
        habits = repeated / self.weight[parent, 0], (known.head[child] * known.head[parent]).sum(axis=1)
        self.repeats_words, self.repeats_head = (
            csr_array((floats(habit), (parent, child)), shape=self.up.shape) for habit in habits
        )

    def options(self, texts: Sequence[TermText], own: Ints) -> Options:
        """`own` numbers each term, or is NEW. A category is judged as if it and its branch were not there."""
        step, parts = max(_MOST_CELLS // len(self.names), 32), []
        for start in range(0, len(texts), step):
            self.checkpoint(start / len(texts))
            asked = self.vocabulary.wording(texts[start : start + step])
            parts.append(_Comparison(self, asked, own[start : start + step]).options())
        *by_term, priors = zip(*parts, strict=True)
        return Options._make([*map(np.concatenate, by_term), priors[0]])


class _Comparison:
    """Some terms against every category."""

    def __init__(self, hierarchy: NumberedHierarchy, asked: Wording, own: Ints) -> None:
        self._hierarchy, self._asked, known = hierarchy, asked, hierarchy.known
        self._itself = floats(np.arange(len(hierarchy.names))[:, None] == own)
        self._left = left = floats(self._itself + hierarchy.above @ self._itself == 0)
        self._children, self._descendants = hierarchy.down @ left, hierarchy.below @ left
        rarity = hierarchy.vocabulary.rarity
        self._shared = self._matches(csr_array(known.words @ diags_array(rarity)), asked.words)
        self._weight = np.maximum(asked.words @ rarity, 1e-6)
        # The category's words are all in the term, which has more.
        self._within = floats((self._shared > hierarchy.weight - 1e-4) & (self._shared < self._weight - 1e-4))
        self._genus = self._matches(known.label, asked.genus)
        self._meaning = known.meaning @ asked.meaning.T * left
        self._head = self._matches(known.head, asked.head)
        influence = hierarchy.whitened @ asked.joint.T
        # Dividing by one less its leverage leaves a category out of the regression exactly.
        self._influence = influence * left / (1 - (influence * self._itself).sum(axis=0))

    def options(self) -> Options:
        hierarchy, children = self._hierarchy, self._children
        present = hierarchy.down @ self._itself > 0
        votes = _votes(self._meaning, self._left)
        rough = np.log(hierarchy.down @ votes + 0.5 * votes + 1e-3) + np.log1p(children) - 2 * (children == 0)
        rough += 4 * self._meaning + 2 * self._within + 5 * self._genus + 2 * self._of_children(self._head)
        rough += 4 * (hierarchy.down @ self._influence) + 1e3 * present - 1e4 * (1 - self._left)
        size = min(OPTIONS, len(rough))
        chosen = np.sort(np.argpartition(-rough, size - 1, axis=0)[:size], axis=0)
        places = chosen.T, np.arange(rough.shape[1])[:, None]
        features = {
            name: np.broadcast_to(values, rough.shape)[places]
            for group in (self._likenesses, self._regression, self._containment, self._endings, self._shape)
            for name, values in group()
        }
        return Options(
            ints(chosen.T),
            floats(np.stack(list(features.values()), axis=-1)),
            self._left[places] > 0,
            present[places],
            floats([PRIOR.get(name, 0) for name in features]),
        )

    def _likenesses(self) -> _Features:
        hierarchy, known, asked, left = self._hierarchy, self._hierarchy.known, self._asked, self._left
        views = {
            "meaning": self._meaning,
            "head's meaning": known.head_meaning @ asked.head_meaning.T * left,
            "definition": known.defined @ asked.defined.T * left,
            "spelling": self._matches(known.trigrams, asked.trigrams),
            "words": self._shared / (hierarchy.weight + self._weight - self._shared),
            "definition's words": self._matches(known.explained, asked.explained),
        }
        for name, likeness in views.items():
            votes = _votes(likeness, left)
            yield name, likeness
            yield f"{name}, best child", _highest(hierarchy.down, likeness)
            yield f"{name}, mean child", hierarchy.down @ likeness / np.maximum(self._children, 1)
            yield (
                f"{name}, mean of the branch",
                (hierarchy.below @ likeness + likeness) / (self._descendants + 1),
            )
            yield f"{name}, votes of the branch", np.log(hierarchy.below @ votes + votes + 1e-3)

    def _regression(self) -> _Features:
        hierarchy, influence = self._hierarchy, self._influence
        direct, branch = hierarchy.down @ influence + 0.5 * influence, hierarchy.below @ influence + influence
        yield "regression", direct
        yield "regression, root", np.sqrt(direct.clip(0))
        yield "regression, branch", branch
        yield "regression, branch, root", np.sqrt(branch.clip(0))
        yield "regression, parent's branch", _highest(hierarchy.up, branch)

    def _containment(self) -> _Features:
        hierarchy, within, label = self._hierarchy, self._within, self._hierarchy.known.label
        covered, lower = self._shared / hierarchy.weight, hierarchy.below @ within > 0
        yield "covered", covered
        yield "covers", self._shared / self._weight
        yield "narrower", self._shared > self._weight - 1e-4
        yield "within", within
        yield "a descendant is within", lower
        yield "lowest within", within * ~lower
        yield "lowest within, with the head", within * ~lower * self._head
        yield (
            "longest within",
            within * (within * hierarchy.weight >= (within * hierarchy.weight).max(axis=0)),
        )
        yield "within and childless", within * (self._children == 0)
        ends = self._matches(label, self._asked.ends_in)
        yield "ends in it", ends
        yield "lowest that it ends in", ends * (hierarchy.below @ ends == 0)
        yield "begins with it", self._matches(label, self._asked.begins_with)
        habit = hierarchy.repeats_words @ self._left / (self._children + 0.5)
        yield "habit of words", habit
        yield "breaks the habit of words", habit * (1 - covered)
        yield "genus", self._genus
        yield "under the genus", hierarchy.above @ self._genus > 0
        yield "over the genus", hierarchy.down @ self._genus
        yield (
            "same genus, children",
            self._of_children(self._matches(hierarchy.known.genus, self._asked.genus)),
        )

    def _endings(self) -> _Features:
        hierarchy, ending = self._hierarchy, self._matches(self._hierarchy.known.ending, self._asked.ending)
        for name, same in (("same head", self._head), ("same ending", ending)):
            branch = (hierarchy.below @ same + same) / (same.sum(axis=0) + 0.5)
            yield name, same
            yield f"{name}, children", self._of_children(same)
            yield f"{name}, branch", branch
            yield f"{name}, parent's branch", _highest(hierarchy.up, branch)
        habit = hierarchy.repeats_head @ self._left / (self._children + 0.5)
        yield "breaks the habit of heads", habit * (1 - self._head)

    def _shape(self) -> _Features:
        hierarchy = self._hierarchy
        yield "childless", self._children == 0
        yield "meaning, if childless", self._meaning * (self._children == 0)
        yield "children", np.log1p(self._children)
        yield "leaves", np.log1p(hierarchy.down @ (self._left * hierarchy.is_leaf[:, None]))
        yield "descendants", np.log1p(self._descendants)
        yield "depth", np.log1p(hierarchy.above.sum(axis=1))[:, None]
        yield "length", np.log1p(hierarchy.known.words.sum(axis=1))[:, None]

    def _matches(self, known: csr_array, asked: csr_array) -> Floats:
        return floats((known[:, :-1] @ asked[:, :-1].T).toarray() * self._left)

    def _of_children(self, marks: Floats) -> Floats:
        """The share of each category's children that are marked, which is less sure among few."""
        return floats(self._hierarchy.down @ marks / (self._children + 0.5))


def _votes(likeness: Floats, left: Floats) -> Floats:
    """One vote for each term, shared among the categories that are most like it."""
    votes = np.exp(10 * (likeness - likeness.max(axis=0))) * left
    return floats(votes / np.maximum(votes.sum(axis=0), 1e-9))


def _highest(links: csr_array, scores: Floats) -> Floats:
    """For each category, the highest score among those that it links to, or 0."""
    highest, sizes = np.zeros_like(scores), np.diff(links.indptr)
    # Rows of one length go together, which is several times as fast as `np.maximum.reduceat`.
    for size in np.unique(sizes[sizes > 0]):
        rows = np.flatnonzero(sizes == size)
        highest[rows] = scores[links.indices[links.indptr[rows, None] + np.arange(size)]].max(axis=1)
    return highest
