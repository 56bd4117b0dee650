"""The searchable category tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, cast

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox

from marshal_app.ui.panels.ontology.forms import NamesToMove
from marshal_app.ui.screens.ontology.draggable import DraggableRows
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.cells import INDENT, Cell
from marshal_app.ui.widgets.controls import column, frame, search_field
from marshal_app.ui.widgets.rows import Column
from marshal_app.ui.widgets.theme import XL, M, S, Tone
from marshal_core.model.edits import Table
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

# From a top category down to a line's own. A category with two parents has two lines.
CategoryPath = tuple[str, ...]
# Two lines above the categories. No category has an empty name.
EVERYTHING: CategoryPath = ()
UNFILED: CategoryPath = ("",)


class TreeLine(NamedTuple):
    """Whether a line of the tree has children, and whether they are shown."""

    branches: bool
    expanded: bool


def tops(ontology: Ontology) -> list[str]:
    """The categories to start from. A cycle has no top, so one of its members stands in."""
    categories = ontology.categories
    found = [name for name, parents in categories.items() if not any(p in categories for p in parents)]
    reached = set[str]().union(*map(ontology.subs, found))
    for name in sorted(categories.keys() - reached, key=lambda name: (len(ontology.supers(name)), name)):
        if name not in reached:
            found.append(name)
            reached |= ontology.subs(name)
    return found


def is_hierarchy(ontology: Ontology) -> bool:
    """Whether it is about its categories: it has next to no instances or facts."""
    return max(len(ontology.instances), len(ontology.facts)) < len(ontology.categories) / 15


def weights(session: Session) -> Counter[str]:
    """How much lies under each category: its instances, or in a hierarchy its descendants and itself."""
    ontology = session.ontology
    if is_hierarchy(ontology):
        return Counter(above for name in ontology.categories for above in ontology.supers(name))
    return session.names.sizes


def first_expanded(ontology: Ontology, sizes: Counter[str], lines: int = 20) -> set[str]:
    """The categories to open at the start: the fullest ones, until there is a screenful."""
    closed, opened = set(tops(ontology)), set[str]()
    while closed and sum(sizes[name] > 0 for name in closed | opened) < lines:
        opened.add(fullest := max(closed, key=lambda name: (sizes[name], name)))
        closed = {*closed, *ontology.children(fullest)} - opened
        if not sizes[fullest]:
            break
    return opened


def outline(
    ontology: Ontology,
    visible: Collection[str],
    expanded: Collection[str],
    order: Callable[[str], str],
    *,
    once: bool = False,
) -> dict[CategoryPath, TreeLine]:
    """The tree's lines in order. With `once`, a category is listed under the first of its parents only."""
    lines: dict[CategoryPath, TreeLine] = {}
    listed: set[str] = set()

    def below(path: CategoryPath, names: Iterable[str]) -> list[CategoryPath]:
        fresh = (name for name in names if name in visible and name not in path and name not in listed)
        return [(*path, name) for name in sorted(fresh, key=order, reverse=True)]

    todo = below((), tops(ontology))
    while todo:
        path = todo.pop()
        if (name := path[-1]) not in listed:
            children = below(path, ontology.children(name))
            lines[path] = TreeLine(bool(children), name in expanded)
            if once:
                listed.add(name)
            if name in expanded:
                todo += children
    return lines


def category_of(path: CategoryPath | None) -> str | None:
    """The category at the end of a path, or None for the two lines above the categories."""
    return path[-1] if path and path != UNFILED else None


class _TreeRows(DraggableRows[CategoryPath]):
    """The tree's list, which folds on a click and takes drops."""

    toggled = Signal(object)
    dropped = Signal(object, object, bool)  # the names, the line, and whether to keep the old place too

    def mousePressEvent(self, event: QMouseEvent) -> None:
        path = self._path_at(event.position().toPoint())
        if path and category_of(path) and 0 < event.position().x() - (len(path) - 1) * INDENT < XL + S:
            self.toggled.emit(path)
        else:
            super().mousePressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(isinstance(event.source(), DraggableRows))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        point, bar = event.position().toPoint(), self.verticalScrollBar()
        bar.setValue(bar.value() + S * ((point.y() > self.height() - XL) - (point.y() < XL)))
        self._mark_target(self.indexAt(point).row())
        event.setAccepted(self.target >= 0)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._mark_target(-1)

    def dropEvent(self, event: QDropEvent) -> None:
        self._mark_target(-1)
        moving = cast(DraggableRows[str], event.source()).moving()
        path = self._path_at(event.position().toPoint())
        if moving and path is not None:
            event.acceptProposedAction()
            self.dropped.emit(moving, path, event.proposedAction() is Qt.DropAction.CopyAction)

    def _mark_target(self, place: int) -> None:
        self.target = place
        self.viewport().update()

    def _path_at(self, point: QPoint) -> CategoryPath | None:
        index = self.indexAt(point)
        return self.rows[index.row()] if index.isValid() else None


class CategoryTree(View):
    """The tree of categories, with a search field.

    `place` is the line whose instances are listed. It stays when an instance is selected.
    """

    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.place: CategoryPath = EVERYTHING
        self._names = session.names[Kind.CATEGORY]
        self._lines: dict[CategoryPath, TreeLine] = {}
        self._flags: Counter[str] = Counter()
        self._kept: set[str] = set()  # empty, but made or visited in this sitting
        self._folded: set[str] = set()  # of the search's results
        categories, used = session.ontology.categories, len(session.names.sizes)
        self.search = search_field("Search categories")
        self.show_empty = QCheckBox()
        self.show_empty.setChecked(
            is_hierarchy(session.ontology) or not used or len(categories) - used < max(50, used // 2)
        )
        self.expanded = first_expanded(session.ontology, weights(session))
        self.list = _TreeRows("Categories", Column("", self._cell))
        self.list.setAcceptDrops(True)
        self.list.moving = self._moving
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
            self.place = next((path for path in self._lines if path[-1] == category), self.place)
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
            if all(path[-1] != category for path in self._lines):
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

    def _cell(self, path: CategoryPath) -> Cell:
        if path == EVERYTHING:
            return Cell("All instances", "squares-four", aside=f"{len(self.session.ontology.instances):,}")
        if path == UNFILED:
            unfiled = f"{self.session.names.unfiled:,}"
            return Cell("No category", "circle-dashed", aside=unfiled, flags=self._flags[""])
        name, line = path[-1], self._lines.get(path, TreeLine(False, False))
        size = self.session.names.sizes[name]
        symbol = ("caret-down" if line.expanded else "caret-right") if line.branches else "blank"
        ontology = self.session.ontology
        is_deprecated = Ref(Kind.CATEGORY, name) in ontology.deprecated
        tone = Tone.TEXT if (size or is_hierarchy(ontology)) and not is_deprecated else Tone.MUTED
        return Cell(
            self._names.title(name),
            symbol,
            tone,
            aside="deprecated"
            if is_deprecated
            else ""
            if is_hierarchy(ontology) and not size
            else f"{size:,}",
            flags=self._flags[name],
            depth=len(path) - 1,
        )

    def _moving(self) -> NamesToMove | None:
        category = category_of(self.place)
        return NamesToMove(Kind.CATEGORY, (category,), category_of(self.place[:-1])) if category else None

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

    def _toggle(self, path: CategoryPath) -> None:
        if category := category_of(path):
            toggled = self._folded if self.search.text().strip() else self.expanded
            toggled ^= {category}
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
