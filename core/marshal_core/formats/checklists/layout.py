"""What a printed checklist says, and where. HTML, Word and PDF all set this one layout."""

from __future__ import annotations

import locale
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats.procedures.pictures import Picture
from marshal_core.model.assessment import Assessment, Fault, Status, headline
from marshal_core.model.formulas import conjuncts
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    CONTENT,
    REMARKS,
    STRUCTURES,
    Choice,
    Place,
    Step,
    StepKind,
    Waiver,
    numbers,
    outline,
    sole_link,
)
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import (
    categories_text,
    condition_text,
    display,
    duration_text,
    is_heading,
    quantity_text,
    step_text,
    term_text,
)

MARGIN = 15  # at each side, in millimetres

# Where Letter is used, as POSIX names the country and as Windows does.
_LETTER_LANDS = re.compile(
    r"_(US|CA|MX|PR|BZ|CL|CO|CR|GT|NI|PA|PH|SV|VE|United States|Canada|Mexico|Puerto Rico|Belize|Chile"
    r"|Colombia|Costa Rica|Guatemala|Nicaragua|Panama|Philippines|El Salvador|Venezuela)\b"
)

BOX, BLANK = "☐", "_" * 14
# Each remark has a sign and a word, so that neither colour nor shading is needed to tell them apart.
SIGNS = {StepKind.WARNING: "⚠ WARNING", StepKind.CAUTION: "▲ CAUTION", StepKind.NOTE: "NOTE"}
# Whose checking this is must be plain, since the reader ticks steps too.
_OPEN = {Status.ASSUMED: "Assumed by Marshal, and not confirmed", Status.UNCHECKED: "Not checked by Marshal"}
MOST_COLUMNS, MOST_UPRIGHT_COLUMNS = 5, 3
_SPELLINGS = (
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?<=\d) ?[-–] ?(?=\d)", " to "),
    (r"[–−](?=\d)", "-"),
    (r"(?<=\d) (?!to )", ""),
    (r"(?<=\d)(?:(s)ec(?:ond)?|(min)(?:ute)?|(h)(?:ou)?r)s?\b", r"\1\2\3"),
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

Section = tuple[str, list[str]]

MOST_CALLS = 20


class Paper(NamedTuple):
    """A size of paper, with its name in CSS. Sizes are in millimetres."""

    name: str
    width: float
    height: float


A4, LETTER = Paper("A4", 210, 297), Paper("letter", 215.9, 279.4)


def _local_paper() -> Paper:
    named = filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG")))
    return LETTER if _LETTER_LANDS.search(next(named, locale.setlocale(locale.LC_CTYPE))) else A4


class ChecklistItem(NamedTuple):
    """A step or a remark. `alerts` are its waivers and faults, each with a heading."""

    kind: StepKind
    number: str
    depth: int
    text: str
    heads: bool  # it leads other steps, and has nothing of its own to tick
    time: str
    details: list[str]
    blank: str
    alerts: list[tuple[str, str]]
    pictures: list[Picture]
    stays_with_next: bool  # on one page


# An entry or nothing for each column, or one entry across them all.
Row = Sequence[ChecklistItem | None]


class Checklist(NamedTuple):
    """A procedure laid out for printing."""

    title: str
    status: str
    draft: bool
    before: list[Section]
    columns: list[str]
    rows: list[Row]
    after: list[Section]
    paper: Paper

    @property
    def landscape(self) -> bool:
        return len(self.columns) > MOST_UPRIGHT_COLUMNS

    @property
    def page(self) -> tuple[float, float]:
        """Across and down, in millimetres."""
        _, width, height = self.paper
        return (height, width) if self.landscape else (width, height)


def checklist(
    ontology: Ontology,
    name: str,
    picture: Callable[[str], Picture | None] = lambda _: None,
    assessment: Assessment | None = None,
) -> Checklist:
    """A procedure's checklist, with the faults that an assessment found."""
    procedure, layout = ontology.procedures[name], _ChecklistLayout(ontology, name, picture, assessment)
    faults = assessment.faults if assessment else ()
    stamp = procedure.approval
    state = f"Approved by {stamp.who}, {stamp.when[:10]}" if stamp else "DRAFT, not approved for use"
    tools, seconds = Totals(ontology).of(name)
    start, goal = (
        [f"{BOX} {capitalised(condition_text(ontology, part))}" for part in conjuncts(formula)]
        for formula in (procedure.start, procedure.goal)
    )
    before = {
        "Purpose": procedure.purpose.splitlines(),
        "Parameters": [_choice(ontology, choice) for choice in procedure.parameters],
        "Before you start": start,
        "Tools": [_ticked(ontology, tools)] if tools else [],
        "Time": [f"{duration_text(seconds)}, for the steps that give one"] if seconds else [],
        "Checking": [f"{headline(assessment)}."] if assessment else [],
    }
    after = {
        "When done": goal,
        "Fault": [fault.message for fault in faults if fault.place is None and not fault.waiver],
        "Completed": [f"By {BLANK}{BLANK}    on {BLANK}"],
    }
    return Checklist(
        _printable(display(ontology, Ref(Kind.PROCEDURE, name))),
        _printable(f"Revision {procedure.revision} · {state.removesuffix(', ')}"),
        stamp is None,
        [(heading, [*map(_printable, lines)]) for heading, lines in before.items() if lines],
        [_printable(term_text(ontology, actor).upper()) for actor in layout.actors] or ["STEPS"],
        list(layout.rows(procedure.steps, ())),
        [(heading, [*map(_printable, lines)]) for heading, lines in after.items() if lines],
        _local_paper(),
    )


