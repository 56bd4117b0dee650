"""The one primitive that alters an ontology: an invertible, serialisable write to one of its tables."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeGuard, get_args, get_type_hints

from typing_extensions import TypeVar

from marshal_core.model.axioms import Axiom
from marshal_core.model.comments import Comment
from marshal_core.model.facts import Fact, Predicate
from marshal_core.model.formulas import Action, Formula, Rule
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure
from marshal_core.model.records import Decision, Editing, Note, Preference, Stamp, Topic
from marshal_core.model.revisions import Record
from marshal_core.model.runs import Relink, Run

K = TypeVar("K")
V = TypeVar("V")
Key = TypeVar("Key", covariant=True, default=Hashable)
Value = TypeVar("Value", covariant=True, default=object)


class Table(str, Generic[K, V]):
    """One of the ontology's tables, with the types of its keys and its values.

    As a string it is the name of an attribute of `Ontology`, and what the journal stores.
    """

    CATEGORIES: ClassVar[Table[str, tuple[str, ...]]]
    INSTANCES: ClassVar[Table[str, tuple[str, ...]]]
    PREDICATES: ClassVar[Table[str, Predicate]]
    FACTS: ClassVar[Table[Fact, bool]]
    ACTIONS: ClassVar[Table[str, Action]]
    RULES: ClassVar[Table[Rule, bool]]
    GOALS: ClassVar[Table[Formula, bool]]
    PROCEDURES: ClassVar[Table[str, Procedure]]
    RUNS: ClassVar[Table[str, Run]]
    RELINKS: ClassVar[Table[str, Relink]]
    RECORDS: ClassVar[Table[str, Record]]
    COMMENTS: ClassVar[Table[str, Comment]]
    NOTES: ClassVar[Table[Ref, Note]]
    DECISIONS: ClassVar[Table[Topic, Decision]]
    PREFERENCES: ClassVar[Table[Preference, Stamp]]
    WORDS: ClassVar[Table[str, bool]]
    FILES: ClassVar[Table[str, Editing]]
    RENAMED: ClassVar[Table[Ref, str]]
    AXIOMS: ClassVar[Table[Axiom, bool]]
    DEPRECATED: ClassVar[Table[Ref, tuple[str, ...]]]

    def __reduce__(self) -> str:
        # Tables are compared with `is`, so each must be itself in another process too.
        return f"Table.{self.upper()}"

    def owns(self, edit: Edit) -> TypeGuard[Edit[K, V]]:
        """Return whether the edit is of this table, and so has its types."""
        return edit.table is self

    def edits_in(self, edits: Iterable[Edit]) -> list[Edit[K, V]]:
        """Return the edits of this table, in order."""
        return [edit for edit in edits if self.owns(edit)]


AnyTable = Table[Any, Any]

# The annotations above are the one list of tables. msgspec decodes stored rows by their types.
ROW_TYPES: dict[AnyTable, tuple[Any, ...]] = {}
for _name, _hint in get_type_hints(Table).items():
    setattr(Table, _name, Table(_name.lower()))
    ROW_TYPES[getattr(Table, _name)] = get_args(get_args(_hint)[0])
TABLES = {str(table): table for table in ROW_TYPES}

DECLARED_IN: dict[Kind, Table[str, Any]] = {
    Kind.CATEGORY: Table.CATEGORIES,
    Kind.INSTANCE: Table.INSTANCES,
    Kind.PREDICATE: Table.PREDICATES,
    Kind.ACTION: Table.ACTIONS,
    Kind.PROCEDURE: Table.PROCEDURES,
}


class Edit(NamedTuple, Generic[Key, Value]):
    """A write to one row of a table. `None` before or after means that there is no such row.

    A list of edits mixes tables, so read their keys and values through `Table.owns` or `Table.edits_in`.
    """

    table: AnyTable
    key: Key
    before: Value | None
    after: Value | None


def inverse(edits: Sequence[Edit]) -> list[Edit]:
    """Return the edits that take these back."""
    return [Edit(edit.table, edit.key, edit.after, edit.before) for edit in reversed(edits)]


def combined(edits: Iterable[Edit]) -> list[Edit]:
    """Return edits with the same effect, one for each row."""
    rows: dict[Hashable, Edit] = {}
    for edit in edits:
        first = rows.get(row := (edit.table, edit.key), edit)
        rows[row] = edit._replace(before=first.before)
    return list(rows.values())


def touched(edits: Sequence[Edit]) -> set[Ref]:
    """Return the named things whose own declaration or facts were edited."""
    refs = {Ref(kind, edit.key) for kind, table in DECLARED_IN.items() for edit in table.edits_in(edits)}
    return refs | {
        Ref(Kind.INSTANCE, name) for edit in Table.FACTS.edits_in(edits) for name in edit.key.names
    }


def renames(edits: Sequence[Edit]) -> dict[Ref, str]:
    """Return each name that the edits rename, with the name that it gets."""
    trail = Table.RENAMED.edits_in(edits)
    return {Ref(ref.kind, before or ref.name): after or ref.name for _, ref, before, after in trail}
