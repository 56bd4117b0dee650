"""How runs keep up with the ontology. An open one is rewritten; a closed one is only read in new names."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Mapping

import msgspec
from msgspec import structs

from marshal_core.model.draft import Draft
from marshal_core.model.edits import Table
from marshal_core.model.formulas import Formula, ground
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    Link,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    map_steps,
    targets_of,
    with_arguments,
)
from marshal_core.model.runs import LogEntry, Migration, Relink, Run
from marshal_core.model.substitution import Substitution, mentioned

CHANGED_MEANWHILE = "CHANGED DURING THE RUN by an edit of the ontology, and so not as approved"


def linked_runs(ontology: Ontology, names: Collection[str] | None = None) -> dict[str, Run]:
    """All the runs, or those named, with their links as the ontology now has them."""
    runs = dict(ontology.runs) if names is None else {name: ontology.runs[name] for name in names}
    for _, relink in sorted(ontology.relinks.items(), key=lambda row: (row[1].number, row[0])):
        rewrite = _Relinker(relink)
        runs |= {name: rewrite(runs[name]) for name in runs.keys() & relink.runs if runs[name].is_closed}
    return runs


def follow_names(draft: Draft, names: Mapping[Ref, str], reword: Callable[[Procedure], Procedure]) -> None:
    """Carry renames or merges to the runs, before the ontology has them. `reword` rewrites a script."""
    is_merge = any(draft.ontology.declares(Ref(ref.kind, new)) for ref, new in names.items())
    _follow(draft, Relink(0, (), tuple(sorted(names.items()))), not is_merge, reword)


def follow_migration(draft: Draft, migration: Migration, is_pure: bool) -> None:
    """Carry a change of an action's parameters to the runs. A pure one only renames or reorders them."""
    _follow(draft, Relink(0, (), migration=migration), is_pure)


def _follow(
    draft: Draft, relink: Relink, is_pure: bool, reword: Callable[[Procedure], Procedure] | None = None
) -> None:
    ontology, closed, rewrite = draft.ontology, [], _Relinker(relink)
    for name, run in sorted(linked_runs(ontology).items()):
        new = rewrite(run)
        if run.is_closed:
            if new != run:
                closed.append(name)
            continue
        if reword and not rewrite.spellings.isdisjoint(mentioned(run.script)):
            new = structs.replace(new, script=reword(run.script))
        if not is_pure and new.script != run.script and (run.approved or run.script.approval):
            new = structs.replace(new, status=CHANGED_MEANWHILE, approved="")
        draft.put(Table.RUNS, name, new)
    if closed:
        number = max((each.number for each in ontology.relinks.values()), default=0) + 1
        relink = structs.replace(relink, number=number, runs=tuple(closed))
        # Two people's files never meet in a merge.
        unique = hashlib.sha256(ascii(msgspec.to_builtins(relink)).encode()).hexdigest()[:10]
        draft.put(Table.RELINKS, f"{number:04}-{unique}", relink)


class _Relinker:
    """A rewriting of runs' links, which remembers scripts since runs of one procedure share theirs."""

    def __init__(self, relink: Relink) -> None:
        self._migration, self._rename = relink.migration, Substitution(dict(relink.names))
        self.spellings = {ref.name for ref, _ in relink.names}
        self._scripts: dict[Procedure, Procedure] = {}

    def __call__(self, run: Run) -> Run:
        if (script := self._scripts.get(run.script)) is None:
            script = self._scripts[run.script] = self._script(run.script)
        entries = (self._entry(e, run.script) if e.arguments or e.unmet else e for e in run.entries)
        return structs.replace(
            run,
            script=script,
            procedure=self._rename.name(Kind.PROCEDURE, run.procedure),
            choices=self._rename(run.choices),
            entries=tuple(entries),
        )

    def _script(self, script: Procedure) -> Procedure:
        if self._migration:
            return migrated(self._migration, script)
        return script if self.spellings.isdisjoint(mentioned(script)) else self._rename(script)

    def _entry(self, entry: LogEntry, script: Procedure) -> LogEntry:
        step, migration = script.step(entry.place), self._migration
        if migration is None:
            return structs.replace(
                entry, arguments=self._rename(entry.arguments), unmet=self._rename(entry.unmet)
            )
        if step.kind is not StepKind.ACTION or migration.action not in targets_of(step):
            return entry
        used = entry.arguments and arguments_of(_step(migration, with_arguments(step, entry.arguments)))
        unmet = tuple(_need(migration, need, step) for need in entry.unmet)
        return structs.replace(entry, arguments=used, unmet=unmet)


def migrated(migration: Migration, procedure: Procedure) -> Procedure:
    """The procedure with the arguments and waivers of the action's uses moved to its new parameters."""
    return map_steps(procedure, lambda step: _step(migration, step))


def _step(migration: Migration, step: Step) -> Step:
    name, count = migration.action, len(migration.before)
    own = [link for link in step.links if link.target == name and len(link.arguments) == count]
    if step.kind is not StepKind.ACTION or not own:
        return step
    moved = {k: tuple("" if at is None else k.arguments[at] for at in migration.origins) for k in own}
    return structs.replace(
        step,
        links=tuple(Link(link.target, moved.get(link, link.arguments)) for link in step.links),
        waivers=tuple(structs.replace(w, need=_need(migration, w.need, step)) for w in step.waivers),
    )


def _need(migration: Migration, need: Formula, step: Step) -> Formula:
    if set(targets_of(step)) != {migration.action} and need not in migration.needs:
        return need
    pairs = zip(migration.after, migration.origins, strict=True)
    return ground(need, {migration.before[at]: new for new, at in pairs if at is not None})
