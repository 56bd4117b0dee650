"""A checklist as HTML. Its parts keep to what Qt's rich text can set, so that they also make the PDF."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator
from html import escape

from marshal_core.formats.checklists.layout import BOX, MARGIN, SIGNS, Checklist, ChecklistItem, Row, Section
from marshal_core.formats.procedures.pictures import Picture
from marshal_core.model.procedures import StepKind

# In CSS pixels: an indent, and the tallest picture.
INDENT, PICTURE_HEIGHT = 14, 280
# The frame's width, and the paper and ink of the heading.
FRAMES = {
    StepKind.WARNING: (4, "#b00020", "#ffffff"),
    StepKind.CAUTION: (2, "#ffd54f", "#000000"),
    StepKind.NOTE: (1, "#e8e8e8", "#000000"),
}

STYLE = """
h1 { font-size: 18pt; margin: 0 0 4px 0 }
p { margin: 0; white-space: pre-wrap }
td { vertical-align: top }
.status { font-size: 11pt; margin-bottom: 8px }
.label { font-weight: bold; color: #444444 }
.detail { font-size: 8.5pt; color: #444444; margin-top: 1px }
.blank { margin-top: 9px }
.alert { font-size: 9pt }
.step { border-bottom: 1px solid #c8c8c8 }
.beside { border-left: 1px solid #c8c8c8 }
.column { background-color: #222222; color: #ffffff; font-weight: bold }
"""
_BROWSER_STYLE = """
body { font: 10pt/1.35 Inter, "Segoe UI", Helvetica, Arial, sans-serif; color: #000; background: #fff;
  margin: 24px auto; print-color-adjust: exact; -webkit-print-color-adjust: exact; overflow-wrap: anywhere }
table { border-collapse: collapse }
.steps { table-layout: fixed; margin: 12px 0 }
.running { font-size: 8.5pt; display: none }
tr { break-inside: avoid }
.leads { break-after: avoid }
img { max-width: 100%; height: auto }
@page { @bottom-right { content: "Page " counter(page) " of " counter(pages);
  font: 8.5pt sans-serif } }
@media print { body { margin: 0 } .running { display: table-row } }
"""


def html(sheet: Checklist) -> str:
    """The checklist as one web page, with its pictures inside it and no scripts."""
    # Every browser repeats a table's head and foot on each page, where only some print the margins.
    across = f'<td colspan="{len(sheet.columns)}">'
    running = f'<tr class="running">{across}{_text(sheet.title)} · {_status(sheet)}</td></tr>'
    rows = "\n".join(step_row(sheet, row) for row in sheet.rows)
    ending = f"<tr>{across}{sections(sheet.after)}</td></tr>"
    columns = f"<colgroup>{'<col>' * len(sheet.columns)}</colgroup>"
    steps = f"{columns}<thead>{running}{column_row(sheet)}</thead>\n<tbody>{rows}{ending}</tbody>"
    size = f"{sheet.paper.name}{' landscape' if sheet.landscape else ''}"
    page = f"@page {{ margin: {MARGIN}mm; size: {size} }} body {{ max-width: {width(sheet)}px }}"
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">\n"""
        f"<title>{escape(sheet.title)}</title>\n<style>{STYLE}{_BROWSER_STYLE}{page}</style></head>\n"
        f"<body>{title_block(sheet)}\n{table(steps, 4, ' class=steps')}\n</body></html>\n"
    )


def width(sheet: Checklist) -> int:
    """The width within the margins, in CSS pixels."""
    return int((sheet.page[0] - 2 * MARGIN) / 25.4 * 96)


def number_width(entry: ChecklistItem) -> int:
    """Room for two digits at its own level, so that the text does not shift at step 10."""
    above, dot, own = entry.number.rpartition(".")
    return 10 + 7 * len(f"{above}{dot}{own:>2}")


def table(rows: str, padding: int = 4, attributes: str = "") -> str:
    """A table of the page's full width around some rows."""
    return f'<table width="100%" cellspacing="0" cellpadding="{padding}"{attributes}>{rows}</table>'


def title_block(sheet: Checklist) -> str:
    """The title, the status and the sections before the steps."""
    return f'<h1>{_text(sheet.title)}</h1><p class="status">{_status(sheet)}</p>{sections(sheet.before)}'


def sections(parts: Iterable[Section]) -> str:
    """A table of headings, each with its lines beside it."""
    rows = (
        f'<tr><td class="label" width="125">{heading}</td><td>{"".join(map(_paragraph, lines))}</td></tr>'
        for heading, lines in parts
    )
    return table("".join(rows), 3)


def column_row(sheet: Checklist) -> str:
    """The row that names the actors' columns."""
    share = f"{100 / len(sheet.columns):.2f}%"
    return (
        f"<tr>{''.join(f'<td class=column width={share}>{_text(name)}</td>' for name in sheet.columns)}</tr>"
    )


def step_row(sheet: Checklist, row: Row) -> str:
    """One row of steps."""
    span = f' colspan="{len(sheet.columns)}"' if len(row) < len(sheet.columns) else ""
    if span and row[0] and row[0].kind not in SIGNS:
        span += ' bgcolor="#efefef"'  # it is everybody's, and not the first actor's
    cells = (
        f'<td class="step{" beside" if at else ""}" width="{100 / len(row):.2f}%"{span}>'
        f"{_entry(entry, width(sheet) // len(row)) if entry else ''}</td>"
        for at, entry in enumerate(row)
    )
    leads = any(entry and entry.stays_with_next for entry in row)
    return f"<tr{' class=leads' if leads else ''}>{''.join(cells)}</tr>"


def _entry(entry: ChecklistItem, room: int) -> str:
    indent = min(INDENT * entry.depth, room // 4)
    margin = f'<td width="{indent}"></td>' if indent else ""
    number = number_width(entry)
    body = "".join(_body(entry, room - indent - number - 40))
    if entry.kind in SIGNS:
        line, paper, ink = FRAMES[entry.kind]
        frame = f"border: {line}px solid #000000"
        heading = f'<td align="center" style="{frame}; background-color: {paper}; color: {ink}">'
        rows = f'<tr>{heading}<b>{SIGNS[entry.kind]}</b></td></tr><tr><td style="{frame}">{body}</td></tr>'
        framed = table(rows, 4, ' style="border-collapse: collapse"')
        return table(f"<tr>{margin}<td>{framed}</td></tr>", 1)
    box = "" if entry.heads and not entry.blank else BOX
    lead = f'<td width="20">{box}</td><td width="{number}"><b>{entry.number}</b></td>'
    return table(f"<tr>{margin}{lead}<td>{body}</td></tr>", 0)


def _body(entry: ChecklistItem, room: int) -> Iterator[str]:
    text = f"<b>{_text(entry.text)}</b>" if entry.heads else _text(entry.text)
    time = f' <span class="detail">({entry.time})</span>' if entry.time else ""
    yield f"<p>{text}{time}</p>"
    yield from (_paragraph(detail, "detail") for detail in entry.details)
    if entry.blank:
        yield _paragraph(entry.blank, "blank" if "__" in entry.blank else "")
    for heading, said in entry.alerts:
        alert = f'<p class="alert"><b>{heading}:</b> {_text(said)}</p>'
        cell = f'<td style="border: 1px dashed #000000">{alert}</td>'
        yield table(f"<tr>{cell}</tr>", 3, ' style="margin-top: 3px; border-collapse: collapse"')
    yield from (_picture(picture, room) for picture in entry.pictures)


def _picture(picture: Picture, room: int) -> str:
    across, down = picture.fitted(room, PICTURE_HEIGHT)
    source = f"data:{picture.media_type};base64,{base64.b64encode(picture.data).decode()}"
    return f'<p style="margin-top: 4px"><img src="{source}" width="{across}" height="{down}" alt=""></p>'


def _status(sheet: Checklist) -> str:
    return f"<b>{_text(sheet.status)}</b>" if sheet.draft else _text(sheet.status)


def _paragraph(text: str, style: str = "") -> str:
    return f"<p{f' class={style}' if style else ''}>{_text(text)}</p>"


def _text(text: str) -> str:
    return escape(text).replace("\n", "<br>")
