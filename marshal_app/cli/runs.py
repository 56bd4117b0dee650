"""Runs on the command line: those that `check --runs` learns from, and `import --as run`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from marshal_app.cli import inputs, terminal
from marshal_app.cli.terminal import Outcome
from marshal_core.authoring.runs.start import Importer, named_runs
from marshal_core.formats.files import files_in
from marshal_core.model.errors import FileError
from marshal_core.model.runs import Result, Run
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.stamps import stamp
from marshal_core.workspace.workspace import Workspace


def use_runs(workspace: Workspace, folder: Path) -> None:
    """Put a folder's runs in the place of the workspace's own, for an analysis that saves nothing."""
    runs = _read(workspace, folder)
    root = folder if folder.is_dir() else folder.parent
    workspace.ontology.runs = {path.relative_to(root).as_posix(): run for path, run in runs.items()}


def import_runs(workspace: Workspace, path: Path, args: Namespace) -> Outcome:
    runs = _read(workspace, path)
    taken = (*workspace.ontology.runs, *workspace.run_files.faults)
    changes = named_runs(((args.name or file.stem, run) for file, run in runs.items()), taken)
    workspace.history.do(f"Import {path.name}", changes)
    saved = [] if args.dry_run else inputs.save(workspace)
    rows = [
        {
            "name": c.name,
            "steps": len(run.entries),
            "despite": sum(e.result is Result.DESPITE for e in run.entries),
        }
        for c, run in zip(changes, runs.values(), strict=True)
    ]
    lines = ["{name}: {steps} marked, {despite} of them done despite a warning".format(**row) for row in rows]
    lines += inputs.saved_lines(saved, args.dry_run)
    return Outcome({"runs": rows, "saved": saved}, lines)


def _read(workspace: Workspace, path: Path) -> dict[Path, Run]:
    """A folder may hold other files too, but not only those."""
    sources = {source.resolve() for source in workspace.paths}
    files = [file for file in files_in(path) if file.resolve() not in sources]
    runs, faults = Importer(world_of(workspace), stamp()).read_all(files)
    if faults and not runs:
        raise faults[0]
    terminal.warn(f"{fault} It is not taken as a run." for fault in faults)
    if not runs:
        terminal.warn([FileError(path, "There are no runs here.")])
    return runs
