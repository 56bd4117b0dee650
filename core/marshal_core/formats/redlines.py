"""A redline as HTML that both a browser and Qt's rich text can set, and as plain lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from marshal_core.model.messages import counted
from marshal_core.model.redlines import Mark, Redline, RedlineRow, Words


class Colours(NamedTuple):
    """The colours of a redline. Underlines and strokes tell the same without them."""

    added: str = "#14653c"
    removed: str = "#b3261e"
    muted: str = "#5b6272"
    rule: str = "#dcdfe7"


STATUS = "REDLINE, not for use"
_STYLE = """
body { font: 10pt/1.4 Inter, "Segoe UI", Helvetica, Arial, sans-serif; max-width: 760px; margin: 24px auto }
p { margin: 0 } tr { break-inside: avoid }
"""
PAPER = Colours()
_BRACKETS = {Mark.ADDED: "{+%s+}", Mark.REMOVED: "[-%s-]", Mark.SAME: "%s"}


def table(rows: Sequence[RedlineRow], colours: Colours = PAPER, whole: bool = True) -> str:
    """The rows as a table. Unless it is `whole`, a stretch that is the same takes one line."""
    lines: list[str] = []
    for is_marked, group in groupby(rows, lambda row: bool(row.mark)):
        run = list(group)
        if is_marked or whole or len(run) == 1:
            lines += (_row(row, colours) for row in run)
        else:
            same = f'<i style="color: {colours.muted}">{counted(len(run), "passage")} unchanged</i>'
            lines.append(_cells("", "", same, colours))
    start = '<table width="100%" cellspacing="0" cellpadding="4" style="border-collapse: collapse">'
    return f"{start}{''.join(lines)}</table>"


def title_block(redline: Redline) -> str:
    """The title, the two revisions, and the key to the marks."""
    key = _words(((Mark.ADDED, "Added words"), (Mark.SAME, " · "), (Mark.REMOVED, "Removed words")), PAPER)
    return (
        f"<h1>{escape(redline.title)}</h1><p><b>{STATUS}</b></p><p>From: {escape(redline.old)}</p>"
        f"<p>To: {escape(redline.new)}</p><p>{counted(len(redline.changes), 'change')} · {key}<br></p>"
    )


def page(redline: Redline) -> str:
    """The whole redline as a web page with no scripts."""
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">\n<meta http-equiv="Content-Security-Policy" '
        """content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"<title>Redline: {escape(redline.title)}</title>\n<style>{_STYLE}</style></head>\n"
        f"<body>{title_block(redline)}\n{table(redline.rows)}\n</body></html>\n"
    )


def lines(rows: Sequence[RedlineRow]) -> Iterator[str]:
    """The rows as text, with [-removed-] and {+added+} words."""

    def said(words: Words) -> str:
        return "".join(_BRACKETS[mark] % text for mark, text in words).replace("\n", " / ")

    for row in rows:
        yield f"{row.mark:8}{row.label}{': ' if row.label else ''}{said(row.words)}"
        yield from (f"{'':12}{name}: {said(words)}" for name, words in row.details)


def _row(row: RedlineRow, colours: Colours) -> str:
    words, indent = _words(row.words, colours), min(row.depth, 8) * 14
    style = f"margin: 0 0 0 {indent}px; white-space: pre-wrap"
    body = f'<p style="{style}">{f"<b>{words}</b>" if row.is_heading else words}</p>'
    for name, detail in row.details:
        said = f"{escape(name.capitalize())}: {_words(detail, colours)}"
        body += f'<p style="{style}; color: {colours.muted}">{said}</p>'
    tone = {Mark.ADDED: colours.added, Mark.REMOVED: colours.removed}.get(row.mark, colours.muted)
    mark = f'<b style="color: {tone}">{row.mark.capitalize()}</b>'
    return _cells(mark, escape(row.label.capitalize()), body, colours)


def _cells(mark: str, label: str, body: str, colours: Colours) -> str:
    style = f"border-bottom: 1px solid {colours.rule}; vertical-align: top"
    return (
        f'<tr><td width="84" style="{style}; white-space: nowrap">{mark}</td>'
        f'<td width="84" style="{style}; color: {colours.muted}">{label}</td>'
        f'<td style="{style}">{body}</td></tr>'
    )


def _words(words: Words, colours: Colours) -> str:
    forms = {
        Mark.ADDED: f'<u style="color: {colours.added}">%s</u>',
        Mark.REMOVED: f'<s style="color: {colours.removed}">%s</s>',
    }
    # Struck words must not run into those that replace them: "12" and "15" are not "1215".
    parts = []
    for at, (mark, text) in enumerate(words):
        gap = text[len(text.rstrip()) :] or (" " if mark is Mark.REMOVED and at + 1 < len(words) else "")
        parts.append(forms.get(mark, "%s") % escape(text.rstrip()) + gap)
    return "".join(parts).replace("\n", "<br>")
