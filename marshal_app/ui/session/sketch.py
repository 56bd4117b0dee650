"""An instance that is still being typed."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from marshal_core.model.facts import Fact


class Sketch(NamedTuple):
    """It is selected in place of an instance, so that the assistant can speak about it."""

    name: str
    facts: tuple[Fact, ...]
    file_under: Callable[[str], None]
