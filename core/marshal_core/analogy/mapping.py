"""Structure-mapping: the compiled kernel, one mapping with its correspondences, and the scores of many."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from marshal_core.analogy.descriptions import AnalogyCase, Description, Node, PackedCases, describe
from marshal_core.kernels import kernel
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Rows, Scores

# An expression is tried against this many of its shape on either side of its own rank, which is all of them
# in any but a hub's description. So the work on a hub is linear.
REACH = 32
# Evidence is kept in a table this wide. Larger cases wrap around, which only blurs the order of merging.
_SIDE = 128
# Small enough to decide nothing but ties.
_IDENTITY_BONUS = 1e-6

F = TypeVar("F", bound=Callable[..., object])


# Nothing here allocates, and counting references to the arrays would cost more than the mapping.
_OPTIONS: dict[str, Any] = {"_nrt": False, "forceinline": True}


def _kernel(function: F) -> F:
    return kernel(function, **_OPTIONS)


def _part(function: F) -> F:
    """Only kernels call it, so no time goes on compiling a way in from Python."""
    return register_jitable(**_OPTIONS)(function)


class Scratch(NamedTuple):
    """One thread's working memory. After `map_pair`, `trail` starts with the parts that correspond."""

    hypotheses: NDArray[np.int64]  # a base expression and a target expression
    priorities: NDArray[np.float64]
    evidence: NDArray[np.float64]  # for each base node and target node; all zero between mappings
    images: NDArray[np.int64]  # 1 + the counterpart of each base node and of each target node; likewise zero
    trail: NDArray[np.int64]

    @staticmethod
    def to_fit(base: PackedCases, target: PackedCases) -> Scratch:
        """Enough memory for any pair of these cases."""
        fewer, more = sorted((base.most_parts, target.most_parts))
        most = fewer * min(more, 2 * REACH + 1)
        return Scratch(
            np.empty((most, 2), np.int64),
            np.empty(most),
            np.zeros((min(base.most_parts, _SIDE), min(target.most_parts, _SIDE))),
            np.zeros((more, 2), np.int64),
            np.empty((fewer, 2), np.int64),
        )


@_kernel
def score_pairs(
    base: PackedCases, target: PackedCases, bases: Rows, targets: Rows, scratch: Scratch, scores: Scores
) -> None:
    """Write each pair's normalised score into the result."""
    for pair in range(len(scores)):
        scores[pair] = map_pair(base, target, bases[pair], targets[pair], scratch)[0]


@_kernel
def map_pair(base: PackedCases, target: PackedCases, b: int, t: int, scratch: Scratch) -> tuple[float, int]:
    """The normalised score of case b with case t (Friedman et al., eq. 1), and how many parts correspond."""
    count = _hypothesise(base, target, b, t, scratch)
    if count == 0:
        return 0.0, 0
    _prioritise(base, target, count, scratch)
    score, matched = _merge_greedily(base, target, count, scratch)
    for step in range(matched):
        scratch.images[base.nodes[scratch.trail[step, 0]], 0] = 0
        scratch.images[target.nodes[scratch.trail[step, 1]], 1] = 0
    return min(1.0, 2 * score / (base.self_scores[b] + target.self_scores[t])), matched


@_part
def _hypothesise(base: PackedCases, target: PackedCases, b: int, t: int, scratch: Scratch) -> int:
    """List the match hypotheses, which are the pairs of expressions of one shape, and count them."""
    count, i, j = 0, base.bounds[b], target.bounds[t]
    while i < base.bounds[b + 1] and j < target.bounds[t + 1]:
        left, right = base.shapes[i], target.shapes[j]
        i_end, j_end = base.shape_ends[i], target.shape_ends[j]
        if left == right:
            for rank in range(min(i_end - i, j_end - j + REACH)):
                if base.values[base.starts[i + rank]] > 0:
                    for other in range(max(j, j + rank - REACH), min(j_end, j + rank + REACH + 1)):
                        scratch.hypotheses[count, 0], scratch.hypotheses[count, 1] = i + rank, other
                        count += 1
        i = i_end if left <= right else i
        j = j_end if right <= left else j
    return count


