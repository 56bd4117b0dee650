"""The form for an action: what it involves, what it needs and what it results in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.actions.roles import Roles
from marshal_app.ui.panels.checking.breakage import Breakage
from marshal_app.ui.panels.ontology.editing import name_field
from marshal_app.ui.panels.ontology.signature import SignatureForm
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.conditions import ConditionEditor
from marshal_app.ui.widgets.controls import Part, Slot, button, column, row, scrolling, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XL, L
from marshal_core.authoring.fields import name_from_text, predicate_from_text
from marshal_core.model.changes import SetAction, SetNote, SetPredicate
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import Action, Atom, Formula, Quantified, conjuncts, ground, timed, walk
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref, legal_name
from marshal_core.model.records import Note, Origin
from marshal_core.text.wording import condition_text, display, role, term_text


class ActionForm(Form):
    """Changes the named action or, without a name, makes one. What the form cannot edit is shown and kept."""

    def __init__(
        self, parent: QWidget, session: Session, name: str = "", start: Action | None = None
    ) -> None:
        ontology = session.ontology
        title = f"The action “{display(ontology, Ref(Kind.ACTION, name))}”" if name else "New action"
        super().__init__(parent, title, "Save the action" if name else "Create", 760)
        self.session, self.action = session, name
        self.origin: Origin | None = None
        self.afterwards: Callable[[str], list[Change]] = lambda name: []  # in the undo step that creates it
        self._kept = action = ontology.actions[name] if name else start or Action()
        self.name, self._name_box = name_field()
        self.needs = ConditionEditor(session.names, "Needs", "Add what must be so", units=False)
        self.results = ConditionEditor(session.names, "Results", "Add what becomes so", effect=True)
        self.needs.formula, self.results.formula = action.precondition, action.effect
        self.roles = Roles(session.names, self._may_drop, self._bound_inside)
        self.roles.show_parameters(action.parameters, saved=bool(name))
        self.breakage = Breakage(session, self._revision) if name else None
        self._follow({})
        self.roles.changed.connect(self._follow)
        self.needs.changed.connect(self._reconsider)
        self.results.changed.connect(self._reconsider)
        self._offers = {editor: Slot() for editor in (self.needs, self.results)}
        for editor, offer in self._offers.items():
            offer.hide()
            editor.not_understood.connect(partial(self._offer_predicate, editor))
            editor.field.textChanged.connect(offer.hide)

    def show_form(self) -> str:
        """The action's name, unless the form was cancelled."""
        hint = "Write statements about the things by what they are called, such as “crew is holding tool”."
        predicate = button("New kind of statement…", self._new_predicate, "link", "plus")
        left = column(
            self._name_box,
            section("Involves: each thing's category, and what it is called", self.roles),
            *self._unchangeable(),
            None,
            gap=L,
        )
        right = column(
            section("Needs", self.needs, self._offers[self.needs]),
            section("Results", self.results, self._offers[self.results]),
            column(Paragraph(hint, "muted"), row(predicate, None), gap=0),
            None,
            gap=L,
        )
        if self.action:
            self._name_box.hide()
        body = scrolling(row((left, 2), (right, 3), gap=XL), margin=0)
        self.resize(920, min(600, self.screen().availableSize().height() - 60))
        saved = self.ask((body, 1), *filter(None, [self.breakage]), commit=self._save)
        return self.action if saved else ""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        (self.needs if self.action else self.name).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter belongs to the fields, so that finishing one does not close the form. Ctrl+Enter confirms."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier or self.confirm.hasFocus():
            self.accept()
        else:
            self.focusNextChild()

    def _new_predicate(self) -> None:
        SignatureForm(self, self.session).show_form()

    def _offer_predicate(self, editor: ConditionEditor, text: str) -> None:
        new, offer = predicate_from_text(text, self.roles.parameters), self._offers[editor]
        if new and offer.isHidden() and legal_name(new.wording) not in self.session.ontology.predicates:
            title = f"Add “{new.wording}” as a new kind of statement"
            offer.fill(
                row(
                    take := button(title, partial(self._create_predicate, editor, text), "link", "plus"), None
                )
            )
            offer.show()
            QWidget.setTabOrder(editor.field, take)
        if not offer.isHidden():
            editor.problem.hide()

    def _create_predicate(self, editor: ConditionEditor, text: str) -> None:
        if new := predicate_from_text(text, self.roles.parameters):
            name, labelling = name_from_text(Kind.PREDICATE, new.wording)
            changes = [SetPredicate(name, new.signature), *labelling]
            if self.session.attempt(f"Create the predicate “{name}”", changes):
                editor.add(new.statement)
                editor.setFocus()

    def _unchangeable(self) -> list[Part]:
        ontology, action = self.session.ontology, self._kept
        lines = [f"It also involves {role(ontology, variable)}." for variable in action.variables]
        if action.duration is not None:
            lines.append(f"It takes time: {condition_text(ontology, action.duration)}.")
            lines.append("A new need applies at its start, and a new result at its end.")
        return [section("Kept as it is", *(Paragraph(line, "muted") for line in lines))] if lines else []

    def _follow(self, names: Mapping[str, str]) -> None:
        variables = (*self.roles.parameters, *self._kept.variables)
        for editor in (self.needs, self.results):
            editor.show_formula(ground(editor.formula, names), variables)
        kept = self._kept
        self._kept = structs.replace(
            kept,
            precondition=ground(kept.precondition, names),
            effect=ground(kept.effect, names),
            duration=kept.duration and ground(kept.duration, names),
        )
        self._reconsider()

    def _reconsider(self) -> None:
        self.complain("")
        if self.breakage:
            self.breakage.reconsider()

    def _bound_inside(self) -> set[str]:
        """The variables that are not parameters."""
        parts = (*walk(self.needs.formula), *walk(self.results.formula))
        inner = (v for part in parts if isinstance(part, Quantified) for v in part.variables)
        return {variable.name for variable in (*self._kept.variables, *inner)}

    def _may_drop(self, variable: str) -> bool:
        formulas = (self.needs.formula, self.results.formula, *filter(None, [self._kept.duration]))
        using = [part for formula in formulas for part in conjuncts(formula) if variable in walk(part)]
        if using:
            ontology = self.session.ontology
            said = listed([f"“{condition_text(ontology, part)}”" for part in using[:3]])
            self.complain(f"First remove what is said about {term_text(ontology, variable)}: {said}.")
        return not using

    def _revision(self, name: str = "") -> list[Change]:
        kept, needs, results = self._kept, self.needs.formula, self.results.formula
        if kept.duration is not None:
            needs, results = (
                timed(needs, kept.precondition, "at start"),
                timed(results, kept.effect, "at end"),
            )
        action = structs.replace(kept, parameters=self.roles.parameters, precondition=needs, effect=results)
        return [SetAction(name or self.action, action, tuple(role.origin for role in self.roles.roles))]

    def _save(self) -> None:
        self.roles.settle(strictly=True)
        if not all([self.needs.commit(), self.results.commit()]):
            raise ChangeError("A statement is not understood. Finish it, or clear its field.")
        self._require_settable(self.results.formula)
        if self.action:
            self.session.do(f"Change the action “{self.action}”", self._revision())
            return
        name, labelling = name_from_text(Kind.ACTION, self.name.text())
        if name in self.session.ontology.actions:
            raise ChangeError(f"The action “{name}” already exists.")
        label = " ".join(self.name.text().split()) if labelling else ""
        note = Note(label, origin=self.origin, draft=True)
        blank = [SetAction(name, Action()), SetNote(Ref(Kind.ACTION, name), note)]
        changes = [*blank, *self._revision(name), *self.afterwards(name)]
        self.session.do(f"Create the action “{name}”", changes)
        self.action = name

    def _require_settable(self, effect: Formula) -> None:
        for part in set(conjuncts(effect)) - set(conjuncts(self._kept.effect)):
            for atom in (term for term in walk(part) if isinstance(term, Atom)):
                if atom.predicate in self.session.desk.world.schema.rules:
                    said = condition_text(self.session.ontology, atom)
                    raise ChangeError(
                        f"“{said}” follows from other facts by a rule, so no action can set it."
                    )
