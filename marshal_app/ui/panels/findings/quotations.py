"""The steps that a finding quotes from several procedures, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import column, frame, row
from marshal_app.ui.widgets.sentences import WideButton
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, S
from marshal_core.model.findings import Finding
from marshal_core.model.names import Ref
from marshal_core.model.slips import Emphasis, Quotation, QuotedLine

_LONGEST_CONTEXT = 110


def location_of(finding: Finding) -> Caret | Ref:
    """What to reveal for a finding: its step, or else its subject."""
    if finding.slip:
        return Caret(finding.subject.name, finding.slip.place)
    return Caret(finding.subject.name, finding.quotations[0].place) if finding.quotations else finding.subject


def quotations_side_by_side(session: Session, quotations: Sequence[Quotation]) -> QLayout:
    """Two abreast. A title opens its procedure at the step."""
    grid = QGridLayout()
    grid.setSpacing(S)
    for at, quotation in enumerate(quotations):
        visit = partial(session.reveal, Caret(quotation.procedure, quotation.place))
        title = WideButton(f"Show {quotation.title}", column(Paragraph(quotation.title, "strong")), visit)
        lines = (_line(line, is_own=at == 0) for line in quotation.lines)
        grid.addWidget(frame(column(title, *lines, None, gap=0, margin=XS), "well"), *divmod(at, 2))
        grid.setColumnStretch(at % 2, 1)
    return grid


def _line(line: QuotedLine, is_own: bool) -> QWidget:
    """An arrow marks the point, as well as its colour."""
    is_context = line.emphasis is Emphasis.CONTEXT
    number = Label(line.number if is_context else f"→ {line.number}", "aside" if is_context else "small")
    number.setMinimumWidth(number.fontMetrics().horizontalAdvance("→ 88"))
    number.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
    role = "aside" if is_context else "warn" if line.emphasis is Emphasis.GAP else "small"
    text = Paragraph(shortened(line.text, _LONGEST_CONTEXT) if is_context else line.text, role)
    return frame(row(number, (text, 1), margin=XS), "" if is_context else "banner" if is_own else "tour")
