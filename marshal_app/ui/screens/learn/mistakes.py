"""The last stage: the likely mistakes in the library, which Review decides."""

from __future__ import annotations

from marshal_app.ui.panels.looks import FINDING_SYMBOLS
from marshal_app.ui.screens.learn.stage import Stage, footer
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import button, column
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.findings import FindingKind
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind
from marshal_core.model.records import Topic

_NONE = "Marshal sees no likely mistake in these procedures. From now on, it checks each step as you type."


class MistakesStage(Stage):
    """The open slips, the likeliest first."""

    title = "Mistakes"
    advice = (
        "Here one procedure differs from the others like it. Review shows each beside those others, with a "
        "fix to accept or dismiss.\n\nFrom now on, Marshal checks each step as you type."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.found, session.edited)
        self.list: Rows[Topic] = Rows("Likely mistakes", Column("", self._cell), lines=2)
        self.list.opened.connect(session.reveal)
        self._status = Label(role="muted")
        self._review = button("Review them", lambda: session.reveal(self.list.current()), "primary")
        self._write = button("Go to the procedures", self._open_first, "primary")
        bar = footer(self._status, None, self._review, self._write)
        self.setLayout(column((column(self.list, margin=(0, XS)), 1), bar, gap=0))

    def refresh(self) -> None:
        slips, is_settled = self._slips(), self.session.settled
        self.list.empty_text = _NONE if is_settled else "Comparing your procedures with one another…"
        self.list.show_rows(slips)
        self.list.select(self.list.selected() or slips[:1])
        self._status.setText(counted(len(slips), "likely mistake") + ("" if is_settled else " so far"))
        self._review.setVisible(bool(slips))
        self._write.setVisible(not slips)
        self._write.setEnabled(bool(self.session.ontology.procedures))

    def enter(self) -> None:
        self.list.setFocus()

    def _slips(self) -> list[Topic]:
        queue = self.session.queue
        slips = (topic for topic in queue.topics[ReviewStatus.OPEN] if topic.kind == FindingKind.SLIP)
        return sorted(slips, key=lambda topic: -queue.findings[topic].confidence)

    def _open_first(self) -> None:
        self.session.reveal(Caret(min(self.session.ontology.procedures)))

    def _cell(self, topic: Topic) -> Cell:
        if (finding := self.session.queue.findings.get(topic)) is None:
            return Cell("")
        return Cell(
            self.session.names.spoken(finding.message),
            FINDING_SYMBOLS[finding.kind],
            symbol_tone=Tone.WARN,
            detail=f"{finding.heading} · {self.session.checks.named(finding.subject.name, Kind.PROCEDURE)}",
            meter=finding.confidence,
        )
