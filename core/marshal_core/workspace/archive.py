"""The store of records and of approved pictures. Nothing in it is read until it is needed."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from marshal_core.formats import revisions
from marshal_core.formats.files import encode, files_in, read_bytes, read_if_there, reported
from marshal_core.formats.procedures.reader import ProcedureReader, check_length
from marshal_core.formats.procedures.text import text_of
from marshal_core.formats.revisions import FOLDER, SUFFIX
from marshal_core.model.edits import Edit, Table
from marshal_core.model.errors import FileError
from marshal_core.model.names import file_name_fault
from marshal_core.model.ontology import Ontology
from marshal_core.model.revisions import Act, Archive, Record
from marshal_core.workspace.stores import PictureStore, Store, Writes

_PICTURES = "pictures"
_MISSING = -1  # the time of a folder that is not there, and so need not be listed
_UNNUMBERED = 999_999  # a damaged file that does not say where it belongs may be the latest


class FileArchive(Archive, Store):
    """The folder `revisions`. A save only adds to it, unless undo has taken back what it added."""

    def __init__(self, root: Path, pictures: PictureStore) -> None:
        self.folder, self._pictures = root / FOLDER, pictures
        self._reader = ProcedureReader()
        self._read: dict[str, tuple[int, dict[str, Record]]] = {}  # with the folder's time when it was read
        self._written: set[str] = set()  # the keys of the ontology's records that this has saved
        self._writing: set[str] = set()
        self._digests: dict[Path, tuple[tuple[int, int, int], str]] = {}
        self._mentions: dict[tuple[str, str], tuple[int, bool]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process reads for itself."""
        return FileArchive, (self.folder.parent, PictureStore(self.folder.parent))

    def records(self, folder: str) -> Mapping[str, Record]:
        """A folder's records. What others add counts at once, since it may be a withdrawal."""
        time, known = self._read.get(folder, (_MISSING, {}))
        if time != (now := self._time(folder)):
            stems = (stem for stem in self._stems(folder) if f"{folder}/{stem}" not in self._written)
            known = {stem: known.get(stem) or self._record(self._path(f"{folder}/{stem}")) for stem in stems}
            self._read[folder] = now, known
        return known

    def folders(self, mentioning: str = "") -> Collection[str]:
        # The policy's records lie beside the folders.
        names = (name for name in _names(self.folder) if not name.endswith(SUFFIX))
        return [folder for folder in names if not mentioning or self._has(folder, mentioning)]

    def reclaim(self, ontology: Ontology, key: str, record: Record) -> None:
        """Count a stored record as one that this window saved, so that a restored undo can take it back."""
        folder, _, stem = key.rpartition("/")
        if stem in self.records(folder):
            self._written.add(key)
            self._read.pop(folder)
            ontology.apply([Edit(Table.RECORDS, key, None, record)])

    def picture_digest(self, path: str) -> str:
        try:
            status = (file := self._pictures.path(path)).stat()
            mark = status.st_mtime_ns, status.st_ctime_ns, status.st_size
            if self._digests.get(file, (None,))[0] != mark:
                self._digests[file] = mark, hashlib.sha256(read_bytes(file)).hexdigest()
        except (FileError, OSError):
            return ""
        return self._digests[file][1]

    def kept_picture(self, path: str, digest: str) -> str:
        places = (path, f"../{FOLDER}/{_kept_name(path, digest)}")
        return next((place for place in places if self.picture_digest(place) == digest), "")

    def pending(self, ontology: Ontology, overwrite: bool) -> Writes:
        files: dict[Path, bytes | None] = {
            self._path(k): None for k in self._written - ontology.records.keys()
        }
        unsaved = (key.rpartition("/") for key in ontology.records.keys() - self._written)
        self._writing = {
            f"{folder}/{stem}" for folder, _, stem in unsaved if stem not in self.records(folder)
        }
        for key in sorted(self._writing):
            files |= self._files_of(key, ontology.records[key])
        return files

    def mark_saved(self, ontology: Ontology, written: Writes) -> list[str]:
        self._written = self._writing | (self._written & ontology.records.keys())
        return []

    def copied(self, ontology: Ontology, root: Path) -> dict[Path, bytes]:
        stored = files_in(self.folder) if self.folder.is_dir() else []
        files = {path: read_bytes(path) for path in stored if not path.is_symlink()}
        every = {**files, **self.pending(ontology, overwrite=False)}
        return {
            root / FOLDER / p.relative_to(self.folder): data for p, data in every.items() if data is not None
        }

    def mark_moved(self, ontology: Ontology, root: Path, written: Mapping[Path, bytes]) -> list[str]:
        self.folder = root / FOLDER
        return self.mark_saved(ontology, written)

    def _files_of(self, key: str, record: Record) -> dict[Path, bytes]:
        check_length(path := self._path(key), text := revisions.dumps(record))
        files = {path: encode(text)}
        if record.content:
            for picture, digest in record.content.pictures:
                if digest and (source := self.kept_picture(picture, digest)):
                    data = read_bytes(self._pictures.path(source))
                    if read_if_there(target := self.folder / _kept_name(picture, digest)) != data:
                        files[target] = data
        return files

    def _path(self, key: str) -> Path:
        folder, _, stem = key.rpartition("/")
        if fault := file_name_fault(folder):
            raise FileError(self.folder, fault)
        return self.folder / folder / f"{stem}{SUFFIX}"

    def _stems(self, folder: str) -> set[str]:
        names = [] if file_name_fault(folder) else _names(self.folder / folder)
        return {name.removesuffix(SUFFIX) for name in names if name.endswith(SUFFIX)}

    def _time(self, folder: str) -> int:
        try:
            return os.stat(f"{self.folder}/{folder}").st_mtime_ns  # noqa: PTH116 A Path costs more than the call.
        except FileNotFoundError:
            return _MISSING
        except (OSError, ValueError):
            return 0

    def _has(self, folder: str, text: str) -> bool:
        time, found = self._mentions.get((folder, text), (None, True))
        if time != (now := self._time(folder)):
            with suppress(FileError):
                found = any(
                    encode(text) in read_bytes(self._path(f"{folder}/{s}")) for s in self._stems(folder)
                )
            self._mentions[folder, text] = now, found
        return found

    def _record(self, path: Path) -> Record:
        try:
            return revisions.loads(text_of(path, read_bytes(path)), path, self._reader)
        except FileError as error:
            number = int(found[0]) if (found := re.match(r"\d{1,6}", path.name)) else _UNNUMBERED
            reason = f"The record {path.parent.name}/{path.name} cannot be trusted. {error.cause}"
            return Record(Act.DAMAGED, reason=reason, number=number)


def _kept_name(path: str, digest: str) -> str:
    return f"{_PICTURES}/" + re.sub(r"[^\w.]", "", digest[:32] + PurePosixPath(path).suffix.lower())


def _names(folder: Path) -> list[str]:
    with reported(folder, "The folder cannot be read"), suppress(FileNotFoundError, NotADirectoryError):
        return [entry.name for entry in os.scandir(folder) if entry.name[0] != "."]
    return []
