"""Categories and predicates that have been entered twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from itertools import combinations

from marshal_core.analogy.explain import usual_roles
from marshal_core.analogy.sage import SAMPLE
from marshal_core.curation.checks.spelling import Likeness, lookalikes, numbered_alike
from marshal_core.curation.checks.twins import Twins, contrast, goner_first, merges
from marshal_core.curation.checks.wording import names_of
from marshal_core.curation.usage import disjoint, facts_by_predicate, uses
from marshal_core.model.findings import Finding
from marshal_core.model.grammar import counted
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology

_BY_NAME = {
    Likeness.SYNONYM: 0.85,
    Likeness.PUNCTUATION: 0.85,
    Likeness.PLURAL: 0.8,
    Likeness.TYPO: 0.7,
    Likeness.ORDER: 0.6,
    Likeness.NEAR: 0.55,
}
_WEAK = (Likeness.TYPO, Likeness.ORDER, Likeness.NEAR)
_FEWEST_SHARED = 5


def duplicate_categories(ontology: Ontology) -> Iterator[Finding]:
    return merges(Kind.CATEGORY, _twin_categories(ontology))


def duplicate_predicates(ontology: Ontology) -> Iterator[Finding]:
    return merges(Kind.PREDICATE, _twin_predicates(ontology))


def _twin_categories(ontology: Ontology) -> Iterator[Twins]:
    named = lookalikes(ontology, Kind.CATEGORY, ontology.categories)
    for one, other in named.keys() | _overlapping(
        {name: ontology.members(name) for name in ontology.categories}
    ):
        # Whoever put one under the other told them apart.
        if one in ontology.supers(other) or other in ontology.supers(one):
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
            elif resemblance.likeness is Likeness.NEAR and not (kin and first == second):
                confidence *= 0.6  # county is not country
        else:
            # Planning models often say two things of the same objects, for their actions to test apart.
            confidence, reason = 0.35 if ontology.actions else 0.6, "they have the same instances"
        # The one that has a place in the hierarchy is the schema's own.
        weights = {
            n: len(members[n]) + len(ontology.instances) * bool(ontology.categories[n]) for n in members
        }
        gone, kept = goner_first(weights, resemblance)
        remarks = tuple(f"{name}: {names_of(members[name]) or 'no instances'}" for name in (gone, kept))
        yield Twins(gone, kept, confidence, reason, contrast(gone, kept, roles, remarks))


def _twin_predicates(ontology: Ontology) -> Iterator[Twins]:
    declared, facts = ontology.predicates, facts_by_predicate(ontology)
    named = lookalikes(ontology, Kind.PREDICATE, declared)
    stated = {name: {fact.args for fact in facts.get(name, ())} for name in declared}
    pairs = named.keys() | _overlapping({name: args for name, args in stated.items() if _varied(args)})
    users: dict[str, set[str]] = {name: set() for name in declared}
    for use in uses(ontology) if pairs else ():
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
        gone, kept = goner_first(weights, resemblance)
        said = {name: {", ".join(map(str, args)) for args in stated[name]} for name in (one, other)}
        yield Twins(gone, kept, confidence, reason, contrast(gone, kept, said))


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
        for element in sets[name] if len(sets[name]) >= _FEWEST_SHARED else ():
            holders.setdefault(element, []).append(name)
    shared = Counter(
        pair for names in holders.values() if 1 < len(names) < 10 for pair in combinations(names, 2)
    )
    return {(a, b) for (a, b), both in shared.items() if both >= 0.9 * (len(sets[a]) + len(sets[b]) - both)}
