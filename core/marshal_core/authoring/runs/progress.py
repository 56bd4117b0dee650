"""The progress of a run: which steps are due, and the marks that they may get."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reading.confirmations import Confirmable, doubts
from marshal_core.authoring.runs.replay import DONE, RunReplay, as_done, is_within
from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import Formula
from marshal_core.model.procedures import (
    CONTENT,
    REMARKS,
    Place,
    Procedure,
    Quantity,
    Step,
    StepKind,
    Waiver,
    outline,
    partner,
)
from marshal_core.model.runs import Ending, LogEntry, Result, Run, labels
from marshal_core.simulation.places import remarks_of, siblings
from marshal_core.simulation.steps import EMPTY_LINE, is_counted
from marshal_core.simulation.world import World
from marshal_core.text.wording import is_heading, number_text, quantity_text

ALERTS = frozenset({StepKind.CAUTION, StepKind.WARNING})
# A failed step stays due, to be tried again or skipped.
_STILL_DUE = (Result.FAILED, Result.AGAIN)


class RunProgress:
    """How far a run has come. `marks` holds each step's latest entry, in any repeat's present round."""

    def __init__(self, script: Procedure, entries: Iterable[LogEntry] = ()) -> None:
        self.script = script
        self.marks: dict[Place, LogEntry] = {}
        self._rounds: Counter[Place] = Counter()
        self._over = 0  # how many of the top steps are behind
        for entry in entries:
            self.enter(entry)

    def enter(self, entry: LogEntry) -> None:
        """Take in the run's next entry."""
        self.marks[entry.place] = entry
        if entry.result is Result.AGAIN:
            self._rounds[entry.place] += 1
            for place, _ in outline(self.script.step(entry.place).children, entry.place):
                self.marks.pop(place, None)
                self._rounds.pop(place, None)

    def round(self, repeat: Place) -> int:
        """The round of a repeat that is under way, from 1."""
        return self._rounds[repeat] + 1

    def due(self) -> list[Place]:
        """One step, or one for each actor at work in parallel, or none at the end."""
        while self._over < len(self.script.steps):
            if found := self._due(self.script.steps[self._over], (self._over,)):
                return found
            self._over += 1
        return []

    def is_bypassed(self, place: Place) -> bool:
        """Whether the step is in a branch that was not taken."""
        for depth in range(1, len(place) + 1):
            above = place[:depth]
            kind = self.script.step(above).kind
            if kind is StepKind.ELSE and self._answer(above) not in (None, Result.NO):
                return True
            if kind is StepKind.IF and above != place and self._result(above) not in (None, Result.YES):
                return True
        return False

    def remarks_before(self, place: Place) -> list[Place]:
        """The notes, cautions and warnings that lead up to the step, or to a section that it is in."""
        found: list[Place] = []
        for depth in range(1, len(place) + 1):
            found += remarks_of(self.script, above := place[:depth])
            if above != place and self.script.step(above).kind in REMARKS:
                found.append(above)
        return found

    def _result(self, place: Place) -> Result | None:
        return mark.result if (mark := self.marks.get(place)) and mark.result not in _STILL_DUE else None

    def _answer(self, otherwise: Place) -> Result | None:
        index = partner(siblings(self.script, otherwise), otherwise[-1])
        # With no if before it, it is only a heading.
        return Result.NO if index is None else self._result((*otherwise[:-1], index))

    def _due(self, step: Step, place: Place) -> list[Place]:
        result = self._result(place)
        match step.kind:
            case StepKind.ELSE:
                return self._within(step, place) if self._answer(place) is Result.NO else []
            case StepKind.IF if result not in (None, Result.YES):
                return []
            case StepKind.REPEAT:
                never = step.times is not None and step.times < 1
                return [] if result or never else self._within(step, place) or [place]
            case StepKind.PARALLEL:
                lanes: dict[str, list[Place]] = {}
                self._gather(step, place, step.actor, lanes)
                return sorted(due for lane in lanes.values() for due in lane)
        return [place] if result is None and is_ticked(step) else self._within(step, place)

    def _within(self, step: Step, place: Place) -> list[Place]:
        dues = (self._due(child, (*place, index)) for index, child in enumerate(step.children))
        return next(filter(None, dues), [])

    def _gather(self, step: Step, place: Place, actor: str, lanes: dict[str, list[Place]]) -> bool:
        """Each actor's next step. An unread caution for nobody in particular holds back all that follows."""
        for index, child in enumerate(step.children):
            who, here = child.actor or actor, (*place, index)
            if is_heading(child):
                if not self._gather(child, here, who, lanes):
                    return False
            elif not lanes.get(who):
                lanes[who] = self._due(child, here)
                for_everybody = child.kind in ALERTS and not child.actor and step.kind is StepKind.PARALLEL
                if for_everybody and lanes[who] == [here]:
                    return False
        return True


