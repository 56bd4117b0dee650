"""A checklist as a Word document, in named styles that a reviewer can go on writing in."""

from __future__ import annotations

import io
from collections.abc import Sequence
from itertools import count, groupby
from typing import NamedTuple

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from msgspec import structs

from marshal_core.formats.checklists.sheet import (
    ACCENT,
    BOX_WIDTH,
    FRAMES,
    GREY,
    ITEM,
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
    entries,
    material_widths,
)
from marshal_core.formats.checklists.word_styles import (
    COLUMN,
    DEEPEST_HEADING,
    FIXED_FONT,
    KIND_STYLES,
    PIXEL,
    SIDES,
    add,
    prepare,
)
from marshal_core.formats.returns.lines import Origin, Part, Written, section_origin
from marshal_core.model.procedures import StepKind
from marshal_core.model.spans import Span, Spans, Style, unscripted
from marshal_core.model.tables import Table, extents

TWIPS = 15  # in a CSS pixel
_LINK_INK = "#1a56a8"
# In the order that Word wants.
_EMPHASES = {Style.BOLD: "b", Style.ITALIC: "i", Style.STRIKE: "strike"}


class _Area(NamedTuple):
    """The body or a cell that is being written in, its width, and whether it stays with what follows."""

    element: BaseOxmlElement
    room: int
    leads: bool = False


def word(sheet: Checklist) -> Written:
    """The checklist as a Word file."""
    return _WordWriter(sheet).written()


