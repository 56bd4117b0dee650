"""Formatted words in Qt's text documents, and back out of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QTextBlock, QTextCharFormat, QTextCursor, QTextFormat

from marshal_app.ui.widgets.theme import Tone, colour
from marshal_core.authoring.typing_buffer import LINE_BREAK
from marshal_core.model.spans import Span, Spans, Style, Target, TargetKind, joined, unscripted

# A heading is bold and a link is underlined without any style, so the format also holds the span's own.
_STYLE, _KIND, _NAME = (QTextFormat.Property.UserProperty + index for index in range(3))
_HEIGHTS = {
    Style.SUB: QTextCharFormat.VerticalAlignment.AlignSubScript,
    Style.SUPER: QTextCharFormat.VerticalAlignment.AlignSuperScript,
}
BREAKS = str.maketrans(dict.fromkeys("\n\r\u2029\ufdd0\ufdd1", LINE_BREAK))


@cache
def code_families() -> list[str]:
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).families()


def char_format(span: Span, face: QTextCharFormat) -> QTextCharFormat:
    """How a span's words are set in a passage that has this face."""
    shape, style = QTextCharFormat(face), span.style
    if style:
        shape.setProperty(_STYLE, int(style))
        shape.setFontItalic(Style.ITALIC in style)
        shape.setFontUnderline(Style.UNDERLINE in style)
        shape.setFontStrikeOut(Style.STRIKE in style)
    if Style.BOLD in style:
        shape.setFontWeight(QFont.Weight.Bold)
    if Style.CODE in style:
        shape.setFontFamilies(code_families())
        shape.setBackground(colour(Tone.FILL))
    for script, height in _HEIGHTS.items():
        if script in style:
            shape.setVerticalAlignment(height)
    if span.target:
        shape.setProperty(_KIND, str(span.target.kind))
        shape.setProperty(_NAME, span.target.name)
        shape.setForeground(colour(Tone.ACCENT))
        if span.target.kind is TargetKind.URL:
            shape.setFontUnderline(True)
            shape.setAnchor(True)
            shape.setAnchorHref(span.target.name)
    return shape


def span_of(text: str, shape: QTextCharFormat) -> Span:
    """The span that `char_format` made a format from."""
    kind = shape.stringProperty(_KIND)
    target = Target(TargetKind(kind), shape.stringProperty(_NAME)) if kind else None
    return Span(text, Style(shape.intProperty(_STYLE)), target)


def fragments(block: QTextBlock) -> Iterator[tuple[str, QTextCharFormat]]:
    """Each run of a block's text that has one format."""
    text = block.text()
    for run in block.textFormats():
        yield text[characters(text, run.start) : characters(text, run.start + run.length)], run.format


def spans_in(block: QTextBlock) -> Spans:
    return joined(span_of(*fragment) for fragment in fragments(block))


def insert_spans(cursor: QTextCursor, spans: Iterable[Span], face: QTextCharFormat) -> None:
    """Write words at a cursor, within its block."""
    for span in spans:
        cursor.insertText(unscripted(span).translate(BREAKS), char_format(span, face))


def units(text: str) -> int:
    """The length of a text as Qt counts it, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def characters(text: str, count: int) -> int:
    """The index in a text that lies so many of Qt's units from its start."""
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * count].decode("utf-16-le", "surrogatepass"))
