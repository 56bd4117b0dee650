"""An open workspace on screen: the rail, the screens and the Assistant panel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget, QToolButton, QWidget

from marshal_app.ui.panels.assistant.panel import AssistantPanel
from marshal_app.ui.panels.exchange.commands import exchange_commands
from marshal_app.ui.panels.importing.commands import import_commands
from marshal_app.ui.panels.review.threads import comment_on_selection, subject_of
from marshal_app.ui.screens.insights.screen import InsightsScreen
from marshal_app.ui.screens.learn.screen import LearnScreen
from marshal_app.ui.screens.library.screen import LibraryScreen
from marshal_app.ui.screens.ontology.screen import OntologyScreen
from marshal_app.ui.screens.procedures.screen import ProceduresScreen
from marshal_app.ui.screens.review.screen import ReviewScreen
from marshal_app.ui.screens.runs.screen import RunsScreen
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.shell.settings import WindowSettings
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.commands import Command, Entry
from marshal_app.ui.widgets.controls import column, row, split
from marshal_app.ui.widgets.theme import XS, S, Tone, colour, icon, scaled
from marshal_core.model.names import Ref

# In the order of the rail. Each brings its own commands and palette entries.
SCREENS: tuple[Callable[[Session], Screen], ...] = (
    ProceduresScreen,
    OntologyScreen,
    ReviewScreen,
    InsightsScreen,
    LibraryScreen,
    RunsScreen,
    LearnScreen,
)


class Workbench(QWidget):
    """The `SCREENS` of one session, between the rail and the Assistant panel."""

    changed = Signal()  # something that commands depend on

    def __init__(self, session: Session, show_palette: Callable[[], None]) -> None:
        super().__init__()
        self.session = session
        self.screens = [screen(session) for screen in SCREENS]
        first = ProceduresScreen if session.ontology.procedures else OntologyScreen
        self.current = self.screens[SCREENS.index(first)]
        self.rail = Rail(self.screens, self.go, show_palette)
        self.panel = AssistantPanel(session)
        self._stack = QStackedWidget()
        for screen in self.screens:
            self._stack.addWidget(screen)
            screen.changed.connect(self._advise)
        self.setLayout(row(self.rail, (split((self._stack, 600), (self.panel, 310), growing=0), 1), gap=0))
        session.revealing.connect(self._reveal)
        for signal in (session.edited, session.found):
            signal.connect(self.rail.refresh)
        for signal in (session.edited, session.found, session.selected):
            signal.connect(self.changed)

    def go(self, screen: Screen) -> None:
        self.session.flush()
        self.current = screen
        self.rail.buttons[screen].setChecked(True)
        self._stack.setCurrentWidget(screen)
        self.panel.in_review, self.panel.advice = screen.lists_findings, screen.advice
        screen.enter()
        self.panel.invalidate()
        self.changed.emit()

    def _advise(self) -> None:
        if self.panel.advice != self.current.advice:
            self.panel.advice = self.current.advice
            self.panel.invalidate()
        self.changed.emit()

    def take_over(self, earlier: Workbench) -> None:
        """Go to where the user was before the workspace was read again."""
        subject, screen = earlier.session.subject, self.screens[earlier.screens.index(earlier.current)]
        self.go(screen)
        if isinstance(subject, Caret):  # Its step may have gone.
            subject = Caret(subject.procedure)
        if isinstance(subject, Ref | Caret) and screen.shows(subject):
            screen.reveal(subject)

    def entries(self, query: str) -> list[Entry]:
        return [entry for screen in self.screens for entry in screen.entries(query)]

    def commands(self) -> list[Command]:
        session, history = self.session, self.session.history
        return [
            Command(
                "Undo",
                "Edit/history",
                session.undo,
                "Ctrl+Z",
                "arrow-u-up-left",
                enabled=lambda: history.done,
                caption=lambda: f"Undo {history.done[-1].label}" if history.done else "Undo",
                repeats=True,
            ),
            Command(
                "Redo",
                "Edit/history",
                session.redo,
                "Ctrl+Shift+Z; Ctrl+Y",
                "arrow-u-up-right",
                enabled=lambda: history.undone,
                caption=lambda: f"Redo {history.undone[-1].label}" if history.undone else "Redo",
                repeats=True,
            ),
            Command(
                "Comment…",
                "Edit/comment",
                partial(comment_on_selection, self, session),
                "Ctrl+Alt+M",
                "chat-circle",
                partial(subject_of, session),
            ),
            Command("Search this screen", "Edit/find", lambda: self.current.search(), "Ctrl+F"),
            *(
                Command(
                    f"Go to {screen.title}", "View/go", partial(self.go, screen), f"Ctrl+{key}", screen.symbol
                )
                for key, screen in enumerate(self.screens, 1)
            ),
            Command(
                "Assistant panel",
                "View/panels",
                self._toggle_panel,
                "Ctrl+J",
                checked=lambda: not self.panel.isHidden(),
            ),
            *import_commands(self, session),
            *exchange_commands(self, session),
            *(command for screen in self.screens for command in screen.commands()),
            *(command for page in self.panel.pages for command in page.commands()),
        ]

    def _toggle_panel(self) -> None:
        self.panel.setVisible(self.panel.isHidden())
        self.changed.emit()

    def _reveal(self, subject: object) -> None:
        if screen := next((screen for screen in self.screens if screen.shows(subject)), None):
            self.go(screen)
            screen.reveal(subject)


class RailButton(QToolButton):
    """A button of the rail, with a count of what waits."""

    def __init__(self, title: str, symbol: str, run: Callable[[], object]) -> None:
        super().__init__()
        self.count = 0
        self.setText(title)
        self.setAccessibleName(title)
        self.setIcon(icon(symbol))
        self.setIconSize(QSize(24, 24))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.toggled.connect(lambda on: self.setIcon(icon(symbol, Tone.ACCENT if on else Tone.MUTED)))
        self.clicked.connect(lambda: run())

    def show_count(self, count: int) -> None:
        self.count = count
        self.setAccessibleDescription(f"{count} waiting" if count else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.count:
            text = str(self.count) if self.count < 1000 else "999+"
            font = scaled(self.font(), 0.85, bold=True)
            width = max(QFontMetrics(font).horizontalAdvance(text) + S, 16)
            pill = QRect(min(self.width() // 2 + 6, self.width() - width), 3, width, 16)
            with QPainter(self) as painter:
                paint_pill(painter, pill, Tone.BUTTON, 8)
                painter.setFont(font)
                painter.setPen(colour(Tone.ON_BUTTON))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


class Rail(QFrame):
    """The column of buttons that switches between screens."""

    def __init__(
        self, screens: Sequence[Screen], go: Callable[[Screen], None], find: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setProperty("role", "rail")
        self.buttons = {
            screen: RailButton(screen.title, screen.symbol, partial(go, screen)) for screen in screens
        }
        for button in self.buttons.values():
            button.setCheckable(True)
            button.setAutoExclusive(True)
        finder = RailButton("Find", "magnifying-glass", find)
        finder.setToolTip("Find a command or a name (Ctrl+K)")
        widest = max(
            QFontMetrics(scaled(self.font(), 0.9, bold=True)).horizontalAdvance(s.title) for s in screens
        )
        for button in (*self.buttons.values(), finder):
            button.setFixedWidth(widest + 2 * S + XS)
        self.setLayout(column(*self.buttons.values(), None, finder, gap=XS, margin=(XS, S)))

    def refresh(self) -> None:
        for screen, button in self.buttons.items():
            button.show_count(screen.badge())


def remember_layout(bench: Workbench, settings: WindowSettings) -> None:
    """Put the panes back, and from now on note where the user drags them."""
    bench.panel.setVisible(not settings.assistant_hidden)
    splitters = {"bench": bench.findChild(QSplitter, options=Qt.FindChildOption.FindDirectChildrenOnly)}
    for screen in bench.screens:
        splitters |= {f"{screen.title} {n}": each for n, each in enumerate(screen.findChildren(QSplitter))}
    for key, splitter in splitters.items():
        if splitter:
            _remember_sizes(splitter, key, settings.panes)


def _remember_sizes(splitter: QSplitter, key: str, panes: dict[str, list[int]]) -> None:
    if len(sizes := panes.get(key, [])) == splitter.count() and all(0 < size < 100_000 for size in sizes):
        splitter.setSizes(sizes)
    splitter.splitterMoved.connect(lambda: panes.update({key: splitter.sizes()}))
