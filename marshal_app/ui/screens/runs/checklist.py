"""One run: its checklist, above the step at hand."""

from __future__ import annotations

from functools import partial

from msgspec import structs
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.exchange.commands import guarded
from marshal_app.ui.panels.procedures.run_looks import step_cell
from marshal_app.ui.screens.runs import operations, records
from marshal_app.ui.screens.runs.card import StepCard, Typed
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, column
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_core.authoring.runs import (
    ALTERED,
    Input,
    InputNeeded,
    RunState,
    as_corrected,
    as_recorded,
    can_sign,
    deviations,
    deviations_text,
    state_text,
)
from marshal_core.model.drift import SetRun
from marshal_core.model.errors import MarshalError
from marshal_core.model.procedures import Place, Step, StepKind, arguments_of
from marshal_core.model.records import moment
from marshal_core.model.runs import Result, Run


class RunChecklist(QWidget):
    """The steps of the open run, and the keys that mark them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.name = session, ""
        self.state: RunState | None = None
        self._wording = session.ontology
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
        for line in (self.card.remark, self.card.witness):
            line.returnPressed.connect(self._enter_words)

    def open(self, name: str) -> None:
        ontology, run = self.session.ontology, None
        if name in ontology.runs:
            self._wording, run = as_recorded(ontology, name)
            run = as_corrected(run)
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
        elif key == "V":
            self.card.offer_value()
        elif key == "T":
            self.card.timer.begin()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.card.awaited = None
            self.card.judge()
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
            run = self.state.marked(entry := self.card.entry(result))
        except InputNeeded as error:
            self.card.show_error(str(error))
            self.card.awaited = None if error.needed is Input.VALUE else result
            self.card.inputs[error.needed].setFocus()
            self.card.inputs[error.needed].selectAll()
            return
        except MarshalError as error:
            self.card.show_error(str(error))
        else:
            self.card.fill_in(Typed())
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

    def can_sign(self) -> bool:
        return bool(self.state and can_sign(self.state.run))

    def sign(self) -> None:
        records.sign(self, self.session, self.name)

    def correct(self) -> None:
        records.correct(self, self.session, self.name, next(iter(self.steps.selected()), None))

    def export(self) -> None:
        guarded(self, self.session, partial(records.export_record, name=self.name))()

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
        elif self.can_sign() and not self.steps.selected():
            self.sign()
        else:
            self._go_on()
            self.enter()

    def _enter_value(self) -> None:
        """A value out of tolerance is never passed by Enter. What is typed next is its reason, and no key."""
        if Result.DONE in self.card.offers.values():
            self.mark(Result.DONE)
        else:
            self.card.show_error("Say why, and press Enter. Then choose how to mark the step.")
            self.card.remark.setFocus()

    def _enter_words(self) -> None:
        """Enter completes the mark that asked for a reason or for initials."""
        if self.card.awaited:
            self.mark(self.card.awaited)
        elif self.card.value.text() and Result.DESPITE in self.card.offers.values():
            self.card.judge()
            self.steps.setFocus()
        else:
            self.enter()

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
        if selected := self.steps.selected():
            self.card.show_step(self.name, self._wording, self.state, selected[0])
        else:
            self._show_whole(self.session.ontology.runs[self.name])

    def _show_whole(self, run: Run) -> None:
        said = [f"{deviations_text(len(deviations(self._wording, run)))}."]
        buttons = [button("Export the record…", self.export, "primary", "export")] if run.is_closed else []
        if run.is_altered:
            said = [ALTERED, "Restore the file from version control or a backup."]
        elif run.seal:
            said.append(f"Signed by {run.seal.stamp.who}, {moment(run.seal.stamp.when)}.")
            buttons.append(button("Add a correction…", self.correct))
        elif run.is_closed:
            said.append("It was finished without a signature.")
        else:
            said.append(f"“{run.remark}”" if run.remark else "Signing seals the record for good.")
            role = "" if run.ending else "primary"
            buttons = [button("Sign and seal… (Space)", self.sign, role)] if can_sign(run) else []
            if run.ending:
                buttons.insert(0, button("Resume", self.resume, "primary"))
        role = "error" if run.is_altered else "muted"
        self.card.show_message(state_text(run), " ".join(said), *buttons, role=role)

    def _cell(self, place: Place) -> Cell | str:
        state = self.state
        return step_cell(self._wording, state, place) if state and place in state.labels else ""
