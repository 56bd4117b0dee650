"""The as-run record, laid out for the writers that set checklists."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from marshal_core.authoring.runs import account
from marshal_core.authoring.runs.progress import ALERTS, RunProgress, is_ticked
from marshal_core.authoring.runs.sealing import as_corrected
from marshal_core.formats.checklists.layout import printable, printable_spans
from marshal_core.formats.checklists.sheet import (
    SIGNS,
    Checklist,
    ChecklistItem,
    Row,
    Section,
    local_paper,
    without_sign,
)
from marshal_core.model.approval import NAMES_ARE_STATED
from marshal_core.model.messages import counted
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    Place,
    Step,
    StepKind,
    numbers,
    outline,
    told_text,
)
from marshal_core.model.runs import LogEntry, Result, Run
from marshal_core.model.spans import Span, Spans, Style
from marshal_core.model.tables import Cell, Join, map_cells, table_of
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import is_heading, quantity_text, step_text, term_text

_Cells = Sequence[Cell | str]


def as_run_record(ontology: Ontology, name: str) -> Checklist:
    """A run's record: who ran what, its deviations, its corrections, and then every step."""
    ontology, run = account.as_recorded(ontology, name)
    found, script = account.deviations(ontology, run), run.script
    listed: list[_Cells] = [
        [
            each.label,
            _words(ontology, script.step(each.place)) if each.place else "",
            each.what,
            each.reason or "None given",
        ]
        for each in found
    ]
    corrections: list[_Cells] = [
        [*account.correction_text(run, each), each.reason, f"{each.stamp.who}\n{_time(each.stamp.when)}"]
        for each in run.corrections
    ]
    rows = [*_part("Deviations", ("Where", "Step", "What happened", "Reason"), listed)]
    if corrections:
        rows += _part("Corrections", ("Of", "Change", "Reason", "By"), corrections)
    rows += _part("Steps as run", ("No.", "Step", "Result", "Time", "By"), list(_steps(ontology, run)))
    state = account.state_text(run)
    summary = [
        account.deviations_text(len(found)),
        *([counted(len(corrections), "correction")] if corrections else []),
    ]
    return Checklist(
        printable(f"As-run record: {script.title or name}"),
        printable(script.number),
        printable(f"{state.upper() if run.is_altered or not run.seal else state} · {', '.join(summary)}"),
        run.is_altered or not run.seal,
        _printable(_head(ontology, name, run)),
        [],
        rows,
        _printable(_signature(run)),
        local_paper(),
    )


def _head(ontology: Ontology, name: str, run: Run) -> list[Section]:
    first = dict(run.fields)
    fields = [
        f"{asked}: {answer}" + (f" (corrected from {first.get(asked)})" if answer != first.get(asked) else "")
        for asked, answer in as_corrected(run).fields
    ]
    chosen = [f"{capitalised(p[1:].replace('_', ' '))}: {term_text(ontology, n)}" for p, n in run.choices]
    return [
        ("Altered", [account.ALTERED] if run.is_altered else []),
        ("Procedure", [" · ".join(filter(None, (run.script.number, account.revision_text(run))))]),
        ("This run", [*fields, *chosen]),
        ("Begun", [", ".join(filter(None, (run.began.who, _time(run.began.when))))]),
        ("Summary", run.remark.splitlines()),
        ("Record", [name]),
    ]


def _signature(run: Run) -> list[Section]:
    if run.seal is None or run.is_altered:
        return [("Signed", [account.ALTERED if run.seal else "Nobody has signed this record."])]
    return [
        ("Signed", [f"{run.seal.stamp.who}, {_time(run.seal.stamp.when)}", NAMES_ARE_STATED]),
        ("Seal", [run.seal.digest]),
        (
            "Approval",
            [f"Of the content with the digest {run.approved[:16]}."] if account.is_approved(run) else [],
        ),
    ]


