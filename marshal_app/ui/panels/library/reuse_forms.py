"""The forms that borrow steps or start from a procedure, with other objects and a checked preview."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.library.precedents import PrecedentSearch
from marshal_app.ui.panels.library.steps import NumberedSteps
from marshal_app.ui.panels.procedures.looks import STATUSES, standing
from marshal_app.ui.panels.procedures.operations import name_for
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import (
    Part,
    Slot,
    boxed,
    button,
    column,
    field,
    row,
    search_field,
    section,
)
from marshal_app.ui.widgets.dialogs import Form, fill_window
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.sentences import icon_line
from marshal_app.ui.widgets.text import Label, shortened
from marshal_app.ui.widgets.theme import XS, L, Tone
from marshal_core.authoring.reuse import (
    Adaptation,
    Comparison,
    Counterpart,
    borrow,
    counterparts,
    objects_in,
    objects_of,
    with_dependencies,
)
from marshal_core.model.assessment import Assessment, unwaived
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import is_variable
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, words
from marshal_core.model.procedures import Place, Procedure, outline
from marshal_core.simulation import assess
from marshal_core.text.name_index import matches
from marshal_core.text.wording import categories_text, fact_text

Follow = Callable[[Mapping[str, str]], dict[str, Counterpart]]


class _ReuseForm(Form):
    """A form with the objects to replace, beside a checked preview of the result."""

    mark = ""  # the word beside the steps to look at

    def __init__(
        self, parent: QWidget, session: Session, title: str, verb: str, picker: ReplacementPicker
    ) -> None:
        super().__init__(parent, title, verb)
        self.session, self.picker = session, picker
        self.listing = NumberedSteps(session.checks, Procedure())
        self.assessment = Assessment(None, {}, (), {})
        self.marked: Collection[Place] = ()
        self.outcome: Caret | None = None
        self.preview: Rows[Place] = Rows("Preview", Column("", self._step), Column("", self._status, 150))
        self.verdict = Slot()
        self.preview.chosen.connect(self._show_verdict)
        picker.changed.connect(self.adapt)

    def adapt(self) -> None:
        """Call `show_result` with the procedure as the replacements now make it."""
        raise NotImplementedError

    def commit(self) -> Caret:
        raise NotImplementedError

    def run_form(self, *above: Part) -> Caret | None:
        """Where the result is, unless the user cancelled."""
        self.adapt()
        fill_window(self)
        self.picker.setFixedWidth(min(self.width() * 2 // 5, 480))
        result = column(*above, (section("Preview", boxed(self.preview)), 1), self.verdict)
        self.picker.setParent(self)
        self.picker.setVisible(bool(self.picker.objects.rows))
        self.ask((row(self.picker, (result, 1), gap=L), 1), commit=self._commit_once)
        return self.outcome

    def show_result(self, procedure: Procedure, marked: Collection[Place]) -> None:
        self.listing, self.marked = NumberedSteps(self.session.checks, procedure), set(marked)
        self.assessment = assess(self.session.checks.world, procedure)
        self.preview.show_rows([place for place, _ in outline(procedure.steps)])
        self._show_verdict()

    def _commit_once(self) -> None:
        self.outcome = self.commit()

    def _step(self, place: Place) -> Cell:
        cell = self.listing.cell(place)
        return cell._replace(tone=Tone.ACCENT, aside=self.mark) if place in self.marked else cell

    def _status(self, place: Place) -> Cell | str:
        if (status := self.assessment.statuses.get(place)) is None:
            return ""
        title, symbol, tone = STATUSES[status]
        return Cell(title, symbol, Tone.MUTED, tone)

    def _show_verdict(self) -> None:
        """The verdict, with the selected step's fault or else the first."""
        title, symbol, tone = standing(self.listing.procedure, self.assessment)
        faults = unwaived(self.assessment)
        faults.sort(key=lambda fault: fault.place != self.preview.current())
        detail = f"{shortened(faults[0].message, 240)} Repairs are offered in the editor." if faults else ""
        self.verdict.fill(icon_line(symbol, tone, title, "strong", detail))


