"""A form for the step at the caret: how it is understood, and who does it, with what, to what value."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QLabel, QWidget

from marshal_app.ui.panels.procedures.captions import role_title
from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.panels.procedures.parameters import endings, offered, spelled, term_named, variables
from marshal_app.ui.screens.procedures import step_commands
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.fields import Fields, form, form_label
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.conditions import Chips, ConditionEditor
from marshal_app.ui.widgets.controls import button, choice, column, field, frame, icon_button, row, scrolling
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XL, XS, L, M, S, icon
from marshal_core.authoring.corrections import CONDITIONAL, parameters_of, with_target
from marshal_core.authoring.reading.confirmations import confirmed
from marshal_core.formats.procedures.notation import NotationError, read_duration, read_number
from marshal_core.model.errors import ChangeError, MarshalError
from marshal_core.model.formulas import TRUE
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Link, Quantity, Step, StepKind, targets_of, with_link
from marshal_core.simulation.options import actions_at, arguments_at
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import action_name, categories_text, duration_text, number_text

_PLUS_MINUS = re.compile(r"±|\+/?-")


class StepDetails(QFrame):
    """The form for the step at the caret."""

    closed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor, self.view, self.session = editor, editor.view, editor.session
        self.fields = Fields(self, self.session)
        self.title, self.links = Label(role="strong"), LinkForm(editor, self.fields)
        self.actor = CompletingField("Actor", self._names, "Who does it")
        self.tools = CompletingField("Tools", self._names, "With commas between")
        self.duration = field("Duration", "Such as 5 min")
        self.values = {
            "label": field("What is measured", "What is measured"),
            "unit": field("Unit", "Unit"),
            "nominal": field("Target value", "n ± m"),
            "low": field("Lowest value", "Low"),
            "high": field("Highest value", "High"),
        }
        self.pictures = Chips()
        label, unit, nominal, low, high = self.values.values()
        adder = button("Add a picture…", self.add_pictures, "link", "image")
        right = {
            "Actor": self.actor,
            "Tools": self.tools,
            "Takes": self.duration,
            "Value": frame(row((label, 2), (unit, 1), gap=XS)),
            "Target": frame(
                row((nominal, 3), form_label("from"), (low, 2), form_label("to"), (high, 2), gap=XS + 2)
            ),
            "Pictures": frame(column(self.pictures, row(adder, None), gap=2)),
        }
        self.fields.problem.setMinimumWidth(1)
        closer = icon_button("x", "Close the details", self.closed.emit, 14)
        top = row(self.title, (self.fields.problem, 100), None, closer, gap=M)
        top.setContentsMargins(L, XS, S, 0)
        sides = row((column(self.links, None), 1), (column(form(right), None), 1), gap=XL)
        self.setLayout(column(top, scrolling(sides, margin=(L, XS), gap=0), gap=0))
        self.setProperty("role", "chrome")
        self.setAccessibleName("Step details")
        self.setFocusProxy(self.links.kind)
        self.setMinimumHeight(120)
        self.fields.bind(self.actor, lambda text: self._change("actor", actor=self._term(text)))
        self.fields.bind(self.tools, self._take_tools)
        self.fields.bind(self.duration, self._take_duration)
        for name, line in self.values.items():
            self.fields.bind(line, partial(self._take_value, name))
        self.pictures.removed.connect(self._remove_picture)

    def refresh(self) -> None:
        editor, step, show = self.editor, self.view.step, self.fields.show
        named = partial(spelled, self.session.names, Kind.INSTANCE)
        self.fields.turn_to((editor.name, editor.view.place, step.kind, targets_of(step)))
        if self.isHidden():
            return
        number = editor.view.rows[editor.view.spot.row].number
        self.title.setText(f"Step {number}" if number else step.kind.capitalize())
        self.links.refresh()
        show(self.actor, step.actor and named(step.actor))
        show(self.tools, ", ".join(map(named, step.tools)))
        show(self.duration, "" if step.seconds is None else duration_text(step.seconds))
        for name, line in self.values.items():
            value = getattr(step.quantity or Quantity(), name)
            show(line, "" if value is None else value if isinstance(value, str) else number_text(value))
        self.pictures.show_texts([Path(picture).name for picture in step.pictures])

    def add_pictures(self) -> None:
        kinds = "Pictures (*.png *.jpg *.jpeg *.gif *.bmp)"
        names, _ = QFileDialog.getOpenFileNames(self, "Add pictures", "", kinds)
        self.attach(dict.fromkeys(map(Path, names)))

    def attach(self, pictures: Mapping[Path, bytes | None]) -> None:
        try:
            kept = [self.session.workspace.pictures.keep(*picture) for picture in pictures.items()]
        except MarshalError as error:
            self.session.warned.emit(str(error))
        else:
            self._change("pictures", pictures=tuple(dict.fromkeys((*self.view.step.pictures, *kept))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _change(self, what: str, **fields: object) -> None:
        self.editor.change(f"Change the {what} of a step", structs.replace(self.view.step, **fields))
        self.refresh()

    def _names(self, text: str) -> list[str]:
        own = [choice.name for choice in self.view.procedure.parameters]
        return endings(self.session.names, text, [Kind.INSTANCE], own)

    def _term(self, text: str) -> str:
        """An actor or a tool that the ontology does not know is kept in plain words."""
        return term_named(self.session.names, self.view.procedure, text) or text

    def _take_tools(self, text: str) -> None:
        tools = (self._term(part.strip()) for part in text.split(",") if part.strip())
        self._change("tools", tools=tuple(dict.fromkeys(tools)))

    def _take_duration(self, text: str) -> None:
        try:
            seconds = read_duration(text) if text else None
        except NotationError as error:
            raise ChangeError(error.args[0]) from error
        if seconds is not None and not 0 <= seconds < math.inf:
            raise ChangeError(f"A step cannot take {text}.")
        self._change("duration", seconds=seconds)

    def _take_value(self, name: str, text: str) -> None:
        parts: dict[str, object]
        if name in ("label", "unit"):
            parts = {name: text}
        elif name == "nominal" and len(pair := _PLUS_MINUS.split(text)) == 2:
            nominal, margin = _number(pair[0]), _number(pair[1].rstrip("%"))
            margin *= abs(nominal) / 100 if text.endswith("%") else 1
            low, high = (float(number_text(nominal + sign * margin)) for sign in (-1, 1))
            parts = {"nominal": nominal, "low": low, "high": high}
        else:
            parts = {name: _number(text) if text else None}
        quantity = structs.replace(self.view.step.quantity or Quantity(), **parts)
        if quantity.low is not None and quantity.high is not None and quantity.low > quantity.high:
            raise ChangeError("The lowest value is above the highest.")
        self._change("value", quantity=None if quantity == Quantity() else quantity)

    def _remove_picture(self, index: int) -> None:
        pictures = self.view.step.pictures
        self._change("pictures", pictures=pictures[:index] + pictures[index + 1 :])


def _number(text: str) -> float:
    try:
        if math.isfinite(number := read_number(text.strip())):
            return number
    except NotationError as error:
        raise ChangeError(error.args[0]) from error
    raise ChangeError(f"“{text}” is too large.")


_TARGETS = {StepKind.ACTION: Kind.ACTION, StepKind.CALL: Kind.PROCEDURE}


class LinkForm(QFrame):
    """The half of the form where the author corrects how the step was understood."""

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
        self.fields.show(self.target, spell(kind, link.target) if kind and link.target else "")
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
        if kind is Kind.ACTION:
            names = [
                *actions_at(self.checks.world, self.view.procedure, self.view.place),
                *sorted(ontology.actions),
            ]
        else:
            names = sorted(ontology.procedures.keys() - {self.editor.name})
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
        titled = (name for name, p in ontology.procedures.items() if p.title.casefold() == text.casefold())
        name = (next(titled, None) if kind is Kind.PROCEDURE else None) or self.session.names[kind].resolve(
            text
        )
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
