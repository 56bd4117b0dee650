"""The requirements that a domain has to state for what it uses."""

from __future__ import annotations

from collections.abc import Iterator

from marshal_core.formats.pddl.printing import is_derivation
from marshal_core.formats.pddl.reader import Reading
from marshal_core.model.facts import Literal
from marshal_core.model.formulas import Atom, Compound, Quantified, Term, children
from marshal_core.model.ontology import Ontology

_COST = "total-cost"
_IN_CONDITIONS = {
    "not": ":negative-preconditions",
    "or": ":disjunctive-preconditions",
    "imply": ":disjunctive-preconditions",
    "exists": ":existential-preconditions",
    "forall": ":universal-preconditions",
    "=": ":equality",
}
_ADL = (":typing", ":conditional-effects", *_IN_CONDITIONS.values())
_IMPLIED = {
    ":adl": _ADL,
    ":ucpop": _ADL,
    ":quantified-preconditions": (":existential-preconditions", ":universal-preconditions"),
    ":fluents": (":numeric-fluents", ":object-fluents", ":action-costs"),
    ":numeric-fluents": (":action-costs",),
    ":domain-axioms": (":derived-predicates",),
}


def missing_requirements(reading: Reading, target: Ontology) -> list[str]:
    """Those that edits have made necessary. What the files did without before is left as it was."""
    stated = {s.key(index) for s in reading.sections(":requirements") for index in range(1, len(s.items))}
    stated |= {implied for key in stated for implied in _IMPLIED.get(key, ())}
    wanted = set(_needed(target, reading.typed)) - stated
    return sorted(wanted and wanted - set(_needed(reading.ontology, reading.typed)))


def _needed(ontology: Ontology, typed: bool) -> Iterator[str]:
    if typed and ontology.categories:
        yield ":typing"
    functions = {name: p for name, p in ontology.predicates.items() if p.result is not None}
    numeric = {name for name, signature in functions.items() if signature.numeric}
    if numeric:
        yield ":action-costs" if _only_costs(ontology, numeric) else ":numeric-fluents"
    if len(numeric) < len(functions):
        yield ":object-fluents"
    for action in ontology.actions.values():
        if action.duration is not None:
            yield ":durative-actions"
        yield from _for_condition(action.precondition)
        yield from _for_effect(action.effect)
    for rule in ontology.rules:
        yield ":derived-predicates" if is_derivation(rule) else ":domain-axioms"
        yield from _for_condition(rule.body)
    for goal in ontology.goals:
        yield from _for_condition(goal)


def _only_costs(ontology: Ontology, numeric: set[str]) -> bool:
    """Whether numbers serve only to add up a plan's cost. Most planners take that, and no other use."""

    def is_plain(term: Term) -> bool:
        match term:
            case Compound("increase", (Atom(name, ()), Atom() | Literal())) if name.lower() == _COST:
                return True
            case Atom(name) if name in numeric:
                return False
        return all(map(is_plain, children(term)))

    actions = ontology.actions.values()
    formulas = [*ontology.goals, *(rule.body for rule in ontology.rules)]
    formulas += [part for action in actions for part in (action.precondition, action.effect)]
    timeless = all(action.duration is None for action in actions)
    return _COST in map(str.lower, numeric) and timeless and all(map(is_plain, formulas))


def _for_condition(term: Term) -> Iterator[str]:
    if isinstance(term, Compound | Quantified) and term.operator in _IN_CONDITIONS:
        yield _IN_CONDITIONS[term.operator]
    for child in children(term):
        yield from _for_condition(child)


def _for_effect(term: Term) -> Iterator[str]:
    if isinstance(term, Compound | Quantified) and term.operator in ("when", "forall"):
        yield ":conditional-effects"
    for index, child in enumerate(children(term)):
        tested = index == 0 and isinstance(term, Compound) and term.operator == "when"
        yield from _for_condition(child) if tested else _for_effect(child)
