"""A table with its header found and its clutter set aside."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, starmap, zip_longest
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats.tables import headings, values
from marshal_core.formats.tables.names import loose
from marshal_core.model.facts import Literal

# A workbook knows that a cell is a number or a date. Everything else is text, and "" is an empty cell.
Cell = str | Literal

HEADER_WITHIN = 50
# An empty row, or a line drawn across the table, or the fence around a pasted one.
_RULING = re.compile(r"[-=_*:+~\s]*|```\w*")
_DIRECTIVE = re.compile(
    r"(ID|LABEL|TYPE|CLASS_TYPE|DOMAIN|RANGE)( SPLIT=.+)?|>*([ACI]|A[LTI]|[SED][CPI]|TI) .+"
)
_DIRECTED = {
    "ID": "ID",
    "LABEL": "Label",
    "A rdfs:label": "Label",
    "A IAO:0000115": "Definition",
    "TYPE": "Type",
    "TI %": "Type",
    "SC %": "Superclass",
}
_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|totale|sum|summe|gesamt|somme|totaal)( général)?:?", re.IGNORECASE
)


class SheetRow(NamedTuple):
    """A row of cells.

    `number` is the one that a spreadsheet shows. `overflow` is what lay to the right of the table.
    """

    number: int
    cells: tuple[Cell, ...]
    overflow: tuple[Cell, ...] = ()


class Sheet(NamedTuple):
    """A table with its headings.

    Every row has one cell for each heading. `remarks` say what was left out, and how the file was read.
    """

    name: str
    headings: tuple[str, ...]
    rows: tuple[SheetRow, ...]
    letters: tuple[str, ...]
    header_row: int = 1
    header_certain: bool = True
    remarks: tuple[str, ...] = ()
    next_table: int | None = None  # the row where other headings begin, and reading stopped
    hidden: bool = False

    def column(self, index: int) -> list[Cell]:
        return [row.cells[index] for row in self.rows]

    def title(self, index: int) -> str:
        return self.headings[index] or f"column {self.letters[index]}"


def text_of(cell: Cell) -> str:
    """A cell as text."""
    return cell if isinstance(cell, str) else f"{cell.text} {cell.unit}" if cell.unit else cell.text


def tidy_sheet(name: str, rows: Sequence[SheetRow], header_row: int | None) -> Sheet | None:
    """The table in some rows, if there is one. `header_row` is None to find it, and 0 if it has no header."""
    rows = [row for row in rows if not all(isinstance(c, str) and _RULING.fullmatch(c) for c in row.cells)]
    if not rows:
        return None
    given = header_row is not None
    if header_row is None:
        header_row = _find_header(rows[:HEADER_WITHIN]).number
    blank = SheetRow(0, ("",) * max(len(row.cells) for row in rows))
    header = next((row for row in rows if row.number == header_row), blank)
    below = [row for row in rows if row.number > header_row]
    if below and _continues(header, below[0]):
        header = _joined(header, below.pop(0))
    elif below and _is_template(below[0]):
        header = _templated(header, below.pop(0))
    body, clutter, next_table = _body(header, below)
    clutter += [row for row in rows if row.number < header_row]

    width = len(header.cells)
    used = sorted({i for row in (header, *body) for i, cell in enumerate(row.cells[:width]) if cell})
    sheet = Sheet(
        name,
        tuple(" ".join(text_of(header.cells[i]).split()) for i in used),
        tuple(_fitted(row, used, width) for row in body),
        tuple(map(_letter, used)),
        header_row,
        given or _is_familiar(header),
        tuple(f"Row {row.number} is not part of the table: “{_gist(row)}”." for row in sorted(clutter)),
        next_table,
    )
    return _with_units_in_headings(sheet)


def _with_units_in_headings(sheet: Sheet) -> Sheet:
    """A unit that a whole column's format shows is its heading's, as if it were written "Pressure (bar)"."""
    titles, moved = list(sheet.headings), set[int]()
    for at, title in enumerate(sheet.headings):
        units = {cell.unit for cell in sheet.column(at) if isinstance(cell, Literal)}
        if len(units) == 1 and (unit := units.pop()) and loose(title) not in headings.FAMILIAR:
            typed = (cell for cell in sheet.column(at) if isinstance(cell, str))
            stated = re.findall(r"[(\[]\s*(.*?)\s*[)\]]", title)
            if stated in ([], [unit]) and not any(map(values.number_readings, typed)):
                titles[at] = title if stated else f"{title} ({unit})"
                moved.add(at)
    if not moved:
        return sheet

    def bare(at: int, cell: Cell) -> Cell:
        return structs.replace(cell, unit="") if at in moved and isinstance(cell, Literal) else cell

    rows = (row._replace(cells=tuple(starmap(bare, enumerate(row.cells)))) for row in sheet.rows)
    return sheet._replace(headings=tuple(titles), rows=tuple(rows))


def _is_template(row: SheetRow) -> bool:
    """Whether a row holds the directives that follow the headings of a ROBOT template."""
    texts = [text_of(cell) for cell in row.cells if cell]
    return "ID" in texts and len(texts) > 1 and all(map(_DIRECTIVE.fullmatch, texts))


def _templated(header: SheetRow, directives: SheetRow) -> SheetRow:
    """The headings, but Marshal's own where a directive tells a column's role."""
    pairs = [*zip_longest(header.cells, map(text_of, directives.cells), fillvalue="")]
    roles = [_DIRECTED.get(directive.partition(" SPLIT=")[0], heading) for heading, directive in pairs]
    if _DIRECTED["SC %"] in roles:  # The type then only says that each row is a class.
        roles = ["Entity type" if role == _DIRECTED["TYPE"] else role for role in roles]
    return header._replace(cells=tuple(roles))


def _body(header: SheetRow, rows: Sequence[SheetRow]) -> tuple[list[SheetRow], list[SheetRow], int | None]:
    """The rows of data, the clutter among them, and where another table starts."""
    own = {loose(text_of(cell)) for cell in header.cells if cell}
    known = headings.FAMILIAR | own
    # Among terms, "Entity" under "Concept" is no heading, and "Total" is no sum.
    of_terms = own & headings.SUPERCATEGORY or (own & headings.PARENT and own & headings.TERM)
    body: list[SheetRow] = []
    clutter, next_table = [], None
    for row in rows:
        repeats = _repeats(header, row)
        if repeats or (header.number and not of_terms and _is_headings(row, known)):
            if (
                len(body) > 1
                and _filled(body[-1]) == 1 < _filled(row)
                and body[-1].number > body[-2].number + 1
            ):
                clutter.append(body.pop())  # the title of a section
            if not repeats:
                next_table = row.number
                break
        elif body and not of_terms and _is_total(row):
            clutter.append(row)
        else:
            body.append(row)
    while len(body) > 1 and _is_footnote(body[-1], body[-2], header):
        clutter.append(body.pop())
    return body, clutter, next_table


def _find_header(rows: Sequence[SheetRow]) -> SheetRow:
    """The first row with a familiar heading, if only titles come before it; or else the first wide row."""
    widest = max(map(_filled, rows))
    wide = [row for row in rows if _filled(row) >= min(2, widest) and not _is_comment(row)] or rows
    numbers = {row.number for row in rows}

    def is_title(row: SheetRow, header: SheetRow) -> bool:
        set_apart = any(number not in numbers for number in range(row.number, header.number))
        return widest == 1 or set_apart or _filled(row) < _filled(header) or _first(row).endswith(":")

    for at, row in enumerate(wide):
        if _is_familiar(row) and all(is_title(above, row) for above in wide[:at]):
            return row
    full = [row for row in wide if 2 * _filled(row) > widest and not _first(row).endswith(":")] or wide
    # A title often comes with a year or a date beside it.
    dated = _filled(full[0]) < widest and any(text_of(cell)[:1].isdigit() for cell in full[0].cells)
    wordy = len(full) > 1 and not any(text_of(cell)[:1].isdigit() for cell in full[1].cells)
    return full[1] if dated and wordy else full[0]


def _continues(header: SheetRow, row: SheetRow) -> bool:
    """Whether a row holds the headings under a group's, such as "Bore" and "Length" under "Size"."""
    pairs = list(zip_longest(header.cells, row.cells, fillvalue=""))
    naming = [(upper, lower) for upper, lower in pairs if loose(text_of(upper)) in headings.FAMILIAR]
    return (
        row.number == header.number + 1
        and bool(naming)
        and all(lower in ("", upper) for upper, lower in naming)
        and any(all(first) and lower and not upper for first, (upper, lower) in pairwise(pairs))
        and all(isinstance(lower, str) and not lower[:1].isdigit() for _, lower in pairs)
    )


