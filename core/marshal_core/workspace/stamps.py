"""Stamping a decision with who made it and when."""

from __future__ import annotations

import getpass
import os
from datetime import datetime

from marshal_core.model.records import Decision, Stamp, Verdict

NAME_VARIABLE = "MARSHAL_USER"


def login() -> str:
    """The name of the user's account."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # An account without a name, as in some containers.
        return "unknown"


def stamp() -> Stamp:
    """Who is working and when, in local time, since the first ten characters are shown as the day."""
    now = datetime.now().astimezone()
    return Stamp(os.environ.get(NAME_VARIABLE) or login(), now.isoformat(timespec="seconds"))


def decision(verdict: Verdict, reason: str = "") -> Decision:
    """A decision with the verdict, stamped now."""
    now = stamp()
    return Decision(verdict, now.who, now.when, reason.strip())
