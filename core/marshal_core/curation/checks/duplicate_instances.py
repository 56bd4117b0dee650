"""Instances that have been entered twice: by their names, or by facts that elsewhere single one out."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from marshal_core.analogy.explain import phrase
from marshal_core.analogy.sage import Role
from marshal_core.curation.checks.spelling import Likeness, lookalikes, numbered_alike
from marshal_core.curation.checks.twins import Twins, contrast, goner_first, merges
from marshal_core.model.facts import LINK, TEXT, Fact, Literal
from marshal_core.model.findings import Finding
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

_FEWEST_KEYS = 8  # claims of a role, before it can be seen to identify
_CROWD = 200  # claims that more instances than this have single out nobody


class Claim(NamedTuple):
    """A fact with one instance taken out, which another instance could equally have."""

    role: Role
    others: tuple[str | Literal, ...]

    def of(self, name: str) -> Fact:
        predicate, place = self.role
        return Fact(predicate, (*self.others[:place], name, *self.others[place:]))

    def __str__(self) -> str:
        return phrase(self.role[0], [*map(str, self.of("").args)], self.role[1])


def duplicate_instances(ontology: Ontology) -> Iterator[Finding]:
    return merges(Kind.INSTANCE, _twins(ontology))


def _twins(ontology: Ontology) -> Iterator[Twins]:
    named, census = lookalikes(ontology, Kind.INSTANCE, ontology.instances), _Census(ontology)
    claims_of = cache(partial(_claims, ontology))
    for one, other in named.keys() | census.sharing_a_key():
        resemblance = named.get((one, other))
        if not _compatible(ontology, one, other) or (not resemblance and numbered_alike(one, other)):
            continue
        claims = {one: claims_of(one), other: claims_of(other)}
        fewer, more = sorted(claims, key=lambda name: len(claims[name]))
        # A fact that relates them says that they are two.
        if any(more in claim.others for claim in claims[fewer]):
            continue
        if resemblance:
            confidence = census.by_name(claims[fewer], claims[more], resemblance.likeness)
        else:
            confidence = census.by_facts(claims[fewer], claims[more])
        if confidence >= 0.1:
            keys = (
                f"both have “{c}”, which is usually unique"
                for c in claims[one] & claims[other]
                if census.is_key(c)
            )
            reason = resemblance.likeness.value if resemblance else min(keys)
            gone, kept = goner_first({name: len(own) for name, own in claims.items()}, resemblance)
            said = {name: {*map(str, own)} for name, own in claims.items()}
            remarks = () if claims[more] else ("No fact mentions either.",)
            yield Twins(gone, kept, confidence, reason, contrast(gone, kept, said, remarks))


class _Census:
    """Who has each claim, and which roles identify an instance or hold one value for it."""

    def __init__(self, ontology: Ontology) -> None:
        self.facts = ontology.facts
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

    def is_key(self, claim: Claim) -> bool:
        return claim.role in self.keys and len(self.holders[claim.role][claim.others]) == 2

    def sharing_a_key(self) -> set[tuple[str, str]]:
        shared = (names for role in self.keys for names in self.holders[role].values() if len(names) == 2)
        return {(min(names), max(names)) for names in shared}

    def by_name(self, fewer: set[Claim], more: set[Claim], likeness: Likeness) -> float:
        """How sure it is that two names that read alike, with these claims, are one instance."""
        shared, conflicts = fewer & more, self._conflicts(fewer, more)
        exclusive = self._exclusive(shared)
        if likeness in (Likeness.SYNONYM, Likeness.PUNCTUATION):
            if shared:
                return 0.35 if conflicts and not exclusive else 0.9
            return 0.35 if _roles(fewer) & _roles(more) else 0.7
        if conflicts or len(shared) < 0.8 * len(fewer):
            return 0.55 if exclusive and len(shared) >= max(0.5 * len(fewer), 3 * conflicts) else 0.0
        if exclusive:
            return 0.85
        if likeness is Likeness.NEAR:
            return 0.3 if shared else 0.1
        return 0.6 if shared else 0.3

    def by_facts(self, fewer: set[Claim], more: set[Claim]) -> float:
        """The same for two names that have nothing in common, and so need claims that identify."""
        shared = fewer & more
        alike = len(shared) / (len(fewer) + len(more) - len(shared))
        if len(shared) < 0.8 * len(fewer) or alike < 0.1 or self._conflicts(fewer, more):
            return 0.0
        keys = [claim for claim in shared if self.is_key(claim)]
        # Two things can have the same weight or description, but seldom the same serial number.
        literals = (other for claim in keys for other in claim.others if isinstance(other, Literal))
        if any(value.type in (TEXT, LINK) and " " not in value.text for value in literals):
            return 0.75 * math.sqrt(alike)
        # A fact and its inverse, or two facts with one neighbour, are one coincidence.
        coincidences = min(len({claim.others for claim in keys}), len(_roles(keys)))
        return (0.7 if coincidences > 1 else 0.3) * alike

    def _conflicts(self, one: set[Claim], other: set[Claim]) -> int:
        return len(_roles(one - other) & _roles(other - one) & self.single)

    def _exclusive(self, shared: set[Claim]) -> bool:
        """Whether no third instance has all of these claims."""
        rarest = min((self.holders[role][others] for role, others in shared), key=len, default=[])
        alike = (name for name in rarest if all(claim.of(name) in self.facts for claim in shared))
        return len(rarest) <= _CROWD and sum(1 for _ in alike) == 2


def _roles(claims: Iterable[Claim]) -> set[Role]:
    return {claim.role for claim in claims}


def _claims(ontology: Ontology, name: str) -> set[Claim]:
    places = ((fact, fact.args.index(name)) for fact in ontology.facts_about(name))
    return {Claim((f.predicate, at), f.args[:at] + f.args[at + 1 :]) for f, at in places}


def _compatible(ontology: Ontology, one: str, other: str) -> bool:
    """Whether both are declared, and one is filed at or under where the other is, if anywhere."""
    homes = ontology.instances
    if one not in homes or other not in homes:
        return False
    return ontology.is_a(one, homes[other]) or ontology.is_a(other, homes[one])
