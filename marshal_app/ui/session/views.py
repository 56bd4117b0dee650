"""What a screen of the rail, and a page of the Assistant panel, has to provide."""

from __future__ import annotations

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command, Entry


class View(QWidget):
    """Shows part of a session. Out of sight it only notes that it is stale."""

    def __init__(self, session: Session, *signals: SignalInstance) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        for signal in signals:
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        """Bring what is shown up to date."""

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.refresh()


class AssistantPage(View):
    def speaks_about(self, subject: object) -> bool:
        raise NotImplementedError


class Screen(View):
    """Built with a session alone, and listed in shell.workbench.SCREENS."""

    changed = Signal()  # something of its own that its commands depend on

    title: str
    symbol: str
    lists_findings = False  # so the Assistant panel need not repeat them

    def commands(self) -> list[Command]:
        return []

    def pages(self) -> list[AssistantPage]:
        """Pages for the Assistant panel."""
        return []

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
