"""What the window remembers between runs."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_config_path


class Preferences(msgspec.Struct):
    version: int = 1
    recent: list[list[str]] = []
    theme: str = "system"
    sensitivity: float = 0.5
    geometry: bytes = b""

    @staticmethod
    def file() -> Path:
        return user_config_path("Marshal", appauthor=False) / "window.json"

    @classmethod
    def load(cls) -> Preferences:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(cls.file().read_bytes(), type=cls)
        return cls()

    def store(self) -> None:
        # A home folder that cannot be written to is no reason to interrupt the work.
        with suppress(OSError):
            self.file().parent.mkdir(parents=True, exist_ok=True)
            self.file().write_bytes(msgspec.json.encode(self))

    def note_opened(self, paths: list[str]) -> None:
        self.recent = [paths, *(earlier for earlier in self.recent if earlier != paths)][:8]
        self.store()