@_part
def _prioritise(base: PackedCases, target: PackedCases, count: int, scratch: Scratch) -> None:
    """Rank a hypothesis by its own score and by what all the others trickle down to its arguments."""
    for h in range(count):
        p, q, size = _parts(base, target, scratch, h)
        own = 0.0
        for k in range(size):
            own += _worth(base, target, p + k, q + k)
        scratch.priorities[h] = own
        for k in range(1, size):
            scratch.evidence[_cell(base, target, p + k, q + k)] += own
    for h in range(count):
        p, q, size = _parts(base, target, scratch, h)
        own, support, bonus = scratch.priorities[h], 0.0, 0.0
        for k in range(1, size):
            support += (scratch.evidence[_cell(base, target, p + k, q + k)] - own) / (size - 1)
            bonus += _IDENTITY_BONUS * (base.symbols[p + k] == target.symbols[q + k])
        scratch.priorities[h] = own + support + bonus
    for h in range(count):
        p, q, size = _parts(base, target, scratch, h)
        for k in range(1, size):
            scratch.evidence[_cell(base, target, p + k, q + k)] = 0.0


@_part
def _merge_greedily(
    base: PackedCases, target: PackedCases, count: int, scratch: Scratch
) -> tuple[float, int]:
    """Take the hypotheses best first, keeping each that leaves the mapping one-to-one.

    Priorities have few distinct values, so a sweep for each value is quicker than a sort.
    """
    score, matched, best = 0.0, 0, 0.0
    for h in range(count):
        best = max(best, scratch.priorities[h])
    while count:
        kept, next_best = 0, 0.0
        for h in range(count):
            p, q, size = _parts(base, target, scratch, h)
            if not _fits(base, target, p, q, size, scratch):
                continue
            if scratch.priorities[h] < best:
                next_best = max(next_best, scratch.priorities[h])
                scratch.priorities[kept] = scratch.priorities[h]
                scratch.hypotheses[kept, 0] = scratch.hypotheses[h, 0]
                scratch.hypotheses[kept, 1] = scratch.hypotheses[h, 1]
                kept += 1
                continue
            for k in range(size):
                here, there = base.nodes[p + k], target.nodes[q + k]
                if scratch.images[here, 0] == 0:
                    scratch.images[here, 0], scratch.images[there, 1] = there + 1, here + 1
                    scratch.trail[matched, 0], scratch.trail[matched, 1] = p + k, q + k
                    score += _worth(base, target, p + k, q + k)
                    matched += 1
        count, best = kept, next_best
    return score, matched


@_part
def _fits(base: PackedCases, target: PackedCases, p: int, q: int, size: int, scratch: Scratch) -> bool:
    """One-to-one: each pair of parts is either both free or already mapped to each other."""
    for k in range(size):
        here, there = base.nodes[p + k], target.nodes[q + k]
        image = scratch.images[here, 0]
        if image != there + 1 and (image != 0 or scratch.images[there, 1] != 0):
            return False
    return True


@_part
def _parts(base: PackedCases, target: PackedCases, scratch: Scratch, h: int) -> tuple[int, int, int]:
    """Where a hypothesis's parts start in the base and in the target, and how many there are."""
    i, j = scratch.hypotheses[h, 0], scratch.hypotheses[h, 1]
    return base.starts[i], target.starts[j], base.starts[i + 1] - base.starts[i]


@_part
def _worth(base: PackedCases, target: PackedCases, p: int, q: int) -> float:
    """Different functions earn nothing of their own. A fact counts as far as it is probable."""
    return float(min(base.values[p], target.values[q])) if base.symbols[p] == target.symbols[q] else 0.0


@_part
def _cell(base: PackedCases, target: PackedCases, p: int, q: int) -> tuple[int, int]:
    return base.nodes[p] & (_SIDE - 1), target.nodes[q] & (_SIDE - 1)


# Fewer pairs than this are done sooner than a thread starts.
_PAIRS_A_THREAD = 10_000


@dataclass(frozen=True)
class Mapping:
    """A score, with the correspondences from the base's entities and expressions to the target's."""

    correspondences: dict[Node, Node]
    score: float


def match(base: Description, target: Description) -> Mapping:
    """The mapping from the base to the target."""
    scratch = Scratch.to_fit(base.arrays, target.arrays)
    score, matched = map_pair(base.arrays, target.arrays, 0, 0, scratch)
    correspondences = {base.parts[p]: target.parts[q] for p, q in scratch.trail[:matched].tolist()}
    if base.focus is not None and target.focus is not None:
        correspondences[base.focus] = target.focus
    return Mapping(correspondences, score)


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
