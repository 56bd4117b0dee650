"""An instance's traits: what can be said of it without looking at its own category."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from enum import IntEnum, StrEnum
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from marshal_core.analogy.sage import Role
from marshal_core.model.facts import NUMBER, Fact, Literal
from marshal_core.model.formulas import Atom, Term, is_variable, walk
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, argument_uses


class EvidenceSource(StrEnum):
    """A source of evidence. Each can be left out, to measure what it adds."""

    ROLES = "roles"
    NEIGHBOUR_CATEGORIES = "neighbours' categories"
    NEIGHBOUR_IDENTITIES = "neighbours' identities"
    TWO_HOP = "two-hop roles"
    NAMES = "instance names"
    CATEGORY_NAMES = "category names"
    MEANING = "what labels and definitions mean"
    SIGNATURES = "predicate signatures"
    ACTIONS = "actions, rules and goals"
    NEAREST = "nearest instances"
    STRUCTURE = "structure-mapping"
    GENERALISATIONS = "generalisations"
    HIERARCHY = "kin in the hierarchy"
    NETWORK = "the trained network"


class NamedRoles:
    """The roles that formulas and procedures give to instances, reread where they differ from `earlier`."""

    def __init__(self, ontology: Ontology, earlier: NamedRoles | None = None) -> None:
        self._in_formulas = _in_formulas(ontology)
        self._procedures: dict[str, Procedure] = dict(ontology.procedures)
        # For each instance, how many procedures make it each argument of each action.
        self.parts: dict[str, Counter[tuple[str, int]]] = dict(earlier.parts) if earlier else {}
        before, now = earlier._procedures if earlier else {}, self._procedures
        changes: dict[str, Counter[tuple[str, int]]] = {}
        for name in before.keys() | now.keys():
            if before.get(name) is not now.get(name):
                for procedure, step in ((before.get(name), -1), (now.get(name), 1)):
                    for instance, action, place in argument_uses(procedure):
                        if instance not in changes:
                            changes[instance] = Counter(self.parts.get(instance))
                        changes[instance][action, place] += step
        self.parts |= {instance: +counts for instance, counts in changes.items()}

    def of(self, name: str) -> list[Hashable]:
        """Each role with where it is given, and then alone."""
        steps = {("step", *argument_role(*part)) for part in self.parts.get(name, ())}
        found = steps.union(self._in_formulas.get(name, ()))
        return [*sorted(found), *sorted({use[1:] for use in found})]


def argument_role(action: str, place: int) -> Role:
    """No predicate has a space in its name, so this is no fact's role."""
    return f"do {action}", place


def _in_formulas(ontology: Ontology) -> dict[str, set[tuple[str, str, int]]]:
    formulas: list[tuple[str, Term]] = [("goal", goal) for goal in ontology.goals]
    formulas += [("rule", part) for rule in ontology.rules for part in (rule.head, rule.body)]
    formulas += [("needs", action.precondition) for action in ontology.actions.values()]
    formulas += [("gives", action.effect) for action in ontology.actions.values()]
    found: dict[str, set[tuple[str, str, int]]] = {}
    for where, formula in formulas:
        for atom in walk(formula):
            if isinstance(atom, Atom):
                for place, term in enumerate(atom.terms):
                    if isinstance(term, str) and not is_variable(term):
                        found.setdefault(term, set()).add((where, atom.predicate, place))
    return found


RoleLink = tuple[Role, str | Literal]  # a role, and another argument of the same fact

# A hub's first links tell what it is; thousands more would only cost time.
MOST_LINKS = 256


class TraitView(IntEnum):
    """A kind of trait. Instances are compared in each view apart."""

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


PARTIAL_VIEWS = int(TraitView.ALL_ROLES)

VIEWS_OF = {
    EvidenceSource.ROLES: (TraitView.ROLES, TraitView.ROLE_COUNTS, TraitView.ALL_ROLES, TraitView.ALL_COUNTS),
    EvidenceSource.NEIGHBOUR_CATEGORIES: (TraitView.KINDS, TraitView.BROAD_KINDS, TraitView.ALL_KINDS),
    EvidenceSource.NEIGHBOUR_IDENTITIES: (TraitView.PARTNERS, TraitView.ALL_PARTNERS),
    EvidenceSource.TWO_HOP: (TraitView.TWO_HOP,),
    EvidenceSource.ACTIONS: (TraitView.USES,),
    EvidenceSource.NAMES: (TraitView.WORDS, TraitView.OWN_WORDS, TraitView.SPELLING, TraitView.STEM),
}


class TraitNumbers:
    """A number for each trait. Once closed, it passes over the traits that it has not met."""

    def __init__(self) -> None:
        self.numbers: list[dict[Hashable, int]] = [{} for _ in TraitView]
        self.views: list[int] = []
        self.closed = False

    def number(self, view: TraitView, traits: Iterable[Hashable]) -> list[int]:
        """The numbers of some traits of one view."""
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
    """An instance's facts, with its roles and partners in them."""

    facts: Collection[Fact]
    roles: tuple[tuple[Role, int], ...]  # each with how often it is played
    links: tuple[RoleLink, ...]


