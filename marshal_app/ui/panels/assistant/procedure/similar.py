"""The sections on similar procedures: which they are, and the steps that they suggest."""

from __future__ import annotations

from functools import partial
from itertools import starmap

from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.assistant.library import SimilarProcedures
from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.panels.library.commands import NEXT_STEP_KEYS, take, take_next
from marshal_app.ui.panels.library.precedents import PrecedentSearch
from marshal_app.ui.session.selection import step_at
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import column, frame, section
from marshal_app.ui.widgets.sentences import WideButton, icon_line
from marshal_app.ui.widgets.text import shortened, tooltip
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.messages import counted
from marshal_core.model.names import words
from marshal_core.model.passages import passage_names
from marshal_core.model.precedents import BorrowedStep, NextStep, OmittedStep
from marshal_core.model.procedures import REMARKS, StepKind, outline, targets_of

_LONGEST = 130


class _SuggestionSection(Section):
    """A section that offers steps from similar procedures."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.precedents = PrecedentSearch.of(session)
        self.precedents.changed.connect(self.refresh)

    def worded(self, borrowed: BorrowedStep) -> str:
        return shortened(" ".join(self.session.checks.worded(borrowed.step).split()), _LONGEST)


class NextStepsSection(_SuggestionSection):
    """What similar procedures did next, each to insert in one click."""

    def refresh(self) -> None:
        steps = self.precedents.answer.next_steps if self.precedents.answer else ()

        def build() -> QLayout:
            lines = (self._line(step, first=not rank) for rank, step in enumerate(steps))
            return section("Next step", frame(column(*lines, gap=0, margin=2), "card"))

        self.show_if(steps, build)

    def _line(self, suggestion: NextStep, first: bool) -> QWidget:
        borrowed = suggestion.borrowed
        inner = sum(step.kind not in REMARKS for _, step in outline(borrowed.step.children))
        remarks = (*borrowed.remarks, *(child for child in borrowed.step.children if child.kind in REMARKS))
        company = [f"its {remark.kind}" for remark in remarks]
        if inner:
            company.append(f"{counted(inner, 'step')} in it")
        needed = "; ".join(step.text for step in borrowed.preparation)
        along = " and ".join(dict.fromkeys(company))
        details = (needed and f"First: {needed}", along and f"With {along}")
        contents = icon_line(
            "plus", Tone.ACCENT, self.worded(borrowed), detail=". ".join(filter(None, details))
        )
        line = WideButton(
            f"Insert: {self.worded(borrowed)}", contents, partial(take_next, self.session, borrowed)
        )
        source = f"From “{self.session.titles(borrowed.source)}”."
        line.setAccessibleDescription(source)
        line.setToolTip(tooltip(f"{source}\n{NEXT_STEP_KEYS} inserts it." if first else source))
        return line


class OmittedStepsSection(_SuggestionSection):
    """The steps that most similar procedures have and this one lacks."""

    def refresh(self) -> None:
        omitted = self.precedents.answer.omitted if self.precedents.answer else ()
        # The retrieval service may have heard of a later edit before it answered.
        said = [(c, self._sentence(c)) for c in omitted if step_at(self.precedents.about, c.before)]
        self.show_if(said, lambda: column(frame(column(*starmap(self._line, said), gap=0, margin=2), "card")))

    def _line(self, omission: OmittedStep, sentence: str) -> QWidget:
        needed = "; ".join(step.text for step in omission.borrowed.preparation)
        detail = "Click to insert it there" + (needed and f". First: {needed}")
        contents = icon_line("lightbulb", Tone.WARN, sentence, detail=detail)
        return WideButton(f"Insert it: {sentence}", contents, partial(self._insert, omission))

    def _sentence(self, omission: OmittedStep) -> str:
        """As in "4 of the 5 most similar procedures verify the pressure before this step"."""
        step, text = omission.borrowed.step, self.worded(omission.borrowed).rstrip(".")
        verbs = {"check", "confirm", step.kind.value, *words(" ".join(targets_of(step)))[:1]}
        if step.kind in REMARKS:
            phrase = f"give the {step.kind} “{text}”"
        elif step.kind is not StepKind.TEXT and text.partition(" ")[0].lower() in verbs:
            phrase = text[0].lower() + text[1:]
        else:
            phrase = f"do “{text}”"
        who = f"{omission.count} of the {omission.among}"
        name = passage_names(self.precedents.about.steps)[omission.before]
        where = "this step" if omission.before == self.caret.place else name.replace(" ", "\xa0", 1)
        return f"{who} most similar procedures {phrase} before {where}."

    def _insert(self, omission: OmittedStep) -> None:
        from marshal_core.authoring.reuse import ahead_of

        name, meant = self.caret.procedure, step_at(self.precedents.about, omission.before)
        if (procedure := self.ontology.procedures.get(name)) and step_at(procedure, omission.before) == meant:
            take(self.session, name, omission.borrowed, ahead_of(procedure, omission.before))


class SimilarSection(Section):
    """The list of similar procedures."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.neighbours = SimilarProcedures(session)
        self.fill(column(self.neighbours))

    def refresh(self) -> None:
        self.neighbours.refresh()
        self.setVisible(len(self.ontology.procedures) > 1)
