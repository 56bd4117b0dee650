"""HTML as paragraphs and tables. Markdown is read through it, and a Word document may embed some."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from lxml import html
from msgspec import structs

from marshal_core.formats.documents.blocks import (
    STRUCK,
    Block,
    BlockCell,
    Role,
    left_out,
    marked,
    single_spaced,
    split,
)
from marshal_core.formats.documents.markers import numeral
from marshal_core.formats.documents.signals import announced, boxed, signal
from marshal_core.formats.files import visible
from marshal_core.model.spans import Span, Style, Target, TargetKind
from marshal_core.model.tables import Join

Element = Any  # of lxml

_STYLES = {
    **dict.fromkeys(("b", "strong"), Style.BOLD),
    **dict.fromkeys(("i", "em", "cite", "var"), Style.ITALIC),
    **dict.fromkeys(("code", "kbd", "tt", "samp"), Style.CODE),
    **dict.fromkeys(("u", "ins"), Style.UNDERLINE),
    **dict.fromkeys(("a", "span", "font", "small", "big", "mark", "abbr", "picture"), Style.PLAIN),
    "sup": Style.SUPER,
    "sub": Style.SUB,
}
_STRUCK = ("s", "del", "strike")
_UNSEEN = ("head", "script", "style")
_MEDIA = ("iframe", "video", "audio", "svg")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BOXES = ("blockquote", "div", "aside")
_PLAIN = "p dl dt dd details summary center figure figcaption section hr caption thead tbody tfoot tr td th"
_OTHERS = "ul ol li pre table img br colgroup col"
TAGS = frozenset(
    (*_STYLES, *_STRUCK, *_UNSEEN, *_MEDIA, *_HEADINGS, *_BOXES, *_PLAIN.split(), *_OTHERS.split())
)
_INDENT = 4
_MOST_SPANNED = 100
_WRAP, _BREAK = "\n", "\v"


@dataclass
class _Paragraph:
    """A paragraph that is being gathered."""

    spans: list[Span] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    after: list[Block] = field(default_factory=list)


def html_blocks(text: str) -> Iterator[Block]:
    """The passages of a page, or of a part of one. Each line of a paragraph is a block of its own."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = html.document_fromstring(f"<body>{text}".encode(errors="replace"), parser)
    notes = {note.get("id"): note for note in root.find_class("footnote-item")}
    return _Reader(notes).blocks(root.body, Block())


