"""Experience as preferences: for this problem, that solution was chosen over another."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from marshal_core.model.names import Kind, Ref


class Matter(StrEnum):
    """What was being chosen."""

    CATEGORY = "category"  # for an instance
    REPAIR = "repair"  # a kind of repair, for a procedure
    PRECEDENT = "precedent"  # another procedure to take after, for a procedure


# What the solutions are names of, so that they follow renames.
SOLUTION_KINDS = {Matter.CATEGORY: Kind.CATEGORY, Matter.PRECEDENT: Kind.PROCEDURE}


class Preference(NamedTuple):
    matter: Matter
    problem: Ref
    better: str
    worse: str
