"""What can be done with similar procedures. Dialogs and their reasoning are imported on first use."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.library.precedents import PrecedentSearch
from marshal_app.ui.session.selection import Caret, LibrarySelection
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_core.model.changes import SetProcedure
from marshal_core.model.precedents import BorrowedStep
from marshal_core.model.procedures import Place

NEXT_STEP_KEYS = "Ctrl+."


def commands(parent: QWidget, session: Session) -> list[Command]:
    """The commands that compare and reuse the selected procedure."""
    precedents, menu = PrecedentSearch.of(session), "Procedure/similar"

    def chosen() -> str:
        name = session.subject.procedure if isinstance(session.subject, Caret | LibrarySelection) else ""
        return name if name in session.ontology.procedures else ""

    def take_first() -> None:
        if precedents.answer and precedents.answer.next_steps:
            take_next(session, precedents.answer.next_steps[0].borrowed)
        else:
            session.told.emit("There is no step to suggest here.")

    def compare_nearest() -> None:
        if precedents.answer and precedents.answer.neighbours:
            compare(parent, session, chosen(), precedents.answer.neighbours[0].name)
        else:
            session.told.emit("No similar procedure has been found.")

    def is_writing() -> bool:
        return isinstance(session.subject, Caret)

    return [
        Command("Insert the suggested step", "Step/help", take_first, NEXT_STEP_KEYS, "plus", is_writing),
        Command("Compare with the most similar…", menu, compare_nearest, "Ctrl+Shift+C", "columns", chosen),
        Command(
            "Compare with an earlier version…",
            menu,
            lambda: compare_versions(parent, session, chosen()),
            "Ctrl+Shift+H",
            "clock-counter-clockwise",
            chosen,
        ),
        Command(
            "Start a new one from this…",
            menu,
            lambda: start_from(parent, session, chosen()),
            "",
            "copy",
            chosen,
        ),
    ]


def compare(parent: QWidget, session: Session, name: str, other: str) -> None:
    """Show two procedures side by side, and go where the user leaves that for."""
    from marshal_app.ui.panels.library.comparisons import ComparisonDialog

    answer = PrecedentSearch.of(session).answer
    neighbours = answer.neighbours if answer and answer.procedure == name else ()
    if {name, other} <= session.ontology.procedures.keys():
        near = next((neighbour for neighbour in neighbours if neighbour.name == other), None)
        dialog = ComparisonDialog(parent, session, name, other, near)
        if dialog.run():
            session.reveal(dialog.outcome)


def compare_versions(parent: QWidget, session: Session, name: str) -> None:
    """Show a procedure beside its earlier versions."""
    from marshal_app.ui.panels.library.comparisons import VersionsDialog

    VersionsDialog(parent, session, name).run()


def start_from(parent: QWidget, session: Session, source: str) -> None:
    """Open the form that makes a new procedure from `source`."""
    from marshal_app.ui.panels.library.reuse_forms import StartFromForm

    if caret := StartFromForm(parent, session, source).run_form():
        session.reveal(caret)


def take_next(session: Session, borrowed: BorrowedStep) -> None:
    """Insert a suggested step after the caret."""
    from marshal_core.authoring.reuse import after

    if isinstance(caret := session.subject, Caret):
        place = after(session.ontology.procedures[caret.procedure], caret.place)
        take(session, caret.procedure, borrowed, place)


def take(session: Session, name: str, borrowed: BorrowedStep, place: Place) -> None:
    """Insert a suggested step, once for each answer: a second click would write it twice."""
    from marshal_core.authoring.reuse import with_borrowed

    precedents = PrecedentSearch.of(session)
    if precedents.answer and not precedents.spent:
        precedents.spend()
        procedure, places = with_borrowed(session.ontology.procedures[name], borrowed, place)
        if session.attempt("Insert a suggested step", [SetProcedure(name, procedure)]):
            session.reveal(Caret(name, places[-1]))
