"""What a merge or a deletion would do, in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.draft import Change, perform
from marshal_core.model.edits import AnyTable, Edit, Table, combined
from marshal_core.model.labels import TermLabels
from marshal_core.model.messages import counted
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge

_NOUNS: dict[AnyTable, str] = {
    Table.CATEGORIES: "category",
    Table.INSTANCES: "instance",
    Table.PREDICATES: "predicate",
    Table.FACTS: "fact",
    Table.ACTIONS: "action",
    Table.RULES: "rule",
    Table.GOALS: "goal",
    Table.PROCEDURES: "procedure",
    Table.RUNS: "run",
    Table.NOTES: "definition",
}
_LOOKS = {
    "removed": ("minus", Tone.BAD),
    "carried over": ("arrow-right", Tone.GOOD),
    "changed": ("pencil-simple", Tone.WARN),
}


def consequences(ontology: Ontology, changes: Sequence[Change]) -> tuple[str, list[Cell]]:
    """A summary, and a line for each thing affected. Raises ChangeError if the changes do not fit."""
    net = combined(perform(ontology.overlay(), changes))
    merging = any(isinstance(change, Merge) for change in changes)
    order = list(_NOUNS)
    real = [edit for edit in net if edit.table in _NOUNS and edit.before != edit.after]
    real.sort(key=lambda edit: (order.index(edit.table), edit.after is not None))
    effects = [(edit, verb) for edit in real if (verb := _verb(edit, merging))]
    tally = Counter((_NOUNS[edit.table], verb) for edit, verb in effects)
    summary = ", ".join(f"{counted(count, noun)} {verb}" for (noun, verb), count in tally.items())
    labels = TermLabels(ontology.notes)
    return f"{summary}.", [_line(edit, verb, labels) for edit, verb in effects]


def _verb(edit: Edit, merging: bool) -> str | None:
    if merging and edit.table in (Table.FACTS, Table.RULES, Table.GOALS, Table.NOTES):
        # Each goes under the old name and comes back under the new one, so nothing is lost.
        return "carried over" if edit.after is None else None
    return "removed" if edit.after is None else "changed"


def _line(edit: Edit, verb: str, labels: TermLabels) -> Cell:
    text = edit.key.name if Table.NOTES.owns(edit) else str(edit.key)
    if edit.table in (Table.RULES, Table.GOALS):
        text = "One that mentions it"
    elif (Table.CATEGORIES.owns(edit) or Table.INSTANCES.owns(edit)) and verb == "changed":
        text += f" goes under {', '.join(edit.after or ()) or 'no category'}"
    symbol, tone = _LOOKS[verb]
    return Cell(labels.spoken(text), symbol, symbol_tone=tone, aside=f"{_NOUNS[edit.table]} {verb}")
