"""Threads of comments as cards, and the form that starts or answers one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCompleter, QLayout, QPlainTextEdit, QWidget

from marshal_app.ui.session.selection import Caret, step_at
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, column, field, frame, row, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.sentences import OptionalSlot, link_row
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, S
from marshal_core.model.comments import Move
from marshal_core.model.draft import Change
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.model.passages import passage_names
from marshal_core.model.procedures import Place
from marshal_core.model.records import Topic, moment
from marshal_core.model.threads import (
    Reply,
    StartThread,
    Thread,
    on_term,
    place_in,
    said,
    threads,
    whereabouts,
)
from marshal_core.text.wording import step_text
from marshal_core.workspace import stamp


class ThreadList(OptionalSlot):
    """The open threads about one thing, and on request the resolved ones."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._with_resolved = session, False
        self._about: Topic | None = None
        self._place: Place | None = None

    def follow(self, about: Topic | None, place: Place | None = None) -> None:
        """Those on the step at `place` come first."""
        ontology = self.session.ontology
        self._with_resolved &= about == self._about
        self._about, self._place = about, place
        found = threads(ontology, about) if about else []
        shown = [(place_in(ontology, t), t) for t in found if t.is_open or self._with_resolved]
        shown.sort(key=lambda each: (not each[1].is_open, not place or each[0] != place, each[0] or ()))
        listed = [
            (at, thread, whereabouts(ontology, thread) if thread.about != about or thread.quote else "")
            for at, thread in shown
        ]

        def build() -> QLayout:
            title = f"Show {counted(len(found) - len(shown), 'resolved comment')}"
            more = [link_row(button(title, self._unfold, "link"))] if len(found) > len(shown) else []
            return column(*(self._card(*each) for each in listed), *more)

        self.show_if(found and (listed, len(found)), build)

    def _unfold(self) -> None:
        self._with_resolved = True
        self.follow(self._about, self._place)

    def _card(self, place: Place | None, thread: Thread, where: str) -> QWidget:
        session = self.session
        state = "Resolved" if not thread.is_open else f"For {thread.assignee}" if thread.assignee else ""
        title = f"On {where}" if where else "Comment"
        go = partial(session.reveal, Caret(thread.subject.name, place))
        lines = [
            column(
                Label(f"{each.stamp.who}, {moment(each.stamp.when)}", "aside"), Paragraph(said(each)), gap=0
            )
            for each in thread.comments
        ]
        verb, move = ("Resolve", Move.RESOLVE) if thread.is_open else ("Reopen", Move.REOPEN)
        links = link_row(
            button("Reply…", partial(reply, self, session, thread), "link"),
            button(
                verb,
                lambda: session.attempt(f"{verb} a comment", [Reply(thread.name, stamp(), move=move)]),
                "link",
            ),
            *([button("Go there", go, "link")] if place else []),
        )
        heading = row((Paragraph(title, "strong"), 1), Label(state, "aside"))
        return frame(column(column(heading, *lines, gap=XS, margin=(S, XS)), links, gap=0, margin=XS), "card")


def subject_of(session: Session) -> tuple[Ref, Place | None] | None:
    """The term or the step that is selected, if one is."""
    subject = session.subject
    if isinstance(subject, Caret) and (procedure := session.ontology.procedures.get(subject.procedure)):
        return Ref(Kind.PROCEDURE, subject.procedure), subject.place if step_at(
            procedure, subject.place
        ) else None
    return (subject, None) if isinstance(subject, Ref) else None


def comment_on_selection(parent: QWidget, session: Session) -> None:
    if (selected := subject_of(session)) is None:
        return
    (ref, place), quote = selected, ""
    what = f"“{session.checks.named(ref.name, ref.kind)}”"
    if place:
        procedure = session.ontology.procedures[ref.name]
        what, quote = (
            passage_names(procedure.steps)[place],
            step_text(session.ontology, procedure.step(place)),
        )
    comment(parent, session, on_term(ref), what, quote, place)


def comment(
    parent: QWidget, session: Session, about: Topic, what: str, quote: str, place: Place | None = None
) -> None:
    """Start a thread. `what` names its subject, and `quote` is that subject's words."""
    _ask(
        parent,
        session,
        f"Comment on {what}",
        quote,
        "",
        lambda text, to: [StartThread(about, stamp(), text, place, to)],
    )


def reply(parent: QWidget, session: Session, thread: Thread) -> None:
    def changes(text: str, to: str) -> Sequence[Change]:
        return [
            Reply(
                thread.name, stamp(), text, *((Move.ASSIGN, to) if to != thread.assignee else (Move.NONE, ""))
            )
        ]

    last = thread.comments[-1]
    _ask(parent, session, "Reply", f"{last.stamp.who}: {said(last)}", thread.assignee, changes)


def _ask(
    parent: QWidget,
    session: Session,
    title: str,
    quote: str,
    assignee: str,
    changes: Callable[[str, str], Sequence[Change]],
) -> None:
    form, words = Form(parent, title, "Add", 520), QPlainTextEdit(tabChangesFocus=True)
    words.setAccessibleName("Comment")
    words.setPlaceholderText("Ctrl+Enter adds it.")
    words.setFixedHeight(110)
    QShortcut(QKeySequence("Ctrl+Return"), form, form.accept)
    to = field("Assign to", "Nobody", assignee)
    known = {name for each in session.ontology.comments.values() for name in (each.stamp.who, each.assignee)}
    to.setCompleter(completer := QCompleter(sorted(known - {""}), to))
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    form.ask(
        *([Paragraph(shortened(quote, 300), "muted")] if quote else []),
        words,
        section("Assign to", to),
        commit=lambda: session.do("Add a comment", changes(words.toPlainText(), to.text().strip())),
    )
