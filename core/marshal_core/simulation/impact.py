"""What a change to the ontology would do to its procedures."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from marshal_core.model.assessment import Assessment, Fault, unwaived
from marshal_core.model.draft import Change, perform
from marshal_core.model.edits import Edit, Table, touched
from marshal_core.model.formulas import Action, Atom, Compound, Quantified, walk
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place
from marshal_core.model.substitution import names_in
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World


class ImpactKind(Enum):
    """What a change does to a procedure."""

    BREAKS = "breaks"
    UNCHECKS = "unchecks"
    MENDS = "mends"


class Impact(NamedTuple):
    """What a change does to one procedure, with the first step that shows it."""

    procedure: str
    effect: ImpactKind
    place: Place | None
    message: str


class ImpactCheck:
    """A change made on a copy of the world. Raises ChangeError if it does not fit.

    `suspects` are the procedures that it could affect, the likeliest first. `impact` judges one of them.
    """

    def __init__(
        self, world: World, changes: Sequence[Change], assessment: Callable[[str], Assessment]
    ) -> None:
        self._world, self._assessment = world, assessment
        overlay = world.ontology.overlay()
        self._edits = perform(overlay, changes)
        suspects = _suspects(overlay, world, self._edits) | _suspects(world.ontology, world, self._edits)
        kept = overlay.procedures.keys() & world.ontology.procedures.keys()
        self.suspects = [name for name in suspects if name in kept]

    def impact(self, name: str) -> Impact | None:
        before, after = self._assessment(name), assess(self._after, self._after.ontology.procedures[name])
        known = [_identity(fault) for fault in unwaived(before)]
        for fault in unwaived(after):
            if _identity(fault) not in known:
                return Impact(name, ImpactKind.BREAKS, fault.place, fault.message)
            known.remove(_identity(fault))
        failed = {fault.place for fault in unwaived(before)}
        if before.valid is False and after.valid is not False and failed.isdisjoint(after.unchecked):
            return Impact(name, ImpactKind.MENDS, None, "Its faults go away.")
        if before.statuses and before.statuses.keys() <= before.unchecked.keys():
            return None  # Nothing of it was checked anyway.
        for place, reason in after.unchecked.items():
            if place not in before.unchecked:
                return Impact(name, ImpactKind.UNCHECKS, place, reason)
        return None

    @cached_property
    def _after(self) -> World:
        ontology = self._world.ontology.copy()
        ontology.apply(self._edits)
        return World(ontology, self._world.timed, self._world.caveat)


def _identity(fault: Fault) -> tuple[object, ...]:
    """Not its need or its words, which a merge respells."""
    return fault.place, fault.kind


def _suspects(ontology: Ontology, world: World, edits: Sequence[Edit]) -> dict[str, None]:
    """Those that name something edited, then those that may read it unnamed, each with its callers."""
    refs = touched(edits)
    refiled = {edit.key for edit in Table.INSTANCES.edits_in(edits)}
    refiled.update(*(ontology.extension(name) for kind, name in refs if kind is Kind.CATEGORY))
    instances = refiled | {name for kind, name in refs if kind is Kind.INSTANCE}
    predicates = {edit.key.predicate for edit in Table.FACTS.edits_in(edits)}
    predicates |= {name for kind, name in refs if kind is Kind.PREDICATE}
    anyhow = refiled or any(edit.table is Table.RULES for edit in edits)
    derived = {name for name, sources in world.schema.sources.items() if anyhow or sources & predicates}
    shift = _WorldChange(instances, _above(ontology, refiled), predicates | derived, derived, bool(refiled))
    readers = {name for name, action in ontology.actions.items() if shift.reaches(action)}
    edited = [name for kind, name in refs if kind is Kind.PROCEDURE]
    found = _with_users(
        ontology, edited, {ref.name for ref in refs if ref.kind is not Kind.INSTANCE} | refiled
    )
    loose = _choosing_anything(ontology) if instances else ()
    return found | _with_users(
        ontology, loose, instances | _above(ontology, instances) | shift.predicates | readers
    )


class _WorldChange(NamedTuple):
    """What the edits changed in the world."""

    instances: set[str]
    categories: set[str]  # whose members are others now
    predicates: set[str]
    derived: set[str]
    refiled: bool

    def reaches(self, action: Action) -> bool:
        """Whether the action may read a change that none of its arguments has a part in."""
        body = Compound("and", (action.precondition, action.effect))
        for part in walk(Quantified("exists", action.variables, body) if action.variables else body):
            match part:
                case str() if part in self.instances:
                    return True
                case Atom(name, terms) if name in (self.derived if terms else self.predicates):
                    return True
                case Quantified(variables=variables):
                    names = {name for _, name in names_in(part)}
                    over_all = self.refiled and not all(variable.categories for variable in variables)
                    if over_all or names & self.predicates or names & self.categories:
                        return True
        return False


def _above(ontology: Ontology, instances: Iterable[str]) -> set[str]:
    filings = {category for name in instances for category in ontology.instances.get(name, ())}
    return set[str]().union(*map(ontology.supers, filings))


def _with_users(ontology: Ontology, procedures: Iterable[str], names: set[str]) -> dict[str, None]:
    """The procedures, those that mention the names, and whatever calls any of them."""
    found = set(procedures)
    todo = [*names, *found]
    while todo:
        fresh = set(ontology.procedures_mentioning(todo.pop())) - found
        found |= fresh
        todo += fresh
    return dict.fromkeys(sorted(found))


def _choosing_anything(ontology: Ontology) -> set[str]:
    return {
        name
        for name, procedure in ontology.procedures.items()
        if any(not choice.categories and not choice.options for choice in procedure.parameters)
    }
