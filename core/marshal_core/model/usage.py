"""Where a name is used: in procedures, in actions and in the ontology's other definitions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.axioms import Axiom, Claim
from marshal_core.model.messages import Message, counted, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Step, outline
from marshal_core.model.substitution import may_link, names_in


def uses(ontology: Ontology, ref: Ref) -> list[tuple[str, Place | None]]:
    """Each procedure and step that links it, in order. None is the parameters, the start or the goal."""
    found: list[tuple[str, Place | None]] = []
    for name in sorted(ontology.procedures_mentioning(ref.name)):
        procedure = ontology.procedures[name]
        if ref in names_in(structs.replace(procedure, steps=())):
            found.append((name, None))
        found += [(name, place) for place, step in outline(procedure.steps) if _links(step, ref)]
    return found


def _links(step: Step, ref: Ref) -> bool:
    return may_link(step, {ref.name}) and ref in names_in(structs.replace(step, children=()))


def definitions(ontology: Ontology, with_signatures: bool = True) -> Iterator[tuple[str, set[Ref]]]:
    """Each action, signature, rule and goal in words, with the names that it mentions."""
    for name, action in sorted(ontology.actions.items()):
        yield Message("the action ", Ref(Kind.ACTION, name)), names_in(action)
    if with_signatures:
        for name, signature in sorted(ontology.predicates.items()):
            yield Message("the predicate ", Ref(Kind.PREDICATE, name)), names_in(signature)
    yield "a rule", set[Ref]().union(*map(names_in, ontology.rules))
    yield "the goal", set[Ref]().union(*map(names_in, ontology.goals))


def definitions_using(ontology: Ontology, ref: Ref) -> list[str]:
    """The signatures, actions, rules and goal that mention something, in words."""
    return [user for user, names in definitions(ontology, ref.kind is Kind.CATEGORY) if ref in names]


def axioms_using(ontology: Ontology, ref: Ref) -> list[Axiom]:
    """The axioms that mention something, whatever they are about."""
    return [axiom for axiom in ontology.axioms_mentioning(ref) if axiom.operator is not Claim.LABELS]


def axioms_needing(ontology: Ontology, ref: Ref) -> list[Axiom]:
    """The axioms that describe other terms by means of something."""
    return [a for a in axioms_using(ontology, ref) if a.without(ref) == a and is_in_force(ontology, a)]


def is_in_force(ontology: Ontology, axiom: Axiom) -> bool:
    """False for a domain or a range that a new signature has replaced."""
    match axiom:
        case Axiom(Claim.DOMAIN | Claim.RANGE, (Ref(_, predicate), _, *read_as)):
            places = ontology.predicates[predicate].places if predicate in ontology.predicates else ()
            now = places[axiom.operator is Claim.RANGE] if len(places) == 2 else ()
            return {Ref(Kind.CATEGORY, name) for name in now} == set(read_as)
    return True


class UseSite(NamedTuple):
    """A use of a name: `user` names it at `place` or in `axiom`, or names each of `through`."""

    user: Ref
    place: Place | None = None
    through: tuple[Ref, ...] = ()
    axiom: Axiom | None = None


def uses_of(ontology: Ontology, ref: Ref) -> list[UseSite]:
    """The uses of a name: steps, then definitions, then procedures that use its members or its actions."""
    steps = [UseSite(Ref(Kind.PROCEDURE, name), place) for name, place in uses(ontology, ref)]
    actions = [Ref(Kind.ACTION, name) for name, a in sorted(ontology.actions.items()) if ref in names_in(a)]
    signatures = [
        Ref(Kind.PREDICATE, n) for n, p in sorted(ontology.predicates.items()) if ref in names_in(p)
    ]
    means = actions
    if ref.kind is Kind.CATEGORY:
        means = [Ref(Kind.INSTANCE, name) for name in sorted(ontology.extension(ref.name))]
    direct, through = {use.user.name for use in steps}, dict[str, list[Ref]]()
    for each in means:
        for name in ontology.procedures_mentioning(each.name):
            if name not in direct:
                through.setdefault(name, []).append(each)
    indirect = [UseSite(Ref(Kind.PROCEDURE, name), None, tuple(through[name])) for name in sorted(through)]
    axioms = [UseSite(_other_term(axiom, ref), axiom=axiom) for axiom in axioms_using(ontology, ref)]
    axioms.sort(key=lambda use: (use.user == ref, use.user))
    return [*steps, *map(UseSite, actions + signatures), *axioms, *indirect]


def _other_term(axiom: Axiom, ref: Ref) -> Ref:
    return next((owner for owner in axiom.owners if isinstance(owner, Ref) and owner != ref), ref)


def usage_summary(ontology: Ontology, ref: Ref, found: list[UseSite]) -> str:
    """A sentence that counts the uses that were `found`, and the facts, rules and goals with the name."""
    users = Counter(user.kind for user in dict.fromkeys(use.user for use in found if not use.axiom))
    counts = [counted(count, kind) for kind, count in users.items()]
    counts += [counted(count, noun) for noun, count in _unlisted(ontology, ref) if count]
    if any(ref in names_in(goal) for goal in ontology.goals):
        counts.append("the problem's goal")
    return f"It is used by {listed(counts)}." if counts else "Nothing uses it."


def _unlisted(ontology: Ontology, ref: Ref) -> Iterator[tuple[str, int]]:
    if ref.kind is Kind.INSTANCE:
        yield "fact", len(ontology.facts_about(ref.name))
    elif ref.kind is Kind.PREDICATE:
        yield "fact", sum(fact.predicate == ref.name for fact in ontology.facts)
    elif ref.kind is Kind.CATEGORY:
        yield "instance", len(ontology.extension(ref.name))
    yield "axiom", len(axioms_using(ontology, ref))
    yield "rule", sum(ref in names_in(rule) for rule in ontology.rules)
