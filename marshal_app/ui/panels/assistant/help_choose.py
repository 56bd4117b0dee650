"""Help me choose: either/or questions that lead to an instance's category."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, Slot, button, column, frame, row
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.text import Label, Paragraph, no_mnemonic, percent, shortened
from marshal_app.ui.widgets.theme import XS, M
from marshal_core.model.advice import Suggestion
from marshal_core.model.names import Kind, Ref
from marshal_core.preferences.interview import Answer, CategoryProfile, Interview, contrast


class Helper(Dialog):
    """Accepted once the user takes `interview.ranking()[0]`."""

    def __init__(self, parent: QWidget, session: Session, suggestion: Suggestion, title: str) -> None:
        super().__init__(parent, f"Which is {shortened(title, 40)} more like?", 680)
        self._session, self._instance = session, suggestion.instance
        self.interview = Interview(session.ontology, suggestion.categories + suggestion.others)
        self._question: tuple[str, str] | None = None
        self._sides, self._standing = Slot(), Paragraph(role="muted")
        self._sides.setMinimumHeight(240)
        self._shrugs = [
            self._answer_button("Neither", "N", Answer.NEITHER),
            self._answer_button("Don’t know", "D", Answer.UNSURE),
        ]
        self._take = button("", self.accept, "primary")
        self._take.setDefault(True)
        parts = ((self._sides, 1), row(None, *self._shrugs, None), self._standing)
        self.arrange(*parts, buttons=[button("Cancel", self.reject), self._take])
        self._ask()

    def _ask(self) -> None:
        interview = self.interview
        best, done = interview.ranking()[0], interview.is_sure and self._question is not None
        self._question = interview.question()
        if self._question:
            profiles = contrast(self._session.ontology, *self._question, judged=self._instance)
            cards = map(self._card, self._question, profiles, (Answer.FIRST, Answer.SECOND))
            self._sides.fill(row(*((card, 1) for card in cards), gap=M))
        else:
            self._sides.fill(column(Paragraph("There is nothing more to ask.", "muted"), None))
        for shrug in self._shrugs:
            shrug.setVisible(self._question is not None)
        title = self._title(best.name)
        verdict = "Your answers point to" if done else "The likeliest so far is"
        self._standing.setText(f"{verdict} {title} ({percent(best.score)}).")
        self._take.setText(no_mnemonic(f"File under {shortened(title, 30)}"))
        self._take.setAccessibleName(f"File under {title}")

    def _card(self, category: str, profile: CategoryProfile, answer: Answer) -> QWidget:
        note = self._session.ontology.notes.get(Ref(Kind.CATEGORY, category))
        parts: list[Part] = [Paragraph(self._title(category), "strong")]
        if note and note.definition:
            parts.append(Paragraph(shortened(note.definition, 200)))
        for caption, lines in (("Typically", profile.traits), ("For example", profile.examples)):
            if lines:
                parts += [Label(caption, "caption"), Paragraph("\n".join(lines))]
        if not profile.examples:
            parts.append(Paragraph("Nothing is filed here yet.", "muted"))
        pick = self._answer_button("More like this", "1" if answer is Answer.FIRST else "2", answer)
        pick.setAccessibleName(f"More like {self._title(category)}")
        return frame(column(*parts, None, pick, gap=XS, margin=M), "card")

    def _answer_button(self, text: str, key: str, answer: Answer) -> QWidget:
        pressable = button(f"{text} ({key})", partial(self._answer, answer))
        pressable.setShortcut(key)
        return pressable

    def _answer(self, answer: Answer) -> None:
        if self._question:
            self.interview.answer(self._question, answer)
            self._ask()

    def _title(self, category: str) -> str:
        return self._session.names.title(Ref(Kind.CATEGORY, category))
