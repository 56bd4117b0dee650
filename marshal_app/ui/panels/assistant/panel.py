"""The Assistant panel, and the list of its pages."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.assistant.category import CategoryPage
from marshal_app.ui.panels.assistant.instance import InstancePage
from marshal_app.ui.panels.assistant.library import LibraryPage
from marshal_app.ui.panels.assistant.procedure.page import ProcedurePage
from marshal_app.ui.panels.assistant.run import RunPage
from marshal_app.ui.panels.looks import finding_card
from marshal_app.ui.panels.review.threads import ThreadList
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage, View
from marshal_app.ui.widgets.controls import Slot, button, column, frame, row, scrolling
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L, M
from marshal_core.curation import ReviewStatus
from marshal_core.model.messages import counted
from marshal_core.model.names import Ref
from marshal_core.model.threads import on_term

_NO_INSTANCES = "Once there are instances with facts, Marshal suggests categories and flags what looks wrong."
_HINT = "Select an instance to see where it belongs, or a category to see what its members have in common."
# The first page that speaks about the selection is shown.
PAGES: tuple[Callable[[Session], AssistantPage], ...] = (
    ProcedurePage,
    InstancePage,
    CategoryPage,
    LibraryPage,
    RunPage,
)


class AssistantPanel(View):
    """The panel beside every screen: the open findings about the selection, and the page for its kind."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.found, session.edited)
        self.pages = pages = [build(session) for build in PAGES]
        self.setAccessibleName("Assistant")
        self.setMinimumWidth(280)
        self.general, self.threads = Slot(), ThreadList(session)
        self._shown: object = None
        self.in_review = False  # where the findings are in sight already
        self.advice = ""  # of the screen in sight
        title = frame(row(Label("Assistant", "heading"), margin=(L, 0)), "header")
        title.setFixedHeight(52)
        self.setLayout(
            column(
                frame(column(title, scrolling(self.general, self.threads, *pages, margin=M), gap=0), "chrome")
            )
        )
        for page in pages:
            page.hide()

    def refresh(self) -> None:
        session, subject = self.session, self.session.subject
        page = next((page for page in self.pages if page.speaks_about(subject)), None)
        for other in self.pages:
            other.setVisible(other is page)
        self.threads.follow(on_term(subject) if isinstance(subject, Ref) and not self.in_review else None)
        topics = session.queue.about.get(subject, []) if isinstance(subject, Ref) else []
        findings = [] if self.in_review else [session.queue.findings[topic] for topic in topics[:3]]
        advice = "" if page or findings else self.advice
        overview = None if page or findings or advice else self._overview()
        if (findings, overview, advice) != self._shown:
            self._shown = (findings, overview, advice)
            self.general.setVisible(any(self._shown))
            cards = [finding_card(session, finding) for finding in findings]
            said = [Paragraph(advice, "muted")] if advice else []
            self.general.fill(column(*cards, *said, *(self._summary(*overview) if overview else ())))

    def _overview(self) -> tuple[str, bool]:
        """What to say while no page is shown, and whether to offer Review."""
        session = self.session
        if waiting := len(session.queue.topics[ReviewStatus.OPEN]):
            return f"{counted(waiting, 'finding')} to review.", not self.in_review
        if not session.ontology.instances:
            return _NO_INSTANCES, False
        return "Nothing needs your attention." if session.settled else "No findings yet.", False

    def _summary(self, text: str, offers_review: bool) -> list[QWidget]:
        card = column(Paragraph(text, "strong"), gap=M, margin=M)
        if offers_review:
            start = button("Start reviewing", partial(self.session.reveal, ReviewStatus.OPEN), "primary")
            card.addLayout(row(start, None))
        hint = Paragraph(_HINT, "muted")
        hint.setContentsMargins(XS, XS, XS, 0)
        return [frame(card, "card"), hint]
