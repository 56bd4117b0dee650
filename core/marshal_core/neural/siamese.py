"""The papers' networks, sGEM and sGMN, and their embedders (Hoffmann and Bergmann, 4.2)."""

from __future__ import annotations

from typing import Literal, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import PackedSequence

from marshal_core.neural.batches import FIRST_ATOM, KINDS, UNIT, GraphBatch
from marshal_core.neural.layers import Aggregator, CrossAttention, Hashed, Network, Propagation, mlp
from marshal_core.neural.ragged import Ragged, count, pick, total

WIDTH = 32
ROUNDS = 3

Triplet = tuple[Tensor, Tensor, Tensor]
DescriptionForm = Literal["sequence", "tree", "structure"]
TREE_ROUNDS = 5


class GEM(Network[Tensor]):
    """The graph embedding model: one vector a graph, compared by cosine (eq. 7).

    If `projected`, queries and cases each go through a projection of their own, and the product of the two is
    squashed into [0, 1]. Unlike a cosine, that can be asymmetric.
    """

    def __init__(
        self,
        form: DescriptionForm = "sequence",
        projected: bool = False,
        width: int = WIDTH,
        rounds: int = ROUNDS,
    ) -> None:
        super().__init__()
        self.rounds, self.embedder = rounds, Embedder(width, form)
        self.propagation, self.aggregator = Propagation(width), Aggregator(width, 2 * width)
        sides = [mlp(2 * width, 2 * width, 2 * width) for _ in range(2 * projected)]
        self.projections = nn.ModuleList(sides)

    def states(self, graphs: GraphBatch) -> Tensor:
        """Each node's vector after the last round."""
        nodes, edges = self.embedder(graphs)
        edges = self.propagation.edge(edges)
        for _ in range(self.rounds):
            nodes = self.propagation(nodes, edges, graphs.ends)
        return cast(Tensor, nodes)

    def embed(self, graphs: GraphBatch) -> Tensor:
        return torch.relu(self.aggregator(self.states(graphs), graphs.nodes))

    def index(self, cases: GraphBatch) -> Tensor:
        vectors = self.embed(cases)
        return self.projections[1](vectors) if self.projections else normalize(vectors)

    def score(self, queries: GraphBatch, index: Tensor) -> Tensor:
        vectors = self.embed(queries)
        if self.projections:
            return torch.sigmoid(self.projections[0](vectors) @ index.T)
        return normalize(vectors) @ index.T

    def triplet(self, anchors: GraphBatch, positives: GraphBatch, negatives: GraphBatch) -> Triplet:
        return self.embed(anchors), self.embed(positives), self.embed(negatives)


Embedded = tuple[GraphBatch, Tensor, Tensor]


class GMN(Network[Embedded]):
    """The graph matching network: two graphs propagate together, and an MLP compares them (eq. 5, 14)."""

    matches_nodes = True

    def __init__(self, form: DescriptionForm = "sequence", constrained: bool = False) -> None:
        super().__init__()
        self.constrained, self.embedder = constrained, Embedder(WIDTH, form)
        self.propagation, self.aggregator = Propagation(WIDTH, crossing=True), Aggregator(WIDTH, 2 * WIDTH)
        self.similarity, self.merge = mlp(4 * WIDTH, 2 * WIDTH, 1), mlp(4 * WIDTH, 2 * WIDTH, 2 * WIDTH)

    def index(self, cases: GraphBatch) -> Embedded:
        nodes, edges = self.embedder(cases)
        return cases, nodes, self.propagation.edge(edges)

    def score(self, queries: GraphBatch, index: Embedded) -> Tensor:
        ours, theirs = count(queries.sizes), count(index[0].sizes)
        left = _repeated(self.index(queries), ours.repeat_interleave(len(theirs)))
        vectors = self._match(left, _repeated(index, theirs.repeat(len(ours))))
        return torch.sigmoid(self.similarity(torch.cat(vectors, 1))).view(len(ours), len(theirs))

    def triplet(self, anchors: GraphBatch, positives: GraphBatch, negatives: GraphBatch) -> Triplet:
        """The three vectors. An anchor has one beside each of the others, and an MLP merges those two."""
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
    copies = GraphBatch(graphs.nodes.take(places), graphs.edges.take(places), graphs.entries, graphs.tokens)
    return copies, pick(nodes, graphs.nodes.rows(places)), pick(edges, graphs.edges.rows(places))


