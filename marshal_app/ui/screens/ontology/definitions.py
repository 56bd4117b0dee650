"""The tabs for predicates, for actions, and for the goal and the rules."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.action_form import edit_action
from marshal_app.ui.panels.looks import name_cell
from marshal_app.ui.panels.ontology.predicate_form import PredicateForm
from marshal_app.ui.screens.ontology.details import heading
from marshal_app.ui.screens.ontology.facts import fact_columns
from marshal_app.ui.screens.ontology.notes import NoteEditor
from marshal_app.ui.screens.ontology.term_page import deprecation_line, term_sections
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import (
    Slot,
    button,
    column,
    frame,
    row,
    scrolling,
    search_field,
    section,
    split,
)
from marshal_app.ui.widgets.rows import Column, Rows, listing, relist
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone
from marshal_core.model.facts import Fact
from marshal_core.model.messages import counted, first_few
from marshal_core.model.names import Kind, Ref
from marshal_core.model.usage import definitions_using
from marshal_core.text.wording import Clause, clauses, condition_text, role, signature_phrase


class DefinitionsTab(View):
    """A searchable list of the names of one kind, beside the selected one."""

    def __init__(self, session: Session, kind: Kind, body: QWidget, nothing: str) -> None:
        super().__init__(session, session.edited, session.selected)
        self.kind, self._nothing = kind, nothing
        self.search = search_field(f"Search {kind}s")
        self.list: Rows[str] = Rows(f"{kind.capitalize()}s", Column("", self.cell))
        self.top, self.notes = Slot(), NoteEditor(session)
        self.notes.setMaximumHeight(120)
        self._body = frame(column((body, 1), frame(column(self.notes), "footer"), gap=0))
        names = frame(column(column(self.search, margin=S), self.list, gap=0))
        selected = frame(column(column(self.top, margin=(L, M)), (self._body, 1), gap=0))
        self.setLayout(column(split((names, 290), (selected, 500))))
        self.search.textChanged.connect(self.invalidate)
        self.list.follow_search(self.search)
        self.list.chosen.connect(lambda: session.select(Ref(kind, name) for name in self.list.selected()))
        session.found.connect(self.list.viewport().update)

    def cell(self, name: str) -> Cell:
        return name_cell(self.session, self.kind, name)

    def describe(self, name: str) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        session = self.session
        self.list.empty_text = "Nothing matches." if self.search.text() else self._nothing
        self.list.show_rows(session.names[self.kind].find(self.search.text()))
        self.list.select(names := session.selected_names(self.kind))
        self._body.setVisible(bool(names))
        if names:
            ref = Ref(self.kind, names[0])
            self.top.fill(column(heading(self, session, ref), *deprecation_line(session, ref), gap=0))
            self.notes.show_note(ref)
            self.describe(names[0])
        else:
            self.top.fill(row(None, Label(f"The selected {self.kind} is shown here.", "muted"), None))


class PredicatesTab(DefinitionsTab):
    """The predicates, each with its signature and its facts."""

    def __init__(self, session: Session) -> None:
        self.about = Slot()
        self.facts: Rows[Fact] = Rows("Facts with this predicate", *fact_columns(session))
        self.facts.empty_text = "No fact uses it yet. Select an instance to add one."
        body = frame(column(column(self.about, margin=(L, 0)), (self.facts, 1)))
        super().__init__(
            session,
            Kind.PREDICATE,
            body,
            "A predicate, such as “is stowed in”, is what facts are made with. Add one with New.",
        )
        self.facts.opened.connect(self._visit)

    def cell(self, name: str) -> Cell:
        return super().cell(name)._replace(aside=f"{self.session.names.uses[name]:,}")

    def describe(self, name: str) -> None:
        session, ontology = self.session, self.session.ontology
        facts = [fact for fact in ontology.facts if fact.predicate == name]
        self.facts.show_rows(sorted(facts, key=Fact.sort_key) if len(facts) < 20_000 else facts)
        reading = Paragraph(signature_phrase(ontology, name, ontology.predicates[name]), "lead")
        change = button("Edit…", lambda: PredicateForm(self, session, name).show_form())
        users = definitions_using(ontology, Ref(Kind.PREDICATE, name))
        used = [Paragraph(f"Used by {first_few(users, 6)}.", "muted")] if users else []
        signature = frame(row((reading, 1), change, margin=M), "well")
        sections = term_sections(self, session, Ref(Kind.PREDICATE, name))
        said = [(scrolling(*sections, gap=M, margin=0), 1)] if sections else []
        self.about.fill(column(signature, *used, *said, Label(counted(len(facts), "fact"), "caption"), gap=M))

    def _visit(self, fact: Fact) -> None:
        if fact.names and fact.names[0] in self.session.ontology.instances:
            self.session.reveal(Ref(Kind.INSTANCE, fact.names[0]))


class ActionsTab(DefinitionsTab):
    """The actions, each with what it involves, needs and results in."""

    def __init__(self, session: Session) -> None:
        self.about = Slot()
        super().__init__(
            session,
            Kind.ACTION,
            scrolling(self.about, margin=(L, 0)),
            "An action, such as “stow”, is what steps are checked by. Add one with New.",
        )

    def describe(self, name: str) -> None:
        ontology = self.session.ontology
        action = ontology.actions[name]
        parts = {
            "Involves": [
                (0, role(ontology, parameter)) for parameter in (*action.parameters, *action.variables)
            ],
            "Lasts": list(clauses(ontology, action.duration)) if action.duration else [],
            "Needs": list(clauses(ontology, action.precondition)) or [(0, "Nothing")],
            "Results": list(clauses(ontology, action.effect, effect=True)) or [(0, "Nothing")],
        }
        draft = self.session.checks.world.schema.is_draft(name)
        change = button("Finish…" if draft else "Edit…", lambda: edit_action(self, self.session, name))
        remark = "A draft. Its steps are unchecked until it says what it needs and does." if draft else ""
        self.about.fill(
            column(
                row((Paragraph(remark, "muted"), 1), change),
                *(
                    frame(column(section(title, _indented(lines)), margin=M), "well")
                    for title, lines in parts.items()
                    if lines
                ),
            )
        )


def _indented(lines: list[Clause], most: int = 200) -> QLayout:
    shown = lines[:most]
    if len(lines) > most:
        shown.append((0, f"and {len(lines) - most:,} more"))
    layout = column(gap=XS)
    for depth, text in shown:
        line = Paragraph(text, "muted" if text.endswith(":") else "")
        line.setContentsMargins(depth * L, 0, 0, 0)
        layout.addWidget(line)
    return layout


class GoalAndRulesTab(View):
    """The goal and the rules, which have no names to be listed by."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.list = listing("Goal and rules", [])
        self.list.empty_text = "This ontology has no goal and no rules."
        self.setLayout(column(self.list, margin=S))

    def refresh(self) -> None:
        ontology = self.session.ontology
        lines = []
        if ontology.goals:
            lines += _block(
                "The goal is met when",
                "target",
                sorted(list(clauses(ontology, goal)) for goal in ontology.goals),
            )
        for head, body in sorted(
            (condition_text(ontology, rule.head), list(clauses(ontology, rule.body)))
            for rule in ontology.rules
        ):
            lines += _block(f"{head}, whenever", "flow-arrow", [body])
        relist(self.list, lines)


def _block(title: str, symbol: str, groups: Iterable[list[Clause]]) -> list[Cell]:
    body = (Cell(text, "blank", depth=depth + 1) for group in groups for depth, text in group)
    return [Cell(title, symbol, Tone.ACCENT, Tone.ACCENT), *body]
