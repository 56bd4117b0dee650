"""Marking the steps of a run that is under way."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.runs.progress import ALERTS, Progress
from marshal_core.authoring.runs.replay import DONE, Replay, as_done, is_within
from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import Formula
from marshal_core.model.procedures import Place, Quantity, Step, StepKind, Waiver
from marshal_core.model.runs import Ending, Entry, Result, Run, labels
from marshal_core.model.wording import number_text, quantity_text
from marshal_core.simulation.steps import is_counted
from marshal_core.simulation.world import World


class Objection(NamedTuple):
    """What speaks against going on: an unmet need, which an author may have waived, or else a value."""

    text: str
    need: Formula | None = None
    waiver: Waiver | None = None


class Clipboard:
    """One state of a run: what is due, what speaks against it, and the run with one more mark."""

    def __init__(self, world: World, run: Run) -> None:
        self.world, self.run = world, run
        self.labels = labels(run.script.steps)
        self.progress = Progress(run.script, run.entries)
        self.due = [] if run.ending else self.progress.due()

    def objections(self, entry: Entry) -> list[Objection]:
        """To an entry that is yet to be made, with its value and arguments."""
        step, replay = as_done(self.run.script.step(entry.place), entry), self._replay
        waivers = {waiver.need: waiver for waiver in step.waivers}
        found = [Objection(text, need, waivers.get(need)) for need, text in replay.warnings(step)]
        if step.quantity and entry.value is not None and not is_within(step.quantity, entry.value):
            asked = quantity_text(structs.replace(step.quantity, label=""))
            found.append(Objection(f"{number_text(entry.value)} is out of tolerance: it should be {asked}."))
        return found

    def results(self, entry: Entry) -> tuple[Result, ...]:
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

    def marked(self, entry: Entry) -> Run:
        """With the entry, and finished if nothing is left. Raises MarshalError if it may not be made."""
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
        ending = None if Progress(run.script, entries).due() else Ending.FINISHED
        return structs.replace(run, entries=entries, ending=ending)

    def _ways_on(self, repeat: Step, place: Place) -> tuple[Result, ...]:
        spare = repeat.times is None or self.progress.round(place) < repeat.times
        if is_counted(repeat):
            return (Result.AGAIN, Result.SKIPPED) if spare else (Result.DONE,)
        return (Result.DONE, Result.AGAIN) if spare else (Result.DONE, Result.SKIPPED, Result.FAILED)

    @cached_property
    def _replay(self) -> Replay:
        replay = Replay(self.world, self.run.script)
        for entry in self.run.entries:
            replay.do(self.run.script.step(entry.place), entry, self.labels[entry.place])
        return replay


def asks_for_a_value(step: Step) -> bool:
    """A setting with no tolerance is only to be made, and not to be read back."""
    quantity = step.quantity
    if quantity is None or step.kind in (StepKind.IF, StepKind.REPEAT, *ALERTS):
        return False
    return step.kind is StepKind.RECORD or quantity.low is not None or quantity.high is not None


def takes_words(step: Step) -> bool:
    """What is recorded without a unit or a limit may be no number, but a time or a serial number."""
    quantity = step.quantity
    return step.kind is StepKind.RECORD and quantity is not None and quantity == Quantity(quantity.label)
