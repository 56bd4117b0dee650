"""The `marshal` program: the one place that joins the command line to the window and to Qt's printing."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_app.cli.main import execute

if TYPE_CHECKING:
    from marshal_core.workspace.workspace import Workspace


def main() -> int:
    return execute(sys.argv[1:], _open_window, _write_pdf)


def _open_window(paths: list[Path]) -> int:
    from marshal_app.ui.app import run

    return run(paths)


def _write_pdf(workspace: Workspace, name: str, target: Path) -> list[str]:
    from marshal_app.printing import write_pdf

    return write_pdf(workspace, name, target)


if __name__ == "__main__":
    sys.exit(main())
