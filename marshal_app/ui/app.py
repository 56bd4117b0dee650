"""Starts the window."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.window import Window
from marshal_app.ui.widgets.theme import ICONS


def run(paths: Sequence[Path]) -> int:
    """Show the window, on the given files if there are any, until it is closed."""
    app = QApplication(["Marshal"])
    app.setWindowIcon(QIcon(str(ICONS / "marshal.svg")))
    window = Window()
    sys.excepthook = partial(_report, window)
    window.show()
    if paths:
        QTimer.singleShot(0, lambda: window.files.open(paths))
    try:
        return app.exec()
    finally:
        window.leave()


def _report(window: Window, kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
    if kind is KeyboardInterrupt:
        window.close()
    else:
        traceback.print_exception(error)
        window.banner.warn(f"That did not work, through a fault in Marshal: {kind.__name__}: {error}")
