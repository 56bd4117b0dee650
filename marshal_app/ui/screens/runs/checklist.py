"""One run: its checklist, above the step at hand."""

from __future__ import annotations

from msgspec import structs
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.procedures.run_looks import DEPARTURES, run_look, step_cell
from marshal_app.ui.screens.runs import operations
from marshal_app.ui.screens.runs.card import StepCard
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, column
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_core.authoring.runs.progress import RunState
from marshal_core.model.drift import SetRun
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.procedures import Place, Step, StepKind, arguments_of
from marshal_core.model.runs import Ending, Result, Run
from marshal_core.workspace.stamps import stamp


class RunChecklist(QWidget):
    """The steps of the open run, and the keys that mark them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.name = session, ""
        self.state: RunState | None = None
        self.steps: Rows[Place] = Rows("Steps of the run", Column("", self._cell))
        self.steps.keys = {Qt.Key.Key_Space: self._tick, Qt.Key.Key_Backspace: self.take_back}
        self.card = StepCard(session)
        for keyed in (self.steps, self.card.value):
            keyed.installEventFilter(self)
        self._layout = column((self.steps, 1), self.card, gap=0)
        self.setLayout(self._layout)
        self.steps.chosen.connect(self._show_selected)
        self.card.marked.connect(self.mark)
        self.card.value.returnPressed.connect(self._enter_value)
        self.card.remark.returnPressed.connect(self.enter)

    def open(self, name: str) -> None:
        run = self.session.ontology.runs.get(name)
        moved = self.state is None or (self.name, self.state.run) != (name, run)
        self.name, self.state = name, RunState(self.session.checks.world, run) if run else None
        self.steps.show_rows(list(self.state.labels) if self.state else [])
        if moved:
            self._go_on()
        else:
            self._show_selected()

    def enter(self) -> None:
        (self.card.value if self.card.value.isVisible() else self.steps).setFocus()

    def press(self, key: str) -> None:
        if result := self.card.offers.get(key):
            self.mark(result)
        elif key == "R" and self.card.remark.isVisible():
            self.card.remark.setFocus()
        elif key == "E":
            self.substitute()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.steps.setFocus()
        elif event.text().isalpha() and not event.isAutoRepeat():
            self.press(event.text().upper())
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A key that is held down marks one step, not all that follow. A number begins with no letter."""
        if not isinstance(event, QKeyEvent) or event.type() is not QEvent.Type.KeyPress:
            return False
        awaits_number = watched is self.card.value and not (self.card.value.text() or self.card.takes_words)
        if awaits_number and event.text().isalpha():
            self.keyPressEvent(event)
            return True
        return event.isAutoRepeat() and watched is self.steps and event.key() in self.steps.keys

    def mark(self, result: Result) -> None:
        if self.state is None:
            return
        try:
            entry = structs.replace(self.card.entry(result), when=stamp().when)
            run = self.state.marked(entry)
        except MarshalError as error:
            self.card.show_error(str(error))
        else:
            self.card.fill_in()
            self._replace(f"Mark {self.state.labels[entry.place]} “{result}”", run)
        self.enter()

    def can_take_back(self) -> bool:
        return bool(self.state and self.state.run.entries and not self.state.run.ending)

    def take_back(self) -> None:
        if self.state and self.can_take_back():
            run = self.state.run
            label = self.state.labels[run.entries[-1].place]
            self._replace(f"Take back the mark of {label}", structs.replace(run, entries=run.entries[:-1]))

    def action_at_hand(self) -> Step | None:
        if self.state and self.card.offers and (place := self.steps.current()):
            step = self.state.run.script.step(place)
            actions = self.session.ontology.actions if step.kind is StepKind.ACTION else {}
            fits = (
                k.target in actions and len(actions[k.target].parameters) == len(k.arguments)
                for k in step.links
            )
            return step if arguments_of(step) and all(fits) else None
        return None

    def substitute(self) -> None:
        if (step := self.action_at_hand()) and (used := operations.other_arguments(self, self.session, step)):
            self.card.arguments = () if used == arguments_of(step) else used
            self._show_selected()

    def resume(self) -> None:
        if self.state:
            self._replace("Resume the run", structs.replace(self.state.run, ending=None, remark=""))
            self.enter()

    def _replace(self, label: str, run: Run) -> None:
        self.session.do(label, [SetRun(self.name, run)])

    def _tick(self) -> None:
        if "Space" in self.card.offers:
            self.press("Space")
        elif self.card.offers:
            self.enter()
        else:
            self._go_on()
            self.enter()

    def _enter_value(self) -> None:
        """A value out of tolerance is never passed by Enter: the keys decide."""
        if "Enter" in self.card.offers:
            self.mark(Result.DONE)
        else:
            self.steps.setFocus()

    def _go_on(self) -> None:
        """To the next step that is due; in parallel work, that of the same actor."""
        due = self.state.due if self.state else []
        last = self.state.run.entries[-1].place if self.state and self.state.run.entries else ()
        self.steps.select([next((place for place in due if place >= last), due[0])] if due else [])
        self._show_selected()
        if due:
            self._layout.activate()
            self.steps.scrollTo(self.steps.currentIndex(), self.steps.ScrollHint.PositionAtCenter)

    def _show_selected(self) -> None:
        if self.state is None:
            return
        run = self.state.run
        if selected := self.steps.selected():
            self.card.show_step(self.name, self.state, selected[0])
        elif run.ending is Ending.STOPPED:
            self.card.show_message(
                "Stopped", run.remark or "No reason was given.", button("Resume", self.resume)
            )
        else:
            count = sum(entry.result in DEPARTURES for entry in run.entries)
            text = f"{counted(count, 'departure')} from the procedure." if count else "All went as written."
            self.card.show_message(run_look(run).title, f"{text} Select a step to see its record.")

    def _cell(self, place: Place) -> Cell | str:
        return step_cell(self.state, place) if self.state and place in self.state.labels else ""
