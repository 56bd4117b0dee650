"""The page that shows while no workspace is open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import boxed, button, column, frame, row
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import ICONS, XL, XS, L, M, S

Paths = tuple[Path, ...]
_LEARNING = (
    "Marshal reads your procedures in Word, PDF, Markdown or plain text, learns their vocabulary and their "
    "rules, and shows you their likely mistakes."
)


class WelcomePage(QFrame):
    """The ways to start, and the recent workspaces."""

    def __init__(
        self,
        learning: tuple[Command, Command],
        starts: Sequence[tuple[Command, str]],
        open_paths: Callable[[Paths], object],
    ) -> None:
        super().__init__()
        self.setProperty("role", "chrome")
        logo = QLabel()
        logo.setPixmap(QIcon(str(ICONS / "marshal.svg")).pixmap(64, 64))
        pitch = Label(
            "Checks your procedures and keeps your ontology in order. It suggests, and you decide.", "muted"
        )
        lead, cards = _lead(*learning), [_card(command, text) for command, text in starts]
        self.setFocusProxy(lead.findChildren(QPushButton)[0])
        self.recent: Rows[Paths] = Rows("Recent workspaces", Column("", _recent_cell), lines=2)
        self.recent.empty_text = (
            "What you open will be listed here.\nYou can also drop a folder or files on this window."
        )
        self.recent.setFixedHeight(150)
        self.recent.opened.connect(open_paths)
        self.recent.clicked.connect(lambda index: open_paths(self.recent.rows[index.row()]))
        page = frame(
            column(
                row(logo, column(None, Label("Marshal", "hero"), pitch, None, gap=0), None, gap=L),
                column(lead, row(*((card, 1) for card in cards), gap=M), gap=M),
                column(Label("Recent", "caption"), boxed(self.recent)),
                gap=XL,
            )
        )
        page.setFixedWidth(840)
        self.setLayout(column(None, row(None, page, None), None, margin=XL))

    def show_recent(self, recent: Sequence[Sequence[str]]) -> None:
        self.recent.show_rows([tuple(map(Path, paths)) for paths in recent if paths])


def _lead(own: Command, example: Command) -> QFrame:
    heading = Paragraph("From a folder of documents to a checked library", "heading")
    words = column(heading, Paragraph(_LEARNING, "muted"), gap=XS)
    starts = column(
        button(own.title, own.run, "primary", own.symbol), button(example.title, example.run, "link"), gap=XS
    )
    return frame(row((words, 1), starts, gap=XL, margin=L), "card")


def _card(command: Command, text: str) -> QFrame:
    start = button(command.title, command.run, symbol=command.symbol)
    return frame(column(Paragraph(text, "muted"), None, start, gap=S, margin=L), "card")


def _recent_cell(paths: Paths) -> Cell:
    symbol = "files" if paths[0].suffix else "folder"
    return Cell(", ".join(path.name for path in paths), symbol, detail=str(paths[0].parent))
