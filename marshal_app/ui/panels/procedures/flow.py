"""A procedure's flow diagram. It only shows: whoever holds it says what is current or highlighted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen, QPolygonF, QTransform, QWheelEvent

from marshal_app.ui.panels.procedures.looks import KINDS, STATUSES, fitted, wash
from marshal_app.ui.widgets.canvas import Canvas
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.theme import XL, XS, L, M, S, Tone, colour, glyph, scaled
from marshal_core.authoring.check_cache import CheckCache
from marshal_core.model.assessment import Assessment, Status
from marshal_core.model.procedures import (
    CONTENT,
    NOTICES,
    UNNUMBERED,
    Place,
    Procedure,
    Step,
    StepKind,
    numbers,
)

_MIDDLE = Qt.AlignmentFlag.AlignCenter
_NARROWEST, _WITH_LANES = 200, 290  # two lanes fit side by side at the least zoom


class Flow(Canvas):
    """The flow diagram. It paints only what is in sight, so that length costs little."""

    chosen = Signal(object)  # a Place

    def __init__(self, checks: CheckCache) -> None:
        super().__init__("Flow diagram", (0.72, 1.05), 3)
        self.checks = checks
        self.chart = Chart(())
        self.current: Place | None = None
        self.highlights: Mapping[Place, Tone] = {}
        self._steps: tuple[Step, ...] = ()
        self._numbers: Mapping[Place, str] = {}
        self._statuses: Mapping[Place, Status] = {}
        self.setMinimumWidth(_NARROWEST)
        self.tapped.connect(self._choose)

    def show_procedure(self, procedure: Procedure, assessment: Assessment | None = None) -> None:
        if procedure.steps is not self._steps:
            self._steps = procedure.steps
            self.chart, self._numbers = Chart(self._steps), numbers(self._steps)
            self.setMinimumWidth(_WITH_LANES if self.chart.lanes else _NARROWEST)
        self._statuses = assessment.statuses if assessment else {}
        self.set_extent(QRectF(-self.chart.left, 0, self.chart.left + self.chart.right, self.chart.height))

    def highlight(self, tones: Mapping[Place, Tone]) -> None:
        self.highlights = tones
        self.viewport().update()

    def go(self, place: Place | None) -> None:
        """Mark a step, and bring it into sight."""
        self.current = place
        if area := self.area(place):
            self.ensureVisible(area, S, min(2 * HEIGHT, self.height() // 4))
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + max(self.mapFromScene(0, 0).y() - L, 0))
        self.viewport().update()

    def area(self, place: Place | None) -> QRectF | None:
        return next((_area(box) for box in self.chart.boxes if place and box.place == place), None)

    def fit(self, *, whole: bool = False) -> None:
        """A flow is long and is read from the top, so it is fitted to the width alone."""
        if whole:
            super().fit(whole=True)
            return
        room, (least, most) = self.viewport().rect(), self._fitted_zoom
        zoom = min(max((room.width() - M) / max(self.extent.width(), 1), least), most)
        half = room.height() / 2 / zoom
        top = min(self.mapToScene(0, 0).y(), self.extent.height() + 2 * HEIGHT - 2 * half)
        # Where not all of it fits, the main line stays in sight.
        middle = min(self.extent.center().x(), room.width() / 2 / zoom - WIDTH / 2 - XL)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(
            max(middle, min(self.extent.center().x(), 0)), max(top if self.current else -L, -L) + half
        )
        self.go(self.current)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            seen, turn = self.mapToScene(self.viewport().rect()).boundingRect(), event.angleDelta()
            if seen.top() > -L if turn.y() > 0 else seen.bottom() < self.extent.bottom() + HEIGHT:
                self.verticalScrollBar().setValue(self.verticalScrollBar().value() - turn.y())
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - turn.x())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current:
            self.chosen.emit(self.current)
        else:
            super().keyPressEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        top, bottom = rect.top() - HEIGHT, rect.bottom()
        painter.fillRect(rect, colour(Tone.CHROME))
        painter.setFont(scaled(self.font(), 0.9))
        for lane in self.chart.lanes:
            if lane.bottom > top and lane.top < bottom:
                self._paint_lane(painter, lane)
        for arrow in self.chart.arrows:
            if len(arrow.points) > 2 or top < arrow.points[0][1] < bottom:
                _paint_arrow(painter, arrow)
        for box in self.chart.boxes:
            if top < box.y < bottom:
                self._paint_box(painter, box)

    def _paint_lane(self, painter: QPainter, lane: Lane) -> None:
        area = QRectF(QPointF(lane.left, lane.top), QPointF(lane.right, lane.bottom))
        paint_pill(painter, area, Tone.FILL, S)
        area.setHeight(22)
        painter.setPen(colour(Tone.TEXT))
        painter.drawText(area, _MIDDLE, self.checks.named(lane.actor) if lane.actor else "Anyone")

    def _paint_box(self, painter: QPainter, box: ChartBox) -> None:
        area, step = _area(box), box.step
        if step is None:
            paint_pill(painter, area, Tone.BORDER, box.height / 2)
            painter.setPen(colour(Tone.TEXT))
            painter.drawText(area, _MIDDLE, "End" if box.y else "Start")
            return
        look, status = KINDS[step.kind], self._statuses.get(box.place)
        tone = self.highlights.get(box.place) or (look.tone if step.kind in NOTICES else None)
        edge = Tone.BAD if status is Status.INVALID else Tone.BORDER
        current = box.place == self.current
        painter.setPen(QPen(colour(Tone.ACCENT if current else edge), 2 if current else 1))
        for fill in (colour(Tone.SURFACE), *([wash(tone)] if tone else [])):
            painter.setBrush(fill)
            _paint_shape(painter, area, step.kind)
        if self.transform().m11() < 0.3:
            return
        area.adjust(M if step.kind is StepKind.IF else S, 0, -S, 0)
        if step.kind not in (StepKind.TEXT, StepKind.ACTION):
            self._paint_glyph(painter, area.left(), area, look.symbol, look.tone)
            area.adjust(L + 2, 0, 0, 0)
        if status:
            self._paint_glyph(painter, area.right() - 14, area, *STATUSES[status][1:])
            area.adjust(0, 0, -L, 0)
        text = f"{self._numbers[box.place]}  {' '.join(self.checks.worded(step)[:200].split())}".strip()
        painter.setPen(colour(Tone.TEXT))
        lines = fitted(painter.fontMetrics(), text, int(area.width()), box.height == HEIGHT)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, lines)

    def _paint_glyph(self, painter: QPainter, x: float, area: QRectF, symbol: str, tone: Tone) -> None:
        sharpness = self.devicePixelRatioF() * (3 if self.transform().m11() > 1 else 1)
        picture = glyph(symbol, tone, 14, sharpness)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawPixmap(QRectF(x, area.center().y() - 7, 14, 14), picture, QRectF(picture.rect()))

    def _choose(self, point: QPoint) -> None:
        at = self.mapToScene(point)
        if box := next((box for box in self.chart.boxes if box.step and _area(box).contains(at)), None):
            self.chosen.emit(box.place)


def _area(box: ChartBox) -> QRectF:
    return QRectF(box.x - box.width / 2, box.y, box.width, box.height)


def _paint_shape(painter: QPainter, area: QRectF, kind: StepKind) -> None:
    if kind is StepKind.IF:
        inner, y = area.adjusted(M, 0, -M, 0), area.center().y()
        left, right = QPointF(area.left(), y), QPointF(area.right(), y)
        corners = [left, inner.topLeft(), inner.topRight(), right, inner.bottomRight(), inner.bottomLeft()]
        painter.drawPolygon(QPolygonF(corners))
    else:
        radius = L if kind is StepKind.REPEAT else 6
        painter.drawRoundedRect(area, radius, radius)


def _paint_arrow(painter: QPainter, arrow: Arrow) -> None:
    points = [QPointF(*point) for point in arrow.points]
    painter.setPen(QPen(colour(Tone.FAINT), 1.2))
    painter.drawPolyline(points)
    if arrow.headed:
        back = QLineF(points[-1], points[-2])
        barbs = [points[-1] + QLineF.fromPolar(6, back.angle() + turn).p2() for turn in (-32, 32)]
        painter.setBrush(colour(Tone.FAINT))
        painter.drawPolygon(QPolygonF([points[-1], *barbs]))
    if arrow.label:
        painter.setPen(colour(Tone.MUTED))
        painter.drawText(points[0] + QPointF(6, -XS if points[2:] else 15), arrow.label)


WIDTH, HEIGHT, SLIM = 160, 44, 26
_GAP, _SIDE = 20, 16

Point = tuple[float, float]
Placed = Sequence[tuple[Place, Step]]


class ChartBox(NamedTuple):
    """A step's box, or the start or the end, which have no step. `x` is its middle and `y` its top."""

    x: float
    y: float
    width: float
    height: float
    place: Place = ()
    step: Step | None = None


