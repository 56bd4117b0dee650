"""marshal import FILE|FOLDER PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome, columns, reworded
from marshal_core.formats.tables import (
    TABLE_SUFFIXES,
    ColumnMapping,
    ColumnRole,
    Content,
    DateOrder,
    DecimalMark,
    ImportPlan,
    Options,
    Problem,
    Repeats,
    Sheet,
    SheetMapping,
    data_sheets,
    guess_mapping,
    loose,
    plan_import,
    read_sheets,
)
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.labels import TermLabels
from marshal_core.model.messages import counted
from marshal_core.model.ontology import Ontology
from marshal_core.workspace import ONTOLOGY_SUFFIXES, holds_a_procedure

LISTED_PROBLEMS = 30
_AS = "what a file holds; or run, to take a PDDL plan, or a folder of them, as carried out successfully"
_FLAGS = {
    "decimal": "--decimal point, or --decimal comma",
    "dates": "--dates day-first, or --dates month-first",
    "replace": "--replace",
    "repeats": "--repeats apart, or --repeats merge",
    "header_row": "--header-row N, or 0 for none",
}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        type=Path,
        metavar="FILE|FOLDER",
        help="a CSV, Excel or OpenDocument spreadsheet; or procedures in Word, PDF, text, Maestro, "
        "PDDL, BPMN or JSONL: one file, several, or a folder",
    )
    inputs.add_paths(parser)
    add("--dry-run", action="store_true", help="show what would change, and save nothing")
    add("--as", dest="content", choices=["procedure", "spreadsheet", "run"], help=_AS)
    add("--name", help="the new procedure's name (default: after its file)")
    add("--accept", default="", metavar="all|N,N...", help="make these of a reviewer's changes to an export")
    add("--sheet", action="append", default=[], metavar="NAME", help="import this sheet; may be repeated")
    add(
        "--column",
        type=_choice,
        action="append",
        default=[],
        metavar="HEADING=ROLE",
        help=f"correct a guess. HEADING may be a column's letter. ROLE is one of {', '.join(ColumnRole)}; "
        f"or fact:PREDICATE:CONTENT, where CONTENT is one of {', '.join(Content)}, and either may be empty",
    )
    add("--header-row", type=int, metavar="N", help="the row with the headings, or 0 if there is none")
    add("--decimal", choices=[mark.value for mark in DecimalMark], help="how to read a number like 1.234")
    add("--dates", choices=[order.value for order in DateOrder], help="how to read a date like 01/02/2024")
    add("--repeats", choices=[each.value for each in Repeats], help="what rows with the same name are")
    add("--encoding", help="a CSV file's encoding, such as windows-1252")
    add("--replace", action="store_true", help="let the sheet win where it contradicts the ontology")
    add("--skip-problems", action="store_true", help="import the rest when some cells cannot be imported")


def run(args: Namespace) -> Outcome:
    if not args.source.exists():
        raise FileError(args.source, "There is no such file or folder.")
    if args.content == "run" or (args.content is None and args.source.suffix.lower() == ".run"):
        from marshal_app.cli.runs import import_runs

        return import_runs(inputs.open_workspace(args.paths), args.source, args)
    # The shell turns "*.docx" into several arguments, and only the first is the source.
    more = list(takewhile(_is_document, args.paths[:-1]))
    workspace = inputs.open_or_start(args.paths[len(more) :])
    if args.content == "procedure" or (
        args.content is None and (more or args.source.is_dir() or holds_a_procedure(args.source))
    ):
        from marshal_app.cli.importing_procedures import import_procedures

        return import_procedures(workspace, [args.source, *more], args)
    if more:
        raise MarshalError("Spreadsheets are imported one at a time.")
    if args.content is None and (suffix := args.source.suffix.lower()) not in TABLE_SUFFIXES:
        kind = f"{suffix} files" if suffix else "files without a suffix"
        raise FileError(args.source, f"Marshal does not import {kind}. For a table, add --as spreadsheet.")
    sheets = read_sheets(args.source, args.encoding, args.header_row)
    chosen = [_named(sheets, name) for name in dict.fromkeys(args.sheet)] or data_sheets(sheets)
    if not chosen:
        raise FileError(args.source, "No visible sheet has rows below its headings.")
    tables = _mapped(workspace.ontology, chosen, args.column)
    options = Options(
        args.decimal and DecimalMark(args.decimal),
        args.dates and DateOrder(args.dates),
        args.replace,
        args.repeats and Repeats(args.repeats),
    )
    plan = plan_import(workspace.ontology, tables, options)
    gloss = TermLabels(dict(workspace.ontology.notes)).glossed
    if plan.problems and not (args.dry_run or args.skip_problems):
        advice = "--dry-run shows how the columns were read, and --skip-problems imports the rest."
        problems = map(gloss, _problem_lines(plan.problems))
        raise MarshalError("\n".join(["Nothing was imported.", *problems, advice]))
    workspace.history.do(f"Import {args.source.name}", plan.changes)
    saved = [] if args.dry_run else inputs.save(workspace)
    left_out = [sheet.name for sheet in sheets if all(sheet is not other for other in chosen)]
    data = {
        "sheets": [_sheet_row(sheet, mapping) for sheet, mapping in tables],
        "sheets_left_out": left_out,
        "created": plan.created,
        "counts": +plan.counts,
        "problems": [problem.place._asdict() | {"message": problem.message} for problem in plan.problems],
        "saved": saved,
    }
    lines = [*reworded(_lines(tables, left_out, plan), gloss), *inputs.saved_lines(saved, args.dry_run)]
    return Outcome(data, lines, ExitStatus.FOUND if plan.problems else ExitStatus.CLEAN)


def _is_document(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() not in ONTOLOGY_SUFFIXES and holds_a_procedure(path)


def _choice(text: str) -> tuple[str, ColumnMapping]:
    heading, _, meaning = text.rpartition("=")
    role, _, rest = meaning.partition(":")
    predicate, _, content = rest.rpartition(":")
    if content not in ("", *Content) or ":" not in rest:
        predicate, content = rest, ""
    if not heading or role.lower() not in list(ColumnRole):
        raise ArgumentTypeError(f"{text!r} is not HEADING=ROLE, with a role among {', '.join(ColumnRole)}")
    return heading, ColumnMapping(ColumnRole(role.lower()), predicate, Content(content) if content else None)


def _named(sheets: Sequence[Sheet], name: str) -> Sheet:
    for sheet in sorted(sheets, key=lambda sheet: sheet.name != name):
        if loose(sheet.name) == loose(name):
            return sheet
    raise MarshalError(
        f"No sheet is called “{name}”. There are: {', '.join(sheet.name for sheet in sheets)}."
    )


def _mapped(
    ontology: Ontology, sheets: Sequence[Sheet], choices: Sequence[tuple[str, ColumnMapping]]
) -> list[tuple[Sheet, SheetMapping]]:
    chosen: list[dict[int, ColumnMapping]] = [{} for _ in sheets]
    for heading, column in choices:
        places = [(n, at) for n, sheet in enumerate(sheets) for at in range(len(sheet.headings))]
        headed = [(n, at) for n, at in places if loose(sheets[n].headings[at]) == loose(heading)]
        if not (found := headed or [(n, at) for n, at in places if sheets[n].letters[at] == heading.upper()]):
            known = ", ".join(dict.fromkeys(sheets[n].title(at) for n, at in places))
            raise MarshalError(f"No column is called “{heading}”. There are: {known}.")
        for n, at in found:
            chosen[n][at] = column
    return [
        (sheet, guess_mapping(ontology, sheet, sheets, fixed))
        for sheet, fixed in zip(sheets, chosen, strict=True)
    ]


def _sheet_row(sheet: Sheet, mapping: SheetMapping) -> dict[str, object]:
    described = [
        {"heading": heading, "role": column.role, "predicate": column.predicate, "content": column.content}
        for heading, column in zip(sheet.headings, mapping, strict=True)
    ]
    return {"name": sheet.name, "rows": len(sheet.rows), "columns": described, "remarks": sheet.remarks}


def _lines(
    tables: Sequence[tuple[Sheet, SheetMapping]], left_out: Sequence[str], plan: ImportPlan
) -> Iterator[str]:
    for sheet, mapping in tables:
        yield Heading(f"{sheet.name}: {counted(len(sheet.rows), 'row')}")
        roles = [
            f"fact: {c.predicate} ({c.content})" if c.role is ColumnRole.FACT else c.role for c in mapping
        ]
        yield from columns(list(zip(sheet.letters, sheet.headings, roles, strict=True)), "  ")
        yield from (f"  {remark}" for remark in sheet.remarks)
    if left_out:
        yield f"Sheets left out (--sheet takes them): {', '.join(left_out)}"
    yield ""
    yield from plan.summary()
    if plan.problems:
        yield Heading(f"Problems ({len(plan.problems):,})")
        yield from _problem_lines(plan.problems)


def _problem_lines(problems: Sequence[Problem]) -> Iterator[str]:
    for problem in problems[:LISTED_PROBLEMS]:
        yield f"  {problem}" + (f" ({_FLAGS[problem.option]})" if problem.option else "")
    if len(problems) > LISTED_PROBLEMS:
        yield f"  … and {len(problems) - LISTED_PROBLEMS:,} more; --dry-run --json lists them all."
