"""The panes under the table: the selected instance or category, or else an overview."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.looks import FINDING_SYMBOLS
from marshal_app.ui.panels.ontology import forms
from marshal_app.ui.panels.ontology.forms import NamesToMove
from marshal_app.ui.panels.usage import show_usage
from marshal_app.ui.screens.ontology.facts import FactEditor
from marshal_app.ui.screens.ontology.notes import NoteEditor
from marshal_app.ui.screens.ontology.term_page import deprecation_line, term_sections
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import (
    Slot,
    boxed,
    button,
    column,
    frame,
    icon_button,
    row,
    scrolling,
    section,
    tabs,
)
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone
from marshal_core.curation import ReviewStatus
from marshal_core.model.changes import AddFact, MoveCategory, Recategorise, RemoveFact
from marshal_core.model.draft import Change
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.facts import Fact
from marshal_core.model.findings import FindingKind
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref


def tools(parent: QWidget, session: Session, kind: Kind, names: Sequence[str]) -> list[QWidget]:
    """The buttons that alter what is selected."""
    offers: list[tuple[str, str, Callable[[], object]]] = []
    if len(names) == 1:
        ref = Ref(kind, names[0])
        offers.append(
            ("crosshair", "Where is this used (Shift+F12)", partial(show_usage, parent, session, ref))
        )
        offers.append(("pencil-simple", "Rename (F2)", partial(forms.rename, parent, session, ref)))
    if kind in (Kind.INSTANCE, Kind.CATEGORY):
        moving = NamesToMove(kind, tuple(names), None)
        offers.append(("arrow-square-right", "Move (Ctrl+M)", partial(forms.move, parent, session, moving)))
    if kind is not Kind.ACTION:
        offers.append(
            ("git-merge", "Merge (Ctrl+Shift+M)", partial(forms.merge, parent, session, kind, names))
        )
    offers.append(("trash", "Delete (Del)", partial(forms.delete, parent, session, kind, names)))
    if len(names) == 1:
        return [icon_button(symbol, title, run) for symbol, title, run in offers]
    return [button(title, run, symbol=symbol) for symbol, title, run in offers]


def heading(parent: QWidget, session: Session, ref: Ref) -> QWidget:
    """A name's title, with its kind and its `tools`."""
    title = session.names.title(ref)
    spelling = Paragraph(ref.kind if title == ref.name else f"{ref.kind} {ref.name}", "aside")
    buttons = column(row(*tools(parent, session, ref.kind, [ref.name]), gap=0), None)
    return frame(row((column(Paragraph(title, "heading"), spelling, gap=0), 1), buttons))


class DetailsPane(View):
    """The selected instance or category, ready to edit."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited, session.selected)
        self.top = Slot()
        self.facts, self.notes = FactEditor(session, self._write), NoteEditor(session)
        self.notes.setFixedHeight(116)
        self.about = Slot()
        self.about.setContentsMargins(L, 0, L, S)
        definition = scrolling(self.notes, self.about, gap=0, margin=0)
        self.tabs, self._pages = tabs("Details", {"Facts": self.facts, "Definition": definition})
        self._filing = Slot()
        self._body = frame(
            column(frame(row((self._filing, 1), self.tabs, margin=(L, 0)), "header"), self._pages, gap=0)
        )
        self.top.setContentsMargins(L, S, S, 0)
        self.setLayout(column(self.top, (self._body, 1), gap=0))

    def refresh(self) -> None:
        session, ref = self.session, self.session.subject
        instances = session.selected_names(Kind.INSTANCE)
        single = isinstance(ref, Ref) and ref.kind in (Kind.INSTANCE, Kind.CATEGORY)
        self._body.setVisible(single)
        if isinstance(ref, Ref) and single:
            self.top.fill(column(heading(self, session, ref), *deprecation_line(session, ref), gap=0))
            self.about.fill(column(*term_sections(self, session, ref), gap=M))
            self._show_filing(ref)
            self.notes.show_note(ref)
            self.tabs.setVisible(ref.kind is Kind.INSTANCE)
            self._pages.setCurrentIndex(self.tabs.currentIndex() if ref.kind is Kind.INSTANCE else 1)
            if ref.kind is Kind.INSTANCE:
                self.facts.show_facts(ref.name, session.ontology.facts_about(ref.name))
        elif instances:
            title = Label(f"{counted(len(instances), 'instance')} selected", "heading")
            hint = Label("Drag them onto a category to move them.", "muted")
            buttons = row(None, *tools(self, session, Kind.INSTANCE, instances), None)
            self.top.fill(column(None, row(None, title, None), row(None, hint, None), buttons, None))

    def _show_filing(self, ref: Ref) -> None:
        session = self.session
        above: tuple[str, ...] = session.ontology.table(DECLARED_IN[ref.kind])[ref.name]
        chips = [self._chip(ref, category, 60 // len(above)) for category in above]
        moving = NamesToMove(ref.kind, (ref.name,), None)
        add = icon_button(
            "plus", "File under another category", partial(forms.move, self, session, moving, keep=True), 14
        )
        lead = "Under" if above else "No category" if ref.kind is Kind.INSTANCE else "At the top"
        self._filing.fill(row(Label(lead, "muted"), *chips, add, None, gap=XS, margin=(0, XS)))

    def _chip(self, ref: Ref, category: str, room: int) -> QWidget:
        session, above = self.session, Ref(Kind.CATEGORY, category)
        leave = (Recategorise if ref.kind is Kind.INSTANCE else MoveCategory)(ref.name, (category,))
        label = f"Take “{ref.name}” out of “{category}”"
        visit = button(
            shortened(session.names.title(above), max(room, 12)), partial(session.reveal, above), "quiet"
        )
        visit.setMinimumWidth(3 * M)
        return frame(
            row(visit, icon_button("x", label, partial(session.attempt, label, [leave]), 10), gap=0), "chip"
        )

    def _write(self, dropped: Sequence[Fact], added: Sequence[Fact], needs: Sequence[Change]) -> None:
        if list(dropped) != list(added):
            label = f"Remove {counted(len(dropped), 'fact')}"
            if added:
                label = f"{'Change to' if dropped else 'Add'} “{added[0]}”"
            self.session.do(label, [*needs, *map(RemoveFact, dropped), *map(AddFact, added)])


class OverviewPane(View):
    """The pane while nothing is selected: what waits for review, and ways to add more."""

    def __init__(self, session: Session, additions: Sequence[Command]) -> None:
        super().__init__(session, session.edited, session.found)
        self._counts: Counter[str] = Counter()
        self.kinds: Rows[FindingKind] = Rows("Open findings by kind", Column("", self._cell))
        self.kinds.empty_text = "Nothing so far."
        buttons = (button(each.title, each.run, symbol=each.symbol) for each in additions)
        parts = row((section("To review", (boxed(self.kinds), 1)), 1), section("Add", *buttons, None), gap=L)
        hint = Label("Select a category or an instance to see and edit it here.", "muted")
        self.setLayout(column(hint, (parts, 1), gap=M, margin=(L, M)))
        self.kinds.opened.connect(session.reveal)
        self.kinds.clicked.connect(lambda index: session.reveal(self.kinds.rows[index.row()]))

    def refresh(self) -> None:
        self._counts = Counter(topic.kind for topic in self.session.queue.topics[ReviewStatus.OPEN])
        self.kinds.show_rows([kind for kind in FindingKind if self._counts[kind]])

    def _cell(self, kind: FindingKind) -> Cell:
        count = f"{self._counts[kind]:,}"
        return Cell(kind.heading, FINDING_SYMBOLS[kind], symbol_tone=Tone.ACCENT, aside=count)
