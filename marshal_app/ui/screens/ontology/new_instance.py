"""The form for a new instance. It is no dialog, so that the assistant can advise while it is filled in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.ontology.forms import category_field
from marshal_app.ui.screens.ontology.facts import FactEditor
from marshal_app.ui.session.selection import DraftInstance
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, column, field, frame, row
from marshal_app.ui.widgets.dialogs import ask
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import L, S
from marshal_core.model.changes import AddCategory, AddFact, AddInstance
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind, Ref, legal_name
from marshal_core.model.substitution import Substitution

# Stands for the instance in its facts until it has a name. It is not a legal name itself.
_ITSELF = "this instance"


class NewInstanceForm(QWidget):
    """The pane in which a new instance is typed.

    What was typed stays until it is created or cancelled, even if the user looks at something else.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._facts: dict[Fact, Sequence[Change]] = {}
        self.name = field("Name of the new instance", "Name")
        self.category = category_field(
            session, "Category of the new instance", "Category, or take a suggestion"
        )
        self.facts = FactEditor(session, self._write)
        self.problem = Paragraph(role="error")
        create = button("Create", self._create, "primary")
        create.setToolTip("Ctrl+Enter")
        title = row(Label("New instance", "heading"), None, button("Cancel", self._cancel), create)
        top = frame(column(title, row(self.name, self.category), self.problem, margin=(L, S)), "header")
        self.setLayout(column(top, (self.facts, 1), gap=0))
        self.setTabOrder(self.name, self.category)
        self.name.textEdited.connect(self._select_draft)
        self.name.returnPressed.connect(self._create)
        self.category.entered.connect(self._create)
        shortcut = QShortcut(QKeySequence("Ctrl+Return"), self, self._create)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        session.renamed.connect(self._follow)

    def begin(self, category: str | None) -> None:
        if not self.name.text() and not self._facts:
            self._file_under(category or "")
        self._select_draft()
        self.session.reveal(self.session.subject)
        self.name.setFocus()

    def _named_facts(self, name: str) -> tuple[Fact, ...]:
        return tuple(
            Fact(p, tuple(name if arg == _ITSELF else arg for arg in args)) for p, args in self._facts
        )

    def _select_draft(self) -> None:
        self.problem.hide()
        self.facts.show_facts(_ITSELF, self._facts)
        self.session.unfinished = "A new instance" if self.name.text().strip() or self._facts else ""
        name = legal_name(self.name.text().strip()) if self.name.text().strip() else "_"
        while name in self.session.ontology.instances:  # as "pump_1" is, on the way to "pump_12"
            name += "_"
        self.session.select([DraftInstance(name, self._named_facts(name), self._file_under)])

    def _file_under(self, category: str) -> None:
        self.category.setText(self.session.names[Kind.CATEGORY].typed(category))

    def _write(self, dropped: Sequence[Fact], added: Sequence[Fact], needs: Sequence[Change]) -> None:
        inherited = [change for fact in dropped for change in self._facts.pop(fact)]
        self._facts |= dict.fromkeys(added, (*inherited, *needs))
        self._select_draft()

    def _follow(self, renames: Mapping[Ref, str]) -> None:
        rewrite, typed = Substitution(renames), self.category.text()
        self._facts = {rewrite(fact): needs for fact, needs in self._facts.items()}
        self.facts.show_facts(_ITSELF, self._facts)
        self.category.setText(renames.get(Ref(Kind.CATEGORY, typed), typed))

    def _filing(self) -> tuple[tuple[str, ...], list[Change]] | None:
        """The categories and the changes that they need first, or None if the user thinks again."""
        if not (typed := self.category.text().strip()):
            return (), []
        if known := self.session.names[Kind.CATEGORY].resolve(typed):
            return (known,), []
        name, labelling = self.session.new_name(Kind.CATEGORY, typed)
        wanted = ask(
            self, "A new category?", f"There is no category called “{typed}”.", "Create the category"
        )
        return ((name,), [AddCategory(name), *labelling]) if wanted else None

    def _create(self) -> None:
        session = self.session
        try:
            if self.facts.predicate.text():
                raise ChangeError("Add the fact that you are typing, or clear it with Esc.")
            name, labelling = self.session.new_name(Kind.INSTANCE, self.name.text())
            if (filing := self._filing()) is None:
                return
            categories, first = filing
            needs = dict.fromkeys(change for changes in self._facts.values() for change in changes)
            facts = map(AddFact, self._named_facts(name))
            session.do(
                f"Create “{self.name.text().strip()}”",
                [*first, AddInstance(name, categories), *labelling, *needs, *facts],
            )
        except ChangeError as error:
            self.problem.show_text(str(error))
        else:
            self._cancel()
            session.reveal(Ref(Kind.INSTANCE, name))

    def _cancel(self) -> None:
        self._facts, self.session.unfinished = {}, ""
        self.name.clear()
        self.facts.reset()
        self.session.select([])
