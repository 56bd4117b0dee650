"""The base class of the Learn screen's stages."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.controls import Part, frame, row
from marshal_app.ui.widgets.theme import L, M


class Stage(View):
    """One stage of the way from documents to a checked library. To add one, list it in `screen.STAGES`."""

    finished = Signal()  # the next stage should come forward

    title: str
    advice = ""  # what the Assistant panel says meanwhile

    def is_done(self) -> bool:
        """Whether the workspace has what this stage gives, so that its tab has a tick."""
        return False

    def enter(self) -> None:
        """Take the keyboard."""

    def search(self) -> None:
        """Put the cursor in the search field."""


def footer(*parts: Part) -> QFrame:
    """The bar under a stage, which ends in the one thing to do next."""
    return frame(row(*parts, gap=M, margin=(L, M)), "footer")
