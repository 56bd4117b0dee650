"""What a large folder's files were read as before, by their content."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Generic, TypeVar, cast

import msgspec
from msgspec import Raw

from marshal_core.formats.procedures.notation import Spelling
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind
from marshal_core.text.cache_folder import build_stamp
from marshal_core.text.text_cache import TextCache

FEWEST = 200  # files. Fewer are read sooner than they are looked up.
_MOST = 30_000
_BATCH = 500

T = TypeVar("T")
# Reads one file by its name, spelling the ontology's terms so.
Reader = Callable[[Spelling], Callable[[str], T]]


class ParseCache(Generic[T]):
    """A reader of many files that reads each content only once on a machine.

    A reading also depends on how the ontology spells the names in it. So files are read in batches, each of
    which notes the spellings that it was told, and holds only while those are the same.
    """

    def __init__(self, name: str, kind: type[T], reader: Reader[T], spelling: Spelling) -> None:
        self._name, self._kind, self._reader, self._spelling = name, kind, reader, spelling

    def read(self, contents: Mapping[str, bytes]) -> dict[str, T | FileError]:
        """Each file's value, or else its fault."""
        if len(contents) < FEWEST:
            return dict(_attempts(self._reader(self._spelling), list(contents)))
        values = TextCache(self._name, build_stamp(), tuple[str, Raw], _MOST)
        batches = TextCache("spellings", build_stamp(), list[tuple[Kind, str, str]], _MOST // 10)
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
        known, decode = values.get(digests.values()), msgspec.msgpack.Decoder(self._kind).decode
        holding = {
            batch
            for batch, told in batches.get({batch for batch, _ in known.values()}).items()
            if all(self._spelling(kind, asked) == answer for kind, asked, answer in told)
        }
        found: dict[str, T | FileError] = {}
        for name, digest in digests.items():
            if digest in known and known[digest][0] in holding:
                with suppress(msgspec.DecodeError):
                    found[name] = decode(known[digest][1])
        unread = [name for name in contents if name not in found]
        for start in range(0, len(unread), _BATCH):
            fresh, told = self._read_batch(unread[start : start + _BATCH])
            batches.put({(batch := hashlib.sha256(ascii(told).encode()).hexdigest()): told})
            whole = (name for name, value in fresh.items() if not isinstance(value, FileError))
            values.put({digests[name]: (batch, cast(Any, fresh[name])) for name in whole})
            found |= fresh
        return {name: found[name] for name in contents}

    def _read_batch(self, names: list[str]) -> tuple[dict[str, T | FileError], list[tuple[Kind, str, str]]]:
        told: dict[tuple[Kind, str], str] = {}

        def spelling(kind: Kind, name: str) -> str:
            told[kind, name] = answer = self._spelling(kind, name)
            return answer

        fresh = dict(_attempts(self._reader(spelling), names))
        return fresh, [(*asked, answer) for asked, answer in told.items()]


def _attempts(read: Callable[[str], T], names: list[str]) -> Iterator[tuple[str, T | FileError]]:
    for name in names:
        try:
            yield name, read(name)
        except FileError as error:
            yield name, error
