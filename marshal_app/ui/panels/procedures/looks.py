"""How each kind of step and each status looks. A status always has a shape and a word of its own."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics

from marshal_app.ui.widgets.theme import Tone, colour
from marshal_core.model.assessment import Assessment, Status, unwaived
from marshal_core.model.messages import counted
from marshal_core.model.procedures import NOTICES, Procedure, Step, StepKind


class Look(NamedTuple):
    """How something is shown: a word, an icon and a colour."""

    title: str
    symbol: str
    tone: Tone = Tone.MUTED


KINDS = {
    StepKind.TEXT: Look("Free text", "text-t"),
    StepKind.ACTION: Look("Action", "lightning"),
    StepKind.VERIFY: Look("Verify", "eye"),
    StepKind.RECORD: Look("Record", "pencil-line"),
    StepKind.WAIT: Look("Wait", "hourglass"),
    StepKind.NOTE: Look("Note", "info", Tone.ACCENT),
    StepKind.CAUTION: Look("Caution", "warning", Tone.WARN),
    StepKind.WARNING: Look("Warning", "warning-octagon", Tone.BAD),
    StepKind.IF: Look("If", "git-branch"),
    StepKind.ELSE: Look("Otherwise", "arrow-bend-down-right"),
    StepKind.REPEAT: Look("Repeat", "repeat"),
    StepKind.PARALLEL: Look("In parallel", "users"),
    StepKind.CALL: Look("Call a procedure", "arrow-square-out"),
    StepKind.HEADING: Look("Heading", "text-h"),
    StepKind.PROSE: Look("Prose", "article"),
    StepKind.MATERIAL: Look("Material", "wrench"),
    StepKind.TABLE: Look("Table", "table"),
    StepKind.FIGURE: Look("Figure", "image"),
    StepKind.CODE: Look("Code", "code"),
}

STATUSES = {
    Status.VALID: Look("Valid", "check", Tone.GOOD),
    Status.ASSUMED: Look("Assumed", "circle-half-fill", Tone.ACCENT),
    Status.INVALID: Look("Invalid", "x-circle-fill", Tone.BAD),
    Status.WAIVED: Look("Waived", "hand-palm", Tone.WARN),
    Status.UNCHECKED: Look("Unchecked", "circle-dashed"),
}


def remark_label(step: Step, text: str) -> str:
    """The word that heads a note, a caution or a warning, unless its text already begins with it."""
    title = KINDS[step.kind].title.upper()
    return title if step.kind in NOTICES and not re.match(rf"\s*{title}\b", text, re.IGNORECASE) else ""


def labelled(step: Step, text: str) -> str:
    """A step's text after its `remark_label`."""
    return f"{label}: {text}" if (label := remark_label(step, text)) else text


def standing(procedure: Procedure, assessment: Assessment) -> Look:
    """The verdict on a whole procedure in a few words. `headline` gives it in full."""
    counts = Counter(assessment.statuses.values())
    if faults := len(unwaived(assessment)):
        return STATUSES[Status.INVALID]._replace(title=counted(faults, "fault"))
    if not procedure.steps or (assessment.valid and not counts):
        return STATUSES[Status.UNCHECKED]._replace(title="No steps")
    if assumed := counts[Status.ASSUMED]:
        return STATUSES[Status.ASSUMED]._replace(title=f"{assumed:,} assumed")
    if not assessment.valid:
        unchecked = counts[Status.UNCHECKED]
        extent = f"{unchecked:,} unchecked" if unchecked else "Partly checked"
        return STATUSES[Status.UNCHECKED]._replace(
            title=extent if unchecked < counts.total() else "Unchecked"
        )
    if assessment.faults:
        return STATUSES[Status.WAIVED]._replace(title=counted(len(assessment.faults), "waiver"))
    return STATUSES[Status.VALID]


def wash(tone: Tone) -> QColor:
    """A tone thinned to a background."""
    if tone is Tone.WARN:
        return colour(Tone.WARN_TINT)
    thin = QColor(colour(tone))
    thin.setAlphaF(0.11)
    return thin


def fitted(metrics: QFontMetrics, text: str, width: int, two_lines: bool = True) -> str:
    """The text broken into two lines if need be, and cut short at the end."""
    first = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    if first == text or not two_lines:
        return first
    cut = first.rfind(" ") if " " in first else len(first) - 1
    return f"{text[:cut]}\n{metrics.elidedText(text[cut:].lstrip(), Qt.TextElideMode.ElideRight, width)}"
