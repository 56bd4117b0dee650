"""The programs: the one place that joins the command line to the window and to Qt's printing."""

from __future__ import annotations

import gc
import os
import sys
from pathlib import Path
from types import ModuleType

from marshal_app import locales
from marshal_app.cli.main import execute


def main() -> int:
    """`marshal`."""
    gc.set_threshold(100_000)  # An ontology is many objects, and has no cycles to look for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and slow Marshal's own.
    return execute(_arguments(), _open_window, _printing)


def desktop() -> int:
    """`marshal-desktop`, which menus and file managers start. On Windows it has no console."""
    silence_missing_streams()
    return execute(["open", *_arguments()], _open_document, _printing)


def silence_missing_streams() -> None:
    """Without a console the streams are None, which libraries do not expect."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115


def _arguments() -> list[str]:
    locales.name_files_in_utf8()
    return locales.follow_terminal(sys.argv[1:])


def _open_document(paths: list[Path]) -> int:
    from marshal_core.workspace import workspace_of

    return _open_window([workspace_of(paths[0])] if len(paths) == 1 else paths)


def _open_window(paths: list[Path]) -> int:
    from marshal_app.ui.app import run

    return run(paths)


def _printing() -> ModuleType:
    from marshal_app import printing

    return printing


if __name__ == "__main__":
    sys.exit(main())
