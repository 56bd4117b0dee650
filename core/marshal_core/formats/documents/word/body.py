"""A Word document's paragraphs and tables, with its notes, text boxes, headers and footers."""

from __future__ import annotations

import email
import email.policy
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, groupby
from pathlib import Path

from msgspec import structs

from marshal_core.formats.documents.blocks import (
    NOTICE_ROLES,
    Block,
    BlockCell,
    Role,
    doubted,
    left_out,
    marked,
    split,
    trimmed,
    worded,
)
from marshal_core.formats.documents.html import html_blocks
from marshal_core.formats.documents.markers import is_count
from marshal_core.formats.documents.paragraphs import is_empty
from marshal_core.formats.documents.signals import announced, from_margins, signal
from marshal_core.formats.documents.word import runs
from marshal_core.formats.documents.word.numbering import Numbering
from marshal_core.formats.documents.word.package import (
    Element,
    Package,
    attribute,
    children,
    find,
    name_of,
    qualified,
    value,
    whole,
)
from marshal_core.formats.documents.word.runs import RunReader, Words, all_text
from marshal_core.formats.documents.word.styles import Styles, first_indent, inherited
from marshal_core.model.errors import FileError
from marshal_core.model.spans import Span, Spans, Style, plain
from marshal_core.model.tables import Join

_TWIPS_A_CHARACTER = 120
_TAB, _LIST_INDENT = 6, 3  # in characters
MOST_COLUMNS = 63  # as in Word
_PAGE_NUMBER = re.compile(r" (?:\d+|[ivx]+)$", re.MULTILINE)
_CODE_STYLE = re.compile(r"\b(?:code|preformatted|verbatim|macro text)\b")


def word_blocks(path: Path, data: bytes, pictures: dict[str, bytes]) -> Iterator[Block]:
    """The document's passages. `pictures` gains those that it embeds."""
    try:
        package = Package(path, data)
        if (body := find(package.xml(package.main), "w:body")) is None:
            raise LookupError
        yield from _Document(package, pictures).blocks(body)
    except (zipfile.BadZipFile, LookupError, SyntaxError) as error:
        cause = "This is not a Word document, or it has a password. Save it again as .docx, without one."
        raise FileError(path, cause) from error


class _Document:
    """What all the parts of a Word document share."""

    def __init__(self, package: Package, pictures: dict[str, bytes]) -> None:
        self.package, self.pictures = package, pictures
        self.styles, self.numbering = Styles(package.sole("styles")), Numbering(package.sole("numbering"))
        self.notes = {
            (name_of(note), attribute(note, "w:id")): (part, note)
            for name in package.named("footnotes", "endnotes")
            for part in [_Part(self, name)]
            for note in package.xml(name)
        }

    def blocks(self, body: Element) -> Iterator[Block]:
        margins = (
            block
            for name in self.package.named("header", "footer")
            for block in _Part(self, name).blocks(self.package.xml(name))
        )
        yield from from_margins(margins)
        yield from _with_contents(_Part(self, self.package.main).blocks(body))
        for comment in children(self.package.sole("comments"), "w:comment"):
            yield left_out(all_text(comment), "A reviewer's comment is left out.")