class Describer:
    """The source of instances' traits in one state of an ontology."""

    def __init__(self, ontology: Ontology, vocabulary: TraitNumbers, mentions: NamedRoles) -> None:
        self.ontology, self.vocabulary, self.mentions = ontology, vocabulary, mentions
        self._surroundings: dict[str, Surroundings] = {}
        # Instances repeat one another, so each part of a description is worked out once.
        self._parts: dict[Hashable, list[int]] = {}

    def later(self, ontology: Ontology) -> Describer:
        """A describer of a later state, which numbers traits alike."""
        return Describer(ontology, self.vocabulary, NamedRoles(ontology, self.mentions))

    def suppose(self, name: str, facts: Collection[Fact]) -> None:
        """Describe the name by these facts instead of the ontology's."""
        self._surroundings[name] = _surroundings(name, facts)

    def surroundings(self, name: str) -> Surroundings:
        """An instance's surroundings, real or supposed."""
        if name not in self._surroundings:
            self.suppose(name, self.ontology.facts_about(name))
        return self._surroundings[name]

    def traits(self, name: str) -> set[int]:
        """The numbers of all of an instance's traits."""
        _, roles, links = self.surroundings(name)
        number = self.vocabulary.number
        found = {*self._of_roles(roles), *self._of_name(name, links)}
        kinds = set()
        for link in links:
            found.update(self._of_link(link))
            if isinstance(link[1], str):
                kinds.add((link[0], self.ontology.instances.get(link[1], ())))
        found.update(number(TraitView.ALL_KINDS, [(tuple(role for role, _ in roles), frozenset(kinds))]))
        found.update(number(TraitView.ALL_PARTNERS, [links]))
        found.update(number(TraitView.USES, self.mentions.of(name)))
        return found

    def _of_roles(self, roles: tuple[tuple[Role, int], ...]) -> list[int]:
        if (key := (TraitView.ROLES, roles)) not in self._parts:
            number, played = self.vocabulary.number, tuple(role for role, _ in roles)
            steps = [(role, step) for role, count in roles for step in range(_magnitude(count) + 1)]
            # To play no role at all is a trait too.
            self._parts[key] = [
                *number(TraitView.ROLES, played or [None]),
                *number(TraitView.ROLE_COUNTS, steps or [None]),
                *number(TraitView.ALL_ROLES, [played]),
                *number(TraitView.ALL_COUNTS, [roles]),
            ]
        return self._parts[key]

    def _of_link(self, link: RoleLink) -> list[int]:
        if link not in self._parts:
            (role, partner), number = link, self.vocabulary.number
            if isinstance(partner, str):
                categories = self.ontology.instances.get(partner, ())
                kind = self._of_kind(role, categories, self.surroundings(partner).roles)
                self._parts[link] = number(TraitView.PARTNERS, [link, partner]) + kind
            else:
                self._parts[link] = number(TraitView.PARTNERS, [link]) + number(
                    TraitView.KINDS, _range(role, partner)
                )
        return self._parts[link]

    def _of_kind(self, role: Role, kinds: tuple[str, ...], roles: tuple[tuple[Role, int], ...]) -> list[int]:
        if (key := (role, kinds, roles)) not in self._parts:
            number = self.vocabulary.number
            broad = sorted({above for kind in kinds for above in self.ontology.supers(kind)})
            onward = [other for other, _ in roles if other[0] != role[0] or other == role]
            busyness = _magnitude(sum(count for _, count in roles))
            self._parts[key] = [
                *number(TraitView.KINDS, [(role, kind) for kind in sorted(kinds)]),
                *number(TraitView.BROAD_KINDS, [(role, kind) for kind in broad]),
                *number(TraitView.TWO_HOP, [(role, beyond) for beyond in (*onward, busyness)]),
            ]
        return self._parts[key]

    def _of_name(self, name: str, links: tuple[RoleLink, ...]) -> list[int]:
        text = name_and_label(self.ontology, Ref(Kind.INSTANCE, name))
        letters = tuple(word for word in words(text) if not word.isdigit())
        borrowed = {word for _, partner in links[:16] if isinstance(partner, str) for word in words(partner)}
        own = tuple(word for word in letters if word not in borrowed)
        number = self.vocabulary.number
        if (key := (TraitView.WORDS, letters, own)) not in self._parts:
            self._parts[key] = [
                *number(TraitView.WORDS, [*letters, *zip(("", *letters), (*letters, ""), strict=True)]),
                *number(TraitView.OWN_WORDS, [*own, own]),
                *number(TraitView.SPELLING, trigrams(letters)),
                *number(TraitView.STEM, [letters]),
            ]
        if not is_telling(letters):
            return number(TraitView.STEM, [letters])
        return self._parts[key] + number(TraitView.WORDS, codes(text))


def name_and_label(ontology: Ontology, ref: Ref) -> str:
    """The name, with any label that says more."""
    note = ontology.notes.get(ref)
    return f"{note.label} {ref.name}" if note and words(note.label) != words(ref.name) else ref.name


def is_telling(letters: Collection[str]) -> bool:
    """Whether a name's words say anything, as a letter and a serial number do not."""
    return sum(map(len, letters)) > 1


def trigrams(letters: Iterable[str]) -> list[str]:
    """Each run of three letters in the words, with a space at either end."""
    return [f" {word} "[start : start + 3] for word in letters for start in range(len(word))]


def codes(text: str) -> list[str]:
    """The numbers in a name, and its part numbers whole."""
    return [*re.findall(r"\d+", text), *re.findall(r"(?<![a-z\d])[a-z]*\d[a-z\d]*", text.lower())]


def _surroundings(name: str, facts: Collection[Fact]) -> Surroundings:
    roles: dict[Role, int] = {}
    links: list[RoleLink] = []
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
