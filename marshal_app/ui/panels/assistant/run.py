"""The Assistant's page on a run: who ran what, where it departed, and any drift that runs have shown."""

from __future__ import annotations

from functools import partial

from marshal_app.ui.panels.looks import finding_card
from marshal_app.ui.panels.procedures.captions import role_title
from marshal_app.ui.panels.procedures.run_looks import DEPARTURES, RESULTS, revision_text
from marshal_app.ui.session.selection import Caret, RunSelection
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage
from marshal_app.ui.widgets.controls import Part, Slot, button, column, row, section
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XS, L
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.findings import FindingKind
from marshal_core.model.records import moment
from marshal_core.model.runs import Run, labels
from marshal_core.text.grammar import capitalised

MOST_DEPARTURES, MOST_FINDINGS = 12, 2


class RunPage(AssistantPage):
    """The page on the open run."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited, session.found)
        self._slot = Slot()
        self.setLayout(column(self._slot))

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, RunSelection) and subject.run in self.session.ontology.runs

    def refresh(self) -> None:
        session, subject = self.session, self.session.subject
        if not isinstance(subject, RunSelection) or (run := session.ontology.runs.get(subject.run)) is None:
            return
        topics = [t for t in session.queue.topics[ReviewStatus.OPEN] if t.kind == FindingKind.DRIFT]
        # Nobody at work should read that a rule may not hold, before a curator has said so.
        findings = [session.queue.findings[topic] for topic in topics[:MOST_FINDINGS] if run.ending]
        cards = [finding_card(session, finding) for finding in findings]
        self._slot.fill(column(self._about(run), self._departures(run), *cards, gap=L))

    def _about(self, run: Run) -> Part:
        session, script = self.session, run.script
        lines = [", ".join(filter(None, (run.began.who, moment(run.began.when))))]
        lines += [
            f"{capitalised(role_title(name))}: {session.checks.named(chosen)}" for name, chosen in run.choices
        ]
        links: list[Part] = []
        if not run.procedure:
            lines.insert(0, "Imported from a plan")
        else:
            lines.insert(0, revision_text(script))
            if now := session.ontology.procedures.get(run.procedure):
                if now.revision != script.revision:
                    lines[0] += f" (now at revision {now.revision})"
                visit = button("Open the procedure", partial(session.reveal, Caret(run.procedure)), "link")
                links.append(row(visit, None))
        return column(
            Paragraph(script.title, "heading"), *(Paragraph(t, "muted") for t in lines), *links, gap=XS
        )

    def _departures(self, run: Run) -> Part:
        named = labels(run.script.steps)
        found = [entry for entry in run.entries if entry.result in DEPARTURES]
        lines = [
            f"{named[entry.place].capitalize()}: {RESULTS[entry.result].title.lower()}"
            + (f". “{entry.remark}”" if entry.remark else "")
            for entry in found[:MOST_DEPARTURES]
        ]
        lines += [f"and {len(found) - MOST_DEPARTURES:,} more"] if found[MOST_DEPARTURES:] else []
        return section("Departures from the procedure", *map(Paragraph, lines or ["None"]))
