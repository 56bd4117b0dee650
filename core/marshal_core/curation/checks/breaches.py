"""One instance in a place that a signature forbids it, and the ways to mend that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.widening import widenings
from marshal_core.curation.checks.wording import argument, either, names_of, quoted, removal
from marshal_core.curation.usage import within
from marshal_core.model.changes import AddFact, Recategorise, RemoveFact
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.grammar import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology


class Breach(NamedTuple):
    """The instance at `place` in the fact is filed under `home`, and under none of the `allowed`."""

    fact: Fact
    place: int
    offender: str
    home: str
    allowed: tuple[str, ...]


def lone_breach(ontology: Ontology, breaches: Sequence[Breach], stated: Sequence[Fact]) -> Finding:
    """The breaches have one offender and allow the same. `stated` are the facts of the first's predicate."""
    first, place, name, home, allowed = breaches[0]
    facts, homes = list(dict.fromkeys(breach.fact for breach in breaches)), ontology.instances[name]
    fillers = {fact.args[place] for fact in stated}
    filed = (category for f in fillers if isinstance(f, str) for category in ontology.instances.get(f, ()))
    kin = Counter(category for category in filed if within(ontology, [category], allowed))
    usual = min((category for category, times in kin.items() if 2 * times > kin.total()), default=allowed[0])

    move = Resolution(f"Move {name} to {usual}", (Recategorise(name, homes, (usual,)),))
    also = Resolution(f"File {name} under {usual} too", (Recategorise(name, (), (usual,)),))
    # Moving is right only if no fact that fits it now would stop fitting.
    if any(
        _fits(ontology, f) and not _fits(ontology, f, {name: (usual,)}) for f in ontology.facts_about(name)
    ):
        resolutions = [removal(facts), also]
    elif ontology.children(usual):
        resolutions = [also, removal(facts)]  # a move would trade its category for a vaguer one
    else:
        resolutions = [move, also, removal(facts)]
    if len({fact.predicate for fact in facts}) == 1:
        resolutions.append(widenings(ontology, first.predicate, {b.place: {home} for b in breaches})[0])
    turned = [Fact(fact.predicate, fact.args[::-1]) for fact in facts]
    if all(_is_relation(ontology, fact) and _fits(ontology, fact) for fact in turned):
        label = f"Turn it round: “{turned[0]}”" if len(facts) == 1 else f"Turn the {len(facts)} facts round"
        resolutions.insert(0, Resolution(label, (*map(RemoveFact, facts), *map(AddFact, turned))))
    usually = [f"{c}: {counted(kin[c], 'instance')}" for c in sorted(kin, key=lambda c: (-kin[c], c))]
    return Finding(
        FindingKind.INCONSISTENT,
        (Ref(Kind.INSTANCE, name), *(Ref(Kind.CATEGORY, category) for category in allowed)),
        0.92,
        f"{name} is filed under {names_of(homes)}, but “{first}” needs {either(allowed)} there.",
        (Evidence(f"The {argument(place)} of {first.predicate}", extra=quoted(facts), remarks=few(usually)),),
        tuple(resolutions),
    )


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
