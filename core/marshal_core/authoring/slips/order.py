"""Steps that a procedure has in another order than its relatives.

Where just two procedures disagree, either may be the wrong one. Then the order that reads better is trusted.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from marshal_core.authoring.slips.relatives import Pair, Relative
from marshal_core.authoring.slips.suspicions import Citation, Move, Suspicion, Swap
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.slips.words import likeness
from marshal_core.model.slips import SlipKind

# Authors seldom reorder a copy, so less fidelity is needed here than for a missing step.
EVEN_FIDELITY = 1.5
_VOTE = 2.0  # in log odds
_FAR = 6  # rows
_CONTEXT = 8  # rows on either side, over which two orders are compared
_SUCCESSIONS, _SPREAD = 0.75, 0.3  # their weights in how well an order reads
_STRAYED = 0.2  # an author may as well have added steps of their own to the passage


class Successions:
    """How often each first word of a step follows each other in the library."""

    def __init__(self) -> None:
        self._pairs: Counter[tuple[str, str]] = Counter()

    def count(self, text: ProcedureText, by: int) -> None:
        for pair in pairwise(words.symbols[:1] for words in text.words):
            self._pairs[pair] += by

    def fluency(self, text: ProcedureText, rows: Sequence[int]) -> float:
        """How well some rows read in this order, in log odds: usual successions, and close mentions."""
        usual = sum(math.log(self._pairs[p] + 1) for p in pairwise(text.words[r].symbols[:1] for r in rows))
        last: dict[str, int] = {}
        spread = 0.0
        for at, row in enumerate(rows):
            for symbol in dict.fromkeys(text.words[row].pattern):
                spread += math.log(at - last.get(symbol, at - 1))
                last[symbol] = at
        return _SUCCESSIONS * usual - _SPREAD * spread


class _Witness(NamedTuple):
    odds: float  # that the difference is a slip, in one procedure or the other
    move: Move
    precedent: Citation


def misorderings(
    ours: ProcedureText, relatives: Sequence[Relative], usual: Successions
) -> Iterator[Suspicion]:
    witnesses: dict[int, list[_Witness]] = defaultdict(list)
    for relative in relatives:
        for witness in (*_moved(relative), *_strayed(relative)):
            witnesses[_seams(witness.move)[1]].append(witness)
    for found in witnesses.values():
        found.sort(key=lambda witness: -witness.odds)
        move = found[0].move
        start, middle, stop = _seams(move)
        rows = range(max(start - _CONTEXT, 0), min(stop + _CONTEXT, len(ours)))
        mended = [
            *range(rows.start, start),
            *range(middle, stop),
            *range(start, middle),
            *range(stop, rows.stop),
        ]
        sources = {witness.precedent.text for witness in found}
        votes = [1 if each.theirs in sources else _vote(each, start, middle, stop) for each in relatives]
        lean = (
            _VOTE * (sum(votes) - 1 - votes.count(-1))
            + usual.fluency(ours, mended)
            - usual.fluency(ours, rows)
        )
        real = sum(witness.odds for witness in found)
        chance = real / (1 + real) * (0.5 + math.tanh(lean / 2) / 2)
        precedents = tuple(witness.precedent for witness in found)
        yield Suspicion(
            SlipKind.ORDER, move.rows.start, chance / (1 - chance), precedents, move, votes.count(-1)
        )


def with_swaps(suspicions: Sequence[Suspicion]) -> list[Suspicion]:
    """The suspicions, in order, with one in place of each two moves that only exchange two steps."""
    found = dict(enumerate(suspicions))
    # A habit says only that a step belongs somewhere before its cue.
    moves = {at: s.remedy for at, s in found.items() if isinstance(s.remedy, Move) and s.cue is None}
    for one, other in combinations(moves, 2):
        if one in found and other in found and (swap := _swap(moves[one], moves[other])):
            likelier = max(found[one], found.pop(other), key=lambda each: each.odds)
            found[one] = likelier._replace(row=swap.first.start, remedy=swap)
    swaps = [each.remedy for each in found.values() if isinstance(each.remedy, Swap)]
    return [each for each in found.values() if not any(_explains(swap, each) for swap in swaps)]


def _explains(swap: Swap, other: Suspicion) -> bool:
    """Whether another suspicion only moves a step past one of the swapped ones, from between them."""
    if not isinstance(other.remedy, Move):
        return False
    start, _, stop = _seams(other.remedy)
    is_within = swap.first.start <= start and stop <= swap.second.stop
    return is_within and (start < swap.first.stop or stop > swap.second.start)


def _swap(one: Move, other: Move) -> Swap | None:
    """The swap that two moves add up to, if any."""
    (first, to), (second, other_to) = one, other
    if to in (second.start, second.stop) and other_to in (first.start, first.stop):
        return Swap(first, second)
    starts, middles, stops = zip(_seams(one), _seams(other), strict=True)
    start, stop = min(starts), max(stops)
    if stop - start == 3 and middles[0] != middles[1]:  # They reverse three rows.
        return Swap(range(start, start + 1), range(stop - 1, stop))
    return None


def _seams(move: Move) -> tuple[int, int, int]:
    """A move exchanges the rows from the first seam to the second with those from there to the third."""
    start, middle, stop = sorted((move.rows.start, move.rows.stop, move.before))
    return start, middle, stop


def _vote(relative: Relative, start: int, middle: int, stop: int) -> int:
    """Whether a relative that has only some of the rows is for the exchange (1), or against it (-1)."""
    kept = sum(relative.follows(seam - 1, seam) for seam in (start, middle, stop))
    made = sum(relative.follows(a - 1, b) for a, b in ((start, middle), (stop, start), (middle, stop)))
    return (made > kept) - (made < kept)


def _moved(relative: Relative) -> Iterator[_Witness]:
    """Each run of rows that they have elsewhere."""
    row_of = {pair.theirs: pair for pair in relative.pairs}
    moved = {pair.ours for pair in relative.moved}
    for first in relative.moved:
        if first.ours - 1 in moved and relative.follows(first.ours - 1, first.ours):
            continue
        length = 1
        while first.ours + length in moved and relative.follows(first.ours + length - 1, first.ours + length):
            length += 1
        rows, theirs = range(first.ours, first.ours + length), range(first.theirs, first.theirs + length)
        left, right = row_of.get(theirs.start - 1), row_of.get(theirs.stop)
        places = [*([left.ours + 1] if left else []), *([right.ours] if right else [])]
        if places := [place for place in places if not rows.start <= place <= rows.stop]:
            odds = relative.fidelity(rows.start, places[0]) / EVEN_FIDELITY * first.likeness**4 / length
            # A step that comes back far away, or that one of the two repeats, is more likely done again.
            odds /= max(abs(places[0] - rows.start) / _FAR, 1) ** 3 * _repeats(relative, first) ** 2
            yield _Witness(
                odds / 2 ** (2 - len(places)), Move(rows, places[0]), Citation(relative.theirs, theirs)
            )


def _repeats(relative: Relative, pair: Pair) -> int:
    """By how many the procedures differ in their copies of a step, counting from 1."""
    step = [relative.ours.words[pair.ours]]
    ours, theirs = (
        int((likeness(step, text.words) > 0.8).sum()) for text in (relative.ours, relative.theirs)
    )
    return 1 + abs(ours - theirs)


def _strayed(relative: Relative) -> Iterator[_Witness]:
    """The first or last step of a shared passage, which in ours stands alone among steps that they lack."""
    for left, right in relative.breaks:
        between = right.ours - left.ours - 1
        if relative.is_inner(left, right) and right.theirs == left.theirs + 1 and 1 < between < _FAR:
            attached = left.ours in relative.agreeing, right.ours + 1 in relative.agreeing
            if attached[0] != attached[1] and not relative.moved:
                stray, before = (right, left.ours + 1) if attached[0] else (left, right.ours)
                odds = relative.fidelity(*range(left.ours + 1, right.ours + 1)) / EVEN_FIDELITY
                odds *= _STRAYED * min(left.likeness, right.likeness) ** 4
                found = Citation(relative.theirs, range(stray.theirs, stray.theirs + 1))
                yield _Witness(odds, Move(range(stray.ours, stray.ours + 1), before), found)
