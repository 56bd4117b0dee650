"""Exporting an ontology, a procedure or findings, and saying what the format could not hold.

To add a format, write a function from an `ExportRequest` to an `Export`, and give it a line in
`EXPORT_FORMATS`. Writers import their libraries when they are called, since most exports need few of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from marshal_core.formats import redlines, report, run_values
from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.files import decode, encode, read_bytes, read_if_there
from marshal_core.formats.pddl.new_files import (
    domain_beside,
    empty_files,
    standard_name,
    uncommon,
    written_out,
)
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.formats.procedures.pictures import Picture, as_picture, kept_name
from marshal_core.formats.statements import Statement, statements_between
from marshal_core.formats.tables.hierarchy import hierarchy_csv, hierarchy_workbook
from marshal_core.model.assessment import unwaived
from marshal_core.model.editions import Edition, Which, edition
from marshal_core.model.edits import TABLES, AnyTable, Table
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.findings import Finding
from marshal_core.model.messages import counted
from marshal_core.model.passages import work_only
from marshal_core.model.redlines import Redline
from marshal_core.workspace.discovery import EXPORT_NOTICE
from marshal_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from marshal_core.formats.checklists.sheet import Checklist
    from marshal_core.formats.rdf.changes import TripleChanges
    from marshal_core.formats.run_values import Series

_NOT_IN_RDF: dict[AnyTable, str] = {
    Table.DECISIONS: "review decisions",
    Table.FACTS: "facts that are not a subject with one valid value",
    Table.PREDICATES: "predicates with no arguments or more than two",
    Table.CATEGORIES: "removals of a parent that a class expression implies",
    Table.NOTES: "notes on actions",
}
_NOT_IN_PDDL: dict[AnyTable, str] = {
    Table.DECISIONS: "review decisions",
    Table.FACTS: "facts with text, addresses or several numbers as values",
    Table.PREDICATES: "signatures",
    Table.CATEGORIES: "links between categories, in a domain without types",
    Table.INSTANCES: "direct categories, in a domain without types",
    Table.NOTES: "notes (labels, definitions and synonyms)",
}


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


def export(workspace: Workspace, target: Path) -> list[str]:
    """Write the ontology in the format that the suffix names, and return sentences on what was left out.

    For "plant.pddl" the problem goes there, and the domain into "plant-domain.pddl" beside it.
    """
    losses = write_export(Exportable.ONTOLOGY, ExportRequest(workspace, target))
    if count := len(workspace.ontology.procedures):
        losses.append(f"Left out, since they are exported one at a time: procedures ({count}).")
    return [*losses, *_unmodelled(workspace, target.suffix.lower())]


def export_findings(workspace: Workspace, findings: Sequence[Finding], target: Path) -> None:
    """Write a report of the findings in the format that the suffix names."""
    write_export(Exportable.FINDINGS, ExportRequest(workspace, target, findings=findings))


def write_export(what: Exportable, request: ExportRequest) -> list[str]:
    """Write all of an export's files or none, and return its remarks."""
    write = format_for(what, request.target).write
    if request.redline and write not in (_as_html, _as_pdf):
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


def checklist_of(
    workspace: Workspace, name: str, columns: bool = True, revision: Which = None
) -> tuple[Checklist, list[str]]:
    """Return a procedure's checklist, and the notes, faults and missing pictures that it shows."""
    from marshal_core.formats.checklists.layout import checklist
    from marshal_core.simulation.checking import assess
    from marshal_core.workspace.simulating import world_of

    shown = _edition(workspace, name, revision)
    assessment = assess(world_of(workspace).over(shown.ontology), shown.procedure)
    remarks = [*shown.remarks, *(fault.message for fault in unwaived(assessment))]

    def picture(relative: str) -> Picture | None:
        try:
            return as_picture(path := workspace.pictures.path(relative), read_bytes(path))
        except FileError as error:
            remarks.append(f"The picture {relative} is left out. {error.cause}")
            return None

    return checklist(workspace.ontology, name, picture, assessment, columns, shown), remarks


