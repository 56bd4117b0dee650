"""What is drawn on a PDF's page: its words, its rules and its pictures."""

from __future__ import annotations

import ctypes
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from marshal_core.formats.documents.glyphs import UNKNOWN, in_font, is_fixed_width, without_fonts
from marshal_core.formats.files import visible
from marshal_core.model.spans import Style

_THIN = 2.5  # points, below which a filled shape is a rule
_MOST_SEGMENTS = 2000
_SMALLEST_PICTURE = 12  # points
_SYMBOL_FONT = re.compile(r"(symbol(?:mt)?$|standardsym)|wingdings ?[23]?|webdings|opensymbol")
# pdfium gives these for the hyphen at the end of a line.
_READ_AS = str.maketrans({"\x02": "-", "\ufffe": "-", "\xad": "-", "\0": UNKNOWN, "\uffff": UNKNOWN})
_LIGATURES = str.maketrans(dict(zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)))


class Piece(NamedTuple):
    """A word, or a part of one that is set in one way. Positions are in points, and y grows downwards."""

    text: str
    left: float
    right: float
    base: float
    size: float
    style: Style
    spaced: bool  # a space stands before it


class Rule(NamedTuple):
    """A level or an upright line: where it lies, and where it starts and stops along its length."""

    at: float
    start: float
    stop: float


class Picture(NamedTuple):
    """A picture, with where its lower edge lies."""

    base: float
    left: float
    data: bytes


class _Type(NamedTuple):
    """How a text object is set."""

    font: str
    size: float
    style: Style
    direction: complex
    seen: bool


@dataclass
class Page:
    """A page's content, turned so that most of its text is level."""

    pieces: list[Piece] = field(default_factory=list)
    level: list[Rule] = field(default_factory=list)
    upright: list[Rule] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    slanted: str = ""  # text that runs another way, such as a watermark
    comments: list[str] = field(default_factory=list)
    curves: int = 0
    is_scan: bool = False


def read_page(page: Any) -> Page:
    """The content of one of pypdfium2's pages."""
    found, text = Page(), page.get_textpage()
    words = list(_words(text.raw))
    directions = Counter[complex]()
    for _, characters, kind, _ in words:
        directions[kind.direction] += len(characters) * kind.seen
    direction = max(directions, key=directions.__getitem__, default=1)
    turn = 1 / direction
    covered = _read_objects(page, turn, found) / max(page.get_width() * page.get_height(), 1)
    struck = _Strokes(found.level)
    for start, characters, kind, spaced in words:
        if kind.seen and kind.direction == direction:
            found.pieces += struck.cut(text.raw, start, characters, kind, spaced, turn)
        elif kind.seen:
            found.slanted += (" " if spaced else "") + characters
    # A scan's text, if it has any, is a program's guess, and is laid unseen over the picture.
    found.is_scan = not found.pieces and (covered > 0.3 or bool(words) or found.curves > 50)
    if found.is_scan:
        found.pictures.clear()
    found.comments = list(_comments(page.raw))
    text.close()
    return found


def _words(text: Any) -> Iterator[tuple[int, str, _Type, bool]]:
    """Each run of characters with no space and of one text object, with the index of its first."""
    unicode_of, types = raw.FPDFText_GetUnicode, dict[int, _Type]()
    characters = "".join(
        [chr(min(unicode_of(text, at), 0x10FFFF)) for at in range(raw.FPDFText_CountChars(text))]
    )

    def owner(at: int) -> int:
        found = raw.FPDFText_GetTextObject(text, at)
        if (address := ctypes.addressof(found.contents) if found else 0) not in types:
            types[address] = _type(text, at, found)
        return address

    for word in re.finditer(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]", characters):
        start, stop = word.span()
        first = owner(start)
        whole = stop - start == 1 or first == owner(stop - 1)
        runs = (
            [(first, stop - start)]
            if whole
            else [(a, len([*g])) for a, g in groupby(map(owner, range(start, stop)))]
        )
        for address, length in runs:
            yield (
                start,
                characters[start : start + length],
                types[address],
                characters[start - 1 : start] in " \xa0\t",
            )
            start += length


