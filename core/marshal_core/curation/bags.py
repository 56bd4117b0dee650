"""Sets of words or other items, as the rows of a sparse matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable

import numpy as np
from scipy.sparse import csr_array, diags_array

from marshal_core.curation.evidence.arrays import floats, incidence
from marshal_core.curation.unit_rows import sparse_unit_rows


class Bags:
    """A column for each item of some known sets, and a last one for all other items."""

    def __init__(self, known: Iterable[Iterable[Hashable]]) -> None:
        bags = [dict.fromkeys(bag) for bag in known]
        uses = Counter(item for bag in bags for item in bag)
        self.numbers = {item: number for number, item in enumerate(uses)}
        self.rarity = floats(np.log1p(len(bags) / np.array([*uses.values(), 1])))

    def marks(self, bags: Iterable[Iterable[Hashable]]) -> csr_array:
        """A row for each set, with a one for each of its items."""
        other = len(self.numbers)
        return incidence([{self.numbers.get(item, other) for item in bag} for bag in bags], other + 1)

    def weighed(self, bags: Iterable[Iterable[Hashable]]) -> csr_array:
        """Rows of unit length, in which a rare item counts for more."""
        return sparse_unit_rows(self.marks(bags) @ diags_array(self.rarity))
