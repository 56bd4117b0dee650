"""The lines of a Markdown export."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from marshal_core.formats.checklists.sheet import BOX_WIDTH, BULLET, STEP_NUMBER
from marshal_core.formats.procedures.markup import STYLE_TAGS
from marshal_core.formats.returns.lines import SeenFile, SeenLine, digest, with_sign
from marshal_core.model.passages import quoted
from marshal_core.model.procedures import StepKind
from marshal_core.model.spans import Span, Spans, Style, Target, TargetKind, joined, plain, sliced
from marshal_core.model.tables import Cell, table_of

_STYLES = STYLE_TAGS | {"strong": Style.BOLD, "em": Style.ITALIC, "s": Style.STRIKE, "del": Style.STRIKE}
_TAG = re.compile(r"<(/?)(\w+)[^>]*>")
_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_BOX = re.compile(r"\[[ xX]\]\s*")


def markdown_lines(text: str, picture: Callable[[str], bytes | None]) -> SeenFile:
    """The lines of a text. `picture` reads one by its path."""
    reader = _MarkdownReader(picture)
    tree = SyntaxTreeNode(MarkdownIt("gfm-like", {"linkify": False, "maxNesting": 100}).parse(text))
    return SeenFile(list(reader.lines(tree.children, 0)), reader.pictures, reader.remarks)


class _MarkdownReader:
    """A reader of blocks, which gathers their pictures and comments."""

    def __init__(self, picture: Callable[[str], bytes | None]) -> None:
        self._picture = picture
        self.pictures: dict[str, bytes] = {}
        self.remarks: list[str] = []
        self._shown: list[str] = []  # the paths of the pictures in the block at hand

    def lines(self, nodes: Sequence[SyntaxTreeNode], indent: int) -> Iterator[SeenLine]:
        for node in nodes:
            if node.type in ("bullet_list", "ordered_list"):
                for item in node.children:
                    yield from self._item(item, indent, node.type == "ordered_list")
            elif node.type == "blockquote":
                yield from self.lines(node.children, indent)
            elif node.type in ("fence", "code_block"):
                yield SeenLine(StepKind.CODE, joined([Span(node.content.removesuffix("\n"))]), indent)
            elif node.type == "table":
                rows = (row.children for part in node.children for row in part.children)
                table = table_of([Cell(self._spans(cell)) for cell in row] for row in rows)
                yield SeenLine(StepKind.TABLE, (), indent, table=table)
            elif node.type == "heading":
                yield SeenLine(StepKind.HEADING, self._spans(node), indent, int(node.tag[1]) - 1)
            elif node.type == "html_block":
                yield SeenLine(
                    spans=joined([Span(_TAG.sub("", self._without_comments(node.content)).strip())]),
                    indent=indent,
                )
            elif node.type == "paragraph" and ((spans := self._spans(node)) or not self._shown):
                yield with_sign(SeenLine(spans=spans, indent=indent))
            yield from self._picture_lines(indent)

    def _item(self, item: SyntaxTreeNode, indent: int, is_step: bool) -> Iterator[SeenLine]:
        rest = item.children
        if rest and rest[0].type == "paragraph":
            is_tagged = rest[0].children[0].content.startswith("<")  # as the author's own bold number is
            spans, rest = self._spans(rest[0]), rest[1:]
            if box := _BOX.match(plain(spans)):
                spans = sliced(spans, box.end())
            is_bold = bool(spans) and spans[0].style == Style.BOLD and not is_tagged
            if numbered := is_bold and STEP_NUMBER.fullmatch(spans[0].text):
                spans = sliced(spans, len(spans[0].text) + 1)
            if is_step or box or numbered:
                yield SeenLine(StepKind.TEXT, spans, indent)
            else:
                yield SeenLine(spans=joined((Span(f"{BULLET} "), *spans)), indent=indent)
            yield from self._picture_lines(indent + BOX_WIDTH)
        yield from self.lines(rest, indent + BOX_WIDTH)

    def _picture_lines(self, indent: int) -> Iterator[SeenLine]:
        shown, self._shown = self._shown, []
        for path in shown:
            if data := self._picture(path):
                self.pictures[digest(data)] = data
            # One that did not come back with the file is still known by its path.
            yield SeenLine(StepKind.FIGURE, (Span(path),), indent, picture=digest(data or b""))

    def _spans(self, block: SyntaxTreeNode) -> Spans:
        spans, style, target = [], Style.PLAIN, None
        for token in (
            token for inline in block.children if inline.token for token in inline.token.children or ()
        ):
            tag, closes = token.tag, token.nesting < 0
            if token.type == "html_inline" and (
                found := _TAG.fullmatch(self._without_comments(token.content))
            ):
                tag, closes = found[2].lower(), bool(found[1])
                if tag not in (*_STYLES, "br", "a", "small"):  # as in "enter <name>"
                    spans.append(Span(token.content, style, target))
            if token.type in ("text", "code_inline") and not style & Style.STRIKE:
                spans.append(Span(token.content, style | _STYLES.get(tag, Style.PLAIN), target))
            elif tag == "br":
                spans.append(Span(" " if token.type == "softbreak" else "\n", style, target))
            elif token.type == "image":
                self._shown.append(unquote(str(token.attrs["src"])))
            elif token.type in ("link_open", "link_close"):
                leads_to = str(token.attrs.get("href", "#"))
                target = None if leads_to.startswith("#") else Target(TargetKind.URL, leads_to)
            elif tag in _STYLES and token.type != "code_inline":
                style = style & ~_STYLES[tag] if closes else style | _STYLES[tag]
        return joined(spans)

    def _without_comments(self, html: str) -> str:
        self.remarks += [f"A comment: {quoted(said, 500)}" for said in _COMMENT.findall(html)]
        return _COMMENT.sub("", html)
