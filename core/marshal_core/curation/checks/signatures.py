"""The check for facts and effects that a signature forbids.

A breach is laid to its likeliest cause: a category left out of the hierarchy, a signature that is
habitually exceeded, or else the instance.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from marshal_core.analogy.explain import few, usual_roles
from marshal_core.curation.checks.phrases import argument, either, quoted, removal
from marshal_core.curation.usage import (
    disjoint,
    effects,
    facts_by_predicate,
    grouped,
    lowest_common,
    within,
)
from marshal_core.model.changes import AddFact, MoveCategory, Recategorise, RemoveFact, SetPredicate
from marshal_core.model.facts import Fact, Literal, with_places
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import counted, joined, names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

_HABIT = 3  # this many instances of one category, or both of its two, in a place that forbids it
_SCATTERED = 5  # or more than this many, of any categories
_SAMPLE = 30  # of a category's members


class _Breach(NamedTuple):
    """The instance at `place` in the fact is filed under `home`, and under none of the `allowed`."""

    fact: Fact
    place: int
    offender: str
    home: str
    allowed: tuple[str, ...]


@dataclass
class _Excess:
    """What habitually fills a place that forbids it."""

    categories: set[str] = field(default_factory=set)
    examples: set[str] = field(default_factory=set)


def signature_breaches(ontology: Ontology) -> Iterator[Finding]:
    """Findings for the facts and effects that a signature forbids."""
    stated = {
        name: [fact for fact in facts if len(fact.args) == len(ontology.predicates[name].places)]
        for name, facts in facts_by_predicate(ontology).items()
        if name in ontology.predicates and any(ontology.predicates[name].places)
    }
    breaches = sorted(_breaches(ontology, stated), key=lambda breach: (breach.fact.sort_key(), breach.place))
    unattached = _unattached(ontology, breaches)
    outside = (breach for breach in breaches if breach.home in unattached)
    for parent, alike in grouped(outside, lambda breach: unattached[breach.home]).items():
        yield _left_out(parent, alike)

    excess, lone = _forbidden_effects(ontology), list[_Breach]()
    placed = (breach for breach in breaches if breach.home not in unattached)
    for (name, place), alike in grouped(placed, lambda b: (b.fact.predicate, b.place)).items():
        habits = _habits(ontology, alike)
        lone += [breach for breach in alike if breach.home not in habits]
        if habits:
            found = excess.setdefault(name, {}).setdefault(place, _Excess())
            found.categories.update(habits)
            found.examples.update(say("{}", breach.fact) for breach in alike if breach.home in habits)
    yield from (_too_narrow(ontology, name, excess[name]) for name in sorted(excess))

    told: set[Fact] = set()
    for alike in grouped(lone, lambda breach: (breach.offender, frozenset(breach.allowed))).values():
        # A fact the wrong way round offends twice.
        if not told.issuperset(facts := [breach.fact for breach in alike]):
            told.update(facts)
            yield _lone_breach(ontology, alike, stated[facts[0].predicate])


def _breaches(ontology: Ontology, stated: Mapping[str, list[Fact]]) -> Iterator[_Breach]:
    """An instance without a category offends nothing: it has a finding of its own."""
    admits = cache(lambda homes, allowed: any(within(ontology, [home], allowed) for home in homes))
    for name, facts in stated.items():
        for place, allowed in enumerate(ontology.predicates[name].places):
            if not _all_declared(ontology, allowed):
                continue
            for fact in facts:
                homes = ontology.instances.get(arg) if isinstance(arg := fact.args[place], str) else None
                if homes and not admits(homes, allowed):
                    yield _Breach(fact, place, str(arg), homes[0], allowed)


def _unattached(ontology: Ontology, breaches: list[_Breach]) -> dict[str, str]:
    """Categories that no hierarchy or signature mentions, each with the branch that its members act as."""
    known = {
        name for signature in ontology.predicates.values() for place in signature.places for name in place
    }
    found = {}
    for home, alike in grouped(breaches, lambda breach: breach.home).items():
        wanted = sorted({category for breach in alike for category in breach.allowed})
        parent = max(wanted, key=lambda category: len(ontology.supers(category)))
        enough = all(within(ontology, [parent], breach.allowed) for breach in alike)
        isolated = ontology.categories.get(home) == () and not ontology.children(home) and home not in known
        most = 2 * len({breach.offender for breach in alike}) >= len(ontology.members(home))
        if isolated and most and enough and any(map(ontology.children, wanted)):
            found[home] = parent
    return found


def _left_out(parent: str, breaches: list[_Breach]) -> Finding:
    homes = sorted({breach.home for breach in breaches})
    which = (
        say("{} are under no category, but their", names_of(Kind.CATEGORY, homes))
        if homes[1:]
        else say("{:category} is under no category, but its", homes[0])
    )
    label = say("Put {} under {:category}", "them" if homes[1:] else Ref(Kind.CATEGORY, homes[0]), parent)
    changes = tuple(MoveCategory(home, (), (parent,)) for home in homes)
    return Finding(
        FindingKind.INCONSISTENT,
        (
            Ref(Kind.CATEGORY, homes[0]),
            Ref(Kind.CATEGORY, parent),
            Ref(Kind.PREDICATE, breaches[0].fact.predicate),
        ),
        0.9,
        say("{} instances are used where only {:category} is allowed.", which, parent),
        (Evidence(say("Used as {:category}", parent), extra=quoted({breach.fact for breach in breaches})),),
        (Resolution(label, changes),),
    )


def _habits(ontology: Ontology, breaches: list[_Breach]) -> set[str]:
    """The categories for which breaches of one place are the rule rather than a mistake."""
    homes = Counter(home for _, home in {(breach.offender, breach.home) for breach in breaches})
    habits = {
        home for home, times in homes.items() if times >= min(_HABIT, max(2, len(ontology.members(home))))
    }
    if sum(homes[home] for home in homes.keys() - habits) > _SCATTERED:
        return set(homes)
    # Strays that the same step up the hierarchy would admit are part of the same fault.
    allowed = breaches[0].allowed
    parents = [parent for category in allowed for parent in ontology.categories[category]]
    above = lowest_common(ontology, [allowed, *([home] for home in habits)]) if habits else None
    wider = [above] if above else parents
    near = {home for home in homes if wider and within(ontology, [home], wider)}
    return habits | near if habits or sum(homes[home] for home in near) >= _HABIT else habits


def _forbidden_effects(ontology: Ontology) -> dict[str, dict[int, _Excess]]:
    """Where actions write facts that their signature could never allow."""
    found: dict[str, dict[int, _Excess]] = {}
    apart = cache(
        lambda some, others: _all_declared(ontology, some + others) and disjoint(ontology, some, others)
    )
    for use in (use for item in ontology.actions.items() for use in effects(*item)):
        name, terms = use.atom.predicate, use.atom.terms
        places = ontology.predicates[name].places if name in ontology.predicates else ()
        for place, (term, allowed) in enumerate(zip(terms, places, strict=False)):
            if isinstance(term, str) and allowed and apart(categories := use.scope.get(term, ()), allowed):
                excess = found.setdefault(name, {}).setdefault(place, _Excess())
                excess.categories.update(categories)
                excess.examples.add(say("{} changes it for {}", use.user, either(categories)))
    return found


def _too_narrow(ontology: Ontology, name: str, excess: dict[int, _Excess]) -> Finding:
    places = ontology.predicates[name].places
    wanted = {place: found.categories for place, found in sorted(excess.items())}
    resolutions = _widenings(ontology, name, wanted)
    strays, homes = set[str]().union(*wanted.values()), {places[place] for place in wanted}
    if len(strays) == 1 == len(homes) and len(home := min(homes)) == 1:
        stray = min(strays)
        if stray in ontology.categories and stray not in ontology.supers(home[0]):
            label = say("Put {:category} under {:category}", stray, home[0])
            resolutions.append(Resolution(label, (MoveCategory(stray, (), home),)))
    first = min(wanted)
    return Finding(
        FindingKind.CONSTRAINT,
        (Ref(Kind.PREDICATE, name),),
        0.85,
        say(
            "{:predicate} allows only {} as its {}, but is used with {} there.",
            name,
            either(places[first]),
            argument(first),
            names_of(Kind.CATEGORY, wanted[first]),
        ),
        tuple(
            Evidence(say("Its {}: {}", argument(p), either(places[p])), extra=few(sorted(excess[p].examples)))
            for p in wanted
        ),
        tuple(dict.fromkeys(resolutions)),
    )


def _lone_breach(ontology: Ontology, breaches: Sequence[_Breach], stated: Sequence[Fact]) -> Finding:
    """The breaches have one offender and allow the same. `stated` are the facts of the first's predicate."""
    first, place, name, home, allowed = breaches[0]
    facts, homes = list(dict.fromkeys(breach.fact for breach in breaches)), ontology.instances[name]
    fillers = {fact.args[place] for fact in stated}
    filed = (category for f in fillers if isinstance(f, str) for category in ontology.instances.get(f, ()))
    kin = Counter(category for category in filed if within(ontology, [category], allowed))
    usual = min((category for category, times in kin.items() if 2 * times > kin.total()), default=allowed[0])

    move = Resolution(
        say("Move {:instance} to {:category}", name, usual), (Recategorise(name, homes, (usual,)),)
    )
    also = Resolution(
        say("File {:instance} under {:category} too", name, usual), (Recategorise(name, (), (usual,)),)
    )
    # Moving is right only if no fact that fits it now would stop fitting.
    if any(
        _fits(ontology, f) and not _fits(ontology, f, {name: (usual,)}) for f in ontology.facts_about(name)
    ):
        resolutions = [removal(facts), also]
    elif ontology.children(usual):
        resolutions = [also, removal(facts)]  # a move would trade its category for a vaguer one
    elif _is_more_like(ontology, name, home, usual):
        resolutions = [also, removal(facts), move]
    else:
        resolutions = [move, also, removal(facts)]
    if len({fact.predicate for fact in facts}) == 1:
        resolutions.append(_widenings(ontology, first.predicate, {b.place: {home} for b in breaches})[0])
    turned = [Fact(fact.predicate, fact.args[::-1]) for fact in facts]
    if all(_is_relation(ontology, fact) and _fits(ontology, fact) for fact in turned):
        label = (
            say("Turn it round: “{}”", turned[0])
            if len(facts) == 1
            else say("Turn the {} facts round", len(facts))
        )
        resolutions.insert(0, Resolution(label, (*map(RemoveFact, facts), *map(AddFact, turned))))
    usually = [
        say("{:category}: {}", c, counted(kin[c], "instance"))
        for c in sorted(kin, key=lambda c: (-kin[c], c))
    ]
    return Finding(
        FindingKind.INCONSISTENT,
        (Ref(Kind.INSTANCE, name), *(Ref(Kind.CATEGORY, category) for category in allowed)),
        0.92,
        say(
            "{:instance} is filed under {}, but “{}” needs {} there.",
            name,
            names_of(Kind.CATEGORY, homes),
            first,
            either(allowed),
        ),
        (
            Evidence(
                say("The {} of {:predicate}", argument(place), first.predicate),
                extra=quoted(facts),
                remarks=few(usually),
            ),
        ),
        tuple(resolutions),
    )


