"""The terms that mining proposes, and what a person can do to them before accepting them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, structs

from marshal_core.model.errors import MarshalError
from marshal_core.model.names import Kind, Ref, legal_name
from marshal_core.model.procedures import Place
from marshal_core.model.records import Topic
from marshal_core.text.terms import noun_of, verb_key

KIND_WORDS = {Kind.ACTION: "action", Kind.INSTANCE: "thing", Kind.CATEGORY: "category"}
PLURALS = {Kind.ACTION: "actions", Kind.INSTANCE: "things", Kind.CATEGORY: "categories"}


class Fate(StrEnum):
    """What accepting does with a term."""

    KEPT = "kept"
    RARE = "rare"  # It is left out, and proposed again once more steps use it.
    DROPPED = "dropped"  # It is left out, and stays so the next time.


class Example(Struct, frozen=True, array_like=True, gc=False):
    """A step that uses a term, at `text[start:end]`."""

    procedure: str
    place: Place
    text: str
    start: int
    end: int


class Variant(Struct, frozen=True, array_like=True, gc=False):
    """The spellings that have one key, the commonest first, and how many steps use them."""

    key: str
    spellings: tuple[str, ...]
    uses: int
    examples: tuple[Example, ...] = ()


class TermKey(NamedTuple):
    """What a term is known by from one proposal to the next: the key of its first variant."""

    kind: Kind
    key: str


class Term(Struct, frozen=True, cache_hash=True):
    """An action, a thing or a category, with the variants that it stands for.

    `above` has the keys of the categories that it may go under, the narrowest first.
    `existing` is its name if the ontology has it already, so that accepting only adds spellings.
    """

    kind: Kind
    label: str
    variants: tuple[Variant, ...]
    fate: Fate = Fate.KEPT
    above: tuple[str, ...] = ()
    existing: str = ""

    @property
    def key(self) -> TermKey:
        return TermKey(self.kind, self.variants[0].key)

    @property
    def uses(self) -> int:
        return sum(variant.uses for variant in self.variants)

    @property
    def spellings(self) -> list[str]:
        return [spelling for variant in self.variants for spelling in variant.spellings]

    @property
    def other_spellings(self) -> list[str]:
        """Those that differ from its label, and from one another, by more than their case."""
        distinct = {spelling.lower(): spelling for spelling in reversed(self.spellings)}
        return [
            each
            for each in self.spellings
            if distinct[each.lower()] == each and each.lower() != self.label.lower()
        ]

    @property
    def examples(self) -> list[Example]:
        return [example for variant in self.variants for example in variant.examples]


def dropping(kind: Kind, key: str) -> Topic:
    """What the decision to drop a variant is filed under."""
    return Topic("mined", (Ref(kind, legal_name(key)),))


class Proposal(Struct, frozen=True, dict=True):
    """The terms, the most used first, after `read` of the library's `total` distinct steps."""

    terms: tuple[Term, ...] = ()
    read: int = 0
    total: int = 0

    @cached_property
    def kept(self) -> list[Term]:
        return [term for term in self.terms if term.fate is Fate.KEPT]

    @cached_property
    def _by_key(self) -> dict[TermKey, Term]:
        return {TermKey(term.kind, variant.key): term for term in self.terms for variant in term.variants}

    def having(self, keys: Iterable[TermKey]) -> list[Term]:
        """The terms that have any of these keys."""
        return list(dict.fromkeys(self._by_key[key] for key in keys if key in self._by_key))

    def at(self, key: TermKey) -> Term:
        if key not in self._by_key:
            raise MarshalError("That term is no longer proposed.")
        return self._by_key[key]

    def category_of(self, term: Term) -> Term | None:
        """The narrowest of the kept categories that it goes under."""
        above = self.having(TermKey(Kind.CATEGORY, key) for key in term.above)
        return next((each for each in above if each.fate is Fate.KEPT and each != term), None)

    def term(self, words: str, kind: Kind | None = None) -> Term:
        """The term with that label or spelling. Unless a category is asked for, a thing comes before one."""
        found = [t for t in self.terms if kind in (None, t.kind) and key_of(t.kind, words) in _keys(t)]
        found = [term for term in found if term.kind is not Kind.CATEGORY] or found
        if not found:
            raise MarshalError(f"No proposed term is called “{words}”.")
        if len({term.kind for term in found}) > 1:
            raise MarshalError(f"“{words}” is both an action and a thing. Say which is meant.")
        return found[0]

    def with_fate(self, terms: Collection[Term], fate: Fate) -> Proposal:
        chosen = set(terms)
        changed = (structs.replace(term, fate=fate) if term in chosen else term for term in self.terms)
        return structs.replace(self, terms=tuple(changed))

    def renamed(self, term: Term, label: str) -> Proposal:
        """Its spellings stay, so the same steps link to it."""
        if not any(map(str.isalpha, label := " ".join(label.split()))):
            raise MarshalError("A name needs a letter in it.")
        if term.existing:
            raise MarshalError(f"“{term.label}” is in the ontology already. Rename it there.")
        key = key_of(term.kind, label)
        if any(other != term and other.kind is term.kind and key in _keys(other) for other in self.terms):
            raise MarshalError(f"Another {KIND_WORDS[term.kind]} is called “{label}”. Merge the two instead.")
        return self._replaced([term], [structs.replace(term, label=label, fate=Fate.KEPT)])

    def merged(self, terms: Collection[Term], into: Term) -> Proposal:
        others = [term for term in terms if term != into]
        if any(term.kind is not into.kind for term in others):
            raise MarshalError("Only terms of one kind can be merged: actions, things or categories.")
        if existing := next((term for term in others if term.existing), None):
            raise MarshalError(f"“{existing.label}” is in the ontology already, so merge into that.")
        variants = tuple(variant for term in (into, *others) for variant in term.variants)
        return self._replaced([into, *others], [structs.replace(into, variants=variants, fate=Fate.KEPT)])

    def separated(self, term: Term, key: str) -> Proposal:
        """With one of a term's variants as a term of its own."""
        if (variant := next((each for each in term.variants if each.key == key), None)) is None:
            return self
        rest = tuple(other for other in term.variants if other != variant)
        own = Term(term.kind, variant.spellings[0], (variant,), term.fate, term.above)
        is_named_so = rest and not term.existing and key_of(term.kind, term.label) == variant.key
        left = structs.replace(term, variants=rest, label=rest[0].spellings[0] if is_named_so else term.label)
        return self._replaced([term], [left, own] if rest else [own])

    def _replaced(self, old: Collection[Term], new: Iterable[Term]) -> Proposal:
        gone = set(old)
        return structs.replace(self, terms=by_use([*(t for t in self.terms if t not in gone), *new]))


def by_use(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(sorted(terms, key=lambda term: (-term.uses, term.label.lower(), term.kind)))


def key_of(kind: Kind, words: str) -> str:
    if kind is Kind.ACTION:
        return verb_key(words)
    return noun.key if (noun := noun_of(words)) else words.lower()


def _keys(term: Term) -> Iterator[str]:
    yield key_of(term.kind, term.label)
    yield from (variant.key for variant in term.variants)