class StartFromForm(_ReuseForm):
    """The form that makes a new procedure from another."""

    mark = "changed"

    def __init__(
        self, parent: QWidget, session: Session, source: str, given: Mapping[str, str] | None = None
    ) -> None:
        """`given` are replacements to begin with."""
        ontology, self.source = session.ontology, session.ontology.procedures[source]
        objects = objects_of(ontology, self.source)
        known = {old: new for old, new in (given or {}).items() if old != new and not is_variable(new)}
        known = {old: new for old, new in known.items() if not is_variable(old)}
        picker = ReplacementPicker(
            session,
            _likeliest_first(self.source, [name for name in objects if not is_variable(name)]),
            lambda chosen: counterparts(ontology, objects, chosen or known),
        )
        self._original = session.checks.named(source, Kind.PROCEDURE)
        super().__init__(parent, session, f"Start from “{shortened(self._original, 90)}”", "Create", picker)
        self.title = field("Title")

    def run_form(self, *above: Part) -> Caret | None:
        return super().run_form(section("Title", self.title), *above)

    def adapt(self) -> None:
        procedure = Adaptation(self.session.ontology, self.picker.replacements).procedure(self.source)
        if not self.title.isModified():
            same = procedure.title == self.source.title
            self.title.setText(f"{self._original} (copy)" if same else procedure.title)
        pairs = zip(outline(self.source.steps), outline(procedure.steps), strict=True)
        changed = [
            place for (place, a), (_, b) in pairs if (a.text, objects_in(a)) != (b.text, objects_in(b))
        ]
        self.show_result(procedure, changed)

    def commit(self) -> Caret:
        if not (title := " ".join(self.title.text().split())):
            raise ChangeError("Type a title.")
        name, procedure = name_for(self.session.workspace, title), self.listing.procedure
        self.session.do(
            f"Start from “{self._original}”", [SetProcedure(name, structs.replace(procedure, title=title))]
        )
        return Caret(name)


class BorrowForm(_ReuseForm):
    """The form that inserts another procedure's steps into this one."""

    mark = "new"

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        name: str,
        source: str,
        comparison: Comparison,
        places: Collection[Place],
    ) -> None:
        self.name, self.comparison, self.places = name, comparison, with_dependencies(comparison, places)
        used = {each for place in self.places for each in objects_in(comparison.theirs.step(place))}
        objects = [each for each in objects_of(session.ontology, comparison.theirs) if each in used]
        parameters = [choice.name for choice in comparison.ours.parameters]
        picker = ReplacementPicker(
            session, _likeliest_first(comparison.theirs, objects), comparison.replacements, parameters
        )
        self._preferences = PrecedentSearch.of(session).implied_preferences(source)
        self._label = f"Borrow {counted(len(self.places), 'step')}"
        title = shortened(session.checks.named(source, Kind.PROCEDURE), 90)
        super().__init__(parent, session, f"{self._label} from “{title}”", "Insert", picker)

    def adapt(self) -> None:
        adaptation = Adaptation(self.session.ontology, self.picker.replacements)
        self.show_result(*borrow(self.comparison, self.places, adaptation))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.preview.select([min(self.marked)])

    def commit(self) -> Caret:
        self.session.do(self._label, [SetProcedure(self.name, self.listing.procedure), *self._preferences])
        return Caret(self.name, min(self.marked))


def _likeliest_first(procedure: Procedure, objects: Sequence[str]) -> list[str]:
    """What the title speaks of first, since that is what one would replace, and those who act last."""
    title, actors = set(words(procedure.title)), {step.actor for _, step in outline(procedure.steps)}
    return sorted(objects, key=lambda name: (name in actors, -len(title.intersection(words(name)))))


