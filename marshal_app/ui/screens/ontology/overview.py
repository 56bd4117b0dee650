"""The pane under the table while nothing is selected: what waits for review, and ways to add more."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from marshal_app.ui.panels.looks import FINDING_SYMBOLS
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.commands import Command
from marshal_app.ui.widgets.controls import boxed, button, column, row, section
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label
from marshal_app.ui.widgets.theme import L, M, Tone
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.findings import FindingKind


class Overview(View):
    def __init__(self, session: Session, additions: Sequence[Command]) -> None:
        super().__init__(session, session.edited, session.found)
        self._counts: Counter[str] = Counter()
        self.kinds: Rows[FindingKind] = Rows("Open findings by kind", Column("", self._cell))
        self.kinds.empty_text = "Nothing so far."
        buttons = (button(each.title, each.run, symbol=each.symbol) for each in additions)
        parts = row((section("To review", (boxed(self.kinds), 1)), 1), section("Add", *buttons, None), gap=L)
        hint = Label("Select a category or an instance to see and edit it here.", "muted")
        self.setLayout(column(hint, (parts, 1), gap=M, margin=(L, M)))
        self.kinds.opened.connect(session.reveal)
        self.kinds.clicked.connect(lambda index: session.reveal(self.kinds.rows[index.row()]))

    def refresh(self) -> None:
        self._counts = Counter(topic.kind for topic in self.session.queue.topics[ReviewStatus.OPEN])
        self.kinds.show_rows([kind for kind in FindingKind if self._counts[kind]])

    def _cell(self, kind: FindingKind) -> Cell:
        count = f"{self._counts[kind]:,}"
        return Cell(kind.heading, FINDING_SYMBOLS[kind], symbol_tone=Tone.ACCENT, aside=count)
