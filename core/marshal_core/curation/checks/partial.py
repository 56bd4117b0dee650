"""Partial descriptions: an instance lacks a fact that its category's generalisation makes nearly certain."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from marshal_core.analogy.explain import comparison, few, phrase
from marshal_core.analogy.sage import Generalisation, Role, generalise, sample
from marshal_core.curation.checks.guessing import Guess, Guesser
from marshal_core.curation.checks.wording import names_of
from marshal_core.curation.usage import fluents, inverses
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.formulas import Atom, Rule, conjuncts, is_variable
from marshal_core.model.grammar import first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

_FEWEST = 4  # members with the fact
_LEAST_SHARE = 0.7

_RULE_DEPTH = 3


class Gap(NamedTuple):
    """A role that the `lacking` members of a category do not play, and its `holders` do."""

    category: str
    role: Role
    holders: list[str]
    lacking: list[str]
    confidence: float


def partial_descriptions(ontology: Ontology) -> Iterator[Finding]:
    survey = _Survey(ontology)
    alone: dict[str, dict[Role, Gap]] = {}
    together: dict[tuple[str, str], Gap] = {}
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


class _Survey:
    """The share of members that play a role is the probability of SAGE's likeliest fact of that role.

    So roles are counted over all members, and only a category with a gap is generalised, for the evidence.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.fluents = fluents(ontology)
        self.guesser = Guesser(ontology)
        self.roles: dict[str, dict[Role, int]] = {name: {} for name in ontology.instances}
        for predicate, args in ontology.facts:
            for place, arg in enumerate(args):
                if isinstance(arg, str) and (played := self.roles.get(arg)) is not None:
                    played[predicate, place] = played.get((predicate, place), 0) + 1
        self._counts = {
            category: Counter(role for name in ontology.members(category) for role in self.roles[name])
            for category in ontology.categories
        }
        self._generalisations: dict[str, Generalisation] = {}

    def gaps(self, category: str) -> Iterator[Gap]:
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
                if (
                    names
                    and (confidence := weight * self._confidence(category, role, holders, len(names))) >= 0.1
                ):
                    yield Gap(category, role, holders, names, confidence)

    def _confidence(self, category: str, role: Role, holders: list[str], lacking: int) -> float:
        # Where members have any number of such facts, none is just another number, and each counts for less.
        times = Counter(self.roles[name][role] for name in holders)
        witnesses = len(holders) / (1 if max(times.values()) >= 0.8 * len(holders) else 5)
        witnesses += min(witnesses, self._cousins(category, role))
        # One exception among many is a slip. Several are a sign that the fact is optional.
        confidence = 0.95 * witnesses / (witnesses + 5) / math.sqrt(lacking)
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

    def one(self, name: str, gaps: list[Gap]) -> Iterator[Finding]:
        options = [
            (gap, found) for gap in gaps if (found := self.guesser.guesses(name, gap.role, gap.holders))
        ]
        if not options:
            return
        gap, guesses = options[0]
        rest = [found[0] for _, found in options[1:]]
        also = [self._wanted(other) for other, _ in options[1:]]
        if gap.category not in self._generalisations:
            self._generalisations[gap.category] = generalise(
                self.ontology, self.ontology.members(gap.category)
            )
        title = f"{gap.category}, where it is filed"
        yield Finding(
            FindingKind.INCOMPLETE,
            (Ref(Kind.INSTANCE, name), *dict.fromkeys(Ref(Kind.PREDICATE, g.role[0]) for g, _ in options)),
            gap.confidence,
            f"{self._rule_of(gap)}; {name} has none."
            + (f" It also lacks {first_few(also)}." if also else ""),
            (comparison(self.ontology, name, self._generalisations[gap.category], title),),
            tuple(_adding([guess, *rest]) for guess in guesses),
        )

    def many(self, gap: Gap) -> Iterator[Finding]:
        guesses = self.guesser.guess_all(gap.lacking, gap.role, gap.holders)
        if len(guesses) == len(gap.lacking):
            yield Finding(
                FindingKind.INCOMPLETE,
                (Ref(Kind.CATEGORY, gap.category), Ref(Kind.PREDICATE, gap.role[0])),
                gap.confidence,
                f"{self._rule_of(gap)}; {names_of(gap.lacking)} have none.",
                (Evidence("The likeliest facts", missing=few([str(guess.fact) for guess in guesses])),),
                (_adding(guesses),),
            )

    def _rule_of(self, gap: Gap) -> str:
        size = len(self.ontology.members(gap.category))
        share = f"{len(gap.holders):,} of the {size:,} instances of {gap.category}"
        return f"{share} have a fact {self._wanted(gap)}"

    def _wanted(self, gap: Gap) -> str:
        (predicate, place), holder = gap.role, gap.holders[0]
        arity = max(
            len(fact.args) for fact in self.ontology.facts_about(holder) if fact.predicate == predicate
        )
        return f"“{phrase(predicate, ['…'] * arity, place)}”"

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


def _adding(guesses: list[Guess]) -> Resolution:
    more = f" and {len(guesses) - 1:,} more" if guesses[1:] else ""
    changes = dict.fromkeys(change for guess in guesses for change in guess.changes)
    caveat = f" ({guesses[0].caveat})" if guesses[0].caveat else ""
    label = f"Add “{guesses[0].fact}”{caveat}{more}"
    return Resolution(label, tuple(changes), min(guess.likelihood for guess in guesses))
