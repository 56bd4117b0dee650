"""The discrete choice model, the case base, and case-based inference from the two."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Solution = TypeVar("Solution", bound=Hashable)
Reals = NDArray[np.float64]

# The precisions that are tried, for distances in [0, 1]. A few consistent answers would send it to infinity.
BETAS = np.array([3.0, 6.0, 12.0, 24.0])
# Anyone may press the wrong key, however clear the choice.
LAPSE = 0.02


class PairChoice(NamedTuple, Generic[Solution]):
    """A choice between two solutions. `weight` is below 1 where its problem is only similar."""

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
        comparisons: Iterable[PairChoice[Solution]] = (),
    ) -> None:
        self.candidates = candidates
        self.distances = cache(lambda solution: np.array([distance(solution, c) for c in candidates]))
        self.logs = np.zeros((len(candidates), len(BETAS)))
        for comparison in comparisons:
            self.observe(comparison)

    def observe(self, comparison: PairChoice[Solution]) -> None:
        """Take in one more choice."""
        better, worse = (self.distances(solution)[:, None] for solution in comparison[:2])
        self.logs += log_likelihood(better, worse, [comparison.weight])

    def ideal(self) -> tuple[Solution, float]:
        """The maximum-likelihood solution and beta. Ties go to the first candidate."""
        place, beta = np.unravel_index(self.logs.argmax(), self.logs.shape)
        return self.candidates[int(place)], float(BETAS[beta])

    def posterior(self) -> Reals:
        """The probabilities, candidates by precisions."""
        odds = np.exp(self.logs - self.logs.max())
        return np.asarray(odds / odds.sum())


Problem = TypeVar("Problem", bound=Hashable)
Similarity = TypeVar("Similarity", float, Reals)

NEAREST = 5
# Only the oldest cases are weighed for eviction, which keeps it linear in the size of the base.
OLDEST = 24


class CaseBase(Generic[Problem, Solution]):
    """Problems, each with the choices that were made in solving it.

    `distance` is in [0, 1]. With a `capacity`, the problems that others can best stand in for go first.
    """

    def __init__(self, distance: Callable[[Problem, Problem], float], capacity: int | None = None) -> None:
        self._distance, self._capacity = distance, capacity
        self.cases: dict[Problem, list[PairChoice[Solution]]] = {}  # the oldest first

    def store(self, problem: Problem, comparisons: Iterable[PairChoice[Solution]]) -> list[Problem]:
        """Add a problem's choices, and return the problems that were forgotten to make room."""
        self.cases[problem] = [*self.cases.pop(problem, ()), *comparisons]
        forgotten = []
        while self._capacity and len(self.cases) > self._capacity:
            forgotten.append(min(islice(self.cases, min(OLDEST, len(self.cases) - 1)), key=self._isolation))
            del self.cases[forgotten[-1]]
        return forgotten

    def nearest(self, problem: Problem, k: int = NEAREST) -> list[tuple[Problem, float]]:
        """The nearest problems, each with the weight that its comparisons have for this one."""
        found = heapq.nsmallest(
            k, ((p, self._distance(problem, p)) for p in self.cases), key=lambda pair: pair[1]
        )
        return [(other, relevance(1 - distance)) for other, distance in found if distance < 1]

    def retrieve(self, problem: Problem, k: int = NEAREST) -> list[PairChoice[Solution]]:
        """The choices of the nearest problems, weighted for this one."""
        nearest = self.nearest(problem, k)
        return [c._replace(weight=c.weight * weight) for other, weight in nearest for c in self.cases[other]]

    def _isolation(self, problem: Problem) -> float:
        return min(self._distance(problem, other) for other in self.cases if other != problem)


def relevance(similarity: Similarity) -> Similarity:
    """How much a choice counts for a problem that is this similar to its own."""
    return similarity * similarity * similarity
