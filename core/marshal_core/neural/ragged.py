"""Tables whose rows fall into groups of any size, and sums and joins over them."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor


class Ragged:
    """A table whose rows fall into groups, each group's rows together.

    `columns` is columns by rows, and `owners` gives each row's group.
    """

    def __init__(self, columns: Tensor, sizes: Tensor) -> None:
        self.columns, self.sizes = columns, sizes
        self.starts = sizes.cumsum(0) - sizes
        self.owners = torch.repeat_interleave(sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def places(self) -> Tensor:
        """The place of each row within its group."""
        return count(self.owners) - pick(self.starts, self.owners)

    def rows(self, groups: Tensor) -> Tensor:
        return spans(pick(self.starts, groups), pick(self.sizes, groups))[1]

    def take(self, groups: Tensor) -> Ragged:
        rows = self.rows(groups)
        return Ragged(torch.stack([pick(column, rows) for column in self.columns]), pick(self.sizes, groups))

    def to(self, device: torch.device) -> Ragged:
        return Ragged(self.columns.to(device), self.sizes.to(device))


class Sparse(NamedTuple):
    """Vectors with one dimension for each token, as their non-zero values in order of token."""

    tokens: Tensor
    owners: Tensor
    values: Tensor


def join(ours: Tensor, theirs: Tensor) -> tuple[Tensor, Tensor]:
    """The places of all pairs of equal tokens. `theirs` is sorted."""
    first = torch.searchsorted(theirs, ours)
    return spans(first, torch.searchsorted(theirs, ours, right=True) - first)


def spans(starts: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
    """The ranges laid end to end: for each number, which range it is in, and the number."""
    owners = torch.repeat_interleave(sizes)
    return owners, count(owners) + pick(starts + sizes - sizes.cumsum(0), owners)


def distinct(values: Tensor) -> tuple[Tensor, Tensor]:
    """The values once each, in order, and each value's place among them."""
    found, places = torch.unique(values, return_inverse=True)
    return found, places


def pick(values: Tensor, rows: Tensor) -> Tensor:
    """`values[rows]`, but several times as fast, above all backwards."""
    return values.index_select(0, rows)


def total(values: Tensor, owners: Tensor, groups: int) -> Tensor:
    """The sum of the values in each group."""
    return values.new_zeros((groups, *values.shape[1:])).index_add_(0, owners, values)


def count(rows: Tensor) -> Tensor:
    """The numbers from 0, as many as there are rows."""
    return torch.arange(len(rows), device=rows.device)
