"""A PDF's paragraphs and tables, without its running headers and footers."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pypdfium2
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.documents.blocks import STRUCK, Block, BlockCell, Role, left_out, marked, trimmed
from marshal_core.formats.documents.pdf.grids import Grid, aligned, ruled
from marshal_core.formats.documents.pdf.lines import Line, columns_of, lines_of, note_tab_stops
from marshal_core.formats.documents.pdf.page import Page, Piece, read_page
from marshal_core.formats.documents.signals import from_margins
from marshal_core.model.errors import FileError
from marshal_core.model.spans import Span, Style
from marshal_core.model.tables import Join
from marshal_core.text.sentence_forms import is_word

_POINTS_A_CHARACTER = 6
_MARGIN_LINES = 4
_OVERHANG = 15  # points by which a table may begin before its column
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page\s*)?#(?:\s*(?:of|/)\s*#)?\W*")
_MOST_CURVES = 150  # bullets and rounded corners take some

_Row = tuple[BlockCell, ...]


def pdf_blocks(path: Path, data: bytes, pictures: dict[str, bytes]) -> Iterator[Block]:
    """The document's lines and tables. `pictures` gains those that it embeds."""
    pages = _pages(path, data)
    if not any(page.pieces for page in pages):
        advice = "Import the file that it was printed from."
        raise FileError(path, f"This PDF is a scan, whose pages are pictures and have no text. {advice}")
    margins, lines = _take_margins(pages)
    yield from from_margins(margins)
    flow = _Flow(lines)
    repeated = Counter(picture.data for page in pages for picture in page.pictures)
    for number, page in enumerate(pages, 1):
        shown = []
        for at, picture in enumerate(page.pictures, 1):
            if repeated[picture.data] < max(len(pages), 3):
                pictures[name := f"page-{number}-{at}"] = picture.data
                shown.append(_Placed(picture.base, picture.left, Block(pictures=(name,), page=number)))
            elif number == 1:  # a logo
                flow.blocks += from_margins([Block(pictures=("",))])
        flow.add_page(page, number, shown)
    yield from flow.blocks


def _pages(path: Path, data: bytes) -> list[Page]:
    pages, words = [], 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            limits.PAGES.check(path, len(document))
            for page in document:
                with closing(page):
                    pages.append(read_page(page))
                limits.PDF_WORDS.check(path, words := words + len(pages[-1].pieces))
    except pypdfium2.PdfiumError as error:
        raise FileError(
            path, "This is not a PDF, or it has a password. Save it again without one."
        ) from error
    return pages


def _take_margins(pages: Sequence[Page]) -> tuple[list[Block], list[Line]]:
    """Remove the pages' numbers and running headers and footers. Returns those, and the other lines."""

    def key(line: Line, number: int) -> tuple[str, int]:
        # Only the page's number may differ: "3. Add 5 mL" and "9. Add 2 mL" are not alike.
        def masked(found: re.Match[str]) -> str:
            return "#" if int(found[0]) in (number - 1, number, number + 1, len(pages)) else found[0]

        text = re.sub(r"(?<![\d.])\d{1,4}(?![\d.)])", masked, " ".join(line.text.split()))
        return text, round(line.base / 4)

    lines = [lines_of(page.pieces) for page in pages]
    edges = [(own[:_MARGIN_LINES], own[: -_MARGIN_LINES - 1 : -1]) for own in lines]
    counts = Counter(
        k for n, edge in enumerate(edges, 1) for k in {key(line, n) for side in edge for line in side}
    )
    taken, running_lines = [], set[Line]()
    for number, (page, edge) in enumerate(zip(pages, edges, strict=True), 1):
        gone: set[Piece] = set()
        for side in edge:
            running = 0
            for at, (line, inner) in enumerate(pairwise(side), 1):
                recurs = counts[own := key(line, number)] >= max(2, 0.4 * len(pages))
                if not (recurs or _PAGE_NUMBER.fullmatch(own[0])):
                    break
                # The text's own first line may recur too, but no gap sets it apart.
                running = at if abs(inner.base - line.base) > 1.7 * line.size else running
            taken += [Block(trimmed(line.spans), page=number) for line in side[:running]]
            running_lines.update(side[:running])
            gone.update(piece for line in side[:running] for piece in line.pieces)
        page.pieces = [piece for piece in page.pieces if piece not in gone]
    return taken, [line for own in lines for line in own if line not in running_lines]


class _Placed(NamedTuple):
    """A picture, or a ruled table by its index, with where it lies."""

    base: float
    left: float
    content: Block | int


