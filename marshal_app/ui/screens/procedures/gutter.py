"""All that is drawn around a step's text: status, number, marks on its words, captions and pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import ceil
from pathlib import Path

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPen,
    QPixmap,
    QTextBlock,
    QTextLayout,
    QTextOption,
)

from marshal_app.ui.panels.procedures.captions import GAP, Caption
from marshal_app.ui.panels.procedures.looks import KINDS, STATUSES, remark_label, wash
from marshal_app.ui.screens.procedures.rows import Row, units
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, glyph, scaled
from marshal_app.ui.widgets.thumbnails import read_thumbnail
from marshal_core.authoring.reading.readings import Reading
from marshal_core.model.assessment import Status
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import REMARKS

STATUS_WIDTH = 36
SPACING = 14
_SIGN = 17  # before a caption
_ASSUMED = STATUSES[Status.ASSUMED]
_PICTURE = QSize(112, 84)


def number_left(depth: int) -> int:
    return STATUS_WIDTH + 22 * min(depth, 8)


def text_left(depth: int) -> int:
    return number_left(depth) + 30 + 14 * min(depth, 8)


class Gutter:
    """The painter of all that surrounds a step's words. It measures as it paints, so captions fit."""

    def __init__(self, font: QFont, picture: Callable[[str], Path]) -> None:
        self.font, self.small, self.strong = font, scaled(font, 0.84), scaled(font, 0.84, bold=True)
        self._picture = picture
        self._metrics = QFontMetricsF(self.small)
        self._height = lru_cache(4096)(self._measure)
        self._thumbnail = lru_cache(64)(self._load)

    def label_width(self, row: Row) -> float:
        label = remark_label(row.step, row.text)
        return QFontMetricsF(self.strong).horizontalAdvance(label) + S if label else 0

    def room_below(self, row: Row, width: float) -> float:
        room = sum(self._height(caption, width) for caption in row.captions)
        if pictures := len(row.step.pictures):
            room += ceil(pictures / _across(width)) * (_PICTURE.height() + XS) + XS
        return room + SPACING + (XS if row.step.kind in REMARKS else 0)

    def understood_area(self, row: Row, text: QRectF) -> QRectF:
        layouts = [self._layout(caption, text.width()) for caption in row.understood]
        lines = [layout.lineAt(index) for layout in layouts for index in range(layout.lineCount())]
        width = max((line.naturalTextWidth() + _SIGN for line in lines), default=0)
        return QRectF(text.left(), text.bottom() + 2, width, len(lines) * self._metrics.height())

    def _picture_areas(self, row: Row, text: QRectF) -> Iterator[tuple[str, QRectF]]:
        top = text.bottom() + sum(self._height(caption, text.width()) for caption in row.captions) + S
        for index, picture in enumerate(row.step.pictures):
            down, across = divmod(index, _across(text.width()))
            corner = QPointF(
                text.left() + across * (_PICTURE.width() + S), top + down * (_PICTURE.height() + XS)
            )
            yield picture, QRectF(corner, _PICTURE.toSizeF())

    def paint(self, painter: QPainter, row: Row, text: QRectF, band: QRectF) -> None:
        """Paint around a step, whose words are in `text` and whose whole height is `band`."""
        look, first = KINDS[row.step.kind], QFontMetricsF(self.font)
        baseline, middle = text.top() + first.ascent(), text.top() + first.height() / 2
        left = number_left(row.line.depth)
        painter.setPen(colour(Tone.BORDER))
        for depth in range(row.line.depth):
            x = number_left(depth) + XS + 0.5
            painter.drawLine(QLineF(x, band.top(), x, band.bottom()))
        if row.step.kind in REMARKS:
            box = QRectF(QPointF(left - XS, band.top() + 1), band.bottomRight() - QPointF(XS, XS))
            painter.fillRect(box, wash(look.tone))
            painter.fillRect(QRectF(box.left(), box.top(), 3, box.height()), colour(look.tone))
            _paint_glyph(painter, left + 6, middle, look.symbol, look.tone, L)
            label = remark_label(row.step, row.text)
            _paint_words(painter, QPointF(text.left(), baseline), label, self.strong, look.tone)
        else:
            _paint_words(painter, QPointF(left, baseline), row.number, scaled(self.font, 0.92), Tone.MUTED)
        if row.status:
            _paint_glyph(painter, M, middle, *STATUSES[row.status][1:], L)
        top = text.bottom()
        for caption in row.captions:
            tone = _ASSUMED.tone if caption.symbol == _ASSUMED.symbol else caption.tone
            _paint_glyph(painter, text.left(), top + 2 + self._metrics.height() / 2, caption.symbol, tone, 13)
            painter.setPen(colour(caption.tone))
            self._layout(caption, text.width()).draw(painter, QPointF(text.left() + _SIGN, top + 2))
            top += self._height(caption, text.width())
        for picture, area in self._picture_areas(row, text):
            self._paint_picture(painter, picture, area)

    def _paint_picture(self, painter: QPainter, picture: str, area: QRectF) -> None:
        paint_pill(painter, area, Tone.FILL, XS)
        thumbnail = self._thumbnail(picture, painter.device().devicePixelRatioF())
        if thumbnail.isNull():
            painter.setPen(colour(Tone.MUTED))
            painter.setFont(self.small)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "Picture\nnot found")
        else:
            size = thumbnail.deviceIndependentSize()
            painter.drawPixmap(area.center() - QPointF(size.width(), size.height()) / 2, thumbnail)

    def _load(self, picture: str, ratio: float) -> QPixmap:
        try:
            return read_thumbnail(self._picture(picture), _PICTURE, ratio)
        except MarshalError:
            return QPixmap()

    def _measure(self, caption: Caption, width: float) -> float:
        return self._layout(caption, width).lineCount() * round(self._metrics.height()) + 2

    def _layout(self, caption: Caption, width: float) -> QTextLayout:
        # A line does not break inside a short piece, nor before a dot.
        texts = (piece.replace(" ", "\xa0") if len(piece) < 28 else piece for piece in caption.pieces)
        layout = QTextLayout(GAP.replace(" ", "\xa0", 2).join(texts), self.small)
        options = QTextOption()
        options.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(options)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(width - _SIGN, 40))
            line.setPosition(QPointF(0, line.lineNumber() * round(self._metrics.height())))
        layout.endLayout()
        return layout


