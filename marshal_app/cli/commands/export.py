"""marshal export PATH... [--procedure NAME] --to FILE"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from marshal_app.cli import inputs, terminal
from marshal_app.cli.terminal import Outcome
from marshal_core.model.errors import MarshalError

_CHECKLISTS = (".pdf", ".docx", ".html", ".htm", ".plan", ".bpmn")


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument("--to", type=Path, required=True, metavar="FILE", help="its suffix picks the format")
    parser.add_argument(
        "--procedure",
        metavar="NAME",
        help="export this procedure, by its name, title or file: to .pdf, .docx, .html, .bpmn or .plan",
    )


def run(args: Namespace) -> Outcome:
    workspace, suffix = inputs.open_workspace(args.paths), args.to.suffix.lower()
    if args.procedure is not None:
        from marshal_core.workspace.publishing import procedure_named, publish

        write = args.write_pdf if suffix == ".pdf" else publish
        remarks = write(workspace, procedure_named(workspace, args.procedure), args.to)
    elif suffix in _CHECKLISTS:
        raise MarshalError(f"A {suffix} file holds one procedure. Name it with --procedure.")
    else:
        from marshal_core.workspace.exporting import export

        remarks = export(workspace, args.to)
    terminal.warn(remarks)
    return Outcome({"exported": str(args.to), "warnings": remarks}, [f"Exported to {args.to}"])
