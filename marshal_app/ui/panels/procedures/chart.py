"""Where the boxes, lanes and arrows of a procedure's flow diagram go. It runs down the line x = 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from marshal_core.model.procedures import REMARKS, Place, Step, StepKind

WIDTH, HEIGHT, SLIM = 160, 44, 26
_GAP, _SIDE = 20, 16

Point = tuple[float, float]
Placed = Sequence[tuple[Place, Step]]


class Box(NamedTuple):
    """`x` is its middle and `y` its top. The start and the end have no step."""

    x: float
    y: float
    width: float
    height: float
    place: Place = ()
    step: Step | None = None


class Arrow(NamedTuple):
    points: tuple[Point, ...]
    label: str = ""
    headed: bool = True


class Lane(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    actor: str


class Chart:
    def __init__(self, steps: Sequence[Step]) -> None:
        self.boxes = [Box(0, 0, 64, SLIM)]
        self.arrows: list[Arrow] = []
        self.lanes: list[Lane] = []
        self.left, self.right = _reach(_placed(steps))
        self.height = self._box(0, self._sequence(_placed(steps), 0, SLIM), 64, SLIM)

    def _box(
        self, x: float, y: float, width: float, height: float, place: Place = (), step: Step | None = None
    ) -> float:
        self.arrows.append(Arrow(((x, y), (x, y + _GAP))))
        self.boxes.append(Box(x, y + _GAP, width, height, place, step))
        return y + _GAP + height

    def _sequence(self, steps: Placed, x: float, y: float) -> float:
        """Lay steps out from a point down, and return where they end."""
        for (place, step), otherwise in _paired(steps):
            slim = step.kind in REMARKS or step.kind is StepKind.PARALLEL
            y = self._box(x, y, WIDTH, SLIM if slim else HEIGHT, place, step)
            children = _placed(step.children, place)
            if step.kind is StepKind.IF:
                y = self._branches(children, otherwise, x, y)
            elif step.kind is StepKind.REPEAT:
                y = self._loop(children, x, y)
            elif step.kind is StepKind.PARALLEL and children:
                y = self._abreast(children, x, y)
            elif children:
                y = self._sequence(children, x, y)
        return y

    def _branches(self, yes: Placed, otherwise: Placed, x: float, y: float) -> float:
        no = [child for place, step in otherwise for child in _placed(step.children, place)]
        side = x + _reach(yes)[1] + _SIDE + (_reach(no)[0] if otherwise else _SIDE)
        self.arrows.append(Arrow(((x, y), (x, y + 8)), "Yes", False))
        fork = ((x + WIDTH / 2, y - HEIGHT / 2), (side, y - HEIGHT / 2), (side, y + 8))
        self.arrows.append(Arrow(fork, "No", False))
        yes_end, no_end = self._sequence(yes, x, y + 8), y + 8
        for place, step in otherwise:
            no_end = self._sequence(no, side, self._box(side, no_end, WIDTH, SLIM, place, step))
        end = max(yes_end, no_end) + _SIDE
        self.arrows.append(Arrow(((x, yes_end), (x, end), (side, end), (side, no_end)), headed=False))
        return end

    def _loop(self, body: Placed, x: float, y: float) -> float:
        last, side, top = self._sequence(body, x, y), x - _reach(body)[0] - _SIDE, y - HEIGHT / 2
        end = last + _SIDE
        self.arrows.append(Arrow(((x, last), (x, end), (side, end), (side, top), (x - WIDTH / 2, top))))
        return end

    def _abreast(self, steps: Placed, x: float, y: float) -> float:
        left, top, columns = x - _breadth(steps) / 2, y + _SIDE, []
        for actor, own in _by_actor(steps).items():
            before, after = (side + _SIDE / 2 for side in _reach(own))
            axis = left + before
            self.arrows.append(Arrow(((x, y), (x, y + 8), (axis, y + 8), (axis, top)), headed=False))
            columns.append((actor, left, axis, axis + after, self._sequence(own, axis, top + 22)))
            left = axis + after
        bottom = max(column[-1] for column in columns) + 10
        for actor, left, axis, right, last in columns:
            self.lanes.append(Lane(left + 2, top, right - 2, bottom, actor))
            self.arrows.append(Arrow(((axis, last), (axis, bottom + 8), (x, bottom + 8)), headed=False))
        return bottom + 8


def _placed(steps: Sequence[Step], above: Place = ()) -> Placed:
    return [((*above, index), step) for index, step in enumerate(steps)]


def _paired(steps: Placed) -> Iterator[tuple[tuple[Place, Step], Placed]]:
    """Each step, with its else if it is an if that has one."""
    elses = {
        place: [following]
        for (place, step), following in pairwise(steps)
        if step.kind is StepKind.IF and following[1].kind is StepKind.ELSE
    }
    taken = {otherwise[0][0] for otherwise in elses.values()}
    return ((placed, elses.get(placed[0], ())) for placed in steps if placed[0] not in taken)


def _by_actor(steps: Placed) -> dict[str, list[tuple[Place, Step]]]:
    lanes: dict[str, list[tuple[Place, Step]]] = {}
    actor = ""
    for place, step in steps:
        actor = actor if step.kind is StepKind.ELSE else step.actor
        lanes.setdefault(actor, []).append((place, step))
    return lanes


def _breadth(steps: Placed) -> float:
    return sum(sum(_reach(own)) + _SIDE for own in _by_actor(steps).values())


def _reach(steps: Placed) -> tuple[float, float]:
    """How far the steps reach to the left and to the right of their line."""
    left = right = WIDTH / 2
    for (place, step), otherwise in _paired(steps):
        children = _placed(step.children, place)
        if step.kind is StepKind.PARALLEL:
            before = after = _breadth(children) / 2
        else:
            before, after = _reach(children) if children else (WIDTH / 2, WIDTH / 2)
        if step.kind is StepKind.IF:
            after += _SIDE + (sum(_reach(otherwise)) if otherwise else _SIDE)
        left, right = max(left, before + _SIDE * (step.kind is StepKind.REPEAT)), max(right, after)
    return left, right
