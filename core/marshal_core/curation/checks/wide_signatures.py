"""Signatures that allow more than is ever put in them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.signatures import with_places
from marshal_core.curation.checks.usage import (
    Use,
    facts_by_predicate,
    lowest_common,
    uses,
    within,
)
from marshal_core.curation.checks.wording import argument, either
from marshal_core.model.changes import SetPredicate
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology


def wide_signatures(ontology: Ontology) -> Iterator[Finding]:
    """A place that admits instances that no fact, action, rule or goal ever puts there."""
    used: dict[str, list[Use]] = {}
    for use in uses(ontology):
        used.setdefault(use.atom.predicate, []).append(use)
    size = cache(lambda categories: len(set[str]().union(*map(ontology.extension, categories))))
    for name, facts in facts_by_predicate(ontology).items():
        parameters = ontology.predicates[name].parameters if name in ontology.predicates else ()
        # A signature without any category was never meant to constrain.
        if not any(parameter.categories for parameter in parameters):
            continue
        findings = {}
        for place, allowed in enumerate(parameter.categories for parameter in parameters):
            fillers = {fact.args[place] for fact in facts if place < len(fact.args)}
            choices = [ontology.instances.get(f, ()) if isinstance(f, str) else () for f in fillers]
            choices += [choice for use in used.get(name, ()) for choice in _choices(ontology, use, place)]
            narrow = lowest_common(ontology, choices)
            if narrow and within(ontology, [narrow], allowed) and not within(ontology, allowed, [narrow]):
                share = size((narrow,)) / (size(allowed) if allowed else len(ontology.instances))
                # The chance that so many fillers would all fall under the one category.
                if share ** len(fillers) < 0.01:
                    finding = _too_wide(ontology, name, place, narrow, len(fillers), used.get(name, []))
                    findings[finding.topic] = finding
        yield from findings.values()


def _choices(ontology: Ontology, use: Use, place: int) -> list[tuple[str, ...]]:
    """What a formula may put in a place: for each possibility, the categories that it has."""
    term = use.atom.terms[place] if place < len(use.atom.terms) else None
    if not isinstance(term, str):
        return [()]
    if term in use.scope:
        return [(category,) for category in use.scope[term]] or [()]
    return [ontology.instances.get(term, ())]


def _too_wide(
    ontology: Ontology, name: str, place: int, narrow: str, fillers: int, used: list[Use]
) -> Finding:
    signature = ontology.predicates[name]
    allowed, users = signature.places[place], sorted({use.user for use in used})
    remarks = [f"All {fillers:,} instances that facts put there are under {narrow}."]
    remarks += [f"So is what {user} puts there." for user in users]
    change = SetPredicate(name, with_places(signature, {place: (narrow,)}))
    return Finding(
        FindingKind.CONSTRAINT,
        (Ref(Kind.PREDICATE, name), Ref(Kind.CATEGORY, narrow)),
        # Facts show one world, and another may need the room. Actions show what the authors mean.
        0.55 if any(user.startswith("the action") for user in users) else 0.2,
        f"{name} allows {either(allowed)} as its {argument(place)}, but is only ever used with {narrow}.",
        (Evidence(f"Its {argument(place)}: {either(allowed)}", remarks=few(remarks)),),
        (Resolution(f"Narrow it to {narrow}", (change,)),),
    )
