"""The section on where the list of materials and the steps disagree."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLayout

from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.widgets.controls import button, column, section
from marshal_app.ui.widgets.sentences import WideButton, icon_line, link_row
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.changes import SetProcedure
from marshal_core.simulation.listing import Mismatch, MismatchKind, mismatches, with_listed


class MaterialsSection(Section):
    """What steps use and is not listed, with an offer to list it, and what is listed and not used."""

    listing, waits_for_pause = "materials", True

    def refresh(self) -> None:
        found = mismatches(self.session.checks.world, self.procedure)
        shown, more = self.folded(found, 3, lambda mismatch: mismatch.place == self.caret.place)
        self.show_if(
            shown and (shown, len(found)),
            lambda: section("Materials and tools", *map(self._line, shown), *more()),
        )

    def _line(self, mismatch: Mismatch) -> QLayout:
        contents = icon_line("wrench", Tone.WARN, mismatch.message)
        line = WideButton(mismatch.message, contents, partial(self.go, mismatch.place))
        if mismatch.kind is MismatchKind.UNUSED:
            return column(line)
        return column(
            line, link_row(button("Add it to the list", partial(self._add, mismatch), "link")), gap=0
        )

    def _add(self, mismatch: Mismatch) -> None:
        if self.is_current():
            listed = with_listed(self.session.checks.world, self.procedure, mismatch.thing)
            self.session.attempt("List a material", [SetProcedure(self.caret.procedure, listed)])
