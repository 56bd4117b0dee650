"""Whether a condition holds in a state: true, false or in doubt (Kleene's logic)."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from marshal_core.model.facts import Literal, Parameter
from marshal_core.model.formulas import (
    Atom,
    Compound,
    Member,
    Quantified,
    Rule,
    Term,
    children,
    is_variable,
    walk,
)
from marshal_core.simulation.state import UNDEFINED, Doubt, Key, State, TooMuch, Truth, Undefined, Value
from marshal_core.simulation.world import Argument, Arguments, Pattern, value_of
from marshal_core.text.wording import as_argument

# A variable's argument, or the doubt about it.
Binding = Mapping[str, Argument | Doubt]

TOO_MUCH = Doubt("Its condition ranges over more combinations than Marshal tries.")
ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_ORDERS = {"=": (0,), "<": (-1,), ">": (1,), "<=": (-1, 0), ">=": (0, 1)}


def holds(state: State, formula: Term, binding: Binding) -> Truth:
    """Whether a condition holds. It is in doubt if finding out takes too many tries."""
    state.begin_question()
    try:
        return truth(state, formula, binding)
    except TooMuch:
        state.derived.clear()
        return TOO_MUCH


def truth(state: State, formula: Term, binding: Binding, fixpoint: _Fixpoint | None = None) -> Truth:
    """Whether a condition holds, within the tries that are left. Raises TooMuch."""
    if type(formula) is Atom:
        args = arguments(state, formula.terms, binding)
        if isinstance(args, Doubt):
            return args
        if formula.predicate in state.schema.rules:
            return _derived(state, (formula.predicate, args), fixpoint)
        found = state.get(formula.predicate, args)
        return found if isinstance(found, bool | Doubt) else Doubt(f"“{formula.predicate}” is a value.")
    match formula:
        case Compound("not", (inner,)):
            known = truth(state, inner, binding, fixpoint)
            return known if isinstance(known, Doubt) else not (known or valueless(state, inner, binding))
        case Compound("and" | "or" as name, parts):
            return _first((truth(state, part, binding, fixpoint) for part in parts), name == "or")
        case Compound("imply", (condition, outcome)):
            if (known := truth(state, condition, binding, fixpoint)) is False:
                return True
            return _first((known is not True and known, truth(state, outcome, binding, fixpoint)), True)
        case Compound(name, (left, right)) if name in _ORDERS:
            known = _compare(name, value(state, left, binding), value(state, right, binding))
            return False if known is True and valueless(state, formula, binding) else known
        case Quantified(name, variables, body):
            some = name == "exists"
            tried = candidates(state, variables, guards(body, some), binding)
            return _first((truth(state, body, each, fixpoint) for each in tried), some)
        case Member(category, term):
            member = value(state, term, binding)
            return member if isinstance(member, Doubt) else member in state.world.instances((category,))
    return Doubt("Its condition uses something that Marshal does not simulate.")


def valueless(state: State, literal: Term, binding: Binding) -> Atom | None:
    """The function over instances that a fact or a comparison names although it is undefined, if any.

    Such a condition fails, and so does its denial, unless it asks whether the function is undefined.
    """
    is_comparison = type(literal) is Compound and literal.operator in _ORDERS
    if not (is_comparison or type(literal) is Atom) or UNDEFINED in (terms := children(literal)):
        return None
    return next((t for t in terms if type(t) is Atom and value(state, t, binding) == UNDEFINED), None)


def value(state: State, term: Term, binding: Binding) -> Value:
    """The number or the instance that a term stands for."""
    match term:
        case str():
            bound = _bound(term, binding)
            return value_of(bound) if isinstance(bound, Literal) else bound
        case Literal():
            return value_of(term)
        case Atom(function, terms):
            args = arguments(state, terms, binding)
            if isinstance(args, Doubt):
                return args
            if function in state.schema.functions:
                return state.get(function, args)
            if isinstance(recorded := state.cell(function, args).value, Doubt):
                return recorded
            stated = None if function in state.schema.changed else state.world.value(function, args)
            return Undefined(f"“{function}” has no value.") if stated is None else stated
        case Compound("-", (only,)):
            return calculate("-", [0.0, value(state, only, binding)])
        case Compound(name, parts) if name in ARITHMETIC and parts:
            return calculate(name, [value(state, part, binding) for part in parts])
    return Doubt("It uses a value that Marshal does not simulate.")


def calculate(name: str, operands: Sequence[Value]) -> float | Doubt:
    numbers = [operand for operand in operands if isinstance(operand, float)]
    if len(numbers) < len(operands):
        doubts = (each for kind in (Undefined, Doubt) for each in operands if isinstance(each, kind))
        return next(doubts, Doubt("It calculates with something that is not a number."))
    if name == "/" and 0 in numbers[1:]:
        return Undefined("It divides by zero.")
    result = reduce(ARITHMETIC[name], numbers)
    return result if math.isfinite(result) else Doubt("A number has grown too large.")


def arguments(state: State, terms: Sequence[Term], binding: Binding) -> Arguments | Doubt:
    """The terms' values, or the first doubt among them."""
    args = []
    for term in terms:
        arg = _bound(term, binding) if type(term) is str else _argument(state, term, binding)
        if isinstance(arg, Doubt):
            return arg
        args.append(arg)
    return tuple(args)


