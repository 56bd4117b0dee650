"""The progress of a run: which steps are due."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from marshal_core.model.procedures import CONTENT, REMARKS, Place, Procedure, Step, StepKind, outline, partner
from marshal_core.model.runs import LogEntry, Result
from marshal_core.simulation.places import remarks_of, siblings
from marshal_core.simulation.steps import EMPTY_LINE
from marshal_core.text.wording import is_heading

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
