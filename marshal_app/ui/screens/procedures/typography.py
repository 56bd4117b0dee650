"""How each kind of passage is set: its type, its indent and the space after it."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtGui import QFont, QTextCharFormat

from marshal_app.ui.panels.procedures.rich_text import code_families
from marshal_app.ui.widgets.theme import L, M
from marshal_core.model.procedures import NOTICES, UNNUMBERED, Step, StepKind

STATUS_WIDTH = 36
BULLET = "• "
BOXED = NOTICES | {StepKind.CODE}
HINT_HEIGHT = 16
SPACING = HINT_HEIGHT + 5  # after a step, which keeps the keys' hints clear of the next
_GAPS = {StepKind.HEADING: 10, StepKind.PROSE: 12, StepKind.CODE: 22, **dict.fromkeys(NOTICES, 22)}
_INSETS = {StepKind.MATERIAL: L, StepKind.CODE: M}
# Each face's size, and whether it is bold. Ordinary words have none.
_FACES = {
    "heading": (1.25, True),
    "subheading": (1.08, True),
    "caption": (0.9, True),
    "code": (0.9, False),
}
_OWN_FACES = {StepKind.TABLE: "caption", StepKind.FIGURE: "caption", StepKind.CODE: "code"}


class Margins(NamedTuple):
    """The room around a row's words."""

    left: float
    first_line: float
    right: float
    below: float


def face_of(step: Step, depth: int) -> str:
    if step.kind is StepKind.HEADING:
        return "subheading" if depth else "heading"
    return _OWN_FACES.get(step.kind, "")


def char_face(face: str, font: QFont) -> QTextCharFormat:
    shape = QTextCharFormat()
    if face:
        size, bold = _FACES[face]
        shape.setFontPointSize(font.pointSizeF() * size)
        shape.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if face == "code":
        shape.setFontFamilies(code_families())
    return shape


def gap_between(step: Step, following: Step | None) -> int:
    """The space after all that a passage shows. The items of a list stand close."""
    gap = _GAPS.get(step.kind, SPACING)
    if following is None:
        return gap
    if _is_item(step) and _is_item(following):
        return 7
    if following.kind is StepKind.HEADING and step.kind is not StepKind.HEADING:
        return max(gap, SPACING) + M
    return gap + 6 * (following.kind in BOXED)


def _is_item(step: Step) -> bool:
    return step.kind is StepKind.MATERIAL or (step.kind is StepKind.PROSE and step.text.startswith(BULLET))


def pad(step: Step) -> int:
    """How far a row's background reaches above its words, and below all that it shows."""
    return 6 if step.kind in BOXED else 3


def number_left(indent: int) -> int:
    return STATUS_WIDTH + 22 * min(indent, 8)


def text_left(step: Step, indent: int) -> int:
    """A passage with no number or sign lines up with the words of the step that it is in."""
    kind = step.kind
    if kind in NOTICES or kind not in UNNUMBERED:
        return _after_number(indent)
    return (_after_number(indent - 1) if indent else STATUS_WIDTH) + _INSETS.get(kind, 0)


def _after_number(indent: int) -> int:
    return number_left(indent) + 30 + 14 * min(indent, 8)
