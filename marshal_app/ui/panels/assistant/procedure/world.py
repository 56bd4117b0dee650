"""What the step at the caret changes, and the world that it starts from."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from heapq import nsmallest

from PySide6.QtWidgets import QLayout

from marshal_app.ui.panels.action_form import edit_action, new_action_from_step
from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, column, frame, search_field, section
from marshal_app.ui.widgets.sentences import OptionalSlot, icon_line, link_row
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, M, Tone
from marshal_core.authoring.relevance import matching_facts, relevant_facts
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Step, StepKind, numbers, targets_of
from marshal_core.simulation import Moment, moment
from marshal_core.text.wording import fact_text, is_heading

_ROOM = 6


class WorldSection(Section):
    """What the step at the caret changes, and the facts before it, or else those at the end."""

    waits_for_pause, listing = True, "facts"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._moment = Moment(frozenset(), frozenset(), frozenset())
        self._facts = self._moment.before
        self._relevant: list[Fact] = []
        self._asked: object = None
        self._changes, self._list = OptionalSlot(), OptionalSlot()
        self._caption, self.search = Label(role="caption"), search_field("Search the facts")
        self._world = frame(column(self._caption, self.search, self._list, gap=XS))
        self.fill(column(self._changes, self._world, gap=M))
        self.search.textChanged.connect(self._show_facts)
        session.edited.connect(self._forget)

    def refresh(self) -> None:
        checks, step = self.session.checks, self.step
        place = self.caret.place if step else None
        if (self.caret.procedure, place) != self._asked:
            self._asked = self.caret.procedure, place
            self._moment = now = moment(checks.world, self.procedure, place)
            self._facts = now.before | now.unknown if now.unknown else now.before
            self._relevant = relevant_facts(checks.world, checks.linker, self.procedure, place, self._facts)
        number = numbers(self.procedure.steps)[place] if place else ""
        title = f"step {number}" if number else "this point"
        self._caption.setText(f"The world before {title}" if step else "The world at the end")
        self._show_changes(step or Step(), title)
        self._show_facts()
        self._world.setVisible(bool(self._facts))
        self.setVisible(bool(self._facts) or not self._changes.isHidden())

    def _forget(self) -> None:
        self._asked = None

    def _show_changes(self, step: Step, title: str) -> None:
        said, now = partial(fact_text, self.ontology), self._moment
        lines = [("plus", Tone.GOOD, f"Now {text}") for text in sorted(map(said, now.added))]
        lines += [("minus", Tone.BAD, f"No longer: {text}") for text in sorted(map(said, now.removed))]
        shown, more = self.folded(lines, _ROOM)
        nothing, verb, run = self._offer(step)

        def build() -> QLayout:
            parts = [icon_line(*line) for line in shown] or [column(Paragraph(nothing, "muted"))]
            offers = [link_row(button(verb, run, "link"))] if verb else []
            return section(f"What {title} changes", *parts, *more(), *offers)

        self._changes.show_if((shown or verb) and (title, shown, len(lines), targets_of(step), verb), build)

    def _offer(self, step: Step) -> tuple[str, str, Callable[[], object]]:
        """Why the step may change nothing, and a link to the form where that is decided."""
        session = self.session
        known = [name for name in targets_of(step) if name in self.ontology.actions]
        if step.kind is StepKind.ACTION and known:
            action = max(known, key=session.checks.world.schema.is_draft)
            name = shortened(session.checks.named(action, Kind.ACTION), 18)
            edit = partial(edit_action, self, session, action)
            if session.checks.world.schema.is_draft(action):
                return "Its action is a draft, which does not say yet.", f"Finish the action “{name}”…", edit
            return "Nothing that is certain.", f"Edit the action “{name}”…", edit
        loose = step.kind is StepKind.TEXT and bool(step.text) and not is_heading(step)
        verb = "Make it a new action…" if loose else ""
        return "Free text does not say.", verb, partial(new_action_from_step, self, session)

    def _show_facts(self) -> None:
        """Facts that have nothing to do with the step are listed only on a search or on request."""
        query, room = self.search.text().strip(), _ROOM + self.unfolded
        find = partial(matching_facts, self.session.names, query)
        shown, total = find(self._relevant)[:room], len(self._facts)
        if query or self.unfolded:
            total = len(found := find(self._facts))
            shown += nsmallest(room - len(shown), set(found).difference(shown), key=Fact.sort_key)
        lines = [*map(self._line, shown)]
        if query and not lines:
            lines.append(("x", Tone.FAINT, "Nothing like that is so here."))

        def build() -> QLayout:
            return column(*(icon_line(*line) for line in lines), *self.more(total - len(shown)), gap=XS)

        self._list.show_if((lines, total), build)

    def _line(self, fact: Fact) -> tuple[str, Tone, str]:
        text = fact_text(self.ontology, fact)
        if fact in self._moment.unknown:
            return "question", Tone.WARN, f"Perhaps: {text}"
        return ("check", Tone.FAINT, text) if fact in self.ontology.facts else ("plus", Tone.MUTED, text)
