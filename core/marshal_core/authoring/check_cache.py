"""The assessments, readings and wordings of an open ontology's procedures, kept between edits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache, partial
from time import monotonic
from typing import TYPE_CHECKING

from marshal_core.authoring.reading.confirmations import Confirmable, doubts
from marshal_core.authoring.reading.updates import read_so_far, with_rest_unchecked
from marshal_core.model.approval import Standing, standing
from marshal_core.model.assessment import Assessment
from marshal_core.model.edits import Edit, Table
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Procedure, Step, StepKind, outline, targets_of
from marshal_core.simulation.checking import SavedChecks, assess
from marshal_core.simulation.world import World
from marshal_core.text.wording import display, step_text

if TYPE_CHECKING:
    from marshal_core.authoring.reading.linker import Linker

_MANY_UNREAD = 40
_STANDING_SECONDS = 1


class CheckCache:
    """A cache of what checking and linking find. Pass every edit of the ontology to `follow`.

    `epoch` counts the edits after which the same step may be worded or read differently.
    """

    def __init__(self, world: World) -> None:
        self.world, self.ontology = world, world.ontology
        self.epoch = 0
        self.worded = lru_cache(4096)(partial(step_text, self.ontology))
        self.read = lru_cache(8)(self._read)
        self._assessments: dict[str, Assessment] = {}
        self._standings: dict[str, tuple[float, Standing]] = {}
        self._doubted: tuple[Assessment | None, dict[Place, Confirmable]] = None, {}
        self.awaited: dict[str, Collection[str]] = {}
        self._called: dict[str, set[str]] = {}  # by each procedure that has an assessment
        self._saved: defaultdict[str, SavedChecks] = defaultdict(SavedChecks)

    @cached_property
    def linker(self) -> Linker:
        from marshal_core.authoring.reading.linker import Linker

        return Linker(self.ontology, lexicon=self.world.lexicon)

    def assessment(self, name: str) -> Assessment:
        if name not in self._assessments:
            procedure = self.ontology.procedures[name]
            self._called[name] = called_by(self.ontology, procedure)
            # In a procedure that calls itself, an edit also changes the steps before it.
            saved = None if name in self._called[name] else self._saved[name]
            found = assess(self.world, self._checkable(name), saved)
            self._assessments[name] = with_rest_unchecked(found, procedure) if name in self.awaited else found
        return self._assessments[name]

    def has_assessed(self, name: str) -> bool:
        return name in self._assessments

    def standing(self, name: str) -> Standing:
        """Where a procedure stands. It is kept for only a moment, since a picture's file may change."""
        now, kept = monotonic(), self._standings.get(name)
        if kept is None or now - kept[0] > _STANDING_SECONDS:
            kept = self._standings[name] = now, standing(self.ontology, name)
        return kept[1]

    def doubts(self, name: str) -> dict[Place, Confirmable]:
        """The steps of a procedure that a person can confirm."""
        if self._doubted[0] is not (assessment := self.assessment(name)):
            self._doubted = assessment, doubts(self.world, self._checkable(name))
        return self._doubted[1]

    def named(self, name: str, kind: Kind = Kind.INSTANCE) -> str:
        """A name as the window shows it."""
        return display(self.ontology, Ref(kind, name))

    def await_readings(self, name: str, texts: Collection[str]) -> None:
        """Note which words are being read. While there are many, checking stops at the first of them."""
        if self.awaited.pop(name, None) is not None or len(texts) > _MANY_UNREAD:
            self._assessments.pop(name, None)
        if len(texts) > _MANY_UNREAD:
            self.awaited[name] = texts

    def follow(self, edits: Sequence[Edit]) -> None:
        self.read.cache_clear()
        self._standings.clear()
        self.world.follow(edits)
        if "linker" in vars(self):
            self.linker.follow(edits)
        edited = {edit.key for edit in Table.PROCEDURES.edits_in(edits)}
        if all(map(_is_within_a_procedure, edits)):
            stale = {name for name, called in self._called.items() if called & edited}
        else:
            stale = set(self._called)
            self.epoch += 1
            self.worded.cache_clear()
            self._saved.clear()
        for name in [name for name in self._saved if edited != {name}]:
            del self._saved[name]
        for name in stale | edited:
            self._assessments.pop(name, None)
            self._called.pop(name, None)

    def _checkable(self, name: str) -> Procedure:
        procedure = self.ontology.procedures[name]
        return read_so_far(procedure, self.awaited[name]) if name in self.awaited else procedure

    def _read(self, text: str, procedure: Procedure, place: Place) -> Step:
        return self.linker.link(text, procedure, place, self.world).step


def called_by(ontology: Ontology, procedure: Procedure) -> set[str]:
    """The procedures that it calls, and those that they call in turn."""
    found, todo = set[str](), [procedure]
    while todo:
        calls = (step for _, step in outline(todo.pop().steps) if step.kind is StepKind.CALL)
        fresh = {name for step in calls for name in targets_of(step)} - found
        found |= fresh
        todo += [ontology.procedures[name] for name in fresh if name in ontology.procedures]
    return found


def _is_within_a_procedure(edit: Edit) -> bool:
    if Table.PROCEDURES.owns(edit):
        return _signature(edit.before) == _signature(edit.after)
    return edit.table in (Table.RUNS, Table.WORDS, Table.RECORDS, Table.COMMENTS)


def _signature(procedure: Procedure | None) -> object:
    return procedure and (procedure.title, procedure.parameters)
