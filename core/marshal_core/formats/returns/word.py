"""The lines of a Word export, with any tracked changes as if accepted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from marshal_core.formats.checklists.sheet import BULLET, STEP_NUMBER
from marshal_core.formats.documents.blocks import STRUCK
from marshal_core.formats.documents.word import runs
from marshal_core.formats.documents.word.body import MOST_COLUMNS, unwrapped
from marshal_core.formats.documents.word.package import (
    Element,
    Package,
    attribute,
    children,
    find,
    name_of,
    value,
    whole,
)
from marshal_core.formats.documents.word.styles import Styles, first_indent, inherited
from marshal_core.formats.returns.lines import SeenFile, SeenLine, digest, with_sign
from marshal_core.model.passages import quoted
from marshal_core.model.procedures import NOTICES, StepKind
from marshal_core.model.spans import Span, Spans, joined, plain, sliced
from marshal_core.model.tables import Cell, Join, table_of

_TWIPS = 15  # in a CSS pixel
_KINDS = {"step": StepKind.TEXT, "lead": StepKind.TEXT, "title": StepKind.HEADING} | {
    kind.value: kind for kind in (*NOTICES, StepKind.CODE)
}
_LEAD = re.compile(rf"[☐☑☒]?\t?{STEP_NUMBER.pattern}\t|[☐☑☒]\s*")


def word_lines(package: Package) -> SeenFile:
    """The lines of a document's body."""
    reader = _WordReader(package)
    lines = list(reader.lines(find(package.xml(package.main), "w:body"), 0))
    for name in package.named("footnotes", "endnotes"):
        texts = filter(None, map(runs.all_text, package.xml(name)))
        reader.remarks += [f"A footnote is not taken in: {quoted(text, 500)}" for text in texts]
    return SeenFile(lines, reader.pictures, reader.remarks)


class _WordReader:
    """A reader of paragraphs and tables, which gathers their pictures and comments."""

    def __init__(self, package: Package) -> None:
        self._package, self._styles = package, Styles(package.sole("styles"))
        self._runs = runs.RunReader(self._styles, package.relations(package.main))
        self._comments = {attribute(each, "w:id"): each for each in children(package.sole("comments"))}
        self.pictures: dict[str, bytes] = {}
        self.remarks: list[str] = []

    def lines(self, container: Element | None, column: int, is_data: bool = False) -> Iterator[SeenLine]:
        """In a cell of data, a number or a signal word at the start is the author's own."""
        words = runs.Words()
        elements = list(unwrapped(children(container), whole_controls=False))
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if name_of(element) == "p":
                if not words.spans:
                    first = element  # Paragraphs that are joined look like the one with the first words.
                self._runs.read(element, words)
                self._hear_comments(element, words)
                gone = (
                    find(element, f"w:pPr/w:rPr/w:{change}") is not None for change in ("del", "moveFrom")
                )
                if not (any(gone) and following is not None and name_of(following) == "p"):
                    yield from self._paragraph(first, words, column, is_data)
                    words = runs.Words()
            elif name_of(element) == "tbl":
                yield from self._table(element, column)
            elif name_of(element) not in ("del", "moveFrom") and (text := runs.all_text(element)):
                self.remarks.append(f"Word's “{name_of(element)}” is not taken in: {quoted(text, 500)}")

    def _paragraph(
        self, paragraph: Element, words: runs.Words, column: int, is_data: bool
    ) -> Iterator[SeenLine]:
        style = self._styles.of(paragraph)
        name, lineage = next(iter(self._styles.names(style)), ""), [paragraph, *self._styles.ancestry(style)]
        # What the whole style has is no formatting of the words.
        usual = self._styles.looks(style, None).style
        spans = joined(Span(s.text.replace("\0", ""), s.style & ~usual, s.target) for s in words.spans)
        kind, level, indent = _KINDS.get(name, StepKind.PROSE), 0, first_indent(lineage) // _TWIPS
        is_literal = is_data or kind is StepKind.CODE
        if found := re.fullmatch(r"heading (\d)", name):
            kind, level = StepKind.HEADING, int(found[1])
        elif not is_literal and (lead := _LEAD.match(plain(spans))) and name != "item":
            kind, spans = StepKind.TEXT, sliced(spans, lead.end())
        elif kind is StepKind.PROSE and spans and whole(inherited(lineage, "w:pPr/w:numPr/w:numId")):
            spans = joined((Span(f"{BULLET} "), *spans))
        line = SeenLine(kind, spans, indent, level, column)
        yield line if is_literal or kind is StepKind.HEADING else with_sign(line)
        for part in words.pictures:
            data = self._package.parts.get(part, b"")
            self.pictures[digest(data)] = data
            yield SeenLine(StepKind.FIGURE, (), indent, column=column, picture=digest(data))
        for box in words.boxes:
            yield from self.lines(box, column)
        for reason, texts in words.omitted.items():
            if reason != STRUCK:  # That is how some reviewers delete.
                self.remarks.append(f"{reason} {quoted(''.join(texts), 500)}".removesuffix(" “”"))

    def _hear_comments(self, paragraph: Element, words: runs.Words) -> None:
        for mark in paragraph.iter("{*}commentReference"):
            if (comment := self._comments.get(attribute(mark, "w:id"))) is not None:
                who = attribute(comment, "w:author") or "A reviewer"
                about = _LEAD.sub("", plain(words.spans), 1)
                self.remarks.append(
                    f"{who} comments on {quoted(about)}: {quoted(runs.all_text(comment), 2000)}"
                )

    def _table(self, table: Element, column: int) -> Iterator[SeenLine]:
        every = [_named(row, "tc") for row in _named(table, "tr")]
        rows = [cells for cells in every if cells and find(cells[0].getparent(), "w:trPr/w:del") is None]
        styles = (self._styles.of(p) for cells in every[:1] for cell in cells for p in _named(cell, "p"))
        if any(self._styles.names(style)[:1] == ["column"] for style in styles):
            for cells in rows:
                for at, cell in enumerate(cells, 1):
                    yield from self.lines(cell, at if len(cells) == len(every[0]) else 0)
        elif rows:
            seen = [[list(self.lines(cell, column, is_data=True)) for cell in cells] for cells in rows]
            grid = (
                [part for pair in zip(*row, strict=True) for part in _cells(*pair)]
                for row in zip(rows, seen, strict=True)
            )
            indent = whole(attribute(find(table, "w:tblPr/w:tblInd"), "w:w")) // _TWIPS
            yield SeenLine(StepKind.TABLE, (), max(indent, 0), column=column, table=table_of(grid))
            yield from (line for row in seen for cell in row for line in cell if line.picture or line.table)


def _cells(cell: Element, lines: Iterable[SeenLine]) -> list[Cell]:
    spans: Spans = tuple(span for line in lines if line.spans for span in (Span("\n"), *line.spans))[1:]
    joins = Join.UP if value(cell, "w:tcPr/w:vMerge", "") in ("", "continue") else Join.NONE
    wide = min(whole(value(cell, "w:tcPr/w:gridSpan"), 1), MOST_COLUMNS)
    return [Cell(spans, joins), *[Cell(joins=Join.LEFT)] * (wide - 1)]


def _named(container: Element, name: str) -> list[Element]:
    return [each for each in unwrapped(container, whole_controls=False) if name_of(each) == name]
