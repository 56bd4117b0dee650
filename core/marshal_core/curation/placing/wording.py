"""Labels and definitions as arrays, a row for each term."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from marshal_core.curation.bags import Bags
from marshal_core.curation.evidence.arrays import Floats, floats
from marshal_core.curation.unit_rows import unit_rows
from marshal_core.model.advice import TermText
from marshal_core.text.name_vectors import NameVectors
from marshal_core.text.noun_phrases import content_words, nouns

Label = tuple[str, ...]

# A definition names the kind of thing within its first few words: "A pump that...".
_OPENING = 8


class Wording(NamedTuple):
    """Some terms in each of the forms in which they are compared.

    In the sparse forms, the last column stands for all that the hierarchy lacks, and matches nothing.
    """

    meaning: Floats  # from the middle of the hierarchy's, so that what all of its terms share does not count
    head_meaning: Floats
    defined: Floats  # the definition's meaning, or the label's where there is none
    joint: Floats  # the label's meaning, its head noun's and its spelling, side by side
    trigrams: csr_array
    explained: csr_array  # the words of the label and the definition
    words: csr_array
    head: csr_array
    ending: csr_array  # the last two nouns
    # The columns of these four are whole labels.
    label: csr_array
    ends_in: csr_array
    begins_with: csr_array
    genus: csr_array


class Vocabulary:
    """The words of a hierarchy, in terms of which any other terms are compared with its own."""

    def __init__(
        self, known: Sequence[TermText], vectors: NameVectors, checkpoint: Callable[[float], None]
    ) -> None:
        self._vectors, self._spellings = vectors, NameVectors(None)
        vectors.of((text for term in known for text in (*term, _head(term))), checkpoint)
        self._middle = _middle(vectors.of(term.label for term in known))
        self._defined_middle = _middle(vectors.of(term.definition or term.label for term in known))
        labels = [content_words(term.label) for term in known]
        self._words, self._trigrams = Bags(labels), Bags(map(_trigrams, labels))
        self._labels, self._explained = Bags([label] for label in labels), Bags(map(_explained, known))
        self._heads, self._endings = (Bags(_ending(term, size) for term in known) for size in (1, 2))
        self.rarity = self._words.rarity

    def wording(self, terms: Sequence[TermText]) -> Wording:
        texts, of, whole = [term.label for term in terms], self._vectors.of, self._labels.marks
        labels = [content_words(text) for text in texts]
        meaning, head_meaning = unit_rows(of(texts) - self._middle), of(map(_head, terms))
        return Wording(
            meaning=meaning,
            head_meaning=head_meaning,
            defined=unit_rows(of(term.definition or term.label for term in terms) - self._defined_middle),
            joint=np.hstack([meaning, 0.6 * head_meaning, 0.8 * self._spellings.of(texts)]),
            trigrams=self._trigrams.weighed(map(_trigrams, labels)),
            explained=self._explained.weighed(map(_explained, terms)),
            words=self._words.marks(labels),
            head=self._heads.marks(_ending(term, 1) for term in terms),
            ending=self._endings.marks(_ending(term, 2) for term in terms),
            label=whole([label] for label in labels),
            ends_in=whole([label[at:] for at in range(1, len(label))] for label in labels),
            begins_with=whole([label[:at] for at in range(1, len(label))] for label in labels),
            genus=whole(filter(None, [genus(term, self._labels.numbers)]) for term in terms),
        )


def genus(term: TermText, labels: Container[Hashable]) -> Label:
    """The first of the labels that the definition opens with, at its longest: "A *gear pump* that..."."""
    said, own = content_words(term.definition[:200]), content_words(term.label)
    if said[: len(own) + 1] in ((*own, "is"), (*own, "are")):
        said = said[len(own) + 1 :]
    for start in range(min(len(said), _OPENING)):
        for end in range(min(len(said), start + _OPENING), start, -1):
            if said[start:end] in labels and said[start:end] != own:
                return said[start:end]
    return ()


def _head(term: TermText) -> str:
    return "".join(nouns(term.label)[-1:])


def _ending(term: TermText, size: int) -> list[Label]:
    """A label with no nouns, such as a code, has no ending in common with another."""
    return [nouns(term.label)[-size:] or (term.label,)]


def _explained(term: TermText) -> Label:
    return content_words(f"{term.label} {term.definition[:400]}")


def _trigrams(label: Label) -> list[str]:
    return [f" {word} "[at : at + 3] for word in label for at in range(len(word))]


def _middle(vectors: Floats) -> Floats:
    """The mean, drawn towards nothing where there are too few terms to say what the field's words share."""
    return floats(vectors.sum(axis=0) / (len(vectors) + 20))
