"""The searchable category tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import cast

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox

from marshal_app.ui.panels.ontology.dragging import Cargo, Draggable
from marshal_app.ui.screens.ontology.outline import Line, Trail, first_look, outline
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.cells import INDENT, Cell
from marshal_app.ui.widgets.controls import column, frame, search_field
from marshal_app.ui.widgets.rows import Column
from marshal_app.ui.widgets.theme import XL, M, S, Tone
from marshal_core.model.edits import Table
from marshal_core.model.names import Kind, Ref

# Two lines above the categories. No category has an empty name.
EVERYTHING: Trail = ()
UNFILED: Trail = ("",)


def category_of(trail: Trail | None) -> str | None:
    return trail[-1] or None if trail else None


class _Outline(Draggable[Trail]):
    toggled = Signal(object)
    dropped = Signal(object, object, bool)  # the cargo, the line, and whether to keep the old place too

    def mousePressEvent(self, event: QMouseEvent) -> None:
        trail = self._trail_at(event.position().toPoint())
        if trail and category_of(trail) and 0 < event.position().x() - (len(trail) - 1) * INDENT < XL + S:
            self.toggled.emit(trail)
        else:
            super().mousePressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(isinstance(event.source(), Draggable))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        point, bar = event.position().toPoint(), self.verticalScrollBar()
        bar.setValue(bar.value() + S * ((point.y() > self.height() - XL) - (point.y() < XL)))
        self._aim(self.indexAt(point).row())
        event.setAccepted(self.target >= 0)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._aim(-1)

    def dropEvent(self, event: QDropEvent) -> None:
        self._aim(-1)
        cargo, trail = (
            cast(Draggable[str], event.source()).cargo(),
            self._trail_at(event.position().toPoint()),
        )
        if cargo and trail is not None:
            event.acceptProposedAction()
            self.dropped.emit(cargo, trail, event.proposedAction() is Qt.DropAction.CopyAction)

    def _aim(self, place: int) -> None:
        self.target = place
        self.viewport().update()

    def _trail_at(self, point: QPoint) -> Trail | None:
        index = self.indexAt(point)
        return self.rows[index.row()] if index.isValid() else None


class CategoryTree(View):
    """`place` is the line whose instances are listed. It stays when an instance is selected."""

    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.place: Trail = EVERYTHING
        self._names = session.names[Kind.CATEGORY]
        self._lines: dict[Trail, Line] = {}
        self._flags: Counter[str] = Counter()
        self._kept: set[str] = set()  # empty, but made or visited in this sitting
        self._folded: set[str] = set()  # of the search's results
        categories, used = session.ontology.categories, len(session.names.sizes)
        self.search = search_field("Search categories")
        self.show_empty = QCheckBox()
        self.show_empty.setChecked(not used or len(categories) - used < max(50, used // 2))
        self.expanded = first_look(session.ontology, session.names.sizes)
        self.list = _Outline("Categories", Column("", self._cell))
        self.list.setAcceptDrops(True)
        self.list.cargo = self._cargo
        self.list.keys = {Qt.Key.Key_Left: self._go_out, Qt.Key.Key_Right: self._go_in}
        self.list.empty_text = "No category matches."
        self._footer = frame(column(self.show_empty, margin=(M, S)), "footer")
        self.setLayout(column(column(self.search, margin=S), self.list, self._footer, gap=0))
        self.search.textChanged.connect(self._searched)
        self.list.follow_search(self.search)
        self.show_empty.toggled.connect(self.invalidate)
        self.list.chosen.connect(self._chosen)
        self.list.toggled.connect(self._toggle)
        self.list.opened.connect(self._toggle)
        session.renamed.connect(self._follow)
        session.found.connect(self._count_flags)

    def refresh(self) -> None:
        ontology, name_index = self.session.ontology, self.session.names
        was = self.place
        while (category := category_of(self.place)) and category not in ontology.categories:
            self.place = self.place[:-1]
        if self.session.history.done:
            edits = self.session.history.done[-1].edits
            self._kept |= {edit.key for edit in Table.CATEGORIES.edits_in(edits)}
        query = self.search.text().strip()
        if query:
            visible = self._with_ancestors(self._names.find(query))
            self._lines = outline(ontology, visible, visible - self._folded, self._names.order, once=True)
        else:
            wanted = ontology.categories if self.show_empty.isChecked() else [*name_index.sizes, *self._kept]
            self._lines = outline(ontology, self._with_ancestors(wanted), self.expanded, self._names.order)
        fixed = [EVERYTHING, UNFILED] if name_index.unfiled or self.place == UNFILED else [EVERYTHING]
        self.list.show_rows([*([] if query else fixed), *self._lines])
        if category and self.place not in self._lines:
            self.place = next((trail for trail in self._lines if trail[-1] == category), self.place)
        self.list.select([self.place])
        empty = len(ontology.categories.keys() - name_index.sizes.keys())
        self.show_empty.setText(f"Show empty categories ({empty:,})")
        self._footer.setVisible(empty > 0)
        self._count_flags()
        if category_of(was) != category:
            self.moved.emit()

    def go(self, category: str | None) -> None:
        """Open the way to a category, or to all instances, and list it."""
        if category is None or category != category_of(self.place) or self.place not in self._lines:
            self.place = EVERYTHING if category is None else (category,)
        if category is not None:
            self._kept.add(category)
            if all(trail[-1] != category for trail in self._lines):
                self.search.clear()
                self.expanded |= self.session.ontology.supers(category) - {category}
        else:
            self.search.clear()
        self.refresh()
        self.moved.emit()

    def _with_ancestors(self, names: Iterable[str]) -> set[str]:
        return set[str]().union(*map(self.session.ontology.supers, names))

    def _count_flags(self) -> None:
        """A line counts the findings about everything under it, so that they show while it is folded."""
        ontology = self.session.ontology
        filed: Counter[tuple[str, ...]] = Counter()
        for (kind, name), topics in self.session.queue.about.items():
            if kind in (Kind.INSTANCE, Kind.CATEGORY):
                filed[ontology.instances.get(name, ()) if kind is Kind.INSTANCE else (name,)] += len(topics)
        self._flags = Counter()
        for categories, count in filed.items():
            self._flags.update(dict.fromkeys(self._with_ancestors(categories) or UNFILED, count))
        self.list.viewport().update()

    def _cell(self, trail: Trail) -> Cell:
        if trail == EVERYTHING:
            return Cell("All instances", "squares-four", aside=f"{len(self.session.ontology.instances):,}")
        if trail == UNFILED:
            unfiled = f"{self.session.names.unfiled:,}"
            return Cell("No category", "circle-dashed", aside=unfiled, flags=self._flags[""])
        name, line = trail[-1], self._lines.get(trail, Line(False, False))
        size = self.session.names.sizes[name]
        symbol = ("caret-down" if line.expanded else "caret-right") if line.branches else "blank"
        tone = Tone.TEXT if size else Tone.MUTED
        return Cell(
            self._names.title(name),
            symbol,
            tone,
            aside=f"{size:,}",
            flags=self._flags[name],
            depth=len(trail) - 1,
        )

    def _cargo(self) -> Cargo | None:
        category = category_of(self.place)
        return Cargo(Kind.CATEGORY, (category,), category_of(self.place[:-1])) if category else None

    def _chosen(self) -> None:
        if chosen := self.list.selected():
            self.place = chosen[0]
            category = category_of(self.place)
            self.session.select([Ref(Kind.CATEGORY, category)] if category else [])
            self.moved.emit()

    def _searched(self) -> None:
        self._folded.clear()
        if not self.search.text() and (category := category_of(self.place)):
            self._kept.add(category)
            self.expanded |= set(self.place[:-1])
        self.invalidate()

    def _toggle(self, trail: Trail) -> None:
        if category := category_of(trail):
            (self._folded if self.search.text().strip() else self.expanded).symmetric_difference_update(
                {category}
            )
            self.refresh()

    def _go_in(self) -> None:
        if (line := self._lines.get(self.place)) and line.branches and not line.expanded:
            self._toggle(self.place)

    def _go_out(self) -> None:
        if (line := self._lines.get(self.place)) and line.branches and line.expanded:
            self._toggle(self.place)
        elif line and len(self.place) > 1:
            self.list.select([self.place[:-1]])
            self._chosen()

    def _follow(self, renames: Mapping[Ref, str]) -> None:
        def now(name: str) -> str:
            return renames.get(Ref(Kind.CATEGORY, name), name)

        self.expanded, self._kept = set(map(now, self.expanded)), set(map(now, self._kept))
        self.place = tuple(map(now, self.place))
