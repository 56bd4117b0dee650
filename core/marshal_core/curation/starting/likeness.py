"""How likely two instances are to be of one kind, with no categories to learn that from."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.special import expit

from marshal_core.curation.bags import Bags
from marshal_core.curation.evidence.arrays import Floats, Ints, floats
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import TraitView, is_telling
from marshal_core.curation.unit_rows import sparse_unit_rows, unit_rows
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.text.dictionary import word_classes, word_counts
from marshal_core.text.name_vectors import NameVectors, label_of, label_words
from marshal_core.text.noun_phrases import HeadNouns

# Log odds, fitted to public ontologies by the benchmark `first_categories`.
BY_FACTS = {
    "start": -3.5,
    "roles": 3.3,
    "partners' roles": 2.2,
    "kinds of value": 2.2,
    "no facts": 0.8,
    "facts of one": -2.2,
    "two patterns": -5.3,
    "one series": 4.2,
    "two series": -0.9,
    "two series, other words": -6.7,
    "two names": 1.6,
    "meaning": 3.0,
}
# In a list or a table every row has the same facts, and only the names tell.
BY_NAMES = {"start": -4.2, "meaning": 5.4, "head": 2.2, "words": 0.8}
UNIFORM = 0.75  # the mean likeness of roles from which the instances are such rows
_NARROWEST = 12  # characters, at which labels may have been cut off
_PATTERN = 4  # instances that are described in just the same way


class KindLikeness:
    """The evidence on pairs of some instances. `signatures` are equal for those that it cannot tell apart."""

    def __init__(self, instances: InstanceTraits, names: Sequence[str], vectors: NameVectors) -> None:
        ontology, traits = instances.ontology, instances.traits[[instances.rows[name] for name in names]]
        roles, onward, values = (
            csr_array(traits[:, np.flatnonzero(instances.views == view)])
            for view in (TraitView.ROLES, TraitView.TWO_HOP, TraitView.KINDS)
        )
        self._described = floats([bool(ontology.facts_about(name)) for name in names])
        said = _whole_words(ontology, [Ref(Kind.INSTANCE, name) for name in names])
        self.words = [_own_words(instances, name, each) for name, each in zip(names, said, strict=True)]
        patterns = [*zip(_keys(roles), _keys(onward), strict=True)]
        self.signatures = [*zip(patterns, _keys(values), said, strict=True)]
        repeats, series = Counter(patterns), Counter(said)
        self._patterned = floats([repeats[each] >= _PATTERN for each in patterns]) * self._described
        self._serial = floats([bool(each) and series[each] > 1 for each in said])
        self._telling = floats([is_telling(each) for each in said])
        meaning = vectors.of(" ".join(word for word in each if len(word) > 2) for each in said)
        self._worded = floats(meaning.any(axis=1))
        middle = meaning.sum(axis=0) / (self._worded.sum() + 20)
        self._meaning = unit_rows(floats((meaning - middle) * self._worded[:, None]))
        self.heads = [*map(HeadNouns(self.words), self.words)]
        self._bags = {
            "roles": _weighed(csr_array(diags_array(self._described) @ roles)),
            "partners' roles": _weighed(onward),
            "kinds of value": _weighed(values),
            "series": _bag([[each] if each else [] for each in said]),
            "words": _bag(self.words),
            "head": _bag([[head] if head else [] for head in self.heads]),
        }
        usual = sparse_unit_rows(roles).mean(axis=0)
        self.by_names = usual @ usual >= UNIFORM and self._worded.mean() > 0.5

    def chances(self, rows: Ints, columns: Ints) -> Floats:
        """For each row and column, the chance that the two are of one kind."""
        weights = BY_NAMES if self.by_names else BY_FACTS
        odds = np.zeros((len(rows), len(columns)), np.float32)
        for name, values in self.evidence(rows, columns):
            odds += weights[name] * values
        return floats(expit(odds))

    def evidence(self, rows: Ints, columns: Ints) -> Iterator[tuple[str, Floats | float]]:
        def cosines(name: str) -> Floats:
            return floats((self._bags[name][rows] @ self._bags[name][columns].T).toarray())

        def both(marks: Floats) -> Floats:
            return floats(np.outer(marks[rows], marks[columns]))

        yield "start", 1.0
        yield "meaning", self._meaning[rows] @ self._meaning[columns].T
        if self.by_names:
            yield from ((name, cosines(name)) for name in ("head", "words"))
            return
        yield "roles", (roles := cosines("roles"))
        yield "partners' roles", (onward := cosines("partners' roles"))
        yield "kinds of value", cosines("kinds of value")
        yield "no facts", (neither := both(floats(1 - self._described)))
        yield "facts of one", floats(1 - neither - both(self._described))
        # Where descriptions are made to a pattern, a small difference is no accident.
        yield "two patterns", both(self._patterned) * np.sqrt((1 - (roles + onward) / 2).clip(0))
        same = cosines("series")
        yield "one series", (one := same * both(self._telling))
        yield "two series", (two := floats(both(self._serial) * (1 - same)))
        yield "two series, other words", floats(two * (1 - cosines("words")))
        yield "two names", floats(both(self._worded) * (1 - two) * (1 - one))


def _whole_words(ontology: Ontology, refs: Sequence[Ref]) -> list[tuple[str, ...]]:
    """Each label's words. Where an export has cut labels off at one width, the last is mended or goes."""
    labels, said = [label_of(ontology, ref) for ref in refs], [label_words(ontology, ref) for ref in refs]
    width, count = Counter(map(len, set(labels))).most_common(1)[0]
    longer = sum(len(label) > width for label in set(labels))
    if count < max(_PATTERN, 0.2 * len(set(labels)), 2 * longer) or width < _NARROWEST:
        return said
    cut = [len(label) == width and label[-1].isalpha() for label in labels]
    whole = Counter(word for own, is_cut in zip(said, cut, strict=True) for word in own[: len(own) - is_cut])
    known = sorted(word for word in whole if word in word_counts() or whole[word] > 1)

    def mended(own: tuple[str, ...]) -> tuple[str, ...]:
        options = known[bisect_left(known, own[-1]) : bisect_left(known, f"{own[-1]}\uffff")]
        if options and len(own[-1]) > 2:
            return (*own[:-1], max(options, key=whole.__getitem__))
        return own if len(own[-1]) > 3 and word_classes(own[-1]) else own[:-1]

    return [mended(own) if is_cut and own[1:] else own for own, is_cut in zip(said, cut, strict=True)]


def _own_words(instances: InstanceTraits, name: str, said: Sequence[str]) -> tuple[str, ...]:
    """The words of a name, less those that it has from its partners: "setpoint" in "setpoint_room_12"."""
    partners = (partner for _, partner in instances.describer.surroundings(name).links[:16])
    borrowed = {word for partner in partners if isinstance(partner, str) for word in words(partner)}
    long = [word for word in said if len(word) > 1]
    return tuple([word for word in long if word not in borrowed] or long)


def _keys(matrix: csr_array) -> list[bytes]:
    matrix.sort_indices()
    return [matrix.indices[start:end].tobytes() for start, end in pairwise(matrix.indptr)]


def _bag(rows: Sequence[Iterable[Hashable]]) -> csr_array:
    return Bags(rows).weighed(rows)


def _weighed(marks: csr_array) -> csr_array:
    """Rows of unit length, in which a rare mark counts for more."""
    rarity = floats(np.log1p(marks.shape[0] / np.maximum(marks.sum(axis=0), 1)))
    return sparse_unit_rows(csr_array(marks @ diags_array(rarity)))
