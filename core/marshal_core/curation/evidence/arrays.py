"""Array types, and ragged rows in a form that compiled kernels take."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


class RaggedRows(NamedTuple):
    """A sparse matrix for kernels. Row r holds `items[starts[r]:starts[r + 1]]`, each with a value."""

    starts: Ints
    items: Ints
    values: Floats


def incidence(rows: Sequence[Collection[int]], width: int) -> csr_array:
    """A matrix with a one for each item of each row."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    items = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    matrix = csr_array((np.ones(len(items), np.float32), items, starts), shape=(len(rows), width))
    matrix.sum_duplicates()
    return matrix


def row_numbers(matrix: csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def ragged(matrix: Any) -> RaggedRows:
    """A matrix as ragged rows, each in order."""
    rows = csr_array(matrix)
    rows.sort_indices()
    return RaggedRows(ints(rows.indptr), ints(rows.indices), floats(rows.data))


def ints(values: Any) -> Ints:
    """The values as the kernels' integers."""
    return np.ascontiguousarray(values, np.int32)


def floats(values: Any) -> Floats:
    """The values as the kernels' reals."""
    return np.ascontiguousarray(values, np.float32)
