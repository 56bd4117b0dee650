"""Runs on the command line: how one is named and told, `check --runs`, and `import --as run`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from marshal_app.cli import inputs, terminal
from marshal_app.cli.terminal import Outcome
from marshal_core.authoring.runs import (
    Importer,
    as_corrected,
    as_recorded,
    correction_text,
    deviations,
    is_approved,
    named_runs,
    revision_text,
    state_text,
)
from marshal_core.formats.files import files_in
from marshal_core.formats.runs import SUFFIX
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.ontology import Ontology
from marshal_core.model.packing import PackedRows
from marshal_core.model.runs import Result, Run, RunHeader
from marshal_core.workspace import Workspace, stamp, world_of


def run_named(workspace: Workspace, given: str) -> str:
    """The name of the run that a name or a file's path means. Raises MarshalError."""
    if (name := Path(given).name.removesuffix(SUFFIX)) not in workspace.ontology.runs:
        raise workspace.run_files.faults.get(name) or MarshalError(f"There is no run called “{given}”.")
    return name


def run_row(ontology: Ontology, name: str) -> dict[str, Any]:
    """A run as JSON."""
    words, run = as_recorded(ontology, name)
    found, seal = deviations(words, run), None if run.is_altered else run.seal
    return {
        "name": name,
        "procedure": run.procedure,
        "revision": run.script.revision,
        "status": revision_text(run),
        "approved": is_approved(run),
        "state": state_text(run),
        "sealed": seal is not None,
        "altered": run.is_altered,
        "run_by": run.began.who,
        "began": run.began.when,
        "signed_by": seal and seal.stamp.who,
        "seal": seal and seal.digest,
        "fields": dict(as_corrected(run).fields),
        "deviations": [{"where": d.label, "what": d.what, "reason": d.reason} for d in found],
        "corrections": [
            dict(zip(("of", "change"), correction_text(run, each), strict=True))
            | {"reason": each.reason, "by": each.stamp.who, "on": each.stamp.when}
            for each in run.corrections
        ],
    }


def run_lines(row: dict[str, Any]) -> list[str]:
    """A `run_row` in words."""
    return [
        terminal.Heading(f"{row['name']}: {row['state']}"),
        row["status"],
        *(f"{asked}: {answer}" for asked, answer in row["fields"].items()),
        *([f"Signed by {row['signed_by']}. Seal {row['seal']}"] if row["sealed"] else []),
        *("Deviation. {where}: {what} {reason}".format(**each).strip() for each in row["deviations"]),
        *("Correction by {by}. {of}: {change} {reason}".format(**each) for each in row["corrections"]),
    ]


def use_runs(workspace: Workspace, folder: Path) -> None:
    """Put a folder's runs in the place of the workspace's own, for an analysis that saves nothing."""
    runs = _read(workspace, folder)
    root = folder if folder.is_dir() else folder.parent
    workspace.ontology.relinks = {}
    named = {path.relative_to(root).as_posix(): run for path, run in runs.items()}
    workspace.ontology.runs = PackedRows(RunHeader, named)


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
