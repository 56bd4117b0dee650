"""What a category's name, and the places that accept it, say before it has any members."""

from __future__ import annotations

from collections.abc import Hashable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from marshal_core.analogy.sage import Role
from marshal_core.curation.evidence.arrays import Floats, Ints, floats, incidence
from marshal_core.curation.evidence.lattice import Lattice
from marshal_core.curation.evidence.mentions import Mentions, argument_role
from marshal_core.curation.evidence.sources import Source
from marshal_core.curation.evidence.traits import (
    Observer,
    View,
    Vocabulary,
    codes,
    is_telling,
    trigrams,
    wording,
)
from marshal_core.curation.usage import uses
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology


class Hint(IntEnum):
    WORDS = 0
    SPELLING = 1
    INITIALS = 2
    HEAD_NOUN = 3
    INHERITED_WORDS = 4
    SIGNATURE = 5
    ACTIONS = 6


HINTS_OF = {
    Source.CATEGORY_NAMES: tuple(Hint)[: Hint.SIGNATURE],
    Source.SIGNATURES: (Hint.SIGNATURE,),
    Source.ACTIONS: (Hint.ACTIONS,),
}


class Expectations(NamedTuple):
    """The traits that each category expects by one hint, and how telling each trait is."""

    traits: csr_array  # categories by traits
    weights: Floats


def expected_traits(observer: Observer, lattice: Lattice) -> list[list[list[int]]]:
    """For each hint and each category, the traits that it points to."""
    ontology, vocabulary, number = observer.ontology, observer.vocabulary, observer.vocabulary.number
    texts = [_names(ontology, name) for name in lattice.names]
    letters = [tuple(word for word in words(text) if not word.isdigit()) for text in texts]
    letters = [found if is_telling(found) else () for found in letters]
    own = [
        number(View.WORDS, [*found, *codes(text)]) if found else []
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
        [number(View.SPELLING, trigrams(found)) for found in letters],
        [number(View.WORDS, _initials(found)) for found in letters],
        [number(View.WORDS, found[-1:]) for found in letters],
        [[trait for above in row for trait in own[above]] for row in supers],
        _admitted(ontology, lattice, vocabulary, signatures),
        _admitted(ontology, lattice, vocabulary, _roles_in_actions(ontology, observer.mentions)),
    ]


def expectations(hint: Hint, traits: list[list[int]], views: Ints) -> Expectations:
    matrix = incidence([set(row) for row in traits], len(views))
    spread = matrix.sum(axis=0)
    if hint >= Hint.SIGNATURE:
        return Expectations(matrix, floats(spread > 0))
    # A word that no category has still dilutes the match, though less than one that points elsewhere.
    seen = views == (View.SPELLING if hint is Hint.SPELLING else View.WORDS)
    rarity = np.log((len(traits) + 1) / (spread + 0.5))
    return Expectations(matrix, floats(rarity * np.where(spread > 0, 1, 0.15 * seen)))


def _names(ontology: Ontology, category: str) -> str:
    note = ontology.notes.get(ref := Ref(Kind.CATEGORY, category))
    return " ".join([*(note.synonyms if note else ()), wording(ontology, ref)])


def _initials(letters: tuple[str, ...]) -> list[str]:
    """The acronyms of the whole name, of its start, and of any three or more words in a row."""
    firsts = "".join(word[0] for word in letters[:12])
    spans = ((start, end) for start in range(len(firsts)) for end in range(start + 2, len(firsts) + 1))
    return [firsts[start:end] for start, end in spans if start == 0 or end - start > 2]


def _admitted(
    ontology: Ontology, lattice: Lattice, vocabulary: Vocabulary, allowed: dict[Role, tuple[str, ...]]
) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in lattice.names]
    for role, categories in sorted(allowed.items()):
        if categories:
            played: list[Hashable] = [role]
            traits = vocabulary.number(View.ROLES, played) + vocabulary.number(View.USES, played)
            for category in lattice.number({sub for top in categories for sub in ontology.subs(top)}):
                rows[category] += traits
    return rows


def _roles_in_actions(ontology: Ontology, mentions: Mentions) -> dict[Role, tuple[str, ...]]:
    """The categories that actions, rules and goals put in each role, often narrower than its signature."""
    found: dict[Role, set[tuple[str, ...]]] = {}
    for use in uses(ontology):
        for place, term in enumerate(use.atom.terms):
            if isinstance(term, str) and term in use.scope:
                found.setdefault((use.atom.predicate, place), set()).add(use.scope[term])
    for name, place in {part for parts in mentions.parts.values() for part in parts}:
        if name in ontology.actions and place < len(taken := ontology.actions[name].parameters):
            found[argument_role(name, place)] = {taken[place].categories}
    return {role: sum(options, ()) for role, options in found.items() if all(options)}
