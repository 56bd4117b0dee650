"""An instance's facts, and the line in which one is typed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.ontology.predicate_form import PredicateForm
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import CompletingField
from marshal_app.ui.widgets.controls import button, column, icon_button, pop_up, row
from marshal_app.ui.widgets.dialogs import ask
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XS, M, S, Tone
from marshal_core.authoring.fields import UnknownInstance, argument_from_text, existing_name
from marshal_core.model.changes import AddInstance
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import NUMBER, Fact, Literal, Predicate
from marshal_core.model.names import Kind, Ref

# Takes the facts to drop, the facts to add, and the changes that those need first. May raise ChangeError.
Writer = Callable[[Sequence[Fact], Sequence[Fact], Sequence[Change]], None]


def fact_columns(session: Session, subject: Callable[[], str] = str) -> list[Column[Fact]]:
    """The columns of a list of facts. The subject, which every row repeats, is set back."""
    instance, predicate = (session.names[kind].title for kind in (Kind.INSTANCE, Kind.PREDICATE))

    def cell(args: Sequence[str | Literal]) -> Cell:
        text = ", ".join(instance(arg) if isinstance(arg, str) else str(arg) for arg in args)
        return Cell(text, tone=Tone.MUTED if args == (subject(),) else Tone.TEXT)

    return [
        Column("", lambda fact: cell(fact.args[:1])),
        Column("", lambda fact: Cell(predicate(fact.predicate), tone=Tone.ACCENT)),
        Column("", lambda fact: cell(fact.args[1:])),
    ]


class FactEditor(QWidget):
    """A list of facts, above the fields that add or change one. `write` makes the change."""

    def __init__(self, session: Session, write: Writer) -> None:
        super().__init__()
        self.session, self._write = session, write
        self.subject = ""
        self._names = session.names
        self._laid_out: tuple[str, Predicate] | None = None
        self._editing: Fact | None = None
        self.list: Rows[Fact] = Rows("Facts", *fact_columns(session, lambda: self.subject), many=True)
        self.list.empty_text = "No facts yet. Type one below."
        self.list.keys = {Qt.Key.Key_Delete: self._remove, Qt.Key.Key_F2: self._edit}
        self.list.opened.connect(self._edit)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.predicate = CompletingField("Predicate", self._predicates, "Add a fact: type its predicate")
        self.predicate.textChanged.connect(self._lay_out)
        self.predicate.entered.connect(self._advance)
        session.edited.connect(self._lay_out)
        self.places: list[CompletingField] = []
        self._line = row(gap=XS)
        self.problem = Paragraph(role="error")
        self._add = button("Add", self._advance)
        self._drop = icon_button("trash", "Remove the selected facts (Delete)", self._remove)
        self.list.chosen.connect(lambda: self._drop.setEnabled(bool(self.list.selected())))
        self._entry = row((self.predicate, 1), (self._line, 0), self._add, self._drop, gap=XS)
        foot = column(self.problem, self._entry, gap=XS, margin=(M, S))
        self.setLayout(column((self.list, 1), foot, gap=0))
        self.problem.hide()

    def show_facts(self, subject: str, facts: Iterable[Fact]) -> None:
        self.list.show_rows(sorted(facts, key=lambda fact: (fact.args[0] != subject, fact.sort_key())))
        self._drop.setEnabled(bool(self.list.selected()))
        if subject != self.subject:
            self.subject = subject
            self.list.scrollToTop()
            self.reset()

    def reset(self) -> None:
        self._editing = None
        self._add.setText("Add")
        self.predicate.clear()
        self.problem.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.predicate.text():
            self.reset()
        else:
            super().keyPressEvent(event)

    def _own_place(self, predicate: str) -> int | None:
        """Where the subject fits. One that has no category yet may fit anywhere."""
        ontology = self.session.ontology
        parameters = ontology.predicates[predicate].parameters
        filed = ontology.instances.get(self.subject)
        fitting = (
            at for at, p in enumerate(parameters) if not filed or ontology.is_a(self.subject, p.categories)
        )
        return next(fitting, None)

    def _predicates(self, text: str) -> list[str]:
        signatures, uses = self.session.ontology.predicates, self.session.names.uses
        names = self._names[Kind.PREDICATE]
        found = [name for name in names.find(text) if signatures[name].places]
        found.sort(key=lambda name: (names.typed(name) != text, self._own_place(name) is None, -uses[name]))
        return [*map(names.typed, found)]

    def _instances(self, allowed: Sequence[str], text: str) -> list[str]:
        return self._names[Kind.INSTANCE].offers(
            text, allowed=lambda name: self.session.ontology.is_a(name, allowed)
        )

    def _lay_out(self) -> None:
        """One field for each place of the predicate, as soon as it is known."""
        predicate = self._names[Kind.PREDICATE].resolve(self.predicate.text())
        wanted = (predicate, self.session.ontology.predicates[predicate]) if predicate else None
        if wanted == self._laid_out:
            return
        self._laid_out = wanted
        self.problem.hide()
        for place in self.places:
            place.hide()
            place.deleteLater()
        self.places = []
        if predicate is not None:
            signature, own = self.session.ontology.predicates[predicate], self._own_place(predicate)
            for at, allowed in enumerate(signature.places):
                number = signature.numeric and at == len(signature.parameters)
                hint = "a number" if number else " or ".join(allowed) or "an instance or a value"
                place = CompletingField(
                    f"Argument {at + 1}",
                    (lambda _: []) if number else partial(self._instances, allowed),
                    self.session.names.spoken(hint),
                )
                place.setText(self._spelling(self.subject) if at == (own or 0) else "")
                place.entered.connect(self._advance)
                self._line.addWidget(place)
                self.places.append(place)
                place.show()
            # Tab goes to the fields that are still empty first.
            for before, after in pairwise(
                [self.predicate, *sorted(self.places, key=lambda p: bool(p.text()))]
            ):
                self.setTabOrder(before, after)
        self._entry.setStretch(1, len(self.places))

    def _advance(self) -> None:
        typed = self.predicate.text().strip()
        if typed and not self._names[Kind.PREDICATE].find(typed):
            form = PredicateForm(self, self.session)
            form.name.setText(typed)
            if not form.show_form():
                return
            self.predicate.setText(form.name.text())
        if empty := next((place for place in self.places if not place.text()), None):
            empty.setFocus()
        else:
            self._commit()

    def _commit(self) -> None:
        try:
            if typed := self._typed_fact():
                fact, needs = typed
                self._write([self._editing] if self._editing else [], [fact], needs)
                self.predicate.setFocus()
                self.reset()
                self.list.select([fact])
                self._drop.setEnabled(True)
        except ChangeError as error:
            self.problem.show_text(str(error))

    def _typed_fact(self) -> tuple[Fact, list[Change]] | None:
        ontology = self.session.ontology
        predicate = existing_name(self.session.names, Kind.PREDICATE, self.predicate.text())
        args: list[str | Literal] = []
        needs: list[Change] = []
        for at, (place, allowed) in enumerate(
            zip(self.places, ontology.predicates[predicate].places, strict=False)
        ):
            try:
                args.append(self._argument(predicate, at, place.text(), allowed))
            except UnknownInstance as unknown:
                answers = ["Create the instance"] if allowed else ["Keep it as text", "Create the instance"]
                if (answer := ask(self, "A new instance?", str(unknown), *answers)) is None:
                    return None
                if answer == "Keep it as text":
                    args.append(Literal(unknown.text))
                else:
                    name, labelling = self.session.new_name(Kind.INSTANCE, unknown.text)
                    needs += [AddInstance(name), *labelling]
                    args.append(name)
        if self.subject not in args:
            raise ChangeError(f"The fact must be about “{self.subject}”.")
        return Fact(predicate, tuple(args)), needs

    def _argument(self, predicate: str, at: int, text: str, allowed: Sequence[str]) -> str | Literal:
        ontology = self.session.ontology
        signature = ontology.predicates[predicate]
        model = self._editing if self._editing and self._editing.predicate == predicate else None
        if model and at < len(model.args) and text == self._spelling(model.args[at]):
            return model.args[at]
        if text == self._spelling(self.subject):
            return self.subject
        model = model or next((fact for fact in ontology.facts if fact.predicate == predicate), None)
        like = model.args[at] if model and at < len(model.args) and not allowed else None
        if signature.numeric and at == len(signature.parameters):
            like = Literal("", NUMBER)
        return argument_from_text(
            self.session.names, text, allowed, like if isinstance(like, Literal) else None
        )

    def _edit(self) -> None:
        if fact := self.list.current():
            self.reset()
            self.predicate.setText(self._names[Kind.PREDICATE].typed(fact.predicate))
            for place, arg in zip(self.places, fact.args, strict=False):
                place.setText(self._spelling(arg))
            self._editing = fact
            self._add.setText("Change")
            own = self._spelling(self.subject)
            target = next((p for p in reversed(self.places) if p.text() != own), self.predicate)
            target.setFocus()
            target.selectAll()

    def _remove(self) -> None:
        if facts := self.list.selected():
            self.reset()
            self._write(facts, [], [])

    def _show_menu(self) -> None:
        if fact := self.list.current():
            others = [Ref(Kind.INSTANCE, name) for name in fact.names if name != self.subject]
            known = filter(self.session.ontology.declares, [*others, Ref(Kind.PREDICATE, fact.predicate)])
            visits = {
                self.session.names.spoken(f"Go to {ref.name}"): partial(self.session.reveal, ref)
                for ref in known
            }
            pop_up(self.list, {"Change": self._edit, "Remove": self._remove, **visits})

    def _spelling(self, arg: str | Literal) -> str:
        return self._names[Kind.INSTANCE].typed(arg) if isinstance(arg, str) else arg.text
