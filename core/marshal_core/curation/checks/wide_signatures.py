"""The check for signatures that allow much more than facts and actions ever use."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.phrases import argument, either
from marshal_core.curation.usage import AtomUse, atom_uses, facts_by_predicate, grouped, lowest_common, within
from marshal_core.model.changes import SetPredicate
from marshal_core.model.facts import with_places
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import counted, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

_ACCIDENT = 0.01  # the chance that all of a place's instances are of one category by luck
_LIKELY, _FAINT = 0.55, 0.2  # confidences


def wide_signatures(ontology: Ontology) -> Iterator[Finding]:
    """Findings for places that admit many instances which nothing ever puts there."""
    facts, used = facts_by_predicate(ontology), grouped(atom_uses(ontology), lambda use: use.atom.predicate)
    size = cache(lambda categories: len(set[str]().union(*map(ontology.extension, categories))))
    for name, signature in sorted(ontology.predicates.items()):
        # A signature without any category was never meant to constrain.
        if not any(signature.places):
            continue
        users = sorted({use.user for use in used.get(name, ())})
        acted_on = any(user.startswith("the action") for user in users)
        slack: dict[str, dict[int, float]] = {}
        for place, allowed in enumerate(parameter.categories for parameter in signature.parameters):
            fillers = {fact.args[place] for fact in facts.get(name, ()) if place < len(fact.args)}
            choices = [ontology.instances.get(f, ()) if isinstance(f, str) else () for f in fillers]
            choices += [choice for use in used.get(name, ()) for choice in _choices(ontology, use, place)]
            narrow = lowest_common(ontology, choices)
            if not narrow or not within(ontology, [narrow], allowed) or within(ontology, allowed, [narrow]):
                continue
            share = size((narrow,)) / max(size(allowed) if allowed else len(ontology.instances), 1)
            # Actions show what the authors mean. Facts show one world, and count only if it is no accident.
            if acted_on or share ** len(fillers) < _ACCIDENT:
                slack.setdefault(narrow, {})[place] = _LIKELY if acted_on and 0 < share <= 0.5 else _FAINT
        for narrow, places in slack.items():
            yield _too_wide(ontology, name, narrow, places, len(facts.get(name, ())), users)


def _choices(ontology: Ontology, use: AtomUse, place: int) -> list[tuple[str, ...]]:
    """What a formula may put in a place: for each possibility, the categories that it has."""
    term = use.atom.terms[place] if place < len(use.atom.terms) else None
    if not isinstance(term, str):
        return [()]
    if term in use.scope:
        return [(category,) for category in use.scope[term]] or [()]
    return [ontology.instances.get(term, ())]


def _too_wide(
    ontology: Ontology, name: str, narrow: str, places: dict[int, float], facts: int, users: list[str]
) -> Finding:
    """`places` are those that only `narrow` fills, each with the confidence that it is too wide."""
    signature, place = ontology.predicates[name], max(places, key=places.__getitem__)
    allowed = either(signature.places[place])
    sources = [counted(facts, "fact"), *users] if facts else users
    label = say("Narrow {} to {:category}", "those arguments" if len(places) > 1 else "it", narrow)
    change = SetPredicate(name, with_places(signature, dict.fromkeys(places, (narrow,))))
    return Finding(
        FindingKind.CONSTRAINT,
        (Ref(Kind.PREDICATE, name), Ref(Kind.CATEGORY, narrow)),
        places[place],
        say(
            "{:predicate} allows {} as its {}, but is only ever used with {:category}.",
            name,
            allowed,
            argument(place),
            narrow,
        ),
        (Evidence(say("What puts only {:category} there", narrow), corresponds=few(sources)),),
        (Resolution(label, (change,)),),
    )
