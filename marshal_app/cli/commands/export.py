"""marshal export PATH... --to FILE"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from marshal_app.cli import inputs, terminal
from marshal_app.cli.terminal import Outcome


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument("--to", type=Path, required=True, metavar="FILE", help="its suffix picks the format")


def run(args: Namespace) -> Outcome:
    from marshal_core.workspace.exporting import export

    remarks = export(inputs.open_workspace(args.paths), args.to)
    terminal.warn(remarks)
    return Outcome({"exported": str(args.to), "warnings": remarks}, [f"Exported to {args.to}"])
