"""A* over partial mappings, keeping at most MaxPMS of them (Hoffmann and Bergmann, 2.2).

Scores here are sums of local similarities. Effort is counted in relaxations, so a result repeats exactly.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from marshal_core.kernels import kernel
from marshal_core.retrieval.arrays import Floats, GraphArrays, Ints
from marshal_core.retrieval.assignment import Assignment, Reals, assign, assignment
from marshal_core.retrieval.relaxation import (
    BARRED,
    FIXED,
    FREE,
    LocalSimilarities,
    PairTable,
    balance,
    pair_up,
    relax,
    tilt,
)

TOLERANCE = 1e-4
ROOT_STEPS, BRANCH_STEPS = 100, 6
LOCAL_SEARCH_EVERY = 4
UNDECIDED = -2  # in a partial mapping, where -1 leaves a node unmapped
SWEEPS = 3  # of local search
# A Polyak step's size is halved after so many steps without a lower bound, until it is too small to matter.
FIRST_PACE, LEAST_PACE, MOST_STALLED = 0.5, 0.005, 5
# In choosing a node to branch on, how much its claim counts beside how far that is from its gain.
CLAIM_WEIGHT = 0.3


class BestMappings(NamedTuple):
    """What is known of each case: its best mapping so far, the score of that, and a bound on any."""

    mappings: Ints
    scores: Reals
    bounds: Reals


class SearchState(NamedTuple):
    """The working space of the search in one case."""

    solution: Assignment
    states: NDArray[np.int8]
    tilts: Floats
    slopes: Floats
    gains: Reals
    best: Ints
    tally: Reals  # the score of `best`, the score worth beating, and the effort left


@kernel
def rough_bounds(query: GraphArrays, cases: GraphArrays, local: LocalSimilarities) -> Reals:
    """A bound for each case: every node with its best partner and all of its edges preserved.

    It is counted from the query's side and from the case's, and the lesser holds.
    """
    rows = len(query.kinds)
    bounds, reach, tops = np.zeros(len(cases.edge_counts)), np.ones(rows), np.zeros(rows)
    for i in range(rows):
        for arc in range(query.arc_starts[i], query.arc_starts[i + 1]):
            reach[i] += query.repeats[arc] * (1 if query.signs[arc] == 0 else 0.5)
    for case in range(len(bounds)):
        theirs, ours = 0.0, 0.0
        for node in range(cases.starts[case], cases.starts[case + 1]):
            top = 0.0
            for i in range(rows):
                if query.kinds[i] == cases.kinds[node]:
                    worth = reach[i] * local.nodes[query.descriptions[i], cases.descriptions[node]]
                    top, tops[i] = max(top, worth), max(tops[i], worth)
            theirs += top
        for i in range(rows):
            ours, tops[i] = ours + tops[i], 0
        bounds[case] = min(ours, theirs)
    return bounds


@kernel
def improve(
    query: GraphArrays,
    cases: GraphArrays,
    local: LocalSimilarities,
    order: Ints,
    best: BestMappings,
    top_scores: Reals,
    effort: int,
    max_pms: int,
) -> None:
    """Search each case that could still get among the `top_scores`, which are kept in rising order."""
    for case in order:
        before = best.scores[case]
        floor = top_scores[0] if len(top_scores) else -1.0
        if before >= 0 and best.bounds[case] <= before:
            continue
        if before < floor and best.bounds[case] <= floor + TOLERANCE:
            continue
        pairing = pair_up(query, cases, case, local)
        rows, columns = pairing.own.shape
        slots = query.edge_counts[0] * cases.edge_counts[case]
        tally = np.zeros(3)
        tally[0], tally[1], tally[2] = before, floor, effort
        search = SearchState(
            assignment(rows, columns),
            np.zeros(rows * columns, np.int8),
            np.zeros(slots, np.float32),
            np.zeros(slots, np.float32),
            np.zeros(rows),
            best.mappings[case],
            tally,
        )
        bound = min(_astar(pairing, search, max_pms), best.bounds[case])
        score = best.scores[case] = tally[0]
        best.bounds[case] = bound if bound > score + TOLERANCE else score
        if len(top_scores) and score > max(before, floor):
            place = 0
            while before >= floor and place < len(top_scores) - 1 and top_scores[place] < before:
                place += 1
            while place < len(top_scores) - 1 and top_scores[place + 1] < score:
                top_scores[place], place = top_scores[place + 1], place + 1
            top_scores[place] = score


@register_jitable
def _astar(pairing: PairTable, search: SearchState, max_pms: int) -> float:
    """Returns a bound on all mappings, which is the best one's score if the search ran to its end."""
    rows, columns = pairing.own.shape
    tally, solution, partial = search.tally, search.solution, np.full(rows, UNDECIDED, np.int32)
    _restrict(pairing, partial, search.states)
    bound, latest = _tighten(pairing, search, ROOT_STEPS)
    if bound <= max(tally[0], tally[1]) + TOLERANCE or tally[2] <= 0:
        return bound
    root = search.tilts.copy()
    queue, estimates = np.zeros((max_pms, rows), np.int32), np.zeros(max_pms)
    size, given_up = 0, 0.0
    while True:
        enough = max(tally[0], tally[1]) + TOLERANCE
        node, spare = _most_doubtful(pairing, search, partial)
        if bound <= enough or node < 0:
            given_up = max(given_up, bound if node >= 0 else 0.0)
        else:
            for column in range(0 if spare else -1, columns):
                estimate = bound
                if column >= 0:
                    if search.states[node * columns + column] == BARRED:
                        continue
                    price = solution.row_prices[node] + solution.column_prices[column]
                    estimate = min(bound, latest - price + pairing.worth[node, column])
                slot = size if size < max_pms else _extreme(estimates, size, -1)
                if estimate <= enough or (slot < size and estimate <= estimates[slot]):
                    given_up = max(given_up, estimate)
                    continue
                given_up = max(given_up, estimates[slot] if slot < size else 0.0)
                for i in range(rows):
                    queue[slot, i] = column if i == node else partial[i]
                estimates[slot], size = estimate, max(size, slot + 1)
        if size == 0:
            return given_up
        slot = _extreme(estimates, size, 1)
        if estimates[slot] <= enough or tally[2] <= 0:
            return max(given_up, estimates[slot])
        estimate, size = estimates[slot], size - 1
        for i in range(rows):
            partial[i], queue[slot, i] = queue[slot, i], queue[size, i]
        estimates[slot] = estimates[size]
        _copy(root, search.tilts)
        _restrict(pairing, partial, search.states)
        bound, latest = _tighten(pairing, search, BRANCH_STEPS)
        bound = min(bound, estimate)


