"""The bindings of a procedure's parameters that are worth checking."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Compound
from marshal_core.model.procedures import Choice, Procedure
from marshal_core.simulation.conditions import Guard, guards, holds
from marshal_core.simulation.effects import bindings
from marshal_core.simulation.state import State
from marshal_core.simulation.units import converted, units_of
from marshal_core.simulation.world import World

# How many partial bindings are tried in the search for those that meet the starting conditions.
MOST_TRIED = 20_000


def options(world: World, choice: Choice) -> Collection[str]:
    """The instances that a parameter may stand for."""
    return choice.options or world.instances(choice.categories)


def choices(world: World, procedure: Procedure) -> Iterator[Mapping[str, str] | None]:
    """Each binding, and then None if the search gave up. A parameter that nothing fits is left out.

    A starting condition that ties parameters together, or that no action can bring about for a parameter
    without listed options, picks the bindings, provided that some binding meets it. The others are assumed.
    """
    parameters = [choice for choice in procedure.parameters if options(world, choice)]
    state = State(world)
    filters: list[Guard] = []
    for guard in guards(
        converted(procedure.start, units_of(world.ontology, Procedure(start=procedure.start)))
    ):
        about = [choice for choice in parameters if choice.name in guard.variables]
        picks = len(about) > 1 or (about and not about[0].options and world.schema.is_static(guard.formula))
        if (
            picks
            and next(_BindingSearch(state, [*filters, guard]).bindings(parameters, {}), None) is not None
        ):
            filters.append(guard)
    return _BindingSearch(state, filters).bindings(parameters, {})


class _BindingSearch:
    """A search, of limited length, for the bindings that pass some filters."""

    def __init__(self, state: State, filters: Sequence[Guard]) -> None:
        self.state, self.filters, self.left = state, filters, MOST_TRIED

    def bindings(
        self, parameters: Sequence[Choice], bound: Mapping[str, str]
    ) -> Iterator[Mapping[str, str] | None]:
        if not parameters:
            yield bound
            return
        first, *rest = parameters
        later = {choice.name for choice in rest}
        due = [
            guard for guard in self.filters if first.name in guard.variables and not later & guard.variables
        ]
        for option in self._narrowed(first, bound, due):
            self.left -= 1
            if self.left < 0:
                yield None
                return
            binding = {**bound, first.name: option}
            if all(holds(self.state, guard.formula, binding) is not (not guard.holds) for guard in due):
                yield from self.bindings(rest, binding)

    def _narrowed(self, choice: Choice, bound: Mapping[str, str], due: Sequence[Guard]) -> Collection[str]:
        allowed = options(self.state.world, choice)
        if choice.options or not due:
            return allowed
        condition = Compound("and", tuple(guard.formula for guard in due if guard.holds))
        found = bindings(self.state, [Parameter(choice.name, choice.categories)], condition, True, bound)
        return allowed if found is None else sorted(str(each[choice.name]) for each in found)
