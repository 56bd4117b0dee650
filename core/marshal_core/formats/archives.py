"""The parts of a Word document or a workbook, unpacked no further than the limit."""

from __future__ import annotations

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from marshal_core.formats import limits


def parts(path: Path, data: bytes) -> Iterator[tuple[str, bytes]]:
    """Each with its name. Raises BadZipFile, whatever the damage."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.UNPACKED.check(path, sum(entry.file_size for entry in archive.infolist()))
            for entry in archive.infolist():
                # Read in one go, a part would be unpacked whole before its stated size was found false.
                with archive.open(entry) as part:
                    yield entry.filename, b"".join(iter(partial(part.read, 1 << 20), b""))
    except (zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError) as error:
        raise zipfile.BadZipFile(str(error)) from error
