"""A procedure's verdict, and the world at any of its steps."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from marshal_core.model.assessment import Assessment
from marshal_core.model.facts import Fact
from marshal_core.model.procedures import REMARKS, Choice, Place, Procedure, Step, StepKind, outline
from marshal_core.simulation.checkpoints import Checkpoints
from marshal_core.simulation.conditions import Binding
from marshal_core.simulation.parameter_choices import choices
from marshal_core.simulation.references import with_lost_references
from marshal_core.simulation.results import SimulationResults, StepResults
from marshal_core.simulation.simulator import MOST_STEPS, Simulation, StopSimulation, TooManySteps, Watch
from marshal_core.simulation.state import UNDEFINED, Doubt, Key, Mark, State, Value
from marshal_core.simulation.steps import UNCONFIRMED, StepExecutor
from marshal_core.simulation.world import World
from marshal_core.text.wording import as_argument, is_heading

MOST_BINDINGS = 200
# No further binding is begun once this many steps have been run.
MOST_STEPS_IN_ALL = 2_500
_ON_ASSUMPTION = "It rests on a reading that is not confirmed."


class Moment(NamedTuple):
    """The facts before a step and what it changed. `unknown` facts may or may not hold before it."""

    before: frozenset[Fact]
    added: frozenset[Fact]
    removed: frozenset[Fact]
    unknown: frozenset[Fact] = frozenset()


class Situation(NamedTuple):
    """The state before a step, for one binding of the procedure's parameters."""

    state: State
    binding: Binding


class SavedChecks:
    """The checkpoints of both passes that `assess` makes over one procedure."""

    def __init__(self) -> None:
        self.plain, self.strict = Checkpoints(), Checkpoints()


class _StrictExecutor(StepExecutor):
    """An executor that trusts neither a step whose reading is assumed, nor one that relies on it."""

    strict = True

    def __init__(self, simulation: Simulation, choice: Binding, known: StepResults) -> None:
        super().__init__(simulation.state, simulation.results.taken, choice)
        self._known = known

    def doubt(self, reason: str) -> None:
        if (site := self.state.site) and site.place not in self._known.unchecked and not self.unsure:
            self.unsure = Doubt(_on_assumption(reason))
        super().doubt(reason)


def assess(world: World, procedure: Procedure, saved: SavedChecks | None = None) -> Assessment:
    """The procedure's faults, each step's status and the verdict, over the choices of its parameters.

    Faults come from taking every step at its links. A step that passes only if unconfirmed links are
    right is assumed. With `saved`, the steps before the first edited one are not simulated again.
    """
    results = _checked(world, procedure, saved.plain if saved else None)
    found, outlines = results.taken, results.outlines
    if world.caveat:
        found.doubt(None, world.caveat)
    if any(gaps.assumed or gaps.assumed_under for _, each in outlines.values() for gaps in each.values()):
        doubted = _checked(world, procedure, saved.strict if saved else None, results).taken
        failing = (fault for key, fault in doubted.faults.items() if key not in found.faults)
        found.assumed = {fault.place: _ON_ASSUMPTION for fault in failing}
        found.assumed |= {place: _on_assumption(why) for place, why in doubted.unchecked.items()}
    if outlines:
        for place, gaps in outlines[""][1].items():
            # A numbered heading has a status only while its words are open.
            if (
                (step := procedure.step(place)).kind is StepKind.TEXT
                and is_heading(step)
                and (gaps.unchecked or gaps.assumed)
            ):
                found.reached.add(place)
                if gaps.unchecked:
                    found.doubt(place, gaps.unchecked)
            if gaps.assumed and place in found.reached:
                found.assumed[place] = gaps.assumed
    return with_lost_references(world.ontology, procedure, found.assessment())


def _checked(
    world: World,
    procedure: Procedure,
    checkpoints: Checkpoints | None,
    first: SimulationResults | None = None,
) -> SimulationResults:
    """The results over every choice of the parameters. Given a first check's, this one is strict."""
    results = SimulationResults(outlines={"": first.outlines[""]} if first else {})
    for count, choice in enumerate(choices(world, procedure)):
        if choice is None or count == MOST_BINDINGS or (count > 1 and results.steps > MOST_STEPS_IN_ALL):
            results.taken.doubt(None, f"Only the first {count} ways to choose its parameters were checked.")
            break
        simulation = Simulation(world, procedure, choice, results)
        if first:
            simulation.executor = _StrictExecutor(simulation, choice, first.taken)
        try:
            simulation.run(None if procedure.parameters else checkpoints)
        except TooManySteps:
            _leave_unchecked(simulation.results, procedure)
            break
        finally:
            results = simulation.results  # A checkpoint brings its own.
    results.taken.fill_from(results.untaken)
    return results


