"""Procedures into and out of the workspace. Their libraries are imported only when one is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTemporaryDir, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from marshal_app.ui.panels.exchange.commands import choose_target
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.dialogs import run_with_progress, tell
from marshal_core.authoring.reading.linking import Linker
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.procedures import REMARKS, Procedure, StepKind, outline
from marshal_core.text.wording import is_heading
from marshal_core.workspace.exporting import Exportable, formats_of
from marshal_core.workspace.simulating import world_of


def import_procedure(parent: QWidget, session: Session) -> None:
    from marshal_core.workspace.adopting import PROCEDURE_SUFFIXES, adopt_all

    kinds = f"Procedures and plans ({' '.join(f'*{s}' for s in PROCEDURE_SUFFIXES)} sas_plan*);;All files (*)"
    if not (chosen := QFileDialog.getOpenFileName(parent, "Import a procedure", "", kinds)[0]):
        return
    path, workspace = Path(chosen), session.workspace

    def read() -> tuple[dict[str, Procedure], Sequence[str]]:
        # Not the desk's linker, which the window's thread goes on using.
        return adopt_all(
            workspace, path, partial(Linker(workspace.ontology).link_all, world=world_of(workspace))
        )

    procedures, left_out = run_with_progress(parent, f"Reading {path.name}", read)
    session.do(f"Import {path.name}", [SetProcedure(*named) for named in procedures.items()])
    for name, procedure in procedures.items():
        session.reader.read(name, (step.text for _, step in outline(procedure.steps)))
    session.reveal(Caret(next(iter(procedures))))
    steps = [s for each in procedures.values() for _, s in outline(each.steps) if s.kind not in REMARKS]
    loose = sum(step.kind is StepKind.TEXT and not is_heading(step) for step in steps)
    session.told.emit(f"Imported {counted(len(steps), 'step')}" + f", {loose:,} as free text" * bool(loose))
    if left_out:
        session.warned.emit(" ".join(left_out))


def export_procedure(parent: QWidget, session: Session) -> None:
    name = open_procedure(session)
    if target := choose_target(parent, "Export the procedure", name, formats_of(Exportable.PROCEDURE)):
        remarks = _write(parent, session, name, target)
        beside = ", with its problem and domain beside it" * (target.suffix.lower() in (".plan", ".pddl"))
        session.told.emit(f"Exported {target.name}{beside}")
        if remarks:
            tell(parent, "Exported, with these remarks", "\n\n".join(remarks))


def print_procedure(parent: QWidget, session: Session) -> None:
    """The system's PDF viewer is the preview and the print dialog. The file goes with the session."""
    name, folder = open_procedure(session), QTemporaryDir()
    session.closing.connect(lambda: folder.remove())
    target = Path(folder.filePath(f"{name}.pdf"))
    if remarks := _write(parent, session, name, target):
        session.warned.emit("\n".join([f"The printout shows {counted(len(remarks), 'fault')}.", *remarks]))
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(target)):
        raise MarshalError("No program opened the PDF. Export the procedure, and print that file.")


def open_procedure(session: Session) -> str:
    caret = session.subject
    return (
        caret.procedure if isinstance(caret, Caret) and caret.procedure in session.ontology.procedures else ""
    )


def _write(parent: QWidget, session: Session, name: str, target: Path) -> list[str]:
    from marshal_app.printing import write_pdf
    from marshal_core.workspace.publishing import publish

    write = write_pdf if target.suffix.lower() == ".pdf" else publish
    return run_with_progress(parent, "Exporting", partial(write, session.workspace, name, target))
