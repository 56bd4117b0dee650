"""Conditions and effects, and the actions and rules made of them."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from marshal_core.model.facts import Literal, Parameter


class Atom(Struct, frozen=True, tag=True, tag_field="is"):
    """A predicate or a function, applied."""

    predicate: str
    terms: tuple[Term, ...] = ()


class Member(Struct, frozen=True, tag=True, tag_field="is"):
    """A test of category, which a domain without types writes as a unary predicate."""

    category: str
    term: Term


class Compound(Struct, frozen=True, tag=True, tag_field="is"):
    """A built-in operator, in lower case: and, or, not, imply, when, =, <, +, increase, "at start"..."""

    operator: str
    parts: tuple[Term, ...] = ()


class Quantified(Struct, frozen=True, tag=True, tag_field="is"):
    """A formula over variables, whose `operator` is forall or exists."""

    operator: str
    variables: tuple[Parameter, ...]
    body: Formula


Formula = Atom | Member | Compound | Quantified
# A string is a variable or the name of an instance.
Term = str | Literal | Formula

TRUE = Compound("and")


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
