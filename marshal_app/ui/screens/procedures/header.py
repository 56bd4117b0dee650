"""The top of the document: title, purpose, number, owner, folders, parameters, start, goal and fields."""

from __future__ import annotations

from functools import partial

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from marshal_app.ui.panels.procedures.operations import retitle_changes
from marshal_app.ui.panels.procedures.parameters import choice_text, endings, read_choice, variables
from marshal_app.ui.screens.procedures.fields import Fields, WrappingField, form
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.conditions import Chips, ConditionEditor
from marshal_app.ui.widgets.controls import button, column, field, frame, row
from marshal_app.ui.widgets.text import Paragraph, comma_parts
from marshal_app.ui.widgets.theme import XL, XS, L, M, S, icon, scaled
from marshal_core.authoring.filing import folder_sizes, tags_from
from marshal_core.model.changes import SetProcedure
from marshal_core.model.formulas import conjuncts
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Procedure
from marshal_core.text.name_index import matches


class HeaderForm(QFrame):
    """The fields above the first step."""

    finished = Signal()  # Enter was pressed in the title or the purpose

    template_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.name = session, ""
        name_index = session.names
        self.title = WrappingField("Title", "Untitled procedure")
        self.title.setFont(scaled(self.font(), 1.6, bold=True))
        self.purpose = WrappingField("Purpose", "Say what this procedure is for")
        self.number, self.owner = field("Number", "Number"), field("Owner", "Owner")
        self.folders = CompletingField("Folders", self._folders, "Folders or tags")
        self.folders.setToolTip("With commas between. A slash puts one inside another: Lab/PCR")
        facts = {self.number: "hash", self.owner: "user", self.folders: "folder-simple"}
        for line, symbol in facts.items():
            line.setProperty("role", "bare")
            line.addAction(icon(symbol), line.ActionPosition.LeadingPosition)
        self._templates = button("Start from a template…", self.template_wanted.emit, "link")
        self.choices = Chips()
        offers = partial(endings, name_index, kinds=(Kind.CATEGORY, Kind.INSTANCE))
        self.parameter = CompletingField("Add a parameter", offers, "A category, or “this one or that one”")
        self.start = ConditionEditor(name_index, "Add a starting condition", "What must be so at the start")
        self.goal = ConditionEditor(name_index, "Add a goal", "What should be so at the end")
        self.asks = field("Each run asks for", "Such as: Job, Serial number, Lot")
        self.fields = Fields(self, session)
        self.opener = button("", lambda: self.unfold(self.terms.isHidden()), "link")
        self.opener.setAccessibleName("Parameters, start and goal")
        parameters = frame(column(self.choices, self.parameter, self.fields.problem, gap=2))
        terms = {"Parameters": parameters, "Start": self.start, "Goal": self.goal, "Runs ask for": self.asks}
        self.terms = frame(form(terms))
        self.faults = Paragraph(role="error")
        filing = row((self.number, 2), (self.owner, 3), (self.folders, 3), gap=XS)
        parts = (
            self.title,
            self.purpose,
            filing,
            row(self.opener, None, self._templates),
            self.terms,
            self.faults,
        )
        layout = column(*parts, gap=XS + 2)
        layout.setContentsMargins(L, L, XL, M)
        self.opener.setStyleSheet("padding-left: 0")
        self.terms.setContentsMargins(0, 0, 0, S)
        self.setLayout(layout)
        self.setProperty("role", "header")
        self.unfold(False)
        self.fields.bind(self.title, self._retitle)
        self.fields.bind(self.purpose, lambda text: self._change("Change the purpose", purpose=text))
        self.fields.bind(self.number, lambda text: self._change("Change the number", number=text))
        self.fields.bind(self.owner, lambda text: self._change("Change the owner", owner=text))
        self.fields.bind(self.folders, self._file)
        self.fields.bind(self.asks, self._ask)
        self.fields.bind(self.parameter, self._add_choice)
        self.fields.bind_conditions(self.start)
        self.fields.bind_conditions(self.goal)
        self.choices.removed.connect(self._remove_choice)
        self.start.changed.connect(lambda: self._change("Change the start", start=self.start.formula))
        self.goal.changed.connect(lambda: self._change("Change the goal", goal=self.goal.formula))
        self.title.returnPressed.connect(self.purpose.setFocus)
        self.purpose.returnPressed.connect(self.finished)

    @property
    def procedure(self) -> Procedure:
        return self.session.ontology.procedures[self.name]

    def show_procedure(self, name: str, renamed: bool = False) -> None:
        if renamed:
            self.fields.subject = name
        self.fields.turn_to(name)
        self.name = name
        procedure, ontology = self.procedure, self.session.ontology
        self.fields.show(self.title, procedure.title)
        self.fields.show(self.purpose, procedure.purpose)
        self.fields.show(self.number, procedure.number)
        self.fields.show(self.owner, procedure.owner)
        self.fields.show(self.folders, ", ".join(procedure.tags))
        self.fields.show(self.asks, ", ".join(procedure.asks))
        self._templates.setVisible(not procedure.steps)
        self.choices.show_texts([choice_text(ontology, choice) for choice in procedure.parameters])
        self.start.show_formula(procedure.start, variables(procedure))
        self.goal.show_formula(procedure.goal, variables(procedure))
        sizes = len(procedure.parameters), *(len([*conjuncts(f)]) for f in (procedure.start, procedure.goal))
        nouns = ("parameter", "starting condition", "goal", "run field")
        counts = zip((*sizes, len(procedure.asks)), nouns, strict=True)
        summary = ", ".join(counted(size, noun) for size, noun in counts if size)
        self.opener.setText(summary or "Add parameters, a start, a goal or run fields")
        faults = [
            fault.message for fault in self.session.checks.assessment(name).faults if fault.place is None
        ]
        if len(faults) > 3:
            faults[3:] = [f"And {len(faults) - 3} more."]
        self.faults.setText("\n".join(faults))
        self.faults.setVisible(bool(faults))

    def unfold(self, unfolded: bool) -> None:
        self.terms.setVisible(unfolded)
        self.opener.setIcon(icon("caret-down" if unfolded else "caret-right"))

    # It lies on the outline, which must not take its clicks for its own.
    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    mouseMoveEvent = mouseReleaseEvent = mouseDoubleClickEvent = mousePressEvent

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.accept()

    def _change(self, label: str, **fields: object) -> None:
        self.session.do(label, [SetProcedure(self.name, structs.replace(self.procedure, **fields))])

    def _retitle(self, text: str) -> None:
        self.session.do("Change the title", retitle_changes(self.session.workspace, self.name, text))

    def _folders(self, text: str) -> list[str]:
        earlier, comma, last = text.rpartition(",")
        known = folder_sizes(self.session.ontology.procedures.headers().values())
        return [f"{earlier}{comma} {folder}".strip() for folder in known if matches(last, folder)]

    def _file(self, text: str) -> None:
        others = (
            each for name, each in self.session.ontology.procedures.headers().items() if name != self.name
        )
        self._change("Change the folders", tags=tags_from(text, folder_sizes(others)))

    def _ask(self, text: str) -> None:
        names = (" ".join(part.split()) for part in comma_parts(text, self.procedure.asks))
        asked = {name.casefold(): name for name in names}
        self._change("Change what runs ask for", asks=tuple(asked.values()))

    def _add_choice(self, text: str) -> None:
        if text:
            choices = {choice.name: choice for choice in self.procedure.parameters}
            new = read_choice(self.session.names, text, list(choices))
            self.parameter.clear()
            self._change("Add a parameter", parameters=tuple((choices | {new.name: new}).values()))

    def _remove_choice(self, index: int) -> None:
        choices = self.procedure.parameters
        self._change("Remove a parameter", parameters=choices[:index] + choices[index + 1 :])
