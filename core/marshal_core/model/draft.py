"""All-or-nothing groups of edits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import groupby
from typing import Self

from msgspec import Struct

from marshal_core.model.edits import DECLARED_IN, Edit, K, Table, V, inverse
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref, file_name_fault, name_fault
from marshal_core.model.ontology import Ontology


class Draft:
    """Writes to an ontology and records the edits, so that they can be taken back."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.edits: list[Edit] = []
        self._spellings: dict[Kind, dict[str, str]] = {}

    @cached_property
    def has_unbound_approvals(self) -> bool:
        """Whether any procedure's own file states an approval. If none does, no caller is looked for."""
        return any(procedure.approval for procedure in self.ontology.procedures.headers().values())

    def put(self, table: Table[K, V], key: K, value: V | None) -> None:
        """Write a row, or remove it if the value is None."""
        edit = Edit(table, key, self.ontology.table(table).get(key), value)
        if edit.before != edit.after:
            self.ontology.apply([edit])
            self.edits.append(edit)

    def require(self, kind: Kind, *names: str) -> None:
        for name in names:
            if not self.ontology.declares(Ref(kind, name)):
                raise ChangeError(f"There is no {kind} called “{name}”.")

    def claim(self, kind: Kind, name: str, replacing: str | None = None) -> None:
        """Refuse a new name that is illegal or taken. Case does not tell names apart, as in PDDL."""
        if fault := name_fault(name) or (kind is Kind.PROCEDURE and file_name_fault(name)):
            raise ChangeError(fault)
        declared = self.ontology.table(DECLARED_IN[kind])
        if kind not in self._spellings:
            self._spellings[kind] = {known.lower(): known for known in declared}
        taken = name if name in declared else self._spellings[kind].get(name.lower())
        if taken in declared and taken != replacing:
            raise ChangeError(f"The {kind} “{taken}” already exists.")
        self._spellings[kind][name.lower()] = name


class Change(Struct, frozen=True, tag=True, tag_field="is"):
    """Something that a person means to do. It is checked when applied, and becomes edits."""

    def apply(self, draft: Draft) -> None:
        raise NotImplementedError

    @classmethod
    def apply_all(cls, changes: Iterable[Self], draft: Draft) -> None:
        """Make several of this kind in turn. A kind that has a quicker way to the same end overrides it."""
        for change in changes:
            change.apply(draft)


def perform(
    ontology: Ontology, changes: Iterable[Change], guard: Callable[[Draft], None] = lambda _: None
) -> list[Edit]:
    """Make all of the changes and return their edits, or make none if one or the guard raises ChangeError."""
    draft = Draft(ontology)
    try:
        for kind, alike in groupby(changes, lambda change: change.__class__):
            kind.apply_all(alike, draft)
        guard(draft)
    except BaseException:
        ontology.apply(inverse(draft.edits))
        raise
    return draft.edits
