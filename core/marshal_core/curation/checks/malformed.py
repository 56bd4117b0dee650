"""Facts that cannot be right whatever their categories: by their arity, their kind of value, or a rival."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Context

from msgspec import structs

from marshal_core.curation.checks.phrases import argument, either, quoted, removal
from marshal_core.curation.usage import atom_uses, facts_by_predicate, grouped
from marshal_core.model.changes import AddFact, RemoveFact, SetPredicate
from marshal_core.model.facts import BOOLEAN, NUMBER, TEXT, Fact, Literal, Parameter, Predicate, with_places
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, counted, first_of, joined, say, term
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text.lookalikes import meant

_SEPARATE = 3  # more faults than this in one predicate are its own
_EXACT = Context(prec=100, traps=[])


def malformed_facts(ontology: Ontology) -> Iterator[Finding]:
    """Findings for each predicate's worst fault. Its others cannot be judged until that is mended."""
    for name, facts in facts_by_predicate(ontology).items():
        if (signature := ontology.predicates.get(name)) is None:
            continue
        arity = len(signature.places)
        if wrong := [fact for fact in facts if len(fact.args) != arity]:
            yield _wrong_arity(ontology, sorted(wrong, key=Fact.sort_key), facts)
        elif misvalued := _misvalued(signature, facts):
            yield _wrong_value(ontology, *misvalued)
        elif signature.result is not None:
            yield from _conflicts(ontology, facts)


def _finding(fact: Fact, message: Message, evidence: Evidence, *resolutions: Resolution) -> Finding:
    subjects = (Ref(Kind.PREDICATE, fact.predicate), *(Ref(Kind.INSTANCE, name) for name in fact.names[:1]))
    return Finding(FindingKind.INCONSISTENT, subjects, 0.97, message, (evidence,), resolutions)


def _wrong_arity(ontology: Ontology, wrong: list[Fact], facts: list[Fact]) -> Finding:
    name, sizes = wrong[0].predicate, {len(fact.args) for fact in wrong}
    signature = ontology.predicates[name]
    arity, resolutions = len(signature.places), []
    if (
        len(wrong) == len(facts)
        and len(sizes) == 1
        and signature.result is None
        and _is_unused(ontology, name)
    ):
        size = min(sizes)
        added = (Parameter(f"?argument{place + 1}") for place in range(arity, size))
        change = SetPredicate(name, Predicate((*signature.parameters[:size], *added)))
        resolutions.append(
            Resolution(say("Declare {:predicate} with {}", name, counted(size, "argument")), (change,))
        )
    cut = [Fact(name, fact.args[:arity]) for fact in wrong]
    declared = all(arg in ontology.instances for fact in cut for arg in fact.names)
    if min(sizes) > arity and declared and signature.result is None:
        label = say("Shorten it to “{}”", cut[0]) if len(cut) == 1 else say("Drop the surplus arguments")
        resolutions.append(Resolution(label, (*map(RemoveFact, wrong), *map(AddFact, cut))))
    message = say(
        "{:predicate} takes {}, but “{}” has {}.",
        name,
        counted(arity, "argument"),
        wrong[0],
        len(wrong[0].args),
    )
    evidence = Evidence(
        say("{:predicate}, as declared", name), quoted(set(facts) - set(wrong)), extra=quoted(wrong)
    )
    return _finding(wrong[0], message + _likewise(wrong), evidence, *resolutions, removal(wrong))


def _misvalued(signature: Predicate, facts: list[Fact]) -> tuple[int, list[Fact]] | None:
    """The first place that has plain values where instances belong, or other things where numbers do."""
    for place, allowed in enumerate(signature.places):
        if signature.numeric and place == len(signature.parameters):
            wrong = [fact for fact in facts if _type(fact.args[place]) in (None, TEXT, BOOLEAN)]
        else:
            wrong = [f for f in facts if _type(f.args[place]) in (NUMBER, TEXT, BOOLEAN)] if allowed else []
        if wrong:
            return place, sorted(wrong, key=Fact.sort_key)
    return None


