"""How many cells the sheets of a binary workbook span, from the addresses in their records.

The formats are Microsoft's [MS-XLS] and [MS-XLSB]. A span runs from the first filled row to the last, and
from column A. Damage is left for calamine to report.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

_XLS_BEGINNING = re.compile(rb"\x09\x08[\x08\x10]\x00\x00[\x05\x06]")
_XLS_END, _XLS_PASSWORD, _XLS_NUMBERS = 0x0A, 0x2F, 0xBD
_XLS_FILLED = frozenset({0x06, _XLS_NUMBERS, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E})
_XLSB_HEADER = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
_XLSB_ROW, _XLSB_FILLED = 0, range(2, 12)


def xls_spans(data: bytes) -> Iterator[int]:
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
        yield _span(rows, columns)


def xlsb_span(sheet: bytes) -> int:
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
    return _span(rows, columns)


def _span(rows: set[int], columns: set[int]) -> int:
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
