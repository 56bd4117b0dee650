"""A Word document's paragraphs, with the numbers that Word shows beside them."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn
from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.archives import parts
from marshal_core.formats.procedures.blocks import Block, marked, signal
from marshal_core.formats.procedures.tables import table_blocks
from marshal_core.formats.text import read_bytes, visible
from marshal_core.model.errors import FileError

# An lxml element. python-docx's own objects skip content controls, tracked insertions and text boxes.
Element = Any

_TWIPS_A_CHARACTER = 120
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {qn("w:pPr"), qn("w:del"), qn("w:moveFrom"), qn("w:txbxContent"), _FALLBACK}
_PICTURES = {qn("a:blip"): qn("r:embed"), "{urn:schemas-microsoft-com:vml}imagedata": qn("r:id")}
_FIRST_COUNTS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


def word_blocks(path: Path, pictures: dict[str, bytes]) -> Iterator[Block]:
    """As the document reads with its tracked changes accepted. `pictures` gains those that it embeds."""
    data = read_bytes(path)
    try:
        xml = (part for _, part in parts(path, data) if part.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"))
        limits.XML_TAGS.check(path, sum(part.count(b"<") - part.count(b"</") for part in xml))
        document = docx.Document(io.BytesIO(data))
        reader, body = _Document(document, pictures), document.element.body
    # python-docx takes each part to be what it is said to be, and fails in these ways where one is not.
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError, AttributeError, TypeError) as error:
        cause = "This is not a Word document, or it has a password. Save it again as .docx, without one."
        raise FileError(path, cause) from error
    return reader.blocks(() if body is None else body)


class _Document:
    def __init__(self, document: Any, pictures: dict[str, bytes]) -> None:
        self._parts, self._pictures = document.part.related_parts, pictures
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._levels: dict[tuple[str, str], Element] = {}
        for part in self._parts.values():
            if part.content_type.endswith(".numbering+xml"):
                self._read_lists(part.element)

    def blocks(self, container: Element) -> Iterator[Block]:
        for element in container:
            if element.tag == qn("w:p"):
                yield from self._paragraph(element)
            elif element.tag == qn("w:tbl"):
                rows = [row for row in _below(element, "w:tr") if _find(row, "w:trPr/w:del") is None]
                yield from table_blocks([[[*self.blocks(c)] for c in _below(row, "w:tc")] for row in rows])
            elif element.tag not in _UNSEEN:
                yield from self.blocks(element)

    def _read_lists(self, numbering: Element) -> None:
        abstract = {each.get(qn("w:abstractNumId")): each for each in numbering.findall(qn("w:abstractNum"))}
        for instance in numbering.findall(qn("w:num")):
            for source in (abstract.get(_value(instance, "w:abstractNumId")), instance):
                for level in () if source is None else source.iter(qn("w:lvl")):
                    self._levels[instance.get(qn("w:numId")), level.get(qn("w:ilvl"))] = level

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        lineage = [paragraph, *self._ancestry(_value(paragraph, "w:pPr/w:pStyle"))]
        style = (_value(lineage[1], "w:name") or "").lower() if lineage[1:] else ""
        if style.startswith("toc"):
            return
        seen = list(_visible(paragraph))
        text = "".join(e.text or "" if e.tag == qn("w:t") else _CHARACTERS.get(e.tag, "") for e in seen)
        marker, level = self._numbering(lineage)
        indent = _indent([paragraph, *level, *lineage[1:]])
        outline = _inherited(lineage, "w:pPr/w:outlineLvl") or "9"
        heading = 1 if style == "title" else int(outline) + 2 if outline in list("012345678") else 0
        kind = next(filter(None, (signal(word)[0] for word in style.split())), None)
        pictures = tuple(self._picture(e.get(_PICTURES[e.tag])) for e in seen if e.tag in _PICTURES)
        for at, line in enumerate(visible(text).split("\n")):
            typed = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            block = Block(line.strip(), marker) if marker and not at else marked(line.strip())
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
        hidden = len(child) and _value(child, "w:rPr/w:vanish", "1") in ("1", "true", "on")
        if child.tag not in _UNSEEN and not hidden:
            yield child
            yield from _visible(child)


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
