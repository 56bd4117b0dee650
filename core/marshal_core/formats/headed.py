"""Small text files of "key: value" lines, as records and comments are. A value goes on after "|"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from marshal_core.formats.files import CONFLICT_MARKS
from marshal_core.formats.procedures.notation import read_line, write_line
from marshal_core.model.errors import FileError


def field(key: str, *values: object) -> Iterator[str]:
    """The lines of each value that is not empty."""
    for value in filter(None, values):
        for index, line in enumerate(str(value).split("\n")):
            yield f"{'    |' if index else f'{key}:'} {write_line(line)}".rstrip()


class Fields:
    """The fields in some numbered lines. Raises FileError at one that is not among the `known`."""

    def __init__(self, path: Path, rows: Iterable[tuple[int, str]], known: Collection[str]) -> None:
        self._path = path
        self._values: dict[str, list[str]] = defaultdict(list)
        latest: list[str] = []
        for number, row in rows:
            key, colon, text = (row := row.strip()).partition(":")
            if row.startswith("|") and latest:
                latest[-1] += "\n" + read_line(row[1:].strip())
            elif colon and key.lower() in known:
                (latest := self._values[key.lower()]).append(read_line(text.strip()))
            elif row:
                is_conflict = row.startswith(CONFLICT_MARKS)
                cause = (
                    "A merge conflict is unresolved here." if is_conflict else "This line is not understood."
                )
                raise FileError(path, cause, number, 1)

    def all(self, key: str) -> list[str]:
        return self._values[key]

    def text(self, key: str) -> str:
        return "\n".join(self._values[key])

    def count(self, key: str) -> int:
        try:
            return int(self.text(key) or 0)
        except ValueError:
            raise FileError(self._path, f"“{key}:” takes a whole number.") from None
