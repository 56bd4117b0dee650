"""One finding in full: its sentence, its resolutions and its evidence."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QWidget

from marshal_app.ui.panels.findings.quotations import location_of, quotations_side_by_side
from marshal_app.ui.panels.impact import ImpactPreview
from marshal_app.ui.panels.looks import CERTAIN
from marshal_app.ui.panels.review.commands import show_history
from marshal_app.ui.panels.review.threads import ThreadList, comment
from marshal_app.ui.panels.usage import first_uses
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import (
    Part,
    Slot,
    boxed,
    button,
    column,
    field,
    frame,
    row,
    scrolling,
    section,
)
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph, percent
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone
from marshal_core.curation import REWRITING, group_of, name_given, renamed, without
from marshal_core.model.draft import Change
from marshal_core.model.findings import DecidingQuestion, Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Decision, moment

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST = 12
_ROWS = 9  # of a group's members, beyond which the list scrolls
_NONE = {"bad": "Nothing is missing.", "warn": "Nothing is extra.", "good": "Nothing corresponds."}


class FindingCard(QWidget):
    """The selected finding, with the resolution that the user chooses or amends."""

    confirmed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._spoken = session, session.names.spoken
        self.finding: Finding | None = None
        self._resolutions: tuple[Resolution, ...] = ()
        self.left_out: set[Ref] = set()
        self._top, self._evidence, self.threads = Slot(), Slot(), ThreadList(session)
        self.fixes: Rows[int] = Rows("Ways to settle it", Column("", self._fix_cell))
        self.name = field("Name of the new category")
        self.members: Rows[Ref] = Rows("Members", Column("", self._member_cell))
        self.members.keys = {Qt.Key.Key_Space: self._toggle}
        self.members.setSelectionMode(self.members.SelectionMode.NoSelection)
        self.question, self._consequence = QuestionBox(), Paragraph(role="muted")
        self.impact = ImpactPreview(session, self._changes)
        fix = column(boxed(self.fixes), self._consequence, self.impact, gap=XS)
        self._fixes = frame(column(self.question, fix, gap=M))
        self._naming = frame(section("Name", self.name))
        self._group = frame(section("Members: untick those that do not belong", boxed(self.members)))
        self._area = scrolling(
            self._top,
            self.threads,
            self._fixes,
            self._naming,
            self._group,
            self._evidence,
            gap=S + 2,
            margin=(L, S),
        )
        self.setLayout(column(self._area))
        self.members.clicked.connect(self._toggle)
        self.fixes.opened.connect(self.confirmed)
        self.fixes.selectionModel().selectionChanged.connect(self._show_consequence)
        self.question.picked.connect(lambda at: self.fixes.select([at]))
        self.name.returnPressed.connect(self.confirmed)

    def show_message(self, title: str, text: str, *more: Part) -> None:
        self.finding, self.left_out = None, set()
        self.question.ask(None)
        self.threads.follow(None)
        self._top.fill(column(Paragraph(title, "heading"), Paragraph(text, "muted"), *more))
        for part in (self._naming, self._group, self._fixes, self._evidence):
            part.hide()

    def show_finding(self, finding: Finding) -> None:
        """What the user has chosen or typed stays if this is only a fresher form of the same finding."""
        before = self.finding if self.finding and self.finding.topic == finding.topic else None
        chosen = self._chosen() if before else None
        self.finding, self._resolutions = finding, finding.resolutions[: len(_NUMBERS)]
        self._top.fill(column(*self._introduction(finding), gap=XS))
        self.threads.follow(finding.topic)
        if finding != before:
            quoted = quotations_side_by_side(self.session, finding.quotations)
            self._evidence.fill(column(side_by_side(finding.evidence, self._spoken), quoted, gap=0))
        self._evidence.setVisible(bool(finding.evidence or finding.quotations))
        self.fixes.show_rows(range(len(self._resolutions)))
        self.fixes.fit_rows()
        same = (at for at, fix in enumerate(self._resolutions) if chosen and fix.changes == chosen.changes)
        self.fixes.select([next(same, 0)])
        self.question.ask(finding.question)
        if before is None:
            self.left_out = set()
            self.name.setModified(False)
            self._area.verticalScrollBar().setValue(0)
        self._show_consequence()
        self._fixes.setVisible(
            len(self._resolutions) > bool(self._resolutions and name_given(self._resolutions[0]))
        )
        members = group_of(finding)
        self._group.setVisible(bool(members))
        self.members.show_rows(members)
        self.members.fit_rows(_ROWS)

    def resolution(self) -> Resolution | None:
        """The chosen way, as the user has amended it. Raises ChangeError for a name that will not do."""
        if (chosen := self._chosen()) is None:
            return None
        if name_given(chosen) and (self.name.isModified() or self.session.new_name.series(Kind.CATEGORY)):
            chosen = renamed(chosen, *self.session.new_name(Kind.CATEGORY, self.name.text()))
        return without(chosen, self.left_out)

    def _chosen(self) -> Resolution | None:
        at = self.fixes.current()
        return None if at is None else self._resolutions[at]

    def _show_consequence(self) -> None:
        fixes = [self._resolutions[at] for at in self.fixes.selected() if at < len(self._resolutions)]
        self._consequence.show_text(fixes[0].consequence if fixes else "")
        name = name_given(fixes[0]) if fixes else ""
        self._naming.setVisible(bool(name))
        if not self.name.isModified():
            self.name.setText(name)
        # Any other consequence has said what the fix does to the procedures' checks already.
        rewriting = self.finding is not None and self.finding.kind in REWRITING
        telling = bool(self.session.ontology.procedures and fixes and (rewriting or not fixes[0].consequence))
        self.impact.setVisible(telling)
        if telling:
            self.impact.check_again()

    def _changes(self) -> tuple[Change, ...]:
        chosen = self._chosen() if self.finding else None
        return chosen.changes if chosen else ()

    def _introduction(self, finding: Finding) -> list[Part]:
        session = self.session
        is_past = finding is session.queue.past.get(finding.topic)
        sureness = "" if finding.kind in CERTAIN or is_past else f"  ·  {percent(finding.confidence)} sure"
        kind = Label(finding.heading + sureness, "warn")
        where = "Procedures" if finding.subject.kind is Kind.PROCEDURE else "Ontology"
        visit = button(f"Show in {where}", partial(session.reveal, location_of(finding)), "link")
        visit.setEnabled(session.ontology.declares(finding.subject))
        decided = (
            session.ontology.decisions.get(finding.topic)
            if is_past
            else session.queue.decision(finding.topic)
        )
        stamp = [Paragraph(_stamp(decided), "muted")] if decided else []
        # Of an instance with no facts, such as a mined one, its steps are all that there is to go by.
        bare = [
            r
            for r in finding.subjects[:2]
            if r.kind is Kind.INSTANCE and not session.ontology.facts_about(r.name)
        ]
        quoted = [finding.subject] if finding.kind is FindingKind.NEW_TERM else bare
        steps = [line for ref in quoted for line in first_uses(session, ref)]
        said = self._spoken(finding.message)
        discuss = button(
            "Comment…", partial(comment, self, session, finding.topic, "this finding", said), "link"
        )
        if finding.kind is FindingKind.APPROVAL and session.ontology.declares(finding.subject):
            history = partial(show_history, self, session, finding.subject.name)
            steps = [*steps, frame(row(button("Show the history and the changes…", history), None))]
        return [row(kind, None, discuss, visit, gap=0), Paragraph(said, "lead"), *stamp, *steps]

    def _fix_cell(self, at: int) -> Cell:
        fix = self._resolutions[at]
        # A fix with no chance at all is one that Marshal cannot judge.
        return Cell(self._spoken(fix.label), f"number-square-{_NUMBERS[at]}", meter=fix.confidence or None)

    def _member_cell(self, member: Ref) -> Cell:
        name_index = self.session.names
        size = name_index.sizes[member.name] if member.kind is Kind.CATEGORY else 0
        symbol, tone = (
            ("square", Tone.MUTED) if member in self.left_out else ("check-square-fill", Tone.ACCENT)
        )
        return Cell(
            name_index.title(member),
            symbol,
            symbol_tone=tone,
            aside=counted(size, "instance") if size else "",
        )

    def _toggle(self) -> None:
        if member := self.members.current():
            self.left_out ^= {member}
            self.members.viewport().update()


def _stamp(decision: Decision) -> str:
    reason = f": “{decision.reason}”" if decision.reason else "."
    return f"{decision.verdict.capitalize()} by {decision.who} on {moment(decision.when)}{reason}"


class QuestionBox(QFrame):
    """A question that picks between two resolutions.

    An answer only selects a resolution. Accepting it is a step of its own.
    """

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "well")
        self._question: DecidingQuestion | None = None
        self._text, self._outcome = Paragraph(role="strong"), Label(role="muted")
        answers = (
            button(text, partial(self.answer, yes)) for text, yes in (("Yes (Y)", True), ("No (N)", False))
        )
        self.setLayout(column(self._text, row(*answers, (self._outcome, 1)), gap=S, margin=M))

    def ask(self, question: DecidingQuestion | None) -> None:
        self.setVisible(question is not None)
        if question != self._question:
            self._question = question
            self._text.setText(question.text if question else "")
            self._outcome.setText("Your answer picks the fix.")

    def answer(self, yes: bool) -> None:
        if self._question:
            self.picked.emit(at := self._question.yes if yes else self._question.no)
            self._outcome.setText(f"{'Yes' if yes else 'No'}: that is fix {at + 1}. Accept to make it.")


def side_by_side(evidence: Sequence[Evidence], spoken: Callable[[str], str]) -> QLayout:
    """A finding's evidence in pairs, with like beside like."""
    return column(*(_pair(evidence[at : at + 2], spoken) for at in range(0, len(evidence), 2)))


