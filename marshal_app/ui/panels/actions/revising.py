"""A new definition of an action, which the steps that use it follow."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from marshal_core.authoring.runs.replay import needs_of
from marshal_core.model.changes import SetAction, SetNote
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Table
from marshal_core.model.formulas import Action, Compound, Formula, conjuncts
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Link, Step, StepKind, arguments_of, targets_of, with_arguments
from marshal_core.model.runs import LogEntry
from marshal_core.simulation.explanations import ground

_MOMENTS = ("at start", "at end", "over all")


class ReviseAction(Change, frozen=True):
    """`origins` gives, for each parameter, its place among the former ones, or None if it is new."""

    name: str
    action: Action
    origins: tuple[int | None, ...]

    def apply(self, draft: Draft) -> None:
        draft.require(Kind.ACTION, self.name)
        old = draft.ontology.actions[self.name]
        SetAction(self.name, self.action).apply(draft)
        note = draft.ontology.notes.get(ref := Ref(Kind.ACTION, self.name))
        if note and any(conjuncts(Compound("and", (self.action.precondition, self.action.effect)))):
            SetNote(ref, structs.replace(note, draft=False)).apply(draft)
        if old.parameters != self.action.parameters or self.origins != tuple(range(len(old.parameters))):
            self._carry_steps(draft, old)

    def _carry_steps(self, draft: Draft, old: Action) -> None:
        """As with a rename, the authors' words stay as they are, and so an approval stands."""
        pairs = zip(self.action.parameters, self.origins, strict=True)
        roles = {old.parameters[at].name: parameter.name for parameter, at in pairs if at is not None}
        for name in sorted(draft.ontology.procedures_mentioning(self.name)):
            procedure = draft.ontology.procedures[name]
            steps = tuple(self._carried(step, old, roles) for step in procedure.steps)
            draft.put(Table.PROCEDURES, name, structs.replace(procedure, steps=steps))
        for name, run in sorted(draft.ontology.runs.items()):
            steps = tuple(self._carried(step, old, roles) for step in run.script.steps)
            entries = tuple(self._logged(run.script.step(e.place), e, old, roles) for e in run.entries)
            script = structs.replace(run.script, steps=steps)
            draft.put(Table.RUNS, name, structs.replace(run, script=script, entries=entries))

    def _logged(self, step: Step, entry: LogEntry, old: Action, roles: Mapping[str, str]) -> LogEntry:
        if step.kind is not StepKind.ACTION or self.name not in targets_of(step):
            return entry
        used = entry.arguments and arguments_of(
            self._carried(with_arguments(step, entry.arguments), old, roles)
        )
        unmet = tuple(self._need(need, step, old, roles) for need in entry.unmet)
        return structs.replace(entry, arguments=used, unmet=unmet)

    def _carried(self, step: Step, old: Action, roles: Mapping[str, str]) -> Step:
        step = structs.replace(step, children=tuple(self._carried(c, old, roles) for c in step.children))
        own = [k for k in step.links if k.target == self.name and len(k.arguments) == len(old.parameters)]
        if step.kind is not StepKind.ACTION or not own:
            return step
        moved = {k: tuple("" if at is None else k.arguments[at] for at in self.origins) for k in own}
        return structs.replace(
            step,
            links=tuple(Link(link.target, moved.get(link, link.arguments)) for link in step.links),
            waivers=tuple(
                structs.replace(w, need=self._need(w.need, step, old, roles)) for w in step.waivers
            ),
        )

    def _need(self, need: Formula, step: Step, old: Action, roles: Mapping[str, str]) -> Formula:
        """In the new variables, unless it is a need of another of the step's actions."""
        is_own = set(targets_of(step)) == {self.name} or need in needs_of(old)
        return ground(need, roles) if is_own else need


def timed(formula: Formula, old: Formula, moment: str) -> Formula:
    """An action that takes time must say when each of its statements applies."""
    kept = set(conjuncts(old))
    parts = tuple(
        part
        if part in kept or (isinstance(part, Compound) and part.operator in _MOMENTS)
        else Compound(moment, (part,))
        for part in conjuncts(formula)
    )
    return formula if parts == tuple(conjuncts(formula)) else Compound("and", parts)
