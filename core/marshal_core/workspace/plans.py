"""A procedure as a PDDL plan, with a problem and a domain that it can be validated against."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from marshal_core.formats.pddl.new_files import uncommon, written_out
from marshal_core.formats.pddl.printing import print_list
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.model.editions import Edition
from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import Compound, Formula, conjuncts, ground
from marshal_core.model.procedures import UNNUMBERED, Link, Procedure, Step, StepKind, one_by_one, sole_link
from marshal_core.model.substitution import Substitution
from marshal_core.simulation.checking import assess, moment
from marshal_core.simulation.conditions import Binding
from marshal_core.simulation.parameter_choices import choices
from marshal_core.simulation.simulator import MOST_STEPS, Simulation, TooManySteps
from marshal_core.simulation.steps import CallFrame, StepExecutor
from marshal_core.simulation.units import converted, units_of
from marshal_core.simulation.world import World
from marshal_core.text.wording import term_text
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace

_FLATTENED = {
    StepKind.IF: "A plan has no branches. It takes the side that the world decides, or else the first",
    StepKind.REPEAT: "A plan has no repeats. Their rounds are written out, or one where the count is open",
    StepKind.PARALLEL: "A plan has one order. Parallel work is written out in turn",
}


def plan_of(
    workspace: Workspace, shown: Edition, empty: dict[Path, bytes]
) -> tuple[str, PddlSources, list[str]]:
    """Return a plan's text, its problem and domain written into `empty`, and sentences on what was lost.

    The problem starts where the procedure does, and has its goal.
    """
    world, procedure = world_of(workspace).over(shown.ontology), shown.procedure
    choice = next(choices(world, procedure), None) or {}
    steps = _actions(world, procedure, choice)
    goal = converted(procedure.goal, units_of(world.ontology, procedure))
    goals = [part for part in conjuncts(ground(goal, choice)) if isinstance(part, Formula)]
    start = dict.fromkeys(moment(world, procedure, (0,)).before, True)
    ontology = replace(world.ontology.without_procedures(), facts=start, goals=dict.fromkeys(goals, True))
    written, _, names = written_out(ontology, empty)
    flat = Substitution(names)(Procedure(goal=Compound("and", tuple(goals)), steps=tuple(steps)))
    lines = "".join(
        f"{print_list(link.target, *link.arguments)}\n" for step in flat.steps for link in step.links
    )
    remarks = [*_left_out(world, procedure, choice), *uncommon(written)]
    if faults := assess(World(written.ontology), flat).faults:
        remarks.append(f"A validator will reject the plan, which holds no waivers. {faults[0].message}")
    return lines, written, remarks


class _Recorder(StepExecutor):
    """An executor that notes the actions on one way through: into an undecided branch, and out of an open
    repeat.
    """

    def __init__(self, simulation: Simulation, choice: Binding) -> None:
        super().__init__(simulation.state, simulation.results.taken, choice)
        self._real = simulation.results.taken
        self.done: list[Step] = []

    def act(self, step: Step, frame: CallFrame) -> None:
        if self.found is self._real and all(side != fork.again for fork, side in self.state.sides.items()):
            self.done += [self._grounded(sole_link(part), frame) for part in one_by_one(step)]
        super().act(step, frame)

    def _grounded(self, link: Link, frame: CallFrame) -> Step:
        given = [frame.binding.get(argument, argument) for argument in link.arguments]
        arguments = tuple(argument for argument in given if argument and isinstance(argument, str))
        if not link.target or len(arguments) < len(given):
            where = self.state.site.name if self.state.site else "a step"
            raise MarshalError(f"A plan needs every action with all its arguments, and {where} lacks one.")
        return Step(StepKind.ACTION, links=(Link(link.target, arguments),))


def _actions(world: World, procedure: Procedure, choice: Binding) -> list[Step]:
    simulation = Simulation(world, procedure, choice)
    simulation.every_round = True
    simulation.executor = recorder = _Recorder(simulation, choice)
    try:
        simulation.run()
    except TooManySteps:
        raise MarshalError(f"Its repeats and calls come to more than {MOST_STEPS:,} steps.") from None
    return recorder.done


def _left_out(world: World, procedure: Procedure, choice: Binding) -> Iterator[str]:
    if choice:
        chosen = (f"{term_text(world.ontology, n)} is {v}" for n, v in choice.items())
        yield f"A plan has no parameters. In this one, {', '.join(chosen)}."
    kinds: Counter[StepKind] = Counter()
    todo, called = list(procedure.steps), set[str]()
    while todo:
        kinds[(step := todo.pop()).kind] += 1
        todo += step.children
        name = sole_link(step).target
        if step.kind is StepKind.CALL and name in world.ontology.procedures.keys() - called:
            called.add(name)
            todo += world.ontology.procedures[name].steps
    yield from (f"{sentence} ({kinds[kind]})." for kind, sentence in _FLATTENED.items() if kinds[kind])
    dropped = (StepKind.TEXT, StepKind.VERIFY, StepKind.RECORD, StepKind.WAIT, *sorted(UNNUMBERED))
    if said := ", ".join(f"{kind} ({kinds[kind]})" for kind in dropped if kinds[kind]):
        yield f"Left out, since a plan holds only actions: {said}."
