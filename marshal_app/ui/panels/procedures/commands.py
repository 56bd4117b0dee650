"""The commands that check, export and print procedures."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.action_form import (
    action_at_caret,
    edit_action,
    new_action_from_step,
    step_at_caret,
)
from marshal_app.ui.panels.exchange.commands import guarded
from marshal_app.ui.panels.procedures.output import chosen_revision, export_procedure, print_procedure
from marshal_app.ui.panels.procedures.reread_form import read_library
from marshal_app.ui.panels.usage import show_usage
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_core.model.assessment import headline, unwaived
from marshal_core.model.editions import Which
from marshal_core.model.names import Kind, Ref


def commands(parent: QWidget, session: Session) -> list[Command]:
    """The commands, for the Procedures screen."""
    guard, is_open = partial(guarded, parent, session), partial(open_procedure, session)
    files, check = "File/procedures", "Procedure/check"
    return [
        Command(
            "Export the procedure…",
            files,
            guard(partial(_put_out, export_procedure)),
            "Ctrl+Shift+E",
            "export",
            is_open,
        ),
        Command(
            "Print the procedure…",
            files,
            guard(partial(_put_out, print_procedure)),
            "Ctrl+P",
            "printer",
            is_open,
        ),
        Command("Go to the next fault", check, guard(_next_fault), "F8", "x-circle", is_open),
        Command(
            "Read the library again…",
            check,
            guard(read_library),
            symbol="books",
            enabled=lambda: session.ontology.procedures,
        ),
        Command(
            "Edit this step's action…",
            check,
            guard(lambda parent, session: edit_action(parent, session, action_at_caret(session))),
            symbol="lightning",
            enabled=partial(action_at_caret, session),
        ),
        Command(
            "New action from this step…",
            check,
            guard(new_action_from_step),
            enabled=partial(step_at_caret, session),
        ),
        Command(
            "Where is this used…",
            "Edit/find",
            guard(_show_usage),
            "Shift+F12",
            "crosshair",
            partial(_subject, session),
        ),
    ]


def _subject(session: Session) -> Ref | None:
    if isinstance(subject := session.subject, Ref):
        return subject
    return Ref(Kind.PROCEDURE, name) if (name := open_procedure(session)) else None


def _show_usage(parent: QWidget, session: Session) -> None:
    if ref := _subject(session):
        show_usage(parent, session, ref)


def _next_fault(parent: QWidget, session: Session) -> None:
    if isinstance(caret := session.subject, Caret):
        faults = unwaived(assessment := session.checks.assessment(caret.procedure))
        later = (fault for fault in faults if (fault.place or ()) > (caret.place or ()))
        goal = (fault for fault in faults if fault.place is None and caret.place)
        if fault := next(later, None) or next(goal, None) or next(iter(faults), None):
            session.reveal(caret._replace(place=fault.place))
        session.told.emit(fault.message if fault else f"{headline(assessment)}.")


def _put_out(
    write: Callable[[QWidget, Session, str, Which], None], parent: QWidget, session: Session
) -> None:
    name = open_procedure(session)
    if (revision := chosen_revision(parent, session, name)) is not None:
        write(parent, session, name, revision)


def open_procedure(session: Session) -> str:
    """The name of the procedure that is being edited, or ""."""
    caret = session.subject
    return (
        caret.procedure if isinstance(caret, Caret) and caret.procedure in session.ontology.procedures else ""
    )