class _ChecklistLayout:
    """The placing of a procedure's steps in rows, with a column for each actor."""

    def __init__(
        self,
        ontology: Ontology,
        name: str,
        picture: Callable[[str], Picture | None],
        assessment: Assessment | None,
    ) -> None:
        self._ontology, self._picture = ontology, picture
        self._faults: dict[Place | None, list[Fault]] = defaultdict(list)
        self._statuses = assessment.statuses if assessment else {}
        for fault in assessment.faults if assessment else ():
            self._faults[fault.place].append(fault)
        steps = ontology.procedures[name].steps
        self._numbers = numbers(steps)
        self._actor: dict[Place, str] = {}
        for place, step in outline(steps):
            self._actor[place] = step.actor or self._actor.get(place[:-1], "")
        actors = [actor for actor in dict.fromkeys(self._actor.values()) if actor]
        # With more, the columns would be too narrow to read, so each step names its actor instead.
        self.actors = actors if len(actors) <= MOST_COLUMNS else []

    def rows(self, steps: Sequence[Step], above: Place) -> Iterator[Row]:
        for index, step in enumerate(steps):
            place = (*above, index)
            # The last remark under a step is about that step, and not about the next.
            leads = bool(step.children) or (step.kind in SIGNS and index + 1 < len(steps))
            yield self._row(place, step, leads)
            if step.kind is StepKind.PARALLEL:
                yield from self._side_by_side(list(self.rows(step.children, place)))
            else:
                yield from self.rows(step.children, place)

    def _row(self, place: Place, step: Step, leads: bool) -> Row:
        entry, actor = self._entry(place, step, leads), self._actor[place]
        return [entry if actor == each else None for each in self.actors] if actor in self.actors else [entry]

    def _side_by_side(self, rows: Sequence[Row]) -> Iterator[Row]:
        """Each actor's steps move up beside the others', but not past one that is everybody's."""
        lanes: list[list[ChecklistItem]] = [[] for _ in self.actors]
        for row in [*rows, ()]:
            if len(row) == len(lanes):
                for lane, entry in zip(lanes, row, strict=True):
                    lane += [entry] if entry else []
            else:
                yield from zip_longest(*lanes)
                yield from [row] if row else []
                lanes = [[] for _ in self.actors]

    def _entry(self, place: Place, step: Step, leads: bool) -> ChecklistItem:
        ontology, number = self._ontology, self._numbers[place]
        pictures = {path: self._picture(path) for path in step.pictures}
        alerts = [("WAIVED", self._waiver(place, waiver)) for waiver in step.waivers]
        alerts += [("FAULT", f.message) for f in self._faults[place] if not f.waiver]
        alerts += [("MISSING PICTURE", path) for path, picture in pictures.items() if picture is None]
        text = step_text(ontology, step)
        if step.kind in SIGNS:  # Its box is headed by the word already.
            text = re.sub(rf"^\s*{step.kind}\s*[:!]\s*(?=\S)", "", text, flags=re.IGNORECASE)
        time = "" if step.seconds is None else duration_text(step.seconds)
        return ChecklistItem(
            step.kind,
            number,
            number.count(".") if number else len(place) - 1,
            _printable(text),
            step.kind in STRUCTURES or step.kind in CONTENT or is_heading(step),
            "" if _says(text, time) else _unbroken(time),
            [_printable(detail) for detail in self._details(place, step)],
            _printable(_blank(step)),
            [(heading, _printable(text)) for heading, text in alerts],
            [picture for picture in pictures.values() if picture],
            leads,
        )

    def _details(self, place: Place, step: Step) -> Iterator[str]:
        """What the step holds, and its own words may leave out."""
        ontology = self._ontology
        if self._actor[place] and not self.actors:
            yield f"By: {term_text(ontology, self._actor[place])}"
        if step.text and step.kind in (StepKind.ELSE, StepKind.PARALLEL):
            word = step_text(ontology, Step(step.kind))
            if word.lower() not in step.text.lower():
                yield word
        if step.text and (step.condition or step.times is not None or step.kind is StepKind.CALL):
            links = Step(step.kind, "", step.links, step.condition, step.times)
            if (said := step_text(ontology, links)) and not _same_words(said, step.text):
                yield said
        tools, text = [term_text(ontology, tool) for tool in step.tools], step_text(ontology, step)
        if not all(re.search(rf"(?<!\w){re.escape(tool)}(?!\w)", text, re.IGNORECASE) for tool in tools):
            yield f"With: {listed(tools)}"
        if (status := self._statuses.get(place)) in _OPEN:
            yield _OPEN[status]

    def _waiver(self, place: Place, waiver: Waiver) -> str:
        met = (fault.unmet for fault in self._faults[place] if fault.waiver == waiver)
        need = condition_text(self._ontology, next(met, None) or waiver.need, wanted=True)
        stamp = ", ".join(filter(None, (waiver.stamp.who, waiver.stamp.when[:10])))
        return f"The need for {need}. {waiver.reason}" + (f" ({stamp})" if stamp else "")