def _type(text: Any, at: int, owner: Any) -> _Type:
    name, flags, matrix = ctypes.create_string_buffer(200), ctypes.c_int(), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(text, at, name, len(name), flags)
    raw.FPDFText_GetMatrix(text, at, matrix)
    font, across = name.value.decode("latin-1").rpartition("+")[2].lower(), complex(matrix.a, matrix.b)
    styles = {
        Style.BOLD: re.search(r"bold|black|heavy|^(?:cm|sf)bx|-medi", font),
        Style.ITALIC: re.search(r"ital|oblique|^(?:cm|sf)ti", font),
        Style.CODE: is_fixed_width(font),
    }
    unit = across / abs(across) if across else 1
    return _Type(
        _symbol_font(font),
        raw.FPDFText_GetFontSize(text, at)
        * abs(matrix.a * matrix.d - matrix.b * matrix.c)
        / (abs(across) or 1),
        Style(sum(style for style, on in styles.items() if on)),
        complex(round(unit.real, 1), round(unit.imag, 1)),
        not owner or raw.FPDFTextObj_GetTextRenderMode(owner) != raw.FPDF_TEXTRENDERMODE_INVISIBLE,
    )


def _symbol_font(name: str) -> str:
    """The font of symbols that a PDF's name for a font means, as `in_font` knows it, if any."""
    if not (found := _SYMBOL_FONT.match(name)):
        return ""
    return "symbol" if found[1] else re.sub(r" ?(\d)", r" \1", found[0]).strip()


class _Strokes:
    """A page's level rules, as they strike words through or underline them."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules: dict[int, list[Rule]] = {}
        for rule in rules:
            self._rules.setdefault(round(rule.at), []).append(rule)
        self._box, self._x, self._y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()

    def cut(
        self, text: Any, start: int, characters: str, kind: _Type, spaced: bool, turn: complex
    ) -> Iterator[Piece]:
        """A word as pieces, cut where a stroke begins or ends."""
        raw.FPDFText_GetCharOrigin(text, start, self._x, self._y)
        origin = complex(self._x.value, self._y.value) * turn
        base, right = -origin.imag, self._extent(text, start + len(characters) - 1, turn)[1]
        near = range(round(base - 0.45 * kind.size), round(base + 0.2 * kind.size) + 1) if self._rules else ()
        rules = [
            r for at in near[:50] for r in self._rules.get(at, ()) if r.start < right and r.stop > origin.real
        ]
        if not rules:
            yield Piece(
                _shown(characters, kind.font), origin.real, right, base, kind.size, kind.style, spaced
            )
            return

        def stroked(place: tuple[str, tuple[float, float]]) -> Style:
            over = [rule.at for rule in rules if rule.start < sum(place[1]) / 2 < rule.stop]
            if not over:
                return Style.PLAIN
            return Style.STRIKE if min(over) < base - 0.15 * kind.size else Style.UNDERLINE

        places = [
            (character, self._extent(text, start + at, turn)) for at, character in enumerate(characters)
        ]
        for style, group in groupby(places, stroked):
            own, extents = zip(*group, strict=True)
            yield Piece(
                _shown("".join(own), kind.font),
                extents[0][0],
                extents[-1][1],
                base,
                kind.size,
                kind.style | style,
                spaced,
            )
            spaced = False

    def _extent(self, text: Any, at: int, turn: complex) -> tuple[float, float]:
        raw.FPDFText_GetLooseCharBox(text, at, box := self._box)
        one, other = (complex(box.left, box.bottom) * turn).real, (complex(box.right, box.top) * turn).real
        return min(one, other), max(one, other)


def _shown(characters: str, font: str) -> str:
    if characters.isascii() and characters.isprintable() and not font:
        return characters
    text = characters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = text.translate(_READ_AS).translate(_LIGATURES)
    if font == "opensymbol":
        # LibreOffice draws Symbol's µ with this font, which has no Latin letters, and still calls it "m".
        text = re.sub("[A-Za-z\uf06d]", lambda found: in_font(found[0], "symbol"), text)
    elif font:
        # Where the PDF says what a symbol stands for, it is right already.
        coded = "[\uf020-\uf0ffA-Za-z]" if font == "symbol" else "[\uf020-\uf0ff!-\xff]"
        text = re.sub(coded, lambda found: in_font(found[0], font), text)
    return visible(re.sub("[\x01-\x08\x0e-\x1f]", UNKNOWN, without_fonts(text)))


def _read_objects(page: Any, turn: complex, found: Page) -> float:
    """Add the page's rules and pictures. Gives the area that the pictures cover."""
    area = 0.0
    for each, matrix in _objects(page):
        if each.type == raw.FPDF_PAGEOBJ_PATH:
            _read_path(each, each.get_matrix().multiply(matrix), turn, found)
            continue
        left, bottom, right, top = matrix.on_rect(*each.get_bounds())
        area += (right - left) * (top - bottom)
        if min(right - left, top - bottom) >= _SMALLEST_PICTURE:
            corners = [complex(left, bottom) * turn, complex(right, top) * turn]
            found.pictures.append(
                Picture(max(-c.imag for c in corners), min(c.real for c in corners), _pixels(each))
            )
    return area


