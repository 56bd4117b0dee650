"""Reading the stored procedures again, with what the ontology and the library have taught since."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from marshal_core.model.approval import begins_draft
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import Change, Draft
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Literal
from marshal_core.model.formulas import walk
from marshal_core.model.procedures import Basis, Place, Procedure, Step, StepKind, numbers, outline, replaced

if TYPE_CHECKING:
    from marshal_core.authoring.reading.linker import Linker
    from marshal_core.simulation.world import World

LABEL = "Read the library again"


class RereadStep(Struct, frozen=True):
    """A step whose reading would change. `wording.reading_text` puts each side into words."""

    place: Place
    number: str
    before: Step
    after: Step


class Rereading(Change, frozen=True):
    """The preview of one procedure's new readings, and the change that stores them."""

    name: str
    procedure: Procedure  # as it was when it was read
    steps: tuple[RereadStep, ...]
    becomes_draft: bool = False

    def apply(self, draft: Draft) -> None:
        if draft.ontology.procedures.get(self.name) != (procedure := self.procedure):
            raise ChangeError(f"“{self.name}” has changed since it was read. Read the library again.")
        for step in self.steps:  # In reading order, so a step's children are replaced after it.
            procedure = replaced(procedure, step.place, step.after)
        SetProcedure(self.name, procedure).apply(draft)


def reread_library(linker: Linker, world: World) -> Iterator[Rereading]:
    """One for each procedure that would change, by name. Pass them all to one `History.do`.

    Confirmed steps, words, values and limits stay as they are. A linker that has no encoder knows no better
    than what was assumed, so only an exact reading replaces one then.
    """
    rereadings = (reread(linker, world, name) for name in sorted(linker.ontology.procedures))
    return (rereading for rereading in rereadings if rereading.steps)


def reread(linker: Linker, world: World, name: str) -> Rereading:
    """One procedure's, which has no steps if none would change."""
    procedure = linker.ontology.procedures[name]
    read, numbered = dict(outline(linker.link_all(procedure, world).steps)), numbers(procedure.steps)
    steps = tuple(
        RereadStep(place, numbered[place], step, after)
        for place, step in outline(procedure.steps)
        if (after := _taken(step, read[place], bool(linker.meanings))) != step
    )
    return Rereading(name, procedure, steps, bool(steps) and begins_draft(linker.ontology, name))


def _taken(old: Step, new: Step, by_meaning: bool) -> Step:
    """The step with as much of its new reading as may be taken."""
    if new.kind is StepKind.ACTION:  # Its links stand without its values, which other kinds' do not.
        new = structs.replace(new, quantity=old.quantity, seconds=old.seconds, times=old.times)
    exact = new.kind is not StepKind.TEXT and new.basis is Basis.WORDS and not new.unread
    if (
        old.basis is Basis.CONFIRMED
        or old.kind is new.kind is StepKind.TEXT
        or (old.kind is not StepKind.TEXT and not (by_meaning or exact))
        or _stated(new) != _stated(old)
    ):
        return old
    return structs.replace(new, pictures=old.pictures, children=old.children)


def _stated(step: Step) -> tuple[object, ...]:
    """Its words, values and limits."""
    terms = walk(step.condition) if step.condition else ()
    return step.text, step.quantity, step.seconds, step.times, [t for t in terms if isinstance(t, Literal)]
