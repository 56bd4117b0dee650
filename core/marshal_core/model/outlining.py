"""New versions of a procedure with steps put in, replaced or taken out."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_core.model.procedures import Place, Procedure, Step


def spliced(procedure: Procedure, place: Place, remove: int, insert: Sequence[Step]) -> Procedure:
    """With `remove` siblings from the place on replaced by others. The place may be one past the last."""
    return structs.replace(procedure, steps=_spliced(procedure.steps, place, remove, tuple(insert)))


def replaced(procedure: Procedure, place: Place, step: Step) -> Procedure:
    return spliced(procedure, place, 1, [step])


def _spliced(
    steps: tuple[Step, ...], place: Place, remove: int, insert: tuple[Step, ...]
) -> tuple[Step, ...]:
    index = place[0]
    if len(place) > 1:
        children = _spliced(steps[index].children, place[1:], remove, insert)
        remove, insert = 1, (structs.replace(steps[index], children=children),)
    return steps[:index] + insert + steps[index + remove :]
