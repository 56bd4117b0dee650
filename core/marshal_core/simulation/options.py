"""What can be done at a point in a procedure, for completion."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import TRUE, Compound, Formula
from marshal_core.model.procedures import Place, Procedure
from marshal_core.simulation import choices
from marshal_core.simulation.checking import Situation, situation
from marshal_core.simulation.conditions import Binding, candidates, guards, truth
from marshal_core.simulation.state import MOST_TRIES, Doubt, State, TooMuch
from marshal_core.simulation.world import Argument, World

# Completion gives up on a question sooner than checking does, and takes the answer to be yes.
_TRIES = MOST_TRIES // 20


def actions_at(world: World, procedure: Procedure, place: Place | None) -> list[str]:
    """The actions that may be doable there, with some arguments, in order of name."""
    state = situation(world, procedure, place).state
    return [name for name in sorted(world.ontology.actions) if is_possible(state, name, {})]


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
    own = [c.name for c in procedure.parameters if all(each in allowed for each in choices.options(world, c))]

    def rank(name: str) -> int:
        instance = here.binding.get(name, name)
        return (instance not in now) + (instance not in ever)

    return sorted([*own, *allowed], key=rank)


def is_possible(state: State, action: str, given: Binding) -> bool:
    """Whether some arguments, besides those given, may let the action be done."""
    try:
        return any(True for _ in ways(state, action, _condition(state.world, action), given))
    except TooMuch:
        return True


def ways(
    state: State, action: str, condition: Formula, given: Binding, tries: int = _TRIES
) -> Iterator[Binding]:
    """The bindings of an action's parameters under which a condition may hold. Raises TooMuch."""
    schema = state.world.ontology.actions[action]
    free = [p for p in schema.parameters + schema.variables if p.name not in given]
    state.tries = tries
    if any(
        truth(state, g.formula, given) is (not g.holds)
        for g in guards(condition)
        if g.variables <= given.keys()
    ):
        return
    for binding in candidates(state, free, guards(condition), given):
        if truth(state, condition, binding) is not False:
            yield binding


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
        return {way[wanted.name] for way in ways(state, action, condition, {**idle, **given})}
    except TooMuch:
        found: set[object] = set()
    for instance in state.world.instances(wanted.categories):
        try:
            found |= (
                {instance}
                if any(ways(state, action, condition, {**given, wanted.name: instance}, 200))
                else set()
            )
        except TooMuch:
            found.add(instance)
    return found
