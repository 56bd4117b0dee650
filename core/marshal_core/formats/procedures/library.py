"""A workspace's folder of procedure files, and what a save has to write there."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from marshal_core.formats.procedures.notation import Spelling
from marshal_core.formats.procedures.reader import Reader
from marshal_core.formats.procedures.text import dumps
from marshal_core.formats.text import encode, read_bytes
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind, file_name_fault
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure

FOLDER, SUFFIX = "procedures", ".procedure"
LISTED_FAULTS = 10


class Library:
    """Only the file of a procedure that was edited is ever written, whatever happens to the others."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.faults: dict[str, FileError] = {}
        self._saved: dict[str, Procedure] = {}
        self._opened: dict[str, tuple[Procedure, bytes]] = {}
        self._paths: dict[str, Path] = {}
        self._on_disk: dict[Path, bytes] = {}
        self._stats: dict[str, tuple[int, int]] = {}

    def open(self, ontology: Ontology) -> dict[str, Procedure]:
        """Those that can be read, their names spelled as the ontology spells them. The rest are `faults`."""
        self._stats = _listing(self.folder)
        self._paths = {file[: -len(SUFFIX)]: self.folder / file for file in sorted(self._stats)}
        reader = Reader(spelling(ontology, self._paths))
        for name, path in self._paths.items():
            try:
                data = self._on_disk[path] = read_bytes(path)
                self._opened[name] = reader.read(text_of(path, data), path), data
            except FileError as error:
                self.faults[name] = error
        self._saved = {name: procedure for name, (procedure, _) in self._opened.items()}
        return dict(self._saved)

    @property
    def warnings(self) -> list[str]:
        faults = [*self.faults.values()]
        said = [f"{fault} The file is left as it is, and renames will not reach it." for fault in faults]
        more = [f"{len(faults) - LISTED_FAULTS} more procedure files cannot be read."]
        return said[:LISTED_FAULTS] + more * (len(faults) > LISTED_FAULTS)

    def path(self, name: str) -> Path:
        if name not in self._paths and (fault := file_name_fault(name)):
            raise FileError(self.folder, fault)
        return self._paths.get(name) or self.folder / f"{name}{SUFFIX}"

    def pending(self, procedures: Mapping[str, Procedure]) -> dict[Path, bytes | None]:
        """The files to write, or for None to remove."""
        gone = self._saved.keys() - procedures.keys()
        files: dict[Path, bytes | None] = {self.path(name): None for name in sorted(gone)}
        recased = {name.lower(): name for name in gone}
        unread = {name.lower(): name for name in self.faults}
        moved = {self._opened[name][0]: self._opened[name][1] for name in gone if name in self._opened}
        for name, procedure in procedures.items():
            if (saved := self._saved.get(name)) is procedure or saved == procedure:
                continue
            if saved is None and name.lower() in unread:
                cause = f"This file could not be read, so it is not replaced. Rename the procedure “{name}”."
                raise FileError(self.path(unread[name.lower()]), cause)
            # Where case does not tell files apart, removing the old one would remove the new.
            path = self.path(recased.pop(name.lower(), name) if saved is None else name)
            files[path] = (moved.get(procedure) if saved is None else None) or self._content(name, procedure)
        return files

    def differs(self, path: Path) -> bool:
        """Whether a file is no longer as it was read or written."""
        try:
            return (read_bytes(path) if path.exists() else None) != self._on_disk.get(path)
        except FileError:
            return path in self._on_disk

    def changed_outside(self) -> list[Path]:
        stats = _listing(self.folder)
        touched = (
            file for file in stats.keys() | self._stats.keys() if stats.get(file) != self._stats.get(file)
        )
        return [path for file in sorted(touched) if self.differs(path := self.folder / file)]

    def mark_saved(self, procedures: Mapping[str, Procedure], written: Mapping[Path, bytes | None]) -> None:
        recased = {name.lower(): name for name in procedures.keys() - self._saved.keys()}
        self._saved = dict(procedures)
        for path, data in written.items():
            self._on_disk.pop(path, None)
            if data is not None:
                if (name := recased.get(path.stem.lower(), path.stem)) != path.stem:
                    path = _renamed(path, self.path(name))
                self._paths[name], self._on_disk[path] = path, data
            self._stats[path.name] = (-1, -1)

    def copied(self, procedures: Mapping[str, Procedure], folder: Path) -> dict[Path, bytes]:
        """Every file as it would be in another folder, those that could not be read too."""
        files = {
            self.path(name).name: self._content(name, procedure) for name, procedure in procedures.items()
        }
        self.pending(procedures)  # refuses a name that an unread file has
        files |= {(path := self.path(name)).name: read_bytes(path) for name in self.faults}
        return {folder / file: data for file, data in files.items()}

    def move(self, folder: Path, procedures: Mapping[str, Procedure], files: Mapping[Path, bytes]) -> None:
        self.folder, self._saved, self._on_disk = folder, dict(procedures), dict(files)
        self._paths, self._stats = {path.stem: path for path in files}, _listing(folder)

    def _content(self, name: str, procedure: Procedure) -> bytes:
        opened, data = self._opened.get(name, (None, b""))
        if opened == procedure:
            return data
        text = dumps(procedure).replace("\n", "\r\n" if b"\r\n" in data[:200] else "\n")
        return encode("\ufeff" * data.startswith(b"\xef\xbb\xbf") + text)


def text_of(path: Path, data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(path, "This is not UTF-8. Save the file again, as UTF-8.", line) from None


def read_procedure(path: Path, ontology: Ontology) -> Procedure:
    """A procedure file from anywhere."""
    return Reader(spelling(ontology, ontology.procedures)).read(text_of(path, read_bytes(path)), path)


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


def _listing(folder: Path) -> dict[str, tuple[int, int]]:
    """The name of each procedure file, with its time and size."""
    if not folder.is_dir():
        return {}
    try:
        with os.scandir(folder) as entries:
            files = [
                e for e in entries if e.name.lower().endswith(SUFFIX) and e.name[0] != "." and e.is_file()
            ]
            return {file.name: (file.stat().st_mtime_ns, file.stat().st_size) for file in files}
    except OSError as error:
        raise FileError(folder, f"The folder cannot be read: {error.strerror}.") from error
