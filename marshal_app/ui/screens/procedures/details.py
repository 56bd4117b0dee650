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
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFrame, QWidget

from marshal_app.ui.panels.procedures.parameters import endings, spelled, term_named
from marshal_app.ui.screens.procedures import step_commands
from marshal_app.ui.screens.procedures.editor import Editor
from marshal_app.ui.screens.procedures.fields import Fields, form, form_label
from marshal_app.ui.screens.procedures.link_form import LinkForm
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.conditions import Chips
from marshal_app.ui.widgets.controls import button, column, field, frame, icon_button, row, scrolling
from marshal_app.ui.widgets.text import Label, comma_parts
from marshal_app.ui.widgets.theme import XL, XS, L, M, S
from marshal_core.formats.procedures import NotationError, read_duration, read_number
from marshal_core.model.errors import ChangeError, MarshalError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import (
    CONTENT,
    Material,
    Quantity,
    Step,
    StepKind,
    targets_of,
)
from marshal_core.text.wording import duration_text, number_text

_LISTED = (Kind.INSTANCE, Kind.CATEGORY)
_PLUS_MINUS = re.compile(r"±|\+/?-")


class StepDetails(QFrame):
    """The form for the step at the caret."""

    closed = Signal()
    listed = Signal()  # Enter has ended a material

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor, self.view, self.session = editor, editor.view, editor.session
        self.fields = Fields(self, self.session)
        self.title, self.links = Label(role="strong"), LinkForm(editor, self.fields)
        self.actor = CompletingField("Actor", self._names, "Who does it")
        self.tools = CompletingField("Tools", self._names, "With commas between")
        self.duration = field("Duration", "Such as 5 min")
        self.witnessed = QCheckBox("A second person initials it")
        self.witnessed.setAccessibleName("A second person initials it")
        self.values = {
            "label": field("What is measured", "What is measured"),
            "unit": field("Unit", "Unit"),
            "nominal": field("Target value", "n ± m"),
            "low": field("Lowest value", "Low"),
            "high": field("Highest value", "High"),
        }
        self.amount, self.part = (
            field("Quantity", "Such as 2, or 50 mL"),
            field("Part number", "Or catalogue number"),
        )
        self.term = CompletingField("In the ontology", self._terms, "An instance or a category")
        self.pictures = Chips()
        label, unit, nominal, low, high = self.values.values()
        adder = button("Add a picture…", self.add_pictures, "link", "image")
        self._listing = {"Quantity": self.amount, "Part number": self.part, "In the ontology": self.term}
        self._doing: dict[str, QWidget] = {
            "Actor": self.actor,
            "Tools": self.tools,
            "Takes": self.duration,
            "Value": frame(row((label, 2), (unit, 1), gap=XS)),
            "Target": frame(
                row((nominal, 3), form_label("from"), (low, 2), form_label("to"), (high, 2), gap=XS + 2)
            ),
            "": self.witnessed,
        }
        pictures = frame(column(self.pictures, row(adder, None), gap=2))
        self._form = form({**self._listing, **self._doing, "Pictures": pictures})
        self.fields.problem.setMinimumWidth(1)
        closer = icon_button("x", "Close the details", self.closed.emit, 14)
        top = row(self.title, (self.fields.problem, 100), None, closer, gap=M)
        top.setContentsMargins(L, XS, S, 0)
        sides = row((column(self.links, None), 1), (column(self._form, None), 1), gap=XL)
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
        self.fields.bind(self.amount, lambda text: self._list("quantity", amount=text))
        self.fields.bind(self.part, lambda text: self._list("part number", part=text))
        self.fields.bind(self.term, self._take_term)
        for entered in (self.amount.returnPressed, self.part.returnPressed):
            entered.connect(self.listed)
        self.witnessed.clicked.connect(lambda on: self._change("sign-off", witnessed=on))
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
        material = step.material or Material()
        for widget in self._listing.values():
            self._form.setRowVisible(widget, step.kind is StepKind.MATERIAL)
        # What a passage kept from its time as a step stays in reach.
        has_details = step.actor or step.tools or step.quantity or step.seconds is not None or step.witnessed
        for other in self._doing.values():
            self._form.setRowVisible(other, step.kind not in CONTENT or bool(has_details))
        self.witnessed.setChecked(step.witnessed)
        show(self.amount, material.amount)
        show(self.part, material.part)
        show(self.term, spelled(self.session.names, *material.term) if material.term else "")
        show(self.actor, step.actor and named(step.actor))
        show(self.tools, ", ".join(map(named, step.tools)))
        show(self.duration, "" if step.seconds is None else duration_text(step.seconds))
        for name, line in self.values.items():
            value = getattr(step.quantity or Quantity(), name)
            show(line, "" if value is None else value if isinstance(value, str) else number_text(value))
        self.pictures.show_texts([Path(picture).name for picture in step.pictures])

    def add_pictures(self) -> None:
        self.attach(self._choose_pictures())

    def add_figure(self) -> None:
        if kept := self._kept(self._choose_pictures()):
            step_commands.insert(self.editor, Step(StepKind.FIGURE, pictures=kept))

    def attach(self, pictures: Mapping[Path, bytes | None]) -> None:
        if kept := self._kept(pictures):
            self._change("pictures", pictures=tuple(dict.fromkeys((*self.view.step.pictures, *kept))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _choose_pictures(self) -> dict[Path, bytes | None]:
        kinds = "Pictures (*.png *.jpg *.jpeg *.gif *.bmp)"
        return dict.fromkeys(map(Path, QFileDialog.getOpenFileNames(self, "Add pictures", "", kinds)[0]))

    def _kept(self, pictures: Mapping[Path, bytes | None]) -> tuple[str, ...]:
        try:
            return tuple(self.session.workspace.pictures.keep(*picture) for picture in pictures.items())
        except MarshalError as error:
            self.session.warned.emit(str(error))
            return ()

    def _list(self, what: str, **fields: object) -> None:
        material = structs.replace(self.view.step.material or Material(), **fields)
        self.editor.change(
            f"Change the {what} of a material", structs.replace(self.view.step, material=material)
        )

    def _terms(self, text: str) -> list[str]:
        return endings(self.session.names, text, _LISTED)

    def _take_term(self, text: str) -> None:
        found = (Ref(kind, name) for kind in _LISTED if (name := self.session.names[kind].resolve(text)))
        if (term := next(found, None)) is None and text:
            raise ChangeError(f"There is no instance or category called “{text}”.")
        self._list("link", term=term)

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
        tools = map(self._term, comma_parts(text, map(self.session.checks.named, self.view.step.tools)))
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
