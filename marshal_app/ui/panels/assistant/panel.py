"""The panel itself: the open findings about the selection, and the page that knows its kind."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage, View
from marshal_app.ui.widgets.controls import Slot, button, column, frame, row, scrolling
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L, M, S
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.findings import Finding
from marshal_core.model.messages import counted
from marshal_core.model.names import Ref


class AssistantPanel(View):
    def __init__(self, session: Session, pages: Sequence[AssistantPage]) -> None:
        super().__init__(session, session.selected, session.found, session.edited)
        self.pages = pages
        self.setAccessibleName("Assistant")
        self.setMinimumWidth(280)
        self.general = Slot()
        self._shown: object = None
        self.in_review = False  # where the findings are in sight already
        title = frame(row(Label("Assistant", "heading"), margin=(L, 0)), "header")
        title.setFixedHeight(52)
        self.setLayout(
            column(frame(column(title, scrolling(self.general, *pages, margin=M), gap=0), "chrome"))
        )
        for page in pages:
            page.hide()

    def refresh(self) -> None:
        session, subject = self.session, self.session.subject
        page = next((page for page in self.pages if page.speaks_about(subject)), None)
        for other in self.pages:
            other.setVisible(other is page)
        topics = session.queue.about.get(subject, []) if isinstance(subject, Ref) else []
        findings = [] if self.in_review else [session.queue.findings[topic] for topic in topics[:3]]
        overview = None if page or findings else self._overview()
        if (findings, overview) != self._shown:
            self._shown = (findings, overview)
            self.general.setVisible(bool(findings or overview))
            self.general.fill(column(*map(self._card, findings), *self._summary(overview)))

    def _card(self, finding: Finding) -> QWidget:
        review = button("Review…", partial(self.session.reveal, finding.topic), "link")
        message = self.session.names.spoken(finding.message)
        top = row(Label(finding.kind.heading, "warn"), None, review)
        return frame(column(top, Paragraph(message), gap=XS, margin=(M, S)), "card")

    def _overview(self) -> tuple[str, bool]:
        session = self.session
        if waiting := len(session.queue.topics[ReviewStatus.OPEN]):
            return f"{counted(waiting, 'finding')} to review.", not self.in_review
        if not session.ontology.instances:
            return (
                (
                    "Once there are instances with facts, "
                    "Marshal suggests categories and flags what looks wrong."
                ),
                False,
            )
        return "Nothing needs your attention." if session.settled else "No findings yet.", False

    def _summary(self, overview: tuple[str, bool] | None) -> list[QWidget]:
        if overview is None:
            return []
        text, inviting = overview
        start = (
            [row(button("Start reviewing", partial(self.session.reveal, ReviewStatus.OPEN), "primary"), None)]
            if inviting
            else []
        )
        hint = Paragraph(
            (
                "Select an instance to see where it belongs, "
                "or a category to see what its members have in common."
            ),
            "muted",
        )
        hint.setContentsMargins(XS, XS, XS, 0)
        return [frame(column(Paragraph(text, "strong"), *start, gap=M, margin=M), "card"), hint]
