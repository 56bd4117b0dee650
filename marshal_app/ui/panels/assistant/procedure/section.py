"""The base class of the sections on the Assistant's page about a procedure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import structs
from PySide6.QtWidgets import QLayout

from marshal_app.ui.session.selection import Caret, step_at
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import button
from marshal_app.ui.widgets.sentences import OptionalSlot, link_row
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Place, Procedure, Step, replaced
from marshal_core.text.grammar import spaced

T = TypeVar("T")
_MORE = 20


class Section(OptionalSlot):
    """A part of the procedure page. To add one, define `refresh` and list the class in `page.SECTIONS`."""

    waits_for_pause = False  # so it waits until the caret has come to rest
    listing = ""  # what it folds, in the plural

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.ontology = session, session.ontology
        self.caret, self.procedure = Caret(""), Procedure()
        self.unfolded = 0

    def follow(self, caret: Caret, procedure: Procedure) -> None:
        if caret.procedure != self.caret.procedure:
            self.unfolded = 0
        self.caret, self.procedure = caret, procedure
        self.refresh()

    def refresh(self) -> None:
        """Speak about `procedure`, with the author at `caret`."""
        raise NotImplementedError

    def refresh_if_current(self) -> None:
        """For news from the background, which may come while the page is out of sight or behind an edit."""
        if (
            self.caret.procedure not in self.session.checks.awaited
            and self.caret == self.session.subject
            and self.ontology.procedures.get(self.caret.procedure) is self.procedure
        ):
            self.refresh()

    def stop(self) -> None:
        """The page has gone out of sight."""

    @property
    def step(self) -> Step | None:
        return step_at(self.procedure, self.caret.place)

    def go(self, place: Place | None) -> None:
        self.session.reveal(Caret(self.caret.procedure, place))

    def is_current(self) -> bool:
        """Whether the procedure is still as it is shown."""
        if not (current := self.ontology.procedures.get(self.caret.procedure) == self.procedure):
            self.session.warned.emit("The procedure has changed since. Nothing was done: please look again.")
        return current

    def replace_step(self, label: str, step: Step) -> None:
        """Put another in place of the step at the caret, unless the procedure has changed meanwhile."""
        name, place, procedure = self.caret.procedure, self.caret.place, self.procedure
        if place and self.is_current():
            step = structs.replace(step, children=procedure.step(place).children)
            self.session.attempt(label, [SetProcedure(name, replaced(procedure, place, step))])

    def folded(
        self, items: Sequence[T], room: int, wanted: Callable[[T], bool] | None = None
    ) -> tuple[Sequence[T], Callable[[], list[QLayout]]]:
        """The first items and the wanted ones, and what builds a link to the rest if there is any."""
        room += self.unfolded
        shown = [*items[:room], *(filter(wanted, items[room:]) if wanted else ())]
        if (rest := len(items) - len(shown)) <= 1:
            return items, list
        return shown, lambda: self.more(rest)

    def more(self, rest: int) -> list[QLayout]:
        title = spaced("Show more", self.listing, f"({rest:,})")
        return [link_row(button(title, self._unfold, "link"))] if rest else []

    def _unfold(self) -> None:
        self.unfolded += _MORE
        self.refresh()
