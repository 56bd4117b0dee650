"""The Assistant's page about the procedure that is being written."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QHideEvent, QShowEvent

from marshal_app.ui.panels.assistant.procedure.faults import (
    AssumedSection,
    FaultsSection,
    UncheckedSection,
    VerdictSection,
    WaiversSection,
)
from marshal_app.ui.panels.assistant.procedure.materials import MaterialsSection
from marshal_app.ui.panels.assistant.procedure.questions import (
    LimitSection,
    ReadingSection,
    UnknownWordsSection,
)
from marshal_app.ui.panels.assistant.procedure.repairs import RepairsSection
from marshal_app.ui.panels.assistant.procedure.review import CommentsSection, ReviewSection
from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.panels.assistant.procedure.similar import (
    NextStepsSection,
    OmittedStepsSection,
    SimilarSection,
)
from marshal_app.ui.panels.assistant.procedure.slips import SlipsSection
from marshal_app.ui.panels.assistant.procedure.world import WorldSection
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage
from marshal_app.ui.widgets.controls import column, delayed
from marshal_app.ui.widgets.theme import M

# From the top of the page down.
SECTIONS: tuple[Callable[[Session], Section], ...] = (
    VerdictSection,
    ReviewSection,
    LimitSection,
    ReadingSection,
    UnknownWordsSection,
    FaultsSection,
    RepairsSection,
    CommentsSection,
    MaterialsSection,
    SlipsSection,
    WaiversSection,
    AssumedSection,
    UncheckedSection,
    NextStepsSection,
    OmittedStepsSection,
    WorldSection,
    SimilarSection,
)
_PAUSE_MS = 60


class ProcedurePage(AssistantPage):
    """The page that holds `SECTIONS`, and keeps them up with the caret."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited)
        self.sections = [build(session) for build in SECTIONS]
        self.setLayout(column(*self.sections, gap=M))
        self._pause = delayed(self, _PAUSE_MS, self._paused)

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, Caret) and subject.procedure in self.session.ontology.procedures

    def refresh(self) -> None:
        # A step that is being read is about to change again, and its reading should not wait for the page.
        caret = self.session.subject
        if not (isinstance(caret, Caret) and self.session.reader.awaited(caret.procedure)):
            self._refresh_sections(waits_for_pause=False)
        self._pause.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        for section in self.sections:
            section.stop()

    def _paused(self) -> None:
        self._refresh_sections(waits_for_pause=False)
        self._refresh_sections(waits_for_pause=True)

    def _refresh_sections(self, *, waits_for_pause: bool) -> None:
        if isinstance(caret := self.session.subject, Caret) and self.speaks_about(caret):
            for section in self.sections:
                if section.waits_for_pause and caret.procedure in self.session.checks.awaited:
                    section.hide()
                elif section.waits_for_pause is waits_for_pause:
                    section.follow(caret, self.session.ontology.procedures[caret.procedure])
