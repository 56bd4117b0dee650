"""The stores that keep a workspace's procedures, pictures, runs and comments on disk."""

from __future__ import annotations

import gc
import os
import shutil
import tempfile
import weakref
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from marshal_core.formats import comments, revisions, runs
from marshal_core.formats.files import encode, read_bytes, read_each, read_if_there, reported
from marshal_core.formats.procedures import pictures
from marshal_core.formats.procedures.reader import check_length
from marshal_core.formats.procedures.text import FOLDER, DeclaredSpelling
from marshal_core.model.errors import FileError
from marshal_core.model.names import file_name_fault
from marshal_core.model.ontology import Ontology
from marshal_core.model.packing import Packed, PackedRows
from marshal_core.model.procedures import outline
from marshal_core.workspace.file_types import FileType
from marshal_core.workspace.parse_cache import ParseCache

LISTED_FAULTS = 10
PICTURE_FOLDER = f"{FOLDER}/{pictures.FOLDER}"
SUBFOLDERS = (FOLDER, PICTURE_FOLDER, runs.FOLDER, revisions.FOLDER, comments.FOLDER)

T = TypeVar("T")
# Each file with its new content, or None to remove it.
Writes = Mapping[Path, bytes | None]


class Store(Protocol):
    """Some of a workspace's files. A store never writes: the workspace writes for all of them at once."""

    def load(self, ontology: Ontology) -> list[str]:
        """Add what the files hold to the ontology, and return warnings."""
        return []

    def changed_outside(self) -> list[Path]:
        """Return the files that are no longer as they were read or written."""
        return []

    def differs(self, path: Path) -> bool:
        """Return whether writing one of its files would overwrite another program's work."""
        return False

    def pending(self, ontology: Ontology, overwrite: bool) -> Writes:
        """Return what a save has to write."""

    def mark_saved(self, ontology: Ontology, written: Writes) -> list[str]:
        """Note that what was pending is on disk, and return warnings."""
        return []

    def copied(self, ontology: Ontology, root: Path) -> dict[Path, bytes]:
        """Return all of its files, as they would be in another workspace folder."""

    def mark_moved(self, ontology: Ontology, root: Path, written: Mapping[Path, bytes]) -> list[str]:
        """Note that the copy is on disk and is the one in use, and return warnings."""


