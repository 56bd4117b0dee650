"""What a reader of another program's procedures returns."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.procedures import Procedure


class Imported(NamedTuple):
    """The procedures of a file by name, and sentences on what was left out of them."""

    procedures: dict[str, Procedure]
    left_out: list[str]
