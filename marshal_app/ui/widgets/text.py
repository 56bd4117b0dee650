"""Text that stays text: Qt would read markup in a label or tooltip, and an ampersand as a mnemonic."""

from __future__ import annotations

import html
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

_BREAK = "\u200b"


def tooltip(text: str) -> str:
    """The text as a tooltip that shows it literally."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def no_mnemonic(text: str) -> str:
    """The text as a button or a menu shows it literally."""
    return text.replace("&", "&&")


def percent(share: float) -> str:
    """A share as a percentage, which rounding never makes 0% or 100%."""
    return ">99%" if 0.995 <= share < 1 else "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def shortened(text: str, limit: int = 48) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


class Label(QLabel):
    """One line, which is cut short where there is no room for it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        return QSize(min(hint.width(), 40), hint.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        fitting = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        self.setToolTip("" if fitting == self.text() else tooltip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, fitting)


class Paragraph(QLabel):
    """Wrapped text. A long name may break too, so that it never widens its panel."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(True)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.setSizePolicy(policy)
        self.setText(text)

    def setText(self, text: str) -> None:
        self.setAccessibleName(text)
        super().setText(re.sub(r"\S{22,}", _breakable, text))

    def show_text(self, text: str) -> None:
        """Show the text, or hide if it is empty."""
        self.setText(text)
        self.setVisible(bool(text))

    def text(self) -> str:
        return super().text().replace(_BREAK, "")


def _breakable(word: re.Match[str]) -> str:
    return _BREAK.join(re.findall(r"[^_]{1,20}_*|_+", word[0]))
