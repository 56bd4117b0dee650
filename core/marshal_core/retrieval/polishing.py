"""What a mapping scores, and a better one near it."""

from __future__ import annotations

import numpy as np
from numba.extending import register_jitable

from marshal_core.retrieval.assignment import Reals, assign, assignment
from marshal_core.retrieval.packing import Ints
from marshal_core.retrieval.relaxation import Pairing

SWEEPS = 3


@register_jitable
def achieve(pairing: Pairing, mapping: Ints, gains: Reals) -> float:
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
def polish(pairing: Pairing, mapping: Ints) -> float:
    """Reassign each kind of node as if its neighbours stayed put, while that helps. Returns the score."""
    blocks, claims, offers = pairing.blocks, pairing.claims, pairing.offers
    rows, columns = pairing.own.shape
    worth, gains, solution = np.zeros((rows, columns)), np.zeros(rows), assignment(rows, columns)
    score, trial = achieve(pairing, mapping, gains), solution.columns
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
            achieved = achieve(pairing, trial, gains)
            if achieved >= score:
                score = achieved
                for i in range(rows):
                    mapping[i] = trial[i]
        if score <= before:
            break
    return score
