"""Axioms: what an OWL file says of its terms beyond parents and signatures. They are shown, not edited."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from marshal_core.model.facts import Literal
from marshal_core.model.names import Kind, Ref


class Operator(StrEnum):
    """How an expression is built from its operands."""

    AND = "and"
    OR = "or"
    NOT = "not"
    ONE_OF = "one of"
    SOME = "some"  # a predicate and what it leads to, as are the next two
    ONLY = "only"
    VALUE = "value"
    SELF = "self"  # a predicate
    AT_LEAST = "at least"  # a predicate, what it leads to and a count, as are the next two
    AT_MOST = "at most"
    EXACTLY = "exactly"
    BACKWARDS = "backwards"  # a predicate, read from its value to its subject
    WITHIN = "within"  # a datatype, and its limits in words


class Expression(Struct, frozen=True, tag=True, tag_field="is"):
    """A class that has no name. A literal among its operands is a value, a count or an outside IRI."""

    operator: Operator
    operands: tuple[Ref | Literal | Expression, ...] = ()


Operand = Ref | Literal | Expression
ANYTHING, NOTHING = Expression(Operator.AND), Expression(Operator.OR)


class Claim(StrEnum):
    """What an axiom says of its operands."""

    UNDER = "under"  # a class or an instance, and a class that it is in
    SAME = "same"  # two classes with the same members
    DISJOINT = "disjoint"  # classes that share no member
    # A predicate, a class, and the categories of its signature, which says less. It lapses when they change.
    DOMAIN = "domain"
    RANGE = "range"
    IMPLIES = "implies"  # two predicates
    INVERSE = "inverse"
    FUNCTIONAL = "functional"  # a predicate
    LABELS = "labels"  # a term, and its labels in a language in which it has not exactly one


class Axiom(Struct, frozen=True):
    """A claim about some terms."""

    operator: Claim
    operands: tuple[Operand, ...]

    @property
    def refs(self) -> set[Ref]:
        return set(_refs(self.operands))

    @property
    def owners(self) -> tuple[Operand, ...]:
        """What it is about, as against what it uses to say so."""
        return self.operands if self.operator in (Claim.DISJOINT, Claim.INVERSE) else self.operands[:1]

    def tidied(self) -> Axiom | None:
        """The one spelling of this claim, or None if it says nothing."""
        if self.operator is Claim.DISJOINT:
            members = tuple(sorted(set(self.operands), key=_order))
            return Axiom(self.operator, members) if members[1:] else None
        return self

    def without(self, ref: Ref) -> Axiom | None:
        """What is left of it when a term is deleted."""
        if self.operator is Claim.DISJOINT:
            return Axiom(self.operator, tuple(each for each in self.operands if each != ref)).tidied()
        return None if ref in self.owners or self.operator is Claim.IMPLIES else self


def is_category(operand: Operand) -> bool:
    """Whether an operand is a category's name."""
    return isinstance(operand, Ref) and operand.kind is Kind.CATEGORY


def _order(operand: Operand) -> tuple[bool, str]:
    return (False, operand.name) if isinstance(operand, Ref) else (True, repr(operand))


def _refs(operands: tuple[Operand, ...]) -> Iterator[Ref]:
    for operand in operands:
        if isinstance(operand, Ref):
            yield operand
        elif isinstance(operand, Expression):
            yield from _refs(operand.operands)
