"""A procedure for others to use, as a checklist, a diagram or a plan; and a run's record and values."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from marshal_core.formats.checklists.sheet import Checklist
from marshal_core.formats.procedures.text import SUFFIX
from marshal_core.formats.run_values import Series
from marshal_core.model.editions import Which
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import called
from marshal_core.model.redlines import Redline
from marshal_core.workspace.export_requests import Exportable, ExportRequest
from marshal_core.workspace.exporting import write_export
from marshal_core.workspace.workspace import Workspace


def publish(
    workspace: Workspace, name: str, target: Path, revision: Which = None, redline: Redline | None = None
) -> list[str]:
    """Write a procedure in the format that the suffix names, and return remarks on what is amiss.

    `revision` is a number or "draft", and by default the one in force. A `redline` is written instead.
    A plan is three files: "job.plan", its problem "job.pddl", and "job-domain.pddl".
    """
    request = ExportRequest(workspace, target, name, revision=revision, redline=redline)
    return write_export(Exportable.PROCEDURE, request)


def publish_record(workspace: Workspace, record: Checklist, target: Path) -> None:
    """Write a run's `as_run_record` for Word or as a web page, as the suffix says."""
    write_export(Exportable.RUN, ExportRequest(workspace, target, record=record))


def publish_values(workspace: Workspace, series: Sequence[Series], target: Path) -> None:
    """Write the values that `series_of` gives to an Excel workbook or a CSV file."""
    write_export(Exportable.VALUES, ExportRequest(workspace, target, series=series))


def procedure_named(workspace: Workspace, given: str) -> str:
    """The name of the procedure meant by a name in any case, a title, or one of the workspace's files."""
    titles = {name: header.title for name, header in workspace.ontology.procedures.headers().items()}
    if given not in titles and given.lower().endswith(SUFFIX):
        path = Path(given)
        if path.exists() and path.resolve().parent != workspace.library.folder.resolve():
            raise FileError(path, "This file is not one of the workspace's. Import it first.")
        given = path.stem
    return called(given, titles) or given
