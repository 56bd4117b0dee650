"""What the window remembers between runs, and the dialog that changes it."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_config_path
from PySide6.QtWidgets import QCheckBox, QWidget

from marshal_app.ui.widgets.controls import choice, field, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Paragraph
from marshal_core.formats.atomic import write_atomically
from marshal_core.model.errors import FileError
from marshal_core.workspace import login

VERSION = 1
THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class _Header(msgspec.Struct):
    """The part of the settings file that every version has."""

    version: int


class WindowSettings(msgspec.Struct):
    """The contents of window.json, in the user's configuration folder."""

    version: int = VERSION
    recent: list[list[str]] = []
    theme: str = "system"
    sensitivity: float = 0.5
    name: str = ""
    language: str = ""  # of labels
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
    def load(cls) -> WindowSettings:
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
            write_atomically({self.file(): json.dumps(msgspec.to_builtins(self)).encode()}, follow_links=True)

    def note_opened(self, paths: list[str]) -> None:
        self.recent = [paths, *(earlier for earlier in self.recent if earlier != paths)][:8]
        self.store()


def edit_settings(parent: QWidget, settings: WindowSettings, given_name: str) -> None:
    """Open the settings dialog. `given_name` is the user's name as the environment has it."""
    name = field("Your name", given_name or login(), settings.name)
    theme = choice("Theme", THEMES.values())
    theme.setCurrentText(THEMES.get(settings.theme, ""))
    reopen = QCheckBox("Open the last workspace at start")
    reopen.setChecked(settings.reopen)
    reopen.setAccessibleName(reopen.text())

    def commit() -> None:
        settings.name, settings.reopen = " ".join(name.text().split()), reopen.isChecked()
        settings.theme = list(THEMES)[theme.currentIndex()]
        settings.store()

    use = Paragraph(
        "It is saved with your decisions, comments, approvals and runs, and is not authenticated.",
        "muted",
    )
    Form(parent, "Settings", "Save").ask(
        section("Your name", name, use), section("Theme", theme), reopen, commit=commit
    )
