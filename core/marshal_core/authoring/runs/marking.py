"""Marking a run's steps: what speaks against a mark, and what a mark has to have."""

from __future__ import annotations

import math
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.runs.progress import ALERTS, RunProgress
from marshal_core.authoring.runs.replay import DONE, RunReplay, as_done
from marshal_core.formats.procedures.notation import NotationError
from marshal_core.formats.runs import padded_decimals, read_value
from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import Formula
from marshal_core.model.procedures import Place, Procedure, Quantity, Step, StepKind, Waiver
from marshal_core.model.records import Stamp
from marshal_core.model.runs import LogEntry, Result, Run, labels
from marshal_core.simulation.steps import is_counted
from marshal_core.simulation.world import World
from marshal_core.text.quantities import seconds_in, values
from marshal_core.text.wording import duration_text, number_text, quantity_text


class Input(StrEnum):
    """What a person enters with a mark."""

    VALUE = "value"
    REASON = "reason"
    WITNESS = "witness"


class InputNeeded(MarshalError):
    """A mark lacks something that the person has to enter."""

    def __init__(self, message: str, needed: Input = Input.VALUE) -> None:
        super().__init__(message)
        self.needed = needed


class Objection(NamedTuple):
    """What speaks against going on: an unmet need, which an author may have waived, a value or a wait."""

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
        self._since: dict[Place, Stamp] = {}

    def objections(self, entry: LogEntry) -> list[Objection]:
        """What speaks against an entry that is yet to be made, with its time, value and arguments."""
        step, replay = as_done(self.run.script.step(entry.place), entry), self._replay
        waivers = {waiver.need: waiver for waiver in step.waivers}
        found = [Objection(text, need, waivers.get(need)) for need, text in replay.warnings(step)]
        if fault := out_of_tolerance(step, entry.value):
            found.append(Objection(fault))
        if (least := least_wait(step)) and (waited := self.waited(entry)) is not None and waited < least:
            passed = duration_text(max(int(waited), 0))
            found.append(Objection(f"Only {passed} of the wait of {duration_text(least)} had passed."))
        return found

    def waited(self, entry: LogEntry) -> float | None:
        """The seconds from when a step fell due, or last failed, until an entry. None without both times."""
        if (since := self._since.get(entry.place)) is None:
            since = self._since[entry.place] = self._due_since(entry.place)
        seconds = Stamp("", entry.when).order - since.order
        return seconds if math.isfinite(seconds) else None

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
        """The run with the entry. Raises InputNeeded, or MarshalError if the mark is not allowed."""
        run, objections = self.run, self.objections(entry)
        if entry.result not in self.results(entry):
            label, against = self.labels[entry.place].capitalize(), (o.text for o in objections)
            why = " ".join(against) if entry.place in self.due else "It is not due."
            raise MarshalError(f"{label} cannot be marked “{entry.result}” now. {why}".strip())
        self._require_inputs(entry, objections)
        if entry.result is not Result.SKIPPED:
            entry = structs.replace(
                entry,
                unmet=tuple(dict.fromkeys(o.need for o in objections if o.need)),
                warnings=tuple(o.text for o in objections if not o.waiver),
            )
        entry = structs.replace(entry, who="" if entry.who == run.began.who else entry.who)
        return structs.replace(run, entries=(*run.entries, entry))

    def _require_inputs(self, entry: LogEntry, objections: list[Objection]) -> None:
        script, step = self.run.script, self.run.script.step(entry.place)
        if entry.result in DONE and entry.value is None and not entry.text and asks_for_a_value(step):
            raise InputNeeded("Enter the value first, or skip the step.")
        if not entry.remark.strip():
            if entry.result is Result.SKIPPED:
                raise InputNeeded("Say why the step is skipped.", Input.REASON)
            if out_of_tolerance(step, entry.value):
                raise InputNeeded("A value out of tolerance needs a reason.", Input.REASON)
            if entry.result is Result.DESPITE and any(o.need is None for o in objections):
                raise InputNeeded("Say why the wait is cut short.", Input.REASON)
        if is_witnessed(script, entry.place) and entry.result not in (Result.SKIPPED, Result.FAILED):
            if not _letters(entry.witness):
                raise InputNeeded("A second person has to initial this step.", Input.WITNESS)
            name = entry.who or self.run.began.who
            if _letters(entry.witness) in (_letters(name), _letters(part[0] for part in name.split())):
                advice = "A second person who shares them gives a name."
                raise InputNeeded(f"Those are the initials of {name}. {advice}", Input.WITNESS)

    def _due_since(self, place: Place) -> Stamp:
        """Others may have marked steps meanwhile, in parallel work."""
        entries = self.run.entries
        for at in reversed(range(len(entries))):
            if entries[at].place == place or place not in RunProgress(self.run.script, entries[:at]).due():
                return Stamp("", entries[at].when)
        return self.run.began

    def _ways_on(self, repeat: Step, place: Place) -> tuple[Result, ...]:
        spare = repeat.times is None or self.progress.round(place) < repeat.times
        if is_counted(repeat):
            return (Result.AGAIN, Result.SKIPPED) if spare else (Result.DONE,)
        return (Result.DONE, Result.AGAIN) if spare else (Result.DONE, Result.SKIPPED, Result.FAILED)

    @cached_property
    def _replay(self) -> RunReplay:
        replay = RunReplay(self.world, self.run.script)
        for entry in self.run.entries:
            replay.do(self.run.script.step(entry.place), entry, self.labels[entry.place])
        return replay


