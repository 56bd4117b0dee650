"""The discrete choice model, and case-based inference from it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Solution = TypeVar("Solution", bound=Hashable)
Reals = NDArray[np.float64]

# The precisions that are tried, for distances in [0, 1]. A few consistent answers would send it to infinity.
BETAS = np.array([3.0, 6.0, 12.0, 24.0])
# Anyone may press the wrong key, however clear the choice.
LAPSE = 0.02


class Comparison(NamedTuple, Generic[Solution]):
    """`weight` is less than 1 where it was made for a problem that is only similar."""

    better: Solution
    worse: Solution
    weight: float = 1.0


def choice_probability(beta: ArrayLike, better: ArrayLike, worse: ArrayLike) -> Reals:
    """P(y > z) = 1 / (1 + exp(-beta (D(z, y*) - D(y, y*)))), from their distances to the ideal solution."""
    return np.asarray(1 / (1 + np.exp(-np.multiply(beta, np.subtract(worse, better)))))


def log_likelihood(better: ArrayLike, worse: ArrayLike, weights: ArrayLike) -> Reals:
    """The CBI equation. The last axis runs over comparisons, and comes back running over BETAS."""
    distances = (np.asarray(each)[..., None] for each in (better, worse))
    chances = LAPSE + (1 - 2 * LAPSE) * choice_probability(BETAS, *distances)
    return np.asarray((np.log(chances) * np.asarray(weights)[..., None]).sum(axis=-2))


class Belief(Generic[Solution]):
    """How plausible each candidate is as the ideal solution, with each precision."""

    def __init__(
        self,
        candidates: Sequence[Solution],
        distance: Callable[[Solution, Solution], float],
        comparisons: Iterable[Comparison[Solution]] = (),
    ) -> None:
        self.candidates, self._distance = candidates, distance
        self._columns: dict[Solution, Reals] = {}
        self.logs = np.zeros((len(candidates), len(BETAS)))
        for comparison in comparisons:
            self.observe(comparison)

    def distances(self, solution: Solution) -> Reals:
        if solution not in self._columns:
            self._columns[solution] = np.array([self._distance(solution, other) for other in self.candidates])
        return self._columns[solution]

    def observe(self, comparison: Comparison[Solution]) -> None:
        better, worse = (self.distances(solution)[:, None] for solution in comparison[:2])
        self.logs += log_likelihood(better, worse, [comparison.weight])

    def ideal(self) -> tuple[Solution, float]:
        """The maximum-likelihood solution and beta. Ties go to the first candidate."""
        place, beta = np.unravel_index(self.logs.argmax(), self.logs.shape)
        return self.candidates[int(place)], float(BETAS[beta])

    def posterior(self) -> Reals:
        odds = np.exp(self.logs - self.logs.max())
        return np.asarray(odds / odds.sum())
