"""A table whose rows stay compressed until they are asked for, so that a large library opens at once."""

from __future__ import annotations

import zlib
from collections import UserDict
from collections.abc import Iterator, KeysView, Mapping
from typing import Any, Generic, Self, TypeVar

import msgspec

T = TypeVar("T")
H = TypeVar("H")


class Packed(Generic[T]):
    """A value as compressed bytes, with its header. It is unpacked once, so all who ask get one object."""

    __slots__ = ("_kind", "_value", "data", "header")

    def __init__(self, kind: type[T], header: Any, data: bytes) -> None:
        self._kind, self.header, self.data = kind, header, data
        self._value: T | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Packed, (self._kind, self.header, self.data)

    @property
    def value(self) -> T:
        if self._value is None:
            self._value = msgspec.msgpack.decode(zlib.decompress(self.data), type=self._kind)
        return self._value


def packed(value: T, header: type) -> T | Packed[T]:
    """The value packed, or as it is if it holds half a surrogate pair, as a damaged paste may."""
    try:
        data = zlib.compress(msgspec.msgpack.encode(value), 1)
    except UnicodeError:
        return value
    return Packed(type(value), msgspec.convert(value, header, from_attributes=True), data)


class PackedRows(UserDict[str, T], Generic[T, H]):
    """A mapping of names to values, any of which may still be packed.

    A header is a struct with some of a value's fields. Reading one unpacks nothing, and nor does copying.
    """

    data: dict[str, Any]

    def __init__(self, header: type[H], rows: Mapping[str, T | Packed[T]] | None = None) -> None:
        self._header, self.data = header, dict(_stored(rows or {}))

    def __getitem__(self, name: str) -> T:
        row = self.data[name]
        value: T = row.value if type(row) is Packed else row
        return value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and len(self) == len(other) and not any(self.unlike(other))

    def __or__(self, other: Mapping[str, T]) -> Self:  # type: ignore[override]
        return type(self)(self._header, {**self.data, **_stored(other)})

    def __ror__(self, other: Mapping[str, T]) -> Self:  # type: ignore[override]
        return type(self)(self._header, {**other, **self.data})

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickling whole values would stall every other thread."""
        rows = {
            name: row if type(row) is Packed else packed(row, self._header)
            for name, row in self.data.copy().items()
        }
        return PackedRows, (self._header, rows)

    def keys(self) -> KeysView[str]:
        return self.data.keys()

    def copy(self) -> Self:
        return type(self)(self._header, self.data)

    def update(self, rows: Any = (), /, **named: T) -> None:
        self.data.update(_stored(rows), **named)

    def header(self, name: str) -> T | H:
        """A row's header, or the row itself."""
        row = self.data[name]
        found: T | H = row.header if type(row) is Packed else row
        return found

    def headers(self) -> dict[str, T | H]:
        return {name: row.header if type(row) is Packed else row for name, row in self.data.items()}

    def unlike(self, other: Mapping[str, T]) -> Iterator[tuple[str, T]]:
        """The rows that the other lacks or has otherwise. Those that the two share stay packed."""
        theirs = _stored(other)
        for name, row in self.data.items():
            if row is not theirs.get(name):
                own, their = self[name], other.get(name)
                if own is not their and own != their:
                    yield name, own


def _stored(rows: Mapping[str, Any]) -> Mapping[str, Any]:
    return rows.data if isinstance(rows, PackedRows) else rows
