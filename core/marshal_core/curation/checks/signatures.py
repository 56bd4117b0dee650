"""Facts against signatures. A lone breach is the fact's fault, and a habitual one the signature's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from msgspec import structs

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.usage import (
    disjoint,
    effects,
    facts_by_predicate,
    lowest_common,
    within,
)
from marshal_core.curation.checks.wording import argument, counted, either, names_of, quoted, removal
from marshal_core.model.changes import AddFact, MoveCategory, Recategorise, RemoveFact, SetPredicate
from marshal_core.model.facts import Fact, Literal, Predicate
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

_HABIT = 3  # this many instances of one category, or both of its two, in a place that forbids it
_SCATTERED = 5  # or more than this many, of any categories


@dataclass
class _Excess:
    """What habitually fills a place that forbids it."""

    categories: set[str] = field(default_factory=set)
    examples: set[str] = field(default_factory=set)


def signature_breaches(ontology: Ontology) -> Iterator[Finding]:
    facts, written = facts_by_predicate(ontology), _forbidden_effects(ontology)
    for name, signature in sorted(ontology.predicates.items()):
        stated = [fact for fact in facts.get(name, ()) if len(fact.args) == len(signature.places)]
        excess = written.get(name, {})
        lone: dict[str, tuple[int, list[Fact]]] = {}
        for place, allowed in enumerate(signature.places):
            offenders = _offenders(ontology, stated, place, allowed)
            homes = Counter(ontology.instances[offender][0] for offender in offenders)
            habits = {
                h for h, times in homes.items() if times >= min(_HABIT, max(2, len(ontology.members(h))))
            }
            strays = sum(times for home, times in homes.items() if home not in habits)
            for offender, breaches in offenders.items():
                home = ontology.instances[offender][0]
                if home in habits or strays > _SCATTERED:
                    excess.setdefault(place, _Excess()).categories.add(home)
                    excess[place].examples.update(map(str, breaches))
                else:
                    lone.setdefault(offender, (place, []))[1].extend(breaches)
        if excess:
            yield _too_narrow(ontology, name, excess)
        told: set[Fact] = set()
        for offender, (place, breaches) in sorted(lone.items()):
            # A fact the wrong way round offends twice.
            if not told.issuperset(breaches):
                told.update(breaches)
                yield _breach(ontology, offender, place, sorted(set(breaches), key=Fact.sort_key), stated)


def _offenders(
    ontology: Ontology, facts: list[Fact], place: int, allowed: tuple[str, ...]
) -> dict[str, list[Fact]]:
    """An instance without a category offends nothing: it has a finding of its own."""
    found: dict[str, list[Fact]] = {}
    forbidden = cache(lambda homes: homes and not any(within(ontology, [home], allowed) for home in homes))
    for fact in facts if _declared(ontology, allowed) else ():
        if isinstance(arg := fact.args[place], str) and forbidden(ontology.instances.get(arg)):
            found.setdefault(arg, []).append(fact)
    return found


def _forbidden_effects(ontology: Ontology) -> dict[str, dict[int, _Excess]]:
    """Where actions write facts that their signature could never allow."""
    found: dict[str, dict[int, _Excess]] = {}
    apart = cache(
        lambda some, others: _declared(ontology, some + others) and disjoint(ontology, some, others)
    )
    for use in (use for item in ontology.actions.items() for use in effects(*item)):
        name, terms = use.atom.predicate, use.atom.terms
        places = ontology.predicates[name].places if name in ontology.predicates else ()
        for place, (term, allowed) in enumerate(zip(terms, places, strict=False)):
            if isinstance(term, str) and allowed and apart(categories := use.scope.get(term, ()), allowed):
                excess = found.setdefault(name, {}).setdefault(place, _Excess())
                excess.categories.update(categories)
                excess.examples.add(f"{use.user} changes it for {either(categories)}")
    return found


def _breach(ontology: Ontology, name: str, place: int, facts: list[Fact], stated: list[Fact]) -> Finding:
    predicate, homes = facts[0].predicate, ontology.instances[name]
    places = ontology.predicates[predicate].places
    fillers = {fact.args[place] for fact in stated}
    kin = Counter(
        home
        for filler in fillers
        if isinstance(filler, str)
        for home in ontology.instances.get(filler, ())
        if within(ontology, [home], places[place])
    )
    usual = next((home for home, times in kin.items() if 2 * times > kin.total()), places[place][0])
    wanted = {at for fact in facts for at, arg in enumerate(fact.args) if arg == name}
    turned = [Fact(predicate, fact.args[::-1]) for fact in facts]

    resolutions = [removal(facts), _widenings(ontology, predicate, {at: {homes[0]} for at in wanted})[0]]
    if all(within(ontology, [usual], places[at]) for at in wanted):
        move = Resolution(f"Move {name} to {usual}", (Recategorise(name, homes, (usual,)),))
        also = Resolution(f"File {name} under {usual} too", (Recategorise(name, (), (usual,)),))
        # Moving is right if no fact that fits it now would stop fitting.
        others = (fact for fact in ontology.facts_about(name) if fact.predicate != predicate)
        tied = any(_fits(ontology, fact) and not _fits(ontology, fact, {name: (usual,)}) for fact in others)
        resolutions = [resolutions[0], also, resolutions[1]] if tied else [move, also, *resolutions]
    if len(ontology.predicates[predicate].parameters) == len(places) == 2 and all(
        _fits(ontology, fact) for fact in turned
    ):
        label = f"Turn it round: “{turned[0]}”" if len(facts) == 1 else f"Turn the {len(facts)} facts round"
        resolutions.insert(0, Resolution(label, (*map(RemoveFact, facts), *map(AddFact, turned))))
    usual_lines = [f"{home}: {counted(n, 'instance')}" for n, home in sorted((n, h) for h, n in kin.items())]
    return Finding(
        FindingKind.INCONSISTENT,
        (Ref(Kind.INSTANCE, name), Ref(Kind.PREDICATE, predicate), Ref(Kind.CATEGORY, places[place][0])),
        0.92,
        f"{name} is filed under {names_of(homes)}, but “{facts[0]}” needs {either(places[place])} there.",
        (
            Evidence(
                f"The {argument(place)} of {predicate}", extra=quoted(facts), remarks=few(usual_lines[::-1])
            ),
        ),
        tuple(resolutions),
    )


def _fits(ontology: Ontology, fact: Fact, moved: Mapping[str, tuple[str, ...]] | None = None) -> bool:
    def admits(arg: str | Literal, allowed: tuple[str, ...]) -> bool:
        if isinstance(arg, Literal) or arg not in ontology.instances:
            return isinstance(arg, Literal) and not allowed
        homes = (moved or {}).get(arg, ontology.instances[arg])
        return not allowed or any(within(ontology, [home], allowed) for home in homes)

    places = ontology.predicates[fact.predicate].places if fact.predicate in ontology.predicates else ()
    return all(map(admits, fact.args, places))


def _too_narrow(ontology: Ontology, name: str, excess: dict[int, _Excess]) -> Finding:
    places = ontology.predicates[name].places
    wanted = {place: found.categories for place, found in sorted(excess.items())}
    resolutions = _widenings(ontology, name, wanted)
    strays, homes = set[str]().union(*wanted.values()), {places[place] for place in wanted}
    if len(strays) == 1 == len(homes) and len(home := min(homes)) == 1:
        stray = min(strays)
        if stray in ontology.categories and stray not in ontology.supers(home[0]):
            resolutions.append(Resolution(f"Put {stray} under {home[0]}", (MoveCategory(stray, (), home),)))
    first = min(wanted)
    return Finding(
        FindingKind.CONSTRAINT,
        (Ref(Kind.PREDICATE, name),),
        0.85,
        f"{name} allows only {either(places[first])} as its {argument(first)}, "
        f"but is used with {names_of(wanted[first])} there.",
        tuple(
            Evidence(f"Its {argument(p)}: {either(places[p])}", extra=few(sorted(excess[p].examples)))
            for p in wanted
        ),
        tuple(dict.fromkeys(resolutions)),
    )


def _widenings(ontology: Ontology, name: str, wanted: Mapping[int, set[str]]) -> list[Resolution]:
    """Admit more categories, by their common supercategory or by listing them: the tighter fit first."""
    signature = ontology.predicates[name]
    snug: dict[int, tuple[str, ...]] = {}
    other: dict[int, tuple[str, ...]] = {}
    for place, more in sorted(wanted.items()):
        if signature.places[place]:
            every = tuple(dict.fromkeys([*signature.places[place], *sorted(more)]))
            common = lowest_common(ontology, ([category] for category in every))
            above = (common,) if common else ()
            listing = every if len(every) <= 4 and _declared(ontology, every) else above
            loose = not common or len(ontology.subs(common)) > 2 * sum(len(ontology.subs(c)) for c in every)
            snug[place], other[place] = (listing, above) if loose else (above, listing)
    return [
        Resolution(
            f"Let {name} take {' and '.join(dict.fromkeys(map(either, wider.values())))}",
            (SetPredicate(name, with_places(signature, wider)),),
        )
        for wider in (snug, other)
    ]


def with_places(signature: Predicate, places: Mapping[int, tuple[str, ...]]) -> Predicate:
    parameters = tuple(
        structs.replace(parameter, categories=places.get(place, parameter.categories))
        for place, parameter in enumerate(signature.parameters)
    )
    return Predicate(parameters, places.get(len(parameters), signature.result))


def _declared(ontology: Ontology, categories: tuple[str, ...]) -> bool:
    return bool(categories) and all(category in ontology.categories for category in categories)
