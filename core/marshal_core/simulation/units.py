"""The unit of each of the world's functions, which PDDL lacks: the first that a procedure uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.formulas import Atom, Compound, Formula, Quantified, Term, conjuncts, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step, StepKind, outline, targets_of
from marshal_core.text import units
from marshal_core.text.quantities import numbers
from marshal_core.text.wording import display, number_text

# By the function's name.
Units = Mapping[str, str]

_COMPARISONS = frozenset({"=", "<", ">", "<=", ">="})


def units_of(ontology: Ontology, procedure: Procedure) -> dict[str, str]:
    """Each function's unit: the first in reading order, with a called procedure read at its first call."""
    found, seen = dict[str, str](), set[str]()

    def uses(procedure: Procedure) -> Iterator[tuple[str, str] | Procedure]:
        yield from _uses(procedure.start)
        for _, step in outline(procedure.steps):
            if step.condition or step.quantity:
                yield from _uses_in(step)
            if step.kind is StepKind.CALL:
                names = [
                    name for name in targets_of(step) if name in ontology.procedures and name not in seen
                ]
                seen.update(names)
                yield from (ontology.procedures[name] for name in names)
        yield from _uses(procedure.goal)

    # A stack, since calls may go deeper than Python's recursion.
    stack = [uses(procedure)]
    while stack:
        if (use := next(stack[-1], None)) is None:
            stack.pop()
        elif isinstance(use, Procedure):
            stack.append(uses(use))
        else:
            found.setdefault(*use)
    return found


def _uses_in(step: Step) -> Iterator[tuple[str, str]]:
    """Each function that the step gives a unit, with that unit."""
    if step.condition:
        yield from _uses(step.condition)
    if (quantity := step.quantity) and quantity.fluent and quantity.unit:
        yield quantity.fluent.predicate, quantity.unit


def as_written(step: Step) -> Formula | None:
    """The step's condition, together with the bounds on its quantity if that is one of the world's."""
    parts: list[Formula] = [step.condition] if step.condition else []
    if (quantity := step.quantity) and (fluent := quantity.fluent):
        # A strict bound is in the condition as well, where a file may give it without its unit.
        parts = [_with_unit(part, fluent, quantity.unit, numbers(quantity)) for part in parts]
        bounds = [(">=", quantity.low), ("<=", quantity.high)]
        if quantity.low is None and quantity.high is None:
            bounds = [("=", quantity.nominal)]
        tests = [Compound(sign, (fluent, _number(n, quantity.unit))) for sign, n in bounds if n is not None]
        strict = [each for part in parts for each in conjuncts(part)]
        parts += [test for test in tests if Compound(test.operator[0], test.parts) not in strict]
    return Compound("and", tuple(parts)) if parts[1:] else parts[0] if parts else None


def converted(formula: Formula, known: Units) -> Formula:
    """The formula with each number in the unit of the function that it is compared with, if it can be."""
    match formula:
        case _ if not known:
            return formula
        case Compound(sign, (Atom(name) as left, right)) if sign in _COMPARISONS and name in known:
            return Compound(sign, (left, _in_unit(right, known[name], known)))
        case Compound(sign, (left, Atom(name) as right)) if sign in _COMPARISONS and name in known:
            return Compound(sign, (_in_unit(left, known[name], known), right))
        case Compound(operator, parts):
            return Compound(
                operator, tuple(converted(p, known) if isinstance(p, Formula) else p for p in parts)
            )
        case Quantified(operator, variables, body):
            return Quantified(operator, variables, converted(body, known))
    return formula


def clashes(ontology: Ontology, formula: Term, known: Units) -> Iterator[str]:
    """Each comparison of unlike units, as the rest of a sentence that begins "Step 3 "."""
    if known:
        for function, other in _compared(formula):
            if isinstance(other, Literal):
                yield from clash(ontology, function, other.unit, known)
            elif isinstance(other, Atom) and other.predicate in known:
                yield from clash(ontology, function, known[other.predicate], known)


def clash(ontology: Ontology, function: str, unit: str, known: Units) -> Iterator[str]:
    if unit and not units.comparable(unit, own := known.get(function, unit)):
        name = display(ontology, Ref(Kind.PREDICATE, function))
        yield f"takes {name} in {unit}, which cannot be compared with {own}, its first unit in this procedure"


def without_units(term: Term) -> Term:
    match term:
        case Literal(text, type, language):
            return Literal(text, type, language)
        case Compound(operator, parts):
            return Compound(operator, tuple(map(without_units, parts)))
    return term


def _compared(formula: Term) -> Iterator[tuple[str, Term]]:
    for part in walk(formula):
        if isinstance(part, Compound) and part.operator in _COMPARISONS and len(part.parts) == 2:
            for one, other in (part.parts, part.parts[::-1]):
                if isinstance(one, Atom):
                    yield one.predicate, other


def _uses(formula: Term) -> Iterator[tuple[str, str]]:
    return (
        (name, other.unit) for name, other in _compared(formula) if isinstance(other, Literal) and other.unit
    )


def _number(number: float, unit: str = "") -> Literal:
    return Literal(number_text(number), NUMBER, unit=unit)


def _in_unit(term: Term, unit: str, known: Units) -> Term:
    if isinstance(term, Literal) and term.unit:
        number = units.converted(float(term.text), term.unit, unit)
        return term if number is None else _number(number, unit)
    if isinstance(term, Atom) and (own := known.get(term.predicate, unit)) != unit:
        zero, far = (units.converted(number, own, unit) for number in (0, 1e6))
        if zero is not None and far is not None:
            return Compound("+", (Compound("*", (term, _number((far - zero) / 1e6))), _number(zero)))
    return term


def _with_unit(formula: Formula, fluent: Atom, unit: str, bounds: tuple[float | None, ...]) -> Formula:
    match formula:
        case Compound(sign, (left, Literal(text, "number", unit=""))) if left == fluent:
            return Compound(sign, (left, _number(float(text), unit))) if float(text) in bounds else formula
        case Compound("and", parts):
            each = (_with_unit(p, fluent, unit, bounds) if isinstance(p, Formula) else p for p in parts)
            return Compound("and", tuple(each))
    return formula
