"""The import of a spreadsheet, with a preview of what it will do."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QScrollArea, QStackedWidget, QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.controls import boxed, choice, column, delayed, frame, row, section
from marshal_app.ui.widgets.dialogs import Form, ask, run_with_progress
from marshal_app.ui.widgets.rows import listing, relist
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, M, S, Tone
from marshal_core.formats.tables import (
    ColumnMapping,
    ColumnRole,
    Content,
    DateOrder,
    DecimalMark,
    ImportPlan,
    Options,
    Repeats,
    Sheet,
    SheetMapping,
    as_predicate,
    data_sheets,
    guess_mapping,
    plan_import,
    read_sheets,
    text_of,
)
from marshal_core.model.errors import MarshalError
from marshal_core.model.findings import FindingKind
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind

_DECIMALS = {
    "Decimals: as written": None,
    "Decimal point: 1.5": DecimalMark.POINT,
    "Decimal comma: 1,5": DecimalMark.COMMA,
}
_DATES = {"Dates: as written": None, "Day first": DateOrder.DAY_FIRST, "Month first": DateOrder.MONTH_FIRST}
_REPEATS = {
    "Same name: as it seems": None,
    "Same name: separate things": Repeats.APART,
    "Same name: one thing": Repeats.MERGE,
}
_HEADERS = {"Headings: find them": None, "No headings": 0} | {f"Headings in row {n}": n for n in range(1, 21)}
_ENCODINGS = {
    "Text: find its encoding": None,
    "Unicode (UTF-8)": "utf-8-sig",
    "Western European": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Japanese": "cp932",
    "Chinese": "gb18030",
}
_MEANINGS: dict[str, tuple[ColumnRole, Content | None]] = {
    "Name": (ColumnRole.NAME, None),
    "Category": (ColumnRole.CATEGORY, None),
    "Parent category": (ColumnRole.PARENT, None),
    "Label": (ColumnRole.LABEL, None),
    "Definition": (ColumnRole.DEFINITION, None),
    "Synonyms": (ColumnRole.SYNONYM, None),
    "Fact: an instance": (ColumnRole.FACT, Content.INSTANCE),
    "Fact: a number": (ColumnRole.FACT, Content.NUMBER),
    "Fact: a date": (ColumnRole.FACT, Content.DATE),
    "Fact: text": (ColumnRole.FACT, Content.TEXT),
    "Fact: yes or no": (ColumnRole.FACT, Content.TICK),
    "The row's predicate": (ColumnRole.PREDICATE, None),
    "The row's object": (ColumnRole.OBJECT, None),
    "Leave out": (ColumnRole.IGNORE, None),
}
_SHOWN_ROWS, _SHOWN_PROBLEMS = 6, 500


class ImportForm(Form):
    """The form that imports a spreadsheet.

    The rows are checked on a thread, against a copy of the ontology, so that typing is never held up.
    """

    _planned = Signal()

    def __init__(self, parent: QWidget, session: Session, path: Path) -> None:
        super().__init__(parent, f"Import {path.name}", "Import")
        self.session, self.path = session, path
        self._ontology, self._planner = session.ontology.copy(), ThreadPoolExecutor(1)
        self._plan: Future[ImportPlan] = Future()
        self.pages: list[ColumnsEditor] = []
        self._wanted: set[int] = set()
        self.sheet, self.included = choice("Sheet"), QCheckBox("Import this sheet")
        self.header, self.encoding = choice("Row of headings", _HEADERS), choice("Encoding", _ENCODINGS)
        self.decimal, self.dates = choice("Decimal mark", _DECIMALS), choice("Order in dates", _DATES)
        self.repeats = choice("Rows with the same name", _REPEATS)
        self.replace = QCheckBox("The sheet wins where the ontology disagrees")
        self.preview = listing("What will happen", [])
        self._size = Label(role="muted")
        self._stack = QStackedWidget()
        self._sheets = frame(row(self.sheet, self.included))
        self._sheets.setParent(self)
        self._pause = delayed(self, 250, self._replan)
        self.finished.connect(self._stop)
        self._planned.connect(self._show_plan, Qt.ConnectionType.QueuedConnection)
        self.sheet.currentIndexChanged.connect(self._show_sheet)
        self.included.clicked.connect(self._include)
        self.replace.toggled.connect(self._replan)
        for box, then in (
            (self.header, self._read),
            (self.encoding, self._read),
            (self.decimal, self._replan),
            (self.dates, self._replan),
            (self.repeats, self._replan),
        ):
            box.currentIndexChanged.connect(then)

    def show_form(self) -> None:
        self._read()
        self.resize(1040, 660)
        if self.ask(
            row(self._sheets, self._size, None, self.header, self.encoding),
            frame(column(self._stack, margin=XS), "card"),
            row(self.replace, None, self.repeats, self.decimal, self.dates),
            (section("What will happen", boxed(self.preview)), 1),
            commit=self._import,
        ):
            new = self._plan.result().created.get(Kind.INSTANCE, [])
            if any(not self.session.ontology.instances.get(name) for name in new):
                self.session.reveal(FindingKind.UNCATEGORISED)

    def _read(self) -> None:
        encoding, header = _ENCODINGS[self.encoding.currentText()], _HEADERS[self.header.currentText()]

        def read() -> list[tuple[Sheet, SheetMapping]]:
            sheets = read_sheets(self.path, encoding, header)
            return [(sheet, guess_mapping(self.session.ontology, sheet, sheets)) for sheet in sheets]

        try:
            tables, fault = run_with_progress(self, "Reading", read), ""
        except MarshalError as error:
            tables, fault = [], str(error)
        self.show_error(fault)
        for page in self.pages:
            self._stack.removeWidget(page)
            page.deleteLater()
        self.pages = [ColumnsEditor(self.session, *table) for table in tables]
        usual = data_sheets([sheet for sheet, _ in tables])
        self._wanted = {at for at, page in enumerate(self.pages) if page.sheet in usual or len(tables) == 1}
        for page in self.pages:
            self._stack.addWidget(page)
            page.changed.connect(self._pause.start)
        self.sheet.clear()
        self.sheet.addItems([sheet.name for sheet, _ in tables])
        self.sheet.setCurrentIndex(min(self._wanted, default=0))
        self._sheets.setVisible(len(tables) > 1)
        self._stack.setFixedHeight(max((page.full_height() for page in self.pages), default=0))
        self._size.setVisible(bool(tables))
        self._replan()

    def _show_sheet(self, at: int) -> None:
        if at >= 0:
            self._stack.setCurrentIndex(at)
            self.included.setChecked(at in self._wanted)
            self._size.setText(
                f"{counted(len(self.pages[at].sheet.rows), 'row')}. Say what each column holds."
            )

    def _include(self) -> None:
        self._wanted ^= {self.sheet.currentIndex()}
        self._replan()

    def _replan(self) -> None:
        self._pause.stop()
        tables = [(page.sheet, page.mapping()) for at, page in enumerate(self.pages) if at in self._wanted]
        decimal, dates = _DECIMALS[self.decimal.currentText()], _DATES[self.dates.currentText()]
        options = Options(decimal, dates, self.replace.isChecked(), _REPEATS[self.repeats.currentText()])
        self._plan.cancel()
        self._plan = self._planner.submit(plan_import, self._ontology, tables, options)
        if not wait([self._plan], timeout=0.1).done:
            self._plan.add_done_callback(lambda _: self._planned.emit())
        self._show_plan()

    def _show_plan(self) -> None:
        if not self._plan.done():
            relist(self.preview, [Cell("Checking the rows…", "hourglass", Tone.MUTED)])
            self.confirm.setEnabled(True)
        elif not self._plan.cancelled():
            plan, sheets = self._plan.result(), [self.pages[at].sheet for at in sorted(self._wanted)]
            gloss = self.session.names.labels.glossed
            lines = [Cell(gloss(line), "check", symbol_tone=Tone.GOOD) for line in plan.summary()]
            problems = [gloss(str(problem)) for problem in plan.problems[:_SHOWN_PROBLEMS]]
            if more := len(plan.problems) - len(problems):
                problems.append(f"… and {counted(more, 'more problem')}.")
            lines += [Cell(text, "warning", symbol_tone=Tone.WARN, aside="left out") for text in problems]
            lines += [Cell(remark, "info", Tone.MUTED) for sheet in sheets for remark in sheet.remarks]
            relist(self.preview, lines)
            self.confirm.setEnabled(bool(plan.changes))

    def _stop(self) -> None:
        self._pause.stop()
        self._planner.shutdown(cancel_futures=True)

    def _import(self) -> None:
        if self._pause.isActive():
            self._replan()
        plan = run_with_progress(self, "Checking the rows", self._plan.result)
        if problems := plan.problems:
            text = (
                f"Marshal found {counted(len(problems), 'problem')}, "
                f"and leaves those rows or cells out.\n\n{problems[0]}"
            )
            if not ask(self, "Import the rest?", text, "Import the rest"):
                raise MarshalError("Nothing was imported.")
        self.session.do_gradually(f"Import {self.path.name}", plan.changes)


class ColumnsEditor(QScrollArea):
    """One sheet of an import: what each column means, over its first rows."""

    changed = Signal()

    def __init__(self, session: Session, sheet: Sheet, guess: SheetMapping) -> None:
        super().__init__()
        self.sheet = sheet
        self.meanings: list[QComboBox] = []
        self.predicates: list[CompletingField] = []
        names, grid = session.names[Kind.PREDICATE], QGridLayout()
        grid.setContentsMargins(S, S, S, XS)
        grid.setHorizontalSpacing(M)
        grid.setVerticalSpacing(XS)
        for at, guessed in enumerate(guess):
            title, fact = sheet.title(at), guessed.role is ColumnRole.FACT
            meaning = choice(f"Meaning of {title}", _MEANINGS)
            meaning.setCurrentIndex(
                list(_MEANINGS.values()).index(
                    (guessed.role, guessed.content or Content.TEXT if fact else None)
                )
            )
            predicate = CompletingField(f"Predicate for {title}", names.offers, "Predicate")
            predicate.setText(names.typed(guessed.predicate) or as_predicate(sheet.headings[at]))
            policy = predicate.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            predicate.setSizePolicy(policy)
            cells = (
                Label(" ".join(text_of(row.cells[at]).split()), "muted") for row in sheet.rows[:_SHOWN_ROWS]
            )
            for line, widget in enumerate((Label(title, "strong"), meaning, predicate, *cells)):
                widget.setFixedWidth(168)
                grid.addWidget(widget, line, at)
            if not fact:
                predicate.hide()
            meaning.currentIndexChanged.connect(partial(self._meaning_changed, at))
            predicate.textChanged.connect(lambda: self.changed.emit())
            self.meanings.append(meaning)
            self.predicates.append(predicate)
        grid.setColumnStretch(len(guess), 1)
        grid.setRowStretch(_SHOWN_ROWS + 3, 1)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(frame(grid, "clear"))

    def full_height(self) -> int:
        """With room for the bar that scrolls sideways, so that none is needed downwards."""
        grid, bar = self.widget(), self.horizontalScrollBar()
        return (grid.sizeHint().height() if grid else 0) + bar.sizeHint().height()

    def mapping(self) -> SheetMapping:
        columns = []
        for meaning, predicate in zip(self.meanings, self.predicates, strict=True):
            role, content = _MEANINGS[meaning.currentText()]
            columns.append(
                ColumnMapping(role, predicate.text().strip() if role is ColumnRole.FACT else "", content)
            )
        return tuple(columns)

    def _meaning_changed(self, at: int, _: int) -> None:
        self.predicates[at].setVisible(self.mapping()[at].role is ColumnRole.FACT)
        self.changed.emit()
