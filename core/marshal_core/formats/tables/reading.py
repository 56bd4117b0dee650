"""From a CSV file or a workbook to sheets."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import chardet
from defusedxml import DefusedXmlException
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from marshal_core.formats import limits
from marshal_core.formats.files import parts, read_bytes, refuse_conflict, visible
from marshal_core.formats.tables.formatting import CellFormat, WorkbookFormatting, formatted
from marshal_core.formats.tables.sheet import Cell, Sheet, SheetRow, tidy_sheet
from marshal_core.formats.tables.values import moment, number
from marshal_core.formats.tables.workbooks import check_size, xls_spans
from marshal_core.model.errors import FileError
from marshal_core.model.facts import BOOLEAN, Literal
from marshal_core.model.messages import first_few

_ZIPPED, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# What spreadsheets save text in. Among all the encodings there are, a few accents decide nothing.
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp932",
    "gb18030",
)
# In a tie the first wins: commas are common inside cells.
_DELIMITERS = "\t;|,"
# How exporters, Marshal among them, keep text from being a formula.
_ESCAPED = re.compile(r"'\s*[=+\-@＝＋－＠]")
_SEP_LINE = re.compile(r'"?sep=(.)"?[;,\t]*(?:\r\n|\n|\r)', re.IGNORECASE)


def read_sheets(path: Path, encoding: str | None = None, header_row: int | None = None) -> list[Sheet]:
    """Every sheet that has something in it. `header_row` counts from 1, and is 0 for no header."""
    data = read_bytes(path, limits.SPREADSHEET)
    # Programs often give CSV the suffix .xls, so the content decides.
    if data.startswith((_ZIPPED, _COMPOUND)):
        sheets = list(_workbook_sheets(path, data, header_row))
    else:
        sheets = list(_text_sheets(path, data, encoding, header_row))
    if not sheets:
        raise FileError(path, "The file is empty.")
    return sheets


def _text_sheets(path: Path, data: bytes, encoding: str | None, header_row: int | None) -> Iterator[Sheet]:
    codec = (
        encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    )
    if codec is None:
        raise FileError(path, "This is neither a workbook nor text. Save it as .xlsx or as CSV.")
    try:
        text = data.decode(codec).lstrip("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise FileError(path, f"The file cannot be read as {codec}. Name its encoding.") from error
    refuse_conflict(path, text)
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise FileError(
            path, "This is HTML or XML. Open it in a spreadsheet, and save it as .xlsx or as CSV."
        )
    guessed = not (encoding or text.isascii() or codec.lower().startswith("utf"))
    remarks = [f"Read as {codec}. If accents look wrong, name the encoding."] if guessed else []
    if sheet := tidy_sheet(path.stem, list(_text_rows(path, text, remarks)), header_row):
        yield sheet._replace(remarks=(*remarks, *sheet.remarks))


def _text_rows(path: Path, text: str, remarks: list[str]) -> Iterator[SheetRow]:
    limits.CELLS.check(path, max(text.count("\n"), text.count("\r")))
    declared = _SEP_LINE.match(text)
    text = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else _delimiter(text)
    # Strictness catches a quote left open, which would swallow rows, but it also refuses spaces after one.
    text = re.sub(rf'((?<![^{re.escape(delimiter)}\r\n]) *"(?:[^"]++|"")*+") *', r"\1", text)
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    filled, width, line, at = 0, 0, 1, 0
    try:
        for record in reader:
            records = _swallowed(lines[line - 1 : reader.line_num], delimiter, width) or [record]
            if len(records) > 1:
                rows = f"rows {at + 1} to {at + len(records)}"
                remarks.append(
                    f"A stray quotation mark would make one cell of {rows}. Each is read as a row."
                )
            line = reader.line_num + 1
            for cells in records:
                at, filled, width = at + 1, filled + bool(cells), max(width, len(cells))
                limits.CELLS.check(path, filled * width)
                if cells:
                    yield SheetRow(at, tuple(map(_cleaned, cells)))
    except csv.Error as error:
        cause = (
            f'A quotation mark is left open or out of place ({error}). Within a quoted cell, write it as "".'
        )
        raise FileError(path, cause, line + bool(declared)) from error


def _swallowed(lines: Sequence[str], delimiter: str, width: int) -> list[list[str]]:
    """The lines of one record as rows, if each has a row's cells. Prose has spaces after its commas."""
    if len(lines) < 2:
        return []
    rows = [line.rstrip("\r\n").split(delimiter) if line.strip() else [] for line in lines]
    if delimiter == "\t":
        whole = all(1 < len(row) <= width for row in rows if row)
    else:
        prose = any(f"{delimiter} " in line for line in lines)
        whole = not prose and width > 1 and all(len(row) == width for row in rows if row)
    return rows if whole else []


