"""The tables of a page: those that rules draw, and those that only gaps between words do."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from marshal_core.formats.documents.pdf.lines import Line
from marshal_core.formats.documents.pdf.page import Piece, Rule
from marshal_core.model.tables import Join

_NEAR = 3  # points
_MOST_RULES = 400  # more are a drawing
_MOST_COLUMNS = 63


class Grid(NamedTuple):
    """A table: where its columns and rows begin and end, and which cells are merged into a neighbour."""

    xs: list[float]
    ys: list[float]
    joins: dict[tuple[int, int], Join]

    def cell_of(self, piece: Piece) -> tuple[int, int] | None:
        """The row and the column at which the cell that holds a word begins."""
        row = bisect(self.ys, piece.base - piece.size / 3) - 1
        column = bisect(self.xs, (piece.left + piece.right) / 2) - 1
        if not (0 <= row < len(self.ys) - 1 and 0 <= column < len(self.xs) - 1):
            return None
        while join := self.joins.get((row, column)):
            row, column = row - (join is Join.UP), column - (join is Join.LEFT)
        return row, column


def ruled(level: Sequence[Rule], upright: Sequence[Rule]) -> Iterator[Grid]:
    """The tables and the boxes that rules make, where they touch one another."""
    level, upright = _merged(level), _merged(upright)
    while upright and max(len(level), len(upright)) <= _MOST_RULES:
        across, down = list[Rule](), [upright[0]]
        while (found := [a for a in level if any(_cross(a, d) for d in down)]) != across:
            across, down = found, [d for d in upright if any(_cross(a, d) for a in found)]
        upright = [rule for rule in upright if rule not in down]
        level = [rule for rule in level if rule not in across]
        if len(across) < 2:
            continue
        xs = _distinct([*(d.at for d in down), min(a.start for a in across), max(a.stop for a in across)])
        ys = _distinct([*(a.at for a in across), min(d.start for d in down), max(d.stop for d in down)])
        joins = {}
        for row, (top, bottom) in enumerate(pairwise(ys)):
            for column, (left, right) in enumerate(pairwise(xs)):
                if column and not _covers(down, left, (top + bottom) / 2):
                    joins[row, column] = Join.LEFT
                elif row and not _covers(across, top, (left + right) / 2):
                    joins[row, column] = Join.UP
        if len(xs) <= _MOST_COLUMNS:
            yield Grid(xs, ys, joins)


def _merged(rules: Iterable[Rule]) -> list[Rule]:
    """The rules, with those that go on from one another as one."""
    rules = list(rules)
    places = _distinct(rule.at for rule in rules)
    found: list[Rule] = []
    for rule in sorted(rule._replace(at=places[bisect(places, rule.at) - 1]) for rule in rules):
        if found and found[-1].at == rule.at and rule.start < found[-1].stop + _NEAR:
            found[-1] = found[-1]._replace(stop=max(found[-1].stop, rule.stop))
        else:
            found.append(rule)
    return found


def _distinct(places: Iterable[float]) -> list[float]:
    found: list[float] = []
    for place in sorted(places):
        if not found or place - found[-1] > _NEAR:
            found.append(place)
    return found


def _cross(level: Rule, upright: Rule) -> bool:
    return (
        level.start - _NEAR <= upright.at <= level.stop + _NEAR
        and upright.start - _NEAR <= level.at <= upright.stop + _NEAR
    )


def _covers(rules: Sequence[Rule], at: float, along: float) -> bool:
    return any(abs(rule.at - at) <= _NEAR and rule.start <= along <= rule.stop for rule in rules)


def aligned(lines: Sequence[Line], start: int) -> tuple[int, list[float]]:
    """Where the table that gaps alone make from a line on ends, and where its columns begin."""
    columns: list[tuple[float, float]] = []
    stop, divided = start, 0
    for at in range(start, len(lines)):
        line, below = lines[at], lines[at + 1] if at + 1 < len(lines) else None
        apart = at > start and line.base - lines[at - 1].base > 2.6 * line.size
        wider = _united([*columns, *((cell[0].left, cell[-1].right) for cell in line.cells)])
        if apart or len(wider) < max(2, len(columns) - (divided < 2)) or len(wider) < len(line.cells):
            break
        # A line with one cell is the rest of a row, or the start of one that the next line ends.
        within = len(wider) == len(columns) and line.left > columns[0][0] - _NEAR
        if len(line.cells) < 2 and not (
            within and (line.left >= columns[1][0] - _NEAR or (below and below.cells[1:]))
        ):
            break
        columns, divided = wider, divided + (len(line.cells) > 1)
        stop = at + 1
    return (stop, [left - 0.1 for left, _ in columns]) if divided > 1 else (start, [])


def _united(extents: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    found: list[tuple[float, float]] = []
    for left, right in sorted(extents):
        if found and left < found[-1][1] + 1:
            found[-1] = (found[-1][0], max(found[-1][1], right))
        else:
            found.append((left, right))
    return found
