"""Starts the window."""

from __future__ import annotations

import logging
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Thread
from types import TracebackType

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.files import open_documents
from marshal_app.ui.shell.window import Window
from marshal_app.ui.widgets.theme import ICONS
from marshal_core.assistant import log_path, start_logging
from marshal_core.model.errors import MarshalError
from marshal_core.text import units

# Painting takes the GIL hundreds of times, and by default would wait 5 ms each time for a working thread.
_SWITCH_SECONDS = 0.0002


class Application(QApplication):
    """The application. A Mac hands it documents as events, where other systems give arguments."""

    handed = Signal(list)

    def __init__(self) -> None:
        super().__init__(["Marshal"])
        sys.setswitchinterval(_SWITCH_SECONDS)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.handed.emit([Path(event.file())])
        return super().event(event)


def run(paths: Sequence[Path]) -> int:
    """Show the window, on the given files if there are any, until it is closed."""
    start_logging()
    app = Application()
    app.setWindowIcon(QIcon(str(ICONS / "marshal.svg")))
    window = Window()
    sys.excepthook = partial(_report, window)
    app.handed.connect(partial(open_documents, window.files), Qt.ConnectionType.QueuedConnection)
    window.show()
    # So that the first unit to be typed does not wait for its library.
    Thread(target=units.warm, name="units", daemon=True).start()
    QTimer.singleShot(0, partial(open_documents, window.files, paths) if paths else window.resume)
    # If anything but closing the window ends the program, the journal must outlive it.
    return app.exec()


def _report(window: Window, kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
    if kind is KeyboardInterrupt:
        window.close()
    elif isinstance(error, MarshalError):  # A refusal, which says its own cause.
        window.banner.warn(str(error))
    else:
        logging.getLogger(__name__).error("An unexpected error", exc_info=error)
        window.banner.warn(
            f"That did not work, through a fault in Marshal ({kind.__name__}). Your work is still here. "
            f"The details are in {log_path()}"
        )
