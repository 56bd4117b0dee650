"""What an export is asked to write, and what its writer gives back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from marshal_core.model.editions import Which
from marshal_core.model.findings import Finding
from marshal_core.model.redlines import Redline
from marshal_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from marshal_core.formats.checklists.sheet import Checklist
    from marshal_core.formats.run_values import Series


class Exportable(StrEnum):
    """What can be exported, as a sentence begins with it."""

    ONTOLOGY = "An ontology"
    PROCEDURE = "A procedure"
    FINDINGS = "A report"
    RUN = "A run"
    VALUES = "A table of values"


class ExportRequest(NamedTuple):
    """What to export and where. `procedure` is a name, and only procedures' formats need it.

    `revision` is by default the one in force. A `redline` is exported in place of any revision.
    """

    workspace: Workspace
    target: Path
    procedure: str = ""
    findings: Sequence[Finding] = ()
    revision: Which = None
    redline: Redline | None = None
    record: Checklist | None = None  # of a run
    series: Sequence[Series] = ()


class Export(NamedTuple):
    """The files of an export, and sentences on what is amiss or left out."""

    files: dict[Path, bytes]
    remarks: Sequence[str] = ()


class ExportFormat(NamedTuple):
    """A kind of file to export to. The first of its suffixes is the usual one."""

    holds: Exportable
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[ExportRequest], Export]
    needs_rdf: bool = False
