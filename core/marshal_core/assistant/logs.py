"""The log of faults, which the window's process and the analyser's share."""

from __future__ import annotations

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from marshal_core.workspace.journal import state_folder


def log_path() -> Path:
    return state_folder() / "marshal.log"


def start_logging() -> None:
    with suppress(OSError):  # Without a place for the log, faults still go to standard error.
        log_path().parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file = RotatingFileHandler(log_path(), maxBytes=1 << 20, backupCount=1, encoding="utf-8", delay=True)
        logging.basicConfig(handlers=[file], format="%(asctime)s %(processName)s %(name)s: %(message)s")
