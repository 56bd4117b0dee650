"""What instances' labels and definitions mean, held against each category's own and its members'."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from marshal_core.analogy.sage import lot
from marshal_core.curation.evidence.arrays import Floats, Ints, Mask, floats, ints, row_numbers
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text.name_vectors import NameVectors, definition_of, telling_words

DEFINITION_WEIGHT = 0.5  # in an instance's vector, against its label
NEAREST = 40
MOST_VOTERS = 6000
VOTERS_ALIKE = 8  # of one category that have the same words
VOTE_SHARPNESS = NAMING_SHARPNESS = 16
SHRINKAGE = 1.0  # of the members' spread towards a sphere


def texts_of(ontology: Ontology) -> set[str]:
    """Everything that `Meanings` has encoded."""
    refs = [*_refs(Kind.INSTANCE, ontology.instances), *_refs(Kind.CATEGORY, ontology.categories)]
    return {text for ref in refs for text in _texts(ontology, ref)}


class Reading(NamedTuple):
    """Instances held against every category. Each array is instances by categories."""

    label: Floats  # the cosine with the category's label
    naming: Floats  # the share that this label has among all of them
    definition: Floats  # the cosine with its definition, or else its label
    votes: Floats  # the share of the nearest instances that are filed there
    nearest: Floats  # the cosine with the nearest of those
    typical: Floats  # the cosine with its members' mean, discounting the ways in which members differ


class Meanings:
    """The vectors of one state of an ontology. `checkpoint` hears the share encoded, and may raise."""

    def __init__(
        self,
        instances: InstanceTraits,
        vectors: NameVectors,
        checkpoint: Callable[[float], None] = lambda _: None,
    ) -> None:
        ontology, lattice, self._encoder = instances.ontology, instances.lattice, vectors
        texts = [_texts(ontology, ref) for ref in _refs(Kind.INSTANCE, instances.names)]
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        self._phrases = ints([numbers[text] for text in texts])
        self._vectors = self._encoded(list(numbers), checkpoint)
        texts = [_texts(ontology, ref) for ref in _refs(Kind.CATEGORY, lattice.names)]
        self._labels = vectors.of((label for label, _ in texts), checkpoint)
        self._definitions = vectors.of((definition or label for label, definition in texts), checkpoint)
        self._filing = lattice.labels
        self._homes = ints(np.append(lattice.labels.indices, 0)[lattice.labels.indptr[:-1]])
        self._voters = self._choose_voters(instances)
        self._voices = self.indexed(self._voters)
        self._mean, self._whitening = self._fit_spread()
        self._whitened = self._whiten(self._vectors)
        count = len(self._phrases)
        self._saying = csr_array(
            (np.ones(count, np.float32), (range(count), self._phrases)), (count, len(numbers))
        )
        self._totals = floats((lattice.labels.T @ self._saying) @ self._whitened)

    @property
    def tell_anything(self) -> bool:
        """Whether two instances differ in words, or any has words to hold against a category's."""
        return bool(self._vectors.any() and (len(self._vectors) > 1 or self._labels.any()))

    def indexed(self, rows: Ints) -> Floats:
        return self._vectors[self._phrases[rows]]

    def observed(self, ontology: Ontology, names: Sequence[str]) -> Floats:
        """The vectors of instances of a later state."""
        return self._encoded([_texts(ontology, ref) for ref in _refs(Kind.INSTANCE, names)])

    def likeness(self, ontology: Ontology, instance: str, category: str) -> float:
        """The cosine between an instance's label and a category's."""
        refs = Ref(Kind.INSTANCE, instance), Ref(Kind.CATEGORY, category)
        first, second = self._encoder.of(telling_words(ontology, ref) for ref in refs)
        return float(first @ second)

    def read(self, vectors: Floats, absent: csr_array) -> Reading:
        """The reading of some vectors, each as if its `absent` rows had no category."""
        # Names repeat one another, so each is compared once.
        _, firsts, places = np.unique(vectors @ self._mean, return_index=True, return_inverse=True)
        distinct = vectors[firsts]
        label = distinct @ self._labels.T
        naming = np.exp(NAMING_SHARPNESS * (label - 1))
        naming *= _worded(distinct)[:, None] / naming.sum(axis=1, keepdims=True)
        definition = distinct @ self._definitions.T
        votes, nearest = self._neighbours(distinct, ints(places), absent)
        typical = self._typical(self._whiten(distinct), ints(places), absent)
        return Reading(label[places], naming[places], definition[places], votes, nearest, typical)

    def _neighbours(self, distinct: Floats, places: Ints, absent: csr_array) -> tuple[Floats, Floats]:
        votes, nearest = np.zeros((2, len(places), len(self._labels)), np.float32)
        if count := min(NEAREST, len(self._voters)):
            cosines = distinct @ self._voices.T
            best = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
            voters, cosines = self._voters[best][places], np.take_along_axis(cosines, best, axis=1)[places]
            queries = np.repeat(np.arange(len(places)), count)
            cosines = np.maximum(cosines.ravel(), 0) * (absent[queries, voters.ravel()] == 0)
            cells = queries, self._homes[voters.ravel()]
            np.add.at(votes, cells, np.expm1(VOTE_SHARPNESS * cosines))
            np.maximum.at(nearest, cells, cosines)
        return votes / (votes.sum(axis=1, keepdims=True) + 1), nearest

    def _typical(self, whitened: Floats, places: Ints, absent: csr_array) -> Floats:
        typical = (whitened @ _unit(self._totals).T)[places]
        queries, categories = (absent @ self._filing).nonzero()
        if not len(queries):
            return floats(typical)
        members = absent[queries]
        members.data *= self._filing[members.indices, categories[row_numbers(members)]]
        others = self._totals[categories] - (members @ self._saying) @ self._whitened
        typical[queries, categories] = (whitened[places[queries]] * _unit(others)).sum(axis=1)
        return floats(typical)

    def _encoded(
        self, texts: Sequence[tuple[str, str]], checkpoint: Callable[[float], None] = lambda _: None
    ) -> Floats:
        labels, definitions = (self._encoder.of([pair[n] for pair in texts], checkpoint) for n in (0, 1))
        return _unit(labels + np.float32(DEFINITION_WEIGHT) * definitions)

    def _choose_voters(self, instances: InstanceTraits) -> Ints:
        worded = _worded(self._vectors)[self._phrases] & instances.categorised
        alike: dict[tuple[int, int], list[int]] = {}
        for row in np.flatnonzero(worded).tolist():
            alike.setdefault((self._phrases[row], self._homes[row]), []).append(row)
        turns = ((turn, row) for rows in alike.values() for turn, row in enumerate(rows[:VOTERS_ALIKE]))
        ranked = sorted(turns, key=lambda voter: (voter[0], lot(instances.names[voter[1]])))
        return ints([row for _, row in ranked[:MOST_VOTERS]])

    def _fit_spread(self) -> tuple[Floats, Floats]:
        """The mean, and the map under which the names spread alike in every direction."""
        worded = self._vectors[self._vectors.any(axis=1)][:MOST_VOTERS]
        mean = worded.sum(axis=0) / (len(worded) + 1)
        spread, axes = np.linalg.eigh((worded - mean).T @ (worded - mean))
        return floats(mean), floats(axes / np.sqrt(np.maximum(spread, 0) + SHRINKAGE * spread.mean() + 1))

    def _whiten(self, vectors: Floats) -> Floats:
        return _unit((vectors - self._mean) @ self._whitening * _worded(vectors)[:, None])


def _texts(ontology: Ontology, ref: Ref) -> tuple[str, str]:
    return telling_words(ontology, ref), definition_of(ontology, ref)


def _refs(kind: Kind, names: Iterable[str]) -> list[Ref]:
    return [Ref(kind, name) for name in names]


def _worded(vectors: Floats) -> Mask:
    return np.asarray(vectors.any(axis=1))


def _unit(vectors: Floats) -> Floats:
    """The rows at unit length. What is left of a sum less all of its parts is rounding, and gives zeros."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return floats(vectors / np.where(lengths > 0.01, lengths, np.inf))
