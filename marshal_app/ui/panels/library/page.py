"""The Assistant's page about a procedure that is selected in the library."""

from __future__ import annotations

from marshal_app.ui.panels.library.enquiry import Shelved
from marshal_app.ui.panels.library.neighbours import Neighbours
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Page
from marshal_app.ui.widgets.controls import column
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XS, M
from marshal_core.model.names import Kind


class ShelvedPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited)
        self.heading, self.purpose = Paragraph(role="strong"), Paragraph(role="muted")
        self.neighbours = Neighbours(session)
        self.setLayout(column(column(self.heading, self.purpose, gap=XS), self.neighbours, gap=M))

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, Shelved) and subject.procedure in self.session.ontology.procedures

    def refresh(self) -> None:
        if isinstance(subject := self.session.subject, Shelved) and self.speaks_about(subject):
            self.heading.setText(self.session.desk.named(subject.procedure, Kind.PROCEDURE))
            self.purpose.setText(self.session.ontology.procedures[subject.procedure].purpose)
            self.purpose.setVisible(bool(self.purpose.text()))
            self.neighbours.refresh()
