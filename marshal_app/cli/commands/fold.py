"""marshal fold PATH... [--edit FILE] [--protect FILE]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from marshal_app.cli import inputs
from marshal_app.cli.terminal import Outcome
from marshal_core.formats.side_files import side_paths
from marshal_core.model.changes import SetEditing
from marshal_core.model.errors import MarshalError
from marshal_core.model.records import Editing
from marshal_core.workspace import is_rdf


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    choices = {"edit": "let saves change this imported or vendor's", "protect": "never let saves change this"}
    for option, meaning in choices.items():
        parser.add_argument(
            f"--{option}", action="append", default=[], type=Path, metavar="FILE", help=f"{meaning} file"
        )


def run(args: Namespace) -> Outcome:
    workspace = inputs.open_workspace(args.paths)
    if not is_rdf(workspace.paths[0]):
        raise MarshalError("There is nothing to fold: PDDL files already hold all that they can.")
    chosen = {p.name: Editing.EDITED for p in args.edit} | {p.name: Editing.PROTECTED for p in args.protect}
    for name in chosen.keys() - {path.name for path in workspace.sources.files}:
        raise MarshalError(f"{name} is not one of the ontology's sources.")
    workspace.history.do("Choose the files to edit", [SetEditing(*choice) for choice in chosen.items()])
    workspace.fold()
    saved, protected = inputs.save(workspace), workspace.protections()
    left = [str(side) for path in workspace.sources.files if (side := side_paths(path)[0]).exists()]
    lines = [
        *(inputs.saved_lines(saved) or ["There was nothing to fold."]),
        *(f"{path.name} is left as it is, since it {why}." for path, why in protected.items()),
        *(f"{side} keeps what the sources cannot take." for side in left),
    ]
    return Outcome({"saved": saved, "protected": [*map(str, protected)], "side_files": left}, lines)
