"""The choice of planner, apart from the planners themselves, which are slow to import."""

from __future__ import annotations

from enum import StrEnum
from importlib.util import find_spec

from marshal_core.model.errors import MarshalError


class Engine(StrEnum):
    """A planner that Marshal can run."""

    ARIES = "aries"
    FAST_DOWNWARD = "fast-downward"


class PlannerError(MarshalError):
    """A planner's breakdown, as opposed to its finding no plan."""


def best_engine() -> Engine:
    """Fast Downward if that optional extra is installed, and otherwise Aries."""
    return Engine.FAST_DOWNWARD if find_spec("up_fast_downward") else Engine.ARIES
