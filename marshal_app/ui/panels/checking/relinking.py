"""Reading a procedure's words again, once the vocabulary has grown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from marshal_app.ui.session.desk import Desk
from marshal_core.authoring.reading.retyping import retyped
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import Change, supposing
from marshal_core.model.edits import inverse
from marshal_core.model.procedures import Procedure, outline, replaced


def with_relinking(desk: Desk, name: str, changes: Sequence[Change]) -> list[Change]:
    """The changes, and the procedure as its words read after them. What an author set by hand stays."""
    procedure = desk.ontology.procedures[name]
    worded = [(place, step) for place, step in outline(procedure.steps) if step.text]
    before = {place: desk.linker.link(step.text, procedure, place, desk.world) for place, step in worded}
    with _supposing(desk, changes):
        relinked: Procedure = desk.ontology.procedures[name]
        for place, step in worded:
            if before[place].unknown:
                after = desk.linker.link(step.text, relinked, place, desk.world).step
                relinked = replaced(relinked, place, retyped(relinked.step(place), before[place].step, after))
    return [*changes, SetProcedure(name, relinked)]


@contextmanager
def _supposing(desk: Desk, changes: Sequence[Change]) -> Iterator[None]:
    followers, edits = (desk.world, desk.linker), []
    try:
        with supposing(desk.ontology, changes) as edits:
            for follower in followers:
                follower.follow(edits)
            yield
    finally:
        for follower in followers:
            follower.follow(inverse(edits))
