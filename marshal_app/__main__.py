"""The programs: the one place that joins the command line to the window and to Qt's printing."""

from __future__ import annotations

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_app import locales
from marshal_app.cli.main import execute

if TYPE_CHECKING:
    from marshal_core.model.editions import Which
    from marshal_core.model.redlines import Redline
    from marshal_core.workspace.workspace import Workspace


def main() -> int:
    """`marshal`."""
    gc.set_threshold(100_000)  # An ontology is many objects, and has no cycles to look for.
    return execute(_arguments(), _open_window, _write_pdf)


def desktop() -> int:
    """`marshal-desktop`, which menus and file managers start. On Windows it has no console."""
    silence_missing_streams()
    return execute(["open", *_arguments()], _open_document, _write_pdf)


def silence_missing_streams() -> None:
    """Without a console the streams are None, which libraries do not expect."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115


def _arguments() -> list[str]:
    locales.name_files_in_utf8()
    return locales.follow_terminal(sys.argv[1:])


def _open_document(paths: list[Path]) -> int:
    from marshal_core.workspace.discovery import workspace_of

    return _open_window([workspace_of(paths[0])] if len(paths) == 1 else paths)


def _open_window(paths: list[Path]) -> int:
    from marshal_app.ui.app import run

    return run(paths)


def _write_pdf(
    workspace: Workspace, name: str, target: Path, revision: Which, redline: Redline | None
) -> list[str]:
    from marshal_app.printing import write_pdf

    return write_pdf(workspace, name, target, revision, redline)


if __name__ == "__main__":
    sys.exit(main())