def _objects(page: Any) -> Iterator[tuple[Any, Any]]:
    """The paths and the pictures, each with the transformation of the forms that it lies within."""
    waiting = [(raw.FPDFPage_GetObject, raw.FPDFPage_CountObjects(page), page, pypdfium2.PdfMatrix())]
    for _ in range(_MOST_SEGMENTS):
        if not waiting:
            return
        get, count, parent, matrix = waiting.pop()
        for handle in (get(parent, at) for at in range(count)):
            if (kind := raw.FPDFPageObj_GetType(handle)) in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
                yield pypdfium2.PdfObject(handle, page=page, pdf=page.pdf), matrix
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inner = pypdfium2.PdfObject(handle, page=page, pdf=page.pdf).get_matrix().multiply(matrix)
                waiting.append(
                    (raw.FPDFFormObj_GetObject, raw.FPDFFormObj_CountObjects(handle), handle, inner)
                )


def _read_path(path: Any, matrix: Any, turn: complex, found: Page) -> None:
    filled, stroked, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    shapes: list[list[complex]] = []
    for at in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        kind = raw.FPDFPathSegment_GetType(segment := raw.FPDFPath_GetPathSegment(path, at))
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if kind != raw.FPDF_SEGMENT_LINETO or not shapes:
            shapes.append([])
        found.curves += kind == raw.FPDF_SEGMENT_BEZIERTO
        shapes[-1].append((complex(*matrix.on_point(x.value, y.value)) * turn).conjugate())
    for points in shapes:
        xs, ys = [point.real for point in points], [point.imag for point in points]
        box = complex(min(xs), min(ys)), complex(max(xs), max(ys))
        filling = [box] if filled.value else []
        for a, b in pairwise(points) if stroked.value else filling:
            middle, wide, tall = (a + b) / 2, abs(a.real - b.real), abs(a.imag - b.imag)
            if tall < _THIN < wide:
                found.level.append(Rule(middle.imag, *sorted((a.real, b.real))))
            elif wide < _THIN < tall:
                found.upright.append(Rule(middle.real, *sorted((a.imag, b.imag))))


def _pixels(image: Any) -> bytes:
    try:
        if image.get_filters() == ["DCTDecode"]:
            return bytes(image.get_data())
        image.get_bitmap().to_pil().save(file := io.BytesIO(), "png", compress_level=1)
    except pypdfium2.PdfiumError:
        return b""  # It is then listed as a picture that could not be read.
    return file.getvalue()


def _comments(page: Any) -> Iterator[str]:
    """The text of notes, and of the fields of a form."""
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        if raw.FPDFAnnot_GetSubtype(annotation) != raw.FPDF_ANNOT_LINK:
            yield from filter(None, (_entry(annotation, key) for key in (b"Contents", b"V")))
        raw.FPDFPage_CloseAnnot(annotation)


def _entry(annotation: Any, key: bytes) -> str:
    buffer = (ctypes.c_ushort * (size := raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer)[:size].decode("utf-16-le", "replace").strip("\0 ")
