"""A Word document's paragraphs, with the numbers that Word shows beside them."""

from __future__ import annotations

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.documents.blocks import TextBlock, marked, signal
from marshal_core.formats.documents.glyphs import in_font, raised, without_fonts
from marshal_core.formats.documents.tables import table_blocks
from marshal_core.formats.files import parts, read_bytes, visible
from marshal_core.model.errors import FileError

# An lxml element. python-docx's own objects skip content controls, tracked insertions and text boxes.
Element = Any

_TWIPS_A_CHARACTER = 120
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {qn("w:pPr"), qn("w:del"), qn("w:moveFrom"), qn("w:txbxContent"), _FALLBACK}
_PICTURES = {qn("a:blip"): qn("r:embed"), "{urn:schemas-microsoft-com:vml}imagedata": qn("r:id")}
_ON = ("1", "true", "on")
_NOTES = {qn("w:footnoteReference"): qn("w:footnote"), qn("w:endnoteReference"): qn("w:endnote")}
_FORMULAS = {
    qn(f"m:{tag}"): form
    for tag, form in {"num": "({})/", "den": "({})", "sup": "^({})", "d": "({})", "rad": "√({})"}.items()
}
_FIRST_COUNTS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def word_blocks(path: Path, pictures: dict[str, bytes]) -> Iterator[TextBlock]:
    """The document's paragraphs, with its tracked changes accepted. `pictures` gains those that it embeds."""
    data = read_bytes(path)
    try:
        xml = (part for _, part in parts(path, data) if part.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"))
        limits.XML_TAGS.check(path, sum(part.count(b"<") - part.count(b"</") for part in xml))
        document = docx.Document(io.BytesIO(data))
        reader, body = _WordDocument(document, pictures), document.element.body
    # python-docx takes each part to be what it is said to be, and fails in these ways where one is not.
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError, AttributeError, TypeError) as error:
        cause = "This is not a Word document, or it has a password. Save it again as .docx, without one."
        raise FileError(path, cause) from error
    return reader.blocks(() if body is None else body)


class _WordDocument:
    """A Word document that is being read, with its styles, lists and footnotes."""

    def __init__(self, document: Any, pictures: dict[str, bytes]) -> None:
        self._parts, self._pictures = document.part.related_parts, pictures
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._levels: dict[tuple[str, str], Element] = {}
        self._counts: Counter[str] = Counter()
        self._notes: dict[tuple[str, str], str] = {}
        for part in self._parts.values():
            if part.content_type.endswith((".footnotes+xml", ".endnotes+xml")):
                for note in parse_xml(part.blob):
                    said = ("".join(map(_characters, _visible(p))) for p in note.iter(qn("w:p")))
                    self._notes[note.tag, note.get(qn("w:id"))] = " ".join(" ".join(said).split())
            if part.content_type.endswith(".numbering+xml"):
                self._read_lists(part.element)

    def blocks(self, container: Element) -> Iterator[TextBlock]:
        for element in container:
            if element.tag == qn("w:p"):
                yield from self._paragraph(element)
            elif element.tag == qn("w:tbl"):
                rows = [row for row in _below(element, "w:tr") if _find(row, "w:trPr/w:del") is None]
                yield from table_blocks(self._cells(rows))
            elif element.tag not in _UNSEEN:
                yield from self.blocks(element)

    def _cells(self, rows: list[Element]) -> list[list[list[TextBlock]]]:
        """A few words in a cell that spans several rows, such as "30 cycles", hold for each of them."""
        table: list[list[list[TextBlock]]] = []
        for row in rows:
            cells = list(_below(row, "w:tc"))
            read = [[*self.blocks(cell)] for cell in cells]
            for at in range(1, len(read)) if table and len(table[-1]) == len(read) else ():
                merged = _value(cells[at], "w:tcPr/w:vMerge", "continue") == "continue"
                if merged and sum(len(block.text.split()) for block in table[-1][at]) <= 3:
                    read[at] = [*table[-1][at], *(block for block in read[at] if block.text)]
            table.append(read)
        return table

    def _read_lists(self, numbering: Element) -> None:
        abstract = {each.get(qn("w:abstractNumId")): each for each in numbering.findall(qn("w:abstractNum"))}
        for instance in numbering.findall(qn("w:num")):
            for source in (abstract.get(_value(instance, "w:abstractNumId")), instance):
                for level in () if source is None else source.iter(qn("w:lvl")):
                    self._levels[instance.get(qn("w:numId")), level.get(qn("w:ilvl"))] = level

    def _paragraph(self, paragraph: Element) -> Iterator[TextBlock]:
        lineage = [paragraph, *self._ancestry(_value(paragraph, "w:pPr/w:pStyle"))]
        style = (_value(lineage[1], "w:name") or "").lower() if lineage[1:] else ""
        if style.startswith("toc"):
            return
        seen = list(_visible(paragraph))
        text = without_fonts("".join(_characters(e) or self._note(e) for e in seen))
        marker, level = self._numbering(lineage)
        number = self._count(lineage, level[0]) if marker[:1] == "1" else ""
        indent = _indent([paragraph, *level, *lineage[1:]])
        outline = _inherited(lineage, "w:pPr/w:outlineLvl") or "9"
        heading = 1 if style == "title" else int(outline) + 2 if outline in list("012345678") else 0
        kind = next(filter(None, (signal(word)[0] for word in style.split())), None)
        pictures = tuple(self._picture(e.get(_PICTURES[e.tag])) for e in seen if e.tag in _PICTURES)
        for at, line in enumerate(visible(text).split("\n")):
            typed = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            block = (
                TextBlock(line.strip(), marker, number=number) if marker and not at else marked(line.strip())
            )
            yield structs.replace(
                block,
                text=re.sub(r"\s+", " ", block.text),
                indent=indent + typed,
                heading=heading,
                kind=None if at else kind,
                runs_on=at > 0,
                pictures=() if at else pictures,
            )
        for element in seen:
            for box in element.findall(qn("w:txbxContent")):
                yield from self.blocks(box)

    def _note(self, element: Element) -> str:
        note = element.tag in _NOTES and self._notes.get((_NOTES[element.tag], element.get(qn("w:id"))))
        return f" [{note}]" if note else ""

    def _count(self, lineage: list[Element], level: Element) -> str:
        """The number beside an item at the top of its list."""
        self._counts[name := _inherited(lineage, "w:pPr/w:numPr/w:numId") or ""] += 1
        start = _value(level, "w:start") or ""
        return str(self._counts[name] + (int(start[:4]) - 1 if start.isdecimal() else 0))

    def _numbering(self, lineage: list[Element]) -> tuple[str, list[Element]]:
        """A marker in the style of the paragraph's list level, and that level. The count tells nothing."""
        number, depth = (_inherited(lineage, f"w:pPr/w:numPr/w:{name}") for name in ("numId", "ilvl"))
        if depth is None:
            styles = {style.get(qn("w:styleId")) for style in lineage[1:]}
            own = (
                d
                for (n, d), each in self._levels.items()
                if n == number and _value(each, "w:pStyle") in styles
            )
            depth = next(own, "0")
        if number in (None, "0"):
            return "", []
        if (level := self._levels.get((number or "", depth))) is None:
            return f"§{depth}", []
        form, pattern = _value(level, "w:numFmt"), _value(level, "w:lvlText") or ""
        if form == "none":
            return "", [level]
        if form == "bullet" or depth != "0":
            return ("•" if depth == "0" else f"§{depth}"), [level]
        return f"{_FIRST_COUNTS.get(form or '', '1')}{')' if pattern.endswith(')') else '.'}", [level]

    def _ancestry(self, name: str | None) -> list[Element]:
        styles: list[Element] = []
        while name and (style := self._styles.get(name)) is not None and style not in styles:
            styles.append(style)
            name = _value(style, "w:basedOn")
        return styles

    def _picture(self, link: str | None) -> str:
        if (part := self._parts.get(link)) is None:
            return "(linked, not embedded)"
        self._pictures[name := Path(part.partname).name] = part.blob
        return name


