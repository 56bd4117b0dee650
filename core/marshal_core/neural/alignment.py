"""Marshal's own sGMN: cross-graph attention that sharpens, round by round, into a one-to-one mapping.

Attention is a table of case nodes by query nodes, between nodes of one type. Each round favours the pairs
whose neighbours attend to each other, and then scales rows and columns to add up to at most one. An MLP
reads off what each query node scores, making up for what the few rounds left undecided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from marshal_core.neural.batches import GraphBatch
from marshal_core.neural.layers import Network, TokenWeights, mlp
from marshal_core.neural.ragged import Sparse, distinct, join, pick, total

ROUNDS = 6
HIDDEN = 32
# Keeps every pair within reach of later rounds, and clear of denormal numbers, which are slow.
_TINY = 1e-9
_STEEPEST = 12.0


class IndexedCases(NamedTuple):
    """Cases with their arcs.

    An arc is an edge seen from one end, and its relation is its type and direction.
    """

    graphs: GraphBatch
    descriptions: Sparse
    edge_types: Tensor  # sorted
    arcs: Tensor  # the far end times the number of relations, plus the relation; in order of near end
    arc_starts: Tensor  # of each node
    degrees: Tensor  # nodes by relations


class _Pairs(NamedTuple):
    """Tables of case nodes by query nodes."""

    allowed: Tensor  # 1 where their types are the same
    alike: Tensor  # by their descriptions
    room: Tensor  # the most edges that they could preserve


class AlignmentNetwork(Network[IndexedCases]):
    """The model `sgmn-align`."""

    matches_nodes = True

    def __init__(self) -> None:
        super().__init__()
        self.token_weights = TokenWeights()
        # For each round, as logarithms: the pull of a pair's own likeness, of its preserved edges, of its
        # neighbours' likeness, and of edges whatever their ends.
        self.pulls = nn.Parameter(torch.tensor([1.0, 0.5, 0.5, 0.1]).log().repeat(ROUNDS, 1))
        self.opening = nn.Parameter(torch.tensor([1.0, 0.3, 0.1]).log())
        self.readout = mlp(2 * ROUNDS + 9, HIDDEN, HIDDEN)
        self.correction = mlp(HIDDEN + ROUNDS + 3, HIDDEN, 2, zeroed=True)

    def index(self, cases: GraphBatch) -> IndexedCases:
        tokens, order = cases.tokens.columns[0].sort(stable=True)
        weights, _ = self.token_weights(cases)
        descriptions = Sparse(tokens, pick(cases.tokens.owners, order), pick(weights[:, 1], order))
        edge_types, _ = distinct(cases.edges.columns[0])
        near, far, relations = _arcs(cases, edge_types)
        nodes, width = len(cases.nodes.owners), _relations(edge_types)
        keys, _ = distinct((near * nodes + far) * width + relations)
        near, arcs = keys // (nodes * width), keys % (nodes * width)
        degrees = (near * width + arcs % width).bincount(minlength=nodes * width).view(nodes, width)
        counts = degrees.sum(1)
        return IndexedCases(cases, descriptions, edge_types, arcs, counts.cumsum(0) - counts, degrees.float())

    def score(self, queries: GraphBatch, index: IndexedCases) -> Tensor:
        return torch.stack([self._score(queries.take([place]), index) for place in range(len(queries))])

    def _score(self, query: GraphBatch, cases: IndexedCases) -> Tensor:
        nodes = cases.graphs.nodes
        if not (len(query.nodes.owners) and len(nodes.owners)):
            return self.opening[0].expand(len(nodes)) * 0
        allowed = (nodes.columns[0][:, None] == query.nodes.columns[0]).float()
        links = links_of(query, cases.edge_types)
        degrees = links.sum(0).view(cases.degrees.shape[1], -1).T
        # The sum of the lesser degrees, by way of a distance.
        room = (cases.degrees.sum(1)[:, None] + degrees.sum(1) - torch.cdist(cases.degrees, degrees, 1)) / 2
        pairs = _Pairs(allowed, self._likeness(query, cases) * allowed, room)
        return self._read(self._rounds(pairs, links, cases), pairs, query, cases.graphs)

    def _rounds(self, pairs: _Pairs, links: Tensor, cases: IndexedCases) -> Iterator[tuple[Tensor, Tensor]]:
        """Each round's attention, and how many edges each pair would preserve under it."""
        (allowed, alike, room), nodes = pairs, cases.graphs.nodes
        own, hoped, bare = self.opening.exp()
        attention, pull = allowed, alike * (own + hoped * room) + bare * room
        # The attention that a query node, and a case node, gives to staying unmapped.
        our_slack, their_slack = alike.new_ones(len(nodes), alike.shape[1]), alike.new_ones(len(alike), 1)
        for number, (own, kept_pull, near_pull, bare) in enumerate(self.pulls.exp(), 1):
            attention = attention * pull.clamp(max=_STEEPEST).exp()
            for _ in range(2):
                scale = 1 / (total(attention, nodes.owners, len(nodes)) + our_slack)
                attention, our_slack = attention * pick(scale, nodes.owners), our_slack * scale + _TINY
                scale = 1 / (attention.sum(1, keepdim=True) + their_slack)
                attention, their_slack = attention * scale, their_slack * scale + _TINY
            attention = torch.add(attention, allowed, alpha=_TINY)
            yield attention, (kept := support(attention, links, cases))
            if number < ROUNDS:
                pull = alike * own + kept * (alike * kept_pull + bare)
                pull = pull + near_pull * support(attention * alike, links, cases)

    def _read(
        self, rounds: Iterable[tuple[Tensor, Tensor]], pairs: _Pairs, query: GraphBatch, cases: GraphBatch
    ) -> Tensor:
        """The last round's own score, corrected by how each query node fared over the rounds."""
        (allowed, alike, room), nodes, size = pairs, cases.nodes, query.sizes
        by_case = partial(total, owners=nodes.owners, groups=len(nodes))
        scores, sharpness = [], []
        for attention, kept in rounds:
            scores.append(by_case((matched := attention * alike) * (1 + kept / 2)))
            sharpness.append(by_case(attention.square()))
        owners = nodes.owners[:, None].expand_as(alike)
        best = torch.zeros_like(scores[0]).scatter_reduce(0, owners, alike * (1 + room / 2), "amax")
        worth = (1 + torch.cat(query.ends).bincount(minlength=best.shape[1]) / 2).expand_as(best)
        edges = (by_case(part / 2) for part in (attention * kept, matched * room, attention * room))
        facts = [found / worth for found in (*scores, best, *edges)]
        facts += [*sharpness, by_case(attention), by_case(matched), worth.log() / 2]
        facts += [by_case(allowed).log1p() / 3, by_case(alike).log1p()]

        read = (self.readout(torch.stack(facts, 2)) * (worth[:, :, None] / size)).sum(1)
        sums = torch.stack([*scores, best], 2).sum(1) / size
        sizes = torch.stack([(cases.sizes / size).log(), size.log().expand(len(nodes)) / 4], 1)
        scale, shift = self.correction(torch.cat([read, sums, sizes], 1)).unbind(1)
        return cast(Tensor, sums[:, ROUNDS - 1] * (scale / 2).exp() + shift / 8 * (nodes.sizes > 0))

    def _likeness(self, query: GraphBatch, cases: IndexedCases) -> Tensor:
        """The likeness of each case node's description to each query node's. One scores 1 against itself."""
        weights, shares = self.token_weights(query)
        owners, ours, theirs = query.tokens.owners, len(query.tokens), len(cases.graphs.tokens)
        asked = weights[:, 0] * shares
        asked = asked / pick(total(asked * weights[:, 1], owners, ours), owners)
        left, right = join(query.tokens.columns[0], cases.descriptions.tokens)
        products = pick(asked, left) * pick(cases.descriptions.values, right)
        table = total(
            products, pick(owners, left) * theirs + pick(cases.descriptions.owners, right), ours * theirs
        )
        table = pick(table.view(ours, theirs), query.nodes.columns[1]).T.contiguous()
        return pick(table.clamp(max=1), cases.graphs.nodes.columns[1])