def _on_assumption(reason: str) -> str:
    """The reason itself, if it names the reading."""
    return reason if reason.endswith(f"{UNCONFIRMED}.") else _ON_ASSUMPTION


def situation(world: World, procedure: Procedure, place: Place | None) -> Situation:
    """The state before the step at a place, which may be one past the last step. None is the end."""
    return _visit(_first_simulation(world, procedure), place)[0]


def onward(here: Situation, steps: tuple[Step, ...], place: Place | None) -> Situation:
    """The situation at a place among some further steps, which are numbered as if they stood alone."""
    return _visit(_continued(here, steps), place)[0]


def only_restores(here: Situation, steps: tuple[Step, ...]) -> bool:
    """Whether the last of some further steps leaves all as it was before one of the others."""
    simulation, marks = _continued(here, steps), dict[Place, Mark]()
    simulation.watch = Watch(None, lambda place: marks.update({place: simulation.state.mark()}))
    with suppress(TooManySteps):
        simulation.run()
    earlier = (mark for place, mark in marks.items() if place < (len(steps) - 1,))
    return not all(map(simulation.state.changed, earlier))


def moment(world: World, procedure: Procedure, place: Place | None) -> Moment:
    """The facts around a step, for the first binding of the parameters.

    A function's value is a fact. Derived facts are left out.
    """
    (before, _), written = _visit(_first_simulation(world, procedure), place, beyond=True)
    facts, unknown = set(world.ontology.facts), set[Fact]()
    for key, cell in before.written().items():
        facts -= _stated(world, key)
        facts |= _facts(key, cell.value)
        if isinstance(cell.value, Doubt) and key[0] not in world.schema.functions:
            unknown.add(Fact(*key))
    for vague in before.vague:
        for args in world.rows(vague.predicate, vague.pattern):
            key = vague.predicate, args[: len(vague.pattern)]
            if isinstance(before.cell(*key).value, Doubt):
                unknown.add(Fact(vague.predicate, args))
    facts -= unknown
    added, removed = set[Fact](), set[Fact]()
    for key, new in written.items():
        if (old := before.cell(*key).value) != new and not isinstance(new, Doubt):
            added |= _facts(key, new)
            removed |= (_stated(world, key) & facts or _facts(key, old)) | (
                {Fact(*key)} if new is False else set()
            )
    return Moment(frozenset(facts), frozenset(added), frozenset(removed), frozenset(unknown))


def _first_simulation(world: World, procedure: Procedure) -> Simulation:
    choice = next(choices(world, procedure), None)
    return Simulation(world, procedure, choice or {})


def _continued(here: Situation, steps: tuple[Step, ...]) -> Simulation:
    rest = Procedure(parameters=tuple(map(Choice, here.binding)), steps=steps)
    return Simulation(here.state.world, rest, here.binding, state=here.state.copy())


def _visit(
    simulation: Simulation, place: Place | None, beyond: bool = False
) -> tuple[Situation, dict[Key, Value]]:
    """The situation at a place and, if asked to go beyond it, what the step there writes."""
    state = simulation.state
    seen: list[tuple[State, Mark]] = []
    written: dict[Key, Value] = {}

    def before(_: Place) -> None:
        seen.append((state.copy(), state.mark()))
        if not beyond:
            raise StopSimulation

    def after() -> None:
        written.update((key, cell.value) for key, cell in state.written(seen[0][1]).items())
        raise StopSimulation

    simulation.watch = Watch(place or (len(simulation.procedure.steps),), before, after)
    with suppress(StopSimulation, TooManySteps):
        simulation.run()
    return Situation(seen[0][0] if seen else state.copy(), simulation.frame.binding), written


def _facts(key: Key, value: Value) -> set[Fact]:
    if isinstance(value, bool | Doubt) or value == UNDEFINED:
        return {Fact(*key)} if value is True else set()
    return {Fact(key[0], (*key[1], as_argument(value)))}


def _stated(world: World, key: Key) -> set[Fact]:
    """The ontology's own facts about a key, with numbers as it spells them."""
    predicate, args = key
    if predicate not in world.schema.functions:
        return {Fact(*key)}
    return {Fact(predicate, row) for row in world.rows(predicate, args) if row[:-1] == args}


def _leave_unchecked(results: SimulationResults, procedure: Procedure) -> None:
    reason = f"Checking stopped at the limit of {MOST_STEPS:,} steps in repeats and calls."
    found = results.taken
    last = max(found.reached, default=(0,))[:1]
    for place, step in outline(procedure.steps):
        heading = step.kind in REMARKS or is_heading(step)
        if not heading and (place >= last or procedure.parameters):
            found.reached.add(place)
            found.doubt(place, reason)
    found.doubt(None, reason)
