"""Actors who work at the same time, and the conflicts between them."""

from __future__ import annotations

from bisect import insort
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.assessment import Fault, FaultKind
from marshal_core.model.formulas import Atom
from marshal_core.model.procedures import REMARKS, Place, Step, StepKind, outline
from marshal_core.simulation.conditions import holds
from marshal_core.simulation.state import Site, Touch
from marshal_core.simulation.steps import CallFrame, StepExecutor, condition_of
from marshal_core.simulation.world import Pattern, fits
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import condition_text, is_heading, term_text


class Turn(NamedTuple):
    """One of an actor's steps, by its siblings and its place, so that an if can find its else."""

    siblings: Sequence[Step]
    place: Place

    @property
    def step(self) -> Step:
        return self.siblings[self.place[-1]]


class _Event(NamedTuple):
    """An actor's read or write, with its place in time."""

    actor: str
    clock: dict[str, int]  # how many of each actor's turns are certainly over when this one ends
    touch: Touch
    waits: bool
    at_fault: frozenset[Pattern] = frozenset()  # the facts over which a conflict has been reported at it


# Events that do the same to the same thing, by actor. The one who came last stands last.
_Alike = dict[str, list[_Event]]


class _Events:
    """The reads and writes of one predicate or tool so far, filed so that few need to be compared."""

    def __init__(self) -> None:
        self._filed: dict[Pattern, dict[Hashable, _Alike]] = {}  # then by what they do, the latest last
        self._with_gaps: dict[Pattern, None] = {}

    def add(self, event: _Event) -> None:
        if None in (pattern := event.touch.pattern):
            self._with_gaps[pattern] = None
        filed, deed = self._filed.setdefault(pattern, {}), _deed(event)
        alike = filed[deed] = filed.pop(deed, {})
        own = alike[event.actor] = alike.pop(event.actor, [])
        own.append(event)

    def mark_at_fault(self, reads: Iterable[_Event], fact: Pattern) -> None:
        """File some reads apart, since one conflict over a fact is enough for each."""
        for read in reads:
            filed, deed = self._filed[read.touch.pattern], _deed(read)
            filed[deed][read.actor].remove(read)
            if not filed[deed][read.actor]:
                del filed[deed][read.actor]
            if not filed[deed]:
                del filed[deed]
            self.add(read._replace(at_fault=read.at_fault | {fact}))

    def unordered(self, event: _Event, matters: Callable[[_Event, _Event], bool]) -> list[Iterator[_Event]]:
        """The others' events about the same thing that this one need not wait for, in runs of like ones."""

        def is_unordered(other: _Event) -> bool:
            return event.clock.get(other.actor, 0) < other.clock[other.actor]

        def run(alike: _Alike) -> Iterator[_Event]:
            for own in reversed(alike.values()):
                yield from takewhile(is_unordered, reversed(own))

        pattern = event.touch.pattern
        patterns = self._filed if None in pattern else (pattern, *self._with_gaps)
        files = (self._filed.get(other, {}) for other in patterns if fits(pattern, other))
        every = (alike for filed in files for alike in reversed(filed.values()))
        return [run(alike) for alike in every if matters(next(reversed(alike.values()))[0], event)]


def _deed(event: _Event) -> Hashable:
    touch = event.touch
    return touch.value, touch.changes, touch.adds_up, bool(touch.vague), event.at_fault


def lanes(step: Step, place: Place, frame: CallFrame, whole: Place | None) -> dict[str, deque[Turn]]:
    """Each actor's turns. Headings but the one at `whole` are opened, so that waits in them are seen."""
    found: dict[str, deque[Turn]] = {}

    def gather(siblings: Sequence[Step], above: Place, actor: str) -> None:
        for index, child in enumerate(siblings):
            who, here = child.actor or actor, (*above, index)
            if (is_heading(child) or (child.children and child.kind in REMARKS)) and here != whole:
                gather(child.children, here, who)
            else:
                found.setdefault(str(frame.binding.get(who, who)), deque()).append(Turn(siblings, here))

    gather(step.children, place, step.actor)
    return found


