"""A model of choosing one option among several: a softmax over a small network's scores.

It starts from given linear weights, and moves from them only as far as the examples warrant.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from marshal_core.curation.evidence.arrays import Floats, Ints, floats, ints
from marshal_core.kernels import kernel

# Unit 0 is linear, and the others are rectified.
UNITS = 16
BATCH = 32
FEWEST_STEPS = 80


class Examples(NamedTuple):
    """Observed choices, each among the same number of options."""

    features: Floats  # examples by options by features
    multiplicity: Floats  # how many options each one stands for; 0 for padding
    likelihood: Floats  # of what was observed, were this option the true one


class FitSettings(NamedTuple):
    """How long and how freely a model is fitted."""

    epochs: int
    most_steps: int
    rate: float
    linear_prior: float  # the precision of the prior on the linear weights
    hidden_prior: float


class ChoiceModel(NamedTuple):
    """A small network that scores an option by its features."""

    weights: Floats  # a row for each feature, then the biases, then the outputs; a column for each unit

    def scores(self, features: Floats) -> Floats:
        """The scores, examples by options."""
        return _scores(self.weights, features)


def learn(examples: Examples, rows: Ints, start: Floats, training: FitSettings, seed: int) -> ChoiceModel:
    """The model that maximises the posterior on the given rows of the examples."""
    features, rng = examples.features[rows], np.random.default_rng(seed)
    width = len(start)
    mean, spread = np.zeros(width), np.ones(width)
    if len(rows):
        mean, spread = features.mean(axis=(0, 1), dtype=float), np.maximum(features.std(axis=(0, 1)), 0.15)
    centre = np.zeros((width + 2, UNITS))
    centre[:width, 0], centre[-1, 0] = start * spread, 1
    weights: np.typing.NDArray[np.floating] = centre.copy()
    if len(rows):
        weights[:width, 1:] = rng.normal(0, 0.5 / np.sqrt(width), (width, UNITS - 1))
        weights[-1, 1:] = rng.normal(0, 0.1, UNITS - 1)
        precision = np.full(centre.shape, training.hidden_prior)
        precision[:, 0] = training.linear_prior
        steps = int(np.clip(training.epochs * len(rows) // BATCH, FEWEST_STEPS, training.most_steps))
        epochs = -(-steps * BATCH // len(rows))
        order = rng.permuted(np.tile(np.arange(len(rows)), (epochs, 1)), axis=1).ravel()
        batches = ints(order[: steps * BATCH].reshape(-1, BATCH))
        standard = floats((features - floats(mean)) / floats(spread))
        chosen = Examples(standard, examples.multiplicity[rows], examples.likelihood[rows])
        pull = floats(precision / len(rows))
        weights = _descend(floats(weights), floats(centre), pull, chosen, batches, training.rate)
    weights[:width] /= spread[:, None]
    weights[width] -= (mean[:, None] * weights[:width]).sum(axis=0)
    return ChoiceModel(floats(weights))


def softmax(scores: Floats, multiplicity: Floats) -> Floats:
    """The probability of each option, or of each one of those that it stands for."""
    scores = np.where(multiplicity > 0, scores, -1e30)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True)) * (multiplicity > 0)
    return floats(odds / np.maximum((odds * multiplicity).sum(axis=1, keepdims=True), 1e-30))


@register_jitable
def _forward(weights: Floats, options: Floats, units: Floats, scores: Floats) -> None:
    width = options.shape[1]
    np.dot(options, weights[:width], units)
    for option in range(len(options)):
        score = units[option, 0]
        for unit in range(1, UNITS):
            units[option, unit] = max(units[option, unit] + weights[width, unit], np.float32(0))
            score += units[option, unit] * weights[width + 1, unit]
        scores[option] = score


@kernel
def _scores(weights: Floats, features: Floats) -> Floats:
    scores = np.zeros(features.shape[:2], np.float32)
    units = np.zeros((features.shape[1], UNITS), np.float32)
    for row in range(len(features)):
        _forward(weights, features[row], units, scores[row])
    return scores


@kernel
def _descend(
    weights: Floats, centre: Floats, pull: Floats, examples: Examples, batches: Ints, rate: float
) -> Floats:
    """Adam, at a rate that falls to nothing."""
    _, options, width = examples.features.shape
    gradient, part = np.zeros(weights.shape, np.float32), np.zeros((width, UNITS), np.float32)
    first, second = np.zeros(weights.shape, np.float32), np.zeros(weights.shape, np.float32)
    units, odds = np.zeros((options, UNITS), np.float32), np.zeros(options, np.float32)
    for step in range(len(batches)):
        for row in batches[step]:
            _forward(weights, examples.features[row], units, odds)
            top, total, observed = np.float32(-1e30), 1e-30, 1e-30
            for option in range(options):
                if examples.multiplicity[row, option] > 0:
                    top = max(top, odds[option])
            for option in range(options):
                odds[option] = np.exp(min(odds[option] - top, 0)) * examples.multiplicity[row, option]
                total += odds[option]
                observed += odds[option] * examples.likelihood[row, option]
            for option in range(options):
                slope = np.float32(odds[option] * (1 / total - examples.likelihood[row, option] / observed))
                units[option, 0] = slope
                for unit in range(1, UNITS):
                    gradient[width + 1, unit] += slope * units[option, unit]
                    units[option, unit] = slope * weights[width + 1, unit] * (units[option, unit] > 0)
                    gradient[width, unit] += units[option, unit]
            np.dot(examples.features[row].T, units, part)
            for feature in range(width):
                for unit in range(UNITS):
                    gradient[feature, unit] += part[feature, unit]
        pace = rate * (1 - step / len(batches)) * np.sqrt(1 - 0.99 ** (step + 1)) / (1 - 0.9 ** (step + 1))
        for row in range(width + 2):
            for unit in range(UNITS):
                slope = gradient[row, unit] / BATCH + pull[row, unit] * (
                    weights[row, unit] - centre[row, unit]
                )
                first[row, unit] += 0.1 * (slope - first[row, unit])
                second[row, unit] += 0.01 * (slope * slope - second[row, unit])
                weights[row, unit] -= pace * first[row, unit] / (np.sqrt(second[row, unit]) + 1e-4)
                gradient[row, unit] = 0
    return weights
