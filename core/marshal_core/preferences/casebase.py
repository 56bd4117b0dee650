"""Problems, each stored with the comparisons that were made in solving it."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Generic, TypeVar

from marshal_core.preferences.inference import Comparison, Reals, Solution

Problem = TypeVar("Problem", bound=Hashable)
Similarity = TypeVar("Similarity", float, Reals)

NEAREST = 5
# Only the oldest cases are weighed for eviction, which keeps it linear in the size of the base.
OLDEST = 24


class CaseBase(Generic[Problem, Solution]):
    """`distance` is in [0, 1]. With a `capacity`, the problems that others can best stand in for go first."""

    def __init__(self, distance: Callable[[Problem, Problem], float], capacity: int | None = None) -> None:
        self._distance, self._capacity = distance, capacity
        self.cases: dict[Problem, list[Comparison[Solution]]] = {}  # the oldest first

    def store(self, problem: Problem, comparisons: Iterable[Comparison[Solution]]) -> list[Problem]:
        """Returns the problems that were forgotten to make room."""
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

    def retrieve(self, problem: Problem, k: int = NEAREST) -> list[Comparison[Solution]]:
        nearest = self.nearest(problem, k)
        return [c._replace(weight=c.weight * weight) for other, weight in nearest for c in self.cases[other]]

    def _isolation(self, problem: Problem) -> float:
        return min(self._distance(problem, other) for other in self.cases if other != problem)


def relevance(similarity: Similarity) -> Similarity:
    """How much a choice counts for a problem that is this similar to its own."""
    return similarity * similarity * similarity
