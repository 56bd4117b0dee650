"""Markdown as paragraphs and tables, by way of the HTML that markdown-it makes of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from marshal_core.formats.documents.blocks import Block, Role, left_out, worded
from marshal_core.formats.documents.html import TAGS, html_blocks
from marshal_core.formats.documents.markers import split_marker
from marshal_core.formats.documents.signals import signal

_TAG = re.compile(r"<!--.*?-->|</?([a-zA-Z][\w-]*)(?=[\s/>])|<", re.DOTALL)
_TITLE = re.compile(r"""^title:[ \t]*(["']?)(.+?)\1[ \t]*$""", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MOST_NESTED = 100


def markdown_blocks(text: str) -> Iterator[Block]:
    """The passages of a Markdown text."""
    parser, found = _parser(), dict[str, Any]()
    tokens, lines = parser.parse(text, found), text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for at, token in enumerate(tokens):
        if token.type == "front_matter":
            token.hidden = True
            if title := _TITLE.search(token.content):
                yield worded(title[2], Role.TITLE)
            if rest := _TITLE.sub("", token.content).strip():
                yield left_out(rest, "The front matter is left out.")
        elif token.type == "tr_open" and token.map:
            _keep_spare_cells(tokens, at, lines[token.map[0]])
        elif token.type == "blockquote_open" and tokens[at + 1].type == "paragraph_open":
            # A line that was wrapped before "> 5 bar" is no quotation.
            if (first := tokens[at + 2]).content[:1].isdigit():
                first.children = [Token("text", "", 0, content="> "), *(first.children or ())]
        elif token.level >= _MOST_NESTED - 1 and token.map:
            yield left_out(" ".join(lines[slice(*token.map)]), "It is nested too deeply to be read.")
        else:
            _mend(token)
    yield from html_blocks(parser.renderer.render(tokens, parser.options, found))
    uncited = {f"[^{key[1:]}]:" for key, at in found.get("footnotes", {}).get("refs", {}).items() if at < 0}
    for line in lines:
        if line.lstrip().partition("]:")[0] + "]:" in uncited:
            yield left_out(line, "Nothing refers to this footnote, so it is left out.")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_NESTED}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(footnote_plugin, inline=False).use(admon_plugin)
    return parser.use(container_plugin, "box", validate=lambda *_: True, render=_box)


def _box(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """As ":::danger Live parts" is: its first word says what it is, and the rest is its title."""
    kind, _, title = tokens[at].info.strip(" {}.").replace("[", " ").rstrip("]").partition(" ")
    words = f"{kind.upper()}: {title}" if signal(kind)[0] else title
    return f'<div class="{escape(kind)}"><p>{escape(words)}</p>' if tokens[at].nesting == 1 else "</div>"


def _mend(token: Token) -> None:
    """Undo what Markdown does to text that was not meant as its notation."""
    if token.type in ("html_block", "html_inline"):
        # "<pod-name>" is something to fill in, which a browser would hide.
        token.content = _TAG.sub(_literal, token.content)
    elif token.type == "code_block" and (
        split_marker(body := token.content.lstrip())[0][:1].isalnum() or signal(body)[0]
    ):
        token.type, token.content = "html_block", f"<p>{escape(token.content)}</p>"
    elif token.type == "inline":
        children = token.children or []
        for child in children:
            _mend(child)
        _keep_products(children)
        if children and (alert := re.match(r"\[!(\w+)\]", children[0].content)):
            children[0].content = f"{alert[1]}:{children[0].content[alert.end() :]}"


def _literal(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("<!--") or (found[1] or "").lower() in TAGS else escape(found[0])


def _keep_products(tokens: Sequence[Token]) -> None:
    """The stars of 2*3*4 are no emphasis, and without them it would read 234."""
    opened: list[tuple[Token, bool]] = []
    for before, token in pairwise((Token("text", "", 0), *tokens)):
        if token.type == "em_open":
            opened.append((token, before.type == "text" and before.content[-1:].isalnum()))
        elif token.type == "em_close" and opened and (opening := opened.pop())[1]:
            for each in (opening[0], token):
                each.type, each.content = "text", each.markup


def _keep_spare_cells(tokens: Sequence[Token], row: int, line: str) -> None:
    """Markdown drops the cells beyond those of the heading. They join the last one."""
    end = next(at for at in range(row, len(tokens)) if tokens[at].type == "tr_close")
    cells = _CELL_BORDER.split(line.strip(" \t>").removeprefix("|"))
    if spare := "|".join(cells[(end - row) // 3 :]).strip(" |"):
        last = tokens[end - 2]
        last.children = [*(last.children or ()), Token("text", "", 0, content=f" | {spare}")]
