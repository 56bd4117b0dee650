"""The Library screen: every procedure, by search, by cluster, and where two are nearly the same."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from marshal_app.ui.panels.library.commands import commands, compare, start_from
from marshal_app.ui.panels.library.steps import NumberedSteps
from marshal_app.ui.session.selection import Caret, LearningStage, LibrarySelection
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import button, column, frame, header, row, search_field, split
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.sentences import empty_state
from marshal_app.ui.widgets.text import Label, percent
from marshal_app.ui.widgets.theme import XS, M, S
from marshal_core.assistant import AskSurvey, AskTask
from marshal_core.model.messages import counted
from marshal_core.model.precedents import LibrarySummary, NearDuplicate, TaskMatches
from marshal_core.model.procedures import Place, Procedure
from marshal_core.text.name_index import folded, reading_order

# No cluster is called so, since no title begins with a space.
ALL, DUPLICATES = " All procedures", " Near-duplicates"
_EMPTY = "The procedures that you write or import are gathered here."


class LibraryScreen(Screen):
    """The screen with the clusters, their procedures, and the selected one's steps."""

    title, symbol = "Library", "books"
    advice = "Select a procedure to see those that are most like it."
    introduction = "Find the procedures that are like yours, compare two side by side, and reuse their steps."

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.survey: LibrarySummary | None = None
        self._titles: dict[str, str] = {}  # as they are searched, in reading order
        self._groups: dict[str, Sequence[str]] = {}
        self._duplicates: dict[str, NearDuplicate] = {}
        self._meant = TaskMatches("", ())
        self._nearest_steps: dict[str, str] = {}  # of the procedures that are listed for the task
        self.query, self.count = search_field("Search for words, or describe a task"), Label(role="muted")
        self.groups: Rows[str] = Rows("Clusters", Column("", self._group))
        self.list: Rows[str] = Rows("Library", Column("", self._procedure), many=True, lines=2)
        self.steps: Rows[Place] = Rows("Steps")
        self.compare = button("Compare…", self._compare, symbol="columns")
        self.start = button("Start from it…", lambda: start_from(self, session, self.list.selected()[0]))
        self.open = button("Open", self._open, "primary")
        bar = frame(row((self.count, 1), self.compare, self.start, self.open, margin=(M, S)), "footer")
        middle = split(
            (frame(column(column(self.query, margin=S), self.list, bar, gap=0)), 400),
            (self.steps, 220),
            down=True,
            growing=0,
        )
        self.groups.setMinimumWidth(170)
        sides = split((frame(column(self.groups, margin=(0, XS))), 240), (middle, 640))
        self._busy = Label(role="muted")
        learn = button("Add your documents", partial(session.reveal, LearningStage("Documents")), "primary")
        self._views = QStackedWidget()
        self._views.addWidget(empty_state(self.symbol, "The library is empty", _EMPTY, learn))
        self._views.addWidget(sides)
        self.setLayout(column(header(self.title, None, self._busy), (self._views, 1), gap=0))
        self.list.follow_search(self.query)
        self.query.textChanged.connect(self._ask)
        self.query.textChanged.connect(self._fill)
        self.groups.chosen.connect(self._fill)
        self.list.chosen.connect(self._select)
        self.list.opened.connect(lambda: self._compare() if self._lists_duplicates() else self._open())
        self.steps.opened.connect(self._open)
        session.answered.connect(self._hear)

    def refresh(self) -> None:
        procedures = self.session.ontology.procedures.headers()
        titles = {name: f"{procedure.title}\n{name}" for name, procedure in procedures.items()}
        self._titles = {name: folded(titles[name]) for name in sorted(titles, key=self._order)}
        self._views.setCurrentIndex(bool(procedures))
        self._busy.setText("Sorting the library…" if procedures else "")
        self.session.assistant.send(AskSurvey())
        self._ask()
        self._regroup()

    def commands(self) -> list[Command]:
        return commands(self, self.session)

    def enter(self) -> None:
        self.query.setFocus()
        self._regroup()  # The survey may have come while another screen was in sight.

    def search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _order(self, name: str) -> tuple[str, str]:
        return reading_order(self.session.ontology.procedures.header(name).title or name), name

    def _task(self) -> str:
        return " ".join(self.query.text().split())

    def _ask(self) -> None:
        if self._task():
            self.session.assistant.send(AskTask(self._task()))

    def _hear(self, reply: object) -> None:
        if isinstance(reply, LibrarySummary):
            self.survey, self._duplicates = reply, {duplicate.name: duplicate for duplicate in reply.twins}
            self._busy.clear()
            if self.isVisible():
                self._regroup()
        elif isinstance(reply, TaskMatches) and reply.task == self._task():
            self._meant = reply
            self._fill()

    def _regroup(self) -> None:
        ranks = {name: rank for rank, name in enumerate(self._titles)}
        twins = [t for t in self._duplicates.values() if t.name in ranks and t.original in ranks]
        twins.sort(key=lambda duplicate: (-duplicate.share, ranks[duplicate.name]))
        self._duplicates = {duplicate.name: duplicate for duplicate in twins}
        self._groups = {ALL: list(ranks), DUPLICATES: list(self._duplicates)}
        clusters = self.survey.clusters if self.survey else ()
        for cluster in clusters:
            self._groups[cluster.name] = sorted(ranks.keys() & cluster.members, key=ranks.__getitem__)
        self.groups.show_rows(list(self._groups))
        self.groups.select(self.groups.selected() or [ALL])
        self._fill()

    def _lists_duplicates(self) -> bool:
        return self.groups.current() == DUPLICATES

    def _fill(self) -> None:
        """Those whose title has every word, then those with the words inside, then others for the task."""
        found, titles = self._groups.get(self.groups.current() or ALL, ()), self._titles
        titled, inside = found, self.survey.words if self.survey else {}
        meant = {
            match.name: match.step for match in self._meant.matches if self._task() and match.name in found
        }
        for word in folded(self.query.text()).split():
            titled = [name for name in titled if word in titles[name]]
            found = [name for name in found if word in titles[name] or word in inside.get(name, "")]
        self.list.empty_text = self._empty_text()
        both = (name for name in meant if name in found)
        self._nearest_steps, found = meant, list(dict.fromkeys([*titled, *both, *found, *meant]))
        self.list.show_rows(found)
        self.list.select(self.list.selected() or self.list.rows[:1])
        self.steps.setVisible(bool(found))
        self.count.setText(counted(len(found), "procedure"))
        self._select()

    def _empty_text(self) -> str:
        if self._task() not in ("", self._meant.task):
            return "Looking…"
        if self._task() or not self._lists_duplicates():
            return "Nothing matches."
        return "No two procedures are nearly the same." if self.survey else "Looking…"

    def _group(self, name: str) -> Cell:
        symbol = {ALL: "books", DUPLICATES: "copy"}.get(name, "circles-three")
        return Cell(name.strip(), symbol, aside=f"{len(self._groups[name]):,}")

    def _procedure(self, name: str) -> Cell:
        if (procedure := self.session.ontology.procedures.get(name)) is None:
            return Cell("")
        length = self.survey.lengths.get(name) if self.survey else None
        state = self.session.checks.standing(name).state.capitalize()
        detail = " · ".join(filter(None, (state, procedure.purpose)))
        if step := self._nearest_steps.get(name):
            detail = f"{state} · “{step}”"
        if (duplicate := self._duplicates.get(name)) and self._lists_duplicates():
            original = self.session.titles(duplicate.original)
            detail = f"Shares {percent(duplicate.share)} of its steps with “{original}”"
        return Cell(self.session.titles(name), detail=detail, aside=counted(length, "step") if length else "")

    def _pair(self) -> list[str]:
        """The two that are selected, or the one with its near-duplicate."""
        names = self.list.selected()
        return (
            [*names, self._duplicates[names[0]].original]
            if len(names) == 1 and names[0] in self._duplicates
            else names
        )

    def _select(self) -> None:
        names, procedures = self.list.selected(), self.session.ontology.procedures
        lone = len(names) == 1 and names[0] in procedures
        self.compare.setEnabled(len(self._pair()) == 2)
        self.start.setEnabled(lone)
        self.open.setEnabled(lone)
        listing = NumberedSteps(self.session.checks, procedures[names[0]] if lone else Procedure())
        self.steps.empty_text = (
            "It has no steps yet."
            if lone
            else "Select one procedure to read its steps, or two to compare them."
        )
        self.steps.set_columns([Column("", listing.cell)])
        self.steps.show_rows(list(listing.numbers))
        if self.isVisible():
            self.session.select([LibrarySelection(names[0])] if lone else [])

    def _open(self, place: Place | None = None) -> None:
        if names := self.list.selected():
            self.session.reveal(Caret(names[0], place))

    def _compare(self) -> None:
        if len(pair := self._pair()) == 2:
            compare(self, self.session, *pair)
