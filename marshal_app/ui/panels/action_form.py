"""The form for an action, and the ways to open it from the Ontology screen and from a step."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import count, pairwise

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.impact import ImpactPreview
from marshal_app.ui.panels.ontology.forms import name_field
from marshal_app.ui.panels.ontology.predicate_form import PredicateForm
from marshal_app.ui.session.selection import Caret, step_at
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.conditions import ConditionEditor
from marshal_app.ui.widgets.controls import (
    Part,
    Slot,
    button,
    column,
    field,
    icon_button,
    row,
    scrolling,
    section,
)
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XL, XS, L
from marshal_core.authoring.fields import (
    EITHER,
    categories_as_typed,
    category_offers,
    existing_name,
    predicate_from_text,
)
from marshal_core.model.changes import SetAction, SetNote, SetPredicate, SetProcedure
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action, Atom, Formula, Quantified, conjuncts, ground, timed, walk
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref, free_name, legal_name, words
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, arguments_of, replaced, targets_of
from marshal_core.model.records import Note, Origin
from marshal_core.model.typed_names import name_from_text
from marshal_core.text.name_index import NameIndex
from marshal_core.text.wording import condition_text, display, role, term_text
from marshal_core.workspace import stamp


def new_action(parent: QWidget, session: Session) -> None:
    if name := ActionForm(parent, session).show_form():
        session.reveal(Ref(Kind.ACTION, name))


def edit_action(parent: QWidget, session: Session, name: str) -> None:
    """Open the form for an action that exists."""
    if name in session.ontology.actions:
        ActionForm(parent, session, name).show_form()


def step_at_caret(session: Session) -> Step | None:
    """The step that the author is at, if it could be an action."""
    if isinstance(caret := session.subject, Caret) and caret.procedure in session.ontology.procedures:
        step = step_at(session.ontology.procedures[caret.procedure], caret.place)
        return step if step and step.kind in (StepKind.TEXT, StepKind.ACTION) else None
    return None


def action_at_caret(session: Session) -> str:
    """The action of the step at the caret, or ""."""
    step = step_at_caret(session)
    targets = targets_of(step) if step else ()
    return next((name for name in targets if name in session.ontology.actions), "")


def new_action_from_step(parent: QWidget, session: Session) -> None:
    """Open the form with the step's verb and the things that it names. The step takes the new action."""
    caret, step, checks = session.subject, step_at_caret(session), session.checks
    if not (isinstance(caret, Caret) and step and (place := caret.place)):
        return
    procedure = session.ontology.procedures[caret.procedure]
    reading = checks.linker.link(step.text, procedure, place, checks.world)
    said = (span.ref.name for span in reading.spans if span.ref.kind is Kind.INSTANCE)
    things = {
        name: _categories(session, procedure, name) for name in (step.actor, *said, *arguments_of(step))
    }
    named = [name for name, categories in things.items() if categories is not None]
    form = ActionForm(parent, session, start=Action(tuple(Parameter("", things[n] or ()) for n in named)))
    arguments = dict(zip(form.roles.roles, named, strict=True))
    verbs = (word.text.lower() for word in reading.unknown if word.kind is Kind.ACTION)
    form.name.setText(next(verbs, " ".join(words(step.text)[:1])))
    form.name.selectAll()
    form.origin = Origin(stamp(), caret.procedure)

    def link(action: str) -> list[Change]:
        given = tuple(arguments.get(role, "") for role in form.roles.roles)
        linked = structs.replace(step, kind=StepKind.ACTION, links=(Link(action, given),), waivers=())
        return [SetProcedure(caret.procedure, replaced(procedure, place, linked))]

    form.afterwards = link
    form.show_form()


def _categories(session: Session, procedure: Procedure, name: str) -> tuple[str, ...] | None:
    """None for an actor who is only words."""
    choice = next((choice for choice in procedure.parameters if choice.name == name), None)
    if choice and (choice.categories or not choice.options):
        return choice.categories
    filed = session.ontology.instances.get(choice.options[0] if choice else name)
    return filed and filed[:1]


class ActionForm(Form):
    """The form that changes an action or, without a name, makes one. It keeps what it cannot edit."""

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
        self.roles = ParameterEditor(session.names, self._may_drop, self._bound_inside)
        self.roles.show_parameters(action.parameters, saved=bool(name))
        self.impact = ImpactPreview(session, self._revision) if name else None
        self._follow({})
        self.roles.changed.connect(self._follow)
        self.needs.changed.connect(self._check_again)
        self.results.changed.connect(self._check_again)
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
            section("Involves: each thing's category and name", self.roles),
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
        saved = self.ask((body, 1), *filter(None, [self.impact]), commit=self._save)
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
        PredicateForm(self, self.session).show_form()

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
            name, labelling = self.session.new_name(Kind.PREDICATE, new.wording)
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
        self._check_again()

    def _check_again(self) -> None:
        self.show_error("")
        if self.impact:
            self.impact.check_again()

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
            self.show_error(f"First remove what is said about {term_text(ontology, variable)}: {said}.")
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
        self.roles.read_fields(strictly=True)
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
                if atom.predicate in self.session.checks.world.schema.rules:
                    said = condition_text(self.session.ontology, atom)
                    raise ChangeError(
                        f"“{said}” follows from other facts by a rule, so no action can set it."
                    )


class ParameterRow(QWidget):
    """The fields for one of an action's parameters.

    `parameter` is what its fields last said that made sense. `origin` is its place in the saved action.
    """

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
        return free_name(stem, taken)


class ParameterEditor(QWidget):
    """The rows for an action's parameters.

    `may_drop` is asked before a role goes. `reserved` gives the names of the action's other variables.
    """

    changed = Signal(object)  # from old variables to their new names

    def __init__(
        self, name_index: NameIndex, may_drop: Callable[[str], bool], reserved: Callable[[], Collection[str]]
    ) -> None:
        super().__init__()
        self.name_index, self._may_drop, self._reserved = name_index, may_drop, reserved
        self.roles: list[ParameterRow] = []
        self._lines, self._numbers = column(gap=XS), count(1)
        self._more = button("Add a thing", self._add_blank, "link", "plus")
        self.setLayout(column(self._lines, row(self._more, None), gap=XS))

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(line.parameter for line in self.roles)

    def show_parameters(self, parameters: Sequence[Parameter], *, saved: bool) -> None:
        for place, parameter in enumerate(parameters):
            self._add(parameter, place if saved else None)
        self.read_fields()

    def read_fields(self, *, strictly: bool = False) -> None:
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

    def _add(self, parameter: Parameter, origin: int | None) -> ParameterRow:
        line = ParameterRow(self.name_index, parameter, origin, number := next(self._numbers))
        remover = icon_button("x", f"Remove thing {number}", lambda: self._drop(line), 14)
        line.setLayout(row((line.category, 3), (line.title, 2), remover, gap=XS))
        line.title.editingFinished.connect(self.read_fields)
        line.category.textChanged.connect(lambda: self.read_fields())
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
        self.read_fields()

    def _drop(self, line: ParameterRow) -> None:
        if self._may_drop(line.parameter.name):
            self._more.setFocus()
            self.roles.remove(line)
            line.hide()
            self.changed.emit({})