def _letters(text: Iterable[str]) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def out_of_tolerance(step: Step, value: float | None) -> str:
    """A sentence on a value that is outside a step's limits, or else nothing."""
    if step.quantity is None or value is None or step.quantity.allows(value):
        return ""
    asked = quantity_text(structs.replace(step.quantity, label=""))
    return f"{number_text(value)} is out of tolerance: it should be {asked}."


def least_wait(step: Step) -> float:
    """The seconds that a wait has to last. One for a condition, or of "up to" some time, may end at once."""
    if step.kind is not StepKind.WAIT or not step.seconds or step.condition or "until" in step.text.lower():
        return 0
    for said in (value.quantity for value in values(step.text)):
        unit = seconds_in(said.unit.lower())
        # Another time in the words, as in "stirring every 1-2 minutes", says nothing of the wait.
        if unit and said.high is not None and (said.low or 0) <= step.seconds / unit <= said.high:
            return (said.low or 0) * unit
    return step.seconds


def is_witnessed(script: Procedure, place: Place) -> bool:
    """Whether a step's mark needs a second person. Reading a caution under such a step does not."""
    step = script.step(place)
    above = () if step.kind in ALERTS else (script.step(place[:depth]) for depth in range(1, len(place)))
    return step.witnessed or any(each.witnessed for each in above)


def asks_for_a_value(step: Step) -> bool:
    """Whether a value must be entered: by a record, or a verification against limits. A setting is made."""
    return step.kind is StepKind.RECORD or (step.kind is StepKind.VERIFY and takes_a_value(step))


def takes_a_value(step: Step) -> bool:
    """Whether a value may be entered."""
    quantity = step.quantity or Quantity()
    is_limited = quantity.low is not None or quantity.high is not None
    return step.kind is StepKind.RECORD or (
        is_limited and step.kind not in (StepKind.IF, StepKind.REPEAT, *ALERTS)
    )


def takes_words(step: Step) -> bool:
    """Whether text will do, as for a time or a serial number, which has no unit and no limit."""
    quantity = step.quantity or Quantity()
    return step.kind is StepKind.RECORD and quantity == Quantity(quantity.label)


def with_typed(entry: LogEntry, step: Step, typed: str) -> LogEntry:
    """The entry with a value as a person typed it. "00123" stays as it is where words will do.

    Raises InputNeeded if the step needs a number, and this is none.
    """
    if not (typed := typed.strip()) or takes_words(step):
        return structs.replace(entry, value=None, text=typed, decimals=0)
    try:
        value = read_value(digits := typed.removesuffix(step.quantity.unit if step.quantity else "").strip())
    except NotationError as error:
        raise InputNeeded(error.args[0]) from None
    return structs.replace(entry, value=value, text="", decimals=padded_decimals(digits))
