"""SAGE: the generalisation of a category, built by mapping one member after another onto it."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Collection, Iterable
from copy import copy
from zlib import crc32

import numpy as np

from marshal_core.analogy.descriptions import AnalogyCase, Description, Expression, Node, Statement
from marshal_core.analogy.mapping import Mapping, match
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.ontology import Ontology

SAMPLE = 40  # members that stand for a larger category
FACTS_A_ROLE = 16  # facts that stand for all of a hub's facts in one role

Role = tuple[str, int]  # a predicate and a place in it


class GeneralisedEntity:
    """What stands in one place of a generalisation, in each member that has something there."""

    def __init__(self) -> None:
        self.fillers: dict[str, str | Literal] = {}
        self._spelling = ""

    def commonest(self, without: str | None = None) -> tuple[str | Literal, int]:
        """The commonest filler in all members but one, and how many have it."""
        counts = Counter(filler for member, filler in self.fillers.items() if member != without)
        return min(counts.items(), key=lambda item: (-item[1], str(item[0])), default=("", 0))

    def fill(self, member: str, filler: str | Literal | None) -> None:
        """Set what a member has in this place or, with None, forget it."""
        self._spelling = ""
        if filler is None:
            del self.fillers[member]
        else:
            self.fillers[member] = filler

    def __str__(self) -> str:
        """Spelled as its commonest filler, which a tie in a mapping therefore prefers."""
        self._spelling = self._spelling or str(self.commonest()[0])
        return self._spelling


class Generalisation:
    """Facts over generalised entities, each with the members that have it. `focus` stands for the member."""

    def __init__(self) -> None:
        self.focus = GeneralisedEntity()
        self.holders: dict[Expression, set[str]] = {}
        self.members: dict[str, dict[Expression, Fact]] = {}  # each with what its own facts became
        self.unsampled = 0  # how many more instances the members stand for
        self._description: Description | None = None

    def add(self, name: str, facts: Collection[Fact]) -> None:
        """Assimilate an instance, in place of any earlier description of it."""
        if name in self.members:
            self.remove(name)
        facts = sketch(name, facts)
        mapping = match(self.description(), Description(AnalogyCase(facts, name)))
        entities = {
            own: general
            for general, own in mapping.correspondences.items()
            if isinstance(general, GeneralisedEntity)
        }
        self.focus.fill(name, name)
        self.members[name] = {}
        for fact in facts:
            for arg in fact.args:
                entities.setdefault(arg, GeneralisedEntity()).fill(name, arg)
            general = Expression(fact.predicate, tuple(entities[arg] for arg in fact.args))
            self.holders.setdefault(general, set()).add(name)
            self.members[name][general] = fact
        self._description = None

    def remove(self, name: str) -> None:
        """Take a member out, with the facts that it alone had."""
        own = self.members.pop(name)
        for entity in {self.focus, *(entity for fact in own for entity in entities_of(fact))}:
            entity.fill(name, None)
        for fact in own:
            self.holders[fact].remove(name)
            if not self.holders[fact]:
                del self.holders[fact]
        self._description = None

    def size(self, without: str | None = None) -> int:
        """How many members there are, but for one."""
        return len(self.members) - (without in self.members)

    def count(self, fact: Expression, without: str | None = None) -> int:
        """How many members have a fact, but for one."""
        return len(self.holders[fact]) - (without in self.holders[fact])

    def probabilities(self, without: str | None = None) -> dict[Node, float]:
        """Each fact's share of the members, but for one."""
        size = max(self.size(without), 1)
        return {fact: self.count(fact, without) / size for fact in self.holders}

    def description(self, without: str | None = None) -> Description:
        """What the kernel matches: the facts weighed by their probabilities, with a member left out."""
        if self._description is None:
            self._description = Description(AnalogyCase(self.holders, self.focus), self.probabilities())
        if without not in self.members:
            return self._description
        whole, rest, reweighed = self.probabilities(), self.probabilities(without), copy(self._description)
        factors = [rest[part] / whole[part] if part in whole else 0.0 for part in reweighed.parts]
        values = reweighed.arrays.values * factors
        reweighed.arrays = reweighed.arrays._replace(values=values, self_scores=np.array([values.sum()]))
        return reweighed

    def match(self, name: str, facts: Collection[Fact]) -> Mapping:
        """The mapping from the other members to an instance. Its score is the omission score."""
        return match(self.description(without=name), Description(AnalogyCase(sketch(name, facts), name)))


def generalise(ontology: Ontology, names: Collection[str], most: int = SAMPLE) -> Generalisation:
    """The generalisation of some instances, or of a fixed sample of them if there are more than `most`."""
    generalisation = Generalisation()
    for name in sample(names, most):
        generalisation.add(name, ontology.facts_about(name))
    generalisation.unsampled = len(names) - len(generalisation.members)
    return generalisation


def sample(names: Iterable[str], most: int) -> list[str]:
    """A sample of the names that is the same in any order, and hardly changed by one name more or less."""
    return sorted(heapq.nsmallest(most, names, key=lot))


def lot(name: str) -> tuple[int, str]:
    """A sort key that shuffles names, so that ties do not all go to one family of them."""
    return crc32(name.encode(errors="replace")), name


def sketch(name: str, facts: Collection[Fact]) -> list[Fact]:
    """An instance's facts in a fixed order, with only the first few of each role."""
    return [fact for alike in by_role(name, facts).values() for fact in alike[:FACTS_A_ROLE]]


def by_role(name: str, facts: Collection[Fact]) -> dict[Role, list[Fact]]:
    """An instance's facts by its role in them, in a fixed order."""
    roles: dict[Role, list[Fact]] = {}
    for fact in sorted(facts, key=Fact.sort_key):
        if name in fact.args:
            roles.setdefault(role(fact, name), []).append(fact)
    return roles


def role(statement: Statement, node: Node) -> Role:
    """The predicate, and the first place that the node has in it."""
    args: tuple[Node, ...] = statement.args
    return statement.predicate, args.index(node)


def entities_of(fact: Expression) -> list[GeneralisedEntity]:
    """The arguments of a generalisation's fact."""
    return [arg for arg in fact.args if isinstance(arg, GeneralisedEntity)]
