"""A symptom, and the shape of what may explain it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from marshal_core.authoring.drift.attempts import Attempt, Surprise
from marshal_core.authoring.drift.circumstances import Circumstance
from marshal_core.model.drift import Drift
from marshal_core.model.formulas import Formula
from marshal_core.simulation.world import World


@dataclass
class Symptom:
    """The surprises about one need of one action or, with no need, its failures.

    `attempts` are all of the action's, and `rate` is how often steps of the other actions are slips.
    """

    world: World
    action: str
    need: Formula | None
    surprises: Sequence[Surprise]
    attempts: Sequence[Attempt]
    rate: float
    circumstances: Callable[[], Sequence[Circumstance]]

    @cached_property
    def surprising(self) -> frozenset[Attempt]:
        return frozenset(attempt for attempt, _ in self.surprises)

    @cached_property
    def usual(self) -> frozenset[Attempt]:
        """The successes with the need met."""
        return frozenset(
            attempt
            for attempt in self.attempts
            if not attempt.failed and self.need not in attempt.unmet and self.need not in attempt.unsure
        )

    @cached_property
    def enforced(self) -> frozenset[Attempt]:
        """The failures that nothing but the need accounts for."""
        return frozenset(a for a in self.attempts if a.failed and a.false == {self.need})


@dataclass(frozen=True)
class Explanation:
    """`cost` is in nats, for its complexity and for what it leaves to slips. The least is the simplest.

    `chance` is that of so much support from slips alone. `against` are the attempts that contradict it.
    """

    drift: Drift
    explained: frozenset[Surprise]
    cost: float
    chance: float
    against: frozenset[Attempt] = frozenset()
    replaces: Formula | None = None  # the need that it widens
