"""The Assistant's page on an instance: where it belongs, and which instances are like it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.looks import filing
from marshal_app.ui.panels.ontology.new_categories import NewCategoryForm
from marshal_app.ui.panels.usage import first_uses
from marshal_app.ui.session.selection import DraftInstance
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import Part, Slot, boxed, button, column, frame, retitle, row, section
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph, no_mnemonic, percent, shortened
from marshal_app.ui.widgets.theme import XS, M, S, Tone
from marshal_core.assistant import AskInstance
from marshal_core.model.advice import Suggestion
from marshal_core.model.changes import Recategorise
from marshal_core.model.findings import GUESS
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Matter
from marshal_core.preferences import Answer, CategoryProfile, Interview, Prefer, chosen, contrast
from marshal_core.workspace import stamp

_MOST = 5
_NOVEL = "It fits none of the categories well, and may need a new one."


class InstancePage(AssistantPage):
    """The page that suggests categories for the selected instance, or for one that is being typed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited)
        self.suggestion: Suggestion | None = None
        self._name = ""
        self._chances: dict[str, float] = {}
        self._likeness: dict[str, float] = {}
        self.title, self.reason, self.safer = Paragraph(role="strong"), Paragraph(role="muted"), Slot()
        self.categories: Rows[str] = Rows("Likely categories", Column("", self._category_cell))
        self.similar: Rows[str] = Rows("Most similar instances", Column("", self._similar_cell), lines=2)
        self.file = button("", self._file_chosen)
        self.steps = Slot()
        unsure = button("Help me choose…", self.help_choose, "link")
        self._own = button("None of these: a new category…", self._new_category, "link")
        links = column(row(unsure, None), row(self._own, None), gap=0)
        self._categories = frame(section("Likely categories", boxed(self.categories), self.file, links))
        self._similar = frame(section("Most similar", boxed(self.similar)))
        self.setLayout(
            column(
                column(self.title, self.reason, gap=XS),
                self._categories,
                self.safer,
                self.steps,
                self._similar,
                gap=M,
            )
        )
        self.categories.chosen.connect(self._offer)
        self.categories.opened.connect(self._file_under)
        self.similar.opened.connect(lambda name: session.reveal(Ref(Kind.INSTANCE, name)))
        session.answered.connect(self._hear)

    def commands(self) -> list[Command]:
        def enabled() -> bool:
            return self.isVisible() and bool(self.session.ontology.categories)

        return [Command("Help me choose…", "Review/learning", self.help_choose, "Alt+C", enabled=enabled)]

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, DraftInstance) or (
            isinstance(subject, Ref) and subject.kind is Kind.INSTANCE
        )

    def refresh(self) -> None:
        subject = self.session.subject
        if isinstance(subject, DraftInstance | Ref) and self.speaks_about(subject):
            is_draft = isinstance(subject, DraftInstance)
            self.session.assistant.send(
                AskInstance(subject.name, subject.facts if isinstance(subject, DraftInstance) else None)
            )
            title = self.session.names.title(subject) if isinstance(subject, Ref) else "The new instance"
            # A draft's name changes with every key, and its advice should not blink meanwhile.
            if subject.name != self._name and not (is_draft and title == self.title.text()):
                self.suggestion = None
            self._name = subject.name
            self.title.setText(title)
            self._show_steps(subject)
            self._show()

    def _show_steps(self, subject: DraftInstance | Ref) -> None:
        """Of an instance with no facts, such as a mined one, its steps are all that there is to go by."""
        is_bare = not self.session.ontology.facts_about(subject.name)
        lines = first_uses(self.session, subject) if isinstance(subject, Ref) and is_bare else []
        self.steps.setVisible(bool(lines))
        self.steps.fill(section("In your steps", *lines))

    def _hear(self, answer: object) -> None:
        if isinstance(answer, Suggestion) and answer.instance == self._name:
            self.suggestion = answer
            self._show()

    def _show(self) -> None:
        ontology, advice = self.session.ontology, self.suggestion or Suggestion("", ())
        leaders = list(self._chances)[:1]
        likely = [s for rank, s in enumerate(advice.categories[:_MOST]) if rank < 3 or s.score >= 0.01]
        self._chances = {s.name: s.score for s in likely if s.name in ontology.categories}
        self._likeness = {s.name: s.score for s in advice.similar[:_MOST] if s.name in ontology.instances}
        nothing = "" if self._chances else "Too little is known to suggest a category."
        reason = self.session.names.spoken(advice.reason)
        reason = _NOVEL if advice.novelty >= GUESS else reason
        self._own.setVisible(self._name in ontology.instances)
        self.reason.show_text(reason or nothing if self.suggestion else "Looking for instances like it…")
        for box, view, scores in (
            (self._categories, self.categories, self._chances),
            (self._similar, self.similar, self._likeness),
        ):
            view.show_rows(list(scores))
            view.fit_rows()
            box.setVisible(bool(scores))
        if not self.categories.selected() or leaders != list(self._chances)[:1]:
            # A move is offered first only where there is a reason to doubt the present category.
            doubted = self.session.queue.flags(Ref(Kind.INSTANCE, self._name))
            home = [name for name in self._chances if name in self._filed() and not doubted]
            self.categories.select([*home, *self._chances][:1])
        self._offer()
        safer = advice.safer if advice.safer and advice.safer.name in ontology.categories else None
        if safer and ontology.is_a(self._name, [safer.name]):
            safer = None
        self.safer.setVisible(safer is not None)
        if safer:
            title = self.session.names.title(Ref(Kind.CATEGORY, safer.name))
            text = f"Safer: {title}, which covers the likeliest ones ({percent(safer.score)})."
            take = button(f"File under {shortened(title, 20)}", partial(self._file_under, safer.name))
            self.safer.fill(column(frame(column(Paragraph(text), row(take, None), margin=(M, S)), "card")))

    def _filed(self) -> tuple[str, ...]:
        return self.session.ontology.instances.get(self._name, ())

    def _category_cell(self, name: str) -> Cell:
        title, here = self.session.names.title(Ref(Kind.CATEGORY, name)), name in self._filed()
        symbol, tone = ("check-circle-fill", Tone.GOOD) if here else ("folder-simple", Tone.MUTED)
        return Cell(title, symbol, symbol_tone=tone, meter=self._chances.get(name))

    def _similar_cell(self, name: str) -> Cell:
        title = self.session.names.title(Ref(Kind.INSTANCE, name))
        return Cell(
            title, "cube", detail=filing(self.session, name), aside=f"{self._likeness.get(name, 0):.0%}"
        )

    def _offer(self) -> None:
        if picked := self.categories.current():
            title = shortened(self.session.names.title(Ref(Kind.CATEGORY, picked)), 22)
            here = picked in self._filed()
            text = f"{'Filed under' if here else 'Move to' if self._filed() else 'File under'} {title}"
            retitle(self.file, text)
            self.file.setEnabled(not here)

    def _file_chosen(self) -> None:
        if picked := self.categories.current():
            self._file_under(picked)

    def _new_category(self) -> None:
        NewCategoryForm(self, self.session, None, [self._name]).show_form()

    def help_choose(self) -> None:
        if self.suggestion:
            dialog = HelpChooseDialog(self, self.session, self.suggestion, self.title.text())
            if dialog.run():
                answers = tuple((answer.better, answer.worse) for answer in dialog.interview.comparisons)
                self._file_under(dialog.interview.ranking()[0].name, answers)

    def _file_under(self, category: str, answers: tuple[tuple[str, str], ...] = ()) -> None:
        session, filed = self.session, self._filed()
        if isinstance(session.subject, DraftInstance):
            session.subject.file_under(category)
        elif category not in filed:
            # Of several categories, it leaves the one that the new one is closest to.
            leaving = sorted(filed, key=lambda old: -session.ontology.proximity(old, category))[:1]
            ref, now = Ref(Kind.INSTANCE, self._name), stamp()
            changes = (
                Recategorise(self._name, tuple(leaving), (category,)),
                Prefer(Matter.CATEGORY, ref, answers, now),
                chosen(Matter.CATEGORY, ref, category, list(self._chances), now),
            )
            session.attempt(f"Move “{self._name}” to “{category}”", changes)


class HelpChooseDialog(Dialog):
    """Either/or questions that lead to a category. Once accepted, that is `interview.ranking()[0]`."""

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
