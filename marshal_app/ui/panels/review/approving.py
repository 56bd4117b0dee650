"""The page before approving, and the forms that submit, withdraw and set who approves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLayout, QPushButton, QWidget

from marshal_app.ui.panels.review.looks import RedlineView
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import (
    boxed,
    button,
    choice,
    column,
    field,
    frame,
    row,
    scrolling,
    section,
)
from marshal_app.ui.widgets.dialogs import Dialog, Form, ask, fill_window
from marshal_app.ui.widgets.sentences import WideButton, icon_line
from marshal_app.ui.widgets.text import Label, Paragraph, comma_parts
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone
from marshal_core.authoring.review import POLICIES, Briefing, Concern, briefing, described, rows_between
from marshal_core.model.approval import NAMES_ARE_STATED, State, standing
from marshal_core.model.assessment import headline
from marshal_core.model.draft import Change
from marshal_core.model.errors import MarshalError
from marshal_core.model.ledger import others_needed
from marshal_core.model.messages import counted
from marshal_core.model.reviewing import DiscardDraft, RequestChanges, SetPolicy, Submit, Withdraw, refusal
from marshal_core.model.threads import place_in, whereabouts
from marshal_core.workspace import stamp

_MOST_LISTED = 40
_SYMBOLS = {
    "Faults": ("x-circle", Tone.BAD),
    "Waivers": ("shield-warning", Tone.WARN),
    "Open comments": ("chat-circle", Tone.ACCENT),
    "Not checked": ("circle-dashed", Tone.MUTED),
}


def approve(parent: QWidget, session: Session, name: str) -> None:
    """Approve a person's own draft at once if nothing about it is open, or else show the page."""
    if (brief := briefing(session.checks.world, name)).is_plain:
        session.attempt(f"Approve revision {brief.number}", [brief.approval(stamp())])
    else:
        ApprovalPage(parent, session, brief).run()


def review(parent: QWidget, session: Session, name: str) -> None:
    """Show the page before approving."""
    ApprovalPage(parent, session, briefing(session.checks.world, name)).run()


class ApprovalPage(Dialog):
    """One page with the redline, and all that is open. What it approves is just what it shows."""

    def __init__(self, parent: QWidget, session: Session, brief: Briefing) -> None:
        title = session.titles(brief.name)
        self._confirms = brief.standing.state is State.UNRECORDED
        super().__init__(
            parent, f"{'Confirm' if self._confirms else 'Review'} revision {brief.number} of “{title}”"
        )
        self.session, self.brief = session, brief
        self.redline, self._problem = RedlineView(), Paragraph(role="error")
        hint = "Why, for the history" if self._confirms else "What changed and why, or what should change"
        self.reason = field("Reason", hint)
        who = stamp().who
        self._refusal = refusal(session.ontology, brief.name, who)
        signed = Label(f"You are {who}. {NAMES_ARE_STATED}", "muted")
        beside = scrolling(*self._findings(), gap=M, margin=(0, XS))
        self.arrange(
            (row((self._changes(), 3), (beside, 2), gap=L), 1),
            column(self.reason, signed, gap=XS),
            self._problem,
            buttons=self._buttons(),
        )
        self._problem.hide()
        fill_window(self)
        self.reason.setFocus()

    def _changes(self) -> QLayout:
        before = self.brief.before
        rows = rows_between(self.session.ontology, before and before.content, self.brief.content)
        count = sum(bool(each.mark) for each in rows)
        whole = QCheckBox("Show all steps")
        whole.setAccessibleName(whole.text())
        whole.toggled.connect(partial(self.redline.show_rows, rows))
        self.redline.show_rows(rows, not count)
        changes = counted(count, "change") if count else "No change"
        caption = f"{changes} since revision {before.number}" if before else "The whole procedure"
        heading = row(Label(caption, "strong"), None, *([whole] if count else []))
        return column(heading, (boxed(self.redline), 1), gap=XS)

    def _findings(self) -> list[QLayout | QWidget]:
        brief, ontology = self.brief, self.session.ontology
        now = brief.standing
        notes = [*now.reasons, *now.reminders, *map(described, now.review), self._refusal]
        if self._confirms:
            notes.insert(
                0, f"{brief.standing.summary}. Confirm it only if this is the text that was approved."
            )
        valid = brief.assessment.valid
        symbol, tone = (
            ("check-circle", Tone.GOOD) if valid else _SYMBOLS["Not checked" if valid is None else "Faults"]
        )
        said = [Paragraph(note) for note in notes if note]
        parts: list[QLayout | QWidget] = [icon_line(symbol, tone, headline(brief.assessment), "strong")]
        parts += [frame(column(*said, gap=XS, margin=(M, S)), "well")] if said else []
        comments = [
            Concern(
                f"{t.comments[0].stamp.who}, on {whereabouts(ontology, t) or 'it all'}: {t.comments[0].text}",
                place_in(ontology, t),
            )
            for t in brief.threads
        ]
        for heading, concerns in {"Open comments": comments, **brief.concerns}.items():
            if concerns:
                lines = [self._line(heading, each) for each in concerns[:_MOST_LISTED]]
                rest = (
                    [Paragraph(f"and {more:,} more", "muted")]
                    if (more := len(concerns[_MOST_LISTED:]))
                    else []
                )
                parts.append(column(Label(heading, "caption"), *lines, *rest, gap=0))
        if brief.is_clean:
            parts.append(
                Paragraph("No comment is open, and nothing is waived, assumed or unchecked.", "muted")
            )
        return parts

    def _line(self, heading: str, concern: Concern) -> QWidget:
        def go() -> None:
            self.reject()
            self.session.reveal(Caret(self.brief.name, concern.place))

        return WideButton(
            concern.text, icon_line(*_SYMBOLS.get(heading, ("question", Tone.WARN)), concern.text), go
        )

    def _buttons(self) -> list[QPushButton]:
        brief, name = self.brief, self.brief.name
        buttons = [button("Cancel", self.reject)]
        if brief.standing.state is State.IN_REVIEW:
            back = partial(self._do, "Request changes to", lambda why: RequestChanges(name, stamp(), why))
            buttons.append(button("Request changes", back))
        elif not self._confirms:
            buttons.append(button("Submit for review…", self._submit, "primary" if self._refusal else ""))
        verb = "Confirm" if self._confirms else "Approve"
        sign = partial(self._do, verb, lambda why: brief.approval(stamp(), why))
        title = f"{verb} anyway" if brief.assessment.valid is False else verb
        buttons.append(button(title, sign, "" if self._refusal else "primary"))
        buttons[-1].setEnabled(not self._refusal)
        return buttons

    def _submit(self) -> None:
        if submit(self, self.session, self.brief.name, self.reason.text()):
            self.accept()

    def _do(self, verb: str, change: Callable[[str], Change]) -> None:
        try:
            self.session.do(f"{verb} revision {self.brief.number}", [change(self.reason.text().strip())])
        except MarshalError as error:
            self._problem.show_text(str(error))
        else:
            self.accept()


