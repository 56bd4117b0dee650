"""The values that a procedure's runs have recorded, as a chart against their limits and as a list."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

from msgspec import structs
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QStackedWidget, QWidget

from marshal_app.ui.panels.exchange.commands import guarded
from marshal_app.ui.screens.runs import records
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, choice, column, frame, row
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.sentences import empty_state
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XL, XS, L, M, S, Tone, colour
from marshal_core.authoring.runs import series_of
from marshal_core.formats.run_values import RecordedValue, Series
from marshal_core.model.messages import counted
from marshal_core.model.records import moment
from marshal_core.model.relinking import linked_runs
from marshal_core.text.grammar import spaced
from marshal_core.text.wording import number_text, quantity_text

_EMPTY = "Once runs of this procedure record values, they are drawn here against their limits."
_Align = Qt.AlignmentFlag


class ValuesView(QStackedWidget):
    """The series of the open run's procedure. `picked` gives the run whose steps the user asks for."""

    picked = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._name, self._procedure = session, "", ""
        self._series: list[Series] = []
        self._values: list[RecordedValue] = []
        self.which, self.summary, self.chart = choice("What is measured"), Label(role="muted"), ValueChart()
        self.which.setSizeAdjustPolicy(self.which.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.list: Rows[int] = Rows("Values", Column("", self._cell))
        top = row((self.which, 1), button("Export the values…", self._export, symbol="export"))
        upper = column(top, self.summary, (self.chart, 1), margin=(L, M))
        self.addWidget(empty_state("chart-line", "No values yet", _EMPTY))
        self.addWidget(frame(column((upper, 3), (frame(column(self.list), "footer"), 2), gap=0)))
        self.which.activated.connect(self._show_series)
        self.chart.picked.connect(lambda value: self.list.select([self._values.index(value)]))
        self.list.chosen.connect(
            lambda: self.chart.highlight(self._values[at] for at in self.list.selected())
        )
        self.list.opened.connect(lambda: self.picked.emit(self._values[self.list.current() or 0].name))

    def show_run(self, name: str) -> None:
        ontology, shown = self.session.ontology, self.which.currentText()
        self._name, self._procedure = name, linked_runs(ontology, [name])[name].procedure
        self._series = series_of(ontology, self._procedure)
        self.which.clear()
        self.which.addItems([each.title for each in self._series])
        first = next((at for at, each in enumerate(self._series) if each.numbers), 0)
        self.which.setCurrentIndex(at if (at := self.which.findText(shown)) >= 0 else first)
        self.setCurrentIndex(bool(self._series))
        if self._series:
            self._show_series()

    def _show_series(self) -> None:
        series = self._series[self.which.currentIndex()]
        self._values = series.values[::-1]
        said = [counted(len(series.values), "value")]
        if limited := [value for value in series.values if value.is_within is not None]:
            outside = sum(not value.is_within for value in limited)
            said.append(f"{outside:,} out of tolerance" if outside else "all within tolerance")
            said.append(f"latest limits {quantity_text(structs.replace(limited[-1].limits, label=''))}")
        self.summary.setText("  ·  ".join(said))
        self.chart.show_values(series.numbers)
        self.list.show_rows(list(range(len(self._values))))
        self.list.select([at for at, value in enumerate(self._values) if value.name == self._name][:1])
        self.chart.highlight(value for value in series.values if value.name == self._name)

    def _cell(self, at: int) -> Cell | str:
        if at >= len(self._values):
            return ""
        value, is_out = self._values[at], self._values[at].is_within is False
        read = value.entry.text or spaced(number_text(value.number or 0), value.limits.unit)
        said = [read, "out of tolerance" if is_out else "", "corrected" if value.correction else ""]
        about = [*(answer for _, answer in value.run.fields), moment(value.when)]
        symbol, tone = ("x", Tone.BAD) if is_out else ("circle", Tone.ACCENT)
        return Cell(", ".join(filter(None, said)), symbol, symbol_tone=tone, aside=" · ".join(about))

    def _export(self) -> None:
        export = partial(records.export_values, series=self._series, stem=f"{self._procedure}-values")
        guarded(self, self.session, export)()


class ValueChart(QWidget):
    """Values in the order of their runs, over the band of each one's limits. A cross is out of tolerance."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Chart of the values")
        self.setMinimumHeight(140)
        self._values: Sequence[RecordedValue] = ()
        self._ticks: list[float] = []
        self._lit: set[int] = set()

    def show_values(self, values: Sequence[RecordedValue]) -> None:
        known = [n for v in values for n in (v.number, v.limits.low, v.limits.high) if n is not None]
        known = [n for n in known if abs(n) < 1e300]
        self._values, self._ticks = values if known else (), _ticks(min(known), max(known)) if known else []
        self.update()

    def highlight(self, values: Iterable[RecordedValue]) -> None:
        self._lit = set(map(id, values))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        plot = self._plot()
        if (
            0
            <= (at := math.floor((event.position().x() - plot.left()) / plot.width() * len(self._values)))
            < len(self._values)
        ):
            self.picked.emit(self._values[at])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self._values:
                painter.setPen(colour(Tone.MUTED))
                painter.drawText(self.rect(), _Align.AlignCenter, "These are words, so there is no chart.")
                return
            plot = self._plot()
            self._paint_limits(painter, plot)
            self._paint_axes(painter, plot)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_values(painter, plot)

    def _plot(self) -> QRectF:
        metrics = self.fontMetrics()
        left = max((metrics.horizontalAdvance(number_text(tick)) for tick in self._ticks), default=0) + S
        return QRectF(self.rect()).adjusted(left, S, -XS, -metrics.height() - S)

    def _down(self, plot: QRectF, number: float) -> float:
        share = (number - self._ticks[0]) / (self._ticks[-1] - self._ticks[0])
        return plot.bottom() - plot.height() * min(max(share, 0), 1)

    def _across(self, plot: QRectF, at: float) -> float:
        return plot.left() + plot.width() * at / len(self._values)

    def _paint_limits(self, painter: QPainter, plot: QRectF) -> None:
        start = 0
        for (low, high), same in groupby(self._values, lambda v: (v.limits.low, v.limits.high)):
            left, right = self._across(plot, start), self._across(plot, start := start + len(list(same)))
            edges = [self._down(plot, limit) for limit in (high, low) if limit is not None]
            if edges:
                top, bottom = (
                    plot.top() if high is None else edges[0],
                    plot.bottom() if low is None else edges[-1],
                )
                painter.fillRect(QRectF(left, top, right - left, bottom - top), colour(Tone.TINT))
            painter.setPen(QPen(colour(Tone.BAD), 2, Qt.PenStyle.DashLine))
            for down in edges:
                painter.drawLine(QPointF(left, down), QPointF(right, down))

    def _paint_axes(self, painter: QPainter, plot: QRectF) -> None:
        for tick in self._ticks:
            down = self._down(plot, tick)
            painter.setPen(colour(Tone.BORDER))
            painter.drawLine(QPointF(plot.left(), down), QPointF(plot.right(), down))
            painter.setPen(colour(Tone.MUTED))
            box = QRectF(0, down - M, plot.left() - S, 2 * M)
            painter.drawText(box, _Align.AlignRight | _Align.AlignVCenter, number_text(tick))
        room, free = self.fontMetrics().horizontalAdvance("00 Mmm 0000") + XS, plot.left() - XL
        for at, value in enumerate(self._values):
            left = self._across(plot, at + 0.5) - room / 2
            if free <= left <= self.width() - room:
                box, free = QRectF(left, plot.bottom() + XS, room, XL), left + room + S
                painter.drawText(box, _Align.AlignHCenter | _Align.AlignTop, moment(value.when, "%d %b %Y"))

    def _paint_values(self, painter: QPainter, plot: QRectF) -> None:
        points = [
            QPointF(self._across(plot, at + 0.5), self._down(plot, value.number or 0))
            for at, value in enumerate(self._values)
        ]
        is_sparse = plot.width() > S * len(points)
        if is_sparse:
            painter.setPen(QPen(colour(Tone.ACCENT), 1.5))
            painter.drawPolyline(QPolygonF(points))
        dot, cross = QPen(colour(Tone.ACCENT), 8 if is_sparse else 3), QPen(colour(Tone.BAD), 2.5)
        dot.setCapStyle(Qt.PenCapStyle.RoundCap)
        for value, point in zip(self._values, points, strict=True):
            painter.setPen(cross if value.is_within is False else dot)
            if value.is_within is False:
                for arm in (QPointF(5, 5), QPointF(5, -5)):
                    painter.drawLine(point - arm, point + arm)
            else:
                painter.drawPoint(point)
            if id(value) in self._lit:
                painter.setPen(QPen(colour(Tone.TEXT), 1.5))
                painter.drawEllipse(point, 10, 10)


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that reach a little past both ends."""
    span = max(high - low, abs(high) * 1e-9) if high > low else abs(high) or 1
    power = 10 ** math.floor(math.log10(max(span / 5, 1e-300)))
    step = next((power * n for n in (1, 2, 5) if power * n * 5 >= span), power * 10)
    first, last = math.floor((low - span / 20) / step), math.ceil((high + span / 20) / step)
    return [step * n for n in range(first, max(last, first + 1) + 1)]
