"""Marshal's own sGEM: an order embedding, in which a query is similar as far as it fits inside a case.

A graph is one sparse vector of how much it has of each token. Taking the lesser of two amounts mirrors a
one-to-one mapping, and dividing by the query's size mirrors its asymmetry.
"""

from __future__ import annotations

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from marshal_core.neural.batches import GraphBatch
from marshal_core.neural.layers import Hashed, Network, Propagation, TokenWeights, mlp
from marshal_core.neural.ragged import Sparse, count, distinct, join, pick, spans, total

WIDTH = 16
HIDDEN = 48
QUERY, CASE = 0, 1


class SparseEmbeddings(NamedTuple):
    """Some graphs, each as a sparse vector of tokens and a short dense one."""

    sparse: Sparse
    groups: Tensor  # of each value in `sparse`
    dense: Tensor
    sizes: Tensor


class OverlapNetwork(Network[SparseEmbeddings]):
    """The model `sgem-overlap`."""

    def __init__(self) -> None:
        super().__init__()
        self.token_weights, self.types, self.names = (
            TokenWeights(),
            Hashed(WIDTH),
            Hashed(WIDTH, 2039, spread=0.02),
        )
        self.propagation = Propagation(WIDTH, both_ways=True)
        self.gates, self.dense = mlp(WIDTH, WIDTH, 4, zeroed=True), nn.Linear(WIDTH, WIDTH)
        self.edge_weights = Hashed(2, spread=0)
        self.channels, self.shapes = Hashed(HIDDEN, 2039), nn.Linear(2 * WIDTH + 3, HIDDEN)
        self.correction = mlp(HIDDEN, HIDDEN, 2, zeroed=True)

    def index(self, cases: GraphBatch) -> SparseEmbeddings:
        return self._embed(cases, CASE)

    def score(self, queries: GraphBatch, index: SparseEmbeddings) -> Tensor:
        ours = self._embed(queries, QUERY)
        shape, sizes = (len(ours.sizes), len(index.sizes)), ours.sizes[:, None, None]
        groups, channels = distinct(ours.groups)
        left, right = join(ours.sparse.tokens, index.sparse.tokens)
        shared = torch.minimum(pick(ours.sparse.values, left), pick(index.sparse.values, right))
        # Laid out as queries by groups by cases, so that a token's cases lie side by side.
        rows = (ours.sparse.owners * len(groups) + channels) * shape[1]
        cells = pick(rows, left) + pick(index.sparse.owners, right)
        overlaps = total(shared, cells, shape[0] * len(groups) * shape[1]).view(
            shape[0], len(groups), shape[1]
        )

        asked, offered = ours.dense[:, None].expand(*shape, -1), index.dense[None]
        ratio = (index.sizes[None, :, None] / sizes).log()
        shapes = [torch.minimum(asked, offered) / sizes, asked / sizes, ratio, ratio.abs()]
        shapes.append(sizes.log().expand(*shape, 1) / 4)
        hidden = overlaps.mT @ self.channels(groups) * 4 / sizes + self.shapes(torch.cat(shapes, 2))
        scale, shift = self.correction(hidden.tanh()).unbind(2)
        return cast(Tensor, overlaps.sum(1) / sizes[:, 0] * (scale / 4).exp() + shift / 16)

    def _embed(self, graphs: GraphBatch, side: int) -> SparseEmbeddings:
        nodes, edges = graphs.nodes, graphs.edges
        states = self.types(nodes.columns[0]) + self.names(nodes.columns[2])
        states = self.propagation(states, self.propagation.edge(self.types(edges.columns[0])), graphs.ends)
        # What a node is worth depends on its edges, since each that is preserved scores its ends again.
        node_gates, end_gates = self.gates(states)[:, 2 * side : 2 * side + 2].exp().unbind(1)
        parts = self._described(graphs, node_gates, side), self._linked(graphs, end_gates, side)
        tokens, groups, owners, values = map(torch.cat, zip(*parts, strict=True))

        keys, places = distinct(tokens * len(graphs) + owners)
        sparse = Sparse(keys // len(graphs), keys % len(graphs), total(values, places, len(keys)))
        groups = torch.zeros_like(keys).scatter_reduce(0, places, groups, "amax")
        dense = total(softplus(self.dense(states)), nodes.owners, len(graphs))
        return SparseEmbeddings(sparse, groups, dense, graphs.sizes)

    def _described(self, graphs: GraphBatch, gates: Tensor, side: int) -> tuple[Tensor, ...]:
        """The tokens in the descriptions of all nodes and edges: each with its group, graph and amount."""
        nodes, edges, table = graphs.nodes, graphs.edges, graphs.tokens
        weights, shares = self.token_weights(graphs)
        described = torch.cat([nodes.columns[1], edges.columns[1]])
        holders, rows = spans(pick(table.starts, described), pick(table.sizes, described))
        gates = torch.cat([gates, gates.new_ones(len(edges.owners))])
        return (
            pick(table.columns[0], rows),
            pick(table.columns[3], rows),
            pick(torch.cat([nodes.owners, edges.owners]), holders),
            pick(weights[:, side].square() * shares, rows) * pick(gates, holders),
        )

    def _linked(self, graphs: GraphBatch, gates: Tensor, side: int) -> tuple[Tensor, ...]:
        """The same for the tokens that tell which nodes each edge joins."""
        (types, _, names), (sources, targets) = graphs.nodes.columns, graphs.ends
        relations = _mixed(_mixed(graphs.edges.columns[0], pick(types, sources)), pick(types, targets))
        source, target = pick(names, sources), pick(names, targets)
        leaving, arriving = _ranks(sources, relations), _ranks(targets, relations)
        # An edge is known by its relation alone; by the name at either end, or both; and as the nth such
        # edge of its node, named or not, since one case node must supply all of a query node's edges.
        marks = [relations, source, target, _mixed(source, target), leaving, arriving]
        marks += [_mixed(source, leaving), _mixed(target, arriving)]
        groups = _mixed(relations, torch.arange(len(marks), device=types.device)[:, None]).flatten()
        amounts = (pick(gates, sources) * pick(gates, targets)).sqrt().repeat(len(marks)) / 20
        amounts = amounts * self.edge_weights(groups)[:, side].mul(2).exp()
        return _mixed(groups, torch.cat(marks)), groups, graphs.edges.owners.repeat(len(marks)), amounts


def _ranks(nodes: Tensor, relations: Tensor) -> Tensor:
    """Numbers the edges of each node and relation from 0."""
    keys, order = (nodes << 32 | relations).sort(stable=True)
    return torch.empty_like(keys).scatter_(0, order, count(keys) - torch.searchsorted(keys, keys))


def _mixed(one: Tensor, other: Tensor) -> Tensor:
    """A hash of two hashes, in 32 bits like them."""
    return (one * 1_000_003 + other) % 4_294_967_291
