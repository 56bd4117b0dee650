"""The sections on where a procedure's review stands, and on its comments."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLayout

from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.panels.review import approving
from marshal_app.ui.panels.review.commands import show_history
from marshal_app.ui.panels.review.looks import STATES
from marshal_app.ui.panels.review.threads import ThreadList, comment_on_selection
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, column, frame
from marshal_app.ui.widgets.sentences import icon_line, link_row
from marshal_app.ui.widgets.theme import XS, S
from marshal_core.authoring.review import described
from marshal_core.model.approval import State
from marshal_core.model.names import Kind, Ref
from marshal_core.model.threads import on_term

_MOST_REASONS = 3


class ReviewSection(Section):
    """Why a procedure is not approved or what its reviewers did, and the ways to comment and to look back."""

    def refresh(self) -> None:
        session, name = self.session, self.caret.procedure
        now = session.checks.standing(name)
        notes = [*now.reasons[:_MOST_REASONS], *now.reminders, *map(described, now.review[-2:])]
        offers = now.state not in (State.APPROVED, State.UNRECORDED) and bool(now.in_force or notes)

        def build() -> QLayout:
            links = link_row(
                button("Comment…", partial(comment_on_selection, self, session), "link"),
                button("History…", partial(show_history, self, session, name), "link"),
                *(
                    [button("Changes…", partial(approving.review, self, session, name), "link")]
                    if offers
                    else []
                ),
            )
            if not notes:
                return column(links)
            title = now.state.capitalize() if now.in_force or not now.reasons else "No revision is in force"
            said = column(icon_line(*STATES[now.state], title, "strong", "\n".join(notes)), margin=(S, XS))
            return column(frame(column(said, links, gap=0, margin=XS), "card"))

        self.show_if(bool(self.procedure.steps) and (name, now.state, notes, offers), build)


class CommentsSection(Section):
    """The threads on a procedure and its steps."""

    waits_for_pause = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.threads = ThreadList(session)
        self.fill(column(self.threads))

    def refresh(self) -> None:
        self.threads.follow(on_term(Ref(Kind.PROCEDURE, self.caret.procedure)), self.caret.place)
        self.setVisible(not self.threads.isHidden())
