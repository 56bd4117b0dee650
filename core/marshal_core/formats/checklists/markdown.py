"""A checklist as Markdown, in the dialect that has tables and tick boxes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from urllib.parse import quote

from msgspec import structs

from marshal_core.formats.checklists.sheet import (
    BULLET,
    ITEM,
    SIGNS,
    STEP_NUMBER,
    Checklist,
    ChecklistItem,
    Section,
    address,
    bookmark,
    entries,
)
from marshal_core.formats.procedures.markup import tagged
from marshal_core.formats.returns.lines import Origin, Part, Written, section_origin
from marshal_core.model.procedures import Place, StepKind
from marshal_core.model.spans import Span, Spans, Style, unscripted
from marshal_core.model.tables import Join

_DEEPEST_HEADING, _DEEPEST_LIST = 6, 8
_SPECIAL = re.compile(r"[\\`*\[\]|~#$]|<(?!\s)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+>=]))")
# Markdown cannot merge cells, and an empty one would read as "none".
_MERGED = {Join.UP: (Span("(as above)"),), Join.LEFT: (Span("(as at left)"),)}
_MARKS = {Style.BOLD: "**", Style.ITALIC: "*", Style.BOLD | Style.ITALIC: "***"}


def markdown(sheet: Checklist, pictures: Mapping[str, str]) -> Written:
    """The checklist as Markdown. It has no columns. `pictures` gives the path to each from the file."""
    writer = _MarkdownWriter(pictures)
    writer.block(f"# {_words((Span(sheet.title),)) or '&nbsp;'}", Origin(Part.TITLE))
    writer.block(_words((Span(sheet.status, Style.BOLD if sheet.draft else Style.PLAIN),)), Origin())
    writer.sections(sheet.before)
    for entry in entries(sheet.rows):
        writer.entry(entry)
    writer.sections(sheet.after)
    return Written(("\n\n".join(writer.blocks) + "\n").encode(), writer.origins)


class _MarkdownWriter:
    """The blocks of a Markdown file, as they are added."""

    def __init__(self, pictures: Mapping[str, str]) -> None:
        self.blocks: list[str] = []
        self.origins: list[Origin] = []
        self._pictures = pictures
        self._margins: dict[Place, str] = {}  # of what is under each passage

    def block(self, text: str, origin: Origin, margin: str = "") -> None:
        if text:
            self.blocks.append("\n".join(margin + line if line else "" for line in text.split("\n")))
            self.origins.append(origin)

    def sections(self, sections: Iterable[Section]) -> None:
        for heading, lines in sections:
            said = _words((Span("\n".join(lines)),))
            self.block(f"**{heading}:** {said}".strip(), section_origin(heading))

    def entry(self, entry: ChecklistItem) -> None:
        margin, own = self._margins.get(entry.place[:-1], ""), Origin(places=(entry.place,))
        is_item = bool(entry.number) or entry.marker == BULLET
        inner = self._margins[entry.place] = (margin + ("  " if is_item else ""))[: 2 * _DEEPEST_LIST]
        if entry.kind is StepKind.FIGURE:
            self._show_pictures(entry, inner)
        if entry.cells:
            self._material(entry, margin)
        else:
            self.block(_own_words(entry), Origin(Part.WORDS, (entry.place,)), margin)
        if table := entry.table:
            rows = [_row(_MERGED.get(cell.joins, cell.spans) for cell in row) for row in table.rows]
            rows = rows if table.header else [_row([()] * len(table.rows[0])), *rows]
            origin = Origin(Part.TABLE, (entry.place,), skipped=int(not table.header))
            self.block(_table(rows, len(table.rows[0])), origin, inner)
        for detail in ([f"Takes {entry.time}"] if entry.time else []) + entry.details:
            self.block(f"<small>{_words((Span(detail),))}</small>", own, inner)
        self.block(_paragraph((Span(entry.blank),)), own, inner)
        for heading, text in entry.alerts:
            self.block(f"**{heading}:** {_words((Span(text),))}", own, inner)
        if entry.kind is not StepKind.FIGURE:
            self._show_pictures(entry, inner)

    def _material(self, entry: ChecklistItem, margin: str) -> None:
        row = _row([entry.spans, *((Span(said),) for _, said in entry.cells)])
        above = self.origins[-1]
        if not entry.opens and above.part is Part.MATERIALS and above.places[-1][:-1] == entry.place[:-1]:
            self.blocks[-1] += f"\n{margin}{row}"
            self.origins[-1] = structs.replace(above, places=(*above.places, entry.place))
        else:
            names = _row((Span(name),) for name in (ITEM, *dict(entry.cells)))
            origin = Origin(Part.MATERIALS, (entry.place,), skipped=1)
            self.block(_table([names, row], len(entry.cells) + 1), origin, margin)

    def _show_pictures(self, entry: ChecklistItem, margin: str) -> None:
        for path in entry.pictures:
            self.block(
                f"![]({quote(self._pictures[path])})", Origin(Part.PICTURE, (entry.place,), path), margin
            )


def _own_words(entry: ChecklistItem) -> str:
    if entry.kind is StepKind.CODE:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", entry.text)), default=0))
        return f"{fence}\n{entry.text}\n{fence}"
    text = _paragraph(
        entry.spans if entry.marker in ("", BULLET) else (Span(f"{entry.marker} "), *entry.spans)
    )
    text += f' <a id="{bookmark(entry)}"></a>' if entry.anchor and text else ""
    if entry.level:
        return f"{'#' * min(entry.level + 1, _DEEPEST_HEADING)} {text or '&nbsp;'}"
    if entry.number:
        return f"- {'[ ] ' if entry.box else ''}**{entry.number}** {text}".strip()
    if entry.kind in SIGNS:
        return f"> **{SIGNS[entry.kind]}:** {text}".strip()
    return f"- {text or '&nbsp;'}" if entry.marker == BULLET else text


def _table(rows: Sequence[str], columns: int) -> str:
    return "\n".join((rows[0], "|" + " --- |" * columns, *rows[1:]))


def _row(cells: Iterable[Spans]) -> str:
    return f"| {' | '.join(map(_words, cells))} |"


def _paragraph(spans: Spans) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\", _words(spans), count=1)


def _words(spans: Spans) -> str:
    parts: list[str] = []
    for leads_to, group in groupby(spans, lambda span: address(span.target)):
        inner = "".join(_styled(*each) for each in _with_neighbours(list(group)))
        if leads_to and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + "\\!"
        parts.append(f"[{inner}]({quote(leads_to, safe='%/:=&?~#+!$,;@')})" if leads_to else inner)
    return re.sub(r"^(?:\s|<br>)+|(?:\s|<br>)+$", "", "".join(parts))


def _with_neighbours(spans: Sequence[Span]) -> Iterable[tuple[Span, bool]]:
    """Each span, and whether unformatted words or nothing stand on both sides of it."""
    styles = [Style.PLAIN, *(span.style for span in spans), Style.PLAIN]
    return ((span, not (styles[at] or styles[at + 2])) for at, span in enumerate(spans))


def _styled(span: Span, stands_apart: bool) -> str:
    """Markdown's own marks where they are sure to be read as such, and tags elsewhere."""
    text = unscripted(span)
    if stands_apart and span.style == Style.CODE and re.fullmatch(r"[^`\s|\\](?:[^`\n|]*[^`\s|])?", text):
        return f"`{text}`"
    text = _SPECIAL.sub(r"\\\g<0>", text).replace("\n", "<br>")
    found = re.fullmatch(r"( *)([^\W_](?:.*[^\W_])?)( *)", text)
    # A number between stars is a step's own, which is not compared when the file comes back.
    if stands_apart and found and (mark := _MARKS.get(span.style)) and not STEP_NUMBER.fullmatch(found[2]):
        return f"{found[1]}{mark}{found[2]}{mark}{found[3]}"
    return tagged(text, span.style)
