"""Opens what the command line, the desktop or a drop hands over."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from marshal_app.ui.panels.exchange.commands import import_sheets
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.shell.files import Files
from marshal_app.ui.widgets.dialogs import tell
from marshal_core.formats.procedures.text import SUFFIX
from marshal_core.model.errors import MarshalError
from marshal_core.workspace.discovery import workspace_of_procedure


def open_documents(files: Files, paths: Sequence[Path]) -> None:
    """A procedure is shown in its workspace, which is looked for unless it is given too."""
    if files.session and import_sheets(files.window, files.session, paths):
        return
    procedures = [path for path in paths if path.suffix == SUFFIX]
    try:
        files.open(
            [path for path in paths if path not in procedures] or [workspace_of_procedure(procedures[0])]
        )
    except MarshalError as error:
        tell(files.window, "That cannot be opened", str(error))
    if procedures and files.session and procedures[0].stem in files.session.ontology.procedures:
        files.session.reveal(Caret(procedures[0].stem))