def _delimiter(text: str) -> str:
    """The one that cuts the most rows, and most alike. A list of names has none, and gets a tab."""

    def fit(delimiter: str) -> int:
        records = csv.reader(
            io.StringIO(text[:100_000], newline=""), delimiter=delimiter, skipinitialspace=True
        )
        widths = [len(record) for record in islice(records, 200) if record[1:] or "".join(record).strip()]
        cut = Counter(width for width in widths if width > 1)
        plausible = cut and (widths[0] > 1 or (cut.total() > 1 and 3 * cut.total() >= len(widths)))
        return cut.total() + max(cut.values()) if plausible else 0

    return max(_DELIMITERS, key=fit)


def _workbook_sheets(path: Path, data: bytes, header_row: int | None) -> Iterator[Sheet]:
    try:
        if data.startswith(_COMPOUND):
            limits.CELLS.check(path, sum(xls_spans(data)))
        unpacked = dict(parts(path, data)) if data.startswith(_ZIPPED) else {}
        check_size(path, unpacked)
        open_document = "mimetype" in unpacked
        cells, formatting = 0, WorkbookFormatting(unpacked)
        with _opened(path, data) as book:
            for about in book.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    grid = book.get_sheet_by_name(about.name, load_merged_cells=not open_document)
                    limits.CELLS.check(path, cells := cells + grid.height * ((grid.end or (0, 0))[1] + 1))
                    merged = [] if open_document else grid.merged_cell_ranges
                    formats = {(row, column): shown for row, column, shown in formatting.cells(about.name)}
                    if sheet := tidy_sheet(about.name, _grid_rows(grid, merged, formats), header_row):
                        remarks = (*formatting.remarks, *_on_struck_rows(formats), *sheet.remarks)
                        yield sheet._replace(
                            hidden=about.visible != SheetVisibleEnum.Visible, remarks=remarks
                        )
    except PasswordError as error:
        raise FileError(path, "The workbook has a password. Save a copy without one.") from error
    except BaseException as error:
        # Some damage makes calamine panic, with an exception that cannot be imported.
        panic = type(error).__name__ == "PanicException"
        damage = CalamineError, OSError, zipfile.BadZipFile, ParseError, DefusedXmlException
        if not (panic or isinstance(error, damage)):
            raise
        raise FileError(
            path, f"The workbook is damaged or too large, or is not a workbook ({error})."
        ) from error


def _on_struck_rows(formats: Mapping[tuple[int, int], CellFormat]) -> Iterator[str]:
    """A line through a cell may mean that it is deleted, or that it is done."""
    if rows := sorted({row + 1 for (row, _), shown in formats.items() if shown.struck}):
        listed = f"{'rows' if len(rows) > 1 else 'row'} {first_few([*map(str, rows)])}"
        yield f"Cells in {listed} are struck through, and are read all the same. Delete any that are void."


def _opened(path: Path, data: bytes) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        # Only when it can go by the suffix does calamine tell the cause, such as a password.
        CalamineWorkbook.from_path(path).close()
        raise


def _grid_rows(
    grid: CalamineSheet,
    merged: list[tuple[tuple[int, int], tuple[int, int]]],
    formats: Mapping[tuple[int, int], CellFormat],
) -> list[SheetRow]:
    top, left = grid.start or (0, 0)
    cells = [[_typed(value) for value in row] for row in grid.to_python(preserve_errors=True)]
    for (at, column), (code, text, _) in formats.items():
        if 0 <= at - top < len(cells) and 0 <= column - left < grid.width:
            cell = cells[at - top][column - left]
            cells[at - top][column - left] = formatted(cell, code) if text is None else _cleaned(text)
    # A cell merged downwards speaks for every row that it spans. One merged sideways is a title.
    for (first, column), (last, last_column) in merged:
        if column == last_column and 0 <= first - top < len(cells) and 0 <= column - left < grid.width:
            for row in cells[first - top + 1 : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    return [SheetRow(top + at, ("",) * left + tuple(row)) for at, row in enumerate(cells, 1)]


def _typed(value: object) -> Cell:
    match value:
        case str():
            return _cleaned(value)
        case bool():
            return Literal(str(value).lower(), BOOLEAN)
        case int() | float():
            # Excel shows fifteen digits; the rest is binary noise.
            return number(Decimal(f"{value:.15g}"))
        case datetime():
            return moment(value)
        case date():
            return moment(datetime.combine(value, time()))
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return value.value
    return str(value)


def _cleaned(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", visible(text))
    text = text.replace("\r\n", "\n").strip()
    if _ESCAPED.match(text):
        return text[1:]
    # How exporters keep Excel from dropping leading zeros.
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text
