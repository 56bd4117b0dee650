"""Names that may be one name written twice, and names that only number things of a kind."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from enum import Enum
from itertools import chain, combinations
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from marshal_core.model.names import Kind, run_together, words
from marshal_core.model.ontology import Ontology
from marshal_core.text.spelling import typos_allowed

_NUMERAL = re.compile(r"\d+|[a-z]|x{0,3}(ix|iv|v?i{0,3})")
_SIGN = re.compile(r"[^\w\s.:/#-]")
_SHORTEST_TYPO = 5
_LARGEST_BLOCK = 6  # more names than this that read alike are a naming scheme


class NameLikeness(Enum):
    """How two names are alike, as a finding says it."""

    SYNONYM = "one is noted as another name for the other"
    PUNCTUATION = "the names differ only in case, punctuation or leading zeros"
    PLURAL = "one name is the plural of the other"
    ORDER = "the names have the same words in another order"
    TYPO = "its name looks like a misspelling"
    NEAR = "the names differ by one letter"


class Resemblance(NamedTuple):
    """How two names are alike, and which is misspelt if that can be told."""

    likeness: NameLikeness
    misspelt: str | None = None


def lookalikes(ontology: Ontology, kind: Kind, names: Collection[str]) -> dict[tuple[str, str], Resemblance]:
    """Each pair of names that read alike, in order, found by hashing rather than by comparing all pairs."""
    spelled: dict[tuple[str, ...], list[str]] = {}
    for name in names:
        spelled.setdefault(_tokens(name), []).append(name)
    found: dict[tuple[str, str], Resemblance] = {}

    def note(some: Iterable[str], others: Iterable[str], likeness: NameLikeness) -> None:
        for a, b in ((a, b) for a in some for b in others if a != b):
            found.setdefault(
                (min(a, b), max(a, b)), Resemblance(likeness, a if likeness is NameLikeness.TYPO else None)
            )

    for ref, noted in ontology.notes.items():
        if ref.kind is kind and ref.name in names:
            for synonym in noted.synonyms:
                note([ref.name], spelled.get(_tokens(synonym), ()), NameLikeness.SYNONYM)
    for likeness, key in ((NameLikeness.PUNCTUATION, run_together), (NameLikeness.ORDER, _unordered)):
        blocks: dict[object, list[str]] = {}
        for tokens, alike in spelled.items():
            blocks.setdefault(key(tokens), []).extend(alike)
        for block in blocks.values():
            if 1 < len(block) <= _LARGEST_BLOCK:
                note(block, block, likeness)
    # An instance is often named after its category, which then vouches for the spelling.
    vouchers = ontology.categories if kind is Kind.INSTANCE else ()
    variants = _variants(Counter(chain(*spelled, *map(words, vouchers))))
    for tokens, alike in sorted(item for item in spelled.items() if not variants.keys().isdisjoint(item[0])):
        for place, word in enumerate(tokens):
            for variant, likeness in variants.get(word, ()):
                note(alike, spelled.get((*tokens[:place], variant, *tokens[place + 1 :]), ()), likeness)
    return found


def numbered_alike(one: str, other: str) -> bool:
    """Whether names differ only in a number, a letter or a numeral, as pump_1 and pump_2 or type_ii do."""
    first, second = ([word for word in words(name) if not _NUMERAL.fullmatch(word)] for name in (one, other))
    return first == second and run_together(_tokens(one)) != run_together(_tokens(other))


def meant(name: str, known: Collection[str]) -> list[str]:
    """The known names that an unknown one may be a typo for, the likeliest first."""
    most = typos_allowed(name)
    near = process.extract(name, known, scorer=OSA.distance, processor=_bare, score_cutoff=most, limit=None)
    ranked = sorted((distance, other) for other, distance, _ in near)
    return [other for _, other in ranked if not numbered_alike(name, other)][:3]


def _bare(name: object) -> str:
    return str(name).lower().replace("_", "").replace("-", "")


def _tokens(name: str) -> tuple[str, ...]:
    # Signs tell apart x+ and x, or a' and a.
    return (*words(name), *_SIGN.findall(name))


def _unordered(tokens: tuple[str, ...]) -> object:
    """The words in any order but the numbers in theirs, since cell_1_2 is not cell_2_1."""
    long = sorted([token for token in tokens if len(token) > 2 and token.isalpha()])
    rest = [token for token in tokens if token not in long]
    # With a linking word, as in a_to_b, the order carries the meaning.
    return (*long, *rest) if all(map(str.isdigit, rest)) else tokens


def _variants(uses: Counter[str]) -> dict[str, list[tuple[str, NameLikeness]]]:
    """For a word, its singular, and the commoner words that it is one typo away from if it is used once."""
    found: dict[str, list[tuple[str, NameLikeness]]] = {}
    near_misses: dict[str, list[str]] = {}
    for word in sorted(uses):
        if len(word) > 3 and word.isalpha() and not _NUMERAL.fullmatch(word):
            for singular in _singulars(word):
                if singular in uses:
                    found.setdefault(word, []).append((singular, NameLikeness.PLURAL))
            for shortened in {word, *(word[:i] + word[i + 1 :] for i in range(1, len(word)))}:
                near_misses.setdefault(shortened, []).append(word)
    for pair in sorted(
        {pair for block in near_misses.values() if len(block) < 20 for pair in combinations(block, 2)}
    ):
        rare, usual = sorted(pair, key=uses.__getitem__)
        plural = pair[0] in _singulars(pair[1])
        if (
            uses[rare] == 1
            and not plural
            and max(map(len, pair)) >= _SHORTEST_TYPO
            and OSA.distance(*pair) == 1
        ):
            found.setdefault(rare, []).append(
                (usual, NameLikeness.TYPO if uses[usual] > 1 else NameLikeness.NEAR)
            )
    return found


def _singulars(word: str) -> Iterator[str]:
    for ending, singular in (("s", ""), ("es", ""), ("ies", "y")):
        if word.endswith(ending):
            yield word.removesuffix(ending) + singular
