"""The log of faults, which all of Marshal's processes share."""

from __future__ import annotations

import logging
from contextlib import suppress
from pathlib import Path

from marshal_core.workspace.journal import state_folder

_LONGEST = 1 << 20  # bytes


def log_path() -> Path:
    return state_folder() / "marshal.log"


def log_failure(work: str, error: Exception) -> str:
    """Log an error that nothing expected, and return what to tell the user. `work` begins the sentence."""
    logging.getLogger(__name__).error("%s failed", work, exc_info=error)
    return f"{work} failed ({error}). The details are in {log_path()}"


def start_logging() -> None:
    with suppress(OSError):  # Without a place for the log, faults still go to standard error.
        log_path().parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Only here is it begun afresh: Windows cannot rename it while another process has it open.
        with suppress(OSError):
            if log_path().stat().st_size > _LONGEST:
                log_path().replace(f"{log_path()}.1")
        file = logging.FileHandler(log_path(), encoding="utf-8", delay=True)
        logging.basicConfig(handlers=[file], format="%(asctime)s %(processName)s %(name)s: %(message)s")
