"""The manual and the sheet of shortcuts, neither of which needs a network."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import boxed, button, column, frame, row, search_field
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.theme import L
from marshal_resources import manual_folder

INDEX = "README.md"
_PICTURE_WIDTH = 720


class _ManualBrowser(QTextBrowser):
    """A page of the manual, with links to headings and pictures that fit."""

    def doSetSource(
        self, name: QUrl | str, kind: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource
    ) -> None:
        """Qt makes no anchors of Markdown's headings, so a link's heading is looked for here."""
        super().doSetSource(self.source().resolved(QUrl(name)), kind)  # the list of pages needs whole paths
        wanted, block = QUrl(name).fragment(), self.document().begin()
        while wanted and block.isValid():
            anchor = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and anchor == wanted:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top) - L)
                return
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        picture, ratio = QImage.fromData(found), self.devicePixelRatio()
        width = min(picture.width(), round(_PICTURE_WIDTH * ratio))
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


def show_manual(parent: QWidget) -> None:
    folder, dialog = manual_folder(), Dialog(parent, "Manual", 1080)
    listed = re.findall(r"\[([^\]]+)\]\(([\w/-]+\.md)\)", (folder / INDEX).read_text(encoding="utf-8"))
    titles = {folder / name: title for title, name in listed}
    texts = {path: path.read_text(encoding="utf-8").lower() for path in titles}
    pages: Rows[Path] = Rows("Pages of the manual", Column("", titles.__getitem__))
    reader, search = _ManualBrowser(), search_field("Search the manual")
    reader.setAccessibleName("Page of the manual")
    reader.document().setDocumentMargin(L)

    def turn() -> None:
        if page := pages.current():
            reader.setSource(QUrl.fromLocalFile(page))
            reader.moveCursor(QTextCursor.MoveOperation.Start)
            reader.find(search.text())

    def narrow() -> None:
        pages.show_rows([path for path, text in texts.items() if search.text().lower() in text])
        pages.select(pages.selected() or pages.rows[:1])
        turn()

    pages.chosen.connect(turn)
    search.textChanged.connect(narrow)
    reader.sourceChanged.connect(lambda url: pages.select([Path(url.toLocalFile())]))
    side = frame(column(search, (boxed(pages), 1)))
    side.setFixedWidth(230)
    dialog.arrange((row(side, (reader, 1), gap=L), 1), buttons=[button("Close", dialog.reject)])
    dialog.resize(1080, 680)
    narrow()
    dialog.run()


def show_shortcuts(parent: QWidget, commands: Iterable[Command]) -> None:
    dialog = Dialog(parent, "Keyboard shortcuts", 680)
    lines = sorted((c.menu.partition("/")[0], c.title.rstrip("…"), _keys(c)) for c in commands if c.shortcut)
    columns = (Column("Menu", partial(_part, 0), 120), Column("Command", partial(_part, 1)))
    sheet: Rows[tuple[str, str, str]] = Rows("Shortcuts", *columns, Column("Keys", partial(_part, 2), 200))
    search = search_field("Search the shortcuts")

    def narrow() -> None:
        sheet.show_rows([line for line in lines if search.text().lower() in " ".join(line).lower()])

    search.textChanged.connect(narrow)
    dialog.arrange(search, (boxed(sheet), 1))
    dialog.resize(680, 620)
    narrow()
    dialog.run()


def _part(place: int, line: tuple[str, str, str]) -> str:
    return line[place]


def _keys(command: Command) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    return " or ".join(keys.toString(native) for keys in QKeySequence.listFromString(command.keys))
