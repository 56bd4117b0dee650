"""An admissible bound on the similarity of two graphs, and a good mapping that comes with it.

Each pair of edges that a mapping could preserve shares its score between the pairs of nodes at its two
ends. A pair of nodes then claims the best shares in reach, whether or not the far ends agree, and a linear
assignment over those claims bounds every mapping. Any way of sharing is admissible, so the shares are
tilted, step by step, away from ends that claim alone. Often the bound comes down to the optimum.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from marshal_core.retrieval.arrays import Floats, GraphArrays, Ints
from marshal_core.retrieval.assignment import Assignment, Reals, assign

BARRED, FREE, FIXED = 0, 1, 2


class LocalSimilarities(NamedTuple):
    """Local similarities: the query's distinct descriptions by the cases'."""

    nodes: Floats
    edges: Floats


class PairTable(NamedTuple):
    """A query against one case. Pair `i * columns + a` is query node i with case node a.

    A pair has claims, each the choice of at most one of some offers. An offer is a pair of edges.
    """

    blocks: Ints  # for each kind of node: its first and last row, and its first and last column
    own: Reals  # rows by columns: the score of the two nodes alone
    claims: Ints  # where each pair's start
    offers: Ints  # where each claim's start
    far: Ints  # the pair at an offer's other end
    slots: Ints  # its place among the tilts
    signs: Floats
    shares: Floats
    scores: Floats  # whole
    chosen: Ints  # each claim's offer in the latest relaxation, or -1
    tops: Floats  # and that offer's share
    worth: Reals  # rows by columns: all that each pair claims


@register_jitable
def pair_up(query: GraphArrays, cases: GraphArrays, case: int, local: LocalSimilarities) -> PairTable:
    """The table of a query against one of the cases."""
    first, rows = cases.starts[case], len(query.kinds)
    columns = cases.starts[case + 1] - first
    blocks = _blocks(query.kinds, cases.kinds[first : first + columns])
    own, room = np.zeros((rows, columns)), 1
    for block in range(len(blocks)):
        for i in range(blocks[block, 0], blocks[block, 1]):
            for a in range(blocks[block, 2], blocks[block, 3]):
                own[i, a] = local.nodes[query.descriptions[i], cases.descriptions[first + a]]
        arcs = cases.arc_starts[first + blocks[block, 3]] - cases.arc_starts[first + blocks[block, 2]]
        room += arcs * (query.arc_starts[blocks[block, 1]] - query.arc_starts[blocks[block, 0]])
    claims, whole, real = (
        np.zeros(rows * columns + 1, np.int32),
        np.empty((4, room), np.int32),
        np.empty((4, room), np.float32),
    )
    offers, far, slots, signs, shares, scores = whole[0], whole[1], whole[2], real[0], real[1], real[2]
    alone, claim, offer = own.copy(), 0, 0
    for i in range(rows):
        for a in range(columns):
            claims[i * columns + a] = claim
            x, y = query.arc_starts[i], cases.arc_starts[first + a]
            alike = query.kinds[i] == cases.kinds[first + a]
            while alike and x < query.arc_starts[i + 1] and y < cases.arc_starts[first + a + 1]:
                ours, theirs, order = query.fans[x], cases.fans[y], query.keys[x] - cases.keys[y]
                # The smaller fan makes the claims, since no more edges than it has can be preserved.
                for one in range(min(ours, theirs) if order == 0 else 0):
                    offers[claim] = offer
                    for other in range(max(ours, theirs)):
                        u, v = (x + one, y + other) if ours <= theirs else (x + other, y + one)
                        j, b = query.others[u], cases.others[v]
                        likeness = local.edges[query.edge_descriptions[u], cases.edge_descriptions[v]]
                        score = query.repeats[u] * likeness * (own[i, a] + own[j, b]) / 2
                        if query.signs[u] == 0:
                            alone[i, a] += score
                        elif score > 0:
                            # An end with no choice to make cannot overclaim, so it starts with everything.
                            here, there = ours * theirs == 1, query.far_fans[u] * cases.far_fans[v] == 1
                            shares[offer] = score * (0.5 if here == there else 1.0 if here else 0.0)
                            far[offer], scores[offer], signs[offer] = j * columns + b, score, query.signs[u]
                            slots[offer] = query.edges[u] * cases.edge_counts[case] + cases.edges[v]
                            offer += 1
                    claim += offer > offers[claim]
                x += ours if order <= 0 else 0
                y += theirs if order >= 0 else 0
    claims[rows * columns], offers[claim] = claim, offer
    return PairTable(blocks, alone, claims, offers, far, slots, signs, shares, scores, whole[3], real[3], own)


@register_jitable
def relax(pairing: PairTable, states: NDArray[np.int8], tilts: Floats, solution: Assignment) -> float:
    """The bound on all mappings that keep to the pairs' states. Leaves its own mapping in the solution."""
    blocks, own, claims, offers, far, slots, signs, shares, scores, chosen, tops, worth = pairing
    columns, bound = own.shape[1], 0.0
    for block in range(len(blocks)):
        top, bottom, left, right = blocks[block, 0], blocks[block, 1], blocks[block, 2], blocks[block, 3]
        for i in range(top, bottom):
            for a in range(left, right):
                pair = i * columns + a
                state, total = states[pair], 0.0
                if state != BARRED:
                    total = own[i, a]
                    for claim in range(claims[pair], claims[pair + 1]):
                        best, choice = np.float32(0), -1
                        for offer in range(offers[claim], offers[claim + 1]):
                            other = states[far[offer]]
                            if state == FREE and other == FREE:
                                share = shares[offer] + signs[offer] * tilts[slots[offer]]
                                if share > best:
                                    best, choice = share, offer
                            elif other == FIXED:
                                # With one end fixed, the other alone decides, and takes the whole score.
                                share = scores[offer] * np.float32(1 if state == FREE else 0.5)
                                if share > best:
                                    best, choice = share, -1
                        chosen[claim], tops[claim] = choice, best
                        total += best
                worth[i, a] = total
        bound += assign(worth, top, bottom, left, right, solution)
        for i in range(top, bottom):
            if solution.columns[i] >= 0 and states[i * columns + solution.columns[i]] == BARRED:
                solution.columns[i] = -1
    return bound


