"""The list of export formats, and writing an export's files safely.

To add a format, write a function from an `ExportRequest` to an `Export` in `procedure_exports` or
`ontology_exports`, and give it a line in `EXPORT_FORMATS`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_core.formats import report, run_values
from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.files import encode, read_if_there
from marshal_core.model.errors import FileError
from marshal_core.model.findings import Finding
from marshal_core.workspace.discovery import EXPORT_NOTICE
from marshal_core.workspace.export_requests import Export, Exportable, ExportFormat, ExportRequest
from marshal_core.workspace.ontology_exports import (
    export_hierarchy,
    export_pddl,
    export_rdf,
    export_update,
    unmodelled,
)
from marshal_core.workspace.procedure_exports import (
    export_bpmn,
    export_html,
    export_markdown,
    export_pdf,
    export_plan,
    export_word,
)
from marshal_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from marshal_core.formats.run_values import Series


def export(workspace: Workspace, target: Path) -> list[str]:
    """Write the ontology in the format that the suffix names, and return sentences on what was left out.

    For "plant.pddl" the problem goes there, and the domain into "plant-domain.pddl" beside it.
    """
    losses = write_export(Exportable.ONTOLOGY, ExportRequest(workspace, target))
    if count := len(workspace.ontology.procedures):
        losses.append(f"Left out, since they are exported one at a time: procedures ({count}).")
    return [*losses, *unmodelled(workspace, target.suffix.lower())]


def export_findings(workspace: Workspace, findings: Sequence[Finding], target: Path) -> None:
    """Write a report of the findings in the format that the suffix names."""
    write_export(Exportable.FINDINGS, ExportRequest(workspace, target, findings=findings))


def write_export(what: Exportable, request: ExportRequest) -> list[str]:
    """Write all of an export's files or none, and return its remarks."""
    write = format_for(what, request.target).write
    if request.redline and write not in (export_html, export_pdf):
        raise FileError(request.target, "A redline is exported to a file that ends in .pdf or .html.")
    files, remarks = write(request)
    # A picture that an earlier export left is not replaced.
    files = {
        path: data for path, data in files.items() if path == request.target or read_if_there(path) != data
    }
    require_free(request.workspace, request.target, files)
    for folder in {path.parent for path in files} - {request.target.parent}:
        with suppress(OSError):  # The write then says what is wrong.
            folder.mkdir(exist_ok=True)
    write_atomically(files)
    return list(remarks)


def formats_of(what: Exportable) -> list[ExportFormat]:
    """Return the formats that hold it, in the order in which they are offered."""
    return [each for each in EXPORT_FORMATS if each.holds is what]


def suffixes_of(what: Exportable) -> list[str]:
    """Return the suffixes of all the formats that hold it."""
    return [suffix for each in formats_of(what) for suffix in each.suffixes]


def format_for(what: Exportable, target: Path) -> ExportFormat:
    """Return the format that a file's suffix names, or raise FileError."""
    for each in formats_of(what):
        if target.suffix.lower() in each.suffixes:
            return each
    raise FileError(target, f"{what} is exported to a file that ends in {', '.join(suffixes_of(what))}.")


def require_free(workspace: Workspace, target: Path, paths: Iterable[Path]) -> None:
    """Raise FileError if a path is a source, or is not the target and holds anything but an export."""
    exported = encode(f"; {EXPORT_NOTICE.partition('{')[0]}")
    for path in paths:
        if path.exists() and any(
            source.exists() and path.samefile(source) for source in workspace.sources.files
        ):
            raise FileError(path, "This is one of the ontology's sources. Export under another name.")
        if path != target and not (read_if_there(path) or exported).startswith(exported):
            raise FileError(path, "The export would replace this file too. Export under another name.")


def _as_report(write: Callable[[Sequence[Finding], str], bytes]) -> Callable[[ExportRequest], Export]:
    return lambda request: Export({request.target: write(request.findings, request.workspace.name)})


def _as_values(write: Callable[[Sequence[Series]], bytes]) -> Callable[[ExportRequest], Export]:
    return lambda request: Export({request.target: write(request.series)})


EXPORT_FORMATS = (
    ExportFormat(Exportable.ONTOLOGY, "RDF as Turtle", (".ttl",), export_rdf),
    ExportFormat(Exportable.ONTOLOGY, "RDF/XML", (".rdf", ".owl"), export_rdf),
    ExportFormat(Exportable.ONTOLOGY, "RDF as N-Triples", (".nt",), export_rdf),
    ExportFormat(Exportable.ONTOLOGY, "RDF as JSON-LD", (".jsonld",), export_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OWL/XML", (".owx",), export_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OWL in functional syntax", (".ofn",), export_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OWL in Manchester syntax", (".omn",), export_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OBO", (".obo",), export_rdf),
    ExportFormat(
        Exportable.ONTOLOGY,
        "Only the changes, as a SPARQL update",
        (".ru", ".sparql"),
        export_update,
        needs_rdf=True,
    ),
    ExportFormat(Exportable.ONTOLOGY, "PDDL", (".pddl",), export_pddl),
    ExportFormat(Exportable.ONTOLOGY, "Hierarchy for Excel", (".xlsx",), export_hierarchy),
    ExportFormat(Exportable.ONTOLOGY, "Hierarchy as CSV", (".csv",), export_hierarchy),
    ExportFormat(Exportable.PROCEDURE, "Checklist as PDF", (".pdf",), export_pdf),
    ExportFormat(Exportable.PROCEDURE, "Checklist for Word", (".docx",), export_word),
    ExportFormat(Exportable.PROCEDURE, "Checklist as a web page", (".html", ".htm"), export_html),
    ExportFormat(Exportable.PROCEDURE, "Checklist as Markdown", (".md", ".markdown"), export_markdown),
    ExportFormat(Exportable.PROCEDURE, "BPMN diagram", (".bpmn",), export_bpmn),
    ExportFormat(Exportable.PROCEDURE, "PDDL plan, with its problem", (".plan", ".pddl"), export_plan),
    ExportFormat(Exportable.RUN, "As-run record as PDF", (".pdf",), export_pdf),
    ExportFormat(Exportable.RUN, "As-run record for Word", (".docx",), export_word),
    ExportFormat(Exportable.RUN, "As-run record as a web page", (".html", ".htm"), export_html),
    ExportFormat(Exportable.VALUES, "Excel workbook", (".xlsx",), _as_values(run_values.values_excel)),
    ExportFormat(Exportable.VALUES, "CSV table", (".csv",), _as_values(run_values.values_csv)),
    ExportFormat(Exportable.FINDINGS, "Web page", (".html",), _as_report(report.html_report)),
    ExportFormat(Exportable.FINDINGS, "Excel workbook", (".xlsx",), _as_report(report.excel_report)),
    ExportFormat(Exportable.FINDINGS, "CSV table", (".csv",), _as_report(report.csv_report)),
)
