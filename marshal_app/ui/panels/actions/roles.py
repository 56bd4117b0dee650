"""The things that an action involves: a role and a category for each."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import count, pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.controls import button, column, field, icon_button, row
from marshal_app.ui.widgets.theme import XS
from marshal_core.authoring.fields import EITHER, categories_as_typed, category_offers, existing_name
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Parameter
from marshal_core.model.names import Kind, legal_name, unused
from marshal_core.text.name_index import NameIndex


class Role(QWidget):
    """`parameter` is what its fields last said that made sense. `origin` is its place in the saved action."""

    def __init__(self, name_index: NameIndex, parameter: Parameter, origin: int | None, number: int) -> None:
        super().__init__()
        self.name_index, self.parameter, self.origin = name_index, parameter, origin
        self.title = field(f"Name of thing {number}", "Called", parameter.name[1:])
        self.category = CompletingField(
            f"Category of thing {number}", partial(category_offers, name_index), "Any category"
        )
        self.category.setText(categories_as_typed(name_index, parameter.categories))
        self._given = self.title.text(), self.category.text(), parameter

    def categories(self) -> tuple[str, ...]:
        """Raises ChangeError. A category that the files never declare stays, unless it is retyped."""
        text = self.category.text().strip()
        if text == self._given[1]:
            return self._given[2].categories
        return tuple(
            existing_name(self.name_index, Kind.CATEGORY, part) for part in text.split(EITHER) if part
        )

    def variable(self, taken: Collection[str]) -> str:
        """What it is called, or else its category, with a number if that is taken."""
        text = self.title.text().strip().strip("‹›?")
        if text and text == self._given[0] and self._given[2].name.lower() not in taken:
            return self._given[2].name
        stem = "?" + legal_name(text or next(iter(self.parameter.categories), "thing"))
        return unused(stem, taken)


class Roles(QWidget):
    """`may_drop` is asked before a role goes. `reserved` gives the names of the action's other variables."""

    changed = Signal(object)  # from old variables to their new names

    def __init__(
        self, name_index: NameIndex, may_drop: Callable[[str], bool], reserved: Callable[[], Collection[str]]
    ) -> None:
        super().__init__()
        self.name_index, self._may_drop, self._reserved = name_index, may_drop, reserved
        self.roles: list[Role] = []
        self._lines, self._numbers = column(gap=XS), count(1)
        self._more = button("Add a thing", self._add_blank, "link", "plus")
        self.setLayout(column(self._lines, row(self._more, None), gap=XS))

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(line.parameter for line in self.roles)

    def show_parameters(self, parameters: Sequence[Parameter], *, saved: bool) -> None:
        for place, parameter in enumerate(parameters):
            self._add(parameter, place if saved else None)
        self.settle()

    def settle(self, *, strictly: bool = False) -> None:
        """Read the fields. A category that is not known raises ChangeError, or else leaves the former one."""
        before = self.parameters
        for line in self.roles:
            try:
                line.parameter = Parameter(line.parameter.name, line.categories())
            except ChangeError:
                if strictly:
                    raise
            others = [other.parameter.name for other in self.roles if other is not line]
            taken = {name.lower() for name in (*others, *self._reserved())} - {line.parameter.name.lower()}
            name = line.variable(taken)
            line.parameter = Parameter(name, line.parameter.categories)
            line.title.setPlaceholderText(name[1:])
        if self.parameters != before:
            self.changed.emit({old.name: new.name for old, new in zip(before, self.parameters, strict=True)})

    def _add(self, parameter: Parameter, origin: int | None) -> Role:
        line = Role(self.name_index, parameter, origin, number := next(self._numbers))
        remover = icon_button("x", f"Remove thing {number}", lambda: self._drop(line), 14)
        line.setLayout(row((line.category, 3), (line.title, 2), remover, gap=XS))
        line.title.editingFinished.connect(self.settle)
        line.category.textChanged.connect(lambda: self.settle())
        line.category.entered.connect(line.title.setFocus)
        self.roles.append(line)
        self._lines.addWidget(line)
        for earlier, later in pairwise((self._more, line.category, line.title, remover, self._more)):
            QWidget.setTabOrder(earlier, later)
        return line

    def _add_blank(self) -> None:
        line = self._add(Parameter(""), None)
        line.show()
        line.category.setFocus()
        self.settle()

    def _drop(self, line: Role) -> None:
        if self._may_drop(line.parameter.name):
            self._more.setFocus()
            self.roles.remove(line)
            line.hide()
            self.changed.emit({})
