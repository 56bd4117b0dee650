"""Which procedures are written alike, and which of their steps stand for each other."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.slips.words import StepWords, likeness

MOST_RELATIVES = 12
# Of the procedures that share a phrase, only so many are looked at. That keeps the search linear.
_MOST_SHARING = 32
_LEAST_PHRASES = 6
_ALIKE = 0.5
_SAME_STEP = 0.7
_MOST_MATCHES = 6
_RUN_BONUS = 0.05
_STEP_WORDS = 10
_UNSEEN_DIFFERENCES = 0.3  # even a perfect copy might have had one


class PhraseIndex:
    """Procedures, by their numbers, under each of their phrases."""

    def __init__(self, phrased: Sequence[NDArray[np.int64]]) -> None:
        self._phrased = phrased
        every = np.concatenate([*phrased, np.empty(0, np.int64)])
        order = np.argsort(every, kind="stable")
        self._phrases = every[order]
        self._owners = np.repeat(np.arange(len(phrased)), [len(each) for each in phrased])[order]
        self._positions = np.empty_like(order)
        self._positions[order] = np.arange(len(order))
        self._starts = np.cumsum([0, *map(len, phrased)])

    def relatives(self, ours: int) -> list[int]:
        """The procedures that share most phrases with one, the closest first."""
        first, last = (np.searchsorted(self._phrases, self._phrased[ours], s) for s in ("left", "right"))
        own = self._positions[self._starts[ours] : self._starts[ours + 1]]
        sizes = np.minimum(last - first, _MOST_SHARING)
        starts = np.clip(own - _MOST_SHARING // 2, first, last - sizes)
        rows = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        others, shared = np.unique(self._owners[rows], return_counts=True)
        best = np.argsort(-shared, kind="stable")[: MOST_RELATIVES + 1]
        return [int(others[at]) for at in best if others[at] != ours and shared[at] >= _LEAST_PHRASES]


class Pair(NamedTuple):
    """One of our steps and the relative's step that stands for it."""

    ours: int
    theirs: int
    likeness: float


def align(ours: Sequence[StepWords], theirs: Sequence[StepWords]) -> tuple[list[Pair], list[Pair]]:
    """The pairs that are in the same order on both sides, and those that break that order."""
    scores = likeness(ours, theirs)
    matches = _matches(scores)
    pairs = _best_chain(matches, len(theirs))
    used_ours, used_theirs = {pair.ours for pair in pairs}, {pair.theirs for pair in pairs}
    moved = []
    for match in sorted(matches, key=lambda match: -match.likeness):
        free = match.ours not in used_ours and match.theirs not in used_theirs
        if free and match.likeness >= _SAME_STEP:
            used_ours.add(match.ours)
            used_theirs.add(match.theirs)
            moved.append(match)
    return pairs, sorted(moved)


def _matches(scores: NDArray[np.float32]) -> list[Pair]:
    """Like steps, row by row. Of a step that is repeated often, only the nearest are kept."""
    alike = scores >= _ALIKE
    for row in np.flatnonzero(alike.sum(axis=1) > _MOST_MATCHES):
        distances = np.abs(np.arange(scores.shape[1]) - row)
        alike[row, np.lexsort((distances, -scores[row]))[_MOST_MATCHES:]] = False
    rows, columns = np.nonzero(alike)
    return list(map(Pair, rows.tolist(), columns.tolist(), scores[rows, columns].tolist()))


def _best_chain(matches: Sequence[Pair], columns: int) -> list[Pair]:
    """The matches that keep their order on both sides and are most alike in all. Runs are preferred."""
    ending = [(0.0, -1)] * (columns + 1)  # the best chain of the rows above that ends before each column
    chains: dict[tuple[int, int], tuple[float, int]] = {}
    previous, row = [], 0
    for at, (ours, theirs, score) in enumerate(matches):
        if ours != matches[row].ours:
            for match in matches[row:at]:
                ending[match.theirs + 1] = max(ending[match.theirs + 1], chains[match[:2]])
            row = at
        total, before = max(ending[: theirs + 1])
        if (run := chains.get((ours - 1, theirs - 1))) and run[0] + _RUN_BONUS > total:
            total, before = run[0] + _RUN_BONUS, run[1]
        chains[ours, theirs] = total + score - 0.4, at
        previous.append(before)
    chain, at = [], max(chains.values(), default=(0, -1))[1]
    while at >= 0:
        chain.append(matches[at])
        at = previous[at]
    return chain[::-1]


class Relative:
    """Another procedure, aligned with ours. A seam is the place before one of our rows, or the end."""

    def __init__(self, ours: ProcedureText, theirs: ProcedureText) -> None:
        self.ours, self.theirs = ours, theirs
        self.pairs, self.moved = align(ours.words, theirs.words)
        self.counterparts = {pair.ours: pair for pair in (*self.pairs, *self.moved)}
        self.agreeing: set[int] = set()  # the seams at which they go on as we do
        self.breaks: list[tuple[Pair, Pair]] = []  # the pairs on either side of each difference
        chain = [Pair(-1, -1, 1), *self.pairs, Pair(len(ours), len(theirs), 1)]
        for left, right in pairwise(chain):
            if right.ours - left.ours == right.theirs - left.theirs == 1:
                self.agreeing.add(right.ours)
            else:
                self.breaks.append((left, right))

    def is_inner(self, left: Pair, right: Pair) -> bool:
        """Whether a break has shared steps on both sides."""
        return left.ours >= 0 and right.ours < len(self.ours)

    def fidelity(self, *seams: int) -> float:
        """How many shared steps there are to each difference, leaving out the differences at some seams."""
        others = sum(size for span, size in self._differences if not any(seam in span for seam in seams))
        return len(self.counterparts) / (others + _UNSEEN_DIFFERENCES)

    @cached_property
    def _differences(self) -> list[tuple[range, float]]:
        """The seams of each stretch between equal steps, with its size. That of a lost step is about 1.

        Words are compared across the ends of steps, since dividing a step in two changes nothing.
        """
        first, last = self.pairs[0], self.pairs[-1]
        ends = Pair(first.ours - 1, first.theirs - 1, 1), Pair(last.ours + 1, last.theirs + 1, 1)
        found = []
        for left, right in pairwise([ends[0], *(pair for pair in self.pairs if pair.likeness == 1), ends[1]]):
            rows, their_rows = range(left.ours + 1, right.ours), range(left.theirs + 1, right.theirs)
            ours = self.ours.symbols(rows.start, rows.stop)
            theirs = self.theirs.symbols(their_rows.start, their_rows.stop)
            if size := min(Indel.distance(ours, theirs) / _STEP_WORDS, max(len(rows), len(their_rows))):
                # A long stretch is many differences, and a slip explains only one of them.
                spans = [range(row, row + 2) for row in rows] or [range(rows.start, rows.start + 1)]
                found += [(span, size / len(spans)) for span in spans]
        return found

    def follows(self, first: int, second: int) -> bool:
        """Whether they have these two of our rows one straight after the other."""
        one, other = self.counterparts.get(first), self.counterparts.get(second)
        return one is not None and other is not None and other.theirs == one.theirs + 1
