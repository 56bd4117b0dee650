"""How steps and runs follow an action whose parameters are added, removed, renamed or reordered."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from marshal_core.model.draft import Draft
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import Action, needs_of
from marshal_core.model.relinking import follow_migration, migrated
from marshal_core.model.runs import Migration
from marshal_core.model.succession import carry_approvals, revising


def migrate_uses(draft: Draft, name: str, old: Action, origins: Sequence[int | None] | None) -> None:
    """Move the arguments and waivers of an action's uses from its `old` definition to its present one.

    Parameters that are only renamed or reordered keep approvals. One that comes or goes makes drafts.
    """
    ontology = draft.ontology
    before, after = ([p.name for p in action.parameters] for action in (old, ontology.actions[name]))
    origins = _matched(before, after) if origins is None else list(origins)
    if len(origins) != len(after) or not set(origins) <= {None, *range(len(before))}:
        raise ChangeError(f"Each parameter of “{name}” needs the place of a former one, or None.")
    if before == after and origins == list(range(len(before))):
        return
    migration = Migration(name, tuple(before), tuple(after), tuple(origins), tuple(needs_of(old)))
    users, rewrite = sorted(ontology.procedures_mentioning(name)), partial(migrated, migration)
    if is_pure := len(origins) == len(before) and set(origins) == set(range(len(before))):
        why = f"The parameters of {name} were renamed or reordered."
        carry_approvals(draft, name, rewrite, {}, why, {(name, *before): (name, *after)})
    with revising(draft, () if is_pure else users, rewrite):
        for user in users:
            draft.put(Table.PROCEDURES, user, rewrite(ontology.procedures[user]))
    follow_migration(draft, migration, is_pure)


def _matched(before: Sequence[str], after: Sequence[str]) -> list[int | None]:
    """Each parameter's former place: that of its name, or else its own if the name there has gone."""
    vacated = {at for at, name in enumerate(before) if name not in after}
    return [
        before.index(name) if name in before else at if at in vacated else None
        for at, name in enumerate(after)
    ]
