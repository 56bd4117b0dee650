"""The half of a step's details where the author corrects how it was understood."""

from __future__ import annotations

from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from marshal_app.ui.panels.procedures.captions import role_title
from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.panels.procedures.parameters import offered, spelled, term_named, variables
from marshal_app.ui.screens.procedures import step_commands
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.fields import Fields, form, form_label
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.conditions import ConditionEditor
from marshal_app.ui.widgets.controls import choice, field, frame, icon_button, row
from marshal_app.ui.widgets.theme import XS, icon
from marshal_core.authoring.corrections import CONDITIONAL, parameters_of, with_target
from marshal_core.authoring.reading import confirmed
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import TRUE
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Link, Step, StepKind, with_link
from marshal_core.simulation import actions_at, arguments_at
from marshal_core.text.grammar import capitalised
from marshal_core.text.name_index import matches
from marshal_core.text.wording import action_name, categories_text

_TARGETS = {StepKind.ACTION: Kind.ACTION, StepKind.CALL: Kind.PROCEDURE}


class LinkForm(QFrame):
    """The form for a step's kind, its action and arguments, and its condition."""

    def __init__(self, editor: Editor, fields: Fields) -> None:
        super().__init__()
        self.editor, self.view, self.fields = editor, editor.view, fields
        self.session, self.checks = editor.session, editor.session.checks
        self.kind = choice("Kind of step")
        for look in KINDS.values():
            self.kind.addItem(icon(look.symbol, look.tone), look.title)
        again = icon_button("arrows-clockwise", "Read the words again", self._reread, 16)
        self.which = choice("Which of the step's actions")
        self.target = CompletingField("Action or procedure", self._targets, "Press Down for a list")
        self.condition = ConditionEditor(self.session.names, "Condition", "What should be so")
        self.times = field("Times", "How often, or at most")
        self.arguments: list[CompletingField] = []
        self._adder = icon_button("plus", "Add another action to this step", self._add_action, 16)
        remover = icon_button("minus", "Remove this action from the step", self._remove_action, 16)
        kind = frame(row((self.kind, 1), self._adder, again, gap=XS))
        self._part = frame(row((self.which, 1), remover, gap=XS))
        self._form = form(
            {
                "Kind": kind,
                "Part": self._part,
                "Action": self.target,
                "Condition": self.condition,
                "Times": self.times,
            }
        )
        self.setLayout(self._form)
        self.kind.activated.connect(self._take_kind)
        self.which.activated.connect(lambda _: self.refresh())
        self.condition.changed.connect(self._take_condition)
        fields.bind(self.target, self._take_target)
        fields.bind(self.times, self._take_times)
        fields.bind_conditions(self.condition)

    def refresh(self) -> None:
        step, ontology, kind = self.view.step, self.session.ontology, _TARGETS.get(self.view.step.kind)
        spell = partial(spelled, self.session.names)
        self.kind.setCurrentIndex(list(KINDS).index(step.kind))
        self._list_actions(step)
        link = self._link()
        self._show_row(self.target, kind.capitalize() if kind else "")
        title = "Until" if step.kind in (StepKind.WAIT, StepKind.REPEAT) else "Condition"
        self._show_row(self.condition, title if step.kind in CONDITIONAL else "")
        self._show_row(self.times, "Times" if step.kind is StepKind.REPEAT else "")
        self.fields.show(self.target, self._target_text())
        self.fields.show(self.times, "" if step.times is None else str(step.times))
        self.condition.show_formula(step.condition or TRUE, variables(self.view.procedure))
        parameters = parameters_of(ontology, step.kind, link.target)
        while len(self.arguments) < len(parameters):
            self._add_argument(len(self.arguments))
        for line, parameter, argument in zip(self.arguments, parameters, self._given(), strict=False):
            line.setAccessibleName(f"Argument: {role_title(parameter.name)}")
            line.setPlaceholderText(f"Any {categories_text(ontology, parameter.categories)}")
            self._show_row(line, capitalised(role_title(parameter.name)))
            self.fields.show(line, argument and spell(Kind.INSTANCE, argument))
        for line in self.arguments[len(parameters) :]:
            self._show_row(line, "")

    def _list_actions(self, step: Step) -> None:
        names = [action_name(self.session.ontology, step, index) for index in range(len(step.links))]
        index = self._index()
        self.which.clear()
        self.which.addItems([f"{n} of {len(names)}: {name}" for n, name in enumerate(names, 1)])
        self.which.setCurrentIndex(index)
        self._show_row(self._part, "Part" if len(names) > 1 else "")
        self._adder.setVisible(step.kind is StepKind.ACTION and bool(step.links))

    def _add_action(self) -> None:
        step = self.view.step
        self._change(with_link(step, len(step.links), Link("")))
        self.which.setCurrentIndex(len(step.links))
        self.refresh()
        self.target.setFocus()

    def _remove_action(self) -> None:
        step, index = self.view.step, self._index()
        self._change(structs.replace(step, links=step.links[:index] + step.links[index + 1 :]))

    def _index(self) -> int:
        """Which of the step's links the form shows."""
        return max(min(self.which.currentIndex(), len(self.view.step.links) - 1), 0)

    def _link(self) -> Link:
        return self.view.step.links[self._index()] if self.view.step.links else Link("")

    def _target_text(self) -> str:
        kind, name = _TARGETS.get(self.view.step.kind), self._link().target
        if kind is None or not name:
            return ""
        return (
            self.session.titles(name) if kind is Kind.PROCEDURE else spelled(self.session.names, kind, name)
        )

    def _show_row(self, widget: QWidget, title: str) -> None:
        self._form.setRowVisible(widget, bool(title))
        if isinstance(label := self._form.labelForField(widget), QLabel):
            label.setText(title)

    def _add_argument(self, index: int) -> None:
        line = CompletingField("", partial(self._arguments, index))
        self._form.addRow(form_label(""), line)
        self.setTabOrder(self.arguments[-1] if self.arguments else self.times, line)
        self.arguments.append(line)
        self.fields.bind(line, partial(self._take_argument, index))

    def _given(self) -> list[str]:
        count = len(parameters_of(self.session.ontology, self.view.step.kind, self._link().target))
        return [*self._link().arguments, *[""] * count][:count]

    def _targets(self, text: str) -> list[str]:
        """The actions that can be done here come first."""
        kind, ontology = _TARGETS[self.view.step.kind], self.session.ontology
        if kind is Kind.PROCEDURE:
            query = "" if text == self._target_text() else text
            titles = {n: self.session.titles(n) for n in sorted(ontology.procedures) if n != self.editor.name}
            return [title for name, title in titles.items() if matches(query, f"{title} {name}")]
        names = [
            *actions_at(self.checks.world, self.view.procedure, self.view.place),
            *sorted(ontology.actions),
        ]
        return offered(self.session.names, kind, names, text, self._link().target)

    def _arguments(self, index: int, text: str) -> list[str]:
        step, editor, ontology = self.view.step, self.editor, self.session.ontology
        if step.kind is StepKind.ACTION:
            names = arguments_at(
                self.checks.world,
                editor.view.procedure,
                editor.view.place,
                self._link().target,
                self._given(),
                index,
            )
        else:
            wanted = ontology.procedures[self._link().target].parameters[index]
            options = wanted.options or self.checks.world.instances(wanted.categories)
            names = [*(choice.name for choice in editor.view.procedure.parameters), *options]
        return offered(self.session.names, Kind.INSTANCE, names, text, self._given()[index])

    def _change(self, step: Step) -> None:
        """What is set by hand is confirmed."""
        self.editor.change("Correct a step", confirmed(step))
        self.refresh()

    def _row(self) -> range:
        return range(self.view.spot.row, self.view.spot.row + 1)

    def _reread(self) -> None:
        step_commands.reread(self.editor, self._row())

    def _take_kind(self, index: int) -> None:
        step_commands.set_kind(self.editor, self._row(), list(KINDS)[index])

    def _take_target(self, text: str) -> None:
        kind, ontology = _TARGETS[self.view.step.kind], self.session.ontology
        titled = self.session.titles.named(text) if kind is Kind.PROCEDURE else None
        name = titled or self.session.names[kind].resolve(text)
        if not name or not text:
            raise ChangeError(
                f"There is no {kind} called “{text}”."
                if text
                else f"Choose the {kind}, or another kind of step."
            )
        spans = self.view.marks(self.view.rows[self.view.spot.row]).spans
        said = [ref.name for _, _, ref in spans if ref.kind is Kind.INSTANCE]
        step = self.view.step
        self._change(
            step if name == self._link().target else with_target(ontology, step, self._index(), name, said)
        )

    def _take_argument(self, index: int, text: str) -> None:
        if (name := text and term_named(self.session.names, self.view.procedure, text)) is None:
            raise ChangeError(f"There is no instance called “{text}”.")
        step, arguments = self.view.step, self._given()
        actor = name if step.actor and step.actor == arguments[index] else step.actor
        arguments[index] = name
        link = Link(self._link().target, tuple(arguments))
        self._change(with_link(structs.replace(step, actor=actor), self._index(), link))

    def _take_times(self, text: str) -> None:
        if text and not (text.isdecimal() and len(text) < 10):
            raise ChangeError(f"“{text}” is not a whole number of times.")
        self._change(structs.replace(self.view.step, times=int(text) if text else None))

    def _take_condition(self) -> None:
        formula = self.condition.formula
        self._change(structs.replace(self.view.step, condition=None if formula == TRUE else formula))
