"""The one primitive that alters an ontology: an invertible, serialisable write to one of its tables."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from marshal_core.model.facts import Fact, Predicate
from marshal_core.model.formulas import Action, Formula, Rule
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure
from marshal_core.model.records import Decision, Note, Preference, Stamp, Topic
from marshal_core.model.runs import Run


class Table(StrEnum):
    """Each value is the name of an attribute of `Ontology`."""

    CATEGORIES = "categories"
    INSTANCES = "instances"
    PREDICATES = "predicates"
    FACTS = "facts"
    ACTIONS = "actions"
    RULES = "rules"
    GOALS = "goals"
    PROCEDURES = "procedures"
    RUNS = "runs"
    NOTES = "notes"
    DECISIONS = "decisions"
    PREFERENCES = "preferences"
    RENAMED = "renamed"


# The types of each table's keys and values, for msgspec to decode stored edits with.
ROW_TYPES: dict[Table, tuple[Any, Any]] = {
    Table.CATEGORIES: (str, tuple[str, ...]),
    Table.INSTANCES: (str, tuple[str, ...]),
    Table.PREDICATES: (str, Predicate),
    Table.FACTS: (Fact, bool),
    Table.ACTIONS: (str, Action),
    Table.RULES: (Rule, bool),
    Table.GOALS: (Formula, bool),
    Table.PROCEDURES: (str, Procedure),
    Table.RUNS: (str, Run),
    Table.NOTES: (Ref, Note),
    Table.DECISIONS: (Topic, Decision),
    Table.PREFERENCES: (Preference, Stamp),
    Table.RENAMED: (Ref, str),
}

DECLARED_IN = {
    Kind.CATEGORY: Table.CATEGORIES,
    Kind.INSTANCE: Table.INSTANCES,
    Kind.PREDICATE: Table.PREDICATES,
    Kind.ACTION: Table.ACTIONS,
    Kind.PROCEDURE: Table.PROCEDURES,
}


class Edit(NamedTuple):
    """`None` before or after means that the table has no such row."""

    table: Table
    key: Any
    before: Any
    after: Any


def inverse(edits: Sequence[Edit]) -> list[Edit]:
    return [Edit(edit.table, edit.key, edit.after, edit.before) for edit in reversed(edits)]


def combined(edits: Sequence[Edit]) -> list[Edit]:
    """Edits with the same effect, one for each row."""
    rows: dict[tuple[Table, Any], Edit] = {}
    for edit in edits:
        first = rows.get(row := (edit.table, edit.key), edit)
        rows[row] = edit._replace(before=first.before)
    return list(rows.values())


def touched(edits: Sequence[Edit]) -> set[Ref]:
    """The named things whose own declaration or facts were edited."""
    kinds = {table: kind for kind, table in DECLARED_IN.items()}
    refs = {Ref(kinds[edit.table], edit.key) for edit in edits if edit.table in kinds}
    facts = (edit.key for edit in edits if edit.table is Table.FACTS)
    return refs | {Ref(Kind.INSTANCE, name) for fact in facts for name in fact.names}


def renames(edits: Sequence[Edit]) -> dict[Ref, str]:
    """Each name that the edits move the trail of renames away from, with the name that it goes to."""
    trail = (edit for edit in edits if edit.table is Table.RENAMED)
    return {Ref(ref.kind, before or ref.name): after or ref.name for _, ref, before, after in trail}