@register_jitable
def _tighten(pairing: PairTable, search: SearchState, steps: int) -> tuple[float, float]:
    """The least bound that some steps reach, and the last one, which the prices belong to."""
    tally, mapping = search.tally, search.solution.columns
    least, pace, stalled, trial = np.inf, FIRST_PACE, 0, mapping.copy()
    while True:
        bound = relax(pairing, search.states, search.tilts, search.solution)
        score = score_mapping(pairing, mapping, search.gains)
        _copy(mapping, trial)
        if (tally[2] - 1) % LOCAL_SEARCH_EVERY == 0 and bound > max(tally[0], tally[1], score) + TOLERANCE:
            score = local_search(pairing, trial)
        if score > tally[0]:
            tally[0] = score
            _copy(trial, search.best)
        stalled = 0 if bound < least - TOLERANCE else stalled + 1
        if stalled == MOST_STALLED:
            pace, stalled = pace / 2, 0
        least, enough, steps = min(least, bound), max(tally[0], tally[1]), steps - 1
        tally[2] -= 1
        if least <= enough + TOLERANCE or steps == 0 or tally[2] <= 0 or pace < LEAST_PACE:
            return least, bound
        balance(pairing, search.states, search.tilts, search.slopes, search.solution)
        tilt(pairing, mapping, search.tilts, search.slopes, pace * (bound - enough))