def work_together(
    executor: StepExecutor, frame: CallFrame, todo: dict[str, deque[Turn]], do: Callable[[Turn], None]
) -> None:
    """Take the turns in reading order, holding back an actor who waits, and report what hangs on it."""
    state, outer = executor.state, executor.state.touches
    clocks: dict[str, dict[str, int]] = {actor: {} for actor in todo}
    events, tools = defaultdict[str, _Events](_Events), defaultdict[str, _Events](_Events)
    is_reported = _ReportedPairs(executor)
    steps = {p: s for lane in todo.values() for turn in lane for p, s in _within(turn)}
    queue = sorted((lane[0].place, actor) for actor, lane in todo.items() if lane)

    def meet(event: _Event, alike: Iterable[_Event]) -> Iterator[_Event]:
        """Hold an event against some earlier ones. It yields the reads that it has put at fault."""
        touch, clock = event.touch, event.clock
        for other in alike:
            if touch.vague or other.touch.vague:
                _doubt(executor, other.touch, touch)
            elif event.waits and other.touch.changes:
                clock |= {name: max(count, clock.get(name, 0)) for name, count in other.clock.items()}
            elif not is_reported(other.touch.site, touch.site):
                _report(executor, frame, steps, other.touch, touch)
                if other.touch.value is not None:
                    return  # The others would only repeat this fault.
                yield other

    while queue:
        state.touches = None
        free = (
            at for at, (_, actor) in enumerate(queue) if not _is_held(executor, frame, todo[actor][0].step)
        )
        _, actor = queue.pop(next(free, 0))
        turn = todo[actor].popleft()
        if todo[actor]:
            insort(queue, (todo[actor][0].place, actor))
        touches: list[Touch] = []
        state.touches = touches
        state.derived.clear()
        do(turn)
        state.touches = outer
        if outer is not None:
            outer += touches
        waits = turn.step.kind is StepKind.WAIT
        clock = clocks[actor] = {**clocks[actor], actor: clocks[actor].get(actor, 0) + 1}
        for touch in dict.fromkeys(t for t in touches if t.predicate in state.schema.changed):
            event, earlier = _Event(actor, clock, touch, waits), events[touch.predicate]
            reads = [read for run in earlier.unordered(event, _matters) for read in meet(event, run)]
            earlier.mark_at_fault(reads, touch.pattern)
            earlier.add(event)
        for tool, site in _tools(executor, frame, turn):
            event = _Event(actor, clock, Touch("", (tool,), site), False)
            for other in islice(chain(*tools[tool].unordered(event, lambda *_: True)), 1):
                _report_tool(executor, tool, other.touch.site, site)
            tools[tool].add(event)


def _within(turn: Turn) -> Iterator[tuple[Place, Step]]:
    yield turn.place, turn.step
    yield from outline(turn.step.children, turn.place)


def _tools(executor: StepExecutor, frame: CallFrame, turn: Turn) -> Iterator[tuple[str, Site]]:
    for place, step in _within(turn):
        for tool in (frame.binding.get(name, name) for name in step.tools):
            if isinstance(tool, str) and tool in executor.ontology.instances:
                yield tool, frame.site(place)


def _is_held(executor: StepExecutor, frame: CallFrame, step: Step) -> bool:
    test = condition_of(step, executor.state.units) if step.kind is StepKind.WAIT else None
    return test is not None and holds(executor.state, test, frame.binding) is not True


def _matters(earlier: _Event, later: _Event) -> bool:
    is_vague = bool(earlier.touch.vague or later.touch.vague)
    is_awaited = later.waits and earlier.touch.changes
    return is_vague or is_awaited or (later.touch.pattern not in earlier.at_fault and _clash(earlier, later))


class _ReportedPairs:
    """A test of whether a fault already sets two steps against each other."""

    def __init__(self, executor: StepExecutor) -> None:
        self._executor, self._seen = executor, 0
        self._pairs: set[frozenset[Place | None]] = set()

    def __call__(self, one: Site | None, other: Site | None) -> bool:
        faults = self._executor.found.faults
        fresh = islice(reversed(faults.values()), len(faults) - self._seen)
        self._pairs |= {frozenset((fault.place, fault.culprit)) for fault in fresh}
        self._seen = len(faults)
        return bool(one and other and frozenset((one.place, other.place)) in self._pairs)


def _clash(first: _Event, second: _Event) -> bool:
    a, b = first.touch, second.touch
    if a.value is None or b.value is None:
        return a.changes or b.changes
    return a.value != b.value and not (a.adds_up and b.adds_up)


def _doubt(executor: StepExecutor, first: Touch, second: Touch) -> None:
    """Words may take effect at any time, before or after another actor's step that came first or second."""
    words, other = (first, second) if first.vague else (second, first)
    if other.vague or not (words.vague and words.vague.covers(other.pattern)):
        return
    if other.value is not None:
        executor.state.put((other.predicate, tuple(arg or "" for arg in other.pattern)), words.vague.doubt)
    elif other.site:
        executor.found.doubt(other.site.place, words.vague.doubt.reason)


def _report(
    executor: StepExecutor, frame: CallFrame, steps: dict[Place, Step], first: Touch, second: Touch
) -> None:
    """At the step that relies on the fact or, if both change it, at the later one."""
    mine, other = (first, second) if first.value is None else (second, first)
    if mine.site is None or other.site is None:
        return
    atom = Atom(other.predicate, tuple(arg or "" for arg in other.pattern))
    own = steps[mine.site.place].waivers if frame.call is None and mine.site.place in steps else ()
    waiver = next((waiver for waiver in own + frame.waivers if waiver.need == atom), None)
    fault = Fault(FaultKind.CONFLICT, mine.site.place, "", atom, atom, other.site.place, waiver)
    if executor.found.has(fault):
        return
    if atom.predicate in executor.state.schema.functions:
        matter = f"the {term_text(executor.ontology, atom)}"
    else:
        matter = f"whether {condition_text(executor.ontology, atom)}"
    verb = "depends on" if mine.value is None else "changes"
    deed = "changes" if mine.value is None else "changes otherwise"
    message = (
        f"{capitalised(mine.site.name)} {verb} {matter}, which {other.site.name} {deed} at the same time."
    )
    executor.found.add(structs.replace(fault, message=message))


def _report_tool(executor: StepExecutor, tool: str, other: Site | None, mine: Site) -> None:
    if other:
        name = term_text(executor.ontology, tool)
        message = f"{capitalised(mine.name)} uses {name}, which {other.name} uses at the same time."
        executor.found.add(Fault(FaultKind.CONFLICT, mine.place, message, culprit=other.place))
