"""What a network is trained to make smaller: its error on labels, or on triplets without any."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import normalize

from marshal_core.model.nest import CONTROL_FLOW, PART_OF, TASK, Graph
from marshal_core.neural.batches import GraphBatch
from marshal_core.neural.labels import PairBlock
from marshal_core.neural.layers import Network
from marshal_core.neural.siamese import GEM, GMN
from marshal_core.neural.trainer import Objective

TRIPLETS = 16
PRETRAINING_RATE = 0.002
RANKING_MARGIN = 0.02
TRIPLET_MARGIN = 0.5
FAMILY = 4  # the size of a `family`


class Hyperparameters(NamedTuple):
    """How a network is trained on labels: for at most so many `steps`, and so many `passes` over them.

    `queries` and `cases` are the most in a batch. `ranking` weighs that loss against the squared error.
    """

    steps: int
    passes: int
    queries: int
    cases: int
    rate: float
    ranking: float = 0


def supervised(
    network: Network[Any],
    graphs: GraphBatch,
    training: Sequence[PairBlock],
    validation: PairBlock,
    settings: Hyperparameters,
) -> Objective:
    """The objective of estimating the labels' similarities."""

    def loss_of(queries: GraphBatch, cases: GraphBatch, similarities: np.ndarray) -> Tensor:
        estimated: Tensor = network(queries, cases)
        true = estimated.new_tensor(similarities)
        loss = (estimated - true).square().mean()  # Hoffmann and Bergmann, eq. 15
        return loss + settings.ranking * ranking_loss(estimated, true) if settings.ranking else loss

    def loss(random: Generator) -> Tensor:
        block = training[int(random.integers(len(training)))]
        rows = random.permutation(len(block.queries))[: settings.queries]
        columns = random.permutation(len(block.cases))[: settings.cases]
        queries, cases = graphs.take(block.queries[rows]), graphs.take(block.cases[columns])
        return loss_of(queries, cases, block.similarities[rows][:, columns])

    def error() -> float:
        queries, cases, similarities = validation
        return float(loss_of(graphs.take(queries), graphs.take(cases), similarities))

    batch = min(len(training[0].queries), settings.queries) * min(len(training[0].cases), settings.cases)
    passes = settings.passes * sum(block.similarities.size for block in training) // batch
    return Objective(min(settings.steps, passes), loss, error, settings.rate)


def pretraining(network: GEM | GMN, graphs: GraphBatch, members: int, steps: int) -> Objective:
    """The objective of telling a graph's own family from others, without labels.

    `graphs` holds families of so many `members` each, one after another. An anchor's positive is another of
    its family, and its negative any graph of another family. The last tenth of the families is kept for early
    stopping.
    """
    families = len(graphs) // members
    held = max(families // 10, 2)

    def loss_of(random: Generator, first: int, size: int, triplets: int) -> Tensor:
        own, member = random.integers(size, size=triplets), random.integers(members, size=triplets)
        other = (own + random.integers(1, size, triplets)) % size
        sibling = (member + random.integers(1, members, triplets)) % members
        places = own * members + member, own * members + sibling, other * members + member
        return triplet_loss(*network.triplet(*(graphs.take(first * members + chosen) for chosen in places)))

    return Objective(
        steps,
        lambda random: loss_of(random, 0, families - held, TRIPLETS),
        lambda: float(loss_of(np.random.default_rng(0), families - held, held, 4 * TRIPLETS)),
        PRETRAINING_RATE,
    )


def ranking_loss(estimated: Tensor, true: Tensor) -> Tensor:
    """How far each query's cases fall short of their true order, two at a time. Both are queries by cases.

    No pair need be further apart than it truly is, so the true similarities have no loss.
    """
    gaps, leads = (values[:, :, None] - values[:, None, :] for values in (true, estimated))
    ordered = gaps > 0
    return ((gaps.clamp(max=RANKING_MARGIN) - leads).relu() * ordered).sum() / ordered.sum().clamp(min=1)


def triplet_loss(anchors: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
    """Eq. 1 of the semi-supervised paper, on unit vectors so that growing them cannot meet the margin."""
    near, far = ((normalize(anchors) - normalize(other)).square().sum(1) for other in (positives, negatives))
    return (near - far + TRIPLET_MARGIN).relu().mean()


def swap_tasks(graph: Graph, random: Generator) -> Graph:
    """A graph in which two tasks that follow each other have traded places. Each keeps its data."""
    tasks = {node.id for node in graph.nodes if node.type == TASK}
    steps = [e for e in graph.edges if e.type == CONTROL_FLOW and len({e.source, e.target} & tasks) == 2]
    if not steps:
        return graph
    step = steps[random.integers(len(steps))]
    other = {step.source: step.target, step.target: step.source}
    edges = (
        replace(e, source=other.get(e.source, e.source), target=other.get(e.target, e.target))
        if e.type == CONTROL_FLOW
        else e
        for e in graph.edges
    )
    return replace(graph, edges=tuple(edges))


def delete_edge(graph: Graph, random: Generator, kind: str = PART_OF) -> Graph:
    """A graph less one edge of this type."""
    places = [place for place, edge in enumerate(graph.edges) if edge.type == kind]
    gone = set(random.permutation(places)[:1])
    return replace(graph, edges=tuple(edge for place, edge in enumerate(graph.edges) if place not in gone))


def family(graph: Graph, random: Generator) -> list[Graph]:
    """The graph, the graph less an edge, and both with two tasks swapped."""
    pair = [graph, delete_edge(graph, random)]
    return pair + [swap_tasks(member, random) for member in pair]