def _steps(ontology: Ontology, run: Run) -> Iterator[_Cells]:
    """Every passage in reading order, with a row for each of its marks."""
    progress, numbered = RunProgress(run.script, run.entries), numbers(run.script.steps)
    marks: dict[Place, list[tuple[LogEntry, LogEntry]]] = defaultdict(list)
    for entry, now in zip(run.entries, as_corrected(run).entries, strict=True):
        marks[entry.place].append((entry, now))
    for place, step in outline(run.script.steps):
        words = _words(ontology, step)
        for count, (entry, now) in enumerate(marks[place]):
            yield [
                *((numbered[place], words) if count == 0 else [Cell(joins=Join.UP)] * 2),
                _result(ontology, step, entry, now),
                _time(entry.when, run.began.when),
                (entry.who or run.began.who) + (entry.witness and f"\nSecond person: {entry.witness}"),
            ]
        if not marks[place] and is_ticked(step):
            yield [numbered[place], words, "Not taken" if progress.is_bypassed(place) else "Not reached"]
        elif not marks[place] and words.spans:
            yield [numbered[place], words, *[Cell(joins=Join.LEFT)] * 3]


def _words(ontology: Ontology, step: Step) -> Cell:
    spans: Spans = without_sign(step) or (Span(step_text(ontology, step)),)
    spans += (Span(told_text(step).removeprefix(step.text)),)
    if step.kind in SIGNS:
        spans = (Span(f"{SIGNS[step.kind]}  ", Style.BOLD), *spans)
    if step.quantity and (limits := quantity_text(step.quantity)) and limits not in spans[0].text:
        spans += (Span(f"\n[{limits}]"),)
    spans += tuple(Span(f"\n[Picture: {path}]") for path in step.pictures)
    bold = Style.BOLD if is_heading(step) else Style.PLAIN
    return Cell(tuple(structs.replace(s, style=s.style | bold, target=None) for s in spans if s.text))


def _result(ontology: Ontology, step: Step, entry: LogEntry, now: LogEntry) -> Cell:
    is_plain = entry.result in (Result.DONE, Result.YES, Result.NO, Result.AGAIN)
    said = "Read" if step.kind in ALERTS else entry.result.capitalize()
    spans = [Span(said, Style.PLAIN if is_plain else Style.BOLD)]
    if now != entry:
        spans += [Span("\n"), Span(account.value_text(step, entry), Style.STRIKE), Span(" corrected to ")]
    if value := account.value_text(step, now):
        spans.append(Span(("\n" if now == entry else "") + value, Style.BOLD))
    lines = [account.substitution_text(ontology, step, entry.arguments)] if entry.arguments else []
    lines += [f"Waived by {w.stamp.who}: {w.reason}" for w in step.waivers if w.need in entry.unmet]
    lines.append(entry.remark and f"“{entry.remark}”")
    return Cell((*spans, *(Span(f"\n{line}") for line in lines if line)))


def _part(title: str, header: _Cells, rows: Sequence[_Cells]) -> Iterator[Row]:
    blank = ChecklistItem((), StepKind.PROSE, "", 0, (), False, "", [], "", [], {}, False)
    yield [blank._replace(kind=StepKind.HEADING, spans=(Span(title),), level=1, stays_with_next=True)]
    if rows:
        table = map_cells(table_of([header, *rows]), printable_spans)
        yield [blank._replace(kind=StepKind.TABLE, table=table)]
    else:
        yield [blank._replace(spans=(Span("None."),))]


def _time(when: str, began: str = "") -> str:
    """A time as it was stamped, so that it reads the same in every zone. The first day is left out."""
    if began and when[:11] + when[19:] == began[:11] + began[19:]:
        return when[11:19]
    return f"{when[:10]} {when[11:19]} {when[19:]}".strip()


def _printable(sections: Sequence[Section]) -> list[Section]:
    return [(heading, [*map(printable, lines)]) for heading, lines in sections if any(lines)]
