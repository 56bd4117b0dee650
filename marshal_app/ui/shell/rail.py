"""The rail that switches between screens."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QToolButton

from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.cells import paint_pill
from marshal_app.ui.widgets.controls import column
from marshal_app.ui.widgets.theme import XS, S, Tone, colour, icon, scaled


class RailButton(QToolButton):
    def __init__(self, title: str, symbol: str, run: Callable[[], object]) -> None:
        super().__init__()
        self.count = 0
        self.setText(title)
        self.setAccessibleName(title)
        self.setIcon(icon(symbol))
        self.setIconSize(QSize(24, 24))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setFixedWidth(76)
        self.toggled.connect(lambda on: self.setIcon(icon(symbol, Tone.ACCENT if on else Tone.MUTED)))
        self.clicked.connect(lambda: run())

    def show_count(self, count: int) -> None:
        self.count = count
        self.setAccessibleDescription(f"{count} waiting" if count else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.count:
            text, font = (
                str(self.count) if self.count < 1000 else "999+",
                scaled(self.font(), 0.85, bold=True),
            )
            width = max(QFontMetrics(font).horizontalAdvance(text) + S, 16)
            pill = QRect(min(self.width() // 2 + 6, self.width() - width), 3, width, 16)
            with QPainter(self) as painter:
                paint_pill(painter, pill, Tone.BUTTON, 8)
                painter.setFont(font)
                painter.setPen(colour(Tone.ON_BUTTON))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


class Rail(QFrame):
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
        self.setLayout(column(*self.buttons.values(), None, finder, gap=XS, margin=(XS, S)))

    def refresh(self) -> None:
        for screen, button in self.buttons.items():
            button.show_count(screen.badge())
