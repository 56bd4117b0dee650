"""The ontology: a few tables, and the indexes that follow them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from marshal_core.model.axioms import Axiom
from marshal_core.model.comments import Comment
from marshal_core.model.edits import DECLARED_IN, TABLES, AnyTable, Edit, K, Table, V
from marshal_core.model.facts import Fact, Predicate
from marshal_core.model.formulas import Action, Formula, Rule
from marshal_core.model.names import Kind, Ref
from marshal_core.model.packing import PackedRows
from marshal_core.model.procedures import Procedure, ProcedureHeader
from marshal_core.model.records import Decision, Editing, Note, Preference, Stamp, Topic
from marshal_core.model.revisions import Archive, Record
from marshal_core.model.runs import Relink, Run, RunHeader
from marshal_core.model.substitution import mentioned

PROCEDURES_AT_ONCE = 40  # in idle time, which take about a hundredth of a second
_HEADERS: dict[str, type] = {Table.PROCEDURES: ProcedureHeader, Table.RUNS: RunHeader}
_INDEXED: tuple[AnyTable, ...] = (
    Table.CATEGORIES,
    Table.INSTANCES,
    Table.FACTS,
    Table.AXIOMS,
    Table.PROCEDURES,
    Table.RECORDS,
)


@dataclass(repr=False)
class Ontology:
    """Everything that a workspace holds, as tables.

    Read the tables freely; after construction, write them only through `apply`.

    Names match exactly: a reader gives each name the spelling of its declaration. The implicit root (PDDL's
    object, owl:Thing) is not a category. Facts may use names that nothing declares, and the hierarchy may
    have cycles: those are findings, not reasons to refuse a file. Row order has no meaning.
    """

    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each with its parents
    instances: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each with its categories
    predicates: dict[str, Predicate] = field(default_factory=dict)
    facts: dict[Fact, bool] = field(default_factory=dict)  # a set: every value is True
    actions: dict[str, Action] = field(default_factory=dict)
    rules: dict[Rule, bool] = field(default_factory=dict)  # a set
    goals: dict[Formula, bool] = field(default_factory=dict)  # a set: the goal is their conjunction
    # By file name, without the suffix. To go through all of them, prefer `headers`, which unpacks none.
    procedures: PackedRows[Procedure, ProcedureHeader] = field(
        default_factory=partial(PackedRows, ProcedureHeader)
    )
    runs: PackedRows[Run, RunHeader] = field(default_factory=partial(PackedRows, RunHeader))  # likewise
    relinks: dict[str, Relink] = field(default_factory=dict)  # likewise. `linked_runs` reads these
    # Only those added since opening, by folder and file name. `ledger` reads these and `archive`.
    records: dict[str, Record] = field(default_factory=dict)
    comments: dict[str, Comment] = field(default_factory=dict)  # by file name
    notes: dict[Ref, Note] = field(default_factory=dict)
    decisions: dict[Topic, Decision] = field(default_factory=dict)
    preferences: dict[Preference, Stamp] = field(default_factory=dict)
    words: dict[str, bool] = field(default_factory=dict)  # a set: those that spelling accepts
    files: dict[str, Editing] = field(default_factory=dict)  # by file name, where the user has chosen
    # From a name as the sources spell it to its name now, so that a save can follow renames and merges.
    renamed: dict[Ref, str] = field(default_factory=dict)
    axioms: dict[Axiom, bool] = field(default_factory=dict)  # a set, which only the sources add to
    deprecated: dict[Ref, tuple[str, ...]] = field(default_factory=dict)  # each with what replaces it
    archive: Archive = field(default_factory=Archive, compare=False)

    def __post_init__(self) -> None:
        self._indexes: dict[AnyTable, dict[str, dict[Any, None]]] = {}
        self._unindexed: dict[AnyTable, list[Any]] = {}  # the keys that an index has yet to take in
        self._supers: dict[str, frozenset[str]] = {}
        self._base_indexes: dict[AnyTable, dict[str, dict[Any, None]]] = {}  # an overlay never writes these

    def __setattr__(self, name: str, value: Any) -> None:
        """Any mapping will do for the procedures and the runs."""
        super().__setattr__(name, PackedRows(_HEADERS[name], value) if name in _HEADERS else value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ontology, (*map(self.table, TABLES.values()), self.archive)

    def copy(self) -> Ontology:
        tables: dict[str, Any] = {name: self.table(table).copy() for name, table in TABLES.items()}
        return replace(self, **tables)

    def overlay(self) -> Ontology:
        """Return a copy for trial edits, which shares each index entry with this one until it writes it.

        So it is cheap to make and to read, but it is valid only until this one is next edited.
        """
        overlay = self.copy()
        overlay._base_indexes = {table: self._index(table) for table in _INDEXED}
        overlay._indexes = {table: index.copy() for table, index in overlay._base_indexes.items()}
        return overlay

    def without_procedures(self) -> Ontology:
        """Return what the sources and their side files hold. It shares those tables with this one."""
        renamed = {ref: name for ref, name in self.renamed.items() if ref.kind is not Kind.PROCEDURE}
        return replace(
            self,
            procedures=PackedRows(ProcedureHeader),
            runs=PackedRows(RunHeader),
            relinks={},
            records={},
            comments={},
            renamed=renamed,
            archive=Archive(),
        )

    def table(self, table: Table[K, V]) -> dict[K, V]:
        rows: dict[K, V] = getattr(self, table)
        return rows

    def declares(self, ref: Ref) -> bool:
        return ref.name in self.table(DECLARED_IN[ref.kind])

    def apply(self, edits: Iterable[Edit]) -> None:
        for table, key, _, after in edits:
            rows = self.table(table)
            if table in self._indexes:
                for name in _indexed_under(table, key, rows.get(key)):
                    self._own_entry(table, name).pop(key, None)
                for name in _indexed_under(table, key, after):
                    self._own_entry(table, name)[key] = None
            if after is None:
                del rows[key]
            else:
                rows[key] = after
            if table is Table.CATEGORIES:
                self._supers.clear()

    def facts_about(self, name: str) -> Collection[Fact]:
        """The facts that have the name among their arguments."""
        return self._index(Table.FACTS).get(name, ())

    def procedures_mentioning(self, name: str) -> Collection[str]:
        """Those that may use something so called, of any kind. `usage.uses` tells which do, and where."""
        return self._index(Table.PROCEDURES).get(name, ())

    def prepare(self) -> bool:
        """Index a few more procedures, for idle time. False once there are none left."""
        self._index(Table.PROCEDURES, PROCEDURES_AT_ONCE)
        return bool(self._unindexed.get(Table.PROCEDURES))

    def records_added(self, folder: str) -> Collection[str]:
        """The keys of a folder's rows in `records`."""
        return self._index(Table.RECORDS).get(folder, ())

    def axioms_mentioning(self, ref: Ref) -> list[Axiom]:
        return [axiom for axiom in self._index(Table.AXIOMS).get(ref.name, ()) if ref in axiom.refs]

    def members(self, category: str) -> Collection[str]:
        """The instances filed directly under the category."""
        return self._index(Table.INSTANCES).get(category, ())

    def children(self, category: str) -> Collection[str]:
        return self._index(Table.CATEGORIES).get(category, ())

    def supers(self, category: str) -> frozenset[str]:
        """The category and all of its ancestors."""
        if category not in self._supers:
            self._supers[category] = reach([category], self.categories)
        return self._supers[category]

    def subs(self, category: str) -> frozenset[str]:
        """The category and all of its descendants."""
        return reach([category], self._index(Table.CATEGORIES))

    def extension(self, category: str) -> set[str]:
        """The instances of the category and of its descendants."""
        return {instance for sub in self.subs(category) for instance in self.members(sub)}

    def is_a(self, instance: str, allowed: Collection[str]) -> bool:
        """Whether the instance is under any of the categories. No categories allow anything."""
        own = self.instances.get(instance, ())
        return not allowed or any(not self.supers(category).isdisjoint(allowed) for category in own)

    def proximity(self, a: str, b: str) -> float:
        """Shared ancestors over all ancestors (Friedman et al., eq. 2)."""
        above_a, above_b = self.supers(a), self.supers(b)
        return len(above_a & above_b) / len(above_a | above_b)

    def _own_entry(self, table: AnyTable, name: str) -> dict[Any, None]:
        index = self._indexes[table]
        entry = index.setdefault(name, {})
        if entry is self._base_indexes.get(table, {}).get(name):
            entry = index[name] = entry.copy()
        return entry

    def _index(self, table: AnyTable, most: int | None = None) -> dict[str, dict[Any, None]]:
        """A table's index, which is whole unless it may take in only the `most` rows."""
        if table not in self._indexes:
            self._unindexed.setdefault(table, list(self.table(table)))
        index = self._indexes.setdefault(table, {})
        if waiting := self._unindexed.get(table):
            rows, some = self.table(table), waiting[:most]
            for key in some:
                for name in _indexed_under(table, key, rows.get(key)):
                    index.setdefault(name, {})[key] = None
            del waiting[: len(some)]  # Only now, so that no other thread takes the index for whole.
        return index


def difference(old: Ontology, new: Ontology) -> list[Edit]:
    """The edits that turn one ontology into another."""
    edits = []
    for table in TABLES.values():
        before, after = old.table(table), new.table(table)
        if before == after:  # Most are, and this is far quicker than the loops.
            continue
        edits += [Edit(table, key, value, None) for key, value in before.items() if key not in after]
        edits += [Edit(table, key, before.get(key), v) for key, v in after.items() if before.get(key) != v]
    return edits


def _indexed_under(table: AnyTable, key: Any, value: Any) -> Iterable[str]:
    if value is None:
        return ()
    if table is Table.PROCEDURES:
        return mentioned(value)
    if table is Table.AXIOMS:
        return [ref.name for ref in key.refs]
    if table is Table.RECORDS:
        return (key.rpartition("/")[0],)
    names: Iterable[str] = key.names if table is Table.FACTS else value
    return names


def reach(starts: Iterable[str], links: Mapping[str, Iterable[str]]) -> frozenset[str]:
    """The names, and all that their links lead to."""
    seen = set(todo := list(starts))
    while todo:
        fresh = [name for name in links.get(todo.pop(), ()) if name not in seen]
        seen.update(fresh)
        todo += fresh
    return frozenset(seen)
