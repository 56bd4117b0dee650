"""The parts of a step that hold an author's words, and stretches of those words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import structs

from marshal_core.model.procedures import Material, Step, spans_of, with_spans
from marshal_core.model.spans import Span, Spans, Style, Target, TargetKind, joined, plain, sliced
from marshal_core.model.tables import Cell, table_of

# A step's own text, a detail of its material, or the row and column of a cell of its table.
Part = Literal["text", "amount", "part"] | tuple[int, int]
_ADDRESS = re.compile(r"(?:https?://|mailto:)\S+|(www\.\S+)|([^\s@/]+@[^\s@/]+\.\w+)", re.IGNORECASE)


class Stretch(NamedTuple):
    """Some words of an outline: the line's row, the part of it, and their offsets there."""

    row: int
    part: Part
    start: int
    stop: int


def parts_of(step: Step) -> Iterator[Part]:
    """The parts that a step has, in reading order."""
    yield "text"
    if step.material:
        yield "amount"
        yield "part"
    for down, row in enumerate(step.table.rows if step.table else ()):
        yield from ((down, across) for across in range(len(row)))


def words_in(step: Step, part: Part) -> Spans:
    if isinstance(part, tuple):
        return step.table.rows[part[0]][part[1]].spans if step.table else ()
    return spans_of(step) if part == "text" else (Span(getattr(step.material or Material(), part)),)


def with_words(step: Step, part: Part, spans: Spans) -> Step:
    """The step with other words in one part. They are not read."""
    if part == "text":
        return with_spans(step, spans)
    if not isinstance(part, tuple):
        material = structs.replace(step.material or Material(), **{part: plain(spans)})
        return structs.replace(step, material=material)
    assert step.table
    rows = [list(row) for row in step.table.rows]
    rows[part[0]][part[1]] = Cell(spans)
    return structs.replace(step, table=table_of(rows, step.table.header))


def substituted(spans: Spans, start: int, stop: int, new: Spans) -> Spans:
    """The spans with others between two offsets. A reference whose number that cuts into is unlinked."""
    head, tail = (edited(spans, side) for side in (sliced(spans, 0, start), sliced(spans, stop)))
    return joined((*head, *new, *tail))


def set_alike(spans: Spans, start: int, stop: int, text: str) -> Spans:
    """Plain words in the style and the link that all the words between two offsets share."""
    replaced = sliced(spans, start, stop)
    style, targets = ~Style.PLAIN, {span.target for span in replaced}
    for span in replaced:
        style &= span.style
    return (Span(text, style if replaced else Style.PLAIN, targets.pop() if len(targets) == 1 else None),)


def edited(old: Spans, new: Spans) -> Spans:
    """The new spans without each reference to an anchor whose words have changed.

    Marshal would write the target's number over what the author made of it.
    """
    whole = {(target, plain(group)) for target, group in groupby(old, lambda span: span.target)}
    kept: list[Span] = []
    for target, group in groupby(new, lambda span: span.target):
        own = list(group)
        cut = target and target.kind is TargetKind.ANCHOR and (target, plain(own)) not in whole
        kept += [Span(span.text, span.style) for span in own] if cut else own
    return joined(kept)


def target_at(spans: Spans, offset: int) -> Target | None:
    """What the character at an offset refers to."""
    return next((span.target for span in sliced(spans, offset, offset + 1)), None)


def web_target(text: str) -> Target | None:
    """The target for a web or mail address. Nothing else may be opened, as it might be a program."""
    if not (found := _ADDRESS.fullmatch(text := text.strip())):
        return None
    return Target(TargetKind.URL, f"https://{text}" if found[1] else f"mailto:{text}" if found[2] else text)
