"""Findings as a file to pass around: an HTML page, CSV or an Excel workbook."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.report_page import page
from marshal_core.model.errors import FileError
from marshal_core.model.findings import Evidence, Finding

_WIDTHS = {
    "Kind": 20,
    "Subject": 30,
    "Subject is": 11,
    "Confidence": 13,
    "Finding": 70,
    "Suggestion": 36,
    "Alternatives": 36,
    "Evidence": 80,
}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def write_report(path: Path, findings: Sequence[Finding], title: str) -> None:
    """The suffix picks the format. `title` is the ontology's name."""
    require_report_suffix(path)
    write_atomically({path: _FORMATS[path.suffix.lower()](findings, title)})


def require_report_suffix(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise FileError(path, f"A report's name must end in {', '.join(SUFFIXES)}.")


def _html(findings: Sequence[Finding], title: str) -> bytes:
    return _encodable(page(findings, title)).encode()


def _csv(findings: Sequence[Finding], title: str) -> bytes:
    text = io.StringIO()
    # With every text quoted, a spreadsheet that splits at semicolons cannot start a cell inside one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_WIDTHS)
    for row in map(_row, findings):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )
    # Without the byte-order mark, Excel does not take the file for UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _xlsx(findings: Sequence[Finding], title: str) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": _encodable(f"Findings in {title}")})
        sheet = book.add_worksheet("Findings")
        heading = book.add_format({"bold": True, "bg_color": "#E8ECF4", "bottom": 1})
        # The text format keeps a name from turning into a formula when its cell is edited.
        text = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        prose = book.add_format({"valign": "top", "text_wrap": True})
        share = book.add_format({"num_format": "0%", "valign": "top"})
        for column, (name, width) in enumerate(_WIDTHS.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, name, heading)
        for at, row in enumerate(map(_row, findings), 1):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(at, column, cell, text if _FORMULA.match(cell) else prose)
                else:
                    sheet.write_number(at, column, cell, share)
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(findings), len(_WIDTHS) - 1)
    return file.getvalue()


def _row(finding: Finding) -> list[str | float]:
    best, *others = [resolution.label for resolution in finding.resolutions] or [""]
    cells: list[str | float] = [
        finding.kind.heading,
        finding.subject.name,
        finding.subject.kind.value,
        round(finding.confidence, 3),
        finding.message,
        best,
        "; ".join(others),
        "\n".join(map(_evidence, finding.evidence)),
    ]
    return [_encodable(cell) if isinstance(cell, str) else cell for cell in cells]


def _evidence(held: Evidence) -> str:
    parts = {"shares ": held.corresponds, "lacks ": held.missing, "also has ": held.extra, "": held.remarks}
    return f"{held.title}: {'; '.join(word + item for word, items in parts.items() for item in items)}"


def _encodable(text: str) -> str:
    """Names from a file that is not UTF-8 carry its stray bytes, which no report can hold."""
    return text.encode(errors="replace").decode()


_FORMATS: dict[str, Callable[[Sequence[Finding], str], bytes]] = {
    ".html": _html,
    ".csv": _csv,
    ".xlsx": _xlsx,
}
SUFFIXES = tuple(_FORMATS)