class _Support(torch.autograd.Function):
    """For each pair of nodes, the sum over the pairs of their neighbours by the same relation.

    Every arc has its reverse, so this linear map is its own transpose, and its own gradient.
    """

    @staticmethod
    def forward(ctx: Any, pairs: Tensor, links: Tensor, cases: IndexedCases) -> Tensor:
        ctx.links, ctx.cases = links, cases
        return _support(pairs, links, cases)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _support(gradients[0], ctx.links, ctx.cases), None, None


support: Callable[[Tensor, Tensor, IndexedCases], Tensor] = _Support.apply


def _support(pairs: Tensor, links: Tensor, cases: IndexedCases) -> Tensor:
    by_relation = (pairs @ links).view(-1, pairs.shape[1])
    return embedding_bag(cases.arcs, by_relation, cases.arc_starts, mode="sum")


def links_of(query: GraphBatch, edge_types: Tensor) -> Tensor:
    """How many arcs the query has, as far ends by relations and near ends."""
    near, far, relations = _arcs(query, edge_types)
    nodes, width = len(query.nodes.owners), _relations(edge_types)
    cells = (far * width + relations) * nodes + near
    return cells.bincount(minlength=nodes * width * nodes).view(nodes, -1).float()


def _arcs(graphs: GraphBatch, edge_types: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Near ends, far ends and relations, for the edges of these types."""
    edges, types = join(graphs.edges.columns[0], edge_types)
    sources, targets = (pick(end, edges) for end in graphs.ends)
    return torch.cat([sources, targets]), torch.cat([targets, sources]), torch.cat([2 * types, 2 * types + 1])


def _relations(edge_types: Tensor) -> int:
    return max(2 * len(edge_types), 1)
