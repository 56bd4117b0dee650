"""Fields that commit as the cursor leaves them, and keep what could not be committed."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QTextEdit, QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.conditions import ConditionEditor
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, M
from marshal_core.model.errors import MarshalError

_POPUP = Qt.FocusReason.PopupFocusReason


class WrappingField(QTextEdit):
    """Wrapped text without a frame, as tall as its lines. Shift+Enter breaks a line."""

    returnPressed = Signal()

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def text(self) -> str:
        return self.toPlainText()

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.returnPressed.emit()
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        self.setFixedHeight(max(int(self.document().size().height()), self.fontMetrics().height()) + 1)


Field = QLineEdit | WrappingField


class Fields(QObject):
    """A form's fields. Text that was refused stays with its subject, until the author comes back."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.problem = Paragraph(role="error")
        self.problem.setParent(parent)
        self.problem.hide()
        self._takers: dict[Field, Callable[[str], object]] = {}
        self._shown: dict[Field, str] = {}
        self._refused: dict[Hashable, dict[Field, str]] = {}
        self.subject: Hashable = None
        self._busy = False
        self._form = parent
        session.flushing.connect(self._flush)

    def bind(self, field: Field, take: Callable[[str], object]) -> None:
        """Pass a field's changed text to `take`, which refuses it with a MarshalError or with False."""
        self._takers[field], self._shown[field] = take, ""
        field.installEventFilter(self)
        entered = field.entered if isinstance(field, CompletingField) else field.returnPressed
        entered.connect(partial(self._commit, field))

    def bind_conditions(self, editor: ConditionEditor) -> None:
        self._takers[editor.field], self._shown[editor.field] = lambda _: editor.commit(), ""

    def turn_to(self, subject: Hashable) -> None:
        """Change the subject, before its texts are shown."""
        if subject != self.subject:
            if waiting := {
                field: field.text() for field, text in self._shown.items() if field.text() != text
            }:
                self._refused[self.subject] = waiting
            self.subject, returning = subject, self._refused.pop(subject, {})
            for field in self._shown:
                self._shown[field] = ""
                field.setText(returning.get(field, ""))
            self.problem.hide()

    def show(self, field: Field, text: str) -> None:
        if field.text() == self._shown[field] != text:
            field.setText(text)
            text = field.text()  # A field does not hold every text exactly.
        self._shown[field] = text

    def commit(self) -> None:
        for field in list(self._takers):
            self._commit(field)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() is not _POPUP:
            self.commit()
        return False

    def _flush(self) -> None:
        """Out of sight a form is stale, so what it refused must wait until it is back."""
        if self._form.isVisible():
            self.commit()

    def _commit(self, field: Field) -> None:
        text, shown = field.text(), self._shown[field]
        if text == shown or self._busy:
            return
        self._shown[field], self._busy = text, True
        try:
            self.problem.hide()
            if self._takers[field](text.strip()) is False:
                self._shown[field] = shown
            elif not field.text():
                self._shown[field] = ""
        except MarshalError as error:
            self._shown[field] = shown
            self.problem.setText(str(error))
            self.problem.show()
        finally:
            self._busy = False


def form(rows: dict[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(M)
    layout.setVerticalSpacing(XS)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, widget in rows.items():
        layout.addRow(form_label(title), widget)
    return layout


def form_label(title: str) -> Label:
    label = Label(title, "muted")
    label.setFixedHeight(label.fontMetrics().height() + 10)
    return label
