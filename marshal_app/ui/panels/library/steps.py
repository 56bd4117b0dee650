"""Steps as lines of a list that is only read."""

from __future__ import annotations

from marshal_app.ui.panels.procedures.looks import KINDS
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.theme import Tone
from marshal_core.authoring.check_cache import CheckCache
from marshal_core.model.procedures import UNNUMBERED, Place, Procedure, full_text, numbers

_DEEPEST = 6


class NumberedSteps:
    """A procedure with its steps' numbers."""

    def __init__(self, checks: CheckCache, procedure: Procedure) -> None:
        self.checks, self.procedure, self.numbers = checks, procedure, numbers(procedure.steps)

    def text(self, place: Place) -> str:
        step = self.procedure.step(place)
        return f"{self.numbers[place]}  {full_text(step) or self.checks.worded(step)}".strip()

    def cell(self, place: Place | None) -> Cell:
        if place is None:
            return Cell("")
        kind = self.procedure.step(place).kind
        _, symbol, tone = KINDS[kind] if kind in UNNUMBERED else ("", "", Tone.MUTED)
        return Cell(self.text(place), symbol, symbol_tone=tone, depth=min(len(place) - 1, _DEEPEST))