class _WordWriter:
    """A Word document that is being written. python-docx's own tables take quadratic time to fill."""

    def __init__(self, sheet: Checklist) -> None:
        self._sheet, self._document = sheet, docx.Document()
        self._origins: list[Origin] = []
        self._ids = count(1)
        self._materials: BaseOxmlElement | None = None  # the table that the last line is, if it lists them

    def written(self) -> Written:
        sheet, element = self._sheet, self._document.element.body
        prepare(self._document, sheet)
        element.remove(page := element.sectPr)
        body = _Area(element, sheet.width)
        self._words(self._line(body, "Title", Origin(Part.TITLE)), (Span(sheet.title),))
        self._run(self._line(body, "Normal"), Span(sheet.status, Style.BOLD if sheet.draft else Style.PLAIN))
        self._sections(body, sheet.before)
        self._line(body, "Gap")
        for in_columns, rows in sheet.parts():
            if in_columns:
                self._columns(body, rows)
            else:
                for entry in entries(rows):
                    self._entry(body, entry)
        self._line(body, "Normal")
        self._sections(body, sheet.after)
        element.append(page)
        self._document.save(file := io.BytesIO())
        return Written(file.getvalue(), self._origins)

    def _sections(self, area: _Area, sections: Sequence[Section]) -> None:
        for heading, lines in sections:
            paragraph = self._line(area, "Fact", section_origin(heading))
            self._run(paragraph, Span(f"{heading}\t", Style.BOLD), GREY)
            self._run(paragraph, Span("\n".join(lines)))

    def _columns(self, body: _Area, rows: Sequence[Row]) -> None:
        names = self._sheet.columns
        table = _table(body, [body.room // len(names)] * len(names), ("bottom", "insideH", "insideV"))
        heading = _table_row(table, "tblHeader")
        for name in names:
            cell = _cell(heading, body.room // len(names), fill=ACCENT)
            self._run(self._line(_Area(cell, 0, True), COLUMN), Span(name))
        for row in rows:
            added, room = _table_row(table, "cantSplit"), body.room // len(row)
            leads = any(entry and entry.stays_with_next for entry in row)
            for entry in row:
                is_everybodys = len(row) < len(names) and entry and entry.number
                cell = _cell(added, room, len(names) // len(row), TINT if is_everybodys else "")
                area, self._materials = _Area(cell, room - 16, leads), None
                if entry:
                    self._entry(area, entry)
                else:
                    self._line(area, "Step")
        self._line(body, "Gap")

    def _entry(self, area: _Area, entry: ChecklistItem) -> None:
        entry = entry._replace(indent=min(entry.indent, area.room // 3))
        last = area._replace(leads=area.leads or entry.stays_with_next)
        area = area._replace(leads=last.leads or bool(entry.table or entry.pictures or entry.blank))
        left, own = entry.indent + entry.hang, Origin(places=(entry.place,))
        if entry.kind is StepKind.FIGURE:
            self._pictures(area, entry)
        if entry.cells:
            self._material(area, entry)
        elif entry.spans or entry.kind not in (StepKind.TABLE, StepKind.FIGURE):
            self._own_words(last if entry.kind is StepKind.FIGURE else area, entry)
        if entry.table:
            self._grid(area, entry, entry.table)
        for detail in ([f"Takes {entry.time}"] if entry.time else []) + entry.details:
            self._run(self._line(area, "Detail", own, left), Span(detail))
        if entry.blank:
            self._run(self._line(last, "Step", own, left), Span(entry.blank))
        for heading, text in entry.alerts:
            self._words(self._line(last, "Alert", own, left), (Span(f"{heading}: ", Style.BOLD), Span(text)))
        if entry.kind is not StepKind.FIGURE:
            self._pictures(last, entry)

    def _own_words(self, area: _Area, entry: ChecklistItem) -> None:
        origin = Origin(Part.WORDS, (entry.place,))
        paragraph = self._line(area, _style(entry), origin, entry.indent + entry.hang, entry.hang)
        if entry.anchor:
            add(paragraph, "bookmarkStart", id=(number := next(self._ids)), name=bookmark(entry))
            add(paragraph, "bookmarkEnd", id=number)
        if entry.number:
            tabs = add(paragraph[0], "tabs", before=["w:ind"])
            add(tabs, "tab", val="left", pos=(entry.indent + BOX_WIDTH) * TWIPS)
            self._words(paragraph, (Span(f"{entry.box}\t"), Span(entry.number, Style.BOLD), Span("\t")))
        elif entry.marker:
            self._run(paragraph, Span(f"{entry.marker}\t"))
        elif entry.kind in SIGNS:
            _, paper, ink = FRAMES.get(entry.kind, (0, "", ""))
            self._run(paragraph, Span(SIGNS[entry.kind], Style.BOLD), ink, paper)
            self._run(paragraph, Span("\n" if paper else "  "))
        self._words(paragraph, entry.spans)

    def _material(self, area: _Area, entry: ChecklistItem) -> None:
        """A row more in the table just above, or in a new one."""
        widths = material_widths(entry, area.room - entry.indent)
        rows = [(("Cell", entry.spans), *(("Cell", (Span(said),)) for _, said in entry.cells))]
        if entry.opens:
            rows.insert(0, tuple(("Head", (Span(name),)) for name in (ITEM, *dict(entry.cells))))
        if (table := None if entry.opens else self._materials) is None:
            table = _table(area, widths, ("bottom", "insideH"), entry.indent)
            self._origins.append(Origin(Part.MATERIALS, skipped=int(entry.opens)))
            self._line(area, "Gap")
        origin, self._materials = self._origins[-2], table
        self._origins[-2] = structs.replace(origin, places=(*origin.places, entry.place))
        for row in rows:
            added = _table_row(table, "tblHeader" if row[0][0] == "Head" else "cantSplit")
            for (style, spans), width in zip(row, widths, strict=True):
                cell = _cell(added, width, fill=TINT if style == "Head" else "")
                self._words(_paragraph(_Area(cell, width, style == "Head"), style), spans)

    def _grid(self, area: _Area, entry: ChecklistItem, content: Table) -> None:
        widths = column_widths(content, area.room - entry.indent - entry.hang)
        table = _table(area, widths, (*SIDES, "insideH", "insideV"), entry.indent + entry.hang)
        rows = [
            _table_row(table, "tblHeader" if at < content.header else "cantSplit")
            for at in range(len(content.rows))
        ]
        pieces = sorted(
            (at, each.column, each)
            for each in extents(content)
            for at in range(each.row, each.row + each.rows)
        )
        for at, left, extent in pieces:
            heads, width = at < content.header, sum(widths[left : left + extent.columns])
            merge = "" if extent.rows == 1 else "restart" if at == extent.row else "continue"
            cell = _cell(rows[at], width, extent.columns, TINT if heads else "", merge)
            paragraph = _paragraph(_Area(cell, width, heads), "Head" if heads else "Cell")
            self._words(paragraph, extent.spans if at == extent.row else ())
        self._origins.append(Origin(Part.TABLE, (entry.place,)))
        self._line(area, "Gap")

    def _pictures(self, area: _Area, entry: ChecklistItem) -> None:
        if not entry.pictures:
            return
        paragraph = self._line(area, "Normal", Origin(places=(entry.place,)), entry.indent + entry.hang)
        for path, picture in entry.pictures.items():
            across, down = (PIXEL * side for side in picture.fitted(*entry.frame(area.room)))
            inline = self._document.part.new_pic_inline(io.BytesIO(picture.data), across, down)
            add(add(paragraph, "r"), "drawing").append(inline)
            self._run(paragraph, Span(" "))
            self._origins.append(Origin(Part.PICTURE, (entry.place,), path))

    def _line(
        self, area: _Area, style: str, origin: Origin | None = None, left: int = 0, hang: int = 0
    ) -> BaseOxmlElement:
        """A new paragraph outside the author's tables."""
        self._origins.append(origin or Origin())
        self._materials = None
        paragraph = _paragraph(area, style)
        if left:
            add(paragraph[0], "ind", left=left * TWIPS, hanging=hang * TWIPS)
        return paragraph

    def _words(self, paragraph: BaseOxmlElement, spans: Spans) -> None:
        for leads_to, group in groupby(spans, lambda span: address(span.target)):
            parent = add(paragraph, "hyperlink") if leads_to else paragraph
            if leads_to.startswith("#"):
                parent.set(qn("w:anchor"), leads_to[1:])
            elif leads_to:
                parent.set(
                    qn("r:id"), self._document.part.relate_to(leads_to, RELATIONSHIP_TYPE.HYPERLINK, True)
                )
            for span in group:
                self._run(parent, span, _LINK_INK if leads_to else "")

    def _run(self, parent: BaseOxmlElement, span: Span, ink: str = "", paper: str = "") -> None:
        run = add(parent, "r")
        if span.style or ink:
            looks = add(run, "rPr")
            if span.style & Style.CODE:
                add(looks, "rFonts", ascii=FIXED_FONT, hAnsi=FIXED_FONT)
            for tag in (tag for style, tag in _EMPHASES.items() if span.style & style):
                add(looks, tag)
            if ink:
                add(looks, "color", val=ink[1:])
            if span.style & Style.UNDERLINE:
                add(looks, "u", val="single")
            if paper:
                add(looks, "shd", val="clear", fill=paper[1:])
            if span.style & (Style.SUB | Style.SUPER):
                add(looks, "vertAlign", val="superscript" if span.style & Style.SUPER else "subscript")
        run.text = unscripted(span)


def _style(entry: ChecklistItem) -> str:
    if entry.level:
        return f"Heading{min(entry.level, DEEPEST_HEADING)}"
    if entry.kind in (StepKind.TABLE, StepKind.FIGURE):
        return "Caption"
    if entry.number and entry.heads:
        return "Lead"
    return KIND_STYLES.get(
        StepKind.TEXT if entry.number else entry.kind, "Item" if entry.marker else "Normal"
    )


def _paragraph(area: _Area, style: str) -> BaseOxmlElement:
    paragraph = add(area.element, "p")
    add(properties := add(paragraph, "pPr"), "pStyle", val=style)
    if area.leads:
        add(properties, "keepNext")
    return paragraph


def _table(area: _Area, widths: Sequence[int], rules: Sequence[str], indent: int = 0) -> BaseOxmlElement:
    table = add(area.element, "tbl")
    properties = add(table, "tblPr")
    add(properties, "tblW", w=sum(widths) * TWIPS, type="dxa")
    add(properties, "tblInd", w=indent * TWIPS, type="dxa")
    borders = add(properties, "tblBorders")
    for side in rules:
        add(borders, side, val="single", sz=4, color=RULE[1:])
    add(properties, "tblLayout", type="fixed")
    margins = add(properties, "tblCellMar")
    for side in ("left", "right"):
        add(margins, side, w=5 * TWIPS, type="dxa")
    grid = add(table, "tblGrid")
    for width in widths:
        add(grid, "gridCol", w=width * TWIPS)
    return table


def _table_row(table: BaseOxmlElement, setting: str) -> BaseOxmlElement:
    row = add(table, "tr")
    add(add(row, "trPr"), setting)
    return row


def _cell(
    row: BaseOxmlElement, width: int, span: int = 1, fill: str = "", merge: str = ""
) -> BaseOxmlElement:
    cell = add(row, "tc")
    properties = add(cell, "tcPr")
    add(properties, "tcW", w=width * TWIPS, type="dxa")
    if span > 1:
        add(properties, "gridSpan", val=span)
    if merge:
        add(properties, "vMerge", val=merge)
    if fill:
        add(properties, "shd", val="clear", fill=fill[1:])
    return cell
