"""Steps and formatted words on the clipboard: whole for Marshal, and as text and HTML for other programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import TypeVar

import msgspec
from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import (
    QFont,
    QImage,
    QImageWriter,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)

from marshal_app.ui.panels.procedures.looks import labelled
from marshal_app.ui.panels.procedures.rich_text import fragments, insert_spans
from marshal_app.ui.panels.procedures.tables import blocks_of, cells_of, insert_table
from marshal_app.ui.screens.procedures.rows import Row
from marshal_app.ui.screens.procedures.typography import char_face
from marshal_core.authoring.lines import nested
from marshal_core.authoring.parts import web_target, words_in
from marshal_core.authoring.pasting import formatted_steps, set_like
from marshal_core.authoring.table_edits import table_from
from marshal_core.authoring.typing_buffer import LINE_BREAK
from marshal_core.model.procedures import Step, StepKind, numbers
from marshal_core.model.spans import Span, Spans, Style, joined, plain
from marshal_core.model.tables import Extent, Table

T = TypeVar("T")
_STEPS, _WORDS = "application/x-marshal-steps", "application/x-marshal-words"


def packed(rows: Sequence[Row]) -> QMimeData:
    """The rows as clipboard data."""
    steps, data, listed = nested([row.line for row in rows]), QMimeData(), []
    cursor = QTextCursor(page := QTextDocument())
    least = min(row.level.indent for row in rows)
    for row, number in zip(rows, numbers(steps).values(), strict=True):
        step, indent = row.step, row.level.indent - least
        details = filter(None, (plain(words_in(step, "amount")), plain(words_in(step, "part"))))
        label = f"{number}. " if number else labelled(step, row.text).removesuffix(row.text)
        words = (Span(label), *row.words, *(Span(f", {detail}") for detail in details))
        listed.append("    " * indent + plain(words).replace(LINE_BREAK, "\n" if row.face == "code" else " "))
        shape = QTextBlockFormat()
        shape.setIndent(indent)
        (cursor.setBlockFormat if row is rows[0] else cursor.insertBlock)(shape)
        insert_spans(cursor, words, char_face(row.face, page.defaultFont()))
        if step.table:
            listed.append(_tabbed(step.table))
            insert_table(cursor, step.table)
            cursor.movePosition(QTextCursor.MoveOperation.End)
    data.setText("\n".join(listed))
    data.setHtml(page.toHtml())
    data.setData(_STEPS, msgspec.json.encode(steps))
    return data


def packed_words(spans: Spans) -> QMimeData:
    data, page = QMimeData(), QTextDocument()
    insert_spans(QTextCursor(page), spans, QTextCharFormat())
    data.setText(plain(spans).replace(LINE_BREAK, "\n"))
    data.setHtml(page.toHtml())
    data.setData(_WORDS, msgspec.json.encode(spans))
    return data


def packed_table(table: Table) -> QMimeData:
    data, page = QMimeData(), QTextDocument()
    insert_table(QTextCursor(page), table)
    data.setText(_tabbed(table))
    data.setHtml(page.toHtml())
    data.setData(_STEPS, msgspec.json.encode([Step(StepKind.TABLE, table=table)]))
    return data


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def unpacked(data: QMimeData) -> tuple[Step, ...]:
    """The steps on the clipboard, or none if it holds only some words. May raise MarshalError."""
    if steps := _own(data, _STEPS, tuple[Step, ...]):
        return steps
    if data.hasFormat(_WORDS):
        return ()
    page = _page(data)
    runs = [(grid, [*blocks]) for grid, blocks in groupby(_blocks(page), _table_around)]
    if any(grid for grid, _ in runs):
        return tuple(step for grid, blocks in runs for step in _passages(grid, blocks))
    return formatted_steps(unpacked_words(data)) if len(data.text().strip().splitlines()) > 1 else ()


def unpacked_words(data: QMimeData) -> Spans:
    """The text on the clipboard, with its formatting."""
    page = _page(data)
    text = "\n".join(data.text().splitlines())
    return _own(data, _WORDS, tuple[Span, ...]) or set_like(text, [_foreign(b) for b in _blocks(page)])


def _own(data: QMimeData, kind: str, shape: type[T]) -> T | None:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(bytes(data.data(kind).data()), type=shape)
    return None


def _tabbed(table: Table) -> str:
    return "\n".join("\t".join(" ".join(plain(cell.spans).split()) for cell in row) for row in table.rows)


def _page(data: QMimeData) -> QTextDocument:
    page = QTextDocument()
    page.setLayoutEnabled(False)
    page.setHtml(data.html())
    return page


def _blocks(page: QTextDocument) -> Iterator[QTextBlock]:
    return map(page.findBlockByNumber, range(page.blockCount()))


def _table_around(block: QTextBlock) -> QTextTable | None:
    """The outermost table. One of a single cell is only a frame."""
    frame, found = QTextCursor(block).currentFrame(), None
    while frame:
        found = frame if isinstance(frame, QTextTable) and frame.rows() * frame.columns() > 1 else found
        frame = frame.parentFrame()
    return found


def _passages(grid: QTextTable | None, blocks: Sequence[QTextBlock]) -> tuple[Step, ...]:
    if grid is None:
        return formatted_steps(_lines(blocks))
    cells = (
        Extent(cell.row(), cell.column(), cell.rowSpan(), cell.columnSpan(), _lines(blocks_of(cell)))
        for cell in cells_of(grid)
    )
    return (Step(StepKind.TABLE, table=table_from(cells, header=1)),)


def _lines(blocks: Iterable[QTextBlock]) -> Spans:
    spans: list[Span] = []
    for block in (block for block in blocks if block.text().strip()):
        items = block.textList()
        spans += [Span("\n"), Span(f"{items.itemText(block) or '•'} " if items else ""), *_foreign(block)]
    return joined(spans[1:])


def _foreign(block: QTextBlock) -> Spans:
    """Another program's words, whose styles are told from their looks."""
    spans = []
    for text, shape in fragments(block):
        height, target = shape.verticalAlignment(), web_target(shape.anchorHref())
        looks = {
            Style.BOLD: shape.fontWeight() > QFont.Weight.Medium.value,
            Style.ITALIC: shape.fontItalic(),
            Style.UNDERLINE: shape.fontUnderline() and not shape.isAnchor(),
            Style.STRIKE: shape.fontStrikeOut(),
            Style.SUB: height is shape.VerticalAlignment.AlignSubScript,
            Style.SUPER: height is shape.VerticalAlignment.AlignSuperScript,
        }
        style = Style(sum(style for style, is_set in looks.items() if is_set))
        spans.append(Span(text.replace("\ufffc", "").replace(LINE_BREAK, "\n"), style, target))
    return tuple(spans)
