"""The section on where a procedure departs from the rest of its library."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.panels.looks import FINDING_SYMBOLS
from marshal_app.ui.session.selection import step_at
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, column, frame
from marshal_app.ui.widgets.sentences import WideButton, icon_line, link_row
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.curation import verdict_changes
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.records import Verdict
from marshal_core.model.slips import Slip
from marshal_core.workspace import decision, stamp


class SlipsSection(Section):
    """The open slips in reading order, each with its fix. Those at the caret are never folded away."""

    listing = "slips"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.found.connect(self.refresh_if_current)

    def refresh(self) -> None:
        found = self.session.queue.slips_in(self.caret.procedure)
        slips = [(slip, finding) for slip, finding in found if step_at(self.procedure, slip.place)]
        shown, more = self.folded(slips, 2, lambda each: each[0].place == self.caret.place)
        self.show_if(
            shown and (shown, len(slips)), lambda: column(*(self._card(*each) for each in shown), *more())
        )

    def _card(self, slip: Slip, finding: Finding) -> QWidget:
        heading = Label(f"Possible slip: {slip.kind.heading.lower()}", "warn")
        said = column(heading, Paragraph(slip.sentence), gap=0)
        fixes = (
            WideButton(
                fix.label,
                icon_line(FINDING_SYMBOLS[FindingKind.SLIP], Tone.ACCENT, fix.label, detail=fix.consequence),
                partial(self.session.attempt, fix.label, fix.changes),
            )
            for fix in finding.resolutions
        )
        links = link_row(
            button("Compare…", partial(self.session.reveal, finding.topic), "link"),
            button("Dismiss", partial(self._dismiss, finding), "link"),
        )
        sentence = WideButton(slip.sentence, said, partial(self.go, slip.place))
        return frame(column(sentence, *fixes, links, gap=0, margin=XS), "card")

    def _dismiss(self, finding: Finding) -> None:
        self.session.attempt(
            "Dismiss a slip", verdict_changes([finding], decision(Verdict.DISMISSED), stamp())
        )
