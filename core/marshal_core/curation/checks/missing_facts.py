"""The check for instances that lack a fact which nearly all of their category have."""

from __future__ import annotations

import math
from bisect import bisect
from collections import Counter
from collections.abc import Container, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from marshal_core.analogy.explain import comparison, few, phrase
from marshal_core.analogy.sage import Role, generalise, sample
from marshal_core.curation.usage import facts_by_predicate, fluents, inverses
from marshal_core.model.changes import AddFact, AddInstance
from marshal_core.model.draft import Change
from marshal_core.model.facts import NUMBER, TEXT, Fact, Literal
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.formulas import Atom, Rule, conjuncts, is_variable
from marshal_core.model.messages import Message, first_of, names_of, say
from marshal_core.model.names import Kind, Ref, free_name, legal_name
from marshal_core.model.ontology import Ontology

_FEWEST = 4  # members with the fact
_LEAST_SHARE = 0.7

_RULE_DEPTH = 3


class _MissingRole(NamedTuple):
    """A role that the `lacking` members of a category do not play, and its `holders` do."""

    category: str
    role: Role
    holders: list[str]
    lacking: list[str]
    confidence: float


def missing_facts(ontology: Ontology) -> Iterator[Finding]:
    """Findings for instances that lack a role which most of their category play."""
    survey = _RoleCounts(ontology)
    alone: dict[str, dict[Role, _MissingRole]] = {}
    together: dict[tuple[str, str], _MissingRole] = {}
    gaps = [gap for category in sorted(ontology.categories) for gap in survey.gaps(category)]
    for gap in sorted(gaps, key=lambda gap: -gap.confidence):
        if gap.lacking[1:]:
            together.setdefault((gap.category, gap.role[0]), gap)
        else:
            alone.setdefault(gap.lacking[0], {}).setdefault(gap.role, gap)
    offered = set()
    for name, own in alone.items():
        best = max(gap.confidence for gap in own.values())
        for finding in survey.one(name, [gap for gap in own.values() if gap.confidence >= min(best, 0.5)]):
            # One missing link leaves a gap at both of its ends.
            if (changes := finding.resolutions[0].changes) not in offered:
                offered.add(changes)
                yield finding
    for gap in together.values():
        yield from survey.many(gap)


