"""An ontology's axioms, arranged by what sets each one off."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from marshal_core.model.axioms import ANYTHING, NOTHING, Axiom, Claim, Expression, Operand, Operator
from marshal_core.model.facts import Literal
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.usage import is_in_force

_DENYING = (Operator.NOT, Operator.AT_MOST, Operator.EXACTLY)

Grounds = frozenset[Axiom]
NO_GROUNDS: Grounds = frozenset()


class Need(NamedTuple):
    """That a predicate leads to at least so many of a class."""

    link: Operand
    filler: Operand
    least: int


def need_of(operand: Operand) -> Need | None:
    """What an expression says must exist."""
    match operand:
        case Expression(Operator.SOME, (link, filler)):
            return Need(link, filler, 1)
        case Expression(Operator.VALUE, (link, value)):
            return Need(link, Expression(Operator.ONE_OF, (value,)), 1)
        case Expression(Operator.AT_LEAST | Operator.EXACTLY, (link, filler, Literal(count))) if int(count):
            return Need(link, filler, int(count))
    return None


def backwards(link: Operand) -> Operand:
    """A predicate the other way round."""
    return link.operands[0] if isinstance(link, Expression) else Expression(Operator.BACKWARDS, (link,))


class AxiomIndex:
    """The axioms, by the class or the predicate that makes each one apply.

    `implied` gives what holds of every member of a class. `sufficient` gives, under one of the categories
    that a definition begins with, the whole definition and the class that it is enough for.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.implied: dict[Operand, list[tuple[Operand, Axiom]]] = defaultdict(list)
        self.sufficient: dict[Operand, list[tuple[Operand, Operand, Axiom]]] = defaultdict(list)
        self.disjoint: dict[Operand, list[Axiom]] = defaultdict(list)
        self.functional: dict[Operand, Axiom] = {}
        self._domains: dict[Operand, tuple[Operand, Axiom]] = {}
        self._wider: dict[Operand, list[tuple[Operand, Axiom]]] = defaultdict(list)
        self._reached: dict[Operand, dict[Operand, Grounds]] = {}
        if ontology.axioms:
            for name, signature in ontology.predicates.items():
                for claim, allowed in zip((Claim.DOMAIN, Claim.RANGE), signature.places, strict=False):
                    if either := tuple(Ref(Kind.CATEGORY, category) for category in allowed):
                        whole = Expression(Operator.OR, either) if either[1:] else either[0]
                        self._add(Axiom(claim, (Ref(Kind.PREDICATE, name), whole)))
        # In one order, so that the same chain is found however the ontology came to be.
        if self.can_clash:
            for axiom in sorted(ontology.axioms, key=repr):
                if is_in_force(ontology, axiom):
                    self._add(axiom)

    @cached_property
    def can_clash(self) -> bool:
        """Whether any axiom denies anything. Without one, nothing can be contradicted."""
        return any(a.operator is Claim.DISJOINT or _denies(a.operands) for a in self.ontology.axioms)

    def wider(self, link: Operand) -> dict[Operand, Grounds]:
        """A predicate and all that it implies, each with the axioms that say so."""
        if link not in self._reached:
            reached, todo = {link: NO_GROUNDS}, [link]
            for each in todo:
                for other, axiom in self._wider.get(each, ()):
                    if other not in reached:
                        reached[other] = reached[each] | {axiom}
                        todo.append(other)
            self._reached[link] = reached
        return self._reached[link]

    def domains(self, link: Operand) -> Iterator[tuple[Operand, Grounds]]:
        """The classes that whatever has a predicate is in. Its ranges are those of it `backwards`."""
        for each, grounds in self.wider(link).items():
            if each in self._domains:
                domain, axiom = self._domains[each]
                yield domain, grounds | {axiom}

    def _add(self, axiom: Axiom) -> None:
        first, second = axiom.operands[0], axiom.operands[1] if axiom.operands[1:] else ANYTHING
        match axiom.operator:
            case Claim.UNDER:
                self._include(first, second, axiom)
            case Claim.SAME:
                self._include(first, second, axiom)
                self._include(second, first, axiom)
            case Claim.DISJOINT:
                for member in axiom.operands:
                    self.disjoint[member].append(axiom)
                    if isinstance(member, Expression):
                        self._include(member, member, axiom)
            case Claim.DOMAIN | Claim.RANGE:
                self._domains[first if axiom.operator is Claim.DOMAIN else backwards(first)] = second, axiom
            case Claim.IMPLIES:
                self._widen(first, second, axiom)
            case Claim.INVERSE:
                self._widen(first, backwards(second), axiom)
                self._widen(second, backwards(first), axiom)
            case Claim.FUNCTIONAL:
                self.functional[first] = axiom

    def _include(self, narrow: Operand, wide: Operand, axiom: Axiom) -> None:
        if not isinstance(narrow, Expression):
            self.implied[narrow].append((wide, axiom))
        elif narrow.operator is Operator.OR:
            for part in narrow.operands:
                self._include(part, wide, axiom)
        else:
            parts = narrow.operands if narrow.operator is Operator.AND else ()
            first = next((part for part in parts if isinstance(part, Ref)), ANYTHING)
            self.sufficient[first].append((narrow, wide, axiom))

    def _widen(self, narrow: Operand, wide: Operand, axiom: Axiom) -> None:
        self._wider[narrow].append((wide, axiom))
        self._wider[backwards(narrow)].append((backwards(wide), axiom))


def _denies(operands: tuple[Operand, ...]) -> bool:
    return any(
        isinstance(each, Expression)
        and (each.operator in _DENYING or each == NOTHING or _denies(each.operands))
        for each in operands
    )
