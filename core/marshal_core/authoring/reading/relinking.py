"""Reading a procedure's words again, once the vocabulary has grown."""

from __future__ import annotations

from collections.abc import Sequence

from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.reading.overrides import retyped
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import Change, perform
from marshal_core.model.procedures import outline, replaced
from marshal_core.simulation.world import World


def with_relinking(world: World, linker: Linker, name: str, changes: Sequence[Change]) -> list[Change]:
    """The changes, and the procedure as its words read after them. What an author set by hand stays."""
    procedure = world.ontology.procedures[name]
    worded = [(place, step) for place, step in outline(procedure.steps) if step.text]
    before = {place: linker.link(step.text, procedure, place, world) for place, step in worded}
    overlay = world.ontology.overlay()
    edits = perform(overlay, changes)
    new_world, new_linker = World(overlay, world.timed, world.caveat), Linker(overlay)
    new_linker.lexicon.start_from(linker.lexicon)
    new_linker.follow(edits)
    relinked = overlay.procedures[name]
    for place, step in worded:
        if before[place].unknown:
            after = new_linker.link(step.text, relinked, place, new_world).step
            relinked = replaced(relinked, place, retyped(relinked.step(place), before[place].step, after))
    return [*changes, SetProcedure(name, relinked)]