class FolderStore(Store, Generic[T]):
    """The store of a folder of procedures, runs or comments. `faults` are the files that could not be read.

    Only the file of an item that was edited is ever written, whatever happens to the others.
    """

    def __init__(self, root: Path, file_type: FileType[T], on_all_cores: bool = False) -> None:
        self.folder, self._type, self._noun = root / file_type.folder, file_type, file_type.suffix[1:]
        self.faults: dict[str, FileError] = {}
        self.digests: dict[str, str] = {}  # of each item's file, as it was opened
        self._on_all_cores = on_all_cores
        self._saved = self._opened = self._rows({})
        self._contents: dict[str, bytes] = {}  # of the items as they were opened
        self._files: dict[str, str] = {}  # each item's file name. Making ten thousand Paths takes too long.
        self._on_disk: dict[str, bytes] = {}  # by file name, as are the next
        self._stats: dict[str, tuple[int, int]] = {}

    def path(self, name: str) -> Path:
        if name not in self._files and (fault := file_name_fault(name)):
            raise FileError(self.folder, fault)
        return self.folder / self._files.get(name, f"{name}{self._type.suffix}")

    def load(self, ontology: Ontology) -> list[str]:
        self._stats = _listing(self.folder, self._type.suffix)
        self._files = {file[: -len(self._type.suffix)]: file for file in sorted(self._stats)}
        with collector_paused():
            self._on_disk, unread = read_each(self.folder, self._files.values())
            spelling = DeclaredSpelling(ontology, set(ontology.procedures or self._files))
            reader = ParseCache(self._type, self.folder, spelling)
            found = reader.read(self._on_disk, self._on_all_cores)
        rows = {}
        for name, file in self._files.items():
            if isinstance(row := unread.get(file) or found[file], FileError):
                self.faults[name] = row
            else:
                rows[name], self._contents[name] = row, self._on_disk[file]
                self.digests[name] = reader.digests[file]
        self._saved = self._opened = self._rows(rows)
        ontology.table(self._type.table).update(self._saved)
        said = [
            f"{fault} The file is left as it is, and renames will not reach it."
            for fault in self.faults.values()
        ]
        if len(said) > LISTED_FAULTS:
            said[LISTED_FAULTS:] = [f"{len(said) - LISTED_FAULTS} more {self._noun} files cannot be read."]
        return said

    def changed_outside(self) -> list[Path]:
        stats = _listing(self.folder, self._type.suffix)
        touched = (
            file for file in stats.keys() | self._stats.keys() if stats.get(file) != self._stats.get(file)
        )
        return [path for file in sorted(touched) if self.differs(path := self.folder / file)]

    def differs(self, path: Path) -> bool:
        try:
            return read_if_there(path) != self._on_disk.get(path.name)
        except FileError:
            return path.name in self._on_disk

    def pending(self, ontology: Ontology, overwrite: bool) -> Writes:
        items = ontology.table(self._type.table)
        gone = self._saved.keys() - items.keys()
        files: dict[Path, bytes | None] = {self.path(name): None for name in sorted(gone)}
        recased = {name.lower(): name for name in gone}
        unread = {name.lower(): name for name in self.faults}
        moved = {self._opened[name]: self._contents[name] for name in gone if name in self._opened}
        for name, item in self._rows(items).unlike(self._saved):
            saved = self._saved.get(name)
            if saved is None and name.lower() in unread:
                advice = f"Rename the {self._noun} “{name}”."
                cause = f"This file could not be read, so it is not replaced. {advice}"
                raise FileError(self.path(unread[name.lower()]), cause)
            # Where case does not tell files apart, removing the old one would remove the new.
            path = self.path(recased.pop(name.lower(), name) if saved is None else name)
            files[path] = (moved.get(item) if saved is None else None) or self._content(name, item)
        return files

    def mark_saved(self, ontology: Ontology, written: Writes) -> list[str]:
        items = ontology.table(self._type.table)
        recased = {name.lower(): name for name in items.keys() - self._saved.keys()}
        self._saved = self._rows(items)
        for path, data in written.items():
            self._on_disk.pop(path.name, None)
            if data is not None:
                if (name := recased.get(path.stem.lower(), path.stem)) != path.stem:
                    path = _renamed(path, self.path(name))
                self._files[name], self._on_disk[path.name] = path.name, data
            self._stats[path.name] = (-1, -1)
        return []

    def copied(self, ontology: Ontology, root: Path) -> dict[Path, bytes]:
        self.pending(ontology, overwrite=False)  # refuses a name that an unread file has
        items = ontology.table(self._type.table)
        files = {self.path(name): self._content(name, item) for name, item in items.items()}
        files |= {self.path(name): read_bytes(self.path(name)) for name in self.faults}
        return moved_to(files, root / self._type.folder)

    def mark_moved(self, ontology: Ontology, root: Path, written: Mapping[Path, bytes]) -> list[str]:
        self.folder = root / self._type.folder
        self._saved = self._rows(ontology.table(self._type.table))
        self._files = {path.stem: path.name for path in written}
        self._on_disk = {path.name: data for path, data in written.items()}
        self._stats = _listing(self.folder, self._type.suffix)
        return []

    def _rows(self, rows: Mapping[str, T | Packed[T]]) -> PackedRows[T, object]:
        return PackedRows(self._type.header, rows)

    def _content(self, name: str, item: T) -> bytes:
        data = self._contents.get(name, b"")
        if self._opened.get(name) == item:
            return data
        text = self._type.dumps(item).replace("\n", "\r\n" if b"\r\n" in data[:200] else "\n")
        check_length(self.path(name), text)  # What could not be opened again is not saved.
        return BOM_UTF8 + encode(text) if data.startswith(BOM_UTF8) else encode(text)