@register_jitable
def balance(
    pairing: PairTable, states: NDArray[np.int8], tilts: Floats, slopes: Floats, solution: Assignment
) -> None:
    """Even out the room that each share has, at its two ends, before it would raise the bound."""
    blocks, _, claims, offers, far, slots, signs, shares, _, _, tops, worth = pairing
    columns = worth.shape[1]
    for block in range(len(blocks)):
        for i in range(blocks[block, 0], blocks[block, 1]):
            for a in range(blocks[block, 2], blocks[block, 3]):
                first, last = claims[i * columns + a], claims[i * columns + a + 1]
                if states[i * columns + a] != FREE or first == last:
                    continue
                slack = (solution.row_prices[i] + solution.column_prices[a] - worth[i, a]) / (last - first)
                for claim in range(first, last):
                    ceiling = np.float32(tops[claim] + slack)
                    for offer in range(offers[claim], offers[claim + 1]):
                        if states[far[offer]] == FREE:
                            room = ceiling - shares[offer] - signs[offer] * tilts[slots[offer]]
                            slopes[slots[offer]] += signs[offer] * room
    for slot in range(len(tilts)):
        tilts[slot], slopes[slot] = tilts[slot] + slopes[slot] / 2, 0


@register_jitable
def tilt(pairing: PairTable, mapping: Ints, tilts: Floats, slopes: Floats, excess: float) -> None:
    """Polyak's step: far enough to take `excess` off the bound, were the same claims made again."""
    columns, norm = pairing.own.shape[1], 0.0
    for sweep in range(2):
        for i in range(len(mapping)):
            if mapping[i] < 0:
                continue
            pair = i * columns + mapping[i]
            for claim in range(pairing.claims[pair], pairing.claims[pair + 1]):
                offer = pairing.chosen[claim]
                if offer >= 0:
                    slot = pairing.slots[offer]
                    if sweep == 0:
                        norm -= slopes[slot] ** 2
                        slopes[slot] += pairing.signs[offer]
                        norm += slopes[slot] ** 2
                    else:
                        tilts[slot] -= excess / max(norm, 1) * slopes[slot]
                        slopes[slot] = 0


@register_jitable
def _blocks(ours: Ints, theirs: Ints) -> Ints:
    blocks, count, top, left = np.zeros((len(ours), 4), np.int32), 0, 0, 0
    while top < len(ours):
        bottom = top
        while bottom < len(ours) and ours[bottom] == ours[top]:
            bottom += 1
        while left < len(theirs) and theirs[left] < ours[top]:
            left += 1
        right = left
        while right < len(theirs) and theirs[right] == ours[top]:
            right += 1
        blocks[count, 0], blocks[count, 1], blocks[count, 2], blocks[count, 3] = top, bottom, left, right
        count, top = count + 1, bottom
    return blocks[:count]
