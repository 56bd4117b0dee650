"""What calamine does not tell of a workbook: its size before it is read, and the style of each cell.

calamine makes every cell of a grid before it tells its size. A span here runs from the first filled row to
the last, and from column A. The binary formats are Microsoft's [MS-XLS] and [MS-XLSB]. Damage is left for
calamine to report.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Mapping
from functools import reduce
from html import unescape
from pathlib import Path

from marshal_core.formats import limits

_BINARY_SHEET = re.compile(r"worksheets/(?!binaryIndex)[^/]*\.bin$", re.IGNORECASE)
_SHEET_DATA = re.compile(rb"<(?:\w+:)?sheetData[\s>]")
_FILLED = re.compile(rb"<(?:\w+:)?c(\s[^<>]*+)?(?<!/)>")
_ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})""")
_SHARED = re.compile(rb"""t=["']s["'][^<>]*+>\s*<(?:\w+:)?v>(\d{1,9})""")
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_ROW_OR_CELL = re.compile(rb"<table:(?:covered-)?table-(row|cell)(\s[^<>]*+)?>")
_REPEATED = re.compile(rb"""-repeated=["'](\d{1,12})""")

_XLS_BEGINNING = re.compile(rb"\x09\x08[\x08\x10]\x00\x00[\x05\x06]")
_XLS_END, _XLS_PASSWORD, _XLS_NUMBERS = 0x0A, 0x2F, 0xBD
_XLS_FILLED = frozenset({0x06, _XLS_NUMBERS, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E})
_XLSB_HEADER = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
_XLSB_ROW, _XLSB_FILLED = 0, range(2, 12)

_ATTRIBUTE = re.compile(rb"""\s(?:\w+:)?(\w+)=(["'])(.*?)\2""")
_STYLE = re.compile(rb"""\ss=["'](\d{1,9})""")
_INLINE = re.compile(rb"\s*(<((?:\w+:)?)is>(?:[^<]++|<(?!/?\2is>))*+</\2is>)")


def check_size(path: Path, parts: Mapping[str, bytes]) -> None:
    """Raise FileError if a zipped workbook has too many cells, or too much text."""
    if "content.xml" in parts:
        _check_open_document(path, parts["content.xml"])
    binary = (data for name, data in parts.items() if _BINARY_SHEET.search(name))
    limits.CELLS.check(path, sum(map(_xlsb_span, binary)))
    sheets = [data for data in parts.values() if _SHEET_DATA.search(data)]
    # A count is quick, and spares a look at each cell.
    limits.CELLS.check(path, sum(sheet.count(b"</c>") for sheet in sheets))
    limits.CELLS.check(path, sum(map(_xml_span, sheets)))
    strings = b"".join(data for name, data in parts.items() if name.lower().endswith("sharedstrings.xml"))
    limits.CELLS.check(path, strings.count(b"<si") // 2)
    sizes = dict(enumerate(map(len, _STRING_END.split(strings))))
    used = (sizes.get(int(index), 0) for sheet in sheets for index in _SHARED.findall(sheet))
    limits.UNPACKED.check(path, sum(used))


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters.upper(), 0)


def _xml_span(sheet: bytes) -> int:
    """From the first filled row to the last, and from column A."""
    addresses = _ADDRESS.findall(b"".join(_FILLED.findall(sheet)))
    rows = [*map(int, {row for _, row in addresses})] or [0]
    width = max(map(_column_number, {column for column, _ in addresses}), default=0)
    return (max(rows) - min(rows) + 1) * width


def _check_open_document(path: Path, content: bytes) -> None:
    """It writes alike rows and cells once, with a count. Empty ones pad every sheet to its edges."""
    cells = height = width = 0
    for found in _ROW_OR_CELL.finditer(content):
        attributes = found[2] or b""
        times = int(count[1]) if (count := _REPEATED.search(attributes)) else 1
        if found[1] == b"row":
            height, width = times, 0
        elif b"value-type" in attributes:
            limits.CELLS.check(path, cells := cells + height * (width + times))
            width = 0
        else:
            width += times


def xls_spans(data: bytes) -> Iterator[int]:
    """How many cells each sheet of an .xls file spans."""
    stream, at = b"".join(_sectors_in_order(data)), 0
    while beginning := _XLS_BEGINNING.search(stream, at):
        at, rows, columns = beginning.start(), set[int](), set[int]()
        while at + 8 <= len(stream):
            kind, size, row, column = struct.unpack_from("<4H", stream, at)
            at += 4 + size
            if kind == _XLS_PASSWORD:
                return  # the addresses are scrambled
            if kind == _XLS_END:
                break
            if kind in _XLS_FILLED:
                rows.add(row)
                # A run of numbers takes six bytes for each, and six more.
                columns.add(column + size // 6 - 2 if kind == _XLS_NUMBERS else column)
        yield _cells_spanned(rows, columns)


def _xlsb_span(sheet: bytes) -> int:
    at, row, rows, columns = 0, 0, set[int](), set[int]()
    while header := _XLSB_HEADER.match(sheet, at):
        kind, size = header[1][0], sum((byte & 0x7F) << 7 * n for n, byte in enumerate(header[2]))
        first = int.from_bytes(sheet[header.end() : header.end() + 4], "little")
        at = header.end() + size
        if kind == _XLSB_ROW:
            if not size:
                break
            row = first
        elif kind in _XLSB_FILLED:
            rows.add(row)
            columns.add(first)
    return _cells_spanned(rows, columns)


def _cells_spanned(rows: set[int], columns: set[int]) -> int:
    return (max(rows) - min(rows) + 1) * (max(columns) + 1) if rows else 0


def _sectors_in_order(data: bytes) -> Iterator[bytes]:
    """A compound file scatters each stream over sectors, and has a table of which follows which."""
    size = 4096 if data[30:31] == b"\x0c" else 512

    def sector(number: int) -> bytes:
        return data[(number + 1) * size : (number + 2) * size]

    def numbers(raw: bytes) -> tuple[int, ...]:
        return struct.unpack_from(f"<{len(raw) // 4}I", raw)

    # The header lists the table's own first sectors, and a chain of further lists has the rest.
    table, onward, seen = list(numbers(data[76:512])), int.from_bytes(data[68:72], "little"), set[int]()
    while onward not in seen and (listed := numbers(sector(onward))):
        seen.add(onward)
        table += listed[:-1]
        onward = listed[-1]
    following = dict(enumerate(numbers(b"".join(map(sector, table[: len(data) // size**2 * 4 + 4])))))
    for number in sorted(following.keys() - following.values()):
        while number in following:
            yield sector(number)
            number = following.pop(number)


def filled_cells(parts: Mapping[str, bytes], sheet: str) -> Iterator[tuple[int, int, int, int | bytes]]:
    """Each cell's row and column (both from 0) and style, and its shared string's number or its own XML."""
    xml = _part(parts, sheet)
    for cell in _FILLED.finditer(xml):
        if address := _ADDRESS.search(cell[1] or b""):
            style, inline = _STYLE.search(cell[1]), _INLINE.match(xml, cell.end())
            shared = _SHARED.search(xml, cell.start(), cell.end() + 40)
            own = inline[1] if inline else b""
            content = int(shared[1]) if shared and shared.start() < cell.end() else own
            yield int(address[2]) - 1, _column_number(address[1]) - 1, int(style[1]) if style else 0, content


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
