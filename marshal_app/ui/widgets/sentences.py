"""Lines and buttons whose text wraps, since the Assistant panel is narrow and its sentences are long."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QPushButton, QSizePolicy, QWidget

from marshal_app.ui.widgets.commands import dispatch
from marshal_app.ui.widgets.controls import Part, Slot, column, frame, row
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XL, XS, L, M, S, Tone, glyph


class LineIcon(QWidget):
    """An icon level with the first line of the text beside it. It is painted, so it follows the theme."""

    def __init__(self, symbol: str, tone: Tone, size: int = L) -> None:
        super().__init__()
        self.symbol, self.tone = symbol, tone
        self.setFixedWidth(size)
        self.setMinimumHeight(size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            top = max((self.fontMetrics().height() - self.width() + 1) // 2, 0)
            painter.drawPixmap(0, top, glyph(self.symbol, self.tone, self.width(), self.devicePixelRatioF()))


def icon_line(symbol: str, tone: Tone, text: str, role: str = "", detail: str = "") -> QBoxLayout:
    """An icon beside a sentence, with any detail under it."""
    lines = [Paragraph(text, role), *([Paragraph(detail, "muted")] if detail else [])]
    return row(LineIcon(symbol, tone), (column(*lines, gap=0), 1), gap=XS + 2)


def empty_state(symbol: str, title: str, text: str, *buttons: QWidget) -> QWidget:
    """What stands in the middle of a screen that has nothing to show yet."""
    lines = Paragraph(title, "heading"), Paragraph(text, "muted")
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
    picture = row(None, LineIcon(symbol, Tone.FAINT, 2 * XL), None)
    middle = frame(column(None, picture, *lines, row(None, *buttons, None), None, gap=M))
    middle.setFixedWidth(340)
    return frame(row(None, middle, None))


class WideButton(QPushButton):
    """A sentence to click. Like every button here, it leaves the keyboard with the editor."""

    def __init__(
        self, name: str, contents: QBoxLayout, run: Callable[[], object], role: str = "quiet"
    ) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAccessibleName(name)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._layout = column(contents, margin=(S, XS + 1))
        self.setLayout(self._layout)
        self.clicked.connect(lambda: dispatch(self, run))

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()


def question_card(
    title: str, detail: str, answers: Mapping[str, Callable[[], object]], *below: Part
) -> QWidget:
    """A card with a question, and a button for each answer."""
    heading = column(icon_line("question", Tone.WARN, title, "strong", detail), margin=(S, XS))
    offers = (
        WideButton(text, icon_line("arrow-right", Tone.ACCENT, text), run) for text, run in answers.items()
    )
    return frame(column(heading, *offers, *below, gap=0, margin=XS), "card")


class OptionalSlot(Slot):
    """A slot that hides while it has no content, and is rebuilt only when that changes."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None
        self.hide()

    def show_if(self, content: object, build: Callable[[], QLayout]) -> None:
        if content and content != self._shown:
            self._shown = content
            self.fill(build())
        self.setVisible(bool(content))


def link_row(*buttons: QWidget) -> QLayout:
    """A row of links, from the left."""
    return row(*buttons, None, gap=0)