def _as_pddl(request: ExportRequest) -> Export:
    ontology = request.workspace.ontology.without_procedures()
    written, meant, names = written_out(ontology, _empty_pddl(request.workspace, request.target))
    losses = [*_left_out(statements_between(written.ontology, meant, {}), "PDDL", _NOT_IN_PDDL)]
    if names:
        old, new = min(names.items())
        losses.append(f"Names changed to suit PDDL: {len(names)}, such as “{old.name}” to “{new}”.")
    losses += uncommon(written)
    return Export(_with_notice(request.workspace, written.files), losses)


def _as_rdf(request: ExportRequest) -> Export:
    from marshal_core.formats.rdf.owl_syntaxes import OWL_SYNTAXES, from_rdf_xml, owl_syntax
    from marshal_core.formats.rdf.triples import PREFIXES, parse, write_document

    workspace, target = request.workspace, request.target
    changes, losses = _triple_changes(workspace)
    prefixes, triples = PREFIXES | changes.sources.prefixes | changes.naming.prefixes(), changes.merged()
    syntax, main = OWL_SYNTAXES.get(target.suffix.lower()), workspace.sources.home(None)
    if target.suffix.lower() == main.suffix.lower() == ".owl":
        syntax = owl_syntax(main, decode(workspace.sources.files[main]))
    if syntax is None:
        return Export({target: write_document(target, triples, prefixes, _notice(workspace))}, losses)
    rdf = write_document(target.with_suffix(".rdf"), triples, prefixes, "")
    data = encode(from_rdf_xml(target, rdf, syntax, prefixes, _notice(workspace)))
    if (lost := len(set(triples)) - len(set(parse(target, data)[0]))) > 0:
        losses.append(f"Left out, since {syntax.title} cannot hold them: at least {counted(lost, 'triple')}.")
    return Export({target: data}, losses)


def _as_sparql_update(request: ExportRequest) -> Export:
    from marshal_core.formats.rdf.update import update_text

    if isinstance(request.workspace.sources, PddlSources):
        raise FileError(request.target, "An update holds changes to RDF sources, and this ontology has none.")
    changes, losses = _triple_changes(request.workspace)
    return Export(
        {request.target: encode(f"# {_notice(request.workspace)}\n{update_text(changes.revision)}")}, losses
    )


def _as_hierarchy(request: ExportRequest) -> Export:
    write = hierarchy_csv if request.target.suffix.lower() == ".csv" else hierarchy_workbook
    remark = (
        "A sheet holds the categories, with their parents, labels, definitions and synonyms, and no more."
    )
    return Export({request.target: write(request.workspace.ontology)}, [remark])


def _as_pdf(request: ExportRequest) -> Export:
    raise MarshalError("A PDF is set by Qt, which the core lacks. Use marshal_app.printing.write_pdf.")


def _as_word(request: ExportRequest) -> Export:
    from marshal_core.formats.checklists.word import word
    from marshal_core.formats.returns.sent import word_with_copy

    if request.record:
        return Export({request.target: word(request.record).data})
    sheet, remarks = checklist_of(request.workspace, request.procedure, revision=request.revision)
    shown = _edition(request.workspace, request.procedure, request.revision)
    return Export({request.target: word_with_copy(word(sheet), shown)}, remarks)


def _as_markdown(request: ExportRequest) -> Export:
    """Its pictures go into a folder beside it."""
    from marshal_core.formats.checklists.markdown import markdown
    from marshal_core.formats.returns.sent import markdown_with_copy

    workspace, target, name = request[:3]
    sheet, remarks = checklist_of(workspace, name, False, request.revision)
    shown = {
        path: p.data for row in sheet.rows for entry in row if entry for path, p in entry.pictures.items()
    }
    paths = {path: f"{target.stem}-{kept_name(Path(path), data)}" for path, data in shown.items()}
    pictures = {paths[path]: data for path, data in shown.items()}
    text = markdown_with_copy(
        markdown(sheet, paths), _edition(workspace, name, request.revision), pictures.get
    )
    return Export({target: text} | {target.parent / path: data for path, data in pictures.items()}, remarks)


