"""Choosing which objects to replace, and seeing which others follow."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, button, column, row, search_field, section
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.authoring.reuse.counterparts import Counterpart
from marshal_core.model.formulas import is_variable
from marshal_core.model.names import Kind
from marshal_core.text.name_index import matches
from marshal_core.text.wording import categories_text, fact_text

Follow = Callable[[Mapping[str, str]], dict[str, Counterpart]]


class Replacing(QWidget):
    """`follow` gives a counterpart for every object, from those that were chosen."""

    changed = Signal()

    def __init__(
        self, session: Session, objects: Sequence[str], follow: Follow, parameters: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self.ontology, self.named = session.ontology, session.desk.named
        self._names = session.names[Kind.INSTANCE]
        self._follow, self._parameters = follow, parameters
        self.chosen: dict[str, str] = {}
        self.found = follow(self.chosen)
        self._offered: list[str] = []
        self.objects: Rows[str] = Rows("Objects", Column("", self._object), lines=2)
        self.candidates: Rows[str] = Rows("Replace with", Column("", self._candidate))
        self.candidates.empty_text = "Nothing matches."
        self.search, self._caption = search_field("Search replacements"), Label(role="caption")
        self._reset = button("Undo my choices", self._forget, "link")
        self._reset.setEnabled(False)
        lower = column(row((self._caption, 1), self._reset), self.search, boxed(self.candidates), gap=XS)
        self.setLayout(column((section("Objects", boxed(self.objects)), 3), (lower, 2)))
        self.objects.show_rows(objects)
        self.objects.select(objects[:1])
        self.objects.chosen.connect(self._offer)
        self.objects.opened.connect(lambda: self.search.setFocus())
        self.search.textChanged.connect(self._filter)
        self.candidates.follow_search(self.search)
        self.candidates.chosen.connect(self._choose)
        self._offer()

    @property
    def replacements(self) -> dict[str, str]:
        return {old: new.name for old, new in self.found.items()}

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the search field chooses a replacement. It must not also confirm the form."""
        event.setAccepted(event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter))

    def _object(self, old: str) -> Cell:
        new, because = self.found[old]
        if new == old:
            kinds = categories_text(self.ontology, self.ontology.instances.get(old, ()), "parameter")
            return Cell(self.named(old), "equals", detail=f"Stays · {kinds}")
        why = "your choice" if old in self.chosen else fact_text(self.ontology, because) if because else ""
        text = f"{self.named(old)} → {self.named(new)}"
        symbol = "push-pin" if old in self.chosen else "arrow-right"
        return Cell(text, symbol, symbol_tone=Tone.ACCENT, detail=why or "It has the same part in this one")

    def _candidate(self, name: str) -> Cell:
        kinds = (
            "parameter"
            if is_variable(name)
            else categories_text(self.ontology, self.ontology.instances[name], "")
        )
        return Cell(self.named(name), aside=kinds)

    def _offer(self) -> None:
        """Every instance, those of the nearest categories first."""
        if (old := self.objects.current()) is None:
            return
        ontology, instances = self.ontology, self.ontology.instances
        own = instances.get(self.found[old].name, ()) or instances.get(old, ())
        nearness = {
            kinds: max((ontology.proximity(a, b) for a in own for b in kinds), default=0.0)
            for kinds in set(instances.values())
        }
        ranked = sorted(self._names.ordered, key=lambda name: -nearness[instances[name]])
        self._offered = [*dict.fromkeys([*self._parameters, *[old] * is_variable(old)]), *ranked]
        self._caption.setText(f"Replace {self.named(old)} with")
        self.search.clear()
        self._filter()

    def _filter(self) -> None:
        query = self.search.text()
        found = {*self._names.find(query)}
        found.update(
            name for name in (*self._parameters, *self.objects.rows) if matches(query, self.named(name))
        )
        self.candidates.show_rows([name for name in self._offered if name in found])
        if old := self.objects.current():
            self.candidates.scrollToTop()
            self.candidates.select([self.found[old].name])

    def _choose(self) -> None:
        old, new = self.objects.current(), self.candidates.current()
        if old and new and self.chosen.get(old) != new:
            self._update(self.chosen | {old: new})

    def _forget(self) -> None:
        self._update({})
        self._filter()

    def _update(self, chosen: dict[str, str]) -> None:
        self.chosen, self.found = chosen, self._follow(chosen)
        self._reset.setEnabled(bool(chosen))
        self.objects.viewport().update()
        self.changed.emit()
