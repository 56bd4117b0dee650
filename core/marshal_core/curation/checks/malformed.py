"""Facts that cannot be right whatever their categories: the wrong number of arguments, or two values."""

from __future__ import annotations

from collections.abc import Iterator

from marshal_core.curation.checks.usage import facts_by_predicate, uses
from marshal_core.curation.checks.wording import counted, names_of, quoted, removal
from marshal_core.model.changes import AddFact, RemoveFact, SetPredicate
from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology


def wrong_arities(ontology: Ontology) -> Iterator[Finding]:
    for name, facts in facts_by_predicate(ontology).items():
        if (signature := ontology.predicates.get(name)) is None:
            continue
        arity = len(signature.places)
        if wrong := sorted((fact for fact in facts if len(fact.args) != arity), key=Fact.sort_key):
            which = f"“{wrong[0]}” has {len(wrong[0].args)}"
            more = f", and {counted(len(wrong) - 1, 'other fact')} of it cannot be right" if wrong[1:] else ""
            yield Finding(
                FindingKind.INCONSISTENT,
                (Ref(Kind.PREDICATE, name),),
                0.98,
                f"{name} takes {counted(arity, 'argument')}, but {which}{more}.",
                (Evidence(f"{name}, as declared", quoted(set(facts) - set(wrong)), extra=quoted(wrong)),),
                (*_arity_repairs(ontology, name, wrong, all_wrong=len(wrong) == len(facts)), removal(wrong)),
            )


def _arity_repairs(ontology: Ontology, name: str, wrong: list[Fact], all_wrong: bool) -> Iterator[Resolution]:
    signature, sizes = ontology.predicates[name], {len(fact.args) for fact in wrong}
    redeclarable = all_wrong and len(sizes) == 1 and signature.result is None
    if redeclarable and all(use.atom.predicate != name for use in uses(ontology)):
        size = min(sizes)
        added = (Parameter(f"?argument{place + 1}") for place in range(len(signature.parameters), size))
        change = SetPredicate(name, Predicate((*signature.parameters[:size], *added)))
        yield Resolution(f"Declare {name} with {counted(size, 'argument')}", (change,))
    cut = [Fact(name, fact.args[: len(signature.places)]) for fact in wrong]
    if min(sizes) > len(signature.places) and all(n in ontology.instances for f in cut for n in f.names):
        label = f"Shorten it to “{cut[0]}”" if len(cut) == 1 else "Drop the surplus arguments"
        yield Resolution(label, (*map(RemoveFact, wrong), *map(AddFact, cut)))


def conflicting_values(ontology: Ontology) -> Iterator[Finding]:
    """A function that is given two values for the same arguments."""
    for name, facts in facts_by_predicate(ontology).items():
        signature = ontology.predicates.get(name)
        if signature is None or signature.result is None:
            continue
        values: dict[tuple[str | Literal, ...], list[Fact]] = {}
        for fact in facts:
            if len(fact.args) == len(signature.places):
                values.setdefault(fact.args[:-1], []).append(fact)
        clashes = [rivals for rivals in values.values() if rivals[1:] and len(set(map(_value, rivals))) > 1]
        for rivals in sorted([sorted(c, key=Fact.sort_key) for c in clashes], key=lambda c: c[0].sort_key()):
            owner = Fact(name, rivals[0].args[:-1])
            of = f" for {', '.join(map(str, owner.args))}" if owner.args else ""
            yield Finding(
                FindingKind.INCONSISTENT,
                (*(Ref(Kind.INSTANCE, arg) for arg in owner.names), Ref(Kind.PREDICATE, name)),
                0.95,
                f"{name} can have one value{of}, but has {names_of(str(f.args[-1]) for f in rivals)}.",
                (Evidence("The values given", extra=quoted(rivals)),),
                tuple(
                    Resolution(f"Keep {kept.args[-1]}", tuple(RemoveFact(f) for f in rivals if f != kept))
                    for kept in rivals[:5]
                ),
            )


def _value(fact: Fact) -> object:
    """2 and 2.0 are one value."""
    value = fact.args[-1]
    if isinstance(value, Literal) and value.type == NUMBER and "." in value.text:
        return Literal(value.text.rstrip("0").rstrip("."), NUMBER)
    return value
