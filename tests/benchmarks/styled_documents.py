"""Procedures in several house styles, as Word files, with what each passage is.

A line in styled/ is a label, a way of setting and a text. The label + is an instruction, ! a warning
or a caution, and - anything else. In a table, ; parts the cells and // the rows.
"""

from pathlib import Path

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm

SOURCES = sorted(Path(__file__).with_name("styled").glob("*.txt"))
STYLES = {
    "title": "Title",
    "h1": "Heading 1",
    "h2": "Heading 2",
    "bullet": "List Bullet",
    "number": "List Number",
}


def passages(source):
    """Each passage's label, way of setting and text."""
    lines = source.read_text("utf-8").splitlines()[1:]
    return [(line[0], *(part.strip() for part in line[1:].split("|", 1))) for line in lines]


def write_styled(source, file):
    document, table = docx.Document(), None
    _lay_out(document.sections[0], source.read_text("utf-8").splitlines()[0])
    for _, setting, text in passages(source):
        if setting in ("table", "row"):
            rows = [row.split(";") for row in text.split("//")]
            if table is None or setting == "table":
                table = document.add_table(0, 0, "Table Grid")
                for _ in rows[0]:
                    table.add_column(Cm(3.4))
            for row in rows:
                for cell, words in zip(table.add_row().cells, row, strict=True):
                    cell.text = words.strip()
        else:
            table, paragraph = None, document.add_paragraph(style=STYLES.get(setting))
            paragraph.add_run(text).bold = setting == "bold" or None
            if setting == "indent":
                paragraph.paragraph_format.left_indent = Cm(1)
    document.save(file)


def _lay_out(section, layout):
    section.page_height, section.page_width = Cm(19), Cm(21)  # so that each document runs over a page's end
    if "columns" in layout:
        section._sectPr.find(qn("w:cols")).set(qn("w:num"), "2")
    if "header" in layout:
        section.header.paragraphs[0].text = "Northgate Works\tControlled copy\tIssue 2"
        number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
        section.footer.paragraphs[0].text = "Check the register before you use a printed copy. Page "
        section.footer.paragraphs[0]._p.append(number)
