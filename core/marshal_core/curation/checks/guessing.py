"""The likeliest fact to fill a gap in an instance's description, from the instances that have one."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Container
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from marshal_core.analogy.sage import Role, sample
from marshal_core.curation.usage import facts_by_predicate
from marshal_core.model.changes import AddFact, AddInstance
from marshal_core.model.draft import Change
from marshal_core.model.facts import NUMBER, TEXT, Fact, Literal
from marshal_core.model.names import legal_name, unused
from marshal_core.model.ontology import Ontology

_DONORS = 50
_ADJACENT = 8
_FACTS_READ = 50  # of any one instance, so that a hub costs no more
_OFFERED = 3


class Guess(NamedTuple):
    fact: Fact
    likelihood: float
    changes: tuple[Change, ...]
    caveat: str = ""


class Guesser:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._donations: dict[tuple[str, Role], tuple[set[Fact], list[Fact]]] = {}
        self._free: dict[tuple[Role, str], list[str]] = {}

    def guesses(self, name: str, role: Role, holders: list[str], spent: Container[str] = ()) -> list[Guess]:
        """Facts that would give the instance the role, the likeliest first. `spent` names are not spare."""
        predicate, place = role
        signature = self.ontology.predicates.get(predicate)
        # Its neighbours in name order are likely to be its neighbours in the world.
        at = bisect(holders, name)
        chosen = {*holders[:: len(holders) // _DONORS + 1], *holders[max(0, at - _ADJACENT) : at + _ADJACENT]}
        donors = [(donor, *self._donation(donor, role)) for donor in sorted(chosen)]
        given = [fact for _, _, facts in donors for fact in facts]
        if not given or (signature and not self.ontology.is_a(name, signature.places[place])):
            return []
        # A function that had the instance as its value would lose the value that it has now.
        displaces = (
            signature is not None and signature.result is not None and place == len(signature.parameters)
        )
        personal = len({_without(fact, place) for fact in given}) > 0.9 * len(given)
        if len(given[0].args) == 2 and (personal or displaces):
            return self._of_its_own(name, role, given, spent)
        if displaces:
            return []
        own, votes = self._context(name), dict[Fact, float]()
        for donor, context, facts in donors:
            weight = 3.0 ** min(len(own & context), 6) * _kinship(name, donor)
            for fact in facts:
                fact = _with(fact, place, name)
                if fact.args.count(name) == 1:
                    votes[fact] = votes.get(fact, 0.0) + weight / len(facts)
        ranked = sorted(votes, key=lambda fact: (-votes[fact], fact.sort_key()))[:_OFFERED]
        return [Guess(fact, votes[fact] / sum(votes.values()), (AddFact(fact),)) for fact in ranked]

    def guess_all(self, names: list[str], role: Role, holders: list[str]) -> list[Guess]:
        """The best guess for each, where no two share what should be one's own."""
        found: list[Guess] = []
        spent: set[str] = set()
        for name in names:
            for guess in self.guesses(name, role, holders, spent)[:1]:
                found.append(guess)
                spent.update(guess.fact.names)
        return found

    def _of_its_own(self, name: str, role: Role, given: list[Fact], spent: Container[str]) -> list[Guess]:
        """Where no two share a value, copying one would be wrong: offer a spare, a new or a blank one."""
        place = 1 - role[1]

        def guess(value: str | Literal, likelihood: float, *before: Change, caveat: str = "") -> Guess:
            fact = _with(_with(given[0], role[1], name), place, value)
            return Guess(fact, likelihood, (*before, AddFact(fact)), caveat)

        values = [fact.args[place] for fact in given]
        if literals := [value for value in values if isinstance(value, Literal)]:
            if literals[0].type == TEXT:
                return [guess(Literal("unknown"), 0.0, caveat="a placeholder")]
            numbers = all(value.type == NUMBER for value in literals)
            literals.sort(key=lambda value: (float(value.text) if numbers else 0, value.text))
            return [guess(literals[len(literals) // 2], 1 / len(literals), caveat="the middle value")]
        homes = Counter(home for value in values for home in self.ontology.instances[str(value)])
        home = min(homes.keys() & self.ontology.categories.keys(), key=lambda h: (-homes[h], h), default="")
        spare = [other for other in self._free_of(role, home) if other != name and other not in spent]
        spare.sort(key=lambda other: -_kinship(name, other))
        new = unused(legal_name(f"{name}_{home or role[0]}"), self._taken)
        creation = guess(new, 0.0, AddInstance(new, (home,) if home else ()), caveat="a new instance")
        return [*(guess(other, 1 / (len(spare) + 1)) for other in spare[: _OFFERED - 1]), creation]

    def _donation(self, donor: str, role: Role) -> tuple[set[Fact], list[Fact]]:
        """A holder's context, and its well-formed facts of the role."""
        if (donor, role) not in self._donations:
            self._donations[donor, role] = self._context(donor), self._facts_of(donor, role)
        return self._donations[donor, role]

    def _facts_of(self, name: str, role: Role) -> list[Fact]:
        (predicate, place), ontology = role, self.ontology
        signature = ontology.predicates.get(predicate)
        facts = (
            fact
            for fact in ontology.facts_about(name)
            if (fact.predicate, fact.args[place : place + 1]) == (predicate, (name,))
            and (signature is None or len(fact.args) == len(signature.places))
            and all(other in ontology.instances for other in fact.names)
        )
        return sorted(facts, key=Fact.sort_key)[:_FACTS_READ]

    def _context(self, name: str) -> set[Fact]:
        facts = self.ontology.facts_about(name)
        return {_without(f, f.args.index(name)) for f in facts} if len(facts) <= _FACTS_READ else set()

    def _free_of(self, role: Role, home: str) -> list[str]:
        """The members of a category that nothing has yet in this role."""
        if (role, home) not in self._free:
            place = 1 - role[1]
            used = {fact.args[place] for fact in self._facts[role[0]] if len(fact.args) == 2}
            self._free[role, home] = sample(set(self.ontology.members(home)) - used, _DONORS)
        return self._free[role, home]

    @cached_property
    def _facts(self) -> dict[str, list[Fact]]:
        return facts_by_predicate(self.ontology)

    @cached_property
    def _taken(self) -> set[str]:
        return {name.lower() for name in self.ontology.instances}


def _kinship(one: str, other: str) -> float:
    """A weight that grows steeply as names are alike, above all at the start, where a site or system goes."""
    return (0.5 + fuzz.ratio(one, other) / 100) ** 4 * 1.5 ** min(Prefix.similarity(one, other), 12)


def _with(fact: Fact, place: int, value: str | Literal) -> Fact:
    return Fact(fact.predicate, (*fact.args[:place], value, *fact.args[place + 1 :]))


def _without(fact: Fact, place: int) -> Fact:
    return _with(fact, place, "")
