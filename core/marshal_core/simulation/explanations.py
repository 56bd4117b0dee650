"""Why a need is unmet, in words: "the pump to be off, but step 3 turned it on"."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.formulas import Atom, Compound, Formula, Quantified, Term, ground, walk
from marshal_core.model.messages import listed
from marshal_core.simulation.conditions import arguments, guards, holds, value
from marshal_core.simulation.effects import bindings
from marshal_core.simulation.state import Doubt, Site, State, Touch
from marshal_core.simulation.world import Arguments
from marshal_core.text.wording import as_argument, condition_text, predicate_verb, term_text


class Explanation(NamedTuple):
    """What was needed, why it is not so, and the step to blame."""

    wanted: str
    reason: str
    culprit: Site | None


def explain(state: State, unmet: Formula) -> Explanation:
    """Why a condition without variables is false in the state."""
    touches, state.touches = state.touches, None
    try:
        formula, sought = narrowed(state, unmet, True)
        wanted = condition_text(state.world.ontology, formula, sought, wanted=True)
        culprit = _culprit(state, formula)
        return Explanation(wanted, _reason(state, formula, sought, culprit), culprit)
    finally:
        state.touches = touches


def narrowed(state: State, formula: Term, sought: bool) -> tuple[Term, bool]:
    """The least part that fails by itself: a conjunct, a counterexample, or what an implication asks."""
    failing = (
        guard for guard in guards(formula, sought) if holds(state, guard.formula, {}) is not guard.holds
    )
    formula, sought, *_ = next(failing, (formula, sought))
    match formula:
        case Compound("imply", (_, outcome)) if sought and holds(state, outcome, {}) is False:
            return narrowed(state, outcome, True)
        case Quantified(operator, variables, body) if sought == (operator == "forall"):
            against = (ground(body, each) for each in bindings(state, variables, body, not sought, {}) or ())
            if certain := [each for each in against if holds(state, each, {}) is (not sought)]:
                return narrowed(state, min(certain, key=repr), sought)
    return formula, sought


def _culprit(state: State, formula: Term) -> Site | None:
    """The last step to change anything that the condition reads."""
    read: list[Touch] = []
    state.touches = read
    state.derived.clear()
    holds(state, formula, {})
    state.touches = None
    patterns = {(touch.predicate, touch.pattern) for touch in read}
    return max((cause for each in patterns for cause in state.causes(*each)), default=None)


def _reason(state: State, formula: Term, sought: bool, culprit: Site | None) -> str:
    if isinstance(formula, Atom) and formula.predicate not in state.schema.rules:
        args = arguments(state, formula.terms, {})
        if not isinstance(args, Doubt):
            return _reason_of_fact(state, formula.predicate, args, sought, culprit)
    if amounts := _amounts(state, formula):
        return f"{amounts} after {culprit.name}" if culprit else amounts
    if culprit:
        return f"that is not so after {culprit.name}"
    if state.schema.is_static(formula):
        return "that is not so, and no action can change it"
    return "no earlier step sees to that"


def _reason_of_fact(state: State, predicate: str, args: Arguments, sought: bool, culprit: Site | None) -> str:
    ontology = state.world.ontology
    instead = _instead(state, predicate, args) if sought else ""
    if culprit is None:
        if predicate not in state.schema.changed:
            return f"{instead or ('that is not so' if sought else 'that is so')}, and no action can change it"
        return instead or "no earlier step sees to that"
    if instead:
        return f"{instead} after {culprit.name}"
    verb = predicate_verb(ontology, predicate, 1) if len(args) == 1 else None
    verb = verb.opposite() if verb and sought else verb
    deed = verb.deed() if verb else None
    return f"{culprit.name} {deed or ('undid that' if sought else 'made it so')}"


def _instead(state: State, predicate: str, args: Arguments) -> str:
    """The one fact in the place of a missing one: where somebody is, or what a tool fits."""
    if len(args) < 2 or (predicate in state.schema.changed and predicate not in state.schema.exclusive):
        return ""
    rows = [row for row in state.of_subject(predicate, args) if state.get(predicate, row) is True]
    if len(rows) != 1:
        return ""
    return condition_text(state.world.ontology, Atom(predicate, rows[0]))


def _amounts(state: State, formula: Term) -> str:
    """The values that a comparison reads: "fuel of rover is 3"."""
    if not isinstance(formula, Compound) or formula.operator in ("and", "or", "imply"):
        return ""
    ontology, said = state.world.ontology, []
    for atom in dict.fromkeys(part for part in walk(formula) if isinstance(part, Atom)):
        if not isinstance(known := value(state, atom, {}), Doubt | bool):
            said.append(f"{term_text(ontology, atom)} is {term_text(ontology, as_argument(known))}")
    return listed(said)
