"""Instances that have been entered twice: by their names, or by facts that elsewhere single one out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from marshal_core.analogy.explain import phrase
from marshal_core.analogy.sage import Role
from marshal_core.curation.checks.duplicate_terms import contrast, duplicate
from marshal_core.curation.checks.spelling import Likeness, lookalikes, numbered_alike
from marshal_core.curation.checks.usage import inverses
from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.findings import Finding
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

_FEWEST_KEYS = 8  # claims of a role, before it can be seen to identify


class Claim(NamedTuple):
    """A fact with one instance taken out, which another instance could equally have."""

    role: Role
    others: tuple[str | Literal, ...]

    def __str__(self) -> str:
        (predicate, place), args = self.role, [*map(str, self.others)]
        return phrase(predicate, [*args[:place], "it", *args[place:]], place)


def duplicate_instances(ontology: Ontology) -> Iterator[Finding]:
    named = {(a, b): likeness for a, b, likeness in lookalikes(ontology, Kind.INSTANCE, ontology.instances)}
    census = _Census(ontology)
    for one, other in sorted(named.keys() | census.sharing_a_key()):
        if not _compatible(ontology, one, other):
            continue
        likeness = named.get((one, other))
        if likeness is None and numbered_alike(one, other):
            continue
        first, second = _claims(ontology, one), _claims(ontology, other)
        # A fact that relates them says that they are two.
        if any(other in claim.others for claim in first):
            continue
        if (confidence := census.confidence(first, second, likeness)) >= 0.1:
            keys = [claim for claim in first & second if census.is_key(claim)]
            reason = (
                likeness.value if likeness else f"both have “{min(map(str, keys))}”, which is usually unique"
            )
            remarks = () if first or second else ("No fact mentions either.",)
            evidence = contrast(one, other, {*map(str, first)}, {*map(str, second)}, remarks)
            yield duplicate(
                ontology, Kind.INSTANCE, {one: len(first), other: len(second)}, confidence, reason, evidence
            )


class _Census:
    """Who has each claim, and which roles identify an instance or hold one value for it."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.holders: dict[Role, dict[tuple[str | Literal, ...], list[str]]] = {}
        for predicate, args in ontology.facts:
            for place, arg in enumerate(args):
                if isinstance(arg, str):
                    claims = self.holders.setdefault((predicate, place), {})
                    claims.setdefault(args[:place] + args[place + 1 :], []).append(arg)
        self.keys: set[Role] = set()
        self.single: set[Role] = set()
        for role, claims in self.holders.items():
            sizes = Counter(map(len, claims.values()))
            if sizes[1] >= max(_FEWEST_KEYS, 0.85 * len(claims)):
                self.keys.add(role)
            players = [name for names in claims.values() for name in names]
            if len(players) <= 1.1 * len(set(players)):
                self.single.add(role)
        self._inverses: dict[str, set[str]] | None = None

    def is_key(self, claim: Claim) -> bool:
        return claim.role in self.keys and len(self.holders[claim.role][claim.others]) == 2

    def sharing_a_key(self) -> set[tuple[str, str]]:
        shared = (names for role in self.keys for names in self.holders[role].values() if len(names) == 2)
        return {(min(names), max(names)) for names in shared}

    def confidence(self, first: set[Claim], second: set[Claim], likeness: Likeness | None) -> float:
        shared, fewer = first & second, min(len(first), len(second))
        roles = [{claim.role for claim in own - shared} for own in (first, second)]
        conflicts = len(roles[0] & roles[1] & self.single)
        contained = len(shared) >= 0.8 * fewer
        keys = [claim for claim in shared if self.is_key(claim)]
        if likeness in (Likeness.SYNONYM, Likeness.PUNCTUATION):
            return 0.3 if conflicts and not keys else 0.9 if shared else 0.7
        if likeness:
            if conflicts or not contained:
                return 0.55 if keys and len(shared) > 2 * conflicts else 0.0
            return 0.85 if keys else 0.6 if len(shared) > 1 and first == second else 0.3 if shared else 0.15
        if conflicts or not contained:
            return 0.0
        # Two things can weigh the same, but seldom have the same serial number.
        texts = sum(isinstance(o, Literal) and o.type != NUMBER for claim in keys for o in claim.others)
        alike = len(shared) / len(first | second)
        return 0.7 * alike**0.5 if texts or self._independent(keys) > 1 else 0.3 * alike

    def _independent(self, keys: list[Claim]) -> int:
        """How many roles the keys have, counting a role and its inverse once."""
        if len(keys) < 2:
            return len(keys)
        if self._inverses is None:
            self._inverses = inverses(self.ontology)
        return len({min([claim.role[0], *self._inverses.get(claim.role[0], ())]) for claim in keys})


def _claims(ontology: Ontology, name: str) -> set[Claim]:
    places = ((fact, fact.args.index(name)) for fact in ontology.facts_about(name))
    return {Claim((f.predicate, at), f.args[:at] + f.args[at + 1 :]) for f, at in places}


def _compatible(ontology: Ontology, one: str, other: str) -> bool:
    """Whether both are declared, and one is filed at or under where the other is, if anywhere."""
    homes = ontology.instances
    if one not in homes or other not in homes:
        return False
    return ontology.is_a(one, homes[other]) or ontology.is_a(other, homes[one])
