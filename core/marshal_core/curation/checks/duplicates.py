"""The checks for instances, categories and predicates that have been entered twice."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from marshal_core.analogy.explain import few, phrase, statement, usual_roles
from marshal_core.analogy.sage import SAMPLE, Role
from marshal_core.curation.categories import are_unrelated
from marshal_core.curation.usage import atom_uses, disjoint, facts_by_predicate
from marshal_core.model.facts import LINK, TEXT, Fact, Literal
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, counted, joined, names_of, say, term
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge
from marshal_core.text.lookalikes import NameLikeness, Resemblance, lookalikes, numbered_alike
from marshal_core.text.name_vectors import definition_of

_SERIES = 3  # this many pairs that differ only in their numbers are one fault
_SIZE = re.compile(r"#0+(?!\d)|\d*\.?\d+")


class _DuplicatePair(NamedTuple):
    """Two names that may denote one thing."""

    gone: Ref
    kept: Ref
    confidence: float
    reason: str
    evidence: Evidence


def _gone_and_kept(kind: Kind, uses: Mapping[str, int], resemblance: Resemblance | None) -> tuple[Ref, Ref]:
    """The name to give up is the misspelt one, or else the less used, or else the longer."""
    misspelt = resemblance and resemblance.misspelt
    kept, gone = sorted(uses, key=lambda name: (name == misspelt, -uses[name], len(name), name))
    return Ref(kind, gone), Ref(kind, kept)


def _contrast(gone: Ref, kept: Ref, said: Mapping[str, set[str]], remarks: tuple[str, ...] = ()) -> Evidence:
    first, second = said[gone.name], said[kept.name]
    both, missing, extra = (few(sorted(side)) for side in (first & second, second - first, first - second))
    return Evidence(say("{} against {}", gone, kept), both, missing, extra, remarks)


def _merge_findings(kind: Kind, pairs: Iterable[_DuplicatePair]) -> Iterator[Finding]:
    """A name is offered for merging once, and a numbered series of pairs as a whole."""
    best: dict[Ref, _DuplicatePair] = {}
    for pair in sorted(pairs, key=lambda pair: (-pair.confidence, pair.gone, pair.kept)):
        best.setdefault(pair.gone, pair)
    series: dict[object, list[_DuplicatePair]] = {}
    for pair in best.values():
        patterns = (re.sub(r"\d", "0", ref.name) for ref in (pair.gone, pair.kept))
        chained = pair.gone if pair.kept in best else None
        series.setdefault((*patterns, pair.confidence >= 0.5, chained), []).append(pair)
    for alike in series.values():
        for group in [alike] if len(alike) >= _SERIES else [[pair] for pair in alike]:
            yield _finding(kind, group)


def _finding(kind: Kind, group: list[_DuplicatePair]) -> Finding:
    gone, kept, confidence, reason, evidence = group[0]
    message = say("{} may be the same {} as {}: {}.", gone, kind, kept, reason)
    shown, likewise = [evidence], ""
    if others := [say("{} and {}", pair.gone, pair.kept) for pair in group[1:]]:
        message += f" So may {len(others):,} more pairs that are named the same way."
        shown.append(Evidence("The other pairs", remarks=few(others)))
        likewise = f", and the {len(others):,} others likewise"
    resolutions = [
        Resolution(
            say("Merge {} into {}{}", gone, kept, likewise),
            tuple(Merge(kind, t.gone.name, t.kept.name) for t in group),
        )
    ]
    if len({pair.kept for pair in group}) == len(group):
        changes = tuple(Merge(kind, pair.kept.name, pair.gone.name) for pair in group)
        resolutions.append(Resolution(say("Merge {} into {}{}", kept, gone, likewise), changes))
    return Finding(FindingKind.DUPLICATE, (gone, kept), confidence, message, tuple(shown), tuple(resolutions))


_FEWEST_KEYS = 8  # claims of a role, before it can be seen to identify
_CROWD = 200  # claims that more instances than this have single out nobody


class _Claim(NamedTuple):
    """A fact with one instance taken out, which another instance could equally have."""

    role: Role
    others: tuple[str | Literal, ...]

    def of(self, name: str) -> Fact:
        predicate, place = self.role
        return Fact(predicate, (*self.others[:place], name, *self.others[place:]))

    def __str__(self) -> str:
        return self.said(statement)

    def said(self, wording: Callable[[str, list[str | Ref], int], Message]) -> Message:
        return wording(self.role[0], [*map(term, self.of("").args)], self.role[1])


def duplicate_instances(ontology: Ontology) -> Iterator[Finding]:
    """Findings for instances with like names, or with facts that elsewhere single one out."""
    return _merge_findings(Kind.INSTANCE, _duplicate_instances(ontology))


def _duplicate_instances(ontology: Ontology) -> Iterator[_DuplicatePair]:
    named, census = lookalikes(ontology, Kind.INSTANCE, ontology.instances), _ClaimIndex(ontology)
    claims_of = cache(partial(_claims, ontology))
    for one, other in named.keys() | census.sharing_a_key():
        resemblance = named.get((one, other))
        if not _compatible(ontology, one, other) or (not resemblance and numbered_alike(one, other)):
            continue
        if _differ_in_size(ontology, one, other):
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
                say("both have “{}”, which is usually unique", c.said(phrase))
                for c in claims[one] & claims[other]
                if census.is_key(c)
            )
            reason = resemblance.likeness.value if resemblance else min(keys)
            gone, kept = _gone_and_kept(
                Kind.INSTANCE, {name: len(own) for name, own in claims.items()}, resemblance
            )
            said = {name: {*map(str, own)} for name, own in claims.items()}
            remarks = () if claims[more] else ("No fact mentions either.",)
            yield _DuplicatePair(gone, kept, confidence, reason, _contrast(gone, kept, said, remarks))


def _differ_in_size(ontology: Ontology, *names: str) -> bool:
    """As the labels "1.5 ml" and "15 ml" do, or "#0" and "#00", although the names read alike."""
    labels = [note.label for name in names if (note := ontology.notes.get(Ref(Kind.INSTANCE, name)))]
    if len(labels) < 2 or not all(map(_SIZE.search, labels)) or not re.search(r"\.\d|#0", " ".join(labels)):
        return False
    one, other = ([n if n[0] == "#" else float(n) for n in _SIZE.findall(label)] for label in labels)
    return Counter(one) != Counter(other)


class _ClaimIndex:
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

    def is_key(self, claim: _Claim) -> bool:
        return claim.role in self.keys and len(self.holders[claim.role][claim.others]) == 2

    def sharing_a_key(self) -> set[tuple[str, str]]:
        shared = (names for role in self.keys for names in self.holders[role].values() if len(names) == 2)
        return {(min(names), max(names)) for names in shared}

    def by_name(self, fewer: set[_Claim], more: set[_Claim], likeness: NameLikeness) -> float:
        """How sure it is that two names that read alike, with these claims, are one instance."""
        shared, conflicts = fewer & more, self._conflicts(fewer, more)
        exclusive = self._exclusive(shared)
        if likeness in (NameLikeness.SYNONYM, NameLikeness.PUNCTUATION):
            if shared:
                return 0.35 if conflicts and not exclusive else 0.9
            return 0.35 if _roles(fewer) & _roles(more) else 0.7
        if conflicts or len(shared) < 0.8 * len(fewer):
            return 0.55 if exclusive and len(shared) >= max(0.5 * len(fewer), 3 * conflicts) else 0.0
        if exclusive:
            return 0.85
        if likeness is NameLikeness.NEAR:
            return 0.3 if shared else 0.1
        return 0.6 if shared else 0.3

    def by_facts(self, fewer: set[_Claim], more: set[_Claim]) -> float:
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

    def _conflicts(self, one: set[_Claim], other: set[_Claim]) -> int:
        return len(_roles(one - other) & _roles(other - one) & self.single)

    def _exclusive(self, shared: set[_Claim]) -> bool:
        """Whether no third instance has all of these claims."""
        rarest = min((self.holders[role][others] for role, others in shared), key=len, default=[])
        alike = (name for name in rarest if all(claim.of(name) in self.facts for claim in shared))
        return len(rarest) <= _CROWD and sum(1 for _ in alike) == 2


def _roles(claims: Iterable[_Claim]) -> set[Role]:
    return {claim.role for claim in claims}


def _claims(ontology: Ontology, name: str) -> set[_Claim]:
    places = ((fact, fact.args.index(name)) for fact in ontology.facts_about(name))
    return {_Claim((f.predicate, at), f.args[:at] + f.args[at + 1 :]) for f, at in places}


def _compatible(ontology: Ontology, one: str, other: str) -> bool:
    """Whether both are declared, and one is filed at or under where the other is, if anywhere."""
    homes = ontology.instances
    if one not in homes or other not in homes:
        return False
    return ontology.is_a(one, homes[other]) or ontology.is_a(other, homes[one])


_BY_NAME = {
    NameLikeness.SYNONYM: 0.85,
    NameLikeness.PUNCTUATION: 0.85,
    NameLikeness.PLURAL: 0.8,
    NameLikeness.TYPO: 0.7,
    NameLikeness.ORDER: 0.6,
    NameLikeness.NEAR: 0.55,
}
_WEAK = (NameLikeness.TYPO, NameLikeness.ORDER, NameLikeness.NEAR)
_FEWEST_SHARED = 5


def duplicate_categories(ontology: Ontology) -> Iterator[Finding]:
    """Findings for categories with like names or the same instances."""
    return _merge_findings(Kind.CATEGORY, _duplicate_categories(ontology))


def same_category(ontology: Ontology, one: str, other: str, confidence: float, reason: str) -> Finding:
    """The finding that two categories are one, for a reason that was found elsewhere.

    They must be `are_unrelated`, or else its merge may be refused.
    """
    uses = {name: len(ontology.extension(name)) + len(ontology.children(name)) for name in (one, other)}
    gone, kept = _gone_and_kept(Kind.CATEGORY, uses, None)
    remarks = (
        say(
            "{} is under {}. {}",
            ref,
            names_of(Kind.CATEGORY, ontology.categories[ref.name]) or "nothing",
            definition_of(ontology, ref) or "It has no definition.",
        )
        for ref in (gone, kept)
    )
    evidence = Evidence(say("{} against {}", gone, kept), remarks=tuple(remarks))
    return _finding(Kind.CATEGORY, [_DuplicatePair(gone, kept, confidence, reason, evidence)])


def duplicate_predicates(ontology: Ontology) -> Iterator[Finding]:
    """Findings for predicates with like names or the same facts."""
    return _merge_findings(Kind.PREDICATE, _duplicate_predicates(ontology))


def _duplicate_categories(ontology: Ontology) -> Iterator[_DuplicatePair]:
    named = lookalikes(ontology, Kind.CATEGORY, ontology.categories)
    for one, other in named.keys() | _overlapping(
        {name: ontology.members(name) for name in ontology.categories}
    ):
        # Whoever put one under the other told them apart.
        if not are_unrelated(ontology, one, other):
            continue
        members = {name: ontology.extension(name) for name in (one, other)}
        roles = {name: {*map(str, usual_roles(ontology, names, SAMPLE))} for name, names in members.items()}
        first, second = roles.values()
        if resemblance := named.get((one, other)):
            confidence, reason = _BY_NAME[resemblance.likeness], resemblance.likeness.value
            parents = [set(ontology.categories[name]) for name in (one, other)]
            # One outside the hierarchy may be anywhere.
            kin = not all(parents) or bool(parents[0] & parents[1])
            if not any(members.values()):
                confidence *= 0.4  # a schema's unused corners are not the curator's concern
            elif first and second and len(first & second) < min(len(first), len(second)) / 2:
                confidence *= 0.5
            elif resemblance.likeness in _WEAK and not (kin or first & second):
                confidence *= 0.6
            elif resemblance.likeness is NameLikeness.NEAR and not (kin and first == second):
                confidence *= 0.6  # county is not country
        else:
            # Planning models often say two things of the same objects, for their actions to test apart.
            confidence, reason = 0.35 if ontology.actions else 0.6, "they have the same instances"
        # The one that has a place in the hierarchy is the schema's own.
        weights = {
            n: len(members[n]) + len(ontology.instances) * bool(ontology.categories[n]) for n in members
        }
        gone, kept = _gone_and_kept(Kind.CATEGORY, weights, resemblance)
        remarks = tuple(
            say("{}: {}", ref, names_of(Kind.INSTANCE, members[ref.name]) or "no instances")
            for ref in (gone, kept)
        )
        yield _DuplicatePair(gone, kept, confidence, reason, _contrast(gone, kept, roles, remarks))


def _duplicate_predicates(ontology: Ontology) -> Iterator[_DuplicatePair]:
    declared, facts = ontology.predicates, facts_by_predicate(ontology)
    named = lookalikes(ontology, Kind.PREDICATE, declared)
    stated = {name: {fact.args for fact in facts.get(name, ())} for name in declared}
    pairs = named.keys() | _overlapping({name: args for name, args in stated.items() if _varied(args)})
    if not pairs:
        return
    users: dict[str, set[str]] = {name: set() for name in declared}
    for use in atom_uses(ontology):
        users.setdefault(use.atom.predicate, set()).add(use.user)
    for one, other in pairs:
        first, second = stated[one], stated[other]
        if not _interchangeable(ontology, one, other) or not (first or second):
            continue
        if resemblance := named.get((one, other)):
            confidence, reason = _BY_NAME[resemblance.likeness], resemblance.likeness.value
            if users[one] & users[other] - {"a rule"}:
                confidence *= 0.3  # one action uses both, so its author knows them apart
        elif (users[one] and users[other]) or numbered_alike(one, other):
            continue
        else:
            reason = f"{counted(len(first & second), 'fact')} of one are stated with the other too"
            confidence = 0.6 if first == second and not declared[one].numeric else 0.35
        weights = {name: len(stated[name]) + len(ontology.facts) * len(users[name]) for name in (one, other)}
        gone, kept = _gone_and_kept(Kind.PREDICATE, weights, resemblance)
        said: dict[str, set[str]] = {
            name: {joined(", ", [*map(term, args)]) for args in stated[name]} for name in (one, other)
        }
        yield _DuplicatePair(gone, kept, confidence, reason, _contrast(gone, kept, said))


def _varied(stated: Collection[tuple[object, ...]]) -> bool:
    """Whether at least two places vary. If not, predicates agree merely by describing one kind of thing."""
    return sum(len({args[place] for args in stated if args[place:]}) > 2 for place in range(3)) > 1


def _interchangeable(ontology: Ontology, one: str, other: str) -> bool:
    first, second = ontology.predicates[one], ontology.predicates[other]
    if len(first.places) != len(second.places) or (first.result is None) != (second.result is None):
        return False
    return not any(disjoint(ontology, a, b) for a, b in zip(first.places, second.places, strict=True))


def _overlapping(sets: Mapping[str, Collection[Hashable]]) -> set[tuple[str, str]]:
    """The pairs of names whose sets are large enough to tell, and nine tenths the same."""
    holders: dict[Hashable, list[str]] = {}
    for name in sorted(sets):
        if len(sets[name]) >= _FEWEST_SHARED:
            for element in sets[name]:
                holders.setdefault(element, []).append(name)
    shared = Counter(
        pair for names in holders.values() if 1 < len(names) < 10 for pair in combinations(names, 2)
    )
    return {(a, b) for (a, b), both in shared.items() if both >= 0.9 * (len(sets[a]) + len(sets[b]) - both)}
