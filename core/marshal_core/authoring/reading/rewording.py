"""Reading a step again after somebody else has reworded it."""

from __future__ import annotations

from collections.abc import Callable

from marshal_core.authoring.reading.overrides import retyped
from marshal_core.authoring.reading.updates import with_reading
from marshal_core.formats.returns.revision import Reword
from marshal_core.model.procedures import Basis, Place, Procedure, Step


def as_if_typed(read: Callable[[str, Procedure, Place], Step]) -> Reword:
    """A way to reword steps that keeps what their author set by hand, as typing does."""

    def reword(step: Step, old: str, new: str, procedure: Procedure, place: Place) -> Step:
        before, now = read(old, procedure, place), read(new, procedure, place)
        return retyped(with_reading(step, before) if step.basis is Basis.ASSUMED else step, before, now)

    return reword
