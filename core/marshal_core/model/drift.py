"""Model drift: where an action no longer matches practice, and the changes that runs bring."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from marshal_core.model.changes import SetAction
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import Action, Formula
from marshal_core.model.runs import Run, may_become


class DriftKind(StrEnum):
    """A way in which an action can depart from practice."""

    DROPPED = "dropped_precondition"
    WAIVED = "waived_in_context"
    WIDER = "wider_parameter"
    EFFECT = "missing_effect"
    NEEDED = "missing_precondition"


class Drift(Struct, frozen=True):
    """A correction to an action, in its own variables. `context` is where `condition` is not needed.

    For a wider parameter, the condition is the test of category that its arguments really meet.
    """

    kind: DriftKind
    action: str
    condition: Formula
    context: Formula | None = None


class CorrectAction(Change, frozen=True):
    """Replace an action, unless it has been edited since the correction was worked out."""

    name: str
    before: Action
    after: Action

    def apply(self, draft: Draft) -> None:
        if draft.ontology.actions.get(self.name) != self.before:
            raise ChangeError(f"“{self.name}” has changed since. Marshal will look at its runs again.")
        SetAction(self.name, self.after).apply(draft)


class SetRun(Change, frozen=True):
    """Begin a run, carry it on or, for None, delete it. A finished run only takes corrections."""

    name: str
    run: Run | None

    def apply(self, draft: Draft) -> None:
        if not may_become(draft.ontology.runs.get(self.name), self.run):
            raise ChangeError(f"The run {self.name} is on record, so it cannot be changed or deleted.")
        draft.put(Table.RUNS, self.name, self.run)