def pattern(state: State, terms: Sequence[Term], binding: Binding) -> Pattern:
    """The terms' values, with None for each that is in doubt."""
    args = (_argument(state, term, binding) for term in terms)
    return tuple(None if isinstance(arg, Doubt) else arg for arg in args)


class Guard(NamedTuple):
    """A part that must have a certain truth for the whole to have the one that is sought."""

    formula: Term
    holds: bool
    variables: frozenset[str]
    plain: Atom | None  # the formula, if facts can be looked up by it


@lru_cache(maxsize=4096)
def guards(formula: Term, sought: bool = True) -> tuple[Guard, ...]:
    """The parts that must each hold, or fail, for a formula to have the truth that is sought."""
    match formula:
        case Compound("not", (inner,)):
            return guards(inner, not sought)
        case Compound(name, parts) if name == ("and" if sought else "or"):
            return tuple(guard for part in parts for guard in guards(part, sought))
        case Compound("imply", (condition, outcome)) if not sought:
            return guards(condition, True) + guards(outcome, False)
    variables = frozenset(term for term in walk(formula) if isinstance(term, str) and is_variable(term))
    flat = isinstance(formula, Atom) and all(isinstance(term, str | Literal) for term in formula.terms)
    return (
        Guard(formula, sought, variables, formula if flat and sought and isinstance(formula, Atom) else None),
    )


def candidates(
    state: State,
    variables: Sequence[Parameter],
    needed: Sequence[Guard],
    binding: Binding,
    among: Mapping[str, Collection[str]] | None = None,
) -> Iterator[Binding]:
    """Each binding of the variables under which the guards may be met, and few others. Raises TooMuch.

    It joins the facts, fewest first, and tries all of a category only for what no fact narrows down.
    `among` gives some variables fewer instances than their categories have.
    """
    free = {variable.name: state.world.instances(variable.categories) for variable in variables}
    free |= among or {}
    simple = [guard for guard in needed if guard.variables & free.keys() and _is_cheap(state, guard.formula)]
    return _join(state, free, simple, {k: v for k, v in binding.items() if k not in free})


def _join(
    state: State, free: Mapping[str, Collection[str]], needed: Sequence[Guard], binding: Binding
) -> Iterator[Binding]:
    waiting = []
    for guard in needed:
        if not guard.variables.isdisjoint(free):
            waiting.append(guard)
        elif truth(state, guard.formula, binding) is (not guard.holds):
            return
    if not free:
        yield binding
        return
    terms, rows = _narrowest(state, free, waiting, binding)
    places = [(term, index) for index, term in enumerate(terms) if isinstance(term, str) and term in free]
    rest = {name: allowed for name, allowed in free.items() if name not in terms}
    state.spend(len(rows))
    for row in dict.fromkeys(tuple(row[index] for _, index in places) for row in rows):
        extended = dict(binding)
        for (name, _), arg in zip(places, row, strict=True):
            if arg not in free[name] or extended.setdefault(name, arg) != arg:
                break
        else:
            yield from _join(state, rest, waiting, extended)


def _narrowest(
    state: State, free: Mapping[str, Collection[str]], needed: Sequence[Guard], binding: Binding
) -> tuple[Sequence[Term], Sequence[Arguments]]:
    best: tuple[int, Atom, Pattern] | None = None
    for atom in (guard.plain for guard in needed if guard.plain and state.is_listed(guard.plain.predicate)):
        bound = (binding.get(t, t) if isinstance(t, str) else t for t in atom.terms)
        sought = tuple(b if isinstance(b, str | Literal) and not is_variable(b) else None for b in bound)
        size = len(state.world.rows(atom.predicate, sought))
        if best is None or size < best[0]:
            best = size, atom, sought
    if best:
        return best[1].terms, state.matching(best[1].predicate, best[2])
    name = next(iter(free))
    return (name,), [(instance,) for instance in free[name]]


