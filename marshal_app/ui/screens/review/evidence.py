"""A finding's evidence, side by side, with like beside like."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QGridLayout, QLayout

from marshal_app.ui.widgets.controls import column, frame
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, M, S
from marshal_core.model.findings import Evidence

_MOST = 12


def side_by_side(evidence: Sequence[Evidence], spoken: Callable[[str], str]) -> QLayout:
    return column(*(_pair(evidence[at : at + 2], spoken) for at in range(0, len(evidence), 2)))


def _pair(pieces: Sequence[Evidence], spoken: Callable[[str], str]) -> QLayout:
    compared = any(piece.missing or piece.extra or piece.corresponds for piece in pieces)
    # The differences come first: they are what decides, and what corresponds is usually long.
    bands: list[tuple[str, str, list[tuple[str, ...]]]] = [
        ("", "strong", [(piece.title,) for piece in pieces]),
        ("−  Missing", "bad", [piece.missing for piece in pieces]),
        ("+  Extra", "warn", [piece.extra for piece in pieces]),
        ("✓  Corresponds", "good", [piece.corresponds for piece in pieces]),
        ("", "aside" if compared else "small", [piece.remarks for piece in pieces]),
    ]
    bands = [band for band in bands if any(band[2])]
    grid = QGridLayout()
    grid.setHorizontalSpacing(S)
    grid.setVerticalSpacing(XS + 2)
    for side in range(len(pieces)):
        grid.addWidget(frame(column(), "well"), 0, side, len(bands) + 2, 1)
        grid.setColumnStretch(side, 1)
        for level, (title, role, sides) in enumerate(bands, 1):
            grid.addLayout(_band(title, role, sides[side], spoken), level, side)
    for edge in (0, len(bands) + 1):
        grid.setRowMinimumHeight(edge, 2)
    return grid


def _band(title: str, role: str, lines: Sequence[str], spoken: Callable[[str], str]) -> QLayout:
    texts = [Paragraph(spoken(line), "small" if title else role) for line in lines[:_MOST]]
    if len(lines) > _MOST:
        texts.append(Paragraph(f"and {len(lines) - _MOST:,} more", "aside"))
    parts = [Label(title, role), *(texts or [Paragraph("Nothing", "aside")])] if title else texts
    return column(*parts, None, gap=XS, margin=(M, 0))