def _as_html(request: ExportRequest) -> Export:
    from marshal_core.formats.checklists.html import html

    if request.record:
        return Export({request.target: encode(html(request.record))})
    if request.redline:
        return Export({request.target: encode(redlines.page(request.redline))})
    sheet, remarks = checklist_of(request.workspace, request.procedure, revision=request.revision)
    return Export({request.target: encode(html(sheet))}, remarks)


def _as_bpmn(request: ExportRequest) -> Export:
    from marshal_core.formats.bpmn.writer import write_bpmn

    procedure = (shown := _edition(request.workspace, request.procedure, request.revision)).procedure
    work = structs.replace(procedure, steps=tuple(work_only(procedure.steps)))
    remark = "BPMN holds the steps' words and their flow, and no links, tolerances, pictures or waivers."
    rest = [] if work == procedure else ["Left out too: prose, materials, tables, figures and code."]
    return Export({request.target: write_bpmn(shown.ontology, work)}, [*shown.remarks, remark, *rest])


def _as_plan(request: ExportRequest) -> Export:
    from marshal_core.workspace.plans import plan_of

    workspace, target = request.workspace, request.target
    plan, problem = (
        target if target.suffix.lower() == s else target.with_suffix(s) for s in (".plan", ".pddl")
    )
    shown = _edition(workspace, request.procedure, request.revision)
    text, written, remarks = plan_of(workspace, shown, _empty_pddl(workspace, problem))
    files = _with_notice(workspace, {plan: encode(text), **written.files})
    return Export(files, [*shown.remarks, *remarks, *_unmodelled(workspace, ".pddl")])


def _as_report(write: Callable[[Sequence[Finding], str], bytes]) -> Callable[[ExportRequest], Export]:
    return lambda request: Export({request.target: write(request.findings, request.workspace.name)})


def _as_values(write: Callable[[Sequence[Series]], bytes]) -> Callable[[ExportRequest], Export]:
    return lambda request: Export({request.target: write(request.series)})


