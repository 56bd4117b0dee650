"""What has been worked out from texts before, shared by all of a user's processes."""

from __future__ import annotations

import hashlib
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Generic, TypeVar

import msgspec

from marshal_core.text.cache_folder import cache_folder

# A few hundred MB. Beyond it, the oldest go.
MOST_TEXTS = 200_000
_AT_ONCE = 500
_CHECKSUM = 4  # bytes before each value. SQLite does not notice damage within one.
T = TypeVar("T")


class TextCache(Generic[T]):
    """A value for each text, in the file `name`.sqlite. One that cannot be read or written is empty.

    `source` tells one way of working out the values from another.
    """

    def __init__(self, name: str, source: str, kind: type[T], most: int | None = None) -> None:
        self.path, self._table, self._salt = cache_folder() / f"{name}.sqlite", name, f"{source} "
        self._most = most or MOST_TEXTS
        self._decoder = msgspec.msgpack.Decoder(kind)

    def get(self, texts: Collection[str]) -> dict[str, T]:
        wanted, found = {self._key(text): text for text in texts}, dict[str, T]()
        keys = list(wanted)
        with self._tolerating(), closing(self._connect()) as database:
            for start in range(0, len(keys), _AT_ONCE):
                some = keys[start : start + _AT_ONCE]
                query = f"SELECT * FROM {self._table} WHERE key IN ({','.join('?' * len(some))})"
                rows = database.execute(query, some)
                found |= {wanted[key]: self._decoded(row) for key, row in rows}
        return found

    def put(self, values: Mapping[str, T]) -> None:
        table = self._table
        with self._tolerating(), closing(self._connect()) as database, database:
            rows = [(self._key(text), _encoded(value)) for text, value in values.items()]
            database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", rows)
            database.execute(
                f"DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - ?", [self._most]
            )

    def _decoded(self, row: bytes) -> T:
        if zlib.crc32(data := memoryview(row)[_CHECKSUM:]).to_bytes(_CHECKSUM) != row[:_CHECKSUM]:
            raise msgspec.DecodeError("The row is damaged.")
        return self._decoder.decode(data)

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b((self._salt + text).encode(errors="surrogatepass"), digest_size=16).digest()

    def _connect(self) -> sqlite3.Connection:
        """It is opened for each use, so that it can be deleted between any two."""
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with ExitStack() as on_failure:
            self.path.touch(0o600)  # It holds users' text.
            database = on_failure.enter_context(closing(sqlite3.connect(self.path, timeout=1)))
            database.execute("PRAGMA synchronous = OFF")
            database.execute(f"CREATE TABLE IF NOT EXISTS {self._table} (key BLOB UNIQUE, value BLOB)")
            on_failure.pop_all()
        return database

    @contextmanager
    def _tolerating(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeError, sqlite3.OperationalError):
            pass  # It is busy, full or read-only, or a text holds half a surrogate pair.
        except (sqlite3.DatabaseError, msgspec.DecodeError):
            with suppress(OSError):
                self.path.unlink()


def _encoded(value: object) -> bytes:
    data = msgspec.msgpack.encode(value)
    return zlib.crc32(data).to_bytes(_CHECKSUM) + data
