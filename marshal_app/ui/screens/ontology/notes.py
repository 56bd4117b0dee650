"""The definition and the synonyms of something, kept as soon as the cursor leaves them."""

from __future__ import annotations

from msgspec import structs
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import column, field, row
from marshal_app.ui.widgets.text import Label, comma_parts
from marshal_app.ui.widgets.theme import L, S
from marshal_core.model.changes import SetNote
from marshal_core.model.names import Ref
from marshal_core.model.records import Note


class NoteEditor(QWidget):
    """The fields for a name's definition and synonyms."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._ref: Ref | None = None
        self._note = Note()
        self.definition = QPlainTextEdit()
        self.definition.setAccessibleName("Definition")
        self.definition.setPlaceholderText("Definition: say what belongs here, and what does not.")
        self.definition.setTabChangesFocus(True)
        self.definition.setMinimumHeight(48)
        self.synonyms = field("Synonyms", "With commas between")
        caption = Label(
            "Synonyms and translations" if session.workspace.sources.iris else "Synonyms", "muted"
        )
        self.setLayout(column(self.definition, row(caption, (self.synonyms, 1)), margin=(L, S)))
        self.definition.installEventFilter(self)
        self.synonyms.editingFinished.connect(self._commit)
        session.flushing.connect(self._commit)

    def show_note(self, ref: Ref) -> None:
        note = self.session.ontology.notes.get(ref, Note())
        if (ref, note) != (self._ref, self._note):
            self._ref, self._note = ref, note
            self.definition.setPlainText(note.definition)
            self.synonyms.setText(", ".join(note.synonyms))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusOut:
            self._commit()
        return False

    def _commit(self) -> None:
        document, ontology = self.definition.document(), self.session.ontology
        if (
            self._ref
            and ontology.declares(self._ref)
            and (document.isModified() or self.synonyms.isModified())
        ):
            # Only what was typed in is read back, since a field does not hold every text exactly.
            note = ontology.notes.get(self._ref, Note())
            if document.isModified():
                note = structs.replace(note, definition=self.definition.toPlainText().strip())
            if self.synonyms.isModified():
                names = comma_parts(self.synonyms.text(), note.synonyms)
                note = structs.replace(note, synonyms=tuple(names))
            document.setModified(False)
            self.synonyms.setModified(False)
            self._note = note
            self.session.attempt(f"Describe “{self._ref.name}”", [SetNote(self._ref, note)])
