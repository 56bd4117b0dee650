"""Categories and predicates that have been entered twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from itertools import combinations

from marshal_core.analogy.explain import few, phrase
from marshal_core.analogy.sage import SAMPLE, role, sample
from marshal_core.curation.checks.spelling import Likeness, keeper_first, lookalikes, numbered_alike
from marshal_core.curation.checks.usage import disjoint, facts_by_predicate, uses
from marshal_core.curation.checks.wording import counted, names_of, quoted
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge

_BY_NAME = {
    Likeness.SYNONYM: 0.85,
    Likeness.PUNCTUATION: 0.85,
    Likeness.PLURAL: 0.8,
    Likeness.TYPO: 0.65,
    Likeness.ORDER: 0.6,
}
_FEWEST_SHARED = 5


def duplicate(
    ontology: Ontology,
    kind: Kind,
    weights: dict[str, int],
    confidence: float,
    reason: str,
    evidence: Evidence,
) -> Finding:
    """Two names for one thing, each with how much it is used. The less used is the subject."""
    kept, gone = keeper_first(ontology, kind, weights)
    merges = (
        Resolution(f"Merge {name} into {into}", (Merge(kind, name, into),))
        for name, into in ((gone.name, kept.name), (kept.name, gone.name))
    )
    message = f"{gone.name} may be the same {kind} as {kept.name}: {reason}."
    return Finding(FindingKind.DUPLICATE, (gone, kept), confidence, message, (evidence,), tuple(merges))


def contrast(one: str, other: str, first: set[str], second: set[str], remarks: tuple[str, ...]) -> Evidence:
    both, missing, extra = (few(sorted(side)) for side in (first & second, second - first, first - second))
    return Evidence(f"{one} against {other}", both, missing, extra, remarks)


def duplicate_categories(ontology: Ontology) -> Iterator[Finding]:
    named = {(a, b): likeness for a, b, likeness in lookalikes(ontology, Kind.CATEGORY, ontology.categories)}
    coextensive = _overlapping({name: ontology.members(name) for name in ontology.categories})
    for one, other in sorted(named.keys() | coextensive):
        # Whoever put one under the other told them apart.
        if one in ontology.supers(other) or other in ontology.supers(one):
            continue
        members = {name: ontology.extension(name) for name in (one, other)}
        first, second = (_usual_roles(ontology, names) for names in members.values())
        if likeness := named.get((one, other)):
            confidence, reason = _BY_NAME[likeness], likeness.value
            kin = set(ontology.categories[one]) & set(ontology.categories[other])
            if not any(members.values()):
                confidence *= 0.4  # a schema's unused corners are not the curator's concern
            elif first and second and len(first & second) < len(first | second) / 2:
                confidence *= 0.5
            elif likeness in (Likeness.TYPO, Likeness.ORDER) and not (kin or first & second):
                confidence *= 0.6
        else:
            # Planning models often say two things of the same objects, so actions that tell them apart count.
            confidence, reason = 0.35 if ontology.actions else 0.6, "they have the same instances"
        remarks = tuple(f"{name}: {names_of(names) or 'no instances'}" for name, names in members.items())
        evidence = contrast(one, other, first, second, remarks)
        sizes = {name: len(names) for name, names in members.items()}
        yield duplicate(ontology, Kind.CATEGORY, sizes, confidence, reason, evidence)


def _usual_roles(ontology: Ontology, names: Collection[str]) -> set[str]:
    some = sample(names, SAMPLE)
    played = ({(*role(fact, name), len(fact.args)) for fact in ontology.facts_about(name)} for name in some)
    counts = Counter(found for roles in played for found in roles)
    return {
        phrase(p, ["something"] * arity, at) for (p, at, arity), n in counts.items() if 2 * n >= len(some)
    }


def duplicate_predicates(ontology: Ontology) -> Iterator[Finding]:
    declared, facts = ontology.predicates, facts_by_predicate(ontology)
    named = {(a, b): likeness for a, b, likeness in lookalikes(ontology, Kind.PREDICATE, declared)}
    stated = {name: {fact.args for fact in facts[name]} for name in facts if name in declared}
    pairs = sorted(
        named.keys() | _overlapping({n: args for n, args in stated.items() if declared[n].places[1:]})
    )
    users: dict[str, set[str]] = {}
    for use in uses(ontology) if pairs else ():
        users.setdefault(use.atom.predicate, set()).add(use.user)
    for one, other in pairs:
        first, second = stated.get(one, set()), stated.get(other, set())
        if not _interchangeable(ontology, one, other) or not (first or second):
            continue
        defined = [name for name in (one, other) if name in users]
        if likeness := named.get((one, other)):
            confidence, reason = _BY_NAME[likeness], likeness.value
            if users.get(one, set()) & users.get(other, set()) - {"a rule"}:
                confidence *= 0.3  # one action uses both, so its author knows them apart
        elif len(defined) == 2 or numbered_alike(one, other):
            continue
        else:
            reason = f"{counted(len(first & second), 'fact')} of one are stated with the other too"
            confidence = 0.6 if first == second and not declared[one].numeric else 0.35
        sides = ((one, first & second), (other, second - first), (one, first - second))
        evidence = Evidence(
            f"{one} against {other}", *(quoted(Fact(p, a) for a in args) for p, args in sides)
        )
        weights = {
            name: len(stated.get(name, ())) + len(ontology.facts) * (name in users) for name in (one, other)
        }
        yield duplicate(ontology, Kind.PREDICATE, weights, confidence, reason, evidence)


def _interchangeable(ontology: Ontology, one: str, other: str) -> bool:
    first, second = ontology.predicates[one], ontology.predicates[other]
    if len(first.places) != len(second.places) or (first.result is None) != (second.result is None):
        return False
    return not any(disjoint(ontology, a, b) for a, b in zip(first.places, second.places, strict=True))


def _overlapping(sets: Mapping[str, Collection[Hashable]]) -> set[tuple[str, str]]:
    """The pairs of names whose sets are large enough to tell, and nine tenths the same."""
    holders: dict[Hashable, list[str]] = {}
    for name in sorted(sets):
        for element in sets[name] if len(sets[name]) >= _FEWEST_SHARED else ():
            holders.setdefault(element, []).append(name)
    shared = Counter(
        pair for names in holders.values() if 1 < len(names) < 10 for pair in combinations(names, 2)
    )
    return {(a, b) for (a, b), both in shared.items() if both >= 0.9 * (len(sets[a]) + len(sets[b]) - both)}
