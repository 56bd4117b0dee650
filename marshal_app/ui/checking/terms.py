"""The words of a step that name nothing known, and what they may be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.checking.pieces import WideButton, signed
from marshal_app.ui.checking.section import Section
from marshal_app.ui.procedures.corrections import retyped
from marshal_app.ui.procedures.desk import Desk
from marshal_app.ui.session import Session
from marshal_app.ui.widgets.controls import column, frame
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import XS, S, Tone
from marshal_core.assistant.messages import AskTerm, TermAdvice
from marshal_core.authoring.readings import Unknown
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import Change, supposing
from marshal_core.model.edits import inverse
from marshal_core.model.errors import ChangeError
from marshal_core.model.findings import Resolution
from marshal_core.model.outlining import replaced
from marshal_core.model.procedures import REMARKS, Procedure, outline
from marshal_core.model.records import Origin
from marshal_core.workspace.deciding import stamp

_WORDS, _OPTIONS = 3, 4


class UnknownWords(Section):
    """The analyser answers only its latest question, so the words are asked about one after another."""

    patient = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._words: Sequence[Unknown] = ()
        self._advice: dict[Unknown, tuple[Resolution, ...]] = {}
        self._asked: object = None
        session.answered.connect(self._hear)

    def refresh(self) -> None:
        desk, step, place = self.session.desk, self.step, self.caret.place
        self._words = ()
        if step and place and step.text and step.kind not in REMARKS:
            self._words = desk.linker.link(step.text, self.procedure, place, desk.world).unknown[:_WORDS]
        if (asked := (self.caret.procedure, self._words, desk.epoch)) != self._asked:
            self._asked, self._advice = asked, {}
            self._ask()
        self._show()

    def _ask(self) -> None:
        if word := next((word for word in self._words if word not in self._advice), None):
            self.session.assistant.send(AskTerm(word, Origin(stamp(), self.caret.procedure)))

    def _hear(self, answer: object) -> None:
        if isinstance(answer, TermAdvice) and answer.word in self._words:
            self._advice[answer.word] = answer.options[:_OPTIONS]
            self._ask()
            self._show()

    def _show(self) -> None:
        cards = [(word, self._advice.get(word)) for word in self._words]
        self.say(cards, lambda: column(*(self._card(*card) for card in cards)))

    def _card(self, word: Unknown, options: Sequence[Resolution] | None) -> QWidget:
        waiting = "" if options else "Thinking…" if options is None else "It can stay as plain text."
        title = signed("question", Tone.ACCENT, f"“{word.text}” is new to Marshal", "strong", waiting)
        offers = (
            WideButton(option.label, column(Paragraph(option.label)), partial(self._take, word, option), "")
            for option in options or ()
        )
        return frame(column(title, *offers, gap=XS + 2, margin=S + XS), "card")

    def _take(self, word: Unknown, option: Resolution) -> None:
        if self.is_current():
            try:
                changes = with_relinking(self.session.desk, self.caret.procedure, option.changes)
                self.session.do(f"Learn “{word.text}”", changes)
            except ChangeError as error:
                self.session.warned.emit(str(error))


def with_relinking(desk: Desk, name: str, changes: Sequence[Change]) -> list[Change]:
    """The changes, and the procedure as its words read after them. What an author set by hand stays."""
    procedure = desk.ontology.procedures[name]
    worded = [(place, step) for place, step in outline(procedure.steps) if step.text]
    before = {place: desk.linker.link(step.text, procedure, place, desk.world) for place, step in worded}
    with _supposing(desk, changes):
        relinked: Procedure = desk.ontology.procedures[name]
        for place, step in worded:
            if before[place].unknown:
                after = desk.linker.link(step.text, relinked, place, desk.world).step
                relinked = replaced(relinked, place, retyped(relinked.step(place), before[place].step, after))
    return [*changes, SetProcedure(name, relinked)]


@contextmanager
def _supposing(desk: Desk, changes: Sequence[Change]) -> Iterator[None]:
    followers, edits = (desk.world, desk.linker), []
    try:
        with supposing(desk.ontology, changes) as edits:
            for follower in followers:
                follower.follow(edits)
            yield
    finally:
        for follower in followers:
            follower.follow(inverse(edits))
