"""The two ways to teach a network: from labels, and from triplets without any."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from torch import Tensor

from marshal_core.neural.encoding import Graphs
from marshal_core.neural.labels import Block
from marshal_core.neural.layers import Network
from marshal_core.neural.losses import ranking_loss, squared_error, triplet_loss
from marshal_core.neural.siamese import GEM, GMN
from marshal_core.neural.trainer import Lesson

TRIPLETS = 16
PRETRAINING_RATE = 0.002


class Recipe(NamedTuple):
    """Training takes at most so many `steps`, and so many `passes` over the labels.

    `queries` and `cases` are the most in a batch. `ranking` weighs that loss against the squared error.
    """

    steps: int
    passes: int
    queries: int
    cases: int
    rate: float
    ranking: float = 0


def supervised(
    network: Network[Any], graphs: Graphs, training: Sequence[Block], validation: Block, recipe: Recipe
) -> Lesson:
    def judged(queries: Graphs, cases: Graphs, similarities: np.ndarray) -> Tensor:
        estimated = network(queries, cases)
        true = estimated.new_tensor(similarities)
        loss = squared_error(estimated, true)
        return loss + recipe.ranking * ranking_loss(estimated, true) if recipe.ranking else loss

    def loss(random: Generator) -> Tensor:
        block = training[int(random.integers(len(training)))]
        rows = random.permutation(len(block.queries))[: recipe.queries]
        columns = random.permutation(len(block.cases))[: recipe.cases]
        queries, cases = graphs.take(block.queries[rows]), graphs.take(block.cases[columns])
        return judged(queries, cases, block.similarities[rows][:, columns])

    def error() -> float:
        queries, cases, similarities = validation
        return float(judged(graphs.take(queries), graphs.take(cases), similarities))

    batch = min(len(training[0].queries), recipe.queries) * min(len(training[0].cases), recipe.cases)
    passes = recipe.passes * sum(block.similarities.size for block in training) // batch
    return Lesson(min(recipe.steps, passes), loss, error, recipe.rate)


def pretraining(network: GEM | GMN, graphs: Graphs, members: int, steps: int) -> Lesson:
    """`graphs` holds families of so many `members` each, one after another, as `augmentation` makes them.

    An anchor's positive is another of its family, and its negative any graph of another family. The last
    tenth of the families is kept for early stopping.
    """
    families = len(graphs) // members
    held = max(families // 10, 2)

    def judged(random: Generator, first: int, size: int, triplets: int) -> Tensor:
        own, member = random.integers(size, size=triplets), random.integers(members, size=triplets)
        other = (own + random.integers(1, size, triplets)) % size
        sibling = (member + random.integers(1, members, triplets)) % members
        places = own * members + member, own * members + sibling, other * members + member
        return triplet_loss(*network.triplet(*(graphs.take(first * members + chosen) for chosen in places)))

    return Lesson(
        steps,
        lambda random: judged(random, 0, families - held, TRIPLETS),
        lambda: float(judged(np.random.default_rng(0), families - held, held, 4 * TRIPLETS)),
        PRETRAINING_RATE,
    )
