"""A large object that was worked out before, in a file whose arrays are mapped and not copied."""

from __future__ import annotations

import hashlib
import io
import mmap
import pickle
import tempfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from marshal_core.text.cache_folder import build_stamp, cache_folder

MOST_KEPT = 3  # of one name. Each may take hundreds of MB.
_ALIGNMENT = 64  # bytes, which suits any array


class ObjectCache:
    """The one object of an `owner`, such as a workspace's folder. It holds while its `basis` is the same.

    What it refers to among the `shared` objects is not stored, and must be given again to get it back.
    """

    def __init__(self, name: str, owner: object, basis: object) -> None:
        self.path = cache_folder() / name / _digest(owner)[:32]
        self._basis = _digest((build_stamp(), basis))

    def get(self, shared: Sequence[object]) -> Any:
        """The object, or None if it is missing, stale or damaged."""
        with suppress(OSError, ValueError, msgspec.DecodeError), self.path.open("rb") as file:
            whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
            start = len(whole) - int.from_bytes(whole[-8:]) - 8
            basis, checksum, sizes = msgspec.msgpack.decode(whole[start:-8], type=tuple[str, int, list[int]])
            if basis == self._basis and checksum == zlib.crc32(whole[:start]):
                starts = accumulate(map(_padded, sizes), initial=0)
                pickled, *buffers = (whole[at : at + size] for at, size in zip(starts, sizes, strict=False))
                return _Unpickler(pickled, buffers, shared).load()
        return None

    def put(self, value: object, shared: Sequence[object]) -> None:
        buffers: list[pickle.PickleBuffer] = []
        _Pickler(pickled := io.BytesIO(), buffers, shared).dump(value)
        parts, checksum = [pickled.getbuffer(), *(buffer.raw() for buffer in buffers)], 0
        with suppress(OSError):  # It is full or read-only, or on Windows in use.
            for folder in (cache_folder(), self.path.parent):
                folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as file:
                for part in parts:
                    for data in (part, bytes(_padded(len(part)) - len(part))):
                        file.write(data)
                        checksum = zlib.crc32(data, checksum)
                index = msgspec.msgpack.encode((self._basis, checksum, [len(part) for part in parts]))
                file.write(index + len(index).to_bytes(8))
            Path(file.name).replace(self.path)
        with suppress(OSError):
            for old in sorted(self.path.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[MOST_KEPT:]:
                old.unlink()


class _Pickler(pickle.Pickler):
    def __init__(
        self, file: io.BytesIO, buffers: list[pickle.PickleBuffer], shared: Sequence[object]
    ) -> None:
        super().__init__(file, 5, buffer_callback=buffers.append)
        self._places = {id(each): place for place, each in enumerate(shared) if each is not None}

    def persistent_id(self, value: object) -> int | None:
        return self._places.get(id(value))


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: memoryview, buffers: list[memoryview], shared: Sequence[object]) -> None:
        super().__init__(io.BytesIO(pickled), buffers=buffers)
        self._shared = shared

    def persistent_load(self, place: int) -> object:
        return self._shared[place]


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
