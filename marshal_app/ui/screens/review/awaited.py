"""A draft or a thread that waits for the user, on the Review screen's card."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.findings.card import FindingCard
from marshal_app.ui.panels.review.approving import review
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, row
from marshal_core.authoring.review import Awaited
from marshal_core.model.approval import State
from marshal_core.model.names import Kind
from marshal_core.model.threads import on_term, place_in
from marshal_core.workspace import stamp

_NOTHING = "Drafts to review, requests for changes, and comments that are assigned to you show here."


def show_awaited(card: FindingCard, session: Session, awaited: Awaited | None) -> None:
    if awaited is None:
        card.show_message(f"Nothing waits for {stamp().who}", _NOTHING)
        return
    kind, name = awaited.subject
    verb = "Review the changes…" if _is_submitted(session, awaited) else "Go there"
    go = button(verb, partial(go_to, card, session, awaited), "primary")
    go.setEnabled(session.ontology.declares(awaited.subject))
    said = "This comment is assigned to you." if awaited.thread else awaited.sentence
    card.show_message(session.checks.named(name, kind), said, row(go, None))
    card.threads.follow(awaited.thread.about if awaited.thread else on_term(awaited.subject))


def go_to(parent: QWidget, session: Session, awaited: Awaited) -> None:
    """Open the page before approving, or show what a thread is about."""
    subject, thread = awaited.subject, awaited.thread
    if _is_submitted(session, awaited):
        review(parent, session, subject.name)
    elif thread and thread.about in session.queue.findings:
        session.reveal(thread.about)
    elif subject.kind is Kind.PROCEDURE:
        session.reveal(Caret(subject.name, place_in(session.ontology, thread) if thread else None))
    else:
        session.reveal(subject)


def _is_submitted(session: Session, awaited: Awaited) -> bool:
    return not awaited.thread and session.checks.standing(awaited.subject.name).state is State.IN_REVIEW
