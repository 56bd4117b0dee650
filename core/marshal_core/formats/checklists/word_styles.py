"""The page and the named styles of a checklist in Word."""

from __future__ import annotations

from collections.abc import Sequence

from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Emu, Mm, Pt, RGBColor

from marshal_core.formats.checklists.sheet import (
    ACCENT,
    FRAMES,
    GREY,
    HEADING_POINTS,
    LABEL_WIDTH,
    MARGIN,
    RULE,
    TINT,
    Checklist,
)
from marshal_core.model.procedures import StepKind

PIXEL = 9525  # in EMU
SIDES = ("top", "left", "bottom", "right")
FIXED_FONT = "Consolas"
DEEPEST_HEADING = 9
# The style of each kind of passage that has one of its own. Each is its name and its id.
KIND_STYLES = {
    StepKind.TEXT: "Step",
    StepKind.WARNING: "Warning",
    StepKind.CAUTION: "Caution",
    StepKind.NOTE: "Note",
    StepKind.CODE: "Code",
}
COLUMN = "Column"
# Each style's size, its room above and below, its ink, and whether it is bold.
_STYLES: dict[str, tuple[float, float, float, str, bool]] = {
    "Normal": (10, 2, 3, "#000000", False),
    "Title": (20, 0, 3, ACCENT, True),
    **{
        f"Heading {level}": (HEADING_POINTS[:level][-1], max(17 - 3 * level, 8), 3, ACCENT, True)
        for level in range(1, DEEPEST_HEADING + 1)
    },
    "Caption": (9, 2, 3, GREY, False),
    "Step": (10, 3, 3, "#000000", False),
    "Lead": (10, 5, 3, "#000000", True),
    **dict.fromkeys(("Warning", "Caution", "Note"), (10, 6, 6, "#000000", False)),
    "Code": (8.5, 4, 4, "#000000", False),
    "Item": (10, 0, 2, "#000000", False),
    "Fact": (10, 0, 3, "#000000", False),
    "Detail": (8.5, 0, 2, GREY, False),
    "Alert": (9, 3, 3, "#000000", False),
    "Cell": (9, 2, 2, "#000000", False),
    "Head": (9, 2, 2, "#000000", True),
    COLUMN: (10, 2, 2, "#ffffff", True),
    "Gap": (4, 0, 0, "#000000", False),
}
# Word refuses a paragraph whose properties are out of order. These come after its borders and shading.
_LATER = ("w:shd", "w:tabs", "w:spacing", "w:ind", "w:contextualSpacing", "w:jc", "w:outlineLvl", "w:rPr")


def prepare(document: Document, sheet: Checklist) -> None:
    """Give a new document its styles, its paper, and the head and foot of its pages."""
    properties = document.core_properties
    properties.title, properties.author, properties.comments = sheet.title[:255], "", ""
    properties.last_modified_by = ""
    _add_styles(document)
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, sheet.page)
    page.orientation = WD_ORIENT.LANDSCAPE if sheet.landscape else WD_ORIENT.PORTRAIT
    page.left_margin = page.right_margin = Mm(MARGIN)
    page.top_margin = page.bottom_margin = Mm(20)
    page.header_distance = page.footer_distance = Mm(10)
    header, footer = page.header.paragraphs[0], page.footer.paragraphs[0]
    header.style = footer.style = document.styles["Detail"]
    header.paragraph_format.tab_stops.add_tab_stop(Emu(sheet.width * PIXEL), WD_TAB_ALIGNMENT.RIGHT)
    title = sheet.running_title
    header.add_run(f"{title if len(title) <= 70 else title[:69] + '…'}\t")
    header.add_run(sheet.status).bold = sheet.draft
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for words, field in (("Page ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        add(footer._p, "fldSimple", instr=field).append(footer.add_run("1")._r)


def _add_styles(document: Document) -> None:
    styles, properties = document.styles, {}
    for name, (size, above, below, ink, bold) in _STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's own fonts and borders would outweigh these.
        for own in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            own.getparent().remove(own)
        style.base_style, style.quick_style = None if name == "Normal" else styles["Normal"], True
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold = FIXED_FONT if name == "Code" else "Arial", Pt(size), bold or None
        font.color.rgb = RGBColor.from_string(ink[1:])
        layout.space_before, layout.space_after, layout.line_spacing = Pt(above), Pt(below), 1.05
        properties[name] = style.element.get_or_add_pPr()
    for name in ("Lead", "Warning", "Caution", "Note", "Detail", "Alert"):
        styles[name].next_paragraph_style = styles["Step"]
    facts = styles["Fact"].paragraph_format
    facts.left_indent, facts.first_line_indent = Emu(LABEL_WIDTH * PIXEL), Emu(-LABEL_WIDTH * PIXEL)
    for kind, (pixels, _, _) in FRAMES.items():
        _border(properties[KIND_STYLES[kind]], SIDES, "single", pixels, "#000000")
    _border(properties["Alert"], SIDES, "dashed", 1, "#000000")
    _border(properties["Note"], ["left"], "single", 3, ACCENT)
    _border(properties["Heading 1"], ["bottom"], "single", 1, RULE)
    for name in ("Note", "Code"):
        add(properties[name], "shd", before=_LATER, val="clear", fill=TINT[1:])


def _border(properties: BaseOxmlElement, sides: Sequence[str], line: str, pixels: int, ink: str) -> None:
    borders = add(properties, "pBdr", before=_LATER)
    for side in sides:
        add(borders, side, val=line, sz=str(6 * pixels), space="3", color=ink[1:])


def add(parent: BaseOxmlElement, tag: str, before: Sequence[str] = (), **values: object) -> BaseOxmlElement:
    """A new child in Word's namespace: the last, or else ahead of any of some others."""
    element: BaseOxmlElement = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in values.items()})
    if before and (later := [child for child in parent if child.tag in map(qn, before)]):
        later[0].addprevious(element)
    else:
        parent.append(element)
    return element
