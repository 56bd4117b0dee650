"""Conditions and effects, and the actions and rules made of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from marshal_core.model.facts import Literal, Parameter


class Atom(Struct, frozen=True, tag=True, tag_field="is", gc=False):
    """A predicate or a function, applied."""

    predicate: str
    terms: tuple[Term, ...] = ()


class Member(Struct, frozen=True, tag=True, tag_field="is", gc=False):
    """A test of category, which a domain without types writes as a unary predicate."""

    category: str
    term: Term


class Compound(Struct, frozen=True, tag=True, tag_field="is", gc=False):
    """A built-in operator, in lower case: and, or, not, imply, when, =, <, +, increase, "at start"..."""

    operator: str
    parts: tuple[Term, ...] = ()


class Quantified(Struct, frozen=True, tag=True, tag_field="is", gc=False):
    """A formula over variables, whose `operator` is forall or exists."""

    operator: str
    variables: tuple[Parameter, ...]
    body: Formula


Formula = Atom | Member | Compound | Quantified
# A string is a variable or the name of an instance.
Term = str | Literal | Formula

TRUE = Compound("and")
THING = "?thing"
MOMENTS = ("at start", "at end", "over all")


class Action(Struct, frozen=True, omit_defaults=True):
    """Something that can be done, with what it needs and what it brings about.

    `duration` is set for a durative action. `variables` are bound by the precondition (PDDL's :vars).
    """

    parameters: tuple[Parameter, ...] = ()
    precondition: Formula = TRUE
    effect: Formula = TRUE
    duration: Formula | None = None
    variables: tuple[Parameter, ...] = ()


class Rule(Struct, frozen=True):
    """A derived predicate or an axiom: `head` holds for each binding of `variables` that meets `body`."""

    variables: tuple[Parameter, ...]
    head: Formula
    body: Formula


def is_plain(action: Action) -> bool:
    """Whether it is just a verb and the one thing that it acts on, as a mined action is."""
    return [parameter.name for parameter in action.parameters] == [THING]


def is_variable(term: Term) -> bool:
    """Whether a term is a variable, such as "?tool"."""
    # A lone question mark is a name in real files.
    return isinstance(term, str) and len(term) > 1 and term[0] == "?"


def denial(formula: Formula) -> Formula:
    """The formula's negation, without a double "not"."""
    match formula:
        case Compound("not", (inner,)) if isinstance(inner, Formula):
            return inner
    return Compound("not", (formula,))


def children(term: Term) -> tuple[Term, ...]:
    """The terms directly within a term."""
    match term:
        case Atom():
            return term.terms
        case Compound():
            return term.parts
        case Member():
            return (term.term,)
        case Quantified():
            return (term.body,)
    return ()


def walk(term: Term) -> Iterator[Term]:
    """The term and everything in it, from the top down."""
    yield term
    for child in children(term):
        yield from walk(child)


def conjuncts(formula: Term) -> Iterator[Term]:
    """The parts of a conjunction, however it is nested."""
    if isinstance(formula, Compound) and formula.operator == "and":
        for part in formula.parts:
            yield from conjuncts(part)
    else:
        yield formula


def ground(formula: Formula, binding: Mapping[str, object]) -> Formula:
    """The formula with the arguments that are known in place of its variables."""

    def filled(term: Term) -> Term:
        if isinstance(term, str):
            return arg if isinstance(arg := binding.get(term), str | Literal) else term
        return ground(term, binding) if isinstance(term, Formula) else term

    match formula:
        case Atom(predicate, terms):
            return Atom(predicate, tuple(map(filled, terms)))
        case Member(category, term):
            return Member(category, filled(term))
        case Compound(operator, parts):
            return Compound(operator, tuple(map(filled, parts)))
    shadowed = {variable.name for variable in formula.variables}
    outer = {name: arg for name, arg in binding.items() if name not in shadowed}
    return Quantified(formula.operator, formula.variables, ground(formula.body, outer))


def separate_needs(action: Action) -> list[Term]:
    """The conjuncts of an action's precondition. Those about its own variables are together one need."""
    parts, own = list(conjuncts(action.precondition)), {variable.name for variable in action.variables}
    if not own:
        return parts
    joint = tuple(part for part in parts if any(term in own for term in walk(part)))
    whole = Quantified("exists", action.variables, Compound("and", joint))
    return [*(part for part in parts if part not in joint), whole]


@lru_cache(maxsize=1024)
def needs_of(action: Action) -> tuple[Formula, ...]:
    """An action's needs: its parameters' categories, as tests, and then the parts of its precondition."""
    tests = [as_test(parameter) for parameter in action.parameters if parameter.categories]
    parts = separate_needs(action)
    return tuple(dict.fromkeys([*tests, *(part for part in parts if isinstance(part, Formula))]))


def as_test(parameter: Parameter) -> Formula:
    """The condition that a parameter's value is in one of its categories."""
    tests = tuple(Member(category, parameter.name) for category in parameter.categories)
    return tests[0] if len(tests) == 1 else Compound("or" if tests else "and", tests)


def timed(formula: Formula, old: Formula, moment: str) -> Formula:
    """The formula with a moment on each statement that is new, as an action that takes time needs."""
    kept = set(conjuncts(old))
    parts = tuple(
        part
        if part in kept or (isinstance(part, Compound) and part.operator in MOMENTS)
        else Compound(moment, (part,))
        for part in conjuncts(formula)
    )
    return formula if parts == tuple(conjuncts(formula)) else Compound("and", parts)
