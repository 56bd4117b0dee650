"""The chance that an instance is of a kind for which there is no category yet.

The classifier only chooses among categories. So each filed instance is held once against its own category and
once against the best of the others, as if its own were not there, and a regression learns which is which.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from marshal_core.curation.evidence.arrays import Floats, floats

FEWEST = 6  # filed instances
PRIOR_ODDS = 0.15  # that a new instance is of a new kind
_RIDGE = 0.05
_STEPS = 12


class NoveltyModel(NamedTuple):
    """A logistic regression on how well the likeliest category fits. The last weight is the bias."""

    weights: Floats

    def chance(self, fit: Floats) -> Floats:
        """Sharpened, so that a mere doubt takes nothing from the categories' confidences."""
        odds = fit @ self.weights[:-1] + self.weights[-1] + math.log(PRIOR_ODDS)
        return floats(expit(2 * odds))


def learn_novelty(own: Floats, other: Floats) -> NoveltyModel:
    """The model for the fits of some instances to their own categories, and to the next best."""
    weights = np.zeros(own.shape[1] + 1)
    if len(own) < FEWEST:
        return NoveltyModel(floats([*weights[:-1], -10]))
    rows, is_novel = np.c_[np.vstack([own, other]), np.ones(2 * len(own))], np.repeat([0, 1], len(own))
    for _ in range(_STEPS):  # Newton's method
        chance = expit(rows @ weights)
        curvature = (rows.T * (chance * (1 - chance))) @ rows + _RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, rows.T @ (chance - is_novel) + _RIDGE * weights)
    return NoveltyModel(floats(weights))
