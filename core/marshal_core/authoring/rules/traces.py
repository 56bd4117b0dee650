"""The library as sequences of linked actions, and how they fare under a requirement."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from marshal_core.authoring.rules.proposal import Requirement, Sighting, Things, Use
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Place, Step, StepKind, sole_link
from marshal_core.simulation.simulator import MOST_CALLS, MOST_STEPS


class Event(NamedTuple):
    """One action of a step. A called procedure's actions have the place of the call."""

    procedure: str
    trace: int
    place: Place
    link: Link
    text: str


class Replay(NamedTuple):
    """How a requirement fares, by the numbers of events, and which mistakes it would catch."""

    requirement: Requirement
    support: list[tuple[int, int]]  # for each procedure: an event with the need, and the one that meets it
    exceptions: list[tuple[int, int | None]]  # likewise, with any that spoils it
    omissions: set[int]  # events that could not be left out
    swaps: set[int]  # events that could not change places with the next


class _State(NamedTuple):
    """Whether a condition holds of some things, and which event made that so."""

    holds: bool
    cause: int | None = None
    is_sole: bool = False  # whether it would not hold without that event


class Traces:
    """The doings of some actions. A procedure with branches has two traces: with every if, and with none."""

    def __init__(self, ontology: Ontology, actions: Collection[str]) -> None:
        self.ontology, self.actions = ontology, actions
        self.events, self.spans = list[Event](), list[range]()
        if actions:  # A large library takes long to unpack.
            for name in sorted(ontology.procedures):
                self._add_traces(name)
        self.doings: dict[str | Link, list[int]] = defaultdict(list)  # by the action, and by the whole link
        for at, event in enumerate(self.events):
            self.doings[event.link.target].append(at)
            self.doings[event.link].append(at)

    def replay(self, requirement: Requirement) -> Replay:
        """How a requirement fares. Its support is only where a step brings the condition about."""
        condition, needer, only = requirement
        states: dict[tuple[int, Things], _State] = {}
        needed: dict[tuple[int, Things], int] = {}
        kept, broken = dict[str, tuple[int, int]](), dict[str, tuple[int, int | None]]()
        omissions, swaps = set[int](), set[int]()

        def state(key: tuple[int, Things]) -> _State:
            return states.get(key) or _State(condition.holds_at_first and key[1] not in condition.but)

        for at in self._concerning(requirement):
            name, trace, place, link, _ = self.events[at]
            if link.target == needer.action and (not only or link.arguments == (only,)):
                holds, cause, is_sole = state(key := (trace, needer.things(link)))
                needed[key] = at
                if not holds:
                    broken.setdefault(name, (at, cause))
                elif cause is not None:
                    kept.setdefault(name, (at, cause))
                if is_sole and cause is not None and self.events[cause].place != place:
                    omissions.add(cause)
                    if cause == at - 1:
                        swaps.add(cause)
            for things in _changed(condition.breakers, link):
                states[trace, things] = _State(False, at)
                if needed.get((trace, things)) == at - 1:
                    swaps.add(at - 1)
            for things in _changed(condition.makers, link):
                states[trace, things] = _State(True, at, not state((trace, things)).holds)
        support = [pair for name, pair in kept.items() if name not in broken]
        return Replay(requirement, support, list(broken.values()), omissions, swaps)

    def sighting(self, at: int, cause: int | None) -> Sighting:
        name, _, place, _, _ = self.events[at]
        return Sighting(name, place, None if cause is None else self.events[cause].place)

    def _concerning(self, requirement: Requirement) -> list[int]:
        """The events that may bear on it, in order."""
        condition, needer, only = requirement
        needs = self.doings[Link(needer.action, (only,)) if only else needer.action]
        named = tuple(term for term in needer.terms if isinstance(term, str))
        found = set(needs)
        spans = [self.spans[trace] for trace in {self.events[at].trace for at in needs}]
        for use in (*condition.makers, *condition.breakers):
            doings = self.doings[Link(use.action, named) if named and use.terms == (0,) else use.action]
            for span in spans:
                found.update(doings[bisect_left(doings, span.start) : bisect_left(doings, span.stop)])
        return sorted(found)

    def _add_traces(self, name: str) -> None:
        for way in dict.fromkeys(self._way(name, untaken) for untaken in (StepKind.ELSE, StepKind.IF)):
            start, trace = len(self.events), len(self.spans)
            self.events += (Event(name, trace, *each) for each in way if each[1].target in self.actions)
            self.spans.append(range(start, len(self.events)))

    def _way(self, name: str, untaken: StepKind) -> tuple[tuple[Place, Link, str], ...]:
        """The links of a procedure, each with its place and its words, past the branches of one kind."""
        procedure = self.ontology.procedures[name]
        steps = islice(self._steps(procedure.steps, (), untaken, (name,)), 2 * MOST_STEPS)
        return tuple(
            (place, link, step.text)
            for place, step in steps
            if step.kind is StepKind.ACTION
            for link in step.links
            if self._is_whole(link)
        )

    def _steps(
        self, steps: Sequence[Step], above: Place, untaken: StepKind, calls: tuple[str, ...]
    ) -> Iterator[tuple[Place, Step]]:
        for index, step in enumerate(steps):
            if step.kind is untaken:
                continue
            place = above if len(calls) > 1 else (*above, index)
            yield place, step
            name = sole_link(step).target if step.kind is StepKind.CALL else ""
            callee = self.ontology.procedures.get(name)
            if callee and name not in calls and len(calls) < MOST_CALLS:
                yield from self._steps(callee.steps, place, untaken, (*calls, name))
            yield from self._steps(step.children, place, untaken, calls)

    def _is_whole(self, link: Link) -> bool:
        """Whether it has an instance for each of its action's parameters."""
        action, instances = self.ontology.actions.get(link.target), self.ontology.instances
        has_all = action is not None and len(action.parameters) == len(link.arguments)
        return has_all and all(argument in instances for argument in link.arguments)


def _changed(changers: Sequence[Use], link: Link) -> list[Things]:
    """The things of which a link changes a condition, as one of these makers or breakers."""
    return [use.things(link) for use in changers if use.action == link.target]
