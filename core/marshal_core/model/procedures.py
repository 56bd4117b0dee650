"""Procedures: outlines of steps and other passages, linked to the ontology's actions and instances."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import islice
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import TRUE, Atom, Formula, is_variable
from marshal_core.model.names import Ref
from marshal_core.model.records import Stamp
from marshal_core.model.spans import Span, Spans, is_formatted, joined, plain, refitted
from marshal_core.model.tables import Table, map_cells, table_text

# Where a step is: its index among the top steps, then among that one's children, and so on.
Place = tuple[int, ...]

T = TypeVar("T")


class StepKind(StrEnum):
    """What a step is for."""

    TEXT = "text"
    ACTION = "action"
    VERIFY = "verify"
    RECORD = "record"
    WAIT = "wait"
    NOTE = "note"
    CAUTION = "caution"
    WARNING = "warning"
    IF = "if"
    ELSE = "else"  # the sibling after an IF, with only remarks between them
    REPEAT = "repeat"
    PARALLEL = "parallel"  # children of different actors run at once, and each actor's in order
    CALL = "call"
    HEADING = "heading"  # of a section, which is its children
    PROSE = "prose"
    MATERIAL = "material"  # one entry in a list of materials and tools
    TABLE = "table"  # its text is its caption, as a figure's is
    FIGURE = "figure"
    CODE = "code"


NOTICES = frozenset({StepKind.NOTE, StepKind.CAUTION, StepKind.WARNING})
CONTENT = frozenset({StepKind.PROSE, StepKind.MATERIAL, StepKind.TABLE, StepKind.FIGURE, StepKind.CODE})
# Passages that are never read as instructions. A heading is not among them: it governs the steps under it.
REMARKS = NOTICES | CONTENT
UNNUMBERED = REMARKS | {StepKind.HEADING}
STRUCTURES = frozenset({StepKind.IF, StepKind.ELSE, StepKind.REPEAT, StepKind.PARALLEL})


class Quantity(Struct, frozen=True, omit_defaults=True, gc=False):
    """A value to set, verify or record, with its tolerance. `fluent` ties it to a function of the world."""

    label: str = ""
    unit: str = ""
    nominal: float | None = None
    low: float | None = None
    high: float | None = None
    fluent: Atom | None = None

    def allows(self, value: float) -> bool:
        """Whether a value is within its limits."""
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)


class Waiver(Struct, frozen=True, gc=False):
    """Leave to go on although `need` is unmet: a conjunct of the action's precondition, as written there."""

    need: Formula
    reason: str
    stamp: Stamp


class Link(Struct, frozen=True, omit_defaults=True, gc=False):
    """An action, or a procedure that is called, with its arguments."""

    target: str
    arguments: tuple[str, ...] = ()


