"""Unsaved steps made again on a freshly opened workspace: after a crash, or over changes from outside."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Edit, Table, renames
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import note_renames
from marshal_core.workspace.journal import Unsaved
from marshal_core.workspace.workspace import Workspace

_FILED = (Table.CATEGORIES, Table.INSTANCES)


class Replay(Change, frozen=True):
    """Each row gets the value that it got the first time."""

    edits: tuple[Edit, ...]

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        for table, key, _, after in self.edits:
            if table is not Table.RENAMED:
                draft.put(table, key, after)
        # The trail of renames starts from the files as they were opened, and those are newer now.
        note_renames(
            draft, {old: new for old, new in renames(self.edits).items() if not ontology.declares(old)}
        )
        # A category may have gone, or come into use, in the meantime.
        wanted = {name for edit in self.edits if edit.table in _FILED for name in edit.after or ()}
        wanted |= {edit.key for edit in self.edits if edit.table is Table.CATEGORIES}
        for name in sorted(wanted - ontology.categories.keys()):
            if ontology.members(name) or ontology.children(name):
                draft.put(Table.CATEGORIES, name, ())


def is_news(ontology: Ontology, work: Unsaved) -> bool:
    """False if the files hold it all already, as when the crash came just after a save."""
    return any(not _holds(ontology, edit, edit.after) for edit in _net(work))


def clashes(ontology: Ontology, work: Unsaved) -> list[str]:
    """What was changed both by the steps and, in another way, by somebody else."""
    both = (e for e in _net(work) if not (_holds(ontology, e, e.before) or _holds(ontology, e, e.after)))
    return [edit.key if isinstance(edit.key, str) else f"one of the {edit.table}" for edit in both]


def restore(workspace: Workspace, work: Unsaved) -> None:
    """Each step can be undone as before."""
    for name, data in work.pictures.items():
        workspace.keep_picture(Path(name), data)
    # What the steps changed and then changed back is not theirs to overwrite, if somebody else changed it.
    others = {
        (edit.table, edit.key)
        for edit in _rows(work)
        if edit.before == edit.after and not _holds(workspace.ontology, edit, edit.before)
    }
    for label, edits in work.steps:
        workspace.history.do(label, [Replay(tuple(e for e in edits if (e.table, e.key) not in others))])


def _rows(work: Unsaved) -> list[Edit]:
    """Each row that the steps touched, from its first value to its last."""
    rows: dict[tuple[Table, Any], Edit] = {}
    for edit in (edit for step in work.steps for edit in step.edits if edit.table is not Table.RENAMED):
        rows[edit.table, edit.key] = rows.get((edit.table, edit.key), edit)._replace(after=edit.after)
    return list(rows.values())


def _net(work: Unsaved) -> list[Edit]:
    return [edit for edit in _rows(work) if edit.before != edit.after]


def _holds(ontology: Ontology, edit: Edit, value: Any) -> bool:
    held = ontology.table(edit.table).get(edit.key)
    # A file need not keep the order of an instance's categories.
    return set(held) == set(value) if edit.table in _FILED and held and value else bool(held == value)
