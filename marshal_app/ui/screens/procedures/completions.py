"""The completions at the caret. They never take the keyboard, so typing and Enter carry on."""

from __future__ import annotations

from msgspec import structs
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame

from marshal_app.ui.panels.looks import SYMBOLS, filing
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import column, row
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, shortened
from marshal_app.ui.widgets.theme import XS, M, S, Tone
from marshal_core.authoring.lines import nested
from marshal_core.authoring.reading import Completion
from marshal_core.model.names import Kind
from marshal_core.model.procedures import UNNUMBERED

_IN_SIGHT, _WIDTH = 6, 340


class CompletionList(QFrame):
    """The list of completions under the caret."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.view)
        self.editor = editor
        self.wanted = False  # the last key was part of a word, or asked for them
        self._browsed, self._offered_for = False, editor.view.spot
        self.list: Rows[Completion] = Rows("Completions", Column("", self._cell))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        hint = row(Label("Tab takes it   ·   ↑ ↓ choose   ·   Esc closes", "caption"), margin=(M, 2))
        self.setLayout(column(self.list, hint, gap=0, margin=(0, XS)))
        self.hide()
        self.list.clicked.connect(self._take)
        editor.previewed.connect(lambda: self.offer(asked=False) if self.wanted else self.hide())
        editor.view.moved.connect(self.dismiss)
        editor.view.verticalScrollBar().valueChanged.connect(self._position)

    def request(self) -> None:
        """Show the completions because the author asks for them."""
        self.editor.view.setFocus()
        self.wanted = True
        self.offer()

    def offer(self, asked: bool = True) -> None:
        """Show the completions. Unasked, they come only for a word that is begun and not yet whole."""
        editor, checks, (index, at) = self.editor, self.editor.session.checks, self.editor.view.spot
        here, found = editor.view.rows[index], []
        if asked or (here.step.kind not in UNNUMBERED and not here.text[at : at + 1].isalnum()):
            procedure = structs.replace(
                editor.view.procedure, steps=nested(editor.typing.untyped(editor.view.lines))
            )
            found = checks.linker.complete(here.text, at, procedure, here.place, checks.world)
        if not asked:
            whole = any(here.text[offer.start : at].lower() == offer.text.lower() for offer in found[:1])
            found = [offer for offer in found if not whole and at - offer.start > 1]
        self._browsed, self._offered_for = asked, editor.view.spot
        self.list.show_rows(found)
        self.list.select(found[:1])
        self.list.scrollToTop()
        height = self.list.verticalHeader().defaultSectionSize()
        room = int(editor.view.viewport().height() - editor.view.band(index).bottom()) // height - 1
        self.setVisible(bool(found))
        self._position()  # which gives the width that the rows wrap in
        self.list.fit_rows(min(_IN_SIGHT, max(room, 3)))
        self._position()

    def dismiss(self) -> None:
        self.wanted = False
        self.hide()

    def takes(self, event: QKeyEvent) -> bool:
        """Whether the key was for the list. Enter is, only once the author has turned to the list."""
        key = event.key()
        if not self.isHidden() and key == Qt.Key.Key_Tab and self._offered_for != self.editor.view.spot:
            self.offer(asked=False)  # It came hard on a letter, before the list had followed.
        if self.isHidden() or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        browsed = self._browsed and self._offered_for == self.editor.view.spot
        if key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            step = 1 if key == Qt.Key.Key_Down else -1
            self.list.selectRow((self.list.currentIndex().row() + step) % len(self.list.rows))
            self._browsed = True
        elif key == Qt.Key.Key_Tab or (key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and browsed):
            self._take()
        elif key == Qt.Key.Key_Escape:
            self.dismiss()
            self.editor.flush()
        else:
            return False
        return True

    def _take(self) -> None:
        editor, cursor = self.editor, self.editor.view.textCursor()
        self.dismiss()
        if offer := self.list.current():
            cursor.setPosition(
                editor.view.position(editor.view.spot._replace(column=offer.start)),
                QTextCursor.MoveMode.KeepAnchor,
            )
            cursor.insertText(offer.text)

    def _position(self) -> None:
        if (offer := self.list.current()) and not self.isHidden():
            editor, cursor = self.editor, self.editor.view.textCursor()
            cursor.setPosition(editor.view.position(editor.view.spot._replace(column=offer.start)))
            line, room = editor.view.cursorRect(), editor.view.viewport().rect()
            self.adjustSize()
            self.resize(min(_WIDTH, room.width() - 2 * S), self.sizeHint().height())
            left = min(editor.view.cursorRect(cursor).left() - 34, room.width() - self.width() - S)
            below = int(editor.view.band(editor.view.spot.row).bottom())
            fits = below + self.height() < room.height()
            self.move(QPoint(max(left, S), below if fits else max(line.top() - self.height() - XS, 0)))

    def _cell(self, offer: Completion) -> Cell:
        session, (kind, name) = self.editor.session, offer.ref
        known = kind is Kind.INSTANCE and name in session.ontology.instances
        aside = (
            "not possible here"
            if not offer.possible
            else shortened(filing(session, name), 18)
            if known
            else ""
        )
        tone = Tone.TEXT if offer.possible else Tone.MUTED
        return Cell(offer.text, SYMBOLS.get(kind, "list-numbers"), tone, aside=aside.replace("_", " "))
