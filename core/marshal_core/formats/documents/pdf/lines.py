"""A page's words as lines, in reading order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from marshal_core.formats.documents.glyphs import makeshift
from marshal_core.formats.documents.markers import split_marker
from marshal_core.formats.documents.pdf.page import Piece
from marshal_core.model.spans import Span, Spans, Style, joined

# Each of these is a share of the size of the type.
_SPACE, _TAB, _RISE, _DROP = 0.17, 1.1, 0.18, 0.08
_SHORTEST_COLUMN = 5  # lines
_MOST_IN_A_ROW = 9  # words


class Line:
    """Words side by side."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = sorted(pieces, key=lambda piece: piece.left)
        self.size, self.base = _main_type(self.pieces)
        self.stops: list[float] = []  # where the cells of the lines around it begin
        self.left, self.right = self.pieces[0].left, max(piece.right for piece in self.pieces)

    @cached_property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @cached_property
    def struck(self) -> str:
        """Its words that are struck through."""
        return "".join(
            (" " if piece.spaced else "") + piece.text for piece in self.pieces if piece.style & Style.STRIKE
        )

    @cached_property
    def spans(self) -> Spans:
        """Its other words, with a tab for each wide gap."""
        found: list[Span] = []
        for last, piece, base in zip((None, *self.pieces), self.pieces, self._bases(), strict=False):
            if last and (gap := self._gap(last, piece)):
                found.append(Span(gap, last.style & piece.style & ~Style.STRIKE))
            if not piece.style & Style.STRIKE:
                found.append(Span(*makeshift(piece.text, piece.style | self._height(piece, base))))
        return joined(found)

    @property
    def cells(self) -> list[list[Piece]]:
        """Its words between the wide gaps. A list's number stays with its item."""
        cells = [[self.pieces[0]]]
        for last, piece in pairwise(self.pieces):
            stopped = piece.spaced and any(abs(piece.left - stop) < 0.7 for stop in self.stops)
            if piece.left - last.right > _TAB * self.size or stopped:
                cells.append([])
            cells[-1].append(piece)
        marker, rest = split_marker("".join(piece.text for piece in cells[0]) + "\t")
        listed = marker and not rest and cells[1:] and not (marker.isdigit() and cells[2:])
        return [cells[0] + cells[1], *cells[2:]] if listed else cells

    def _gap(self, last: Piece, piece: Piece) -> str:
        width = (piece.left - last.right) / (self.size or 1)
        if (
            width > _TAB
            or (width > 0.5 and last is self.pieces[0] and not last.style & Style.CODE)
            or (width > 0.7 and last.text == "o")
        ):
            return "\t"
        if last.style & piece.style & Style.CODE and width > 0.9:
            return " " * round(width / 0.6)
        return " " if width > _SPACE or piece.spaced else ""

    def _bases(self) -> Iterator[float]:
        """What each word is raised or lowered from. Beyond a wide gap, as in a box, text has its own base."""
        starts = [
            at for at, (a, b) in enumerate(pairwise(self.pieces), 1) if b.left - a.right > _TAB * self.size
        ]
        for start, stop in pairwise((0, *starts, len(self.pieces))):
            yield from [_main_type(self.pieces[start:stop])[1] if starts else self.base] * (stop - start)

    def _height(self, piece: Piece, base: float) -> Style:
        rise = (base - piece.base) / (self.size or 1)
        smaller = piece.size < 0.95 * self.size
        if rise > (_RISE if smaller else _RISE * 1.3):
            return Style.SUPER
        return Style.SUB if rise < -(_DROP if smaller else _RISE) else Style.PLAIN


def _main_type(pieces: Iterable[Piece]) -> tuple[float, float]:
    """The size and the base that most of some words have."""
    weights = defaultdict[tuple[float, float], float](float)
    for piece in pieces:
        weights[piece.size, piece.base] += len(piece.text) * piece.size**4
    return max(weights, key=weights.__getitem__)


def lines_of(pieces: Iterable[Piece]) -> list[Line]:
    """The lines that some words make, from the top down. Words that are drawn twice, for bold, count once."""
    single = {(p.text, round(p.left), round(p.base)): p for p in pieces if p.text}
    groups: list[list[Piece]] = []
    main = None
    for word in sorted(_touching(single.values()), key=lambda word: word[0].base):
        piece = word[0]
        if main and piece.base - main.base < 0.55 * max(main.size, piece.size):
            groups[-1] += word
            alike = piece.size > main.size * 0.95 and len(piece.text) > len(main.text)
            main = piece if piece.size > main.size * 1.05 or alike else main
        else:
            groups.append(word)
            main = piece
    return [line for group in groups for line in _apart(Line(group))]


def _touching(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Each piece with those that it touches, so that an exponent never joins a line beside its own."""
    words: list[list[Piece]] = []
    for piece in pieces:
        host, last = (words[-1][0], words[-1][-1]) if words else (None, piece)
        near = host and abs(piece.base - host.base) < 0.55 * host.size and piece.size < 1.05 * host.size
        if near and abs(piece.left - last.right) < _SPACE * piece.size:
            words[-1].append(piece)
        else:
            words.append([piece])
    return words


def _apart(line: Line) -> list[Line]:
    """Words that are printed over others are a line of their own, or their letters would mingle."""
    if not any(b.left < a.right - line.size and a.base != b.base for a, b in pairwise(line.pieces)):
        return [line]
    by_base = sorted(line.pieces, key=lambda piece: piece.base)
    return [Line(pieces) for _, pieces in groupby(by_base, lambda piece: round(piece.base, 1))]


def note_tab_stops(lines: Sequence[Line]) -> None:
    """A short line's gap may be narrow, and still be a tab, if it ends where those of its neighbours do."""
    starts = [[cell[0].left for cell in line.cells[1:]] for line in lines]
    for at, line in enumerate(lines):
        if len(line.pieces) <= _MOST_IN_A_ROW:
            line.stops = [left for near in starts[max(at - 2, 0) : at + 3] for left in near]


def columns_of(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """A page's words by column. Columns are drawn in turn, so the next begins back up the page."""
    column: list[Piece] = []
    for piece in pieces:
        if column and column[-1].base - piece.base > _SHORTEST_COLUMN * piece.size:
            beside = [each for each in column if piece.base - piece.size < each.base <= column[-1].base]
            bases = {round(each.base) for each in beside}
            if (
                len(bases) >= _SHORTEST_COLUMN
                and len(beside) > 3 * len(bases)
                and all(b.right < piece.left + 1 for b in beside)
            ):
                yield column
                column = []
        column.append(piece)
    yield column
