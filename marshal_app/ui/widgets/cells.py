"""What a cell of a list can show, and how it is laid out and painted."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from marshal_app.ui.widgets.text import elided, percent, wrapped
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, glyph, scaled

INDENT = 14
PADDING = 12  # above and below a cell's lines together
_MOST_LINES = 6  # of a cell's text. Its detail and its aside get half as many.
_METER, _GAP = 36, XS + 2
_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class Cell(NamedTuple):
    """What one cell of a list shows."""

    text: str
    symbol: str = ""
    tone: Tone = Tone.TEXT
    symbol_tone: Tone = Tone.MUTED
    detail: str = ""  # below the text
    aside: str = ""  # at the right edge
    meter: float | None = None
    flags: int = 0  # findings that wait for a decision
    depth: int = 0

    def accessible_text(self) -> str:
        meter = "" if self.meter is None else percent(self.meter)
        flags = f"{self.flags} to review" if self.flags else ""
        return "\n".join(part for part in (self.text, self.detail, self.aside, meter, flags) if part)


class CellLayout:
    """A cell at some width. Its parts are placed from both edges inwards, and its words wrap in what is left.

    Names may differ anywhere, so none is cut until it has filled `most_lines`.
    """

    def __init__(self, cell: Cell, font: QFont, width: int, most_lines: int = _MOST_LINES) -> None:
        self.cell, self._font, self._small = cell, font, scaled(font, 0.9)
        small, fewer = QFontMetrics(self._small), max(most_lines // 2, 1)
        self._line, self._small_line = QFontMetrics(font).height(), small.height()
        self._symbol_left = self._left = M + cell.depth * INDENT
        if cell.symbol:
            self._left += L + (S if cell.detail else _GAP)
        right = self._share_right = width - M
        if cell.meter is not None:
            self._meter_left = right - small.horizontalAdvance(">99%") - _GAP - _METER
            right = self._meter_left - S
        self._aside_right = right
        self.aside = wrapped(cell.aside, self._small, (right - self._left) // 2, fewer)
        if self.aside:
            right -= max(map(small.horizontalAdvance, (*self.aside, "00"))) + _GAP
        if cell.flags:
            self._flags_width = small.horizontalAdvance(f"{cell.flags:,}") + 26
            self._flags_left = right - self._flags_width
            right = self._flags_left - XS
        self.text = wrapped(cell.text, font, right - self._left, most_lines)
        self.detail = wrapped(cell.detail, self._small, right - self._left, fewer)
        self._words_height = len(self.text) * self._line + len(self.detail) * (self._small_line + 1)

    @property
    def height(self) -> int:
        return max(self._words_height, len(self.aside) * self._small_line) + PADDING

    def paint(self, painter: QPainter, area: QRect) -> None:
        cell, middle = self.cell, area.height() // 2
        painter.save()
        painter.translate(area.topLeft())
        if cell.symbol not in ("", "blank"):
            picture = glyph(cell.symbol, cell.symbol_tone, L, painter.device().devicePixelRatioF())
            painter.drawPixmap(self._symbol_left, middle - S, picture)
        if cell.meter is not None:
            self._paint_meter(painter, middle, cell.meter)
        if cell.flags:
            self._paint_flags(painter, middle)
        self._paint_aside(painter, self.aside, self._aside_right, middle)
        line = QRect(self._left, middle - self._words_height // 2, area.width(), self._line)
        for text in self.text:
            _draw(painter, line, text, self._font, cell.tone)
            line.translate(0, self._line)
        line.setHeight(self._small_line + 1)
        for text in self.detail:
            _draw(painter, line, text, self._small, Tone.MUTED)
            line.translate(0, line.height())
        painter.restore()

    def _paint_aside(self, painter: QPainter, lines: tuple[str, ...], right: int, middle: int) -> None:
        line = QRect(0, middle - len(lines) * self._small_line // 2, right, self._small_line)
        for text in lines:
            _draw(painter, line, text, self._small, Tone.MUTED, Qt.AlignmentFlag.AlignRight)
            line.translate(0, line.height())

    def _paint_meter(self, painter: QPainter, middle: int, share: float) -> None:
        self._paint_aside(painter, (percent(share),), self._share_right, middle)
        track = QRectF(self._meter_left, middle - 2, _METER, 4)
        paint_pill(painter, track, Tone.BORDER, 2)
        track.setWidth(track.width() * min(max(share, 0), 1))
        paint_pill(painter, track, Tone.ACCENT, 2)

    def _paint_flags(self, painter: QPainter, middle: int) -> None:
        pill = QRect(self._flags_left, middle - 9, self._flags_width, 18)
        paint_pill(painter, pill, Tone.WARN_TINT, 9)
        flag = glyph("flag-fill", Tone.WARN, 11, painter.device().devicePixelRatioF())
        painter.drawPixmap(pill.left() + 6, pill.top() + 4, flag)
        _draw(painter, pill.adjusted(19, 0, 0, 0), f"{self.cell.flags:,}", self._small, Tone.WARN)


def paint_line(painter: QPainter, area: QRect, text: str, font: QFont, tone: Tone = Tone.TEXT) -> None:
    """Paint one line, cut to fit."""
    _draw(painter, area, elided(text, QFontMetrics(font), area.width()), font, tone)


def paint_pill(painter: QPainter, area: QRect | QRectF, tone: Tone, radius: float = 6) -> None:
    """Fill a rounded rectangle."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(tone))
    painter.drawRoundedRect(area, radius, radius)


def _draw(
    painter: QPainter,
    area: QRect,
    text: str,
    font: QFont,
    tone: Tone,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    painter.setFont(font)
    painter.setPen(colour(tone))
    painter.drawText(area, _LINE | side, text)
