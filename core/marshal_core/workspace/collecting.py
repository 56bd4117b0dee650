"""Bringing in the procedures of a document, or of a whole folder of documents."""

from __future__ import annotations

import mimetypes
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from marshal_core.formats.text import files_in
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.model.procedures import Procedure
from marshal_core.workspace.adopting import adopt_all, holds_a_procedure
from marshal_core.workspace.workspace import Workspace


class Adopted(NamedTuple):
    name: str
    procedure: Procedure
    source: Path


class Collected(NamedTuple):
    """`left_out` is what the files that were read lost, and `refused` says why each other file was not."""

    procedures: list[Adopted]
    left_out: list[str]
    refused: dict[Path, str]


def collect(
    workspace: Workspace, path: Path, link: Callable[[Procedure], Procedure], any_text: bool = False
) -> Collected:
    """Linked, and under free names. A bad file does not stop a folder, but something must be read.

    A folder's .txt file that looks like a spreadsheet is refused, unless `any_text` is set.
    """
    if not path.is_dir():
        procedures, left_out = adopt_all(workspace, path, link)
        return Collected([Adopted(*named, path) for named in procedures.items()], left_out, {})
    found, given = Collected([], [], {}), set[str]()
    for file in _documents(workspace, path):
        try:
            if not (holds_a_procedure(file) or (any_text and file.suffix.lower() == ".txt")):
                raise FileError(file, _not_a_document(file))
            procedures, left_out = adopt_all(workspace, file, link, given)
        except MarshalError as error:
            found.refused[file] = str(error) if isinstance(error, FileError) else f"{file}: {error}"
        else:
            found.procedures.extend(Adopted(*named, file) for named in procedures.items())
            found.left_out.extend(f"{file.name}: {remark}" for remark in left_out)
            given.update(map(str.lower, procedures))
    if not found.procedures:
        raise FileError(path, "\n".join(["This folder has no procedure to import.", *found.refused.values()]))
    return found


def _documents(workspace: Workspace, folder: Path) -> Iterator[Path]:
    """Not the workspace's own files, Word's lock files, or pictures, which come with their documents."""
    own = [path.resolve() for path in workspace.own_paths()]
    for file in files_in(folder):
        picture = (mimetypes.guess_type(file.name)[0] or "").startswith("image/")
        if not (picture or file.name.startswith("~$") or any(map(file.resolve().is_relative_to, own))):
            yield file


def _not_a_document(file: Path) -> str:
    if file.suffix.lower() == ".txt":
        return "This looks like a spreadsheet. Import it by itself, or say that it is a procedure."
    return "Steps are not read from this kind of file. A spreadsheet or a run is imported by itself."
