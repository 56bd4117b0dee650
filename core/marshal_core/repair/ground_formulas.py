"""Ground conditions and effects with the quantifiers, rules and unchanging facts worked out of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from marshal_core.model.facts import Literal, Parameter
from marshal_core.model.formulas import TRUE, Atom, Compound, Quantified, Term
from marshal_core.simulation.conditions import (
    ARITHMETIC,
    Binding,
    arguments,
    candidates,
    concluding,
    guards,
    holds,
    value,
)
from marshal_core.simulation.state import Doubt, State, TooMuch
from marshal_core.text.wording import as_argument

FALSE = Compound("or")
MOST_CASES = 2_000


class Unsupported(Exception):
    """Something that no planner is given: a recursive rule, an object function or a very wide quantifier."""


class GroundEffect(NamedTuple):
    """A change to one ground atom, which happens if the condition holds."""

    operator: str  # as in an ActionEffect
    atom: Atom
    amount: Term | None
    condition: Term


def simplified(state: State, formula: Term, binding: Binding, sought: bool = True) -> Term:
    """The ground formula, or its denial if not `sought`, with denials only on atoms and comparisons."""
    schema = state.schema
    if schema.is_static(formula):
        return TRUE if holds(state, formula, binding) is sought else FALSE
    match formula:
        case Compound("not", (inner,)):
            return simplified(state, inner, binding, not sought)
        case Compound("and" | "or" as name, parts):
            return _joined((name == "and") == sought, (simplified(state, p, binding, sought) for p in parts))
        case Compound("imply", (condition, outcome)):
            return simplified(
                state, Compound("or", (Compound("not", (condition,)), outcome)), binding, sought
            )
        case Quantified(name, variables, body):
            cases = _cases(state, variables, body, name == "exists", binding)
            return _joined((name == "forall") == sought, (simplified(state, body, c, sought) for c in cases))
        case Atom(predicate) if predicate in schema.rules:
            return _joined(not sought, _derivations(state, _atom(state, formula, binding), sought))
        case Atom():
            literal: Term = _atom(state, formula, binding)
        case Compound(name, parts):
            literal = Compound(name, tuple(_number(state, part, binding) for part in parts))
        case _:
            raise Unsupported
    return literal if sought else Compound("not", (literal,))


def effects_of(state: State, action: str, binding: Binding) -> tuple[GroundEffect, ...]:
    found = []
    for outcome in state.schema.outcomes[action]:
        whole = Compound("and", outcome.conditions)
        for case in _cases(state, outcome.variables, whole, True, binding):
            if (condition := simplified(state, whole, case)) != FALSE:
                amount = None if outcome.amount is None else _number(state, outcome.amount, case)
                found.append(
                    GroundEffect(outcome.operator, _atom(state, outcome.atom, case), amount, condition)
                )
    # Deletes come before adds, so one is void wherever the same fact is added.
    for index, effect in enumerate(found):
        if effect.operator == "delete":
            adds = (e.condition for e in found if e.operator == "add" and e.atom == effect.atom)
            unless = (simplified(state, condition, {}, False) for condition in adds)
            found[index] = effect._replace(condition=_joined(True, [effect.condition, *unless]))
    return tuple(dict.fromkeys(effect for effect in found if effect.condition != FALSE))


def _cases(
    state: State, variables: Sequence[Parameter], body: Term, sought: bool, binding: Binding
) -> list[Binding]:
    if not variables:
        return [binding]
    state.begin_question()
    fixed = [guard for guard in guards(body, sought) if state.schema.is_static(guard.formula)]
    try:
        cases = list(candidates(state, variables, fixed, binding))
    except TooMuch:
        raise Unsupported from None
    if len(cases) > MOST_CASES:
        raise Unsupported
    return sorted(cases, key=lambda case: [str(case[variable.name]) for variable in variables])


def _derivations(state: State, atom: Atom, sought: bool) -> Iterator[Term]:
    schema, args = state.schema, arguments(state, atom.terms, {})
    is_recursive = atom.predicate in schema.sources[atom.predicate]
    if is_recursive or atom.predicate in schema.changed or isinstance(args, Doubt):
        raise Unsupported
    yield TRUE if (state.get(atom.predicate, args) is True) == sought else FALSE
    for rule in schema.rules[atom.predicate]:
        if (binding := concluding(state, rule, args)) is not None:
            rest = tuple(variable for variable in rule.variables if variable.name not in binding)
            yield simplified(state, Quantified("exists", rest, rule.body), binding, sought)


def _joined(every: bool, parts: Iterable[Term]) -> Term:
    name, decisive = ("and", FALSE) if every else ("or", TRUE)
    kept: dict[Term, None] = {}
    for part in parts:
        if part == decisive:
            return decisive
        kept |= dict.fromkeys(part.parts if isinstance(part, Compound) and part.operator == name else (part,))
    return next(iter(kept)) if len(kept) == 1 else Compound(name, tuple(kept))


def _atom(state: State, atom: Atom, binding: Binding) -> Atom:
    args = arguments(state, atom.terms, binding)
    nested = any(not isinstance(t, str | Literal) and not state.schema.is_static(t) for t in atom.terms)
    if nested or isinstance(args, Doubt):
        raise Unsupported
    return Atom(atom.predicate, args)


def _number(state: State, term: Term, binding: Binding) -> Term:
    if state.schema.is_static(term):
        if isinstance(known := value(state, term, binding), float):
            return as_argument(known)
    elif isinstance(term, Atom):
        return _atom(state, term, binding)
    elif isinstance(term, Compound) and term.operator in ARITHMETIC:
        return Compound(term.operator, tuple(_number(state, part, binding) for part in term.parts))
    raise Unsupported
