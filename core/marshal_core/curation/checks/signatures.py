"""Facts against signatures, each breach laid to its likeliest cause.

That is a category left out of the hierarchy, a signature that is habitually exceeded, or else the instance.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.breaches import Breach, lone_breach
from marshal_core.curation.checks.widening import all_declared, widenings
from marshal_core.curation.checks.wording import argument, either, names_of, quoted
from marshal_core.curation.usage import disjoint, effects, facts_by_predicate, lowest_common, within
from marshal_core.model.changes import MoveCategory
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

K = TypeVar("K", bound=Hashable)

_HABIT = 3  # this many instances of one category, or both of its two, in a place that forbids it
_SCATTERED = 5  # or more than this many, of any categories


@dataclass
class _Excess:
    """What habitually fills a place that forbids it."""

    categories: set[str] = field(default_factory=set)
    examples: set[str] = field(default_factory=set)


def signature_breaches(ontology: Ontology) -> Iterator[Finding]:
    stated = {
        name: [fact for fact in facts if len(fact.args) == len(ontology.predicates[name].places)]
        for name, facts in facts_by_predicate(ontology).items()
        if name in ontology.predicates and any(ontology.predicates[name].places)
    }
    breaches = sorted(_breaches(ontology, stated), key=lambda breach: (breach.fact.sort_key(), breach.place))
    adrift = _adrift(ontology, breaches)
    for parent, alike in _grouped(
        (b for b in breaches if b.home in adrift), lambda b: adrift[b.home]
    ).items():
        yield _left_out(parent, alike)

    excess, lone = _forbidden_effects(ontology), list[Breach]()
    placed = (breach for breach in breaches if breach.home not in adrift)
    for (name, place), alike in _grouped(placed, lambda b: (b.fact.predicate, b.place)).items():
        habits = _habits(ontology, alike)
        lone += [breach for breach in alike if breach.home not in habits]
        if habits:
            found = excess.setdefault(name, {}).setdefault(place, _Excess())
            found.categories.update(habits)
            found.examples.update(str(breach.fact) for breach in alike if breach.home in habits)
    yield from (_too_narrow(ontology, name, excess[name]) for name in sorted(excess))

    told: set[Fact] = set()
    for alike in _grouped(lone, lambda breach: (breach.offender, frozenset(breach.allowed))).values():
        # A fact the wrong way round offends twice.
        if not told.issuperset(facts := [breach.fact for breach in alike]):
            told.update(facts)
            yield lone_breach(ontology, alike, stated[facts[0].predicate])


def _breaches(ontology: Ontology, stated: Mapping[str, list[Fact]]) -> Iterator[Breach]:
    """An instance without a category offends nothing: it has a finding of its own."""
    admits = cache(lambda homes, allowed: any(within(ontology, [home], allowed) for home in homes))
    for name, facts in stated.items():
        for place, allowed in enumerate(ontology.predicates[name].places):
            for fact in facts if all_declared(ontology, allowed) else ():
                homes = ontology.instances.get(arg) if isinstance(arg := fact.args[place], str) else None
                if homes and not admits(homes, allowed):
                    yield Breach(fact, place, str(arg), homes[0], allowed)


def _adrift(ontology: Ontology, breaches: list[Breach]) -> dict[str, str]:
    """Categories that no hierarchy or signature mentions, each with the branch that its members act as."""
    known = {
        name for signature in ontology.predicates.values() for place in signature.places for name in place
    }
    found = {}
    for home, alike in _grouped(breaches, lambda breach: breach.home).items():
        wanted = sorted({category for breach in alike for category in breach.allowed})
        parent = max(wanted, key=lambda category: len(ontology.supers(category)))
        enough = all(within(ontology, [parent], breach.allowed) for breach in alike)
        isolated = ontology.categories.get(home) == () and not ontology.children(home) and home not in known
        most = 2 * len({breach.offender for breach in alike}) >= len(ontology.members(home))
        if isolated and most and enough and any(map(ontology.children, wanted)):
            found[home] = parent
    return found


def _left_out(parent: str, breaches: list[Breach]) -> Finding:
    homes = sorted({breach.home for breach in breaches})
    which = (
        f"{names_of(homes)} are under no category, but their"
        if homes[1:]
        else f"{homes[0]} is under no category, but its"
    )
    changes = tuple(MoveCategory(home, (), (parent,)) for home in homes)
    return Finding(
        FindingKind.INCONSISTENT,
        (
            Ref(Kind.CATEGORY, homes[0]),
            Ref(Kind.CATEGORY, parent),
            Ref(Kind.PREDICATE, breaches[0].fact.predicate),
        ),
        0.9,
        f"{which} instances are used where only {parent} is allowed.",
        (Evidence(f"Used as {parent}", extra=quoted({breach.fact for breach in breaches})),),
        (Resolution(f"Put {'them' if homes[1:] else homes[0]} under {parent}", changes),),
    )


def _habits(ontology: Ontology, breaches: list[Breach]) -> set[str]:
    """The categories for which breaches of one place are the rule rather than a slip."""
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
        lambda some, others: all_declared(ontology, some + others) and disjoint(ontology, some, others)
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


def _too_narrow(ontology: Ontology, name: str, excess: dict[int, _Excess]) -> Finding:
    places = ontology.predicates[name].places
    wanted = {place: found.categories for place, found in sorted(excess.items())}
    resolutions = widenings(ontology, name, wanted)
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


def _grouped(breaches: Iterable[Breach], key: Callable[[Breach], K]) -> dict[K, list[Breach]]:
    groups: dict[K, list[Breach]] = {}
    for breach in breaches:
        groups.setdefault(key(breach), []).append(breach)
    return groups
