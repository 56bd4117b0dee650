"""The traits of every instance, with the categories as numbers and what each one's definition expects."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from marshal_core.analogy.sage import Role
from marshal_core.curation.embedded import EmbeddedMeasure
from marshal_core.curation.evidence.arrays import Floats, Ints, floats, incidence, ints
from marshal_core.curation.evidence.traits import (
    Describer,
    EvidenceSource,
    NamedRoles,
    TraitNumbers,
    TraitView,
    argument_role,
    codes,
    is_telling,
    name_and_label,
    trigrams,
)
from marshal_core.curation.usage import atom_uses
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding

# Half of all mistakes go to a close relative, as this power of proximity has it, and the rest anywhere.
CLOSENESS = 8
# A category that holds a single instance was most likely made for it.
LONE_MEMBER = 0.05
_AT_ONCE = 256  # categories that are held against all others, to bound the memory


class Lattice:
    """The categories as numbers: who is filed where, how near they lie, and how people confuse them."""

    def __init__(self, ontology: Ontology, instances: Sequence[str]) -> None:
        self.names = sorted(ontology.categories)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        width = len(self.names)
        self.supers = incidence([self.number(ontology.supers(name)) for name in self.names], width)
        self.parents = incidence([self.number(ontology.categories[name]) for name in self.names], width)
        self.labels = incidence([self.filed(ontology, name) for name in instances], width)
        self.sizes = floats(self.labels.sum(axis=0))
        self.leaves = self.parents.sum(axis=0) == 0
        self._depths = floats(self.supers.sum(axis=1))
        self._totals = self._confusion_totals()

    def number(self, categories: Iterable[str]) -> list[int]:
        """The numbers of those categories that are declared."""
        return [self.numbers[name] for name in categories if name in self.numbers]

    def filed(self, ontology: Ontology, instance: str) -> list[int]:
        """The instance's categories, less those that its others imply."""
        own = ontology.instances.get(instance, ())
        if len(own) > 1:
            above = ontology.supers
            own = tuple(c for c in own if not any(above(c) < above(other) for other in own))
        return self.number(own)

    def proximity(self, a: Ints, b: Ints) -> Floats:
        """The paper's delta, over arrays that broadcast."""
        return self._proximity(a, b, self._shared(a, b))

    def mistakes(self, truth: Ints, label: Ints) -> Floats:
        """The chance that a mistake about an instance of `truth` files it under `label`."""
        totals = np.maximum(self._totals[:, truth], 1e-30)
        chance = (self._confusion(truth, label, self._shared(truth, label)) / totals).mean(axis=0)
        return floats(np.minimum(chance, 1) * np.where(self.sizes[label] > 1, 1, LONE_MEMBER))

    def _confusion_totals(self) -> Floats:
        """For each category, its confusion with all that are in use."""
        used, totals = ints(np.flatnonzero(self.sizes)), np.zeros((2, len(self.names)), np.float32)
        above_used = self.supers[used].T.tocsr()
        for start in range(0, len(self.names), _AT_ONCE):
            truths = ints(range(len(self.names))[start : start + _AT_ONCE])
            shared = (self.supers[truths] @ above_used).toarray()
            totals[:, truths] = self._confusion(truths[:, None], used, shared).sum(axis=2)
        return totals

    def _confusion(self, truth: Ints, label: Ints, shared: Floats) -> Floats:
        """The weights of a mistake that lands anywhere, and of a close one. To be vague is no mistake."""
        apart = shared < np.minimum(self._depths[truth], self._depths[label])
        return floats([apart, apart * (self._proximity(truth, label, shared) + 0.02) ** CLOSENESS])

    def _proximity(self, a: Ints, b: Ints, shared: Floats) -> Floats:
        return floats(shared / (self._depths[a] + self._depths[b] - shared))

    def _shared(self, a: Ints, b: Ints) -> Floats:
        """How many categories lie at or above both."""
        pairs = a.astype(np.int64) * len(self.names) + b
        distinct, places = np.unique(pairs, return_inverse=True)
        left, right = np.divmod(distinct, len(self.names))
        return floats(self.supers[left].multiply(self.supers[right]).sum(axis=1)[places].reshape(pairs.shape))


class Hint(IntEnum):
    """A way in which a category's name or uses point to instances, before it has any."""

    WORDS = 0
    SPELLING = 1
    INITIALS = 2
    HEAD_NOUN = 3
    INHERITED_WORDS = 4
    SIGNATURE = 5
    ACTIONS = 6


HINTS_OF = {
    EvidenceSource.CATEGORY_NAMES: tuple(Hint)[: Hint.SIGNATURE],
    EvidenceSource.SIGNATURES: (Hint.SIGNATURE,),
    EvidenceSource.ACTIONS: (Hint.ACTIONS,),
}


class Expectations(NamedTuple):
    """The traits that each category expects by one hint, and how telling each trait is."""

    traits: csr_array  # categories by traits
    weights: Floats


