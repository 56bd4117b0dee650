"""The leading zeros that a workbook's number formats show. calamine gives a cell's value, not its format."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from html import unescape

from marshal_core.formats.tables.sizing import ADDRESS, FILLED, column_number

_ATTRIBUTE = re.compile(rb"""\s(?:\w+:)?(\w+)=(["'])(.*?)\2""")
_STYLE = re.compile(rb"""\ss=["'](\d{1,9})""")
_CELL_FORMATS = re.compile(rb"<(?:\w+:)?cellXfs[\s>]")
_ZEROS = re.compile(r"0{2,30}")


def padded_cells(parts: Mapping[str, bytes], sheet: str) -> Iterator[tuple[int, int, int]]:
    """The row, the column (both from 0) and the digits of each cell with a format like 00000."""
    styles = parts.get("xl/styles.xml", b"")
    codes = {tag.get("numFmtId"): tag.get("formatCode", "") for tag in _tags(styles, b"numFmt")}
    formats = (codes.get(tag.get("numFmtId"), "") for tag in _tags(_CELL_FORMATS.split(styles)[-1], b"xf"))
    digits = {style: len(code) for style, code in enumerate(formats) if _ZEROS.fullmatch(code)}
    for attributes in FILLED.findall(_part(parts, sheet)) if digits else ():
        style, address = _STYLE.search(attributes), ADDRESS.search(attributes)
        if style and address and (width := digits.get(int(style[1]))):
            yield int(address[2]) - 1, column_number(address[1]) - 1, width


def _part(parts: Mapping[str, bytes], sheet: str) -> bytes:
    links = {tag.get("name"): tag.get("id") for tag in _tags(parts.get("xl/workbook.xml", b""), b"sheet")}
    for tag in _tags(parts.get("xl/_rels/workbook.xml.rels", b""), b"Relationship"):
        if tag.get("Id") == links.get(sheet):
            return parts.get(f"xl/{tag.get('Target', '').removeprefix('/xl/')}", b"")
    return b""


def _tags(xml: bytes, name: bytes) -> Iterator[dict[str, str]]:
    for tag in re.findall(rb"<(?:\w+:)?%b(\s[^<>]*+)>" % name, xml):
        yield {
            key.decode(): unescape(text.decode(errors="replace")) for key, _, text in _ATTRIBUTE.findall(tag)
        }
