"""The page of Insights on trained models: a card for the ontology's, and one for the library's."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from marshal_app.ui.session.session import Session
from marshal_app.ui.session.training import time_left
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.controls import Slot, button, column, frame, progress_bar, row, scrolling
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import L, M
from marshal_core.model.training import ModelState, ModelStatus, Subject

INTRODUCTION = (
    "Marshal can train neural networks on this workspace, on this computer, while you go on working. "
    "It tests each on data that was kept out of training, and uses it only where it helps."
)
_ABOUT = {
    Subject.ONTOLOGY: (
        "Ontology",
        "Learns what the instances of each category are like, as more evidence for suggestions and flags. "
        "Takes seconds to a minute.",
    ),
    Subject.PROCEDURES: (
        "Procedures",
        "Learns which procedures are alike, to find similar ones sooner in a large library. "
        "Takes a few minutes.",
    ),
}
_BADGES = {
    ModelState.TOO_LITTLE: ("Too little data", "caption"),
    ModelState.UNTRAINED: ("Not trained", "caption"),
    ModelState.DAMAGED: ("Damaged", "warn"),
    ModelState.STALE: ("Out of date", "warn"),
    ModelState.UNHELPFUL: ("Not used", "caption"),
    ModelState.HELPS: ("In use", "good"),
}
_NOTES = {
    ModelState.DAMAGED: "The saved model cannot be read, so it has to be trained again.",
    ModelState.STALE: "Much has changed since it was trained, so these figures may no longer hold. "
    "Marshal does not use it by default until it is trained again.",
}


class ModelsPage(View):
    """The page with a card for each subject."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.training.changed, session.found)
        self.cards = {subject: TrainingCard(session, subject) for subject in Subject}
        self.setLayout(column(scrolling(Paragraph(INTRODUCTION, "muted"), *self.cards.values())))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.session.training.ask()

    def refresh(self) -> None:
        for card in self.cards.values():
            card.refresh()


class TrainingCard(QFrame):
    """One subject's status and progress, with the button that trains, stops or resumes."""

    def __init__(self, session: Session, subject: Subject) -> None:
        super().__init__()
        self._session, self._training, self._subject = session, session.training, subject
        self.setProperty("role", "card")
        self.setMaximumWidth(860)
        title, purpose = _ABOUT[subject]
        self._shown: object = None
        self._badge, self._findings, self._activity = Slot(), Slot(), Label(role="muted")
        self.button = button("", self._switch)
        self.button.setMinimumWidth(104)
        self.bar = progress_bar(f"Progress of training: {title}")
        self._running = frame(column(self.bar, self._activity))
        top = row(Label(title, "heading"), self._badge, None, self.button, gap=M)
        self.setLayout(column(top, Paragraph(purpose, "muted"), self._findings, self._running, margin=L))
        self._training.progressed.connect(self._advance)

    def refresh(self) -> None:
        status = self._training.statuses.get(self._subject)
        running = self._subject in self._training.progress
        badge = ("Training", "caption") if running else self._badge_for(status)
        if self._shown == (shown := (status, badge)):
            return
        self._shown = shown
        self._badge.fill(row(Label(*badge)))
        lines = [_NOTES.get(status.state, ""), *status.lines] if status else []
        self._findings.fill(column(*(Paragraph(line) for line in lines if line)))
        self._findings.setVisible(any(lines))
        verb = "Stop" if running else _verb(status)
        self.button.setText(verb)
        self.button.setAccessibleName(f"{verb}: {_ABOUT[self._subject][0]}")
        self.button.setVisible(running or not status or status.state is not ModelState.TOO_LITTLE)
        self._running.setVisible(running)
        self._advance()

    def _badge_for(self, status: ModelStatus | None) -> tuple[str, str]:
        if status is None:
            return "", "caption"
        if status.begun and status.state is ModelState.UNTRAINED:
            return "Stopped", "caption"
        chosen = self._session.settings.method.trained
        if self._subject is Subject.ONTOLOGY and status.state is (
            ModelState.UNHELPFUL if chosen else ModelState.HELPS
        ):
            return f"{'In use' if chosen else 'Not used'}, by your choice of Method in Review", "caption"
        return _BADGES[status.state]

    def _advance(self) -> None:
        if progress := self._training.progress.get(self._subject):
            self.bar.setValue(round(100 * progress.done))
            self._activity.setText(time_left(progress))

    def _switch(self) -> None:
        training = self._training
        (training.stop if self._subject in training.progress else training.train)(self._subject)


def _verb(status: ModelStatus | None) -> str:
    if status and status.begun:
        return "Resume"
    return "Train again" if status and status.state.trained else "Train"