class _Reader:
    """The reader of one page, which puts each footnote after the passage that cites it."""

    def __init__(self, notes: Mapping[str, Element]) -> None:
        self._notes = dict(notes)

    def blocks(self, parent: Element, model: Block) -> Iterator[Block]:
        """`model` has the heading and the indentation that the element's paragraphs take."""
        open_one = _Paragraph([_span(parent.text, Span(""))])
        for element in parent:
            tag = element.tag
            if not isinstance(tag, str) or (
                tag in (*_STYLES, *_STRUCK, *_MEDIA, "img", "br") and not _has_blocks(element)
            ):
                self._inline(element, Span(""), open_one, model)
            else:
                yield from _lines(open_one, model)
                yield from self._block(element, model)
                open_one = _Paragraph()
            open_one.spans.append(_span(element.tail, Span("")))
        yield from _lines(open_one, model)

    def _block(self, element: Element, model: Block) -> Iterator[Block]:
        tag, classes = element.tag, re.findall("[a-z]+", element.get("class", "").lower())
        if tag in _UNSEEN or ("footnotes" in classes and element.find_class("footnote-item")):
            return
        if tag in _STRUCK:
            yield left_out(element.text_content(), STRUCK)
        elif tag in _HEADINGS:
            yield from self.blocks(element, structs.replace(model, heading=int(tag[1]) + 1))
        elif tag in ("ul", "ol"):
            yield from self._list(element, model)
        elif tag == "pre":
            code = element.text_content().removesuffix("\n")
            yield structs.replace(model, spans=(Span(code),), role=Role.CODE)
        elif tag == "table":
            yield from self._table(element, model)
        elif tag in _BOXES:
            role = next(filter(None, (signal(word)[0] for word in classes)), None)
            yield from boxed(list(self.blocks(element, model)), role)
        else:
            yield from self.blocks(element, model)

    def _list(self, element: Element, model: Block) -> Iterator[Block]:
        count, level = _whole(element.get("start"), 1), model.indent // _INDENT
        yield from _loose(element.text, model)
        for item in element:
            if not isinstance(item.tag, str):  # a comment
                yield from _loose(item.tail, model)
                continue
            count = _whole(item.get("value"), count)
            marker = f"{numeral(count, element.get('type', '1'))}." if element.tag == "ol" else "•"
            blocks = list(self.blocks(item, Block(indent=model.indent + _INDENT, within=True)))
            if item.tag == "li":
                count += 1
                first = blocks.pop(0) if blocks and _can_be_item(blocks[0]) else Block()
                box = first.marker if re.fullmatch(r"\[.?\]|[☐☑☒□❑]", first.marker) else ""
                spans = (Span(f"{first.marker} "), *first.spans) if first.marker and not box else first.spans
                marker = "☐" if box and element.tag == "ul" else marker
                yield structs.replace(
                    first, spans=spans, marker=marker, level=level, indent=model.indent, within=False
                )
            yield from blocks
            yield from _loose(item.tail, model)

    def _table(self, table: Element, model: Block) -> Iterator[Block]:
        for caption in table.iterchildren("caption"):
            yield from self.blocks(caption, model)
        rows, reaching = [], dict[int, int]()  # the last row that each column's cell covers
        for down, row in enumerate(table.xpath("tr | */tr")):
            cells: list[BlockCell] = []
            for cell in row.iterchildren("td", "th"):
                while reaching.get(len(cells), -1) >= down:
                    cells.append(BlockCell((), Join.UP))
                for across in range(min(max(_whole(cell.get("colspan"), 1), 1), _MOST_SPANNED)):
                    reaching[len(cells)] = down + _whole(cell.get("rowspan"), 1) - 1
                    cells.append(
                        BlockCell((), Join.LEFT) if across else BlockCell(tuple(self.blocks(cell, Block())))
                    )
            while reaching.get(len(cells), -1) >= down:
                cells.append(BlockCell((), Join.UP))
            rows.append(tuple(cells))
        yield structs.replace(model, rows=tuple(rows))
        strays = table.xpath(
            "(. | thead | tbody | tr | */tr)/node()[not(self::thead or self::tbody or self::tfoot"
            " or self::tr or self::td or self::th or self::caption or self::comment())]"
        )
        if text := " ".join(
            each if isinstance(each, str) else each.text_content() for each in strays
        ).strip():
            yield left_out(text, "It stood in a table, and in none of its cells.")

    def _inline(self, element: Element, outer: Span, into: _Paragraph, model: Block) -> None:
        tag, address = element.tag, element.get("href") or ""
        if not isinstance(tag, str) or element.get("class") == "footnote-backref":
            if tag is html.etree.Comment and (element.text or "").strip():
                into.after.append(left_out(element.text, "A comment is left out."))
        elif tag == "br":
            into.spans.append(Span(_BREAK))
        elif tag == "img":
            into.pictures.append(element.get("src", ""))
        elif tag in _STRUCK:
            into.after.append(left_out(element.text_content(), STRUCK))
        elif tag in _MEDIA:
            into.after.append(left_out(element.get("src", tag), "Embedded media are left out."))
        elif element.get("class") == "footnote-ref":
            into.spans.append(Span(f" {(mark := element.text_content())}"))
            for link in element.iter("a"):
                if (note := self._notes.pop(link.get("href", "")[1:], None)) is not None:
                    into.after += (announced(b, mark, model.indent + 2) for b in self.blocks(note, Block()))
        else:
            target = Target(TargetKind.URL, address) if address[:1] not in ("", "#") else outer.target
            looks = Span("", outer.style | _STYLES.get(tag, Style.PLAIN), target)
            into.spans.append(_span(element.text, looks))
            for child in element:
                self._inline(child, looks, into, model)
                into.spans.append(_span(child.tail, looks))


def _has_blocks(element: Element) -> bool:
    return (
        len(element) > 0
        and next(element.iter("p", "li", "table", "pre", "div", *_HEADINGS), None) is not None
    )


def _can_be_item(block: Block) -> bool:
    return not (block.rows or block.level or block.role in (Role.CODE, Role.LEFT_OUT))


def _loose(text: str | None, model: Block) -> Iterator[Block]:
    """Words that stand in a list, and in none of its items."""
    return _lines(_Paragraph([_span(text, Span(""))]), model)


def _span(text: str | None, looks: Span) -> Span:
    return Span(visible(text or ""), looks.style, looks.target)


def _lines(paragraph: _Paragraph, model: Block) -> Iterator[Block]:
    pictures = tuple(paragraph.pictures)
    for part in split(tuple(paragraph.spans), _BREAK):
        lines = [spans for line in split(part, _WRAP) if (spans := single_spaced(line))]
        for at, spans in enumerate(lines):
            line = structs.replace(model, spans=spans, pictures=pictures, runs_on=at > 0)
            line = structs.replace(line, wrapped=at > 0 and (line.text[0].islower() or line.text[0] == "("))
            yield marked(structs.replace(line, width=len(line.text) + model.indent))
            pictures = ()
    if pictures:
        yield structs.replace(model, pictures=pictures, heading=0)
    yield from paragraph.after


def _whole(text: str | None, otherwise: int) -> int:
    return int(text) if text and text.isascii() and text.isdecimal() and len(text) < 10 else otherwise
