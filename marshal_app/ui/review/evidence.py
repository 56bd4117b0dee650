"""A finding's evidence, side by side."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLayout, QWidget

from marshal_app.ui.widgets.controls import column, frame
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, M, S
from marshal_core.model.findings import Evidence

_MOST = 12


def side_by_side(evidence: Sequence[Evidence]) -> QLayout:
    grid = QGridLayout()
    grid.setSpacing(S)
    for at, piece in enumerate(evidence):
        alone = at == len(evidence) - 1 and at % 2 == 0
        grid.addWidget(_card(piece), at // 2, at % 2, 1, 2 if alone else 1)
        grid.setColumnStretch(at % 2, 1)
    return grid


def _card(piece: Evidence) -> QWidget:
    groups = (
        ("✓  Corresponds", "good", piece.corresponds),
        ("−  Missing", "bad", piece.missing),
        ("+  Extra", "warn", piece.extra),
    )
    parts = [column(Label(title, role), _lines(lines), gap=2) for title, role, lines in groups if lines]
    if piece.remarks:
        parts.append(_lines(piece.remarks, "muted" if parts else ""))
    return frame(column(Paragraph(piece.title, "strong"), *parts, None, margin=M), "well")


def _lines(lines: Sequence[str], role: str = "") -> QBoxLayout:
    rest = [Paragraph(f"and {len(lines) - _MOST:,} more", "muted")] if len(lines) > _MOST else []
    return column(*(Paragraph(line, role) for line in lines[:_MOST]), *rest, gap=XS)
