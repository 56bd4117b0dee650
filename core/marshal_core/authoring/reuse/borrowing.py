"""Putting another procedure's steps into this one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reuse.adaptation import Adaptation, objects_in
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.model.precedents import BorrowedStep
from marshal_core.model.procedures import (
    NOTICES,
    REMARKS,
    STRUCTURES,
    Basis,
    Choice,
    Place,
    Procedure,
    Step,
    StepKind,
    actor_of,
    outline,
    partner,
    spliced,
)
from marshal_core.simulation.places import siblings
from marshal_core.text.phrasing import is_one_action
from marshal_core.text.roles import doer_of


class Insertion(NamedTuple):
    """A procedure with borrowed steps in it."""

    procedure: Procedure
    places: tuple[Place, ...]  # of the new steps


def holds_steps(step: Step) -> bool:
    """Whether a step has steps under it, and not just remarks."""
    return step.kind in (*STRUCTURES, StepKind.HEADING) or any(
        child.kind not in REMARKS for child in step.children
    )


def with_dependencies(comparison: Comparison, places: Collection[Place]) -> set[Place]:
    """Missing steps with what they cannot go without: their cautions, and the if or repeat around them."""
    theirs, missing = comparison.theirs, _missing(comparison)
    found: set[Place] = set()
    todo = [place for place in places if place in missing]
    while todo:
        found.add(place := todo.pop())
        needed = [
            place[:depth] for depth in range(1, len(place)) if theirs.step(place[:depth]).kind in STRUCTURES
        ]
        needed += _remarks_before(theirs, place) if theirs.step(place).kind not in REMARKS else []
        needed += [test] if (test := _if_of(theirs, place)) else []
        below = enumerate(theirs.step(place).children)
        needed += [(*place, index) for index, child in below if child.kind in REMARKS]
        todo += [other for other in needed if other in missing and other not in found]
    return found


def borrow(comparison: Comparison, places: Collection[Place], adaptation: Adaptation) -> Insertion:
    """Our procedure with some missing steps, each beside the counterpart of a step that it stood beside."""
    wanted, procedure, theirs = with_dependencies(comparison, places), comparison.ours, comparison.theirs
    destinations, batches = _Destinations(comparison), dict[Place, list[Step]]()
    for place in sorted(wanted):
        if not any(place[:depth] in wanted for depth in range(1, len(place))):
            (step,) = _pruned([(place, theirs.step(place))], wanted)
            batch = batches.setdefault(destinations.of(place), [])
            # The else of one of our ifs goes ahead of whatever else comes after that.
            test = _if_of(theirs, place)
            at = 0 if test and test not in wanted else len(batch)
            adapted = adaptation.step(_with_actor(theirs, place, step))
            # The author has seen their words beside ours, and takes the step for those too.
            batch.insert(at, adapted if step.text else _phrased(comparison, step, adapted))
    for destination in sorted(batches, reverse=True):
        procedure = spliced(procedure, destination, 0, batches[destination])
    new = [step for batch in batches.values() for step in batch]
    identities = {id(step) for _, step in outline(new)}
    return Insertion(
        _with_parameters(procedure, _parameters(theirs, new)),
        tuple(place for place, step in outline(procedure.steps) if id(step) in identities),
    )


def borrowed_step(comparison: Comparison, source: str, place: Place) -> BorrowedStep:
    """One of their steps, to go anywhere. An if or a repeat keeps what is in it, and a heading does not."""
    theirs, adapt, missing = comparison.theirs, comparison.adaptation.step, _missing(comparison)
    step = _with_actor(theirs, place, theirs.step(place))
    own = tuple(child for child in step.children if child.kind in REMARKS or step.kind in STRUCTURES)
    step = _phrased(comparison, step, adapt(structs.replace(step, children=own)))
    before = [] if step.kind in REMARKS else _remarks_before(theirs, place)
    remarks = tuple(adapt(theirs.step(remark)) for remark in before if remark in missing)
    return BorrowedStep(source, step, remarks, _parameters(theirs, [*remarks, step]))


def _phrased(comparison: Comparison, theirs: Step, adapted: Step) -> Step:
    """In the library's words for its action, if its own were about other things or it has none.

    Words that go with a value or a picture stay, and so does a reading that nobody has confirmed.
    """
    is_bare = not (adapted.quantity or adapted.pictures or adapted.unread or adapted.basis is Basis.ASSUMED)
    if is_one_action(adapted) and is_bare and (adapted.links != theirs.links or not theirs.text):
        doer = doer_of(comparison.ontology, adapted.links[0])
        return comparison.phrasebook.step(structs.replace(adapted, actor=adapted.actor or doer))
    return adapted


def with_borrowed(procedure: Procedure, offer: BorrowedStep, place: Place) -> Insertion:
    """The procedure with a borrowed step at a place, instead of any blank step there.

    The last of the places is the step's.
    """
    steps = [*offer.preparation, *offer.remarks, offer.step]
    blank = siblings(procedure, place)[place[-1] :][:1] == (Step(),)
    procedure = _with_parameters(spliced(procedure, place, int(blank), steps), offer.parameters)
    return Insertion(procedure, tuple(_beside(place, at) for at in range(len(steps))))


def after(procedure: Procedure, caret: Place | None) -> Place:
    """Where the step that follows the caret's goes. A blank step is that place itself."""
    if caret is None or not any(place == caret for place, _ in outline(procedure.steps)):
        return (len(procedure.steps) - (procedure.steps[-1:] == (Step(),)),)
    step = procedure.step(caret)
    if step.kind in REMARKS and caret[:-1] and not holds_steps(procedure.step(caret[:-1])):
        return _beside(caret[:-1], 1)
    if step == Step():
        return caret
    return (*caret, 0) if holds_steps(step) else _beside(caret, 1)


