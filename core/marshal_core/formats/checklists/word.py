"""A checklist as a Word document."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.table import Table, _Cell, _Row
from docx.text.paragraph import Paragraph

from marshal_core.formats.checklists.html import FRAMES, INDENT, PICTURE_HEIGHT, number_width, width
from marshal_core.formats.checklists.layout import BOX, MARGIN, SIGNS, Checklist, ChecklistItem, Row, Section

_PIXEL = 9525  # in EMU
_SIDES = ("top", "left", "bottom", "right")
# Word refuses a paragraph whose properties are out of order. These come after its borders and shading.
_LATER = ("w:tabs", "w:spacing", "w:ind", "w:jc", "w:rPr")


def word(sheet: Checklist) -> bytes:
    """The checklist as a Word file."""
    document = docx.Document()
    _set_page(document, sheet)
    document.add_paragraph(sheet.title, "Title")
    document.add_paragraph().add_run(sheet.status).bold = sheet.draft
    _sections(document, sheet.before, width(sheet))
    document.add_paragraph()
    steps = _table(document, [width(sheet) // len(sheet.columns)] * len(sheet.columns))
    borders = _add(steps._tbl.tblPr, "tblBorders", before=("w:tblLayout", "w:tblLook"))
    for side in ("bottom", "insideH", "insideV"):
        _add(borders, side, val="single", sz="4", color="C8C8C8")
    heading = _new_row(steps)
    _add(heading._tr.get_or_add_trPr(), "tblHeader")
    for cell, name in zip(heading.cells, sheet.columns, strict=True):
        _add(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill="222222")
        _write(cell.paragraphs[0], name, bold=True, ink="FFFFFF")
    for row in sheet.rows:
        _row(steps, row, width(sheet) // len(row))
    document.add_paragraph()
    _sections(document, sheet.after, width(sheet))
    document.save(file := io.BytesIO())
    return file.getvalue()


def _set_page(document: Document, sheet: Checklist) -> None:
    properties = document.core_properties
    properties.title, properties.author, properties.comments = sheet.title[:255], "", ""
    for name, size in (("Normal", 10), ("Title", 18)):
        style = document.styles[name]
        style.font.name, style.font.size, style.font.color.rgb = "Arial", Pt(size), RGBColor(0, 0, 0)
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(2)
        style.paragraph_format.line_spacing = 1
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, sheet.page)
    page.orientation = WD_ORIENT.LANDSCAPE if sheet.landscape else WD_ORIENT.PORTRAIT
    page.left_margin = page.right_margin = Mm(MARGIN)
    page.top_margin = page.bottom_margin = Mm(20)
    page.header_distance = page.footer_distance = Mm(10)
    header, footer = page.header.paragraphs[0], page.footer.paragraphs[0]
    header.style = footer.style = document.styles["Normal"]
    header.paragraph_format.tab_stops.add_tab_stop(Emu(width(sheet) * _PIXEL), WD_TAB_ALIGNMENT.RIGHT)
    _write(header, f"{sheet.title}\t", size=8.5)
    _write(header, sheet.status, size=8.5, bold=sheet.draft)
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for words, field in (("Page ", "PAGE"), (" of ", "NUMPAGES")):
        _write(footer, words)
        _add(footer._p, "fldSimple", instr=field).append(footer.add_run("1")._r)


def _table(document: Document, widths: Sequence[int]) -> Table:
    table: Table = document.add_table(0, len(widths))
    table.autofit = False
    for column, pixels in zip(table.columns, widths, strict=True):
        column.width = Emu(pixels * _PIXEL)
    return table


def _new_row(table: Table) -> _Row:
    add_row: Callable[[], _Row] = table.add_row
    return add_row()


def _sections(document: Document, sections: Sequence[Section], room: int) -> None:
    if not sections:
        return
    table = _table(document, [125, room - 125])
    for heading, lines in sections:
        label, body = _new_row(table).cells
        _write(label.paragraphs[0], heading, bold=True, ink="444444")
        body.text = "\n".join(lines)


def _row(table: Table, row: Row, room: int) -> None:
    added = _new_row(table)
    _add(added._tr.get_or_add_trPr(), "cantSplit")
    if len(row) < len(added.cells):
        for surplus in added._tr.tc_lst[1:]:
            added._tr.remove(surplus)
        added._tr.tc_lst[0].grid_span, added._tr.tc_lst[0].width = len(table.columns), Emu(room * _PIXEL)
        if row[0] and row[0].kind not in SIGNS:
            _add(added._tr.tc_lst[0].get_or_add_tcPr(), "shd", val="clear", fill="EFEFEF")
    cells = added.cells[: len(row)]
    for cell, entry in zip(cells, row, strict=True):
        if entry:
            _entry(cell, entry, room)
    if any(entry and entry.stays_with_next for entry in row):
        for paragraph in (paragraph for cell in cells for paragraph in cell.paragraphs):
            paragraph.paragraph_format.keep_with_next = True


def _entry(cell: _Cell, entry: ChecklistItem, room: int) -> None:
    indent, first = min(INDENT * entry.depth, room // 4), cell.paragraphs[0]
    hang = 6 if entry.kind in SIGNS else 20 + number_width(entry)

    def paragraph() -> Paragraph:
        added: Paragraph = cell.add_paragraph()
        added.paragraph_format.left_indent = Emu((indent + hang) * _PIXEL)
        return added

    first.paragraph_format.left_indent = Emu((indent + hang) * _PIXEL)
    if entry.kind in SIGNS:
        line, paper, ink = FRAMES[entry.kind]
        _write(first, SIGNS[entry.kind], bold=True, ink=ink[1:])
        first.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _frame(first, "single", line)
        _add(first._p.get_or_add_pPr(), "shd", before=_LATER, val="clear", fill=paper[1:])
        first.paragraph_format.space_before = Pt(6)
        _frame(first := paragraph(), "single", line)
        first.paragraph_format.space_after = Pt(6)
    else:
        first.paragraph_format.first_line_indent = Emu(-hang * _PIXEL)
        first.paragraph_format.tab_stops.add_tab_stop(Emu((indent + 20) * _PIXEL))
        _write(first, "\t" if entry.heads and not entry.blank else f"{BOX}\t")
        _write(first, f"{entry.number}\t", bold=True)
    _write(first, entry.text, bold=entry.heads)
    if entry.time:
        _write(first, f" ({entry.time})", size=8.5, ink="444444")
    for detail in entry.details:
        _write(paragraph(), detail, size=8.5, ink="444444")
    if entry.blank:
        _write(blank := paragraph(), entry.blank)
        blank.paragraph_format.space_before = Pt(8 if "__" in entry.blank else 2)
    for heading, text in entry.alerts:
        _write(alert := paragraph(), f"{heading}: ", size=9, bold=True)
        _write(alert, text, size=9)
        _frame(alert, "dashed", 1)
    for picture in entry.pictures:
        across, down = picture.fitted(room - indent - hang - 20, PICTURE_HEIGHT)
        paragraph().add_run().add_picture(io.BytesIO(picture.data), across * _PIXEL, down * _PIXEL)


def _frame(paragraph: Paragraph, style: str, pixels: int) -> None:
    paragraph.paragraph_format.right_indent = Pt(4)
    borders = _add(paragraph._p.get_or_add_pPr(), "pBdr", before=_LATER)
    for side in _SIDES:
        _add(borders, side, val=style, sz=str(6 * pixels), space="2", color="000000")


def _write(paragraph: Paragraph, text: str, size: float = 0, bold: bool = False, ink: str = "") -> None:
    font = paragraph.add_run(text).font
    font.bold, font.size = bold or None, Pt(size) if size else None
    if ink:
        font.color.rgb = RGBColor.from_string(ink)


def _add(parent: BaseOxmlElement, tag: str, before: Sequence[str] = (), **values: str) -> BaseOxmlElement:
    element: BaseOxmlElement = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): v for name, v in values.items()})
    later = (at for at, child in enumerate(parent) if child.tag in map(qn, before))
    parent.insert(next(later, len(parent)), element)
    return element
