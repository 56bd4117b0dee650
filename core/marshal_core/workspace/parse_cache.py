"""Reading a folder's files, with a cache of what a large folder's were read as before."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from marshal_core.formats.procedures.notation import Spelling
from marshal_core.formats.procedures.text import text_of
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind
from marshal_core.model.packing import Packed, packed
from marshal_core.text.cache_folder import build_stamp
from marshal_core.text.text_cache import TextCache
from marshal_core.workspace.file_types import FileType
from marshal_core.workspace.processes import map_on_cores

FEWEST = 200  # files. Fewer are read sooner than they are looked up.
FEWEST_SHARED = 1500  # Fewer are read sooner than processes start.
_MOST = 30_000
_BATCH = 250

T = TypeVar("T")
# Each name that a reader asked about, with the spelling that it was told.
_Told = list[tuple[Kind, str, str]]


class ParseCache(Generic[T]):
    """A reader of a folder's files, which reads each content of a large folder only once on a machine.

    A reading also depends on how the ontology spells the names in it. So files are read in batches, each of
    which notes the spellings that it was told, and holds only while those are the same.
    """

    def __init__(self, file_type: FileType[T], folder: Path, spelling: Spelling) -> None:
        self._type, self._folder, self._spelling = file_type, folder, spelling

        self.digests: dict[str, str] = {}  # of the files that it has read

    def read(self, contents: Mapping[str, bytes], on_all_cores: bool) -> dict[str, T | Packed[T] | FileError]:
        """The value of each file, which is given by its name, or else its fault."""
        digests = self.digests = {file: hashlib.sha256(data).hexdigest() for file, data in contents.items()}
        if len(contents) < FEWEST:
            read = self._type.reader(self._spelling)
            return {file: self._attempt(read, file, data) for file, data in contents.items()}
        entry: Any = tuple[str, self._type.header, bytes]  # type: ignore[name-defined]
        values = TextCache(self._type.table, build_stamp(), entry, _MOST)
        batches = TextCache("spellings", build_stamp(), _Told, _MOST // 10)
        known = values.get(digests.values())
        holding = {
            batch
            for batch, told in batches.get({batch for batch, *_ in known.values()}).items()
            if all(self._spelling(kind, asked) == answer for kind, asked, answer in told)
        }
        kept = {
            digest: Packed(self._type.kind, header, data)
            for digest, (batch, header, data) in known.items()
            if batch in holding
        }
        found: dict[str, Any] = {file: kept.get(digest) for file, digest in digests.items()}
        unread = [(file, contents[file]) for file, row in found.items() if row is None]
        parts = [dict(unread[start : start + _BATCH]) for start in range(0, len(unread), _BATCH)]
        if on_all_cores and len(unread) >= FEWEST_SHARED:
            make = partial(ParseCache, self._type, self._folder, self._spelling)
            readings = map_on_cores(ParseCache._read_batch, make, parts)
        else:
            readings = map(self._read_batch, parts)
        for fresh, told in readings:
            batches.put({(batch := hashlib.sha256(ascii(told).encode()).hexdigest()): told})
            rows = ((digests[file], row) for file, row in fresh.items() if isinstance(row, Packed))
            values.put({digest: (batch, row.header, row.data) for digest, row in rows})
            found |= fresh
        return found

    def _read_batch(self, contents: Mapping[str, bytes]) -> tuple[dict[str, Any], _Told]:
        told: dict[tuple[Kind, str], str] = {}

        def spelling(kind: Kind, name: str) -> str:
            if (answer := told.get((kind, name))) is None:
                told[kind, name] = answer = self._spelling(kind, name)
            return answer

        read, fresh = self._type.reader(spelling), dict[str, Any]()
        for file, data in contents.items():
            value = self._attempt(read, file, data)
            fresh[file] = value if isinstance(value, FileError) else packed(value, self._type.header)
        return fresh, [(*asked, answer) for asked, answer in told.items()]

    def _attempt(self, read: Callable[[str, Path], T], file: str, data: bytes) -> T | FileError:
        try:
            return read(text_of(path := self._folder / file, data), path)
        except FileError as error:
            return error
