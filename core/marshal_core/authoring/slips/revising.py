"""The changes that mend a slip. Each is refused if the procedure is no longer as it was when it was found."""

from __future__ import annotations

from msgspec import structs

from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.lines import Line, flattened, nested
from marshal_core.authoring.typing_buffer import TypingBuffer
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import Change, Draft
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Choice, Procedure, spans_of
from marshal_core.model.records import short_digest
from marshal_core.model.spans import refitted
from marshal_core.simulation.world import World


class ReplaceLines(Change, frozen=True):
    """Put other lines in place of those from `start` to `stop` of a procedure's flattened outline.

    `seen` is the digest of its steps. `parameters` are those that the new lines need.
    """

    name: str
    seen: str
    start: int
    stop: int
    lines: tuple[Line | int, ...]  # a number stands for the line that is there now
    parameters: tuple[Choice, ...] = ()

    def apply(self, draft: Draft) -> None:
        procedure = _unchanged(draft, self.name, self.seen)
        lines = flattened(procedure.steps)
        lines[self.start : self.stop] = [lines[new] if isinstance(new, int) else new for new in self.lines]
        parameters = procedure.parameters + self.parameters
        SetProcedure(self.name, structs.replace(procedure, steps=nested(lines), parameters=parameters)).apply(
            draft
        )


class RetypeLine(Change, frozen=True):
    """Change a line's words as an author would by typing, so that its value and its links follow."""

    name: str
    seen: str
    item: int
    old: str
    new: str

    def apply(self, draft: Draft) -> None:
        procedure = _unchanged(draft, self.name, self.seen)
        lines = flattened(procedure.steps)
        typing = TypingBuffer(CheckCache(World(draft.ontology)), set())
        words = refitted(spans_of(lines[self.item].step), self.new)
        step = typing.reworded(procedure, lines, self.item, self.old, words)
        lines[self.item] = lines[self.item]._replace(step=step)
        SetProcedure(self.name, structs.replace(procedure, steps=nested(lines))).apply(draft)


class AddProcedure(Change, frozen=True):
    """Create a procedure, and never replace one."""

    name: str
    procedure: Procedure

    def apply(self, draft: Draft) -> None:
        draft.claim(Kind.PROCEDURE, self.name)
        SetProcedure(self.name, self.procedure).apply(draft)


def _unchanged(draft: Draft, name: str, seen: str) -> Procedure:
    draft.require(Kind.PROCEDURE, name)
    procedure = draft.ontology.procedures[name]
    if short_digest(procedure.steps) != seen:
        raise ChangeError("The procedure has changed since. Nothing was done: please look again.")
    return procedure
