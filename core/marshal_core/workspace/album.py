"""The pictures of a workspace's procedures. A new one waits in a scratch folder until a save needs it."""

from __future__ import annotations

import shutil
import tempfile
import weakref
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from marshal_core.formats.files import read_bytes
from marshal_core.formats.procedures.pictures import FOLDER, kept_name, within
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import Procedure, outline


class PictureStore:
    """`folder` is that of the procedures. Saving never removes a picture, since undo may want it back."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._waiting: dict[str, Path] = {}
        self._scratch: Path | None = None

    def keep(self, path: Path, data: bytes) -> str:
        relative = kept_name(path, data)
        if relative not in self._waiting and not self.path(relative).exists():
            if self._scratch is None:
                self._scratch = Path(tempfile.mkdtemp(prefix="marshal-"))
                weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
            (waiting := self._scratch / Path(relative).name).write_bytes(data)
            self._waiting[relative] = waiting
        return relative

    def path(self, relative: str) -> Path:
        return self._waiting.get(relative) or self._place(relative)

    def pending(self, procedures: Iterable[Procedure]) -> dict[Path, bytes]:
        """The new pictures that steps use."""
        used = sorted(self._waiting.keys() & _used(procedures)) if self._waiting else []
        places = {self._place(relative): self._waiting[relative] for relative in used}
        return {place: read_bytes(waiting) for place, waiting in places.items() if not place.exists()}

    def waiting(self, besides: Collection[str]) -> dict[str, bytes]:
        return {name: read_bytes(path) for name, path in self._waiting.items() if name not in besides}

    def copied(self, procedures: Iterable[Procedure], folder: Path) -> dict[Path, bytes]:
        """Those that steps use and those that Marshal has kept, as they would be beside another folder."""
        kept = {f"{FOLDER}/{path.name}" for path in self.folder.glob(f"{FOLDER}/[!.]*")}
        files = {}
        for relative in sorted(kept.union(_used(procedures))):
            # A path that leads outside has no picture here either.
            with suppress(FileError):
                files[within(folder.parent, folder, relative)] = self.path(relative)
        return {place: read_bytes(path) for place, path in files.items() if path.is_file()}

    def _place(self, relative: str) -> Path:
        return within(self.folder.parent, self.folder, relative)


def _used(procedures: Iterable[Procedure]) -> Iterator[str]:
    return (
        path for procedure in procedures for _, step in outline(procedure.steps) for path in step.pictures
    )
