"""How steps and runs follow an action whose parameters are added, removed, renamed or reordered."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_core.model.draft import Draft
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import Action, Formula, ground, needs_of
from marshal_core.model.procedures import (
    Link,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    targets_of,
    with_arguments,
)
from marshal_core.model.runs import LogEntry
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
    variables = {before[at]: new for new, at in zip(after, origins, strict=True) if at is not None}

    def migrated_need(need: Formula, step: Step) -> Formula:
        is_own = set(targets_of(step)) == {name} or need in needs_of(old)
        return ground(need, variables) if is_own else need

    def migrated_step(step: Step) -> Step:
        step = structs.replace(step, children=tuple(map(migrated_step, step.children)))
        own = [link for link in step.links if link.target == name and len(link.arguments) == len(before)]
        if step.kind is not StepKind.ACTION or not own:
            return step
        moved = {link: tuple("" if at is None else link.arguments[at] for at in origins) for link in own}
        return structs.replace(
            step,
            links=tuple(Link(link.target, moved.get(link, link.arguments)) for link in step.links),
            waivers=tuple(structs.replace(w, need=migrated_need(w.need, step)) for w in step.waivers),
        )

    def migrated_entry(entry: LogEntry, step: Step) -> LogEntry:
        if step.kind is not StepKind.ACTION or name not in targets_of(step):
            return entry
        used = entry.arguments and arguments_of(migrated_step(with_arguments(step, entry.arguments)))
        unmet = tuple(migrated_need(need, step) for need in entry.unmet)
        return structs.replace(entry, arguments=used, unmet=unmet)

    def migrated(procedure: Procedure) -> Procedure:
        return structs.replace(procedure, steps=tuple(map(migrated_step, procedure.steps)))

    users = sorted(ontology.procedures_mentioning(name))
    if is_pure := len(origins) == len(before) and set(origins) == set(range(len(before))):
        why = f"The parameters of {name} were renamed or reordered."
        carry_approvals(draft, name, migrated, {}, why, {(name, *before): (name, *after)})
    with revising(draft, () if is_pure else users, migrated):
        for user in users:
            draft.put(Table.PROCEDURES, user, migrated(ontology.procedures[user]))
    for user, run in sorted(ontology.runs.items()):
        script = structs.replace(run.script, steps=tuple(map(migrated_step, run.script.steps)))
        entries = tuple(migrated_entry(entry, run.script.step(entry.place)) for entry in run.entries)
        draft.put(Table.RUNS, user, structs.replace(run, script=script, entries=entries))


def _matched(before: Sequence[str], after: Sequence[str]) -> list[int | None]:
    """Each parameter's former place: that of its name, or else its own if the name there has gone."""
    vacated = {at for at, name in enumerate(before) if name not in after}
    return [
        before.index(name) if name in before else at if at in vacated else None
        for at, name in enumerate(after)
    ]
