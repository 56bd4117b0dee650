"""A reviewer's changes to an export, which are accepted or rejected one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTextBrowser, QWidget

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.controls import boxed, button, column, row
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Paragraph, shortened
from marshal_app.ui.widgets.theme import M, S, Tone, colour
from marshal_core.formats.checklists import words
from marshal_core.formats.returns import ProposedChange
from marshal_core.model.messages import counted
from marshal_core.model.spans import Spans, TargetKind, plain, sliced
from marshal_core.workspace import Review

_LOOKS = {
    None: ("circle", Tone.FAINT, ""),
    True: ("check-circle-fill", Tone.GOOD, "Accepted"),
    False: ("x-circle", Tone.MUTED, "Rejected"),
}
_PIECES = re.compile(r"\s+|\S+")


class ReviewView(QWidget):
    """A list of a review's changes and then its remarks, beside the selected one in full."""

    decided = Signal()
    _review: Review

    def __init__(self) -> None:
        super().__init__()
        self._summary = Paragraph(role="strong")
        self.list: Rows[int] = Rows("Changes and comments", Column("", self._cell), lines=2)
        self.list.keys = {
            Qt.Key.Key_A: partial(self._decide, True),
            Qt.Key.Key_R: partial(self._decide, False),
        }
        self.detail = QTextBrowser(openLinks=False)
        self.detail.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.detail.setAccessibleName("The selected change")
        self.detail.document().setDocumentMargin(M)
        self._accept = button("Accept", partial(self._decide, True), symbol="check")
        self._reject = button("Reject", partial(self._decide, False), symbol="x")
        self._accept.setText("Accept (A)")
        self._reject.setText("Reject (R)")
        self._rest = button("Accept the rest", self._accept_rest)
        buttons = row(self._accept, self._reject, None, self._rest)
        panes = row((boxed(self.list), 4), (column(buttons, (boxed(self.detail), 1), gap=S), 5), gap=M)
        self.setLayout(column(self._summary, (panes, 1), gap=M))
        self.list.chosen.connect(self._show_selected)

    def show_review(self, review: Review, is_approved: bool) -> None:
        self._review = review
        title = shortened(review.procedure.title or review.name, 80)
        summary = f"{review.source.name} has {contents_of(review)} for “{title}”."
        if review.changes and is_approved:
            summary += " They will begin a draft. Its approved revision is kept."
        self._summary.setText(summary)
        self.list.show_rows(range(len(review.changes) + len(review.remarks)))
        self.list.select(self.list.rows[:1])
        self._show_selected()

    def _decide(self, accepts: bool) -> None:
        """Accept or reject the selected change, and go on to the next line."""
        if (at := self.list.current()) is not None and at < len(self._review.changes):
            self._review.decisions[at] = accepts
            self.list.select(self.list.rows[at + 1 : at + 2] or [at])
            self.list.setFocus()
            self._show_selected()
            self.decided.emit()

    def _accept_rest(self) -> None:
        self._review.accept_rest()
        self._show_selected()
        self.decided.emit()

    def _cell(self, at: int) -> Cell:
        changes = self._review.changes
        if at >= len(changes):
            remark = self._review.remarks[at - len(changes)]
            return Cell("To read", "chat-text", detail=remark, symbol_tone=Tone.ACCENT)
        change, (symbol, tone, said) = changes[at], _LOOKS[self._review.decisions.get(at)]
        if change.conflict and not said:
            symbol, tone, said = "warning", Tone.WARN, "You changed it too"
        return Cell(
            change.title, symbol, symbol_tone=tone, detail=plain(change.after or change.before), aside=said
        )

    def _show_selected(self) -> None:
        review, at = self._review, self.list.current() or 0
        if is_change := at < len(review.changes):
            self.detail.setHtml(_described(review.changes[at]))
        else:
            self.detail.setHtml(_paragraph(escape(review.remarks[at - len(review.changes)])))
        for each in (self._accept, self._reject):
            each.setEnabled(is_change)
        self._rest.setEnabled(bool(review.undisputed))
        self.list.viewport().update()


def contents_of(review: Review) -> str:
    """How many changes and remarks there are."""
    counts = {"change": len(review.changes), "remark": len(review.remarks)}
    return " and ".join(counted(count, what) for what, count in counts.items() if count) or "No changes"


def _described(change: ProposedChange) -> str:
    parts = [f"<h3>{escape(change.title)}</h3>"]
    if change.conflict:
        parts.append(f'<p style="color: {colour(Tone.WARN).name()}">{escape(change.conflict)}</p>')
    if change.follows:
        parts.append(
            f'<p style="color: {colour(Tone.MUTED).name()}">{escape(shortened(change.follows, 300))}</p>'
        )
    if change.before != change.after and plain(change.before) == plain(change.after):
        sides = (("Formatted as it is now", change.before), ("As the reviewer has it", change.after))
        return "".join(
            (
                *parts,
                *(
                    f"<p><b>{title}</b></p>{_paragraph(words(side))}{_addresses(side)}"
                    for title, side in sides
                ),
            )
        )
    return "".join((*parts, _paragraph("".join(_redline(change))), _addresses(change.after)))


def _addresses(spans: Spans) -> str:
    """Where its links lead, which the words do not show."""
    found = dict.fromkeys(s.target.name for s in spans if s.target and s.target.kind is TargetKind.URL)
    return "".join(
        f'<p style="color: {colour(Tone.MUTED).name()}">Links to {escape(each)}</p>' for each in found
    )


def _redline(change: ProposedChange) -> Iterator[str]:
    """Whole words are struck and added, so that a number is never shown in parts."""
    old, new = (_PIECES.findall(plain(side)) for side in (change.before, change.after))
    gone = f"color: {colour(Tone.BAD).name()}; text-decoration: line-through"
    come = f"color: {colour(Tone.GOOD).name()}; text-decoration: underline"
    for tag, *bounds in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        before = words(sliced(change.before, *(len("".join(old[:at])) for at in bounds[:2])))
        after = words(sliced(change.after, *(len("".join(new[:at])) for at in bounds[2:])))
        sides = (
            f'<span style="{look}">{side}</span>' for look, side in ((gone, before), (come, after)) if side
        )
        yield after if tag == "equal" else " ".join(sides)


def _paragraph(html: str) -> str:
    return f'<p style="white-space: pre-wrap; font-size: large">{html}</p>'
