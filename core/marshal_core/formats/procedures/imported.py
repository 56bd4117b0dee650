"""What a reader of another program's procedures returns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from marshal_core.model.procedures import Procedure


class Imported(NamedTuple):
    """The procedures of a file by name, sentences on what was left out, and its pictures by name."""

    procedures: dict[str, Procedure]
    left_out: list[str]
    pictures: Mapping[str, bytes] = {}
