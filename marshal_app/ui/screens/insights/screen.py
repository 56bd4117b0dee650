"""The Insights screen: Marshal's accuracy here, the similarity map, and each category's coherence."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.ontology.new_categories import NewCategoryForm
from marshal_app.ui.screens.insights.models import ModelsPage
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import (
    Slot,
    button,
    column,
    frame,
    header,
    row,
    search_field,
    split,
    tabs,
)
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph, percent
from marshal_app.ui.widgets.theme import L, M, S
from marshal_core.assistant import AskInsights
from marshal_core.model.advice import Coherence, Insights, SimilarityMap
from marshal_core.model.changes import nearest_shared
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.model.training import Subject

if TYPE_CHECKING:
    from marshal_app.ui.screens.insights.similarity_map import SimilarityMapView


_HINT = "Click a dot, or hold Shift and draw round several."


class InsightsScreen(Screen):
    """The screen with the figures on the categories, and the trained models."""

    title, symbol = "Insights", "chart-pie-slice"
    introduction = "See which categories hold together, and how often Marshal is right on your data."

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.insights: Insights | None = None
        self._names = session.names[Kind.CATEGORY]
        self._coherence: dict[str, Coherence] = {}
        self._asked: object = None
        self._figures, self._map, self._state = Slot(), Slot(), Label(role="muted")
        self.finder = search_field("Search categories")
        self.list: Rows[str] = Rows("Coherence of the categories", Column("", self._cell), lines=2)
        caption = column(Label("Coherence, lowest first", "caption"), margin=(S, 0))
        left = frame(column(column(caption, self.finder, margin=S), self.list, gap=0))
        self._hint = Label(_HINT, "muted")
        self._group = button("", self._make_category, "link")
        self._group.hide()
        right = frame(
            column(
                row(Label("Similarity map", "caption"), (self._hint, 1), self._group, margin=(L, S)),
                (self._map, 1),
                gap=0,
            )
        )
        figures = frame(column(self._figures, margin=(L, M)), "header")
        self.models = ModelsPage(session)
        overview = frame(column(figures, (split((left, 330), (right, 500)), 1), gap=0))
        self.tabs, pages = tabs("Insights on", {"Categories": overview, "Trained models": self.models})
        self.tabs.setProperty("role", "tall")
        self.setLayout(column(header(self.title, self.tabs, None, self._state), (pages, 1), gap=0))
        self.finder.textChanged.connect(self._list)
        self.list.follow_search(self.finder)
        self.list.chosen.connect(
            lambda: session.select(Ref(Kind.CATEGORY, name) for name in self.list.selected())
        )
        self.list.opened.connect(lambda name: session.reveal(Ref(Kind.CATEGORY, name)))
        session.found.connect(self.invalidate)
        session.training.changed.connect(self.invalidate)
        session.progressed.connect(self._note_pause)
        session.answered.connect(self._hear)
        session.selected.connect(self._mark)

    @cached_property
    def map_view(self) -> SimilarityMapView:
        # numpy takes a tenth of a second to import, which the start can do without.
        from marshal_app.ui.screens.insights.similarity_map import SimilarityMapView

        self._map.fill(column(map_view := SimilarityMapView(self.session)))
        return map_view

    def commands(self) -> list[Command]:
        return [Command("Trained models", "View/models", lambda: self.session.reveal(Subject.ONTOLOGY))]

    def shows(self, subject: object) -> bool:
        return isinstance(subject, Subject)

    def reveal(self, subject: object) -> None:
        self.tabs.setCurrentIndex(1)
        self.models.cards[Subject.ONTOLOGY].button.setFocus()

    def enter(self) -> None:
        # The Assistant would go on showing a run or a step of another screen.
        self.session.select(each for each in self.session.selection if isinstance(each, Ref))
        (self.tabs if self.models.isVisible() else self.list).setFocus()
        self._mark()

    def search(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.finder.setFocus()

    def refresh(self) -> None:
        session = self.session
        method = session.settings.method
        network = session.training.statuses.get(Subject.ONTOLOGY) if method.trained else None
        state = (session.assistant.revision, method, network)
        if self._asked != state and not session.paused:
            self._asked = state
            session.assistant.send(AskInsights())
            self._state.setText("Bringing this up to date…")
        if self.insights is None:
            self.map_view.message = "The map is being drawn…"
            self._show_figures(None)
        self._list()

    def _note_pause(self) -> None:
        if self.session.paused:  # The analyser has dropped the question.
            self._asked = None
            self._state.setText("The analysis is stopped.")

    def _hear(self, answer: object) -> None:
        if isinstance(answer, Insights):
            self.insights = answer
            ranked = sorted(answer.coherence, key=lambda c: (c.coherence, c.category))
            self._coherence = {entry.category: entry for entry in ranked}
            self.list.empty_text = "No category here has enough instances to judge."
            self._show_figures(answer)
            self._list()
            self._mark()
        elif isinstance(answer, SimilarityMap):
            self._state.setText("")
            self.map_view.message = "There are no instances to map yet."
            self.map_view.show_places(answer)
            self._mark()

    def _list(self) -> None:
        wanted = set(self._names.find(self.finder.text()))
        self.list.show_rows([name for name in self._coherence if name in wanted])

    def _show_figures(self, insights: Insights | None) -> None:
        top1, top3 = (insights.top1, insights.top3) if insights else (None, None)
        method = "Marshal hides each instance's category in turn, and tries to tell it from the rest."
        if insights:
            few = "There are too few categorised instances to measure this."
            method += (
                f" {few}"
                if top1 is None
                else f" Measured on {counted(insights.judged, 'instance')} of this ontology."
            )
        self._figures.fill(
            row(
                _figure(top1, "right at first try"),
                _figure(top3, "right within three"),
                (Paragraph(method, "muted"), 1),
                gap=M,
            )
        )

    def _cell(self, name: str) -> Cell:
        entry = self._coherence[name]
        like = f"like {self._names.title(entry.confused_with)}" if entry.confused_with else ""
        return Cell(
            self._names.title(name),
            detail=", ".join(filter(None, [counted(entry.size, "instance"), like])),
            meter=entry.coherence,
        )

    def _make_category(self) -> None:
        ontology, members = self.session.ontology, self.session.selected_names(Kind.INSTANCE)
        homes = tuple({home for name in members for home in ontology.instances[name]})
        under = next(iter(nearest_shared(ontology, homes) if homes[1:] else homes), None)
        NewCategoryForm(self, self.session, under, members).show_form()

    def _mark(self) -> None:
        if self.isVisible():
            session = self.session
            count = len(session.selected_names(Kind.INSTANCE))
            self._group.setText(f"Make these {count:,} a category…")
            self._group.setAccessibleName("Make these a category")
            self._group.setVisible(count > 1)
            self._hint.setText("" if count > 1 else _HINT)  # There is no room for both.
            self.list.select(categories := session.selected_names(Kind.CATEGORY))
            self.map_view.highlight(
                set(session.selected_names(Kind.INSTANCE)).union(*map(session.ontology.extension, categories))
            )


def _figure(share: float | None, meaning: str) -> QWidget:
    number = Label("–" if share is None else percent(share), "title")
    return frame(column(number, Label(meaning, "muted"), gap=0, margin=(L, S)), "well")