class Material(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a list of materials says of an entry besides its words. `term` is an instance or a category."""

    term: Ref | None = None
    amount: str = ""
    part: str = ""  # its part or catalogue number


class Basis(StrEnum):
    """What a step's links rest on."""

    WORDS = "words"  # they claim to be just what the words say, which checking verifies
    ASSUMED = "assumed"  # they were made by meaning
    CONFIRMED = "confirmed"  # a person confirmed the reading, or set them by hand


class Step(Struct, frozen=True, omit_defaults=True, cache_hash=True, gc=False):
    """One line of a procedure, with the steps under it.

    `text` is the author's own words, always plain; if it is empty, the step is worded from its links. `spans`
    are the same words with their formatting, if they have any. Use them through `spans_of` and `with_spans`.

    An argument, actor or tool is an instance or one of the procedure's parameters ("?pump"). An actor or tool
    may also be plain words, and an argument that is not known yet is "". Children follow their step, and take
    its actor unless they have their own.

    Free text or a heading that is confirmed changes nothing that is checked, and does not govern the steps
    under it.
    """

    kind: StepKind = StepKind.TEXT
    text: str = ""
    links: tuple[Link, ...] = ()  # an action step's actions, in the order that they are done; a call has one
    condition: Formula | None = None  # what to verify, test, or wait or repeat until
    times: int | None = None  # of a repeat; with a condition, at most
    quantity: Quantity | None = None
    actor: str = ""
    tools: tuple[str, ...] = ()
    seconds: float | None = None
    pictures: tuple[str, ...] = ()  # paths from the procedure's folder
    waivers: tuple[Waiver, ...] = ()
    basis: Basis = Basis.WORDS
    unread: tuple[str, ...] = ()  # passages of a partly linked text that were not understood
    children: tuple[Step, ...] = ()
    spans: Spans = ()
    anchor: str = ""  # the name by which references know it
    table: Table | None = None
    material: Material | None = None
    witnessed: bool = False  # a second person initials it, and each step under it


class Choice(Struct, frozen=True, omit_defaults=True, gc=False):
    """A parameter such as "?pump": one of `options` or, if there are none, any instance of `categories`."""

    name: str
    categories: tuple[str, ...] = ()
    options: tuple[str, ...] = ()


class Procedure(Struct, frozen=True, omit_defaults=True, gc=False):
    """An outline of steps, with what it starts from and aims at.

    `start` is assumed when it is checked alone, and required when it is called.

    Ask `approval.standing` whether it is approved. Its own `approval` is one that recorded no content, as
    release 0.1.0 stored them.
    """

    title: str = ""
    purpose: str = ""
    parameters: tuple[Choice, ...] = ()
    start: Formula = TRUE
    goal: Formula = TRUE
    steps: tuple[Step, ...] = ()
    revision: int = 1
    approval: Stamp | None = None
    number: str = ""  # the document's, such as "SOP-014"
    owner: str = ""
    tags: tuple[str, ...] = ()  # a "/" in one makes folders
    history: str = ""  # the folder of its records, if that is not called what it is
    asks: tuple[str, ...] = ()  # the fields that each run fills in, such as "Serial number"

    def step(self, place: Place) -> Step:
        step = self.steps[place[0]]
        for index in place[1:]:
            step = step.children[index]
        return step


class ProcedureHeader(Struct, frozen=True, array_like=True, gc=False):
    """The fields of a procedure that lists and indexes need of a whole library."""

    title: str
    purpose: str
    parameters: tuple[Choice, ...]
    revision: int
    approval: Stamp | None
    number: str
    owner: str
    tags: tuple[str, ...]
    history: str


def outline(steps: Sequence[Step], above: Place = ()) -> Iterator[tuple[Place, Step]]:
    """Every step with its place, in reading order."""
    for index, step in enumerate(steps):
        yield (place := (*above, index)), step
        yield from outline(step.children, place)


def map_steps(procedure: Procedure, change: Callable[[Step], Step]) -> Procedure:
    """The procedure with a change made to every step, at any depth."""

    def changed(step: Step) -> Step:
        return structs.replace(change(step), children=tuple(map(changed, step.children)))

    return structs.replace(procedure, steps=tuple(map(changed, procedure.steps)))


def spans_of(step: Step) -> Spans:
    """A step's text with its formatting, which is carried over if only the text was changed."""
    return refitted(step.spans, step.text) if step.spans else (Span(step.text),) if step.text else ()


def with_spans(step: Step, spans: Iterable[Span]) -> Step:
    """The step with these as its words."""
    spans = joined(spans)
    return structs.replace(step, text=plain(spans), spans=spans if is_formatted(spans) else ())


def all_spans(step: Step) -> Iterator[Spans]:
    """The formatted words of a step's text, and of each cell of its table."""
    yield spans_of(step)
    yield from (cell.spans for row in (step.table.rows if step.table else ()) for cell in row)


def map_spans(step: Step, change: Callable[[Spans], Spans]) -> Step:
    """The step with a change made to its text, if that is formatted, and to each cell of its table."""
    if step.spans:
        step = with_spans(step, change(spans_of(step)))
    return structs.replace(step, table=map_cells(step.table, change)) if step.table else step


def full_text(step: Step) -> str:
    """All of a step's own words as plain text: with a table's cells, and a material's amount and number."""
    if step.material:
        return ", ".join(filter(None, (step.text, step.material.amount, step.material.part)))
    return f"{step.text}\n{table_text(step.table)}".strip("\n") if step.table else step.text


def told_text(step: Step) -> str:
    """As `full_text`, for a person to read, so that a material's amount and number say what they are."""
    if material := step.material:
        details = (
            material.amount and f"quantity {material.amount}",
            material.part and f"part {material.part}",
        )
        return f"{step.text} ({', '.join(filter(None, details))})".removesuffix(" ()")
    return full_text(step)


def with_content(step: Step, source: Step) -> Step:
    """The step with what another holds that no reading of words gives: formatting, pictures and the like."""
    kept = ("pictures", "children", "spans", "anchor", "table", "material", "witnessed")
    step = structs.replace(step, **{name: getattr(source, name) for name in kept})
    return with_spans(step, spans_of(step)) if step.spans else step


def targets_of(step: Step) -> tuple[str, ...]:
    """The actions that a step does, or the procedure that it calls."""
    return tuple(link.target for link in step.links if link.target)


def arguments_of(step: Step) -> tuple[str, ...]:
    """The arguments of all of a step's links, in order."""
    return tuple(argument for link in step.links for argument in link.arguments)


def with_arguments(step: Step, arguments: Iterable[str]) -> Step:
    """The step with these in place of `arguments_of(step)`. The last link takes all that are left."""
    rest = iter(arguments)
    counts = [*(len(link.arguments) for link in step.links[:-1]), None]
    links = (Link(link.target, tuple(islice(rest, n))) for link, n in zip(step.links, counts, strict=False))
    return structs.replace(step, links=tuple(links))


def with_link(step: Step, index: int, link: Link) -> Step:
    """The step with this in place of one of its links, or after the last."""
    return structs.replace(step, links=(*step.links[:index], link, *step.links[index + 1 :]))


def one_by_one(step: Step) -> list[Step]:
    """A step of several actions as one step for each. Any other step is itself."""
    if step.kind is not StepKind.ACTION or len(step.links) < 2:
        return [step]
    return [structs.replace(step, links=(link,)) for link in step.links]


def sole_link(step: Step) -> Link:
    """The link of a call, or of a step with one action. It has no target if none is chosen yet."""
    return step.links[0] if step.links else Link("")


def called(given: str, titles: Mapping[str, str]) -> str | None:
    """Which of these procedures is meant: by its name, its name in any case, or else its title."""
    if given in titles:
        return given
    wanted = given.lower()
    found = [name for name in titles if name.lower() == wanted]
    found = found or sorted(name for name, title in titles.items() if title.lower() == wanted)
    if len(found) > 1:
        raise MarshalError(f"“{given}” could be any of {', '.join(found)}. Give one of those names.")
    return next(iter(found), None)


def partner(siblings: Sequence[Step], index: int) -> int | None:
    """Where an if's else is, or an else's if. Any other step has none."""
    if (kind := siblings[index].kind) not in (StepKind.IF, StepKind.ELSE):
        return None
    way, wanted = (1, StepKind.ELSE) if kind is StepKind.IF else (-1, StepKind.IF)
    index += way
    while 0 <= index < len(siblings) and siblings[index].kind in REMARKS:
        index += way
    return index if 0 <= index < len(siblings) and siblings[index].kind is wanted else None


def actor_of(procedure: Procedure, place: Place) -> str:
    """A step's own actor, or else that of the nearest step above it that has one."""
    actors = (procedure.step(place[:depth]).actor for depth in range(len(place), 0, -1))
    return next(filter(None, actors), "")


def fields_asked(procedures: Iterable[Procedure]) -> list[str]:
    """What a run of a procedure, with those that it calls, has to fill in."""
    return list(dict.fromkeys(asked for each in procedures for asked in each.asks if asked))


def numbers(steps: Sequence[Step]) -> dict[Place, str]:
    """Each step's number as it is printed, such as "3.2". Without one, its children count on."""
    found: dict[Place, str] = {}

    def visit(siblings: Sequence[Step], parent: Place, prefix: str, count: int) -> int:
        for index, step in enumerate(siblings):
            place = (*parent, index)
            if step.kind in UNNUMBERED:
                found[place] = ""
                count = visit(step.children, place, prefix, count)
            else:
                count += 1
                found[place] = f"{prefix}{count}"
                if step.children:
                    visit(step.children, place, f"{prefix}{count}.", 0)
        return count

    visit(steps, (), "", 0)
    return found


def spliced(procedure: Procedure, place: Place, remove: int, insert: Sequence[Step]) -> Procedure:
    """The procedure with `remove` siblings from the place on replaced by others.

    The place may be one past the last.
    """
    return structs.replace(procedure, steps=_spliced(procedure.steps, place, remove, tuple(insert)))


def replaced(procedure: Procedure, place: Place, step: Step) -> Procedure:
    """The procedure with another step at a place."""
    return spliced(procedure, place, 1, [step])


def differing(old: Sequence[T], new: Sequence[T]) -> tuple[int, int, int]:
    """Where two sequences begin to differ, and where the difference ends in the one and in the other."""
    start, old_stop, new_stop = 0, len(old), len(new)
    while start < min(old_stop, new_stop) and old[start] == new[start]:
        start += 1
    while start < min(old_stop, new_stop) and old[old_stop - 1] == new[new_stop - 1]:
        old_stop, new_stop = old_stop - 1, new_stop - 1
    return start, old_stop, new_stop


def _spliced(
    steps: tuple[Step, ...], place: Place, remove: int, insert: tuple[Step, ...]
) -> tuple[Step, ...]:
    index = place[0]
    if len(place) > 1:
        children = _spliced(steps[index].children, place[1:], remove, insert)
        remove, insert = 1, (structs.replace(steps[index], children=children),)
    return steps[:index] + insert + steps[index + remove :]


class ArgumentUse(NamedTuple):
    """An instance as an action's argument in some step."""

    instance: str
    action: str
    place: int


def argument_uses(procedure: Procedure | None) -> set[ArgumentUse]:
    """The arguments of a procedure's actions, which is all that curation takes from it.

    A parameter's part is played by each of its options.
    """
    options = {choice.name: choice.options for choice in procedure.parameters} if procedure else {}
    return {
        ArgumentUse(instance, link.target, place)
        for _, step in outline(procedure.steps if procedure else ())
        if step.kind is StepKind.ACTION
        for link in step.links
        for place, argument in enumerate(link.arguments)
        for instance in options.get(argument, (argument,))
        if instance and not is_variable(instance)
    }
