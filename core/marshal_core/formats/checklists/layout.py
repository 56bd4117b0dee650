"""Laying a procedure out for printing: what its checklist says, and where."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest

from msgspec import structs

from marshal_core.formats.checklists.sheet import (
    AMOUNT,
    BLANK,
    BOX,
    BOX_WIDTH,
    BULLET,
    PART,
    SIGNS,
    Checklist,
    ChecklistItem,
    Row,
    local_paper,
    without_sign,
)
from marshal_core.formats.checklists.totals import Totals
from marshal_core.formats.procedures.pictures import Picture
from marshal_core.model.approval import NAMES_ARE_STATED
from marshal_core.model.assessment import Assessment, Fault, FaultKind, Status, headline
from marshal_core.model.editions import Edition, edition
from marshal_core.model.formulas import conjuncts
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    STRUCTURES,
    UNNUMBERED,
    Choice,
    Material,
    Place,
    Procedure,
    Step,
    StepKind,
    Waiver,
    actor_of,
    fields_asked,
    numbers,
    outline,
)
from marshal_core.model.spans import Span, Spans, plain, sliced
from marshal_core.model.tables import map_cells
from marshal_core.text.grammar import capitalised
from marshal_core.text.quantities import durations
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

# Whose checking this is must be plain, since the reader ticks steps too.
_OPEN = {Status.ASSUMED: "Assumed by Marshal, and not confirmed", Status.UNCHECKED: "Not checked by Marshal"}
MOST_COLUMNS = 5
_DEEPEST_INDENT = 200
LIST_MARKER = re.compile(r"([•◦▪]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,5})\)|\d{1,3}\.|\[\d{1,3}\]) +(?=\S)")
_SPELLINGS = (
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?<=\d) ?[-–] ?(?=\d)", " to "),
    (r"[–−](?=\d)", "-"),
    (r"(?<=\d) (?!to )", ""),
    (r"(?<=\d)(?:(s)ec(?:ond)?|(min)(?:ute)?|(h)(?:ou)?r)s?\b", r"\1\2\3"),
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

# Where most steps are not checked, one line names the others, if they are few enough.
_MOST_CHECKED_NAMED, _FEW_OPEN = 12, 4


def checklist(
    ontology: Ontology,
    name: str,
    picture: Callable[[str], Picture | None] = lambda _: None,
    assessment: Assessment | None = None,
    columns: bool = True,
    shown: Edition | None = None,
) -> Checklist:
    """The checklist of an edition, or else of the working copy, with the faults that an assessment found."""
    shown = shown or edition(ontology, name, "draft")
    ontology, procedure = shown.ontology, shown.procedure
    layout = _ChecklistLayout(ontology, procedure, picture, assessment, MOST_COLUMNS if columns else 0)
    faults = assessment.faults if assessment else ()
    tools, seconds = Totals(ontology).of(name)
    steps = [step for _, step in outline(procedure.steps) if step.kind not in UNNUMBERED]
    # A sum over a few of the steps would be taken for the time of the whole.
    is_timed = 4 * sum(step.seconds is not None for step in steps) >= sum(not step.children for step in steps)
    has_list = any(step.kind is StepKind.MATERIAL for _, step in outline(procedure.steps))
    start, goal = (
        [f"{BOX} {capitalised(condition_text(ontology, part))}" for part in conjuncts(formula)]
        for formula in (procedure.start, procedure.goal)
    )
    before = {
        "Revision": list(shown.remarks),
        "Number": [procedure.number] if procedure.number else [],
        "Owner": [procedure.owner] if procedure.owner else [],
        "Purpose": procedure.purpose.splitlines(),
        "Calls": [f"{each.title or own}, revision {each.revision}" for own, each in shown.content.called],
        "This run": [f"{asked}: {BLANK}{BLANK}" for asked in fields_asked(shown.content.procedures)],
        "Parameters": [_choice(ontology, choice) for choice in procedure.parameters],
        "Before you start": start,
        "Tools": [_ticked(ontology, tools)] if tools and not has_list else [],
        "Time": [f"{duration_text(seconds)}, for the steps that give one"] if seconds and is_timed else [],
        "Checking": [layout.checking] if assessment else [],
    }
    approval = f"Of the content with the digest {shown.digest[:16]}. {NAMES_ARE_STATED}"
    after = {
        "When done": goal,
        "Fault": [fault.message for fault in faults if fault.place is None and not fault.waiver],
        "Completed": [f"By {BLANK}{BLANK}    on {BLANK}"],
        "Approval": [approval] if shown.approved else [],
    }
    return Checklist(
        printable(display(ontology, Ref(Kind.PROCEDURE, name))),
        printable(procedure.number),
        printable(f"Revision {procedure.revision} · {shown.statement}"),
        not shown.approved,
        [(heading, [*map(printable, lines)]) for heading, lines in before.items() if lines],
        [printable(term_text(ontology, actor).upper()) for actor in layout.actors],
        list(layout.rows(procedure.steps, None)),
        [(heading, [*map(printable, lines)]) for heading, lines in after.items() if lines],
        local_paper(),
    )


class _ChecklistLayout:
    """The placing of a procedure's passages in rows, with a column for each actor."""

    def __init__(
        self,
        ontology: Ontology,
        procedure: Procedure,
        picture: Callable[[str], Picture | None],
        assessment: Assessment | None,
        most_columns: int,
    ) -> None:
        self._ontology, self._picture = ontology, picture
        self._faults: dict[Place | None, list[Fault]] = defaultdict(list)
        if assessment:
            for fault in assessment.faults:
                self._faults[fault.place].append(fault)
        self._numbers = numbers(procedure.steps)
        self._statuses, self.checking = self._summed_up(assessment) if assessment else ({}, "")
        self._actor = {place: actor_of(procedure, place) for place, _ in outline(procedure.steps)}
        actors = [actor for actor in dict.fromkeys(self._actor.values()) if actor]
        # With more, the columns would be too narrow to read, so each step names its actor instead.
        self.actors = actors if len(actors) <= most_columns else []

    def _summed_up(self, assessment: Assessment) -> tuple[Mapping[Place, Status], str]:
        """The statuses to print by their steps, and the line on checking, which names a few checked steps."""
        statuses = assessment.statuses
        # A lost reference is found without checking the step.
        lost = {fault.place for fault in assessment.faults if fault.kind is FaultKind.REFERENCE}
        checked = [
            self._numbers[at] for at, status in statuses.items() if status not in _OPEN and at not in lost
        ]
        if len(checked) > _MOST_CHECKED_NAMED or len(statuses) - len(checked) <= max(len(checked), _FEW_OPEN):
            return statuses, f"{headline(assessment)}."
        if not checked:
            return {}, "Marshal has checked none of the steps."
        found = headline(assessment).partition("; ")[2]
        return (
            {},
            f"Marshal has checked only {'steps' if checked[1:] else 'step'} {listed(checked)}; {found}.",
        )

    def rows(self, steps: Sequence[Step], parent: ChecklistItem | None, level: int = 1) -> Iterator[Row]:
        for index, (step, cells, opens) in enumerate(_with_material_cells(steps)):
            place = (*(parent.place if parent else ()), index)
            # The last notice under a step is about that step, and not about the next.
            leads = step.kind in (*SIGNS, StepKind.HEADING) and index + 1 < len(steps)
            entry = self._entry(place, step, bool(step.children) or leads or opens, _indent(step, parent))
            own_level = level if step.kind is StepKind.HEADING else 0
            entry = entry._replace(level=own_level, cells=cells, opens=opens)
            yield self._row(entry := _with_marker(entry))
            below = self.rows(step.children, entry, level + bool(entry.level))
            yield from self._side_by_side(list(below)) if step.kind is StepKind.PARALLEL else below

    def _row(self, entry: ChecklistItem) -> Row:
        actor = self._actor[entry.place]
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
                if row:
                    yield row
                lanes = [[] for _ in self.actors]

    def _entry(self, place: Place, step: Step, leads: bool, indent: int) -> ChecklistItem:
        pictures = {path: self._picture(path) for path in step.pictures}
        alerts = [("WAIVED", self._waiver(place, waiver)) for waiver in step.waivers]
        alerts += [("FAULT", f.message) for f in self._faults[place] if not f.waiver]
        alerts += [("MISSING PICTURE", path) for path, picture in pictures.items() if picture is None]
        spans = printable_spans(without_sign(step) or (Span(step_text(self._ontology, step)),))
        time = "" if step.seconds is None else duration_text(step.seconds)
        return ChecklistItem(
            place,
            step.kind,
            self._numbers[place],
            indent,
            spans,
            step.kind in STRUCTURES or is_heading(step),
            "" if _says(plain(spans), time) or _lasts(plain(spans), step.seconds) else _unbroken(time),
            [printable(detail) for detail in self._details(place, step)],
            printable(_blank(step)),
            [(heading, printable(text)) for heading, text in alerts],
            {path: picture for path, picture in pictures.items() if picture},
            leads,
            step.anchor,
            table=step.table and map_cells(step.table, printable_spans),
        )

    def _details(self, place: Place, step: Step) -> Iterator[str]:
        """What the step holds, and its own words may leave out."""
        ontology = self._ontology
        if self._actor[place] and not self.actors and (step.actor or self._numbers[place]):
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
        if step.witnessed:
            yield f"Second person’s initials: {BLANK}"
        if (status := self._statuses.get(place)) in _OPEN:
            yield _OPEN[status]

    def _waiver(self, place: Place, waiver: Waiver) -> str:
        met = (fault.unmet for fault in self._faults[place] if fault.waiver == waiver)
        need = condition_text(self._ontology, next(met, None) or waiver.need, wanted=True)
        stamp = ", ".join(filter(None, (waiver.stamp.who, waiver.stamp.when[:10])))
        return f"The need for {need}. {waiver.reason}" + (f" ({stamp})" if stamp else "")


