"""The form for a predicate and its signature."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from marshal_app.ui.panels.ontology.forms import name_field
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.controls import button, choice, column, field, icon_button, row, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Paragraph
from marshal_core.authoring.fields import (
    EITHER,
    categories_as_typed,
    category_offers,
    existing_name,
)
from marshal_core.model.changes import SetPredicate
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import NUMBER, Parameter, Predicate
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref, legal_name
from marshal_core.model.usage import definitions_using
from marshal_core.text.wording import signature_phrase


class PredicateForm(Form):
    """The form that makes a predicate or, given the name of one, changes what it takes."""

    def __init__(self, parent: QWidget, session: Session, predicate: str | None = None) -> None:
        title = session.names.spoken(f"What “{predicate}” takes") if predicate else "New predicate"
        super().__init__(parent, title, "Change" if predicate else "Create", 600)
        self.session, self.predicate = session, predicate
        signature = (
            session.ontology.predicates[predicate] if predicate else Predicate((Parameter(""), Parameter("")))
        )
        self._results: dict[str, tuple[str, ...] | None] = {
            "Holds or does not": None,
            "Has a number": (NUMBER,),
        }
        if signature.result is not None and not signature.numeric:
            self._results[f"Has {EITHER.join(signature.result) or 'any instance'}"] = signature.result
        self.name, self._name_box = name_field(predicate or "")
        self.value = choice("Value", self._results)
        self.value.setCurrentIndex(list(self._results.values()).index(signature.result))
        self.reading = Paragraph()
        self._more = button("Add an argument", lambda: self._add(Parameter("")), "link", "plus")
        self._lines = column()
        self.places: list[tuple[QWidget, CompletingField, QLineEdit]] = []
        for parameter in signature.parameters:
            self._add(parameter)
        self.name.textChanged.connect(self._read_back)
        self.value.currentIndexChanged.connect(self._read_back)

    def show_form(self) -> bool:
        self._read_back()
        parts = (
            self._name_box,
            section("Arguments: the category that each takes", self._lines, row(self._more, None)),
            section("Value", self.value),
            section("Its facts read", self.reading),
        )
        if self.predicate:
            self._name_box.hide()
        return self.ask(*parts, None, commit=self._save)

    def _add(self, parameter: Parameter) -> None:
        number = len(self.places) + 1
        offers = partial(category_offers, name_index := self.session.names)
        categories = CompletingField(f"Category of argument {number}", offers, "Anything")
        categories.setText(categories_as_typed(name_index, parameter.categories))
        categories.textChanged.connect(self._read_back)
        categories.entered.connect(self.accept)
        role = field(f"Role of argument {number}", "Role (optional)", parameter.name.removeprefix("?"))
        line = QWidget()
        place = (line, categories, role)
        remover = icon_button("x", f"Remove argument {number}", lambda: self._drop(place), 14)
        line.setLayout(row((categories, 2), (role, 1), remover))
        self.places.append(place)
        self._lines.addWidget(line)
        if self.isVisible():
            line.show()
            categories.setFocus()
            self._read_back()

    def _drop(self, place: tuple[QWidget, CompletingField, QLineEdit]) -> None:
        self.places.remove(place)
        place[0].hide()
        self._read_back()

    def _read_back(self) -> None:
        typed = tuple(Parameter("", tuple(filter(None, [line.text().strip()]))) for _, line, _ in self.places)
        signature = Predicate(typed, self._results[self.value.currentText()])
        self.reading.setText(
            signature_phrase(self.session.ontology, self.name.text().strip() or "…", signature)
        )

    def _signature(self) -> Predicate:
        parameters: dict[str, Parameter] = {}
        for _, line, role in self.places:
            typed = line.text().split(EITHER) if line.text().strip() else []
            categories = tuple(existing_name(self.session.names, Kind.CATEGORY, text) for text in typed)
            stem = "?" + legal_name(role.text().strip() or next(iter(categories), "thing"))
            name = next(
                n for n in (stem, *(f"{stem}{i + 2}" for i in range(len(parameters)))) if n not in parameters
            )
            parameters[name] = Parameter(name, categories)
        return Predicate(tuple(parameters.values()), self._results[self.value.currentText()])

    def _save(self) -> None:
        session, signature = self.session, self._signature()
        if name := self.predicate:
            self._require_same_shape(name, signature)
            session.do(f"Change what “{name}” takes", [SetPredicate(name, signature)])
        else:
            name, labelling = self.session.new_name(Kind.PREDICATE, self.name.text())
            if name in session.ontology.predicates:
                raise ChangeError(f"The predicate “{name}” already exists.")
            session.do(
                f"Create the predicate “{self.name.text().strip()}”",
                [SetPredicate(name, signature), *labelling],
            )

    def _require_same_shape(self, name: str, signature: Predicate) -> None:
        ontology = self.session.ontology
        old = ontology.predicates[name]
        if (len(old.places), old.result is None) != (len(signature.places), signature.result is None):
            facts = sum(f.predicate == name and len(f.args) == len(old.places) for f in ontology.facts)
            users = [counted(facts, "fact")] if facts else []
            users += definitions_using(ontology, Ref(Kind.PREDICATE, name))
            if users:
                raise ChangeError(
                    f"It is used by {', '.join(users[:3])}, "
                    "so its number of arguments and its value must stay."
                )
