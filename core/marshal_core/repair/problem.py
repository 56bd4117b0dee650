"""A procedure to repair, a quick test of where a variant fails, and a full check of one that does not."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from marshal_core.model.assessment import FaultKind, unwaived
from marshal_core.model.formulas import Formula, Quantified, ground
from marshal_core.model.procedures import Place, Procedure, Waiver
from marshal_core.repair.variants import Variant
from marshal_core.simulation import effects
from marshal_core.simulation.checking import MOST_BINDINGS, assess
from marshal_core.simulation.conditions import Binding
from marshal_core.simulation.forks import Evaluation
from marshal_core.simulation.parameter_choices import choices
from marshal_core.simulation.results import SimulationResults
from marshal_core.simulation.simulator import Simulation, StopSimulation, TooManySteps, Watch
from marshal_core.simulation.state import State
from marshal_core.simulation.steps import StepExecutor
from marshal_core.simulation.world import World

# How many bindings of the parameters the search follows. A repair is then checked with all of them.
MOST_FOLLOWED = 4
# The budget for choosing those, and what starting a simulation counts for, both in steps.
CHOICE_BUDGET = 5_000
START_COST = 5

FailureKey = tuple[Place | None, FaultKind, Formula | None, int]


class Failure(NamedTuple):
    """A fault without its words. `weight` is how much is wrong: a universal need counts its exceptions."""

    place: Place | None
    kind: FaultKind
    need: Formula | None
    unmet: Formula | None
    choice: Binding
    weight: int = 1
    link: int = 0

    @property
    def key(self) -> FailureKey:
        return self.place, self.kind, self.need, self.link


class FailureRecorder(StepExecutor):
    """An executor that reports a failed need and then takes it as met, so that each gap fails once."""

    def __init__(self, simulation: Simulation, choice: Binding, heard: Callable[[Failure], None]) -> None:
        super().__init__(simulation.state, simulation.results.taken, choice)
        self._heard = heard

    def report(self, need: Formula, binding: Binding, result: Evaluation, waiver: Waiver | None) -> None:
        if waiver:
            return
        state, site, weight = self.state, self.state.site, 1
        if isinstance(need, Quantified) and need.operator == "forall":
            weight = len(effects.bindings(state, need.variables, need.body, False, binding) or ()) or 1
        kind, place = (FaultKind.NEED, site.place) if site else (FaultKind.GOAL, None)
        with state.supposing(*result.sides):
            self._heard(Failure(place, kind, need, ground(need, binding), self.choice, weight, self.link))

    def excuse(self, need: Formula, binding: Binding) -> None:
        if not self.state.schema.is_static(need):
            effects.assume(self.state, need, binding, True, self.dependence("fails"))


class RepairProblem:
    """A procedure with faults. `spent` counts the steps that have been run, and is the searches' clock."""

    def __init__(self, world: World, procedure: Procedure) -> None:
        self.world, self.original = world, Variant(procedure)
        self.assessment = assess(world, procedure)
        self.faults = [fault for fault in unwaived(self.assessment) if fault.kind is not FaultKind.REFERENCE]
        self.phrasebook = world.phrasebook(procedure)
        self.spent = 0
        self._doubted = set(self.assessment.unchecked)
        self.length = 0  # the most steps that one binding runs, those of calls and repeats included
        self.choices = self._distinct_choices(procedure) if self.faults else []

    def failures(self, variant: Variant, among: Sequence[Binding] | None = None) -> list[Failure]:
        """The variant's failures, in the order in which they are met."""
        results, procedure = SimulationResults(), variant.procedure
        found: list[tuple[Failure, bool]] = []

        def heard(simulation: Simulation, failure: Failure) -> None:
            found.append((failure, simulation.executor.found is results.taken))

        for choice in self.choices if among is None else among:
            simulation = Simulation(self.world, procedure, choice, results)
            simulation.executor = FailureRecorder(simulation, choice, partial(heard, simulation))
            with suppress(TooManySteps):
                simulation.run()
        self.spent += results.steps + START_COST
        failures = [failure for failure, real in found if real or failure.place not in results.taken.reached]
        results.taken.fill_from(results.untaken)
        if variant is self.original:
            self._doubted |= results.taken.unchecked.keys()
            self.length = max(self.length, results.steps // len(among or self.choices))
        others = (fault for fault in results.taken.faults.values() if not fault.waiver)
        return failures + [
            Failure(fault.place, fault.kind, fault.need, None, {}, link=fault.link) for fault in others
        ]

    def remaining(self, variant: Variant, targets: Collection[Place | None]) -> list[Failure]:
        """The failures that keep a variant from being a repair of the steps at the targets."""
        allowed = self._allowed(variant, targets)
        return [failure for failure in self.failures(variant) if failure.key not in allowed]

    def state_at(
        self, variant: Variant, failure: Failure, passing: Callable[[Place, Simulation], None] | None = None
    ) -> State | None:
        """The state in which a need fails. `passing` hears of each place on the way there."""
        simulation = Simulation(self.world, variant.procedure, failure.choice)
        states = []

        def heard(met: Failure) -> None:
            if met.key == failure.key:
                states.append(simulation.state.copy())
                raise StopSimulation

        simulation.executor = FailureRecorder(simulation, failure.choice, heard)
        simulation.watch = Watch(None, lambda place: passing(place, simulation)) if passing else None
        with suppress(StopSimulation, TooManySteps):
            simulation.run()
        self.spent += simulation.results.steps + START_COST
        return states[0] if states else None

    def is_repair(self, variant: Variant, targets: Collection[Place | None]) -> bool:
        """Whether the variant mends the targets, adds no fault and hides none behind a doubt."""
        assessment = assess(self.world, variant.procedure)
        self.spent += len(assessment.statuses) * len(self.choices)
        allowed, doubted = self._allowed(variant, targets), set(map(variant.where, self._doubted))
        sound = all(
            (fault.place, fault.kind, fault.need, fault.link) in allowed for fault in unwaived(assessment)
        )
        # A step after a fault that is left may be in doubt because of that fault.
        left = min((fault.place for fault in unwaived(assessment) if fault.place), default=None)
        excused = {place for place in variant.changed if left and left < place}
        return sound and assessment.unchecked.keys() <= doubted | excused

    def _allowed(self, variant: Variant, targets: Collection[Place | None]) -> set[FailureKey]:
        return {
            (variant.where(f.place), f.kind, f.need, f.link) for f in self.faults if f.place not in targets
        }

    def _distinct_choices(self, procedure: Procedure) -> list[Binding]:
        """A few bindings: those that fail in different ways first."""
        kinds: dict[frozenset[FailureKey], list[Binding]] = {}
        for choice in islice(choices(self.world, procedure), MOST_BINDINGS):
            if choice is None:
                break
            keys = frozenset(failure.key for failure in self.failures(self.original, [choice]))
            kinds.setdefault(keys, []).append(choice)
            if self.spent > CHOICE_BUDGET:
                break
        ranked = [(rank, not keys, c) for keys, alike in kinds.items() for rank, c in enumerate(alike)]
        return [choice for *_, choice in sorted(ranked, key=lambda each: each[:2])[:MOST_FOLLOWED]]


def weight(failures: Iterable[Failure]) -> int:
    return sum(failure.weight for failure in failures)
