"""A model of choosing one option among several: a softmax over a small network's scores.

It starts from given linear weights, and moves from them only as far as the examples warrant.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from marshal_core.curation.evidence.arrays import Floats, Ints, floats, ints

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
        return floats(self.weights[-1] @ _units(self.weights, features)).reshape(features.shape[:2])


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


def _units(weights: Floats, features: Floats) -> Floats:
    """A row for each unit, with what it makes of each option of all examples. numpy is quick on long rows."""
    sums = weights[:-2].T @ features.reshape(-1, features.shape[2]).T
    sums[1:] += weights[-2, 1:, None]
    np.maximum(sums[1:], np.zeros(sums.shape[1], np.float32), out=sums[1:])
    return sums


def _descend(
    weights: Floats, centre: Floats, pull: Floats, examples: Examples, batches: Ints, rate: float
) -> Floats:
    """Adam, at a rate that falls to nothing."""
    first, second = np.zeros((2, *weights.shape), np.float32)
    for step, rows in enumerate(batches):
        gradient = _gradient(weights, Examples(*(part[rows] for part in examples)))
        slope = gradient / BATCH + pull * (weights - centre)
        first += 0.1 * (slope - first)
        second += 0.01 * (slope * slope - second)
        pace = rate * (1 - step / len(batches)) * (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
        weights -= pace * first / (np.sqrt(second) + 1e-4)
    return weights


def _gradient(weights: Floats, examples: Examples) -> Floats:
    """That of the examples' negative log-likelihood. The linear unit's bias and output are fixed."""
    features, multiplicity, likelihood = examples
    units = _units(weights, features)
    expected = softmax((weights[-1] @ units).reshape(multiplicity.shape), multiplicity) * multiplicity
    observed = expected * likelihood
    slopes = (expected - observed / (observed.sum(axis=1, keepdims=True) + 1e-30)).ravel()
    inner = (units > 0) * slopes
    inner[0] = slopes
    gradient = np.empty_like(weights)
    gradient[:-2] = (inner @ features.reshape(len(slopes), -1)).T * weights[-1]
    gradient[-2], gradient[-1] = inner.sum(axis=1) * weights[-1], units @ slopes
    gradient[-2:, 0] = 0
    return gradient
