"""A new definition of an action, which the steps that use it follow."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from marshal_core.model.changes import SetAction, SetNote
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Table
from marshal_core.model.formulas import Action, Compound, Formula, conjuncts
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Step, StepKind
from marshal_core.model.runs import Entry
from marshal_core.simulation.explaining import ground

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
            steps = tuple(self._carried(step, len(old.parameters), roles) for step in procedure.steps)
            draft.put(Table.PROCEDURES, name, structs.replace(procedure, steps=steps))
        for name, run in sorted(draft.ontology.runs.items()):
            steps = tuple(self._carried(step, len(old.parameters), roles) for step in run.script.steps)
            entries = tuple(
                self._logged(run.script.step(e.place), e, len(old.parameters), roles) for e in run.entries
            )
            script = structs.replace(run.script, steps=steps)
            draft.put(Table.RUNS, name, structs.replace(run, script=script, entries=entries))

    def _logged(self, step: Step, entry: Entry, count: int, roles: Mapping[str, str]) -> Entry:
        if step.kind is not StepKind.ACTION or step.target != self.name:
            return entry
        used = self._carried(structs.replace(step, arguments=entry.arguments), count, roles).arguments
        unmet = tuple(ground(need, roles) for need in entry.unmet)
        return structs.replace(entry, arguments=entry.arguments and used, unmet=unmet)

    def _carried(self, step: Step, count: int, roles: Mapping[str, str]) -> Step:
        step = structs.replace(step, children=tuple(self._carried(c, count, roles) for c in step.children))
        if step.kind is not StepKind.ACTION or step.target != self.name or len(step.arguments) != count:
            return step
        return structs.replace(
            step,
            arguments=tuple("" if at is None else step.arguments[at] for at in self.origins),
            waivers=tuple(
                structs.replace(waiver, need=ground(waiver.need, roles)) for waiver in step.waivers
            ),
        )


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
