"""Structure-mapping as it is called: one explained mapping, or the scores of many."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from marshal_core.analogy.descriptions import (
    AnalogyCase,
    Description,
    Expression,
    Node,
    PackedCases,
    Statement,
    describe,
)
from marshal_core.analogy.kernel import Scratch, map_pair, score_pairs
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Rows, Scores

# Fewer pairs than this are done sooner than a thread starts.
_PAIRS_A_THREAD = 10_000


@dataclass(frozen=True)
class Skolem:
    """An entity that an inference conjectures in the target, like this one of the base."""

    like: Node


@dataclass(frozen=True)
class Mapping:
    """`correspondences` lead from the base's entities and expressions to the target's."""

    base: Description
    correspondences: dict[Node, Node]
    score: float

    def inferences(self) -> list[Expression]:
        """The candidate inferences: unmatched statements of the base that touch the mapping, carried over."""
        statements = [part for part in dict.fromkeys(self.base.parts) if isinstance(part, Fact | Expression)]
        nested = {arg for statement in statements for arg in statement.args}
        unmatched = (s for s in statements if s not in nested and s not in self.correspondences)
        return [self._projected(statement) for statement in unmatched if self._touches(statement)]

    def _touches(self, node: Node) -> bool:
        below = node.args if isinstance(node, Fact | Expression) else ()
        return node in self.correspondences or any(map(self._touches, below))

    def _projected(self, statement: Statement) -> Expression:
        kind = type(statement) if isinstance(statement, Expression) else Expression
        return kind(statement.predicate, tuple(map(self._counterpart, statement.args)))

    def _counterpart(self, node: Node) -> Node:
        if node in self.correspondences:
            return self.correspondences[node]
        return self._projected(node) if isinstance(node, Fact | Expression) else Skolem(node)


def match(base: Description, target: Description) -> Mapping:
    scratch = Scratch.to_fit(base.arrays, target.arrays)
    score, matched = map_pair(base.arrays, target.arrays, 0, 0, scratch)
    correspondences = {base.parts[p]: target.parts[q] for p, q in scratch.trail[:matched].tolist()}
    if base.focus is not None and target.focus is not None:
        correspondences[base.focus] = target.focus
    return Mapping(base, correspondences, score)


def scores(base: PackedCases, target: PackedCases, bases: Rows, targets: Rows) -> Scores:
    """The normalised score of each of the base cases with the target case at the same place."""
    bases, targets = _checked(bases, base), _checked(targets, target)
    if bases.shape != targets.shape:
        raise ValueError(f"{len(bases)} base rows cannot pair with {len(targets)} target rows")
    result = np.empty(len(bases), np.float32)

    def fill(share: slice) -> None:
        score_pairs(base, target, bases[share], targets[share], Scratch.to_fit(base, target), result[share])

    threads = min(os.cpu_count() or 1, len(result) // _PAIRS_A_THREAD)
    if threads < 2:
        fill(slice(None))
    else:
        step = -(-len(result) // threads)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(fill, [slice(start, start + step) for start in range(0, len(result), step)]))
    return result


class StructureSimilarity:
    """Structure-mapping between instances, each described by the facts that mention it.

    An instance without facts has no structure to share, and scores 0 with everything.
    """

    def __init__(self, ontology: Ontology, names: Sequence[str]) -> None:
        self.descriptions = describe(AnalogyCase(ontology.facts_about(name), name) for name in names)

    def pairs(self, base: Rows, target: Rows) -> Scores:
        return scores(self.descriptions, self.descriptions, base, target)

    def probe(self, name: str, facts: Collection[Fact], target: Rows) -> Scores:
        return scores(describe([AnalogyCase(facts, name)]), self.descriptions, np.zeros_like(target), target)


def _checked(rows: Rows, cases: PackedCases) -> Rows:
    """The kernel checks no bounds, and is compiled for one kind of array."""
    rows = np.require(rows, np.intp, ["C", "W"])
    if rows.ndim != 1 or (len(rows) and not 0 <= rows.min() <= rows.max() < len(cases.self_scores)):
        raise IndexError(f"rows must be a flat array of numbers below {len(cases.self_scores)}")
    return rows
