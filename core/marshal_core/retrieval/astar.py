"""A* over partial mappings, keeping at most MaxPMS of them (Hoffmann and Bergmann, 2.2).

Scores here are sums of local similarities. Effort is counted in relaxations, so a result repeats exactly.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from marshal_core.retrieval.assignment import Assignment, Reals, assignment
from marshal_core.retrieval.packing import Arrays, Floats, Ints
from marshal_core.retrieval.polishing import achieve, polish
from marshal_core.retrieval.relaxation import (
    BARRED,
    FIXED,
    FREE,
    Locals,
    Pairing,
    balance,
    pair_up,
    relax,
    tilt,
)

TOLERANCE = 1e-4
ROOT_STEPS, BRANCH_STEPS = 100, 6
POLISH_EVERY = 4
UNDECIDED = -2  # in a partial mapping, where -1 leaves a node unmapped


class Standings(NamedTuple):
    """What is known of each case: its best mapping so far, the score of that, and a bound on any."""

    mappings: Ints
    scores: Reals
    bounds: Reals


class Search(NamedTuple):
    solution: Assignment
    states: NDArray[np.int8]
    tilts: Floats
    slopes: Floats
    gains: Reals
    best: Ints
    tally: Reals  # the score of `best`, the score worth beating, and the effort left


@njit(cache=True, nogil=True)
def rough_bounds(query: Arrays, cases: Arrays, local: Locals) -> Reals:
    """Every node with its best partner and all of its edges preserved, from whichever side says less."""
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


@njit(cache=True, nogil=True)
def improve(
    query: Arrays,
    cases: Arrays,
    local: Locals,
    order: Ints,
    standings: Standings,
    leaders: Reals,
    effort: int,
    max_pms: int,
) -> None:
    """Search each case that could still get among the leaders, whose scores are kept in rising order."""
    for case in order:
        before = standings.scores[case]
        floor = leaders[0] if len(leaders) else -1.0
        if before >= 0 and standings.bounds[case] <= before:
            continue
        if before < floor and standings.bounds[case] <= floor + TOLERANCE:
            continue
        pairing = pair_up(query, cases, case, local)
        rows, columns = pairing.own.shape
        slots = query.edge_counts[0] * cases.edge_counts[case]
        tally = np.zeros(3)
        tally[0], tally[1], tally[2] = before, floor, effort
        search = Search(
            assignment(rows, columns),
            np.zeros(rows * columns, np.int8),
            np.zeros(slots, np.float32),
            np.zeros(slots, np.float32),
            np.zeros(rows),
            standings.mappings[case],
            tally,
        )
        bound = min(_astar(pairing, search, max_pms), standings.bounds[case])
        score = standings.scores[case] = tally[0]
        standings.bounds[case] = bound if bound > score + TOLERANCE else score
        if len(leaders) and score > max(before, floor):
            place = 0
            while before >= floor and place < len(leaders) - 1 and leaders[place] < before:
                place += 1
            while place < len(leaders) - 1 and leaders[place + 1] < score:
                leaders[place], place = leaders[place + 1], place + 1
            leaders[place] = score


@register_jitable
def _astar(pairing: Pairing, search: Search, max_pms: int) -> float:
    """Returns a bound on all mappings, which is the best one's score if the search ran to its end."""
    rows, columns = pairing.own.shape
    tally, solution, partial = search.tally, search.solution, np.full(rows, UNDECIDED, np.int32)
    _restrict(pairing, partial, search.states)
    bound, latest = _tighten(pairing, search, ROOT_STEPS)
    if bound <= max(tally[0], tally[1]) + TOLERANCE or tally[2] <= 0:
        return bound
    root = search.tilts.copy()
    queue, promises = np.zeros((max_pms, rows), np.int32), np.zeros(max_pms)
    size, given_up = 0, 0.0
    while True:
        enough = max(tally[0], tally[1]) + TOLERANCE
        node, spare = _most_doubtful(pairing, search, partial)
        if bound <= enough or node < 0:
            given_up = max(given_up, bound if node >= 0 else 0.0)
        else:
            for column in range(0 if spare else -1, columns):
                promise = bound
                if column >= 0:
                    if search.states[node * columns + column] == BARRED:
                        continue
                    price = solution.row_prices[node] + solution.column_prices[column]
                    promise = min(bound, latest - price + pairing.worth[node, column])
                slot = size if size < max_pms else _extreme(promises, size, -1)
                if promise <= enough or (slot < size and promise <= promises[slot]):
                    given_up = max(given_up, promise)
                    continue
                given_up = max(given_up, promises[slot] if slot < size else 0.0)
                for i in range(rows):
                    queue[slot, i] = column if i == node else partial[i]
                promises[slot], size = promise, max(size, slot + 1)
        if size == 0:
            return given_up
        slot = _extreme(promises, size, 1)
        if promises[slot] <= enough or tally[2] <= 0:
            return max(given_up, promises[slot])
        promise, size = promises[slot], size - 1
        for i in range(rows):
            partial[i], queue[slot, i] = queue[slot, i], queue[size, i]
        promises[slot] = promises[size]
        _copy(root, search.tilts)
        _restrict(pairing, partial, search.states)
        bound, latest = _tighten(pairing, search, BRANCH_STEPS)
        bound = min(bound, promise)


@register_jitable
def _tighten(pairing: Pairing, search: Search, steps: int) -> tuple[float, float]:
    """The least bound that some steps reach, and the last one, which the prices belong to."""
    tally, mapping = search.tally, search.solution.columns
    least, pace, stalled, trial = np.inf, 0.5, 0, mapping.copy()
    while True:
        bound = relax(pairing, search.states, search.tilts, search.solution)
        score = achieve(pairing, mapping, search.gains)
        _copy(mapping, trial)
        if (tally[2] - 1) % POLISH_EVERY == 0 and bound > max(tally[0], tally[1], score) + TOLERANCE:
            score = polish(pairing, trial)
        if score > tally[0]:
            tally[0] = score
            _copy(trial, search.best)
        stalled = 0 if bound < least - TOLERANCE else stalled + 1
        if stalled == 5:
            pace, stalled = pace / 2, 0
        least, enough, steps = min(least, bound), max(tally[0], tally[1]), steps - 1
        tally[2] -= 1
        if least <= enough + TOLERANCE or steps == 0 or tally[2] <= 0 or pace < 0.005:
            return least, bound
        balance(pairing, search.states, search.tilts, search.slopes, search.solution)
        tilt(pairing, mapping, search.tilts, search.slopes, pace * (bound - enough))


@register_jitable
def _restrict(pairing: Pairing, partial: Ints, states: NDArray[np.int8]) -> None:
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
def _most_doubtful(pairing: Pairing, search: Search, partial: Ints) -> tuple[int, bool]:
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
                doubt = abs(claimed - search.gains[i]) + 0.3 * claimed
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