def expected_traits(describer: Describer, lattice: Lattice) -> list[list[list[int]]]:
    """For each hint and each category, the traits that it points to."""
    ontology, vocabulary, number = describer.ontology, describer.vocabulary, describer.vocabulary.number
    texts = [_names(ontology, name) for name in lattice.names]
    letters = [tuple(word for word in words(text) if not word.isdigit()) for text in texts]
    letters = [found if is_telling(found) else () for found in letters]
    own = [
        number(TraitView.WORDS, [*found, *codes(text)]) if found else []
        for found, text in zip(letters, texts, strict=True)
    ]
    supers = np.split(lattice.supers.indices, lattice.supers.indptr[1:-1])[: len(own)]
    signatures = {
        (name, place): allowed
        for name, predicate in ontology.predicates.items()
        for place, allowed in enumerate(predicate.places)
    }
    return [
        own,
        [number(TraitView.SPELLING, trigrams(found)) for found in letters],
        [number(TraitView.WORDS, _initials(found)) for found in letters],
        [number(TraitView.WORDS, found[-1:]) for found in letters],
        [[trait for above in row for trait in own[above]] for row in supers],
        _admitted(ontology, lattice, vocabulary, signatures),
        _admitted(ontology, lattice, vocabulary, _roles_in_actions(ontology, describer.mentions)),
    ]


def expectations(hint: Hint, traits: list[list[int]], views: Ints) -> Expectations:
    """What the categories expect by one hint, from each one's traits."""
    matrix = incidence([set(row) for row in traits], len(views))
    spread = matrix.sum(axis=0)
    if hint >= Hint.SIGNATURE:
        return Expectations(matrix, floats(spread > 0))
    # A word that no category has still dilutes the match, though less than one that points elsewhere.
    seen = views == (TraitView.SPELLING if hint is Hint.SPELLING else TraitView.WORDS)
    rarity = np.log((len(traits) + 1) / (spread + 0.5))
    return Expectations(matrix, floats(rarity * np.where(spread > 0, 1, 0.15 * seen)))


def _names(ontology: Ontology, category: str) -> str:
    note = ontology.notes.get(ref := Ref(Kind.CATEGORY, category))
    return " ".join([*(note.synonyms if note else ()), name_and_label(ontology, ref)])


def _initials(letters: tuple[str, ...]) -> list[str]:
    """The acronyms of the whole name, of its start, and of any three or more words in a row."""
    firsts = "".join(word[0] for word in letters[:12])
    spans = ((start, end) for start in range(len(firsts)) for end in range(start + 2, len(firsts) + 1))
    return [firsts[start:end] for start, end in spans if start == 0 or end - start > 2]


def _admitted(
    ontology: Ontology, lattice: Lattice, vocabulary: TraitNumbers, allowed: dict[Role, tuple[str, ...]]
) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in lattice.names]
    for role, categories in sorted(allowed.items()):
        if categories:
            played: list[Hashable] = [role]
            traits = vocabulary.number(TraitView.ROLES, played) + vocabulary.number(TraitView.USES, played)
            for category in lattice.number({sub for top in categories for sub in ontology.subs(top)}):
                rows[category] += traits
    return rows


def _roles_in_actions(ontology: Ontology, mentions: NamedRoles) -> dict[Role, tuple[str, ...]]:
    """The categories that actions, rules and goals put in each role, often narrower than its signature."""
    found: dict[Role, set[tuple[str, ...]]] = {}
    for use in atom_uses(ontology):
        for place, term in enumerate(use.atom.terms):
            if isinstance(term, str) and term in use.scope:
                found.setdefault((use.atom.predicate, place), set()).add(use.scope[term])
    for name, place in {part for parts in mentions.parts.values() for part in parts}:
        if name in ontology.actions and place < len(taken := ontology.actions[name].parameters):
            found[argument_role(name, place)] = {taken[place].categories}
    return {role: sum(options, ()) for role, options in found.items() if all(options)}


class InstanceTraits:
    """Every instance's traits, in rows that put like ones together and owe nothing to categories."""

    def __init__(self, ontology: Ontology, embedding: Embedding | None = None) -> None:
        self.ontology = ontology
        self.vocabulary = TraitNumbers()
        self.describer = Describer(ontology, self.vocabulary, NamedRoles(ontology))
        self._order = sorted(_sort_key(self.describer, name) for name in ontology.instances)
        self.names = [name for _, _, name in self._order]
        self.rows = {name: row for row, name in enumerate(self.names)}
        self.lattice = Lattice(ontology, self.names)
        self.categorised = self.lattice.labels.sum(axis=1) > 0

        described = [list(self.describer.traits(name)) for name in self.names]
        self.expected = expected_traits(self.describer, self.lattice)
        self.vocabulary.closed = True
        self.views = ints(self.vocabulary.views)
        self.traits = incidence(described, len(self.views))
        self.embedded = EmbeddedMeasure(ontology, self.names, embedding) if embedding else None

    def place(self, describer: Describer, name: str) -> int:
        """The row that an instance would have, as the describer sees it."""
        return bisect_left(self._order, _sort_key(describer, name))


def _sort_key(describer: Describer, name: str) -> tuple[list[Role], list[str], str]:
    roles = [role for role, _ in describer.surroundings(name).roles]
    return roles, [word for word in reversed(words(name)) if not word.isdigit()], name
