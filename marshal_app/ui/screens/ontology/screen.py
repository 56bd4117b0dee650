"""The Ontology screen: its panes put together, and its commands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from marshal_app.ui.panels.action_form import new_action
from marshal_app.ui.panels.exchange.commands import import_command
from marshal_app.ui.panels.impact import attempt_or_confirm
from marshal_app.ui.panels.looks import name_cell
from marshal_app.ui.panels.ontology import forms
from marshal_app.ui.panels.ontology.forms import NamesToMove
from marshal_app.ui.panels.ontology.new_categories import NewCategoryForm, TermListForm
from marshal_app.ui.panels.ontology.predicate_form import PredicateForm
from marshal_app.ui.panels.usage import show_usage
from marshal_app.ui.screens.ontology.definitions import (
    ActionsTab,
    DefinitionsTab,
    GoalAndRulesTab,
    PredicatesTab,
)
from marshal_app.ui.screens.ontology.details import DetailsPane, OverviewPane
from marshal_app.ui.screens.ontology.hierarchy import HierarchyView
from marshal_app.ui.screens.ontology.instances import InstanceTable
from marshal_app.ui.screens.ontology.new_instance import NewInstanceForm
from marshal_app.ui.screens.ontology.tree import (
    UNFILED,
    CategoryPath,
    CategoryTree,
    category_of,
    is_hierarchy,
)
from marshal_app.ui.session.selection import DraftInstance
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.commands import Command, Entry
from marshal_app.ui.widgets.controls import button, column, frame, header, pop_up, row, split, tabs
from marshal_app.ui.widgets.theme import L
from marshal_core.model.names import Kind, Ref

_KINDS = (Kind.CATEGORY, Kind.INSTANCE, Kind.PREDICATE, Kind.ACTION)


class OntologyScreen(Screen):
    """The screen with the categories and their instances, the predicates, the actions and the rules."""

    title, symbol = "Ontology", "tree-structure"
    introduction = (
        "These are the things that your procedures speak of, filed under categories. Select one to see its "
        "facts, and where Marshal thinks it belongs."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tree = CategoryTree(session)
        self.table, self.hierarchy = InstanceTable(session, self.tree), HierarchyView(session)
        self.views, views = tabs("View", {"Instances": self.table, "Hierarchy": self.hierarchy})
        self.table.search.setFixedWidth(220)
        bar = frame(row(self.views, None, self.table.search, margin=(L, 0)))
        bar.setFixedHeight(44)
        self.details, self.new_instance = DetailsPane(session), NewInstanceForm(session)
        self.overview = OverviewPane(session, [*self._creations()[:3], import_command(self, session)])
        self._lower = QStackedWidget()
        for pane in (self.overview, self.details, self.new_instance):
            self._lower.addWidget(pane)
        beside, upper = (380, 240) if is_hierarchy(session.ontology) else (290, 300)
        centre = split(
            (frame(column(bar, views, gap=0)), upper), (self._lower, 570 - upper), down=True, growing=0
        )
        centre.setStretchFactor(1, 1)
        self.definitions: dict[Kind, DefinitionsTab] = {
            Kind.PREDICATE: PredicatesTab(session),
            Kind.ACTION: ActionsTab(session),
        }
        self.tabs, self._pages = tabs(
            "Part of the ontology",
            {
                "Categories": split((self.tree, beside), (centre, 790 - beside)),
                "Predicates": self.definitions[Kind.PREDICATE],
                "Actions": self.definitions[Kind.ACTION],
                "Goal and rules": GoalAndRulesTab(session),
            },
        )
        self.tabs.setProperty("role", "tall")
        self._left: dict[int, tuple[object, ...]] = {}  # what was selected on each tab
        self._new = button("New", self._offer_new, symbol="plus")
        self.setLayout(column(header(self.title, self.tabs, None, self._new), self._pages, gap=0))
        self.views.currentChanged.connect(lambda: self.table.search.setVisible(self.table.isVisible()))
        if is_hierarchy(session.ontology):
            self.views.setCurrentIndex(1)
            self.table.search.hide()
        # Queued, since a drop may open a dialog, which must wait until the drag has ended.
        self.tree.list.dropped.connect(self._dropped, Qt.ConnectionType.QueuedConnection)
        lists: list[QWidget] = [self.tree.list, self.table.list, *(t.list for t in self.definitions.values())]
        for names in lists:
            names.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            names.customContextMenuRequested.connect(self._offer_changes)
        session.selected.connect(self._choose_lower)
        self.tabs.currentChanged.connect(self._tab_changed)

    def commands(self) -> list[Command]:
        return [*self._creations(), *self._alterations()]

    def entries(self, query: str) -> list[Entry]:
        session = self.session
        return [
            Entry(
                name_cell(session, kind, name)._replace(aside=kind), partial(session.reveal, Ref(kind, name))
            )
            for kind in _KINDS
            for name in session.names[kind].best(query)
        ]

    def shows(self, subject: object) -> bool:
        return isinstance(subject, DraftInstance) or (
            isinstance(subject, Ref) and subject.kind in _KINDS and self.session.ontology.declares(subject)
        )

    def reveal(self, subject: object) -> None:
        self.session.select([subject])
        self.tabs.setCurrentIndex(self._tab_of(subject))
        if not isinstance(subject, Ref):
            return
        if tab := self.definitions.get(subject.kind):
            tab.search.clear()
        elif subject.kind is Kind.CATEGORY:
            self.tree.go(subject.name)
        elif subject.kind is Kind.INSTANCE:
            self.views.setCurrentIndex(0)
            if subject.name not in self.table.list.rows:
                self.table.search.clear()
                categories = self.session.ontology.categories
                self.tree.go(
                    next((c for c in self.session.ontology.instances[subject.name] if c in categories), None)
                )
            self.table.list.bring_into_sight()
        self.enter()

    def enter(self) -> None:
        self.session.select(filter(self.shows, self.session.selection))
        for subject in self.session.selection[:1]:
            self.tabs.setCurrentIndex(self._tab_of(subject))
        if isinstance(tab := self._pages.currentWidget(), DefinitionsTab):
            tab.list.setFocus()
        else:
            (self.table if self.session.selected_names(Kind.INSTANCE) else self.tree).list.setFocus()

    def search(self) -> None:
        tab = self._pages.currentWidget()
        in_tree = self.tree.list.hasFocus() or not self.table.isVisible()
        line = (tab if isinstance(tab, DefinitionsTab) else self.tree if in_tree else self.table).search
        line.setFocus()
        line.selectAll()

    def _creations(self) -> list[Command]:
        return [
            Command("New instance", "Ontology/new", self._new_instance, "Ctrl+I", "cube"),
            Command("New category…", "Ontology/new", self._new_category, "Ctrl+Shift+N", "folder-simple"),
            Command(
                "New categories from a list…",
                "Ontology/new",
                lambda: TermListForm(self, self.session).show_form(),
                symbol="list-bullets",
            ),
            Command("New predicate…", "Ontology/new", self._new_predicate, symbol="link-simple"),
            Command(
                "New action…", "Ontology/new", partial(new_action, self, self.session), symbol="lightning"
            ),
        ]

    def _alterations(self) -> list[Command]:
        session = self.session

        def on(*kinds: Kind, single: bool = False) -> Callable[[], bool]:
            def enabled() -> bool:
                first = next(iter(session.selection), None)
                fits = (
                    isinstance(first, Ref)
                    and first.kind in kinds
                    and not (single and session.subject is None)
                )
                return fits and self.isVisible()

            return enabled

        def rename() -> None:
            kind, names = self._selected()
            forms.rename(self, session, Ref(kind, names[0]))

        def deprecate() -> None:
            kind, names = self._selected()
            forms.deprecate(self, session, Ref(kind, names[0]))

        def move() -> None:
            forms.move(self, session, NamesToMove(*self._selected(), None))

        menu, filed = "Ontology/change", (Kind.CATEGORY, Kind.INSTANCE)
        return [
            Command(
                "Add a fact", menu, self._add_fact, "Ctrl+E", "list-plus", on(Kind.INSTANCE, single=True)
            ),
            Command("Rename…", menu, rename, "F2", "pencil-simple", on(*_KINDS, single=True)),
            Command("Move…", menu, move, "Ctrl+M", "arrow-square-right", on(*filed)),
            Command(
                "Merge…",
                menu,
                lambda: forms.merge(self, session, *self._selected()),
                "Ctrl+Shift+M",
                "git-merge",
                on(*filed, Kind.PREDICATE),
            ),
            Command(
                "Deprecate…",
                menu,
                deprecate,
                symbol="archive",
                enabled=on(*filed, Kind.PREDICATE, single=True),
            ),
            Command(
                "Delete…",
                menu,
                lambda: forms.delete(self, session, *self._selected()),
                "Del",
                "trash",
                on(*_KINDS),
            ),
        ]

    def _selected(self) -> tuple[Kind, tuple[str, ...]]:
        kind = next(ref.kind for ref in self.session.selection if isinstance(ref, Ref))
        return kind, tuple(self.session.selected_names(kind))

    def _new_instance(self) -> None:
        self.new_instance.begin(category_of(self.tree.place))

    def _new_category(self) -> None:
        NewCategoryForm(self, self.session, category_of(self.tree.place)).show_form()

    def _new_predicate(self) -> None:
        PredicateForm(self, self.session).show_form()

    def _add_fact(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.details.tabs.setCurrentIndex(0)
        self.details.facts.predicate.setFocus()

    def _offer_new(self) -> None:
        offers = {command.title: command.run for command in self._creations()}
        pop_up(self, offers, self._new.mapToGlobal(self._new.rect().bottomLeft()))

    def _offer_changes(self) -> None:
        commands = (*self._alterations(), *self._creations())
        offers = {command.title: command.run for command in commands if command.enabled()}
        if isinstance(ref := self.session.subject, Ref):
            offers = {"Where is this used…": partial(show_usage, self, self.session, ref)} | offers
        pop_up(self, offers)

    def _choose_lower(self) -> None:
        session = self.session
        if isinstance(session.subject, DraftInstance):
            self._lower.setCurrentWidget(self.new_instance)
        else:
            named = session.selected_names(Kind.INSTANCE) or session.selected_names(Kind.CATEGORY)
            self._lower.setCurrentWidget(self.details if named else self.overview)

    def _tab_of(self, subject: object) -> int:
        tab = self.definitions.get(subject.kind) if isinstance(subject, Ref) else None
        return self._pages.indexOf(tab) if tab else 0

    def _tab_changed(self, at: int) -> None:
        """The keys act on the selection, so it is always of the tab in sight."""
        selection, left = self.session.selection, list(filter(self.shows, self._left.pop(at, ())))
        if selection:
            if self._tab_of(selection[0]) == at:
                return
            self._left[self._tab_of(selection[0])] = selection
        if not left and isinstance(tab := self._pages.widget(at), DefinitionsTab):
            left = [Ref(tab.kind, name) for name in tab.list.rows[:1]]
        self.session.select(left)

    def _dropped(self, moving: NamesToMove, path: CategoryPath, keep: bool) -> None:
        target = category_of(path)
        if moving.kind is Kind.CATEGORY:
            pointless = target in moving.names or path == UNFILED
        else:
            pointless = not path or target == moving.source is not None
        moved = not pointless and attempt_or_confirm(
            self, self.session, *forms.refile(self.session, moving, target, keep=keep)
        )
        if moved and moving.kind is Kind.CATEGORY:
            self.tree.go(moving.names[0])
