"""From types and descriptions to the first vectors of nodes and edges (Hoffmann and Bergmann, 4.2.1)."""

from __future__ import annotations

from typing import Literal, cast

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from marshal_core.neural.encoding import FIRST_ATOM, KINDS, UNIT, Graphs
from marshal_core.neural.layers import Hashed, mlp
from marshal_core.neural.ragged import Ragged, pick, total

Reading = Literal["sequence", "tree", "structure"]
TREE_ROUNDS = 5


class Entries(nn.Module):
    """Each entry's data type and content, as one vector."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.kinds, self.tokens = Hashed(width, len(KINDS)), Hashed(width, 8191, spread=0.3)
        self.amount = nn.Linear(1, width, bias=False)

    def forward(self, graphs: Graphs) -> Tensor:
        (kinds, _, amounts), (tokens, entries, *_, counts) = graphs.entries.columns, graphs.tokens.columns
        holders = entries + pick(graphs.entries.starts, graphs.tokens.owners)
        content = total(self.tokens(tokens) * counts.rsqrt()[:, None], holders, len(kinds))
        vectors: Tensor = self.kinds(kinds) + content + self.amount((amounts[:, None] / UNIT / 4).tanh())
        return vectors


class SequenceReader(nn.Module):
    """A recurrent network's last state after a description's atoms (eq. 10)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.entries, self.recurrent = Entries(width), nn.GRU(width, width)

    def forward(self, graphs: Graphs) -> Tensor:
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
        self.entries, self.relations = Entries(width), nn.Parameter(torch.randn(2, width // 4) / 2)
        self.propagate, self.aggregate = nn.Linear(3 * width + width // 4, width), mlp(width, width, width)

    def forward(self, graphs: Graphs) -> Tensor:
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
    """Type beside description (eq. 8 and 9). The reading "structure" leaves descriptions out."""

    def __init__(self, width: int, reading: Reading) -> None:
        super().__init__()
        typed = width if reading == "structure" else width // 4
        self.node_types, self.edge_types = Hashed(typed), Hashed(typed)
        self._described = width - typed
        readers = {"sequence": SequenceReader, "tree": TreeReader}
        self.reader = readers[reading](width - typed) if reading in readers else None

    def forward(self, graphs: Graphs) -> tuple[Tensor, Tensor]:
        nodes, edges = graphs.nodes.columns, graphs.edges.columns
        if self.reader and len(graphs.entries):
            meanings = self.reader(graphs)
        else:
            meanings = self.node_types.table.new_zeros(len(graphs.entries), self._described)
        return (
            torch.cat([self.node_types(nodes[0]), pick(meanings, nodes[1])], 1),
            torch.cat([self.edge_types(edges[0]), pick(meanings, edges[1])], 1),
        )