def submit(parent: QWidget, session: Session, name: str, reason: str = "") -> bool:
    """Ask what to tell the reviewers, and submit a draft. Returns whether it was submitted."""
    why = field("What changed and why", text=reason)
    reviewers = field("Reviewers", "Names with commas between. If there are none, anybody may review it.")

    def commit() -> None:
        names = tuple(comma_parts(reviewers.text()))
        session.do("Submit for review", [Submit(name, stamp(), why.text().strip(), names)])

    about = Paragraph("Once you save and share the files, it waits for them in Review.", "muted")
    form = Form(parent, "Submit for review", "Submit", 560)
    return form.ask(
        about, section("What changed and why", why), section("Reviewers", reviewers), commit=commit
    )


def withdraw(parent: QWidget, session: Session, name: str) -> None:
    why, title = field("Why it is withdrawn"), session.titles(name)
    about = (
        "No revision will be in force, and no procedure that calls it will be approved. Its history is kept."
    )
    Form(parent, f"Withdraw “{title}”?", "Withdraw").ask(
        Paragraph(about, "muted"),
        section("Why it is withdrawn", why),
        commit=lambda: session.do(f"Withdraw “{title}”", [Withdraw(name, stamp(), why.text().strip())]),
    )


def discard(parent: QWidget, session: Session, name: str) -> None:
    if kept := standing(session.ontology, name).in_force:
        text = f"The procedure goes back to revision {kept.number}, as it was approved. You can undo this."
        if ask(parent, "Discard the changes?", text, "Discard"):
            session.attempt("Discard the changes", [DiscardDraft(name)])


def choose_policy(parent: QWidget, session: Session) -> None:
    policy = choice("Who approves", POLICIES)
    policy.setCurrentIndex(others_needed(session.ontology))
    about = "This holds for the whole workspace, from now on. The author is whoever submits a revision."
    Form(parent, "Who approves", "Set").ask(
        Paragraph(about, "muted"),
        policy,
        Paragraph(f"{NAMES_ARE_STATED} An approval here is not an electronic signature.", "muted"),
        commit=lambda: session.do("Set who approves", [SetPolicy(policy.currentIndex(), stamp())]),
    )
