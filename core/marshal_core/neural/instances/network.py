"""An sGEM over neighbourhoods, and its two lessons: without categories, and with them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import normalize

from marshal_core.model.nest import Graph
from marshal_core.model.ontology import Ontology
from marshal_core.neural.augmentation import delete_edge
from marshal_core.neural.encoding import Graphs
from marshal_core.neural.layers import Hashed, linear
from marshal_core.neural.ragged import pick, total
from marshal_core.neural.siamese import GEM
from marshal_core.neural.trainer import Lesson

WIDTH = 64
BATCH = 64
SHARPNESS = 10
FORGOTTEN = 0.15  # the share of a batch's tokens that are blanked, so that no single one is relied on
RATE = 0.005
SPREAD = 0.25
PARTNERS = 0.7  # their say together, against the subject's
# By `encoding.FORMS`: that an attribute is there says nothing, and its parts say more than its whole value.
_FORM_WEIGHTS = (0, 0.5, 1, 1, 1)


class InstanceNetwork(GEM):
    """One round reaches the subject from all of its partners."""

    def __init__(self) -> None:
        super().__init__("tree", width=WIDTH, rounds=1)
        self.subject, self.context = linear(WIDTH, WIDTH), linear(2 * WIDTH, WIDTH, 0.1)
        self.tokens = Hashed(WIDTH, 8191, spread=SPREAD)

    def embed(self, graphs: Graphs) -> Tensor:
        states = self.states(graphs)
        whole = self.aggregator(states, graphs.nodes)
        return normalize(
            self.subject(pick(states, graphs.nodes.starts)) + self.context(whole) + self._told(graphs)
        )

    def _told(self, graphs: Graphs) -> Tensor:
        """The tokens themselves, past all layers, and each partner's bound to its role.

        So instances that are described alike stay alike, even in a category too small to have been taught.
        """
        subjects, edges = graphs.nodes.starts, graphs.edges
        nodes = torch.cat([subjects, graphs.ends[0]])
        roles = torch.cat([torch.zeros_like(subjects), edges.columns[0]])
        shares = torch.cat([torch.ones_like(subjects), PARTNERS * pick(edges.sizes, edges.owners).rsqrt()])
        told = graphs.tokens.take(pick(graphs.nodes.columns[1], nodes))
        tokens, _, forms, *_, counts = told.columns
        weights = pick(shares, told.owners) * pick(shares.new_tensor(_FORM_WEIGHTS), forms) * counts.rsqrt()
        vectors = self.tokens(tokens + pick(roles, told.owners)) * (weights * (tokens != 0))[:, None]
        return total(vectors, pick(pick(graphs.nodes.owners, nodes), told.owners), len(graphs))


class Pupil(nn.Module):
    """A network with a prototype for each category, which is the sum of its own and its ancestors' parts."""

    def __init__(self, network: InstanceNetwork, ontology: Ontology, categories: Sequence[str]) -> None:
        super().__init__()
        above = [sorted(ontology.supers(category)) for category in categories]
        numbers = {name: n for n, name in enumerate(sorted({name for names in above for name in names}))}
        self.network, self.parts = network, nn.EmbeddingBag(len(numbers), WIDTH, mode="sum")
        nn.init.normal_(self.parts.weight, std=0.1)
        self._above = torch.tensor([numbers[name] for names in above for name in names])
        self._starts = torch.tensor(np.cumsum([0, *map(len, above[:-1])]))

    def forward(self, graphs: Graphs) -> Tensor:
        """The logarithm of each category's probability."""
        device = self.parts.weight.device
        prototypes = normalize(self.parts(self._above.to(device), self._starts.to(device)))
        return (SHARPNESS * self.network.embed(graphs) @ prototypes.T).log_softmax(1)


def thinned(graph: Graph, random: Generator) -> Graph:
    """Less an edge of some type: its positive in a triplet."""
    return (
        delete_edge(graph, random, graph.edges[random.integers(len(graph.edges))].type)
        if graph.edges
        else graph
    )


def adaptation(pupil: Pupil, graphs: Graphs, answers: Sequence[Sequence[int]], steps: int) -> Lesson:
    """`answers` are each graph's categories. Small categories come round more often than their share."""
    firsts = np.array([own[0] for own in answers])
    chances = np.bincount(firsts)[firsts] ** -0.5

    def loss(random: Generator) -> Tensor:
        chosen = random.choice(len(answers), BATCH, p=chances / chances.sum()).tolist()
        batch = graphs.take(chosen)
        tokens = batch.tokens.columns[0]
        tokens.mul_(tokens.new_tensor(random.random(len(tokens)) > FORGOTTEN))
        logs: Tensor = pupil(batch)
        true = [answers[place][int(random.integers(len(answers[place])))] for place in chosen]
        return -logs.gather(1, tokens.new_tensor(true)[:, None]).mean()

    return Lesson(steps, loss, rate=RATE)
