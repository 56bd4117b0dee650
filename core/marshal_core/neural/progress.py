"""How far training has come, and how long it will still take."""

from __future__ import annotations

import time
from typing import NamedTuple


class TrainingProgress(NamedTuple):
    activity: str
    done: float
    seconds_left: float | None  # None until there is a pace to go by


class Pace:
    """Time left, from the pace since the first report: a resumed run has not earned its head start."""

    def __init__(self) -> None:
        self._first: tuple[float, float] | None = None

    def __call__(self, activity: str, done: float) -> TrainingProgress:
        now = time.monotonic()
        start, before = self._first = self._first or (now, done)
        gained = done - before
        return TrainingProgress(
            activity, done, (now - start) * (1 - done) / gained if gained > 0.01 else None
        )
