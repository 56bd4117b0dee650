"""What a cell of a list can show, and how it is painted."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from marshal_app.ui.widgets.text import percent
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, glyph, scaled

INDENT = 14
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Cell(NamedTuple):
    """What one cell of a list shows."""

    text: str
    symbol: str = ""
    tone: Tone = Tone.TEXT
    symbol_tone: Tone = Tone.MUTED
    detail: str = ""  # a second line
    aside: str = ""  # at the right edge
    meter: float | None = None
    flags: int = 0  # findings that wait for a decision
    depth: int = 0

    def accessible_text(self) -> str:
        meter = "" if self.meter is None else percent(self.meter)
        flags = f"{self.flags} to review" if self.flags else ""
        return "\n".join(part for part in (self.text, self.detail, self.aside, meter, flags) if part)


def paint_cell(painter: QPainter, area: QRect, cell: Cell, font: QFont) -> None:
    """Paint a cell from both edges inwards. The text gets what is left."""
    area = area.adjusted(M + cell.depth * INDENT, 0, -M, 0)
    small = scaled(font, 0.9)
    if cell.symbol:
        if cell.symbol != "blank":
            picture = glyph(cell.symbol, cell.symbol_tone, L, painter.device().devicePixelRatioF())
            painter.drawPixmap(area.left(), area.center().y() - S + 1, picture)
        area.setLeft(area.left() + L + (S if cell.detail else XS + 2))
    if cell.meter is not None:
        _paint_aside(painter, area, percent(cell.meter), small, ">99%")
        _paint_meter(painter, area, cell.meter)
    if cell.aside:
        _paint_aside(painter, area, cell.aside, small, "00")
    if cell.flags:
        _paint_flags(painter, area, cell.flags, small)
    if cell.detail:
        half = area.height() // 2
        paint_line(painter, area.adjusted(0, XS + 1, 0, -half + 1), cell.text, font, cell.tone)
        paint_line(painter, area.adjusted(0, half, 0, -XS - 1), cell.detail, small, Tone.MUTED)
    else:
        paint_line(painter, area, cell.text, font, cell.tone)


def paint_line(painter: QPainter, area: QRect, text: str, font: QFont, tone: Tone = Tone.TEXT) -> None:
    """Paint one line. A sentence is cut at its end, and a name in its middle: names differ at the end."""
    painter.setFont(font)
    painter.setPen(colour(tone))
    cut = Qt.TextElideMode.ElideRight if text.count(" ") > 5 or ", " in text else Qt.TextElideMode.ElideMiddle
    fitting = QFontMetrics(font).elidedText(text[:400].replace("\n", " "), cut, area.width())
    painter.drawText(area, _LEFT, fitting)


def paint_pill(painter: QPainter, area: QRect | QRectF, tone: Tone, radius: float = 6) -> None:
    """Fill a rounded rectangle."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(tone))
    painter.drawRoundedRect(area, radius, radius)


def _paint_aside(painter: QPainter, area: QRect, text: str, font: QFont, widest: str) -> None:
    painter.setFont(font)
    painter.setPen(colour(Tone.MUTED))
    painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
    area.setRight(area.right() - max(map(QFontMetrics(font).horizontalAdvance, (text, widest))) - XS - 2)


def _paint_meter(painter: QPainter, area: QRect, share: float) -> None:
    track = QRectF(area.right() - 36, area.center().y() - 1, 36, 4)
    paint_pill(painter, track, Tone.BORDER, 2)
    track.setWidth(track.width() * min(max(share, 0), 1))
    paint_pill(painter, track, Tone.ACCENT, 2)
    area.setRight(area.right() - 36 - S)


def _paint_flags(painter: QPainter, area: QRect, count: int, font: QFont) -> None:
    text = f"{count:,}"
    width = QFontMetrics(font).horizontalAdvance(text) + 26
    pill = QRect(area.right() - width, area.center().y() - 8, width, 18)
    paint_pill(painter, pill, Tone.WARN_TINT, 9)
    flag = glyph("flag-fill", Tone.WARN, 11, painter.device().devicePixelRatioF())
    painter.drawPixmap(pill.left() + 6, pill.top() + 4, flag)
    paint_line(painter, pill.adjusted(19, 0, 0, 0), text, font, Tone.WARN)
    area.setRight(pill.left() - XS)