class _Part:
    """A part of a document that holds text: its body, a header, or its footnotes."""

    def __init__(self, document: _Document, name: str) -> None:
        self._document, self._relations = document, document.package.relations(name)
        self._runs = RunReader(document.styles, self._relations)

    def blocks(self, container: Iterable[Element]) -> Iterator[Block]:
        words, last = Words(), None
        for element in unwrapped(container):
            if (name := name_of(element)) == "p":
                self._runs.read(last := element, words)
                if not self._joins_next(element, words):
                    yield from self._paragraph(element, words)
                    words, last = Words(), None
                continue
            if last is not None:
                yield from self._paragraph(last, words, counted=bool(words.spans))
                words, last = Words(), None
            if name == "tbl":
                yield self._table(element)
            elif name == "altChunk":
                yield from self._embedded(element)
            elif name == "sdt":
                yield left_out(all_text(element), runs.PROMPT)
            elif name in ("oMath", "oMathPara"):
                self._runs.read(paragraph := _paragraph_around(element), alone := Words())
                yield from self._paragraph(paragraph, alone)
            elif name not in ("del", "moveFrom"):
                yield left_out(all_text(element), f"Word's “{name}” is not read.")
        if last is not None:
            yield from self._paragraph(last, words, counted=bool(words.spans))

    def _joins_next(self, paragraph: Element, words: Words) -> bool:
        """Whether its end is deleted or hidden, or it is only the large first letter of the next."""
        mark, styles = find(paragraph, "w:pPr"), self._document.styles
        if find(mark, "w:rPr/w:del") is not None or find(mark, "w:rPr/w:moveFrom") is not None:
            words.doubts.append(runs.CHANGED)
            return True
        dropped = attribute(find(mark, "w:framePr"), "w:dropCap") in ("drop", "margin")
        return dropped or (styles.looks(styles.of(paragraph), mark).hidden and not words.spans)

    def _paragraph(self, paragraph: Element, words: Words, counted: bool = True) -> Iterator[Block]:
        styles = self._document.styles
        names = styles.names(style := styles.of(paragraph))
        if names and re.fullmatch(r"toc (?:\d|heading)", names[0]):
            words.omitted[runs.CONTENTS].append(plain(words.spans))
            words.spans.clear()
        lines = list(self._lines([paragraph, *styles.ancestry(style)], names, words)) if counted else []
        boxes = [list(self.blocks(box)) for box in words.boxes]
        warns = [any(block.role in NOTICE_ROLES or signal(block.text)[0] for block in box) for box in boxes]
        # A box floats beside its paragraph, and a warning is read first.
        yield from (block for box, first in zip(boxes, warns, strict=True) if first for block in box)
        yield from lines
        yield from (block for box, first in zip(boxes, warns, strict=True) if not first for block in box)
        for kind, name, mark in words.notes:
            part, note = self._document.notes.pop((kind, name), (self, ()))
            for block in part.blocks(note):
                yield announced(block, mark, lines[0].indent + 2 if lines else 0)
        for reason, texts in words.omitted.items():
            if "".join(texts).strip() or not reason.startswith(("Hidden", runs.CONTENTS)):
                yield left_out("".join(texts), reason)

    def _lines(self, lineage: Sequence[Element], names: Sequence[str], words: Words) -> Iterator[Block]:
        label = self._document.numbering.label(lineage)
        outline = whole(inherited(lineage, "w:pPr/w:outlineLvl"), 9)
        named = (int(found[1]) - 1 for name in names if (found := re.fullmatch(r"heading (\d)", name)))
        outline = outline if outline in range(9) else next(named, 9)
        role = _role(names)
        spans = _without_soft_hyphens(words)
        for name in words.pictures:
            self._document.pictures[name] = self._document.package.parts.get(name, b"")
        if role is Role.CODE:
            yield Block((Span(plain(spans)),), role=role, runs_on=True, indent=_indent(lineage))
            yield Block(pictures=tuple(words.pictures))
            return
        marker = label.text
        if marker and (signal(marker)[0] or (not is_count(marker) and re.search(r"[^\W\d]{2}", marker))):
            spans, marker = (Span(f"{marker} "), *spans), ""  # A label of words is part of the text.
        heading = outline + 2 if outline in range(9) else 0
        first = Block(
            marker=marker,
            level=label.level,
            indent=_indent([lineage[0], label.definition, *lineage[1:]]),
            heading=1 if role is Role.TITLE else heading,
            role=role,
            size=max(words.sizes, key=words.sizes.__getitem__, default=0),
            pictures=tuple(words.pictures),
        )
        lines = [line for line in split(spans, "\n") if plain(line).strip()] or [()]
        for at, line in enumerate(lines):
            text = plain(line).expandtabs(_TAB)
            block = structs.replace(
                first, spans=trimmed(line), indent=first.indent + len(text) - len(text.lstrip())
            )
            if at == 0:
                block = doubted(block, *words.doubts, label.notice)
                yield block if marker else marked(block)
            else:
                below = block.indent + (2 if marker else 0)
                wrapped = block.text[0].islower() and len(plain(lines[at - 1])) > 30
                block = structs.replace(
                    block, marker="", level=0, indent=below, pictures=(), within=bool(marker)
                )
                yield marked(
                    structs.replace(block, runs_on=wrapped or bool(block.heading or role), wrapped=wrapped)
                )

    def _table(self, table: Element) -> Block:
        rows, changed = [], False
        for row in unwrapped(table, whole_controls=False):
            if name_of(row) != "tr":
                continue
            if find(row, "w:trPr/w:del") is not None:
                changed = True
                continue
            cells = [BlockCell()] * min(whole(value(row, "w:trPr/w:gridBefore")), MOST_COLUMNS)
            for cell in (each for each in unwrapped(row, whole_controls=False) if name_of(each) == "tc"):
                blocks = tuple(self.blocks(cell))
                merges = {"w:tcPr/w:vMerge": Join.UP, "w:tcPr/w:hMerge": Join.LEFT}
                joins = next(
                    (way for at, way in merges.items() if value(cell, at, "") in ("", "continue")), Join.NONE
                )
                wide = min(whole(value(cell, "w:tcPr/w:gridSpan"), 1), MOST_COLUMNS - len(cells))
                cells += [BlockCell(blocks, joins), *[BlockCell((), Join.LEFT)] * (wide - 1)]
            rows.append(tuple(cells))
        indent = whole(attribute(find(table, "w:tblPr/w:tblInd"), "w:w")) // _TWIPS_A_CHARACTER
        return Block(rows=tuple(rows), indent=max(indent, 0), notice=runs.CHANGED if changed else "")

    def _embedded(self, chunk: Element) -> Iterator[Block]:
        """Another file's content, which Word merges in when it opens the document."""
        link = self._relations.get(attribute(chunk, "r:id"))
        name = link.target if link else ""
        data = self._document.package.parts.get(name, b"")
        if name.endswith((".mht", ".mhtml")):
            page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html",))
            name, data = (".html", page.get_content().encode()) if page else (name, b"")
        if name.endswith((".html", ".htm", ".xhtml")):
            for block in html_blocks(data.decode("utf-8", "replace")):
                yield structs.replace(block, indent=block.indent + _LIST_INDENT * bool(block.marker))
        else:
            reason = "An embedded document is not read. Open the file in Word, save it, and import it again."
            yield left_out(Path(name).name, reason)


