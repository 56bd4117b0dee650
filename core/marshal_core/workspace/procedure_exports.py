"""The writers of a procedure's and a run's exports. Each imports its libraries only when it is called."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from marshal_core.formats import redlines
from marshal_core.formats.files import encode, read_bytes
from marshal_core.formats.procedures.pictures import Picture, as_picture, kept_name
from marshal_core.model.assessment import unwaived
from marshal_core.model.editions import Edition, Which, edition
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.passages import work_only
from marshal_core.workspace.export_requests import Export, ExportRequest
from marshal_core.workspace.ontology_exports import empty_pddl, unmodelled, with_notice
from marshal_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from marshal_core.formats.checklists.sheet import Checklist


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


def export_pdf(request: ExportRequest) -> Export:
    raise MarshalError("A PDF is set by Qt, which the core lacks. Use marshal_app.printing.write_pdf.")


def export_word(request: ExportRequest) -> Export:
    from marshal_core.formats.checklists.word import word
    from marshal_core.formats.returns.sent import word_with_copy

    if request.record:
        return Export({request.target: word(request.record).data})
    sheet, remarks = checklist_of(request.workspace, request.procedure, revision=request.revision)
    shown = _edition(request.workspace, request.procedure, request.revision)
    return Export({request.target: word_with_copy(word(sheet), shown)}, remarks)


def export_markdown(request: ExportRequest) -> Export:
    """A checklist as Markdown, with its pictures in a folder beside it."""
    from marshal_core.formats.checklists.markdown import markdown
    from marshal_core.formats.checklists.sheet import entries
    from marshal_core.formats.returns.sent import markdown_with_copy

    workspace, target, name = request.workspace, request.target, request.procedure
    sheet, remarks = checklist_of(workspace, name, False, request.revision)
    shown = {path: picture.data for entry in entries(sheet.rows) for path, picture in entry.pictures.items()}
    paths = {path: f"{target.stem}-{kept_name(Path(path), data)}" for path, data in shown.items()}
    pictures = {paths[path]: data for path, data in shown.items()}
    text = markdown_with_copy(
        markdown(sheet, paths), _edition(workspace, name, request.revision), pictures.get
    )
    return Export({target: text} | {target.parent / path: data for path, data in pictures.items()}, remarks)


def export_html(request: ExportRequest) -> Export:
    from marshal_core.formats.checklists.html import html

    if request.record:
        return Export({request.target: encode(html(request.record))})
    if request.redline:
        return Export({request.target: encode(redlines.page(request.redline))})
    sheet, remarks = checklist_of(request.workspace, request.procedure, revision=request.revision)
    return Export({request.target: encode(html(sheet))}, remarks)


def export_bpmn(request: ExportRequest) -> Export:
    from marshal_core.formats.bpmn.writer import write_bpmn

    procedure = (shown := _edition(request.workspace, request.procedure, request.revision)).procedure
    work = structs.replace(procedure, steps=tuple(work_only(procedure.steps)))
    remark = "BPMN holds the steps' words and their flow, and no links, tolerances, pictures or waivers."
    rest = [] if work == procedure else ["Left out too: prose, materials, tables, figures and code."]
    return Export({request.target: write_bpmn(shown.ontology, work)}, [*shown.remarks, remark, *rest])


def export_plan(request: ExportRequest) -> Export:
    from marshal_core.workspace.plans import plan_of

    workspace, target = request.workspace, request.target
    plan, problem = (
        target if target.suffix.lower() == s else target.with_suffix(s) for s in (".plan", ".pddl")
    )
    shown = _edition(workspace, request.procedure, request.revision)
    text, written, remarks = plan_of(workspace, shown, empty_pddl(workspace, problem))
    files = with_notice(workspace, {plan: encode(text), **written.files})
    return Export(files, [*shown.remarks, *remarks, *unmodelled(workspace, ".pddl")])


def _edition(workspace: Workspace, name: str, revision: Which) -> Edition:
    if name not in workspace.ontology.procedures:
        raise workspace.library.faults.get(name) or MarshalError(f"There is no procedure called “{name}”.")
    return edition(workspace.ontology, name, revision)
