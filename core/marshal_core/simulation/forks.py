"""Following both sides of a fork in one state, and finding the side on which a condition fails."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from marshal_core.model.formulas import Term
from marshal_core.simulation.conditions import Binding, holds
from marshal_core.simulation.state import Doubt, Either, Fork, State, StoredValue, Truth

# How many forks one condition is split on.
MOST_SPLITS = 5


class Evaluation(NamedTuple):
    """A condition's truth, and the sides of the forks on which it is false."""

    truth: Truth
    sides: tuple[tuple[Fork, bool], ...] = ()


def evaluate(state: State, formula: Term, binding: Binding, splits: int = MOST_SPLITS) -> Evaluation:
    """A condition's truth: false if it is false on some way here that can certainly be taken.

    Two forks, one after the other, may hang on the same circumstance, so no failure that takes a side of
    each is certain.
    """
    known = holds(state, formula, binding)
    if not isinstance(known, Either) or not splits:
        return Evaluation(known)
    fork, result = known.fork, Evaluation(True)
    certain = state.sides.items() <= fork.within.items()
    for taken in (True, False):
        with state.supposing((fork, taken)):
            found = evaluate(state, formula, binding, splits - 1)
        if found.truth is False and certain:
            return Evaluation(False, ((fork, taken), *found.sides))
        if found.truth is not True:
            result = Evaluation(found.truth or Doubt(known.reason))
    return result


def decided_by(state: State, formula: Term, binding: Binding) -> tuple[Fork, bool] | None:
    """The earlier fork that alone decides a condition, and the side on which it holds."""
    known = holds(state, formula, binding)
    if not isinstance(known, Either) or known.fork.within != state.sides:
        return None
    truths = []
    for taken in (False, True):
        with state.supposing((known.fork, taken)):
            truths.append(holds(state, formula, binding))
    return (known.fork, truths[1] is True) if set(truths) == {False, True} else None


def both_ways(state: State, fork: Fork, follow: Callable[[bool], None]) -> None:
    """Follow each side from the same state, and leave one that stands for both."""
    mark, vague = state.mark(), state.vague
    written = {}
    for taken in (True, False):
        with state.supposing((fork, taken)):
            follow(taken)
            written[taken] = state.written(mark)
        vague += state.vague[len(mark.vague) :]
        state.undo(mark)
    keys = {**written[True], **written[False]}
    cells = {}
    for taken in (True, False):
        with state.supposing((fork, taken)):
            cells[taken] = [written[taken].get(key) or state.cell(*key) for key in keys]
    for key, skipped, done in zip(keys, cells[False], cells[True], strict=True):
        state.restore(key, _joined(fork, skipped, done))
    for each in vague[len(mark.vague) :]:
        state.blur(each)


def _joined(fork: Fork, skipped: StoredValue, taken: StoredValue) -> StoredValue:
    if skipped.value == taken.value:
        return taken if taken.cause else skipped
    return StoredValue(Either(f"It depends on which way {fork.site.name} goes.", fork, (skipped, taken)))
