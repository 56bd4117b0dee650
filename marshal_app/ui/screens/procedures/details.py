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
from PySide6.QtWidgets import QFileDialog, QFrame

from marshal_app.ui.panels.procedures.parameters import endings, spelled, term_named
from marshal_app.ui.screens.procedures.fields import Fields, form, form_label
from marshal_app.ui.screens.procedures.links import Links
from marshal_app.ui.screens.procedures.manuscript import Manuscript
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.conditions import Chips
from marshal_app.ui.widgets.controls import button, column, field, frame, icon_button, row, scrolling
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XL, XS, L, M, S
from marshal_core.formats.procedures.notation import NotationError, read_duration, read_number
from marshal_core.model.errors import ChangeError, MarshalError
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Quantity, targets_of
from marshal_core.text.wording import duration_text, number_text

_PLUS_MINUS = re.compile(r"±|\+/?-")


class Details(QFrame):
    closed = Signal()

    def __init__(self, page: Manuscript) -> None:
        super().__init__()
        self.page, self.session = page, page.session
        self.fields = Fields(self, self.session)
        self.title, self.links = Label(role="strong"), Links(page, self.fields)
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
        page, step, show = self.page, self.page.step, self.fields.show
        named = partial(spelled, self.session.names, Kind.INSTANCE)
        self.fields.turn_to((page.name, page.place, step.kind, targets_of(step)))
        if self.isHidden():
            return
        number = page.rows[page.spot.row].number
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
            self._change("pictures", pictures=tuple(dict.fromkeys((*self.page.step.pictures, *kept))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _change(self, what: str, **fields: object) -> None:
        self.page.change(f"Change the {what} of a step", structs.replace(self.page.step, **fields))
        self.refresh()

    def _names(self, text: str) -> list[str]:
        own = [choice.name for choice in self.page.procedure.parameters]
        return endings(self.session.names, text, [Kind.INSTANCE], own)

    def _term(self, text: str) -> str:
        """An actor or a tool that the ontology does not know is kept in plain words."""
        return term_named(self.session.names, self.page.procedure, text) or text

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
        quantity = structs.replace(self.page.step.quantity or Quantity(), **parts)
        if quantity.low is not None and quantity.high is not None and quantity.low > quantity.high:
            raise ChangeError("The lowest value is above the highest.")
        self._change("value", quantity=None if quantity == Quantity() else quantity)

    def _remove_picture(self, index: int) -> None:
        pictures = self.page.step.pictures
        self._change("pictures", pictures=pictures[:index] + pictures[index + 1 :])


def _number(text: str) -> float:
    try:
        if math.isfinite(number := read_number(text.strip())):
            return number
    except NotationError as error:
        raise ChangeError(error.args[0]) from error
    raise ChangeError(f"“{text}” is too large.")
