"""The one interface of every similarity, so that any can stand in for another or combine with it."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Protocol, TypeAlias

from marshal_core.model.facts import Fact

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Rows: TypeAlias = "NDArray[np.intp]"
Scores: TypeAlias = "NDArray[np.float32]"


class Similarity(Protocol):
    """Scores in [0, 1] between instances. A row is a place in the names that it was built over."""

    def pairs(self, base: Rows, target: Rows) -> Scores:
        """The score of each base row with the target row at the same place."""

    def probe(self, name: str, facts: Collection[Fact], target: Rows) -> Scores:
        """The score of each target row with an instance as the facts describe it, indexed or not."""
