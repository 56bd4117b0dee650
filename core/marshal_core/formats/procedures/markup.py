"""Formatted words and table rows as a procedure file spells them.

A step reads `Add <b>5 µL</b> as in step <see a1>3</see>`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from marshal_core.model.spans import Span, Spans, Style, Target, TargetKind, joined, unscripted
from marshal_core.model.tables import Cell, Join

STYLE_TAGS = {
    "b": Style.BOLD,
    "i": Style.ITALIC,
    "u": Style.UNDERLINE,
    "s": Style.STRIKE,
    "sub": Style.SUB,
    "sup": Style.SUPER,
    "code": Style.CODE,
}
_TARGETS = {"link": TargetKind.URL, "see": TargetKind.ANCHOR, "procedure": TargetKind.PROCEDURE}
_TARGET_TAGS = {kind: tag for tag, kind in _TARGETS.items()}
_JOINS = {"<left>": Join.LEFT, "<up>": Join.UP}

_TAG = re.compile(
    rf"<(?:(?P<style>{'|'.join(STYLE_TAGS)})|(?P<target>{'|'.join(_TARGETS)}) (?P<name>[^<>\n]*)"
    rf"|/(?P<end>{'|'.join((*STYLE_TAGS, *_TARGETS))})|#(?P<character>\d{{1,5}})|br)>"
)
_LIKE_A_TAG = re.compile(rf"<(?=/?(?:{'|'.join((*STYLE_TAGS, *_TARGETS))}|#\d+|br|left|up)[ >])")
_NOT_IN_A_CELL = re.compile(r"\A\s|\s\Z|[|\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NOT_IN_A_NAME = re.compile(r"[<>|\\\x00-\x1f\x7f-\x9f\u2028\u2029]")


def write_spans(spans: Iterable[Span]) -> str:
    """Words with tags around those that are formatted."""
    parts = []
    for target, group in groupby(spans, lambda span: span.target):
        words = "".join(tagged(_LIKE_A_TAG.sub("<#60>", unscripted(span)), span.style) for span in group)
        if target:
            name = _NOT_IN_A_NAME.sub(lambda found: f"\\u{ord(found[0]):04x}", target.name)
            words = f"<{_TARGET_TAGS[target.kind]} {name}>{words}</{_TARGET_TAGS[target.kind]}>"
        parts.append(words)
    return "".join(parts)


def tagged(words: str, style: Style) -> str:
    """Some words within the tags of a style, which are HTML's too."""
    if style:
        for tag, each in reversed(STYLE_TAGS.items()):
            words = f"<{tag}>{words}</{tag}>" if style & each else words
    return words


def read_spans(text: str) -> Spans:
    """The words that `write_spans` wrote. A tag that is not closed holds to the end."""
    spans, style, target, at = [], Style.PLAIN, None, 0
    for tag in _TAG.finditer(text):
        spans.append(Span(text[at : tag.start()], style, target))
        at = tag.end()
        if tag["style"]:
            style |= STYLE_TAGS[tag["style"]]
        elif tag["target"]:
            name = re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), tag["name"])
            target = Target(_TARGETS[tag["target"]], name)
        elif tag["end"] in STYLE_TAGS:
            style &= ~STYLE_TAGS[tag["end"]]
        elif tag["end"]:
            target = None
        else:
            code = int(tag["character"] or 10)
            spans.append(Span(tag[0] if 0xD800 <= code <= 0xDFFF else chr(code), style, target))
    return joined((*spans, Span(text[at:], style, target)))


def write_row(row: Iterable[Cell]) -> str:
    """A table's row on one line, with a bar between its cells."""
    return " | ".join(f"<{cell.joins}>" if cell.joins else _on_one_line(cell.spans) for cell in row).strip()


def _on_one_line(spans: Spans) -> str:
    return _NOT_IN_A_CELL.sub(lambda c: "<br>" if c[0] == "\n" else f"<#{ord(c[0])}>", write_spans(spans))


def read_row(text: str) -> tuple[Cell, ...]:
    """The cells that `write_row` wrote."""
    cells = (cell.strip() for cell in text.split("|"))
    return tuple(Cell((), _JOINS[cell]) if cell in _JOINS else Cell(read_spans(cell)) for cell in cells)
