"""One sheet of an import: what each column means, over its first rows."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QScrollArea

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.controls import choice, frame
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, M, S
from marshal_core.formats.tables.mapping import ColumnMapping, ColumnRole, Content, SheetMapping, as_predicate
from marshal_core.formats.tables.sheet import Sheet, text_of
from marshal_core.model.names import Kind

_MEANINGS: dict[str, tuple[ColumnRole, Content | None]] = {
    "Name": (ColumnRole.NAME, None),
    "Category": (ColumnRole.CATEGORY, None),
    "Label": (ColumnRole.LABEL, None),
    "Definition": (ColumnRole.DEFINITION, None),
    "Fact: an instance": (ColumnRole.FACT, Content.INSTANCE),
    "Fact: a number": (ColumnRole.FACT, Content.NUMBER),
    "Fact: a date": (ColumnRole.FACT, Content.DATE),
    "Fact: text": (ColumnRole.FACT, Content.TEXT),
    "Fact: yes or no": (ColumnRole.FACT, Content.TICK),
    "The row's predicate": (ColumnRole.PREDICATE, None),
    "The row's object": (ColumnRole.OBJECT, None),
    "Leave out": (ColumnRole.IGNORE, None),
}
_SHOWN_ROWS = 6


class Columns(QScrollArea):
    changed = Signal()

    def __init__(self, session: Session, sheet: Sheet, guess: SheetMapping) -> None:
        super().__init__()
        self.sheet = sheet
        self.meanings: list[QComboBox] = []
        self.predicates: list[CompletingField] = []
        names, grid = session.names[Kind.PREDICATE], QGridLayout()
        grid.setContentsMargins(S, S, S, XS)
        grid.setHorizontalSpacing(M)
        grid.setVerticalSpacing(XS)
        for at, guessed in enumerate(guess):
            title, fact = sheet.title(at), guessed.role is ColumnRole.FACT
            meaning = choice(f"Meaning of {title}", _MEANINGS)
            meaning.setCurrentIndex(
                list(_MEANINGS.values()).index(
                    (guessed.role, guessed.content or Content.TEXT if fact else None)
                )
            )
            predicate = CompletingField(f"Predicate for {title}", names.offers, "Predicate")
            predicate.setText(names.typed(guessed.predicate) or as_predicate(sheet.headings[at]))
            policy = predicate.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            predicate.setSizePolicy(policy)
            cells = (
                Label(" ".join(text_of(row.cells[at]).split()), "muted") for row in sheet.rows[:_SHOWN_ROWS]
            )
            for line, widget in enumerate((Label(title, "strong"), meaning, predicate, *cells)):
                widget.setFixedWidth(168)
                grid.addWidget(widget, line, at)
            if not fact:
                predicate.hide()
            meaning.currentIndexChanged.connect(partial(self._rethink, at))
            predicate.textChanged.connect(lambda: self.changed.emit())
            self.meanings.append(meaning)
            self.predicates.append(predicate)
        grid.setColumnStretch(len(guess), 1)
        grid.setRowStretch(_SHOWN_ROWS + 3, 1)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(frame(grid, "clear"))

    def full_height(self) -> int:
        """With room for the bar that scrolls sideways, so that none is needed downwards."""
        grid, bar = self.widget(), self.horizontalScrollBar()
        return (grid.sizeHint().height() if grid else 0) + bar.sizeHint().height()

    def mapping(self) -> SheetMapping:
        columns = []
        for meaning, predicate in zip(self.meanings, self.predicates, strict=True):
            role, content = _MEANINGS[meaning.currentText()]
            columns.append(
                ColumnMapping(role, predicate.text().strip() if role is ColumnRole.FACT else "", content)
            )
        return tuple(columns)

    def _rethink(self, at: int, _: int) -> None:
        self.predicates[at].setVisible(self.mapping()[at].role is ColumnRole.FACT)
        self.changed.emit()