EXPORT_FORMATS = (
    ExportFormat(Exportable.ONTOLOGY, "RDF as Turtle", (".ttl",), _as_rdf),
    ExportFormat(Exportable.ONTOLOGY, "RDF/XML", (".rdf", ".owl"), _as_rdf),
    ExportFormat(Exportable.ONTOLOGY, "RDF as N-Triples", (".nt",), _as_rdf),
    ExportFormat(Exportable.ONTOLOGY, "RDF as JSON-LD", (".jsonld",), _as_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OWL/XML", (".owx",), _as_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OWL in functional syntax", (".ofn",), _as_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OWL in Manchester syntax", (".omn",), _as_rdf),
    ExportFormat(Exportable.ONTOLOGY, "OBO", (".obo",), _as_rdf),
    ExportFormat(
        Exportable.ONTOLOGY,
        "Only the changes, as a SPARQL update",
        (".ru", ".sparql"),
        _as_sparql_update,
        needs_rdf=True,
    ),
    ExportFormat(Exportable.ONTOLOGY, "PDDL", (".pddl",), _as_pddl),
    ExportFormat(Exportable.ONTOLOGY, "Hierarchy for Excel", (".xlsx",), _as_hierarchy),
    ExportFormat(Exportable.ONTOLOGY, "Hierarchy as CSV", (".csv",), _as_hierarchy),
    ExportFormat(Exportable.PROCEDURE, "Checklist as PDF", (".pdf",), _as_pdf),
    ExportFormat(Exportable.PROCEDURE, "Checklist for Word", (".docx",), _as_word),
    ExportFormat(Exportable.PROCEDURE, "Checklist as a web page", (".html", ".htm"), _as_html),
    ExportFormat(Exportable.PROCEDURE, "Checklist as Markdown", (".md", ".markdown"), _as_markdown),
    ExportFormat(Exportable.PROCEDURE, "BPMN diagram", (".bpmn",), _as_bpmn),
    ExportFormat(Exportable.PROCEDURE, "PDDL plan, with its problem", (".plan", ".pddl"), _as_plan),
    ExportFormat(Exportable.RUN, "As-run record as PDF", (".pdf",), _as_pdf),
    ExportFormat(Exportable.RUN, "As-run record for Word", (".docx",), _as_word),
    ExportFormat(Exportable.RUN, "As-run record as a web page", (".html", ".htm"), _as_html),
    ExportFormat(Exportable.VALUES, "Excel workbook", (".xlsx",), _as_values(run_values.values_excel)),
    ExportFormat(Exportable.VALUES, "CSV table", (".csv",), _as_values(run_values.values_csv)),
    ExportFormat(Exportable.FINDINGS, "Web page", (".html",), _as_report(report.html_report)),
    ExportFormat(Exportable.FINDINGS, "Excel workbook", (".xlsx",), _as_report(report.excel_report)),
    ExportFormat(Exportable.FINDINGS, "CSV table", (".csv",), _as_report(report.csv_report)),
)


def _edition(workspace: Workspace, name: str, revision: Which) -> Edition:
    if name not in workspace.ontology.procedures:
        raise workspace.library.faults.get(name) or MarshalError(f"There is no procedure called “{name}”.")
    return edition(workspace.ontology, name, revision)


def _notice(workspace: Workspace) -> str:
    return EXPORT_NOTICE.format("".join(c for c in workspace.sources.home(None).name if c.isprintable()))


def _with_notice(workspace: Workspace, files: Mapping[Path, bytes]) -> dict[Path, bytes]:
    return {path: encode(f"; {_notice(workspace)}\n") + data for path, data in files.items()}


def _empty_pddl(workspace: Workspace, problem: Path) -> dict[Path, bytes]:
    """Return a problem and its domain, without types if the sources are."""
    typed = not isinstance(workspace.sources, PddlSources) or workspace.sources.reading.typed
    return empty_files(domain_beside(problem), problem, problem.stem, typed)


def _triple_changes(workspace: Workspace) -> tuple[TripleChanges, list[str]]:
    from marshal_core.formats.rdf.changes import TripleChanges
    from marshal_core.formats.rdf.graph import OWN
    from marshal_core.formats.rdf.sources import RdfSources

    sources = workspace.sources if isinstance(workspace.sources, RdfSources) else RdfSources({})
    changes = TripleChanges(
        sources, workspace.ontology.without_procedures(), f"{OWN}{standard_name(workspace.name)}"
    )
    losses = [*_left_out(changes.unheld, "RDF", _NOT_IN_RDF), *changes.remarks()]
    if unary := sum(len(fact.args) == 1 for fact in workspace.ontology.facts):
        losses.append(f"Facts with one argument, written with the value true: {unary}.")
    signatures = workspace.ontology.predicates.values()
    if functions := sum(each.result is not None and len(each.places) == 2 for each in signatures):
        losses.append(f"Functions, written as properties that may have several values: {functions}.")
    if signatures and not sources.files:
        losses.append("Left out, since RDF cannot hold them: the names of predicates' parameters.")
    return changes, losses


def _left_out(
    statements: Iterable[Statement], language: str, wording: Mapping[AnyTable, str]
) -> Iterator[str]:
    counts = Counter(statement.table for statement in statements)
    for table in TABLES.values():
        if counts[table] and table is not Table.FILES:
            what = wording.get(table, table)
            yield f"Left out, since {language} cannot hold them: {what} ({counts[table]})."


def _unmodelled(workspace: Workspace, suffix: str) -> Iterator[str]:
    if isinstance(workspace.sources, PddlSources):
        if constructs := workspace.sources.unmodelled():
            yield f"Left out, since Marshal only keeps them in their sources: {', '.join(constructs)}."
    elif suffix == ".pddl":
        yield "Left out, since PDDL cannot hold them: IRIs, and axioms other than subclass, domain and range."
