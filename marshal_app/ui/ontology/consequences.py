"""What a merge or a deletion would do, in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.text import counted
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.draft import Change, supposing
from marshal_core.model.edits import Edit, Table
from marshal_core.model.ontology import Ontology

_NOUNS = {
    Table.CATEGORIES: "category",
    Table.INSTANCES: "instance",
    Table.PREDICATES: "predicate",
    Table.FACTS: "fact",
    Table.ACTIONS: "action",
    Table.RULES: "rule",
    Table.GOALS: "goal",
    Table.NOTES: "definition",
}
_LOOKS = {
    "removed": ("minus", Tone.BAD),
    "added": ("plus", Tone.GOOD),
    "changed": ("pencil-simple", Tone.WARN),
}


def consequences(ontology: Ontology, changes: Iterable[Change]) -> tuple[str, list[Cell]]:
    """A summary, and a line for each thing affected. Raises ChangeError if the changes do not fit."""
    net: dict[tuple[Table, object], Edit] = {}
    with supposing(ontology, changes) as edits:
        for edit in edits:
            net[edit.table, edit.key] = net.get((edit.table, edit.key), edit)._replace(after=edit.after)
    order = list(_NOUNS)
    effects = [edit for edit in net.values() if edit.table in _NOUNS and edit.before != edit.after]
    effects.sort(key=lambda edit: (order.index(edit.table), edit.after is not None))
    tally = Counter((_NOUNS[edit.table], _verb(edit)) for edit in effects)
    summary = ", ".join(f"{counted(count, noun)} {verb}" for (noun, verb), count in tally.items())
    return f"{summary}.", [_line(edit) for edit in effects]


def _verb(edit: Edit) -> str:
    return "removed" if edit.after is None else "added" if edit.before is None else "changed"


def _line(edit: Edit) -> Cell:
    text = edit.key.name if edit.table is Table.NOTES else str(edit.key)
    if edit.table in (Table.RULES, Table.GOALS):
        text = "One that mentions it"
    elif edit.table in (Table.CATEGORIES, Table.INSTANCES) and _verb(edit) == "changed":
        text += f" goes under {', '.join(edit.after) or 'no category'}"
    symbol, tone = _LOOKS[_verb(edit)]
    return Cell(text, symbol, symbol_tone=tone, aside=f"{_NOUNS[edit.table]} {_verb(edit)}")
