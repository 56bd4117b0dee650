"""Marshal's own sGMN: cross-graph attention that sharpens, round by round, into a one-to-one mapping.

Attention is a table of case nodes by query nodes, between nodes of one type. Each round favours the pairs
whose neighbours attend to each other, and then scales rows and columns to add up to at most one. An MLP
reads off what each query node scores, making up for what the few rounds left undecided.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from marshal_core.neural.encoding import Graphs
from marshal_core.neural.layers import Network, mlp
from marshal_core.neural.lexicon import Lexicon
from marshal_core.neural.ragged import Sparse, distinct, join, pick, total

ROUNDS = 6
HIDDEN = 32
_TINY = 1e-9
_STEEPEST = 12.0


class Cases(NamedTuple):
    """An arc is an edge seen from one of its ends. Its relation is its type and its direction."""

    graphs: Graphs
    descriptions: Sparse
    edge_types: Tensor  # sorted
    arcs: Tensor  # the far end times the number of relations, plus the relation; in order of near end
    arc_starts: Tensor  # of each node
    degrees: Tensor  # nodes by relations


class Aligner(Network[Cases]):
    matches_nodes = True

    def __init__(self) -> None:
        super().__init__()
        self.lexicon = Lexicon()
        # For each round, as logarithms: the pull of a pair's own likeness, of its preserved edges, of its
        # neighbours' likeness, and of edges whatever their ends.
        self.pulls = nn.Parameter(torch.tensor([1.0, 0.5, 0.5, 0.1]).log().repeat(ROUNDS, 1))
        self.opening = nn.Parameter(torch.tensor([1.0, 0.3, 0.1]).log())
        self.readout = mlp(2 * ROUNDS + 9, HIDDEN, HIDDEN)
        self.correction = mlp(HIDDEN + ROUNDS + 3, HIDDEN, 2, silent=True)

    def index(self, cases: Graphs) -> Cases:
        tokens, order = cases.tokens.columns[0].sort(stable=True)
        weights, _ = self.lexicon(cases)
        descriptions = Sparse(tokens, pick(cases.tokens.owners, order), pick(weights[:, 1], order))
        edge_types, _ = distinct(cases.edges.columns[0])
        near, far, relations = _arcs(cases, edge_types)
        nodes, width = len(cases.nodes.owners), _relations(edge_types)
        keys, _ = distinct((near * nodes + far) * width + relations)
        near, arcs = keys // (nodes * width), keys % (nodes * width)
        degrees = (near * width + arcs % width).bincount(minlength=nodes * width).view(nodes, width)
        counts = degrees.sum(1)
        return Cases(cases, descriptions, edge_types, arcs, counts.cumsum(0) - counts, degrees.float())

    def score(self, queries: Graphs, index: Cases) -> Tensor:
        return torch.stack([self._score(queries.take([place]), index) for place in range(len(queries))])

    def _score(self, query: Graphs, cases: Cases) -> Tensor:
        nodes = cases.graphs.nodes
        if not (len(query.nodes.owners) and len(nodes.owners)):
            return self.opening[0].expand(len(nodes)) * 0
        allowed = (nodes.columns[0][:, None] == query.nodes.columns[0]).float()
        alike = self._likeness(query, cases) * allowed
        links = links_of(query, cases.edge_types)
        degrees = links.sum(0).view(cases.degrees.shape[1], -1).T
        # The most edges that a pair could preserve: the sum of the lesser degrees, by way of a distance.
        room = (cases.degrees.sum(1)[:, None] + degrees.sum(1) - torch.cdist(cases.degrees, degrees, 1)) / 2

        def by_case(values: Tensor) -> Tensor:
            return total(values, nodes.owners, len(nodes))

        own, hoped, bare = self.opening.exp()
        pull = alike * (own + hoped * room) + bare * room
        attention, scores, traces = allowed, [], []
        our_slack, their_slack = alike.new_ones(len(nodes), alike.shape[1]), alike.new_ones(len(alike), 1)
        for own, kept_pull, near_pull, bare in self.pulls.exp():
            attention = attention * pull.clamp(max=_STEEPEST).exp()
            for _ in range(2):
                scale = 1 / (by_case(attention) + our_slack)
                attention, our_slack = attention * pick(scale, nodes.owners), our_slack * scale + _TINY
                scale = 1 / (attention.sum(1, keepdim=True) + their_slack)
                attention, their_slack = attention * scale, their_slack * scale + _TINY
            attention = torch.add(attention, allowed, alpha=_TINY)
            matched = attention * alike
            kept = support(attention, links, cases)
            scores.append(by_case(matched * (1 + kept / 2)))
            traces.append(by_case(attention.square()))
            if len(scores) < ROUNDS:
                pull = alike * own + kept * (alike * kept_pull + bare)
                pull = pull + near_pull * support(matched, links, cases)

        best = alike * (1 + room / 2)
        best = torch.zeros_like(our_slack).scatter_reduce(
            0, nodes.owners[:, None].expand_as(best), best, "amax"
        )
        parts = attention, matched, attention * kept / 2, matched * room / 2, attention * room / 2
        worth = (1 + torch.cat(query.ends).bincount(minlength=len(degrees)) / 2).expand_as(best)
        facts = [found / worth for found in (*scores, best, *map(by_case, parts[2:]))]
        facts += [*traces, *map(by_case, parts[:2]), worth.log() / 2, by_case(allowed).log1p() / 3]
        facts.append(by_case(alike).log1p())
        size, weights = query.sizes, worth[:, :, None] / query.sizes
        read = (self.readout(torch.stack(facts, 2)) * weights).sum(1)
        sums = torch.stack([*scores, best], 2).sum(1) / size
        sizes = torch.stack([(cases.graphs.sizes / size).log(), size.log().expand(len(nodes)) / 4], 1)
        scale, shift = self.correction(torch.cat([read, sums, sizes], 1)).unbind(1)
        return cast(Tensor, sums[:, -2] * (scale / 2).exp() + shift / 8 * (nodes.sizes > 0))

    def _likeness(self, query: Graphs, cases: Cases) -> Tensor:
        """Of each case node to each query node, by their descriptions. One scores 1 against itself."""
        weights, shares = self.lexicon(query)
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
    def forward(ctx: Any, pairs: Tensor, links: Tensor, cases: Cases) -> Tensor:
        ctx.links, ctx.cases = links, cases
        return _support(pairs, links, cases)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _support(gradients[0], ctx.links, ctx.cases), None, None


support: Callable[[Tensor, Tensor, Cases], Tensor] = _Support.apply


def _support(pairs: Tensor, links: Tensor, cases: Cases) -> Tensor:
    by_relation = (pairs @ links).view(-1, pairs.shape[1])
    return embedding_bag(cases.arcs, by_relation, cases.arc_starts, mode="sum")


def links_of(query: Graphs, edge_types: Tensor) -> Tensor:
    """How many arcs the query has, as far ends by relations and near ends."""
    near, far, relations = _arcs(query, edge_types)
    nodes, width = len(query.nodes.owners), _relations(edge_types)
    cells = (far * width + relations) * nodes + near
    return cells.bincount(minlength=nodes * width * nodes).view(nodes, -1).float()


def _arcs(graphs: Graphs, edge_types: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Near ends, far ends and relations, for the edges of these types."""
    edges, types = join(graphs.edges.columns[0], edge_types)
    sources, targets = (pick(end, edges) for end in graphs.ends)
    return torch.cat([sources, targets]), torch.cat([targets, sources]), torch.cat([2 * types, 2 * types + 1])


def _relations(edge_types: Tensor) -> int:
    return max(2 * len(edge_types), 1)
