"""Exporting and printing a procedure's revision or redline. The writers are imported on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTemporaryDir, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.exchange.commands import choose_target
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.dialogs import ask, run_with_progress, tell
from marshal_core.model.approval import State
from marshal_core.model.editions import Which
from marshal_core.model.errors import MarshalError
from marshal_core.model.redlines import Redline
from marshal_core.workspace import Exportable, formats_of

_REDLINES = (".pdf", ".html")


def chosen_revision(parent: QWidget, session: Session, name: str) -> Which:
    """The revision to put out, or None if the user cancels. They are asked only where there are two."""
    now = session.checks.standing(name)
    if now.in_force is None or now.state in (State.APPROVED, State.UNRECORDED):
        return "draft"
    answers: dict[str, Which] = {
        "The working copy": "draft",
        f"Revision {now.in_force.number}": now.in_force.number,
    }
    text = f"Revision {now.in_force.number} is in force. The working copy is not approved, and is marked so."
    return answers.get(ask(parent, "Which revision?", text, *answers) or "")


def export_procedure(
    parent: QWidget, session: Session, name: str, revision: Which, redline: Redline | None = None
) -> None:
    formats = formats_of(Exportable.PROCEDURE)
    if redline is not None:
        formats = [
            f._replace(title=f.title.replace("Checklist", "Redline"))
            for f in formats
            if f.suffixes[0] in _REDLINES
        ]
    what, stem = ("procedure", name) if redline is None else ("redline", f"{name}-redline")
    if target := choose_target(parent, f"Export the {what}", stem, formats):
        remarks = _write(parent, session, name, target, revision, redline)
        is_plan = target.suffix.lower() in (".plan", ".pddl")
        beside = ", with its problem and domain beside it" if is_plan else ""
        session.told.emit(f"Exported {target.name}{beside}")
        if remarks:
            tell(parent, "Exported, with these remarks", "\n\n".join(remarks))


def print_procedure(
    parent: QWidget, session: Session, name: str, revision: Which, redline: Redline | None = None
) -> None:
    def write(target: Path) -> None:
        if remarks := _write(parent, session, name, target, revision, redline):
            session.warned.emit("\n".join(["The printout has remarks.", *remarks]))

    open_as_pdf(session, name, write)


def open_as_pdf(session: Session, stem: str, write: Callable[[Path], object]) -> None:
    """Open a printout in the system's PDF viewer, to print from there. The file goes with the session."""
    folder = QTemporaryDir()
    session.closing.connect(lambda: folder.remove())
    write(target := Path(folder.filePath(f"{stem}.pdf")))
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(target)):
        raise MarshalError("No program opened the PDF. Export it, and print that file.")


def _write(
    parent: QWidget, session: Session, name: str, target: Path, revision: Which, redline: Redline | None
) -> list[str]:
    from marshal_app.printing import write_pdf
    from marshal_core.workspace import publish

    write = write_pdf if target.suffix.lower() == ".pdf" else publish
    return run_with_progress(
        parent, "Exporting", partial(write, session.workspace, name, target, revision, redline)
    )
