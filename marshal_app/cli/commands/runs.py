"""marshal runs PATH... [--procedure NAME | --run NAME] [--values] [--to FILE]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from marshal_app.cli import inputs, terminal
from marshal_app.cli.runs import run_lines, run_named, run_row
from marshal_app.cli.terminal import ExitStatus, Outcome
from marshal_core.authoring.runs import as_run_record, deviations_text, series_of
from marshal_core.formats.run_values import values_table
from marshal_core.model.errors import MarshalError
from marshal_core.model.relinking import linked_runs
from marshal_core.text.wording import number_text
from marshal_core.workspace import Workspace, procedure_named, publish_record, publish_values


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--procedure", metavar="NAME", help="only the runs of this procedure")
    which.add_argument("--run", dest="name", metavar="NAME", help="one run, with its deviations")
    parser.add_argument("--values", action="store_true", help="the recorded values, with their limits")
    parser.add_argument(
        "--to",
        type=Path,
        metavar="FILE",
        help="write a run's record (.pdf, .docx, .html), or the values (.xlsx, .csv)",
    )


def run(args: Namespace) -> Outcome:
    workspace = inputs.open_workspace(args.paths)
    if args.name is not None:
        if args.values:
            raise MarshalError("Values are taken across runs. Leave out --run, or name a --procedure.")
        return _one(workspace, run_named(workspace, args.name), args)
    runs = linked_runs(workspace.ontology)
    procedure = args.procedure and procedure_named(workspace, args.procedure)
    # A procedure that is gone may still have runs.
    if procedure and all(each.procedure != procedure for each in runs.values()):
        inputs.procedure(workspace, procedure)
    names = sorted(
        (n for n in runs if procedure in (None, runs[n].procedure)), key=lambda n: (runs[n].began.order, n)
    )
    altered = [name for name in names if runs[name].is_altered]
    if args.values or args.to:
        terminal.warn(f"The run {name} was altered, so its values are left out." for name in altered)
        outcome = _values(workspace, procedure, args.to)
    else:
        rows = [run_row(workspace.ontology, name) for name in names]
        table = [
            (r["name"], r["state"], deviations_text(len(r["deviations"])), ", ".join(r["fields"].values()))
            for r in rows
        ]
        outcome = Outcome({"runs": rows}, terminal.columns(table) if rows else ["There are no runs."])
    is_amiss = altered or workspace.run_files.faults
    return outcome._replace(status=ExitStatus.FOUND if is_amiss else ExitStatus.CLEAN)


def _one(workspace: Workspace, name: str, args: Namespace) -> Outcome:
    lines = run_lines(row := run_row(workspace.ontology, name))
    if args.to:
        record = as_run_record(workspace.ontology, name)
        if args.to.suffix.lower() == ".pdf":
            args.printing().write_sheet(record, args.to)
        else:
            publish_record(workspace, record, args.to)
        row["exported"] = str(args.to)
        lines.append(f"Exported to {args.to}")
    return Outcome(row, lines, ExitStatus.FOUND if row["altered"] else ExitStatus.CLEAN)


def _values(workspace: Workspace, procedure: str | None, target: Path | None) -> Outcome:
    series = series_of(workspace.ontology, procedure)
    if target:
        publish_values(workspace, series, target)
        return Outcome({"exported": str(target)}, [f"Exported to {target}"])
    header, rows = values_table(series)
    table = [[cell if isinstance(cell, str) else number_text(cell) for cell in row[:8]] for row in rows]
    lines = terminal.columns([header[:8], *table]) if rows else ["No value has been recorded."]
    return Outcome({"columns": header, "values": rows}, lines)
