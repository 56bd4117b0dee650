"""The Learn screen, which leads through its stages in order."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QIcon

from marshal_app.ui.screens.learn.documents import DocumentsStage
from marshal_app.ui.screens.learn.mistakes import MistakesStage
from marshal_app.ui.screens.learn.rules import RulesStage
from marshal_app.ui.screens.learn.stage import Stage
from marshal_app.ui.screens.learn.vocabulary import VocabularyStage
from marshal_app.ui.session.selection import LearningStage, NewDocuments
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import Screen
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import column, header, tabs
from marshal_app.ui.widgets.theme import Tone, icon

STAGES: tuple[Callable[[Session], Stage], ...] = (
    DocumentsStage,
    VocabularyStage,
    RulesStage,
    MistakesStage,
)


class LearnScreen(Screen):
    """The screen with a tab for each of the `STAGES`."""

    title, symbol = "Learn", "graduation-cap"
    introduction = (
        "Start here. Give Marshal the documents that you have, and it learns their vocabulary and their "
        "rules, and shows you their likely mistakes."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited)
        self.stages = [stage(session) for stage in STAGES]
        numbered = {f"{number}. {stage.title}": stage for number, stage in enumerate(self.stages, 1)}
        self.bar, pages = tabs("Stages", {**numbered})
        self.bar.setProperty("role", "tall")
        self.setLayout(column(header(self.title, self.bar, None), (pages, 1), gap=0))
        self.advice = self.stage.advice
        self.bar.currentChanged.connect(self._turned)
        for following, stage in enumerate(self.stages, 1):
            stage.finished.connect(partial(self.bar.setCurrentIndex, following))

    @property
    def stage(self) -> Stage:
        return self.stages[self.bar.currentIndex()]

    def refresh(self) -> None:
        for at, stage in enumerate(self.stages):
            self.bar.setTabIcon(at, icon("check-circle-fill", Tone.GOOD) if stage.is_done() else QIcon())

    def commands(self) -> list[Command]:
        mine = partial(self.session.reveal, LearningStage(VocabularyStage.title))
        return [
            Command("Mine the vocabulary", "Ontology/learn", mine, symbol=self.symbol),
            *(command for stage in self.stages for command in stage.commands()),
        ]

    def shows(self, subject: object) -> bool:
        return isinstance(subject, LearningStage | NewDocuments)

    def reveal(self, subject: object) -> None:
        for at, stage in enumerate(self.stages):
            if subject == LearningStage(stage.title):
                self.bar.setCurrentIndex(at)
            elif isinstance(subject, NewDocuments) and isinstance(stage, DocumentsStage):
                self.bar.setCurrentIndex(at)
                stage.add(subject.paths)

    def enter(self) -> None:
        self.session.select([])
        self.stage.enter()

    def search(self) -> None:
        self.stage.search()

    def _turned(self) -> None:
        self.advice = self.stage.advice
        self.changed.emit()
        if self.isVisible():
            self.stage.enter()
