"""Linear assignment inside compiled code, where scipy's cannot be called."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marshal_core.kernels import kernel
from marshal_core.retrieval.arrays import Ints

Reals = NDArray[np.float64]


class Assignment(NamedTuple):
    """A solution with its dual prices, and the working space that finding it takes."""

    columns: Ints  # of each row, or -1
    row_prices: Reals
    column_prices: Reals
    owners: Ints
    trail: Ints
    distances: Reals
    prices: Reals
    waiting: Ints


@kernel
def assignment(rows: int, columns: int) -> Assignment:
    """An empty solution for a table of this size."""
    width = max(rows, columns)
    whole, real = np.zeros((4, width), np.int32), np.zeros((4, width))
    return Assignment(whole[0, :rows], real[0], real[1], whole[1], whole[2], real[2], real[3], whole[3])


@kernel
def assign(worth: Reals, top: int, bottom: int, left: int, right: int, result: Assignment) -> float:
    """The greatest total over one block of non-negative values, whose solution is left in `result`.

    It is found by shortest augmenting paths (Jonker and Volgenant). Where rows outnumber columns, the missing
    columns are worth nothing.
    """
    columns, row_prices, column_prices, owners, trail, distances, prices, waiting = result
    real = right - left
    width = max(bottom - top, real)
    for column in range(width):
        owners[column], prices[column] = -1, 0
    for start in range(top, bottom):
        for column in range(width):
            distances[column], waiting[column] = np.inf, column
        row, reach, unseen, row_prices[start] = start, 0.0, width, 0.0
        while True:
            nearest, least, base = 0, np.inf, reach + row_prices[row]
            for place in range(unseen):
                column = waiting[place]
                distance = base + prices[column] - (worth[row, left + column] if column < real else 0.0)
                if distance < distances[column]:
                    distances[column], trail[column] = distance, row
                if distances[column] < least or (distances[column] == least and owners[column] < 0):
                    nearest, least = place, distances[column]
            end, reach, unseen = waiting[nearest], least, unseen - 1
            waiting[nearest], waiting[unseen] = waiting[unseen], end
            if owners[end] < 0:
                break
            row = owners[end]
        row_prices[start] -= reach
        for place in range(unseen + 1, width):
            column = waiting[place]
            row_prices[owners[column]] -= reach - distances[column]
            prices[column] += reach - distances[column]
        while True:
            row = owners[end] = trail[end]
            columns[row], end = end, columns[row]
            if row == start:
                break
    total = 0.0
    for column in range(real):
        column_prices[left + column] = prices[column]
    for row in range(top, bottom):
        columns[row] = left + columns[row] if columns[row] < real else -1
        total += worth[row, columns[row]] if columns[row] >= 0 else 0.0
    return total
