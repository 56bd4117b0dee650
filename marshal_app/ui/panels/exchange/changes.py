"""What changed since another version, and the files' own text for those who want it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, button, choice, row, search_field
from marshal_app.ui.widgets.dialogs import Dialog, run_with_progress
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import Tone
from marshal_core.authoring.reuse import Difference, DifferenceKind, compare
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.text.name_index import matches
from marshal_core.workspace import Workspace

_LOOKS = {
    DifferenceKind.ADDED: ("plus", Tone.GOOD),
    DifferenceKind.REMOVED: ("minus", Tone.BAD),
    DifferenceKind.RENAMED: ("text-aa", Tone.WARN),
    DifferenceKind.MERGED: ("git-merge", Tone.WARN),
    DifferenceKind.MOVED: ("arrow-right", Tone.WARN),
    DifferenceKind.CHANGED: ("pencil-simple", Tone.WARN),
}
_MOST_BYTES = 2_000_000


class ChangesDialog(Dialog):
    """The differences between an older version and the ontology as it now is."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "What changed")
        self.session = session
        self._differences: list[Difference] = []
        self.summary, self.search = Paragraph(role="muted"), search_field("Search the changes")
        self.list: Rows[Difference] = Rows("Changes", Column("", self._cell))
        others = (
            button("Compare with a folder…", self._with_folder),
            button("Compare with files…", self._with_files),
        )
        self.arrange(self.summary, row((self.search, 1), *others), (boxed(self.list), 1))
        self.resize(900, 560)
        self.search.textChanged.connect(self._list)
        self.list.opened.connect(self.accept)

    def compare_with(self, paths: Sequence[Path], name: str) -> None:
        try:
            self._differences = run_with_progress(
                self, "Comparing", lambda: compare(Workspace.open(paths).ontology, self.session.ontology)
            )
            self.summary.setText(
                f"{counted(len(self._differences), 'change')} from {name} to the ontology as it is now."
            )
        except MarshalError as error:
            self._differences = []
            self.summary.setText(str(error))
        self._list()

    def _list(self) -> None:
        query = self.search.text()
        self.list.empty_text = "Nothing matches." if self._differences else "No differences to show."
        found = self._differences
        if query:
            found = [d for d in found if matches(query, f"{self._sentence(d)} {d.area} {d.verb}")]
        self.list.show_rows(found)

    def _with_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "The older version"):
            self.compare_with([Path(folder)], f"“{Path(folder).name}”")

    def _with_files(self) -> None:
        if paths := list(map(Path, QFileDialog.getOpenFileNames(self, "The older version")[0])):
            self.compare_with(paths, f"“{paths[0].name}”")

    def _sentence(self, difference: Difference) -> str:
        return self.session.names.labels.glossed(difference.sentence)

    def _cell(self, difference: Difference) -> Cell:
        symbol, tone = _LOOKS[difference.verb]
        return Cell(self._sentence(difference), symbol, symbol_tone=tone, aside=difference.area)


def show_changes(parent: QWidget, session: Session) -> None:
    """Show what changed since the last save, and go to the change that the user opens."""
    dialog = ChangesDialog(parent, session)
    dialog.compare_with(session.workspace.paths, "the saved files")
    if dialog.run() and (chosen := dialog.list.current()):
        session.reveal(chosen.subject)


def show_source(parent: QWidget, session: Session) -> None:
    """Show the files' text as a save would leave it."""
    files = run_with_progress(parent, "Preparing the files", session.workspace.render)
    dialog, names = Dialog(parent, "Source files"), choice("File", (path.name for path in files))
    text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
    text.setAccessibleName("The file's text")
    text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def turn() -> None:
        data = list(files.values())[names.currentIndex()]
        rest = "\n\n… The rest is too long to show here." if len(data) > _MOST_BYTES else ""
        text.setPlainText(data[:_MOST_BYTES].decode("utf-8-sig", "replace") + rest)

    names.currentIndexChanged.connect(turn)
    turn()
    note = Paragraph("As a save would leave them.", "muted")
    dialog.arrange(row(names, (note, 1)), (text, 1))
    dialog.resize(900, 620)
    dialog.run()