class _RoleCounts:
    """The roles that each category's members play, and the findings for those that some lack.

    The share of members that play a role is the probability of SAGE's likeliest fact of that role. So roles
    are counted over all members, and only a category with a gap is generalised, for the evidence.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.fluents = fluents(ontology)
        self.guesser = _FactGuesser(ontology)
        self.roles: dict[str, dict[Role, int]] = {name: {} for name in ontology.instances}
        for predicate, args in ontology.facts:
            for place, arg in enumerate(args):
                if isinstance(arg, str) and (played := self.roles.get(arg)) is not None:
                    played[predicate, place] = played.get((predicate, place), 0) + 1
        self._counts = {
            category: Counter(role for name in ontology.members(category) for role in self.roles[name])
            for category in ontology.categories
        }
        self._generalisation = cache(lambda category: generalise(ontology, ontology.members(category)))

    def gaps(self, category: str) -> Iterator[_MissingRole]:
        members = sorted(self.ontology.members(category))
        for role, count in sorted(self._counts[category].items()):
            if not max(_FEWEST, _LEAST_SHARE * len(members)) <= count < len(members):
                continue
            holders = [name for name in members if role in self.roles[name]]
            lacking = [name for name in members if not self._plays(name, role, _RULE_DEPTH)]
            if self._orders(role, holders):
                lacking = [name for name in lacking if (role[0], 1 - role[1]) not in self.roles[name]]
            # One with a role that the holders lack is described otherwise, like a spare, or filed wrongly.
            theirs = Counter(own for name in holders for own in self.roles[name])
            unlike = {name for name in lacking if any(theirs[own] <= count / 10 for own in self.roles[name])}
            plain = [name for name in lacking if name not in unlike]
            for names, weight in ((plain, 1.0), (sorted(unlike), 0.4)):
                confidence = weight * self._confidence(category, role, holders, len(names)) if names else 0
                if confidence >= 0.1:
                    yield _MissingRole(category, role, holders, names, confidence)

    def _confidence(self, category: str, role: Role, holders: list[str], lacking: int) -> float:
        # Where members have any number of such facts, none is just another number, and each counts for less.
        times = Counter(self.roles[name][role] for name in holders)
        support = len(holders) / (1 if max(times.values()) >= 0.8 * len(holders) else 5)
        support += min(support, self._cousins(category, role))
        # One exception among many is a mistake. Several are a sign that the fact is optional.
        confidence = 0.95 * support / (support + 5) / math.sqrt(lacking)
        # A fact whose subject is something else says less about what the instance must be.
        return confidence * (0.85 if role[1] else 1) * (0.5 if role[0] in self.fluents else 1)

    def _cousins(self, category: str, role: Role) -> int:
        """How many instances of sibling categories play the role, if nine in ten of them do."""
        siblings = {
            s for parent in self.ontology.categories[category] for s in self.ontology.children(parent)
        }
        siblings.discard(category)
        players = sum(self._counts[sibling][role] for sibling in siblings)
        return players if players >= 0.9 * sum(len(self.ontology.members(s)) for s in siblings) else 0

    def _orders(self, role: Role, holders: list[str]) -> bool:
        """Whether the predicate links members to members, as a chain or a tree does, which must have ends."""
        (predicate, place), some = role, sample(holders, 10)
        others = [
            fact.args[1 - place]
            for name in some
            for fact in self.ontology.facts_about(name)
            if fact.predicate == predicate and len(fact.args) == 2 and place < 2 and fact.args[place] == name
        ]
        homes = self.ontology.instances
        kin = sum(homes.get(str(other)) == homes[some[0]] for other in others)
        return 2 * kin > len(others)

    def _plays(self, name: str, role: Role, depth: int) -> bool:
        """Whether a fact, an inverse fact or perhaps a rule gives the instance the role."""
        (predicate, place), played = role, self.roles[name]
        if role in played or any(
            (inverse, 1 - place) in played for inverse in self._inverses.get(predicate, ())
        ):
            return True
        rules = self._rules.get(predicate, ()) if depth else ()
        return any(self._derives(rule, head, name, place, depth - 1) for rule, head in rules)

    def _derives(self, rule: Rule, head: Atom, name: str, place: int, depth: int) -> bool:
        """Whether the instance meets what the rule asks of it, whatever it asks of others."""
        if place >= len(head.terms):
            return False
        if not is_variable(term := head.terms[place]):
            return term == name
        allowed = next((variable.categories for variable in rule.variables if variable.name == term), ())
        atoms = (part for part in conjuncts(rule.body) if isinstance(part, Atom) and term in part.terms)
        return self.ontology.is_a(name, allowed) and all(
            self._plays(name, (atom.predicate, atom.terms.index(term)), depth) for atom in atoms
        )

    def one(self, name: str, gaps: list[_MissingRole]) -> Iterator[Finding]:
        options = [
            (gap, found) for gap in gaps if (found := self.guesser.guesses(name, gap.role, gap.holders))
        ]
        if not options:
            return
        gap, guesses = options[0]
        rest = [found[0] for _, found in options[1:]]
        also = [self._wanted(other) for other, _ in options[1:]]
        title = say("{:category}, where it is filed", gap.category)
        yield Finding(
            FindingKind.INCOMPLETE,
            (Ref(Kind.INSTANCE, name), *dict.fromkeys(Ref(Kind.PREDICATE, g.role[0]) for g, _ in options)),
            gap.confidence,
            say("{}; {:instance} has none.", self._rule_of(gap), name)
            + (say(" It also lacks {}.", first_of(also)) if also else ""),
            (comparison(self.ontology, name, self._generalisation(gap.category), title),),
            tuple(_adding([guess, *rest]) for guess in guesses),
        )

    def many(self, gap: _MissingRole) -> Iterator[Finding]:
        guesses = self.guesser.guess_all(gap.lacking, gap.role, gap.holders)
        if len(guesses) == len(gap.lacking):
            yield Finding(
                FindingKind.INCOMPLETE,
                (Ref(Kind.CATEGORY, gap.category), Ref(Kind.PREDICATE, gap.role[0])),
                gap.confidence,
                say("{}; {} have none.", self._rule_of(gap), names_of(Kind.INSTANCE, gap.lacking)),
                (Evidence("The likeliest facts", missing=few([say("{}", guess.fact) for guess in guesses])),),
                (_adding(guesses),),
            )

    def _rule_of(self, gap: _MissingRole) -> Message:
        size = len(self.ontology.members(gap.category))
        share = say("{:,} of the {:,} instances of {:category}", len(gap.holders), size, gap.category)
        return say("{} have a fact {}", share, self._wanted(gap))

    def _wanted(self, gap: _MissingRole) -> Message:
        (predicate, place), holder = gap.role, gap.holders[0]
        arity = max(
            len(fact.args) for fact in self.ontology.facts_about(holder) if fact.predicate == predicate
        )
        return say("“{}”", phrase(predicate, ["…"] * arity, place))

    @cached_property
    def _inverses(self) -> dict[str, set[str]]:
        return inverses(self.ontology)

    @cached_property
    def _rules(self) -> dict[str, list[tuple[Rule, Atom]]]:
        rules: dict[str, list[tuple[Rule, Atom]]] = {}
        for rule in self.ontology.rules:
            for head in conjuncts(rule.head):
                if isinstance(head, Atom):
                    rules.setdefault(head.predicate, []).append((rule, head))
        return rules


def _adding(guesses: list[_FactGuess]) -> Resolution:
    more = f" and {len(guesses) - 1:,} more" if guesses[1:] else ""
    changes = dict.fromkeys(change for guess in guesses for change in guess.changes)
    caveat = f" ({guesses[0].caveat})" if guesses[0].caveat else ""
    label = say("Add “{}”{}{}", guesses[0].fact, caveat, more)
    return Resolution(label, tuple(changes), min(guess.likelihood for guess in guesses))


_DONORS = 50
_ADJACENT = 8
_FACTS_READ = 50  # of any one instance, so that a hub costs no more
_OFFERED = 3


class _FactGuess(NamedTuple):
    """A fact that may be the missing one, with the changes that add it."""

    fact: Fact
    likelihood: float
    changes: tuple[Change, ...]
    caveat: str = ""


class _FactGuesser:
    """A source of likely facts for an instance, from the instances that have one of the kind."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._donation, self._free_of = cache(self._donation_of), cache(self._unused_members)

    def guesses(
        self, name: str, role: Role, holders: list[str], spent: Container[str] = ()
    ) -> list[_FactGuess]:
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
        return [_FactGuess(fact, votes[fact] / sum(votes.values()), (AddFact(fact),)) for fact in ranked]

    def guess_all(self, names: list[str], role: Role, holders: list[str]) -> list[_FactGuess]:
        """The best guess for each, where no two share what should be one's own."""
        found: list[_FactGuess] = []
        spent: set[str] = set()
        for name in names:
            for guess in self.guesses(name, role, holders, spent)[:1]:
                found.append(guess)
                spent.update(guess.fact.names)
        return found

    def _of_its_own(
        self, name: str, role: Role, given: list[Fact], spent: Container[str]
    ) -> list[_FactGuess]:
        """Where no two share a value, copying one would be wrong: offer a spare, a new or a blank one."""
        place = 1 - role[1]

        def guess(value: str | Literal, likelihood: float, *before: Change, caveat: str = "") -> _FactGuess:
            fact = _with(_with(given[0], role[1], name), place, value)
            return _FactGuess(fact, likelihood, (*before, AddFact(fact)), caveat)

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
        new = free_name(legal_name(f"{name}_{home or role[0]}"), self._taken)
        creation = guess(new, 0.0, AddInstance(new, (home,) if home else ()), caveat="a new instance")
        return [*(guess(other, 1 / (len(spare) + 1)) for other in spare[: _OFFERED - 1]), creation]

    def _donation_of(self, donor: str, role: Role) -> tuple[set[Fact], list[Fact]]:
        """A holder's context, and its well-formed facts of the role."""
        return self._context(donor), self._facts_of(donor, role)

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

    def _unused_members(self, role: Role, home: str) -> list[str]:
        """The members of a category that nothing has yet in this role."""
        used = {fact.args[1 - role[1]] for fact in self._facts[role[0]] if len(fact.args) == 2}
        return sample(set(self.ontology.members(home)) - used, _DONORS)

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
