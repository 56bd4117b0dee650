"""What the Assistant asks about the step at the caret: what it means, and what its limit is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QLayout

from marshal_app.ui.panels.checking.pieces import question_card
from marshal_app.ui.panels.checking.section import Section
from marshal_app.ui.panels.procedures.captions import filled_in, quoted, reading_phrase
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import column
from marshal_core.authoring.reading.confirming import choices, confirmed
from marshal_core.authoring.reading.updating import is_open
from marshal_core.model.procedures import Basis, Quantity, Step, StepKind
from marshal_core.text.encoder import installed_folder
from marshal_core.text.grammar import capitalised, spaced
from marshal_core.text.limits import Question, limit_question
from marshal_core.text.measures import measures
from marshal_core.text.wording import is_heading, quantity_text

_OFFERED = 3
_NO_ENCODER = (
    "Only exact wording is linked, since the encoder is not installed. "
    "To read steps by their meaning, choose “Install the encoder” in the File menu."
)


class DidYouMean(Section):
    """The existing actions that a step without a settled reading may mean. To pick one confirms it."""

    patient = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.reader.changed.connect(self.refresh_if_current)

    def refresh(self) -> None:
        step, reader = self.step, self.session.reader
        if step is None or not is_open(step) or is_heading(step):
            self.hide()
            return
        reading = reader.alternatives(self.caret)
        others = [c for c in choices(step, reading)[1:] if c.kind is not StepKind.TEXT] if reading else []
        offers = self._worded(step, others[:_OFFERED])
        unread = step.unread or (reading.step.unread if reading and step.kind is StepKind.TEXT else ())
        details = [
            filled_in(self.ontology, step),
            f"Marshal did not understand {quoted(unread)}." if unread else "",
        ]
        if installed_folder() is None:
            details.append(_NO_ENCODER)
        if step.basis is Basis.ASSUMED:
            title = "Read by its meaning"
            details.append("Or did you mean…" if offers else "")
        else:
            title = "Did you mean…" if offers else "Not understood"
        detail = spaced(*details)

        def build() -> QLayout:
            answers = {phrase: partial(self._take, other) for phrase, other in offers.items()}
            return column(question_card(title, detail, answers))

        self.say((offers or detail) and (self.caret, title, detail, offers), build)

    def _worded(self, step: Step, others: Sequence[Step]) -> dict[str, Step]:
        """Readings that share a phrase are told apart by what it leaves out."""
        phrases = [reading_phrase(self.ontology, each) for each in (step, *others)]
        return {
            f"{phrase}. {filled_in(self.ontology, other)}" if phrases.count(phrase) > 1 else phrase: other
            for phrase, other in zip(phrases[1:], others, strict=True)
        }

    def _take(self, reading: Step) -> None:
        self.replace_step("Choose a reading", confirmed(reading))


class UnsureLimit(Section):
    """A value whose sense the words leave open, with what it may be."""

    patient = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._unlimited: set[str] = set()  # the words of the steps that were said to have no limit

    def refresh(self) -> None:
        step, question = self.step, None
        if step and step.text and step.basis is not Basis.CONFIRMED and step.text not in self._unlimited:
            lexicon = self.session.desk.linker.lexicon
            measured = measures(step.text, lexicon.sentence(step.text), lexicon.nouns)
            question = limit_question(step.text, measured, step)
        if question:
            self.say(question, partial(self._card, question))
        else:
            self.hide()

    def _card(self, question: Question) -> QLayout:
        *limits, unlimited = question.answers
        answers = {capitalised(quantity_text(limit)): partial(self._take, limit) for limit in limits if limit}
        answers["It is no limit"] = partial(self._decline, unlimited)
        return column(question_card(question.asked, "", answers))

    def _take(self, quantity: Quantity | None) -> None:
        if step := self.step:
            self.replace_step("Choose a limit", structs.replace(step, quantity=quantity))

    def _decline(self, quantity: Quantity | None) -> None:
        if step := self.step:
            self._unlimited.add(step.text)
        self._take(quantity)
        self.hide()