def _wrong_value(ontology: Ontology, place: int, wrong: list[Fact]) -> Finding:
    (name, args), resolutions = wrong[0], []
    allowed, value = ontology.predicates[name].places[place], args[place]
    admitted = set[str]().union(*map(ontology.extension, allowed))
    if allowed and (len(wrong) > _SEPARATE or not admitted):
        change = SetPredicate(name, with_places(ontology.predicates[name], {place: ()}))
        resolutions.append(Resolution(say("Let {:predicate} take plain values", name), (change,)))
    elif isinstance(value, Literal) and len(wrong) == 1:
        for guess in meant(value.text.replace(" ", "_"), admitted):
            mended = Fact(name, (*args[:place], guess, *args[place + 1 :]))
            if all(arg in ontology.instances for arg in mended.names):
                label = say("Replace {:instance} with the instance {:instance}", value, guess)
                resolutions.append(Resolution(label, (RemoveFact(wrong[0]), AddFact(mended))))
    wanted = say("an instance of {}", either(allowed)) if allowed else "a number"
    message = say(
        "{:predicate} takes {} as its {}, but “{}” has {:instance} there.",
        name,
        wanted,
        argument(place),
        wrong[0],
        value,
    )
    evidence = Evidence(say("The {} of {:predicate}", argument(place), name), extra=quoted(wrong))
    finding = _finding(wrong[0], message + _likewise(wrong), evidence, *resolutions, removal(wrong))
    # A category without instances only describes the values, as Brick's shapes do.
    return structs.replace(finding, confidence=0.15) if allowed and not admitted else finding


def _conflicts(ontology: Ontology, facts: list[Fact]) -> Iterator[Finding]:
    """A function that is given two values for the same arguments."""
    values = grouped(facts, lambda fact: fact.args[:-1])
    differing = (rivals for rivals in values.values() if rivals[1:] and len(set(map(_value, rivals))) > 1)
    clashes = sorted(
        (sorted(rivals, key=Fact.sort_key) for rivals in differing), key=lambda c: c[0].sort_key()
    )
    owners = {frozenset(Fact("", rivals[0].args[:-1]).names) for rivals in clashes}
    if len(clashes) > min(_SEPARATE, len(owners)):
        yield _many_conflicts(ontology, clashes)
        return
    for rivals in clashes:
        owner = Fact(rivals[0].predicate, rivals[0].args[:-1])
        yield Finding(
            FindingKind.INCONSISTENT,
            (*(Ref(Kind.INSTANCE, name) for name in owner.names), Ref(Kind.PREDICATE, owner.predicate)),
            0.95,
            _clash(rivals),
            (Evidence("The values given", extra=quoted(rivals)),),
            tuple(
                Resolution(
                    say("Keep {:instance}", kept.args[-1]), tuple(RemoveFact(f) for f in rivals if f != kept)
                )
                for kept in rivals[:5]
            ),
        )


def _many_conflicts(ontology: Ontology, clashes: list[list[Fact]]) -> Finding:
    first, resolutions = clashes[0][0], []
    signature = ontology.predicates[first.predicate]
    if _is_unused(ontology, first.predicate):
        relation = Predicate((*signature.parameters, Parameter("?value", signature.places[-1])))
        change = SetPredicate(first.predicate, relation)
        resolutions.append(
            Resolution(say("Let {:predicate} have several values", first.predicate), (change,))
        )
    surplus = tuple(RemoveFact(fact) for rivals in clashes for fact in rivals[1:])
    resolutions.append(Resolution(say("Keep only the first value of each, alphabetically"), surplus))
    message = say("{} The same goes for {}.", _clash(clashes[0]), counted(len(clashes) - 1, "other"))
    evidence = Evidence("The values given", extra=quoted(fact for rivals in clashes for fact in rivals))
    return _finding(first, message, evidence, *resolutions)


def _clash(rivals: list[Fact]) -> Message:
    name, args = rivals[0]
    values = [term(value) for value in sorted((fact.args[-1] for fact in rivals), key=str)]
    owner = say(" for {}", joined(", ", [*map(term, args[:-1])])) if args[:-1] else ""
    return say("{:predicate} can have one value{}, but has {}.", name, owner, first_of(values))


def _likewise(wrong: list[Fact]) -> str:
    return f" The same goes for {counted(len(wrong) - 1, 'other fact')}." if wrong[1:] else ""


def _is_unused(ontology: Ontology, predicate: str) -> bool:
    return all(use.atom.predicate != predicate for use in atom_uses(ontology))


def _type(arg: str | Literal) -> str | None:
    return arg.type if isinstance(arg, Literal) else None


def _value(fact: Fact) -> object:
    """2, 2.0 and 20e-1 are one value."""
    value = fact.args[-1]
    return _EXACT.create_decimal(value.text) if isinstance(value, Literal) and value.type == NUMBER else value
