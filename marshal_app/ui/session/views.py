"""The base classes of screens and of the Assistant panel's pages."""

from __future__ import annotations

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command, Entry


class View(QWidget):
    """A widget that shows part of a session, and refreshes on its `signals` while it is in sight."""

    def __init__(self, session: Session, *signals: SignalInstance) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        for signal in signals:
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        """Bring what is shown up to date."""

    def commands(self) -> list[Command]:
        """What a screen or an Assistant page adds to the menus, the shortcuts and the palette."""
        return []

    def invalidate(self) -> None:
        """Refresh now if in sight, or else on coming into sight."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.refresh()


class AssistantPage(View):
    """A page of the Assistant panel. To add one, list its class in `panels.assistant.panel.PAGES`."""

    def speaks_about(self, subject: object) -> bool:
        """Whether the page shows while this is selected."""
        raise NotImplementedError


class Screen(View):
    """A screen of the rail. To add one, list its class in `shell.workbench.SCREENS`."""

    changed = Signal()  # something of its own that its commands depend on

    title: str
    symbol: str  # the name of a Phosphor icon
    introduction = ""  # its stop on the tour, if it has one
    advice = ""  # what the Assistant panel says while nothing is selected, in place of the findings
    lists_findings = False  # so the Assistant panel need not repeat them

    def entries(self, query: str) -> list[Entry]:
        """The names that the palette should offer for what was typed."""
        return []

    def badge(self) -> int:
        """The count on the screen's button in the rail."""
        return 0

    def shows(self, subject: object) -> bool:
        """Whether `reveal` can go to the subject."""
        return False

    def reveal(self, subject: object) -> None:
        """Go to the subject. The screen is in sight by then."""

    def enter(self) -> None:
        """Take the keyboard, as the user comes to the screen."""

    def search(self) -> None:
        """Put the cursor in the search field."""
