"""What can be said of an instance without looking at its own category, from several points of view."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Hashable, Iterable
from enum import IntEnum
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from marshal_core.analogy.sage import Role
from marshal_core.curation.evidence.mentions import Mentions
from marshal_core.curation.evidence.sources import Source
from marshal_core.model.facts import NUMBER, Fact, Literal
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology

Link = tuple[Role, str | Literal]  # a role, and another argument of the same fact

# A hub's first links tell what it is; thousands more would only cost time.
MOST_LINKS = 256


class View(IntEnum):
    ROLES = 0
    ROLE_COUNTS = 1
    KINDS = 2
    BROAD_KINDS = 3
    PARTNERS = 4
    TWO_HOP = 5
    USES = 6
    WORDS = 7
    OWN_WORDS = 8
    SPELLING = 9
    # Each of these is a single trait that stands for a whole description.
    ALL_ROLES = 10
    ALL_COUNTS = 11
    ALL_KINDS = 12
    ALL_PARTNERS = 13
    STEM = 14


PARTIAL_VIEWS = int(View.ALL_ROLES)

VIEWS_OF = {
    Source.ROLES: (View.ROLES, View.ROLE_COUNTS, View.ALL_ROLES, View.ALL_COUNTS),
    Source.NEIGHBOUR_CATEGORIES: (View.KINDS, View.BROAD_KINDS, View.ALL_KINDS),
    Source.NEIGHBOUR_IDENTITIES: (View.PARTNERS, View.ALL_PARTNERS),
    Source.TWO_HOP: (View.TWO_HOP,),
    Source.ACTIONS: (View.USES,),
    Source.NAMES: (View.WORDS, View.OWN_WORDS, View.SPELLING, View.STEM),
}


class Vocabulary:
    """Numbers the traits. Once closed, it passes over those that it has not met."""

    def __init__(self) -> None:
        self.numbers: list[dict[Hashable, int]] = [{} for _ in View]
        self.views: list[int] = []
        self.closed = False

    def number(self, view: View, traits: Iterable[Hashable]) -> list[int]:
        known, found = self.numbers[view], []
        for trait in traits:
            if (number := known.get(trait)) is None:
                if self.closed:
                    continue
                number = known[trait] = len(self.views)
                self.views.append(view)
            found.append(number)
        return found


class Surroundings(NamedTuple):
    facts: Collection[Fact]
    roles: tuple[tuple[Role, int], ...]  # each with how often it is played
    links: tuple[Link, ...]


class Observer:
    """Describes the instances of one state of an ontology."""

    def __init__(self, ontology: Ontology, vocabulary: Vocabulary, mentions: Mentions) -> None:
        self.ontology, self.vocabulary, self.mentions = ontology, vocabulary, mentions
        self._surroundings: dict[str, Surroundings] = {}
        # Instances repeat one another, so each part of a description is worked out once.
        self._parts: dict[Hashable, list[int]] = {}

    def later(self, ontology: Ontology) -> Observer:
        return Observer(ontology, self.vocabulary, Mentions(ontology, self.mentions))

    def suppose(self, name: str, facts: Collection[Fact]) -> None:
        """Describe the name by these facts instead of the ontology's."""
        self._surroundings[name] = _surroundings(name, facts)

    def surroundings(self, name: str) -> Surroundings:
        if name not in self._surroundings:
            self.suppose(name, self.ontology.facts_about(name))
        return self._surroundings[name]

    def traits(self, name: str) -> set[int]:
        _, roles, links = self.surroundings(name)
        number = self.vocabulary.number
        found = {*self._of_roles(roles), *self._of_name(name, links)}
        kinds = set()
        for link in links:
            found.update(self._of_link(link))
            if isinstance(link[1], str):
                kinds.add((link[0], self.ontology.instances.get(link[1], ())))
        found.update(number(View.ALL_KINDS, [(tuple(role for role, _ in roles), frozenset(kinds))]))
        found.update(number(View.ALL_PARTNERS, [links]))
        found.update(number(View.USES, self.mentions.of(name)))
        return found

    def _of_roles(self, roles: tuple[tuple[Role, int], ...]) -> list[int]:
        if (key := (View.ROLES, roles)) not in self._parts:
            number, played = self.vocabulary.number, tuple(role for role, _ in roles)
            steps = [(role, step) for role, count in roles for step in range(_magnitude(count) + 1)]
            # To play no role at all is a trait too.
            self._parts[key] = [
                *number(View.ROLES, played or [None]),
                *number(View.ROLE_COUNTS, steps or [None]),
                *number(View.ALL_ROLES, [played]),
                *number(View.ALL_COUNTS, [roles]),
            ]
        return self._parts[key]

    def _of_link(self, link: Link) -> list[int]:
        if link not in self._parts:
            (role, partner), number = link, self.vocabulary.number
            if isinstance(partner, str):
                categories = self.ontology.instances.get(partner, ())
                kind = self._of_kind(role, categories, self.surroundings(partner).roles)
                self._parts[link] = number(View.PARTNERS, [link, partner]) + kind
            else:
                self._parts[link] = number(View.PARTNERS, [link]) + number(View.KINDS, _range(role, partner))
        return self._parts[link]

    def _of_kind(self, role: Role, kinds: tuple[str, ...], roles: tuple[tuple[Role, int], ...]) -> list[int]:
        if (key := (role, kinds, roles)) not in self._parts:
            number = self.vocabulary.number
            broad = sorted({above for kind in kinds for above in self.ontology.supers(kind)})
            onward = [other for other, _ in roles if other[0] != role[0] or other == role]
            busyness = _magnitude(sum(count for _, count in roles))
            self._parts[key] = [
                *number(View.KINDS, [(role, kind) for kind in sorted(kinds)]),
                *number(View.BROAD_KINDS, [(role, kind) for kind in broad]),
                *number(View.TWO_HOP, [(role, beyond) for beyond in (*onward, busyness)]),
            ]
        return self._parts[key]

    def _of_name(self, name: str, links: tuple[Link, ...]) -> list[int]:
        text = wording(self.ontology, Ref(Kind.INSTANCE, name))
        letters = tuple(word for word in words(text) if not word.isdigit())
        borrowed = {word for _, partner in links[:16] if isinstance(partner, str) for word in words(partner)}
        own = tuple(word for word in letters if word not in borrowed)
        number = self.vocabulary.number
        if (key := (View.WORDS, letters, own)) not in self._parts:
            self._parts[key] = [
                *number(View.WORDS, [*letters, *zip(("", *letters), (*letters, ""), strict=True)]),
                *number(View.OWN_WORDS, [*own, own]),
                *number(View.SPELLING, trigrams(letters)),
                *number(View.STEM, [letters]),
            ]
        if not is_telling(letters):
            return number(View.STEM, [letters])
        return self._parts[key] + number(View.WORDS, codes(text))


