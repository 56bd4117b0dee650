"""A condition or an effect as a list of plain statements, with a field that adds one as it is typed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.controls import Slot, column, frame, icon_button, row
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XS
from marshal_core.authoring.condition_completer import ConditionCompleter
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import TRUE, Compound, Formula, Term, conjuncts
from marshal_core.text.name_index import NameIndex
from marshal_core.text.wording import condition_text


class Chips(Slot):
    """Short texts, one under another, each with a button that asks for its removal."""

    removed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.hide()

    def show_texts(self, texts: list[str]) -> None:
        if texts != self.texts:
            self.texts = texts
            self.fill(column(*map(self._chip, range(len(texts))), gap=2))
            self.setVisible(bool(texts))

    def _chip(self, index: int) -> QWidget:
        remover = icon_button("x", f"Remove: {self.texts[index]}", partial(self.removed.emit, index), 12)
        parts = row((Paragraph(self.texts[index]), 1), remover, gap=XS)
        parts.setContentsMargins(7, 2, 0, 2)
        return frame(parts, "chip")


class ConditionEditor(QWidget):
    """An editor of a formula's statements.

    `changed` tells of the user's changes to `formula`. Parts that cannot be typed are kept as they are.
    """

    changed = Signal()
    not_understood = Signal(str)  # by words that mean nothing to it

    def __init__(
        self, name_index: NameIndex, name: str, hint: str = "", *, effect: bool = False, units: bool = True
    ) -> None:
        super().__init__()
        self.ontology = name_index.ontology
        self.formula: Formula = TRUE
        self._completer = ConditionCompleter(name_index, (), effect, units)
        self._offered: dict[str, Formula] = {}
        self._list, self.problem = Chips(), Paragraph(role="error")
        self.field = CompletingField(name, self._offers, hint)
        self.setLayout(column(self._list, self.field, self.problem, gap=2))
        self.setFocusProxy(self.field)
        self._list.removed.connect(self._remove)
        self.problem.hide()
        self.field.entered.connect(self.commit)
        self.field.textChanged.connect(self.problem.hide)
        self.field.installEventFilter(self)

    def show_formula(self, formula: Formula, variables: Sequence[Parameter] = ()) -> None:
        self.formula = formula
        self._completer.variables = {variable.name: variable for variable in variables}
        self._list.show_texts([condition_text(self.ontology, part) for part in conjuncts(formula)])

    @property
    def statements(self) -> list[str]:
        return self._list.texts

    def commit(self) -> bool:
        """Add what was typed. Words that do not make one statement stay in the field, with the reason."""
        if not (text := self.field.text().strip()):
            return True
        if (formula := self._offered.get(text) or self._completer.meaning(text)) is None:
            meanings = self._completer.meanings(text)
            self.problem.show_text(
                "That could mean several things. Press Down to choose one."
                if meanings
                else "Marshal knows no such statement. Name a thing, then what is so about it."
            )
            if not any(meaning.complete for meaning in meanings):
                self.not_understood.emit(text)
            return False
        self.add(formula)
        return True

    def add(self, formula: Formula) -> None:
        """In place of what was typed."""
        self.field.clear()
        self._offered = {}
        self._change([*conjuncts(self.formula), *conjuncts(formula)])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusOut and not self.field.popup.isVisible():
            self.commit()
        return False

    def _offers(self, text: str) -> list[str]:
        self._offered = {}
        for meaning in self._completer.meanings(text):
            self._offered.setdefault(condition_text(self.ontology, meaning.formula), meaning.formula)
        return list(self._offered)

    def _remove(self, index: int) -> None:
        self.field.setFocus()
        self._change([part for at, part in enumerate(conjuncts(self.formula)) if at != index])

    def _change(self, parts: Sequence[Term]) -> None:
        first, *others = tuple(dict.fromkeys(parts)) or (TRUE,)
        formula = first if not others and isinstance(first, Formula) else Compound("and", (first, *others))
        self.show_formula(formula, list(self._completer.variables.values()))
        self.changed.emit()