class _Flow:
    """A document's `blocks`, gathered page by page, since a paragraph or a table may run over."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.blocks: list[Block] = []
        self._left = min((line.left for line in lines), default=0)
        rights = sorted(line.right for line in lines) or [0]
        # A short document may have no full line, and margins are about even.
        self._right = max(rights[int(0.97 * (len(rights) - 1))], self._left + 380)
        wrapped = ((a, b) for a, b in pairwise(lines) if b.size and b.pieces[0].text[0].islower())
        steps = [(b.base - a.base) / b.size for a, b in wrapped]
        self._pitch = median([step for step in steps if 0.9 < step < 2.6] or [1.2])
        self._last: Line | None = None
        self._room = 0.0  # after the last line
        self._code_left = 0.0
        self._first_column: tuple[float, float] | None = None  # its edges, on the last page that had several
        self._xs: list[float] = []  # of the table that the last page ended with

    def add_page(self, page: Page, number: int, pictures: list[_Placed]) -> None:
        grids = list(ruled(page.level, page.upright))
        cells: list[dict[tuple[int, int], list[Piece]]] = [defaultdict(list) for _ in grids]
        free: list[Piece] = []
        for piece in page.pieces:
            at, cell = next(
                ((at, cell) for at, grid in enumerate(grids) if (cell := grid.cell_of(piece))), (0, None)
            )
            (cells[at][cell] if cell else free).append(piece)
        things = [_Placed(g.ys[0], g.xs[0], at) for at, g in enumerate(grids) if cells[at]] + pictures
        start, columns = len(self.blocks), list(columns_of(free))
        edges = [min(piece.left for piece in column) - _OVERHANG for column in columns[1:]]
        for order, column in enumerate(columns):
            note_tab_stops(lines := lines_of(column))
            left, right = self._left, self._right
            reach = sorted(line.right for line in lines)[int(0.7 * len(lines))] if lines else right
            if len(columns) > 1:
                left, right = median(line.left for line in lines), reach
                self._first_column = (left, right) if order == 0 else self._first_column
            elif self._first_column and reach < 1.1 * self._first_column[1]:
                left, right = self._first_column  # The text ends before it fills the page's first column.
            done = 0
            own = (each for each in things if sum(edge < each.left for edge in edges) == order)
            for base, _, thing in sorted(own, key=lambda each: each.base):
                above = bisect([line.base for line in lines], base)
                self._add_lines(lines[done:above], left, right)
                if isinstance(thing, Block):
                    self._add(thing)
                else:
                    self._add_grid(grids[thing], cells[thing], start)
                done = above
            self._add_lines(lines[done:], left, right)
        self.blocks[start:] = [
            structs.replace(block, page=number) for block in (*self.blocks[start:], *_omitted(page, number))
        ]

    def _add(self, block: Block) -> None:
        self.blocks.append(block)
        self._last, self._xs = None, []

    def _add_grid(self, grid: Grid, cells: dict[tuple[int, int], list[Piece]], page_start: int) -> None:
        rows = [
            tuple(
                BlockCell(
                    self._cell(cells.get((row, column), ()), grid, row, column),
                    grid.joins.get((row, column), Join.NONE),
                )
                for column in range(len(grid.xs) - 1)
            )
            for row in range(len(grid.ys) - 1)
        ]
        same = len(self._xs) == len(grid.xs) > 2 and all(
            abs(a - b) < 4 for a, b in zip(self._xs, grid.xs, strict=True)
        )
        if same and len(self.blocks) == page_start and (begun := self.blocks[-1]).rows:
            if _words(rows[0]) == _words(begun.rows[0]):  # its headings again
                del rows[0]
            self.blocks[-1] = structs.replace(begun, rows=_continued(begun.rows, rows))
        else:
            self._add(Block(rows=tuple(rows), indent=self._indent(grid.xs[0], self._left)))
        self._xs = grid.xs

    def _cell(self, pieces: Sequence[Piece], grid: Grid, row: int, column: int) -> tuple[Block, ...]:
        if not pieces:
            return ()
        end = next(
            at for at in range(column + 1, len(grid.xs) + 1) if grid.joins.get((row, at)) is not Join.LEFT
        )
        inner = _Flow(())
        inner._pitch = self._pitch
        inner._add_lines(lines_of(pieces), grid.xs[column] + 5, grid.xs[end] - 5, tables=False)
        return tuple(inner.blocks)

    def _add_lines(self, lines: Sequence[Line], left: float, right: float, tables: bool = True) -> None:
        at = 0
        while at < len(lines):
            stop, xs = (
                aligned(lines, at) if tables and lines[at].cells[1:] and not _is_code(lines[at]) else (at, [])
            )
            if stop > at:
                self._add(Block(rows=tuple(_rows(lines[at:stop], xs)), indent=self._indent(xs[0], left)))
            else:
                self._add_line(lines[at], left, right)
            struck = "".join(line.struck for line in lines[at : max(stop, at + 1)])
            if struck:
                self.blocks.append(left_out(struck, STRUCK))
            at = max(stop, at + 1)

    def _add_line(self, line: Line, left: float, right: float) -> None:
        block = Block(
            trimmed(line.spans),
            indent=self._indent(line.left, left),
            size=round(line.size, 1),
            width=len(line.text),
        )
        last = self._last
        near = last is not None and line.base - last.base < (self._pitch + 0.25) * line.size
        if _is_code(line):
            if not (last and _is_code(last)):
                self._code_left = line.left
            lead = " " * round((line.left - self._code_left) / (0.6 * (line.size or 1)))
            block = structs.replace(
                block, spans=(Span(lead + block.text),), role=Role.CODE, runs_on=last is not None
            )
        else:
            wrapped = near and last is not None and self._wraps(last, line)
            block = marked(structs.replace(block, runs_on=wrapped, wrapped=wrapped))
            if wrapped and not block.marker:
                self._unhyphenate(block)
        self.blocks.append(block)
        self._last, self._room, self._xs = line, right - line.right, []

    def _wraps(self, last: Line, line: Line) -> bool:
        """Whether a line is the rest of the last one, on which its first word would not have fitted."""
        word = next(
            (a for a, b in pairwise(line.pieces) if b.left - a.right > 0.15 * line.size), line.pieces[-1]
        )
        full = self._room < word.right - line.left + 1.5 * line.size
        if abs(last.size - line.size) > 0.6 or _is_code(last):
            return False
        if (
            line.text[:1].islower()
            and not last.text.endswith((".", ":"))
            and line.left > last.left - 3.5 * line.size
        ):
            return full or (self._room < 12 * line.size and len(last.text) > 30)
        bold = [all(piece.style & Style.BOLD for piece in each.pieces) for each in (last, line)]
        ended, turned = last.text.endswith((".", ":", "!", "?")), line.base < last.base
        return full and bold[0] == bold[1] and not (ended and (turned or line.left < last.left - line.size))

    def _unhyphenate(self, block: Block) -> None:
        last = self.blocks[-1]
        start, end = re.search(r"\b([A-Za-z][a-z]+)-$", last.text), re.match("[a-z]+", block.text)
        if start and end and is_word(start[1] + end[0]):
            self.blocks[-1] = structs.replace(last.cut(0, len(last.text) - 1), hyphenated=True)

    def _indent(self, x: float, left: float) -> int:
        return max(round((x - left) / _POINTS_A_CHARACTER), 0)


def _is_code(line: Line) -> bool:
    return all(piece.style & Style.CODE for piece in line.pieces) and len(line.text) > 1


def _words(row: Sequence[BlockCell]) -> list[str]:
    return [block.text for cell in row for block in cell.blocks]


def _continued(above: Sequence[_Row], below: Sequence[_Row]) -> tuple[_Row, ...]:
    """A table's rows on two pages. A row that the page's end cut is one again."""
    if not (below and (texts := [cell.blocks[0].text for cell in below[0] if cell.blocks])):
        return (*above, *below)
    unkeyed = not below[0][0].blocks and all(row[0].blocks for row in (*above[1:], *below[1:]))
    lower = all(text[:1].islower() for text in texts) and not "".join(_words(above[-1]))[:1].islower()
    if not (unkeyed or lower):
        return (*above, *below)
    cells = []
    for begun, rest in zip(above[-1], below[0], strict=True):
        first = (structs.replace(b, runs_on=not b.marker, wrapped=not b.marker) for b in rest.blocks[:1])
        cells.append(BlockCell((*begun.blocks, *first, *rest.blocks[1:]), begun.joins))
    return (*above[:-1], tuple(cells), *below[1:])


def _rows(lines: Sequence[Line], xs: Sequence[float]) -> Iterator[tuple[BlockCell, ...]]:
    for line in lines:
        cells: list[list[Piece]] = [[] for _ in xs]
        for cell in line.cells:
            cells[bisect(xs, cell[0].left) - 1] += cell
        yield tuple(BlockCell((marked(Block(trimmed(Line(own).spans))),) if own else ()) for own in cells)


def _omitted(page: Page, number: int) -> Iterator[Block]:
    if page.is_scan:
        yield left_out("", f"Page {number} is a scan, and is left out.")
    elif page.curves > _MOST_CURVES:
        yield left_out("", f"A drawing on page {number} is left out.")
    if page.slanted.strip():
        yield left_out(page.slanted, "Text that runs across the rest is left out.")
    yield from (
        left_out(text, "A comment, or what is typed in a form, is left out.") for text in page.comments
    )
