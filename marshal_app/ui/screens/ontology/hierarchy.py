"""The graph of the hierarchy around the selection."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import accumulate

from fast_sugiyama import from_edges
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from marshal_app.ui.screens.ontology.tree import is_hierarchy, tops, weights
from marshal_app.ui.session.session import Session
from marshal_app.ui.session.views import View
from marshal_app.ui.widgets.canvas import Canvas
from marshal_app.ui.widgets.cells import Cell, CellLayout
from marshal_app.ui.widgets.controls import column
from marshal_app.ui.widgets.theme import XL, Tone, colour
from marshal_core.model.names import Kind, Ref

_MOST = 24  # children drawn under one category
_HEIGHT, _STEP, _GAP, _WIDEST = 28, 36, 40, 800


def neighbourhood(session: Session, centres: list[str]) -> tuple[list[str], dict[str, int]]:
    """The centres, their ancestors and their fullest children, with how many children were left out."""
    ontology, sizes = session.ontology, session.names.sizes
    names = set[str]().union(*map(ontology.supers, centres))
    left_out = {}
    for centre in centres:
        # A category with nothing under it is seen best among its siblings.
        parents = [centre] if ontology.children(centre) else ontology.categories[centre]
        for parent in parents:
            children = sorted(ontology.children(parent), key=lambda name: (-sizes[name], name))
            names.update(children[:_MOST])
            left_out[parent] = len(set(children) - names)
    return sorted(names & ontology.categories.keys()), left_out


def arrange(widths: list[int], links: Iterable[tuple[int, int]]) -> list[QRect]:
    """Boxes in columns, each child to the right of its parents."""
    root = len(widths)  # Above the tops, to make one connected graph, and not drawn.
    edges = sorted(links)
    edges += [(root, node) for node in sorted(set(range(root)) - {child for _, child in edges})]
    layouts = from_edges(edges, vertex_spacing=_STEP, dummy_vertices=False).dot_layout(_STEP)
    places = {int(node): (-x, y) for node, (x, y) in layouts.flatten_positions()}
    levels = sorted({places[node][1] for node in range(root)}, reverse=True)
    spans = [max(widths[node] for node in range(root) if places[node][1] == level) for level in levels]
    lefts = [0, *accumulate(span + _GAP for span in spans)]
    columns = (levels.index(places[node][1]) for node in range(root))
    return [QRect(lefts[at], round(places[node][0]), spans[at], _HEIGHT) for node, at in enumerate(columns)]


class _HierarchyCanvas(Canvas):
    """The drawing of the categories' boxes and links."""

    def __init__(self) -> None:
        super().__init__("Hierarchy around the selection", (0.8, 1.0), 3)
        self.boxes: dict[str, tuple[QRect, Cell]] = {}
        self.links: list[tuple[str, str]] = []
        self.centres: list[str] = []

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.setPen(QPen(colour(Tone.FAINT), 1.2))
        for parent, child in self.links:
            above, below = self.boxes[parent][0].toRectF(), self.boxes[child][0].toRectF()
            start, end = QPointF(above.right(), above.center().y()), QPointF(below.left(), below.center().y())
            curve, bend = QPainterPath(start), QPointF(_GAP / 2, 0)
            curve.cubicTo(start + bend, end - bend, end)
            painter.drawPath(curve)
        for name, (box, cell) in self.boxes.items():
            central = name in self.centres
            painter.setPen(QPen(colour(Tone.ACCENT if central else Tone.BORDER), 2 if central else 1))
            painter.setBrush(colour(Tone.TINT if central else Tone.CHROME))
            painter.drawRoundedRect(box, 6, 6)
            CellLayout(cell, self.font(), box.width(), most_lines=1).paint(painter, box)


class HierarchyView(View):
    """The categories around the selection, as a graph. A click goes to one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited, session.selected)
        self.graph = _HierarchyCanvas()
        self.graph.tapped.connect(self._tapped)
        self.setLayout(column(self.graph))

    def refresh(self) -> None:
        session, graph = self.session, self.graph
        ontology, titles = session.ontology, session.names[Kind.CATEGORY]
        filed = (c for name in session.selected_names(Kind.INSTANCE)[:1] for c in ontology.instances[name])
        centres = [c for c in (*session.selected_names(Kind.CATEGORY), *filed) if c in ontology.categories]
        sizes = session.names.sizes if centres else weights(session)
        fullest = sorted(tops(ontology), key=lambda name: (-sizes[name], name))
        names, left_out = neighbourhood(session, centres or fullest[:8])
        cells = [
            Cell(
                titles.title(name) + (f"  (+{left_out[name]} not drawn)" if left_out.get(name) else ""),
                aside="" if is_hierarchy(ontology) else f"{session.names.sizes[name]:,}",
            )
            for name in names
        ]
        number = {name: place for place, name in enumerate(names)}
        graph.links = [
            (p, name) for name in names for p in ontology.categories[name] if p in number and p != name
        ]
        widths = [
            min(self.fontMetrics().horizontalAdvance(f"{c.text} {c.aside:>3}") + 2 * XL, _WIDEST)
            for c in cells
        ]
        boxes = arrange(widths, ((number[a], number[b]) for a, b in graph.links)) if names else []
        graph.boxes = dict(zip(names, zip(boxes, cells, strict=True), strict=True))
        graph.moved &= centres == graph.centres
        graph.centres = centres
        graph.focus = boxes[number[(centres or fullest)[0]]].toRectF() if boxes else None
        graph.setAccessibleDescription("; ".join(f"{child} under {parent}" for parent, child in graph.links))
        graph.set_extent(reduce(QRect.united, boxes, QRect()).toRectF())

    def _tapped(self, point: QPoint) -> None:
        spot = self.graph.mapToScene(point).toPoint()
        for name in [name for name, (box, _) in self.graph.boxes.items() if box.contains(spot)]:
            self.session.reveal(Ref(Kind.CATEGORY, name))
