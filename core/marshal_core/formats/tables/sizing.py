"""How large a workbook's grids would be. calamine makes every cell of one before it tells its size."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import reduce
from pathlib import Path

from marshal_core.formats import limits
from marshal_core.formats.tables.records import xlsb_span

_BINARY_SHEET = re.compile(r"worksheets/(?!binaryIndex)[^/]*\.bin$", re.IGNORECASE)
_SHEET_DATA = re.compile(rb"<(?:\w+:)?sheetData[\s>]")
FILLED = re.compile(rb"<(?:\w+:)?c(\s[^<>]*+)?(?<!/)>")
ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})""")
_SHARED = re.compile(rb"""t=["']s["'][^<>]*+>\s*<(?:\w+:)?v>(\d{1,9})""")
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_ROW_OR_CELL = re.compile(rb"<table:(?:covered-)?table-(row|cell)(\s[^<>]*+)?>")
_REPEATED = re.compile(rb"""-repeated=["'](\d{1,12})""")


def check_size(path: Path, parts: Mapping[str, bytes]) -> None:
    if "content.xml" in parts:
        _check_open_document(path, parts["content.xml"])
    binary = (data for name, data in parts.items() if _BINARY_SHEET.search(name))
    limits.CELLS.check(path, sum(map(xlsb_span, binary)))
    sheets = [data for data in parts.values() if _SHEET_DATA.search(data)]
    # A count is quick, and spares a look at each cell.
    limits.CELLS.check(path, sum(sheet.count(b"</c>") for sheet in sheets))
    limits.CELLS.check(path, sum(map(_span, sheets)))
    strings = b"".join(data for name, data in parts.items() if name.lower().endswith("sharedstrings.xml"))
    limits.CELLS.check(path, strings.count(b"<si") // 2)
    sizes = dict(enumerate(map(len, _STRING_END.split(strings))))
    used = (sizes.get(int(index), 0) for sheet in sheets for index in _SHARED.findall(sheet))
    limits.UNPACKED.check(path, sum(used))


def column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters.upper(), 0)


def _span(sheet: bytes) -> int:
    """From the first filled row to the last, and from column A."""
    addresses = ADDRESS.findall(b"".join(FILLED.findall(sheet)))
    rows = [*map(int, {row for _, row in addresses})] or [0]
    width = max(map(column_number, {column for column, _ in addresses}), default=0)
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
