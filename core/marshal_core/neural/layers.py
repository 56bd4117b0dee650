"""The parts that the networks share (Hoffmann and Bergmann, 3.2 to 3.4)."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from marshal_core.neural.batches import FORMS, UNIT, GraphBatch
from marshal_core.neural.ragged import Ragged, pick, total

Index = TypeVar("Index")
# By form, before training: that an attribute is there says little, and its value and its parts about half.
_START = (0.03, 0.5, 0.5, 0.5, 0.5)


class Network(nn.Module, ABC, Generic[Index]):
    """An estimator of similarities, as a table of queries by cases."""

    # An sGMN does, and answers alone. An sGEM shortlists for exact matching.
    matches_nodes = False

    @abstractmethod
    def index(self, cases: GraphBatch) -> Index:
        """All that can be worked out before a query is known."""

    @abstractmethod
    def score(self, queries: GraphBatch, index: Index) -> Tensor: ...

    def forward(self, queries: GraphBatch, cases: GraphBatch) -> Tensor:
        return self.score(queries, self.index(cases))


class Hashed(nn.Module):
    """A learnt vector for each hash: a linear layer on a one-hot encoding that never runs out of places."""

    def __init__(self, width: int, buckets: int = 509, spread: float = 0.5) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(buckets, width) * spread)

    def forward(self, hashes: Tensor) -> Tensor:
        return pick(self.table, hashes % len(self.table))


def mlp(inputs: int, hidden: int, outputs: int, zeroed: bool = False) -> nn.Sequential:
    """A perceptron with one hidden layer.

    A `zeroed` one answers zero until it is trained, so it can correct a guess without spoiling it.
    """
    return nn.Sequential(linear(inputs, hidden, 1.4), nn.ReLU(), linear(hidden, outputs, 0 if zeroed else 1))


def linear(inputs: int, outputs: int, gain: float = 1) -> nn.Linear:
    """A linear layer that keeps the spread of its inputs.

    With torch's own start, all graphs look alike after a few layers.
    """
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / math.sqrt(inputs))
    nn.init.zeros_(layer.bias)
    return layer


class Propagation(nn.Module):
    """One round of messages along the edges (eq. 2 and 3), with what crosses from another graph (eq. 5)."""

    def __init__(self, width: int, crossing: bool = False, both_ways: bool = False) -> None:
        super().__init__()
        ways = 1 + both_ways
        # The layer on [source, target, edge] in three parts, so that each node is multiplied only once.
        self.source, self.target, self.edge = (linear(width, ways * width, 0.6) for _ in range(3))
        self.update = nn.GRUCell((ways + crossing) * width, width)
        # A node keeps most of what it was, until it learns what is worth taking from its neighbours.
        nn.init.constant_(self.update.bias_hh[width : 2 * width], 2)

    def forward(self, nodes: Tensor, edges: Tensor, ends: tuple[Tensor, Tensor], *crossed: Tensor) -> Tensor:
        """The nodes' next states. `edges` has been through `self.edge`, which is the same in every round."""
        sources, targets = ends
        messages = (pick(self.source(nodes), sources) + pick(self.target(nodes), targets) + edges).relu()
        ways = zip(torch.split(messages, nodes.shape[1], 1), (targets, sources), strict=False)
        received = [total(sent, receivers, len(nodes)) for sent, receivers in ways]
        updated: Tensor = self.update(torch.cat([*received, *crossed], 1), nodes)
        return updated


class Aggregator(nn.Module):
    """A gated sum of a graph's nodes (eq. 6)."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.gate, self.state = linear(width, outputs, 2), linear(width, outputs, 4)
        self.graph = mlp(outputs, outputs, outputs)

    def forward(self, nodes: Tensor, graphs: Ragged) -> Tensor:
        gated = self.gate(nodes).softmax(1) * self.state(nodes)
        vectors: Tensor = self.graph(total(gated, graphs.owners, len(graphs)))
        return vectors


class CrossAttention:
    """Attention between each left graph's nodes and those of the right graph in its place (eq. 4 and 5).

    If `constrained`, a node attends only to nodes of its own type (4.2.2).
    """

    def __init__(self, left: Ragged, right: Ragged, constrained: bool) -> None:
        self._pairs, self._longest = len(left), [max(int(side.sizes.max()), 1) for side in (left, right)]
        self._slots = [
            side.owners * longest + side.places
            for side, longest in zip((left, right), self._longest, strict=True)
        ]
        ours, theirs = (
            self._padded(1 + s.columns[:1].T * constrained, n) for n, s in enumerate((left, right))
        )
        self._allowed = (ours == theirs.mT) & (ours > 0)

    def __call__(self, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        """How each node differs from those that it attends to."""
        ours, theirs = self._padded(normalize(left), 0), self._padded(normalize(right), 1)
        weights = (ours @ theirs.mT).exp() * self._allowed
        for_left = normalize(weights, 1, dim=2) @ self._padded(right, 1)
        for_right = normalize(weights, 1, dim=1).mT @ self._padded(left, 0)
        return (
            left - pick(for_left.flatten(0, 1), self._slots[0]),
            right - pick(for_right.flatten(0, 1), self._slots[1]),
        )

    def _padded(self, values: Tensor, side: int) -> Tensor:
        shape = self._pairs, self._longest[side]
        return total(values, self._slots[side], shape[0] * shape[1]).view(*shape, values.shape[1])


class TokenWeights(nn.Module):
    """Descriptions as sparse vectors, with a dimension for each token and a learnt weight in it.

    A word that training never saw still matches itself and nothing else, which a short dense vector cannot
    do.
    """

    def __init__(self) -> None:
        super().__init__()
        # For queries and for cases: a level, and how it changes with the number of tokens in the entry.
        self.forms, self.groups = Hashed(4, len(FORMS), spread=0), Hashed(4, 2039, spread=0)
        self.tokens = Hashed(2, 16_381, spread=0)
        with torch.no_grad():
            self.forms.table[:, :2] = self.forms.table.new_tensor(_START).log()[:, None] / 2

    def forward(self, graphs: GraphBatch) -> tuple[Tensor, Tensor]:
        """Each token's weight in a query and in a case, as two columns, and its entry's share of the whole.

        Before training, the products of the two columns add up to a cosine for each entry.
        """
        tokens, _, forms, groups, shares, counts = graphs.tokens.columns
        levels, slopes = (self.forms(forms) + self.groups(groups)).chunk(2, 1)
        # A single token's own weight learns slowly: most are seen in only a few graphs.
        logs = levels + self.tokens(tokens) / 4 + (slopes / 4 - 0.5) * counts.log()[:, None]
        return logs.exp(), shares / UNIT
