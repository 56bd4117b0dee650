"""Stamping a decision with who made it and when."""

from __future__ import annotations

import getpass
from datetime import UTC, datetime

from marshal_core.model.records import Decision, Stamp, Verdict


def stamp() -> Stamp:
    try:
        who = getpass.getuser()
    except (KeyError, OSError):  # An account without a name, as in some containers.
        who = "unknown"
    return Stamp(who, datetime.now(UTC).isoformat(timespec="seconds"))


def decision(verdict: Verdict, reason: str = "") -> Decision:
    now = stamp()
    return Decision(verdict, now.who, now.when, reason.strip())