def is_ticked(step: Step) -> bool:
    """Whether a step gets a mark of its own, unlike a heading, a note, prose or an empty line."""
    if step.kind is StepKind.TEXT:
        return not is_heading(step) and step != EMPTY_LINE
    if step.kind is StepKind.CALL:
        return not step.children or step.quantity is not None
    return step.kind not in (StepKind.NOTE, StepKind.HEADING, StepKind.ELSE, StepKind.PARALLEL, *CONTENT)


class Objection(NamedTuple):
    """What speaks against going on: an unmet need, which an author may have waived, or else a value."""

    text: str
    need: Formula | None = None
    waiver: Waiver | None = None


class RunState:
    """One state of a run: what is due, what speaks against it, and the run with one more mark."""

    def __init__(self, world: World, run: Run) -> None:
        self.world, self.run = world, run
        self.labels = labels(run.script.steps)
        self.progress = RunProgress(run.script, run.entries)
        self.due = [] if run.ending else self.progress.due()

    def objections(self, entry: LogEntry) -> list[Objection]:
        """What speaks against an entry that is yet to be made, with its value and arguments."""
        step, replay = as_done(self.run.script.step(entry.place), entry), self._replay
        waivers = {waiver.need: waiver for waiver in step.waivers}
        found = [Objection(text, need, waivers.get(need)) for need, text in replay.warnings(step)]
        if step.quantity and entry.value is not None and not is_within(step.quantity, entry.value):
            asked = quantity_text(structs.replace(step.quantity, label=""))
            found.append(Objection(f"{number_text(entry.value)} is out of tolerance: it should be {asked}."))
        return found

    def results(self, entry: LogEntry) -> tuple[Result, ...]:
        """The marks that the entry may get, the usual one first."""
        step = self.run.script.step(entry.place)
        if entry.place not in self.due:
            return ()
        if step.kind in ALERTS:
            return (Result.DONE,)
        if step.kind is StepKind.IF:
            return Result.YES, Result.NO
        if step.kind is StepKind.REPEAT:
            return self._ways_on(step, entry.place)
        warned = any(not objection.waiver for objection in self.objections(entry))
        return Result.DESPITE if warned else Result.DONE, Result.SKIPPED, Result.FAILED

    def marked(self, entry: LogEntry) -> Run:
        """The run with the entry, finished if nothing is left. Raises MarshalError if it is not allowed."""
        run, step = self.run, self.run.script.step(entry.place)
        if entry.result not in self.results(entry):
            raise MarshalError(
                f"{self.labels[entry.place].capitalize()} cannot be marked “{entry.result}” now."
            )
        answered = entry.value is not None or (entry.remark and takes_words(step))
        if entry.result in DONE and not answered and asks_for_a_value(step):
            raise MarshalError("Enter the value first, or skip the step.")
        if entry.result is not Result.SKIPPED:
            entry = structs.replace(
                entry, unmet=tuple(dict.fromkeys(o.need for o in self.objections(entry) if o.need))
            )
        entries = (*run.entries, entry)
        ending = None if RunProgress(run.script, entries).due() else Ending.FINISHED
        return structs.replace(run, entries=entries, ending=ending)

    def _ways_on(self, repeat: Step, place: Place) -> tuple[Result, ...]:
        spare = repeat.times is None or self.progress.round(place) < repeat.times
        if is_counted(repeat):
            return (Result.AGAIN, Result.SKIPPED) if spare else (Result.DONE,)
        return (Result.DONE, Result.AGAIN) if spare else (Result.DONE, Result.SKIPPED, Result.FAILED)

    @cached_property
    def assumed(self) -> set[Place]:
        """The steps whose readings nobody has confirmed, and which their words do not bear out."""
        return {
            place
            for place, doubt in doubts(self.world, self.run.script).items()
            if doubt is Confirmable.READING
        }

    @cached_property
    def _replay(self) -> RunReplay:
        replay = RunReplay(self.world, self.run.script)
        for entry in self.run.entries:
            replay.do(self.run.script.step(entry.place), entry, self.labels[entry.place])
        return replay


def asks_for_a_value(step: Step) -> bool:
    """Whether a value must be entered. A setting with no tolerance is made, and not read back."""
    quantity = step.quantity
    if quantity is None or step.kind in (StepKind.IF, StepKind.REPEAT, *ALERTS):
        return False
    return step.kind is StepKind.RECORD or quantity.low is not None or quantity.high is not None


def takes_words(step: Step) -> bool:
    """Whether text will do, as for a time or a serial number, which has no unit and no limit."""
    quantity = step.quantity
    return step.kind is StepKind.RECORD and quantity is not None and quantity == Quantity(quantity.label)
