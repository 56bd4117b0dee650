"""Which planner to use."""

from __future__ import annotations

from enum import StrEnum
from importlib.util import find_spec


class Engine(StrEnum):
    ARIES = "aries"
    FAST_DOWNWARD = "fast-downward"


def best_engine() -> Engine:
    """Fast Downward if that optional extra is installed, and otherwise Aries."""
    return Engine.FAST_DOWNWARD if find_spec("up_fast_downward") else Engine.ARIES
