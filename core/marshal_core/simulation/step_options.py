"""What can be done at a point in a procedure, for completion."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import TRUE, Compound, Formula
from marshal_core.model.procedures import Place, Procedure
from marshal_core.simulation import parameter_choices
from marshal_core.simulation.checking import Situation, situation
from marshal_core.simulation.conditions import Binding, candidates, guards, truth
from marshal_core.simulation.state import MOST_TRIES, Doubt, State, TooMuch
from marshal_core.simulation.world import Argument, World

# Completion gives up on a question sooner than checking does, and takes the answer to be yes.
_TRIES = MOST_TRIES // 20


def actions_at(world: World, procedure: Procedure, place: Place | None) -> list[str]:
    """The actions that may be doable there, with some arguments, in order of name."""
    state = situation(world, procedure, place).state
    return [name for name in sorted(world.ontology.actions) if _is_possible(state, name)]


def arguments_at(
    world: World, procedure: Procedure, place: Place | None, action: str, arguments: Sequence[str], index: int
) -> list[str]:
    """The procedure's parameters and the instances that may be an action's argument, given its others.

    First come those with which it can be done there, then those with which it could be done some time.
    """
    parameters = world.ontology.actions[action].parameters if action in world.ontology.actions else ()
    if index >= len(parameters):
        return []
    here, wanted = situation(world, procedure, place), parameters[index]
    given = _given(here, parameters, arguments, index)
    allowed = world.instances(wanted.categories)
    fixed = Compound(
        "and", tuple(need for need in world.schema.needs[action] if world.schema.is_static(need))
    )
    now = _values(here.state, action, _condition(world, action), given, wanted)
    ever = _values(here.state, action, fixed, given, wanted)
    own = [
        c.name
        for c in procedure.parameters
        if all(each in allowed for each in parameter_choices.options(world, c))
    ]

    def rank(name: str) -> int:
        instance = here.binding.get(name, name)
        return (instance not in now) + (instance not in ever)

    return sorted([*own, *allowed], key=rank)


def solutions(
    state: State,
    free: Sequence[Parameter],
    condition: Formula,
    given: Binding,
    among: Mapping[str, Collection[str]] | None = None,
    tries: int = _TRIES,
) -> Iterator[Binding]:
    """The bindings of the free variables under which a condition may hold. Raises TooMuch."""
    state.tries = tries
    settled = (guard for guard in guards(condition) if guard.variables <= given.keys())
    if all(truth(state, guard.formula, given) is not (not guard.holds) for guard in settled):
        tried = candidates(state, free, guards(condition), given, among)
        yield from (binding for binding in tried if truth(state, condition, binding) is not False)


def _is_possible(state: State, action: str) -> bool:
    try:
        return any(True for _ in _ways(state, action, _condition(state.world, action), {}))
    except TooMuch:
        return True


def _ways(
    state: State, name: str, condition: Formula, given: Binding, tries: int = _TRIES
) -> Iterator[Binding]:
    action = state.world.ontology.actions[name]
    free = [p for p in action.parameters + action.variables if p.name not in given]
    return solutions(state, free, condition, given, tries=tries)


def _condition(world: World, action: str) -> Formula:
    schema = world.ontology.actions[action]
    return schema.precondition if schema.duration is None else TRUE


def _given(
    here: Situation, parameters: Sequence[Parameter], arguments: Sequence[str], but: int
) -> Mapping[str, Argument]:
    known = here.state.world.ontology.instances
    bound = (here.binding.get(argument, argument) for argument in arguments)
    pairs = enumerate(zip(parameters, bound, strict=False))
    return {p.name: arg for i, (p, arg) in pairs if i != but and not isinstance(arg, Doubt) and arg in known}


def _values(state: State, action: str, condition: Formula, given: Binding, wanted: Parameter) -> set[object]:
    """The instances for one parameter under which a condition may hold."""
    needed = guards(condition)
    schema = state.world.ontology.actions[action]
    mentioned = frozenset[str]().union(*(guard.variables for guard in needed))
    # What the condition does not mention need not be tried.
    idle = {p.name: Doubt("") for p in schema.parameters if p.name not in mentioned and p is not wanted}
    try:
        return {way[wanted.name] for way in _ways(state, action, condition, {**idle, **given})}
    except TooMuch:
        found: set[object] = set()
    for instance in state.world.instances(wanted.categories):
        try:
            if any(_ways(state, action, condition, {**given, wanted.name: instance}, 200)):
                found.add(instance)
        except TooMuch:
            found.add(instance)
    return found