def _indent(step: Step, parent: ChecklistItem | None) -> int:
    """A step's box stands under its parent's number, and other passages under their parent's words."""
    if parent is None or parent.level:
        return parent.indent if parent else 0
    return min(parent.indent + ((step.kind in UNNUMBERED and parent.hang) or BOX_WIDTH), _DEEPEST_INDENT)


def _with_material_cells(steps: Sequence[Step]) -> Iterator[tuple[Step, tuple[tuple[str, str], ...], bool]]:
    """Each step with its cells in a table of materials, and whether it is the first there."""
    for is_list, group in groupby(steps, lambda step: step.kind is StepKind.MATERIAL):
        run = list(group)
        rows = [{AMOUNT: (m := step.material or Material()).amount, PART: m.part} for step in run]
        filled = [name for name in (AMOUNT, PART) if is_list and any(row[name] for row in rows)]
        for at, (step, row) in enumerate(zip(run, rows, strict=True)):
            yield step, tuple((name, printable(row[name])) for name in filled), bool(filled) and not at


def _with_marker(entry: ChecklistItem) -> ChecklistItem:
    if entry.kind is StepKind.MATERIAL and not entry.cells:
        return entry._replace(marker=BULLET)
    if entry.kind is StepKind.PROSE and (found := LIST_MARKER.match(entry.text)):
        return entry._replace(marker=found[1], spans=sliced(entry.spans, found.end()))
    return entry


