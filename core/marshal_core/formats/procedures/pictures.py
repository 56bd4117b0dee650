"""Pictures: which files count as one, what they are kept as, and where a path may lead."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from marshal_core.model.errors import FileError
from marshal_core.model.names import unaccented

FOLDER = "pictures"
_SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/bmp": ".bmp"}


class Picture(NamedTuple):
    """A picture's content, with its size in pixels."""

    data: bytes
    media_type: str
    width: int
    height: int

    def fitted(self, width: int, height: int) -> tuple[int, int]:
        """Its size within a frame. It is never enlarged."""
        scale = min(1, width / self.width, height / self.height)
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))


def as_picture(path: Path, data: bytes) -> Picture:
    """The picture in some data, if it is one that a browser, Word and Qt can all show."""
    from docx.image.image import Image

    try:
        image = Image.from_blob(data)
    except Exception as error:  # python-docx's errors have no common base, and a damaged header raises others
        raise FileError(path, "This is not a PNG, JPEG, GIF or BMP picture.") from error
    if image.content_type not in _SUFFIXES or min(image.px_width, image.px_height) < 1:
        raise FileError(path, "This is not a PNG, JPEG, GIF or BMP picture.")
    return Picture(data, image.content_type, image.px_width, image.px_height)


def kept_name(path: Path, data: bytes) -> str:
    """The path under which a picture is stored.

    The digest in it keeps two "photo.jpg" apart, and one picture from being kept twice.
    """
    suffix, digest = _SUFFIXES[as_picture(path, data).media_type], hashlib.sha256(data).hexdigest()[:8]
    stem = re.sub(r"[^\w-]+", "_", unaccented(path.stem.removesuffix(f"-{digest}")))[:50]
    return f"{FOLDER}/{stem}-{digest}{suffix}"


def within(root: Path, folder: Path, relative: str) -> Path:
    """Where a path from the folder leads, provided that it stays under the root, links followed."""
    spelled = PurePosixPath(relative.replace("\\", "/"))
    if not (spelled.is_absolute() or ":" in relative or "\0" in relative):
        path = Path(os.path.normpath(folder / spelled))
        if path.is_relative_to(root) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
            return path
    raise FileError(Path(relative.replace("\0", "")), f"A picture must lie within {root}.")
