"""Files as bytes, and bytes as text that turns back into the same bytes."""

from __future__ import annotations

from pathlib import Path

from marshal_core.model.errors import FileError

MAX_BYTES = 128 << 20


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FileError(path, f"The file is larger than the limit of {MAX_BYTES >> 20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"The file cannot be read: {error.strerror}.") from error


def read_if_there(path: Path) -> bytes | None:
    return read_bytes(path) if path.exists() else None


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
