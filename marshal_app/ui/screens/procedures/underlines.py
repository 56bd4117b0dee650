"""The lines under words: linked names, unknown words and misspelt ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTextBlock

from marshal_app.ui.panels.procedures.rich_text import spans_in, units
from marshal_app.ui.widgets.theme import Tone, colour
from marshal_core.authoring.proofing import SpellingChecker
from marshal_core.authoring.reading import Reading

Offsets = tuple[int, int]


def misspelt_in(checker: SpellingChecker, block: QTextBlock, typed_at: int | None = None) -> list[Offsets]:
    """The block's misspelt words, but for one that is still being typed at an offset."""
    if not checker.misspelt(block.text()):
        return []
    return [word for word in checker.misspelt_spans(spans_in(block)) if word[1] != typed_at]


def paint_marks(
    painter: QPainter, block: QTextBlock, origin: QPointF, reading: Reading, misspelt: Iterable[Offsets]
) -> None:
    """A solid line under linked words, and a dotted one under words that are not known."""
    linked = QColor(colour(Tone.ACCENT))
    linked.setAlphaF(0.45)
    dotted = QPen(colour(Tone.WARN), 2, Qt.PenStyle.DotLine, Qt.PenCapStyle.FlatCap)
    for pen, spans in ((QPen(linked, 1.5), reading.spans), (dotted, reading.unknown)):
        painter.setPen(pen)
        for line in _lines(block, origin, {(span.start, span.end) for span in spans}.difference(misspelt)):
            painter.drawLine(line)


def paint_misspelt(painter: QPainter, block: QTextBlock, origin: QPointF, words: Iterable[Offsets]) -> None:
    """A wavy line under each word."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour(Tone.BAD), 1))
    for line in _lines(block, origin, words):
        steps = range(int(line.dx() / 2) + 1)
        painter.drawPolyline([line.p1() + QPointF(2 * step, 1 - 2 * (step % 2)) for step in steps])


def _lines(block: QTextBlock, origin: QPointF, words: Iterable[Offsets]) -> Iterator[QLineF]:
    layout, text = block.layout(), block.text()
    for word in words:
        start, end = (units(text[:offset]) for offset in word)
        for line in map(layout.lineAt, range(layout.lineCount())):
            first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
            if first < last:
                y = round(line.y() + line.ascent()) + 3
                yield QLineF(*(QPointF(_x_of(line.cursorToX(at)), y) + origin for at in (first, last)))


def _x_of(answer: object) -> float:
    # PySide returns the position together with the cursor, though its stubs say otherwise.
    return float(answer[0]) if isinstance(answer, tuple) else 0
