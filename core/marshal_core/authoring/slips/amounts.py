"""Values that are far from what like steps use.

Each number is held against the numbers that might have been meant. A number is expected as often as other
procedures use it with the same unit, after the same verb and between the same words. Relatives that have the
same step are witnesses besides.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from statistics import geometric_mean
from typing import NamedTuple

from rapidfuzz.distance import Hamming, Indel

from marshal_core.authoring.slips.relatives import Relative
from marshal_core.authoring.slips.suspicions import LEAST_ODDS, Citation, Reword, Suspicion
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.slips.words import Amount, StepWords, have_other_units
from marshal_core.model.slips import SlipKind

# The chances that a value is ten times too large (or as many too small), and that it is otherwise wrong.
TENFOLD, OTHERWISE = 0.002, 0.012
_FAR = 2.5  # times larger or smaller
_LEAST_CHANGE = 0.05  # the chance that even a faithful copy means another value
_SAME_STEP = 0.7
_OWN_SHARE = 0.1  # how much a procedure repeats its own values
_SPREAD = {step: 0.4 ** abs(step) for step in range(-4, 5)}  # what a use counts for at nearby magnitudes

_Context = tuple[str, ...]
_Users = dict[ProcedureText, int]  # each with a row that has the number


class _Witness(NamedTuple):
    """A relative's number in the same step, with the chance that it is meant to be another than ours."""

    text: ProcedureText
    row: int
    size: float
    changed: float


def _contexts(words: StepWords, amount: Amount) -> tuple[_Context, ...]:
    """The contexts of an amount, from the widest to the narrowest."""
    unit, pattern = amount.unit, words.pattern
    return (unit,), (unit, "verb", pattern[:1]), (unit, amount.before, amount.after), (unit, pattern)


class UsualAmounts:
    """Which procedures use each number in each context."""

    def __init__(self) -> None:
        self._users: dict[_Context, dict[float, _Users]] = {}
        self._totals: Counter[_Context] = Counter()
        self._uses: dict[ProcedureText, dict[_Context, dict[float, int]]] = {}
        self._magnitudes: Counter[tuple[str, int]] = Counter()

    def add(self, text: ProcedureText) -> None:
        uses = self._uses[text] = {}
        for row, words in enumerate(text.words):
            for amount in words.amounts:
                for context in _contexts(words, amount):
                    uses.setdefault(context, {})[amount.size] = row
        for context, rows in uses.items():
            users = self._users.setdefault(context, {})
            for size, row in rows.items():
                users.setdefault(size, {})[text] = row
        self._count(uses, 1)

    def remove(self, text: ProcedureText) -> None:
        uses = self._uses.pop(text)
        for context, rows in uses.items():
            for size in rows:
                del self._users[context][size][text]
                if not self._users[context][size]:
                    del self._users[context][size]
        self._count(uses, -1)

    def _count(self, uses: Mapping[_Context, Collection[float]], by: int) -> None:
        for context, sizes in uses.items():
            self._totals[context] += by * len(sizes)
            if len(context) == 1:
                for size in sizes:
                    self._magnitudes[context[0], _magnitude(size)] += by

    def users(self, context: _Context, size: float) -> _Users:
        return self._users[context].get(size, {})

    def is_outnumbered(self, amount: Amount) -> bool:
        """Whether more procedures use ten times an amount, or a tenth of it."""
        own, *others = (
            len(self.users((amount.unit,), size)) for size in (amount.size, *_tenfold(amount.size))
        )
        return max(others) > own

    def chance(self, contexts: Sequence[_Context], size: float, ignored: Collection[ProcedureText]) -> float:
        """How likely a number is in these contexts, by all but some procedures.

        The more different numbers a context has, the likelier is a new one (Witten and Bell, 1991).
        """
        unit, near = contexts[0][0], _magnitude(size)
        around = sum(share * self._magnitudes[unit, near + step] for step, share in _SPREAD.items())
        chance = (around + 0.5) / (self._totals[contexts[0]] + 3) * _roundness(size)
        chances = []
        for context in contexts:
            users, novelty = self.users(context, size), len(self._users[context]) + 1
            count, total = len(users), self._totals[context]
            for text in ignored:
                count, total = count - (text in users), total - len(self._uses[text].get(context, ()))
            chances.append(chance := (count + novelty * chance) / (total + novelty))
        return geometric_mean(chances)


def _magnitude(size: float) -> int:
    """In thirds of a power of ten."""
    return math.floor(3 * math.log10(abs(size)) + 1e-9)


@lru_cache(maxsize=1 << 12)
def _roundness(size: float) -> float:
    """The share of the numbers within a power of ten that are this one. Few digits are likelier than many."""
    return 0.1 ** len(f"{abs(size):e}".partition("e")[0].replace(".", "").rstrip("0"))


@lru_cache(maxsize=1 << 12)
def _tenfold(size: float) -> tuple[float, float]:
    return float(f"{size * 10:.10g}"), float(f"{size / 10:.10g}")


