"""An outline as a flat list of indented lines, which is how it is typed, and the ways to rearrange it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.procedures import Step, StepKind, differing, outline


class Line(NamedTuple):
    """A step with its depth. It has no children: they are the deeper lines that follow."""

    depth: int
    step: Step


BLANK = Line(0, Step())


def flattened(steps: Sequence[Step]) -> list[Line]:
    return [
        Line(len(place) - 1, structs.replace(step, children=()) if step.children else step)
        for place, step in outline(steps)
    ]


def nested(lines: Sequence[Line]) -> tuple[Step, ...]:
    """The lines as steps. Each goes under the nearest shallower one above it."""
    below: list[Line] = []
    for depth, step in reversed(lines):
        children = []
        while below and below[-1].depth > depth:
            children.append(below.pop().step)
        below.append(Line(depth, structs.replace(step, children=tuple(children)) if children else step))
    return tuple(line.step for line in reversed(below))


def shifted(lines: Iterable[Line], by: int) -> list[Line]:
    return [Line(max(depth + by, 0), step) for depth, step in lines]


def families(lines: Sequence[Line], rows: range) -> range:
    """The rows, with all that is nested under them."""
    depth, stop = min(lines[row].depth for row in rows), rows.stop
    while stop < len(lines) and lines[stop].depth > depth:
        stop += 1
    return range(rows.start, stop)


def indented(lines: Sequence[Line], rows: range, by: int) -> list[Line]:
    """The lines with some rows and their children one level in or out, if there is room."""
    start, stop = rows.start, families(lines, rows).stop
    if by > 0 and (start == 0 or lines[start - 1].depth < lines[start].depth):
        return list(lines)
    if by < 0 and any(line.depth == 0 for line in lines[start:stop]):
        return list(lines)
    if by < 0 and _is_amid_section(lines, start, stop):
        return list(lines)
    return [*lines[:start], *shifted(lines[start:stop], by), *lines[stop:]]


def _is_amid_section(lines: Sequence[Line], start: int, stop: int) -> bool:
    """Whether these passages have more of their section after them, which would end up under them."""
    depth, step = lines[start]
    parent = next((line.step for line in reversed(lines[:start]) if line.depth < depth), step)
    is_followed = stop < len(lines) and lines[stop].depth >= depth
    return is_followed and parent.kind is StepKind.HEADING and step.kind is not StepKind.HEADING


def without(lines: Sequence[Line], rows: range) -> list[Line]:
    return [*lines[: rows.start], *lines[rows.stop :]]


def depths_at(lines: Sequence[Line], gap: int) -> range:
    """The depths at which steps can go in before a row without taking over another's children."""
    deepest = lines[gap - 1].depth + 1 if gap else 0
    return range(min(lines[gap].depth, deepest) if gap < len(lines) else 0, deepest + 1)


def moved(lines: Sequence[Line], rows: range, gap: int, depth: int) -> list[Line]:
    """The lines with some rows moved to a gap, which counts among the lines that stay, and a depth."""
    rest = without(lines, rows)
    return [
        *rest[:gap],
        *shifted(lines[rows.start : rows.stop], depth - lines[rows.start].depth),
        *rest[gap:],
    ]


def nudge(lines: Sequence[Line], rows: range, by: int) -> tuple[int, int] | None:
    """The gap and depth one sibling further up or down, or else just outside the parent."""
    rest, start, depth = without(lines, rows), rows.start, lines[rows.start].depth
    if by < 0:
        above = next((row for row in reversed(range(start)) if rest[row].depth <= depth), None)
        return None if above is None else (above, rest[above].depth)
    if start < len(rest) and rest[start].depth >= depth:
        return families(rest, range(start, start + 1)).stop, depth
    return (start, depth - 1) if depth else None


def aligned_else(lines: Sequence[Line], row: int) -> list[Line]:
    """The lines with an "otherwise" that was typed inside its "if" moved out to stand beside it."""
    depth = lines[row].depth + 1
    for above in reversed(lines[:row]):
        if above.depth < depth:
            if above.step.kind is StepKind.IF:
                stop = families(lines, range(row, row + 1)).stop
                return [
                    *lines[:row],
                    *shifted(lines[row:stop], above.depth - lines[row].depth),
                    *lines[stop:],
                ]
            depth = above.depth
    return list(lines)


def traced(old: Sequence[Line], new: Sequence[Line], row: int) -> int | None:
    """The row that a line has after somebody else's change, unless it is gone."""
    start, old_stop, new_stop = differing(old, new)
    if not start <= row < old_stop:
        return row if row < start else row + new_stop - old_stop
    step, rows = old[row].step, sorted(range(start, new_stop), key=lambda other: abs(other - row))
    same = [other for other in rows if new[other].step == step]
    worded_alike = [other for other in rows if step.text and new[other].step.text == step.text]
    return next(iter(same + worded_alike), row if old_stop == new_stop else None)
