"""Cutting, copying and pasting, in the outline and in its open table."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication

from marshal_app.ui.panels.procedures.rich_text import BREAKS
from marshal_app.ui.screens.procedures import step_commands
from marshal_app.ui.screens.procedures.clipboard import (
    packed_table,
    packed_words,
    png,
    unpacked,
    unpacked_words,
)
from marshal_app.ui.screens.procedures.formatting import Formatting
from marshal_core.authoring.table_edits import cropped, pasted
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import StepKind
from marshal_core.model.spans import Span, is_formatted, plain


class Pasting(QObject):
    """The three commands of the clipboard."""

    pictures_pasted = Signal(object)  # from each one's path to its content, or to None for a file

    def __init__(self, formatting: Formatting) -> None:
        super().__init__(formatting)
        self.formatting, self.tables = formatting, formatting.tables
        self.editor, self.view = formatting.editor, formatting.view
        self.view.pasted.connect(self._take)
        self.tables.view.pasted.connect(self._take)

    def copy(self) -> None:
        """Copy the selection or, with nothing selected, the step at the caret."""
        self.editor.session.flush()
        cells = self.tables.view
        if not self.tables.is_open:
            QApplication.clipboard().setMimeData(self.view.createMimeDataFromSelection())
        elif cells.textCursor().hasComplexSelection():
            QApplication.clipboard().setMimeData(packed_table(cropped(cells.table, cells.block())))
        elif words := self.formatting.selected_words():
            QApplication.clipboard().setMimeData(packed_words(words))

    def cut(self) -> None:
        self.copy()
        if self.tables.is_open:
            self.tables.view.textCursor().removeSelectedText()
        elif self.view.copies_steps():
            step_commands.delete(self.editor, self.view.chosen(), "Cut")
        else:
            self.view.textCursor().removeSelectedText()

    def paste(self) -> None:
        (self.tables.view if self.tables.is_open else self.view).paste()

    def _take(self, source: QMimeData) -> None:
        files = [Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]
        try:
            if files or (source.hasImage() and not source.text()):
                self.editor.session.flush()
                self.pictures_pasted.emit(
                    dict.fromkeys(files) or {Path("pasted.png"): png(source.imageData())}
                )
            elif self.tables.is_open:
                self._into_table(source)
            elif self.view.step.kind is StepKind.CODE and not self.view.whole_steps():
                self.view.insertPlainText(source.text().replace("\r\n", "\n").translate(BREAKS))
            else:
                self._into_outline(source)
        except MarshalError as error:
            self.editor.session.warned.emit(str(error))

    def _into_table(self, source: QMimeData) -> None:
        steps = unpacked(source)
        if len(steps) == 1 and (other := steps[0].table):
            self.tables.change("Paste cells", lambda t, at: pasted(t, other, at.rows.start, at.columns.start))
        else:
            self.tables.flush()
            self.formatting.insert("Paste", unpacked_words(source))

    def _into_outline(self, source: QMimeData) -> None:
        view = self.view
        if steps := unpacked(source):
            if not view.whole_steps():
                view.textCursor().removeSelectedText()
            step_commands.paste(self.editor, steps, view.whole_steps())
            return
        spaces = str.maketrans("\n\t", "  ")
        words = tuple(Span(s.text.translate(spaces), s.style, s.target) for s in unpacked_words(source))
        if words:
            step_commands.make_room(self.editor)
        if is_formatted(words):
            self.editor.flush()
            self.formatting.insert("Paste", words)
        elif words:
            self.formatting.leave_link()
            view.insertPlainText(plain(words).translate(BREAKS))
