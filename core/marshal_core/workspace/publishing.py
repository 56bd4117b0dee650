"""One procedure for others to use: as a checklist, a BPMN diagram or a PDDL plan."""

from __future__ import annotations

from pathlib import Path

from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.bpmn.writer import write_bpmn
from marshal_core.formats.checklists.html import html
from marshal_core.formats.checklists.layout import Checklist, checklist
from marshal_core.formats.files import encode, read_bytes
from marshal_core.formats.procedures.library import SUFFIX
from marshal_core.formats.procedures.pictures import Picture, as_picture
from marshal_core.model.assessment import unwaived
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.procedures import Procedure, called
from marshal_core.simulation.checking import assess
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace

PLAN_SUFFIXES = (".plan", ".pddl")
PUBLISH_SUFFIXES = (".html", ".htm", ".docx", ".bpmn", *PLAN_SUFFIXES)


def publish(workspace: Workspace, name: str, target: Path) -> list[str]:
    """Write the format that the suffix names, and return sentences on what is amiss or left out.

    A plan is three files: "job.plan", its problem "job.pddl", and "job-domain.pddl".
    """
    suffix = target.suffix.lower()
    if suffix not in PUBLISH_SUFFIXES:
        known = ", ".join((".pdf", *PUBLISH_SUFFIXES))
        raise FileError(target, f"A procedure is exported to a file that ends in {known}.")
    if suffix in PLAN_SUFFIXES:
        from marshal_core.workspace.plans import export_plan

        return export_plan(workspace, _procedure(workspace, name), target)
    if suffix == ".bpmn":
        write_atomically({target: write_bpmn(workspace.ontology, _procedure(workspace, name))})
        return ["BPMN holds the steps' words and their flow, and no links, tolerances, pictures or waivers."]
    sheet, remarks = checklist_of(workspace, name)
    if suffix == ".docx":
        from marshal_core.formats.checklists.word import word

        write_atomically({target: word(sheet)})
    else:
        write_atomically({target: encode(html(sheet))})
    return remarks


def checklist_of(workspace: Workspace, name: str) -> tuple[Checklist, list[str]]:
    """The checklist, and the faults and missing pictures that it shows."""
    assessment = assess(world_of(workspace), _procedure(workspace, name))
    remarks = [fault.message for fault in unwaived(assessment)]

    def picture(relative: str) -> Picture | None:
        try:
            return as_picture(path := workspace.picture(relative), read_bytes(path))
        except FileError as error:
            remarks.append(f"The picture {relative} is left out. {error.cause}")
            return None

    return checklist(workspace.ontology, name, picture, assessment), remarks


def procedure_named(workspace: Workspace, given: str) -> str:
    """From a name in any case, a title, or one of the workspace's files."""
    titles = {name: procedure.title for name, procedure in workspace.ontology.procedures.items()}
    if given not in titles and given.lower().endswith(SUFFIX):
        path = Path(given)
        if path.exists() and not path.resolve().parent == workspace.library.folder.resolve():
            raise FileError(path, "This file is not one of the workspace's. Import it first.")
        given = path.stem
    return called(given, titles) or given


def _procedure(workspace: Workspace, name: str) -> Procedure:
    if name not in workspace.ontology.procedures:
        raise workspace.library.faults.get(name) or MarshalError(f"There is no procedure called “{name}”.")
    return workspace.ontology.procedures[name]