class ReplacementPicker(QWidget):
    """The lists in which replacements for objects are chosen.

    `follow` gives a counterpart for every object, from those that were chosen.
    """

    changed = Signal()

    def __init__(
        self, session: Session, objects: Sequence[str], follow: Follow, parameters: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self.ontology, self.named = session.ontology, session.checks.named
        self._names = session.names[Kind.INSTANCE]
        self._follow, self._parameters = follow, parameters
        self.chosen: dict[str, str] = {}
        self.found = follow(self.chosen)
        self._offered: list[str] = []
        self.objects: Rows[str] = Rows("Objects", Column("", self._object), lines=2)
        self.candidates: Rows[str] = Rows("Replace with", Column("", self._candidate))
        self.candidates.empty_text = "Nothing matches."
        self.search, self._caption = search_field("Search replacements"), Label(role="caption")
        self._reset = button("Undo my choices", self._forget, "link")
        self._reset.setEnabled(False)
        lower = column(row((self._caption, 1), self._reset), self.search, boxed(self.candidates), gap=XS)
        self.setLayout(column((section("Objects", boxed(self.objects)), 3), (lower, 2)))
        self.objects.show_rows(objects)
        self.objects.select(objects[:1])
        self.objects.chosen.connect(self._offer)
        self.objects.opened.connect(lambda: self.search.setFocus())
        self.search.textChanged.connect(self._filter)
        self.candidates.follow_search(self.search)
        self.candidates.chosen.connect(self._choose)
        self._offer()

    @property
    def replacements(self) -> dict[str, str]:
        return {old: new.name for old, new in self.found.items()}

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the search field chooses a replacement. It must not also confirm the form."""
        event.setAccepted(event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter))

    def _object(self, old: str) -> Cell:
        new, because = self.found[old]
        if new == old:
            kinds = categories_text(self.ontology, self.ontology.instances.get(old, ()), "parameter")
            return Cell(self.named(old), "equals", detail=f"Stays · {kinds}")
        why = "your choice" if old in self.chosen else fact_text(self.ontology, because) if because else ""
        text = f"{self.named(old)} → {self.named(new)}"
        symbol = "push-pin" if old in self.chosen else "arrow-right"
        return Cell(text, symbol, symbol_tone=Tone.ACCENT, detail=why or "It has the same part in this one")

    def _candidate(self, name: str) -> Cell:
        kinds = (
            "parameter"
            if is_variable(name)
            else categories_text(self.ontology, self.ontology.instances[name], "")
        )
        return Cell(self.named(name), aside=kinds)

    def _offer(self) -> None:
        """Every instance, those of the nearest categories first."""
        if (old := self.objects.current()) is None:
            return
        ontology, instances = self.ontology, self.ontology.instances
        own = instances.get(self.found[old].name, ()) or instances.get(old, ())
        nearness = {
            kinds: max((ontology.proximity(a, b) for a in own for b in kinds), default=0.0)
            for kinds in set(instances.values())
        }
        ranked = sorted(self._names.ordered, key=lambda name: -nearness[instances[name]])
        variables = [*self._parameters, old] if is_variable(old) else self._parameters
        self._offered = [*dict.fromkeys(variables), *ranked]
        self._caption.setText(f"Replace {self.named(old)} with")
        self.search.clear()
        self._filter()

    def _filter(self) -> None:
        query = self.search.text()
        found = {*self._names.find(query)}
        found.update(
            name for name in (*self._parameters, *self.objects.rows) if matches(query, self.named(name))
        )
        self.candidates.show_rows([name for name in self._offered if name in found])
        if old := self.objects.current():
            self.candidates.scrollToTop()
            self.candidates.select([self.found[old].name])

    def _choose(self) -> None:
        old, new = self.objects.current(), self.candidates.current()
        if old and new and self.chosen.get(old) != new:
            self._update(self.chosen | {old: new})

    def _forget(self) -> None:
        self._update({})
        self._filter()

    def _update(self, chosen: dict[str, str]) -> None:
        self.chosen, self.found = chosen, self._follow(chosen)
        self._reset.setEnabled(bool(chosen))
        self.objects.viewport().update()
        self.changed.emit()
