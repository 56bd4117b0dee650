"""The offer to install the encoder: a bar above the screens, which never takes the keyboard."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QFrame

from marshal_app.ui.session.relay import Relay
from marshal_app.ui.shell.notices import show_on_top
from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import button, column, frame, progress_bar, row
from marshal_app.ui.widgets.text import Label, Paragraph, tooltip
from marshal_app.ui.widgets.theme import L, S
from marshal_core.assistant import INSTALLER, InstallEncoder, TaskEnd, Worker
from marshal_core.text.encoder import installed_folder
from marshal_core.workspace import MEGABYTES

_WHY = (
    "It needs a small language model, the encoder, which it can download from Hugging Face or take from a "
    "folder. Your text never leaves this computer. Until then, only exact wording and "
    "confirmed phrases are linked."
)


class EncoderOffer(QFrame):
    """The bar that offers and installs the encoder.

    It shows by itself until it is first answered. `reminder`, for the status bar, brings it back.
    """

    installed = Signal()

    def __init__(self, settings: WindowSettings) -> None:
        super().__init__()
        self.setProperty("role", "tour")
        self._settings = settings
        self._relay = Relay(self)
        self._installer: Worker | None = None
        self._missing = installed_folder() is None
        self.title, self.message = Label(role="strong"), Paragraph()
        self.bar = progress_bar("Progress of the encoder's installation", 200)
        answers = row(
            button("Not now", self._decline, "link"),
            button("Choose a folder…", self._choose_folder),
            button(f"Download, {MEGABYTES} MB", lambda: self._start(None), "primary"),
        )
        self._answers = frame(answers, "clear")
        self._working = frame(row(self.bar, button("Stop the installation", self._ask, "link")), "clear")
        words = column(self.title, self.message, gap=0)
        self.setLayout(row((words, 1), self._answers, self._working, margin=(L, S)))
        self.reminder = button("Exact wording only", self._offer, "link")
        self.reminder.setToolTip(tooltip("The encoder is not installed. Click to install it."))
        self._ask()
        if not self._missing:
            self.reminder.hide()
        if not self._missing or settings.encoder_answered:
            self.hide()

    def command(self) -> Command:
        return Command(
            "Install the encoder, to read steps by meaning…",
            "File/settings",
            self._offer,
            symbol="download-simple",
            enabled=lambda: self._missing,
        )

    def notice_arrival(self) -> None:
        """The command line or another window may have installed it."""
        if self._missing and installed_folder():
            self._missing = False
            self.stop()
            self.hide()
            self.reminder.hide()
            self.installed.emit()

    def stop(self) -> None:
        if self._installer:
            self._installer.close()
            self._installer = None

    def _offer(self) -> None:
        if self.isHidden():
            self._ask()
        show_on_top(self)

    def _ask(
        self, title: str = "Let Marshal understand steps in your own words", message: str = _WHY
    ) -> None:
        self.stop()
        self._say(title, message)

    def _decline(self) -> None:
        self._note_answered()
        self.hide()

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The folder that holds the encoder"):
            self._start(Path(folder))

    def _start(self, folder: Path | None) -> None:
        self._note_answered()
        self._installer = Worker(INSTALLER, self._relay.post)
        self._installer.start(InstallEncoder(folder), self._hear_progress, self._hear_end)
        self.bar.setValue(0)
        self._say(f"{'Copying' if folder else 'Downloading'} the encoder…", "You can go on working.")

    def _hear_progress(self, done: float) -> None:
        self.bar.setValue(round(100 * done))

    def _hear_end(self, end: TaskEnd) -> None:
        self._ask("The encoder was not installed", end.trouble)
        self.notice_arrival()

    def _say(self, title: str, message: str) -> None:
        self.title.setText(title)
        self.message.setText(message)
        self._answers.setVisible(self._installer is None)
        self._working.setVisible(self._installer is not None)

    def _note_answered(self) -> None:
        self._settings.encoder_answered = True
        self._settings.store()