def unusual_amounts(
    ours: ProcedureText, relatives: Sequence[Relative], usual: UsualAmounts
) -> Iterator[Suspicion]:
    own: dict[str, Counter[float]] = defaultdict(Counter)
    for words in ours.words:
        for amount in words.amounts:
            own[amount.unit][amount.size] += 1
    for row, words in enumerate(ours.words):
        having = [each for each in relatives if row in each.counterparts] if words.amounts else []
        for amount in words.amounts:
            theirs = [(each, size) for each in having if (size := _counterpart(each, row, amount))]
            against = sum(size == amount.size for _, size in theirs)
            if 2 * against >= len(theirs) and (theirs or not usual.is_outnumbered(amount)):
                continue
            witnesses = [_witness(each, row, size) for each, size in theirs]
            contexts = _contexts(words, amount)
            expected = partial(usual.chance, contexts, ignored=[ours, *(each.text for each in witnesses)])
            odds = _odds(amount.size, expected, own[amount.unit], witnesses)
            odds = {size: each for size, each in odds.items() if amount.room[0] < size < amount.room[1]}
            if sum(odds.values()) >= LEAST_ODDS:
                meant = max(odds, key=odds.__getitem__)
                agreeing = [(each.text, each.row) for each in witnesses if each.size == meant]
                if precedents := _precedents(ours, agreeing, contexts, meant, usual):
                    remedy = Reword(amount.start, amount.end, _spelling(precedents[0], amount.unit, meant))
                    yield Suspicion(SlipKind.VALUE, row, sum(odds.values()), precedents, remedy, against)


def _odds(
    written: float, usual: Callable[[float], float], own: Counter[float], witnesses: Sequence[_Witness]
) -> dict[float, float]:
    """For each other number, the odds that it was meant. `own` counts the procedure's numbers of the unit."""
    theirs = Counter(witness.size for witness in witnesses)
    far = sorted(size for size in theirs if not _is_near(size, written))
    chances = {size: usual(size) for size in dict.fromkeys((written, *_tenfold(written), *theirs))}
    weights = {}
    for meant in dict.fromkeys((written, *_tenfold(written), *far)):
        repeated = (own[meant] - (meant == written)) / (own.total() + 1)
        weight = (chances[meant] + _OWN_SHARE * repeated) * _error(written, meant, chances[written])
        for size, count in theirs.items():
            # Copies of one another are not independent witnesses.
            changed = min(each.changed for each in witnesses if each.size == size) / count
            kept = (1 - changed) * _error(size, meant, chances[size]) ** min(count, 2)
            # A change that is meant is seldom a large one.
            changed /= 1 if _is_near(size, meant) else 2 * count**0.5
            weight *= kept + changed * chances[size]
        weights[meant] = weight
    as_written = weights.pop(written)
    return {meant: weight / as_written for meant, weight in weights.items()}


def _is_near(one: float, other: float) -> bool:
    return 1 / _FAR < one / other < _FAR


def _error(written: float, meant: float, usual: float) -> float:
    """The chance that one number is written where another is meant."""
    return 1 if written == meant else TENFOLD if meant in _tenfold(written) else OTHERWISE * usual


def _counterpart(relative: Relative, row: int, amount: Amount) -> float | None:
    """The number that stands for one of ours in a relative's step."""
    pair = relative.counterparts[row]
    steps = relative.ours.words[row], relative.theirs.words[pair.theirs]
    if steps[0].text == steps[1].text:
        return amount.size
    own, other = ([each for each in words.amounts if each.unit == amount.unit] for words in steps)
    if len(own) != len(other):
        between = amount.before, amount.after
        own, other = (
            [each for each in side if (each.before, each.after) == between] for side in (own, other)
        )
    if len(own) != len(other):
        return amount.size if pair.likeness == 1 else None
    size = other[own.index(amount)].size
    return size if size == amount.size or pair.likeness >= _SAME_STEP else None


def _witness(relative: Relative, row: int, size: float) -> _Witness:
    their_row = relative.counterparts[row].theirs
    patterns = relative.ours.words[row].pattern, relative.theirs.words[their_row].pattern
    changed = _LEAST_CHANGE + 1 / relative.fidelity(row) + 2 * Indel.normalized_distance(*patterns)
    return _Witness(relative.theirs, their_row, size, min(changed, 0.95))


def _precedents(
    ours: ProcedureText,
    agreeing: Sequence[tuple[ProcedureText, int]],
    contexts: Sequence[_Context],
    meant: float,
    usual: UsualAmounts,
) -> tuple[Citation, ...]:
    """The relatives that have the number, or else the procedures that have it in the narrowest context."""
    for context in reversed(contexts):
        users = ((text, row) for text, row in usual.users(context, meant).items() if text is not ours)
        agreeing = agreeing or sorted(users, key=lambda user: user[0].name)
    return tuple(Citation(text, range(row, row + 1)) for text, row in agreeing)


def _spelling(precedent: Citation, unit: str, size: float) -> str:
    words = precedent.text.words[precedent.rows.start]
    return next(words.text[a.start : a.end] for a in words.amounts if (a.unit, a.size) == (unit, size))


def other_units(ours: ProcedureText, relatives: Sequence[Relative]) -> Iterator[Suspicion]:
    """Relatives have the same step and number, with another unit of the same kind: hours for minutes."""
    found: dict[tuple[int, Reword], list[tuple[float, Citation]]] = defaultdict(list)
    for relative in relatives:
        for row, their_row, likeness in relative.pairs:
            own, other = ours.words[row], relative.theirs.words[their_row]
            if likeness == 1 or Hamming.distance(own.symbols, other.symbols) > 1:
                continue
            for amount, theirs in zip(own.amounts, other.amounts, strict=False):
                if amount.size == theirs.size and have_other_units(amount, theirs):
                    remedy = Reword(amount.start, amount.stop, other.text[theirs.start : theirs.stop])
                    cited = Citation(relative.theirs, range(their_row, their_row + 1))
                    found[row, remedy].append((min(relative.fidelity(row) / 10, 0.9), cited))
    for (row, remedy), witnesses in found.items():
        against = sum(each.counterparts[row].likeness == 1 for each in relatives if row in each.counterparts)
        odds = sum(odds for odds, _ in witnesses) / (1 + 10 * against)
        yield Suspicion(SlipKind.VALUE, row, odds, tuple(cited for _, cited in witnesses), remedy, against)
