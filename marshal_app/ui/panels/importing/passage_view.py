"""A list of formatted passages of any height, which are laid out only as they come into sight."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QRect, QSize, Qt, QUrl
from PySide6.QtGui import QAbstractTextDocumentLayout, QImage, QPainter, QPalette, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from marshal_app.ui.panels.procedures.looks import wash
from marshal_app.ui.widgets.cells import Cell, paint_pill
from marshal_app.ui.widgets.rows import Column, Index, Rows
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, glyph, scaled
from marshal_core.formats.checklists import grid, words
from marshal_core.model.procedures import Step, full_text, spans_of

_PADDING, _INDENT, _DEEPEST, _GUTTER, _TAG = 5, 18, 6, 26, 66
_PICTURE = QSize(220, 120)
_NEAR = 40  # rows on either side of the current one, which are measured before it is scrolled to
_MOST_LAID_OUT = 400
_STYLES = """
p { margin: 0; white-space: pre-wrap; }
td { border: 1px solid %(border)s; }
.head { background: %(fill)s; font-weight: 600; }
.aside { color: %(muted)s; }
"""


class Line(NamedTuple):
    """A passage, and how it is shown."""

    content: Step
    marker: str = ""  # a number or a bullet
    symbol: str = ""  # in place of a marker
    depth: int = 0
    look: str = ""  # CSS for its words
    tone: Tone = Tone.TEXT
    tint: Tone | None = None  # of its background, its label and its notice
    label: str = ""  # before its words, as WARNING is
    aside: str = ""  # after them
    tag: str = ""  # at the right edge
    tag_tone: Tone = Tone.MUTED
    notice: str = ""  # below them


class PassageView(Rows[int]):
    """Its rows are the places of its lines."""

    def __init__(self, name: str, many: bool = False) -> None:
        self.lines: Sequence[Line] = ()
        self._pictures: Mapping[str, bytes] = {}
        self._documents: dict[int, QTextDocument] = {}
        super().__init__(name, Column("", self._cell), many=many)
        self.setItemDelegate(_LinePainter(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that the width is settled
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_lines(self, lines: Sequence[Line], pictures: Mapping[str, bytes]) -> None:
        self.lines, self._pictures = lines, pictures
        self._documents.clear()
        self.show_rows(range(len(lines)))

    def top_of(self, row: int) -> int:
        """How far below the top of the view a row begins."""
        return self.rowViewportPosition(row)

    def move_to(self, row: int, top: int) -> None:
        """Scroll until a row begins that far down, as far as it then stays in sight."""
        self.measure(range(row - _NEAR, row + _NEAR))
        top = max(0, min(top, self.viewport().height() - self.rowHeight(row)))
        self.updateGeometries()
        self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(row) - top)

    def areas(self, row: int, whole: QRect) -> tuple[QRect, QRect]:
        """Where a row's marker goes, and its words."""
        line = self.lines[row]
        left = whole.left() + M + min(line.depth, _DEEPEST) * _INDENT
        gutter = max(_GUTTER, self.fontMetrics().horizontalAdvance(line.marker[:12]) + S)
        marker = QRect(
            left, whole.top() + _PADDING, gutter * bool(line.marker or line.symbol), self.line_height
        )
        width = whole.right() - marker.right() - M - _TAG * bool(line.tag)
        return marker, QRect(marker.right() + 1, marker.top(), max(width, 80), whole.height())

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height()

    def laid_out(self, row: int) -> QTextDocument:
        if row not in self._documents:
            if len(self._documents) > _MOST_LAID_OUT:
                self._documents.clear()
            width = self.areas(row, self.viewport().rect())[1].width()
            self._documents[row] = self._lay_out(self.lines[row], width)
        return self._documents[row]

    def _lay_out(self, line: Line, width: int) -> QTextDocument:
        document, step = QTextDocument(), line.content
        document.setDefaultFont(self.font())
        document.setDocumentMargin(0)
        shades = {tone.name.lower(): colour(tone).name() for tone in (Tone.BORDER, Tone.FILL, Tone.MUTED)}
        document.setDefaultStyleSheet(_STYLES % shades)
        signal = f"color: {colour(line.tint or Tone.MUTED).name()}"
        label = line.label and f'<b style="{signal}">{escape(line.label)}</b>  '
        aside = line.aside and f'  <span class="aside">{escape(line.aside)}</span>'
        said = label + words(spans_of(step)) + aside
        parts = [said and f'<p style="{line.look}">{said}</p>', grid(step.table, width) if step.table else ""]
        for number, name in enumerate(step.pictures):
            picture = QImage.fromData(self._pictures.get(name, b""))
            picture = (
                picture
                if picture.isNull()
                else picture.scaled(
                    _PICTURE, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                )
            )
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"picture{number}"), picture)
            parts.append(
                f'<p class="aside">{escape(name)}</p>'
                if picture.isNull()
                else f'<p><img src="picture{number}"></p>'
            )
        parts.append(line.notice and f'<p style="{signal}; margin-top: 2px">{escape(line.notice)}</p>')
        document.setHtml("".join(parts))
        document.setTextWidth(width)
        return document

    def _cell(self, row: int) -> Cell:
        line = self.lines[row]
        said = (line.marker, line.label, full_text(line.content))
        return Cell(" ".join(filter(None, said)), detail=line.notice, aside=line.tag)

    def height_of(self, place: int) -> int:
        return max(round(self.laid_out(place).size().height()), self.line_height) + 2 * _PADDING

    def currentChanged(self, current: QModelIndex | Index, previous: QModelIndex | Index) -> None:
        self.measure(range(current.row() - _NEAR, current.row() + _NEAR))
        self.updateGeometries()
        super().currentChanged(current, previous)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._documents.clear()

    def viewportEvent(self, event: QEvent) -> bool:
        """All the words are in sight, so they need no tooltip."""
        return event.type() is QEvent.Type.ToolTip or super().viewportEvent(event)