def _with_contents(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with a table of contents as one passage of prose. Its page numbers would no longer hold."""
    for listed, group in groupby(filterfalse(is_empty, blocks), lambda block: block.notice == runs.CONTENTS):
        if listed:
            entries = "\n".join(block.text for block in group)
            yield worded(_PAGE_NUMBER.sub("", entries), Role.PROSE)
            yield left_out("".join(_PAGE_NUMBER.findall(entries)), runs.CONTENTS)
        else:
            yield from group


def unwrapped(container: Iterable[Element], whole_controls: bool = True) -> Iterator[Element]:
    """What a container holds, in or out of content controls. An unfilled prompt stays whole."""
    for element in container:
        name = name_of(element)
        if name == "sdt" and whole_controls and runs.is_prompt(element):
            yield element
        elif name in runs.WRAPPERS or name in ("sdt", "ins", "moveTo"):
            yield from unwrapped(element, whole_controls)
        elif name == "AlternateContent":
            yield from unwrapped(runs.shown_choice(element), whole_controls)
        elif isinstance(element.tag, str) and not runs.is_mark(name):
            yield element


def _paragraph_around(element: Element) -> Element:
    paragraph = element.makeelement(qualified("w:p"))
    paragraph.append(element.__copy__())
    return paragraph


def _role(style_names: Sequence[str]) -> Role | None:
    name = style_names[0] if style_names else ""
    if name == "title":
        return Role.TITLE
    if _CODE_STYLE.search(name):
        return Role.CODE
    words = (word for name in style_names for word in re.findall("[a-z]+", name))
    return next(filter(None, (signal(word)[0] for word in words)), None)


def _without_soft_hyphens(words: Words) -> Spans:
    """A paragraph's spans. A soft hyphen shows only at a line's end, so 2550 may have read 25-50."""
    if re.search("\\d\0\\d", plain(words.spans)):
        words.doubts.append("An optional hyphen stood between two digits, which now read as one number.")
    # Words that are all off their line have no exponent among them.
    level = all(span.style & (Style.SUB | Style.SUPER) for span in words.spans if span.text.strip())
    kept = ~(Style.SUB | Style.SUPER) if level else ~Style.PLAIN
    return tuple(Span(span.text.replace("\0", ""), span.style & kept, span.target) for span in words.spans)


def _indent(lineage: Sequence[Element | None]) -> int:
    return first_indent(lineage) // _TWIPS_A_CHARACTER
