"""What a change to the ontology would do to its procedures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from marshal_core.model.assessment import Assessment, Fault
from marshal_core.model.draft import Change, supposing
from marshal_core.model.edits import Edit, Table, touched
from marshal_core.model.formulas import Action, Atom, Quantified, walk
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place
from marshal_core.model.renaming import names_in
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World

_OF_THE_WORLD = frozenset({Table.CATEGORIES, Table.INSTANCES, Table.PREDICATES, Table.FACTS, Table.RULES})


class Effect(Enum):
    BREAKS = "breaks"
    UNCHECKS = "unchecks"
    MENDS = "mends"


class Impact(NamedTuple):
    procedure: str
    effect: Effect
    place: Place | None
    message: str


class Trial:
    """A change made on a copy of the world. Raises ChangeError if it does not fit.

    `suspects` are the procedures that it could affect, and `impact` judges them one at a time.
    """

    def __init__(
        self, world: World, changes: Sequence[Change], assessment: Callable[[str], Assessment]
    ) -> None:
        self._world, self._assessment = world, assessment
        with supposing(world.ontology, changes) as self._edits:
            left = set(world.ontology.procedures)
            suspects = _suspects(world, self._edits)
        self.suspects = sorted(
            (suspects | _suspects(world, self._edits)) & left & set(world.ontology.procedures)
        )

    def impact(self, name: str) -> Impact | None:
        before, after = self._assessment(name), assess(self._after, self._after.ontology.procedures[name])
        known = [_identity(fault) for fault in before.faults if not fault.waiver]
        for fault in after.faults:
            if not fault.waiver and _identity(fault) not in known:
                return Impact(name, Effect.BREAKS, fault.place, fault.message)
            if not fault.waiver:
                known.remove(_identity(fault))
        failed = {fault.place for fault in before.faults if not fault.waiver}
        if before.valid is False and after.valid is not False and failed.isdisjoint(after.unchecked):
            return Impact(name, Effect.MENDS, None, "Its faults go away.")
        for place, reason in after.unchecked.items():
            if place not in before.unchecked:
                return Impact(name, Effect.UNCHECKS, place, reason)
        return None

    @cached_property
    def _after(self) -> World:
        ontology = self._world.ontology.copy()
        ontology.apply(self._edits)
        return World(ontology, self._world.timed, self._world.caveat)


def _identity(fault: Fault) -> tuple[object, ...]:
    """Not its need or its words, which a merge respells."""
    return fault.place, fault.kind


def _suspects(world: World, edits: Sequence[Edit]) -> set[str]:
    """Those that name something edited, or use an action that can read it unnamed, and their callers."""
    ontology = world.ontology
    refs = touched(edits)
    instances = {name for kind, name in refs if kind is Kind.INSTANCE}
    instances.update(*(ontology.extension(name) for kind, name in refs if kind is Kind.CATEGORY))
    filings = {category for name in instances for category in ontology.instances.get(name, ())}
    predicates = {edit.key.predicate for edit in edits if edit.table is Table.FACTS}
    names = {ref.name for ref in refs}.union(instances, predicates, *map(ontology.supers, filings))
    found = {name for kind, name in refs if kind is Kind.PROCEDURE}
    if any(edit.table in _OF_THE_WORLD for edit in edits):
        derived = set(world.schema.rules)
        names |= derived | {name for name, a in ontology.actions.items() if _reads(a, instances, derived)}
        found |= _choosing_anything(ontology)
    todo = [*names, *found]
    while todo:
        fresh = set(ontology.procedures_mentioning(todo.pop())) - found
        found |= fresh
        todo += fresh
    return found


def _reads(action: Action, instances: set[str], derived: set[str]) -> bool:
    """Whether it may read a changed fact that none of its arguments is in."""
    parts = [*walk(action.precondition), *walk(action.effect)]
    return (
        bool(action.variables)
        or any(isinstance(part, Quantified) for part in parts)
        or any(isinstance(part, Atom) and (not part.terms or part.predicate in derived) for part in parts)
        or any(kind is Kind.INSTANCE and name in instances for kind, name in names_in(action))
    )


def _choosing_anything(ontology: Ontology) -> set[str]:
    return {
        name
        for name, procedure in ontology.procedures.items()
        if any(not choice.categories and not choice.options for choice in procedure.parameters)
    }
