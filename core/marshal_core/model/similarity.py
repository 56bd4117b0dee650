"""The one interface of every similarity, so that any can stand in for another or combine with it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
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


class Embedding(Protocol):
    """Several trained networks over one state of an ontology."""

    def vectors(self, names: Sequence[str], facts: Collection[Fact] | None = None) -> Scores:
        """Unit vectors, as instances by networks by dimensions. `facts` replace the ontology's."""

    def judges(self, name: str) -> Sequence[int]:
        """The networks that know nothing of the instance's category, in any of their vectors."""
