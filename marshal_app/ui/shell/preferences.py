"""What the window remembers between runs."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_config_path

from marshal_core.formats.atomic import write_atomically
from marshal_core.model.errors import FileError

VERSION = 1


class _Header(msgspec.Struct):
    version: int


class Preferences(msgspec.Struct):
    version: int = VERSION
    recent: list[list[str]] = []
    theme: str = "system"
    sensitivity: float = 0.5
    name: str = ""
    reopen: bool = False
    toured: bool = False
    encoder_answered: bool = False
    geometry: bytes = b""
    panes: dict[str, list[int]] = {}
    assistant_hidden: bool = False

    @staticmethod
    def file() -> Path:
        return user_config_path("Marshal", appauthor=False) / "window.json"

    @classmethod
    def load(cls) -> Preferences:
        with suppress(OSError, ValueError, msgspec.ValidationError):
            # Unlike msgspec's, this JSON keeps a path that is not valid Unicode.
            data = json.loads(cls.file().read_bytes())
            version = msgspec.convert(data, _Header).version
            return cls(version) if version > VERSION else msgspec.convert(data, cls)
        return cls()

    def store(self) -> None:
        if self.version > VERSION:  # A newer Marshal's file is left as it is.
            return
        # A home folder that cannot be written to is no reason to interrupt the work.
        with suppress(OSError, FileError):
            self.file().parent.mkdir(parents=True, exist_ok=True)
            write_atomically({self.file(): json.dumps(msgspec.to_builtins(self)).encode()})

    def note_opened(self, paths: list[str]) -> None:
        self.recent = [paths, *(earlier for earlier in self.recent if earlier != paths)][:8]
        self.store()
