"""Requirements about an action's own arguments, found from what happens to each thing or pair of things.

A condition shows in one of two ways. Its makers and breakers take turns, as loading and unloading do, or
it has one maker and lasts, as being labelled does.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from marshal_core.authoring.reading.plain_actions import AT_HAND
from marshal_core.authoring.rules.proposal import LEAST_SUPPORT, Condition, Requirement, Things, Use
from marshal_core.authoring.rules.traces import Traces

MOST_CHANGERS = 12
MOST_TRIALS = 150  # sets of changers that are tried for each first breaker
_MOST_GAPS = 20  # between two like changes, in which the missing changer is looked for
_BREAKS, _MAKES = 0, 1  # in the order in which one step does them

Numbers = NDArray[np.intp]
# Each is twice the number of a use, plus _BREAKS or _MAKES.
Changers = frozenset[int]


def own_requirements(traces: Traces, count: int, leeway: float) -> Iterator[Requirement]:
    """Those about `count` things that some steps meet, and at most the share `leeway` of the doings break."""
    histories = _Histories(traces, count)
    found = dict.fromkeys(each for use in histories.frequent for each in histories.taking_turns(use))
    if count:
        found |= dict.fromkeys(frozenset([2 * use + _MAKES]) for use in histories.frequent)
    for changers in found:
        yield from histories.requirements(changers, leeway)


class _Histories:
    """For each trace and each tuple of so many things, the moments at which it is in an action, in a row.

    A change is twice the number of its moment, plus _BREAKS or _MAKES.
    """

    def __init__(self, traces: Traces, count: int) -> None:
        numbers: dict[Use, int] = {}
        histories: dict[tuple[Things, int], dict[int, list[int]]] = defaultdict(dict)
        for at, (_, trace, _, link, _) in enumerate(traces.events):
            for terms in permutations(range(len(link.arguments)), count):
                if AT_HAND not in (things := tuple(link.arguments[term] for term in terms)):
                    number = numbers.setdefault(Use(link.target, terms), len(numbers))
                    histories[things, trace].setdefault(at, []).append(number)
        rows = {things: row for row, things in enumerate(dict.fromkeys(things for things, _ in histories))}
        self._uses, self._things = list(numbers), list(rows)
        self._uses_at = [uses for history in histories.values() for uses in history.values()]
        lengths = _numbers(map(len, histories.values()))
        # For each moment: the first moment of its history, and the row of its things.
        self._start = np.repeat(np.cumsum(lengths) - lengths, lengths)
        self._row = np.repeat(_numbers(rows[things] for things, _ in histories), lengths)
        # Each doing of a use, with its moment.
        self._use = _numbers(use for uses in self._uses_at for use in uses)
        self._moment = np.repeat(np.arange(len(self._uses_at)), _numbers(map(len, self._uses_at)))
        self._counts = np.bincount(self._use)
        self._moments = np.split(self._moment[np.argsort(self._use, kind="stable")], np.cumsum(self._counts))
        # A use with its arguments in another order gives the same conditions.
        self.frequent = [
            number
            for use, number in numbers.items()
            if self._counts[number] >= LEAST_SUPPORT and list(use.terms) == sorted(use.terms)
        ]

    def taking_turns(self, breaker: int) -> Iterator[Changers]:
        """The smallest sets with this breaker whose makers and breakers take turns, from the same start."""
        first = frozenset([2 * breaker + _BREAKS])
        queue, seen, found = deque([first]), {first}, list[Changers]()
        for _ in range(MOST_TRIALS):
            if not queue:
                break
            changers = queue.popleft()
            if any(each <= changers for each in found):
                continue
            if (missing := self._missing(changers)) is None:
                found.append(changers)
            elif len(changers) < MOST_CHANGERS:
                larger = [changers | {each} for each in sorted(missing) if each ^ 1 not in changers]
                queue += (each for each in larger if each not in seen)
                seen.update(larger)
        return (each for each in found if any(changer % 2 == _MAKES for changer in each))

    def requirements(self, changers: Changers, leeway: float) -> Iterator[Requirement]:
        """The uses at which the condition holds."""
        changes = self._changes(changers)
        firsts = self._firsts(changes)
        holds_at_first = bool(np.any(firsts % 2 == _BREAKS))
        lacking = np.unique(self._row[firsts[firsts % 2 == _MAKES] // 2]) if holds_at_first else firsts[:0]
        at_first = np.full(len(self._things), holds_at_first)
        at_first[lacking] = False
        latest = np.concatenate(([-1], changes))[np.searchsorted(changes, 2 * np.arange(len(self._row)))]
        is_changed = latest >= 2 * self._start
        holds = np.where(is_changed, latest % 2 == _MAKES, at_first[self._row])
        met, unmet = (
            np.bincount(self._use[where[self._moment]], minlength=len(self._uses))
            for where in (holds & is_changed, ~holds)
        )
        breakers, makers = (
            tuple(sorted(self._uses[each // 2] for each in changers if each % 2 == way))
            for way in (_BREAKS, _MAKES)
        )
        condition = Condition(makers, breakers, holds_at_first, frozenset(self._things[r] for r in lacking))
        for use in np.flatnonzero((met >= LEAST_SUPPORT) & (unmet <= leeway * self._counts)):
            yield Requirement(condition, self._uses[use])

    def _missing(self, changers: Changers) -> set[int] | None:
        """Changers of which the set needs one more, or None if it is whole."""
        changes = self._changes(changers)
        before, after = changes[:-1], changes[1:]
        twice = np.flatnonzero(
            (before % 2 == after % 2) & (self._start[before // 2] == self._start[after // 2])
        )
        if len(twice):
            nearest = twice[np.argsort(after[twice] - before[twice], kind="stable")[:_MOST_GAPS]]
            return min((self._between(before[at] + 1, after[at]) for at in nearest), key=len)
        firsts = self._firsts(changes)
        broken, made = (firsts[firsts % 2 == way] for way in (_BREAKS, _MAKES))
        _, ones, others = np.intersect1d(self._row[broken // 2], self._row[made // 2], return_indices=True)
        choices = (
            self._between(2 * self._start[one // 2] + _MAKES, one)
            | self._between(2 * self._start[other // 2] + _BREAKS, other)
            for one, other in zip(broken[ones], made[others], strict=True)
        )
        return min(choices, key=len, default=None)

    def _between(self, start: int, stop: int) -> set[int]:
        """The changers that would make a change of the same way as `start`, from there on."""
        changes = range(start, stop, 2)
        return {2 * use + change % 2 for change in changes for use in self._uses_at[change // 2]}

    def _changes(self, changers: Changers) -> Numbers:
        return np.unique(np.concatenate([2 * self._moments[each // 2] + each % 2 for each in changers]))

    def _firsts(self, changes: Numbers) -> Numbers:
        """The first change in each history."""
        firsts: Numbers = changes[np.diff(self._start[changes // 2], prepend=-1) > 0]
        return firsts


def _numbers(values: Iterable[int]) -> Numbers:
    return np.fromiter(values, np.intp)
