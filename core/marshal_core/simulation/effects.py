"""Changing a state: by an action, by supposing a condition, or by losing track of something."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Atom, Compound, Quantified, Term, separate_needs
from marshal_core.simulation.conditions import (
    TOO_MUCH,
    Binding,
    arguments,
    calculate,
    candidates,
    guards,
    holds,
    pattern,
    truth,
    value,
    valueless,
)
from marshal_core.simulation.schema import ActionEffect, literals
from marshal_core.simulation.state import (
    Doubt,
    Either,
    Key,
    State,
    TooMuch,
    Touch,
    Truth,
    Undefined,
    Vague,
    Value,
)
from marshal_core.simulation.world import Argument
from marshal_core.text.wording import term_text

_OPERATIONS = {"increase": "+", "decrease": "-", "scale-up": "*", "scale-down": "/"}
_TRUTHS = {"add": True, "delete": False}
# Updates of one value go together only if their order does not matter.
_WAYS = {"assign": "assign", "increase": "sum", "decrease": "sum", "scale-up": "scale", "scale-down": "scale"}
_COST = "total-cost"  # which planners count from zero, whether or not a problem says so


class Flaw(NamedTuple):
    """An effect that is undefined, or at odds with another. `predicate` follows "Step 3" in a sentence."""

    predicate: str
    certain: bool


def bind(state: State, name: str, args: Sequence[Argument | Doubt]) -> Binding:
    """The binding of an action's parameters, and of the variables that its precondition decides."""
    action = state.world.ontology.actions[name]
    binding = {parameter.name: arg for parameter, arg in zip(action.parameters, args, strict=True)}
    if not action.variables:
        return binding
    state.begin_question()
    try:
        ways = candidates(state, action.variables, guards(action.precondition), binding)
        found = [way for way in ways if truth(state, action.precondition, way) is not False]
    except TooMuch:
        found = []
    doubt = Doubt(f"“{name}” can be done in more than one way.")
    for variable in action.variables:
        values = {way[variable.name] for way in found}
        binding[variable.name] = values.pop() if len(values) == 1 else doubt
    return binding


def needs(state: State, name: str) -> Sequence[Term]:
    action = state.world.ontology.actions[name]
    return separate_needs(action) if action.variables else state.schema.needs[name]


def unmet(state: State, name: str, binding: Binding) -> list[Term]:
    """The action's needs that are certainly not met."""
    return [need for need in needs(state, name) if holds(state, need, binding) is False]


def apply(state: State, name: str, binding: Binding, doubt: Doubt | None = None) -> list[Flaw]:
    """Do an action, whether or not it can be done. With `doubt`, what it would change is unknown instead.

    Every condition and amount is read in the state before it, and deletes come before adds.
    What a flawed effect would have changed is unknown after it.
    """
    flaws: list[Flaw] = []
    updates: dict[Key, tuple[str, Truth]] = {}
    writes: dict[Key, Value] = {}
    sums: set[Key] = set()
    blurs = []
    for outcome, each, applies in sorted(_firing(state, name, binding, doubt), key=_adds):
        predicate = outcome.atom.predicate
        args = arguments(state, outcome.atom.terms, each)
        if isinstance(applies, Undefined):
            flaws.append(Flaw(f"has an effect that may be undefined. {applies.reason[:-1]}", False))
        if lacking := _lacking(state, outcome, each):
            flaws.append(Flaw(f"has an effect that is undefined. {lacking.reason[:-1]}", applies is True))
            applies = lacking
        if isinstance(args, Doubt):
            blurs.append(
                Vague(
                    predicate,
                    pattern(state, outcome.atom.terms, each),
                    _TRUTHS.get(outcome.operator),
                    Doubt(args.reason),
                )
            )
            continue
        key = predicate, args
        old = writes[key] if key in writes else state.cell(*key).value
        new = _new_value(state, outcome, each, old)
        if isinstance(new, Undefined) and not lacking:
            flaws.append(Flaw(f"has an effect that is undefined. {new.reason[:-1]}", applies is True))
        if outcome.amount is not None:
            way = _WAYS[outcome.operator]
            earlier, applied = updates.setdefault(key, (way, applies))
            if key in writes and (way != earlier or (way == "assign" and new != old)):
                matter = term_text(state.world.ontology, Atom(*key))
                known = way != earlier or not (isinstance(new, Doubt) or isinstance(old, Doubt))
                sure = known and applies is True and applied is True
                flaws.append(Flaw(f"{'sets' if sure else 'may set'} the {matter} in two ways at once", sure))
                new = Doubt(f"The {matter} was set in two ways at once.")
        writes[key] = _plain(applies if isinstance(applies, Doubt) and new != old else new)
        if outcome.operator in ("increase", "decrease"):
            sums.add(key)
    for vague in blurs:
        if vague.value is not True:
            state.blur(vague)
    for key, new in writes.items():
        if state.touches is not None:
            state.touches.append(Touch(*key, state.site, new, state.cell(*key).value != new, key in sums))
        state.put(key, new)
    for vague in blurs:
        if vague.value is True:
            state.blur(vague)
    return flaws


def assume(state: State, formula: Term, binding: Binding, sought: bool, doubt: Doubt) -> None:
    """Make a condition true, or false. Where there is no one way to, what it rests on falls into doubt."""
    for guard in guards(formula, sought):
        if holds(state, guard.formula, binding) is guard.holds:
            continue
        match guard.formula:
            case Atom(predicate, terms) if predicate not in state.schema.rules:
                _write(state, predicate, terms, binding, guard.holds, guard.holds)
            case Compound("=", (Atom(function, terms), amount)) if (
                guard.holds and function in state.schema.functions
            ):
                _write(state, function, terms, binding, value(state, amount, binding), False)
            case Quantified("forall" | "exists" as name, variables, body) if guard.holds == (
                name == "forall"
            ):
                for each in bindings(state, variables, body, not guard.holds, binding) or ():
                    assume(state, body, each, guard.holds, doubt)
            case _:
                put_in_doubt(state, guard.formula, binding, guard.holds, doubt, anything=True)


