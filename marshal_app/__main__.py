"""The `marshal` program: the one place that joins the command line to the window."""

from __future__ import annotations

import sys
from pathlib import Path

from marshal_app.cli.main import execute


def main() -> int:
    return execute(sys.argv[1:], _open_window)


def _open_window(paths: list[Path]) -> int:
    from marshal_app.ui.app import run

    return run(paths)


if __name__ == "__main__":
    sys.exit(main())
