"""marshal export PATH... [--procedure NAME] --to FILE"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from marshal_app.cli import inputs, terminal
from marshal_app.cli.terminal import Outcome
from marshal_core.model.errors import MarshalError
from marshal_core.model.redlines import Redline
from marshal_core.workspace import Exportable, Workspace, export, procedure_named, publish, suffixes_of

_PROCEDURE_ONLY = [s for s in suffixes_of(Exportable.PROCEDURE) if s not in suffixes_of(Exportable.ONTOLOGY)]


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument("--to", type=Path, required=True, metavar="FILE", help="its suffix picks the format")
    parser.add_argument(
        "--procedure",
        metavar="NAME",
        help=f"export this procedure, by its name, title or file: to {', '.join(_PROCEDURE_ONLY)}",
    )
    parser.add_argument(
        "--revision",
        type=inputs.revision,
        metavar="N",
        help="a kept revision, or “draft” (default: the one in force)",
    )
    parser.add_argument(
        "--since", type=int, metavar="N", help="write a redline from this revision, to .pdf or .html"
    )


def run(args: Namespace) -> Outcome:
    inputs.require_for(args, ("revision", "since"), args.procedure, "--procedure")
    workspace, suffix = inputs.open_workspace(args.paths), args.to.suffix.lower()
    if args.procedure is not None:
        write = args.printing().write_pdf if suffix == ".pdf" else publish
        remarks = write(
            workspace,
            procedure_named(workspace, args.procedure),
            args.to,
            args.revision,
            _redline(workspace, args),
        )
    elif suffix in _PROCEDURE_ONLY:
        raise MarshalError(f"A {suffix} file holds one procedure. Name it with --procedure.")
    else:
        remarks = export(workspace, args.to)
    terminal.warn(remarks)
    return Outcome({"exported": str(args.to), "warnings": remarks}, [f"Exported to {args.to}"])


def _redline(workspace: Workspace, args: Namespace) -> Redline | None:
    if args.since is None:
        return None
    from marshal_core.authoring.review import redline  # slow to import

    return redline(
        workspace.ontology, inputs.procedure(workspace, args.procedure), args.since, args.revision or "draft"
    )
