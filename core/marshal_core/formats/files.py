"""Reading files and archives within the limits, and bytes as text that turns back into the same bytes."""

from __future__ import annotations

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from marshal_core.formats import limits
from marshal_core.model.errors import FileError

CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>")  # which a failed merge leaves at the start of lines
_CONFLICT = re.compile(r"(?:^\ufeff?|[\r\n])(?:<{7}|>{7})(?=\s|$)")
# Terminal colours, control codes, and marks that only steer how text is laid out.
_INVISIBLE = re.compile("\x1b\\[[\\d;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u2060\ufeff\xad]")


@contextmanager
def reported(path: Path, failure: str) -> Iterator[None]:
    """A block whose OSError becomes a FileError, which begins with the failure and ends with its cause."""
    try:
        yield
    except OSError as error:
        raise FileError(path, f"{failure}: {error.strerror}.") from error


def read_bytes(path: Path | str, limit: limits.Size = limits.ANY_FILE) -> bytes:
    """A file's content. Raises FileError if it cannot be read or is over the limit."""
    try:
        with io.FileIO(path) as file:
            if (size := os.fstat(file.fileno()).st_size) > limit.megabytes << 20:
                limit.check(Path(path), size)
            return file.readall()
    except OSError as error:
        raise FileError(Path(path), f"The file cannot be read: {error.strerror}.") from error


def read_each(folder: Path, names: Iterable[str]) -> tuple[dict[str, bytes], dict[str, FileError]]:
    """The contents of a folder's files by name, and the faults of those that cannot be read."""
    contents, faults = {}, {}
    for name in names:
        try:
            contents[name] = read_bytes(f"{folder}{os.sep}{name}")  # A Path costs more than the reading.
        except FileError as error:
            faults[name] = error
    return contents, faults


def read_if_there(path: Path) -> bytes | None:
    """A file's content, or None if there is no such file."""
    return read_bytes(path) if path.exists() else None


def read_start(path: Path, size: int) -> str:
    """The text of a file's first bytes, or nothing if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return decode(file.read(size))
    return ""


def make_folder(folder: Path) -> None:
    """Make a folder and those above it, unless it is there."""
    with reported(folder, "The folder cannot be made"):
        folder.mkdir(parents=True, exist_ok=True)


def refuse_conflict(path: Path, text: str) -> None:
    """Raise FileError at a merge's marker. A row of equals signs alone is none: it may underline a title."""
    if any(mark in text for mark in CONFLICT_MARKS[::2]) and (found := _CONFLICT.search(text)):
        line = len(re.findall(r"\r\n|\r|\n", text[: found.end()])) + 1
        ours = "".join(text[found.end() : found.end() + 400].splitlines()[1:2]).strip()
        over = "" if not ours or ours.startswith(CONFLICT_MARKS) else f", over “{visible(ours)[:80]}”"
        raise FileError(path, f"A merge conflict is unresolved here{over}.", line, 1)


def files_in(path: Path) -> list[Path]:
    """A file itself, or those in and below a folder that are not hidden."""
    if not path.exists():
        raise FileError(path, "There is no such file or folder.")
    found = (file for file in sorted(path.rglob("*")) if file.is_file())
    shown = [file for file in found if not any(part[0] == "." for part in file.relative_to(path).parts)]
    return shown if path.is_dir() else [path]


def visible(text: str) -> str:
    """The text without control codes and invisible marks."""
    return _INVISIBLE.sub("", text)


def decode(data: bytes) -> str:
    """The bytes as UTF-8 text, in which stray bytes survive."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    """The bytes that `decode` made the text from."""
    return text.encode("utf-8", "surrogateescape")


def parts(path: Path, data: bytes) -> Iterator[tuple[str, bytes]]:
    """Each part of a Word document or a workbook, with its name. Raises BadZipFile, whatever the damage."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.UNPACKED.check(path, sum(entry.file_size for entry in archive.infolist()))
            for entry in archive.infolist():
                # Read in one go, a part would be unpacked whole before its stated size was found false.
                with archive.open(entry) as part:
                    yield entry.filename, b"".join(iter(partial(part.read, 1 << 20), b""))
    except (zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError) as error:
        raise zipfile.BadZipFile(str(error)) from error
