"""A checklist, a redline or an as-run record as a PDF, set by Qt from the parts of its HTML."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)

from marshal_core.formats import redlines
from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.checklists import MARGIN, Checklist, Paper, html as parts, local_paper
from marshal_core.model.editions import Which
from marshal_core.model.redlines import Redline
from marshal_core.workspace import Workspace, checklist_of

_DOTS_AN_INCH = 96  # so that a unit is a CSS pixel
_RUNNING, _GAP = 30, 10  # the room for a page's head or foot, and a gap
_LEAST_PART = 90  # of a table or a text that breaks, on its first page
_LEAST_BROKEN = 0.4  # of a page: a shorter table or text stays in one piece
_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans"]


class _Piece(NamedTuple):
    """Some of a text, from `top` down. Qt would break a page within a step, so each step is set alone."""

    text: QTextDocument
    top: float
    height: float


def write_pdf(
    workspace: Workspace, name: str, target: Path, revision: Which = None, redline: Redline | None = None
) -> list[str]:
    """Takes and returns what `publishing.publish` does."""
    if redline:
        _write_redline(redline, target)
        return []
    sheet, remarks = checklist_of(workspace, name, revision=revision)
    write_sheet(sheet, target)
    return remarks


def write_sheet(sheet: Checklist, target: Path) -> None:
    """Write a checklist, or a run's `as_run_record`."""
    with _pdf(target, sheet.title, sheet.paper, sheet.landscape) as writer:
        _print(writer, _pages(sheet, writer), sheet.running_title, sheet.status, sheet.draft)


def _write_redline(redline: Redline, target: Path) -> None:
    with _pdf(target, redline.title, local_paper(), landscape=False) as writer:
        pages = _Pages(writer)
        pages.add(redlines.title_block(redline))
        for row in redline.rows:
            pages.add(redlines.table([row]))
        _print(writer, pages.pages, redline.title, redlines.STATUS, bold=True)


@contextmanager
def _pdf(target: Path, title: str, paper: Paper, landscape: bool) -> Iterator[QPdfWriter]:
    """A writer whose pages are saved at the end of the block."""
    if QCoreApplication.instance() is None:
        _application()
    file = QBuffer()
    file.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(file)
    writer.setResolution(_DOTS_AN_INCH)
    writer.setTitle(title)
    writer.setCreator("Marshal")
    way = QPageLayout.Orientation.Landscape if landscape else QPageLayout.Orientation.Portrait
    size = QPageSize(QSizeF(paper.width, paper.height), QPageSize.Unit.Millimeter)
    margins = QMarginsF(MARGIN, 10, MARGIN, 10)
    writer.setPageLayout(QPageLayout(size, way, margins, QPageLayout.Unit.Millimeter))
    yield writer
    write_atomically({target: bytes(file.data().data())})


def _print(writer: QPdfWriter, pages: list[list[_Piece]], title: str, status: str, bold: bool) -> None:
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            _paint_margins(painter, title, status, bold, f"Page {number} of {len(pages)}")
            _paint(painter, page)


@cache
def _application() -> QGuiApplication:
    # Elsewhere the native platform needs no screen, and only it finds the system's fonts.
    return QGuiApplication(["Marshal", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])


def _pages(sheet: Checklist, writer: QPdfWriter) -> list[list[_Piece]]:
    pages = _Pages(writer)
    pages.add(parts.title_block(sheet))
    for in_columns, rows in sheet.parts():
        pages.begin(parts.table(parts.column_row(sheet)) if in_columns else "")
        # A caution or a heading goes on the page of what follows it.
        for row in rows:
            html = parts.step_row(sheet, row, in_columns)
            pages.hold(parts.table(html) if in_columns else parts.flow(html))
            if not any(entry and entry.stays_with_next for entry in row):
                pages.place(flows=all(entry.kind in parts.FLOWING for entry in row if entry))
    pages.begin("")
    pages.add(parts.ending(sheet))
    return pages.pages