def _is_more_like(ontology: Ontology, name: str, one: str, other: str) -> bool:
    """Whether more of an instance's roles are usual in one category than in another."""
    own = usual_roles(ontology, [name], 1).keys()
    first, second = (usual_roles(ontology, ontology.extension(c) - {name}, _SAMPLE) for c in (one, other))
    return len(own & first.keys()) > len(own & second.keys())


def _is_relation(ontology: Ontology, fact: Fact) -> bool:
    return len(fact.args) == len(ontology.predicates[fact.predicate].parameters) == 2


def _fits(ontology: Ontology, fact: Fact, moved: Mapping[str, tuple[str, ...]] | None = None) -> bool:
    def admits(arg: str | Literal, allowed: tuple[str, ...]) -> bool:
        if isinstance(arg, Literal) or arg not in ontology.instances:
            return isinstance(arg, Literal) and not allowed
        homes = (moved or {}).get(arg, ontology.instances[arg])
        return not allowed or any(within(ontology, [home], allowed) for home in homes)

    places = ontology.predicates[fact.predicate].places if fact.predicate in ontology.predicates else ()
    return all(map(admits, fact.args, places))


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
            listing = every if len(every) <= 4 and _all_declared(ontology, every) else above
            loose = not common or len(ontology.subs(common)) > 2 * sum(len(ontology.subs(c)) for c in every)
            snug[place], other[place] = (listing, above) if loose else (above, listing)

    def widening(places: dict[int, tuple[str, ...]]) -> Resolution:
        taken = joined(" and ", [*dict.fromkeys(map(either, places.values()))])
        change = SetPredicate(name, with_places(signature, places))
        return Resolution(say("Let {:predicate} take {}", name, taken), (change,))

    return [widening(snug), widening(other)]


def _all_declared(ontology: Ontology, categories: tuple[str, ...]) -> bool:
    return bool(categories) and all(category in ontology.categories for category in categories)
