"""The File menu's imports and exports. Their libraries are imported only when one is asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtWidgets import QFileDialog, QWidget

from marshal_app.ui.panels.exchange.changes import show_changes, show_source
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.dialogs import ask, run_with_progress, tell
from marshal_core.curation import ReviewStatus
from marshal_core.formats.tables import TABLE_SUFFIXES
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.workspace import (
    Exportable,
    ExportFormat,
    Workspace,
    export,
    export_findings,
    formats_of,
    is_rdf,
    require_free,
)


def exchange_commands(parent: QWidget, session: Session) -> list[Command]:
    """The commands that import, export and show the workspace's files."""
    guard = partial(guarded, parent, session)
    return [
        import_command(parent, session),
        Command("Export the ontology…", "File/exchange", guard(_export_ontology), "", "export"),
        Command("Export the findings…", "File/exchange", guard(_export_findings), "", "file-text"),
        Command("What changed…", "View/files", guard(show_changes), "Ctrl+D", "git-diff"),
        Command("Source files…", "View/files", guard(show_source), "Ctrl+U", "code"),
    ]


def import_command(parent: QWidget, session: Session) -> Command:
    """The command that imports a spreadsheet."""
    run = guarded(parent, session, _import)
    return Command("Import a spreadsheet…", "File/exchange", run, "Ctrl+Shift+I", "table")


def guarded(parent: QWidget, session: Session, run: Callable[[QWidget, Session], None]) -> Callable[[], None]:
    """A command that says why if it fails."""

    def attempt() -> None:
        try:
            run(parent, session)
        except MarshalError as error:
            tell(parent, "That did not work", str(error))

    return attempt


def _import(parent: QWidget, session: Session) -> None:
    from marshal_app.ui.panels.exchange.import_form import ImportForm

    kinds = f"Spreadsheets ({' '.join(f'*{suffix}' for suffix in TABLE_SUFFIXES)});;All files (*)"
    if name := QFileDialog.getOpenFileName(parent, "Import a spreadsheet", "", kinds)[0]:
        ImportForm(parent, session, Path(name)).show_form()


def _export_ontology(parent: QWidget, session: Session) -> None:

    workspace = session.workspace
    formats = [f for f in formats_of(Exportable.ONTOLOGY) if not f.needs_rdf or is_rdf(workspace.paths[0])]
    target = choose_target(parent, "Export the ontology", f"{workspace.name}-export", formats)
    if target and (target.suffix.lower() != ".pddl" or _may_write_domain(parent, workspace, target)):
        lost = run_with_progress(parent, "Exporting", partial(export, workspace, target))
        session.told.emit(f"Exported {target.name}")
        if lost:
            tell(parent, "Exported, except for what the format cannot hold", "\n\n".join(lost))


def _export_findings(parent: QWidget, session: Session) -> None:

    text = "The analysis has not finished, so the report may lack some findings."
    if not session.settled and not ask(parent, "Export the findings so far?", text, "Export"):
        return
    if target := choose_target(
        parent, "Export the findings", f"{session.workspace.name}-findings", formats_of(Exportable.FINDINGS)
    ):
        queue = session.queue
        topics = (*queue.topics[ReviewStatus.OPEN], *queue.topics[ReviewStatus.DEFERRED])
        findings = [session.names.labels.glossed_finding(queue.findings[topic]) for topic in topics]
        run_with_progress(parent, "Exporting", partial(export_findings, session.workspace, findings, target))
        session.told.emit(f"Exported {counted(len(findings), 'finding')} to {target.name}")


def choose_target(parent: QWidget, title: str, stem: str, formats: Sequence[ExportFormat]) -> Path | None:
    """A file to write. A name typed without an ending gets that of the chosen format."""
    suffixes = {f"{each.title} (*{each.suffixes[0]})": each.suffixes[0] for each in formats}
    start = str(user_documents_path() / stem)
    name, chosen = QFileDialog.getSaveFileName(parent, title, start, ";;".join(suffixes))
    if not name:
        return None
    if any(Path(name).suffix.lower() in each.suffixes for each in formats):
        return Path(name)
    target = Path(name + suffixes[chosen])
    return target if _may_replace(parent, target) else None


def _may_write_domain(parent: QWidget, workspace: Workspace, target: Path) -> bool:
    """PDDL is two files, and the system's dialog has asked about only one."""
    from marshal_core.formats.pddl import domain_beside

    # Refusing comes first, so that Replace is offered only where it can be done.
    require_free(workspace, target, [domain := domain_beside(target)])
    return _may_replace(parent, domain)


def _may_replace(parent: QWidget, file: Path) -> bool:
    text = f"{file.name} already exists."
    return not file.exists() or bool(ask(parent, "Replace the file?", text, "Replace"))
