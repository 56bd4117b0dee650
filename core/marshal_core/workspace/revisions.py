"""An ontology as it was at a git revision."""

from __future__ import annotations

import io
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from marshal_core.formats import runs
from marshal_core.formats.procedures import text as procedures
from marshal_core.formats.side_files import source_of
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.workspace.discovery import ONTOLOGY_SUFFIXES, find_sources

_SUFFIXES = {procedures.FOLDER: procedures.SUFFIX, runs.FOLDER: runs.SUFFIX}


@contextmanager
def copy_at(revision: str, paths: Sequence[Path]) -> Iterator[list[Path]]:
    """A block with copies of the files and folders as they were at a revision, less those not there yet.

    Their folders come too, and a PDDL problem's domain, with Marshal's own files.
    """
    if not any(path.is_dir() for path in paths):
        paths = find_sources(paths)[0]
    paths = [path.resolve() for path in paths]
    folders = sorted({path if path.is_dir() else path.parent for path in paths})
    with tempfile.TemporaryDirectory() as scratch:
        copies = {folder: Path(scratch, str(at)) for at, folder in enumerate(folders)}
        for folder, copy in copies.items():
            _copy_out(revision, folder, copy)
        wanted = [copies[path] if path.is_dir() else copies[path.parent] / path.name for path in paths]
        try:
            yield [path for path in wanted if path.exists()]
        except FileError as error:
            raise FileError(
                Path(f"{revision}:{error.path.name}"), error.cause, error.line, error.column
            ) from error


def _copy_out(revision: str, folder: Path, copy: Path) -> None:
    if revision.startswith("-"):
        raise MarshalError(f"“{revision}” is not a revision.")
    blobs = {}
    listing = git(folder, "ls-tree", "-rz", revision, "./")
    for entry in filter(None, listing.split(b"\0")):
        about, _, raw_name = entry.partition(b"\t")
        mode, _, blob = about.decode().split()
        name = Path(os.fsdecode(raw_name))
        # Only plain files: modes that start otherwise are folders, links and submodules.
        if mode.startswith("100") and ".." not in name.parts and _is_read(name):
            blobs[copy / name] = blob
    contents = io.BytesIO(git(folder, "cat-file", "--batch", given="\n".join(blobs.values())))
    for path in blobs:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.read(int(contents.readline().split()[-1]) + 1)[:-1])


def _is_read(name: Path) -> bool:
    if (folder := name.parent.as_posix()) in _SUFFIXES:
        return name.suffix.lower() == _SUFFIXES[folder]
    return source_of(name).suffix.lower() in ONTOLOGY_SUFFIXES or name.name == "catalog-v001.xml"


def git(folder: Path, *arguments: str, given: str = "") -> bytes:
    """The output of a git command that is run in a folder. Raises MarshalError if it fails."""
    try:
        command = ["git", "-C", str(folder), *arguments]
        done = subprocess.run(command, input=given.encode(), capture_output=True, check=False)
    except FileNotFoundError as error:
        raise MarshalError("git is not installed. Give two versions to compare instead.") from error
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise FileError(folder, f"git cannot give that version: {cause}")
    return done.stdout
