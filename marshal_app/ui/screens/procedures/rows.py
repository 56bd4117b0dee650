"""What the outline shows of each step, and the room that it takes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from msgspec import structs

from marshal_app.ui.panels.procedures.captions import (
    Caption,
    named_doer,
    slip_caption,
    understanding,
    verdict,
)
from marshal_app.ui.panels.procedures.rich_text import BREAKS
from marshal_app.ui.screens.procedures.typography import SPACING, face_of, gap_between
from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.lines import BLANK, Line, flattened
from marshal_core.authoring.reading import Reading, Unknown
from marshal_core.authoring.sections import Level, levels
from marshal_core.model.assessment import Assessment, Status
from marshal_core.model.names import Kind
from marshal_core.model.procedures import (
    UNNUMBERED,
    Basis,
    Place,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    differing,
    numbers,
    spans_of,
)
from marshal_core.model.slips import Slip
from marshal_core.model.spans import Span, Spans
from marshal_core.model.substitution import names_in
from marshal_core.text import tokens
from marshal_core.text.wording import is_heading

_MOST_REMEMBERED = 4096
_TOP = Level(0, 0, False)
Mark = TypeVar("Mark", tokens.Span, Unknown)


class Row(NamedTuple):
    """One step as the outline shows it."""

    line: Line
    place: Place
    number: str
    text: str
    status: Status | None
    understood: tuple[Caption, ...]
    faults: tuple[Caption, ...]  # and slips
    doer_before: str = ""
    spans: Spans = ()  # the text with its formatting, if it has any
    level: Level = _TOP
    gap: int = SPACING  # after all that it shows
    grown: int = 0  # how much taller its table is for the words that are being typed there

    @property
    def words(self) -> Spans:
        return self.spans or ((Span(self.text),) if self.text else ())

    @property
    def face(self) -> str:
        return face_of(self.line.step, self.line.depth)

    @property
    def step(self) -> Step:
        return self.line.step

    @property
    def captions(self) -> tuple[Caption, ...]:
        return self.understood + self.faults


class RowBuilder:
    """The maker of rows, which remembers the captions of the steps that have not changed."""

    def __init__(self, checks: CheckCache) -> None:
        self.checks = checks
        self.understanding = lru_cache(_MOST_REMEMBERED)(partial(understanding, checks.ontology))
        self._doer = lru_cache(_MOST_REMEMBERED)(partial(named_doer, checks.ontology))
        self._marks: dict[tuple[str, Step], Reading] = {}
        self._epoch = checks.epoch

    def rows(
        self, procedure: Procedure, assessment: Assessment | None, doubted: Container[Place] = ()
    ) -> list[Row]:
        """A row for each step. A procedure without steps has a blank row to type in."""
        if self._epoch != self.checks.epoch:
            self._epoch = self.checks.epoch
            self.understanding.cache_clear()
            self._doer.cache_clear()
            self._marks.clear()
        if not procedure.steps:
            return [Row(BLANK, (0,), "1", "", None, (), ())]
        faults: defaultdict[Place | None, tuple[Caption, ...]] = defaultdict(tuple)
        if assessment:
            for fault in assessment.faults:
                faults[fault.place] += (verdict(fault),)
        numbered, statuses = numbers(procedure.steps), assessment.statuses if assessment else {}
        rows, doer, lines = [], "", flattened(procedure.steps)
        following = [*(line.step for line in lines[1:]), None]
        for line, (place, number), level, after in zip(
            lines, numbered.items(), levels(lines), following, strict=True
        ):
            step = line.step
            text = (step.text or self.checks.worded(step)).translate(BREAKS)
            spans = step.spans and tuple(
                Span(s.text.translate(BREAKS), s.style, s.target) for s in spans_of(step)
            )
            status = None if step == BLANK.step else statuses.get(place)
            understood = self.understanding(step, place in doubted, doer)
            gap = gap_between(step, after)
            rows.append(
                Row(line, place, number, text, status, understood, faults[place], doer, spans, level, gap)
            )
            doer = self._doer(step) or doer
        return rows

    def marks(self, row: Row, procedure: Procedure, has_time: Callable[[], bool] = lambda: True) -> Reading:
        """Which of a row's words are names. The steps before it are ignored: they are slow and add little."""
        step = row.step
        if step.kind in UNNUMBERED or not row.text:
            return Reading(step)
        if (key := (row.text, step)) not in self._marks:
            if self.checks.linker.is_far_behind or not has_time():  # A later painting will have them.
                return Reading(step)
            if len(self._marks) > _MOST_REMEMBERED:
                self._marks.clear()
            reading = self.checks.linker.link(
                row.text, structs.replace(procedure, steps=()), (0,), self.checks.world
            )
            # However a fully linked step is worded, nothing in it is unknown.
            linked = (
                step.condition or (step.links and all(arguments_of(step))) or step.kind is StepKind.PARALLEL
            )
            reading = reading._replace(unknown=()) if linked else reading
            self._marks[key] = reading if step.basis is Basis.WORDS else _marks_by_meaning(row, reading)
        heads_others = procedure.steps and is_heading(procedure.step(row.place))
        return self._marks[key]._replace(unknown=()) if heads_others else self._marks[key]


def flag_slips(rows: list[Row], slips: Sequence[Slip]) -> None:
    """A slip may be older than the last edit, so it goes to the nearest row that has its step's words."""
    for slip in slips:
        words = slip.words.translate(BREAKS)
        if same := [(abs(at + 1 - slip.item), at) for at, row in enumerate(rows) if row.text == words]:
            _, at = min(same)
            rows[at] = rows[at]._replace(faults=(*rows[at].faults, slip_caption(slip)))


def _marks_by_meaning(row: Row, exact: Reading) -> Reading:
    """Of what exact wording finds, only the names that the step holds. Its unread words are the unknown."""
    held = names_in(row.step)
    unread = row.step.unread if row.step.basis is Basis.ASSUMED else ()
    starts = ((row.text.find(words), words) for words in unread)
    unknown = tuple(Unknown(at, at + len(words), words, Kind.ACTION) for at, words in starts if at >= 0)
    return Reading(row.step, tuple(span for span in exact.spans if span.ref in held), unknown)


def moved_marks(reading: Reading, old: str, new: str) -> Reading:
    """The marks of the old words, where they stand in the new. Those on what changed are dropped."""
    start, old_stop, new_stop = differing(old, new)

    def moved(marks: Sequence[Mark]) -> tuple[Mark, ...]:
        by, kept = new_stop - old_stop, [mark for mark in marks if mark.end <= start]
        kept += [m._replace(start=m.start + by, end=m.end + by) for m in marks if m.start >= old_stop]
        return tuple(kept)

    return Reading(reading.step, moved(reading.spans), moved(reading.unknown))
