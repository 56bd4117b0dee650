"""The stores that keep a workspace's procedures, pictures, runs and comments on disk."""

from __future__ import annotations

import gc
import os
import shutil
import tempfile
import weakref
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from marshal_core.formats import comments, revisions, runs
from marshal_core.formats.files import encode, read_bytes, read_if_there, reported
from marshal_core.formats.procedures import pictures
from marshal_core.formats.procedures.notation import Spelling
from marshal_core.formats.procedures.reader import ProcedureReader, check_length
from marshal_core.formats.procedures.text import FOLDER, SUFFIX, declared_spelling, dumps, text_of
from marshal_core.model.comments import Comment
from marshal_core.model.edits import Table
from marshal_core.model.errors import FileError
from marshal_core.model.names import file_name_fault
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, outline
from marshal_core.model.runs import Relink, Run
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


class FileType(NamedTuple, Generic[T]):
    """A kind of file that holds one row of a table. `reader` makes a function that reads the text of one."""

    table: Table[str, T]
    kind: type[T]
    folder: str
    suffix: str
    reader: Callable[[Spelling], Callable[[str, Path], T]]
    dumps: Callable[[T], str]


PROCEDURES = FileType(
    Table.PROCEDURES, Procedure, FOLDER, SUFFIX, lambda spelling: ProcedureReader(spelling).read, dumps
)
RUNS = FileType(
    Table.RUNS, Run, runs.FOLDER, runs.SUFFIX, lambda spelling: runs.RunReader(spelling).read, runs.dumps
)
RELINKS = FileType(
    Table.RELINKS, Relink, runs.FOLDER, runs.RELINK_SUFFIX, lambda _: runs.load_relink, runs.dump_relink
)
COMMENTS = FileType(
    Table.COMMENTS, Comment, comments.FOLDER, comments.SUFFIX, lambda _: comments.loads, comments.dumps
)


class FolderStore(Store, Generic[T]):
    """The store of a folder of procedures, runs or comments. `faults` are the files that could not be read.

    Only the file of an item that was edited is ever written, whatever happens to the others.
    """

    def __init__(self, root: Path, file_type: FileType[T]) -> None:
        self.folder, self._type, self._noun = root / file_type.folder, file_type, file_type.suffix[1:]
        self.faults: dict[str, FileError] = {}
        self._saved: dict[str, T] = {}
        self._opened: dict[str, tuple[T, bytes]] = {}
        self._paths: dict[str, Path] = {}
        self._on_disk: dict[Path, bytes] = {}
        self._stats: dict[str, tuple[int, int]] = {}

    def path(self, name: str) -> Path:
        if name not in self._paths and (fault := file_name_fault(name)):
            raise FileError(self.folder, fault)
        return self._paths.get(name) or self.folder / f"{name}{self._type.suffix}"

    def load(self, ontology: Ontology) -> list[str]:
        self._stats = _listing(self.folder, self._type.suffix)
        self._paths = {file[: -len(self._type.suffix)]: self.folder / file for file in sorted(self._stats)}
        contents: dict[str, bytes] = {}

        def reader(spelling: Spelling) -> Callable[[str], T]:
            read = self._type.reader(spelling)
            return lambda name: read(text_of(self._paths[name], contents[name]), self._paths[name])

        with collector_paused():
            for name, path in self._paths.items():
                try:
                    contents[name] = self._on_disk[path] = read_bytes(path)
                except FileError as error:
                    self.faults[name] = error
            spelling = declared_spelling(ontology, ontology.procedures or self._paths)
            for name, item in (
                ParseCache(self._type.table, self._type.kind, reader, spelling).read(contents).items()
            ):
                if isinstance(item, FileError):
                    self.faults[name] = item
                else:
                    self._opened[name] = item, contents[name]
        self._saved = {name: item for name, (item, _) in self._opened.items()}
        ontology.table(self._type.table).update(self._saved)
        said = [
            f"{fault} The file is left as it is, and renames will not reach it."
            for fault in self.faults.values()
        ]
        if len(said) > LISTED_FAULTS:
            said[LISTED_FAULTS:] = [f"{len(said) - LISTED_FAULTS} more {self._noun} files cannot be read."]
        return said

    def opened_content(self, name: str) -> bytes:
        """Return an item's file as it was read, or nothing."""
        return self._opened[name][1] if name in self._opened else b""

    def changed_outside(self) -> list[Path]:
        stats = _listing(self.folder, self._type.suffix)
        touched = (
            file for file in stats.keys() | self._stats.keys() if stats.get(file) != self._stats.get(file)
        )
        return [path for file in sorted(touched) if self.differs(path := self.folder / file)]

    def differs(self, path: Path) -> bool:
        try:
            return read_if_there(path) != self._on_disk.get(path)
        except FileError:
            return path in self._on_disk

    def pending(self, ontology: Ontology, overwrite: bool) -> Writes:
        items = ontology.table(self._type.table)
        gone = self._saved.keys() - items.keys()
        files: dict[Path, bytes | None] = {self.path(name): None for name in sorted(gone)}
        recased = {name.lower(): name for name in gone}
        unread = {name.lower(): name for name in self.faults}
        moved = {self._opened[name][0]: self._opened[name][1] for name in gone if name in self._opened}
        for name, item in items.items():
            if (saved := self._saved.get(name)) is item or saved == item:
                continue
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
        self._saved = dict(items)
        for path, data in written.items():
            self._on_disk.pop(path, None)
            if data is not None:
                if (name := recased.get(path.stem.lower(), path.stem)) != path.stem:
                    path = _renamed(path, self.path(name))
                self._paths[name], self._on_disk[path] = path, data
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
        self._saved, self._on_disk = dict(ontology.table(self._type.table)), dict(written)
        self._paths = {path.stem: path for path in written}
        self._stats = _listing(self.folder, self._type.suffix)
        return []

    def _content(self, name: str, item: T) -> bytes:
        opened, data = self._opened.get(name, (None, b""))
        if opened == item:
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
