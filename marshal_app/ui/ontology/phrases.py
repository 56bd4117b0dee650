"""Signatures, conditions and effects in plain words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from marshal_core.model.facts import Literal, Parameter, Predicate
from marshal_core.model.formulas import Atom, Compound, Member, Quantified, Term, conjuncts, is_variable

_INFIX = {
    "=": "is",
    "<": "is less than",
    ">": "is more than",
    "<=": "is at most",
    ">=": "is at least",
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "increase": "goes up by",
    "decrease": "goes down by",
    "assign": "becomes",
    "scale-up": "is multiplied by",
    "scale-down": "is divided by",
}
_HEADINGS = {"at start": "At the start", "at end": "At the end", "over all": "Throughout"}

# A line of an indented list: its depth and its text.
Clause = tuple[int, str]


def role(parameter: Parameter) -> str:
    return f"{phrase(parameter.name)}, any {' or '.join(parameter.categories) or 'thing'}"


def signature_phrase(name: str, signature: Predicate) -> str:
    """A fact of the predicate, with the categories that it takes in place of instances."""
    places = [f"‹{' or '.join(parameter.categories) or 'anything'}›" for parameter in signature.parameters]
    if signature.result is None:
        return _statement(name, places)
    result = "a number" if signature.numeric else " or ".join(signature.result) or "anything"
    return f"{_value(name, places)} is {result}"


def phrase(term: Term, *, value: bool = False) -> str:
    """A term on one line. With `value`, an applied name is read as a function."""
    match term:
        case str():
            return f"‹{term[1:]}›" if is_variable(term) else term
        case Literal():
            return str(term)
        case Atom(predicate, terms):
            return (_value if value else _statement)(predicate, [phrase(t, value=True) for t in terms])
        case Member(category, member):
            return f"{phrase(member)} is in the category {category}"
        case Compound(operator, parts) if operator in _INFIX:
            words = [_operand(part) if value else phrase(part, value=True) for part in parts]
            return f" {_INFIX[operator]} ".join(words) if words[1:] else " ".join([_INFIX[operator], *words])
    return " ".join(text for _, text in clauses(term))


def clauses(formula: Term, depth: int = 0, *, effect: bool = False) -> Iterator[Clause]:
    for part in conjuncts(formula):
        match part:
            case Compound("not", (inner,)) if _is_simple(inner):
                yield depth, f"{'No longer' if effect else 'Not so'}: {phrase(inner)}"
            case Compound("when" | "imply", (condition, outcome)):
                yield from _under("If", condition, depth)
                yield from _under("Then", outcome, depth, effect=effect)
            case Quantified(operator, variables, body):
                lead = "For every" if operator == "forall" else "For some"
                yield from _under(f"{lead} {' and '.join(map(role, variables))}", body, depth, effect=effect)
            case Compound("or", parts):
                yield depth, "Any one of:"
                for option in parts:
                    several = len(list(conjuncts(option))) > 1
                    yield from _under("All of", option, depth + 1) if several else clauses(option, depth + 1)
            case Compound(operator, parts) if not _is_simple(part):
                heading = "Not so" if operator == "not" else _HEADINGS.get(operator, operator.capitalize())
                yield from _under(heading, Compound("and", parts), depth, effect=effect)
            case _:
                yield depth, phrase(part)


def _under(heading: str, formula: Term, depth: int, *, effect: bool = False) -> Iterator[Clause]:
    yield depth, f"{heading}:"
    yield from clauses(formula, depth + 1, effect=effect)


def _is_simple(term: Term) -> bool:
    return term.operator in _INFIX if isinstance(term, Compound) else not isinstance(term, Quantified)


def _operand(term: Term) -> str:
    text = phrase(term, value=True)
    return f"[{text}]" if isinstance(term, Compound) else text


def _statement(predicate: str, args: Sequence[str]) -> str:
    return " ".join([*args[:1], predicate, ", ".join(args[1:])]).strip()


def _value(function: str, args: Sequence[str]) -> str:
    return f"{function} of {', '.join(args)}" if args else function
