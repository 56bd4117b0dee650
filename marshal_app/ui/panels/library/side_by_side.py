"""A comparison side by side, as outlines and as graphs. Every verdict has a sign and a word of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from marshal_app.ui.panels.library.steps import NumberedSteps
from marshal_app.ui.panels.procedures.flow import Flow
from marshal_app.ui.panels.procedures.looks import Look
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, button, column, frame, row, scrolling, tabs
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone, colour, scaled
from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.reuse import Comparison, PairVerdict, StepPair
from marshal_core.model.procedures import Place, Procedure

_LOOKS = {
    PairVerdict.MATCH: Look("Matches", "equals"),
    PairVerdict.DIFFER: Look("Differs", "pencil-simple", Tone.WARN),
    PairVerdict.MISSING: Look("Missing", "minus-circle", Tone.BAD),
    PairVerdict.EXTRA: Look("Extra", "plus-circle", Tone.GOOD),
}
_BETWEEN_VERSIONS = {"Matches": "Same", "Differs": "Changed", "Missing": "Removed", "Extra": "Added"}
_MOVED = Look("Moved", "arrows-down-up", Tone.ACCENT)
_ASPECTS = {"link": "objects", "text": "wording", "level": "nesting"}
_MIDDLE = 200
_COUNTED = {"Matches": "matching", "Differs": "different"}


class _TaggedFlow(Flow):
    """A flow diagram with a word on each step that does not simply match."""

    def __init__(self, checks: CheckCache) -> None:
        super().__init__(checks)
        self.tags: Mapping[Place, Look] = {}

    def tag(self, tags: Mapping[Place, Look]) -> None:
        self.tags = tags
        self.highlight({place: look.tone for place, look in tags.items()})

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.setFont(scaled(self.font(), 0.8, bold=True))
        for box in self.chart.boxes:
            if box.step and rect.top() - L < box.y < rect.bottom() + L and (look := self.tags.get(box.place)):
                width = painter.fontMetrics().horizontalAdvance(look.title) + M
                area = QRectF(box.x + box.width / 2 - width + XS, box.y - M, width, L)
                painter.setPen(colour(look.tone))
                painter.setBrush(colour(Tone.SURFACE))
                painter.drawRoundedRect(area, S, S)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, look.title)


class SideBySide(QWidget):
    """Two procedures compared, with theirs on the left and ours on the right."""

    chosen = Signal()

    def __init__(self, checks: CheckCache) -> None:
        super().__init__()
        self.checks = checks
        self.pairings: list[StepPair] = []
        self._versions = False
        self._theirs = self._ours = NumberedSteps(checks, Procedure())
        self.list: Rows[StepPair] = Rows("Steps compared", many=True)
        self.graphs = _TaggedFlow(checks), _TaggedFlow(checks)
        self._captions = Label(role="caption"), Label(role="caption")
        panes = (column(c, (g, 1), gap=XS) for c, g in zip(self._captions, self.graphs, strict=True))
        self.views, stack = tabs("View", {"Outlines": boxed(self.list), "Graphs": frame(row(*panes))})
        self.summary, self.only = Label(role="muted"), QCheckBox("Only differences")
        self.only.setAccessibleName("Only differences")
        self.details = Paragraph(), Paragraph()
        details = scrolling(row(*((d, 1) for d in self.details), gap=_MIDDLE + M), margin=(M, 0))
        details.setFixedHeight(3 * self.fontMetrics().height() + XS)
        for detail in self.details:
            detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._next = button("Next difference", self._advance, "quiet", "arrow-down")
        self._next.setShortcut("F7")
        self._next.setToolTip("F7")
        bar = row(self.views, (self.summary, 1), self.only, self._next, gap=L)
        self.setLayout(column(bar, (stack, 1), details))
        self.only.toggled.connect(self._fill)
        self.list.chosen.connect(self._follow)
        self.views.currentChanged.connect(self._view_changed)
        for side, graph in zip(("theirs", "ours"), self.graphs, strict=True):
            graph.chosen.connect(partial(self._choose, side))

    def show_comparison(self, comparison: Comparison, their_title: str, our_title: str) -> None:
        self.pairings, self._versions = comparison.pairings, comparison.versions
        self._theirs, self._ours = (
            NumberedSteps(self.checks, p) for p in (comparison.theirs, comparison.ours)
        )
        self.list.set_columns(
            [
                Column(their_title, lambda pairing: self._theirs.cell(pairing.theirs)),
                Column("", self._verdict, _MIDDLE),
                Column(our_title, lambda pairing: self._ours.cell(pairing.ours)),
            ]
        )
        notable = [pairing for pairing in self.pairings if _is_notable(pairing)]
        sides = (their_title, comparison.theirs, "theirs"), (our_title, comparison.ours, "ours")
        for graph, caption, (title, procedure, side) in zip(self.graphs, self._captions, sides, strict=True):
            caption.setText(title)
            graph.setAccessibleName(f"Graph of {title}")
            graph.show_procedure(procedure)
            graph.tag({place: self._look(p) for p in notable if (place := getattr(p, side))})
        counts = Counter(self._look(p._replace(moved=False)).title for p in self.pairings)
        counts[_MOVED.title] = sum(pairing.moved for pairing in self.pairings)
        order = [*(self._look(StepPair(verdict, None, None)).title for verdict in PairVerdict), _MOVED.title]
        said = (f"{counts[word]:,} {_COUNTED.get(word, word.lower())}" for word in order if counts[word])
        self.summary.setText(" · ".join(said))
        self._next.setEnabled(bool(notable))
        self._fill()

    def showEvent(self, event: QShowEvent) -> None:
        """A fragment may correspond to the middle of a long procedure."""
        first = next((row for row, pairing in enumerate(self.list.rows) if pairing.ours), 0)
        self.list.scrollTo(self.list.model().index(first, 0), self.list.ScrollHint.PositionAtCenter)

    def _look(self, pairing: StepPair) -> Look:
        look = _LOOKS[pairing.verdict]
        title = _BETWEEN_VERSIONS[look.title] if self._versions else look.title
        if pairing.moved:
            return _MOVED._replace(title=f"Moved, {title.lower()}") if pairing.differences else _MOVED
        return look._replace(title=title)

    def _verdict(self, pairing: StepPair) -> Cell:
        title, symbol, tone = self._look(pairing)
        aspects = ", ".join(_ASPECTS.get(each.aspect, each.aspect) for each in pairing.differences)
        detail = aspects or ("other objects" if pairing.by_analogy else "")
        return Cell(f"{title}: {detail}" if detail else title, symbol, tone, tone)

    def _fill(self) -> None:
        self.list.empty_text = "The steps are the same." if self.pairings else "There are no steps."
        self.list.show_rows([p for p in self.pairings if _is_notable(p) or not self.only.isChecked()])
        self._follow()

    def _view_changed(self) -> None:
        self.only.setVisible(not self.views.currentIndex())
        self._follow()

    def _advance(self) -> None:
        rows = self.list.rows
        start = self.list.currentIndex().row() + 1 if self.list.selected() else 0
        self.list.select([next(filter(_is_notable, [*rows[start:], *rows[:start]]))])
        self._follow()

    def _choose(self, side: str, place: Place) -> None:
        if pairing := next((p for p in self.pairings if getattr(p, side) == place), None):
            self.only.setChecked(self.only.isChecked() and _is_notable(pairing))
            self.list.select([pairing])
            self._follow()

    def _follow(self) -> None:
        """Spell out the current pair, and mark it in both graphs."""
        pairing = self.list.current() if self.list.selected() else None
        for side, listing, graph, detail in zip(
            ("theirs", "ours"), (self._theirs, self._ours), self.graphs, self.details, strict=True
        ):
            above = self.pairings[: self.pairings.index(pairing)] if pairing else []
            # Where a step has no counterpart, the other graph shows where it would be.
            graph.go(next(filter(None, (getattr(each, side) for each in reversed(above))), None))
            graph.go(place := getattr(pairing, side, None))
            found = pairing.differences if pairing else ()
            values = [
                f"{_ASPECTS.get(d.aspect, d.aspect).capitalize()}: {getattr(d, side) or 'none'}"
                for d in found
                if d.aspect != "text"
            ]
            detail.setText("\n".join([listing.text(place), *values]) if place else "")
        self.chosen.emit()


def _is_notable(pairing: StepPair) -> bool:
    return pairing.moved or pairing.verdict is not PairVerdict.MATCH
