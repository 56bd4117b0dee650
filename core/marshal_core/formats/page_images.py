"""A page of a PDF as pixels, with the places of some passages on it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import ImageOps

from marshal_core.formats.files import read_bytes
from marshal_core.model.errors import FileError

_OPENING = 24  # letters, by which a passage is found
_GLANCE = 200  # pixels, which are enough to find the margins
_TALLEST = 4  # times its width, beyond which a page is drawn smaller

# Left, top, right and bottom, in pixels.
Box = tuple[float, float, float, float]


class PageImage(NamedTuple):
    """A page, in rows of red, green and blue bytes. `boxes` has the passages that were found on it."""

    pixels: bytes
    width: int
    height: int
    pages: int
    boxes: dict[int, Box]


def page_image(path: Path, number: int, width: int, passages: Mapping[int, str]) -> PageImage:
    """A page, counted from 1, with its passages in reading order. PDFium allows only one call at a time."""
    try:
        with pypdfium2.PdfDocument(read_bytes(path)) as document:
            page = document[number - 1]
            side = _blank_side(page)
            scale = width / max(page.get_width() - 2 * side, page.get_height() / _TALLEST)
            bitmap = page.render(scale, crop=(side, 0, side, 0))
            image, text, place = bitmap.to_pil().convert("RGB"), page.get_textpage(), bitmap.get_posconv(page)
            boxes = {}
            for key, first, last in _found(text, passages):
                rects = [text.get_rect(at) for at in range(text.count_rects(first, last - first + 1))]
                corners = [place.to_bitmap(*corner) for rect in rects for corner in (rect[:2], rect[2:])]
                if corners:
                    across, down = zip(*corners, strict=True)
                    boxes[key] = min(across), min(down), max(across), max(down)
            return PageImage(image.tobytes(), image.width, image.height, len(document), boxes)
    except pypdfium2.PdfiumError as error:
        raise FileError(path, f"Page {number} cannot be shown.") from error


def _blank_side(page: pypdfium2.PdfPage) -> float:
    """How many points can be cut from either side, to leave more room for the words."""
    scale = _GLANCE / max(page.get_size())
    glance = ImageOps.invert(page.render(scale, grayscale=True).to_pil().convert("L"))
    left, _, right, _ = glance.getbbox() or (0, 0, 0, 0)
    return float(max(0, min(left - 5, glance.width - right - 5, glance.width / 5)) / scale)


def _found(text: pypdfium2.PdfTextPage, passages: Mapping[int, str]) -> Iterator[tuple[int, int, int]]:
    """Each passage's first and last characters. Only letters count, since a reader mends spaces and signs."""
    codes = (pypdfium2.raw.FPDFText_GetUnicode(text, at) for at in range(text.count_chars()))
    letters = [(at, letter) for at, code in enumerate(codes) for letter in _letters(chr(min(code, 0x10FFFF)))]
    page, after = "".join(letter for _, letter in letters), 0
    for key, passage in passages.items():
        wanted = _letters(passage)
        # A page's header or a box at its side may be stored out of order.
        starts = (page.find(wanted[:_OPENING], since) for since in (after, 0))
        if wanted and (start := next((at for at in starts if at >= 0), None)) is not None:
            after = min(start + len(wanted), len(page))
            yield key, letters[start][0], letters[after - 1][0]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
