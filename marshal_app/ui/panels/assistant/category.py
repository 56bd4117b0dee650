"""What a category's members have in common."""

from __future__ import annotations

from marshal_app.ui.panels.assistant.figure import Figure
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Page
from marshal_app.ui.widgets.controls import button, column, frame, row, scrolling
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, M
from marshal_core.assistant.messages import AskCategory
from marshal_core.model.advice import Portrait
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref

_KEY = (
    "Each box stands for one thing in every member's facts, "
    "and lists it member by member. A link's share says how many members have that fact."
)


class CategoryPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited)
        self.portrait: Portrait | None = None
        self._name = ""
        self.title, self.remark = Paragraph(role="strong"), Paragraph(role="muted")
        self.figure = Figure(session.names, members=3, entities=8)
        self._enlarge = button("Enlarge", self._show_large, "link")
        self._caption = frame(row(Label("A typical member", "caption"), None, self._enlarge))
        self.setLayout(
            column(column(self.title, self.remark, gap=XS), column(self._caption, self.figure, gap=XS), gap=M)
        )
        session.answered.connect(self._hear)

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, Ref) and subject.kind is Kind.CATEGORY

    def refresh(self) -> None:
        if isinstance(subject := self.session.subject, Ref) and self.speaks_about(subject):
            self.session.assistant.send(AskCategory(subject.name))
            self.title.setText(self.session.names.title(subject))
            if subject.name != self._name:
                self._name = subject.name
                self._show(None)

    def _hear(self, answer: object) -> None:
        if isinstance(answer, Portrait) and answer.category == self._name:
            self._show(answer)

    def _show(self, portrait: Portrait | None) -> None:
        self.portrait = portrait
        drawn = bool(portrait and portrait.facts)
        self._caption.setVisible(drawn)
        self.figure.setVisible(drawn)
        if portrait is None:
            self.remark.setText("Comparing its members…")
        elif drawn:
            self.remark.setText(f"Generalised from {counted(portrait.size, 'instance')}.")
            self.figure.draw(portrait)
        else:
            self.remark.setText(
                "Its instances have no facts to compare."
                if portrait.size
                else "It has no instances to compare yet."
            )

    def _show_large(self) -> None:
        if self.portrait:
            dialog = Dialog(self, f"A typical member of {self.title.text()}")
            figure = Figure(self.session.names, members=8, entities=60)
            figure.draw(self.portrait)
            close = button("Close", dialog.reject, "primary")
            dialog.arrange(Paragraph(_KEY, "muted"), (scrolling(figure, margin=(XS, 0)), 1), buttons=[close])
            dialog.resize(920, 640)
            dialog.run()
