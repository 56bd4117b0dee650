"""The values that runs have recorded, as a series for each thing that a procedure measures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from marshal_core.authoring.runs.account import state_text
from marshal_core.authoring.runs.sealing import as_corrected
from marshal_core.formats.procedures.notation import NotationError
from marshal_core.formats.run_values import RecordedValue, Series
from marshal_core.formats.runs import read_value
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Procedure, Quantity, StepKind, numbers, outline
from marshal_core.model.relinking import linked_runs
from marshal_core.model.runs import LogEntry

_DECIMAL = re.compile(r"[-−]?(0|[1-9]\d{0,8})([.,]\d{1,6})?")


def series_of(ontology: Ontology, procedure: str | None = None) -> list[Series]:
    """The series of one procedure or of all, the oldest run first. Runs that were altered are left out.

    A series goes on across revisions for as long as its label and its unit stay, and each value has the
    limits of its own run.
    """
    found: dict[tuple[str, _Measure], Series] = {}
    measures: dict[Procedure, dict[Place, tuple[_Measure, str]]] = {}
    for name, first in sorted(linked_runs(ontology).items(), key=lambda row: (row[1].began.order, row[0])):
        if first.is_altered or procedure not in (None, first.procedure):
            continue
        run, state = as_corrected(first), state_text(first)
        if (own := measures.get(run.script)) is None:
            own = measures[run.script] = dict(_measures(run.script))
        reasons = {each.mark: each.reason for each in run.corrections if each.text}
        for mark, entry in enumerate(run.entries, 1):
            if entry.place in own and (entry.value is not None or entry.text):
                (label, unit, nth), number = own[entry.place]
                title = f"{label} ({nth})" if nth > 1 else label
                series = found.setdefault(
                    (run.procedure, (label, unit, nth)), Series(run.procedure, title, unit, [])
                )
                limits = run.script.step(entry.place).quantity or Quantity()
                series.values.append(
                    RecordedValue(
                        name, run, state, number, entry, _number(entry), limits, reasons.get(mark, "")
                    )
                )
    return sorted(found.values(), key=lambda series: series.procedure)


# A label, a unit, and which of the procedure's steps with those two it is.
_Measure = tuple[str, str, int]


def _measures(script: Procedure) -> Iterator[tuple[Place, tuple[_Measure, str]]]:
    seen, numbered = Counter[tuple[str, str]](), numbers(script.steps)
    for place, step in outline(script.steps):
        if step.quantity or step.kind is StepKind.RECORD:
            quantity = step.quantity or Quantity()
            seen[key := (quantity.label or step.text or "Value", quantity.unit)] += 1
            yield place, ((*key, seen[key]), numbered[place])


def _number(entry: LogEntry) -> float | None:
    """A value with no unit, such as a pH, is kept as typed. A code such as 0012 or 12E4 is no number."""
    if entry.value is None and _DECIMAL.fullmatch(entry.text):
        with suppress(NotationError):
            return read_value(entry.text)
    return entry.value
