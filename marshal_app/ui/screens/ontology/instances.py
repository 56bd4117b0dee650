"""The table of the instances under the tree's place."""

from __future__ import annotations

from functools import partial

from marshal_app.ui.panels.looks import filing, name_cell
from marshal_app.ui.panels.ontology.forms import NamesToMove
from marshal_app.ui.screens.ontology.draggable import DraggableRows
from marshal_app.ui.screens.ontology.tree import UNFILED, CategoryTree, category_of
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import column, search_field
from marshal_app.ui.widgets.rows import Column
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.names import Kind, Ref


class InstanceTable(View):
    """The searchable table of the instances in the category that the tree is at."""

    def __init__(self, session: Session, tree: CategoryTree) -> None:
        super().__init__(session, session.edited, tree.moved)
        self.tree = tree
        self._names = session.names[Kind.INSTANCE]
        self._listed: tuple[object, ...] = ()
        self.search = search_field("Search instances")
        self.list: DraggableRows[str] = DraggableRows(
            "Instances",
            Column("Name", partial(name_cell, session, Kind.INSTANCE), order=self._names.order),
            Column(
                "Category",
                lambda name: Cell(filing(session, name), tone=Tone.MUTED),
                order=self._first_category,
            ),
            Column("Facts", lambda name: Cell(f"{self._facts(name):,}", tone=Tone.MUTED), 76, self._facts),
            many=True,
        )
        self.list.moving = self._moving
        self.setLayout(column(self.list))
        self.search.textChanged.connect(self.invalidate)
        self.list.follow_search(self.search)
        self.list.chosen.connect(self._chosen)
        session.selected.connect(self._mark)
        session.found.connect(self.list.viewport().update)

    def refresh(self) -> None:
        ontology, query = self.session.ontology, self.search.text().strip()
        names = self._names.find(query)
        if category := category_of(self.tree.place):
            names = list(filter(ontology.extension(category).__contains__, names))
        elif self.tree.place == UNFILED:
            names = [name for name in names if not ontology.instances[name]]
        self.list.empty_text = self._advice(query, category)
        self.list.show_rows(names)
        if self._listed != (listed := (category, query)):
            self._listed = listed
            self.list.scrollToTop()
        self._mark()

    def _advice(self, query: str, category: str | None) -> str:
        if query:
            return "No instance matches here." + (
                " Choose All instances to search everywhere." if category else ""
            )
        if category:
            return (
                "Nothing is filed here yet. Drag instances onto this category, or press Ctrl+I for a new one."
            )
        if self.session.ontology.instances:
            return "Every instance has a category."
        return "There are no instances yet. Add one, or drop a spreadsheet on this window."

    def _first_category(self, name: str) -> str:
        return min(self.session.ontology.instances[name], default="").casefold()

    def _facts(self, name: str) -> int:
        return len(self.session.ontology.facts_about(name))

    def _moving(self) -> NamesToMove:
        return NamesToMove(Kind.INSTANCE, tuple(self.list.selected()), category_of(self.tree.place))

    def _chosen(self) -> None:
        self.session.select(Ref(Kind.INSTANCE, name) for name in self.list.selected())

    def _mark(self) -> None:
        self.list.select(self.session.selected_names(Kind.INSTANCE))
