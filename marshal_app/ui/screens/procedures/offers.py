"""The completions at the caret. They never take the keyboard, so typing and Enter carry on."""

from __future__ import annotations

from msgspec import structs
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame

from marshal_app.ui.panels.looks import SYMBOLS, filing
from marshal_app.ui.screens.procedures.manuscript import Manuscript
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import column, row
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, shortened
from marshal_app.ui.widgets.theme import XS, M, S, Tone
from marshal_core.authoring.lines import nested
from marshal_core.authoring.reading.readings import Completion
from marshal_core.model.names import Kind
from marshal_core.model.procedures import REMARKS

_IN_SIGHT, _WIDTH = 6, 340


class Offers(QFrame):
    def __init__(self, page: Manuscript) -> None:
        super().__init__(page)
        self.page = page
        self.wanted = False  # the last key was part of a word, or asked for them
        self._browsed, self._offered_for = False, page.spot
        self.list: Rows[Completion] = Rows("Completions", Column("", self._cell))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        hint = row(Label("Tab takes it   ·   ↑ ↓ choose   ·   Esc closes", "caption"), margin=(M, 2))
        self.setLayout(column(self.list, hint, gap=0, margin=(0, XS)))
        self.hide()
        self.list.clicked.connect(self._take)
        page.glanced.connect(lambda: self.offer(asked=False) if self.wanted else self.hide())
        page.moved.connect(self.dismiss)
        page.verticalScrollBar().valueChanged.connect(self._position)

    def offer(self, asked: bool = True) -> None:
        """Unasked, they come only for a word that has been begun and is not yet whole."""
        page, checks, (index, at) = self.page, self.page.session.checks, self.page.spot
        here, found = page.rows[index], []
        if asked or (here.step.kind not in REMARKS and not here.text[at : at + 1].isalnum()):
            procedure = structs.replace(page.procedure, steps=nested(page.untyped_lines()))
            found = checks.linker.complete(here.text, at, procedure, here.place, checks.world)
        if not asked:
            whole = any(here.text[offer.start : at].lower() == offer.text.lower() for offer in found[:1])
            found = [offer for offer in found if not whole and at - offer.start > 1]
        self._browsed, self._offered_for = asked, page.spot
        self.list.show_rows(found)
        self.list.select(found[:1])
        self.list.scrollToTop()
        height = self.list.verticalHeader().defaultSectionSize()
        room = int(page.viewport().height() - page.band(index).bottom()) // height - 1
        self.list.setFixedHeight(min(len(found), _IN_SIGHT, max(room, 3)) * height)
        self.setVisible(bool(found))
        self._position()

    def dismiss(self) -> None:
        self.wanted = False
        self.hide()

    def takes(self, event: QKeyEvent) -> bool:
        """Whether the key was for the list. Enter is, only once the author has turned to the list."""
        key = event.key()
        if not self.isHidden() and key == Qt.Key.Key_Tab and self._offered_for != self.page.spot:
            self.offer(asked=False)  # It came hard on a letter, before the list had followed.
        if self.isHidden() or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        browsed = self._browsed and self._offered_for == self.page.spot
        if key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            step = 1 if key == Qt.Key.Key_Down else -1
            self.list.selectRow((self.list.currentIndex().row() + step) % len(self.list.rows))
            self._browsed = True
        elif key == Qt.Key.Key_Tab or (key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and browsed):
            self._take()
        elif key == Qt.Key.Key_Escape:
            self.dismiss()
            self.page.settle()
        else:
            return False
        return True

    def _take(self) -> None:
        page, cursor = self.page, self.page.textCursor()
        self.dismiss()
        if offer := self.list.current():
            cursor.setPosition(
                page.position(page.spot._replace(column=offer.start)), QTextCursor.MoveMode.KeepAnchor
            )
            cursor.insertText(offer.text)

    def _position(self) -> None:
        if (offer := self.list.current()) and not self.isHidden():
            page, cursor = self.page, self.page.textCursor()
            cursor.setPosition(page.position(page.spot._replace(column=offer.start)))
            line, room = page.cursorRect(), page.viewport().rect()
            self.adjustSize()
            self.resize(min(_WIDTH, room.width() - 2 * S), self.sizeHint().height())
            left = min(page.cursorRect(cursor).left() - 34, room.width() - self.width() - S)
            below = int(page.band(page.spot.row).bottom())
            fits = below + self.height() < room.height()
            self.move(QPoint(max(left, S), below if fits else max(line.top() - self.height() - XS, 0)))

    def _cell(self, offer: Completion) -> Cell:
        session, (kind, name) = self.page.session, offer.ref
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
