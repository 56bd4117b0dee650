"""Borrowing steps and starting from a procedure, with other objects, and a checked preview."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from msgspec import structs
from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.checking.pieces import signed
from marshal_app.ui.panels.library.enquiry import Enquiry
from marshal_app.ui.panels.library.replacing import Replacing
from marshal_app.ui.panels.library.steps import Listing
from marshal_app.ui.panels.procedures.looks import STATUSES, standing
from marshal_app.ui.panels.procedures.managing import name_for
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import Part, Slot, boxed, column, field, row, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import shortened
from marshal_app.ui.widgets.theme import L, Tone
from marshal_core.authoring.reuse.adaptation import Adaptation, objects_in, objects_of
from marshal_core.authoring.reuse.borrow import borrow, with_dependencies
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.reuse.counterparts import counterparts
from marshal_core.model.assessment import Assessment, unwaived
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import ChangeError
from marshal_core.model.formulas import is_variable
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, words
from marshal_core.model.procedures import Place, Procedure, outline
from marshal_core.simulation.checking import assess


def roomy(dialog: QWidget) -> None:
    """Nearly as large as the window under it."""
    below = dialog.parentWidget() or dialog
    dialog.resize((below.size() - QSize(60, 50)).boundedTo(QSize(1500, 950)).expandedTo(QSize(760, 480)))


class _Reuse(Form):
    mark = ""  # the word beside the steps to look at

    def __init__(
        self, parent: QWidget, session: Session, title: str, verb: str, replacing: Replacing
    ) -> None:
        super().__init__(parent, title, verb)
        self.session, self.replacing = session, replacing
        self.listing, self.assessment = Listing(session.desk, Procedure()), Assessment(None, {}, (), {})
        self.marked: Collection[Place] = ()
        self.outcome: Caret | None = None
        self.preview: Rows[Place] = Rows("Preview", Column("", self._step), Column("", self._status, 150))
        self.verdict = Slot()
        self.preview.chosen.connect(self._judge)
        replacing.changed.connect(self.adapt)

    def adapt(self) -> None:
        """Call `show_result` with the procedure as the replacements now make it."""
        raise NotImplementedError

    def commit(self) -> Caret:
        raise NotImplementedError

    def settle(self, *above: Part) -> Caret | None:
        """Where the result is, unless the user cancelled."""
        self.adapt()
        roomy(self)
        self.replacing.setFixedWidth(min(self.width() * 2 // 5, 480))
        result = column(*above, (section("Preview", boxed(self.preview)), 1), self.verdict)
        self.replacing.setParent(self)
        self.replacing.setVisible(bool(self.replacing.objects.rows))
        self.ask((row(self.replacing, (result, 1), gap=L), 1), commit=self._commit_once)
        return self.outcome

    def show_result(self, procedure: Procedure, marked: Collection[Place]) -> None:
        self.listing, self.marked = Listing(self.session.desk, procedure), set(marked)
        self.assessment = assess(self.session.desk.world, procedure)
        self.preview.show_rows([place for place, _ in outline(procedure.steps)])
        self._judge()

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

    def _judge(self) -> None:
        """The verdict, with the selected step's fault or else the first."""
        title, symbol, tone = standing(self.listing.procedure, self.assessment)
        faults = unwaived(self.assessment)
        faults.sort(key=lambda fault: fault.place != self.preview.current())
        detail = f"{shortened(faults[0].message, 240)} Repairs are offered in the editor." if faults else ""
        self.verdict.fill(signed(symbol, tone, title, "strong", detail))


class Starting(_Reuse):
    mark = "changed"

    def __init__(
        self, parent: QWidget, session: Session, source: str, given: Mapping[str, str] | None = None
    ) -> None:
        """`given` are replacements to begin with."""
        ontology, self.source = session.ontology, session.ontology.procedures[source]
        objects = objects_of(ontology, self.source)
        known = {old: new for old, new in (given or {}).items() if old != new and not is_variable(new)}
        known = {old: new for old, new in known.items() if not is_variable(old)}
        replacing = Replacing(
            session,
            _by_interest(self.source, [name for name in objects if not is_variable(name)]),
            lambda chosen: counterparts(ontology, objects, chosen or known),
        )
        self._original = session.desk.named(source, Kind.PROCEDURE)
        super().__init__(
            parent, session, f"Start from “{shortened(self._original, 90)}”", "Create", replacing
        )
        self.title = field("Title")

    def show_form(self) -> None:
        if caret := self.settle():
            self.session.reveal(caret)

    def settle(self, *above: Part) -> Caret | None:
        return super().settle(section("Title", self.title), *above)

    def adapt(self) -> None:
        procedure = Adaptation(self.session.ontology, self.replacing.replacements).procedure(self.source)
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


class Borrowing(_Reuse):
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
        replacing = Replacing(
            session, _by_interest(comparison.theirs, objects), comparison.replacements, parameters
        )
        self._lessons = Enquiry.of(session).lessons(source)
        self._label = f"Borrow {counted(len(self.places), 'step')}"
        title = shortened(session.desk.named(source, Kind.PROCEDURE), 90)
        super().__init__(parent, session, f"{self._label} from “{title}”", "Insert", replacing)

    def adapt(self) -> None:
        adaptation = Adaptation(self.session.ontology, self.replacing.replacements)
        self.show_result(*borrow(self.comparison, self.places, adaptation))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.preview.select([min(self.marked)])

    def commit(self) -> Caret:
        self.session.do(self._label, [SetProcedure(self.name, self.listing.procedure), *self._lessons])
        return Caret(self.name, min(self.marked))


def _by_interest(procedure: Procedure, objects: Sequence[str]) -> list[str]:
    """What the title speaks of first, since that is what one would replace, and those who act last."""
    title, actors = set(words(procedure.title)), {step.actor for _, step in outline(procedure.steps)}
    return sorted(objects, key=lambda name: (name in actors, -len(title.intersection(words(name)))))
