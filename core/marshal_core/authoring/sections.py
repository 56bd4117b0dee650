"""Headings and their sections in an outline of lines, and turning passages into other kinds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.corrections import as_kind
from marshal_core.authoring.lines import Line, families, shifted
from marshal_core.authoring.parts import parts_of, words_in
from marshal_core.authoring.table_edits import blank_table
from marshal_core.model.errors import ChangeError
from marshal_core.model.procedures import Step, StepKind, spans_of, with_spans
from marshal_core.model.spans import Span, plain


class Level(NamedTuple):
    """How deep a line looks. A section's passages are not indented under its heading."""

    indent: int
    sections: int  # that it lies in
    leaves_section: bool  # it comes after a section's last passage, and is no heading


def levels(lines: Sequence[Line]) -> Iterator[Level]:
    above: list[Line] = []
    headings = 0
    for line in lines:
        before = headings
        while above and above[-1].depth >= line.depth:
            headings -= _is_heading(above.pop())
        yield Level(len(above) - headings, headings, headings < before and not _is_heading(line))
        above.append(line)
        headings += _is_heading(line)


def with_kind(lines: Sequence[Line], row: int, kind: StepKind) -> list[Line]:
    """The lines with one as another kind. What follows a new heading becomes its section.

    Raises ChangeError if that would lose a table.
    """
    lines = out_of_section(lines, row) if kind is not StepKind.HEADING else _into_section(lines, row)
    lines[row] = lines[row]._replace(step=_converted(lines[row].step, kind))
    return lines


def out_of_section(lines: Sequence[Line], row: int) -> list[Line]:
    """The lines as they should be once one is no heading: it and its passages join the section before."""
    lines, depth = list(lines), lines[row].depth
    if _is_heading(lines[row]):
        earlier = [lines[at].depth for at in _open_at(lines, row - 1) if _is_heading(lines[at])]
        new = max([depth, *(each + 1 for each in earlier)])
        stop = families(lines, range(row, row + 1)).stop
        sub = next((at for at in range(row + 1, stop) if _is_subheading(lines[at], depth)), stop)
        passages, subsections = shifted(lines[row + 1 : sub], new - depth - 1), lines[sub:stop]
        lines[row:stop] = [Line(new, lines[row].step), *passages, *shifted(subsections, -(new == depth))]
    return lines


def _into_section(lines: Sequence[Line], row: int) -> list[Line]:
    lines, depth = list(lines), lines[row].depth
    if _is_heading(lines[row]):
        return lines
    parent = next((lines[at] for at in _open_at(lines, row) if at != row), None)
    start = stop = families(lines, range(row, row + 1)).stop
    if parent and _is_heading(parent):
        lines[row:stop] = shifted(lines[row:stop], parent.depth - depth)
        return lines
    while stop < len(lines) and lines[stop].depth >= depth and not _is_subheading(lines[stop], depth - 1):
        stop += 1
    lines[start:stop] = shifted(lines[start:stop], 1)
    return lines


def _open_at(lines: Sequence[Line], row: int) -> Iterator[int]:
    """A row, and then those that it lies under."""
    depth = lines[row].depth + 1
    for at in range(row, -1, -1):
        if lines[at].depth < depth:
            depth = lines[at].depth
            yield at


def _is_heading(line: Line) -> bool:
    return line.step.kind is StepKind.HEADING


def _is_subheading(line: Line, depth: int) -> bool:
    return _is_heading(line) and line.depth == depth + 1


def _converted(step: Step, kind: StepKind) -> Step:
    """A material's amount and part number go into its words, so that they stay in sight."""
    if kind is step.kind:
        return step
    if step.table and any(words_in(step, part) for part in parts_of(step) if part != "text"):
        raise ChangeError(
            "A table with words in it cannot become another kind. Delete it, or empty it first."
        )
    details = filter(None, (plain(words_in(step, "amount")), plain(words_in(step, "part"))))
    step = with_spans(step, (*spans_of(step), *(Span(f", {detail}") for detail in details)))
    table = blank_table() if kind is StepKind.TABLE else None
    return structs.replace(as_kind(step, kind), material=None, table=table)
