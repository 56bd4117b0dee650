"""The Assistant's page on a category: what its members have in common."""

from __future__ import annotations

from collections import defaultdict
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import AssistantPage
from marshal_app.ui.widgets.cells import paint_line
from marshal_app.ui.widgets.controls import button, column, frame, row, scrolling
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XL, XS, L, M, S, Tone, colour, scaled
from marshal_core.assistant import AskCategory
from marshal_core.model.advice import GeneralFact, Portrait
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref
from marshal_core.text.name_index import NameIndex

_KEY = (
    "Each box stands for one thing in every member's facts, "
    "and lists it member by member. A link's share says how many members have that fact."
)
_MOST_LINKS = 5  # into one box
_COLUMN = 190  # the least width for a member's name


class CategoryPage(AssistantPage):
    """The page that draws a typical member of the selected category."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selected, session.edited)
        self.portrait: Portrait | None = None
        self._name = ""
        self.title, self.remark = Paragraph(role="strong"), Paragraph(role="muted")
        self.figure = GeneralisationFigure(session.names, members=3, entities=8)
        self._enlarge = button("Enlarge", self._show_large, "link")
        self._caption = frame(row(Label("A typical member", "caption"), None, self._enlarge))
        self.setLayout(
            column(column(self.title, self.remark, gap=XS), column(self._caption, self.figure, gap=XS), gap=M)
        )
        session.answered.connect(self._hear)

    def speaks_about(self, subject: object) -> bool:
        return isinstance(subject, Ref) and subject.kind is Kind.CATEGORY

    def refresh(self) -> None:
        if isinstance(subject := self.session.subject, Ref) and self.speaks_about(subject):
            self.session.assistant.send(AskCategory(subject.name))
            self.title.setText(self.session.names.title(subject))
            if subject.name != self._name:
                self._name = subject.name
                self._show(None)

    def _hear(self, answer: object) -> None:
        if isinstance(answer, Portrait) and answer.category == self._name:
            self._show(answer)

    def _show(self, portrait: Portrait | None) -> None:
        self.portrait = portrait
        drawn = bool(portrait and portrait.facts)
        self._caption.setVisible(drawn)
        self.figure.setVisible(drawn)
        if portrait is None:
            self.remark.setText("Comparing its members…")
        elif drawn:
            self.remark.setText(f"Generalised from {counted(portrait.size, 'instance')}.")
            self.figure.draw(portrait)
        else:
            self.remark.setText(
                "Its instances have no facts to compare."
                if portrait.size
                else "It has no instances to compare yet."
            )

    def _show_large(self) -> None:
        if self.portrait:
            dialog = Dialog(self, f"A typical member of {self.title.text()}")
            figure = GeneralisationFigure(self.session.names, members=8, entities=60)
            figure.draw(self.portrait)
            dialog.arrange(Paragraph(_KEY, "muted"), (scrolling(figure, margin=(XS, 0)), 1))
            dialog.resize(920, 640)
            dialog.run()


class _FactLink(NamedTuple):
    """A fact in a box, with the share of members that have it."""

    text: str
    share: float


class _EntityBox(NamedTuple):
    """A generalised entity, with what it is in each member."""

    name: str
    fillers: tuple[str | None, ...]
    links: list[_FactLink]


def _boxes(portrait: Portrait, name_index: NameIndex, most: int) -> tuple[list[_EntityBox], int]:
    """The member's box, then the others' by their commonest fact; and how many facts are left out."""
    facts: dict[int, list[GeneralFact]] = defaultdict(list)
    for fact in sorted(portrait.facts, key=lambda fact: (-fact.probability, not any(fact.entities))):
        facts[max(fact.entities, default=0)].append(fact)
    drawn = list(facts)[:most]
    names = {entity: f"{chr(65 + at % 26)}{at // 26 or ''}" for at, entity in enumerate(filter(None, drawn))}

    def link(fact: GeneralFact) -> _FactLink:
        first, *rest = [names.get(e, "something") if e else "it" for e in fact.entities] or [""]
        predicate = name_index[Kind.PREDICATE].title(fact.predicate)
        text = f"{first} {predicate} {', '.join(rest)}".strip() if any(fact.entities) else predicate
        return _FactLink(text, fact.probability)

    # Facts about the member alone get a box with nothing under it.
    found = [
        _EntityBox(
            names.get(e, ""), portrait.entities[e] if e else (), list(map(link, facts[e][:_MOST_LINKS]))
        )
        for e in drawn
    ]
    left_out = len(portrait.facts) - sum(len(box.links) for box in found)
    return [_EntityBox("it", portrait.entities[0], []), *found], left_out


def _link_colour(share: float) -> QColor:
    return QColor.fromHslF(0.38, 0.48, 0.2 + 0.48 * share**2)


class GeneralisationFigure(QWidget):
    """A generalisation, drawn as in figure 1 of Friedman et al.

    Each generalised entity is a box over the entities that it stands for, with "(none)" where a member has no
    counterpart. Facts are links, light green where every member has them and darker where fewer do.
    """

    def __init__(self, name_index: NameIndex, members: int, entities: int) -> None:
        super().__init__()
        self._names, self._members, self._entities = name_index, members, entities
        self.boxes: list[_EntityBox] = []
        self._left_out = 0
        self.setAccessibleName("A typical member")

    def draw(self, portrait: Portrait) -> None:
        self.boxes, self._left_out = _boxes(portrait, self._names, self._entities)
        links = (link for box in self.boxes for link in box.links)
        self.setAccessibleDescription("; ".join(f"{link.text}: {link.share:.0%}" for link in links))
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(max((area.bottom() for area in self._areas()), default=0) + XL + XS)

    def _columns(self) -> int:
        return max(1, (self.width() - 2 * XL) // _COLUMN)

    def _areas(self) -> list[QRect]:
        line, areas, top = self.fontMetrics().height(), list[QRect](), 0
        for box in self.boxes:
            rows = ceil(min(len(box.fillers), self._members) / self._columns())
            height, left = len(box.links) * (line + S) + rows * line + M, XL if areas else 0
            areas.append(QRect(left, top, self.width() - left, height))
            top += height + S
        return areas

    def paintEvent(self, event: QPaintEvent) -> None:
        areas = self._areas()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, area in reversed(list(zip(self.boxes, areas, strict=True))):
                if box.links:
                    self._paint_stem(painter, areas[0].bottom(), area, box.links[0].share)
                self._paint_box(painter, box, area)
            if self._left_out:
                rest = QRect(XL, areas[-1].bottom() + XS, self.width(), XL)
                text = f"and {self._left_out:,} more"
                paint_line(painter, rest, text, scaled(self.font(), 0.9), Tone.MUTED)

    def _paint_stem(self, painter: QPainter, source: int, target: QRect, share: float) -> None:
        level = target.top() + L
        path = QPainterPath(QPointF(10, source))
        path.lineTo(10, level - S)
        path.quadTo(10, level, 10 + S, level)
        path.lineTo(target.left(), level)
        painter.strokePath(path, QPen(_link_colour(share), 2.5))

    def _paint_box(self, painter: QPainter, box: _EntityBox, area: QRect) -> None:
        line, small = self.fontMetrics().height(), scaled(self.font(), 0.9)
        painter.setPen(colour(Tone.BORDER if box.links else Tone.ACCENT))
        painter.setBrush(colour(Tone.SURFACE if box.links else Tone.TINT))
        painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        spot = QRect(area.left() + S, area.top() + 6, area.width() - L, line + XS)
        for link in box.links:
            pill = QRect(spot.right() - 42, spot.top() + 1, 43, line + 2)
            paint_line(painter, spot.adjusted(0, 0, -48, 0), link.text, self.font())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade := _link_colour(link.share))
            painter.drawRoundedRect(pill, 9, 9)
            painter.setFont(small)
            painter.setPen(Qt.GlobalColor.black if shade.lightnessF() > 0.36 else Qt.GlobalColor.white)
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, f"{link.share:.0%}")
            spot.translate(0, line + S)
        paint_line(
            painter, QRect(spot.left(), spot.top(), XL, line), box.name, scaled(small, bold=True), Tone.ACCENT
        )
        # Every box has the same columns, so that one member can be followed down the figure.
        columns = self._columns()
        width = (self.width() - 2 * XL - XS) // columns
        for at, filler in enumerate(box.fillers[: self._members]):
            place = QRect(
                2 * XL + XS + at % columns * width, spot.top() + at // columns * line, width - S, line
            )
            title = "(none)" if filler is None else self._names[Kind.INSTANCE].title(filler)
            paint_line(painter, place, title, small, Tone.MUTED if box.links else Tone.TEXT)
