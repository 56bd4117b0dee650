"""Finding words in the outline."""

from __future__ import annotations

import re
from bisect import bisect_left

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from marshal_app.ui.screens.procedures.outline import OutlineView, Spot
from marshal_app.ui.widgets.controls import icon_button, row, search_field
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, M, Tone, colour

_MOST_MARKED = 500


class FindBar(QFrame):
    """The bar that finds words in the outline and marks them."""

    def __init__(self, view: OutlineView) -> None:
        super().__init__()
        self.view = view
        self.field, self.count = search_field("Find in this procedure"), Label(role="muted")
        self._matches: list[tuple[Spot, Spot]] = []
        buttons = (
            icon_button("caret-up", "Previous match", lambda: self.advance(-1), 14),
            icon_button("caret-down", "Next match", lambda: self.advance(1), 14),
            icon_button("x", "Close the search", self.dismiss, 14),
        )
        self.setProperty("role", "header")
        self.setLayout(row((self.field, 1), self.count, *buttons, gap=XS + 2, margin=(M, XS + 2)))
        self.hide()
        self.field.textChanged.connect(lambda: self.advance(0))
        view.textChanged.connect(self.refresh)

    def begin(self) -> None:
        self.show()
        if self.view.anchor.row == self.view.spot.row and (words := self.view.textCursor().selectedText()):
            self.field.setText(words)
        self.field.setFocus()
        self.field.selectAll()
        self.refresh()

    def dismiss(self) -> None:
        self.view.setFocus()
        self.hide()
        self.view.setExtraSelections([])

    def advance(self, by: int) -> None:
        """Select the next match, the previous one, or with 0 the nearest from the caret on."""
        self.refresh()
        if self._matches:
            index, on_it = self._nearest()
            start, end = self._matches[(index + (by if on_it or by < 0 else 0)) % len(self._matches)]
            self.view.put_caret(end, start)
            self.refresh()

    def refresh(self) -> None:
        if self.isHidden():
            return
        view, query = self.view, self.field.text()
        pattern = re.compile(re.escape(query), re.IGNORECASE)
        self._matches = [
            (Spot(index, found.start()), Spot(index, found.end()))
            for index, each in enumerate(view.rows if query else ())
            for found in pattern.finditer(each.text)
        ]
        (index, on_it), total = self._nearest(), len(self._matches)
        self.count.setText(
            f"{index + 1} of {total}" if on_it else f"{total or 'None'} found" if query else ""
        )
        near = self._matches[max(index - _MOST_MARKED // 2, 0) :][:_MOST_MARKED]
        view.setExtraSelections([self._mark(*match, match[0] == view.anchor and on_it) for match in near])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.advance(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def _nearest(self) -> tuple[int, bool]:
        first, last = sorted((self.view.anchor, self.view.spot))
        index = bisect_left(self._matches, (first, first))
        return index, self._matches[index : index + 1] == [(first, last)]

    def _mark(self, start: Spot, end: Spot, current: bool) -> QTextEdit.ExtraSelection:
        mark, cursor, shade = QTextEdit.ExtraSelection(), self.view.textCursor(), QColor(colour(Tone.WARN))
        cursor.setPosition(self.view.position(start))
        cursor.setPosition(self.view.position(end), QTextCursor.MoveMode.KeepAnchor)
        shade.setAlphaF(0.45 if current else 0.2)
        mark.cursor = cursor
        mark.format.setBackground(shade)
        return mark
