"""New versions of a procedure with steps put in, replaced or taken out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from msgspec import structs

from marshal_core.model.procedures import Place, Procedure, Step

T = TypeVar("T")


def spliced(procedure: Procedure, place: Place, remove: int, insert: Sequence[Step]) -> Procedure:
    """With `remove` siblings from the place on replaced by others. The place may be one past the last."""
    return structs.replace(procedure, steps=_spliced(procedure.steps, place, remove, tuple(insert)))


def replaced(procedure: Procedure, place: Place, step: Step) -> Procedure:
    return spliced(procedure, place, 1, [step])


def differing(old: Sequence[T], new: Sequence[T]) -> tuple[int, int, int]:
    """Where two sequences begin to differ, and where the difference ends in the one and in the other."""
    start, old_stop, new_stop = 0, len(old), len(new)
    while start < min(old_stop, new_stop) and old[start] == new[start]:
        start += 1
    while start < min(old_stop, new_stop) and old[old_stop - 1] == new[new_stop - 1]:
        old_stop, new_stop = old_stop - 1, new_stop - 1
    return start, old_stop, new_stop


def _spliced(
    steps: tuple[Step, ...], place: Place, remove: int, insert: tuple[Step, ...]
) -> tuple[Step, ...]:
    index = place[0]
    if len(place) > 1:
        children = _spliced(steps[index].children, place[1:], remove, insert)
        remove, insert = 1, (structs.replace(steps[index], children=children),)
    return steps[:index] + insert + steps[index + remove :]
