"""A workspace's folder of procedures or of runs, and what a save has to write there."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from marshal_core.formats.files import encode, read_bytes
from marshal_core.formats.procedures.notation import Spelling
from marshal_core.formats.procedures.reader import ProcedureReader, check_length
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind, file_name_fault
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure

FOLDER, SUFFIX = "procedures", ".procedure"
LISTED_FAULTS = 10

T = TypeVar("T")


class FileType(NamedTuple, Generic[T]):
    """A kind of file. `reader` makes a function that reads the text of one."""

    noun: str
    suffix: str
    reader: Callable[[Spelling], Callable[[str, Path], T]]
    dumps: Callable[[T], str]


PROCEDURES: FileType[Procedure] = FileType(
    "procedure", SUFFIX, lambda spelling: ProcedureReader(spelling).read, dumps
)


class FolderStore(Generic[T]):
    """Only the file of an item that was edited is ever written, whatever happens to the others."""

    def __init__(self, folder: Path, format: FileType[T]) -> None:
        self.folder, self._format = folder, format
        self.faults: dict[str, FileError] = {}
        self._saved: dict[str, T] = {}
        self._opened: dict[str, tuple[T, bytes]] = {}
        self._paths: dict[str, Path] = {}
        self._on_disk: dict[Path, bytes] = {}
        self._stats: dict[str, tuple[int, int]] = {}

    def open(self, ontology: Ontology) -> dict[str, T]:
        """Those that can be read, their names spelled as the ontology spells them. The rest are `faults`."""
        self._stats = _listing(self.folder, self._format.suffix)
        self._paths = {file[: -len(self._format.suffix)]: self.folder / file for file in sorted(self._stats)}
        read = self._format.reader(spelling(ontology, ontology.procedures or self._paths))
        for name, path in self._paths.items():
            try:
                data = self._on_disk[path] = read_bytes(path)
                self._opened[name] = read(text_of(path, data), path), data
            except FileError as error:
                self.faults[name] = error
        self._saved = {name: item for name, (item, _) in self._opened.items()}
        return dict(self._saved)

    @property
    def warnings(self) -> list[str]:
        faults = [*self.faults.values()]
        said = [f"{fault} The file is left as it is, and renames will not reach it." for fault in faults]
        more = [f"{len(faults) - LISTED_FAULTS} more {self._format.noun} files cannot be read."]
        return said[:LISTED_FAULTS] + more * (len(faults) > LISTED_FAULTS)

    def path(self, name: str) -> Path:
        if name not in self._paths and (fault := file_name_fault(name)):
            raise FileError(self.folder, fault)
        return self._paths.get(name) or self.folder / f"{name}{self._format.suffix}"

    def pending(self, items: Mapping[str, T]) -> dict[Path, bytes | None]:
        """The files to write, or for None to remove."""
        gone = self._saved.keys() - items.keys()
        files: dict[Path, bytes | None] = {self.path(name): None for name in sorted(gone)}
        recased = {name.lower(): name for name in gone}
        unread = {name.lower(): name for name in self.faults}
        moved = {self._opened[name][0]: self._opened[name][1] for name in gone if name in self._opened}
        for name, item in items.items():
            if (saved := self._saved.get(name)) is item or saved == item:
                continue
            if saved is None and name.lower() in unread:
                advice = f"Rename the {self._format.noun} “{name}”."
                cause = f"This file could not be read, so it is not replaced. {advice}"
                raise FileError(self.path(unread[name.lower()]), cause)
            # Where case does not tell files apart, removing the old one would remove the new.
            path = self.path(recased.pop(name.lower(), name) if saved is None else name)
            files[path] = (moved.get(item) if saved is None else None) or self._content(name, item)
        return files

    def differs(self, path: Path) -> bool:
        """Whether a file is no longer as it was read or written."""
        try:
            return (read_bytes(path) if path.exists() else None) != self._on_disk.get(path)
        except FileError:
            return path in self._on_disk

    def changed_outside(self) -> list[Path]:
        stats = _listing(self.folder, self._format.suffix)
        touched = (
            file for file in stats.keys() | self._stats.keys() if stats.get(file) != self._stats.get(file)
        )
        return [path for file in sorted(touched) if self.differs(path := self.folder / file)]

    def mark_saved(self, items: Mapping[str, T], written: Mapping[Path, bytes | None]) -> None:
        recased = {name.lower(): name for name in items.keys() - self._saved.keys()}
        self._saved = dict(items)
        for path, data in written.items():
            self._on_disk.pop(path, None)
            if data is not None:
                if (name := recased.get(path.stem.lower(), path.stem)) != path.stem:
                    path = _renamed(path, self.path(name))
                self._paths[name], self._on_disk[path] = path, data
            self._stats[path.name] = (-1, -1)

    def copied(self, items: Mapping[str, T], folder: Path) -> dict[Path, bytes]:
        """Every file as it would be in another folder, those that could not be read too."""
        files = {self.path(name).name: self._content(name, item) for name, item in items.items()}
        self.pending(items)  # refuses a name that an unread file has
        files |= {(path := self.path(name)).name: read_bytes(path) for name in self.faults}
        return {folder / file: data for file, data in files.items()}

    def move(self, folder: Path, items: Mapping[str, T], files: Mapping[Path, bytes]) -> None:
        self.folder, self._saved, self._on_disk = folder, dict(items), dict(files)
        self._paths, self._stats = {path.stem: path for path in files}, _listing(folder, self._format.suffix)

    def _content(self, name: str, item: T) -> bytes:
        opened, data = self._opened.get(name, (None, b""))
        if opened == item:
            return data
        text = self._format.dumps(item).replace("\n", "\r\n" if b"\r\n" in data[:200] else "\n")
        check_length(self.path(name), text)  # What could not be opened again is not saved.
        return encode("\ufeff" * data.startswith(b"\xef\xbb\xbf") + text)


def text_of(path: Path, data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(path, "This is not UTF-8. Save the file again, as UTF-8.", line) from None


def read_procedure(path: Path, ontology: Ontology) -> Procedure:
    """A procedure file from anywhere."""
    return ProcedureReader(spelling(ontology, ontology.procedures)).read(
        text_of(path, read_bytes(path)), path
    )


def spelling(ontology: Ontology, procedures: Mapping[str, object]) -> Spelling:
    """A name that is not declared takes the case of the one that is, if there is just one."""
    declared = {kind: ontology.table(table) for kind, table in DECLARED_IN.items()} | {
        Kind.PROCEDURE: procedures
    }
    lowered: dict[Kind, dict[str, str | None]] = {}

    def spelled(kind: Kind, name: str) -> str:
        if name in declared[kind]:
            return name
        if kind not in lowered:
            alike = lowered[kind] = {}
            for known in declared[kind]:
                alike[known.lower()] = None if known.lower() in alike else known
        return lowered[kind].get(name.lower()) or name

    return spelled


def _renamed(path: Path, target: Path) -> Path:
    try:
        return path.rename(target)
    except OSError:
        return path  # it is saved, and only the case of its name is behind


def _listing(folder: Path, suffix: str) -> dict[str, tuple[int, int]]:
    """The name of each such file, with its time and size."""
    if not folder.is_dir():
        return {}
    try:
        with os.scandir(folder) as entries:
            files = [
                e for e in entries if e.name.lower().endswith(suffix) and e.name[0] != "." and e.is_file()
            ]
            return {file.name: (file.stat().st_mtime_ns, file.stat().st_size) for file in files}
    except OSError as error:
        raise FileError(folder, f"The folder cannot be read: {error.strerror}.") from error
