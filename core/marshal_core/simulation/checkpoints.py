"""Saved points in a procedure's simulation, from which an edited version of it is checked."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.procedures import REMARKS, Procedure, StepKind, differing
from marshal_core.simulation.gaps import Topics
from marshal_core.simulation.results import SimulationResults
from marshal_core.simulation.state import State
from marshal_core.simulation.units import Units

STEPS_BETWEEN = 20


class Checkpoint(NamedTuple):
    """A simulation as it stands before one of the top steps."""

    next_step: int
    state: State
    results: SimulationResults
    topics: Topics

    def copy(self) -> Checkpoint:
        return Checkpoint(self.next_step, self.state.copy(), self.results.copy(), self.topics.copy())


class Checkpoints:
    """The checkpoints of a procedure without parameters. They hold while nothing else is edited."""

    def __init__(self) -> None:
        self._procedure = Procedure()
        self._units: Units = {}
        self._saved: list[Checkpoint] = []

    def resume(self, procedure: Procedure, units: Units) -> Checkpoint | None:
        """A copy of the last checkpoint that holds for this version. The later ones are dropped."""
        same_start = procedure.start == self._procedure.start and units == self._units
        unchanged = differing(self._procedure.steps, procedure.steps)[0] if same_start else 0
        self._procedure, self._units = procedure, units
        self._saved = [saved for saved in self._saved if saved.next_step < unchanged]
        return self._saved[-1].copy() if self._saved else None

    def offer(self, point: Checkpoint) -> None:
        """Keep a copy of the point, if it is far enough from the last."""
        since = point.results.steps - (self._saved[-1].results.steps if self._saved else 0)
        # An "if" looks past remarks for its "otherwise", so what comes before these depends on what follows.
        is_boundary = self._procedure.steps[point.next_step].kind not in (*REMARKS, StepKind.ELSE)
        if since >= STEPS_BETWEEN and is_boundary:
            self._saved.append(point.copy())