class PictureStore(Store):
    """The store of the steps' pictures, which are named by their paths from the folder of procedures.

    A new one waits in a scratch folder until a save needs it. No picture is ever replaced or removed, since
    undo may want it back.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._waiting: dict[str, Path] = {}
        self._scratch: Path | None = None

    def keep(self, path: Path, data: bytes | None = None) -> str:
        """Take a picture, given as a file or as its content, and return what a step calls it."""
        data = read_bytes(path) if data is None else data
        relative = pictures.kept_name(path, data)
        if relative not in self._waiting and not self.path(relative).exists():
            if self._scratch is None:
                self._scratch = Path(tempfile.mkdtemp(prefix="marshal-"))
                weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
            (waiting := self._scratch / Path(relative).name).write_bytes(data)
            self._waiting[relative] = waiting
        return relative

    def path(self, relative: str) -> Path:
        """Return a picture's file, which may be missing. FileError if it lies outside the workspace."""
        return self._waiting.get(relative) or _picture_path(self._root, relative)

    def waiting(self, besides: Collection[str] = ()) -> dict[str, bytes]:
        """Return the content of each new picture."""
        return {name: read_bytes(path) for name, path in self._waiting.items() if name not in besides}

    def pending(self, ontology: Ontology, overwrite: bool) -> Writes:
        used = sorted(self._waiting.keys() & _pictures_used(ontology)) if self._waiting else []
        places = {_picture_path(self._root, relative): self._waiting[relative] for relative in used}
        return {place: read_bytes(waiting) for place, waiting in places.items() if not place.exists()}

    def copied(self, ontology: Ontology, root: Path) -> dict[Path, bytes]:
        kept = {f"{pictures.FOLDER}/{path.name}" for path in self._root.glob(f"{PICTURE_FOLDER}/[!.]*")}
        files = {}
        for relative in sorted(kept | _pictures_used(ontology)):
            # A path that leads outside has no picture here either.
            with suppress(FileError):
                files[_picture_path(root, relative)] = self.path(relative)
        return {place: read_bytes(path) for place, path in files.items() if path.is_file()}

    def mark_moved(self, ontology: Ontology, root: Path, written: Mapping[Path, bytes]) -> list[str]:
        self._root = root
        return []


def _picture_path(root: Path, relative: str) -> Path:
    return pictures.within(root, root / FOLDER, relative)


def _pictures_used(ontology: Ontology) -> set[str]:
    steps = (step for procedure in ontology.procedures.values() for _, step in outline(procedure.steps))
    return {path for step in steps for path in step.pictures}


def moved_to(files: Mapping[Path, bytes], folder: Path) -> dict[Path, bytes]:
    """The files as they would be in a folder."""
    return {folder / path.name: data for path, data in files.items()}


def _renamed(path: Path, target: Path) -> Path:
    try:
        return path.rename(target)
    except OSError:
        return path  # it is saved, and only the case of its name is behind


def _listing(folder: Path, suffix: str) -> dict[str, tuple[int, int]]:
    """The name of each such file, with its time and size."""
    if not folder.is_dir():
        return {}
    with reported(folder, "The folder cannot be read"), os.scandir(folder) as entries:
        files = [e for e in entries if e.name.lower().endswith(suffix) and e.name[0] != "." and e.is_file()]
        return {file.name: ((status := file.stat()).st_mtime_ns, status.st_size) for file in files}


@contextmanager
def collector_paused() -> Iterator[None]:
    """A block without garbage collection. Reading makes many objects and no cycles to look for."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # They now count as old, so that the next collection does not walk them all.
        if enabled:
            gc.enable()
