"""The commands that review the open procedure."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.procedures.commands import open_procedure
from marshal_app.ui.panels.review import approving
from marshal_app.ui.panels.review.history import HistoryDialog
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.commands import Command
from marshal_core.model.approval import Standing, State

_SETTLED = (State.APPROVED, State.UNRECORDED)


def show_history(parent: QWidget, session: Session, name: str) -> None:
    HistoryDialog(parent, session, name).run()


def review_commands(parent: QWidget, session: Session) -> list[Command]:
    """The commands, for the Procedures screen."""

    def command(
        title: str,
        run: Callable[[QWidget, Session, str], object],
        symbol: str,
        when: Callable[[Standing], object],
        keys: str = "",
    ) -> Command:
        def enabled() -> object:
            return (name := open_procedure(session)) and when(session.checks.standing(name))

        return Command(
            title,
            "Procedure/review",
            lambda: run(parent, session, open_procedure(session)),
            keys,
            symbol,
            enabled,
        )

    return [
        command(
            "Approve this revision", approving.approve, "circle-wavy-check", lambda now: not now.is_approved
        ),
        command("Review the changes…", approving.review, "git-diff", lambda now: not now.is_approved),
        command(
            "Submit for review…", approving.submit, "paper-plane-tilt", lambda now: now.state not in _SETTLED
        ),
        command("History…", show_history, "clock-counter-clockwise", lambda _: True),
        command(
            "Discard the changes…",
            approving.discard,
            "",
            lambda now: now.in_force and now.state not in _SETTLED,
        ),
        command(
            "Withdraw…",
            approving.withdraw,
            "prohibit",
            lambda now: now.in_force or now.state is State.CHANGED,
        ),
        Command(
            "Who approves…",
            "Procedure/review",
            partial(approving.choose_policy, parent, session),
            "",
            "users",
        ),
    ]
