"""Repairs, each shown as the steps that it changes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.assistant.procedure.search import RepairSearch, SearchStage
from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.session.selection import Caret, step_at
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, button, column, delayed, frame, progress_bar, row, section
from marshal_app.ui.widgets.sentences import icon_line
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, M, S, Tone
from marshal_core.model.assessment import Assessment, Repair, RepairKind, unwaived
from marshal_core.model.changes import SetProcedure
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Place, Procedure, Step, numbers, outline
from marshal_core.model.records import Matter
from marshal_core.preferences import chosen, reordered
from marshal_core.simulation import assess
from marshal_core.text.grammar import spaced
from marshal_core.text.wording import step_text
from marshal_core.workspace import stamp

_PAUSE_MS = 400


class RepairsSection(Section):
    """The repairs on offer, and the search for them.

    A failing step starts a search by itself. An unmet goal does not: it is unmet until the last step.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.search = RepairSearch(self, session)
        self._about: Assessment | None = None  # the checks makes a new one after any edit that matters
        self._pause = delayed(self, _PAUSE_MS, self._start)
        self.search.changed.connect(self._show)
        session.closing.connect(self._pause.stop)

    def refresh(self) -> None:
        assessment = self.session.checks.assessment(self.caret.procedure)
        if assessment is not self._about:
            self._about = assessment
            self.search.forget()
            self._pause.stop()
            is_read = self.caret.procedure not in self.session.checks.awaited
            if is_read and any(fault.place for fault in unwaived(assessment)):
                self._pause.start()
        self._show()

    def stop(self) -> None:
        if self._pause.isActive() or self.search.stage is SearchStage.SEARCHING:
            self._about = None
            self._cancel()

    def _start(self) -> None:
        self._pause.stop()
        self.search.start(self.procedure)

    def _cancel(self) -> None:
        self._pause.stop()
        self.search.cancel()
        self._show()

    def _show(self) -> None:
        search = self.search
        faults = unwaived(self._about) if self._about else []
        stage = SearchStage.SEARCHING if self._pause.isActive() else search.stage
        completing = all(fault.place is None for fault in faults)
        shown, more = self.folded(self._ranked(), 2)

        def build() -> QLayout:
            cards = [self._card(repair, first=not rank) for rank, repair in enumerate(shown)]
            return section("Repairs", column(*cards, *more(), *self._status(stage, completing)))

        self.show_if(faults and (stage, completing, search.message, search.repairs, self.unfolded), build)

    def _kinds(self) -> dict[str, int]:
        """The kinds on offer, those chosen for like procedures first, each with how often it was."""
        kinds = (repair.kind for repair in self.search.repairs)
        return dict(reordered(self.ontology, Matter.REPAIR, Ref(Kind.PROCEDURE, self.caret.procedure), kinds))

    def _ranked(self) -> list[Repair]:
        favoured = [kind for kind, times in self._kinds().items() if times]
        return sorted(
            self.search.repairs, key=lambda r: favoured.index(r.kind) if r.kind in favoured else len(favoured)
        )

    def _status(self, stage: SearchStage, completing: bool) -> Iterator[Part]:
        if stage is SearchStage.IDLE:
            verb = "Complete to the goal" if completing else "Find repairs"
            yield row(button(verb, self._start, symbol="magic-wand"), None)
        elif stage is SearchStage.SEARCHING:
            activity = "Looking for more" if self.search.repairs else "Looking for repairs"
            activity = "Planning the remaining steps" if completing else activity
            bar = progress_bar(activity, maximum=0)
            cancel = button("Cancel", self._cancel, "link")
            yield column(row((Label(f"{activity}…", "muted"), 1), cancel), bar, gap=0)
        elif self.search.message:
            yield Paragraph(self.search.message, "muted")

    def _card(self, repair: Repair, first: bool) -> QWidget:
        lines, more = self.folded(list(preview(self.ontology, self.procedure, repair)), 6)
        after = assess(self.session.checks.world, repair.procedure)
        outcome = f"Leaves {counted(left, 'fault')}" if (left := len(unwaived(after))) else "Leaves no fault"
        outcome += "" if left or after.valid else " in what is checked"
        times = self._kinds()[repair.kind] if first else 0
        take = button("Apply", partial(self._apply, repair), "primary" if first else "")
        take.setAccessibleName(f"Apply: {repair.label}")
        parts: list[Part] = [Paragraph(_heading(repair), "strong"), *(icon_line(*line) for line in lines)]
        parts += [*more(), row(take, (Paragraph(outcome, "muted"), 1))]
        if times:
            parts.append(
                Paragraph(f"You chose this kind for {counted(times, 'similar procedure')}.", "muted")
            )
        return frame(column(*parts, gap=XS + 2, margin=(M, S + 2)), "card")

    def _apply(self, repair: Repair) -> None:
        name, offered = self.caret.procedure, [*dict.fromkeys(other.kind.value for other in self._ranked())]
        preference = chosen(Matter.REPAIR, Ref(Kind.PROCEDURE, name), repair.kind.value, offered, stamp())
        if self.is_current() and self.session.attempt(
            repair.label, [SetProcedure(name, repair.procedure), preference]
        ):
            self.session.reveal(Caret(name, min(repair.changed, default=None)))


def preview(ontology: Ontology, old: Procedure, repair: Repair) -> Iterator[tuple[str, Tone, str, str]]:
    """The changed steps as they would be numbered, each run of them with the step that it comes before."""
    new, changed = repair.procedure, set(repair.changed)
    numbered = numbers(new.steps)

    def line(place: Place, step: Step) -> str:
        return spaced(numbered[place] and f"{numbered[place]}.", step_text(ontology, step))

    if gone := repair.removed:
        said = spaced(f"{numbers(old.steps)[gone]}.", step_text(ontology, old.step(gone)))
        yield "minus", Tone.BAD, said, "muted"
    look = ("arrows-down-up", Tone.ACCENT) if repair.kind is RepairKind.REORDER else ("plus", Tone.GOOD)
    after_a_change = False
    for place, step in outline(new.steps):
        if place in changed:
            if repair.kind is RepairKind.SWAP and (was := step_at(old, place)):
                if was.text == step.text:  # The words do not name what is swapped.
                    was, step = structs.replace(was, text=""), structs.replace(step, text="")
                yield "minus", Tone.BAD, line(place, was), "muted"
            yield *look, line(place, step), ""
            after_a_change = repair.kind is not RepairKind.SWAP
        elif after_a_change and numbered[place]:
            yield "dots-three-vertical", Tone.FAINT, shortened(line(place, step), 72), "muted"
            after_a_change = False


def _heading(repair: Repair) -> str:
    """The label of new steps would only repeat their preview."""
    steps = counted(len(repair.changed), "step")
    headings = {RepairKind.INSERT: f"Insert {steps}", RepairKind.COMPLETE: f"Add {steps} to reach the goal"}
    return headings.get(repair.kind, repair.label)
