"""Terms whose labels differ and mean the same."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from marshal_core.model.advice import TermText
from marshal_core.text.name_vectors import NameVectors
from marshal_core.text.noun_phrases import content_words

# The least cosines: of two whole labels, and of the words in which they differ. Opposites are close too, as
# "inlet" is to "outlet", but seldom so close as these.
NEAR_LABELS, NEAR_WORDS, SAME_WORDS = 0.75, 0.8, 0.84
_SHORTEST_DEFINITION = 5  # words, for one that is repeated to mean anything
SAME_LABEL = 0.9  # the confidence
_MOST_NEAR = 8
_BLOCK = 512


class Synonym(NamedTuple):
    """A known term that seems to mean the same as one that was asked about. Both are given by number."""

    asked: int
    known: int
    confidence: float
    reason: str


class Synonyms:
    """A finder of synonyms among some known terms."""

    def __init__(self, known: Sequence[TermText], vectors: NameVectors) -> None:
        self._known, self._vectors = known, vectors
        self._labels = vectors.of(term.label for term in known)
        self._by_initials: dict[str, list[int]] = {}
        for number, term in enumerate(known):
            if initials := _initials(term.label):
                self._by_initials.setdefault(initials, []).append(number)

    def of(self, terms: Sequence[TermText]) -> Iterator[Synonym]:
        for start in range(0, len(terms), _BLOCK):
            block = terms[start : start + _BLOCK]
            cosines = self._vectors.of(term.label for term in block) @ self._labels.T
            for asked, (term, row) in enumerate(zip(block, cosines, strict=True), start):
                near = sorted(np.flatnonzero(row >= NEAR_LABELS).tolist(), key=lambda n: -row[n])[:_MOST_NEAR]
                for number in dict.fromkeys([*near, *self._by_initials.get(_initials(term.label), ())]):
                    known = self._known[number]
                    if term is not known and (found := self._sameness(term, known)):
                        yield Synonym(asked, number, *found)

    def _sameness(self, one: TermText, other: TermText) -> tuple[float, str] | None:
        first, second = content_words(one.label), content_words(other.label)
        meant = [content_words(term.definition) for term in (one, other)]
        # Whoever defined both, and differently, told them apart.
        doubt = 0.5 if all(meant) and meant[0] != meant[1] else 1
        if "".join(first) == "".join(second):
            return SAME_LABEL, "their labels read the same"
        if (
            one.label.isupper() != other.label.isupper()
            and _initials(one.label) == _initials(other.label) != ""
        ):
            return 0.7 * doubt, "one is the initials of the other"
        own = [" ".join(word for word in a if word not in b) for a, b in ((first, second), (second, first))]
        if not (all(own) and self._vectors.encoder):
            return None
        left, right = self._vectors.of(own)
        # "Magnet" and "magnetism" are close for their stem, and two codes for their spelling.
        is_spelling = own[0][:3] == own[1][:3] or any(map(_is_code, " ".join(own).split()))
        if (cosine := float(left @ right)) >= NEAR_WORDS and not is_spelling:
            confidence = 0.65 if cosine >= SAME_WORDS else 0.4
            return confidence * doubt, "“{}” and “{}” mean much the same".format(*own)
        if meant[0] == meant[1] and len(meant[0]) >= _SHORTEST_DEFINITION:
            return 0.55 if cosine >= 0.55 else 0.3, "they have the same definition"
        return None


def _is_code(word: str) -> bool:
    """Whether the encoder can know nothing of a word but its spelling."""
    return not word.isalpha() or (set(word).isdisjoint("aeiouy") and len(word) > 2)


def _initials(label: str) -> str:
    """AHU, both for "AHU" and for "Air Handling Unit". Fewer than three letters match by chance."""
    said = content_words(label)
    letters = label if label.isupper() and label.isalpha() else "".join(word[0] for word in said).upper()
    return letters if len(letters) > 2 else ""
