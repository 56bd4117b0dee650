"""The difference between two ontologies as small statements, each of which makes sense alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from marshal_core.model.changes import forget
from marshal_core.model.decisions import canonical
from marshal_core.model.draft import Draft
from marshal_core.model.edits import DECLARED_IN, AnyTable, Table
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology, difference
from marshal_core.model.renaming import substitute
from marshal_core.model.substitution import Substitution

_KINDS = {table: kind for kind, table in DECLARED_IN.items()}
_FILED = (Table.CATEGORIES, Table.INSTANCES)


class Statement(NamedTuple):
    """A statement that a row is to have a value, or to go if that is None.

    For a category or an instance the value is True. With `under`, it is about one of its parents or
    categories alone, so that the others can change in the source.
    """

    table: AnyTable
    key: Any
    value: Any
    under: str | None = None

    @property
    def slot(self) -> tuple[AnyTable, Any, str | None]:
        return self.table, self.key, self.under

    @property
    def subject(self) -> Ref | None:
        if self.table in _KINDS:
            return Ref(_KINDS[self.table], self.key)
        if self.table is Table.FACTS:
            return next((Ref(Kind.INSTANCE, name) for name in self.key.names), None)
        if self.table is Table.DECISIONS:
            return next((ref for ref in self.key.subjects if ref.kind is Kind.INSTANCE), None)
        if self.table is Table.PREFERENCES:
            return self.key.problem if self.key.problem.kind is Kind.INSTANCE else None
        return self.key if isinstance(self.key, Ref) else None

    def respelled(self, rewrite: Substitution) -> Statement:
        table, key, value, under = self
        if table in (Table.PREDICATES, Table.ACTIONS):
            value = rewrite(value)
        elif table is Table.RENAMED:
            value = rewrite.name(key.kind, value)
        elif table is Table.DEPRECATED and value:
            value = tuple(rewrite.name(key.kind, name) for name in value)
        if table is Table.DECISIONS:
            key = canonical(rewrite(key))
        elif table not in (Table.WORDS, Table.FILES):
            key = rewrite.name(_KINDS[table], key) if table in _KINDS else rewrite(key)
        return Statement(table, key, value, under and rewrite.name(Kind.CATEGORY, under))


def renamings(renames: Mapping[Ref, str]) -> list[Statement]:
    """The statements that make some renames."""
    return [Statement(Table.RENAMED, ref, name) for ref, name in renames.items()]


def statements_between(held: Ontology, wanted: Ontology, renames: Mapping[Ref, str]) -> list[Statement]:
    """What `applied` needs to turn one ontology into the other."""
    found = renamings(renames)
    for edit in difference(applied(held, found) if found else held, wanted):
        if Table.CATEGORIES.owns(edit) or Table.INSTANCES.owns(edit):
            found += _filing(*edit)
        elif edit.table not in (Table.RENAMED, Table.AXIOMS):  # axioms only follow their terms
            found.append(Statement(edit.table, edit.key, edit.after))
    return found


def applied(held: Ontology, statements: Iterable[Statement]) -> Ontology:
    """A copy with the statements made true, as far as what they speak of is still there."""
    ontology = held.copy()
    draft, ordered = Draft(ontology), sorted(statements, key=lambda s: s.under is not None)
    if renames := {s.key: s.value for s in ordered if s.table is Table.RENAMED}:
        substitute(draft, renames)
    for table, key, value, under in ordered:
        row = ontology.table(table).get(key)
        if table in _KINDS and value is None and under is None:
            forget(draft, Ref(_KINDS[table], key))
        if table not in _FILED:
            draft.put(table, key, value)
        elif under is None:
            draft.put(table, key, (row or ()) if value else None)
        elif row is not None and (under in row) != bool(value):
            draft.put(table, key, (*row, under) if value else tuple(name for name in row if name != under))
    # A source may have dropped a category that is filed under here, or begun to use one that is removed here.
    if ordered:
        used = [
            name for above in (*ontology.categories.values(), *ontology.instances.values()) for name in above
        ]
        for name in used:
            if name not in ontology.categories:
                draft.put(Table.CATEGORIES, name, ())
    return ontology


def mentions(statements: Iterable[Statement]) -> set[Ref]:
    """Every name in the statements."""
    survey = Substitution({})
    for statement in statements:
        statement.respelled(survey)
    return survey.met


def _filing(
    table: AnyTable, name: str, before: tuple[str, ...] | None, after: tuple[str, ...] | None
) -> Iterator[Statement]:
    if before is None or after is None:
        yield Statement(table, name, None if after is None else True)
    if after is not None:
        yield from (Statement(table, name, True, c) for c in after if c not in (before or ()))
        yield from (Statement(table, name, None, c) for c in before or () if c not in after)
