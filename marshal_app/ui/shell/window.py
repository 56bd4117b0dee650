"""The main window."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from marshal_app.ui.session.selection import NewDocuments
from marshal_app.ui.session.session import Session
from marshal_app.ui.shell.encoder_offer import EncoderOffer
from marshal_app.ui.shell.files import WorkspaceFiles, open_documents
from marshal_app.ui.shell.help import show_manual, show_shortcuts
from marshal_app.ui.shell.menus import Menus, show_palette
from marshal_app.ui.shell.notices import Banner, NoticeStack, StatusBar
from marshal_app.ui.shell.settings import THEMES, WindowSettings, edit_settings
from marshal_app.ui.shell.sources import ProblemSwitch
from marshal_app.ui.shell.tour import Tour
from marshal_app.ui.shell.welcome import WelcomePage
from marshal_app.ui.shell.workbench import Workbench, remember_layout
from marshal_app.ui.widgets.commands import BEFORE_COMMAND, Command
from marshal_app.ui.widgets.controls import column, frame
from marshal_app.ui.widgets.theme import apply_theme, styled_afterwards
from marshal_core.workspace import NAME_VARIABLE, interrupted

_FRAME = QSize(8, 40)  # room for the title bar and borders, which are not known before the window shows


class Window(QMainWindow):
    """The main window: the menus and notices, around the welcome page or a workbench."""

    def __init__(self) -> None:
        super().__init__()
        self.settings, self._given_name = WindowSettings.load(), os.environ.get(NAME_VARIABLE, "")
        self._apply_theme()
        self._apply_user_name()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.bench: Workbench | None = None
        self.menus, self.status, self.banner = Menus(), StatusBar(), Banner()
        self.tour = Tour()
        self.tour.ended.connect(self._note_toured)
        self.encoder_offer = EncoderOffer(self.settings)
        self.encoder_offer.installed.connect(self._announce_encoder)
        self.status.addPermanentWidget(self.encoder_offer.reminder)
        self.files = WorkspaceFiles(self, self.settings, self.banner)
        self.problems = ProblemSwitch(self.files.open)
        self.status.insertWidget(0, self.problems)
        self.files.switched.connect(self._show)
        self.files.saved.connect(self._refresh)
        self.files.saved.connect(self._offer_problems)
        self.welcome = WelcomePage(self.files.learning_starts(), self.files.starts(), self.files.open)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        notices = NoticeStack(self.encoder_offer, self.tour, self.banner)
        self.setCentralWidget(frame(column(notices, (self._pages, 1), gap=0)))
        self.setMenuBar(self.menus)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self.settings.geometry):
            room = self.screen().availableSize() - _FRAME
            self.resize(QSize(1440, 900).boundedTo(room).expandedTo(QSize(1100, 640)))
        self._show(None)
        self.welcome.setFocus()

    def resume(self) -> None:
        """Go back to where a crash left unsaved work or, if the user likes, to the last workspace."""
        last = self.settings.recent[:1] if self.settings.reopen else []
        for paths in [*interrupted(), *([Path(path) for path in paths] for paths in last)][:1]:
            self.files.open(paths)

    def leave(self) -> None:
        """Close the workspace without asking, and end its analyser."""
        self.files.switch(None)

    def _show(self, session: Session | None) -> None:
        if earlier := self.bench:
            self.settings.assistant_hidden = earlier.panel.isHidden()
            self._pages.removeWidget(earlier)
            earlier.deleteLater()
        self.banner.hide()
        self.tour.hide()
        self.status.follow(session)
        self._offer_problems()
        self.bench = None
        if session:
            # Before the screens listen, so that their warnings of an edit stay.
            session.edited.connect(self.banner.hide)
            with styled_afterwards():
                self.bench = Workbench(session, self._find)
                self._pages.addWidget(self.bench)
            session.setParent(self.bench)
            session.warned.connect(self.banner.warn)
            session.revealing.connect(self._postpone_tour)
            self.bench.changed.connect(self._refresh)
            self._pages.setCurrentWidget(self.bench)
            remember_layout(self.bench, self.settings)
            if earlier and earlier.session.workspace.folder == session.workspace.folder:
                self.bench.take_over(earlier)
            else:
                self.bench.go(self.bench.current)
            if not self.settings.toured:
                self._tour()
        self.welcome.show_recent(self.settings.recent)
        self.menus.show_commands(self._commands())
        self._refresh()

    def _commands(self) -> list[Command]:
        return [
            *self.files.commands(),
            *(self.bench.commands() if self.bench else ()),
            Command(
                "Find a command or a name…",
                "Edit/find",
                self._find,
                "Ctrl+K; Ctrl+Shift+P",
                "magnifying-glass",
            ),
            *(
                Command(
                    f"Theme: {title.lower()}",
                    "View/theme",
                    partial(self._choose, name),
                    checked=partial(self._has_theme, name),
                )
                for name, title in THEMES.items()
            ),
            Command("Settings…", "File/settings", self._edit_settings, "Ctrl+,", "gear"),
            self.encoder_offer.command(),
            Command("Manual", "Help/help", partial(show_manual, self), "F1", "book-open"),
            Command("Keyboard shortcuts", "Help/help", self._shortcuts, "Ctrl+/", "keyboard"),
            Command("Take the tour", "Help/help", self._tour, enabled=lambda: self.bench),
            Command("Close workspace", "File/end", self.files.close, "Ctrl+W", enabled=lambda: self.bench),
            Command("Quit", "File/end", self.close, "Ctrl+Q"),
        ]

    def _refresh(self) -> None:
        self.menus.refresh()
        session = self.files.session
        # Qt reads "[*]" as the place of the mark for unsaved work, and a doubled one as itself.
        name = session.workspace.name.replace("[*]", "[*][*]") if session else ""
        self.setWindowTitle(f"{name}[*] — Marshal" if session else "Marshal[*]")
        self.setWindowModified(bool(session and session.history.modified))

    def _offer_problems(self) -> None:
        self.problems.follow(self.files.session.workspace if self.files.session else None)

    def _announce_encoder(self) -> None:
        self.menus.refresh()
        if session := self.files.session:
            session.told.emit("The encoder is installed, so Marshal now reads steps by their meaning.")
            session.encoder_installed.emit()

    def _find(self) -> None:
        show_palette(self, self.menus.commands.values(), self.bench.entries if self.bench else lambda _: [])

    def _edit_settings(self) -> None:
        edit_settings(self, self.settings, self._given_name)
        self._apply_user_name()
        self._choose(self.settings.theme)

    def _apply_user_name(self) -> None:
        os.environ[NAME_VARIABLE] = self.settings.name or self._given_name

    def _shortcuts(self) -> None:
        show_shortcuts(self, self.menus.commands.values())

    def _tour(self) -> None:
        if self.bench:
            self.tour.start(self.bench)

    def _postpone_tour(self, subject: object) -> None:
        """Learning has its own next step at each point. The tour comes with the next workspace."""
        if isinstance(subject, NewDocuments):
            self.tour.hide()

    def _note_toured(self) -> None:
        self.settings.toured = True
        self.settings.store()

    def _has_theme(self, theme: str) -> bool:
        return self.settings.theme == theme

    def _choose(self, theme: str) -> None:
        self.settings.theme = theme
        self._apply_theme()
        self.menus.refresh()

    def _apply_theme(self) -> None:
        apply_theme(self.settings.theme)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(bool(urls) and all(url.isLocalFile() for url in urls))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        QTimer.singleShot(0, self, lambda: open_documents(self.files, paths))

    def customEvent(self, event: QEvent) -> None:
        if event.type() == BEFORE_COMMAND and self.files.session:
            self.files.session.flush()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.files.notice_outside_changes()
            self.encoder_offer.notice_arrival()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.close())
        if event.isAccepted():
            self.encoder_offer.stop()
        self.settings.geometry = bytes(self.saveGeometry().data())
        self.settings.store()
