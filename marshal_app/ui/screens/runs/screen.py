"""The Runs screen: the runs on record beside the open one, and their commands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from marshal_app.ui.panels.exchange.commands import guarded
from marshal_app.ui.panels.procedures.commands import open_procedure
from marshal_app.ui.panels.procedures.run_looks import run_look
from marshal_app.ui.screens.runs import operations, records
from marshal_app.ui.screens.runs.checklist import RunChecklist
from marshal_app.ui.screens.runs.values import ValuesView
from marshal_app.ui.session.selection import RunSelection
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import button, column, frame, header, row, search_field, split, tabs
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.sentences import empty_state
from marshal_app.ui.widgets.theme import S
from marshal_core.authoring.runs import as_corrected, deviates, series_of
from marshal_core.model.drift import SetRun
from marshal_core.model.records import moment
from marshal_core.model.runs import Ending, Run
from marshal_core.text.name_index import matches

_EMPTY = (
    "Start a run to go through a procedure step by step, or import plans that were carried out. "
    "From runs, Marshal learns where the actions no longer match practice."
)
# These keys are the checklist's own and not the window's shortcuts, since Review has other uses for them.
_MARKS = {
    "Space": "Done",
    "W": "Done despite the warning",
    "S": "Skip the step",
    "F": "The step failed",
    "C": "I have read the caution",
    "Y": "Answer yes",
    "N": "Answer no",
    "G": "Go round again",
}


class RunsScreen(Screen):
    """The screen on which procedures are carried out, and past runs are read."""

    title, symbol = "Runs", "play-circle"
    advice = "Once a run is open, what it shows about your actions appears here."
    introduction = "Tick off a procedure as you carry it out. Marshal learns from steps that went otherwise."

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self._choose = partial(operations.choose_and_start, self, session)
        self._import = partial(operations.import_plans, self, session)
        self.checklist, self.query = RunChecklist(session), search_field("Search runs")
        self.list: Rows[str] = Rows("Runs", Column("", self._cell), lines=2)
        self.views = QStackedWidget()
        self._first = button("Start a run", self._choose, "primary", "play")
        self.views.addWidget(empty_state(self.symbol, "No runs yet", _EMPTY, self._first))
        self.values = ValuesView(session)
        self.tabs, pages = tabs(
            "Views of the run", {"Steps": self.checklist, "Values across runs": self.values}
        )
        self.tabs.setProperty("role", "tall")
        self.views.addWidget(pages)
        self._stop = button("Stop…", self._stop_run)
        self._start = button("Start a run", self._choose, symbol="play")
        buttons = row(self._stop, button("Import plans…", self._import), self._start)
        listed = frame(column(column(self.query, margin=S), self.list, gap=0))
        body = split((listed, 300), (self.views, 590))
        self.setLayout(column(header(self.title, self.tabs, None, buttons), (body, 1), gap=0))
        self.list.follow_search(self.query)
        self.list.keys = {Qt.Key.Key_Delete: lambda: self._delete() if self.list.selected() else None}
        self.list.chosen.connect(lambda: self.open(self.list.current() or ""))
        self.list.opened.connect(self.checklist.enter)
        self.tabs.currentChanged.connect(lambda: self.open(self.checklist.name))
        self.values.picked.connect(self._show_steps)
        self.query.textChanged.connect(self.invalidate)
        self.checklist.card.changed.connect(self.changed)

    def refresh(self) -> None:
        runs, query = self.session.ontology.runs, self.query.text()
        found = (n for n, run in runs.items() if not query or matches(query, _searched(n, run)))
        self.list.empty_text = "Nothing matches." if runs else ""
        self.list.show_rows(sorted(found, key=lambda name: (runs[name].began.order, name), reverse=True))
        for start in (self._first, self._start):
            start.setEnabled(bool(self.session.ontology.procedures))
        self.open(self.checklist.name if self.checklist.name in runs else next(iter(self.list.rows), ""))

    def open(self, name: str) -> None:
        self.views.setCurrentIndex(bool(name))
        self.checklist.open(name)
        self.list.select([name])
        run = self.session.ontology.runs.get(name)
        self.tabs.setVisible(bool(name))
        self._start.setVisible(bool(name))
        if run and self.tabs.currentIndex():
            self.values.show_run(name)
        self._stop.setVisible(bool(run and not run.ending))
        self.session.select([RunSelection(name)] if name else [])
        self.changed.emit()

    def badge(self) -> int:
        return sum(run.ending is None for run in self.session.ontology.runs.headers().values())

    def shows(self, subject: object) -> bool:
        return isinstance(subject, RunSelection)

    def reveal(self, subject: object) -> None:
        if isinstance(subject, RunSelection):
            self.query.clear()
            self._show_steps(subject.run)
            self.enter()

    def enter(self) -> None:
        self.open(self.checklist.name)
        self.checklist.enter()

    def search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def commands(self) -> list[Command]:
        session, checklist, card = self.session, self.checklist, self.checklist.card

        def when(test: Callable[[], object]) -> Callable[[], object]:
            return lambda: self.isVisible() and test()

        def offered(key: str) -> bool:
            return self.isVisible() and key in card.offers

        is_open = when(lambda: checklist.name)
        edited, runs, marks, more = partial(open_procedure, session), "Run/runs", "Run/marks", "Run/more"
        return [
            Command("Run this procedure…", runs, self._run_edited, "F5", "play", edited),
            Command(
                "Start a run…", runs, self._choose, "Shift+F5", enabled=lambda: session.ontology.procedures
            ),
            Command("Import plans as runs…", runs, self._import, symbol="file-arrow-down"),
            Command("Stop the run…", runs, self._stop_run, "", "stop", when(self._stop.isVisible)),
            Command(
                "Sign and seal the run…", runs, checklist.sign, "", "lock-simple", when(checklist.can_sign)
            ),
            Command("Add a correction…", runs, checklist.correct, enabled=when(self._is_sealed)),
            Command("Export the as-run record…", runs, checklist.export, "", "export", is_open),
            Command("Print the as-run record", runs, self._print, "", "printer", is_open),
            Command("Export the values of all runs…", runs, self._export_values, enabled=is_open),
            Command(
                "Delete the run", runs, self._delete, "", "trash", lambda: is_open() and not self._is_sealed()
            ),
            *(
                Command(
                    f"{title} ({key})", marks, partial(checklist.press, key), enabled=partial(offered, key)
                )
                for key, title in _MARKS.items()
            ),
            Command("Add a remark (R)", more, partial(checklist.press, "R"), enabled=card.remark.isVisible),
            Command("Note a value (V)", more, card.offer_value, enabled=when(lambda: card.offers)),
            Command("Start the timer (T)", more, card.timer.begin, enabled=card.timer.isVisible),
            Command(
                "Done with something else… (E)",
                more,
                checklist.substitute,
                enabled=when(checklist.action_at_hand),
            ),
            Command(
                "Take back the last mark (Backspace)",
                more,
                checklist.take_back,
                enabled=when(checklist.can_take_back),
            ),
        ]

    def _cell(self, name: str) -> Cell | str:
        if (run := self.session.ontology.runs.get(name)) is None:
            return ""
        title, symbol, tone = run_look(run)
        # The icon tells the usual state, which leaves room for the job or the serial number.
        is_usual = run.seal and run.ending is Ending.FINISHED and not run.is_altered
        said = ([title] if not is_usual else []) + [answer for _, answer in as_corrected(run).fields]
        said = said or ["Sealed, with deviations" if deviates(run) else "Sealed"]
        detail = " · ".join((moment(run.began.when, "%d %b %Y"), *said))
        return Cell(run.script.title or name, symbol, symbol_tone=tone, detail=detail)

    def _show_steps(self, name: str) -> None:
        self.tabs.setCurrentIndex(0)
        self.open(name)

    def _is_sealed(self) -> bool:
        return bool((run := self.session.ontology.runs.get(self.checklist.name)) and run.seal)

    def _print(self) -> None:
        guarded(self, self.session, partial(records.print_record, name=self.checklist.name))()

    def _export_values(self) -> None:
        series = series_of(self.session.ontology)
        guarded(self, self.session, partial(records.export_values, series=series, stem="values"))()

    def _run_edited(self) -> None:
        operations.start(self, self.session, open_procedure(self.session))

    def _stop_run(self) -> None:
        operations.stop(self, self.session, self.checklist.name)

    def _delete(self) -> None:
        self.session.attempt(f"Delete the run {self.checklist.name}", [SetRun(self.checklist.name, None)])


def _searched(name: str, run: Run) -> str:
    answers = [*(answer for _, answer in run.fields), *(each.text for each in run.corrections if each.field)]
    return " ".join((run.script.title, name, run.began.who, *answers, "altered" if run.is_altered else ""))
