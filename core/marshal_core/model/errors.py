"""Failures whose message is meant for the user."""

from __future__ import annotations

from pathlib import Path


class MarshalError(Exception):
    """The request cannot be met, and nothing was changed."""


class ChangeError(MarshalError):
    """A change does not fit the ontology as it now is."""


class FileError(MarshalError):
    """A file cannot be used. Lines and columns count from 1."""

    def __init__(self, path: Path, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(path, cause, line, column)
        self.path, self.cause, self.line, self.column = path, cause, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part is not None)
        return f"{place}: {self.cause}"
