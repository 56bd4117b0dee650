"""Finding words in the outline and its tables."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from marshal_app.ui.screens.procedures.formatting import Formatting
from marshal_app.ui.screens.procedures.outline_text import Spot
from marshal_app.ui.widgets.controls import button, icon_button, row, search_field
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, M, Tone, colour
from marshal_core.authoring.parts import Stretch, parts_of, words_in
from marshal_core.authoring.replacing import Search
from marshal_core.model.spans import plain

_MOST_MARKED = 500


class FindBar(QFrame):
    """The bar that finds words in the outline and marks them."""

    replace_wanted = Signal()

    def __init__(self, formatting: Formatting) -> None:
        super().__init__()
        self.formatting, self.view = formatting, formatting.view
        self.field, self.count = search_field("Find in this procedure"), Label(role="muted")
        self._matches: list[Stretch] = []
        self._shown: tuple[Stretch, Stretch] | None = None  # the last match, and the selection that it made
        buttons = (
            icon_button("caret-up", "Previous match", lambda: self.advance(-1), 14),
            icon_button("caret-down", "Next match", lambda: self.advance(1), 14),
            button("Replace…", self.replace_wanted.emit, "link"),
            icon_button("x", "Close the search", self.dismiss, 14),
        )
        self.setProperty("role", "header")
        self.setLayout(row((self.field, 1), self.count, *buttons, gap=XS + 2, margin=(M, XS + 2)))
        self.hide()
        self.field.textChanged.connect(lambda: self.advance(0))
        self.view.laid_out.connect(self.refresh)

    def wanted(self) -> str:
        """The selected words, or else those that are being looked for."""
        words = "" if self.view.whole_steps() else plain(self.formatting.selected_words())
        return words or (self.field.text() if self.isVisible() else "")

    def begin(self) -> None:
        self.show()
        self.field.setText(self.wanted())
        self.field.setFocus()
        self.field.selectAll()
        self.refresh()

    def dismiss(self) -> None:
        tables = self.formatting.tables
        (tables.view if tables.is_open else self.view).setFocus()
        self.hide()
        self.view.setExtraSelections([])

    def advance(self, by: int) -> None:
        """Select the next match, the previous one, or with 0 the nearest from the caret on."""
        self.refresh()
        if self._matches:
            index, on_it = self._nearest()
            match = self._matches[(index + (by if on_it or by < 0 else 0)) % len(self._matches)]
            # A material's amount and part number take no caret, so its own words are selected.
            is_detail = match.part in ("amount", "part")
            self.formatting.select(Stretch(match.row, "text", 0, 0) if is_detail else match)
            self._shown = match, self.formatting.selection()[0]
            self.refresh()

    def refresh(self) -> None:
        if self.isHidden() or not self.view.has_block_for_each_row():
            return
        search = Search(self.field.text())
        self._matches = [
            Stretch(index, part, *found)
            for index, each in enumerate(self.view.rows)
            for part in parts_of(each.step)
            for found in search.within(each.text if part == "text" else plain(words_in(each.step, part)))
        ]
        (index, on_it), total = self._nearest(), len(self._matches)
        self.count.setText(
            f"{index + 1} of {total}" if on_it else f"{total or 'None'} found" if search.text else ""
        )
        near = self._matches[max(index - _MOST_MARKED // 2, 0) :][:_MOST_MARKED]
        current = self._matches[index] if on_it else None
        self.view.setExtraSelections([self._mark(m, m == current) for m in near if m.part == "text"])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.advance(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)

    def _nearest(self) -> tuple[int, bool]:
        """The index of the first match from the caret on, and whether it is selected."""
        here = self.formatting.selection()[0]
        here = self._shown[0] if self._shown and self._shown[1] == here else here
        index = sum(_order(match) < _order(here) for match in self._matches)
        return index, self._matches[index : index + 1] == [here]

    def _mark(self, match: Stretch, current: bool) -> QTextEdit.ExtraSelection:
        mark, cursor, shade = QTextEdit.ExtraSelection(), self.view.textCursor(), QColor(colour(Tone.WARN))
        cursor.setPosition(self.view.position(Spot(match.row, match.start)))
        cursor.setPosition(self.view.position(Spot(match.row, match.stop)), QTextCursor.MoveMode.KeepAnchor)
        shade.setAlphaF(0.45 if current else 0.2)
        mark.cursor = cursor
        mark.format.setBackground(shade)
        return mark


def _order(stretch: Stretch) -> tuple[int, ...]:
    row, part, start, _ = stretch
    return row, *(part if isinstance(part, tuple) else (-1, ("text", "amount", "part").index(part))), start
