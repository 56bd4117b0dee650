"""All that is drawn around a step's text: status, number, box, captions and pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial, reduce
from math import ceil
from pathlib import Path

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QPainter,
    QPixmap,
    QTextLayout,
    QTextOption,
)

from marshal_app.ui.panels.procedures.captions import GAP, Caption
from marshal_app.ui.panels.procedures.looks import KINDS, STATUSES, remark_label, wash
from marshal_app.ui.screens.procedures.rows import Row
from marshal_app.ui.screens.procedures.table_view import laid_out
from marshal_app.ui.screens.procedures.typography import BULLET, Margins, number_left, pad, text_left
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, glyph, scaled
from marshal_app.ui.widgets.thumbnails import picture_size, read_thumbnail
from marshal_core.model.assessment import Status
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import NOTICES, Material, StepKind

_SIGN = 17  # before a caption
_ASSUMED = STATUSES[Status.ASSUMED]
_THUMBNAIL, _FIGURE = QSize(144, 108), QSize(480, 300)
_AMOUNT, _PART = 96, 130  # the widths of a material's columns
_RIGHT = Qt.AlignmentFlag.AlignRight


class Gutter:
    """The painter of all that surrounds a step's words. It measures as it paints, so captions fit."""

    def __init__(self, font: QFont, picture: Callable[[str], Path]) -> None:
        self.font, self.small, self.strong = font, scaled(font, 0.84), scaled(font, 0.84, bold=True)
        self.cells = scaled(font, 0.9)
        self.table = lru_cache(512)(partial(laid_out, self.cells))
        self._picture = picture
        self._metrics, self._cell_metrics = QFontMetricsF(self.small), QFontMetricsF(self.cells)
        self._hang = QFontMetricsF(font).horizontalAdvance(BULLET)
        self._height = lru_cache(4096)(self._measure)
        self._size = lru_cache(1024)(self._measure_picture)
        self._thumbnail = lru_cache(64)(self._load)

    def margins(self, row: Row, width: float) -> Margins:
        left, first_line, right = float(text_left(row.step, row.level.indent)), 0.0, 0
        if label := remark_label(row.step, row.text):
            first_line = QFontMetricsF(self.strong).horizontalAdvance(label) + S
        elif row.text.startswith(BULLET):
            left, first_line = left + self._hang, -self._hang
        if self._has_columns(row, width):
            right = _AMOUNT + _PART
        return Margins(left, first_line, right, self.room_below(row, width))

    def room_below(self, row: Row, width: float) -> float:
        room = self._above_pictures(row, width)
        if pictures := len(row.step.pictures):
            size = self._picture_size(row, width)
            room += ceil(pictures / _across(size, width)) * (size.height() + XS) + XS
        return room + row.gap

    def understood_area(self, row: Row, text: QRectF) -> QRectF:
        """Where a click opens the step's details."""
        if self._has_columns(row, text.width()):
            return text.adjusted(text.width() - _AMOUNT - _PART, 0, 0, 0)
        captions = (*self._listing(row, text.width()), *row.understood)
        layouts = [self._layout(caption, text.width()) for caption in captions]
        lines = [layout.lineAt(index) for layout in layouts for index in range(layout.lineCount())]
        width = max((line.naturalTextWidth() + _SIGN for line in lines), default=0)
        return QRectF(text.left(), text.bottom() + 2, width, len(lines) * self._metrics.height())

    def table_area(self, row: Row, text: QRectF) -> QRectF:
        if not row.step.table:
            return QRectF()
        top = text.bottom() + self._captions_height(row, text.width()) + XS
        return QRectF(text.left(), top, text.width(), self._table_height(row, text.width()) - XS)

    def paint(self, painter: QPainter, row: Row, text: QRectF, band: QRectF) -> None:
        """Paint around a step, whose words are in `text` and whose whole height is `band`."""
        first = QFontMetricsF(self.font)
        baseline, middle = text.top() + first.ascent(), text.top() + first.height() / 2
        painter.setPen(colour(Tone.BORDER))
        for depth in range(row.level.indent):
            x = number_left(depth) + XS + 0.5
            painter.drawLine(QLineF(x, band.top(), x, filled(row, band).bottom() + min(row.gap - 6, L)))
        if row.level.leaves_section:
            painter.drawLine(QLineF(band.topLeft(), band.topRight()).translated(0, -2.5))
        if row.step.kind in NOTICES:
            self._paint_notice(painter, row, filled(row, band), QPointF(text.left(), baseline), middle)
        elif row.step.kind is StepKind.CODE:
            paint_pill(painter, filled(row, band).adjusted(text.left() - M - XS, 0, -XS, 0), Tone.FILL, XS)
        elif row.step.kind is StepKind.MATERIAL:
            self._paint_material(painter, row, text, middle)
        else:
            at = QPointF(number_left(row.level.indent), baseline)
            _paint_words(painter, at, row.number, scaled(self.font, 0.92), Tone.MUTED)
        if row.status:
            _paint_glyph(painter, M, middle, *STATUSES[row.status][1:], L)
        top = text.bottom()
        for caption in (*self._listing(row, text.width()), *row.captions):
            tone = _ASSUMED.tone if caption.symbol == _ASSUMED.symbol else caption.tone
            _paint_glyph(painter, text.left(), top + 2 + self._metrics.height() / 2, caption.symbol, tone, 13)
            painter.setPen(colour(caption.tone))
            self._layout(caption, text.width()).draw(painter, QPointF(text.left() + _SIGN, top + 2))
            top += self._height(caption, text.width())
        for picture, area in self._picture_areas(row, text):
            self._paint_picture(painter, picture, area)

    def _paint_notice(self, painter: QPainter, row: Row, box: QRectF, start: QPointF, middle: float) -> None:
        look, left = KINDS[row.step.kind], number_left(row.level.indent)
        box = box.adjusted(left - 2 * XS, 0, -XS, 0)
        painter.fillRect(box, wash(look.tone))
        painter.fillRect(QRectF(box.left(), box.top(), 3, box.height()), colour(look.tone))
        _paint_glyph(painter, left + 6, middle, look.symbol, look.tone, L)
        _paint_words(painter, start, remark_label(row.step, row.text), self.strong, look.tone)

    def _paint_material(self, painter: QPainter, row: Row, text: QRectF, middle: float) -> None:
        material = row.step.material or Material()
        sign = ("link-simple-bold", Tone.ACCENT, 12) if material.term else ("wrench", Tone.FAINT, 12)
        _paint_glyph(painter, text.left() - L - 1, middle, *sign)
        if self._has_columns(row, text.width()):
            line = QRectF(
                text.right() - _PART, middle - self._cell_metrics.height() / 2, _PART, text.height()
            )
            painter.setFont(self.cells)
            painter.setPen(colour(Tone.MUTED))
            painter.drawText(line.adjusted(L, 0, 0, 0), Qt.AlignmentFlag.AlignLeft, material.part)
            painter.setPen(colour(Tone.TEXT))
            painter.drawText(line.translated(-_PART, 0), _RIGHT, material.amount)

    def _has_columns(self, row: Row, width: float) -> bool:
        """Whether a material's amount and part number fit whole beside its words."""
        if not (material := row.step.material) or not (material.amount or material.part):
            return False
        amount, part = map(self._cell_metrics.horizontalAdvance, (material.amount, material.part))
        return width > 2 * (_AMOUNT + _PART) and amount < _AMOUNT - S and part < _PART - L

    def _listing(self, row: Row, width: float) -> tuple[Caption, ...]:
        """A material's amount and part number, where they do not fit beside its words."""
        if not (material := row.step.material) or self._has_columns(row, width):
            return ()
        pieces = tuple(filter(None, (material.amount, material.part)))
        return (Caption("tag", Tone.MUTED, pieces),) if pieces else ()

    def _captions_height(self, row: Row, width: float) -> float:
        return sum(self._height(caption, width) for caption in (*self._listing(row, width), *row.captions))

    def _table_height(self, row: Row, width: float) -> float:
        return self.table(row.step.table, width).size().height() + row.grown + XS if row.step.table else 0

    def _above_pictures(self, row: Row, width: float) -> float:
        return self._captions_height(row, width) + self._table_height(row, width)

    def _picture_size(self, row: Row, width: float) -> QSize:
        """A figure's pictures are large, and have just the room that they need."""
        if row.step.kind is not StepKind.FIGURE:
            return _THUMBNAIL
        room = _FIGURE.boundedTo(QSize(int(width), _FIGURE.height()))
        sizes = (self._size(picture) for picture in row.step.pictures)
        fitted = (size.scaled(room.boundedTo(size), Qt.AspectRatioMode.KeepAspectRatio) for size in sizes)
        return reduce(QSize.expandedTo, fitted, QSize(L, L))

    def _measure_picture(self, picture: str) -> QSize:
        with suppress(MarshalError):
            if not (size := picture_size(self._picture(picture))).isEmpty():
                return size
        return _THUMBNAIL

    def _picture_areas(self, row: Row, text: QRectF) -> Iterator[tuple[str, QRectF]]:
        size = self._picture_size(row, text.width())
        for index, picture in enumerate(row.step.pictures):
            down, across = divmod(index, _across(size, text.width()))
            top = self._above_pictures(row, text.width()) + S + down * (size.height() + XS)
            yield (
                picture,
                QRectF(text.bottomLeft() + QPointF(across * (size.width() + S), top), size.toSizeF()),
            )

    def _paint_picture(self, painter: QPainter, picture: str, area: QRectF) -> None:
        paint_pill(painter, area, Tone.FILL, XS)
        thumbnail = self._thumbnail(picture, area.size().toSize(), painter.device().devicePixelRatioF())
        if thumbnail.isNull():
            painter.setPen(colour(Tone.MUTED))
            painter.setFont(self.small)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "Picture\nnot found")
        else:
            size = thumbnail.deviceIndependentSize()
            corner = area.center() - QPointF(size.width(), size.height()) / 2
            # A transparent drawing was made for paper, and its black lines would vanish in the dark theme.
            painter.fillRect(QRectF(corner, size), Qt.GlobalColor.white)
            painter.drawPixmap(corner, thumbnail)

    def _load(self, picture: str, size: QSize, ratio: float) -> QPixmap:
        try:
            return read_thumbnail(self._picture(picture), size, ratio)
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


def filled(row: Row, band: QRectF) -> QRectF:
    """The part of a row's band that has a background."""
    return band.adjusted(XS, 0, 0, 2 * pad(row.step) - row.gap)


def _across(size: QSize, width: float) -> int:
    return max(int(width + S) // (size.width() + S), 1)


def _paint_glyph(painter: QPainter, x: float, middle: float, symbol: str, tone: Tone, size: int) -> None:
    picture = glyph(symbol, tone, size, painter.device().devicePixelRatioF())
    painter.drawPixmap(round(x), round(middle - size / 2), picture)


def _paint_words(painter: QPainter, at: QPointF, text: str, font: QFont, tone: Tone) -> None:
    painter.setFont(font)
    painter.setPen(colour(tone))
    painter.drawText(at, text)
