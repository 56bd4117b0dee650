"""The arguments that subcommands share, and the workspace and analysis that they stand for."""

from __future__ import annotations

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_app.cli import terminal
from marshal_app.cli.models import trained
from marshal_core.model.advice import Method, Settings
from marshal_core.model.errors import MarshalError

if TYPE_CHECKING:
    from marshal_core.assistant import Analysis
    from marshal_core.model.editions import Which
    from marshal_core.workspace import Workspace


def add_paths(parser: ArgumentParser) -> None:
    """Add the files or folder to work on."""
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="ontology files in any order, or a workspace folder",
    )


def add_settings(parser: ArgumentParser, sensitivity: bool = False) -> None:
    """Add --similarity, and --sensitivity if it is asked for."""
    default = Settings()
    parser.set_defaults(sensitivity=default.sensitivity)
    parser.add_argument(
        "--similarity",
        choices=[method.value for method in Method],
        default=default.method.value,
        help="what likeness is judged by: all the evidence (the default), a plain method, or a network",
    )
    if sensitivity:
        parser.add_argument(
            "--sensitivity",
            type=lambda text: number(text, 1, "a number from 0 to 1"),
            default=default.sensitivity,
            metavar="S",
            help="from 0 to 1: higher finds more, and raises more false alarms (default: %(default)s)",
        )


def require_for(args: Namespace, options: Sequence[str], is_given: object, what: str) -> None:
    """Refuse options that would do nothing without `what`, so that nobody believes that they counted."""
    for option in options:
        if not is_given and getattr(args, option) not in (None, "", []):
            raise MarshalError(f"--{option} does nothing without {what}.")


def settings(args: Namespace) -> Settings:
    """The settings that `add_settings`' arguments stand for."""
    return Settings(Method(args.similarity), args.sensitivity)


def open_workspace(paths: Sequence[Path], any_problem: bool = False) -> Workspace:
    """The workspace at these paths, once its warnings are told.

    A folder with several problems is refused, unless `any_problem` will do.
    """
    from marshal_core.formats.pddl import SeveralProblems
    from marshal_core.workspace import Workspace

    if not any_problem and (problems := several_problems(paths)):
        raise SeveralProblems(paths[0], problems)
    workspace = Workspace.open(paths, on_all_cores=True)
    terminal.warn(workspace.warnings)
    return workspace


def several_problems(paths: Sequence[Path]) -> list[Path]:
    """The problems in the folder that the paths are, if it has more than one."""
    from marshal_core.workspace import problems_in

    problems = problems_in(paths[0]) if len(paths) == 1 and paths[0].is_dir() else []
    return problems if problems[1:] else []


def open_or_start(paths: Sequence[Path]) -> Workspace:
    """The workspace at these paths, or a new one, as yet unsaved, if a folder is empty or not there."""
    from marshal_core.workspace import Workspace, is_vacant

    if len(paths) > 1 or not is_vacant(paths[0]):
        return open_workspace(paths)
    terminal.note(f"There is no workspace in {paths[0]} yet, so this starts an empty one.")
    return Workspace.unwritten(paths[0])


def save(workspace: Workspace) -> list[str]:
    """Save, pass on what saving had to say, and return the files that were written."""
    from marshal_core.workspace import LinkedOutside

    known = len(workspace.warnings)
    try:
        written = workspace.save()
    except LinkedOutside as error:
        if os.environ.get("MARSHAL_FOLLOW_LINKS") != "1":
            raise MarshalError(f"{error}\nNothing was saved. MARSHAL_FOLLOW_LINKS=1 allows this.") from error
        workspace.allowed_outside.update(error.links.values())
        written = workspace.save()
    terminal.warn(workspace.warnings[known:])
    return [str(path) for path in written]


def saved_lines(saved: Sequence[str], dry_run: bool = False) -> list[str]:
    """The lines that tell which files were saved."""
    return ["A dry run: nothing was saved."] if dry_run else [f"Saved {path}" for path in saved]


def analyse(workspace: Workspace, args: Namespace) -> Analysis:
    """The analysis that the arguments ask for, with the ontology's network if they name it."""
    from marshal_core.assistant import Analysis

    chosen, embedding = settings(args), None
    if chosen.method.trained:
        from marshal_core.assistant import OntologyModels

        models = OntologyModels(workspace.paths, workspace.ontology)
        embedding = models.embedding(trained(models))
    return Analysis(workspace.ontology, chosen, embedding=embedding)


def revision(text: str) -> Which:
    """An argument that is a revision's number, or "draft"."""
    if text.lower() != "draft" and not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is neither a number nor “draft”")
    return int(text) if text.isdecimal() else "draft"


def procedure(workspace: Workspace, given: str) -> str:
    """The name of the procedure that is meant. Raises MarshalError if there is none, or it cannot be read."""
    from marshal_core.workspace import procedure_named  # The writers are slow to import.

    if (name := procedure_named(workspace, given)) not in workspace.ontology.procedures:
        unknown = MarshalError(f"There is no file or procedure called “{given}”.")
        raise workspace.library.faults.get(name, unknown)
    return name


def number(text: str, most: float, what: str) -> float:
    """An argument from 0 to `most`, with a decimal point or comma."""
    with suppress(ValueError):
        if 0 <= (found := float(text.replace(",", "."))) <= most:
            return found
    raise ArgumentTypeError(f"{text!r} is not {what}")
