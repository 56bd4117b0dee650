"""What a workbook's formatting adds to its values, which calamine does not tell.

That is the units and zeros in number formats, raised and lowered digits, and what is struck through.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from marshal_core.formats.tables.sheet import Cell
from marshal_core.formats.tables.values import number
from marshal_core.formats.tables.workbooks import filled_cells
from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.spans import Span, Style, joined, plain

# Quoted text, an escaped character, a currency; then colours and padding, which say nothing; then the rest.
_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|[eE][+-]|.)', re.DOTALL)
_DIGITS = re.compile(r"[0#?.,%/]|General|[eE][+-]")
_ACCOUNTING = " ()+-"
_IN_OPEN_DOCUMENT = re.compile(
    rb"<number:number [^<>]*+/><number:text>[^<]*?[A-Za-z\x80-\xff]"
    rb"|text-position=.(?!0%)|through-style=.solid"
)
_UNREAD = (
    "Units in number formats, raised digits and struck text are not read from this kind of file. "
    "If it has any, save it as .xlsx."
)


class CellFormat(NamedTuple):
    """How one cell is shown. `text` replaces the plain value of rich text."""

    code: str = ""
    text: str | None = None
    struck: bool = False


class NumberFormat(NamedTuple):
    """A number format in parts: the text on either side, and the pattern of its digits."""

    before: str
    digits: str
    after: str


class WorkbookFormatting:
    """The formats of a workbook's cells. Only .xlsx files tell them; `remarks` say so of the others."""

    def __init__(self, parts: Mapping[str, bytes]) -> None:
        self._parts = parts
        self._styles = dict(_styles(parts["xl/styles.xml"])) if "xl/styles.xml" in parts else {}
        strings = parts.get("xl/sharedStrings.xml", b"")
        items = fromstring(strings).iterfind("{*}si") if _may_be_rich(strings) else ()
        self._strings = {at: rich for at, item in enumerate(items) if (rich := _rich(item))}
        plain = "content.xml" in parts and not any(map(_IN_OPEN_DOCUMENT.search, parts.values()))
        self.remarks = () if plain or "xl/workbook.xml" in parts else (_UNREAD,)

    def cells(self, sheet: str) -> Iterator[tuple[int, int, CellFormat]]:
        """The row and the column, both from 0, of each cell whose format says something."""
        if not (self._styles or self._strings or any(map(_may_be_rich, self._parts.values()))):
            return
        for row, column, style, content in filled_cells(self._parts, sheet):
            shown = self._styles.get(style, CellFormat())
            if isinstance(content, int):
                rich = self._strings.get(content)
            else:
                rich = _rich(fromstring(_unprefixed(content))) if _may_be_rich(content) else None
            if rich:
                shown = shown._replace(text=rich.text, struck=shown.struck or rich.struck)
            if shown != CellFormat():
                yield row, column, shown


def formatted(cell: Cell, code: str) -> Cell:
    """A number with what its format adds: a unit, zeros, or the letters of a code. It is never rounded."""
    if not (isinstance(cell, Literal) and cell.type == NUMBER and (parts := _number_format(code))):
        return cell
    before, digits, after = parts
    # Each comma after the digits stands for a thousand, which the unit then makes up for.
    scale = 1000 ** (len(digits) - len(digits.rstrip(","))) if after else 1
    whole, _, part = number(Decimal(cell.text) / scale).text.partition(".")
    wholes, _, decimals = digits.partition(".")
    part = part.ljust(decimals.count("0"), "0")
    padded = whole.zfill(len(wholes)) if set(wholes) == {"0"} and whole.isdigit() else whole
    text = f"{padded}.{part}" if part else padded
    if (padded != whole and not part) or any(map(str.isalnum, before[-1:] + before.rstrip("-_/.")[-1:])):
        return f"{before}{text}{after}".strip()
    return Literal(text, NUMBER, unit=f"{before}{after}".strip())


@lru_cache(maxsize=256)
def _number_format(code: str) -> NumberFormat | None:
    """None for a format that adds nothing, or whose parts depend on the value."""
    before = digits = after = ""
    for quoted, escaped, currency, bare in _TOKEN.findall(code):
        if bare == ";":
            break
        if _DIGITS.fullmatch(bare):
            if after.strip(_ACCOUNTING):
                return None
            digits, after = digits + bare, ""
        elif bare.isascii() and (bare.isalpha() or bare == "@"):  # a date, a time or text
            return None
        elif digits:
            after += quoted or escaped or currency or bare
        else:
            before += quoted or escaped or currency or bare
    if not digits or re.search(r"\[[<>=]", code) or re.search("[%/]", digits):
        return None
    parts = NumberFormat(before.lstrip(_ACCOUNTING), "" if "E" in digits else digits, after.rstrip(" +-"))
    return parts if parts.before or parts.after or re.search(r"00|\.0", parts.digits) else None


def _styles(xml: bytes) -> Iterator[tuple[int, CellFormat]]:
    root = fromstring(xml)
    codes = {"2": "0.00"} | {e.get("numFmtId"): e.get("formatCode") for e in root.iterfind(".//{*}numFmt")}
    fonts = enumerate(root.iterfind("{*}fonts/{*}font"))
    struck = {str(at) for at, font in fonts if _is_struck(font)}
    for at, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId")) or ""
        shown = CellFormat(code if _number_format(code) else "", None, style.get("fontId") in struck)
        if shown != CellFormat():
            yield at, shown


def _may_be_rich(xml: bytes) -> bool:
    return b"vertAlign" in xml or b"strike" in xml


def _unprefixed(content: bytes) -> bytes:
    return re.sub(rb"(</?)\w+:", rb"\1", content)


def _rich(item: Element) -> CellFormat | None:
    """Words that are struck among others are gone: "40" struck before "25" is not 4025."""
    runs: list[tuple[str, bool]] = []
    for run in item.iterfind("{*}r"):
        place = next((each.get("val", "") for each in run.iterfind("{*}rPr/{*}vertAlign")), "")
        style = {"superscript": Style.SUPER, "subscript": Style.SUB}.get(place, Style(0))
        text = plain(joined([Span(run.findtext("{*}t", ""), style)]))
        runs.append((text, any(map(_is_struck, run.iterfind("{*}rPr")))))
    kept = "".join(text for text, struck in runs if not struck).strip()
    whole = "".join(text for text, _ in runs)
    return CellFormat("", kept or whole, not kept) if runs else None


def _is_struck(font: Element) -> bool:
    return any(mark.get("val") not in ("0", "false") for mark in font.iterfind("{*}strike"))
