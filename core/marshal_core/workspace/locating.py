"""The workspace that a file belongs to, for when someone opens just that file."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from marshal_core.formats.procedures.library import FOLDER
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.workspace.finding import find_sources


def workspace_of(source: Path) -> Path:
    """Its folder if that opens as an ontology which includes it, and otherwise the path itself."""
    source = source.absolute()
    if not _is_catch_all(source.parent):
        with suppress(MarshalError):
            if source in find_sources([source.parent])[0]:
                return source.parent
    return source


def workspace_of_procedure(path: Path) -> Path:
    if not path.is_file():
        raise FileError(path, "There is no such file.")
    if (folder := path.absolute().parent).name != FOLDER:
        advice = f"Move it into a workspace's “{FOLDER}” folder, or open a workspace and import it."
        raise FileError(path, f"A procedure opens together with its ontology. {advice}")
    return folder.parent


def _is_catch_all(folder: Path) -> bool:
    """Files lie side by side in such a folder without belonging together."""
    return folder in (
        Path.home(),
        Path(tempfile.gettempdir()),
        platformdirs.user_desktop_path(),
        platformdirs.user_documents_path(),
        platformdirs.user_downloads_path(),
    )
