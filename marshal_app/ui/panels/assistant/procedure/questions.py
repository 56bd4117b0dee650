"""The sections that ask about the step at the caret: its meaning, its limit and its unknown words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.panels.ontology.forms import picked, picker
from marshal_app.ui.panels.procedures.captions import filled_in, quoted, reading_phrase
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, column
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.sentences import link_row, question_card
from marshal_core.assistant import AskTerm, TermAdvice
from marshal_core.authoring.reading import Unknown, choices, confirmed, is_open, with_relinking
from marshal_core.model.changes import AddInstance, AddSynonym
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.findings import Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import REMARKS, Basis, Quantity, Step, StepKind, outline
from marshal_core.model.records import Origin
from marshal_core.text.encoder import installed_folder
from marshal_core.text.grammar import capitalised, spaced
from marshal_core.text.limits import Question, limit_question
from marshal_core.text.measures import measures
from marshal_core.text.wording import is_heading, quantity_text
from marshal_core.workspace import stamp

_OFFERED = 3
_NO_ENCODER = (
    "Only exact wording and confirmed phrases are linked, since the encoder is not installed. "
    "To read steps by their meaning, choose “Install the encoder” in the File menu."
)
_WORDS, _OPTIONS = 3, 4
_A_GUESS = 0.1


class ReadingSection(Section):
    """The existing actions that a step without a settled reading may mean. To pick one confirms it."""

    waits_for_pause = True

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

        self.show_if((offers or detail) and (self.caret, title, detail, offers), build)

    def _worded(self, step: Step, others: Sequence[Step]) -> dict[str, Step]:
        """Readings that share a phrase are told apart by what it leaves out."""
        phrases = [reading_phrase(self.ontology, each) for each in (step, *others)]
        return {
            f"{phrase}. {filled_in(self.ontology, other)}" if phrases.count(phrase) > 1 else phrase: other
            for phrase, other in zip(phrases[1:], others, strict=True)
        }

    def _take(self, reading: Step) -> None:
        self.replace_step("Choose a reading", confirmed(reading))


class LimitSection(Section):
    """A value whose sense the words leave open, with what it may be."""

    waits_for_pause = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._without_limit: set[str] = set()  # the words of the steps that were said to have no limit

    def refresh(self) -> None:
        step, question = self.step, None
        if step and step.text and step.basis is not Basis.CONFIRMED and step.text not in self._without_limit:
            lexicon = self.session.checks.linker.lexicon
            measured = measures(step.text, lexicon.sentence(step.text), lexicon.nouns)
            question = limit_question(step.text, measured, step)
        if question:
            self.show_if(question, partial(self._card, question))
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
            self._without_limit.add(step.text)
        self._take(quantity)
        self.hide()


def _is_worth_offering(option: Resolution) -> bool:
    """Where many terms would do equally well, to name a few of them would mislead."""
    synonym = all(isinstance(change, AddSynonym) for change in option.changes)
    return not synonym or option.confidence is None or option.confidence >= _A_GUESS


class UnknownWordsSection(Section):
    """The step's words that name nothing known, each with what it may be."""

    waits_for_pause = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._words: Sequence[Unknown] = ()
        self._advice: dict[Unknown, tuple[Resolution, ...]] = {}
        self._asked: object = None
        session.answered.connect(self._hear)
        session.reader.changed.connect(self.refresh_if_current)

    def refresh(self) -> None:
        checks = self.session.checks
        self._words = self._unknown()[:_WORDS]
        if (asked := (self.caret.procedure, self._words, checks.epoch)) != self._asked:
            self._asked, self._advice = asked, {}
            for word in self._words:
                self.session.assistant.send(AskTerm(word, Origin(stamp(), self.caret.procedure)))
        self._show()

    def _unknown(self) -> Sequence[Unknown]:
        """A word is new only once reading by meaning has made nothing of it either."""
        checks, reader, step, place = self.session.checks, self.session.reader, self.step, self.caret.place
        if not (step and place and step.text) or step.kind in REMARKS or is_heading(step):
            return ()
        if step.basis is Basis.CONFIRMED or step.text in reader.awaited(self.caret.procedure):
            return ()
        if is_open(step) or checks.linker.is_far_behind:  # Linking here would first index a whole library.
            reading = reader.alternatives(self.caret)
            return reading.unknown if reading else ()
        return checks.linker.link(step.text, self.procedure, place, checks.world).unknown

    def _hear(self, answer: object) -> None:
        if isinstance(answer, TermAdvice) and answer.word in self._words:
            self._advice[answer.word] = tuple(filter(_is_worth_offering, answer.options))[:_OPTIONS]
            self._show()

    def _show(self) -> None:
        cards = [(word, self._advice.get(word)) for word in self._words]
        self.show_if(cards, lambda: column(*(self._card(*card) for card in cards)))

    def _card(self, word: Unknown, options: Sequence[Resolution] | None) -> QWidget:
        waiting = "" if options else "Thinking…" if options is None else "It can stay as plain text."
        offers = {str(option.label): partial(self._take, word, option) for option in options or ()}
        others = []
        if self.session.names[word.kind].ordered:
            others.append(button("Same as…", partial(self._pick_synonym, word), "link"))
        new = next((o for o in options or () if any(isinstance(c, AddInstance) for c in o.changes)), None)
        if new and self.ontology.categories:
            others.append(button("New, under…", partial(self._pick_category, word, new), "link"))
        return question_card(f"“{word.text}” is new to Marshal", waiting, offers, link_row(*others))

    def _take(self, word: Unknown, option: Resolution) -> None:
        try:
            if self.is_current():
                self._learn(word, option.changes)
        except ChangeError as error:
            self.session.warned.emit(str(error))

    def _pick_synonym(self, word: Unknown) -> None:
        def changes(name: str) -> list[Change]:
            return [AddSynonym(Ref(word.kind, name), word.text)]

        self._pick(word, f"“{word.text}” is another name for…", word.kind, changes)

    def _pick_category(self, word: Unknown, new: Resolution) -> None:
        def changes(category: str) -> list[Change]:
            return [
                AddInstance(c.name, (category,)) if isinstance(c, AddInstance) else c for c in new.changes
            ]

        self._pick(word, f"File “{word.text}” under…", Kind.CATEGORY, changes)

    def _pick(self, word: Unknown, title: str, kind: Kind, changes: Callable[[str], list[Change]]) -> None:
        if self.is_current():
            form = Form(self, title, "Choose")
            finder = picker(form, self.session, kind)
            form.resize(520, 480)
            form.ask((finder, 1), commit=lambda: self._learn(word, changes(picked(finder))))

    def _learn(self, word: Unknown, changes: Sequence[Change]) -> None:
        checks, name = self.session.checks, self.caret.procedure
        relinked = with_relinking(checks.world, checks.linker, name, changes)
        self.session.do(f"Learn “{word.text}”", relinked)
        steps = outline(self.ontology.procedures[name].steps)
        self.session.reader.read(name, (s.text for _, s in steps if word.text.lower() in s.text.lower()))
