"""One thing that changed between two versions, with its kind and its area."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from marshal_core.model.names import Ref


class DifferenceKind(StrEnum):
    """What happened to something between two versions."""

    RENAMED = "renamed"
    MERGED = "merged"
    MOVED = "moved"
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"


class Area(StrEnum):
    """The part of an ontology that a difference is in. Each value serves as a heading."""

    PROBLEMS = "problems"
    CATEGORIES = "categories"
    INSTANCES = "instances"
    FACTS = "facts"
    PREDICATES = "predicates"
    ACTIONS = "actions"
    RULES = "rules"
    GOALS = "goals"
    PROCEDURES = "procedures"
    RUNS = "runs"
    NOTES = "notes"
    DECISIONS = "decisions"


class Difference(Struct, frozen=True):
    """One thing that changed between two versions.

    `subject` has its newer name. `before` and `after` are the names or phrases that went and came.

    `inferred` marks a rename that nothing recorded: one name went, and another came with its description.
    """

    area: Area
    verb: DifferenceKind
    subject: Ref | None
    sentence: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    inferred: bool = False
