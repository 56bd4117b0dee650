"""How far a run has come, and which steps may be done next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from marshal_core.model.procedures import REMARKS, Place, Procedure, Step, StepKind, outline
from marshal_core.model.runs import Entry, Result

ALERTS = frozenset({StepKind.CAUTION, StepKind.WARNING})
# A failed step stays due, to be tried again or skipped.
_UNSETTLED = (Result.FAILED, Result.AGAIN)


class Progress:
    """`marks` holds each step's latest entry, in the present round of any repeat."""

    def __init__(self, script: Procedure, entries: Iterable[Entry] = ()) -> None:
        self.script = script
        self.marks: dict[Place, Entry] = {}
        self._rounds: Counter[Place] = Counter()
        self._over = 0  # how many of the top steps are behind
        for entry in entries:
            self.enter(entry)

    def enter(self, entry: Entry) -> None:
        self.marks[entry.place] = entry
        if entry.result is Result.AGAIN:
            self._rounds[entry.place] += 1
            for place, _ in outline(self.script.step(entry.place).children, entry.place):
                self.marks.pop(place, None)
                self._rounds.pop(place, None)

    def round(self, repeat: Place) -> int:
        """The one under way, from 1."""
        return self._rounds[repeat] + 1

    def due(self) -> list[Place]:
        """One step, or one for each actor at work in parallel, or none at the end."""
        while self._over < len(self.script.steps):
            if found := self._due(self.script.steps, (self._over,)):
                return found
            self._over += 1
        return []

    def is_bypassed(self, place: Place) -> bool:
        """Whether the step is in a branch that was not taken."""
        for depth in range(1, len(place) + 1):
            siblings, above = self._siblings(place[:depth]), place[:depth]
            kind = siblings[above[-1]].kind
            if kind is StepKind.ELSE and self._answer(siblings, above) not in (None, Result.NO):
                return True
            if kind is StepKind.IF and above != place and self._result(above) not in (None, Result.YES):
                return True
        return False

    def remarks_before(self, place: Place) -> list[Place]:
        """The notes, cautions and warnings that lead up to the step, or to a section that it is in."""
        found: list[Place] = []
        for depth in range(1, len(place) + 1):
            siblings, (*above, index) = self._siblings(place[:depth]), place[:depth]
            first = index
            while first and siblings[first - 1].kind in REMARKS and not siblings[first - 1].children:
                first -= 1
            last = index + (depth < len(place) and siblings[index].kind in REMARKS)
            found += [(*above, at) for at in range(first, last)]
        return found

    def _siblings(self, place: Place) -> Sequence[Step]:
        return self.script.step(place[:-1]).children if place[1:] else self.script.steps

    def _result(self, place: Place) -> Result | None:
        return mark.result if (mark := self.marks.get(place)) and mark.result not in _UNSETTLED else None

    def _answer(self, siblings: Sequence[Step], otherwise: Place) -> Result | None:
        index = otherwise[-1] - 1
        while index >= 0 and siblings[index].kind in REMARKS:
            index -= 1
        if index < 0 or siblings[index].kind is not StepKind.IF:
            return Result.NO  # with no if before it, it is only a heading
        return self._result((*otherwise[:-1], index))

    def _due(self, siblings: Sequence[Step], place: Place) -> list[Place]:
        step, result = siblings[place[-1]], self._result(place)
        match step.kind:
            case StepKind.ELSE:
                return self._within(step, place) if self._answer(siblings, place) is Result.NO else []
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
        dues = (self._due(step.children, (*place, index)) for index in range(len(step.children)))
        return next(filter(None, dues), [])

    def _gather(self, step: Step, place: Place, actor: str, lanes: dict[str, list[Place]]) -> bool:
        """Each actor's next step. An unread caution for nobody in particular holds back all that follows."""
        for index, child in enumerate(step.children):
            who, here = child.actor or actor, (*place, index)
            if child.kind is StepKind.TEXT and child.children and not is_ticked(child):
                if not self._gather(child, here, who, lanes):
                    return False
            elif not lanes.get(who):
                lanes[who] = self._due(step.children, here)
                if (
                    child.kind in ALERTS
                    and not child.actor
                    and lanes[who] == [here]
                    and step.kind is StepKind.PARALLEL
                ):
                    return False
        return True


def is_ticked(step: Step) -> bool:
    """Whether a step gets a mark of its own, unlike a heading or a note."""
    if step.kind in (StepKind.TEXT, StepKind.CALL):
        return not step.children or step.quantity is not None
    return step.kind not in (StepKind.NOTE, StepKind.ELSE, StepKind.PARALLEL)


def actor_of(script: Procedure, place: Place) -> str:
    actors = (script.step(place[:depth]).actor for depth in range(len(place), 0, -1))
    return next(filter(None, actors), "")