def ahead_of(procedure: Procedure, place: Place) -> Place:
    """Where a step goes to come before this one, without parting it from its cautions or from its if."""
    place = _if_of(procedure, place) or place
    return min(_remarks_before(procedure, place), default=place)


class _Destinations:
    """Where in our procedure each of their missing steps belongs."""

    def __init__(self, comparison: Comparison) -> None:
        self._ours, self._theirs = comparison.ours, comparison.theirs
        ours, theirs = comparison.our_entries, comparison.their_entries
        self._paired, self._in_order = (
            {theirs[other].place: ours[row].place for row, other in pairs.items()}
            for pairs in (comparison.pairs, comparison.steady)
        )
        # These are in reading order on both sides, so each step is left with the last one under it.
        self._inner = {place[:n]: own for place, own in self._in_order.items() for n in range(1, len(place))}

    def of(self, place: Place) -> Place:
        """An else stays with its if, and a remark with the step after it."""
        steps = siblings(self._theirs, place)
        if test := _if_of(self._theirs, place):
            return (
                _past(self._ours, self._paired[test]) if test in self._paired else self._by_neighbours(test)
            )
        later = (at for at in range(place[-1], len(steps)) if steps[at].kind not in REMARKS)
        if subject := self._paired.get((*place[:-1], next(later, -1))):
            return ahead_of(self._ours, subject)
        return self._by_neighbours(place)

    def _by_neighbours(self, place: Place) -> Place:
        """After an earlier sibling's counterpart, or else under the parent's, or else beside the nearest."""
        ours, counterparts = self._ours, self._in_order
        for depth in range(len(place), 0, -1):
            parent = place[: depth - 1]
            for index in reversed(range(place[depth - 1])):
                if (
                    counterpart := counterparts.get((*parent, index))
                    or self._inner.get((*parent, index), ())[:depth]
                ):
                    return _past(ours, counterpart)
            if parent in counterparts:
                return (*counterparts[parent], 0)
        later = min((other for other in counterparts if other > place), default=None)
        return after(ours, None) if later is None else ahead_of(ours, counterparts[later][: len(place)])


def _past(ours: Procedure, place: Place) -> Place:
    other = partner(siblings(ours, place), place[-1])
    return (*place[:-1], max(place[-1], other or 0) + 1)


def _if_of(procedure: Procedure, place: Place) -> Place | None:
    """If the step is an else that has one."""
    index = partner(siblings(procedure, place), place[-1])
    return (*place[:-1], index) if index is not None and index < place[-1] else None


def _pruned(placed: Sequence[tuple[Place, Step]], wanted: Collection[Place]) -> Iterator[Step]:
    for place, step in placed:
        below = _pruned([((*place, at), child) for at, child in enumerate(step.children)], wanted)
        yield from [structs.replace(step, children=tuple(below))] if place in wanted else below


def _with_actor(source: Procedure, place: Place, step: Step) -> Step:
    """Away from its heading, a step must itself say who does it."""
    return step if step.kind in REMARKS else structs.replace(step, actor=actor_of(source, place))


def _missing(comparison: Comparison) -> set[Place]:
    taken = set(comparison.pairs.values())
    return {each.place for row, each in enumerate(comparison.their_entries) if row not in taken}


def _remarks_before(procedure: Procedure, place: Place) -> list[Place]:
    steps, first = siblings(procedure, place), place[-1]
    while first and steps[first - 1].kind in REMARKS:
        first -= 1
    own = dropwhile(lambda index: steps[index].kind not in NOTICES, range(first, place[-1]))
    return [(*place[:-1], index) for index in own]


def _parameters(source: Procedure, steps: Sequence[Step]) -> tuple[Choice, ...]:
    used = {name for _, step in outline(steps) for name in objects_in(step)}
    return tuple(choice for choice in source.parameters if choice.name in used)


def _with_parameters(procedure: Procedure, choices: Sequence[Choice]) -> Procedure:
    own = {choice.name for choice in procedure.parameters}
    new = (choice for choice in choices if choice.name not in own)
    return structs.replace(procedure, parameters=(*procedure.parameters, *new))


def _beside(place: Place, by: int) -> Place:
    return (*place[:-1], place[-1] + by)
