"""The last stage: the likely mistakes in the library, each beside its precedents, to fix or dismiss."""

from __future__ import annotations

from PySide6.QtCore import Qt

from marshal_app.ui.panels.findings import decisions
from marshal_app.ui.panels.findings.card import FindingCard
from marshal_app.ui.panels.findings.quotations import location_of
from marshal_app.ui.panels.looks import FINDING_SYMBOLS
from marshal_app.ui.screens.learn.stage import Stage, footer
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, column, frame, split
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.curation import ReviewStatus
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.messages import counted
from marshal_core.model.records import Topic, Verdict

_NONE = (
    "Marshal sees no likely mistake",
    "It only finds where a procedure differs from others like it, so this does not show that they are right. "
    "From now on, it compares each step as you type.",
)
_WORKING = "Comparing your procedures…", "The likely mistakes will appear here."


class MistakesStage(Stage):
    """The open slips, the likeliest first, beside the selected one's card."""

    title = "Mistakes"
    advice = (
        "Here one procedure differs from the others like it. Fix it (A), or dismiss it (D) if it is meant "
        "to. Undo takes either back.\n\nWhatever you leave waits in Review."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.found, session.edited)
        self.list: Rows[Topic] = Rows("Likely mistakes", Column("", self._cell), lines=2)
        self.list.keys = {Qt.Key.Key_A: self._fix, Qt.Key.Key_D: self._dismiss}
        self.card, self._status = FindingCard(session), Label(role="muted")
        self._dismisses, self._fixes = (
            button("Dismiss", self._dismiss),
            button("Fix it", self._fix, "primary"),
        )
        self._write = button("Go to the procedures", self._open_first, "primary")
        self._listing = frame(column(self.list, margin=(0, XS)))
        bar = footer(self._status, None, self._dismisses, self._fixes, self._write)
        self.setLayout(column((split((self._listing, 290), (self.card, 590)), 1), bar, gap=0))
        self.list.chosen.connect(self._show_selected)
        self.list.opened.connect(lambda topic: session.reveal(location_of(session.queue.findings[topic])))
        self.card.confirmed.connect(self._fix)

    def refresh(self) -> None:
        slips, at = self._slips(), max(self.list.currentIndex().row(), 0)
        still = [topic for topic in self.list.selected() if topic in slips]
        self.list.show_rows(slips)
        self.list.select(still or slips[at : at + 1] or slips[-1:])
        self._status.setText(
            counted(len(slips), "likely mistake") + ("" if self.session.settled else " so far")
        )
        has_keyboard = self.list.hasFocus() or self._write.hasFocus()
        self._listing.setVisible(bool(slips))
        self._write.setEnabled(bool(self.session.ontology.procedures))
        self._show_selected()
        if has_keyboard:  # Qt would hand it to the rail as the one or the other is hidden.
            self.enter()

    def enter(self) -> None:
        (self._write if self._listing.isHidden() else self.list).setFocus()

    def _slips(self) -> list[Topic]:
        queue = self.session.queue
        slips = (topic for topic in queue.topics[ReviewStatus.OPEN] if topic.kind == FindingKind.SLIP)
        return sorted(slips, key=lambda topic: -queue.findings[topic].confidence)

    def _selected(self) -> Finding | None:
        topic = self.list.current()
        return self.session.queue.findings.get(topic) if topic else None

    def _show_selected(self) -> None:
        if finding := self._selected():
            self.card.show_finding(finding)
        else:
            self.card.show_message(*(_NONE if self.session.settled else _WORKING))
        self._fixes.setVisible(bool(finding and finding.resolutions))
        self._dismisses.setVisible(bool(finding))
        self._write.setVisible(not finding)

    def _fix(self) -> None:
        if finding := self.card.finding:
            decisions.accept(self, self.session, [(finding, self.card.resolution())], "")
            self.enter()

    def _dismiss(self) -> None:
        if finding := self.card.finding:
            decisions.record(self.session, [finding], Verdict.DISMISSED, "")
            self.enter()

    def _open_first(self) -> None:
        self.session.reveal(Caret(min(self.session.ontology.procedures)))

    def _cell(self, topic: Topic) -> Cell:
        if (finding := self.session.queue.findings.get(topic)) is None:
            return Cell("")
        title = self.session.titles(finding.subject.name)
        return Cell(title, FINDING_SYMBOLS[finding.kind], symbol_tone=Tone.WARN, detail=finding.heading)
