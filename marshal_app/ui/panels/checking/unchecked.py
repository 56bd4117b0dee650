"""What could not be checked, or is only assumed, and why."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.checking.pieces import WideButton, signed
from marshal_app.ui.panels.checking.section import Section
from marshal_app.ui.panels.procedures.looks import STATUSES
from marshal_app.ui.widgets.controls import section
from marshal_core.model.assessment import Assessment, Status
from marshal_core.model.messages import first_few
from marshal_core.model.procedures import Place, numbers

_NAMED = 5


class Unchecked(Section):
    """One line for each reason. A click goes to the next step that it holds for."""

    listing, status = "reasons", Status.UNCHECKED

    def reasons(self, assessment: Assessment) -> Mapping[Place | None, str]:
        return assessment.unchecked

    def refresh(self) -> None:
        unchecked = self.reasons(self.session.desk.assessment(self.caret.procedure))
        reasons: dict[tuple[str, bool], list[Place]] = {}
        for place in sorted(unchecked, key=lambda place: (place is None, place or ())):
            reasons.setdefault((unchecked[place], place is None), []).extend([place] if place else [])
        groups = [(reason, places) for (reason, _), places in reasons.items()]
        shown, more = self.folded(groups, 3, lambda group: self.caret.place in group[1])
        numbered = numbers(self.procedure.steps) if shown else {}
        lines = [(_named(places, numbered), reason, places) for reason, places in shown]
        self.say(
            lines and (lines, len(groups)),
            lambda: section(STATUSES[self.status].title, *(self._line(*x) for x in lines), *more()),
        )

    def _line(self, title: str, reason: str, places: Sequence[Place]) -> QWidget:
        _, symbol, tone = STATUSES[self.status]
        contents = signed(symbol, tone, title, detail=reason)
        return WideButton(f"{title}: {reason}", contents, partial(self._go_on, places))

    def _go_on(self, places: Sequence[Place]) -> None:
        later = (place for place in places if place > (self.caret.place or ()))
        self.go(next(later, places[0] if places else None))


class Assumed(Unchecked):
    status = Status.ASSUMED

    def reasons(self, assessment: Assessment) -> Mapping[Place | None, str]:
        return assessment.assumed


def _named(places: Sequence[Place], numbered: Mapping[Place, str]) -> str:
    if not places:
        return "The outcome"
    named = [numbered[place] for place in places]
    if len(named) == 1:
        return f"Step {named[0]}"
    return f"Steps {first_few(named, _NAMED)}"