class Arrow(NamedTuple):
    """A line through some points."""

    points: tuple[Point, ...]
    label: str = ""
    headed: bool = True


class Lane(NamedTuple):
    """The column of one actor's parallel work."""

    left: float
    top: float
    right: float
    bottom: float
    actor: str


class Chart:
    """Where the boxes, lanes and arrows of a flow diagram go. It runs down the line x = 0."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.boxes = [ChartBox(0, 0, 64, SLIM)]
        self.arrows: list[Arrow] = []
        self.lanes: list[Lane] = []
        self.left, self.right = _reach(_placed(steps))
        self.height = self._box(0, self._sequence(_placed(steps), 0, SLIM), 64, SLIM)

    def _box(
        self, x: float, y: float, width: float, height: float, place: Place = (), step: Step | None = None
    ) -> float:
        self.arrows.append(Arrow(((x, y), (x, y + _GAP))))
        self.boxes.append(ChartBox(x, y + _GAP, width, height, place, step))
        return y + _GAP + height

    def _sequence(self, steps: Placed, x: float, y: float) -> float:
        """Lay steps out from a point down, and return where they end."""
        for (place, step), otherwise in _paired(steps):
            slim = step.kind in UNNUMBERED or step.kind is StepKind.PARALLEL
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
    """The steps with their places. Prose, tables and the like have no box, but any steps under them do."""
    placed: list[tuple[Place, Step]] = []
    for index, step in enumerate(steps):
        place = (*above, index)
        placed += _placed(step.children, place) if step.kind in CONTENT else [(place, step)]
    return placed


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