@register_jitable
def _restrict(pairing: PairTable, partial: Ints, states: NDArray[np.int8]) -> None:
    columns, blocks = pairing.own.shape[1], pairing.blocks
    for block in range(len(blocks)):
        for a in range(blocks[block, 2], blocks[block, 3]):
            taken = False
            for i in range(blocks[block, 0], blocks[block, 1]):
                taken |= partial[i] == a
            for i in range(blocks[block, 0], blocks[block, 1]):
                free = partial[i] == UNDECIDED and not taken
                states[i * columns + a] = FIXED if partial[i] == a else FREE if free else BARRED


@register_jitable
def _most_doubtful(pairing: PairTable, search: SearchState, partial: Ints) -> tuple[int, bool]:
    """The undecided node whose claim is furthest from what it gains, and whether it can surely be mapped.

    No score is negative, so where there are enough case nodes to go round none need be left unmapped.
    """
    node, spare, most, blocks = -1, False, -np.inf, pairing.blocks
    for block in range(len(blocks)):
        room = blocks[block, 3] - blocks[block, 2]
        for i in range(blocks[block, 0], blocks[block, 1]):
            room -= partial[i] != -1
        for i in range(blocks[block, 0], blocks[block, 1]):
            if partial[i] == UNDECIDED:
                column = search.solution.columns[i]
                claimed = pairing.worth[i, column] if column >= 0 else 0.0
                doubt = abs(claimed - search.gains[i]) + CLAIM_WEIGHT * claimed
                if doubt > most:
                    node, spare, most = i, room >= 0, doubt
    return node, spare


@register_jitable
def _extreme(values: Reals, size: int, sign: int) -> int:
    found = 0
    for place in range(size):
        if sign * values[place] > sign * values[found]:
            found = place
    return found


@register_jitable
def _copy(source: Ints | Floats, target: Ints | Floats) -> None:
    # Assigning to a slice takes seconds longer to compile.
    for place in range(len(source)):
        target[place] = source[place]


@register_jitable
def score_mapping(pairing: PairTable, mapping: Ints, gains: Reals) -> float:
    """What a mapping really scores, and in `gains` what each of its pairs contributes."""
    columns, claims, offers, total = pairing.own.shape[1], pairing.claims, pairing.offers, 0.0
    for i in range(len(mapping)):
        gains[i] = 0
        if mapping[i] >= 0:
            pair = i * columns + mapping[i]
            gains[i] = pairing.own[i, mapping[i]]
            for offer in range(offers[claims[pair]], offers[claims[pair + 1]]):
                if mapping[pairing.far[offer] // columns] == pairing.far[offer] % columns:
                    gains[i] += pairing.scores[offer] / 2
        total += gains[i]
    return total


@register_jitable
def local_search(pairing: PairTable, mapping: Ints) -> float:
    """The score after reassigning each kind of node as if its neighbours stayed put, while that helps."""
    blocks, claims, offers = pairing.blocks, pairing.claims, pairing.offers
    rows, columns = pairing.own.shape
    worth, gains, solution = np.zeros((rows, columns)), np.zeros(rows), assignment(rows, columns)
    score, trial = score_mapping(pairing, mapping, gains), solution.columns
    for _ in range(SWEEPS):
        before = score
        for block in range(len(blocks)):
            mapped = np.zeros(rows * columns, np.bool_)
            for i in range(rows):
                trial[i] = mapping[i]
                if mapping[i] >= 0:
                    mapped[i * columns + mapping[i]] = True
            for i in range(blocks[block, 0], blocks[block, 1]):
                for a in range(blocks[block, 2], blocks[block, 3]):
                    pair, total = i * columns + a, pairing.own[i, a]
                    for offer in range(offers[claims[pair]], offers[claims[pair + 1]]):
                        total += pairing.scores[offer] * mapped[pairing.far[offer]]
                    worth[i, a] = total
            assign(worth, blocks[block, 0], blocks[block, 1], blocks[block, 2], blocks[block, 3], solution)
            achieved = score_mapping(pairing, trial, gains)
            if achieved >= score:
                score = achieved
                for i in range(rows):
                    mapping[i] = trial[i]
        if score <= before:
            break
    return score
