"""The split of a library's graphs, and the true similarities that the matcher gives for some pairs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from marshal_core.model.nest import Graph
from marshal_core.neural.cards import graph_digest
from marshal_core.neural.store import Arrays
from marshal_core.retrieval.arrays import Floats, Ints
from marshal_core.retrieval.library import Library

EFFORT = 80  # relaxations for a label
BLOCK = 16, 48  # queries by cases
# In units of `pair_work`.
TRAINING_WORK, VALIDATION_WORK, TEST_WORK = 240e6, 15e6, 100e6
TRAINING_PAIRS = 60_000
TEST_SHARE = 0.15  # of the graphs; a tenth more validate
VALIDATION_QUERIES, TEST_QUERIES, TEST_CASES = 24, 60, 1000


class PairBlock(NamedTuple):
    """Each of some queries against each of some cases, so a batch embeds few graphs for many pairs.

    Graphs are given by their places. A row of `similarities` is NaN until it is labelled.
    """

    queries: Ints
    cases: Ints
    similarities: Floats


class PairLabels(NamedTuple):
    """The labelled pairs, split by graph.

    No query of `validation` or `test` is in any pair of `training`, nor is any copy of it.
    """

    training: list[PairBlock]
    validation: PairBlock
    test: PairBlock
    trainable_places: Ints  # the graphs that training may see, with labels or without

    @property
    def blocks(self) -> list[PairBlock]:
        return [*self.training, self.validation, self.test]

    @property
    def arrays(self) -> Arrays:
        return {str(number): block.similarities for number, block in enumerate(self.blocks)}

    def fill(self, saved: Arrays) -> None:
        for name, similarities in self.arrays.items():
            similarities[:] = saved[name]

    @property
    def pairs(self) -> int:
        return sum(block.similarities.size for block in self.blocks)


def plan_labels(graphs: Sequence[Graph], seed: int, scale: float = 1) -> PairLabels:
    """The pairs to label, with no similarities yet. The larger the graphs are, the fewer are chosen."""
    random = np.random.default_rng(seed)
    distinct = np.unique(list(map(graph_digest, graphs)), return_index=True)[1]
    order = random.permutation(np.sort(distinct)).astype(np.int32)
    tests = min(math.ceil(TEST_SHARE * len(order)), TEST_QUERIES)
    test, validation, training = np.split(order, [tests, tests + min(len(order) // 10, VALIDATION_QUERIES)])
    work = pair_work(graphs)
    pairs = min(TRAINING_WORK / work, TRAINING_PAIRS) * scale
    test_cases = random.permutation(order)[: int(np.clip(TEST_WORK / work / 10, 12, TEST_CASES))]
    return PairLabels(
        _tiles(training, pairs, random),
        _block(validation, training[: int(np.clip(VALIDATION_WORK / work / len(validation), 4, BLOCK[1]))]),
        _block(test[: max(int(TEST_WORK / work / len(test_cases)), 5)], np.sort(test_cases)),
        training,
    )


def pair_work(graphs: Sequence[Graph]) -> float:
    """About what the matcher's time for a pair grows with. It gets through some 4 million a second."""
    size = fmean(len(graph.nodes) + len(graph.edges) + 1 for graph in graphs)
    return size * size * math.sqrt(max(size / 120, 1))


def label(
    library: Library, graphs: Sequence[Graph], block: PairBlock, row: int, effort: int = EFFORT
) -> None:
    """Fill one row of a block with the matcher's similarities."""
    matches = library.compare(graphs[block.queries[row]], [graphs[case].id for case in block.cases], effort)
    block.similarities[row] = [match.similarity for match in matches]


def unlabelled(labels: PairLabels) -> list[tuple[PairBlock, int]]:
    """The rows that are still to be labelled, each with its block."""
    return [(b, int(row)) for b in labels.blocks for row in np.flatnonzero(np.isnan(b.similarities[:, 0]))]


def _tiles(graphs: Ints, pairs: float, random: Generator) -> list[PairBlock]:
    """Tiles of the table of all pairs, diagonal by diagonal, so that every graph has its turn early."""
    shrink = min(math.sqrt(pairs / 8 / math.prod(BLOCK)), 1)
    rows, columns = (
        np.array_split(random.permutation(graphs), math.ceil(len(graphs) / max(side * shrink, 2)))
        for side in BLOCK
    )
    wanted = min(math.ceil(pairs / len(rows[0]) / len(columns[0])), len(rows) * len(columns))
    places = (divmod(number, len(rows)) for number in range(wanted))
    return [_block(rows[row], columns[(row + turn) % len(columns)]) for turn, row in places]


def _block(queries: Ints, cases: Ints) -> PairBlock:
    return PairBlock(queries, cases, np.full((len(queries), len(cases)), np.nan, np.float32))
