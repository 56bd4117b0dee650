"""The Assistant's page about the procedure that is being written."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from marshal_app.ui.panels.checking.faults import Faults, Verdict, Waivers
from marshal_app.ui.panels.checking.questions import DidYouMean, UnsureLimit
from marshal_app.ui.panels.checking.repairs import Repairs
from marshal_app.ui.panels.checking.section import Section
from marshal_app.ui.panels.checking.terms import UnknownWords
from marshal_app.ui.panels.checking.unchecked import Assumed, Unchecked
from marshal_app.ui.panels.checking.world import WorldAtStep
from marshal_app.ui.panels.library.neighbours import Similar
from marshal_app.ui.panels.library.suggestions import NextSteps, OmittedSteps
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Page
from marshal_app.ui.widgets.controls import column
from marshal_app.ui.widgets.theme import M

# From the top of the page down.
SECTIONS: tuple[Callable[[Session], Section], ...] = (
    Verdict,
    UnsureLimit,
    DidYouMean,
    UnknownWords,
    Faults,
    Repairs,
    Waivers,
    Assumed,
    Unchecked,
    NextSteps,
    OmittedSteps,
    WorldAtStep,
    Similar,
)
_REST_MS = 60


def pages(session: Session) -> list[Page]:
    return [ProcedurePage(session)]


class ProcedurePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited)
        self.sections = [build(session) for build in SECTIONS]
        self.setLayout(column(*self.sections, gap=M))
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(lambda: self._tell(patient=True))

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, Caret) and subject.procedure in self.session.ontology.procedures

    def refresh(self) -> None:
        self._tell(patient=False)
        self._rest.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest.stop()
        for section in self.sections:
            section.rest()

    def _tell(self, *, patient: bool) -> None:
        if isinstance(caret := self.session.subject, Caret) and self.speaks_about(caret):
            for section in self.sections:
                if section.patient and caret.procedure in self.session.desk.awaited:
                    section.hide()
                elif section.patient is patient:
                    section.follow(caret, self.session.ontology.procedures[caret.procedure])
