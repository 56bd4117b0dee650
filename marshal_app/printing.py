"""A procedure's checklist as a PDF, set by Qt from the parts of its HTML."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QCoreApplication, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.checklists import html as parts
from marshal_core.formats.checklists.layout import MARGIN, Checklist
from marshal_core.workspace.exporting import checklist_of
from marshal_core.workspace.workspace import Workspace

_DOTS_AN_INCH = 96  # so that a unit is a CSS pixel
_RUNNING, _GAP = 30, 10  # the room for a page's head or foot, and a gap
_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Arial", "DejaVu Sans"]


class _Piece(NamedTuple):
    """Some of a text, from `top` down. Qt would break a page within a step, so each step is set alone."""

    text: QTextDocument
    top: float
    height: float


def write_pdf(workspace: Workspace, name: str, target: Path) -> list[str]:
    """Returns sentences on what is amiss, as `publishing.publish` does."""
    sheet, remarks = checklist_of(workspace, name)
    if QCoreApplication.instance() is None:
        _application()
    file = QBuffer()
    file.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(file)
    writer.setResolution(_DOTS_AN_INCH)
    writer.setTitle(sheet.title)
    writer.setCreator("Marshal")
    way = QPageLayout.Orientation.Landscape if sheet.landscape else QPageLayout.Orientation.Portrait
    paper = QPageSize(QSizeF(sheet.paper.width, sheet.paper.height), QPageSize.Unit.Millimeter)
    margins = QMarginsF(MARGIN, 10, MARGIN, 10)
    writer.setPageLayout(QPageLayout(paper, way, margins, QPageLayout.Unit.Millimeter))
    pages = _pages(sheet, writer)
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            _paint_margins(painter, sheet, f"Page {number} of {len(pages)}")
            _paint(painter, page)
    write_atomically({target: bytes(file.data().data())})
    return remarks


@cache
def _application() -> QGuiApplication:
    # Elsewhere the native platform needs no screen, and only it finds the system's fonts.
    return QGuiApplication(["Marshal", *(["-platform", "offscreen"] * (sys.platform == "linux"))])


def _pages(sheet: Checklist, writer: QPdfWriter) -> list[list[_Piece]]:
    room = writer.height() - 2 * _RUNNING
    columns = _set(parts.table(parts.column_row(sheet)), writer, room)
    spare = room - _height(columns)
    # A caution or a heading goes on the page of the step that follows it.
    groups: list[list[_Piece]] = [[]]
    for row in sheet.rows:
        groups[-1] += _set(parts.table(parts.step_row(sheet, row)), writer, spare)
        if not any(entry and entry.stays_with_next for entry in row):
            groups.append([])
    pages = [[piece] for piece in _set(parts.title_block(sheet), writer, room, _GAP)]
    headed = False
    for group in filter(None, groups):
        for pieces in [group] if _height(group) <= spare else [[piece] for piece in group]:
            if _height([*pages[-1], *([] if headed else columns), *pieces]) > room:
                pages.append([])
                headed = False
            pages[-1] += pieces if headed else [*columns, *pieces]
            headed = True
    for piece in _set(f"<p>&nbsp;</p>{parts.sections(sheet.after)}", writer, room):
        if _height([*pages[-1], piece]) > room:
            pages.append([])
        pages[-1].append(piece)
    return pages


def _set(html: str, writer: QPdfWriter, room: float, gap: float = 0) -> list[_Piece]:
    """One piece, unless it is taller than a page."""
    text = QTextDocument()
    text.documentLayout().setPaintDevice(writer)
    text.setDefaultFont(_font(9.5))
    text.setDefaultStyleSheet(parts.STYLE)
    text.setDocumentMargin(0)
    text.setHtml(html)
    text.setTextWidth(writer.width())
    if text.size().height() <= room:
        return [_Piece(text, 0, text.size().height() + gap)]
    text.setPageSize(QSizeF(writer.width(), room))
    return [_Piece(text, page * room, room) for page in range(text.pageCount())]


def _height(pieces: Sequence[_Piece]) -> float:
    return sum(piece.height for piece in pieces)


def _paint(painter: QPainter, page: Sequence[_Piece]) -> None:
    down = float(_RUNNING)
    for text, top, height in page:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QPalette(Qt.GlobalColor.white)  # black on white, also in a dark theme
        context.clip = QRectF(0, top, text.textWidth(), height)
        painter.save()
        painter.translate(0, down - top)
        painter.setClipRect(context.clip)
        text.documentLayout().draw(painter, context)
        painter.restore()
        down += height


def _paint_margins(painter: QPainter, sheet: Checklist, page: str) -> None:
    frame, align = QRectF(0, 0, painter.device().width(), painter.device().height()), Qt.AlignmentFlag
    painter.setFont(_font(8, bold=sheet.draft))
    taken = painter.drawText(frame, align.AlignRight | align.AlignTop, sheet.status).width()
    painter.setFont(_font(8))
    room = int(frame.width() - taken - 2 * _GAP)
    title = painter.fontMetrics().elidedText(" ".join(sheet.title.split()), Qt.TextElideMode.ElideRight, room)
    painter.drawText(frame, align.AlignLeft | align.AlignTop, title)
    painter.drawText(frame, align.AlignRight | align.AlignBottom, page)


def _font(points: float, bold: bool = False) -> QFont:
    font = QFont(_FAMILIES)
    font.setPointSizeF(points)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
