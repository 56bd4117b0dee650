"""Pictures: which files count as one, what they are kept as, and where a path may lead."""

from __future__ import annotations

import hashlib
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from marshal_core.model.errors import FileError
from marshal_core.model.names import unaccented

if TYPE_CHECKING:
    from PIL.Image import Image

FOLDER = "pictures"
# An MPO is a phone's JPEG, with a depth map or a preview after the picture.
_KINDS = {"PNG": "png", "JPEG": "jpeg", "MPO": "jpeg", "GIF": "gif", "BMP": "bmp"}
_MOST_PIXELS = 2400  # along a picture that is written again: a page's width at 300 to the inch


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
    """The picture in some data, in a form that a browser, Word and Qt all show alike.

    Only some of them heed a camera's note of which way is up, so a picture with such notes is turned and
    written again. That also keeps the place where it was taken out of a printout.
    """
    from PIL import ImageOps

    with _opened(path, data) as image:
        kind = _KINDS[image.format or ""]
        # Word knows a JPEG only by its JFIF header, and few programs agree on one for four inks.
        odd_jpeg = kind == "jpeg" and (data[6:10] != b"JFIF" or image.mode == "CMYK")
        if not (odd_jpeg or image.getexif()):
            return Picture(data, f"image/{kind}", *image.size)
        colours = None if image.mode == "CMYK" else image.info.get("icc_profile")
        image.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
        upright = ImageOps.exif_transpose(image)
        upright = upright.convert("RGB") if upright.mode == "CMYK" else upright
        upright.save(file := io.BytesIO(), kind, quality=92, exif=b"", xmp=b"", icc_profile=colours)
        return Picture(file.getvalue(), f"image/{kind}", *upright.size)


@contextmanager
def _opened(path: Path, data: bytes) -> Iterator[Image]:
    """A picture whose header alone has been read."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP")) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise FileError(path, "This picture has too many pixels. Make it smaller.") from error
    except Exception as error:  # Pillow's errors for damaged data have no common base.
        raise FileError(path, "This is not a PNG, JPEG, GIF or BMP picture.") from error


def kept_name(path: Path, data: bytes) -> str:
    """The path under which a picture is stored.

    The digest in it keeps two "photo.jpg" apart, and one picture from being kept twice.
    """
    with _opened(path, data) as image:
        suffix = f".{_KINDS[image.format or '']}".replace("jpeg", "jpg")
    digest = hashlib.sha256(data).hexdigest()[:8]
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
