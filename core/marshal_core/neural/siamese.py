"""The papers' networks: sGEM and sGMN (Hoffmann and Bergmann, 4.2), and how each embeds a triplet."""

from __future__ import annotations

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from marshal_core.neural.embedders import Embedder, Reading
from marshal_core.neural.encoding import Graphs
from marshal_core.neural.layers import Aggregator, CrossAttention, Network, Propagation, mlp
from marshal_core.neural.ragged import count, pick

WIDTH = 32
ROUNDS = 3

Triplet = tuple[Tensor, Tensor, Tensor]


class GEM(Network[Tensor]):
    """One vector a graph, compared by cosine (eq. 7).

    If `projected`, queries and cases each go through a projection of their own, and the product of the two
    is squashed into [0, 1]. Unlike a cosine, that can be asymmetric.
    """

    def __init__(
        self, reading: Reading = "sequence", projected: bool = False, width: int = WIDTH, rounds: int = ROUNDS
    ) -> None:
        super().__init__()
        self.rounds, self.embedder = rounds, Embedder(width, reading)
        self.propagation, self.aggregator = Propagation(width), Aggregator(width, 2 * width)
        sides = [mlp(2 * width, 2 * width, 2 * width) for _ in range(2 * projected)]
        self.projections = nn.ModuleList(sides)

    def states(self, graphs: Graphs) -> Tensor:
        """Each node's vector after the last round."""
        nodes, edges = self.embedder(graphs)
        edges = self.propagation.edge(edges)
        for _ in range(self.rounds):
            nodes = self.propagation(nodes, edges, graphs.ends)
        return cast(Tensor, nodes)

    def embed(self, graphs: Graphs) -> Tensor:
        return torch.relu(self.aggregator(self.states(graphs), graphs.nodes))

    def index(self, cases: Graphs) -> Tensor:
        vectors = self.embed(cases)
        return self.projections[1](vectors) if self.projections else normalize(vectors)

    def score(self, queries: Graphs, index: Tensor) -> Tensor:
        vectors = self.embed(queries)
        if self.projections:
            return torch.sigmoid(self.projections[0](vectors) @ index.T)
        return normalize(vectors) @ index.T

    def triplet(self, anchors: Graphs, positives: Graphs, negatives: Graphs) -> Triplet:
        return self.embed(anchors), self.embed(positives), self.embed(negatives)


Embedded = tuple[Graphs, Tensor, Tensor]


class GMN(Network[Embedded]):
    """Two graphs propagate together, and an MLP compares their vectors (eq. 5 and 14)."""

    matches_nodes = True

    def __init__(self, reading: Reading = "sequence", constrained: bool = False) -> None:
        super().__init__()
        self.constrained, self.embedder = constrained, Embedder(WIDTH, reading)
        self.propagation, self.aggregator = Propagation(WIDTH, crossing=True), Aggregator(WIDTH, 2 * WIDTH)
        self.similarity, self.merge = mlp(4 * WIDTH, 2 * WIDTH, 1), mlp(4 * WIDTH, 2 * WIDTH, 2 * WIDTH)

    def index(self, cases: Graphs) -> Embedded:
        nodes, edges = self.embedder(cases)
        return cases, nodes, self.propagation.edge(edges)

    def score(self, queries: Graphs, index: Embedded) -> Tensor:
        ours, theirs = count(queries.sizes), count(index[0].sizes)
        left = _repeated(self.index(queries), ours.repeat_interleave(len(theirs)))
        vectors = self._match(left, _repeated(index, theirs.repeat(len(ours))))
        return torch.sigmoid(self.similarity(torch.cat(vectors, 1))).view(len(ours), len(theirs))

    def triplet(self, anchors: Graphs, positives: Graphs, negatives: Graphs) -> Triplet:
        """An anchor has one vector beside its positive and one beside its negative. An MLP merges them."""
        embedded = self.index(anchors)
        first, positive = self._match(embedded, self.index(positives))
        second, negative = self._match(embedded, self.index(negatives))
        return self.merge(torch.cat([first, second], 1)), positive, negative

    def _match(self, left: Embedded, right: Embedded) -> tuple[Tensor, Tensor]:
        (ours, our_nodes, our_edges), (theirs, their_nodes, their_edges) = left, right
        attention = CrossAttention(ours.nodes, theirs.nodes, self.constrained)
        for _ in range(ROUNDS):
            for_ours, for_theirs = attention(our_nodes, their_nodes)
            our_nodes = self.propagation(our_nodes, our_edges, ours.ends, for_ours)
            their_nodes = self.propagation(their_nodes, their_edges, theirs.ends, for_theirs)
        return self.aggregator(our_nodes, ours.nodes), self.aggregator(their_nodes, theirs.nodes)


def _repeated(embedded: Embedded, places: Tensor) -> Embedded:
    graphs, nodes, edges = embedded
    copies = Graphs(graphs.nodes.take(places), graphs.edges.take(places), graphs.entries, graphs.tokens)
    return copies, pick(nodes, graphs.nodes.rows(places)), pick(edges, graphs.edges.rows(places))
