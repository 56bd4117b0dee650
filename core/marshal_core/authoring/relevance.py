"""Which facts matter to a step, and which match a search."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from marshal_core.authoring.reading.linker import Linker
from marshal_core.model.facts import Fact
from marshal_core.model.formulas import Atom, ground, walk
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Place, Procedure, StepKind, arguments_of
from marshal_core.model.substitution import names_in
from marshal_core.simulation.parameter_choices import choices
from marshal_core.simulation.world import World
from marshal_core.text.name_index import NameIndex, matches
from marshal_core.text.wording import fact_text


def relevant_facts(
    world: World, linker: Linker, procedure: Procedure, place: Place | None, facts: frozenset[Fact]
) -> list[Fact]:
    """The facts that a step needs, then those about its things, then what earlier steps brought about."""
    stated, changing = world.ontology.facts, world.schema.changed
    needed, things = _concerns(world, linker, procedure, place) if place else (set[Fact](), set[str]())
    # Where somebody is matters most when it is not where they should be.
    instead = {(fact.predicate, *fact.args[:1]) for fact in needed - facts}
    near = needed.union(*map(world.ontology.facts_about, things))

    def rank(fact: Fact) -> tuple[object, ...]:
        names = fact.names
        return (
            fact not in needed and (fact.predicate, *fact.args[:1]) not in instead,
            things.isdisjoint(names[:1]),
            fact in stated,
            fact.predicate not in changing,
            -len(things.intersection(names)) / max(len(names), 1),
            fact.sort_key(),
        )

    return sorted((near & facts) | facts.difference(stated), key=rank)


def _concerns(world: World, linker: Linker, procedure: Procedure, place: Place) -> tuple[set[Fact], set[str]]:
    """The facts that the step reads, and the instances that it names."""
    step, binding = procedure.step(place), next(choices(world, procedure), None) or {}
    refs = names_in(step)
    if step.kind is StepKind.TEXT:
        refs |= {span.ref for span in linker.link(step.text, procedure, place).spans}
    arguments = [binding.get(argument, argument) for argument in arguments_of(step)]
    conditions = [ground(step.condition, binding)] if step.condition else []
    for link in step.links:
        if step.kind is StepKind.ACTION and (action := world.ontology.actions.get(link.target)):
            given = {
                p.name: binding.get(a, a) for p, a in zip(action.parameters, link.arguments, strict=False)
            }
            conditions.append(ground(action.precondition, given))
    atoms = (part for condition in conditions for part in walk(condition) if isinstance(part, Atom))
    needed = {Fact(a.predicate, tuple(term for term in a.terms if isinstance(term, str))) for a in atoms}
    named = (*(name for kind, name in refs if kind is Kind.INSTANCE), *arguments)
    return needed, {name for name in named if isinstance(name, str)}


def matching_facts(name_index: NameIndex, query: str, facts: Iterable[Fact]) -> list[Fact]:
    """The facts that have every word of a query.

    Each word is looked up among the names once, since wording every fact would be slow.
    """
    for word in query.split():
        facts = filter(_mentioning(name_index, word), facts)
    return list(facts)


def _mentioning(name_index: NameIndex, word: str) -> Callable[[Fact], bool]:
    ontology = name_index.ontology
    instances, predicates = (set(name_index[k].find(word)) for k in (Kind.INSTANCE, Kind.PREDICATE))
    for name, signature in ontology.predicates.items():
        if matches(word, fact_text(ontology, Fact(name, ("",) * len(signature.places)))):
            predicates.add(name)
    return lambda fact: (
        fact.predicate in predicates
        or not instances.isdisjoint(fact.args)
        or any(matches(word, arg.text) for arg in fact.args if not isinstance(arg, str))
    )
