"""The tags of texts that were read before, shared by all of a user's processes."""

from __future__ import annotations

import hashlib
import os
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from marshal_core.text.tagging.tags import Tags

# About 400 MB. Beyond it, the oldest go.
MOST_TEXTS = 200_000
_AT_ONCE = 500
_DECODER = msgspec.msgpack.Decoder(Tags)


class TagCache:
    """A cache that cannot be read or written is empty. `source` tells one way of tagging from another."""

    def __init__(self, source: str) -> None:
        self.path = Path(
            os.environ.get("MARSHAL_CACHE") or user_cache_path("marshal", appauthor=False), "tags.sqlite"
        )
        self._salt = f"{_code_digest()} {source} "

    def get(self, texts: Collection[str]) -> dict[str, Tags]:
        wanted, found = {self._key(text): text for text in texts}, dict[str, Tags]()
        keys = list(wanted)
        with self._tolerating(), closing(self._connect()) as database:
            for start in range(0, len(keys), _AT_ONCE):
                some = keys[start : start + _AT_ONCE]
                query = f"SELECT key, tags FROM tags WHERE key IN ({','.join('?' * len(some))})"
                found |= {wanted[key]: _DECODER.decode(tags) for key, tags in database.execute(query, some)}
        return found

    def put(self, tagged: Mapping[str, Tags]) -> None:
        with self._tolerating(), closing(self._connect()) as database, database:
            rows = [(self._key(text), msgspec.msgpack.encode(tags)) for text, tags in tagged.items()]
            database.executemany("INSERT OR REPLACE INTO tags VALUES (?, ?)", rows)
            database.execute(
                "DELETE FROM tags WHERE rowid <= (SELECT max(rowid) FROM tags) - ?", [MOST_TEXTS]
            )

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b((self._salt + text).encode(errors="surrogatepass"), digest_size=16).digest()

    def _connect(self) -> sqlite3.Connection:
        """It is opened for each use, so that it can be deleted between any two."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as on_failure:
            database = on_failure.enter_context(closing(sqlite3.connect(self.path, timeout=1)))
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS tags (key BLOB UNIQUE, tags BLOB)")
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


@cache
def _code_digest() -> str:
    """It changes with the release, and with this package's sources and weights."""
    digest = hashlib.blake2b(version("marshal-assistant").encode())
    for file in sorted(Path(__file__).parent.glob("*.*")):
        digest.update(file.read_bytes())
    return digest.hexdigest()
