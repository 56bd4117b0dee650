"""The commands that check, export and print procedures. Each imports its libraries on first use."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTemporaryDir, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.action_form import (
    action_at_caret,
    edit_action,
    new_action_from_step,
    step_at_caret,
)
from marshal_app.ui.panels.exchange.commands import choose_target, guarded
from marshal_app.ui.panels.procedures.reread_form import read_library
from marshal_app.ui.panels.usage import show_usage
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.dialogs import run_with_progress, tell
from marshal_core.model.assessment import headline, unwaived
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.workspace.exporting import Exportable, formats_of


def commands(parent: QWidget, session: Session) -> list[Command]:
    """The commands, for the Procedures screen."""
    guard, is_open = partial(guarded, parent, session), partial(open_procedure, session)
    files, check = "File/procedures", "Procedure/check"
    return [
        Command("Export the procedure…", files, guard(export_procedure), "Ctrl+Shift+E", "export", is_open),
        Command("Print the procedure…", files, guard(print_procedure), "Ctrl+P", "printer", is_open),
        Command("Go to the next fault", check, guard(_next_fault), "F8", "x-circle", is_open),
        Command(
            "Read the library again…",
            check,
            guard(read_library),
            symbol="books",
            enabled=lambda: session.ontology.procedures,
        ),
        Command(
            "Edit this step's action…",
            check,
            guard(lambda parent, session: edit_action(parent, session, action_at_caret(session))),
            symbol="lightning",
            enabled=partial(action_at_caret, session),
        ),
        Command(
            "New action from this step…",
            check,
            guard(new_action_from_step),
            enabled=partial(step_at_caret, session),
        ),
        Command(
            "Where is this used…",
            "Edit/find",
            guard(_show_usage),
            "Shift+F12",
            "crosshair",
            partial(_subject, session),
        ),
    ]


def _subject(session: Session) -> Ref | None:
    if isinstance(subject := session.subject, Ref):
        return subject
    return Ref(Kind.PROCEDURE, name) if (name := open_procedure(session)) else None


def _show_usage(parent: QWidget, session: Session) -> None:
    if ref := _subject(session):
        show_usage(parent, session, ref)


def _next_fault(parent: QWidget, session: Session) -> None:
    if isinstance(caret := session.subject, Caret):
        faults = unwaived(assessment := session.checks.assessment(caret.procedure))
        later = (fault for fault in faults if (fault.place or ()) > (caret.place or ()))
        goal = (fault for fault in faults if fault.place is None and caret.place)
        if fault := next(later, None) or next(goal, None) or next(iter(faults), None):
            session.reveal(caret._replace(place=fault.place))
        session.told.emit(fault.message if fault else f"{headline(assessment)}.")


def export_procedure(parent: QWidget, session: Session) -> None:
    name = open_procedure(session)
    if target := choose_target(parent, "Export the procedure", name, formats_of(Exportable.PROCEDURE)):
        remarks = _write(parent, session, name, target)
        is_plan = target.suffix.lower() in (".plan", ".pddl")
        beside = ", with its problem and domain beside it" if is_plan else ""
        session.told.emit(f"Exported {target.name}{beside}")
        if remarks:
            tell(parent, "Exported, with these remarks", "\n\n".join(remarks))


def print_procedure(parent: QWidget, session: Session) -> None:
    """Open the procedure in the system's PDF viewer, to print from there. The file goes with the session."""
    name, folder = open_procedure(session), QTemporaryDir()
    session.closing.connect(lambda: folder.remove())
    target = Path(folder.filePath(f"{name}.pdf"))
    if remarks := _write(parent, session, name, target):
        session.warned.emit("\n".join([f"The printout shows {counted(len(remarks), 'fault')}.", *remarks]))
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(target)):
        raise MarshalError("No program opened the PDF. Export the procedure, and print that file.")


def open_procedure(session: Session) -> str:
    """The name of the procedure that is being edited, or ""."""
    caret = session.subject
    return (
        caret.procedure if isinstance(caret, Caret) and caret.procedure in session.ontology.procedures else ""
    )


def _write(parent: QWidget, session: Session, name: str, target: Path) -> list[str]:
    from marshal_app.printing import write_pdf
    from marshal_core.workspace.publishing import publish

    write = write_pdf if target.suffix.lower() == ".pdf" else publish
    return run_with_progress(parent, "Exporting", partial(write, session.workspace, name, target))
