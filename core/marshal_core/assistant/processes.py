"""How every background process starts and ends. Importing this loads none of the reasoning."""

from __future__ import annotations

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from marshal_core.assistant.logs import start_logging


def spawn(
    name: str, niceness: int, serve: Callable[[Connection], None], tidy: Callable[[], None] | None = None
) -> tuple[BaseProcess, Connection]:
    """A process that runs `serve` on its end of a pipe, and our end.

    It ends when `serve` does, when the pipe closes or when its parent dies, and calls `tidy` as it goes.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_live, args=(theirs, niceness, serve, tidy), name=name, daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _live(
    connection: Connection,
    niceness: int,
    serve: Callable[[Connection], None],
    tidy: Callable[[], None] | None,
) -> None:
    def leave(*_: object) -> None:
        if tidy:
            tidy()
        os._exit(0)  # Without waiting for work that nobody will read.

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            leave()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if tidy:
        signal.signal(signal.SIGTERM, leave)
    if sys.platform != "win32":
        os.nice(niceness)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(100_000)  # An ontology is many objects, and has no cycles to look for.
    start_logging()
    threading.Thread(target=follow_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        serve(connection)
    leave()
