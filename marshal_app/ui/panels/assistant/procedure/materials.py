"""The section on where the list of materials and the steps disagree."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLayout

from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button, column, section
from marshal_app.ui.widgets.sentences import WideButton, icon_line, link_row
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Procedure, spliced
from marshal_core.simulation import Mismatch, MismatchKind, mismatches, with_listed


class MaterialsSection(Section):
    """What steps use and is not listed, and what is listed and not used, each with its fix."""

    listing, waits_for_pause = "materials", True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._compared: tuple[Procedure, int] | None = None
        self._found: Sequence[Mismatch] = ()

    def refresh(self) -> None:
        # Comparing takes long in a long procedure, and a move of the caret changes nothing.
        if (compared := (self.procedure, self.session.checks.epoch)) != self._compared:
            self._compared, self._found = compared, mismatches(self.session.checks.world, self.procedure)
        found = self._found
        shown, more = self.folded(found, 3, lambda mismatch: mismatch.place == self.caret.place)
        self.show_if(
            shown and (shown, len(found)),
            lambda: section("Materials and tools", *map(self._line, shown), *more()),
        )

    def _line(self, mismatch: Mismatch) -> QLayout:
        contents = icon_line("wrench", Tone.WARN, mismatch.message)
        line = WideButton(mismatch.message, contents, partial(self.go, mismatch.place))
        is_unused = mismatch.kind is MismatchKind.UNUSED
        title, fix = (
            ("Take it off the list", self._remove) if is_unused else ("Add it to the list", self._add)
        )
        return column(line, link_row(button(title, partial(fix, mismatch), "link")), gap=0)

    def _remove(self, mismatch: Mismatch) -> None:
        if self.is_current():
            shorter = spliced(self.procedure, mismatch.place, 1, self.procedure.step(mismatch.place).children)
            self.session.attempt(
                "Take a material off the list", [SetProcedure(self.caret.procedure, shorter)]
            )

    def _add(self, mismatch: Mismatch) -> None:
        if self.is_current():
            listed = with_listed(self.session.checks.world, self.procedure, mismatch.thing)
            self.session.attempt("List a material", [SetProcedure(self.caret.procedure, listed)])