def _is_cheap(state: State, formula: Term) -> bool:
    if isinstance(formula, Atom):
        return formula.predicate not in state.schema.rules
    return isinstance(formula, Member) or (isinstance(formula, Compound) and formula.operator in _ORDERS)


def _bound(name: str, binding: Binding) -> Argument | Doubt:
    if name in binding:
        return binding[name]
    return Doubt("Part of it is not filled in.") if is_variable(name) or not name else name


def _argument(state: State, term: Term, binding: Binding) -> Argument | Doubt:
    if isinstance(term, str):
        return _bound(term, binding)
    if isinstance(term, Literal):
        return term
    known = value(state, term, binding)
    return known if isinstance(known, Doubt) else as_argument(known)


def _first(truths: Iterable[Truth], decisive: bool) -> Truth:
    """A disjunction if truth is decisive, and a conjunction if falsehood is."""
    result: Truth = not decisive
    for each in truths:
        if each is decisive:
            return each
        if isinstance(result, bool):
            result = each
    return result


def _compare(name: str, left: Value, right: Value) -> Truth:
    for side in (left, right):
        if isinstance(side, Doubt):
            return side
    if isinstance(left, float) and isinstance(right, float):
        # Sums of decimals are not exact in binary.
        same = math.isclose(left, right, rel_tol=1e-12, abs_tol=1e-12)
        return (0 if same else -1 if left < right else 1) in _ORDERS[name]
    return left == right if name == "=" else Doubt("It compares things that are not numbers.")


class _Fixpoint:
    """The least fixpoint of rules that depend on one another, over only the facts that one question needs."""

    def __init__(self, state: State, goal: Key) -> None:
        self.state, self.cycle = state, state.schema.cycles[goal[0]]
        self.known: dict[Key, Truth] = {goal: False}
        self.users: dict[Key, dict[Key, None]] = {}
        self.todo = {goal: None}
        self.current = goal

    def solve(self, goal: Key) -> Truth:
        while self.todo and self.known[goal] is not True:
            self.current, _ = self.todo.popitem()
            before = self.known[self.current]
            found = True if before is True else _first(self._ways(*self.current), True)
            if found is not before and (found is True or before is False):
                self.known[self.current] = found
                self.todo |= self.users.get(self.current, {})
        self.state.derived |= {key: t for key, t in self.known.items() if t is True or not self.todo}
        return self.known[goal]

    def so_far(self, key: Key) -> Truth:
        self.users.setdefault(key, {})[self.current] = None
        if key not in self.known:
            self.known[key], self.todo[key] = False, None
        return self.known[key]

    def _ways(self, predicate: str, args: Arguments) -> Iterator[Truth]:
        state = self.state
        state.spend(1)
        stated = state.get(predicate, args)
        yield stated if isinstance(stated, Doubt) else stated is True
        for rule in state.schema.rules[predicate]:
            if (binding := concluding(state, rule, args)) is not None:
                rest = tuple(variable for variable in rule.variables if variable.name not in binding)
                yield truth(
                    state, Quantified("exists", rest, rule.body) if rest else rule.body, binding, self
                )


def _derived(state: State, key: Key, fixpoint: _Fixpoint | None) -> Truth:
    if key in state.derived:
        return state.derived[key]
    if key[0] in state.schema.paradoxes:
        return Doubt(f"The rules for “{key[0]}” depend on its own denial.")
    if fixpoint and key[0] in fixpoint.cycle:
        return fixpoint.so_far(key)
    return _Fixpoint(state, key).solve(key)


def concluding(state: State, rule: Rule, args: Arguments) -> Binding | None:
    """The binding under which the rule's head has these arguments."""
    if not isinstance(rule.head, Atom) or len(rule.head.terms) != len(args):
        return None
    binding: dict[str, Argument] = {}
    for term, arg in zip(rule.head.terms, args, strict=True):
        if (binding.setdefault(term, arg) if isinstance(term, str) and is_variable(term) else term) != arg:
            return None
    typed = (v for v in rule.variables if v.categories and v.name in binding)
    return binding if all(binding[v.name] in state.world.instances(v.categories) for v in typed) else None
