"""Where the author is, as the rest of the window hears of it."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.procedures import Place


class Caret(NamedTuple):
    """What the session selects while a procedure is edited. Without a place, it is the whole procedure."""

    procedure: str
    place: Place | None = None