def _visible(element: Element) -> Iterator[Element]:
    for child in element:
        looks = child.find(qn("w:rPr")) if len(child) else None
        hidden = looks is not None and any(
            _value(looks, look, "1") in _ON for look in ("w:vanish", "w:strike", "w:dstrike")
        )
        if child.tag not in _UNSEEN and not hidden:
            yield child
            yield from _visible(child)


def _characters(element: Element) -> str:
    if element.tag == qn("w:t"):
        if (looks := element.getparent().find(qn("w:rPr"))) is None:
            return element.text or ""
        fonts = _find(looks, "w:rFonts")
        text = in_font(element.text or "", "" if fonts is None else fonts.get(qn("w:ascii"), ""))
        return raised(text) if _value(looks, "w:vertAlign") == "superscript" else text
    if element.tag == qn("w:sym") and re.fullmatch(
        "[0Ff]0[0-9A-Fa-f]{2}", code := element.get(qn("w:char"), "")
    ):
        return in_font(chr(int(code, 16)), element.get(qn("w:font"), ""))
    return _formula(element) if element.tag == qn("m:oMath") else _CHARACTERS.get(element.tag, "")


def _formula(element: Element) -> str:
    """An equation on one line."""
    if element.tag == qn("m:t"):
        return element.text or ""
    inner = "".join(_formula(child) for child in element if child.tag not in _UNSEEN)
    return _FORMULAS.get(element.tag, "{}").format(inner) if inner else ""


def _below(element: Element, tag: str) -> Iterator[Element]:
    """Its rows or cells, also those that a content control wraps."""
    for child in element:
        yield from [child] if child.tag == qn(tag) else _below(child, tag)


def _indent(lineage: list[Element]) -> int:
    for element in lineage:
        if (found := _find(element, "w:pPr/w:ind")) is not None:
            left = found.get(qn("w:left")) or found.get(qn("w:start")) or ""
            if left.isdecimal() and len(left) < 9:
                return int(left) // _TWIPS_A_CHARACTER
    return 0


def _inherited(lineage: list[Element], path: str) -> str | None:
    return next((value for element in lineage if (value := _value(element, path)) is not None), None)


def _value(element: Element, path: str, bare: str | None = None) -> str | None:
    return None if (found := _find(element, path)) is None else found.get(qn("w:val"), bare)


def _find(element: Element, path: str) -> Element | None:
    return element.find("/".join(map(qn, path.split("/"))))
