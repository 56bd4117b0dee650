"""A checklist as HTML. Its parts keep to what Qt's rich text can set, so that they also make the PDF."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from marshal_core.formats.checklists.sheet import (
    ACCENT,
    BOX_WIDTH,
    FRAMES,
    GREY,
    HEADING_POINTS,
    ITEM,
    LABEL_WIDTH,
    MARGIN,
    RULE,
    SIGNS,
    TINT,
    Checklist,
    ChecklistItem,
    Row,
    Section,
    address,
    bookmark,
    column_widths,
    material_widths,
)
from marshal_core.formats.procedures.markup import tagged
from marshal_core.formats.procedures.pictures import Picture
from marshal_core.model.procedures import StepKind
from marshal_core.model.spans import Spans, unscripted
from marshal_core.model.tables import Table, extents

_FIXED = 'font-family: Consolas, Menlo, "Liberation Mono", "DejaVu Sans Mono", monospace'
STYLE = f"""
h1 {{ font-size: 20pt; margin: 0 0 4px 0; color: {ACCENT} }}
p {{ margin: 0; white-space: pre-wrap }}
td {{ vertical-align: top }}
a {{ color: #1a56a8; text-decoration: none }}
code {{ {_FIXED}; font-size: 9pt; background-color: {TINT} }}
.status {{ margin-bottom: 8px }}
.label {{ font-weight: bold; color: {GREY} }}
.detail {{ font-size: 8.5pt; color: {GREY}; margin-top: 1px }}
.caption {{ font-size: 9pt; color: {GREY}; margin-top: 2px; margin-bottom: 2px }}
.code {{ {_FIXED}; font-size: 8.5pt }}
.blank {{ margin-top: 9px }}
.alert {{ font-size: 9pt }}
.step {{ border-bottom: 1px solid {RULE} }}
.beside {{ border-left: 1px solid {RULE} }}
.column {{ background-color: {ACCENT}; color: #ffffff; font-weight: bold }}
.cell {{ border: 1px solid {RULE}; font-size: 9pt }}
.head {{ background-color: {TINT}; font-weight: bold }}
"""
_BROWSER_STYLE = """
body { font: 10pt/1.4 Inter, "Segoe UI", Helvetica, Arial, sans-serif; color: #000; background: #fff;
  margin: 24px auto; print-color-adjust: exact; -webkit-print-color-adjust: exact; overflow-wrap: anywhere }
table { border-collapse: collapse }
.cell { box-sizing: border-box }
sub, sup { line-height: 0 }
h1 { line-height: 1.2 }
.steps { table-layout: fixed; margin: 8px 0 }
.running { font-size: 8.5pt; display: none }
.whole, .grid tr { break-inside: avoid }
.leads { break-after: avoid }
img { max-width: 100%; height: auto }
@page { @bottom-right { content: "Page " counter(page) " of " counter(pages);
  font: 8.5pt sans-serif } }
@media print { body { margin: 0 } .running { display: table-header-group } }
"""
_COLLAPSED = ' style="border-collapse: collapse"'
# These may be longer than a page.
FLOWING = frozenset({StepKind.PROSE, StepKind.TABLE, StepKind.CODE})


def html(sheet: Checklist) -> str:
    """The checklist as one web page, with its pictures inside it and no scripts."""
    parts = [title_block(sheet)]
    for in_columns, rows in sheet.parts():
        body = "\n".join(step_row(sheet, row, in_columns) for row in rows)
        head = f"<thead>{column_row(sheet)}</thead>" if in_columns else ""
        parts.append(table(head + body, 4, " class=steps") if in_columns else flow(body))
    parts.append(f'<div class="whole">{ending(sheet)}</div>')
    # Every browser repeats a table's head on each page, where only some print the margins.
    running = (
        f'<tr><td style="padding-bottom: 10px">{_text(sheet.running_title)} · {_status(sheet)}</td></tr>'
    )
    content = "\n".join(parts)
    body = table(f'<thead class="running">{running}</thead><tr><td>{content}</td></tr>', 0)
    size = f"{sheet.paper.name}{' landscape' if sheet.landscape else ''}"
    page = f"@page {{ margin: {MARGIN}mm; size: {size} }} body {{ max-width: {sheet.width}px }}"
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">\n<meta name="viewport" content="width=device-width">\n"""
        f"<title>{escape(sheet.title)}</title>\n<style>{STYLE}{_BROWSER_STYLE}{page}</style></head>\n"
        f"<body>{body}\n</body></html>\n"
    )


def table(rows: str, padding: int = 4, attributes: str = "") -> str:
    """A table of the page's full width around some rows."""
    return f'<table width="100%" cellspacing="0" cellpadding="{padding}"{attributes}>{rows}</table>'


def flow(rows: str) -> str:
    """Rows that stand outside the actors' columns."""
    return table(rows, 0)


def title_block(sheet: Checklist) -> str:
    """The title, the status and the sections before the steps."""
    head = f'<h1>{_text(sheet.title)}</h1><p class="status">{_status(sheet)}</p>'
    return head + _sections(sheet.before, f' bgcolor="{TINT}" style="margin-bottom: 8px"')


def ending(sheet: Checklist) -> str:
    """The sections after the steps."""
    return f"<p>&nbsp;</p>{_sections(sheet.after)}"


def _sections(parts: Iterable[Section], attributes: str = "") -> str:
    """A table of headings, each with its lines beside it."""
    rows = "".join(
        f'<tr><td class="label" width="{LABEL_WIDTH}">{heading}</td>'
        f"<td>{''.join(map(_paragraph, lines))}</td></tr>"
        for heading, lines in parts
    )
    return rows and table(rows, 4, attributes)


def column_row(sheet: Checklist) -> str:
    """The row that names the actors' columns."""
    cells = (f"<td class=column width={100 / len(sheet.columns):.2f}%>{_text(c)}</td>" for c in sheet.columns)
    return f"<tr>{''.join(cells)}</tr>"


def step_row(sheet: Checklist, row: Row, in_columns: bool) -> str:
    """One row of passages."""
    entries = [entry for entry in row if entry]
    if in_columns:
        span = f' colspan="{len(sheet.columns)}"' if len(row) < len(sheet.columns) else ""
        if span and entries[0].number:
            span += f' bgcolor="{TINT}"'  # it is everybody's, and not the first actor's
        cells = "".join(
            f'<td class="step{" beside" if at else ""}" width="{100 / len(row):.2f}%"{span}>'
            f"{_entry(entry, sheet.width // len(row) - 10) if entry else ''}</td>"
            for at, entry in enumerate(row)
        )
    else:
        above, below = _spacing(entries[0])
        body = "".join(_entry(entry, sheet.width) for entry in entries)
        cells = f'<td style="padding-top: {above}px; padding-bottom: {below}px">{body}</td>'
    looks = ["whole"] if any(entry.kind not in FLOWING for entry in entries) else []
    if any(entry.stays_with_next for entry in entries):
        looks.append("leads")
    return f'<tr class="{" ".join(looks)}">{cells}</tr>'


def _spacing(entry: ChecklistItem) -> tuple[int, int]:
    if entry.cells:
        return 4 if entry.opens else 0, 0
    if entry.level:
        return max(19 - 4 * entry.level, 8), 3
    return (1, 1) if entry.marker else (3, 3)


def _entry(entry: ChecklistItem, room: int) -> str:
    entry = entry._replace(indent=min(entry.indent, room // 3))
    lead = f'<td width="{entry.indent}"></td>' if entry.indent else ""
    if entry.number:
        lead += f'<td width="{BOX_WIDTH}">{entry.box}</td>'
        lead += f'<td width="{entry.hang - BOX_WIDTH}"><b>{entry.number}</b></td>'
    elif entry.marker:
        lead += f'<td width="{entry.hang}">{_text(entry.marker)}</td>'
    body = "".join(_body(entry, room))
    if entry.kind in FRAMES:
        line, paper, ink = FRAMES[entry.kind]
        frame = f"border: {line}px solid #000000"
        heading = f'<td align="center" style="{frame}; background-color: {paper}; color: {ink}">'
        rows = f'<tr>{heading}<b>{SIGNS[entry.kind]}</b></td></tr><tr><td style="{frame}">{body}</td></tr>'
        body = table(rows, 4, _COLLAPSED)
    elif entry.kind is StepKind.NOTE:
        body = table(
            f'<tr><td style="border-left: 3px solid {ACCENT}" bgcolor="{TINT}">{body}</td></tr>',
            5,
            _COLLAPSED,
        )
    name = f' id="{bookmark(entry)}"' if entry.anchor else ""
    return table(f"<tr>{lead}<td>{body}</td></tr>", 0, name)


def _body(entry: ChecklistItem, room: int) -> Iterator[str]:
    pictures = [_picture(picture, entry.frame(room)) for picture in entry.pictures.values()]
    if pictures and entry.kind is StepKind.FIGURE:
        yield f'<p style="margin-top: 4px">{" ".join(pictures)}</p>'
    yield _own_words(entry, room - entry.indent)
    if entry.table:
        yield grid(entry.table, room - entry.indent - entry.hang - 2)
    yield from (_paragraph(detail, "detail") for detail in entry.details)
    if entry.blank:
        yield _paragraph(entry.blank, "blank" if "__" in entry.blank else "")
    for heading, said in entry.alerts:
        alert = f'<p class="alert"><b>{heading}:</b> {_text(said)}</p>'
        cell = f'<td style="border: 1px dashed #000000">{alert}</td>'
        yield table(f"<tr>{cell}</tr>", 3, ' style="margin-top: 3px; border-collapse: collapse"')
    if pictures and entry.kind is not StepKind.FIGURE:
        yield f'<p style="margin-top: 4px">{" ".join(pictures)}</p>'


def _own_words(entry: ChecklistItem, room: int) -> str:
    text = words(entry.spans) + (f' <span class="detail">({entry.time})</span>' if entry.time else "")
    if entry.level:
        look = f"font-size: {HEADING_POINTS[: entry.level][-1]}pt; font-weight: bold; color: {ACCENT}"
        heading = f'<p role="heading" aria-level="{entry.level + 1}" style="{look}">{text}</p>'
        return (
            table(f'<tr><td class="step">{heading}</td></tr>', 0, _COLLAPSED) if entry.level == 1 else heading
        )
    if entry.cells:
        names, cells = zip((ITEM, text), *((name, _text(said)) for name, said in entry.cells), strict=True)
        widths = material_widths(entry, room)
        head = _material_row(names, widths, "step head") if entry.opens else ""
        return table(head + _material_row(cells, widths, "step"), 3, _COLLAPSED)
    match entry.kind:
        case StepKind.CODE:
            return table(f'<tr><td bgcolor="{TINT}"><p class="code">{text}</p></td></tr>', 6)
        case StepKind.TABLE | StepKind.FIGURE:
            return text and f'<p class="caption leads">{text}</p>'
        case StepKind.NOTE:
            return f"<p><b>{SIGNS[entry.kind]}</b>  {text}</p>"
    return f"<p><b>{text}</b></p>" if entry.heads else f"<p>{text}</p>"


def _material_row(cells: Sequence[str], widths: Sequence[int], look: str) -> str:
    shares = (f"{100 * width / sum(widths):.1f}%" for width in widths)
    row = (f'<td class="{look}" width="{w}"><p>{c}</p></td>' for c, w in zip(cells, shares, strict=True))
    return f"<tr>{''.join(row)}</tr>"


def grid(content: Table, room: int) -> str:
    """An author's table, no wider than the room."""
    widths, rows = column_widths(content, room), [""] * len(content.rows)
    for top, left, down, across, spans in extents(content):
        shape = f'rowspan="{down}" ' if down > 1 else ""
        shape += f'colspan="{across}"' if across > 1 else f'width="{widths[left]}"'
        look = "cell head" if top < content.header else "cell"
        rows[top] += f'<td class="{look}" {shape}><p>{words(spans)}</p></td>'
    head, body = (
        "".join(f"<tr>{row}</tr>" for row in part)
        for part in (rows[: content.header], rows[content.header :])
    )
    # A cell cannot reach from a table's head into its body.
    if head and not any(cell.row < content.header < cell.row + cell.rows for cell in extents(content)):
        head = f"<thead>{head}</thead>"
    shape = 'cellspacing="0" cellpadding="4"'
    return f'<table class="grid" {shape}{_COLLAPSED}>{head}{body}</table>'


def words(spans: Spans) -> str:
    """Formatted words as HTML."""
    parts = []
    for leads_to, group in groupby(spans, lambda span: address(span.target)):
        inner = "".join(tagged(_text(unscripted(span)), span.style) for span in group)
        parts.append(f'<a href="{escape(leads_to)}">{inner}</a>' if leads_to else inner)
    return "".join(parts)


def _picture(picture: Picture, frame: tuple[int, int]) -> str:
    across, down = picture.fitted(*frame)
    source = f"data:{picture.media_type};base64,{base64.b64encode(picture.data).decode()}"
    return f'<img src="{source}" width="{across}" height="{down}" alt="">'


def _status(sheet: Checklist) -> str:
    return f"<b>{_text(sheet.status)}</b>" if sheet.draft else _text(sheet.status)


def _paragraph(text: str, style: str = "") -> str:
    return f"<p{f' class={style}' if style else ''}>{_text(text)}</p>"


def _text(text: str) -> str:
    return escape(text).replace("\n", "<br>")