def _same_words(one: str, other: str) -> bool:
    return one.casefold().rstrip(". ") == other.casefold().rstrip(". ")


def _says(text: str, amount: str) -> bool:
    """Whether the amount is in the text already, however it is spelled there."""
    for spelled, plain in _SPELLINGS:
        text, amount = re.sub(spelled, plain, text), re.sub(spelled, plain, amount)
    return bool(
        re.search(rf"(?<![\w.,±–−-])(?<!\dh ){re.escape(amount)}(?![\w/]|\.\d| \d+(?:min|s)\b)", text)
    )


def _blank(step: Step) -> str:
    if (quantity := step.quantity) is None:
        return BLANK * 2 if step.kind is StepKind.RECORD else ""
    bare = structs.replace(quantity, label="")
    # "pH" and "mRNA" keep their case.
    label = quantity.label if quantity.label[1:2].isupper() else capitalised(quantity.label)
    if step.kind not in (StepKind.RECORD, StepKind.VERIFY):
        said = quantity_text(bare)
        return "" if _says(step.text, said) else f"{label} {said}".strip() if label else capitalised(said)
    bounded = (quantity.nominal, quantity.low, quantity.high) != (None, None, None)
    blank = f"{label or 'Value'}: {BLANK}\xa0{quantity.unit}".strip()
    return f"{blank}    [{_unbroken(quantity_text(bare))}]" if bounded else blank


def _choice(ontology: Ontology, choice: Choice) -> str:
    options = _ticked(ontology, choice.options)
    anything = f"{BLANK}{BLANK} (any {categories_text(ontology, choice.categories)})"
    return f"{term_text(ontology, choice.name)}:  {options or anything}"


def _ticked(ontology: Ontology, names: Iterable[str]) -> str:
    return "    ".join(_unbroken(f"{BOX} {term_text(ontology, name)}") for name in names)


def _unbroken(text: str) -> str:
    return text.replace(" ", "\xa0") if len(text) < 40 else text


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


class Needs(NamedTuple):
    """The tools and the time that a procedure takes."""

    tools: tuple[str, ...] = ()
    seconds: float = 0


class Totals:
    """The needs of procedures, with those of the procedures that they call."""

    def __init__(self, ontology: Ontology) -> None:
        self._procedures = ontology.procedures
        self._known: dict[str, Needs] = {}
        self._depth = 0

    def of(self, name: str) -> Needs:
        if name not in self._known and name in self._procedures and self._depth < MOST_CALLS:
            self._known[name] = Needs()  # for a procedure that calls itself
            self._depth += 1
            steps = self._procedures[name].steps
            self._known[name] = Needs(tuple(dict.fromkeys(self._tools(steps))), self._in_turn(steps))
            self._depth -= 1
        return self._known.get(name, Needs())

    def _tools(self, steps: Sequence[Step]) -> Iterator[str]:
        for _, step in outline(steps):
            yield from step.tools
            link = sole_link(step)
            if step.kind is StepKind.CALL and (callee := self._procedures.get(link.target)):
                given = dict(zip((choice.name for choice in callee.parameters), link.arguments, strict=False))
                yield from (given.get(tool) or tool for tool in self.of(link.target).tools)

    def _in_turn(self, steps: Sequence[Step]) -> float:
        """By the longer side of each branch."""
        total = last = 0.0
        for step in steps:
            seconds = self._seconds(step)
            total += max(0, seconds - last) if step.kind is StepKind.ELSE else seconds
            last = last if step.kind in REMARKS else seconds
        return total

    def _seconds(self, step: Step) -> float:
        """A step's own duration covers what is under it."""
        if step.seconds is not None:
            return step.seconds
        if step.kind is StepKind.PARALLEL:
            actors = {child.actor for child in step.children}
            lanes = ([child for child in step.children if child.actor == actor] for actor in actors)
            return max(map(self._in_turn, lanes), default=0)
        called = self.of(sole_link(step).target).seconds if step.kind is StepKind.CALL else 0
        return called + self._in_turn(step.children) * (1 if step.times is None else step.times)
