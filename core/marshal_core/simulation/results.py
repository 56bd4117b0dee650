"""What simulating finds about each step, over all the times that it is done."""

from __future__ import annotations

from dataclasses import dataclass, field

from marshal_core.model.assessment import Assessment, Fault, Status
from marshal_core.model.procedures import Place
from marshal_core.simulation.gaps import Gaps


@dataclass
class StepResults:
    """The steps that were reached, with their faults and doubts. A fault that recurs is held once."""

    reached: set[Place] = field(default_factory=set)
    faults: dict[tuple[object, ...], Fault] = field(default_factory=dict)
    unchecked: dict[Place | None, str] = field(default_factory=dict)
    assumed: dict[Place | None, str] = field(default_factory=dict)

    def copy(self) -> StepResults:
        return StepResults(set(self.reached), dict(self.faults), dict(self.unchecked), dict(self.assumed))

    def add(self, fault: Fault) -> None:
        self.faults.setdefault(_identity(fault), fault)

    def has(self, fault: Fault) -> bool:
        return _identity(fault) in self.faults

    def doubt(self, place: Place | None, reason: str) -> None:
        """Note why a step, or with None the whole procedure, could not be checked."""
        self.unchecked.setdefault(place, reason)

    def fill_from(self, other: StepResults) -> None:
        """Take what the other has found about the steps that this one never reached."""
        missing = other.reached - self.reached
        self.faults |= {key: fault for key, fault in other.faults.items() if fault.place in missing}
        self.unchecked |= {place: why for place, why in other.unchecked.items() if place in missing}
        self.reached |= missing

    def assessment(self) -> Assessment:
        faults = sorted(self.faults.values(), key=lambda fault: (fault.place is None, fault.place or ()))
        failed = {fault.place for fault in faults if not fault.waiver}
        unchecked = {place: why for place, why in self.unchecked.items() if place not in failed}
        assumed = {p: why for p, why in self.assumed.items() if p not in failed and p not in unchecked}
        statuses = dict.fromkeys(sorted(self.reached), Status.VALID)
        waived = (fault.place for fault in faults if fault.waiver)
        for status, places in (
            (Status.WAIVED, waived),
            (Status.ASSUMED, assumed),
            (Status.UNCHECKED, unchecked),
            (Status.INVALID, failed),
        ):
            statuses |= {place: status for place in places if place is not None}
        return Assessment(
            False if failed else None if unchecked or assumed else True,
            statuses,
            tuple(faults),
            unchecked,
            assumed,
        )


@dataclass
class SimulationResults:
    """What all the simulations of one procedure have found, and the work that they share."""

    taken: StepResults = field(default_factory=StepResults)
    untaken: StepResults = field(default_factory=StepResults)  # in branches that this world does not take
    untaken_branches: set[Place] = field(default_factory=set)  # those that have been checked
    outlines: dict[str, tuple[dict[Place, str], dict[Place, Gaps]]] = field(default_factory=dict)
    steps: int = 0

    def copy(self) -> SimulationResults:
        return SimulationResults(
            self.taken.copy(),
            self.untaken.copy(),
            set(self.untaken_branches),
            dict(self.outlines),
            self.steps,
        )


def _identity(fault: Fault) -> tuple[object, ...]:
    return fault.place, fault.link, fault.kind, fault.need or fault.message, fault.waiver is None
