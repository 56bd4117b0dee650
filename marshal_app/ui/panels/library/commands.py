"""What can be done with similar procedures. Dialogs and their reasoning are imported on first use."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.library.enquiry import Enquiry, Shelved
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_core.model.changes import SetProcedure
from marshal_core.model.precedents import BorrowedStep
from marshal_core.model.procedures import Place

NEXT_STEP_KEYS = "Ctrl+."


def commands(parent: QWidget, session: Session) -> list[Command]:
    enquiry, menu = Enquiry.of(session), "Procedure/similar"

    def chosen() -> str:
        name = session.subject.procedure if isinstance(session.subject, Caret | Shelved) else ""
        return name if name in session.ontology.procedures else ""

    def take_first() -> None:
        if enquiry.answer and enquiry.answer.next_steps:
            take_next(session, enquiry.answer.next_steps[0].borrowed)
        else:
            session.told.emit("There is no step to suggest here.")

    def compare_nearest() -> None:
        if enquiry.answer and enquiry.answer.neighbours:
            compare(parent, session, chosen(), enquiry.answer.neighbours[0].name)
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
    from marshal_app.ui.panels.library.comparing import compare_procedures

    session.settling.emit()
    answer = Enquiry.of(session).answer
    neighbours = answer.neighbours if answer and answer.procedure == name else ()
    if {name, other} <= session.ontology.procedures.keys():
        compare_procedures(
            parent, session, name, other, next((n for n in neighbours if n.name == other), None)
        )


def compare_versions(parent: QWidget, session: Session, name: str) -> None:
    from marshal_app.ui.panels.library.versions import Versions

    session.settling.emit()
    Versions(parent, session, name).run()


def start_from(parent: QWidget, session: Session, source: str) -> None:
    from marshal_app.ui.panels.library.reusing import Starting

    session.settling.emit()
    Starting(parent, session, source).show_form()


def take_next(session: Session, borrowed: BorrowedStep) -> None:
    from marshal_core.authoring.reuse.borrow import after

    session.settling.emit()
    if isinstance(caret := session.subject, Caret):
        take(
            session,
            caret.procedure,
            borrowed,
            after(session.ontology.procedures[caret.procedure], caret.place),
        )


def take(session: Session, name: str, borrowed: BorrowedStep, place: Place) -> None:
    """Once for each answer: a second click that comes before the next answer would write the step twice."""
    from marshal_core.authoring.reuse.borrow import with_borrowed

    enquiry = Enquiry.of(session)
    if enquiry.answer and enquiry.answer.ticket > enquiry.spent:
        enquiry.spent = enquiry.ticket
        procedure, places = with_borrowed(session.ontology.procedures[name], borrowed, place)
        if session.attempt("Insert a suggested step", [SetProcedure(name, procedure)]):
            session.reveal(Caret(name, places[-1]))