class EntryEmbedder(nn.Module):
    """Each entry's data type and content, as one vector."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.kinds, self.tokens = Hashed(width, len(KINDS)), Hashed(width, 8191, spread=0.3)
        self.amount = nn.Linear(1, width, bias=False)

    def forward(self, graphs: GraphBatch) -> Tensor:
        (kinds, _, amounts), (tokens, entries, *_, counts) = graphs.entries.columns, graphs.tokens.columns
        holders = entries + pick(graphs.entries.starts, graphs.tokens.owners)
        content = total(self.tokens(tokens) * counts.rsqrt()[:, None], holders, len(kinds))
        vectors: Tensor = self.kinds(kinds) + content + self.amount((amounts[:, None] / UNIT / 4).tanh())
        return vectors


class SequenceReader(nn.Module):
    """A recurrent network's last state after a description's atoms (eq. 10)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.entries, self.recurrent = EntryEmbedder(width), nn.GRU(width, width)

    def forward(self, graphs: GraphBatch) -> Tensor:
        # The root comes first, so that a description without atoms is still a sequence.
        kinds, parents, _ = graphs.entries.columns
        read = ((kinds >= FIRST_ATOM) | (parents < 0)).nonzero()[:, 0]
        atoms = Ragged(read[None], pick(graphs.entries.owners, read).bincount())
        longest_first = atoms.sizes.argsort(descending=True, stable=True)
        ranks = longest_first.argsort()
        # Packed without padding: one long description costs no more than its own atoms.
        order = (atoms.places * len(atoms) + pick(ranks, atoms.owners)).argsort()
        vectors = pick(self.entries(graphs), pick(read, order))
        _, last = self.recurrent(PackedSequence(vectors, atoms.places.bincount().cpu(), longest_first, ranks))
        return cast(Tensor, last[0])


class TreeReader(nn.Module):
    """Messages between the parents and children of a description, and then their mean (eq. 11 to 13)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.entries, self.relations = EntryEmbedder(width), nn.Parameter(torch.randn(2, width // 4) / 2)
        self.propagate, self.aggregate = nn.Linear(3 * width + width // 4, width), mlp(width, width, width)

    def forward(self, graphs: GraphBatch) -> Tensor:
        table, states = graphs.entries, self.entries(graphs)
        children = (table.columns[1] >= 0).nonzero()[:, 0]
        parents = pick(table.columns[1] + pick(table.starts, table.owners), children)
        senders, receivers = torch.cat([children, parents]), torch.cat([parents, children])
        relations = total(self.relations.repeat_interleave(len(children), 0), receivers, len(states))
        degrees = receivers.bincount(minlength=len(states))[:, None]
        for _ in range(TREE_ROUNDS):
            sent = total(pick(states, senders), receivers, len(states))
            messages = torch.cat([states * degrees, sent, relations], 1)
            states = states + self.propagate(torch.cat([states, messages], 1)).tanh() / 2
        vectors: Tensor = self.aggregate(total(states, table.owners, len(table)) / table.sizes[:, None])
        return vectors


class Embedder(nn.Module):
    """The first vectors of nodes and edges: type beside description (eq. 8 and 9).

    The form "structure" leaves descriptions out.
    """

    def __init__(self, width: int, form: DescriptionForm) -> None:
        super().__init__()
        typed = width if form == "structure" else width // 4
        self.node_types, self.edge_types = Hashed(typed), Hashed(typed)
        self._described = width - typed
        readers = {"sequence": SequenceReader, "tree": TreeReader}
        self.reader = readers[form](width - typed) if form in readers else None

    def forward(self, graphs: GraphBatch) -> tuple[Tensor, Tensor]:
        nodes, edges = graphs.nodes.columns, graphs.edges.columns
        if self.reader and len(graphs.entries):
            meanings = self.reader(graphs)
        else:
            meanings = self.node_types.table.new_zeros(len(graphs.entries), self._described)
        return (
            torch.cat([self.node_types(nodes[0]), pick(meanings, nodes[1])], 1),
            torch.cat([self.edge_types(edges[0]), pick(meanings, edges[1])], 1),
        )