def _same_words(one: str, other: str) -> bool:
    return one.casefold().rstrip(". ") == other.casefold().rstrip(". ")


def _says(text: str, amount: str) -> bool:
    """Whether the amount is in the text already, however it is spelled there."""
    for spelled, usual in _SPELLINGS:
        text, amount = re.sub(spelled, usual, text), re.sub(spelled, usual, amount)
    return bool(
        re.search(rf"(?<![\w.,±–−-])(?<!\dh ){re.escape(amount)}(?![\w/]|\.\d| \d+(?:min|s)\b)", text)
    )


def _lasts(text: str, seconds: float | None) -> bool:
    """Whether the text gives that time in other units, or as the end of a range."""
    return seconds is not None and any(each.seconds == seconds for each in durations(text))


def _blank(step: Step) -> str:
    if (quantity := step.quantity) is None:
        return BLANK * 2 if step.kind is StepKind.RECORD else ""
    bare = structs.replace(quantity, label="")
    # "pH" and "mRNA" keep their case.
    label = quantity.label if quantity.label[1:2].isupper() else capitalised(quantity.label)
    if step.kind not in (StepKind.RECORD, StepKind.VERIFY):
        said = quantity_text(bare)
        if _says(step.text, said):
            return ""
        return f"{label} {said}".strip() if label else capitalised(said)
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


def printable_spans(spans: Spans) -> Spans:
    return tuple(structs.replace(span, text=printable(span.text)) for span in spans if span.text)


def printable(text: str) -> str:
    """The text with a mark for each character that no document can hold."""
    return _UNPRINTABLE.sub("\ufffd", text)
