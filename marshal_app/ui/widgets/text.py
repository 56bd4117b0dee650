"""Text that stays text: Qt would read markup in a label or tooltip, and an ampersand as a mnemonic."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel, QSizePolicy

_BREAK = "\u200b"
_LONGEST = 600  # characters that are laid out
_NARROWEST = 40  # pixels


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
    """The text cut to a number of characters, where `elided` would cut it."""
    if len(text) <= limit:
        return text
    kept = 0 if _is_sentence(text) else (limit - 1) // 2
    return f"{text[: limit - 1 - kept]}…{text[len(text) - kept :]}"


def elided(text: str, metrics: QFontMetrics, width: int) -> str:
    """The text on one line. A sentence is cut at its end, and a name in its middle, so that its end shows."""
    cut = Qt.TextElideMode.ElideRight if _is_sentence(text) else Qt.TextElideMode.ElideMiddle
    return metrics.elidedText(text[:_LONGEST].replace("\n", " "), cut, width)


@lru_cache(maxsize=1024)
def wrapped(text: str, font: QFont, width: int, most: int) -> tuple[str, ...]:
    """The text in at most so many lines, of which only the last may be cut. A name breaks at underscores."""
    text, metrics, width = text[:_LONGEST].replace("\n", " "), QFontMetrics(font), max(width, _NARROWEST)
    if metrics.horizontalAdvance(text) <= width:
        return (text,) if text else ()
    marked = re.sub(r"(?<=[^_]_)(?!_)", _BREAK, text)
    layout, option = QTextLayout(marked, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    starts: list[int] = []
    while len(starts) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(2 * line.textStart())
    layout.endLayout()
    units = marked.encode("utf-16-le", "replace")  # which is what Qt counts
    *lines, last = (
        units[start:stop].decode("utf-16-le", "replace").replace(_BREAK, "").rstrip()
        for start, stop in pairwise([*starts, len(units)])
    )
    return (*lines, elided(last, metrics, width + 1))


def comma_parts(text: str, whole: Iterable[str] = ()) -> list[str]:
    """The entries of a list that was typed with commas. Those in `whole` may have commas of their own."""
    known = map(re.escape, sorted(filter(None, whole), key=len, reverse=True))
    entries = re.findall(rf"\s*({'|'.join([*known, '[^,]*'])})\s*(?:,|$)", text)
    return list(dict.fromkeys(filter(None, map(str.strip, entries))))


def _is_sentence(text: str) -> bool:
    return text.count(" ") > 5 or ", " in text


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
        fitting = elided(self.text(), self.fontMetrics(), area.width() + 1)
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