class _LinePainter(QStyledItemDelegate):
    """The delegate that paints a line over its background."""

    def __init__(self, view: PassageView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, row = self._view, index.row()
        line, (marker, body) = view.lines[row], view.areas(row, option.rect)
        painter.save()
        painter.setClipRect(option.rect)
        self._paint_band(painter, option, line)
        if line.symbol:
            picture = glyph(line.symbol, line.tint or Tone.MUTED, L, view.devicePixelRatioF())
            painter.drawPixmap(marker.left(), marker.center().y() - S + 1, picture)
        else:
            painter.setPen(colour(Tone.MUTED))
            painter.drawText(marker, Qt.AlignmentFlag.AlignVCenter, line.marker[:12])
        painter.setFont(scaled(view.font(), 0.85, bold=bool(line.tint) or line.tag_tone is not Tone.MUTED))
        painter.setPen(colour(line.tint or line.tag_tone))
        tag = QRect(option.rect.right() - M - _TAG, marker.top(), _TAG, marker.height())
        painter.drawText(tag, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, line.tag)
        painter.translate(body.topLeft())
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette(view.palette())
        palette.setColor(QPalette.ColorRole.Text, colour(line.tone))
        context.palette = palette
        view.laid_out(row).documentLayout().draw(painter, context)
        painter.restore()

    def _paint_band(self, painter: QPainter, option: QStyleOptionViewItem, line: Line) -> None:
        band = option.rect.adjusted(XS, 1, -XS, -1).toRectF().adjusted(0.5, 0.5, -0.5, -0.5)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if selected and not line.tint:
            paint_pill(painter, band, Tone.TINT)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(wash(line.tint) if line.tint else Qt.BrushStyle.NoBrush)
        painter.setPen(colour(Tone.ACCENT) if selected else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(band, 6, 6)