class _Pages:
    """Pages that are being filled. What is held goes on one page, if a page can take it."""

    def __init__(self, writer: QPdfWriter) -> None:
        self.pages: list[list[_Piece]] = [[]]
        self._writer, self._room = writer, writer.height() - 2.0 * _RUNNING
        self._held: list[tuple[_Piece, _Piece | None]] = []  # each with the head of its columns
        self._head: _Piece | None = None
        self._headed: _Piece | None = None  # the head that this page has last

    def begin(self, head: str) -> None:
        """Go on under a head, which is repeated on each page, or under none."""
        self._head = self._set(head) if head else None

    def hold(self, html: str) -> None:
        self._held.append((self._set(html), self._head))

    def add(self, html: str) -> None:
        self.hold(html)
        self.place(flows=False)

    def place(self, *, flows: bool) -> None:
        """Put down what is held. If the last of it `flows` and is long, it may break between pages."""
        held, self._held = self._held, []
        last, head = held[-1]
        breaks = last.height > (
            self._room * _LEAST_BROKEN if flows else self._room - (head.height if head else 0)
        )
        needed = _height([piece for piece, _ in held[:-1]]) + (_LEAST_PART if breaks else last.height)
        if self._left() < needed + self._room_for(head) <= self._room:
            self._turn()
        for piece, head in held:
            may_break = piece.height > self._room - (head.height if head else 0) or (breaks and piece is last)
            if self._left() < (_LEAST_PART if may_break else piece.height) + self._room_for(head):
                self._turn()
            self._put_head(head)
            self._put(piece, head)

    def _put(self, piece: _Piece, head: _Piece | None) -> None:
        if piece.height <= self._left():
            self.pages[-1].append(piece)
            return
        # Qt breaks the text into pages between its lines, once it is pushed down by what this page has.
        text, room = piece.text, self._room - (head.height if head else 0)
        first = QTextBlockFormat()
        first.setLineHeight(top := room - self._left(), QTextBlockFormat.LineHeightTypes.FixedHeight.value)
        cursor = QTextCursor(text)
        cursor.insertText(" ")
        cursor.setBlockFormat(first)
        text.setPageSize(QSizeF(self._writer.width(), room))
        bottom = text.documentLayout().blockBoundingRect(text.lastBlock()).bottom()
        for page in range(1, text.pageCount() + 1):
            if page > 1:
                self._turn()
                self._put_head(head)
            self.pages[-1].append(_Piece(text, top, max(min(page * room, bottom + _GAP) - top, 0)))
            top = page * room

    def _room_for(self, head: _Piece | None) -> float:
        return head.height if head and head is not self._headed else 0

    def _put_head(self, head: _Piece | None) -> None:
        self.pages[-1] += [head] if head and head is not self._headed else []
        self._headed = head

    def _left(self) -> float:
        return self._room - _height(self.pages[-1])

    def _turn(self) -> None:
        if self.pages[-1]:
            self.pages.append([])
        self._headed = None

    def _set(self, html: str) -> _Piece:
        text = QTextDocument()
        text.documentLayout().setPaintDevice(self._writer)
        text.setDefaultFont(_font(9.5))
        text.setDefaultStyleSheet(parts.STYLE)
        text.setDocumentMargin(0)
        text.setHtml(html)
        text.setTextWidth(self._writer.width())
        return _Piece(text, 0, text.size().height())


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


def _paint_margins(painter: QPainter, title: str, status: str, bold: bool, page: str) -> None:
    frame, align = QRectF(0, 0, painter.device().width(), painter.device().height()), Qt.AlignmentFlag
    painter.setFont(_font(8, bold))
    taken = painter.drawText(frame, align.AlignRight | align.AlignTop, status).width()
    painter.setFont(_font(8))
    room = int(frame.width() - taken - 2 * _GAP)
    title = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, room)
    painter.drawText(frame, align.AlignLeft | align.AlignTop, title)
    painter.drawText(frame, align.AlignRight | align.AlignBottom, page)


def _font(points: float, bold: bool = False) -> QFont:
    font = QFont(_FAMILIES)
    font.setPointSizeF(points)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
