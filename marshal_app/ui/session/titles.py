"""Procedures' titles as the window shows them, so that no two look alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from marshal_core.model.edits import Edit, Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text.wording import display


class ProcedureTitles:
    """A title that another procedure has too comes with its number and, if that is not enough, its file."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._uses: Counter[str | tuple[str, str]] | None = None  # of each title, alone and with its number

    def __call__(self, name: str, numbered: bool = False) -> str:
        procedures = self._ontology.procedures
        if name not in procedures:
            return name
        if self._uses is None:
            headers = procedures.headers().values()
            self._uses = Counter(key for each in headers for key in (each.title, (each.number, each.title)))
        header = procedures.header(name)
        title = display(self._ontology, Ref(Kind.PROCEDURE, name))
        if header.title and self._uses[header.number, header.title] > 1:
            title += f" ({name})"
        return f"{header.number} {title}".strip() if numbered or self._uses[header.title] > 1 else title

    def named(self, text: str) -> str | None:
        """The procedure that is shown as this text, or has that title. Raises ChangeError for several."""
        wanted, headers = text.casefold(), self._ontology.procedures.headers()
        titled = [name for name, each in headers.items() if each.title and each.title.casefold() in wanted]
        shown = [name for name in titled if self(name) == text]
        found = shown or [n for n in titled if wanted in (headers[n].title.casefold(), self(n).casefold())]
        if found[1:]:
            raise ChangeError(f"Several procedures are called “{text}”. Choose one from the list.")
        return next(iter(found), None)

    def follow(self, edits: Sequence[Edit]) -> None:
        for _, _, before, after in Table.PROCEDURES.edits_in(edits):
            if not (before and after) or (before.title, before.number) != (after.title, after.number):
                self._uses = None
