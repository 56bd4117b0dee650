"""How a procedure's standing and a redline look."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QTextBrowser

from marshal_app.ui.widgets.theme import Tone, colour
from marshal_core.formats import redlines
from marshal_core.model.approval import State
from marshal_core.model.redlines import RedlineRow

STATES = {
    State.DRAFT: ("pencil-simple", Tone.MUTED),
    State.IN_REVIEW: ("hourglass", Tone.ACCENT),
    State.CHANGES_REQUESTED: ("arrow-u-up-left", Tone.WARN),
    State.APPROVED: ("circle-wavy-check", Tone.GOOD),
    State.UNRECORDED: ("circle-wavy-question", Tone.WARN),
    State.CHANGED: ("circle-wavy-warning", Tone.BAD),
    State.WITHDRAWN: ("prohibit", Tone.BAD),
}


class RedlineView(QTextBrowser):
    """A redline in the theme's colours."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Redline")
        self.setOpenLinks(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_rows(self, rows: Sequence[RedlineRow], whole: bool) -> None:
        shades = (colour(tone).name() for tone in (Tone.GOOD, Tone.BAD, Tone.MUTED, Tone.BORDER))
        self.setHtml(redlines.table(rows, redlines.Colours(*shades), whole))