def _pair(pieces: Sequence[Evidence], spoken: Callable[[str], str]) -> QLayout:
    compared = any(piece.missing or piece.extra or piece.corresponds for piece in pieces)
    # The differences come first: they are what decides, and what corresponds is usually long.
    bands: list[tuple[str, str, list[tuple[str, ...]]]] = [
        ("", "strong", [(piece.title,) for piece in pieces]),
        ("−  Missing", "bad", [piece.missing for piece in pieces]),
        ("+  Extra", "warn", [piece.extra for piece in pieces]),
        ("✓  Corresponds", "good", [piece.corresponds for piece in pieces]),
        ("", "aside" if compared else "small", [piece.remarks for piece in pieces]),
    ]
    bands = [band for band in bands if any(band[2])]
    grid = QGridLayout()
    grid.setHorizontalSpacing(S)
    grid.setVerticalSpacing(XS + 2)
    for side in range(len(pieces)):
        grid.addWidget(frame(column(), "well"), 0, side, len(bands) + 2, 1)
        grid.setColumnStretch(side, 1)
        for level, (title, role, sides) in enumerate(bands, 1):
            grid.addLayout(_band(title, role, sides[side], spoken), level, side)
    for edge in (0, len(bands) + 1):
        grid.setRowMinimumHeight(edge, 2)
    return grid


def _band(title: str, role: str, lines: Sequence[str], spoken: Callable[[str], str]) -> QLayout:
    texts = [Paragraph(spoken(line), "small" if title else role) for line in lines[:_MOST]]
    if len(lines) > _MOST:
        texts.append(Paragraph(f"and {len(lines) - _MOST:,} more", "aside"))
    parts = [Label(title, role) if texts else Label(_NONE[role], "aside"), *texts] if title else texts
    return column(*parts, None, gap=XS, margin=(M, 0))
