"""Importing procedures from files and folders that the user chooses or drops."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from marshal_app.ui.panels.exchange.commands import guarded
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_core.formats.tables import TABLE_SUFFIXES
from marshal_core.model.messages import counted
from marshal_core.workspace import opens_as_workspace


def import_commands(parent: QWidget, session: Session) -> list[Command]:
    """The File menu's commands that import procedures."""
    files, folder = (guarded(parent, session, choose) for choose in (_choose_files, _choose_folder))
    return [
        Command("Import procedures…", "File/exchange", files, symbol="file-arrow-down"),
        Command("Import a folder of procedures…", "File/exchange", folder, symbol="folder-plus"),
    ]


def import_dropped(parent: QWidget, session: Session, paths: Sequence[Path]) -> bool:
    """Offer spreadsheets and documents for import, unless a workspace's own file is among them."""
    from marshal_app.ui.panels.exchange.import_form import ImportForm
    from marshal_core.workspace import holds_a_procedure

    if any(map(opens_as_workspace, paths)):
        return False
    sheets = [
        p for p in paths if p.suffix.lower() in TABLE_SUFFIXES and p.is_file() and not holds_a_procedure(p)
    ]
    for path in sheets:
        ImportForm(parent, session, path).show_form()
    if documents := [path for path in paths if path not in sheets]:
        import_documents(parent, session, documents)
    return True


def import_documents(parent: QWidget, session: Session, paths: Sequence[Path]) -> None:
    """Read the files, show the result beside the originals, and add what the user accepts."""
    from marshal_app.ui.panels.importing.window import ImportWindow
    from marshal_app.ui.session.import_job import ImportJob

    job = ImportJob(parent, session, paths)
    imported = ImportWindow(parent, job).show_form()
    job.deleteLater()
    if imported and imported.procedures:
        session.reveal(Caret(imported.procedures[0].name))
        session.told.emit(f"Imported {counted(len(imported.procedures), 'procedure')}")
    elif imported and job.accepted:
        session.reveal(Caret(next(review.name for review in job.reviews.values() if review.accepted)))
    if imported and job.postponed:
        import_documents(parent, session, list(job.postponed.values()))


def _choose_files(parent: QWidget, session: Session) -> None:
    from marshal_core.workspace import PROCEDURE_SUFFIXES

    kinds = f"Procedures and plans ({' '.join(f'*{s}' for s in PROCEDURE_SUFFIXES)} sas_plan*);;All files (*)"
    if names := QFileDialog.getOpenFileNames(parent, "Import procedures", "", kinds)[0]:
        import_documents(parent, session, [Path(name) for name in names])


def _choose_folder(parent: QWidget, session: Session) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Import a folder of procedures"):
        import_documents(parent, session, [Path(folder)])
