"""The kinds of file that each hold one row of a table: procedures, runs, relinks and comments."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from marshal_core.formats import comments, runs
from marshal_core.formats.procedures.notation import Spelling
from marshal_core.formats.procedures.reader import ProcedureReader
from marshal_core.formats.procedures.text import FOLDER, SUFFIX, dumps
from marshal_core.model.comments import Comment
from marshal_core.model.edits import Table
from marshal_core.model.procedures import Procedure, ProcedureHeader
from marshal_core.model.runs import Relink, Run, RunHeader

T = TypeVar("T")


class _NoHeader(Struct):
    """The header of a row that is always needed whole."""


class FileType(NamedTuple, Generic[T]):
    """A kind of file. `reader` makes a function that reads the text of one."""

    table: Table[str, T]
    kind: type[T]
    folder: str
    suffix: str
    reader: Callable[[Spelling], Callable[[str, Path], T]]
    dumps: Callable[[T], str]
    header: type = _NoHeader

    def __reduce__(self) -> str:
        """Another process knows it by its name in this module."""
        return self.table.upper()


PROCEDURES = FileType(
    Table.PROCEDURES, Procedure, FOLDER, SUFFIX, lambda s: ProcedureReader(s).read, dumps, ProcedureHeader
)
RUNS = FileType(
    Table.RUNS, Run, runs.FOLDER, runs.SUFFIX, lambda s: runs.RunReader(s).read, runs.dumps, RunHeader
)
RELINKS = FileType(
    Table.RELINKS, Relink, runs.FOLDER, runs.RELINK_SUFFIX, lambda _: runs.load_relink, runs.dump_relink
)
COMMENTS = FileType(
    Table.COMMENTS, Comment, comments.FOLDER, comments.SUFFIX, lambda _: comments.loads, comments.dumps
)
