"""Stamping a decision with who made it and when."""

from __future__ import annotations

import getpass
import os
from datetime import datetime

from marshal_core.model.records import Decision, Stamp, Verdict

NAME_VARIABLE = "MARSHAL_USER"


def login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # An account without a name, as in some containers.
        return "unknown"


def stamp() -> Stamp:
    """In local time, since its first ten characters are shown and printed as the day."""
    now = datetime.now().astimezone()
    return Stamp(os.environ.get(NAME_VARIABLE) or login(), now.isoformat(timespec="seconds"))


def decision(verdict: Verdict, reason: str = "") -> Decision:
    now = stamp()
    return Decision(verdict, now.who, now.when, reason.strip())
