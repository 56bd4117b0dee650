"""Where something is used: in procedures, in actions and in the ontology's other definitions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.checking.pieces import WideButton, signed
from marshal_app.ui.panels.looks import SYMBOLS
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.session.catalogue import matches
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import SearchList
from marshal_app.ui.widgets.controls import button
from marshal_app.ui.widgets.dialogs import Dialog, run_with_progress
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.messages import counted, first_few, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, numbers
from marshal_core.model.substitution import names_in
from marshal_core.model.usage import uses
from marshal_core.text.wording import display, step_text


class Use(NamedTuple):
    """`user` names it at `place` or, for a procedure that does not, names each of `through`."""

    user: Ref
    place: Place | None = None
    through: tuple[Ref, ...] = ()


def uses_of(ontology: Ontology, ref: Ref) -> list[Use]:
    """Steps, then definitions, then the procedures that use it through its members or its actions."""
    steps = [Use(Ref(Kind.PROCEDURE, name), place) for name, place in uses(ontology, ref)]
    actions = [Ref(Kind.ACTION, name) for name, a in sorted(ontology.actions.items()) if ref in names_in(a)]
    signatures = [
        Ref(Kind.PREDICATE, n) for n, p in sorted(ontology.predicates.items()) if ref in names_in(p)
    ]
    means = actions
    if ref.kind is Kind.CATEGORY:
        means = [Ref(Kind.INSTANCE, name) for name in sorted(ontology.extension(ref.name))]
    direct, through = {use.user.name for use in steps}, dict[str, list[Ref]]()
    for each in means:
        for name in ontology.procedures_mentioning(each.name):
            if name not in direct:
                through.setdefault(name, []).append(each)
    indirect = [Use(Ref(Kind.PROCEDURE, name), None, tuple(through[name])) for name in sorted(through)]
    return [*steps, *map(Use, actions + signatures), *indirect]


def _summary(ontology: Ontology, ref: Ref, found: list[Use]) -> str:
    users = Counter(user.kind for user in dict.fromkeys(use.user for use in found))
    counts = [counted(count, kind) for kind, count in users.items()]
    counts += [counted(count, noun) for noun, count in _unlisted(ontology, ref) if count]
    counts += ["the problem's goal"] * any(ref in names_in(goal) for goal in ontology.goals)
    return f"It is used by {listed(counts)}." if counts else "Nothing uses it."


def _unlisted(ontology: Ontology, ref: Ref) -> Iterator[tuple[str, int]]:
    if ref.kind is Kind.INSTANCE:
        yield "fact", len(ontology.facts_about(ref.name))
    elif ref.kind is Kind.PREDICATE:
        yield "fact", sum(fact.predicate == ref.name for fact in ontology.facts)
    elif ref.kind is Kind.CATEGORY:
        yield "instance", len(ontology.extension(ref.name))
    yield "rule", sum(ref in names_in(rule) for rule in ontology.rules)


class Usage(Dialog):
    def __init__(self, parent: QWidget, session: Session, ref: Ref) -> None:
        super().__init__(parent, f"Where “{display(session.ontology, ref)}” is used")
        self.ontology = ontology = session.ontology
        self._texts: dict[Use, str] = {}
        self._found = run_with_progress(parent, "Searching the procedures", partial(uses_of, ontology, ref))
        self.finder = SearchList("Search the uses", self._find, self._cell, lines=2)
        self.finder.list.empty_text = "Nothing matches." if self._found else "No procedure or action uses it."
        summary = Paragraph(_summary(ontology, ref, self._found), "muted")
        self.arrange(summary, (self.finder, 1), buttons=[button("Close", self.reject)])
        self.resize(720, 540)
        self.finder.list.clicked.connect(self.accept)
        self.finder.list.opened.connect(self.accept)

    def destination(self) -> object:
        if (use := self.finder.list.current()) is None or use.user.kind is not Kind.PROCEDURE:
            return use and use.user
        name = use.user.name
        places = (
            place for each in use.through[:1] for user, place in uses(self.ontology, each) if user == name
        )
        return Caret(name, next(places, use.place))

    def _find(self, query: str) -> list[Use]:
        if query.strip() and not self._texts:
            self._texts = {use: self._cell(use).spoken() for use in self._found}
        return [use for use in self._found if not query.strip() or matches(query, self._texts[use])]

    def _cell(self, use: Use) -> Cell:
        ontology, (user, place, through) = self.ontology, use
        if user.kind is not Kind.PROCEDURE:
            detail = "In what it involves, needs or does" if user.kind is Kind.ACTION else "In what it takes"
        elif through:
            detail = f"Through {first_few([display(ontology, each) for each in through])}"
        elif place is None:
            detail = "In its parameters, starting conditions or goal"
        else:
            detail = _quoted(ontology, user.name, place)
        return Cell(display(ontology, user), SYMBOLS[user.kind], detail=detail, aside=user.kind)


def _quoted(ontology: Ontology, name: str, place: Place) -> str:
    procedure = ontology.procedures[name]
    step = procedure.step(place)
    number = numbers(procedure.steps[: place[0] + 1])[place]
    return f"{f'Step {number}' if number else step.kind.capitalize()}: {step_text(ontology, step)}"


def first_uses(session: Session, ref: Ref) -> list[QWidget]:
    """The first few steps that use something, in their authors' words, each a way to that step."""
    ontology, lines = session.ontology, list[QWidget]()
    for name, place in [(name, place) for name, place in uses(ontology, ref) if place][:3]:
        text, title = _quoted(ontology, name, place), display(ontology, Ref(Kind.PROCEDURE, name))
        contents = signed(SYMBOLS[Kind.PROCEDURE], Tone.ACCENT, text, detail=title)
        lines.append(WideButton(text, contents, partial(session.reveal, Caret(name, place))))
    return lines


def show_usage(parent: QWidget, session: Session, ref: Ref) -> None:
    session.settling.emit()
    dialog = Usage(parent, session, ref)
    if dialog.run() and (destination := dialog.destination()):
        session.reveal(destination)
