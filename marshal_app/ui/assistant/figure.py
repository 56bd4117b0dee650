"""A generalisation, drawn as in figure 1 of Friedman et al.

Each generalised entity is a box over the entities that it stands for, with "(none)" where a member has no
counterpart. Facts are links, light green where every member has them and darker where fewer do.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.catalogue import Catalogue
from marshal_app.ui.widgets.cells import paint_line
from marshal_app.ui.widgets.theme import XL, XS, M, S, Tone, colour, scaled
from marshal_core.model.advice import GeneralFact, Portrait
from marshal_core.model.names import Kind

_MOST_LINKS = 6  # into one box
_WIDE = 480


class Link(NamedTuple):
    text: str
    share: float


class Box(NamedTuple):
    name: str
    fillers: tuple[str | None, ...]
    links: list[Link]


def boxes(portrait: Portrait, catalogue: Catalogue, most: int) -> tuple[list[Box], int]:
    """The member's box, then the others' by their commonest fact; and how many facts are left out."""
    facts: dict[int, list[GeneralFact]] = defaultdict(list, {0: []})
    for fact in sorted(portrait.facts, key=lambda fact: -fact.probability):
        facts[max(fact.entities, default=0)].append(fact)
    drawn = list(facts)[: most + 1]
    names = {entity: f"{chr(65 + at % 26)}{at // 26 or ''}" for at, entity in enumerate(drawn[1:])} | {
        0: "it"
    }

    def link(fact: GeneralFact) -> Link:
        first, *rest = [names.get(entity, "something") for entity in fact.entities] or [""]
        predicate = catalogue.names[Kind.PREDICATE].title(fact.predicate)
        return Link(f"{first} {predicate} {', '.join(rest)}".strip(), fact.probability)

    found = [Box(names[e], portrait.entities[e], list(map(link, facts[e][:_MOST_LINKS]))) for e in drawn]
    return found, len(portrait.facts) - sum(len(box.links) for box in found)


def link_colour(share: float) -> QColor:
    return QColor.fromHslF(0.36, 0.5, 0.26 + 0.34 * share)


class Figure(QWidget):
    """Narrow, each box is under its links. Wide, it is beside them."""

    def __init__(self, catalogue: Catalogue, members: int, entities: int) -> None:
        super().__init__()
        self._catalogue, self._members, self._entities = catalogue, members, entities
        self.boxes: list[Box] = []
        self._left_out = 0
        self.setAccessibleName("A typical member")

    def draw(self, portrait: Portrait) -> None:
        self.boxes, self._left_out = boxes(portrait, self._catalogue, self._entities)
        links = (link for box in self.boxes for link in box.links)
        self.setAccessibleDescription("; ".join(f"{link.text}: {link.share:.0%}" for link in links))
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(self._lay_out()[2] + XL)

    def _lay_out(self) -> tuple[list[tuple[Box, QRect]], list[tuple[Link, QRect]], int]:
        """Where each box and each link's words go, and the height."""
        line, wide = self.fontMetrics().height(), self.width() >= _WIDE
        left = self.width() * 2 // 5 if wide else XL + XS
        placed, links, top = [], [], 1
        for box in self.boxes:
            height = (min(len(box.fillers), self._members) * (2 - wide) + 1) // 2 * line + M
            if box is self.boxes[0]:
                placed.append((box, QRect(1, top, self.width() - 2, height)))
                top += height + XS
            start = top
            for link in box.links:
                links.append(
                    (link, QRect(XL + XS, top, (left - S if wide else self.width()) - XL - XS, line + XS))
                )
                top += line + S
            if box is not self.boxes[0]:
                start = start if wide else top
                placed.append(
                    (box, QRect(left, start, self.width() - left - 1, max(height, top - start + XS)))
                )
                top = placed[-1][1].bottom() + S
        return placed, links, top

    def paintEvent(self, event: QPaintEvent) -> None:
        placed, links, bottom = self._lay_out()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for link, area in reversed(links):
                self._paint_link(painter, link, area, placed[0][1].bottom())
            for box, area in placed:
                self._paint_box(painter, box, area)
            if self._left_out:
                rest = QRect(XL + XS, bottom, self.width(), XL)
                paint_line(
                    painter, rest, f"and {self._left_out:,} more", scaled(self.font(), 0.9), Tone.MUTED
                )

    def _paint_link(self, painter: QPainter, link: Link, area: QRect, source: int) -> None:
        level, wide = area.bottom() + 2.5, self.width() >= _WIDE
        path = QPainterPath(QPointF(M, source))
        path.lineTo(M, level - S)
        path.quadTo(M, level, M + S, level)
        path.lineTo(area.right() + (S if wide else -1), level)
        painter.strokePath(path, QPen(link_colour(link.share), 1 + 2 * link.share))
        share = f"{link.share:.0%}"
        paint_line(
            painter,
            area.adjusted(0, 0, -self.fontMetrics().horizontalAdvance(share) - S, 0),
            link.text,
            self.font(),
        )
        painter.setPen(colour(Tone.MUTED))
        painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, share)

    def _paint_box(self, painter: QPainter, box: Box, area: QRect) -> None:
        own, line = box is self.boxes[0], self.fontMetrics().height()
        painter.setPen(colour(Tone.ACCENT if own else Tone.BORDER))
        painter.setBrush(colour(Tone.TINT if own else Tone.SURFACE))
        painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        paint_line(
            painter,
            QRect(area.left() + S, area.top() + 6, XL, line),
            box.name,
            scaled(self.font(), bold=True),
            Tone.ACCENT,
        )
        columns = 2 if self.width() >= _WIDE else 1
        width = (area.width() - XL - S) // columns
        for at, filler in enumerate(box.fillers[: self._members]):
            spot = QRect(
                area.left() + XL + S + at % columns * width,
                area.top() + 6 + at // columns * line,
                width - S,
                line,
            )
            title = "(none)" if filler is None else self._catalogue.names[Kind.INSTANCE].title(filler)
            paint_line(
                painter, spot, title, scaled(self.font(), 0.9), Tone.MUTED if filler is None else Tone.TEXT
            )
