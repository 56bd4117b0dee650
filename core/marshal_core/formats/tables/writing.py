"""Writing a table as CSV or into an Excel workbook, so that no cell is a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

Row = Sequence[str | float]
Workbook = Any  # of xlsxwriter, which is imported only when it is needed

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_USUAL_WIDTH = 16
_LONGEST_TEXT = 255  # Older Excel shows a longer cell in the text format as ####.


def csv_table(header: Iterable[str], rows: Iterable[Iterable[str | float]]) -> bytes:
    """A CSV file that Excel reads rightly."""
    text = io.StringIO()
    # With every text quoted, a spreadsheet that splits at semicolons cannot start a cell inside one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in (header, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )
    # Without the byte-order mark, Excel does not take the file for UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def workbook(fill: Callable[[Workbook], object]) -> bytes:
    """An Excel file, whose sheets `fill` adds."""
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True, "nan_inf_to_errors": True}) as book:
        fill(book)
    return file.getvalue()


def add_table(
    book: Workbook,
    name: str,
    header: Sequence[str],
    rows: Sequence[Row],
    widths: Mapping[str, int],
    number_format: Callable[[Row, str], Any] = lambda row, heading: None,
    wraps: bool = False,
) -> Any:
    """Add a sheet whose headings and first two columns stay in view, and return it."""
    sheet, layout = book.add_worksheet(name), {"valign": "top", "text_wrap": True} if wraps else {}
    # The text format keeps a name or a serial number from turning into something else when it is edited.
    text, prose = book.add_format({"num_format": "@", **layout}), book.add_format(layout)
    bold = book.add_format({"bold": True, "bg_color": "#E8ECF4", "bottom": 1})
    for column, heading in enumerate(header):
        sheet.set_column(column, column, widths.get(heading, _USUAL_WIDTH))
        sheet.write_string(0, column, encodable(heading), bold)
    for at, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write_number(at, column, cell, number_format(row, header[column]))
            elif cell:
                is_prose = len(cell) > _LONGEST_TEXT and not _FORMULA.match(cell)
                sheet.write_string(at, column, encodable(cell), prose if is_prose else text)
    sheet.freeze_panes(1, 2)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)
    return sheet


def encodable(text: str) -> str:
    """The text without the stray bytes that a name keeps from a file that is not UTF-8."""
    return text.encode(errors="replace").decode()