def _joined(header: SheetRow, row: SheetRow) -> SheetRow:
    """A lower heading takes its group's name only if it needs that to differ from another."""
    uses, group, cells = Counter(row.cells), "", list[Cell]()
    for upper, lower in zip_longest(header.cells, row.cells, fillvalue=""):
        group = text_of(upper) or group
        cells.append(f"{group} {lower}" if lower not in ("", upper) and uses[lower] > 1 else lower or upper)
    return header._replace(cells=tuple(cells))


def _is_headings(row: SheetRow, known: frozenset[str]) -> bool:
    if loose(_first(row)) not in known:
        return False
    hits = len({loose(text_of(cell)) for cell in row.cells if cell} & known)
    return hits >= 2 and 2 * hits >= _filled(row)


def _is_total(row: SheetRow) -> bool:
    figures = (text_of(cell) for cell in [*filter(None, row.cells)][1:])
    return bool(_TOTAL.fullmatch(_first(row))) and all(re.search(r"\d", figure) for figure in figures)


def _is_familiar(row: SheetRow) -> bool:
    return not _first(row).endswith(":") and any(loose(text_of(c)) in headings.FAMILIAR for c in row.cells)


def _repeats(header: SheetRow, row: SheetRow) -> bool:
    pairs = zip(header.cells, row.cells, strict=False)
    is_alike = all(text_of(a).casefold() == text_of(b).casefold() for a, b in pairs)
    return is_alike and _filled(row) == _filled(header)


def _is_footnote(row: SheetRow, above: SheetRow, header: SheetRow) -> bool:
    """A sentence standing alone beneath a wider table."""
    first = _first(row)
    if _filled(row) > 1 or _filled(header) < 2:
        return False
    set_apart = row.number > above.number + 1 or _filled(above) == 1
    return first.startswith(("# ", "* ")) or (set_apart and (": " in first or first.count(" ") >= 4))


def _is_comment(row: SheetRow) -> bool:
    return _first(row).startswith("# ") and _filled(row) <= 2


def _fitted(row: SheetRow, used: Sequence[int], width: int) -> SheetRow:
    cells = row.cells + ("",) * (width - len(row.cells))
    return SheetRow(row.number, tuple([cells[i] for i in used]), tuple(filter(None, cells[width:])))


def _filled(row: SheetRow) -> int:
    return sum(map(bool, row.cells))


def _first(row: SheetRow) -> str:
    return text_of(next(filter(None, row.cells)))


def _gist(row: SheetRow) -> str:
    text = " ".join(" ".join(map(text_of, row.cells)).split())
    return text if len(text) <= 60 else f"{text[:59]}…"


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