def put_in_doubt(
    state: State, formula: Term, binding: Binding, sought: bool, doubt: Doubt, anything: bool = False
) -> None:
    """Put in doubt whatever keeps a condition from the truth that is sought, of what actions can change."""
    schema = state.schema
    if isinstance(formula, Quantified) and sought == (formula.operator == "forall"):
        for each in bindings(state, formula.variables, formula.body, not sought, binding) or ():
            put_in_doubt(state, formula.body, each, sought, doubt, anything)
        return
    for atom, helps in literals(formula, sought):
        if not anything and schema.is_static(atom):
            continue
        args = pattern(state, atom.terms, binding)
        if atom.predicate in schema.functions:
            state.blur(Vague(atom.predicate, args, None, doubt))
        elif None in args:
            state.blur(Vague(atom.predicate, args, helps, doubt))
        elif holds(state, atom, binding) is not helps:
            _write(state, atom.predicate, atom.terms, binding, doubt, helps)
            if not helps and atom.predicate in schema.rules:
                _put_sources_in_doubt(state, atom.predicate, doubt)


def forget(state: State, args: Sequence[Argument | Doubt], doubt: Doubt) -> None:
    """Put in doubt what an action could do with these arguments: the changeable facts about them alone."""
    names = sorted({arg for arg in args if isinstance(arg, str)})
    for predicate in sorted(state.schema.changed):
        if signature := state.world.ontology.predicates.get(predicate):
            allowed = (state.world.instances(parameter.categories) for parameter in signature.parameters)
            for row in product(*([name for name in names if name in each] for each in allowed)):
                state.put((predicate, row), doubt)


def bindings(
    state: State, variables: Sequence[Parameter], formula: Term, sought: bool, binding: Binding
) -> list[Binding] | None:
    """The bindings under which a formula may have the sought truth, or None if there are too many."""
    state.begin_question()
    try:
        tried = candidates(state, variables, guards(formula, sought), binding)
        return [each for each in tried if truth(state, formula, each) is not (not sought)]
    except TooMuch:
        return None


def _firing(
    state: State, name: str, binding: Binding, doubt: Doubt | None
) -> Iterator[tuple[ActionEffect, Binding, Truth]]:
    for outcome in state.schema.outcomes[name]:
        unsure = doubt or (None if outcome.certain else Doubt(f"What “{name}” does is left to chance."))
        if not outcome.variables and not outcome.conditions:
            yield outcome, binding, unsure or True
            continue
        condition = Compound("and", outcome.conditions)
        # Deleting changes only what holds, which spares a walk through the whole category.
        narrowed = Compound("and", (condition, outcome.atom)) if outcome.operator == "delete" else condition
        if outcome.atom.predicate in state.schema.rules or state.touches is not None:
            narrowed = condition
        found = bindings(state, outcome.variables, narrowed, True, binding)
        if found is None:
            yield outcome, {**binding, **{v.name: TOO_MUCH for v in outcome.variables}}, TOO_MUCH
        for each in found or ():
            yield outcome, each, unsure or holds(state, condition, each)


def _adds(firing: tuple[ActionEffect, Binding, Truth]) -> bool:
    return firing[0].operator != "delete"


def _lacking(state: State, outcome: ActionEffect, binding: Binding) -> Undefined | None:
    """Why an effect is about nothing, or copies nothing: a function over instances in it is undefined."""
    amount = outcome.amount
    parts = (outcome.atom, amount, Compound("=", (amount,))) if isinstance(amount, Atom) else (outcome.atom,)
    for part in parts:
        if function := valueless(state, part, binding):
            named = Atom(function.predicate, tuple(a or "" for a in pattern(state, function.terms, binding)))
            return Undefined(f"The {term_text(state.world.ontology, named)} has no value.")
    return None


def _new_value(state: State, outcome: ActionEffect, binding: Binding, old: Value) -> Value:
    if outcome.amount is None:
        return _TRUTHS[outcome.operator]
    if outcome.atom.predicate == _COST and isinstance(old, Undefined):
        old = 0.0
    amount = value(state, outcome.amount, binding)
    return amount if outcome.operator == "assign" else calculate(_OPERATIONS[outcome.operator], [old, amount])


def _plain(new: Value) -> Value:
    """A fork's cells are those of the value that was read, not of the one that is written.

    What is undefined is a flaw once, and merely unknown from then on.
    """
    return Doubt(new.reason) if isinstance(new, Either | Undefined) else new


def _write(
    state: State, predicate: str, terms: Sequence[Term], binding: Binding, new: Value, displaces: bool
) -> None:
    args = arguments(state, terms, binding)
    if isinstance(args, Doubt):
        return
    if (
        displaces
        and predicate in state.schema.exclusive
        and len(others := state.of_subject(predicate, args)) == 1
    ):
        state.put((predicate, others[0]), False if new is True else new)
    state.put((predicate, args), new)


def _put_sources_in_doubt(state: State, derived: str, doubt: Doubt) -> None:
    """A derived fact ceases only when what it rests on changes."""
    predicates = state.world.ontology.predicates
    for name in sorted(state.schema.sources[derived] & state.schema.changed & predicates.keys()):
        state.blur(Vague(name, (None,) * len(predicates[name].parameters), None, doubt))