def wording(ontology: Ontology, ref: Ref) -> str:
    """The name, with any label that says more."""
    note = ontology.notes.get(ref)
    return f"{note.label} {ref.name}" if note and words(note.label) != words(ref.name) else ref.name


def is_telling(letters: Collection[str]) -> bool:
    """A letter and a serial number say nothing."""
    return sum(map(len, letters)) > 1


def trigrams(letters: Iterable[str]) -> list[str]:
    return [f" {word} "[start : start + 3] for word in letters for start in range(len(word))]


def codes(text: str) -> list[str]:
    """The numbers in a name, and its part numbers whole."""
    return [*re.findall(r"\d+", text), *re.findall(r"(?<![a-z\d])[a-z]*\d[a-z\d]*", text.lower())]


def _surroundings(name: str, facts: Collection[Fact]) -> Surroundings:
    roles: dict[Role, int] = {}
    links: list[Link] = []
    for predicate, args in facts:
        for place, arg in enumerate(args):
            if arg == name:
                role = (predicate, place)
                roles[role] = roles.get(role, 0) + 1
                links += [(role, other) for other in args if other != name]
    links.sort(key=lambda link: (link[0], str(link[1])))
    if len(links) > MOST_LINKS:
        share = max(1, MOST_LINKS // len(roles))
        links = [link for _, alike in groupby(links, itemgetter(0)) for link in islice(alike, share)]
    return Surroundings(facts, tuple(sorted(roles.items())), tuple(links))


def _magnitude(count: float) -> int:
    return round(1.5 * math.log2(max(count, 1)))


def _range(role: Role, value: Literal) -> list[Hashable]:
    """A literal's kind is its type and, for a number, its order of magnitude."""
    if value.type == NUMBER and math.isfinite(size := abs(float(value.text))):
        return [(role, (NUMBER, _magnitude(1 + size)))]
    return [(role, (value.type,))]
