"""The Assistant's page on a run: who ran what, its deviations and corrections, and any drift."""

from __future__ import annotations

from functools import partial

from marshal_app.ui.panels.looks import finding_card
from marshal_app.ui.panels.procedures.captions import role_title
from marshal_app.ui.session.selection import Caret, RunSelection
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage
from marshal_app.ui.widgets.controls import Part, Slot, button, column, row, section
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XS, L
from marshal_core.authoring.runs import (
    as_corrected,
    as_recorded,
    correction_text,
    deviations,
    is_approved,
    revision_text,
)
from marshal_core.curation import ReviewStatus
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import outline, targets_of
from marshal_core.model.records import moment
from marshal_core.model.relinking import linked_runs
from marshal_core.model.runs import Run
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import term_text

MOST_LINES, MOST_FINDINGS = 12, 2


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
        done = {Ref(Kind.ACTION, name) for _, step in outline(run.script.steps) for name in targets_of(step)}
        drifts = (t for t in session.queue.topics[ReviewStatus.OPEN] if t.kind == FindingKind.DRIFT)
        topics = [topic for topic in drifts if not done.isdisjoint(topic.subjects)]
        # Nobody at work should read that a rule may not hold, before a curator has said so.
        findings = [session.queue.findings[topic] for topic in topics[:MOST_FINDINGS] if run.ending]
        cards = [finding_card(session, finding) for finding in findings]
        ontology, recorded = as_recorded(session.ontology, subject.run)
        parts = [self._about(subject.run, ontology, recorded), _deviations(ontology, recorded)]
        parts += [_corrections(run)] if run.corrections else []
        self._slot.fill(column(*parts, *cards, gap=L))

    def _about(self, name: str, ontology: Ontology, run: Run) -> Part:
        session, revision = self.session, run.script.revision
        lines = [", ".join(filter(None, (run.began.who, moment(run.began.when))))]
        lines += [f"{asked}: {answer}" for asked, answer in as_corrected(run).fields]
        lines += [f"{capitalised(role_title(p))}: {term_text(ontology, chosen)}" for p, chosen in run.choices]
        is_plain = is_approved(run) or not run.procedure
        parts: list[Part] = [
            Paragraph(run.script.title, "heading"),
            Paragraph(revision_text(run), "muted" if is_plain else "warn"),
            *(Paragraph(text, "muted") for text in lines),
        ]
        if (
            procedure := linked_runs(session.ontology, [name])[name].procedure
        ) in session.ontology.procedures:
            in_force = session.checks.standing(procedure).in_force
            if run.approved and not run.is_closed and (in_force is None or in_force.number != revision):
                parts.insert(2, Paragraph(f"Revision {revision} is no longer in force.", "error"))
            parts.append(
                row(button("Open the procedure", partial(session.reveal, Caret(procedure)), "link"), None)
            )
        return column(*parts, gap=XS)


def _deviations(ontology: Ontology, run: Run) -> Part:
    lines = [
        f"{each.label}: {each.what}" + (f" “{each.reason}”" if each.reason else "")
        for each in deviations(ontology, run)
    ]
    return _listed("Deviations", lines or ["None"])


def _corrections(run: Run) -> Part:
    lines = [
        "{}: {} {} ({})".format(*correction_text(run, each), each.reason, each.stamp.who)
        for each in run.corrections
    ]
    return _listed("Corrections", lines)


def _listed(caption: str, lines: list[str]) -> Part:
    more = [f"and {len(lines) - MOST_LINES:,} more"] if len(lines) > MOST_LINES else []
    return section(caption, *map(Paragraph, lines[:MOST_LINES] + more))