def paint_marks(painter: QPainter, block: QTextBlock, origin: QPointF, reading: Reading) -> None:
    """A solid line under linked words, and a dotted one under words that are not known."""
    linked = QColor(colour(Tone.ACCENT))
    linked.setAlphaF(0.45)
    dotted = QPen(colour(Tone.WARN), 2, Qt.PenStyle.DotLine, Qt.PenCapStyle.FlatCap)
    layout, text = block.layout(), block.text()
    for pen, spans in ((QPen(linked, 1.5), reading.spans), (dotted, reading.unknown)):
        painter.setPen(pen)
        for span in spans:
            start, end = units(text[: span.start]), units(text[: span.end])
            for line in map(layout.lineAt, range(layout.lineCount())):
                first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
                if first < last:
                    y = round(line.y() + line.ascent()) + 3
                    ends = (QPointF(_x_of(line.cursorToX(at)), y) + origin for at in (first, last))
                    painter.drawLine(QLineF(*ends))


def _x_of(answer: object) -> float:
    # PySide returns the position together with the cursor, though its stubs say otherwise.
    return float(answer[0]) if isinstance(answer, tuple) else 0


def _across(width: float) -> int:
    return max(int(width + S) // (_PICTURE.width() + S), 1)


def _paint_glyph(painter: QPainter, x: float, middle: float, symbol: str, tone: Tone, size: int) -> None:
    picture = glyph(symbol, tone, size, painter.device().devicePixelRatioF())
    painter.drawPixmap(round(x), round(middle - size / 2), picture)


def _paint_words(painter: QPainter, at: QPointF, text: str, font: QFont, tone: Tone) -> None:
    painter.setFont(font)
    painter.setPen(colour(tone))
    painter.drawText(at, text)
